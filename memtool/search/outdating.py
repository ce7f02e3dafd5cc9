"""Which statements in notes a later one may outdate, when no question says what the matter is."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from operator import mul
from typing import NamedTuple

import numpy as np

from memtool.search import assertions, traits
from memtool.search.arrays import Mask
from memtool.search.assertions import Assertion
from memtool.search.compare import replaces_a_word
from memtool.search.entry import Entry
from memtool.search.links import cites
from memtool.search.model import Integers
from memtool.search.passages import Passage
from memtool.search.table import Table
from memtool.search.vectors import Vectors

_NEIGHBOURS = 8
_LEAST_NEAR = 0.25
_FARTHEST_BEHIND = 0.3
_CLOSE_PASSAGES, _CLOSE_WORDS, _SHORT = 0.45, 0.28, 5
_UNSEEN = 200
"""Passages assumed beyond the vault, so that among three notes a shared word is still rare."""
_RAREST = 6
"""The logarithm of the rarity that counts as 1."""


class Signs(NamedTuple):
    """That a statement outdates another. As `WEIGHTS`, what each part is worth, in logits."""

    shared: float
    """The words that both have, by their rarity."""
    near: float
    """The cosine of their passages."""
    behind: float
    """How much nearer the later statement is to another one. It changes one thing, not all that it resembles."""
    announces: float
    """It has a cue such as "from now on". One elsewhere in its passage counts half."""
    shared_measures: float
    other_name: float
    same_sentence: float
    """But for a word or two that stand in the place of others."""
    old_in_diary: float
    new_in_reference: float
    """An undated note describes its own subject more than it changes another's."""


WEIGHTS = Signs(1.6, 3.5, -9.4, 2.6, 1.0, 1.6, 3.5, -1.7, -0.8)
"""docs/measurements.md says how these were chosen."""


class Placed(NamedTuple):
    said: Assertion
    entry: Entry
    passage: Passage
    position: int
    day: int


@dataclass(frozen=True)
class Outdated:
    old: Placed
    new: Placed
    weight: float
    near: float

    @property
    def are_close(self) -> bool:
        """Long technical sentences share words, numbers and cues by chance, and are still about other things."""
        are_short = all(len(each.said.about) <= _SHORT for each in (self.old, self.new))
        return are_short or self.near >= _CLOSE_PASSAGES or self.old.said.found_in(self.new.said) >= _CLOSE_WORDS


