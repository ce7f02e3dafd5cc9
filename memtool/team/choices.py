"""The person's word on a project's shared file, on this machine: whether it is read, and which checks bind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from memtool.charter.check_lines import checks_on
from memtool.charter.checks import Check
from memtool.charter.team_checks import TEAM, accepted_checks
from memtool.readings.file import digest_of
from memtool.store.store import Store
from memtool.team.file import Item


@dataclass(frozen=True)
class CheckChange:
    """How the file's checks differ from those that bind."""

    id: str
    added: list[str]
    removed: list[str]


def _choice(store: Store, project: str) -> dict[str, Any]:
    """The person's word on a project. After a rename on another machine it still stands under an earlier name."""
    choices = store.local(TEAM)
    return next((choices[name] for name in store.all_names(project) if name in choices), {})


def is_read(store: Store, project: str) -> bool | None:
    """Whether agents are given the file. `None` while the person has not said."""
    answer: bool | None = _choice(store, project).get("read")
    return answer


def _checks_in(items: Iterable[Item]) -> list[Check]:
    checks = []
    for item in items:
        rule = f"{item.wording} ({item.signed_by})" if item.author else item.wording
        checks += [check._replace(rule=rule) for line in item.checks for check in checks_on(line)]
    return checks


def check_change(store: Store, project: str, items: Sequence[Item]) -> CheckChange | None:
    """What accepting the checks of these items would change. `None` if nothing."""
    names = store.all_names(project)
    binding = [check for check in accepted_checks(str(store.state)) if any(map(check.holds_in, names))]
    before, after = ({f"{check}  for: {check.rule}" for check in checks} for checks in (binding, _checks_in(items)))
    if before == after:
        return None
    return CheckChange(digest_of(*sorted(after)), sorted(after - before), sorted(before - after))


def note_answer(store: Store, project: str, reads: bool) -> None:
    """Keep whether agents are given the file. A no also lifts its checks."""
    with store.changing_local(TEAM) as choices:
        choice = choices.setdefault(project, {})
        choice["read"] = reads
        if not reads:
            choice.pop("checks", None)


def accept_checks(store: Store, project: str, items: Sequence[Item]) -> None:
    records = [dict(zip(("verdict", "subject", "glob", "rule"), check, strict=False)) for check in _checks_in(items)]
    with store.changing_local(TEAM) as choices:
        choices.setdefault(project, {})["checks"] = records
