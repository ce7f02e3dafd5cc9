"""How the vault stands."""

from collections import Counter
from dataclasses import dataclass

from memtool.errors import MemtoolError, Problem
from memtool.history import log
from memtool.history.log import LogEntry
from memtool.privacy.check import dead_rules
from memtool.search.index import Index
from memtool.store import aside, journal, uncommitted
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader


@dataclass(frozen=True, kw_only=True)
class Status:
    path: str
    format: int
    memories: int
    by_source: dict[str, int]
    unasked: int
    due: int
    """Promises whose date has come."""
    sources: dict[str, str]
    edited: list[str]
    """Changed outside memtool; the next write commits them."""
    held: list[Problem]
    withheld: dict[str, str]
    """Notes that no agent sees until the person releases them, each with where its text comes from."""
    uncommitted: list[str]
    """Operations that are on disk while git could not commit them."""
    last: LogEntry | None
    passages: int
    embedded: int
    missing: list[str]


def status(index: Index) -> Status:
    store = index.store
    search = index.search()
    catalog = search.catalog
    entries = catalog.visible(Reader(), MEMORY_KINDS)
    indexed = search.state()
    missing = indexed.missing + search.language_advice() + aside.remarks(store)
    missing += map(str, dead_rules(tuple(rule for rule in store.settings().rules if rule.private), catalog.entries))
    waiting = [journal.load(place) for place in journal.waiting(store)]
    if waiting:
        missing.append(f"Not committed yet. {store.local('obstacle').get('why', '')}".strip())
    pending, last = uncommitted.Pending([], [], [], set()), None
    try:
        pending, last = uncommitted.pending(store), next(iter(log.log(store, None, 1, False).entries), None)
        if not waiting:
            uncommitted.require_branch(store)
    except MemtoolError as error:
        missing.append(str(error))
    journalled = {change.path for entry in waiting for change in entry.changes}
    today = store.today().toordinal()
    return Status(
        path=str(store.root),
        format=catalog.settings.format,
        memories=len(entries),
        by_source=dict(Counter(entry.source for entry in entries).most_common()),
        unasked=sum(entry.asked == 0 for entry in entries),
        due=sum(0 < entry.due <= today for entry in catalog.standing(Reader())),
        sources=store.sources(),
        edited=[path for path in pending.paths if path not in journalled],
        held=pending.held,
        withheld=catalog.withheld,
        uncommitted=[entry.operation.summary for entry in waiting],
        last=last,
        passages=indexed.passages,
        embedded=indexed.embedded,
        missing=missing,
    )
