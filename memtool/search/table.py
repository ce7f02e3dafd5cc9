"""The catalog as arrays, and what each reader may see of them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np

from memtool.search.arrays import Arrays, Mask
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.links import endings_of, leads_to
from memtool.search.model import Floats, Integers
from memtool.search.rows import PASSAGE_BITS
from memtool.search.succession import stood_on
from memtool.search.traits import DATED
from memtool.store.documents import LOG_KINDS
from memtool.store.reader import Reader


@dataclass(frozen=True)
class View:
    """What one reader may see. Every statistic is taken over this alone."""

    files: Mask
    passages: Mask
    years: list[int]
    damping: list[Floats] = field(default_factory=list)
    """BM25's, for passages and for files, once a question has needed it."""
    readings: dict[str, Any] = field(default_factory=dict)
    """What the readings of these files hold, likewise."""


class Table(Arrays[Catalog]):
    def __init__(self, catalog: Catalog) -> None:
        super().__init__(catalog)
        self.is_log: Mask = np.zeros(0, bool)
        self.days: Integers = np.zeros(0, np.int64)
        self.file_of: dict[str, int] = {}
        """The newest file of each path. It is not alive if the path has gone since."""
        self._linking: dict[str, list[int]] = defaultdict(list)
        self._allowed: dict[object, list[bool]] = {}
        self._views: dict[object, View] = {}

    def _append(self, added: list[Entry]) -> None:
        self._views.clear()
        self.is_log = np.r_[self.is_log, np.array([entry.kind in LOG_KINDS for entry in added], bool)]
        self.days = np.r_[self.days, np.array([entry.day for entry in added], np.int64)]
        for file, entry in enumerate(added, len(self.entries)):
            self.file_of[entry.path] = file
            for name in filter(None, entry.links.split("\n")):
                self._linking[name].append(file)
        super()._append(added)

    def view(self, reader: Reader, logs: bool = True) -> View:
        key = (reader, self.catalog.settings.rules, self.catalog.settings.withheld)
        if (key, logs) not in self._views:
            allowed = self._allowed.setdefault(key, [])
            unrestricted = key[:2] == (Reader(), ())
            allowed += [unrestricted or self.catalog.sees(reader, entry) for entry in self.entries[len(allowed) :]]
            files = np.array(allowed, bool) & self.alive & (~self.is_log | logs)
            years = sorted({date.fromordinal(day).year for day in set(self.days[files].tolist()) if day})
            self._views[key, logs] = View(files, files[self.files], years)
        return self._views[key, logs]

    def standing(self, reader: Reader, logs: bool, as_of: date | None) -> View:
        """A reader's view without what is superseded; with `as_of`, as things stood on that day."""
        view, superseded = self.view(reader, logs), self.catalog.successors()
        if not superseded and as_of is None:
            return view
        key = reader, self.catalog.settings.rules, self.catalog.settings.withheld, logs, as_of
        if key not in self._views:
            old = [(self.catalog.entries[path], successor) for path, successor in superseded.items()]
            rows = [entry.row for entry, successor in old if not (as_of and stood_on(as_of, entry, successor))]
            files = view.files & ~np.isin(self.rows[self.starts] >> PASSAGE_BITS, rows)
            last_day = (as_of or date.max).toordinal()
            files &= self.days <= last_day
            # A session or a diary may have gone on after that day.
            has_own_day = self.is_log[self.files] | (self.traits & DATED > 0)
            passages = files[self.files] & ~(has_own_day & (self.said_on > last_day))
            files &= self.per_file(passages) > 0
            self._views[key] = View(files, passages, view.years)
        return self._views[key]

    def days_of(self, position: int, line: int, last_line: int) -> tuple[int, int]:
        """The first and the last day on which the newest of these lines may have been written, or was vouched for."""
        entry = self.entries[self.files[position]]
        first = last = int(self.said_on[position])
        if not entry.day and not self.traits[position] & DATED:
            written = self.catalog.written(entry, line, last_line)
            first, last = written.earliest, written.day
        return first, max(last, entry.facts.get("verified", 0))

    def occurrences(self, forms: tuple[str, ...], view: View) -> Integers:
        """The position of the passage of each occurrence of a term in view."""
        positions = np.concatenate([self.holders(form) for form in forms])
        in_view: Integers = positions[view.passages[positions]]
        return in_view

    def counts(self, forms: tuple[str, ...], view: View) -> Floats:
        """How often each passage holds a term. Counting only the holders would need a sort, which is slower."""
        counts = np.zeros(len(self.rows), np.float32)
        np.add.at(counts, self.occurrences(forms, view), np.float32(1))
        return counts

    def neighbours(self, file: int, view: View) -> set[int]:
        """The files that this one links to, and those that link to it."""
        entry = self.entries[file]
        others = {other for key in entry.links.split("\n") for other in self._targets(key, file, view)}
        for key in entry.names.split("\n"):
            others.update(self._linking.get(key, ()))
        for key in endings_of(entry.path):
            others.update(other for other in self._linking.get(key, ()) if file in self._targets(key, other, view))
        return {other for other in others if other != file and view.files[other]}

    def _targets(self, key: str, source: int, view: View) -> list[int]:
        """The files in view that one link of `source` leads to."""
        files: dict[str, int] = {}

        def paths_named(name: str) -> list[str]:
            named = {self.entries[file].path: file for file in self.named.get(name, ()) if view.files[file]}
            files.update(named)
            return list(named)

        return [files[path] for path in leads_to(key, self.entries[source].path, paths_named)]

    def with_previous(self, values: Floats) -> Floats:
        """Each passage's value plus that of the one before it: an answer often leans on its question."""
        summed = values.copy()
        summed[1:] += values[:-1] * self.continues[1:]
        return summed

    def per_file(self, values: Floats | Mask) -> Floats:
        return np.add.reduceat(values, self.starts, dtype=np.float32)
