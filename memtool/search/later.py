"""The later word: what was said on a hit's matter on a later day. The question tells which matter is meant."""

from dataclasses import dataclass, replace
from datetime import date
from operator import mul
from typing import NamedTuple, TypeAlias

import numpy as np

from memtool.search import assertions, traits
from memtool.search.assertions import Assertion, statements_in
from memtool.search.compare import Wording, replaces_a_word, wording_shared
from memtool.search.links import cites
from memtool.search.passages import Passage
from memtool.search.results import Hit
from memtool.search.signals import Signals

_POOL = 128
"""The passages that fit the question best. No other can be a later word."""
_CROWD = 7
_MUCH_THE_SAME = 0.5
_EQUAL = 0.05
"""A difference in fit that means nothing."""


Number: TypeAlias = float | np.ndarray


class _Care(NamedTuple):
    looked_at: int
    compared: int
    """Of the later passages: how many are matched with the question, and how many statement by statement."""
    least: float
    """What the passages alone must show for that."""
    looks_further: bool
    """Than the passages that ranking has looked at closely."""


_FOR_THE_FIRST, _FOR_THE_REST = _Care(8, 3, 0.8, True), _Care(3, 1, 2.0, False)


class OfPassages(NamedTuple):
    """For each later passage, evidence that it speaks to a hit's matter."""

    fits: Number
    """How near its words are to the question's."""
    loses: Number
    """The most by which one word of the question is farther from it than from the hit: staging, and production."""
    stands_out: Number
    """How much nearer the hit is to it than to the next best passages."""
    announces: Number
    """It has a cue such as "from now on"."""
    of_the_past: float
    """The question is in the past tense, and what happened stays true."""
    by_agent: Number


class OfStatements(NamedTuple):
    """Evidence from the statement in each that the question is about."""

    restates: float
    """How near the words of the old are to those of the new."""
    announces: float
    has_asked_sort: float
    has_other_value: float
    has_other_unnamed: float
    """Both give an address, say, though neither calls it that."""
    lacks_measure: float
    both_can_hold: float


# What each part is worth, in logits. docs/measurements.md says how these were chosen.
_OF_PASSAGES = OfPassages(3.6, -4.1, 3.3, 1.7, -1.9, -3.2)
_OF_STATEMENTS = OfStatements(7.0, 0.4, 1.0, 0.5, 2.0, -0.5, -4.0)
_ENOUGH = 5.15


@dataclass(frozen=True)
class Found:
    position: int
    passage: Passage
    day: int


