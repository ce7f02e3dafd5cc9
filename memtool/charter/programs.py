"""What is known of common programs. Hooks import this, so it loads next to nothing.

The facts are in `programs.json`, since Python's reader of TOML is slow to import. Each entry is named for a program or
a subcommand, and may have these keys:

    also          its other names
    like          another program whose entries hold for this one, though a check for one does not stop the other
    options       those that hold here and in each subcommand. The spellings of one stand between two commas. The last
                  ends in `=` if it takes a value, in `=?` if a value must be attached, and in `=DIR` if the value is
                  where the command works
    leading       options that hold only before the next subcommand
    implies       what an option stands for
    operands      regular expressions, each with the usual spelling of an operand that it matches
    amounts_to    the command that an option makes of this one; under "", what the program does when given nothing
    lists         its operands come in any order
    ends_options  all after its first operand belongs to another program
    runs          it starts another `command`, a `tool` of the project's, or a `script`
    subcommands   those that need no entry
    otherwise     what it means by any other word in that place
    single_dash   `-abc` is one option, and not three
    abbreviates   the beginning of a long option will do
"""

import json
import os
from functools import cache
from typing import Any, NamedTuple


class Listed(NamedTuple):
    """An option that the data lists."""

    names: tuple[str, ...]
    takes: str
    """Empty, `=`, `=?` or `=DIR`."""


@cache
def _entries() -> dict[str, dict[str, Any]]:
    with open(os.path.join(os.path.dirname(__file__), "programs.json"), encoding="utf-8") as file:
        return dict(json.load(file))


@cache
def _usual_names() -> dict[str, str]:
    """Every known name of a program or a subcommand, with its usual one."""
    usual = {}
    for name, entry in _entries().items():
        usual[name] = name
        for other in filter(None, entry.get("also", "").split(", ")):
            usual[other] = name
        for subcommand in entry.get("subcommands", "").split():
            usual[f"{name} {subcommand}"] = f"{name} {subcommand}"
    # `docker volume` has no entry, and lies on the way to `docker volume rm`.
    for name in list(usual):
        while (name := name.rpartition(" ")[0]) and name not in usual:
            usual[name] = name
    return usual


def usual_name(name: str) -> str | None:
    """`npm install` for `npm i`. `None` for a name that is not known."""
    return _usual_names().get(name)


def last_words_of(name: str) -> set[str]:
    """How each name of a subcommand, or of one below it, ends: `install`, `i` and `add` for `npm install`."""
    return {other.split()[-1] for other, usual in _usual_names().items() if f"{usual} ".startswith(f"{name} ")}


def program_named(word: str) -> str:
    """The usual name of the program that a word starts: without its folder, its version or `.exe`."""
    name = os.path.basename(word).removesuffix(".exe").removesuffix(".cmd")
    name = name.partition("@")[0] or name
    return usual_name(name) or usual_name(name.rstrip("0123456789.")) or name


def fact(name: str, key: str) -> Any:
    """What the entry of a program or subcommand says under `key`, or else `None`."""
    return _entries().get(name, {}).get(key)


def _from_the_top(name: str) -> list[str]:
    words = name.split()
    return [" ".join(words[: n + 1]) for n in range(len(words))]


def inherited(name: str, key: str) -> Any:
    """Like `fact`, from the nearest entry at or above `name` that has the key."""
    return next(filter(None, (fact(above, key) for above in reversed(_from_the_top(name)))), None)


@cache
def options_of(name: str, with_leading: bool) -> dict[str, Listed]:
    """Each spelling of each option that holds there."""
    lists = [fact(above, "options") for above in _from_the_top(name)]
    if with_leading:
        lists.append(fact(name, "leading"))
    options = {}
    for option in ",".join(filter(None, lists)).split(","):
        spellings, sign, kind = option.partition("=")
        listed = Listed(tuple(spellings.split()), sign + kind)
        options.update(dict.fromkeys(listed.names, listed))
    return options
