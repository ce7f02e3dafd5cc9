"""Putting events into the register: those the person gives by command, and those that hooks have heard."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from memtool.errors import MemtoolError, count
from memtool.history.outside_edits import REGISTER
from memtool.machine.state import read_disposable
from memtool.markdown.sentences import sentences
from memtool.markdown.splice import with_body
from memtool.register import claims, cues, match, modes
from memtool.register.modes import CLAIMS, CORRECTION, PERFORMING, STOP, Event, Mode
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.store import guards, journal, logs
from memtool.store.change import Change
from memtool.store.documents import PERSON, Document
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.shipped import fill
from memtool.store.transaction import Receipt, Transaction, transaction
from memtool.text.encoding import with_line_end
from memtool.text.excerpts import one_line
from memtool.text.language import fold
from memtool.text.names import free_path, new_id, slug
from memtool.text.remarks import TAKEN_BACK
from memtool.text.secrets import redact

_TITLES = {
    PERFORMING: "Performing",
    CLAIMS: "Replies with claims that were unmarked or not found",
    STOP: "Calls that a check stopped",
}
_MOST_TEXT = 20_000


@dataclass(frozen=True, kw_only=True)
class Filed(Receipt):
    id: str
    """The event's."""
    path: str
    mode: str
    """Its title."""
    new: bool
    count: int
    """The mode's events of this sort, with this one."""


class Shelf:
    """The modes as they will be with some events added, and the changes that get there."""

    def __init__(self, index: Index, *, download: bool = False) -> None:
        self.index, self.missing, self.download = index, list[str](), download
        self.modes = modes.read_modes(index.catalog(), Reader())
        self._texts: dict[str, str] = {}

    def named(self, name: str) -> Mode | None:
        found = (m for m in self.modes if name in (m.id, m.path) or fold(one_line(name)) == fold(m.title))
        return next(found, None)

    def _holding(self, own_id: str) -> Mode | None:
        return next((mode for mode in self.modes if any(each.id == own_id for each in mode.events)), None)

    def add(self, event: Event, name: str | None = None) -> Mode:
        if known := self._holding(event.id):
            return known
        mode = self._mode_for(event, name)
        self._texts[mode.path] = with_body(self._text(mode.path), modes.render(event), append=True)
        mode.events.append(event)
        return mode

    def _counting(self, event: Event) -> Mode:
        """The file for an event that is only counted."""
        path = modes.counting_path(event)
        for mode in self.modes:
            if mode.path == path or (event.sort == PERFORMING and any(e.sort == PERFORMING for e in mode.events)):
                return mode
        return self._new(path[:-3], _TITLES[event.sort], event)

    def _mode_for(self, event: Event, name: str | None) -> Mode:
        if event.sort != CORRECTION:
            return self._counting(event)
        if name:
            found = self.named(name)
            if found is None and name.endswith(".md"):
                raise MemtoolError("not-found", f"There is no failure mode {name}.", "`memtool register` lists them.")
        else:
            # Another project's words must not come to stand under this mode's title.
            alike = [mode for mode in self.modes if event.audience in (other.audience for other in mode.corrections)]
            vectors = self.index.search().meanings(self.missing, download=self.download) if alike else None
            found = match.mode_for(event.text, alike, vectors)
        title = one_line(name or next(sentences(event.text), (0, event.text))[1], 72)
        return found or self._new(f"{REGISTER}/{slug(title, 'mode')}", title, event)

    def _new(self, stem: str, title: str, first: Event) -> Mode:
        # Not by chance: a proposal is worked out twice, and must come out the same.
        own_id, (folder, _, name) = modes.event_id(title, first.id), stem.rpartition("/")
        path = free_path(self.index.store.root, folder, name, own_id)
        is_reserved = path == modes.PERFORMING_PATH and title != _TITLES[PERFORMING]
        path = f"{stem}-{own_id}.md" if path in self._texts or is_reserved else path
        self._texts[path] = fill("failure-mode.md", {"id": own_id, "title": title})
        self.modes.append(Mode(own_id, path, title, []))
        return self.modes[-1]

    def _text(self, path: str) -> str:
        return self._texts[path] if path in self._texts else self.index.store.read(path).text

    def take(self, own_id: str) -> Event:
        """Remove an event. A mode that this leaves empty goes too, unless the person has written in it."""
        mode = self._holding(own_id)
        if mode is None:
            raise MemtoolError("not-found", f"No event has the id {own_id!r}.", "`memtool register --all` shows ids.")
        document = self.index.store.read(mode.path)
        event = next(each for each in mode.events if each.id == own_id)
        start, stop = event.lines
        start -= not document.lines[start - 1].strip()
        self._texts[mode.path] = "".join(document.lines[:start] + document.lines[stop:])
        mode.events.remove(event)
        return event

    def changes(self) -> list[Change]:
        found = []
        for path, text in self._texts.items():
            before = journal.on_disk(self.index.store, path)
            after = Document.parse(path, before or b"").encoding.encode(text, path)
            found.append(Change(path, before, after if guards.require_readable(path, after).body.strip() else None))
        return found


