"""The watcher's consolidation. It has a thread and an index of its own, so that no answer waits for it."""

import math
import threading
import time
from contextlib import closing
from pathlib import Path

from memtool import schedule
from memtool.errors import MemtoolError
from memtool.sessions.spooled import open_index
from memtool.store.settings import Settings
from memtool.watch.syncs import sync_for_session


class Passes:
    def __init__(self, root: Path, stop: threading.Event) -> None:
        self.root, self.stop = root, stop
        self.failure = ""
        self.follow_edits = False
        """Set when edits have settled: a ledger whose source changed does not wait for the person to leave."""
        self.follow_session = False
        """Set when a session has been flushed: the next one needs what was settled there."""
        self._asked = -math.inf
        self._thread: threading.Thread | None = None

    @property
    def is_running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def tick(self, settings: Settings) -> None:
        is_time = time.monotonic() - self._asked >= settings.consolidation.ask_every_minutes * 60
        follows = self.follow_edits and settings.consolidation.on and (self.root / "ledgers").is_dir()
        if (is_time or follows or self.follow_session) and not self.is_running:
            self._thread = threading.Thread(target=self._run, args=(is_time, follows, self.follow_session), daemon=True)
            self._asked = time.monotonic() if is_time else self._asked
            self.follow_edits = self.follow_session = False
            self._thread.start()

    def _run(self, is_time: bool, follows: bool, follows_session: bool) -> None:
        from memtool.features import inbox_of

        try:
            with closing(open_index(self.root)) as index:
                ran = is_time and index.run(lambda: schedule.if_due(inbox_of(index), self.stop.is_set)).ran
                if follows and not ran:
                    index.run(lambda: schedule.after_edits(inbox_of(index), self.stop.is_set))
                if (is_time and not ran) or follows_session:
                    index.run(lambda: schedule.catch_up(inbox_of(index), self.stop.is_set))
                if follows_session:
                    sync_for_session(index)
            self.failure = ""
        except (MemtoolError, OSError) as error:
            self.failure = f"The last pass failed: {error}"

    def finish(self) -> None:
        self.stop.set()
        if self._thread:
            self._thread.join(30)
