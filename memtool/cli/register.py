"""correct, performing, register and claims."""

import math
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import open_vault, text_of_file, text_or_stdin
from memtool.cli.options import Json, Reason
from memtool.cli.output import advise, report, say, say_indented, tell
from memtool.errors import MemtoolError, count

if TYPE_CHECKING:
    from memtool.register.claims import Claims
    from memtool.register.events import Filed
    from memtool.register.report import Register, Tally

commands = typer.Typer()


@commands.command(epilog='Example: memtool correct "You cited a page that you had not opened."')
def correct(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="Your words; - reads standard input.")],
    mode: Annotated[str | None, typer.Option(help="The failure mode's id, path or title.")] = None,
    project: Annotated[str | None, typer.Option(help="Show it to agents in this project only.")] = None,
    as_json: Json = False,
) -> None:
    """File a correction, to be shown to agents when it fits."""
    report(open_vault().correct(text_or_stdin(text), mode=mode, project=project), as_json, _filed)


def _filed(filed: "Filed") -> None:
    place = "a new failure mode" if filed.new else f"a failure mode that now has {filed.count}"
    say('Filed under "', (filed.mode, "bold"), f'" ({place}).')
    advise((f'To move it: memtool register --refile {filed.id} --to "TITLE"', "dim"))


@commands.command(epilog='Example: memtool performing "that enthusiasm"')
def performing(
    note: Annotated[str | None, typer.Argument(metavar="NOTE", help="What gave it away.")] = None,
    as_json: Json = False,
) -> None:
    """Interrupt an agent that sounds like something it is not."""
    done = open_vault().performing(note)
    where = f" It interrupts {done.session}." if done.session else ""
    tell(done, as_json, f"Marked: {count(done.count, 'time')} so far.", (where, "dim"), "\n", done.instruction)


@commands.command(epilog="Example: memtool register --all")
def register(
    everything: Annotated[bool, typer.Option("--all", help="Every event, with its id.")] = False,
    refile: Annotated[str | None, typer.Option(metavar="ID", help="Move this correction.")] = None,
    to: Annotated[str | None, typer.Option(metavar="MODE", help="A mode's id, path or title, or a new title.")] = None,
    withdraw: Annotated[str | None, typer.Option(metavar="ID", help="Take this event out.")] = None,
    widen: Annotated[str | None, typer.Option(metavar="ID", help="Show this correction in every project.")] = None,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Show the failure modes, with counts and trend."""
    if (refile is None) != (to is None):
        raise MemtoolError("usage", "--refile and --to go together.", "Write --refile ID --to MODE.")
    if sum(option is not None for option in (refile, withdraw, widen)) > 1:
        raise MemtoolError("usage", "--refile, --withdraw and --widen each go alone.", "Give one at a time.")
    if refile is not None:
        report(open_vault().refile(refile, to or ""), as_json, _filed)
    elif withdraw is not None:
        tell(open_vault().withdraw(withdraw, reason=reason), as_json, f"Withdrew {withdraw}.")
    elif widen is not None:
        tell(open_vault().widen(widen), as_json, f"The agents of every project are now shown {widen} when it fits.")
    else:
        tallies = open_vault().register()
        report(tallies, as_json, lambda _: _register(tallies, everything))


def _register(register: "Register", everything: bool) -> None:
    if not (register.modes or register.performing.count or register.claims.count or register.stops):
        advise('Nothing yet. Use `memtool correct "..."`, or begin a prompt with "correction:".')
        return
    if register.modes or register.performing.count:
        say(("Count  12 weeks      Trend    Failure mode", "dim"))
    for mode in register.modes:
        _tally(mode.title, mode, everything)
    if register.performing.count:
        _tally("Performing", register.performing, everything)
    if register.claims.count:
        say(("\nCounted by memtool, not by you:", "dim"))
        _tally("Replies with unmarked or unfounded claims", register.claims, everything)
    if register.stops:
        say(("\nCalls that checks stopped or asked about:", "dim"))
    for stops in register.stops:
        _tally(stops.rule or f"{stops.checks[0]}, since removed", stops, everything)


def _tally(title: str, tally: "Tally", everything: bool) -> None:
    from memtool.text.excerpts import one_line

    highest = max(*tally.weeks, 4)
    bars = "".join("·▁▂▃▄▅▆▇█"[math.ceil(8 * week / highest)] for week in tally.weeks)
    colour = {"rising": "red", "falling": "green"}.get(tally.trend, "dim")
    shown = one_line(title, 0 if everything else 50)
    say(f"{tally.count:5}  ", (bars, "cyan"), (f"  {tally.trend:9}", colour), (shown, "bold"))
    if not everything:
        return
    for event in tally.events:
        where = "every project" if event.everywhere else event.project or "no project"
        facts = filter(None, [f"{event.time:%Y-%m-%d %H:%M}", where, event.session])
        say("       ", (event.id, "yellow"), ("  " + "  ".join(facts), "dim"))
        say_indented(event.text or (count(event.failures, "claim") if event.failures else ""), " " * 9)
        if event.passage:
            say((f"         after: {one_line(event.passage[-64:])}", "dim"))


@commands.command(epilog="Example: memtool claims reply.md")
def claims(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A text; - reads standard input.")],
    everything: Annotated[bool, typer.Option("--all", help="Those that passed too.")] = False,
    as_json: Json = False,
) -> None:
    """List the claims in a text that are not measured, quoted or labelled as invented."""
    result = open_vault().claims(text_of_file(file))
    report(result, as_json, lambda _: _claims(result, everything))
    raise typer.Exit(not result.ok)


def _claims(result: "Claims", everything: bool) -> None:
    shown = result.claims + result.passed if everything else result.claims
    for claim in sorted(shown, key=lambda claim: claim.line):
        status = (claim.status.replace("-", " "), "red" if claim in result.claims else "green")
        say(f"line {claim.line}: ", status, (f" ({', '.join(claim.kinds)}) {claim.where or ''}".rstrip(), "dim"))
        say_indented(claim.text)
    say(f"{count(len(result.claims) + len(result.passed), 'concrete claim')}; {len(result.claims)} failed.")
    if not result.ok:
        say(("A marker is [measured: how], [source: where] or [invented].", "dim"))
