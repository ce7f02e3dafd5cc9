"""Run by a hook, in a process of its own: `python -m memtool.agents.flush VAULT [SESSION]`."""

import sys
from pathlib import Path

from memtool.agents.failures import note_failure
from memtool.presence.capture import flush, open_index
from memtool.store.errors import MemtoolError

if __name__ == "__main__":
    index = open_index(Path(sys.argv[1]))
    try:
        index.run(lambda: flush(index, key="".join(sys.argv[2:3])))
    except MemtoolError as error:
        note_failure(str(index.store.state), "capture", f"the log is still in the spool: {error}")
