"""The argument parser, with the commands of the modules that are asked for."""

from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any

import typer

from memtool import __version__
from memtool.cli.commands import FIRST_GROUPS, GROUPS, MODULES
from memtool.cli.global_options import global_options
from memtool.cli.options import Yes
from memtool.cli.output import say

_HELP = ["--help", "-h"]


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

    Start with `memtool demo`, or `memtool init ~/memory`. `memtool help --all` lists every command.
    """
    global_options.vault, global_options.yes = vault or global_options.vault, yes


def parser(modules: Iterable[str] = MODULES.values()) -> typer.Typer:
    app = typer.Typer(
        name="memtool",
        callback=_options,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": _HELP},
    )
    for module in dict.fromkeys(modules):
        app.add_typer(import_module(f"memtool.cli.{module}").commands)
    return app


def show_flags_bare(command: Any) -> None:
    """Keep a command's help from showing `<bool>` as the value of each flag."""
    for option in command.get_params(typer.Context(command, help_option_names=_HELP)):
        if getattr(option, "is_flag", False):
            option.metavar = ""


def arrange(top: Any, shows_all: bool) -> None:
    """Put the commands into their groups, for the overview."""
    top.commands = {name: top.commands[name] for name in MODULES}
    for title, group in GROUPS.items():
        for name in group:
            top.commands[name].rich_help_panel = title
            top.commands[name].hidden = not shows_all and title not in FIRST_GROUPS
