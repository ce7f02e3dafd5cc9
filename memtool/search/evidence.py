"""Choosing what a reply quotes: the passages that bear most on the question, whichever files they are in.

Each passage has a merit, where that of the best is 1. They are served in that order, down to a bar or until the
reply is full. docs/measurements.md says how the constants were chosen.
"""

import heapq
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from memtool.search import threads, traits, units
from memtool.search.hits import Hits
from memtool.search.packing import Packing
from memtool.search.passages import Passage
from memtool.search.ranking import Ranked, rank_passages
from memtool.search.results import FITS, Hit
from memtool.search.signals import Signals
from memtool.search.sources import Source
from memtool.search.threads import Companion
from memtool.search.units import Unit

_BAR = 0.33
"""The least merit that is served, where the best hit is a conversation."""
_NOTES_BAR = 0.85
"""A note says a thing once, in one place. A conversation says it in passing, in other words and in parts."""
_SEVERAL_BAR = 0.7
"""For notes, when the question asks for several things."""
_STRONG, _RESERVE = 0.65, 0.2
"""The last fifth of a reply is only for strong passages, so that weak ones do not always fill it."""
_COMPANIONS_BAR = 0.9
"""What is read with a passage must reach only this share of the bar."""
_TOKENS_A_CANDIDATE = 30
_MOST_CANDIDATES = 1000
_OTHER_SPEAKER = 0.85
_WHOLE_LIST = 0.85
"""The merit from which a further passage brings all of a long list."""
_FITTING = 0.85
"""The merit of a hit that fits and scores as well as the first."""
_TRANSCRIPT = 250
"""Tokens. A shorter file is a note, even if its lines name speakers."""
_MOST_MISSES = 4
"""After this many passages that did not fit, the reply counts as full."""


class _Wish(NamedTuple):
    file: int
    passage: Passage | None
    """`None` stands for the text of the file's hit."""
    position: int | None = None
    """In the index, for a passage that the question has found. A companion has none."""


@dataclass
class _Quoted:
    """What a reply holds of one file."""

    source: Source
    hit: Hit
    first: Unit
    """The text of the hit itself."""
    further: list[Unit] = field(default_factory=list)
    sequels: set[str] = field(default_factory=set)
    """The texts that tell what came of the hit's own."""

    def holds(self, part: Unit) -> bool:
        return any(unit.holds(part) for unit in (self.first, *self.further))


