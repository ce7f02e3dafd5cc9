"""What follows a disconnection, so that no turn stays in the spool and no process stays behind."""

import os
from contextlib import closing, suppress
from pathlib import Path

from memtool import capture
from memtool.agents.connect import connected
from memtool.machine.locate import user_file
from memtool.machine.state import state_folder
from memtool.sessions import spooled
from memtool.watch import resident


def wind_down(vault: str, for_good: bool) -> list[str]:
    """Once no host uses the vault. A watcher that syncs on a schedule still has work, unless this is `for_good`."""
    if not (state := state_folder(vault)) or vault in connected().values():
        return []
    with closing(spooled.open_index(Path(vault))) as index:
        is_needed = not for_good and index.store.local("sync").get("every")
        notes = ["The watcher is stopped."] if not is_needed and resident.stop(state) else []
        flushed = index.run(lambda: capture.flush(index, everything=True))
    if flushed.commit:
        notes.append("The last turns are in their logs.")
    return notes + flushed.missing


def remove_own_files() -> None:
    for name in ("config", "hook-failures"):
        Path(user_file(name)).unlink(missing_ok=True)
    with suppress(OSError):
        os.rmdir(os.path.dirname(user_file()))
