"""What follows a session, apart from the hook: `python -m memtool.agents.flush VAULT [SESSION]`.

At a session's start it only syncs.
"""

import sys
from pathlib import Path

from memtool.agents.failures import note_failure
from memtool.agents.hook import STARTING
from memtool.capture import flush
from memtool.errors import MemtoolError
from memtool.features import inbox_of
from memtool.mnestome.upkeep import tend_unasked
from memtool.readings.drafter import may_read_unasked
from memtool.sessions.spooled import open_index
from memtool.watch.syncs import sync_for_session

if __name__ == "__main__":
    index, failed = open_index(Path(sys.argv[1])), "the log is still in the spool"
    try:
        if sys.argv[2:3] == [STARTING]:
            sync_for_session(index)
            sys.exit()
        index.run(lambda: flush(index, key="".join(sys.argv[2:3])))
        failed = "the mnestome was not brought up to date"
        index.run(lambda: tend_unasked(inbox_of(index)))
        failed = "what is new was not read"
        if may_read_unasked(index.store):
            from memtool.readings.passes import Asking, read_unread

            index.run(lambda: read_unread(index, Asking(unasked=True)))
        sync_for_session(index)
    except MemtoolError as error:
        note_failure(str(index.store.state), "capture", f"{failed}: {error}")
