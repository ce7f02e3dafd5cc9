"""Moving the branch to a commit that was made beside it, as one transaction."""

from memtool.store import journal, trees
from memtool.store.commits import arrive
from memtool.store.errors import MemtoolError, some
from memtool.store.journal import Change
from memtool.store.operations import Operation
from memtool.store.transaction import Transaction


def advance(current: Transaction, head: str, target: str, operation: Operation) -> list[Change]:
    """Raises the code `changed` if a file or the branch moved meanwhile; trying again then works."""
    store, git = current.store, current.store.git
    differing = trees.differences(git, head, target)
    if held := [current.held[path] for path in differing if path in current.held]:
        message = f"A file that is kept out of commits was also changed elsewhere. Nothing was changed. {held[0]}"
        raise MemtoolError("secret", message, "Then sync again.")
    # Links are left to git, which makes them once the branch has moved.
    plain = {path: (old, new) for path, (old, new) in differing.items() if (old or new or trees.Blob("", "")).is_file}
    after = git.contents(target, [path for path, (_, new) in plain.items() if new and new.is_file])
    changes = [
        Change(path, journal.on_disk(store, path), after.get(path), executable=bool(new and new.mode == "100755"))
        for path, (_, new) in plain.items()
    ]
    moved = MemtoolError("changed", "The vault changed during the sync.", "Sync again.")
    if git.changed_paths().keys() & differing.keys() or git.head() != head:
        raise moved
    if ignored := [c.path for c in changes if plain[c.path][0] is None and c.before not in (None, c.after)]:
        message = f"{some(ignored)} would overwrite a file that git does not track here. Nothing was changed."
        raise MemtoolError("refused", message, "Move that file away, and sync again.")
    entry = journal.record(store, operation, [c for c in changes if c.before != c.after], head, target)
    current.write(entry)
    with current.noting_obstacle():
        if not arrive(store, entry):
            raise moved
    if current.obstacle:
        raise current.obstacle
    return changes
