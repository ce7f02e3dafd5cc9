"""What sessions have settled, as one reader may know it now: the person's rules, decisions, and agents' findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from memtool.readings.file import CONCLUSIONS, DECISION, RULE, SUMMARY
from memtool.readings.matters import Answer, History, Matters
from memtool.readings.placing import placed
from memtool.readings.shelf import Shelf
from memtool.search.entry import Entry
from memtool.store.documents import CHARTER
from memtool.store.reader import Reader
from memtool.text.names import id_from

_FEW, _LAST_PARTS = 50, 3


@dataclass(frozen=True, eq=False)
class Conclusion:
    """The present answer to a matter that a session has settled."""

    answer: Answer
    history: History

    @cached_property
    def id(self) -> str:
        """An id that is the same on every machine, and whichever model has worded it."""
        statement = self.answer.statement
        place = statement.turn.time.isoformat() if statement.turn else self.answer.source.ref
        return id_from(sha256(f"{place} {statement.standing} {self.key}".encode()).digest())

    @property
    def key(self) -> str:
        return self.answer.fact.matter_key

    @property
    def ref(self) -> str:
        turn = self.answer.statement.turn
        return f"{self.answer.source.path}#{turn.number}" if turn else self.answer.source.path

    @property
    def is_standing_advice(self) -> bool:
        """Whether every session is to know it: a rule, a wide decision, or the person's word that replaced one."""
        facts = (answer.fact for run in self.history.runs for answer in run)
        return self.answer.is_persons and any(fact.kind == RULE or fact.is_wide for fact in facts)

    @property
    def sort(self) -> str:
        return self.answer.fact.kind if self.answer.fact.kind in CONCLUSIONS else DECISION


def listed_in(reading: Entry) -> list[Any]:
    """For each conclusion and correction of a reading: its kind, its matter's key, whether it is wide, its files."""
    return reading.facts_of("conclusions")


class Conclusions:
    """For one reader and one state of the vault."""

    def __init__(self, shelf: Shelf, reader: Reader) -> None:
        self.shelf, self.catalog, self.matters = shelf, shelf.catalog, Matters(shelf, reader)

    @cached_property
    def readings(self) -> list[tuple[Entry, Entry]]:
        """Each source that the reader may see and that has conclusions or corrections, with its reading."""
        listing = (reading for reading in self.shelf.entries.values() if reading.extra)
        pairs = ((self.shelf.sources.get(reading.path), reading) for reading in listing)
        return [(source, reading) for source, reading in pairs if source and self.matters.sees(source)]

    @cached_property
    def _listed(self) -> list[tuple[Entry, Any]]:
        return [(source, item) for source, reading in self.readings for item in listed_in(reading) if item[1]]

    @cached_property
    def keys(self) -> set[str]:
        return {key for _, (_, key, _, _) in self._listed}

    @property
    def are_many(self) -> bool:
        """Whether so much has been settled that something is near to any task, and concerns any file."""
        return len(self.keys) > _FEW

    @cached_property
    def by_file(self) -> dict[str, list[str]]:
        """The key of each matter that concerns a file, by that file's name."""
        keys = defaultdict[str, list[str]](list)
        for _, (_, key, _, files) in self._listed:
            for name in files:
                keys[name].append(key)
        return keys

    @cached_property
    def _charter(self) -> str:
        entry = self.catalog.entries.get(CHARTER)
        return self.catalog.store.read(CHARTER).text if entry and not entry.skipped else ""

    def on(self, keys: Iterable[str]) -> list[Conclusion]:
        """The present ones on these matters. A rule that has gone into the charter is that file's to tell."""
        today = self.catalog.store.today().toordinal()
        histories = (history for key in dict.fromkeys(keys) for history in self.matters.histories(key, today))
        present = (Conclusion(history.present, history) for history in histories)
        return [conclusion for conclusion in present if conclusion.id not in self._charter]

    def standing_advice(self) -> list[Conclusion]:
        """The rules and the wide decisions: rules first, and of each the newest."""
        present = self.on(key for _, (_, key, is_wide, _) in self._listed if is_wide)
        return newest_first(conclusion for conclusion in present if conclusion.is_standing_advice)

    def is_replaced(self, path: str) -> bool:
        """Whether a note has facts, and later ones have outdated them all."""
        if not self.shelf.may_be_outdated(path):
            return False
        today, facts = self.catalog.store.today().toordinal(), self.matters.in_source(self.catalog.entries[path])
        histories = (history for fact, _ in facts for history in self.matters.histories(fact.matter_key, today))
        outdated = {id(answer.fact) for history in histories for answer in history.outdated}
        return bool(facts) and all(id(fact) in outdated for fact, _ in facts)

    def in_sources(self, paths: set[str]) -> list[Conclusion]:
        present = self.on(key for source, (_, key, _, _) in self._listed if source.path in paths)
        return newest_first(conclusion for conclusion in present if conclusion.answer.source.path in paths)


def newest_first(conclusions: Iterable[Conclusion]) -> list[Conclusion]:
    """Rules before decisions, and those before findings."""

    def moment(conclusion: Conclusion) -> tuple[int, str, int]:
        return conclusion.answer.day, conclusion.answer.source.path, conclusion.answer.statement.line

    return sorted(sorted(conclusions, key=moment, reverse=True), key=lambda one: CONCLUSIONS.index(one.sort))


def summary_of(shelf: Shelf, log: Entry) -> Iterator[tuple[str, str, str]]:
    """What a session was about, what is done and what is open: each kind with its wording and its reader.

    Nothing while some of the log is unread, since it may have gone on otherwise.
    """
    if shelf.is_unread(log) or log.path not in shelf.by_source:
        return
    reading = shelf.reading_of(log.path)
    facts = [fact for fact, _ in placed(reading, shelf.statements(log)) if fact.says and not fact.borrowed]
    for kind in SUMMARY:
        of_kind = [fact for fact in facts if fact.kind == kind]
        # A long session is read in parts. The first says what it was about, and the last what is left.
        chosen = {"subject": of_kind[:1], "done": of_kind[-_LAST_PARTS:], "open": of_kind[-1:]}[kind]
        yield from ((kind, fact.says, reading.reader_of(fact)) for fact in chosen)