class Outdating:
    def __init__(self, table: Table, vectors: Vectors | None, among: Mask, is_newest: bool = False) -> None:
        """`among` marks the passages that may be outdated. With `is_newest`, all of the same day are earlier."""
        self._is_newest = is_newest
        self.table, self.catalog, self.vectors = table, table.catalog, vectors
        self._among = np.flatnonzero(among & vectors.ready if vectors else among)
        self._matrix = vectors.of(self._among) if vectors else None
        # Some lines of an edited note are older than the note.
        earliest = np.array([0 if each.came else each.day or each.changed for each in table.entries], np.int64)
        self._earliest = earliest[table.files[self._among]]
        self._placed, self._rarity = cache(self._read), cache(self._rarity_of)

    def _read(self, position: int) -> list[Placed]:
        entry, passage = (
            self.table.entries[self.table.files[position]],
            self.catalog.passage(int(self.table.rows[position])),
        )
        if passage is None:
            return []
        words, model = (self.vectors.words([position])[0], self.vectors.model) if self.vectors else (b"", None)
        found = [each for each in assertions.statements_in(passage, words, model) if each.wording.telling]
        return [
            Placed(each, entry, passage, position, self.table.days_of(position, each.line, each.last_line)[0])
            for each in found
        ]

    def _rarity_of(self, stem: str) -> float:
        holders = self.catalog.postings(stem).count(",") + 1
        return min(float(np.log((len(self.table.rows) + _UNSEEN) / (holders + 1))) / _RAREST, 1)

    def _neighbours(self, positions: Integers) -> Iterator[tuple[int, dict[int, float]]]:
        """For each passage the nearest of other files that are not younger, with how near they are."""
        table = self.table
        if self.vectors and self._matrix is not None:
            nearness = self.vectors.of(positions) @ self._matrix.T
        else:
            nearness = np.array([self._by_wording(position) for position in positions.tolist()])
        files = table.files[self._among]
        for position, near in zip(positions.tolist(), nearness, strict=True):
            near *= (self._earliest <= table.said_on[position]) & (files != table.files[position])
            best = np.argpartition(-near, min(_NEIGHBOURS, len(near) - 1))[:_NEIGHBOURS]
            yield position, {int(self._among[n]): float(near[n]) for n in best if near[n] >= _LEAST_NEAR}

    def _by_wording(self, position: int) -> np.ndarray:
        stems = {stem: self._rarity(stem) for each in self._placed(position) for stem in each.said.wording.telling}
        held = np.zeros(len(self._among))
        for stem, rarity in stems.items():
            held += rarity * np.isin(self._among, self.table.holders(stem))
        return np.sqrt(held / (sum(stems.values()) or 1))

    def by(self, positions: Integers, enough: float) -> Iterator[Outdated]:
        for position, neighbours in self._neighbours(positions) if len(self._among) and len(positions) else ():
            for new in self._placed(position) if neighbours else ():
                yield from (each for each in self._by_statement(new, neighbours) if each.weight >= enough)

    def _by_statement(self, new: Placed, neighbours: dict[int, float]) -> Iterator[Outdated]:
        olds = [
            (old, near, near + old.said.near(new.said)) for n, near in neighbours.items() for old in self._placed(n)
        ]
        nearest = max((both for *_, both in olds), default=0)
        olds = [each for each in olds if nearest - each[2] <= _FARTHEST_BEHIND]
        for old, near, both in olds:
            if self._may_follow(old, new) and self._shows_change(old, new):
                before, after = old.said, new.said
                signs = Signs(
                    shared=min(sum(map(self._rarity, before.about & after.about)), 3),
                    near=near,
                    behind=nearest - both,
                    announces=(after.announces + bool(self.table.traits[new.position] & traits.CHANGE)) / 2,
                    shared_measures=assertions.shared_measures(before, after),
                    other_name=self._names_another(before, after) and self._names_another(after, before),
                    same_sentence=replaces_a_word(before.wording, after.wording),
                    old_in_diary=self._is_in_diary(old) or before.wording.is_event,
                    new_in_reference=not new.entry.day,
                )
                yield Outdated(old, new, sum(map(mul, signs, WEIGHTS)), near)

    def _shows_change(self, old: Placed, new: Placed) -> bool:
        before, after = old.said, new.said
        if self._is_newest or self.table.traits[new.position] & traits.CHANGE or assertions.is_denied(before, after):
            return True
        # Diaries repeat a line with each day's values, and the pages of two people each have a birthday.
        subjects = [each.entry.subject for each in (old, new)]
        if (self._is_in_diary(old) and self._is_in_diary(new)) or (all(subjects) and subjects[0] != subjects[1]):
            return before.wording.is_standing and replaces_a_word(before.wording, after.wording) and not all(subjects)
        return bool(assertions.other_sorts(before, after)) or replaces_a_word(before.wording, after.wording)

    def _names_another(self, one: Assertion, other: Assertion) -> bool:
        """Tools are named in lower case too, and the model knows no word for them."""
        if other.wording.lacks(one.wording, "name"):
            return True
        own = (word for stem, word in one.wording.telling.items() if stem not in other.wording.telling)
        return self.vectors is not None and any(self.vectors.model.is_strange(word) for word in own)

    def _is_in_diary(self, placed: Placed) -> bool:
        return bool(self.table.traits[placed.position] & traits.IN_DIARY)

    def _may_follow(self, old: Placed, new: Placed) -> bool:
        first, last = self.table.days_of(old.position, old.said.line, old.said.last_line)
        is_saved_later = last == new.day and (self._is_newest or self._saved(old) < self._saved(new))
        if not (new.day > last or is_saved_later or (new.said.announces and new.day >= max(first, 1))):
            return False
        is_settled = cites(old.passage.text, new.entry.path) or assertions.repeats(old.said, new.said)
        is_apart = assertions.both_can_hold(old.said, new.said) or assertions.is_of_another(old.said, new.said)
        return not is_settled and not is_apart

    def _saved(self, placed: Placed) -> float:
        """Within a day, only memories that were saved one by one have an order."""
        entry = placed.entry
        return self.catalog.store.place(entry.path).stat().st_mtime if entry.id and entry.day else float("nan")
