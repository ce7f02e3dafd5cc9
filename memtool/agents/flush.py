"""What follows a session, apart from the hook: `python -m memtool.agents.flush VAULT [SESSION]`.

At a session's start it only syncs.
"""

import sys
from pathlib import Path

from memtool import capture, schedule
from memtool.agents.failures import note_failure
from memtool.agents.hook import STARTING
from memtool.errors import MemtoolError
from memtool.features import inbox_of
from memtool.sessions.spooled import open_index
from memtool.watch.syncs import sync_for_session


def main(vault: str, key: str = "") -> None:
    index = open_index(Path(vault))
    failure = "the log is still in the spool"
    try:
        if key != STARTING:
            index.run(lambda: capture.flush(index, key=key))
            failure = "the mnestome and the readings were not brought up to date"
            index.run(lambda: schedule.catch_up(inbox_of(index)))
        sync_for_session(index)
    except MemtoolError as error:
        note_failure(str(index.store.state), "capture", f"{failure}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
