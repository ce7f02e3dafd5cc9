"""log, undo, snapshot and rollback."""

from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli import completion
from memtool.cli.context import open_vault
from memtool.cli.global_options import with_vault_named
from memtool.cli.options import Json, Reason, memory_argument
from memtool.cli.output import advise, report, say, say_beside, tell
from memtool.errors import some

if TYPE_CHECKING:
    from memtool.history.log import Log, LogEntry
    from memtool.history.revert import Reverted

commands = typer.Typer()


@commands.command(epilog="Example: memtool log memories/new-chain.md")
def log(
    ref: Annotated[str | None, memory_argument("One memory, even a forgotten one.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", help="How many operations.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="Bookkeeping commits too.")] = False,
    as_json: Json = False,
) -> None:
    """Show who changed what, and why."""
    report(open_vault().log(ref, limit=limit, everything=everything), as_json, _logged)


def _logged(history: "Log") -> None:
    for entry in history.entries:
        _entry(entry)
    if history.more:
        say(("Older operations are left out; raise --limit to see them.", "dim"))
    if not history.entries:
        say("Nothing yet.")


def _entry(entry: "LogEntry") -> None:
    when = (f"  {entry.time:%Y-%m-%d %H:%M}  {entry.actor:7}  ", "dim")
    remark, style = ("  (undone)", "dim") if entry.undone else ("", "")
    say_beside([(entry.id, "yellow"), when], entry.summary + remark, style)
    if entry.reason:
        say_beside([(f"{'':10}why: ", "dim")], entry.reason, "dim")


@commands.command(epilog="Example: memtool undo")
def undo(
    commit: Annotated[
        str | None,
        typer.Argument(
            metavar="COMMIT",
            autocompletion=completion.operations,
            help="An id from `log`, or a commit. Else your last operation that is not undone.",
        ),
    ] = None,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Take back one operation, and keep what came after it."""
    done = open_vault().undo(commit, reason=reason)
    gone = "\nThat snapshot is gone." if done.target.snapshot else ""
    report(done, as_json, lambda _: _reverted(f"Undid {done.target.id}: {done.target.summary}{gone}", done))


def _reverted(headline: str, done: "Reverted") -> None:
    say(headline)
    say((f"Changed {some(done.paths, 5)}." if done.paths else "No file needed changing.", "dim"))
    advise((f"To take this back: memtool undo {done.operation}", "dim"))


@commands.command(epilog="Example: memtool snapshot before-tidying")
def snapshot(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="The date and time by default.")] = None,
    list_: Annotated[bool, typer.Option("--list", help="List the snapshots instead.")] = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Name the vault's present state, to roll back to."""
    vault = open_vault()
    if list_:
        report(vault.snapshots(), as_json, _logged)
        return
    done = vault.snapshot(name, reason=reason)
    back = f'`memtool rollback "{done.name}" --reason ...` returns to it.'
    tell(done, as_json, "Took the snapshot ", (done.name, "bold"), with_vault_named(f". {back}"))


@commands.command(epilog='Example: memtool rollback before-tidying --reason "cut too much"')
def rollback(
    name: Annotated[
        str,
        typer.Argument(
            metavar="NAME|COMMIT",
            autocompletion=completion.snapshots,
            help="A snapshot, an id from `log`, or a commit.",
        ),
    ],
    reason: Annotated[str, typer.Option(help="Why, for the log.")],
    as_json: Json = False,
) -> None:
    """Put every file back as it was, in a new commit."""
    done = open_vault().rollback(name, reason=reason)
    report(done, as_json, lambda _: _reverted(f"Rolled back to {done.target.snapshot or done.target.id}.", done))
