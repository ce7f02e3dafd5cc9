"""The argument parser, with the commands of the modules that are asked for."""

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from memtool import __version__
from memtool.cli.commands import MODULES
from memtool.cli.context import given
from memtool.cli.options import Yes
from memtool.cli.output import say


def _version(wanted: bool) -> None:
    if wanted:
        say(f"memtool {__version__}")
        raise typer.Exit


def _options(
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
    given.vault, given.yes = vault or given.vault, yes


def parser(modules: Iterable[str] = MODULES.values()) -> typer.Typer:
    app = typer.Typer(name="memtool", callback=_options, pretty_exceptions_enable=False)
    for module in dict.fromkeys(modules):
        app.add_typer(import_module(f"memtool.cli.{module}").commands)
    return app
