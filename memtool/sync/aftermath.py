"""What must follow once other work has arrived. It is on record until done, so the next sync finishes it."""

from typing import Any

from memtool.erase import local, rewrite, steps
from memtool.erase.choice import EraseRequest
from memtool.erase.scrub import Scrubber
from memtool.erase.targets import target_from
from memtool.errors import MemtoolError, some
from memtool.git import trees
from memtool.git.run import Git
from memtool.history import past
from memtool.inbox.inbox import Inbox, pending
from memtool.ledgers import passes
from memtool.mnestome import derived, traces
from memtool.search.index import Index
from memtool.store.store import Store
from memtool.sync import conflicts
from memtool.sync.conflicts import Conflict


def note(store: Store, **facts: Any) -> None:
    """Write facts into this machine's record of its syncs. `None` removes one."""
    with store.changing_local("sync") as record:
        for key, value in facts.items():
            if value is None:
                record.pop(key, None)
            else:
                record[key] = value


def finish(inbox: Inbox, missing: list[str]) -> list[str]:
    """Do what is owed, and give the files for which a choice waits."""
    store = inbox.index.store
    owed = store.local("sync").get("owed")
    if not owed:
        return []
    waiting = []
    if trees.is_ancestor(store.git, owed["commit"], "HEAD"):
        if owed.get("erased"):
            owed = _clear_erased(inbox.index, owed, missing)
        # Only whoever merges recomputes, so machines never take turns.
        if owed.get("recompute"):
            choices = [*(Conflict(*stored) for stored in owed.get("choices", ())), *conflicts.copies(store)]
            if choices:
                missing += inbox.offer([conflicts.finding(store, choice) for choice in choices]).missing
            _recompute(inbox, missing)
        if (store.root / "proposals").is_dir():
            findings = (proposal.finding for proposal in pending(inbox.index.catalog()))
            waiting = [finding.refs[0] for finding in findings if finding.kind == "conflict"]
    note(store, owed=None)
    return waiting


def _clear_erased(index: Index, owed: dict[str, Any], missing: list[str]) -> dict[str, Any]:
    """Clear this machine's copies of what another has erased. Gives what is still owed afterwards."""
    store, git = index.store, Git(index.store.root, steps.GIT_SECONDS)
    target = target_from(owed["erased"])
    with store.locked():
        rewrite.purge(store, git)
        local.clear(index, Scrubber(target))
    sizes = trees.sizes(git, [version.blob for version in target.versions])
    if there := {version for version, size in zip(target.versions, sizes, strict=True) if size is not None}:
        others = [name for name in rewrite.refs(git) if name != rewrite.synced_ref(store)]
        if refs := [name for name in others if there.intersection(past.versions_in(git, name, "^HEAD"))]:
            missing.append(f"WARNING: {some(refs)} may still hold what was erased. Delete them.")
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
