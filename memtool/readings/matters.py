"""What holds on a matter: its facts in the order of time, as one reader may see them. No two sentences are compared."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby
from operator import attrgetter

from memtool.errors import MemtoolError
from memtool.markdown.copies import name_cited
from memtool.readings import since
from memtool.readings.file import GENERAL, RULE, Fact, key_of_wording
from memtool.readings.grounds import Grounded, stored_grounds
from memtool.readings.lending import borrowed_from
from memtool.readings.placing import placed
from memtool.readings.shelf import Shelf
from memtool.readings.statements import SourceStatement
from memtool.search.entry import Entry
from memtool.search.provenance import is_persons
from memtool.search.verbatim import find_quotation
from memtool.search.written import Versions
from memtool.store.reader import Reader
from memtool.text.dates import date_in

_WITHOUT_GIT = "Some facts are left out, since git cannot tell whether their wording is private."
_SHORT_TURN = 240


@dataclass(frozen=True, eq=False)
class Answer:
    """A fact that stands, with all that its source says of it."""

    fact: Fact
    statement: SourceStatement
    source: Entry
    read_by: str
    day: int
    """From when it holds. 0 for what an undated note has always said, which is earlier than any day."""
    is_persons: bool
    original: "Answer | None" = None
    """For words that an update has copied into a note: the fact that they only restate."""

    @cached_property
    def key(self) -> str:
        """Equal for facts that give the same answer."""
        return self.original.key if self.original else key_of_wording(self.fact.says or self.fact.quote)

    @property
    def vouched_on(self) -> int:
        """The last day on which it is known to have held."""
        if "verified" not in self.source.extra:
            return self.day
        return max(self.day, self.source.facts.get("verified", 0))


@dataclass(frozen=True)
class History:
    """One matter in one project, as of one day. Each run holds the facts that gave one answer in a row."""

    runs: list[list[Answer]]
    """The oldest first. The last is the present one."""
    coming: list[Answer] = field(default_factory=list)
    """The other answers that hold from a later day."""
    beside: list[Answer] = field(default_factory=list)
    """What others than the person have said otherwise since."""
    overruled: list[Answer] = field(default_factory=list)
    """What others had said otherwise before the person's last word."""

    @property
    def present(self) -> Answer:
        """The fact that first gave the present answer. Those after it only restate that."""
        return self.runs[-1][0]

    @property
    def earlier(self) -> list[Answer]:
        """The newest first."""
        return [run[0] for run in reversed(self.runs[:-1])]

    @property
    def outdated(self) -> list[Answer]:
        """Every fact that gives another answer than the present one."""
        earlier = (answer for run in (*self.runs[:-1], self.overruled) for answer in run)
        return [answer for answer in earlier if answer.key != self.present.key]


class Matters:
    """For one reader and one state of the vault."""

    def __init__(self, shelf: Shelf, reader: Reader, sees: Callable[[Entry], bool] | None = None) -> None:
        """Without `sees`, the sources are those that the reader may see and that nothing has superseded."""
        self.shelf, self.catalog, self.reader = shelf, shelf.catalog, reader
        self.sees = sees or self._stands
        self._versions = Versions(shelf.store, shelf.catalog.database)
        self.missing: list[str] = []
        """What the answers so far have had to leave out."""

    def _stands(self, source: Entry) -> bool:
        return self.catalog.sees(self.reader, source) and source.path not in self.catalog.successors()

    def in_source(self, source: Entry) -> list[tuple[Fact, SourceStatement]]:
        """The facts of a source that stand and answer a matter."""
        return [(item.fact, item.statement) for item in self.grounds(source)]

    def grounds(self, source: Entry) -> list[Grounded]:
        """Each fact of a source that stands and answers a matter, with its statement, its reader and its day."""
        entry = self.shelf.by_source.get(source.path)
        if not entry or not entry.passages:
            return []

        def make() -> list[Grounded]:
            stored = stored_grounds(self.shelf, entry, source)
            if stored is not None:
                return stored
            reading, statements, grounds = self.shelf.reading(entry), self.shelf.statements(source), []
            for fact, statement in placed(reading, statements):
                if fact.matter_key:
                    read_by, day = reading.reader_of(fact), self._day(fact, statement, source)
                    served = _with_standing_yes(fact, statement, statements), _as_served(fact, statement, statements)
                    grounds.append(Grounded(*served, read_by, day))
            return grounds

        return self.catalog.derived("grounds", source.path, entry.row, make)

    def was_replaced(self, source: Entry, day: int) -> bool:
        """Whether another answer has followed one of a source's, even if its own has come back since."""
        if not self.shelf.may_be_outdated(source.path):
            return False
        histories = (history for fact, _ in self.in_source(source) for history in self.histories(fact.matter_key, day))
        replaced = (answer for history in histories for answer in chain(history.outdated, *history.runs[:-1]))
        return any(answer.source.path == source.path for answer in replaced)

    def answers(self, key: str) -> list[Answer]:
        """The facts on a matter that this reader is served, in no order."""
        answers: list[Answer] = []
        for entry in self.shelf.holders().get(key, ()):
            source = self.shelf.sources.get(entry.path)
            if source and self.sees(source):
                answers += (answer for answer in self._of_source(entry, source) if answer.fact.matter_key == key)
        answers = [_with_original(answer, answers) for answer in answers]
        if not self.reader.agent:
            return answers
        try:
            first_day = borrowed_from(self.shelf, self.reader, key)
        except MemtoolError:
            self.missing = [_WITHOUT_GIT]
            return []
        return [answer for answer in answers if not answer.fact.borrowed and answer.day < first_day]

    def _of_source(self, entry: Entry, source: Entry) -> list[Answer]:
        def make() -> list[Answer]:
            return [
                Answer(fact, statement, source, read_by, day, self._is_persons(fact, statement, source))
                for fact, statement, read_by, day in self.grounds(source)
            ]

        return self.catalog.derived("answers", source.path, (entry.row, self.catalog.authors), make)

    def _day(self, fact: Fact, statement: SourceStatement, source: Entry) -> int:
        if fact.day:
            return fact.day.toordinal()
        if statement.has_own_day:
            return statement.day
        copy = _copy_with(fact, statement)
        cited = copy and date_in(copy["day"])
        edited = since.day_of_edit(self.catalog, self._versions, source, fact.quote)
        return max(cited.toordinal() if cited else statement.day, edited)

    def _is_persons(self, fact: Fact, statement: SourceStatement, source: Entry) -> bool:
        if statement.agent and not fact.agreed:
            return False
        if self.catalog.authors.teammate(source.path, 0 if statement.turn else statement.line):
            return False
        # A page that was clipped from the web is somebody else's word.
        is_clipped = "://" in source.from_ and source.source == "unknown"
        return bool(statement.turn) or (is_persons(self.catalog, source) and not is_clipped)

    def histories(self, key: str, day: int) -> list[History]:
        """How a matter stood on a day: once for each project that has its own say, the last to change first."""
        by_scope: dict[str, list[Answer]] = defaultdict(list)
        answers, sees_several = self._in_order(self.answers(key)), not self.reader.agent and not self.reader.project
        for answer in answers:
            project = answer.source.scope(self.catalog.settings).project.casefold() if sees_several else ""
            by_scope[project or GENERAL].append(answer)
        general = by_scope.pop(GENERAL, [])
        distinct: dict[Answer, History] = {}
        for of_project in by_scope.values() or [general]:
            if history := _history([answer for answer in answers if answer in of_project or answer in general], day):
                distinct[history.present] = history
        return sorted(distinct.values(), key=lambda history: -answers.index(history.present))

    def _in_order(self, answers: list[Answer]) -> list[Answer]:
        """The answers by day, then by turn or commit. Git is asked only where two sources of one day differ."""
        day_of = attrgetter("vouched_on")
        ordered: list[Answer] = []
        for _, run in groupby(sorted(answers, key=day_of), day_of):
            tied = sorted(run, key=lambda answer: (bool(answer.original), answer.source.path, answer.statement.line))
            if len({answer.key for answer in tied}) > 1 and len({answer.source.path for answer in tied}) > 1:
                moments = since.moments_of(self.catalog, [answer.source for answer in tied])
                tied.sort(key=lambda answer: _moment(answer, moments))
            ordered += tied
        return ordered


