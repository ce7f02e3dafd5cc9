"""After a writer was killed: waiting for the git command that outlives it, and clearing the locks of one that died."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from memtool.git.run import Git, time_limit

_LOCKS = ("*.lock", "refs/heads/**/*.lock", "reftable/*.lock")
_TAKEN_WITHIN = 10
"""Seconds. A lock that is younger than the dead writer's last git command by more than this is another program's."""


@contextmanager
def witnessed(git: Git, git_dir: Path, witness: Path) -> Iterator[None]:
    """Keeps a witness file while a writer works, locked by its git commands. Call it under the vault's lock."""
    with suppress(FileNotFoundError):
        _clear_up(git_dir, witness, witness.stat().st_mtime)
    with open(witness, "xb") as file:
        git.witness.handle = file.fileno() if _take_lock(file.fileno()) else None
        try:
            yield
        finally:
            git.witness.handle = None
            file.close()
            witness.unlink(missing_ok=True)


def _take_lock(handle: int) -> bool:
    """Lock an open file; False where the system cannot. Raises BlockingIOError while another process has the lock."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True


def _clear_up(git_dir: Path, witness: Path, last_command: float) -> None:
    """Wait for a dead writer's last git command, and remove the locks that it left."""
    deadline, has_ended = time.monotonic() + time_limit(), False
    with open(witness, "rb") as file:
        while time.monotonic() < deadline:
            try:
                has_ended = _take_lock(file.fileno())
                break
            except BlockingIOError:
                time.sleep(0.02)
    locks = {lock: _stamp(lock) for pattern in _LOCKS for lock in git_dir.glob(pattern)} if has_ended else {}
    # A live program lets go of its lock within moments.
    if locks:
        time.sleep(0.5)
    for lock, stamp in locks.items():
        if stamp == _stamp(lock) and -1 <= stamp - last_command <= _TAKEN_WITHIN:
            lock.unlink(missing_ok=True)
    witness.unlink()


def _stamp(lock: Path) -> float:
    try:
        return os.stat(lock).st_mtime
    except OSError:
        return 0
