"""The facts and the unread sources among the files that a reader may see."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from memtool.errors import count
from memtool.readings.file import PRIVATE
from memtool.readings.finding import FactTable
from memtool.readings.scopes import scope_name
from memtool.readings.shelf import Shelf
from memtool.search.arrays import Mask
from memtool.search.entry import Entry
from memtool.search.rows import PASSAGE_BITS
from memtool.search.table import Table, View

_STATE = np.dtype([("reading", np.int64), ("is_unread", bool), ("is_private", bool)])
"""Of one file: the row of its reading, or 0; whether it is unread; and whether the remark counts it as private."""


@dataclass(frozen=True)
class Seen:
    """What one view of the sources holds."""

    facts: Mask
    unread: Mask
    """For each file of the table."""
    on_unread: str


def is_private(shelf: Shelf, source: Entry) -> bool:
    return scope_name(source, shelf.catalog.settings) == PRIVATE


def remark_on_unread(shelf: Shelf, unread: int, private: int) -> str:
    """The sentence that qualifies an answer. A vault without readings claims to understand nothing, and gets none."""
    if not unread or not shelf.entries:
        return ""
    numbers = {"source": unread - private, "private note": private}
    named = " and ".join(count(number, noun) for noun, number in numbers.items() if number)
    return f"Something may have changed in {named} that no model has read."


class _States:
    """The state of each file of a table. A log that grows only adds a file, and leaves the others as they are."""

    def __init__(self, table: Table, shelf: Shelf) -> None:
        self.table, self.shelf, self._known = table, shelf, np.zeros(0, _STATE)

    def of_all_files(self) -> NDArray[np.void]:
        added = [self._of(source) for source in self.table.entries[len(self._known) :]]
        self._known = np.concatenate([self._known, np.array(added, _STATE)])
        return self._known

    def _of(self, source: Entry) -> tuple[int, bool, bool]:
        reading, is_unread = self.shelf.by_source.get(source.path), self.shelf.is_unread(source)
        is_counted = is_unread and bool(self.shelf.entries)
        return reading.row if reading else 0, is_unread, is_counted and is_private(self.shelf, source)


def seen_in(view: View, table: Table, facts: FactTable) -> Seen:
    shelf = facts.catalog
    made_from = table, facts, shelf.pairings
    if view.readings.get("made from") != made_from:
        states = table.catalog.of_notes("states", made_from, lambda: _States(table, shelf)).of_all_files()
        unread, private = states["is_unread"] & view.files, states["is_private"] & view.files
        remark = remark_on_unread(shelf, int(unread.sum()), int(private.sum()))
        in_view = np.isin(facts.rows >> PASSAGE_BITS, states["reading"][view.files])
        view.readings.update({"made from": made_from, "seen": Seen(in_view, unread, remark)})
    seen: Seen = view.readings["seen"]
    return seen
