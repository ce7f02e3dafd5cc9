"""run and executor."""

import json
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memtool.cli import completion
from memtool.cli.context import has_terminal, open_vault, text_or_stdin
from memtool.cli.global_options import global_options
from memtool.cli.options import Json
from memtool.cli.output import report, say, say_json, say_notes, tell
from memtool.errors import MemtoolError, count

if TYPE_CHECKING:
    from memtool.mnestome.approvals import Described, Executors

commands = typer.Typer()
executor = typer.Typer(help="The tools that memtool knows, and which scripts may run.", no_args_is_help=True)
commands.add_typer(executor, name="executor", epilog="Example: memtool executor list")

_Name = Annotated[str, typer.Argument(metavar="NAME", autocompletion=completion.executors)]


@commands.command(epilog="Example: memtool run read_file count_words path=notes.txt")
def run(
    words: Annotated[list[str], typer.Argument(metavar="NAME|FIELD=TEXT", help="Several names form a chain.")],
    input_: Annotated[str | None, typer.Option("--input", help="A JSON object; - reads standard input.")] = None,
    context: Annotated[str, typer.Option(help="The request. Runs that share it form a bond.", show_default=False)] = "",
    seconds: Annotated[float | None, typer.Option(help="The time limit; 30 by default.")] = None,
    as_json: Json = False,
) -> None:
    """Run a script, and print its JSON."""
    try:
        data: Any = json.loads(text_or_stdin(input_)) if input_ else {}
        data = {**data, **dict(word.split("=", 1) for word in words if "=" in word)}
    except (ValueError, TypeError, RecursionError):
        raise MemtoolError("usage", "The input is not one JSON object.", 'Write --input \'{"text": "..."}\'.') from None
    done = open_vault().run([word for word in words if "=" not in word], data, context=context, seconds=seconds)
    if as_json:
        say_json(done)
    else:
        say_json(done.output)
        say_notes(done.missing, error=True)


def _labels(tool: "Described") -> str:
    labels = [
        tool.sort,
        tool.state if tool.state != "active" else "",
        "writes" if tool.writes else "",
        "off" if tool.approved is False else "",
        count(tool.uses, "use") if tool.uses else "",
        count(tool.failures, "failure") if tool.failures else "",
    ]
    return ", ".join(filter(None, labels))


def _listed(listing: "Executors") -> None:
    for tool in listing.executors:
        say((tool.name, "cyan"), f"  {tool.purpose}".rstrip(), (f"  ({_labels(tool)})", "dim"))
        if tool.content:
            say(tool.content)
        for bond in (tool.mnests or ())[:20]:
            say(f"   {bond.weight:8.2f}  {bond.name}", (f"  {count(bond.uses, 'use')}, {bond.state}", "dim"))


@executor.command("list", epilog="Example: memtool executor list")
def list_(as_json: Json = False) -> None:
    """List the scripts and the observed tools."""
    report(open_vault().executors(), as_json, _listed)


@executor.command(epilog="Example: memtool executor show pdf_text")
def show(name: _Name, as_json: Json = False) -> None:
    """Print one, whole, with its mnests."""
    report(open_vault().executors(name), as_json, _listed)


@executor.command(epilog="Example: memtool executor approve write_file")
def approve(
    name: _Name,
    off: Annotated[bool, typer.Option("--off", help="Withdraw the approval.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Approve without being asked.")] = False,
    as_json: Json = False,
) -> None:
    """Let a script run on this machine, exactly as it is now."""
    vault = open_vault()
    (shown,) = vault.executors(name).executors
    if not (off or yes or global_options.yes) and shown.approved is not None:
        say(shown.content or "", error=True)
        if not (has_terminal() and typer.confirm("Let this run on this machine?", default=False, err=True)):
            raise MemtoolError("refused", "Nothing was approved.", "Without a terminal, add --yes.")
    done = vault.approve(name, digest=shown.digest, approved=not off)
    tell(done, as_json, f"{name} {'may run' if done.approved else 'is off'} on this machine.")


@executor.command(epilog="Example: memtool executor allow ~/invoices")
def allow(
    folder: Annotated[str, typer.Argument(metavar="DIR")],
    off: Annotated[bool, typer.Option("--off", help="Take it back.")] = False,
    as_json: Json = False,
) -> None:
    """Let the scripts that agents run use the files in a folder."""
    folders = open_vault().allow(folder, allowed=not off)
    message = f"Beside its project, an agent's run may use: {', '.join(folders) or 'no folder'}."
    tell({"folders": folders}, as_json, message)
