"""What goes wrong: errors stop a command, problems are data about one file."""

from dataclasses import dataclass
from typing import Literal

Code = Literal["usage", "no-vault", "settings", "not-found", "refused", "secret", "changed", "overlap", "git", "disk"]


class MemtoolError(Exception):
    """A refusal or failure, with the cause in `message` and the next step in `hint`."""

    def __init__(self, code: Code, message: str, hint: str = "", **details: object) -> None:
        super().__init__(f"{message} {hint}".strip())
        self.code = code
        self.message = message
        self.hint = hint
        self.details = details

    def __reduce__(self) -> tuple[object, ...]:
        # For a pool of processes. The default would call `__init__` with the whole text as the code.
        return type(self), (self.code, self.message, self.hint), vars(self)

    def as_problem(self, path: str) -> "Problem":
        line, reason = self.details.get("line"), self.details.get("reason", self.message.rstrip("."))
        return Problem(path, line if isinstance(line, int) else 1, str(reason), self.hint, "damage")


class Damaged(MemtoolError, ValueError):
    """One of this machine's records is damaged. Hooks do not import this module, and catch it as a ValueError."""


@dataclass(frozen=True)
class Problem:
    """What is wrong with one file. Damage hides or endangers a memory; untidiness does not."""

    path: str
    line: int
    message: str
    repair: str
    severity: Literal["damage", "untidy"] = "untidy"

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}. {self.repair}"


class Unreadable(Exception):
    """A file cannot be used: it is past a limit, is not text, or breaks its format."""

    def __init__(self, reason: str, repair: str) -> None:
        super().__init__(reason)
        self.reason = reason
        self.repair = repair


def closest(word: str, choices: "list[str] | tuple[str, ...]") -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), choices, n=1, cutoff=0.7)), None)


def did_you_mean(word: str, choices: "list[str] | tuple[str, ...]") -> str:
    """A hint that names the closest choice, or all of them."""
    return f"Did you mean `{close}`?" if (close := closest(word, choices)) else f"Use one of: {', '.join(choices)}."


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: list[str], most: int = 3) -> str:
    """The first few names, and how many are left out."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def require_positive(limit: int | None) -> None:
    if limit is not None and limit < 1:
        raise MemtoolError("usage", f"The limit is {limit}.", "Give 1 or more.")
