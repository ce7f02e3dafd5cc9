"""Naming the drafter, and the person's yes or no to what it may do."""

from memtool.errors import MemtoolError
from memtool.readings.drafter import Drafter, drafter_of
from memtool.store.store import Store


def set_drafter(store: Store, command: str | None, seconds: int | None, lessons: bool | None = None) -> Drafter:
    """An empty command switches it off. Each yes was given to one command, and goes with it."""
    if seconds is not None and seconds < 1:
        raise MemtoolError("usage", f"The time limit is {seconds}.", "Give 1 second or more.")
    with store.changing_local("drafter") as chosen:
        if command is not None:
            if command.strip() != chosen.get("command"):
                chosen |= {"lessons": False, "since": None, "backlog": False}
            chosen["command"] = chosen["named"] = command.strip() or None
        if lessons and not chosen.get("command"):
            raise MemtoolError(
                "refused", "No drafter is set on this machine.", 'Name one: memtool drafter "llm" --lessons'
            )
        chosen |= {} if lessons is None else {"lessons": lessons}
        chosen |= {} if seconds is None else {"seconds": seconds}
    return drafter_of(store)


def allow_background(store: Store) -> Drafter:
    """Record the person's explicit yes to unasked reading."""
    with store.changing_local("drafter") as chosen:
        chosen |= {"named": chosen.get("command"), "since": chosen.get("since") or store.clock().isoformat()}
    return drafter_of(store)


def allow_backlog(store: Store) -> Drafter:
    """Record their separate yes to unasked reading of the backlog."""
    with store.changing_local("drafter") as chosen:
        chosen["backlog"] = True
    return drafter_of(store)
