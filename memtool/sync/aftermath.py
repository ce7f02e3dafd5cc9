"""What must follow once other work has arrived. It is on record until done, so the next sync finishes it."""

from collections.abc import Mapping
from typing import Any

from memtool.erase import local, rescue, rewrite, steps
from memtool.erase.choice import EraseRequest
from memtool.erase.scrub import Scrubber
from memtool.erase.targets import target_from
from memtool.errors import MemtoolError, some
from memtool.git import trees
from memtool.git.run import Git
from memtool.inbox.inbox import Inbox, pending
from memtool.ledgers import passes
from memtool.mnestome import derived, traces
from memtool.search.index import Index
from memtool.store.store import Store
from memtool.sync import conflicts
from memtool.sync.conflicts import Conflict


def note(store: Store, **facts: Any) -> None:
    """In this machine's record of its syncs. `None` removes a fact."""
    with store.changing_local("sync") as noted:
        noted |= facts
        for key in (key for key, value in facts.items() if value is None):
            del noted[key]


def owe(store: Store, commit: str, left: Mapping[str, object]) -> None:
    note(store, owed={"commit": commit, **left})


def finish(inbox: Inbox, missing: list[str]) -> list[str]:
    """Returns the files for which a choice waits. Only whoever merges recomputes, so machines never take turns."""
    store = inbox.index.store
    if not (owed := store.local("sync").get("owed")):
        return []
    found = []
    if trees.is_ancestor(store.git, owed["commit"], "HEAD"):
        if owed.get("erased"):
            owed = _clear_erased(inbox.index, owed, missing)
        choices = [Conflict(*each) for each in owed.get("choices", ())] + list(conflicts.copies(store))
        if choices and owed.get("recompute"):
            missing += inbox.offer([conflicts.finding(store, each) for each in choices]).missing
        if owed.get("recompute"):
            _recompute(inbox, missing)
        if (store.root / "proposals").is_dir():
            found = [each.finding.refs[0] for each in pending(inbox.index.catalog()) if each.finding.kind == "conflict"]
    note(store, owed=None)
    return found


def _clear_erased(index: Index, owed: dict[str, Any], missing: list[str]) -> dict[str, Any]:
    store, git = index.store, Git(index.store.root, steps.GIT_SECONDS)
    target = target_from(owed["erased"])
    with store.locked():
        rewrite.purge(store, git)
        local.clear(index, Scrubber(target))
    sizes = trees.sizes(git, [version.blob for version in target.versions])
    if there := {version for version, size in zip(target.versions, sizes, strict=True) if size is not None}:
        others = [name for name in rewrite.refs(git) if name != rewrite.synced_ref(store)]
        refs = [name for name in others if there & rescue.versions_in(git, name, "^HEAD").keys()]
        missing += [f"WARNING: {some(refs)} may still hold what was erased. Delete them."] if refs else []
    left = {key: value for key, value in owed.items() if key not in ("erased", "again")}
    if again := owed.get("again"):
        store.save_local("erasing", again)
        steps.erase(index, EraseRequest(), "")
        left |= {"commit": git.head(), "recompute": True}
    note(store, owed=left)
    return left


def _recompute(inbox: Inbox, missing: list[str]) -> None:
    store = inbox.index.store
    try:
        if (store.root / "ledgers").is_dir():
            missing += passes.derive(inbox.index).missing
        missing += derived.derive(store, with_traces=(store.root / traces.PATH).exists()).missing
    except MemtoolError as error:
        missing.append(f"Derived files are behind. {error}")