def _filed(shelf: Shelf, mode: Mode, event: Event, receipt: Receipt) -> Filed:
    alike = sum(each.sort == event.sort for each in mode.events)
    receipt = replace(receipt, missing=[*dict.fromkeys(shelf.missing), *receipt.missing])
    return Filed(id=event.id, path=mode.path, mode=mode.title, new=len(mode.events) == 1, count=alike, **vars(receipt))


def own_words(text: str, what: str) -> str:
    text = "\n".join(line.rstrip() for line in with_line_end(text).strip().split("\n"))
    guards.require_text(text, what)
    guards.require_no_secret(None, text)
    if len(text) > _MOST_TEXT:
        raise MemtoolError("refused", f"The {what} has over {_MOST_TEXT:,} characters.", "Say it in a few sentences.")
    return text


def _filing(event: Event, mode: Mode) -> Operation:
    verb = "correct" if event.sort == CORRECTION else event.sort
    return Operation(verb, PERSON, f"File {event.sort} {event.id} in {mode.path}")


def file_event(index: Index, sort: str, text: str, facts: dict[str, str], name: str | None = None) -> Filed:
    guards.require_no_secret(None, name or "")
    event = Event(new_id(), sort, index.store.clock(), text, {key: value for key, value in facts.items() if value})
    with transaction(index.store) as current:
        shelf = Shelf(index, download=True)
        mode = shelf.add(event, name)
        receipt = current.apply(_filing(event, mode), shelf.changes())
    return _filed(shelf, mode, event, receipt)


def refile(index: Index, own_id: str, name: str) -> Filed:
    guards.require_text(name, "mode's name")
    guards.require_no_secret(None, name)
    with transaction(index.store) as current:
        shelf = Shelf(index)
        event = shelf.take(own_id)
        if event.sort != CORRECTION:
            raise MemtoolError("refused", f"{own_id} is a {event.sort} event.", "Only a correction can be refiled.")
        mode = shelf.add(event, name)
        receipt = current.apply(Operation("refile", PERSON, f"Refile {own_id} in {mode.path}"), shelf.changes())
    return _filed(shelf, mode, event, receipt)


def widen(index: Index, own_id: str) -> Filed:
    """Let a correction reach the agents of every project. It moves to a mode whose title they may all see."""
    with transaction(index.store) as current:
        shelf = Shelf(index)
        event = shelf.take(own_id)
        if event.sort != CORRECTION or event.audience is None:
            why = "reaches every project already" if event.sort == CORRECTION else "is no correction"
            raise MemtoolError("refused", f"{own_id} {why}. Nothing was changed.", "`memtool register --all` shows it.")
        facts = {key: value for key, value in event.facts.items() if key != "project"}
        event = replace(event, facts=facts | {modes.EVERYWHERE: "true"})
        mode = shelf.add(event)
        receipt = current.apply(Operation("widen", PERSON, f"Widen {own_id} to every project"), shelf.changes())
    return _filed(shelf, mode, event, receipt)


