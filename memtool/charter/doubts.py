"""Whether a check might cover a call that could not be checked. Hooks import this, so it loads next to nothing.

All here must be quick on any input, and errs towards asking.
"""

import os
import re
from collections.abc import Iterable
from contextlib import suppress

from memtool.charter import vault_guards
from memtool.charter.checks import ASK, SEEN, SUBJECTS, Check
from memtool.charter.globs import choices, fits
from memtool.charter.team_checks import accepted_checks
from memtool.machine.state import read_disposable

_LIKE_A_CHECK = rf"(?i)(deny|ask)[\W_]+({'|'.join(SUBJECTS)})[^`\n]*(`.*)"


def possible_checks(vault: str, state: str) -> list[Check]:
    """What hooks last enforced and all that looks like a check in the charter, of whichever project."""
    seen = read_disposable(os.path.join(state, SEEN)).get("checks", ())
    checks = [Check.from_data(data) for data in seen if isinstance(data, list)]
    with suppress(ValueError):
        checks += accepted_checks(state)
    with suppress(OSError), open(os.path.join(vault, "charter.md"), encoding="utf-8", errors="replace") as file:
        # Without its zero bytes, UTF-16 reads well enough for this.
        for verdict, subject, spans in re.findall(_LIKE_A_CHECK, file.read().replace("\0", "")):
            globs = re.findall(r"`+([^`]+)`+", spans)
            checks += [Check(verdict.lower(), subject.lower(), glob.strip()) for glob in globs]
    return checks


def asking_about(check: Check) -> Check:
    """The question that stands in for a check which could not be applied."""
    rule = "memtool could not finish checking this call, and a check might cover it. A shorter call may pass."
    return Check(ASK, check.subject, check.glob, rule)


def mentioned(checks: Iterable[Check], tool: str, text: str, folder: str, vault: str) -> Check | None:
    """A question about the first check whose program or path the text of a call in `folder` mentions."""
    for quoting in "\\'\"":
        text = text.replace(quoting, "")
    for check in (*checks, vault_guards.AS_THE_PERSON):
        if check.subject == "tool":
            may_cover = fits(check.glob.lower(), tool.lower())
        else:
            may_cover = is_mentioned(check, text, folder)
        if may_cover:
            return asking_about(check)
    names = [name for name in vault.split(os.sep) if name]
    # A folder above the vault counts only where a path ends in it.
    endings = "|".join(map(re.escape, [*names, "~", "..", "HOME"]))
    is_near = vault_guards.name_in(vault, folder) is not None or vault_guards.name_in(folder, vault) is not None
    if is_near or re.search(rf"(?<![\w.-])(?:{re.escape(names[-1])}/|(?:{endings})/?(?![\w./-]))", text):
        return asking_about(vault_guards.HIDDEN)
    return None


def is_mentioned(check: Check, text: str, folder: str = "") -> bool:
    """Whether the text of a call holds the check's program, or some part of its path."""
    if check.subject == "command":
        # The letters that all spellings of the program share: `pip` of `pip3`, `docker` of `docker-compose`.
        letters = re.match(r"[*./]*([a-zA-Z]*)", check.glob)
        return letters is None or letters[1] in text
    for glob in choices(check.glob):
        parts = re.findall(r"[^/*?~]+", glob.partition("[")[0])
        if not parts or any(part in text or part in folder for part in parts):
            return True
    return False
