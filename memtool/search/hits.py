"""From ranked passages to hits, each checked against its file."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from memtool.errors import MemtoolError, Unreadable
from memtool.markdown.sentences import sentences
from memtool.search import traits, units
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.fit import fit
from memtool.search.later import Found, LaterWords
from memtool.search.passages import Passage
from memtool.search.provenance import gone_files, of_turn, provenance
from memtool.search.ranking import Ranked
from memtool.search.results import Hit, LaterWord
from memtool.search.signals import Signals
from memtool.search.terms import index_terms
from memtool.search.units import Sought, Unit
from memtool.search.vectors import Vectors
from memtool.store.documents import Document
from memtool.store.logs import Turn, turn_at, turns
from memtool.store.reader import Reader
from memtool.text.encoding import decode, version_of
from memtool.text.secrets import redact_part

_LIKELY = 64
_SHORT = 2000
"""The most tokens of a file that is read on a guess."""
_MOST_OF_IT = 0.5


@dataclass
class _File:
    path: str
    data: bytes
    facts: dict[str, Any]

    @cached_property
    def document(self) -> Document:
        return Document.parse(self.path, self.data)

    @cached_property
    def turns(self) -> list[Turn]:
        return list(turns(self.document))


class Hits:
    """For one ranking: what it has read is not read again."""

    def __init__(self, reader: Reader, limit: int) -> None:
        self.reader, self.limit = reader, limit
        self._files: dict[int, _File | None] = {}
        self._passages: dict[int, Passage] = {}
        self.stale: set[str] = set()
        """The files that no longer hold what was indexed."""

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
                self._file(signals, file)

    def _file(self, signals: Signals, file: int) -> _File | None:
        if file not in self._files:
            entry, catalog = signals.table.entries[file], signals.table.catalog
            self._files[file] = None
            with suppress(Unreadable, MemtoolError, OSError):
                if version_of(data := catalog.store.read_bytes(entry.path)) == entry.version:
                    self._files[file] = _File(entry.path, data, provenance(catalog, self.reader, entry))
        if self._files[file] is None:
            self.stale.add(signals.table.entries[file].path)
        return self._files[file]

    def _shown(self, text: str, file: _File) -> str:
        return redact_part(text, decode(file.data)[0]) if self.reader.agent else text

    def of(self, signals: Signals, ranked: Ranked) -> Hit | None:
        """`None` when the file no longer holds what was indexed."""
        entry, catalog = signals.table.entries[ranked.file], signals.table.catalog
        passage, file = catalog.passage(int(signals.table.rows[ranked.position])), self._file(signals, ranked.file)
        if not passage or not file:
            self.stale.add(entry.path)
            return None
        self._passages[ranked.position] = passage
        fits, wanted = round(fit(signals, ranked), 3), _wanted(signals, ranked.position, passage)
        if entry.kind == "session":
            unit, own = units.of_log(file.turns, passage, wanted), of_turn(catalog, turn_at(file.turns, passage.line))
        else:
            is_part = passage.whole or any(wanted)
            unit = units.of_note(file.document, passage, wanted) if is_part else Unit(passage.line, passage.text)
            own = {} if entry.day else _written(catalog, entry, passage)
        return Hit(
            **file.facts | own,
            gone=gone_files(catalog, self.reader, entry),
            waiting=catalog.waiting_for(self.reader, entry.path),
            line=unit.line,
            text=self._shown(unit.text, file),
            score=round(ranked.score, 4),
            fit=fits,
            signals={name: round(share, 4) for name, share in ranked.shares.items()},
        )

    def with_later(self, later: LaterWords, position: int, hit: Hit, is_first: bool) -> Hit:
        words = [self._later(later.signals, each) for each in later.of(position, self._passages[position], is_first)]
        return replace(hit, later=[word for word in words if word]) if words else hit

    def _later(self, signals: Signals, found: Found) -> LaterWord | None:
        if not (file := self._file(signals, signals.table.files[found.position])):
            return None
        line, text = found.passage.line, self._shown(found.passage.text, file)
        by = turn_at(file.turns, line).who if file.facts["kind"] == "session" else file.facts["by"]
        return LaterWord(file.path, line, text, date.fromordinal(found.day), by)


def _written(catalog: Catalog, entry: Entry, passage: Passage) -> dict[str, Any]:
    if not (day := catalog.written(entry, passage.line, passage.last_line).day):
        return {}
    return {"written": date.fromordinal(day), "age_days": max(0, catalog.store.today().toordinal() - day)}


def _wanted(signals: Signals, position: int, passage: Passage) -> Sought:
    """A question that only repeats a heading wants its section, and one that repeats a question, the reply."""

    def is_what_is_asked(text: str) -> bool:
        return signals.share_held(set(index_terms(text))) >= _MOST_OF_IT

    questions = (
        [each.text for each in sentences(passage.text) if each.text.endswith("?")] if "?" in passage.text else []
    )
    above = passage.context.removesuffix(". ".join(traits.unnamed_in(passage.text))) if passage.context else ""
    has_sections = bool(signals.table.traits[position] & traits.UNDER_HEADING)
    return Sought(
        everything=signals.asks_only_when,
        section=has_sections and is_what_is_asked(" ".join([above, *re.findall(r"(?m)^#+ .*", passage.text)])),
        reply=bool(signals.asked & traits.REPLY) or any(map(is_what_is_asked, questions)),
    )
