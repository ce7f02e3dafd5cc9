"""How long a hook may take. Hooks import this, so it loads next to nothing."""

import os
import threading
import time

SECONDS = 0.8
"""With Python's own start, a hook ends within a second."""
_LAST_RESORT_SECONDS = 4
"""For what must not be lost: a turn, a check, a briefing, and whatever is late already."""


class OutOfTime(Exception):
    pass


class Deadline:
    def __init__(self) -> None:
        self._started = time.time()
        self.until = self._started + SECONDS
        self.is_chosen = False
        """Whether the person has set the time, with `MEMTOOL_HOOK_SECONDS`."""
        self.has_input = threading.Event()
        self.must_go_on = False
        """While this is set, only the last resort ends the hook."""

    def read_choice(self) -> None:
        if seconds := os.environ.get("MEMTOOL_HOOK_SECONDS"):
            self.until, self.is_chosen = self._started + float(seconds), True

    @property
    def left(self) -> float:
        return self.until - time.time()

    def extend(self) -> None:
        self.until = max(self.until, self._started + _LAST_RESORT_SECONDS)

    def require_time(self) -> None:
        if self.left <= 0 and not self.must_go_on:
            raise OutOfTime

    def wait(self) -> None:
        """Return when the hook must end."""
        # However short the chosen time, the input has its usual one.
        self.has_input.wait(SECONDS)
        while self.left > 0 or (self.must_go_on and time.time() < self._started + _LAST_RESORT_SECONDS):
            time.sleep(max(self.left, 0.01))
