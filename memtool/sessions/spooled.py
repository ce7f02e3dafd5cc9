"""Session logs as they will be once the spool is flushed. Until then they are served from it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from memtool.hosts.conversation import Utterance
from memtool.machine import files
from memtool.machine.state import names_in, read_disposable
from memtool.progress import Progress
from memtool.search.index import Index
from memtool.sessions import projects, rewinds, spool
from memtool.sessions.place import Place
from memtool.store import logs
from memtool.store.documents import parsed
from memtool.store.logs import Turn
from memtool.store.shipped import fill
from memtool.store.store import Store
from memtool.text.dates import Clock, system_clock
from memtool.text.remarks import PERSON, PROGRAM, TAKEN_BACK

_SAME_EVENT = timedelta(seconds=30)
"""Within this time, an event without an id that repeats the last one is a hook that fired twice."""
NEW_PART_AFTER = 1024 * 1024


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
    transcripts: tuple[str, ...] = ()
    """The files in which its host has written it down."""
    is_begun: bool = False
    """Whether this part only goes on where the last was full, so that it needs no speech of its own."""

    @property
    def path(self) -> str:
        return part_path(self.stem, self.part)


def part_path(stem: str, part: int) -> str:
    return f"{stem}.md" if part == 1 else f"{stem}-{part}.md"


def session_of(store: Store, key: str) -> Session:
    data = read_disposable(spool.session_file(str(store.state), key))
    cursor = read_disposable(cursor_file(store, key))
    session = Session(
        key=key,
        agent=data.get("agent", "unknown"),
        place=Place(*data.get("place", ())),
        host=data.get("host", {}),
        stem=data.get("log", f"sessions/undated/{key}"),
        part=cursor.get("part", 1),
        seal=cursor.get("seal", ""),
        transcripts=tuple(data.get("transcripts", ())),
    )
    # After its log is forgotten a session goes on in a new part, so that the old one can still be brought back.
    is_gone = session.seal and not (store.root / session.path).exists()
    return replace(session, part=session.part + 1, seal="") if is_gone else session


def cursor_file(store: Store, key: str) -> Path:
    return store.state / "sessions" / f"{key}.mark"


def key_in(path: str) -> str:
    """The session that a log's name stands for."""
    words = path.rpartition("/")[2].rsplit(".", 1)[0].split("-")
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

    @property
    def is_full(self) -> bool:
        return len(self.after or b"") > NEW_PART_AFTER


def extended(store: Store, session: Session, places: list[str], transcript: Sequence[Utterance] = ()) -> list[_Part]:
    """The session's log as it is and with the waiting events, in as many parts as these fill.

    With the turns of its host's `transcript`, the log also learns which prompts were taken back.
    """
    # Events are read before the log: one that a flush has just taken away is then found in the log.
    events = [event for event in map(read_disposable, places) if event]
    parts = []
    while True:
        part, events = _filled(store, session, events, transcript)
        parts.append(part)
        if not events:
            return parts
        session = replace(session, part=session.part + 1, seal="", is_begun=True)


def _filled(
    store: Store, session: Session, events: list[dict[str, Any]], transcript: Sequence[Utterance]
) -> tuple[_Part, list[dict[str, Any]]]:
    """One part, and the events that it has no room for."""
    before = files.read_if_there(store.place(session.path))
    log = parsed(session.path, before) if before else None
    written = list(logs.turns(log)) if log else []
    turns = _with_events(written, events)
    private = spool.private_words(str(store.state), session.key)
    undone = rewinds.taken_back(turns, transcript, private)
    if events and undone:
        events = _with_undoings(events, undone)
        turns = _with_events(written, events)
    is_worth_a_log = session.is_begun or any(turn.speaker not in logs.NOT_SPEECH for turn in turns)
    if len(turns) == len(written) or not is_worth_a_log:
        return _Part(session.part, session.path, before, before, written[-1].seal if written else ""), []
    if before:
        data = bytearray(before)
        # A log that has lost the last seal that was written goes on from that seal, so that the gap shows.
        is_whole = not session.seal or any(turn.seal == session.seal for turn in written)
        seal = written[-1].seal if written and is_whole else session.seal
    else:
        header = {"date": turns[0].time.date().isoformat(), "by": session.agent, "branch": session.place.branch}
        text = fill("session.md", header | {"project": projects.name_of(store, session.place) or ""})
        data, seal = bytearray(text.encode()), logs.first_seal(text)
    # A flush that crashed may have begun the next part already.
    left, may_end = [], store.place(part_path(session.stem, session.part + 1)).exists()
    for turn in turns[len(written) :]:
        if may_end and len(data) > NEW_PART_AFTER:
            left = events[[event["id"] for event in events].index(turn.event) :]
            break
        block, seal = logs.render(turn, seal)
        data += block.encode()
        may_end = True
    return _Part(session.part, session.path, before, bytes(data), seal), left


