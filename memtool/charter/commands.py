"""One simple command as its program would read it. Hooks import this, so it loads next to nothing."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from memtool.charter import programs
from memtool.charter.programs import Listed


class Option(NamedTuple):
    names: tuple[str, ...]
    """All its spellings, whichever was written."""
    value: str | None = None
    is_listed: bool = True
    """If not, its value is a guess: the next word, which is also among the operands."""


class Operand(NamedTuple):
    written: str
    usual: str
    after: Option | None = None
    """An option that is not listed, and whose value this may be."""


class Command:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.options: list[Option] = []
        self.operands: list[Operand] = []
        self.folders: list[str] = []
        """Where its options tell it to work, as with `git -C`."""
        self.global_options = 0
        """How many of the options stand before the last subcommand."""
        self.has_input = False
        """Whether a pipe or a redirection feeds it."""
        named = programs.program_named(words[0])
        self.program = named.partition(" ")[0] or named
        self._entry: str = programs.fact(named, "like") or named
        self._after_subcommand = 1
        self._has_operand = False
        self._read()

    @property
    def name(self) -> list[str]:
        """The program and those subcommands that are known, in their usual spelling."""
        return [self.program, *self._entry.split()[1:]] if programs.usual_name(self._entry) else [self.program]

    @property
    def subcommand(self) -> str:
        """The first subcommand, known or not. Empty if there is none."""
        return [*self.name[1:], *(operand.written for operand in self.operands), ""][0]

    @property
    def runs(self) -> str | None:
        """What kind of thing it starts, if any."""
        return programs.fact(self._entry, "runs") or None

    @property
    def lists(self) -> bool:
        """Whether its operands come in any order."""
        return bool(programs.fact(self._entry, "lists"))

    def has(self, *names: str) -> bool:
        """Whether it has any of these options."""
        return any(name in option.names for option in self.options for name in names)

    def names(self) -> list[list[str]]:
        """Its name, and that of each command which it amounts to."""
        names = [self.name]
        for option, other in (programs.fact(self._entry, "amounts_to") or {}).items():
            applies = self.has(option) if option else len(self.words) == 1
            if applies:
                names.append([self.program, *other.split()[1:]])
        return names

    def inner_starts(self) -> list[int]:
        """Where among its words another command may begin."""
        words, first = self.words, self._after_subcommand
        if self.program == "find":
            starts = [n + 1 for n, word in enumerate(words) if word in ("-exec", "-execdir")]
        elif self.program.startswith("python") and "-m" in words[1:4]:
            starts = [words.index("-m") + 1]
        elif self.runs == "script":
            scripts = [n for n in range(first, len(words)) if not words[n].startswith("-")][:1]
            starts = [n for n in scripts if words[n - 1] not in ("-c", "-e") and len(words[n].split()) == 1]
        elif self.runs and list(words[:2]) != ["command", "-v"]:
            starts = _possible_programs(words, first)
        else:
            starts = []
        return [start for start in starts if start < len(words)]

    def _read(self) -> None:
        words, n = self.words, 1
        unlisted: Option | None = None
        ends_options = False
        while n < len(words):
            word, following = words[n], words[n + 1] if n + 1 < len(words) else None
            n += 1
            if ends_options or not self._is_option(word):
                if ends_options or not self._enters_subcommand(word, n, unlisted is None):
                    self._add_operand(word, unlisted)
                    hands_on = self.runs or programs.fact(self._entry, "ends_options")
                    ends_options |= bool(hands_on) and self._has_operand and word != "*"
                unlisted = None
            elif word == "--":
                self.options.append(Option(("--",)))
                ends_options, unlisted = True, None
            else:
                n += self._add_options(word, following)
                unlisted = None if self.options[-1].is_listed else self.options[-1]

    @property
    def _listed(self) -> dict[str, Listed]:
        return programs.options_of(self._entry, not self._has_operand)

    def _is_option(self, word: str) -> bool:
        return word in self._listed or (word.startswith("-") and word[1:2].strip() != "")

    def _enters_subcommand(self, word: str, next_word: int, is_no_value: bool) -> bool:
        """Whether the word is a known subcommand, whose entry then holds."""
        if self._has_operand:
            return False
        # A check's words have stars.
        subcommand = programs.usual_name(f"{self._entry} {word.rstrip('*')}")
        implied = programs.fact(self._entry, "otherwise") if is_no_value and "*" not in word else None
        if subcommand or implied:
            self._entry = subcommand or str(implied)
            self._after_subcommand = next_word if subcommand else next_word - 1
            self.operands, self.global_options = [], len(self.options)
        return subcommand is not None

    def _add_operand(self, word: str, after: Option | None) -> None:
        usual = [word]
        for pattern, spelling in programs.inherited(self._entry, "operands") or ():
            usual = [new for old in usual for new in _respelt(old, pattern, spelling)]
        if usual != [word]:
            for implied in [part for part in usual if part.startswith("--")]:
                usual.remove(implied)
                self._add_option(implied, None, None)
        for part in usual:
            plain = os.path.normpath(part) if "/" in part else part
            self.operands.append(Operand(word if len(usual) == 1 else part, plain, after))
        self._has_operand |= bool(usual) and after is None

    def _add_options(self, word: str, following: str | None) -> bool:
        """Add the one or more options in a word. Returns whether the following word was a value."""
        name, sign, value = word.partition("=")
        if name.startswith("--") or name in self._listed or programs.inherited(self._entry, "single_dash"):
            return self._add_option(name, value if sign else None, following)
        for n, letter in enumerate(word[1:-1], 2):
            listed, rest = self._listed.get(f"-{letter}"), word[n:]
            if listed.takes if listed else not rest.isalpha():
                return self._add_option(f"-{letter}", rest.removeprefix("="), None)
            self._add_option(f"-{letter}", None, None)
        return self._add_option(f"-{word[-1]}", None, following)

    def _add_option(self, name: str, value: str | None, following: str | None) -> bool:
        """Returns whether the following word was its value."""
        listed = self._look_up(name.rstrip("*"))
        names = (name, *listed.names) if listed else (name,)
        if programs.inherited(self._entry, "single_dash"):
            names += (f"-{name.lstrip('-')}", f"--{name.lstrip('-')}")
        takes_following = value is None and listed is not None and listed.takes in ("=", "=DIR")
        if takes_following:
            value = following
        if listed and listed.takes == "=DIR" and value:
            self.folders.append(value)
        implies = programs.inherited(self._entry, "implies") or {}
        if implied := implies.get(name if value is None else f"{name}={value}"):
            self.options += [Option(self._listed[other].names) for other in implied.split()]
        elif listed or value is not None or following is None or self._is_option(following):
            self.options.append(Option(names, value))
        else:
            self.options.append(Option(names, following, is_listed=False))
        return takes_following

    def _look_up(self, name: str) -> Listed | None:
        listed = self._listed
        if name not in listed and name.startswith("--"):
            if programs.inherited(self._entry, "single_dash"):
                return listed.get(name[1:])
            if programs.inherited(self._entry, "abbreviates") and len(name) > len("--no"):
                options = programs.options_of(self._entry, False)
                return next((option for full, option in options.items() if full.startswith(name)), None)
        return listed.get(name)


def _respelt(word: str, pattern: str, spelling: str) -> list[str]:
    """The usual spelling of an operand that matches `pattern`, which may be several words."""
    # A word with a star stands for many, so only a pattern that names the star knows what it means.
    is_glob = "*" in word and r"\*" not in pattern
    match = None if is_glob or " " in word else re.fullmatch(pattern, word)
    return match.expand(spelling).split() if match else [word]


def _possible_programs(words: Sequence[str], first: int) -> list[int]:
    """Where the program that a wrapper starts may stand. A word after an option may also be that option's value."""
    starts = []
    for n in range(first, len(words)):
        if not re.match(r"-|\w+=|[\d.]+[smhd]?$", words[n]):
            starts.append(n)
            if not words[n - 1].startswith("-") or words[n - 1] == "--":
                break
    # As in `aws-vault exec PROFILE -- PROGRAM`.
    if starts and words[starts[-1] + 1 : starts[-1] + 2] == ["--"]:
        starts.append(starts[-1] + 2)
    return starts
