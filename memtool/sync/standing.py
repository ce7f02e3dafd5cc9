"""How this machine stands with its remote, without asking the remote."""

from dataclasses import dataclass
from datetime import datetime

from memtool import status as with_agents
from memtool.search.index import Index
from memtool.store.store import Store
from memtool.sync import remote


@dataclass(frozen=True)
class Standing:
    remote: str
    ahead: int
    behind: int
    """As of the last exchange."""
    synced: datetime | None
    failure: str | None
    """Why the last sync failed, unless one has succeeded since."""
    every_minutes: float | None
    unpublished_erase: bool


@dataclass(frozen=True, kw_only=True)
class Status(with_agents.Status):
    sync: Standing | None
    """`None` until a remote is named on this machine."""


def status(index: Index) -> Status:
    return Status(**vars(with_agents.status(index)), sync=_standing(index.store))


def _standing(store: Store) -> Standing | None:
    if (chosen := remote.chosen(store)) is None:
        return None
    git, noted = store.git, store.local("sync")
    sides = f"HEAD...{chosen.tracking}" if git.resolve(chosen.tracking) else "HEAD"
    counts = [int(number) for number in git.text("rev-list", "--count", "--left-right", sides, "--").split()]
    return Standing(
        remote=chosen.url,
        ahead=counts[0] if "..." in sides else sum(counts),
        behind=counts[1] if "..." in sides else 0,
        synced=datetime.fromisoformat(noted["synced"]) if "synced" in noted else None,
        failure=noted.get("failure"),
        every_minutes=noted.get("every"),
        unpublished_erase=bool(store.local("unpublished")),
    )
