"""When a pass may run unasked: four questions, the cheapest first."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from memtool.errors import MemtoolError, count
from memtool.inbox.inbox import Inbox
from memtool.ledgers import passes
from memtool.ledgers.passes import Consolidated
from memtool.machine.idle import idle_seconds
from memtool.machine.state import names_in, read_disposable, write_json
from memtool.store.store import Store

_LOOK_UP_SECONDS = 1
_LOCK = "consolidate.lock"


@dataclass(frozen=True)
class Schedule:
    finished: datetime | None
    """The end of the last whole pass."""
    asked: datetime | None
    question: str | None
    """Which said no, when they were last asked: `on`, `running`, `idle` or `interval`."""
    why: str | None


class _Returned(Exception):
    pass


def schedule(store: Store) -> Schedule:
    noted = read_disposable(store.state / "consolidation.json")
    finished, asked = (noted.get(key) and datetime.fromisoformat(noted[key]) for key in ("finished", "asked"))
    return Schedule(finished, asked, noted.get("question"), noted.get("why"))


def _note(store: Store, **facts: str | None) -> None:
    place = store.state / "consolidation.json"
    write_json(place, read_disposable(place) | facts, durable=False)


def presence(store: Store) -> str:
    """Why the person counts as present; empty if they do not."""
    needed = store.settings().consolidation.idle_minutes * 60
    if not needed:
        return ""
    seconds = idle_seconds()
    if seconds is None:
        return "no idle probe gave an answer, so you count as present"
    # Someone who works here over SSH moves no mouse.
    for name in (name for name in names_in(store.state / "fired") if name.endswith(".prompt")):
        if moment := read_disposable(store.state / "fired" / name).get("time"):
            seconds = min(seconds, abs((store.clock() - datetime.fromisoformat(moment)).total_seconds()))
    return f"you had been idle for only {count(int(seconds // 60), 'minute')}" if seconds < needed else ""


def by_hand(inbox: Inbox, read: Callable[[], object]) -> Consolidated:
    """`read` has the drafter read, which comes first so that the ledgers get what it finds."""
    read()
    with inbox.index.store.locked_if_free(_LOCK) as is_free:
        if not is_free:
            raise MemtoolError("refused", "A pass is running already.", "Try again when it has finished.")
        done = passes.consolidate(inbox)
        _note(inbox.index.store, finished=inbox.index.store.clock().isoformat())
    return done


def if_due(inbox: Inbox, read: Callable[[], object], must_stop: Callable[[], bool] = lambda: False) -> Consolidated:
    store = inbox.index.store
    wanted, now, looked = store.settings().consolidation, store.clock(), time.monotonic()

    def no(question: str, why: str) -> Consolidated:
        _note(store, asked=now.isoformat(), question=question, why=why)
        return Consolidated(ran=False, missing=[f"No pass: {why}."])

    def pause(*_: int) -> None:
        nonlocal looked
        if must_stop():
            raise _Returned
        if time.monotonic() - looked >= _LOOK_UP_SECONDS:
            if presence(store):
                raise _Returned
            looked = time.monotonic()

    if not wanted.on:
        return no("on", "consolidation is off in memtool.yaml")
    with store.locked_if_free(_LOCK) as is_free:
        if not is_free:
            return no("running", "a pass was running")
        if why := presence(store):
            return no("idle", why)
        finished = schedule(store).finished
        # A clock that was set back must not put the next pass off for good.
        if finished and timedelta(0) <= now - finished < timedelta(hours=wanted.hours_between):
            return no("interval", f"the last pass finished less than {wanted.hours_between:g} hours before")
        read()
        try:
            done = passes.consolidate(inbox, max(int(wanted.new_notes), 1), pause)
        except _Returned:
            return no("idle", "you came back, so the pass gave way")
        _note(store, asked=now.isoformat(), question=None, why=None, finished=store.clock().isoformat())
    return done


def after_edits(inbox: Inbox, must_stop: Callable[[], bool]) -> None:
    """Only the ledgers that were edited, or whose sources were."""

    def pause(*_: int) -> None:
        if must_stop():
            raise _Returned

    with inbox.index.store.locked_if_free(_LOCK) as is_free, suppress(_Returned):
        if is_free:
            passes.follow_edits(inbox.index, pause)
