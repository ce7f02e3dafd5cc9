"""The register as it is shown: to the person with counts and trend, and to an agent when a mode bears on a prompt."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

from memtool.charter import held, own_files, promote
from memtool.charter.instructions import instruction_in
from memtool.charter.points import LONGEST_RULE
from memtool.errors import MemtoolError, Problem, count
from memtool.history import outside_edits
from memtool.inbox.findings import Finding
from memtool.inbox.survey import Survey
from memtool.register import match, modes
from memtool.register.events import Shelf
from memtool.register.modes import CLAIMS, PERFORMING, STOP, Event, Mode
from memtool.search.catalog import Catalog
from memtool.search.entry import plain
from memtool.search.index import Index
from memtool.store import logs
from memtool.store.documents import CHARTER, Document
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.text import quote
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

Trend: TypeAlias = Literal["new", "rising", "falling", "steady", "quiet"]
WEEKS = 12
_MOST_SHOWN = 3
_REPEATED = 2


@dataclass(frozen=True)
class Occurrence:
    id: str
    time: datetime
    text: str
    agent: str | None
    project: str | None
    session: str | None
    """The turn in which it was said."""
    follows: str | None
    """The agent's turn that it answers or interrupts."""
    passage: str | None
    """How that turn ended."""
    failures: int = 0
    """For a reply: its claims that were unmarked or not found."""
    everywhere: bool = False
    """Whether the agents of every project are shown it."""


@dataclass(frozen=True, kw_only=True)
class Tally:
    count: int
    weeks: list[int]
    """The last twelve, the oldest first."""
    trend: Trend
    """The last four weeks against the four before."""
    events: list[Occurrence]


@dataclass(frozen=True, kw_only=True)
class FailureMode(Tally):
    id: str
    path: str
    title: str


@dataclass(frozen=True, kw_only=True)
class Stops(Tally):
    rule: str | None
    """`None` for a check that the charter no longer has."""
    checks: list[str]


@dataclass(frozen=True)
class Register:
    modes: list[FailureMode]
    corrections: int
    performing: Tally
    claims: Tally
    """Counted by memtool and not by the person, so kept apart from the modes."""
    missing: list[str]
    stops: list[Stops] = field(default_factory=list)
    """For each rule with checks, the calls that they stopped or had the host ask about."""


class Passages:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._turns: dict[str, dict[str, str]] = {}

    def ending(self, turn: str | None) -> str | None:
        path, _, number = (turn or "").partition("#")
        if path not in self._turns:
            self._turns[path] = {}
            with suppress(MemtoolError):
                self._turns[path] = {str(each.number): each.text for each in logs.turns(self.store.read(path))}
        text = one_line(redact(self._turns[path].get(number, "")))
        return ("…" + text[-299:] if len(text) > 300 else text) or None


