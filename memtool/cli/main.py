"""Starting a command, and turning what goes wrong into a message and an exit status."""

import os
import sys
from itertools import pairwise, takewhile
from typing import Any

import typer

from memtool.cli import usage
from memtool.cli.commands import MODULES
from memtool.cli.global_options import global_options
from memtool.cli.output import bar, say_error, say_json, write
from memtool.cli.parser import arrange, parser, show_flags_bare
from memtool.errors import MemtoolError


def _with_text_last(command: Any, words: list[str]) -> list[str]:
    """The words, with a text such as "- a bullet" or "-5 degrees" behind a `--`. No option's name has a space."""
    valued_options = (option for option in command.params if not getattr(option, "is_flag", True))
    take_a_value = {name for option in valued_options for name in option.opts}
    options, texts = list[str](), list[str]()
    for before, word in pairwise(["", *words]):
        is_option = word.startswith("-") and word != "-" and len(word.partition("=")[0].split()) == 1
        if is_option or before in take_a_value:
            options.append(word)
        else:
            texts.append(word)
    is_needed = "--" not in words and any(word.startswith("-") and word != "-" for word in texts)
    return [*options, "--", *texts] if is_needed else words


def _command_in(top: Any, words: list[str]) -> tuple[Any, list[str]]:
    """The command or subcommand that the words name, with those of them that name it."""
    command, names = top, list[str]()
    plain_words = [word for word in takewhile(lambda word: word != "--", words) if not word.startswith("-")]
    for word in plain_words[:2]:
        if subcommand := getattr(command, "commands", {}).get(word):
            command = subcommand
            names.append(word)
    return command, names


def _dispatch(words: list[str]) -> None:
    if words[:1] == ["help"]:
        words = [*words[1:], "--help"]
    first = "".join(words[:1])
    if first in MODULES:
        top = typer.main.get_command(parser([MODULES[first]]))
    elif first in ("", "all") or first.startswith("-"):
        top = typer.main.get_command(parser())
        shows_all = set(words) & {"--all", "-a", "all"} and set(words) <= {"--all", "-a", "all", "--help", "-h"}
        # The shell completes only the commands that are shown.
        arrange(top, bool(shows_all) or "_MEMTOOL_COMPLETE" in os.environ)
        if shows_all:
            words = ["--help"]
    else:
        raise usage.no_such_command(first)
    command, names = _command_in(top, words)
    show_flags_bare(command)
    if command.no_args_is_help and words == names:
        top.main([*words, "--help"], "memtool", standalone_mode=False)
        sys.exit(2)
    if names:
        start = words.index(names[-1]) + 1
        words = words[:start] + _with_text_last(command, words[start:])
    try:
        sys.exit(top.main(words, "memtool", standalone_mode=False))
    except typer.Abort:
        sys.exit(1)
    except typer.TyperException as error:
        raise usage.wrong_usage(error, " ".join(names), command) from None


def run(vault: str | None, arguments: list[str]) -> None:
    """Run a command and exit. `arguments` are those after any `--vault`."""
    global_options.vault = vault
    try:
        _dispatch(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except MemtoolError as error:
        if "--json" in sys.argv:
            say_json({"error": {"code": error.code, "message": error.message, "hint": error.hint, **error.details}})
        say_error(error.message, error.hint)
        sys.exit(2 if error.code == "usage" else 1)
    finally:
        bar.stop()
        write("", sys.stdout, flush=True)
