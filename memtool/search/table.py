"""The catalog as arrays, one position per passage. A change appends; nothing is loaded twice."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from itertools import count
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from memtool.search.catalog import PASSAGE_BITS, Catalog
from memtool.search.entry import Entry
from memtool.search.model import Floats, Integers
from memtool.search.passages import Passage
from memtool.search.succession import held_on
from memtool.search.written import Age
from memtool.store.documents import LOG_KINDS
from memtool.store.reader import Reader

Mask: TypeAlias = NDArray[np.bool_]
_FEW = 1000
_RECENT_PASSAGES = 4096


@dataclass(frozen=True)
class View:
    """What one reader may see. Every statistic is taken over this alone."""

    files: Mask
    passages: Mask
    years: list[int]
    damping: list[Floats] = field(default_factory=list)
    """BM25's, for passages and for files, once a question has needed it."""


class Table:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.entries: list[Entry] = []
        self.alive: Mask = np.zeros(0, bool)
        self.is_log: Mask = np.zeros(0, bool)
        self.days: Integers = np.zeros(0, np.int64)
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
        self._named: dict[str, list[int]] = defaultdict(list)
        self._linking: dict[str, list[int]] = defaultdict(list)
        self._allowed: dict[object, list[bool]] = {}
        self._views: dict[object, View] = {}
        self._postings: dict[str, Integers] = {}
        # A row never changes, and each answer looks at a hundred.
        self._passage = lru_cache(_RECENT_PASSAGES)(catalog.passage)

    def is_mostly_dead(self) -> bool:
        return bool(np.count_nonzero(~self.alive[self.files]) > max(2000, len(self.files) // 3))

    def update(self) -> None:
        if self._generation == self.catalog.generation:
            return
        self._generation = self.catalog.generation
        self._views.clear()
        current = {entry.row: entry for entry in self.catalog.entries.values()}
        newest = self.entries[-1].row if self.entries else 0
        added = [current[row] for row in sorted(row for row in current if row > newest)]
        known = len(self.rows)
        self._append([entry for entry in added if entry.passages])
        self._extend_postings(known)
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
        self.is_log = np.r_[self.is_log, [entry.kind in LOG_KINDS for entry in added]]
        self.days = np.r_[self.days, [entry.day for entry in added]]
        self.files = np.r_[self.files, np.repeat(np.arange(len(added)) + len(self.entries), sizes)]
        self.rows = np.r_[self.rows, rows]
        self.keys = np.r_[self.keys, numbers[:, 0]]
        self.lengths = np.r_[self.lengths, numbers[:, 1].astype(np.float32)]
        of_files = np.repeat([Age(each.day or each.changed, each.came).earliest for each in added], sizes)
        self.said_on = np.r_[self.said_on, np.where(numbers[:, 2] > 0, numbers[:, 2], of_files)]
        self.traits = np.r_[self.traits, numbers[:, 3]]
        self.continues = np.r_[self.continues, within > 0]
        for file, entry in enumerate(added, len(self.entries)):
            for name in entry.names.split("\n"):
                self._named[name].append(file)
            for name in entry.links.split("\n") if entry.links else ():
                self._linking[name].append(file)
        self.entries += added

    def _extend_postings(self, first: int) -> None:
        """A turn adds a few passages, and looking a common word up again in a year of logs takes milliseconds."""
        if len(self.rows) - first > _FEW:
            self._postings.clear()
        if not self._postings or first == len(self.rows):
            return
        positions, found = dict(zip(self.rows[first:].tolist(), count(first))), defaultdict(list)
        for row, terms in self.catalog.terms(int(self.rows[first])):
            for form in terms.split() if row in positions else ():
                if form in self._postings:
                    found[form].append(positions[row])
        for form, own in found.items():
            self._postings[form] = np.r_[self._postings[form], own]

    def view(self, reader: Reader, logs: bool = True) -> View:
        key = (reader, self.catalog.settings.rules, self.catalog.settings.withheld)
        if (key, logs) not in self._views:
            allowed = self._allowed.setdefault(key, [])
            unrestricted = key[:2] == (Reader(), ())
            allowed += [unrestricted or self.catalog.sees(reader, e) for e in self.entries[len(allowed) :]]
            files = np.array(allowed, bool) & self.alive & (~self.is_log | logs)
            years = sorted({date.fromordinal(day).year for day in set(self.days[files].tolist()) if day})
            self._views[key, logs] = View(files, files[self.files], years)
        return self._views[key, logs]

    def standing(self, reader: Reader, logs: bool, as_of: date | None) -> View:
        """Without what is superseded; with `as_of`, as things stood on that day."""
        view, superseded = self.view(reader, logs), self.catalog.successors()
        if not superseded and as_of is None:
            return view
        key = reader, self.catalog.settings.rules, self.catalog.settings.withheld, logs, as_of
        if key not in self._views:
            old = [(self.catalog.entries[path], successor) for path, successor in superseded.items()]
            rows = [entry.row for entry, successor in old if not (as_of and held_on(as_of, entry, successor))]
            files = view.files & ~np.isin(self.rows[self.starts] >> PASSAGE_BITS, rows)
            last_day = (as_of or date.max).toordinal()
            files &= self.days <= last_day
            # A session may have gone on after that day.
            passages = files[self.files] & ~(self.is_log[self.files] & (self.said_on > last_day))
            files &= self.per_file(passages) > 0
            self._views[key] = View(files, passages, view.years)
        return self._views[key]

    def days_of(self, position: int, line: int, last_line: int, of_oldest: bool = False) -> tuple[int, int]:
        """The first and the last day on which the newest of these lines may have been written, or was vouched for."""
        entry = self.entries[self.files[position]]
        first = last = int(self.said_on[position])
        if not entry.day:
            written = self.catalog.written(entry, line, last_line, of_oldest)
            first, last = written.earliest, written.day
        return first, max(last, entry.facts.get("verified", 0))

    def positions_of(self, file: int) -> slice:
        return slice(self.starts[file], self.starts[file + 1] if file + 1 < len(self.starts) else len(self.rows))

    def passages(self, positions: list[int]) -> dict[int, Passage]:
        """Without those of a file that another process has indexed anew."""
        stored = zip(positions, map(self._passage, self.rows[positions].tolist()), strict=True)
        return {position: passage for position, passage in stored if passage}

    def indexed_among(self, forms: set[str]) -> set[str]:
        """Those of these terms that any file holds."""
        query = "SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM postings WHERE term = value)"
        return {form for (form,) in self.catalog.database.sql.execute(query, (json.dumps(list(forms)),))}

    def counts(self, forms: tuple[str, ...], view: View) -> Floats:
        """How often each passage holds a term."""
        found = np.concatenate([self.holders(form) for form in forms])
        counts = np.zeros(len(self.rows), np.float32)
        np.add.at(counts, found[view.passages[found]], np.float32(1))
        return counts

    def holders(self, form: str) -> Integers:
        if form not in self._postings:
            rows = np.fromstring(self.catalog.postings(form), np.int64, sep=",")
            at = np.minimum(np.searchsorted(self.rows, rows), len(self.rows) - 1)
            self._postings[form] = at[self.rows[at] == rows]
        return self._postings[form]

    def neighbours(self, file: int, view: View) -> set[int]:
        """The files that this one links to, and those that link to it."""
        entry = self.entries[file]
        targets = (other for name in entry.links.split("\n") for other in self._named.get(name, ()))
        sources = (other for name in entry.names.split("\n") for other in self._linking.get(name, ()))
        return {other for others in (targets, sources) for other in others if other != file and view.files[other]}

    def with_previous(self, values: Floats) -> Floats:
        """Each passage's value plus that of the one before it: an answer often leans on its question."""
        summed = values.copy()
        summed[1:] += values[:-1] * self.continues[1:]
        return summed

    def per_file(self, values: Floats | Mask) -> Floats:
        return np.add.reduceat(values, self.starts, dtype=np.float32)
