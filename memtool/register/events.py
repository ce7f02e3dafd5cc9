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
from memtool.sessions.private_words import without_spans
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


class Filing:
    """The modes as they will be with some events added, and the changes that get there."""

    def __init__(self, index: Index, *, download: bool = False) -> None:
        self.index, self.missing, self.download = index, list[str](), download
        self.modes = modes.read_modes(index.catalog(), Reader())
        self._texts: dict[str, str] = {}

    def _holding(self, event_id: str) -> Mode | None:
        return next((mode for mode in self.modes if any(event.id == event_id for event in mode.events)), None)

    def add(self, event: Event, name: str | None = None) -> Mode:
        """File an event, unless it is filed already, and give its mode."""
        if mode := self._holding(event.id):
            return mode
        mode = self._mode_for(event, name) if event.sort == CORRECTION else self._counting(event)
        text = self._texts.get(mode.path) or self.index.store.read(mode.path).text
        self._texts[mode.path] = with_body(text, modes.render(event), append=True)
        mode.events.append(event)
        return mode

    def _counting(self, event: Event) -> Mode:
        """The file for an event that is only counted."""
        path = modes.counting_path(event)
        for mode in self.modes:
            # The person may have renamed the file for performing.
            if mode.path == path or any(event.sort == other.sort == PERFORMING for other in mode.events):
                return mode
        return self._new(path[:-3], _TITLES[event.sort], event)

    def _mode_for(self, event: Event, name: str | None) -> Mode:
        """The mode of that name or, without one, the mode that a correction is like. Else a new one."""
        if name:
            key = fold(one_line(name))
            mode = next((mode for mode in self.modes if name in (mode.id, mode.path) or fold(mode.title) == key), None)
            if mode is None and name.endswith(".md"):
                raise MemtoolError("not-found", f"There is no failure mode {name}.", "`memtool register` lists them.")
        else:
            # Another project's words must not come to stand under this mode's title.
            alike = [mode for mode in self.modes if event.audience in (other.audience for other in mode.corrections)]
            vectors = self.index.search().meanings(self.missing, download=self.download) if alike else None
            mode = match.mode_for(event.text, alike, vectors)
        title = one_line(name or next((sentence.text for sentence in sentences(event.text)), event.text), 72)
        return mode or self._new(f"{REGISTER}/{slug(title, 'mode')}", title, event)

    def _new(self, stem: str, title: str, first: Event) -> Mode:
        # Not by chance: a proposal is worked out twice, and must come out the same.
        mode_id = modes.event_id(title, first.id)
        folder, _, name = stem.rpartition("/")
        path = free_path(self.index.store.root, folder, name, mode_id)
        is_reserved = path == modes.PERFORMING_PATH and title != _TITLES[PERFORMING]
        if path in self._texts or is_reserved:
            path = f"{stem}-{mode_id}.md"
        self._texts[path] = fill("failure-mode.md", {"id": mode_id, "title": title})
        self.modes.append(Mode(mode_id, path, title, []))
        return self.modes[-1]

    def take(self, event_id: str) -> Event:
        """Remove an event. A mode that this leaves empty goes too, unless the person has written in it."""
        mode = self._holding(event_id)
        if mode is None:
            raise MemtoolError("not-found", f"No event has the id {event_id!r}.", "`memtool register --all` shows ids.")
        event = next(event for event in mode.events if event.id == event_id)
        self._texts[mode.path] = modes.text_without(self.index.store.read(mode.path), [event])
        mode.events.remove(event)
        return event

    def changes(self) -> list[Change]:
        changes = []
        for path, text in self._texts.items():
            before = journal.on_disk(self.index.store, path)
            after = Document.parse(path, before or b"").encoding.encode(text, path)
            changes.append(Change(path, before, after if guards.require_readable(path, after).body.strip() else None))
        return changes


def _filed(filing: Filing, mode: Mode, event: Event, receipt: Receipt) -> Filed:
    alike = sum(other.sort == event.sort for other in mode.events)
    receipt = replace(receipt, missing=[*dict.fromkeys(filing.missing), *receipt.missing])
    return Filed(id=event.id, path=mode.path, mode=mode.title, new=len(mode.events) == 1, count=alike, **vars(receipt))


def own_words(text: str, what: str) -> str:
    """The person's words as they are filed. Raises if they are empty, too long or hold a secret."""
    text = "\n".join(line.rstrip() for line in without_spans(with_line_end(text)).strip().split("\n"))
    guards.require_text(text, what)
    guards.require_no_secret(None, text)
    if len(text) > _MOST_TEXT:
        raise MemtoolError("refused", f"The {what} has over {_MOST_TEXT:,} characters.", "Say it in a few sentences.")
    return text


def _operation_for(event: Event, mode: Mode) -> Operation:
    verb = "correct" if event.sort == CORRECTION else event.sort
    return Operation(verb, PERSON, f"File {event.sort} {event.id} in {mode.path}")


def file_event(index: Index, sort: str, text: str, facts: dict[str, str], name: str | None = None) -> Filed:
    guards.require_no_secret(None, name or "")
    event = Event(new_id(), sort, index.store.clock(), text, {key: value for key, value in facts.items() if value})
    with transaction(index.store) as current:
        filing = Filing(index, download=True)
        mode = filing.add(event, name)
        receipt = current.apply(_operation_for(event, mode), filing.changes())
    return _filed(filing, mode, event, receipt)


