"""An open vault with its caches, which start afresh when they are damaged or cannot be written."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Protocol, TypeVar

from memtool.errors import MemtoolError
from memtool.machine.database import Database, remove_databases
from memtool.privacy.guard import Guard
from memtool.progress import Progress
from memtool.search import catalog
from memtool.search.catalog import Catalog
from memtool.store.store import Store, disk_error
from memtool.store.transaction import recover

if TYPE_CHECKING:
    from memtool.search.search import Search
    from memtool.search.text_vectors import TextVectors

T = TypeVar("T")
_NOT_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_CANTOPEN)


class Closable(Protocol):
    def close(self) -> None: ...


class Index:
    def __init__(self, store: Store, progress: Progress | None) -> None:
        self.store = store
        self.progress = progress
        self.guard = Guard(store)
        store.after_commit = self.guard.after_commit
        self._catalog: Catalog | None = None
        self._search: Search | None = None
        self.companions: dict[str, Closable] = {}
        """Further caches, of layers above this one. They are closed, and start afresh, together with the others."""
        self._in_memory = self._is_frozen = False
        self.lock = threading.RLock()

    def catalog(self, deadline: float | None = None, logs: bool = True) -> Catalog:
        """The catalog, level with the disk as of this call."""
        if self._catalog and self._is_frozen:
            return self._catalog
        if self._catalog and self._catalog.database.was_removed():
            self.close()
        if self._catalog is None:
            self._catalog = Catalog(self.store, self._open(), self.guard)
        self._catalog.refresh(self.progress, deadline, logs)
        return self._catalog

    @contextmanager
    def frozen(self, is_fresh: bool = False) -> Iterator[None]:
        """Looks at the disk once, for work that asks many times and writes nothing. If `is_fresh`, not even once."""
        if not (is_fresh and self._catalog):
            self.catalog()
        before, self._is_frozen = self._is_frozen, True
        try:
            yield
        finally:
            self._is_frozen = before

    def search(self, deadline: float | None = None, logs: bool = True) -> "Search":
        # numpy is imported here, so that commands which do not rank never pay for it.
        from memtool.search.search import Search

        current = self.catalog(deadline, logs)
        if self._search is None:
            self._search = Search(current, self.progress)
        return self._search

    def text_vectors(self, missing: list[str], *, download: bool) -> "TextVectors | None":
        """Vectors for any texts, with no look at the vault's files. `None` without a model; `missing` then says why."""
        from memtool.search.model import Unavailable
        from memtool.search.text_vectors import NO_MEANING, TextVectors, open_model

        name = self.store.settings().model
        key = f"texts of {name}"
        opened_before = self.companions.get(key)
        if isinstance(opened_before, TextVectors):
            if not opened_before.database.was_removed():
                return opened_before
            self.companions.pop(key).close()
        try:
            opened = open_model(self.store, name, self.progress, on_disk=self._is_on_disk(), download=download)
        except Unavailable as error:
            missing.append(f"{NO_MEANING} {error}")
            return None
        vectors = self.companions[key] = TextVectors(*opened)
        return vectors

    def expect(self, question: str) -> None:
        """Starts the model on a question. It is the longest step of a recall, and can run beside the others."""
        if search := self._search:
            search.expect(question)

    def _is_on_disk(self) -> bool:
        """Whether caches can be written there. If not, they are kept in memory."""
        if not self._in_memory:
            try:
                self.store.prepare()
                self.store.cache.mkdir(exist_ok=True)
            except OSError:
                self._in_memory = True
        return not self._in_memory

    def _open(self) -> Database:
        if not self._is_on_disk():
            return Database(None, catalog.SCHEMA)
        if not (self.store.cache / catalog.FILE).exists():
            remove_databases(self.store.cache, "index-")
        return Database(self.store.cache / catalog.FILE, catalog.SCHEMA)

    def run(self, work: Callable[[], T], needs_settings: bool = True) -> T:
        """Runs a command's work: one at a time, and after recovering from any crash."""
        with self.lock:
            try:
                self.store.require_settings(strictly=needs_settings)
                recover(self.store)
                return self._healing(work)
            except OSError as error:
                raise disk_error(error) from None

    def _healing(self, work: Callable[[], T]) -> T:
        """Runs `work`, if need be again on new caches, then on caches in memory. It must read before it writes."""
        for last_resort in (False, True):
            try:
                return work()
            except sqlite3.DatabaseError as error:
                self.close()
                damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF not in _NOT_DAMAGE
                if damaged:
                    remove_databases(self.store.cache)
                self.guard.leave_the_disk(damaged)
                self._in_memory = last_resort or not damaged
            except BaseException as error:
                # An interrupted update has been rolled back on disk, but not in memory.
                if not isinstance(error, MemtoolError):
                    self.close()
                raise
        return work()

    def close(self) -> None:
        while self.companions:
            self.companions.popitem()[1].close()
        if self._search:
            self._search.close()
        if self._catalog:
            self._catalog.database.close()
        self.guard.close()
        self._catalog = self._search = None
