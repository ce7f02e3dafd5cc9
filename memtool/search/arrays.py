"""Indexed passages as arrays, one position for each. A change appends; nothing is loaded twice."""

import json
from collections import defaultdict
from functools import lru_cache
from itertools import count
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from memtool.search.entry import Entry
from memtool.search.model import Floats, Integers
from memtool.search.passages import Passage
from memtool.search.rows import PASSAGE_BITS, Rows
from memtool.search.written import Age

Mask: TypeAlias = NDArray[np.bool_]
_Rows = TypeVar("_Rows", bound=Rows, covariant=True)
_FEW = 1000
_RECENT_PASSAGES = 4096


class Arrays(Generic[_Rows]):
    def __init__(self, catalog: _Rows) -> None:
        self.catalog = catalog
        self.entries: list[Entry] = []
        self.alive: Mask = np.zeros(0, bool)
        self.starts: Integers = np.zeros(0, np.int64)
        self.rows: Integers = np.zeros(0, np.int64)
        self.files: Integers = np.zeros(0, np.int64)
        self.keys: Integers = np.zeros(0, np.int64)
        self.lengths: Floats = np.zeros(0, np.float32)
        self.said_on: Integers = np.zeros(0, np.int64)
        """The day of a turn or a note; for an undated note, that of its last change."""
        self.traits: Integers = np.zeros(0, np.int64)
        self.continues: Mask = np.zeros(0, bool)
        """Whether the passage before belongs to the same file."""
        self._generation = -1
        self.named: dict[str, list[int]] = defaultdict(list)
        """The files that answer to each name."""
        self._postings: dict[str, Integers] = {}
        # A row never changes, and each answer looks at a hundred.
        self._passage = lru_cache(_RECENT_PASSAGES)(catalog.passage)

    def is_mostly_dead(self) -> bool:
        return bool(np.count_nonzero(~self.alive[self.files]) > max(2000, len(self.files) // 3))

    @property
    def is_level(self) -> bool:
        """Whether it holds all that the catalog does."""
        return self._generation == self.catalog.generation

    def update(self) -> None:
        if self.is_level:
            return
        self._generation = self.catalog.generation
        current = {entry.row: entry for entry in self.catalog.entries.values()}
        newest = self.entries[-1].row if self.entries else 0
        added = [current[row] for row in sorted(row for row in current if row > newest)]
        first_new = len(self.rows)
        self._append([entry for entry in added if entry.passages])
        self._extend_postings(first_new)
        self.alive = np.isin(self.rows[self.starts] >> PASSAGE_BITS, np.fromiter(current, np.int64))

    def _append(self, added: list[Entry]) -> None:
        if not added:
            return
        sizes = np.array([len(entry.passages) // 32 for entry in added])
        numbers = np.frombuffer(b"".join(entry.passages for entry in added), "<i8").reshape(-1, 4)
        starts = np.cumsum(sizes) - sizes
        within = np.arange(len(numbers)) - np.repeat(starts, sizes)
        rows = np.repeat(np.array([entry.row for entry in added], np.int64) << PASSAGE_BITS, sizes) + within
        self.starts = np.r_[self.starts, starts + len(self.rows)]
        self.files = np.r_[self.files, np.repeat(np.arange(len(added)) + len(self.entries), sizes)]
        self.rows = np.r_[self.rows, rows]
        self.keys = np.r_[self.keys, numbers[:, 0]]
        self.lengths = np.r_[self.lengths, numbers[:, 1].astype(np.float32)]
        of_files = np.repeat([Age(entry.day or entry.changed, entry.came).earliest for entry in added], sizes)
        self.said_on = np.r_[self.said_on, np.where(numbers[:, 2] > 0, numbers[:, 2], of_files)]
        self.traits = np.r_[self.traits, numbers[:, 3]]
        self.continues = np.r_[self.continues, within > 0]
        for file, entry in enumerate(added, len(self.entries)):
            for name in entry.names.split("\n"):
                self.named[name].append(file)
        self.entries += added

    def _extend_postings(self, first: int) -> None:
        """Adds the passages from `first` on to the postings in memory. Looking a common word up again takes long."""
        if len(self.rows) - first > _FEW:
            self._postings.clear()
        if not self._postings or first == len(self.rows):
            return
        positions = dict(zip(self.rows[first:].tolist(), count(first)))
        added = defaultdict(list)
        for row, terms in self.catalog.terms(int(self.rows[first])):
            if row not in positions:
                continue
            for form in terms.split():
                if form in self._postings:
                    added[form].append(positions[row])
        for form, holders in added.items():
            self._postings[form] = np.r_[self._postings[form], holders]

    def positions_of(self, file: int) -> slice:
        return slice(self.starts[file], self.starts[file + 1] if file + 1 < len(self.starts) else len(self.rows))

    def passages(self, positions: list[int]) -> dict[int, Passage]:
        """The passage at each position, without those of a file that another process has indexed anew."""
        stored = zip(positions, map(self._passage, self.rows[positions].tolist()), strict=True)
        return {position: passage for position, passage in stored if passage}

    def indexed_among(self, forms: set[str]) -> set[str]:
        """Those of these terms that any file holds."""
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM postings WHERE term = value)"
        return {form for (form,) in self.catalog.database.sql.execute(query, (json.dumps(list(forms)),))}

    def holders(self, form: str) -> Integers:
        """The position of the passage of each occurrence of a term."""
        if form not in self._postings:
            rows = np.fromstring(self.catalog.postings(form), np.int64, sep=",")
            at = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
            self._postings[form] = at[self.rows[at] == rows]
        return self._postings[form]
