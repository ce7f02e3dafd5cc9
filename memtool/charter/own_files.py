"""What no agent may change, with or without a check. Hooks import this, so it loads next to nothing."""

import os
import re
import sys

from memtool.charter.checks import ASK, DENY, Check

_RULE = "Only the person changes the vault's charter, settings, register and logs."
_FILES = ("charter.md", "memtool.yaml", "projects.yaml")
_FOLDERS = ("register", "sessions")
_OWN_KIND = r"(?m)^kind:\W*(?:session|handoff|failure-mode)\b"
_LIFTS = (
    "verify *charter*",
    "edit *charter.md*",
    "undo *",
    "rollback *",
    "project *--use*",
    "project *--name*",
    "disconnect *",
)
LIFTING = tuple(Check(ASK, "command", f"memtool {each}", "Only the person lifts a check.") for each in _LIFTS)
"""An agent that a check has stopped might helpfully try one of these next."""


def _check(glob: str) -> Check:
    return Check(DENY, "edit", f"VAULT/{glob}", _RULE)


def rule_of(check: str) -> str | None:
    own = [*LIFTING, *map(_check, _FILES), *(_check(f"{folder}/**") for folder in (".git", *_FOLDERS))]
    return next((each.rule for each in own if str(each) == check), None)


def guarding(edits: list[str], vault: str) -> Check | None:
    """The check that stops these edits, if they need stopping."""
    for place in map(os.path.realpath, edits):
        compared, top = (place, vault) if sys.platform == "linux" else (place.casefold(), vault.casefold())
        name = compared.removeprefix(top + os.sep)
        folder = name.partition(os.sep)[0]
        if name in _FILES:
            return _check(name)
        if folder == ".git" or (folder in _FOLDERS and not _is_a_note(place)):
            return _check(f"{folder}/**")
    return None


def _is_a_note(place: str) -> bool:
    """The person's own notes may lie in a folder of the same name."""
    try:
        with open(place, encoding="utf-8", errors="replace") as file:
            return not re.search(_OWN_KIND, file.read(2000))
    except OSError:
        return False
