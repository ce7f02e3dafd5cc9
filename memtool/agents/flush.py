"""Run by a hook, in a process of its own: `python -m memtool.agents.flush VAULT`."""

import sys
from pathlib import Path

from memtool.agents.failures import note_failure
from memtool.presence.capture import flush
from memtool.store.errors import MemtoolError
from memtool.store.store import Store

if __name__ == "__main__":
    store = Store(Path(sys.argv[1]))
    try:
        store.require_settings(strictly=False)
        flush(store)
    except MemtoolError as error:
        note_failure(str(store.state), "capture", f"the log is still in the spool: {error}")
