"""What a pass does, and when it may run unasked.

A whole pass has the drafter read, so that the ledgers get what it finds, and then brings them and the mnestome up to
date. `status` imports this module, so the steps that are slow to load are imported where they run.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from memtool.errors import MemtoolError, count
from memtool.inbox.inbox import Inbox
from memtool.ledgers import passes
from memtool.ledgers.passes import Consolidated
from memtool.machine.idle import idle_seconds
from memtool.machine.state import read_disposable, write_json
from memtool.readings.results import Read
from memtool.store.store import Store

_LOOK_UP_SECONDS = 1
_LOCK = "consolidate.lock"


@dataclass(frozen=True)
class Schedule:
    finished: datetime | None
    """The end of the last whole pass."""
    asked: datetime | None
    question: str | None
    """The condition that last kept a pass from running: `on`, `running`, `idle` or `interval`."""
    why: str | None


class _Returned(Exception):
    """The person is back, or the watcher is leaving."""


def _never() -> bool:
    return False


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
    for place in (store.state / "fired").glob("*.prompt"):
        if moment := read_disposable(place).get("time"):
            seconds = min(seconds, abs((store.clock() - datetime.fromisoformat(moment)).total_seconds()))
    return f"you had been idle for only {count(int(seconds // 60), 'minute')}" if seconds < needed else ""


def _read(inbox: Inbox, unasked: bool, everything: bool, must_stop: Callable[[], bool]) -> Read:
    from memtool.readings.passes import Asking, read_unread

    return read_unread(inbox.index, Asking(unasked, everything, must_stop))


def _finished(inbox: Inbox, read: Read, ledgers: Consolidated) -> Consolidated:
    """Tend the mnestome, as the last step of a pass, and give the result of all its steps."""
    from memtool.mnestome.upkeep import tend

    readings = replace(read, failed=read.failed or ledgers.readings.failed)
    return replace(ledgers, readings=readings, missing=[*ledgers.missing, *read.missing, *tend(inbox)])


def by_hand(inbox: Inbox, everything: bool) -> Consolidated:
    """A whole pass that the person has asked for. With `everything` the drafter reads beyond the daily cap."""
    store = inbox.index.store
    read = _read(inbox, unasked=False, everything=everything, must_stop=_never)
    with store.locked_if_free(_LOCK) as is_free:
        if not is_free:
            raise MemtoolError("refused", "A pass is running already.", "Try again when it has finished.")
        ledgers = passes.consolidate(inbox)
        _note(store, finished=store.clock().isoformat())
    return _finished(inbox, read, ledgers)


def if_due(inbox: Inbox, must_stop: Callable[[], bool] = _never) -> Consolidated:
    """A whole pass, if four conditions allow it. The cheapest is tested first."""
    store = inbox.index.store
    settings, now, looked = store.settings().consolidation, store.clock(), time.monotonic()

    def no_pass(question: str, why: str) -> Consolidated:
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

    if not settings.on:
        return no_pass("on", "consolidation is off in memtool.yaml")
    with store.locked_if_free(_LOCK) as is_free:
        if not is_free:
            return no_pass("running", "a pass was running")
        if why := presence(store):
            return no_pass("idle", why)
        finished = schedule(store).finished
        # A clock that was set back must not put the next pass off for good.
        if finished and timedelta(0) <= now - finished < timedelta(hours=settings.hours_between):
            return no_pass("interval", f"the last pass finished less than {settings.hours_between:g} hours before")
        read = _read(inbox, unasked=True, everything=True, must_stop=must_stop)
        try:
            ledgers = passes.consolidate(inbox, max(int(settings.new_notes), 1), pause)
        except _Returned:
            return no_pass("idle", "you came back, so the pass gave way")
        _note(store, asked=now.isoformat(), question=None, why=None, finished=store.clock().isoformat())
    return _finished(inbox, read, ledgers)


def catch_up(inbox: Inbox, must_stop: Callable[[], bool] = _never) -> None:
    """The part of a pass that does not wait until the person is away: new uses, and new text but no backlog."""
    from memtool.mnestome.upkeep import tend_unasked

    tend_unasked(inbox)
    # A failure here is the drafter's own, and `status` shows it.
    _read(inbox, unasked=True, everything=False, must_stop=must_stop)


def after_edits(inbox: Inbox, must_stop: Callable[[], bool]) -> None:
    """Bring up to date the ledgers that were edited, or whose sources were."""

    def pause(*_: int) -> None:
        if must_stop():
            raise _Returned

    with inbox.index.store.locked_if_free(_LOCK) as is_free, suppress(_Returned):
        if is_free:
            passes.follow_edits(inbox.index, pause)
