"""Whether a session's host still runs. Hooks import this, so it loads next to nothing."""

import os
from typing import Any

from memtool.hosts.known import HOSTS
from memtool.machine.ancestors import process_numbered, starter


def _space() -> str:
    """Names the space of process numbers, which mean nothing across containers that share a vault."""
    try:
        return os.readlink("/proc/self/ns/pid")
    except OSError:
        return ""


def host_process() -> dict[str, Any]:
    """A record of the process that started this one. Empty when that is unknown."""
    if (process := starter()) is None:
        return {}
    # That an editor with many chats is alive says nothing about one of them.
    is_session = any(host.program and process.is_program(host.program) for host in HOSTS.values())
    return {"pid": process.pid, "start": process.start, "space": _space(), "is_session": is_session}


def is_running(host: dict[str, Any]) -> bool | None:
    """Whether the session of that `host_process` goes on. `None` when the process cannot tell."""
    if not host or host["space"] != _space():
        return None
    process = process_numbered(host["pid"])
    if process is None or process.start != host["start"]:
        return False
    return True if host["is_session"] else None
