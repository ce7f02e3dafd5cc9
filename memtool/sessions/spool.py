"""Where events wait until they are flushed into a log: one file each, so no lock is needed and none is torn.

Hooks import this, so it loads next to nothing.
"""

import hashlib
import os
import re
import time
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from memtool.machine.state import names_in, read_disposable, write_json
from memtool.sessions.consent import Visit
from memtool.sessions.place import Place
from memtool.sessions.private_words import PrivateWords
from memtool.sessions.process import host_process, is_running
from memtool.sessions.turns import as_logged

_FLUSH_AFTER = timedelta(hours=1)
_WRITTEN = count()
"""The clock of Windows stands still for 15 ms, in which one hook may write several turns."""


def key_of(session_id: str) -> str:
    return hashlib.sha256(session_id.encode(errors="replace")).hexdigest()[:10]


def session_key(session: str, place: Place) -> str:
    return key_of(session + "".join(place.identifiers[:1]))


def session_file(state: str, key: str) -> str:
    return os.path.join(state, "sessions", f"{key}.json")


def begin(visit: Visit, key: str, when: datetime, anew: bool = False) -> dict[str, Any]:
    """A session's record, made if need be. Its first event fixes its log and its project; `anew` notes a resume."""
    place = session_file(visit.state, key)
    session = read_disposable(place)
    if anew or not session:
        name = re.sub(r"[^a-z0-9]+", "-", visit.agent.lower())
        first = {"log": f"sessions/{when:%Y/%m/%d-%H%M}-{name}-{key}", "agent": visit.agent, "place": visit.place}
        session = first | session | {"host": host_process()}
        write_json(place, session)
    return session


def note_transcript(visit: Visit, key: str, when: datetime, transcript: str) -> None:
    """Keep where the host writes this session down, so that a flush can see what was taken back."""
    if visit.capture != "on":
        return
    session = begin(visit, key, when)
    transcripts = session.get("transcripts", [])
    if transcript not in transcripts:
        write_json(session_file(visit.state, key), session | {"transcripts": [*transcripts, transcript]})


def _private_file(state: str, key: str) -> str:
    return os.path.join(state, "sessions", f"{key}.private")


def has_private_words(state: str) -> bool:
    """Whether any recent session has had a private span."""
    return any(name.endswith(".private") for name in names_in(os.path.join(state, "sessions")))


def private_words(state: str, key: str) -> PrivateWords:
    return PrivateWords(read_disposable(_private_file(state, key)).get("digests", ()))


def private_words_of_caller(visit: Visit, key: str) -> PrivateWords:
    """The words of that session, and of the agent's others that are running in the project. A tool call names none."""
    folder, private = os.path.join(visit.state, "sessions"), private_words(visit.state, key)
    for stored in (read_disposable(f"{folder}/{name}") for name in names_in(folder) if name.endswith(".private")):
        if stored.get("at") == [visit.agent, visit.place.root] and is_running(stored["host"]) is not False:
            private.digests.update(stored["digests"])
    return private


def _learn_private_words(visit: Visit, key: str, who: str, text: str) -> PrivateWords:
    """A session's private words with those of this turn. They are kept as digests, with where the session runs."""
    stored = read_disposable(_private_file(visit.state, key))
    private = PrivateWords(stored.get("digests", ()))
    private.learn(who, text)
    if private.digests:
        at = None if who == "end" else [visit.agent, visit.place.root]
        updated = {"digests": sorted(private.digests), "at": at, "host": host_process()}
        if updated != stored:
            write_json(_private_file(visit.state, key), updated)
    return private


def _unlogged_file(state: str, host: str, session: str) -> str:
    return os.path.join(state, "unlogged", key_of(f"{host} {session}"))


def note_unlogged(state: str, host: str, session: str) -> None:
    """Keep that the person wanted no log of a session, so that no import brings it in."""
    if not was_unlogged(state, host, session):
        write_json(_unlogged_file(state, host, session), {})


def was_unlogged(state: str, host: str, session: str) -> bool:
    return os.path.exists(_unlogged_file(state, host, session))


def record(visit: Visit, key: str, when: datetime, who: str, text: str, host_id: str = "") -> None:
    """Put a turn into the spool, without its secrets and private words."""
    # Also while nothing is logged, since the agent can still save what it was told.
    private = _learn_private_words(visit, key, who, text)
    # An end holds no words, and a session that was logged before a pause still needs it.
    if visit.capture != "on" and (who != "end" or not os.path.exists(session_file(visit.state, key))):
        return
    session, branch = begin(visit, key, when), visit.place.branch
    if branch and branch != session.get("branch", Place(*session["place"]).branch) and visit.capture == "on":
        write_json(session_file(visit.state, key), session | {"branch": branch})
        record(visit, key, when, "branch", branch)
    logged = private.hidden_in_turn(who, as_logged(text))
    name = f"{time.time_ns():020}-{os.getpid()}-{next(_WRITTEN):06}"
    event_id = key_of(f"{who} {host_id or name} {logged}")
    event = {"who": who, "time": when.isoformat(), "text": logged, "id": event_id, "named": bool(host_id)}
    sort = who if who in ("tool", "memtool", "branch", "end") else "speech"
    place = os.path.join(visit.state, "spool", key, f"{name}.{sort}")
    try:
        write_json(place, event)
    except FileNotFoundError:
        # A flush has just removed the empty folder.
        write_json(place, event)


def waiting(state: str) -> dict[str, list[str]]:
    """Each session's event files, oldest first."""
    folder = os.path.join(state, "spool")
    files = {key: names_in(os.path.join(folder, key)) for key in names_in(folder)}
    return {key: [f"{folder}{os.sep}{key}{os.sep}{name}" for name in names] for key, names in files.items() if names}


def speech_in(places: list[str]) -> list[str]:
    return [place for place in places if place.endswith(".speech")]


def is_end(place: str) -> bool:
    return place.endswith(".end")


def is_due(state: str, key: str, places: list[str], when: datetime) -> bool:
    """Whether to flush a session: when it is over, and once an hour until then."""
    oldest = read_disposable(places[0]).get("time")
    return (
        is_end(places[-1])
        or not oldest
        or when - datetime.fromisoformat(oldest) >= _FLUSH_AFTER
        or is_running(read_disposable(session_file(state, key)).get("host", {})) is False
    )
