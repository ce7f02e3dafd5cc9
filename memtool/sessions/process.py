"""Whether a session's host still runs. Hooks import this, so it loads next to nothing."""

import os
import sys
from typing import Any

from memtool.machine.state import read_line

_WRAPPERS = ("sh", "bash", "dash", "zsh", "fish", "ksh", "env", "timeout", "uv", "uvx", "pipx", "memtool")
_ONE_SESSION_EACH = ("claude", "codex", "gemini", "opencode")


def _about(pid: int) -> tuple[int, str, list[str]] | None:
    """A process's parent, its start (which tells it from a later one of that number) and its words."""
    if sys.platform == "linux":
        fields = read_line(f"/proc/{pid}/stat").rpartition(")")[2].split()
        if len(fields) < 20 or fields[0] == "Z":
            return None
        return int(fields[1]), fields[19], read_line(f"/proc/{pid}/cmdline").split("\0")
    if sys.platform == "win32":
        return None
    import subprocess

    command = ["ps", "-o", "ppid=,lstart=,command=", "-p", str(pid)]
    words = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"}).stdout.split()
    return (int(words[0]), " ".join(words[1:6]), words[6:]) if len(words) > 6 else None


def _space() -> str:
    """Numbers mean nothing across containers that share a vault."""
    try:
        return os.readlink("/proc/self/ns/pid")
    except OSError:
        return ""


def host_process() -> dict[str, Any]:
    """The nearest ancestor that is more than a shell around this process. Empty when unknown."""
    pid = os.getppid()
    while pid > 1 and (about := _about(pid)):
        names = [os.path.basename(word).lstrip("-") for word in about[2][:2]]
        if names[0] not in _WRAPPERS:
            # That an editor with many chats is alive says nothing about one of them.
            is_session = any(name.startswith(_ONE_SESSION_EACH) for name in names)
            return {"pid": pid, "start": about[1], "space": _space(), "is_session": is_session}
        pid = about[0]
    return {}


def is_interactive() -> bool:
    """Whether the host has a person at a terminal, as Gemini CLI decides that. In doubt it has none."""
    pid = host_process().get("pid")
    about = _about(pid) if pid else None
    if about is None or "true" in (os.environ.get("CI"), os.environ.get("GITHUB_ACTIONS")):
        return False
    if any(word.partition("=")[0] in ("-p", "--prompt") for word in about[2]):
        return False
    try:
        if sys.platform == "linux":
            return all(os.readlink(f"/proc/{pid}/fd/{n}").startswith(("/dev/pts/", "/dev/tty")) for n in (0, 1))
        os.close(os.open("/dev/tty", os.O_RDONLY))
    except OSError:
        return False
    return True


def is_running(host: dict[str, Any]) -> bool | None:
    """`None` when the process cannot tell."""
    if not host or host["space"] != _space():
        return None
    about = _about(host["pid"])
    if about is None or about[1] != host["start"]:
        return False
    return True if host["is_session"] else None
