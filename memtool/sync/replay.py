"""After an erase there are two histories, and merging them would bring the text back.

So the work that only the old one has is made again on top of the new one, without what was erased.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from memtool.erase import tombstones
from memtool.erase.elsewhere import Erasure
from memtool.erase.scrub import DERIVED_FROM_USES, is_text
from memtool.erase.taken import is_rejoined
from memtool.erase.tombstones import Tombstone
from memtool.errors import MemtoolError, some
from memtool.git import trees
from memtool.git.run import Git, as_lines
from memtool.git.trees import Blob, Differences
from memtool.history import past
from memtool.store.operations import OUTSIDE, Operation
from memtool.store.store import Store
from memtool.sync import merge
from memtool.sync.conflicts import Conflict


@dataclass
class Replayed:
    tip: str
    choices: list[Conflict] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Rift:
    erased_here: list[Tombstone]
    """And still in their history."""
    erased_there: list[Tombstone]
    shared: list[str]
    """Commits that both sides had before."""
    left_behind: str | None = None
    """The old history, where plain git has already moved this vault off it."""


def _operations(git: Git, *selection: str) -> dict[str, str]:
    """Each commit with its operation's id, which a rewrite keeps."""
    listed = git.text("log", "--format=%H %(trailers:key=Memtool-Id,valueonly,separator=%x20)", *selection, "--")
    return {words[0]: words[1] for words in map(str.split, listed.splitlines()) if len(words) > 1}


def twins(git: Git, old: str, new: str) -> list[str]:
    """The commits of `old` that `new` has in a rewritten form."""
    only_in_old = _operations(git, old, f"^{new}")
    rewritten = set(_operations(git, new).values()) if only_in_old else set()
    return [commit for commit, operation in only_in_old.items() if operation in rewritten]


def holds_both(git: Git, tip: str) -> bool:
    """Whether a history has both an erased form and the old one."""
    operations = list(_operations(git, tip).values())
    return len(set(operations)) < len(operations) and is_rejoined(past.commits(git, tip))


def are_related(git: Git, one: str, other: str) -> bool:
    """Whether two histories are of one vault. An erase may have rewritten even the first commit."""
    return bool(git.text("merge-base", one, other, ok=(0, 1)) or twins(git, one, other))


def _erased(
    store: Store,
    earlier_tips: list[Any],
    new: str,
    in_new: dict[str, Tombstone],
    old: str,
    in_old: dict[str, Tombstone],
) -> list[Tombstone]:
    """The erases of `new` whose text `old` still has."""
    git = store.git
    unknown = [tombstone for name, tombstone in in_new.items() if name not in in_old]
    dropped = (not trees.is_ancestor(git, tip, new) for tip in earlier_tips if tip)
    if unknown:
        # Two machines may hold the same note in no common commit, as after importing it.
        whole = [tombstone for tombstone in unknown if tombstone.what != "passage"]
        is_rewritten = twins(git, old, new) or any(dropped)
        return unknown if is_rewritten or (whole and Erasure(store, whole, [old], new, []).lives) else []
    return list(in_new.values()) if holds_both(git, old) and not holds_both(git, new) else []


def rift(store: Store, head: str, theirs: str, seen: str | None) -> Rift | None:
    """What one side has erased and the other still has; `None` if nothing, so that the two can be merged."""
    git = store.git
    here, there = tombstones.in_commit(git, head), tombstones.in_commit(git, theirs)
    if not here and not there:
        return None
    earlier_tips = [seen, *(tip for tips in store.local("unpublished").values() for tip in tips.values())]
    if not are_related(git, head, theirs):
        earlier_tips = []
    shared = [tip for tip in dict.fromkeys(earlier_tips) if tip and git.resolve(tip)]
    erased_here = _erased(store, earlier_tips, head, here, theirs, there)
    erased_there = _erased(store, earlier_tips, theirs, there, head, here)
    if erased_here or erased_there:
        return Rift(erased_here, erased_there, shared)
    if seen and seen in shared and not any(trees.is_ancestor(git, seen, tip) for tip in (head, theirs)):
        # `git pull --rebase` has taken the new history, and left the old one's text in this repository.
        earlier = tombstones.in_commit(git, seen)
        if pulled := [tombstone for name, tombstone in there.items() if name in here and name not in earlier]:
            return Rift([], pulled, shared, seen)
    return None


