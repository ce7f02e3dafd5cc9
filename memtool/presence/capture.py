"""From the spool into session logs. Until then the same text is served from the spool."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from memtool.presence import projects, spool
from memtool.presence.place import Place
from memtool.recall.catalog import Progress
from memtool.recall.index import Index
from memtool.store import files, logs
from memtool.store.dates import Clock, system_clock
from memtool.store.documents import Document
from memtool.store.errors import Unreadable, count
from memtool.store.journal import Change
from memtool.store.logs import Turn
from memtool.store.machine import names_in, read_disposable, write_json
from memtool.store.operations import Operation
from memtool.store.shipped import fill
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction

if TYPE_CHECKING:
    from memtool.presence.register.modes import Event

_SAME_EVENT = timedelta(seconds=30)
"""Within this time, an event without an id that repeats the last one is a hook that fired twice."""
_NEW_PART_AFTER = 1024 * 1024
_KEPT_SECONDS = 90 * 86400


@dataclass(frozen=True)
class Session:
    """What this machine knows of a session."""

    key: str
    agent: str
    place: Place
    host: dict[str, Any]
    stem: str
    part: int
    seal: str
    """The last seal that was written, so that a log cut short or resealed by hand shows at the next turn."""

    is_begun: bool = False
    """Whether this part only goes on where the last was full, so that it needs no speech of its own."""

    @property
    def path(self) -> str:
        return f"{self.stem}.md" if self.part == 1 else f"{self.stem}-{self.part}.md"


def session_of(store: Store, key: str) -> Session:
    data = read_disposable(spool.session_file(str(store.state), key))
    mark = read_disposable(_mark_file(store, key))
    session = Session(
        key=key,
        agent=data.get("agent", "unknown"),
        place=Place(*data.get("place", ())),
        host=data.get("host", {}),
        stem=data.get("log", f"sessions/undated/{key}"),
        part=mark.get("part", 1),
        seal=mark.get("seal", ""),
    )
    # After its log is forgotten a session goes on in a new part, so that the old one can still be brought back.
    is_gone = session.seal and not (store.root / session.path).exists()
    return replace(session, part=session.part + 1, seal="") if is_gone else session


def _mark_file(store: Store, key: str) -> Path:
    return store.state / "sessions" / f"{key}.mark"


def key_in(path: str) -> str:
    """The session that a log's name stands for."""
    words = Path(path).stem.split("-")
    return words[-1] if len(words[-1]) >= 10 else words[max(len(words) - 2, 0)]


def last_event(store: Store, key: str) -> datetime | None:
    folder = store.state / "spool" / key
    moment = next((read_disposable(folder / name).get("time") for name in names_in(folder)[-1:]), None)
    return datetime.fromisoformat(moment) if moment else None


class _Part(NamedTuple):
    number: int
    path: str
    before: bytes | None
    after: bytes | None
    seal: str


def _extended(store: Store, session: Session, places: list[str]) -> list[_Part]:
    """The session's log as it is and with the waiting events, in as many parts as these fill."""
    # Events are read before the log: one that a flush has just taken away is then found in the log.
    events = [event for event in map(read_disposable, places) if event]
    parts = []
    while True:
        part, events = _filled(store, session, events)
        parts.append(part)
        if not events:
            return parts
        session = replace(session, part=session.part + 1, seal="", is_begun=True)


def _filled(store: Store, session: Session, events: list[dict[str, Any]]) -> tuple[_Part, list[dict[str, Any]]]:
    """One part, and the events that it has no room for."""
    before = files.read_if_there(store.place(session.path))
    try:
        written = list(logs.turns(Document.parse(session.path, before))) if before else []
    except Unreadable:
        written = []
    turns = _with_events(written, events)
    if len(turns) == len(written) or (not session.is_begun and all(turn.who in logs.NOT_SPEECH for turn in turns)):
        return _Part(session.part, session.path, before, before, written[-1].seal if written else ""), []
    if before:
        data = bytearray(before)
        seal = written[-1].seal if written and session.seal in ("", *(t.seal for t in written)) else session.seal
    else:
        header = {"date": turns[0].time.date().isoformat(), "by": session.agent, "branch": session.place.branch}
        text = fill("session.md", header | {"project": projects.name_of(store, session.place) or ""})
        data, seal = bytearray(text.encode()), logs.first_seal(text)
    # A flush that crashed may have begun the next part already.
    left, may_end = [], store.place(replace(session, part=session.part + 1).path).exists()
    for turn in turns[len(written) :]:
        if may_end and len(data) > _NEW_PART_AFTER:
            left = events[[event["id"] for event in events].index(turn.event) :]
            break
        block, seal = logs.render(turn, seal)
        data += block.encode()
        may_end = True
    return _Part(session.part, session.path, before, bytes(data), seal), left


def _with_events(written: list[Turn], events: list[dict[str, Any]]) -> list[Turn]:
    turns, seen = list(written), {turn.event for turn in written}
    for event in events:
        text = "\n".join(line.rstrip() for line in event["text"].split("\n"))
        turn = Turn(0, event["who"], datetime.fromisoformat(event["time"]), text, event["id"])
        last = next((each for each in reversed(turns) if each.who != logs.INJECTED or turn.who == each.who), None)
        repeats = last and (last.who, last.text) == (turn.who, text) and abs(turn.time - last.time) < _SAME_EVENT
        if turn.event not in seen and (event["named"] or not repeats):
            turns.append(replace(turn, number=turns[-1].number + 1 if turns else 1))
        seen.add(turn.event)
    return turns


