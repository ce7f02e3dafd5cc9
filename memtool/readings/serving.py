"""Giving an answer its facts, its hits their later words, and its count of what is unread."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice
from typing import Any

import numpy as np

from memtool.errors import count, some
from memtool.readings import finding, since
from memtool.readings.file import Fact
from memtool.readings.finding import Nominated
from memtool.readings.in_view import seen_in
from memtool.readings.matters import Answer, History, Matters
from memtool.readings.shelf import shelf_beside
from memtool.search import guess, reply, traits
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.hits import Hits
from memtool.search.index import Index
from memtool.search.provenance import dated, of_turn, provenance
from memtool.search.quotations import LaterWord, Quotation, ServedFact
from memtool.search.results import NEARLY_FITS, Hit, Recalled
from memtool.search.signals import Signals
from memtool.search.speakers import writer_of
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line

_MOST_FACTS, _MOST_EARLIER, _MOST_LATER = 3, 3, 2
_FITS, _FITS_ALONE = 0.45, 0.55
"""It takes more where no hit fits, since a fact is short and is worded to be found."""
_RIVAL = 0.7
"""A further fact is served only if it scores this share of the first."""


@dataclass(frozen=True)
class Serving:
    """For `Effort.add_facts`."""

    index: Index
    budget: int | None = None
    deadline: float | None = None
    wants: Callable[[Hit], bool] = lambda hit: hit.fit >= NEARLY_FITS
    """Whether a hit is worth its later words."""
    with_logs: Callable[[], Signals | None] | None = None
    """For a search that leaves out logs: the signals with them, since what is not offered may outdate what is."""

    def __call__(self, answer: Recalled, signals: Signals, checked: Hits) -> Recalled:
        return _Answering(self, signals, checked).added_to(answer)


class _Answering:
    def __init__(self, serving: Serving, signals: Signals, checked: Hits) -> None:
        self.serving, self.signals, self.checked, self.table = serving, signals, checked, signals.table
        self.catalog, self.reader = signals.table.catalog, checked.reader
        self.shelf = shelf_beside(serving.index, self.catalog, serving.deadline)
        self.facts = finding.table_of(serving.index, self.shelf)
        self.view = self.table.standing(self.reader, True, checked.as_of)
        self.seen = seen_in(self.view, self.table, self.facts)
        self.matters = Matters(self.shelf, self.reader, self._is_in_view)
        self.today = (checked.as_of or self.catalog.store.today()).toordinal()
        self.day = self._day_asked_about()
        self._histories: dict[str, list[History]] = {}

    def _is_in_view(self, source: Entry) -> bool:
        return source.path in self.table.file_of and bool(self.view.files[self.table.file_of[source.path]])

    def _day_asked_about(self) -> int:
        """The end of the time that a question in the past tense names, and else today."""
        ends = [period.last.toordinal() for period in self.signals.periods if period.first.toordinal() <= self.today]
        return min(max(ends), self.today) if ends and self.signals.asked & traits.HAPPENED else self.today

    def histories(self, key: str) -> list[History]:
        if key not in self._histories:
            self._histories[key] = self.matters.histories(key, self.day)
        return self._histories[key]

    def added_to(self, answer: Recalled) -> Recalled:
        nominated = finding.nominated(self.facts, self.seen.facts, self.signals, self.serving.deadline)
        chosen = list(islice(self._fitting(nominated, _FITS_ALONE if answer.weak else _FITS), _MOST_FACTS))
        asked = {matter.key for matter, _ in chosen}
        facts = [
            self._served(history, matter.fit, asked, 1 if place else _MOST_EARLIER)
            for place, (matter, history) in enumerate(chosen)
        ]
        hits = [replace(hit, later=self._later(hit, asked)) if self.serving.wants(hit) else hit for hit in answer.hits]
        unread = int(np.count_nonzero(self.seen.unread))
        if unread and facts:
            facts[0] = replace(facts[0], later=facts[0].later + self._guesses_under(chosen[0][1]))
        elif unread and (first := next(filter(self.serving.wants, hits), None)):
            hits[hits.index(first)] = replace(first, later=first.later + self._guesses_under_hit(first))
        facts, remarks = _within(facts, self.serving.budget)
        missing = [*answer.missing, *remarks, *self._remarks()]
        return replace(answer, hits=hits, facts=facts, unread=unread, weak=answer.weak and not facts, missing=missing)

    def _fitting(self, nominated: list[Nominated], least: float) -> Iterator[tuple[Nominated, History]]:
        best = 0.0
        for matter in nominated:
            if matter.fit >= least and matter.score >= _RIVAL * best:
                for history in self.histories(matter.key):
                    best = best or matter.score
                    yield matter, history

    def _remarks(self) -> list[str]:
        remarks = [self.seen.on_unread] if self.seen.on_unread else []
        remarks += self.matters.missing
        if self.shelf.behind:
            remarks.append(f"{count(self.shelf.behind, 'changed reading')} could not be taken in in time.")
        if broken := self.shelf.broken:
            names = count(len(broken), "reading") if self.reader.agent else some(broken)
            remarks.append(f"The facts in {names} cannot be used; `memtool check` says why.")
        return remarks

    def _served(self, history: History, fit: float, asked: set[str], most_earlier: int) -> ServedFact:
        """A matter's present fact. Its statement is served whole, so later words on its other matters follow."""
        in_source, digest = self.matters.in_source(history.present.source), history.present.statement.digest
        others = [fact for fact, statement in in_source if statement.digest == digest and fact.matter_key not in asked]
        return ServedFact(
            **self._fields(history.present),
            fit=round(fit, 3),
            earlier=[Quotation(**self._fields(answer)) for answer in history.earlier[:most_earlier]],
            beside=[Quotation(**self._fields(answer)) for answer in history.beside[:_MOST_LATER]],
            later=[LaterWord(**self._fields(answer)) for answer in self._coming(history)] + self._outdating(others),
        )

    def _coming(self, history: History) -> list[Answer]:
        """The answers that hold from a later day. As of a day, none is known that was said after it."""
        last = self.today if self.checked.as_of else date.max.toordinal()
        return [answer for answer in history.coming if (answer.statement.day or answer.day) <= last][-_MOST_LATER:]

    def _fields(self, answer: Answer) -> dict[str, Any]:
        """The fields of an answer's quotation, redacted."""
        fields = fields_of(self.catalog, self.reader, answer)
        # A source that has changed meanwhile is noted as stale, and the whole answer is then made anew.
        source = self.checked.source(self.table, self.table.file_of[answer.source.path])
        for key in ("text", "above", "matter", "says", "agreed"):
            fields[key] = self.checked.shown(fields[key], source) if source and fields[key] else ""
        return fields

    def _later(self, hit: Hit, asked: set[str]) -> list[LaterWord]:
        """The later words on what matched in a hit, and on what else it quotes about the matters asked for."""
        if not self.shelf.may_be_outdated(hit.path):
            return []
        facts = self.matters.in_source(self.catalog.entries[hit.path])
        position = self.checked.positions[hit.path]
        passage = self.checked.passages(self.table, [position])[position]
        unit = self.checked.units[self.table.file_of[hit.path]]
        quoted = []
        for fact, statement in sorted(facts, key=lambda pair: pair[0].matter_key not in asked):
            part = unit if fact.matter_key in asked else passage
            if part.line <= statement.line <= part.last_line and fact.quote.split()[0] in part.text:
                quoted.append(fact)
        return self._outdating(quoted)

    def _outdating(self, facts: list[Fact]) -> list[LaterWord]:
        """The present answers, where these facts give an outdated one."""
        present: list[Answer] = []
        for fact in facts:
            for history in self.histories(fact.matter_key):
                if history.present not in present and any(answer.fact is fact for answer in history.outdated):
                    present.append(history.present)
        return [LaterWord(**self._fields(answer)) for answer in present[:_MOST_LATER]]

    def _guesses_under(self, history: History) -> list[LaterWord]:
        last, file = history.runs[-1][-1], self.table.file_of[history.present.source.path]
        span = self.table.positions_of(file)
        passages = self.checked.passages(self.table, list(range(span.start, span.stop)))
        above = [position for position, passage in passages.items() if passage.line <= history.present.statement.line]
        position = max(above, key=lambda position: passages[position].line, default=span.start)
        return self._guesses(position, last.vouched_on)

    def _guesses_under_hit(self, hit: Hit) -> list[LaterWord]:
        position = self.checked.positions[hit.path]
        passage = self.checked.passages(self.table, [position])[position]
        first, last = self.table.days_of(position, passage.line, passage.last_line)
        return self._guesses(position, last if hit.verified else first, hit)

    def _guesses(self, position: int, day: int, hit: Hit | None = None) -> list[LaterWord]:
        """Unread passages that may be later words on the one at `position`."""
        # What held on a day that the question names has not changed since.
        if self.day != self.today or self.signals.time[position] == 1:
            return []
        signals = self.signals
        if self.serving.with_logs and (self.seen.unread & self.table.is_log).any():
            signals = self.serving.with_logs() or signals
        near = guess.near_and_later(signals, position, day, self.seen.unread)
        later = (other for other in near if self._follows(other, position, day))
        words = filter(None, (self.checked.guess(self.table, other) for other in later))
        new = (word for word in words if not (hit and word.path == hit.path and word.text in hit.text))
        return sorted(islice(new, _MOST_LATER), key=lambda word: word.date or word.written or date.min, reverse=True)

    def _follows(self, other: int, position: int, day: int) -> bool:
        """Whether a passage was written after the one at `position`, which is of that day."""
        table, passage = self.table, self.checked.passages(self.table, [other]).get(other)
        entry, older = table.entries[table.files[other]], table.entries[table.files[position]]
        # How a conversation went on is served with it anyway, and a memory's own source is no later word.
        if not passage or (entry is older and entry.kind == "session") or older.from_.partition("#")[0] == entry.path:
            return False
        written = table.days_of(other, passage.line, passage.last_line)[0]
        if written != day or not day:
            return written > day
        moments = since.moments_of(self.catalog, [older, entry])
        return moments[entry.path] > moments[older.path]


