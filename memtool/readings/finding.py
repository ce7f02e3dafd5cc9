"""Finding the matters that a question is about, or that a new text may speak to."""

import time
from dataclasses import dataclass

import numpy as np

from memtool.machine.database import Database
from memtool.progress import Progress
from memtool.readings.matters import Matters
from memtool.readings.shelf import Shelf
from memtool.search import text_vectors
from memtool.search.arrays import Arrays, Mask
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.model import Floats, Integers, likeness
from memtool.search.signals import Signals, best_of, rarity_of
from memtool.search.terms import stems_in
from memtool.search.vectors import Vectors

_POOL, _LOOKED_AT = 64, 12
"""Facts that the rough score nominates, and matters among those that are compared word by word."""
_WORDS_FOUND, _ASKED_FOR, _KEYWORD = 0.7, 0.3, 0.1
"""What counts beside the cosine: the question's words in a fact, its name's words in the question, and exact words."""
_MEANING, _LITERAL = 0.5, 0.8
"""For the fit, as for a hit's."""
_UNSEEN = 50
_FINISH_UP_TO = 3000
"""A recall embeds this many waiting facts before it answers. With more, it spends `_CATCH_UP_SECONDS` on them."""
_CATCH_UP_SECONDS = 0.5


@dataclass(frozen=True)
class Nominated:
    key: str
    score: float
    fit: float
    """On the scale of a hit's."""


class FactTable(Arrays[Shelf]):
    """One position for each fact that answers a matter."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__(shelf)
        self.matters: list[str] = []
        self._vectors: Vectors | None = None

    def close(self) -> None:
        if self._vectors:
            self._vectors.database.close()

    def _append(self, added: list[Entry]) -> None:
        self.matters += [key for entry in added for key in entry.names.split("\n")]
        super()._append(added)

    def vectors(self, of_notes: Vectors) -> Vectors:
        """The facts' vectors, by the same model as those of the notes."""
        if self._vectors is None or self._vectors.model is not of_notes.model:
            self.close()
            notes_place = of_notes.database.place
            place = notes_place and notes_place.with_name(f"facts-{notes_place.name}")
            self._vectors = Vectors(self, of_notes.model, Database(place, text_vectors.SCHEMA))
        self._vectors.update()
        return self._vectors

    def embed(self, of_notes: Vectors, deadline: float | None = None, progress: Progress | None = None) -> bool:
        """Make the missing vectors, and give whether some are left. Without a deadline, drop those of no use."""
        vectors = self.vectors(of_notes)
        vectors.embed(np.flatnonzero(self.alive[self.files]), deadline, progress)
        if deadline is None:
            vectors.drop_unused()
        return bool((vectors.waiting & self.alive[self.files]).any())

    def seen_by(self, matters: Matters) -> Mask:
        """The facts of the sources that a reader may know."""
        sources = (self.catalog.sources.get(entry.path) for entry in self.entries)
        is_seen = np.array([source is not None and matters.sees(source) for source in sources], bool)
        among: Mask = (is_seen & self.alive)[self.files]
        return among

    def keyword_shares(self, terms: list[tuple[str, ...]], among: Mask) -> Floats:
        """For each fact, how much of these terms it holds, by their rarity among the facts."""
        shares, total, size = np.zeros(len(among), np.float32), 0.0, int(np.count_nonzero(among)) + _UNSEEN
        for forms in terms:
            holders = np.concatenate([self.holders(form) for form in forms])
            holders = holders[among[holders]]
            rarity = rarity_of(min(len(holders), size), size)
            shares[holders] += rarity
            total += rarity
        return shares / np.float32(total or 1)

    def best_matters(self, scores: Floats, most: int) -> list[int]:
        """The position of the best fact of each of the best matters."""
        best: dict[str, int] = {}
        for position in best_of(scores, max(_POOL, most)).tolist():
            best.setdefault(self.matters[position], position)
        return list(best.values())[:most]


def table_of(index: Index, shelf: Shelf) -> FactTable:
    table = index.companions.get("facts")
    if isinstance(table, FactTable) and (table.catalog is not shelf or table.is_mostly_dead()):
        table.close()
        table = None
    if not isinstance(table, FactTable):
        table = index.companions["facts"] = FactTable(shelf)
    table.update()
    return table


def nominated(table: FactTable, among: Mask, signals: Signals, deadline: float | None) -> list[Nominated]:
    """The matters that a question may be about, the best first."""
    terms = [forms for forms in signals.rarity if forms not in signals.date_terms]
    if not terms or not among.any():
        return []
    keyword = table.keyword_shares(terms, among)
    if signals.vectors is None:
        positions = table.best_matters(keyword, _LOOKED_AT)
        scored = [_by_wording(table, position, float(keyword[position]), terms) for position in positions]
    else:
        vectors = table.vectors(signals.vectors)
        _catch_up(vectors, np.flatnonzero(vectors.waiting & among), keyword, deadline)
        cosines = vectors.nearness(signals.meaning, among)
        positions = table.best_matters((cosines + keyword * np.float32(_KEYWORD)) * among, _LOOKED_AT)
        scored = _by_meaning(table, vectors, positions, signals, cosines, keyword)
    return sorted(scored, key=lambda matter: (-matter.score, matter.key))


def _catch_up(vectors: Vectors, waiting: Integers, keyword: Floats, deadline: float | None) -> None:
    """Embed the facts that still wait, those with the question's words first."""
    if len(waiting) > _FINISH_UP_TO:
        soon = time.monotonic() + _CATCH_UP_SECONDS
        deadline = min(deadline or soon, soon)
    if len(waiting):
        vectors.embed(waiting[np.argsort(-keyword[waiting], kind="stable")], deadline)


def _by_wording(table: FactTable, position: int, keyword: float, terms: list[tuple[str, ...]]) -> Nominated:
    key = table.matters[position]
    stems = stems_in(key)
    asked_for = len(stems & {form for forms in terms for form in forms}) / (len(stems) or 1)
    return Nominated(key, keyword + _ASKED_FOR * asked_for, (keyword * asked_for) ** 0.25 * keyword**0.25)


def _by_meaning(
    table: FactTable, vectors: Vectors, positions: list[int], signals: Signals, cosines: Floats, keyword: Floats
) -> list[Nominated]:
    """The matters at these positions, scored.

    A matter fits when the question's words are found in it. It comes first when its name has no further words, so
    "Where do I live?" prefers "where I live" to "where my sister lives".
    """
    stored = vectors.words(positions)
    near, start, scored = likeness(b"".join(stored), signals.tokens), 0, []
    best_for_word = near.max(axis=1, initial=0).tolist()
    for position, words in zip(positions, stored, strict=True):
        cosine, keyword_share = float(cosines[position]), float(keyword[position])
        end, key = start + len(words) // (vectors.model.width // 8), table.matters[position]
        words_found = float(near[start:end].max(axis=0, initial=0) @ signals.shares)
        # The stored words of a fact begin with those of its name.
        of_name = best_for_word[start:end][: vectors.model.telling_count(key) or 1]
        asked_for = sum(of_name) / (len(of_name) or 1)
        score = cosine + _WORDS_FOUND * words_found + _ASKED_FOR * asked_for + _KEYWORD * keyword_share
        scored.append(Nominated(key, score, min(max(words_found + _MEANING * cosine, _LITERAL * keyword_share), 1)))
        start = end
    return scored
