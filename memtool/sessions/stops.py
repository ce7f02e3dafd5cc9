"""The calls that checks have stopped, until the register has them. Hooks import this, so it loads next to nothing."""

import os
import time
from datetime import datetime

from memtool.machine.state import names_in, write_json
from memtool.sessions.consent import Visit


def record(visit: Visit, check: str, project: str | None, when: datetime) -> None:
    """Note that a check stopped a call. The note has nothing of the call, so unlogged sessions get one too."""
    project = project if visit.capture == "on" else None
    stop = {"time": when.isoformat(), "agent": visit.agent, "project": project, "check": check}
    write_json(os.path.join(visit.state, "stops", f"{time.time_ns():020}-{os.getpid()}"), stop, durable=False)


def waiting(state: str) -> list[str]:
    folder = os.path.join(state, "stops")
    return [os.path.join(folder, name) for name in names_in(folder)]
