"""Flushing the spool: into session logs, the register and the log of uses."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtool.errors import count
from memtool.machine.state import names_in, read_disposable, write_json
from memtool.search.index import Index
from memtool.sessions import projects, rewinds, spool, stops
from memtool.sessions.spooled import cursor_file, extended, paths_of, session_of
from memtool.store import logs
from memtool.store.change import Change
from memtool.store.documents import parsed
from memtool.store.operations import Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction

if TYPE_CHECKING:
    from memtool.register.modes import Event

_KEPT_SECONDS = 90 * 86400


def _uses(path: str, before: bytes | None, after: bytes) -> list[dict[str, Any]]:
    """The uses of tools in the turns that a log has gained."""
    from memtool.mnestome import log_uses

    log, earlier = parsed(path, after), parsed(path, before or b"")
    if log is None or earlier is None:
        return []
    return list(log_uses.uses_in(list(logs.turns(log)), len(list(logs.turns(earlier))), path, log.by, log.project))


def turns_so_far(store: Store, key: str) -> list[logs.Turn]:
    """The turns in the last part of a running session's log, with its latest calls, which no index shows yet."""
    part = extended(store, session_of(store, key), spool.waiting(str(store.state)).get(key, []))[-1]
    log = parsed(part.path, part.after or b"")
    return list(logs.turns(log)) if log else []


def unfiled(index: Index, waiting: dict[str, list[str]] | None = None) -> "list[Event]":
    """The register's events that are still in the spool: in all of it, or in `waiting`."""
    from memtool.register import cues, events

    store = index.store
    unfiled_events: list[Event] = []
    if waiting is None:
        waiting = spool.waiting(str(store.state))
        unfiled_events += events.stops_in(stops.waiting(str(store.state)))
    settings = store.settings()
    for key, places in waiting.items():
        speech = filter(None, map(read_disposable, spool.speech_in(places)))
        of_note = {turn["id"] for turn in speech if cues.is_of_note(turn["who"], turn["text"], settings)}
        if not of_note:
            continue
        catalog = index.catalog()
        for path in paths_of(store, session_of(store, key), places):
            if path in catalog.entries:
                unfiled_events += events.heard_in(catalog, path, of_note)
    return unfiled_events


def flush(index: Index, everything: bool = False, key: str = "") -> Receipt:
    """Write the sessions that are due, or named by `key`, in one commit. After a crash nothing is written twice."""
    store = index.store
    state = str(store.state)

    def due() -> dict[str, list[str]]:
        waiting, now = spool.waiting(state).items(), store.clock()
        return {
            session_key: places
            for session_key, places in waiting
            if everything or session_key == key or spool.is_due(state, session_key, places, now)
        }

    if not due() and not (everything and stops.waiting(state)):
        return Receipt()
    from memtool.mnestome import uses
    from memtool.register import events

    # Reading a long transcript takes seconds, for which no other writer should wait.
    sessions = {session_key: session_of(store, session_key) for session_key in due()}
    transcripts = {
        session_key: rewinds.transcript_turns(session.agent, session.transcripts)
        for session_key, session in sessions.items()
    }
    with transaction(store) as current:
        taken, stopped = due(), stops.waiting(state)
        changes, cursors, used = [], {}, []
        events.file_heard(current, index, [*unfiled(index, taken), *events.stops_in(stopped)])
        for place in stopped:
            Path(place).unlink(missing_ok=True)
        for session_key, places in taken.items():
            session = session_of(store, session_key)
            if spool.speech_in(places):
                projects.register(current, session.place, session.agent)
            for part in extended(store, session, places, transcripts.get(session_key, ())):
                if part.after and part.after != part.before:
                    changes.append(Change(part.path, part.before, part.after))
                    if log := parsed(part.path, part.after):
                        events.withdraw_rewound(current, index, log)
                    used += _uses(part.path, part.before, part.after)
                if part.is_full:
                    cursors[session_key] = {"part": part.number + 1, "seal": ""}
                else:
                    cursors[session_key] = {"part": part.number, "seal": part.seal}
        summary = f"Capture {changes[0].path if len(changes) == 1 else count(len(changes), 'log')}"
        if used:
            changes += uses.appending(store, used)
        receipt = current.apply(Operation("capture", "memtool", summary), changes) if changes else Receipt()
        for session_key, places in taken.items():
            for place in places:
                Path(place).unlink(missing_ok=True)
            write_json(cursor_file(store, session_key), cursors[session_key])
            with suppress(OSError):
                os.rmdir(os.path.dirname(places[0]))
    _forget_old_sessions(store)
    return receipt


def _forget_old_sessions(store: Store) -> None:
    """Remove this machine's records of the sessions that have long been quiet. Their logs stay."""
    folder = store.state / "sessions"
    with suppress(OSError):
        names = names_in(folder)
        recent = {Path(name).stem for name in names if time.time() - (folder / name).stat().st_mtime < _KEPT_SECONDS}
        for name in names:
            if Path(name).stem not in recent and not (store.state / "spool" / Path(name).stem).exists():
                (folder / name).unlink()
        for key in set(names_in(store.state / "owed")) - recent:
            if time.time() - (store.state / "owed" / key).stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(store.state / "owed" / key)
