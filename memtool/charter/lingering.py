"""The checks in force: the charter's, and those that left it outside memtool without the person's confirmation."""

from collections.abc import Iterable
from contextlib import suppress

from memtool.charter.check_lines import checks_in
from memtool.charter.checks import SEEN, Check
from memtool.charter.in_force import in_force
from memtool.errors import MemtoolError, count
from memtool.history import log, outside_edits
from memtool.machine.state import read_disposable, write_json
from memtool.store.documents import CHARTER, parsed
from memtool.store.operations import OUTSIDE
from memtool.store.store import Store


def _checks_of(data: bytes | None) -> list[Check]:
    charter = parsed(CHARTER, data or b"")
    return checks_in(charter.body) if charter else []


def _covered(check: Check, checks: Iterable[Check]) -> bool:
    return any(other.covers(check) for other in checks)


def checks_in_force(store: Store, missing: list[str], *, enforcing: bool = False) -> list[Check]:
    """The charter's checks, then those that linger. What cannot be looked up goes to `missing`, and lifts no check."""
    current, record = list[Check](), read_disposable(store.state / SEEN)
    seen = [Check.from_data(data) for data in record.get("checks", ()) if isinstance(data, list)]
    try:
        current = checks_in(in_force(store, missing))
    except MemtoolError as error:
        missing.append(f"The charter could not be read. {error.message}")
    try:
        since = outside_edits.unconfirmed(store, CHARTER)
        if record.get("since") != since.confirmation:
            seen = []
        for edit in outside_edits.outside_edits(store, CHARTER):
            seen += _checks_of(edit.before.get(CHARTER))
        gone = _not_removed_by_memtool(store, since.commits, [check for check in seen if not _covered(check, current)])
        record["since"] = since.confirmation
    except MemtoolError as error:
        missing.append(f"The charter's history could not be read. {error.message}")
        gone = [check for check in seen if not _covered(check, current)]
    lingering = {(str(check), check.projects): check._replace(is_lingering=True) for check in gone}
    checks = [*current, *lingering.values()]
    if enforcing:
        with suppress(OSError):
            write_json(store.state / SEEN, record | {"checks": checks})
    return checks


def _not_removed_by_memtool(store: Store, commits: str, gone: list[Check]) -> list[Check]:
    """Those of `gone` that left the charter outside memtool, by the newest commit that has them on either side."""
    if not gone:
        return []
    lingering: list[Check] = []
    for entry in log.entries(store, "--no-merges", commits, "--", CHARTER):
        sides = (store.git.contents(commit, [CHARTER])[CHARTER] for commit in (f"{entry.commit}^", entry.commit))
        before, after = map(_checks_of, sides)
        explained = [check for check in gone if _covered(check, before + after)]
        lingering += [check for check in explained if entry.operation == OUTSIDE or _covered(check, after)]
        gone = [check for check in gone if check not in explained]
        if not gone:
            break
    return lingering + gone


def lingering_checks(store: Store) -> list[str]:
    return [str(check) for check in checks_in_force(store, []) if check.is_lingering]


def remarks(store: Store) -> list[str]:
    if not (lingering := lingering_checks(store)):
        return []
    return [
        f"{count(len(lingering), 'check')} left the charter outside memtool and will hold until you run "
        f"`memtool verify {CHARTER}`: {'; '.join(lingering)}"
    ]
