"""From ranked passages to hits, each checked against its file."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Any

from memtool.errors import MemtoolError, Unreadable
from memtool.markdown.sentences import sentences
from memtool.search import traits, units
from memtool.search.fit import fit_at
from memtool.search.passages import Passage
from memtool.search.private_names import without_private_names
from memtool.search.provenance import dated, gone_files, of_turn, provenance
from memtool.search.quotations import LaterWord
from memtool.search.ranking import Ranked
from memtool.search.results import Excerpt, Hit
from memtool.search.signals import Signals
from memtool.search.sources import Source, Sources
from memtool.search.speakers import writer_of
from memtool.search.table import Table
from memtool.search.terms import index_terms
from memtool.search.threads import Speech, speech_at
from memtool.search.units import Sought, Unit
from memtool.search.vectors import Vectors
from memtool.store.documents import PERSON
from memtool.store.logs import Turn, turn_at
from memtool.store.reader import Reader

_LIKELY = 64
_SHORT = 2000
"""The most tokens of a file that is read on a guess."""
_MOST_OF_IT = 0.5


class Hits:
    """Makes the hits of one ranking, and reads each file once."""

    def __init__(self, sources: Sources, reader: Reader, limit: int, as_of: date | None) -> None:
        self.sources, self.reader, self.limit, self.as_of = sources, reader, limit, as_of
        self._sources: dict[int, Source | None] = {}
        self._passages: dict[int, Passage] = {}
        self.units: dict[int, Unit] = {}
        """What each file's hit quotes, before any redaction."""
        self.positions: dict[str, int] = {}
        """For the path of each hit, the passage that matched."""
        self.stale: set[str] = set()
        """The files that no longer hold what was indexed."""

    def read_ahead(self, signals: Signals, vectors: Vectors, until: Callable[[], bool]) -> None:
        """Reads what the keywords favour while the model runs. That is most of what ranking and serving need."""
        if until():
            return
        table, likely = signals.table, signals.favourites(_LIKELY)
        signals.words(vectors, likely.tolist())
        for file in list(dict.fromkeys(table.files[likely].tolist()))[: 2 * self.limit]:
            if until():
                break
            if table.entries[file].tokens <= _SHORT and not table.is_log[file]:
                self.source(table, file)

    def source(self, table: Table, file: int) -> Source | None:
        if file not in self._sources:
            self._sources[file] = None
            with suppress(Unreadable, MemtoolError, OSError):
                self._sources[file] = self.sources.read(table, file)
        if self._sources[file] is None:
            self.stale.add(table.entries[file].path)
        return self._sources[file]

    def passages(self, table: Table, positions: list[int]) -> dict[int, Passage]:
        """The passage at each position, as it was indexed."""
        if new := [position for position in positions if position not in self._passages]:
            self._passages.update(table.passages(new))
        return {position: self._passages[position] for position in positions if position in self._passages}

    def speeches(self, signals: Signals, source: Source) -> list[Speech]:
        """The turns that may be served: none from after `as_of`, nor the prompt that is being worked on."""
        speeches = source.speeches
        if open_line := signals.open_prompts.get(source.entry.path):
            speeches = [speech for speech in speeches if speech.line < open_line]
        if self.as_of:
            speeches = [speech for speech in speeches if not speech.turn or speech.turn.time.date() <= self.as_of]
        return speeches

    def shown(self, text: str, source: Source) -> str:
        """A piece of a source as this reader gets it."""
        return without_private_names(source.catalog, source.redacted(text)) if self.reader.agent else text

    def of(self, signals: Signals, ranked: Ranked, place: int) -> Hit | None:
        """The hit at a `place`, which counts from 0. `None` when the file no longer holds what was indexed."""
        table, catalog, position = signals.table, signals.table.catalog, ranked.position
        entry, source = table.entries[ranked.file], self.source(table, ranked.file)
        passage = self.passages(table, [position]).get(position)
        if not passage or not source:
            self.stale.add(entry.path)
            return None
        # Logged turns and an agent's lists are long, and only the best hit is worth their room.
        is_wordy = table.is_log[ranked.file] or table.traits[position] & traits.BY_AGENT
        longest = units.SHORT if is_wordy and place else units.LONGEST
        wanted = _wanted(signals, position, passage) if place < self.limit and not source.turns else Sought()
        self.positions[entry.path] = position
        unit = self.units[ranked.file] = _unit(source, passage, wanted, longest)
        return Hit(
            **provenance(catalog, self.reader, entry) | _of_passage(source, Unit(passage.line, passage.text)),
            gone=gone_files(catalog, self.reader, entry),
            waiting=catalog.waiting_for(self.reader, entry.path),
            line=unit.line,
            text=self.shown(unit.with_lead, source),
            score=round(ranked.score, 4),
            fit=round(fit_at(signals, position), 3),
            signals={name: round(share, 4) for name, share in ranked.shares.items()},
        )

    def excerpt(self, source: Source, hit: Hit, part: Unit) -> Excerpt:
        facts = _of_passage(source, part)
        day = facts.get("date") or facts.get("written")
        own_day = None if day == (hit.date or hit.written) else day
        return Excerpt(part.line, self.shown(part.text, source), facts.get("speaker"), own_day)

    def guess(self, table: Table, position: int) -> LaterWord | None:
        """A passage as the guess at a later word. `None` if it was pasted, or its file has changed."""
        source = self.source(table, int(table.files[position]))
        if not source or not (passage := self.passages(table, [position]).get(position)):
            return None
        part = Unit(passage.line, passage.text)
        if source.turns and source.is_pasted(turn_at(source.turns, part.line), part):
            return None
        origin = provenance(source.catalog, self.reader, source.entry) | _of_passage(source, part)
        origin.pop("speaker", None)
        return LaterWord(**origin, line=part.line, text=self.shown(part.text, source), guess=True)