class Evidence:
    """The choice of passages for one question."""

    def __init__(
        self, signals: Signals, checked: Hits, packing: Packing, ranked: list[Ranked], hits: list[Hit]
    ) -> None:
        """`hits` are the first of `ranked`. Of the others a hit is made only when one of its passages is served."""
        self.signals, self.table, self.checked, self.packing = signals, signals.table, checked, packing
        self._ranked = {place.file: place for place in ranked}
        files = {self._path(file): file for file in self._ranked}
        self._hits = {files[hit.path]: hit for hit in hits}
        self._first = files[hits[0].path]
        self._bar = self._least_merit(hits[0])
        self._quoted: dict[int, _Quoted | None] = {}
        self._wishes: list[tuple[float, int, _Wish]] = []
        self._order = count()

    def _path(self, file: int) -> str:
        return self.table.entries[file].path

    def _least_merit(self, first: Hit) -> float:
        entry = self.table.entries[self._first]
        is_talk = entry.kind == "session" or (entry.tokens > _TRANSCRIPT and (first.speaker or _speaker(first.text)))
        if is_talk:
            return _BAR
        return _SEVERAL_BAR if self.signals.asks_several else _NOTES_BAR

    def choose(self) -> None:
        """Fills the packing, and tells it what was left out."""
        self._wish(_Wish(self._first, None), 1)
        best_score = self._hits[self._first].score or 1
        for file, hit in self._hits.items():
            # An agent's words are served with what came of them, which takes more room than a weak match is worth.
            if hit.fit >= FITS and not self.table.traits[self._ranked[file].position] & traits.BY_AGENT:
                self._wish(_Wish(file, None), max(self._bar, hit.score / best_score * _FITTING))
        for wish, merit in self._matches():
            self._wish(wish, merit)
        reserve = self.packing.room * _RESERVE
        while self._wishes and len(self.packing.left_out) < _MOST_MISSES:
            merit = -self._wishes[0][0]
            if merit < _STRONG and self.packing.room < reserve:
                break
            self._serve(heapq.heappop(self._wishes)[2], merit)
        unserved = (wish for _, _, wish in sorted(self._wishes) if not self._is_served(wish))
        distinct = dict.fromkeys((wish.file, wish.passage and wish.passage.text) for wish in unserved)
        self.packing.left_out += [self._path(file) for file, _ in distinct]

    def _wish(self, wish: _Wish, merit: float) -> None:
        heapq.heappush(self._wishes, (-merit, next(self._order), wish))

    def _is_served(self, wish: _Wish) -> bool:
        quoted, passage = self._quoted.get(wish.file), wish.passage
        if quoted and (not passage or quoted.holds(Unit(passage.line, passage.text))):
            return True
        shown = passage or self._hits.get(wish.file)
        return bool(shown and self.packing.has_as_later_word(self._path(wish.file), shown.text))

    def _matches(self) -> list[tuple[_Wish, float]]:
        """The passages that reach the bar by themselves, with their merits."""
        most = min(max(self.packing.room, 0) // _TOKENS_A_CANDIDATE + 1, _MOST_CANDIDATES)
        scores = rank_passages(self.signals, self.table.catalog.settings.weights, list(self._ranked), most, self._bar)
        passages = self.checked.passages(self.table, list(scores))
        speakers = {position: _speaker(passage.text) for position, passage in passages.items()}
        # What somebody did is mostly told in their own turns.
        if asked_about := set(speakers.values()) & set(re.findall(r"\w+", self.signals.question)):
            for position, speaker in speakers.items():
                scores[position] *= _OTHER_SPEAKER if speaker and speaker not in asked_about else 1
        best = max(scores.values(), default=0)
        return [
            (_Wish(int(self.table.files[position]), passage, position), scores[position] / best)
            for position, passage in passages.items()
            if scores[position] >= self._bar * best > 0
        ]

    def _serve(self, wish: _Wish, merit: float) -> None:
        if wish.file not in self._quoted and not self._is_served(wish):
            self._quoted[wish.file] = self._open(wish, merit)
        quoted, passage = self._quoted.get(wish.file), wish.passage
        if not quoted or not passage or self._is_served(wish):
            return
        parts = self._parts(quoted, passage, merit)
        first_place = quoted.source.place_of(quoted.first)
        excerpts = []
        for part in parts:
            place = quoted.source.place_of(part)
            excerpt = self.checked.excerpt(quoted.source, quoted.hit, part)
            excerpts.append((place, replace(excerpt, above=place < first_place, sequel=passage.text in quoted.sequels)))
        if self.packing.add_excerpts(quoted.hit.path, excerpts):
            quoted.further += parts
            if wish.position is not None:
                speeches = self.checked.speeches(self.signals, quoted.source)
                self._wish_companions(wish.file, threads.neighbours(speeches, passage.line), merit)

    def _open(self, wish: _Wish, merit: float) -> _Quoted | None:
        """Serves a file's hit. `None` if that does not fit, or the file has changed."""
        file, hit = wish.file, self._hits.get(wish.file)
        if not hit and wish.position is not None:
            hit = self.checked.of(self.signals, replace(self._ranked[file], position=wish.position), self.checked.limit)
        source = self.checked.source(self.table, file)
        if not hit or not source or not self.packing.add_hit(hit):
            return None
        speeches = self.checked.speeches(self.signals, source)
        thread = list(threads.thread(speeches, hit.line))
        self._wish_companions(file, threads.neighbours(speeches, hit.line), merit)
        # A thread takes much room, which a weak hit is not worth.
        self._wish_companions(file, thread, merit**2)
        sequels = {companion.passage.text for companion in thread if companion.is_sequel}
        return _Quoted(source, hit, self.checked.units[file], sequels=sequels)

    def _wish_companions(self, file: int, companions: Iterable[Companion], merit: float) -> None:
        for companion in companions:
            if merit * companion.worth >= self._bar * _COMPANIONS_BAR:
                self._wish(_Wish(file, companion.passage), merit * companion.worth)

    def _parts(self, quoted: _Quoted, passage: Passage, merit: float) -> list[Unit]:
        """What is served for a passage: its list or table where that is new, or else itself under its lead-in."""
        if not passage.whole:
            return [Unit(passage.line, passage.text)]
        longest = units.LONGEST if merit >= _WHOLE_LIST else units.SHORT
        unit = units.of_note(quoted.source.document, passage, units.Sought(), longest)
        if any(unit.overlaps(served) for served in (quoted.first, *quoted.further)):
            unit = Unit(passage.line, passage.text, unit.lead)
        is_under_same_lead = unit.lead == quoted.first.lead and unit.line > quoted.first.line
        needs_lead = unit.lead and not is_under_same_lead and not quoted.holds(unit.lead)
        return [unit.lead, unit] if unit.lead and needs_lead else [unit]


def _speaker(text: str) -> str:
    """The name with which a line of a transcript opens, or ""."""
    opening = units.SPEAKER.match(text)
    return opening[1] if opening else ""
