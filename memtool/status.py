"""How the vault stands with its agents."""

from dataclasses import dataclass
from datetime import datetime

from memtool.briefing.wake import charter_changes
from memtool.inbox import inbox
from memtool.ledgers.schedule import Schedule, schedule
from memtool.machine.locate import user_file
from memtool.machine.state import names_in, read_disposable
from memtool.memories import status as of_memories
from memtool.search.index import Index
from memtool.sessions import consent, spool

_FAILURE_DAYS = 7


@dataclass(frozen=True)
class Agent:
    name: str
    share: str
    connected: bool
    """False for one that runs hooks without `connect` having set them up."""
    has_hooks: bool
    fired: dict[str, datetime]
    """When each kind of hook last ran."""


@dataclass(frozen=True)
class HookFailure:
    time: datetime
    host: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Status(of_memories.Status):
    agents: list[Agent]
    capture: str
    spooled: int
    """Events that wait for their capture commit."""
    hook_failures: list[HookFailure]
    proposals: int
    """Those that wait in the inbox."""
    ledgers: int
    consolidation: Schedule


def hook_failures(folder: str | None, now: datetime) -> list[HookFailure]:
    """The vault's own, and those of hooks that could not reach a vault. Newest first."""
    places = [user_file("hook-failures"), *([f"{folder}/hook-failures.json"] if folder else [])]
    found = [
        HookFailure(datetime.fromisoformat(time), host, reason)
        for place in places
        for time, host, reason in read_disposable(place).get("failures", [])
    ]
    return sorted((each for each in found if (now - each.time).days < _FAILURE_DAYS), key=lambda each: each.time)[::-1]


def status(index: Index) -> Status:
    store = index.store
    chosen = consent.choices(str(store.state))
    fired: dict[str, dict[str, datetime]] = {}
    for name in names_in(store.state / "fired"):
        if moment := read_disposable(store.state / "fired" / name).get("time"):
            host, _, kind = name.partition(".")
            fired.setdefault(host, {})[kind] = datetime.fromisoformat(moment)
    agents = [
        Agent(name, own.get("share", "all"), bool(own), own.get("hooks", True), fired.get(name, {}))
        for name in sorted({*chosen["agents"], *fired})
        if (own := chosen["agents"].get(name, {})).get("share") != "none"
    ]
    found = of_memories.status(index)
    found.missing.extend(charter_changes(store))
    if (store.state / "erasing.json").exists():
        found.missing.append("An erase was interrupted; `memtool forget --erase` finishes it.")
    return Status(
        **vars(found),
        proposals=len(inbox.pending_paths(index.catalog())),
        ledgers=sum(entry.kind == "ledger" for entry in index.catalog().entries.values()),
        consolidation=schedule(store),
        agents=agents,
        capture=chosen["capture"],
        spooled=sum(map(len, spool.waiting(str(store.state)).values())),
        hook_failures=hook_failures(str(store.state), store.clock()),
    )