def _of_turn(source: Source, turn: Turn) -> dict[str, Any]:
    """The fields of a hit in this turn. In a teammate's log, `person` is that teammate."""
    teammate = turn.who == PERSON and source.catalog.authors.teammate(source.entry.path)
    return of_turn(source.catalog, replace(turn, who=teammate) if teammate else turn)


def _of_passage(source: Source, part: Unit) -> dict[str, Any]:
    """The fields of a hit that differ between the passages of one file."""
    catalog, at = source.catalog, speech_at(source.speeches, part.line)
    speech = None if at is None else source.speeches[at]
    if speech and speech.turn:
        facts = _of_turn(source, speech.turn)
        if not speech.is_agents and source.is_pasted(speech.turn, part):
            return facts | {"source": "unknown", "speaker": f"{facts['by']} (pasted)"}
        return facts | {"speaker": facts["by"]}
    facts = {"by": writer_of(catalog, source.entry, part.last_line)}
    if speech:
        facts["speaker"] = speech.label
    elif catalog.authors.are_several(source.entry.path):
        facts["speaker"] = facts["by"]
    if day := source.days_under_headings.get(part.last_line):
        facts |= dated(catalog, date.fromordinal(day))
    elif not source.entry.day and (day := catalog.written(source.entry, part.line, part.last_line).day):
        facts |= {"written": date.fromordinal(day), "age_days": max(0, catalog.store.today().toordinal() - day)}
    return facts


def _unit(source: Source, passage: Passage, wanted: Sought, longest: int) -> Unit:
    if source.turns:
        return units.of_turn(turn_at(source.turns, passage.line), passage, longest)
    if passage.whole or any(wanted):
        return units.of_note(source.document, passage, wanted, longest)
    return Unit(passage.line, passage.text)


def _wanted(signals: Signals, position: int, passage: Passage) -> Sought:
    """How much is served around a passage: its section if the question repeats a heading, a reply if a question."""

    def is_what_is_asked(text: str) -> bool:
        return signals.share_among(set(index_terms(text))) >= _MOST_OF_IT

    questions = []
    if "?" in passage.text:
        questions = [sentence.text for sentence in sentences(passage.text) if sentence.text.endswith("?")]
    above = passage.context.removesuffix(". ".join(traits.unnamed_in(passage.text))) if passage.context else ""
    has_sections = bool(signals.table.traits[position] & traits.UNDER_HEADING)
    is_of_that_day = signals.asks_only_when and bool(signals.table.traits[position] & traits.DATED)
    names_section = has_sections and is_what_is_asked(" ".join([above, *re.findall(r"(?m)^#+ .*", passage.text)]))
    return Sought(
        everything=signals.asks_only_when and not is_of_that_day,
        section=is_of_that_day or names_section,
        reply=bool(signals.asked & traits.REPLY) or any(map(is_what_is_asked, questions)),
    )
