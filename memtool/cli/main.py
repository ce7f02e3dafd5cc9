"""Starting a command, and turning what goes wrong into a message and an exit status."""

import sys
from typing import Annotated

import typer

from memtool import __version__
from memtool.cli import (
    choices,
    connecting,
    exchange,
    executors,
    history,
    inbox,
    ledgers,
    library,
    measure,
    memories,
    mnestome,
    prune,
    recall,
    register,
    sessions,
    status,
    syncing,
    upkeep,
)
from memtool.cli.app import Yes, app, given
from memtool.cli.output import bar, say, say_json
from memtool.store.errors import MemtoolError

for group in (
    memories,
    recall,
    ledgers,
    prune,
    inbox,
    register,
    mnestome,
    executors,
    history,
    upkeep,
    status,
    syncing,
    exchange,
    measure,
    connecting,
    sessions,
    choices,
    library,
):
    app.add_typer(group.commands)


def _version(wanted: bool) -> None:
    if wanted:
        say(f"memtool {__version__}")
        raise typer.Exit


@app.callback()
def options(
    vault: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="The vault. Else MEMTOOL_VAULT, the one you are in, or your default."),
    ] = None,
    yes: Yes = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """An agent's memory, as markdown in a git repository that you own.

    Start with `memtool demo`, or `memtool init ~/memory`.
    """
    given.vault, given.yes = vault, yes


def run() -> None:
    try:
        app(prog_name="memtool", windows_expand_args=False)
    except MemtoolError as error:
        if "--json" in sys.argv:
            say_json({"error": {"code": error.code, "message": error.message, "hint": error.hint, **error.details}})
        say(("Error: ", "red"), error.message, error=True)
        if error.hint:
            say(("Hint: ", "cyan"), error.hint, error=True)
        sys.exit(2 if error.code == "usage" else 1)
    finally:
        bar.stop()