def _with_undoings(events: list[dict[str, Any]], prompts: list[Turn]) -> list[dict[str, Any]]:
    """The events with one more for each of these prompts, which takes it back. An end stays the last."""
    common = {"who": TAKEN_BACK, "time": events[-1]["time"], "text": "", "named": True}
    added = [common | {"id": spool.key_of(f"{TAKEN_BACK} {turn.event}"), "of": turn.event} for turn in prompts]
    if events[-1]["who"] == logs.END:
        return [*events[:-1], *added, events[-1]]
    return [*events, *added]


def _taken_back_by(event: dict[str, Any], text: str, turns: list[Turn]) -> Turn | None:
    """The standing prompt that an event takes back: the one that it names, or else the last with its words."""
    prompts = (turn for turn in reversed(list(logs.with_rewinds(turns))) if turn.who in (PERSON, PROGRAM))
    return next((turn for turn in prompts if turn.event == event.get("of") or turn.text == text), None)


def _with_events(written: list[Turn], events: list[dict[str, Any]]) -> list[Turn]:
    """A log's turns, followed by those of the events that it lacks."""
    turns, seen = list(written), {turn.event for turn in written}
    for event in events:
        text = "\n".join(line.rstrip() for line in event["text"].split("\n"))
        turn = Turn(0, event["who"], datetime.fromisoformat(event["time"]), text, event["id"])
        if turn.who == TAKEN_BACK:
            prompt = _taken_back_by(event, text, turns)
            if prompt is None:
                continue
            turn = replace(turn, who=logs.INJECTED, text=logs.took_back(prompt))
        last = next(
            (earlier for earlier in reversed(turns) if earlier.who != logs.INJECTED or turn.who == earlier.who), None
        )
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
        """For each log with waiting events, a number that changes with its text."""
        waiting = spool.waiting(str(self.store.state))
        if waiting == self._waiting:
            return self._stamps
        self._logs, stamps = {}, {}
        for key, places in waiting.items():
            session, speech = session_of(self.store, key), set(spool.speech_in(places))
            has_log = (self.store.root / session.path).exists()
            # Tool calls after the last word wait, so that each of them does not have the log indexed anew.
            shown = [place for place in places if place in speech or spool.is_end(place)]
            if not shown or not (speech or has_log):
                continue
            taken = places[: places.index(shown[-1]) + 1]
            for path in paths_of(self.store, session, taken):
                self._logs[path] = session, taken
                stamps[path] = int(spool.key_of(os.path.basename(shown[-1]) + session.seal), 16)
        self._waiting, self._stamps = waiting, stamps
        return stamps

    def read(self, path: str) -> bytes | None:
        parts = extended(self.store, *self._logs[path]) if path in self._logs else []
        return next((part.after for part in parts if part.path == path), None)


def paths_of(store: Store, session: Session, places: list[str]) -> list[str]:
    """The parts that these events go to. Mostly their size shows that one will do, and none need be read."""
    size = 0
    for place in (str(store.root / session.path), *places):
        with suppress(FileNotFoundError):
            size += os.stat(place).st_size
    if 2 * size < NEW_PART_AFTER:
        return [session.path]
    return [part.path for part in extended(store, session, places) if part.after]


def open_index(path: Path, clock: Clock = system_clock, progress: Progress | None = None) -> Index:
    store = Store(path, clock)
    store.unflushed = Spooled(store)
    return Index(store, progress)
