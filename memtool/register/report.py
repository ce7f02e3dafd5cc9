"""The register as it is shown: to the person with counts and trend, and to an agent when a mode bears on a prompt."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

from memtool.charter import lingering, promote, vault_guards
from memtool.charter.checks import Check
from memtool.charter.instructions import instruction_in
from memtool.charter.points import LONGEST_RULE
from memtool.charter.team_checks import accepted_checks
from memtool.errors import MemtoolError, Problem, count
from memtool.history import outside_edits
from memtool.inbox.findings import Finding
from memtool.inbox.survey import Survey
from memtool.register import match, modes
from memtool.register.events import Filing
from memtool.register.modes import CLAIMS, CORRECTION, PERFORMING, STOP, Event, Mode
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
_FAILURES = ("unmarked", "not found")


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
    """`None` for a check that binds no longer."""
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

    def ending(self, ref: str | None) -> str | None:
        """How the turn `LOG#NUMBER` ended."""
        path, _, number = (ref or "").partition("#")
        if path not in self._turns:
            self._turns[path] = {}
            with suppress(MemtoolError):
                self._turns[path] = {str(turn.number): turn.text for turn in logs.turns(self.store.read(path))}
        text = one_line(redact(self._turns[path].get(number, "")))
        return ("…" + text[-299:] if len(text) > 300 else text) or None


def _trend(weeks: list[int], total: int) -> Trend:
    now, before = sum(weeks[-4:]), sum(weeks[-8:-4])
    if now == total > 0:
        return "new"
    if now == before:
        return "steady" if now else "quiet"
    return "rising" if now > before else "falling"


def _tally(passages: Passages, events: Sequence[Event]) -> Tally:
    ages = [(passages.store.today() - event.time.date()).days // 7 for event in events]
    weeks = [ages.count(week) for week in reversed(range(WEEKS))]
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
            failures=sum(int(event.facts[key]) for key in _FAILURES if event.facts.get(key, "").isdecimal()),
            everywhere=event.audience is None,
        )
        for event in sorted(events, key=lambda event: event.time)
    ]
    return Tally(count=len(events), weeks=weeks, trend=_trend(weeks, len(events)), events=shown)


def register(index: Index, unfiled: Sequence[Event]) -> Register:
    filing, passages = Filing(index), Passages(index.store)
    for event in unfiled:
        filing.add(event)

    def events_of(sort: str) -> list[Event]:
        return [event for mode in filing.modes for event in mode.events if event.sort == sort]

    failure_modes = [
        FailureMode(id=mode.id, path=mode.path, title=mode.title, **vars(_tally(passages, mode.corrections)))
        for mode in filing.modes
        if mode.corrections
    ]
    failure_modes.sort(key=lambda mode: (-mode.count, -mode.events[-1].time.timestamp(), mode.path))
    edits = [f"{problem.message.capitalize()}. {problem.repair}" for problem in check_register(index.store, [])]
    missing = list(dict.fromkeys(filing.missing + edits))
    checks = lingering.checks_in_force(index.store, [])
    try:
        checks = checks + accepted_checks(str(index.store.state))
    except MemtoolError as error:
        missing.append(f"The team's checks are not known. {error.message}")
    performing, claims = _tally(passages, events_of(PERFORMING)), _tally(passages, events_of(CLAIMS))
    stops = _stops(passages, checks, events_of(STOP))
    return Register(failure_modes, len(events_of(CORRECTION)), performing, claims, missing, stops)


def _stops(passages: Passages, binding: list[Check], events: list[Event]) -> list[Stops]:
    """The stops by rule, the most first. A check that binds no longer stands by itself."""
    by_rule: dict[str, list[Event]] = {check.rule: [] for check in binding}
    for event in events:
        alike = [check for check in binding if str(check) == event.text]
        # Two projects may have the same check under rules of their own.
        alike.sort(key=lambda check: not check.holds_in(event.facts.get("project")))
        rule = alike[0].rule if alike else vault_guards.rule_of(event.text)
        by_rule.setdefault(event.text if rule is None else rule, []).append(event)
    tallies = []
    for rule, stopped in by_rule.items():
        checks = [str(check) for check in binding if check.rule == rule] + [event.text for event in stopped]
        tally = vars(_tally(passages, stopped))
        tallies.append(Stops(rule=None if rule in checks else rule, checks=list(dict.fromkeys(checks)), **tally))
    return sorted(tallies, key=lambda stops: -stops.count)


def _events_in(files: Mapping[str, bytes | None]) -> set[tuple[str, datetime, str]]:
    return {(event.id, event.time, event.text) for path in files for event in modes.events_of(path, files[path])}


def check_register(store: Store, _: list[Document]) -> Iterator[Problem]:
    """Problems for events that were changed outside memtool. A title is the person's to edit, and so is the filing."""
    with suppress(MemtoolError):
        for edit in outside_edits.outside_edits(store, outside_edits.REGISTER):
            if differing := {event_id for event_id, *_ in _events_in(edit.before) ^ _events_in(edit.after)}:
                message = f"{edit} added, altered or removed {count(len(differing), 'event')} outside memtool"
                repair = "If that was you, run `memtool verify register`; if not, undo it (`memtool log`)."
                yield Problem(min(edit.after), 1, message, repair, "damage")


def reminders(index: Index, reader: Reader, prompt: str, with_model: bool) -> list[tuple[Mode, str]]:
    """Each mode that bears on a prompt, with what the agent is shown of it."""
    catalog = index.catalog(logs=False)
    corrected = [mode for mode in modes.read_modes(catalog, reader, False) if mode.corrections]
    vectors = index.search(logs=False).meanings([], download=False) if corrected and with_model else None
    shown = []
    for mode, text in match.bearing_on(prompt, corrected, vectors)[:_MOST_SHOWN]:
        origin = f"corrected {count(len(mode.corrections), 'time')}, last on {mode.corrections[-1].time.date()}"
        event = next(event for event in mode.corrections if event.text == text)
        if teammate := catalog.authors.teammate(mode.path, event.lines[1]):
            origin += f" · these words are {teammate}'s, who shares this vault"
        # Not under its path: a mode is named after its first correction, which may be of another project.
        shown.append((mode, quote.item(f"correction {event.id}", origin, redact(one_line(text, 500)))))
    return shown


def repeated(survey: Survey) -> Iterator[Finding]:
    """Offer for the charter what had to be said again, and so has not held as a correction."""
    catalog = survey.catalog
    rules = promote.charter_rules(catalog, None)
    for mode in modes.read_modes(catalog, Reader(), False):
        general = [event for event in mode.corrections if "from" in event.facts or event.audience is None]
        general = [event for event in general if not catalog.authors.teammate(mode.path, event.lines[1])]
        wordings = [one_line(event.text, LONGEST_RULE) for event in general]
        if len(general) < _REPEATED or not catalog.settings.prunes(mode.path) or _was_promoted(catalog, mode):
            continue
        rule = one_line(instruction_in([event.text for event in general]), LONGEST_RULE)
        if rule and not any(plain(text) in rules for text in [mode.title, rule, *wordings]):
            why = f"You have corrected this {len(general)} times. The charter is given to every session."
            evidence = [f"{event.time.date()}: {one_line(event.text, 200)}" for event in general[-5:]]
            value = min(0.6 + 0.1 * len(general), 0.95)
            yield promote.promotion(catalog, catalog.entries[mode.path], rule, why, value, *evidence)


def _was_promoted(catalog: Catalog, mode: Mode) -> bool:
    with suppress(MemtoolError):
        return f"<!-- {mode.id}:" in catalog.store.read(CHARTER).body
    return False
