"""What every finder works from: the memories that may be pruned, and what has been refused."""

import datetime
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from memtool.errors import count
from memtool.inbox.findings import Finding, finding_about
from memtool.inbox.inbox import Refusals
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.origins import Provenance
from memtool.search.provenance import provenance
from memtool.store.documents import Document
from memtool.store.reader import Reader

if TYPE_CHECKING:
    from memtool.search.vectors import Vectors


_TEMPLATE = re.compile(r"(?i)(?:^|/)[^/]{0,6}(?:templates|vorlagen)/")


class Survey:
    def __init__(self, index: Index, enough: int | None = None) -> None:
        """A finder whose work is dear may stop at `enough` findings, taking the most promising first."""
        self.index = index
        self.store = index.store
        self.search = index.search()
        self.catalog = catalog = self.search.catalog
        self.enough = enough
        self.stopped_early = False
        self.today: datetime.date = self.store.today()
        self.refusals = Refusals(catalog)
        self.missing = catalog.missing(Reader())
        sources = tuple(f"@{name}/" for name in self.store.sources())
        prunable = [
            entry for entry in catalog.standing(Reader()) if catalog.settings.prunes(entry.path, entry.tag_list)
        ]
        prunable = [
            entry for entry in prunable if not entry.path.startswith(sources) and not _TEMPLATE.search(entry.path)
        ]
        prunable.sort(key=lambda entry: entry.path)
        # A proposal would carry their text into history.
        self.ignored = self.store.git.all_ignored()
        self.memories = [entry for entry in prunable if not entry.path.startswith(self.ignored)]
        if left := len(prunable) - len(self.memories):
            self.missing.append(f"{count(left, 'memory', 'memories')} that git ignores went unexamined.")
        self._documents: dict[str, Document] = {}

    @cached_property
    def vectors(self) -> "Vectors | None":
        return self.search.meanings(self.missing)

    def read(self, entry: Entry) -> Document:
        if entry.path not in self._documents:
            self._documents[entry.path] = self.store.read(entry.path)
        return self._documents[entry.path]

    def origin(self, entry: Entry) -> str:
        """Where a memory comes from, as a line of evidence."""
        facts = Provenance(**provenance(self.catalog, Reader(), entry))
        return f"{entry.path}: {replace(facts, age_days=None).origin}"

    def finding(self, kind: str, entries: list[Entry], why: str, value: float, *grounds: object) -> Finding:
        finding = finding_about(kind, entries, why, value, self.today, *grounds)
        return replace(finding, evidence=tuple(map(self.origin, entries)))


Finder: TypeAlias = Callable[[Survey], Iterable[Finding]]