def _tally(store: Store, passages: Passages, events: Sequence[Event]) -> Tally:
    ages = [(store.today() - event.time.date()).days // 7 for event in events]
    weeks = [ages.count(week) for week in reversed(range(WEEKS))]
    now, before = sum(weeks[-4:]), sum(weeks[-8:-4])
    shown = [
        Occurrence(
            id=event.id,
            time=event.time,
            text=event.text,
            agent=event.facts.get("agent"),
            project=event.facts.get("project"),
            session=event.facts.get("from"),
            follows=event.facts.get("follows"),
            passage=passages.ending(event.facts.get("follows")),
            failures=sum(int(n) for key in ("unmarked", "not found") if (n := event.facts.get(key, "")).isdecimal()),
            everywhere=event.audience is None,
        )
        for event in sorted(events, key=lambda event: event.time)
    ]
    trend: Trend = "rising" if now > before else "falling" if now < before else "steady" if now else "quiet"
    trend = "new" if now == len(events) > 0 else trend
    return Tally(count=len(events), weeks=weeks, trend=trend, events=shown)


def register(index: Index, unfiled: Sequence[Event]) -> Register:
    store, shelf, passages = index.store, Shelf(index), Passages(index.store)
    for event in unfiled:
        shelf.add(event)
    found = [
        FailureMode(id=mode.id, path=mode.path, title=mode.title, **vars(_tally(store, passages, mode.corrections)))
        for mode in shelf.modes
        if mode.corrections
    ]
    found.sort(key=lambda mode: (-mode.count, -mode.events[-1].time.timestamp(), mode.path))
    performing, claims = (
        _tally(store, passages, [event for mode in shelf.modes for event in mode.events if event.sort == sort])
        for sort in (PERFORMING, CLAIMS)
    )
    edits = [f"{problem.message.capitalize()}. {problem.repair}" for problem in check_register(store, [])]
    missing = list(dict.fromkeys(shelf.missing + edits))
    stops = _stops(store, passages, [event for mode in shelf.modes for event in mode.events if event.sort == STOP])
    return Register(found, sum(mode.count for mode in found), performing, claims, missing, stops)


def _stops(store: Store, passages: Passages, events: list[Event]) -> list[Stops]:
    in_force = held.checks_in_force(store, [])
    rules: dict[str, list[str]] = {}
    for check in in_force:
        rules.setdefault(check.rule, []).append(str(check))
    stopped: dict[str, list[Event]] = {rule: [] for rule in rules}
    for event in events:
        alike = [check for check in in_force if str(check) == event.text]
        # Two projects may have the same check under rules of their own.
        own = min(alike, key=lambda check: not check.holds_in(event.facts.get("project")), default=None)
        rule = own.rule if own else own_files.rule_of(event.text) or event.text
        stopped.setdefault(rule, []).append(event)
    found = []
    for rule, own_events in stopped.items():
        checks = list(dict.fromkeys([*rules.get(rule, ()), *(event.text for event in own_events)]))
        tally = _tally(store, passages, own_events)
        found.append(Stops(rule=None if rule in checks else rule, checks=checks, **vars(tally)))
    return sorted(found, key=lambda each: -each.count)


def check_register(store: Store, _: list[Document]) -> Iterator[Problem]:
    """A title is the person's to edit, and so is the filing. The events themselves are not."""
    with suppress(MemtoolError):
        for edit in outside_edits.outside_edits(store, outside_edits.REGISTER):
            before, after = (
                {(e.id, e.time, e.text) for path, data in side.items() for e in modes.events_of(path, data)}
                for side in (edit.before, edit.after)
            )
            if differing := {own_id for own_id, *_ in before ^ after}:
                message = f"{edit} added, altered or removed {count(len(differing), 'event')} outside memtool"
                repair = "If that was you, run `memtool verify register`; if not, undo it (`memtool log`)."
                yield Problem(min(edit.after), 1, message, repair, "damage")


def reminders(index: Index, reader: Reader, prompt: str, with_model: bool) -> list[tuple[Mode, str]]:
    """Each mode that bears on a prompt, with what the agent is shown of it."""
    catalog = index.catalog(logs=False)
    known = [mode for mode in modes.read_modes(catalog, reader, False) if mode.corrections]
    vectors = index.search(logs=False).meanings([], download=False) if known and with_model else None
    found = []
    for mode, text in match.bearing_on(prompt, known, vectors)[:_MOST_SHOWN]:
        origin = f"corrected {count(len(mode.corrections), 'time')}, last on {mode.corrections[-1].time.date()}"
        event = next(event for event in mode.corrections if event.text == text)
        if teammate := catalog.authors.teammate(mode.path, event.lines[1]):
            origin += f" · these words are {teammate}'s, who shares this vault"
        # Not under its path: a mode is named after its first correction, which may be of another project.
        found.append((mode, quote.item(f"correction {event.id}", origin, redact(one_line(text, 500)))))
    return found


def repeated(survey: Survey) -> Iterator[Finding]:
    """What had to be said again has not held as a correction."""
    catalog = survey.catalog
    rules = promote.charter_rules(catalog, None)
    for mode in modes.read_modes(catalog, Reader(), False):
        general = [event for event in mode.corrections if "from" in event.facts or event.audience is None]
        general = [event for event in general if not catalog.authors.teammate(mode.path, event.lines[1])]
        said = [one_line(event.text, LONGEST_RULE) for event in general]
        if len(general) < _REPEATED or not catalog.settings.prunes(mode.path) or _was_promoted(catalog, mode):
            continue
        rule = one_line(instruction_in([event.text for event in general]), LONGEST_RULE)
        if rule and not any(plain(text) in rules for text in [mode.title, rule, *said]):
            why = f"You have corrected this {len(general)} times. The charter is given to every session."
            evidence = [f"{event.time.date()}: {one_line(event.text, 200)}" for event in general[-5:]]
            value = min(0.6 + 0.1 * len(general), 0.95)
            yield promote.promotion(catalog, catalog.entries[mode.path], rule, why, value, *evidence)


def _was_promoted(catalog: Catalog, mode: Mode) -> bool:
    with suppress(MemtoolError):
        return f"<!-- {mode.id}:" in catalog.store.read(CHARTER).body
    return False
