"""Moving the branch to a commit that was made beside it, as one transaction."""

from memtool.errors import MemtoolError, some
from memtool.git import trees
from memtool.machine import files
from memtool.store import journal, uncommitted
from memtool.store.change import Change
from memtool.store.commits import arrive
from memtool.store.operations import Operation
from memtool.store.store import Store
from memtool.store.transaction import Transaction


def _changes(store: Store, target: str, differing: trees.Differences, links: list[str]) -> list[Change]:
    plain = [path for path, sides in differing.items() if any(blob and blob.is_file for blob in sides)]
    linked = {path for path in plain if any(f"{path}/".startswith(f"{link}/") for link in links)}
    after = store.git.contents(target, [path for path, (_, new) in differing.items() if new and new.is_file])
    changes = [
        Change(
            path,
            None if path in linked else journal.on_disk(store, path),
            after.get(path),
            executable=trees.is_executable(differing[path][1]),
        )
        for path in plain
    ]
    return uncommitted.with_checkouts_ends(store, changes)


def advance(current: Transaction, head: str, target: str, operation: Operation) -> list[Change]:
    """Move the branch and the files to `target`. Raises the code `changed` if either moved meanwhile: try again."""
    store, git = current.store, current.store.git
    differing = trees.differences(git, head, target)
    if held := [current.held[path] for path in differing if path in current.held]:
        message = f"A file that is kept out of commits was also changed elsewhere. Nothing was changed. {held[0]}"
        raise MemtoolError("secret", message, "Then sync again.")
    moved = MemtoolError("changed", "The vault changed during the sync.", "Sync again.")
    if git.changed_paths().keys() & differing.keys() or git.head() != head:
        raise moved
    # A link holds no text and the journal has no place for one. So old ones go first, and git makes the new ones last.
    links = [path for path, (old, _) in differing.items() if old and (store.root / path).is_symlink()]
    changes = _changes(store, target, differing, links)
    replaced = [change.path for change in changes if change.before not in (None, change.after)]
    if overwritten := uncommitted.unsaved(store, replaced) or _in_a_links_way(store, differing):
        message = f"This would overwrite what git does not track here, in {some(overwritten)}. Nothing was changed."
        raise MemtoolError("refused", message, "Move that file away, and sync again.")
    for path in links:
        files.remove_file(store.root, store.root / path)
    entry = journal.record(
        store, operation, [change for change in changes if change.before != change.after], head, target
    )
    current.write(entry)
    with current.noting_obstacle():
        if not arrive(store, entry):
            raise moved
    if current.obstacle:
        raise current.obstacle
    return changes


def _in_a_links_way(store: Store, differing: trees.Differences) -> list[str]:
    """The untracked files where new links will be. To make a link, git clears its place, ignored files and all."""
    paths = []
    for path, (old, new) in differing.items():
        link = store.root / path
        if old is None and new and new.is_link and not link.is_symlink():
            paths += [place.relative_to(store.root).as_posix() for place in (link, *link.rglob("*")) if place.is_file()]
    return [path for path in paths if path not in differing]