class Spooled:
    """The logs as they will be once flushed."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self._logs: dict[str, tuple[Session, list[str]]] = {}
        self._waiting: dict[str, list[str]] = {}
        self._stamps: dict[str, int] = {}

    def stamps(self) -> dict[str, int]:
        waiting = spool.waiting(str(self.store.state))
        if waiting == self._waiting:
            return self._stamps
        self._logs, stamps = {}, {}
        for key, places in waiting.items():
            session, speech = session_of(self.store, key), set(spool.speech_in(places))
            has_log = (self.store.root / session.path).exists()
            # Tool calls after the last word wait, so that each of them does not have the log indexed anew.
            if shown := [place for place in places if place in speech or (spool.is_end(place) and (speech or has_log))]:
                taken = places[: places.index(shown[-1]) + 1]
                for path in _paths(self.store, session, taken):
                    self._logs[path] = session, taken
                    stamps[path] = int(spool.key_of(os.path.basename(shown[-1]) + session.seal), 16)
        self._waiting, self._stamps = waiting, stamps
        return stamps

    def read(self, path: str) -> bytes | None:
        parts = _extended(self.store, *self._logs[path]) if path in self._logs else []
        return next((part.after for part in parts if part.path == path), None)


def _paths(store: Store, session: Session, places: list[str]) -> list[str]:
    """The parts that these events go to. Mostly their size shows that one will do, and none need be read."""
    size = 0
    for place in (str(store.root / session.path), *places):
        with suppress(FileNotFoundError):
            size += os.stat(place).st_size
    if 2 * size < _NEW_PART_AFTER:
        return [session.path]
    return [part.path for part in _extended(store, session, places) if part.after]


def open_index(path: Path, clock: Clock = system_clock, progress: Progress | None = None) -> Index:
    store = Store(path, clock)
    store.unflushed = Spooled(store)
    return Index(store, progress)


def _uses(path: str, before: bytes | None, after: bytes) -> list[dict[str, Any]]:
    from memtool.mnestome import observing

    try:
        log, known = Document.parse(path, after), len(list(logs.turns(Document.parse(path, before or b""))))
    except Unreadable:
        return []
    return list(observing.uses_in(list(logs.turns(log)), known, path, log.by, log.project))


def last_tool(store: Store, key: str) -> str | None:
    """The executor that a running session called last."""
    from memtool.mnestome import observing

    calls = [place for place in spool.waiting(str(store.state)).get(key, ()) if place.endswith(".tool")]
    named = (observing.executors_in(read_disposable(place).get("text", "")) for place in reversed(calls[-20:]))
    return next((names[-1] for names in named if names), None)


def unfiled(index: Index, waiting: dict[str, list[str]]) -> "list[Event]":
    """What the register is owed by turns that are still in the spool."""
    from memtool.presence.register import filing, markers

    store, found = index.store, list["Event"]()
    settings = store.settings()
    for key, places in waiting.items():
        said = [event for event in map(read_disposable, spool.speech_in(places)) if event]
        if fresh := {event["id"] for event in said if markers.is_of_note(event["who"], event["text"], settings)}:
            catalog = index.catalog()
            for path in _paths(store, session_of(store, key), places):
                found += filing.heard_in(catalog, path, fresh) if path in catalog.entries else ()
    return found


def flush(index: Index, everything: bool = False, key: str = "") -> Receipt:
    """One commit for the sessions that are due, or named by `key`. Repeating it after a crash writes nothing twice."""
    store = index.store
    state = str(store.state)

    def due() -> dict[str, list[str]]:
        found, now = spool.waiting(state).items(), store.clock()
        return {
            own: places for own, places in found if everything or own == key or spool.is_due(state, own, places, now)
        }

    if not due():
        return Receipt()
    from memtool.mnestome import uses
    from memtool.presence.register import filing

    with transaction(store) as current:
        taken, changes, marks, used = due(), [], {}, list[dict[str, Any]]()
        filing.file_heard(current, index, unfiled(index, taken))
        for own, places in taken.items():
            session = session_of(store, own)
            if spool.speech_in(places):
                projects.register(current, session.place, session.agent)
            for part in _extended(store, session, places):
                if part.after and part.after != part.before:
                    changes.append(Change(part.path, part.before, part.after))
                    used += _uses(part.path, part.before, part.after)
                is_full = len(part.after or b"") > _NEW_PART_AFTER
                marks[own] = {"part": part.number + is_full, "seal": "" if is_full else part.seal}
        summary = f"Capture {changes[0].path if len(changes) == 1 else count(len(changes), 'log')}"
        changes += uses.appending(store, used) if used else []
        receipt = current.apply(Operation("capture", "memtool", summary), changes) if changes else Receipt()
        for own, places in taken.items():
            for place in places:
                Path(place).unlink(missing_ok=True)
            write_json(_mark_file(store, own), marks[own])
            with suppress(OSError):
                os.rmdir(os.path.dirname(places[0]))
    _forget_old_sessions(store)
    return receipt


def _forget_old_sessions(store: Store) -> None:
    folder = store.state / "sessions"
    with suppress(OSError):
        names = names_in(folder)
        recent = {Path(name).stem for name in names if time.time() - (folder / name).stat().st_mtime < _KEPT_SECONDS}
        for name in names:
            if Path(name).stem not in recent and not (store.state / "spool" / Path(name).stem).exists():
                (folder / name).unlink()
