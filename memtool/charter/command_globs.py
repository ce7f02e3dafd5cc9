"""Whether a check's glob covers a command. Hooks import this, so it loads next to nothing.

It does if it matches the command's text, or if, read as a command itself, it says the same in another spelling.
"""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from memtool.charter import programs
from memtool.charter.commands import Command, Operand, Option
from memtool.charter.globs import fits

_OWN_OPTIONS = {"git": ("-C", "-c", "--git-dir", "--work-tree", "--namespace"), "memtool": ("--vault",)}
"""Those before a subcommand that take a value."""


class Commands:
    """The commands of one call, ready for many globs."""

    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = list({tuple(command.words): command for command in commands}.values())
        self._programs = {command.program for command in commands}

    @cached_property
    def _texts(self) -> set[str]:
        return {_text(words, False) for command in self._commands for words in _shortenings(command.words)}

    @cached_property
    def _texts_with_quoted(self) -> set[str]:
        return {_text(words, True) for command in self._commands for words in _shortenings(command.words)}

    def are_covered_by(self, glob: str) -> bool:
        glob = " ".join(glob.replace("'", '"').split())
        # Quoted text is a message or a pattern, and no part of the command, unless the glob has quotes too.
        texts = self._texts_with_quoted if '"' in glob else self._texts
        if any(fits(glob, text) or (glob.endswith(" *") and fits(glob[:-2], text)) for text in texts):
            return True
        words = _words_of(glob)
        # A rule against `docker-compose` or `pip3` as such is about that very spelling.
        if '"' in glob or set(words[1:]) <= {"*"}:
            return False
        if words[0] != "*" and programs.program_named(words[0]).partition(" ")[0] not in self._programs:
            return False
        wanted = Command(words)
        return any(_says_the_same(wanted, command, "*" in glob) for command in self._commands)


def _shortenings(words: Sequence[str]) -> Iterator[Sequence[str]]:
    """A command as it is written, without its program's folder, and without each of git's own options in turn."""
    program, rest = os.path.basename(words[0]), words[1:]
    yield from (words, [program, *rest], [os.path.normpath(words[0]), *rest])
    while program in _OWN_OPTIONS and rest and rest[0].startswith("-"):
        rest = rest[2:] if rest[0] in _OWN_OPTIONS[program] else rest[1:]
        yield [program, *rest]


def _text(words: Sequence[str], with_quoted: bool) -> str:
    return " ".join(word if len(word.split()) == 1 else _quoted(word, with_quoted) for word in words)


def _quoted(word: str, with_text: bool) -> str:
    """A word with spaces, in quotes. The name of an option (`--message=`) stays outside them."""
    option = ""
    if word.startswith("--") and "=" in word.split()[0]:
        name, _, word = word.partition("=")
        option = f"{name}="
    text = " ".join(word.split()) if with_text else "…"
    return f'{option}"{text}"'


def _words_of(glob: str) -> list[str]:
    """A glob as a command's words, without the stars that only let an option stand anywhere."""
    glob = re.sub(r"\*(?=--?[a-zA-Z])", "* ", glob)
    glob = re.sub(r"( -[a-zA-Z0-9]+)\*", r"\1", glob)
    # `git checkout -- .` is `git checkout .`, but `git checkout -- *` is not every checkout.
    program, *rest = re.sub(r" -- (?=[^*-])", " ", glob).split() or [""]
    return [program.strip("*") or "*", *rest]


def _says_the_same(wanted: Command, command: Command, may_say_more: bool) -> bool:
    """Whether `command` is `wanted`, a check's glob, in any spelling, and no more unless it `may_say_more`."""
    if wanted.runs and (starts := wanted.inner_starts()):
        inner = Command([wanted.words[starts[-1]].strip("*") or "*", *wanted.words[starts[-1] + 1 :]])
        return (
            wanted.name == command.name
            and all(_has_option(command, option) for option in Command(wanted.words[: starts[-1]]).options)
            and any(_says_the_same(inner, Command(command.words[n:]), may_say_more) for n in command.inner_starts())
        )
    if not all(_has_option(command, option) for option in wanted.options):
        return False
    options = [option for option in command.options[command.global_options :] if option.names != ("--",)]
    if not may_say_more and not all(any(_is_option(one, option) for one in wanted.options) for option in options):
        return False
    # In `deploy --env prod`, nothing says whether `prod` is a value or an operand, so either will do.
    operands = [
        operand.written if "*" in operand.written else operand.usual
        for operand in wanted.operands
        if operand.after is None or not _has_option(command, operand.after._replace(is_listed=True))
    ]
    # A program that is named with its folder is that one alone.
    program = os.path.normpath(wanted.words[0])
    globs = [program if os.sep in program else wanted.program, *wanted.name[1:], *operands]
    return any(_has_in_order(globs, name, command, may_say_more) for name in command.names())


def _has_option(command: Command, wanted: Option) -> bool:
    return any(_is_option(wanted, option) for option in command.options)


def _is_option(wanted: Option, option: Option) -> bool:
    if wanted.is_listed and wanted.value is not None and not fits(wanted.value, _unless_text(option.value or "")):
        return False
    return any(fits(glob, name) for glob in wanted.names for name in option.names)


def _is_operand(glob: str, operand: Operand) -> bool:
    return fits(glob, _unless_text(operand.written)) or fits(glob, _unless_text(operand.usual))


def _unless_text(word: str) -> str:
    """The word, or `…` if it has spaces: a message is no part of the command."""
    return word if len(word.split()) <= 1 else "…"


def _has_in_order(globs: list[str], name: list[str], command: Command, may_say_more: bool) -> bool:
    """Whether the globs match the command's name and operands, from the first on."""
    operands = [Operand(os.path.normpath(command.words[0]), name[0]), *(Operand(word, word) for word in name[1:])]
    operands += command.operands
    skips_operands = may_say_more and command.lists
    # Each position in `operands` that the globs so far may have led to.
    reached = {0}
    for glob in globs:
        for n, operand in enumerate(operands):
            may_be_skipped = glob.startswith("*") or operand.after or (skips_operands and n >= len(name))
            if n in reached and may_be_skipped:
                reached.add(n + 1)
        if glob != "*":
            reached = {n + 1 for n in reached if n < len(operands) and _is_operand(glob, operands[n])}
    return any(may_say_more or all(operand.after for operand in operands[n:]) for n in reached)
