"""The watcher's syncs, where the person has asked for them. Like its passes they have a thread of their own."""

import math
import threading
import time
from contextlib import closing, suppress

from memtool.errors import MemtoolError
from memtool.search.index import Index
from memtool.sessions.spooled import open_index
from memtool.store.store import Store


def _sync(index: Index) -> None:
    from memtool.features import inbox_of
    from memtool.sync.run import SyncRequest, sync

    # A failure is on record, and `status` shows it.
    with suppress(MemtoolError, OSError):
        index.run(lambda: sync(inbox_of(index), SyncRequest()))


def sync_for_session(index: Index) -> None:
    """Syncs at a session's start or end, if the person has asked for that."""
    if index.store.local("sync").get("sessions"):
        _sync(index)


class Syncs:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._began = -math.inf
        self._thread: threading.Thread | None = None

    def tick(self, last: bool) -> None:
        """Starts a sync if one is due. There is one more before the watcher leaves, so that no work stays behind."""
        minutes = self.store.local("sync").get("every")
        is_running = self._thread is not None and self._thread.is_alive()
        if minutes and not is_running and (last or time.monotonic() - self._began >= minutes * 60):
            self._began, self._thread = time.monotonic(), threading.Thread(target=self._run, daemon=True)
            self._thread.start()

    def _run(self) -> None:
        with suppress(MemtoolError, OSError), closing(open_index(self.store.root)) as index:
            _sync(index)

    def finish(self) -> None:
        if self._thread:
            self._thread.join(30)
