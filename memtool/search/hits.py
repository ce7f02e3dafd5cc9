"""From ranked passages to hits, each checked against its file."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import Any, NamedTuple

from memtool.errors import MemtoolError, Unreadable
from memtool.search.fit import fit
from memtool.search.provenance import gone_files, of_turn, provenance
from memtool.search.ranking import Ranked
from memtool.search.results import Hit
from memtool.search.signals import Signals
from memtool.search.vectors import Vectors
from memtool.store.documents import Document
from memtool.store.reader import Reader
from memtool.text.encoding import decode, version_of
from memtool.text.secrets import redact_part

_LIKELY = 64
_SHORT = 2000
"""The most tokens of a file that is read on a guess."""


class _File(NamedTuple):
    data: bytes
    facts: dict[str, Any]


class Hits:
    """For one ranking: what it has read is not read again."""

    def __init__(self, reader: Reader, limit: int) -> None:
        self.reader, self.limit = reader, limit
        self._files: dict[int, _File | None] = {}

    def read_ahead(self, signals: Signals, vectors: Vectors, until: Callable[[], bool]) -> None:
        """What ranking and serving will need is mostly among the keywords' favourites, which are known first."""
        if until():
            return
        table, likely = signals.table, signals.favourites(_LIKELY)
        signals.words(vectors, likely.tolist())
        for file in list(dict.fromkeys(table.files[likely].tolist()))[: 2 * self.limit]:
            if until():
                break
            if table.entries[file].tokens <= _SHORT and not table.is_log[file]:
                self._files[file] = self._read(signals, file)

    def _read(self, signals: Signals, file: int) -> _File | None:
        entry, catalog = signals.table.entries[file], signals.table.catalog
        with suppress(Unreadable, MemtoolError, OSError):
            if version_of(data := catalog.store.read_bytes(entry.path)) == entry.version:
                facts = provenance(catalog, self.reader, entry)
                if facts["date"] is None and entry.kind != "session":
                    changed = date.fromtimestamp(catalog.store.place(entry.path).stat().st_mtime)
                    facts["age_days"] = max(0, (catalog.store.today() - changed).days)
                return _File(data, facts)
        return None

    def of(self, signals: Signals, ranked: Ranked) -> Hit | None:
        """`None` when the file no longer holds what was indexed."""
        entry, catalog = signals.table.entries[ranked.file], signals.table.catalog
        passage = catalog.passage(int(signals.table.rows[ranked.position]))
        file = self._files.get(ranked.file) or self._read(signals, ranked.file)
        with suppress(Unreadable, MemtoolError, OSError):
            if passage and file:
                is_log = entry.kind == "session"
                turn = of_turn(catalog, Document.parse(entry.path, file.data), passage.line) if is_log else {}
                return Hit(
                    **file.facts | turn,
                    gone=gone_files(catalog, self.reader, entry),
                    line=passage.line,
                    text=redact_part(passage.text, decode(file.data)[0]) if self.reader.agent else passage.text,
                    score=round(ranked.score, 4),
                    fit=round(fit(signals, ranked), 3),
                    signals={name: round(share, 4) for name, share in ranked.shares.items()},
                )
        return None
