"""How the drafter stands, for `status`. It leaves out the command, which may hold a key."""

from dataclasses import dataclass
from datetime import datetime

from memtool.readings import usage
from memtool.readings.drafter import drafter_of, why_not_unasked
from memtool.store.store import Store


@dataclass(frozen=True)
class DrafterStanding:
    name: str
    reads: bool
    background: bool
    backlog: bool
    stopped: str | None
    """Why it does not read in the background now, though the person has said yes."""
    tokens_unasked: int
    """Today's, on this machine. The cap is on these."""
    tokens_asked: int
    cap: int
    failure: str | None
    failed_at: datetime | None


def standing_of(store: Store) -> DrafterStanding | None:
    """`None` if no drafter is set."""
    drafter, used = drafter_of(store), usage.usage_of(store)
    if not drafter.command:
        return None
    return DrafterStanding(
        name=drafter.name,
        reads=drafter.reads,
        background=drafter.background,
        backlog=drafter.backlog,
        stopped=(drafter.background and why_not_unasked(store)) or None,
        tokens_unasked=used.unasked,
        tokens_asked=used.asked,
        cap=drafter.cap,
        failure=used.failure or None,
        failed_at=used.failed_at,
    )
