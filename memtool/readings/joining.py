"""Joining what two lines of work have done to the readings: two machines, or an undo and all that came later."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memtool.errors import Unreadable
from memtool.git import trees
from memtool.machine.files import is_reading
from memtool.readings.file import Reading, digest_of, parse_reading, render_reading, source_of
from memtool.readings.merging import merged
from memtool.readings.scopes import is_narrower
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.store import Store

_OURS, _THEIRS = 1, 2


class Sides(NamedTuple):
    """One file. `None` where it does not exist."""

    base: bytes | None
    ours: bytes | None
    theirs: bytes | None


@dataclass
class Joined:
    files: dict[str, bytes | None] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


def joined(files: Mapping[str, Sides], has_source: Callable[[str], bool]) -> Joined:
    """The joined files.

    `files` has each reading that either side has changed. `has_source` tells whether a note will be there.
    """
    result, parsed = Joined(dict.fromkeys(files)), dict[str, list[Reading | None]]()
    for path, sides in files.items():
        try:
            parsed[path] = _parsed(path, sides)
        except Unreadable:
            result.files[path] = _unmerged(path, sides, result.remarks)
    moved: dict[str, int] = {}
    for old, new in _moves(parsed, has_source).items():
        if not any(here and there for here, there in zip(parsed[old], parsed[new], strict=True)):
            moved[new] = _OURS if parsed[new][_OURS] else _THEIRS
            parsed[new] = [there or here for here, there in zip(parsed.pop(old), parsed[new], strict=True)]
    by_us, by_them = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for path, (base, ours, theirs) in parsed.items():
        for matter in _withdrawn(base, ours, theirs, moved.get(path) == _OURS):
            by_us[matter].add(path)
        for matter in _withdrawn(base, theirs, ours, moved.get(path) == _THEIRS):
            by_them[matter].add(path)
    for path, (base, ours, theirs) in parsed.items():
        left = _merged_or_gone(base, _doubting(path, ours, base, by_them), _doubting(path, theirs, base, by_us))
        result.files[path] = _as_file(path, left, files[path]) if left else None
    return result


def _parsed(path: str, sides: Sides) -> list[Reading | None]:
    base = None
    # Both sides may have repaired it.
    with suppress(Unreadable):
        base = None if sides.base is None else parse_reading(path, sides.base)
    return [base, *(None if data is None else parse_reading(path, data) for data in (sides.ours, sides.theirs))]


def _unmerged(path: str, sides: Sides, remarks: list[str]) -> bytes | None:
    """The version to keep of a file that cannot be parsed. Only the person breaks one, so that holds their edit."""
    if sides.base in (sides.ours, sides.theirs) or sides.ours == sides.theirs:
        return sides.theirs if sides.ours == sides.base else sides.ours
    remarks.append(
        f"{path} cannot be read (`memtool check` says why), so another change to it was not merged. "
        f"`git log -p --full-history -- {path}` shows that."
    )
    versions = (data for data in (sides.ours, sides.theirs) if data is not None)
    return max(versions, key=lambda data: (_is_broken(path, data), data))


def _is_broken(path: str, data: bytes) -> bool:
    try:
        parse_reading(path, data)
    except Unreadable:
        return True
    return False


def _marks(sides: list[Reading | None]) -> set[tuple[str, str]]:
    """The digests of the statement and the quotation of each fact, vetoed or not, in any version of a reading."""
    marks = set[tuple[str, str]]()
    for reading in filter(None, sides):
        marks.update((mark.statement, mark.quote) for mark in reading.with_marks().found)
        if reading.is_bare:
            marks.update(("", digest_of(fact.quote)) for fact in reading.facts)
    return marks


def _moves(parsed: Mapping[str, list[Reading | None]], has_source: Callable[[str], bool]) -> dict[str, str]:
    """Each reading whose source has gone, with the new reading that has most of its facts' statements or quotations.

    Statements without a fact do not count, since notes share those with their template.
    """
    holders = defaultdict[str, set[str]](set)
    for path, sides in parsed.items():
        if sides[0] is None and has_source(source_of(path)):
            for digest in {digest for mark in _marks(sides) for digest in mark if digest}:
                holders[digest].add(path)
    moves: dict[str, str] = {}
    for path in sorted(path for path in parsed if not has_source(source_of(path))):
        marks = _marks(parsed[path])
        shared = Counter(sorted(new for statement, quote in marks for new in holders[statement] | holders[quote]))
        if shared and 2 * max(shared.values()) >= len(marks):
            moves[path] = shared.most_common(1)[0][0]
    return moves


def _withdrawn(base: Reading | None, side: Reading | None, other: Reading | None, has_moved: bool) -> set[str]:
    """The matters whose wording a side has stopped lending, while the other side could still borrow it."""
    if base is None and has_moved:
        base = other
    if base is None or other is None or is_narrower(other.scope, base.scope):
        return set()
    lent = base.matters | other.matters
    if side is None or is_narrower(side.scope, base.scope):
        return set(lent)
    # A move is a guess, and the note may in truth have been forgotten as a private one.
    return set((lent if has_moved else base.matters) - side.matters)


def _doubting(
    path: str, reading: Reading | None, base: Reading | None, lenders: Mapping[str, Set[str]]
) -> Reading | None:
    """The reading with those new facts marked as borrowed whose matter the other side has withdrawn elsewhere."""
    if reading is None or reading == base:
        return reading
    old_seals = {fact.seal for fact in base.facts if not fact.borrowed} if base else set()
    new = (fact for fact in reading.facts if fact.seal not in old_seals)
    return reading.as_borrowed(fact for fact in new if lenders.get(fact.matter_digest, set()) - {path})


def _merged_or_gone(base: Reading | None, ours: Reading | None, theirs: Reading | None) -> Reading | None:
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours
    if base is None:
        return merged(Reading(""), ours or Reading(""), theirs or Reading(""))
    # Deleting the file withdraws what a model had found. What the other side has done since stays.
    emptied = base.with_marks().without(fact for fact in base.facts if base.reader_of(fact) != PERSON)
    return merged(base, ours or emptied, theirs or emptied)


def _as_file(path: str, reading: Reading, sides: Sides) -> bytes:
    """The reading's bytes: a side's own where they say the same, since a person may have laid them out."""
    reading = replace(reading, source=source_of(path))
    for data in sorted({sides.ours, sides.theirs} - {None}, key=lambda data: (data == sides.base, data)):
        if data and replace(parse_reading(path, data), source=reading.source) == reading:
            return data
    return render_reading(reading)


def on_top_of_later_readings(store: Store, commit: str, changes: list[Change]) -> list[Change]:
    """Those of `changes` that concern readings, as they apply today. They lead away from `commit`."""
    wanted = {change.path: change for change in changes if is_reading(change.path)}
    if not wanted:
        return []
    later = [path for path in trees.differences(store.git, commit, "HEAD") if is_reading(path) and path not in wanted]
    now = {path: journal.on_disk(store, path) for path in (*wanted, *later)}
    files = {path: Sides(data, data, now[path]) for path, data in store.git.contents(commit, later).items()}
    files |= {path: Sides(change.before, change.after, now[path]) for path, change in wanted.items()}
    notes = {change.path: change.after is not None for change in changes}
    result = joined(files, lambda source: notes.get(source, os.path.lexists(store.root / source)))
    return [Change(path, now[path], data) for path, data in result.files.items() if data != now[path]]