def withdraw(index: Index, own_id: str, reason: str) -> Receipt:
    with transaction(index.store) as current:
        shelf = Shelf(index)
        event = shelf.take(own_id)
        return current.apply(Operation("withdraw", PERSON, f"Withdraw {event.sort} {own_id}", reason), shelf.changes())


def withdraw_rewound(current: Transaction, index: Index, log: Document) -> None:
    """Take out the events of those turns of a log that the person has taken back."""
    rewound = [turn for turn in logs.turns(log) if turn.who == TAKEN_BACK]
    ids = {modes.event_id(sort, log.path + turn.event) for turn in rewound for sort in (CORRECTION, PERFORMING)}
    filed = {event.id for mode in Shelf(index).modes for event in mode.events} if ids else set()
    for own_id in sorted(ids & filed):
        shelf = Shelf(index)
        event = shelf.take(own_id)
        _apply(current, Operation("withdraw", PERSON, f"Withdraw {event.sort} {own_id}", "it was taken back"), shelf)


def heard_in(catalog: Catalog, path: str, fresh: set[str]) -> Iterator[Event]:
    """The events in those turns of a log that are still in the spool."""
    log, settings = catalog.store.read(path), catalog.settings
    follows = ""
    for turn in logs.turns(log):
        facts = {"agent": log.by, "project": log.project, "from": f"{path}#{turn.number}"}
        facts = {key: value for key, value in facts.items() if value}
        if turn.event in fresh and turn.who == PERSON:
            said = {
                CORRECTION: cues.correction_in(turn.text),
                PERFORMING: cues.performing_in(turn.text, settings.performing_phrases),
            }
            facts |= {"follows": follows} if follows else {}
            for sort, words in said.items():
                if words:
                    yield Event(modes.event_id(sort, path + turn.event), sort, turn.time, words, facts)
        elif turn.event in fresh and turn.who == log.by and settings.check_claims:
            checked = claims.claims(catalog, Reader(log.by, log.project or None), turn.text)
            failed = [each.status for each in checked.claims]
            facts |= {status.replace("-", " "): str(failed.count(status)) for status in sorted(set(failed))}
            if failed:
                yield Event(modes.event_id(CLAIMS, path + turn.event), CLAIMS, turn.time, "", facts)
        follows = f"{path}#{turn.number}" if turn.who == log.by else follows


def stops_in(places: Sequence[str]) -> Iterator[Event]:
    for place in places:
        if stop := read_disposable(place):
            facts = {key: stop[key] for key in ("agent", "project") if stop[key]}
            time = datetime.fromisoformat(stop["time"]).replace(microsecond=0)
            yield Event(modes.event_id(STOP, os.path.basename(place)), STOP, time, redact(stop["check"]), facts)


def file_heard(current: Transaction, index: Index, events: Sequence[Event]) -> None:
    """The person's words are an act of theirs, which they can undo; counting claims and stops is bookkeeping."""
    for event in (each for each in events if each.sort not in modes.COUNTED):
        shelf = Shelf(index)
        mode = shelf.add(event)
        _apply(current, _filing(event, mode), shelf)
    for sort in modes.COUNTED:
        if counted := [event for event in events if event.sort == sort]:
            shelf = Shelf(index)
            for event in counted:
                shelf.add(event)
            _apply(current, _counting(sort, len(counted)), shelf)


def _counting(sort: str, number: int) -> Operation:
    if sort == STOP:
        return Operation("capture", "memtool", f"Count {count(number, 'stopped call')}")
    return Operation(CLAIMS, "memtool", f"Count claims in {count(number, 'reply', 'replies')}")


def _apply(current: Transaction, operation: Operation, shelf: Shelf) -> None:
    if changes := shelf.changes():
        current.apply(operation, changes)