def _with_standing_yes(fact: Fact, statement: SourceStatement, statements: list[SourceStatement]) -> Fact:
    """The fact, without the person's yes if that no longer stands in the source."""
    later = (other for other in statements if not other.agent and other.line > statement.line)
    if fact.agreed and not any(find_quotation(fact.agreed, other.standing) for other in later):
        return replace(fact, agreed="")
    return fact


def _as_served(fact: Fact, statement: SourceStatement, statements: list[SourceStatement]) -> SourceStatement:
    """A fact's statement. For a rule that is the whole of a short turn, such as "No floats. Cents."."""
    if fact.kind == RULE and statement.turn:
        whole = " ".join(other.standing for other in statements if other.turn is statement.turn)
        if len(whole) <= _SHORT_TURN:
            return replace(statement, text=whole)
    return statement


def _copy_with(fact: Fact, statement: SourceStatement) -> re.Match[str] | None:
    """What an update has put into a statement, if a fact's quotation has a part in that."""
    for copy in statement.copies:
        words = copy["words"].strip("“”")
        if find_quotation(fact.quote, copy[0]) or find_quotation(words, fact.quote):
            return copy
    return None


def _with_original(answer: Answer, others: list[Answer]) -> Answer:
    """The answer, tied to its original if it is a copy. It then gives that one's answer, however it is worded."""
    if copy := _copy_with(answer.fact, answer.statement):
        for other in others:
            is_cited = other is not answer and name_cited(other.source.path) == copy["cited"]
            if is_cited and find_quotation(copy["words"].strip("“”"), other.statement.standing):
                return replace(answer, day=other.day, original=other)
    return answer


def _moment(answer: Answer, moments: dict[str, tuple[float, int]]) -> tuple[float, int]:
    answer = answer.original or answer
    turn = answer.statement.turn
    return (turn.time.timestamp(), 0) if turn else moments[answer.source.path]


def _history(answers: list[Answer], day: int) -> History | None:
    """The history that these answers, in the order of time, give on a day."""
    # Only where the person has said nothing do others' words hold.
    binding = [answer for answer in answers if answer.is_persons] or answers
    so_far = [answer for answer in binding if answer.day <= day]
    if not so_far:
        # What is known by then, and only still to come, is all there is to say.
        announced = [answer for answer in binding if answer.fact.day and answer.statement.day <= day]
        return History([announced[:1]]) if announced else None
    runs = [list(run) for _, run in groupby(so_far, lambda answer: answer.key)]
    binding_keys = {answer.key for answer in binding}
    last = answers.index(so_far[-1])
    others, overruled = answers[last + 1 :], [answer for answer in answers[:last] if answer not in binding]
    beside = {answer.key: answer for answer in others if answer.key not in binding_keys and answer.day <= day}
    following = groupby([so_far[-1], *(answer for answer in binding if answer.day > day)], lambda answer: answer.key)
    return History(runs, [next(run) for _, run in following][1:], list(beside.values())[::-1], overruled)
