"""What guards a vault, with or without a check. Hooks import this, so it loads next to nothing."""

import os
import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from memtool.charter.checks import ASK, DENY, Check

if TYPE_CHECKING:
    from memtool.charter.commands import Command

_RULE = "Only the person changes the vault's charter, settings, register, logs, readings and ledgers."
_FILES = ("charter.md", "memtool.yaml", "projects.yaml")
_FOLDERS = ("register", "sessions", "ledgers")
_READINGS = "readings"
_OWN_KIND = r"(?m)^kind:\W*(?:session|handoff|failure-mode|ledger)\b"
_HARMLESS = {"memtool": ("", "help", "status", "check", "demo", "index"), "git": ("", "status", "rev-parse")}
"""The subcommands that show no note and decide nothing."""

AS_THE_PERSON = Check(
    ASK, "command", "memtool *", "In a shell, memtool acts as the person. An agent has memtool's tools for its memory."
)
HISTORY = Check(ASK, "command", "git -C VAULT *", "The vault's history holds private notes, and is the person's.")
REMOVAL = Check(ASK, "edit", "VAULT/", "Only the person deletes or moves the vault or a folder of it.")
HIDDEN = Check(
    ASK, "read", "VAULT/**", "The vault holds files that are private, or not for this session. `recall` gives the rest."
)


def _check(glob: str) -> Check:
    return Check(DENY, "edit", f"VAULT/{glob}", _RULE)


def rule_of(check: str) -> str | None:
    """The rule of a check that every vault has."""
    if check.startswith(f"{ASK} command: `memtool "):
        return AS_THE_PERSON.rule
    folders = (_check(f"{name}/**") for name in (".git", _READINGS, *_FOLDERS))
    guards = [HISTORY, REMOVAL, HIDDEN, *map(_check, _FILES), *folders]
    return next((guard.rule for guard in guards if str(guard) == check), None)


def name_in(folder: str, place: str) -> str | None:
    """The path of `place` from `folder`: empty for the folder itself, and `None` for what lies outside it."""
    top, inner = os.path.join(folder, ""), os.path.join(place, "")
    is_inside = inner.startswith(top) if sys.platform == "linux" else inner.casefold().startswith(top.casefold())
    return place[len(top) :] if is_inside else None


def guarding_edits(places: Iterable[str], vault: str) -> Check | None:
    """The check that stops edits of these real paths, if they need stopping."""
    removal = None
    for place in places:
        name = name_in(vault, place)
        if name and (check := _guarding_file(name, place)):
            return check
        if name_in(place, vault) is not None or (name and os.path.isdir(place)):
            removal = REMOVAL
    return removal


def _guarding_file(name: str, place: str) -> Check | None:
    """The check for the file at `place`, whose name in the vault is `name`, if only the person may change it."""
    if sys.platform != "linux":
        name = name.casefold()
    if name in _FILES:
        return _check(name)
    folder = name.partition(os.sep)[0]
    # Readings are YAML, and the person's own files may lie in a folder of that name.
    may_be_reading = folder == _READINGS and (os.path.splitext(name)[1] in ("", ".yaml") or os.path.isdir(place))
    if folder == ".git" or may_be_reading or (folder in _FOLDERS and not _is_a_note(place)):
        return _check(f"{folder}/**")
    return None


def guarding_command(command: "Command", is_in_a_vault: bool) -> Check | None:
    """The check that stops a use of memtool, or of git on a vault, unless that use is harmless."""
    if command.program == "memtool":
        options = {option.names[0] for option in command.options} - {"--vault"}
        if not (command.subcommand in _HARMLESS["memtool"] or options in ({"--help"}, {"-h"})):
            return AS_THE_PERSON
    elif is_in_a_vault and command.program in ("git", "gh") and command.subcommand not in _HARMLESS["git"]:
        return HISTORY
    return None


def _is_a_note(place: str) -> bool:
    """Whether a file in one of memtool's folders is a note of the person's, by its header."""
    try:
        with open(place, encoding="utf-8", errors="replace") as file:
            return not re.search(_OWN_KIND, file.read(2000))
    except OSError:
        return False
