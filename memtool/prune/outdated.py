"""Finding the statements in notes that a later word has outdated."""

import time
from collections.abc import Iterator

import numpy as np

from memtool.inbox.findings import Finding
from memtool.inbox.survey import Survey
from memtool.prune.update import Quoted, finding_for, may_update
from memtool.search import traits
from memtool.search.arrays import Mask
from memtool.search.compare import judge
from memtool.search.model import Integers
from memtool.search.outdating import Outdated, Outdating, Placed
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader

_ENOUGH = 6.0
_AT_ONCE = 32
_SMALL_VAULT, _MOST_IN_A_SESSION = 1024, 48
"""The passages that are read before the first card: all of a small vault, or the likeliest of a large one."""


def _later_passages(survey: Survey, notes: Mask) -> Integers:
    """What the person wrote or said: first what announces a change, and the newest first."""
    table = survey.search.table
    ignored = survey.ignored
    logs = np.array([each.kind == "session" and not each.path.startswith(ignored) for each in table.entries], bool)
    spoken = table.view(Reader()).passages & logs[table.files]
    found = np.flatnonzero(
        (notes | spoken) & (table.traits & (traits.BY_AGENT | traits.WORDS_ONLY) == 0) & (table.said_on > 0)
    )
    return found[np.lexsort((-table.said_on[found], table.traits[found] & traits.CHANGE == 0))]


def _pairs(survey: Survey) -> Iterator[Outdated]:
    vectors, table, rows = survey.vectors, survey.search.table, {entry.row for entry in survey.memories}
    notes = np.array([entry.row in rows for entry in table.entries], bool)[table.files]
    later = _later_passages(survey, notes)
    if survey.enough and len(later) > _SMALL_VAULT:
        later, survey.stopped_early = later[:_MOST_IN_A_SESSION], True
    if vectors and len(later):
        wanted = np.union1d(later, np.flatnonzero(notes))
        vectors.embed(wanted, survey.deadline, survey.search.progress)
        survey.stopped_early |= not vectors.ready[wanted].all()
        later = later[vectors.ready[later]]
    outdating = Outdating(table, vectors, notes)
    for start in range(0, len(later), _AT_ONCE):
        if start and survey.deadline and time.monotonic() > survey.deadline:
            survey.stopped_early = True
            return
        yield from (pair for pair in outdating.by(later[start : start + _AT_ONCE], _ENOUGH) if pair.are_close)
        if survey.search.progress and len(later) > _SMALL_VAULT:
            survey.search.progress("Looking for later words", min(start + _AT_ONCE, len(later)), len(later))


def _quoted(placed: Placed) -> Quoted:
    return Quoted(placed.entry, placed.said.line, placed.said.text, placed.day)


def _is_whole_note(survey: Survey, placed: Placed) -> bool:
    return placed.entry.kind in MEMORY_KINDS and survey.read(placed.entry).body.strip() == placed.said.text


def _finding(survey: Survey, pair: Outdated) -> Finding | None:
    old, new = pair.old, pair.new
    audiences = {each.entry.scope(survey.catalog.settings).audience for each in (old, new)}
    is_supersession = len(audiences) == 1 and _is_whole_note(survey, old) and _is_whole_note(survey, new)
    # `duplicates.py` puts such memories into one chain, which a second set of cards would cross.
    if is_supersession and judge(old.said.wording, new.said.wording, None, None):
        return None
    value = 0.7 + 0.04 * min(pair.weight - _ENOUGH, 5)
    update = finding_for(survey.catalog, _quoted(old), _quoted(new), value)
    return survey.finding("supersede", [old.entry, new.entry], update.why, value) if is_supersession else update


def _is_its_source(survey: Survey, pair: Outdated) -> bool:
    """Whether the later word stands in the very turn that the memory was made from."""
    path, _, number = pair.old.entry.from_.partition("#")
    if path != pair.new.entry.path or pair.new.entry.kind != "session":
        return False
    return number == str(logs.turn_at(logs.turns(survey.read(pair.new.entry)), pair.new.said.line).number)


def best_pairs(survey: Survey) -> Iterator[tuple[Outdated, Finding | None]]:
    """Each statement once, and each later word once. A pair that was refused keeps both from the next best."""
    taken: set[tuple[bool, int, str]] = set()
    pairs = [pair for pair in _pairs(survey) if may_update(survey.catalog, pair.old.entry, pair.new.entry)]
    pairs = [pair for pair in pairs if not _is_its_source(survey, pair)]
    for pair in sorted(pairs, key=lambda pair: (-round(pair.weight, 1), -pair.new.day, pair.old.entry.path)):
        sides = {(each is pair.old, each.position, each.said.text) for each in (pair.old, pair.new)}
        if taken.isdisjoint(sides):
            taken |= sides
            yield pair, _finding(survey, pair)


def outdated_statements(survey: Survey) -> Iterator[Finding]:
    return (finding for _, finding in best_pairs(survey) if finding)
