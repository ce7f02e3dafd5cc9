"""Starting a command, and turning what goes wrong into a message and an exit status."""

import os
import sys
from itertools import pairwise, takewhile
from typing import Any

from memtool.cli import everyday, help
from memtool.cli.commands import MODULES
from memtool.cli.context import given
from memtool.cli.output import bar, say, say_json, write
from memtool.errors import MemtoolError

_HELP, _ALL = {"--help", "-h"}, {"--all", "-a", "all"}


def _valued(command: Any) -> set[str]:
    return {word for each in command.params if not getattr(each, "is_flag", True) for word in each.opts}


def _asks_for_help(command: Any, options: list[str]) -> bool:
    return any(word in _HELP and before not in _valued(command) for before, word in pairwise(["", *options]))


def _with_text_last(command: Any, words: list[str]) -> list[str]:
    """No option's name has a space in it, so "- a bullet" and "-5 degrees" are text, and go behind a `--`."""
    options, texts = list[str](), list[str]()
    for before, word in pairwise(["", *words]):
        is_option = word.startswith("-") and word != "-" and len(word.partition("=")[0].split()) == 1
        (options if is_option or before in _valued(command) else texts).append(word)
    is_needed = "--" not in words and any(word.startswith("-") and word != "-" for word in texts)
    return [*options, "--", *texts] if is_needed else words


def _parse(words: list[str]) -> None:
    import typer

    from memtool.cli.parser import parser

    options = list(takewhile(lambda word: word != "--", words))
    plain = [word for word in options if not word.startswith("-")]
    is_completing = "_MEMTOOL_COMPLETE" in os.environ
    top = typer.main.get_command(parser([MODULES[words[0]]]) if words and words[0] in MODULES else parser())
    command, names = top, list[str]()
    for word in plain[:2]:
        if under := getattr(command, "commands", {}).get(word):
            command, names = under, [*names, word]
    name = " ".join(names)
    asks = _asks_for_help(command, options)
    if not is_completing and (asks or (command.no_args_is_help and words == names)):
        help.say_help(name, command) if name else help.say_overview()
        sys.exit(0 if asks else 2)
    try:
        own = words.index(names[-1]) + 1 if names else len(words)
        sys.exit(top.main(words[:own] + _with_text_last(command, words[own:]), "memtool", standalone_mode=False))
    except typer.Abort:
        sys.exit(1)
    except typer.TyperException as error:
        raise help.wrong_usage(error, name, command) from None


def _dispatch(words: list[str]) -> None:
    words = [*words[1:], "--help"] if words[:1] == ["help"] else words
    if "_MEMTOOL_COMPLETE" in os.environ:
        _parse([])
    elif not words or words[0] in _HELP or (words[0] in _ALL and words[-1] in _HELP):
        help.say_overview(everything=not _ALL.isdisjoint(words))
        sys.exit(0 if words else 2)
    elif words[0] not in MODULES and not words[0].startswith("-"):
        raise help.no_such_command(words[0])
    elif not everyday.run_if_plain(words[0], words[1:]):
        _parse(words)


def run(vault: str | None, arguments: list[str]) -> None:
    """`arguments` are those after any `--vault`."""
    given.vault = vault
    try:
        _dispatch(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except MemtoolError as error:
        if "--json" in sys.argv:
            say_json({"error": {"code": error.code, "message": error.message, "hint": error.hint, **error.details}})
        say(("Error: ", "red"), error.message, error=True)
        if error.hint:
            say(("Hint: ", "cyan"), error.hint, error=True)
        sys.exit(2 if error.code == "usage" else 1)
    finally:
        bar.stop()
        write("", sys.stdout, flush=True)
