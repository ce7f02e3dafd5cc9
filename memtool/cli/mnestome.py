"""record, want, suggest, traces, age, freeze, defrost, synt, fuse and defuse."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from memtool.cli import completion
from memtool.cli.context import lines_of_file, open_vault
from memtool.cli.global_options import with_vault_named
from memtool.cli.inbox import list_proposals
from memtool.cli.options import Json, Reason
from memtool.cli.output import advise, report, say, say_indented, tell
from memtool.errors import count, some

if TYPE_CHECKING:
    from memtool.mnestome.ager import Aged
    from memtool.mnestome.suggest import Suggested
    from memtool.mnestome.synt import Synthesised
    from memtool.mnestome.traces import Traces

commands = typer.Typer()


@commands.command(epilog="Example: memtool record uses.jsonl")
def record(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="JSON Lines: context, tools, outcome. - is standard input.")
    ],
    as_json: Json = False,
) -> None:
    """Log which tools were used together."""
    report(open_vault().record(lines_of_file(file)), as_json, lambda done: say(f"Recorded {count(done.uses, 'use')}."))


@commands.command(epilog='Example: memtool want "find the total in an invoice" --after pdf_text')
def want(
    tool: Annotated[str, typer.Argument(metavar="TOOL", help="What the missing tool would do.")],
    after: Annotated[str | None, typer.Option(help="The executor that came before; by default the last one.")] = None,
    type_: Annotated[str | None, typer.Option("--type", help="The type of that one's output.")] = None,
    reason: Annotated[
        Literal["declared", "shape", "changed", "failed"],
        typer.Option(help="It is missing; none has that shape; you changed your mind; TOOL exists and failed."),
    ] = "declared",
    context: Annotated[str, typer.Option(help="The request.", show_default=False)] = "",
    as_json: Json = False,
) -> None:
    """Record that a tool was missing."""
    done = open_vault().want(tool, after=after, type=type_, reason=reason, context=context)
    origin = f" from {done.after}" if done.after else ""
    recorded = f"Recorded a proto-mnest{origin}. `memtool synt` gathers what is missing."
    tell(done, as_json, with_vault_named(recorded) if done.proto_mnest else f"Marked a failure of {tool}.")


@commands.command(epilog='Example: memtool suggest "run the tests"')
def suggest(
    request: Annotated[list[str] | None, typer.Argument(metavar="REQUEST", help="In plain words.")] = None,
    after: Annotated[str | None, typer.Option(help="The last command or tool, to get the next.")] = None,
    limit: Annotated[int, typer.Option(help="How many.")] = 5,
    as_json: Json = False,
) -> None:
    """Give the commands that worked for such a request."""
    report(open_vault().suggest(" ".join(request or ()), limit, after=after, folder="."), as_json, _suggested)


def _suggested(suggested: "Suggested") -> None:
    for n, suggestion in enumerate(suggested.executors, 1):
        say(f"{n}. ", (suggestion.command or suggestion.name, "cyan"), (f"  {suggestion.why}", "dim"))


@commands.command(epilog="Example: memtool traces")
def traces(
    all_time: Annotated[bool, typer.Option("--all-time", help="Every use, without decay.")] = False,
    as_json: Json = False,
) -> None:
    """Find the families of tools."""
    report(open_vault().traces(all_time=all_time), as_json, _traces)


def _traces(result: "Traces") -> None:
    if result.significant:
        figures = f"Modularity {result.modularity:.2f}; by chance {result.chance:.2f}."
        say(f"{count(len(result.traces), 'trace')} in {count(result.uses, 'use')}. {figures}")
    for trace in result.traces:
        change = "first found now" if trace.change == "born" else trace.change
        say((trace.name, "bold"), (f"  {trace.maturity}; {count(trace.requests, 'request')}; {change}", "dim"))
        say_indented(some([name + ("*" if name in trace.specialists else "") for name in trace.executors], 30))
    if any(trace.specialists for trace in result.traces):
        say(("* a specialist: it is used in no other trace.", "dim"))
    if result.frontier:
        say(("Frontier executors, the most missed first:", "bold"))
    for executor in result.frontier[:10]:
        say("   ", (executor.name, "cyan"), (f"  serves {'; '.join(executor.traces[:4])}", "dim"))
    if result.dissolved:
        say(f"Dissolved: {'; '.join(trace.name for trace in result.dissolved)}.")


@commands.command(epilog="Example: memtool age")
def age(as_json: Json = False) -> None:
    """Run the ager. Its report goes to the inbox."""
    report(open_vault().age(), as_json, _aged)


def _aged(done: "Aged") -> None:
    say(f"Took the snapshot {done.snapshot}.", "" if done.actions else " Nothing has aged.")
    for action in done.actions[:20]:
        say(f"   {action}")
    if len(done.actions) > 20:
        advise(f"   and {len(done.actions) - 20} more, which `memtool inbox` shows.")
    if done.proposals:
        list_proposals(done.proposals, 0, "")


@commands.command(epilog="Example: memtool freeze")
def freeze(reason: Reason = "", as_json: Json = False) -> None:
    """Stop decay and the ager. Uses are still logged."""
    done = open_vault().freeze(reason=reason)
    tell(done, as_json, f"Frozen, at the snapshot {done.snapshot}." if done.snapshot else "Frozen.")


@commands.command(epilog="Example: memtool defrost")
def defrost(reason: Reason = "", as_json: Json = False) -> None:
    """Resume where the freeze stopped."""
    done = open_vault().defrost(reason=reason)
    tell(done, as_json, f"Running again, with {count(done.uses, 'use')} that had waited.")


@commands.command(epilog='Example: memtool synt "read a text file and count its words"')
def synt(
    request: Annotated[str | None, typer.Argument(metavar="REQUEST", help="Without one: the holes.")] = None,
    name: Annotated[str | None, typer.Option(help="The new executor's name.")] = None,
    example: Annotated[list[str] | None, typer.Option(help='{"text": "a"} => {"text": "A"}; repeat for more.')] = None,
    as_json: Json = False,
) -> None:
    """Propose a new executor, or a fusion."""
    report(open_vault().synt(request, name=name, examples=example or ()), as_json, _synthesised)


def _synthesised(done: "Synthesised") -> None:
    for hole in done.holes:
        after = f", after {some(hole.after)}" if hole.after else ""
        what = f"a throwaway script that uses {hole.purpose}" if hole.scripts else hole.purpose
        say(("Hole: ", "bold"), what, (f"  wanted {hole.count} times{after}", "dim"))
    if done.noise:
        say((f"{count(len(done.noise), 'other want')} came up too seldom to count.", "dim"))
    list_proposals(done.proposals, 40, "Nothing to propose.")


@commands.command(epilog="Example: memtool fuse pdf_text count_words")
def fuse(
    first: Annotated[str, typer.Argument(metavar="A", autocompletion=completion.executors)],
    second: Annotated[str, typer.Argument(metavar="B", autocompletion=completion.executors)],
    name: Annotated[str | None, typer.Option(help="The fused executor's name.")] = None,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Make one executor of two that are used together."""
    done = open_vault().fuse(first, second, name=name, reason=reason)
    what = "a script that `run` runs" if done.runs else "a recipe that `suggest` offers"
    tell(done, as_json, "Fused them into ", (done.name, "cyan"), f", {what}.")


@commands.command(epilog='Example: memtool defuse a_then_b --reason "I need them apart"')
def defuse(
    name: Annotated[
        str, typer.Argument(metavar="NAME", autocompletion=completion.executors, help="The fused executor.")
    ],
    reason: Annotated[str, typer.Option(help="Why, for the record.")],
    as_json: Json = False,
) -> None:
    """Take a fusion back."""
    done = open_vault().defuse(name, reason=reason)
    tell(done, as_json, f"{' and '.join(done.steps)} are apart again, and their mnest resumes.")