def refile(index: Index, event_id: str, name: str) -> Filed:
    guards.require_text(name, "mode's name")
    guards.require_no_secret(None, name)
    with transaction(index.store) as current:
        filing = Filing(index)
        event = filing.take(event_id)
        if event.sort != CORRECTION:
            raise MemtoolError("refused", f"{event_id} is a {event.sort} event.", "Only a correction can be refiled.")
        mode = filing.add(event, name)
        receipt = current.apply(Operation("refile", PERSON, f"Refile {event_id} in {mode.path}"), filing.changes())
    return _filed(filing, mode, event, receipt)


def widen(index: Index, event_id: str) -> Filed:
    """Let a correction reach the agents of every project. It moves to a mode whose title they may all see."""
    with transaction(index.store) as current:
        filing = Filing(index)
        event = filing.take(event_id)
        if event.sort != CORRECTION or event.audience is None:
            why = "reaches every project already" if event.sort == CORRECTION else "is no correction"
            raise MemtoolError(
                "refused", f"{event_id} {why}. Nothing was changed.", "`memtool register --all` shows it."
            )
        facts = {key: value for key, value in event.facts.items() if key != "project"}
        event = replace(event, facts=facts | {modes.EVERYWHERE: "true"})
        mode = filing.add(event)
        receipt = current.apply(Operation("widen", PERSON, f"Widen {event_id} to every project"), filing.changes())
    return _filed(filing, mode, event, receipt)


def _withdraw(current: Transaction, index: Index, event_id: str, reason: str) -> Receipt:
    filing = Filing(index)
    event = filing.take(event_id)
    return current.apply(Operation("withdraw", PERSON, f"Withdraw {event.sort} {event_id}", reason), filing.changes())


def withdraw(index: Index, event_id: str, reason: str) -> Receipt:
    with transaction(index.store) as current:
        return _withdraw(current, index, event_id, reason)


def withdraw_rewound(current: Transaction, index: Index, log: Document) -> None:
    """Take out the events of those turns of a log that the person has taken back."""
    rewound = [turn for turn in logs.turns(log) if turn.who == TAKEN_BACK]
    ids = {modes.id_in_turn(sort, log.path, turn) for turn in rewound for sort in (CORRECTION, PERFORMING)}
    filed = {event.id for mode in Filing(index).modes for event in mode.events} if ids else set()
    for event_id in sorted(ids & filed):
        _withdraw(current, index, event_id, "it was taken back")


def heard_in(catalog: Catalog, path: str, fresh: set[str]) -> Iterator[Event]:
    """The events in those turns of a log that are still in the spool."""
    log, settings = catalog.store.read(path), catalog.settings
    follows = ""
    for turn in logs.turns(log):
        if turn.event in fresh and turn.who == PERSON:
            if words := cues.correction_in(turn.text):
                yield modes.event_in_turn(CORRECTION, path, turn, words, log.by, log.project, {"follows": follows})
            if words := cues.performing_in(turn.text, settings.performing_phrases):
                yield modes.event_in_turn(PERFORMING, path, turn, words, log.by, log.project, {"follows": follows})
        elif turn.event in fresh and turn.who == log.by and settings.check_claims:
            checked = claims.claims(catalog, Reader(log.by, log.project or None), turn.text)
            if failed := [claim.status for claim in checked.claims]:
                counts = {status.replace("-", " "): str(failed.count(status)) for status in sorted(set(failed))}
                yield modes.event_in_turn(CLAIMS, path, turn, "", log.by, log.project, counts)
        if turn.who == log.by:
            follows = f"{path}#{turn.number}"


def stops_in(places: Sequence[str]) -> Iterator[Event]:
    for place in places:
        if stop := read_disposable(place):
            facts = {key: stop[key] for key in ("agent", "project") if stop[key]}
            time = datetime.fromisoformat(stop["time"]).replace(microsecond=0)
            yield Event(modes.event_id(STOP, os.path.basename(place)), STOP, time, redact(stop["check"]), facts)


def file_heard(current: Transaction, index: Index, events: Sequence[Event]) -> None:
    """File what hooks have heard: the person's words each as an act that they can undo, the rest as bookkeeping."""
    for event in events:
        if event.sort not in modes.COUNTED:
            filing = Filing(index)
            mode = filing.add(event)
            _apply(current, _operation_for(event, mode), filing)
    for sort in modes.COUNTED:
        if counted := [event for event in events if event.sort == sort]:
            filing = Filing(index)
            for event in counted:
                filing.add(event)
            _apply(current, _counting(sort, len(counted)), filing)


def _counting(sort: str, number: int) -> Operation:
    if sort == STOP:
        return Operation("capture", "memtool", f"Count {count(number, 'stopped call')}")
    return Operation(CLAIMS, "memtool", f"Count claims in {count(number, 'reply', 'replies')}")


def _apply(current: Transaction, operation: Operation, filing: Filing) -> None:
    if changes := filing.changes():
        current.apply(operation, changes)