def fields_of(catalog: Catalog, reader: Reader, answer: Answer) -> dict[str, Any]:
    """The fields of a `Quotation`, before any redaction. Who spoke comes from the source, never from the reading."""
    source, statement, fact = answer.source, answer.statement, answer.fact
    fields = provenance(catalog, reader, source)
    if statement.turn:
        teammate = not statement.agent and catalog.authors.teammate(source.path)
        fields |= of_turn(catalog, replace(statement.turn, who=teammate) if teammate else statement.turn)
    else:
        fields["by"] = statement.agent or writer_of(catalog, source, statement.line)
    if answer.day:
        fields |= dated(catalog, date.fromordinal(answer.day))
    elif written := catalog.written(source, statement.line).day:
        fields.update(written=date.fromordinal(written), age_days=max(0, catalog.store.today().toordinal() - written))
    fields.update(matter=one_line(fact.matter), says=one_line(fact.says), sort=fact.kind, agreed=fact.agreed)
    fields.update(line=statement.line, text=statement.text, above=statement.above, read_by=answer.read_by)
    return fields


def _within(facts: list[ServedFact], budget: int | None) -> tuple[list[ServedFact], list[str]]:
    """The facts that fit into half of a budget, and a remark if that is not all. The first loses its past first."""
    if budget is None or reply.size_of(*(fact.quoted for fact in facts)) <= budget // 2:
        return facts, []
    served, room = [], budget // 2
    for fact in facts:
        forms = (fact, replace(fact, earlier=fact.earlier[:1]), replace(fact, earlier=[]))
        fitting = next((form for form in forms if reply.size_of(form.quoted) <= room), None)
        if not fitting:
            break
        served.append(fitting)
        room -= reply.size_of(fitting.quoted)
    return served, ["Not all facts fit, with what they replaced. Raise the budget."]
