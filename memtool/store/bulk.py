"""An operation that adds more than fits into memory. Its files are made aside, and journalled by name."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from memtool.errors import MemtoolError, some
from memtool.machine import files
from memtool.store import journal
from memtool.store.operations import Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.names import new_id


class Staging:
    def __init__(self, store: Store, keep: bool) -> None:
        self.store, self.keep, self.id = store, keep, new_id()
        self.paths: dict[str, None] = {}

    def add(self, path: str, data: bytes) -> None:
        self.store.place(path)
        if self.keep:
            place = files.inside(journal.staged_place(self.store, self.id), path)
            place.parent.mkdir(parents=True, exist_ok=True)
            place.write_bytes(data)
        self.paths[path] = None

    def commit(self, operation: Operation) -> Receipt:
        store, paths = self.store, list(self.paths)
        if not self.keep or not paths:
            return Receipt()
        with transaction(store) as current:
            current.require_history()
            if taken := [path for path in paths if store.place(path).exists()]:
                raise MemtoolError("changed", f"{some(taken)} appeared meanwhile. Nothing was written.", "Try again.")
            if ignored := sorted(store.git.ignored(paths)):
                message = f"git ignores {some(ignored)}, so this could not be undone. Nothing was written."
                raise MemtoolError("refused", message, "Change .gitignore, and try again.")
            entry = journal.record(store, replace(operation, id=self.id), [], store.git.head(), staged=paths)
            journal.finish_or_discard(store, entry)
            return current.commit(entry, [])


@contextmanager
def staging(store: Store, keep: bool) -> Iterator[Staging]:
    """A place for an operation's new files; without `keep`, only for their names. It also clears what a crash left."""
    with store.locked(name="staging.lock") if keep else nullcontext():
        try:
            yield Staging(store, keep)
        finally:
            if keep and not any(journal.load(place).staged for place in journal.waiting(store)):
                shutil.rmtree(store.state / "staged", ignore_errors=True)