def _suspects(store: Store, erased: str, unaware: str) -> list[str]:
    """The projects with new work in the history `unaware`, of which one may have been erased in the other."""
    git = store.git
    projects = [erase for erase in tombstones.in_commit(git, erased).values() if erase.what == "project"]
    known = tombstones.in_commit(git, unaware) if projects else {}
    unknown = [erase for erase in projects if erase.id not in known]
    if not unknown or not are_related(git, unaware, erased):
        return []
    return Erasure(store, unknown, [unaware], erased, []).suspects()


def require_erased_projects_known(store: Store, head: str, theirs: str) -> None:
    """Refuses if one side has erased a project that the other holds nothing to know by, but may have new work of."""
    if suspects := _suspects(store, erased=theirs, unaware=head):
        message = (
            "A project was erased on another machine, and its tombstone does not say which. "
            f"This machine has unsent work of {some(suspects, 12)}. Nothing was exchanged."
        )
        joining = "--join --publish-erase" if store.local("unpublished") else "--join"
        hint = (
            f"If that is the project: memtool forget --project NAME --erase. To send the rest: memtool sync {joining}"
        )
        raise MemtoolError("refused", message, hint)
    if suspects := _suspects(store, erased=head, unaware=theirs):
        message = (
            "A project was erased here, and its tombstone does not say which. "
            f"Another machine has sent work of {some(suspects, 12)}. Nothing was exchanged."
        )
        hint = (
            "To take that in: memtool sync --join --publish-erase. "
            "Then, if that is the project: memtool forget --project NAME --erase"
        )
        raise MemtoolError("refused", message, hint)


def unpublished() -> MemtoolError:
    hint = "To replace its history, keeping all other work: memtool sync --publish-erase"
    return MemtoolError("refused", "The remote still holds what was erased here. Nothing was exchanged.", hint)


def replay(store: Store, old: str, new: str, shared: list[str], erasure: Erasure) -> Replayed:
    """Make the work of `old` again on top of `new`, which is known to have that of the `shared` commits."""
    git, replayed, scrubber = store.git, Replayed(new), erasure.scrubber
    stops = as_lines(f"^{commit}" for commit in (new, *shared, *twins(git, old, new)))
    for commit in git.run("rev-list", "--reverse", "--topo-order", "--stdin", old, stdin=stops).split():
        facts = git.run("log", "-1", "--format=%P%x00%an%x00%ae%x00%aI%x00%B", commit.decode(), "--")
        parents, *author, message = facts.decode(errors="replace").split("\0")
        base, *merged = parents.split() or [trees.empty(git)]
        if merged and Operation.from_message("", message).name != OUTSIDE:
            # memtool's own merges are made again.
            continue
        changed = trees.differences(git, base, commit.decode())
        for other in merged:
            # What the person wrote to settle a merge is in neither parent.
            against_other = trees.differences(git, other, commit.decode())
            changed = {path: sides for path, sides in changed.items() if path in against_other}
        mine = _cleaned(git, commit.decode(), changed, erasure)
        if (changed or merged) and not mine:
            continue
        outcome = merge.on_top(git, mine, base, replayed.tip)
        message = scrubber.message(message, [path not in mine for path in changed])
        tree = trees.changed(git, replayed.tip, outcome.changes)
        # That it is later than its writing shows every clone that it was made again, on text that its writer never saw.
        when = max(store.clock().astimezone(), datetime.fromisoformat(author[2]) + timedelta(seconds=1))
        replayed.tip = trees.commit(git, tree, [replayed.tip], message.strip() + "\n", when, author)
        replayed.choices += outcome.choices
        replayed.remarks += outcome.remarks
    return replayed


def _cleaned(git: Git, commit: str, changed: Differences, erasure: Erasure) -> Differences:
    """A commit's changes without what was erased."""
    scrubber = erasure.scrubber

    def left_of(path: str, blob: Blob | None, is_erased: bool) -> Blob | None:
        if is_erased:
            return None
        if blob is None or not blob.is_file or not is_text(path):
            return blob
        data = trees.read(git, path, blob) or b""
        left = scrubber.file(path, data)
        if left is None:
            return None
        return blob if left == data else trees.write(git, path, left, blob.mode)

    cleaned: Differences = {}
    for path, (old, new) in changed.items():
        if erasure.target.projects and path in DERIVED_FROM_USES:
            # They tell of the project's uses, and are derived again afterwards.
            continue
        was_erased, is_erased = erasure.takes(commit, path)
        cleaned[scrubber.renamed.get(path, path)] = left_of(path, old, was_erased), left_of(path, new, is_erased)
    return {path: sides for path, sides in cleaned.items() if sides[0] != sides[1]}