class LaterWords:
    """For one question."""

    def __init__(self, signals: Signals, as_of: date | None) -> None:
        self.signals, self.table, self.catalog = signals, signals.table, signals.table.catalog
        pool = signals.best(_POOL)
        held = self.table.traits[pool]
        # An agent mostly repeats what it was once told.
        may_be = (held & traits.CHANGE > 0) | (held & traits.BY_AGENT == 0)
        self._pool = pool = pool[may_be & (self.table.said_on[pool] <= (as_of or date.max).toordinal())]
        self._days, self._files, self._rough = self.table.said_on[pool], self.table.files[pool], signals.rough[pool]
        self._announces = self.table.traits[pool] & traits.CHANGE > 0
        self._meanings = signals.vectors.of(pool) if signals.vectors else None
        self._is_matched = signals.are_matched(pool.tolist())
        self._asked = {form for term in signals.terms for form in term.forms}
        self._statements: dict[int, list[Assertion]] = {}

    def _said(self, position: int, passage: Passage) -> list[Assertion]:
        if position not in self._statements:
            vectors = self.signals.vectors
            words = self.signals.words(vectors, [position])[0] if vectors else b""
            self._statements[position] = statements_in(passage, words, vectors.model if vectors else None)
        return self._statements[position]

    def of(self, position: int, passage: Passage, is_first: bool) -> list[Found]:
        """The newest first."""
        # What held on a day that the question names has not changed since.
        if self.signals.time[position] == 1:
            return []
        days = self.table.days_of(position, passage.line, passage.last_line, of_oldest=True)
        nominated = self._nominated(position, *days, _FOR_THE_FIRST if is_first else _FOR_THE_REST)
        if not nominated or not (olds := self._said(position, passage)):
            return []
        old = max(olds, key=self.signals.fit_of) if len(olds) > 1 else olds[0]
        days = self.table.days_of(position, old.line, old.last_line)
        found: dict[str, Found] = {}
        for other, weight in nominated:
            path = self.table.entries[int(self.table.files[other])].path
            if (
                path not in found
                and not cites(passage.text, path)
                and (later := self._judged(old, other, weight, *days))
            ):
                found[path] = later
        persons = [each for each in found.values() if not self.table.traits[each.position] & traits.BY_AGENT]
        return sorted(persons or found.values(), key=lambda each: -each.day)

    def _nominated(self, position: int, first: int, last: int, care: _Care) -> list[tuple[int, float]]:
        """The likeliest first, each with the weight of its evidence."""
        signals = self.signals
        # Where the dates leave the order open, only the words can say that something has changed.
        is_later = (self._days > np.where(self._announces, first, last)) & (self._pool != position)
        if not care.looks_further:
            is_later &= self._is_matched
        if not len(later := is_later.nonzero()[0]):
            return []
        if signals.vectors and self._meanings is not None:
            near = self._meanings @ signals.vectors.of(position)
        else:
            near = np.minimum(signals.keyword[self._pool], signals.keyword[position]) + assertions.by_wording(0)
        crowd = float(np.sort(near[self._files != self.table.files[position]])[-_CROWD - 1 : -1].sum()) / _CROWD
        chosen = later[
            np.argsort(-(self._rough + near + 0.1 * self._announces)[later], kind="stable")[: care.looked_at]
        ]
        others = self._pool[chosen].tolist()
        own, around = signals.matches([position, *others])
        evidence = OfPassages(
            fits=(own[1:] * signals.shares).sum(axis=1),
            loses=(around[0] - around[1:]).max(axis=1),
            stands_out=near[chosen] - crowd,
            announces=self._announces[chosen],
            of_the_past=bool(signals.asked & traits.HAPPENED),
            by_agent=self.table.traits[others] & traits.BY_AGENT > 0,
        )
        weights = np.asarray(sum(map(mul, evidence, _OF_PASSAGES))).tolist()
        found = sorted(zip(others, weights, strict=True), key=lambda each: -each[1])
        return [each for each in found[: care.compared] if each[1] >= care.least]

    def _judged(self, old: Assertion, position: int, weight: float, first: int, last: int) -> Found | None:
        passage = self.catalog.passage(int(self.table.rows[position]))
        if not passage or not (news := self._said(position, passage)):
            return None
        new = max(news, key=lambda each: self.signals.fit_of(each) + old.found_in(each)) if len(news) > 1 else news[0]
        day, _ = self.table.days_of(position, new.line, new.last_line)
        is_later = day > (first if self.table.traits[position] & traits.CHANGE else last)
        if not is_later or assertions.repeats(old, new, self._asked) or assertions.is_of_another(old, new):
            return None
        asked = self.signals.asked & traits.VALUES
        evidence = OfStatements(
            restates=old.found_in(new),
            announces=new.announces,
            has_asked_sort=bool(new.traits & asked) if asked else 0.5,
            has_other_value=bool(assertions.other_sorts(old, new)),
            has_other_unnamed=bool({*traits.unnamed_in(old.text)} & {*traits.unnamed_in(passage.text)}),
            lacks_measure=assertions.lacks_measure(old, new),
            both_can_hold=assertions.both_can_hold(old, new),
        )
        return Found(position, passage, day) if weight + sum(map(mul, evidence, _OF_STATEMENTS)) >= _ENOUGH else None


def _is_plain_change(old: str, new: str) -> bool:
    """A guess may add a later word, but it takes more to put the best hit second."""
    before, after = Wording(old), Wording(new)
    return wording_shared(before, after) >= _MUCH_THE_SAME or replaces_a_word(before, after)


def in_order_of_time(hits: list[Hit], asked: int) -> list[Hit]:
    """Where a hit and its later word fit about equally, the one that was asked for comes first."""
    oldest_first = asked & traits.PAST
    # When something happened says nothing about when it was told.
    if asked & traits.HAPPENED and not oldest_first:
        return hits
    for older in [hit for hit in hits if hit.later]:
        changes = {word.path for word in older.later if _is_plain_change(older.text, word.text)} - {older.path}
        for newer in [hit for hit in hits if hit.path in changes]:
            first, second = (older, newer) if oldest_first else (newer, older)
            if second.fit - _EQUAL <= first.fit and first.score <= second.score and first in hits:
                lift = round(second.score - first.score + 0.0001, 4)
                signals = first.signals | {"order": first.signals.get("order", 0) + lift}
                hits[hits.index(first)] = replace(first, score=round(first.score + lift, 4), signals=signals)
    return sorted(hits, key=lambda hit: -hit.score)
