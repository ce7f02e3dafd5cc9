"""The program that started this process. Hooks import this, so it loads next to nothing."""

import os
import sys
from typing import NamedTuple

from memtool.machine.state import read_line

_WRAPPERS = ("sh", "bash", "dash", "zsh", "fish", "ksh", "env", "timeout", "uv", "uvx", "pipx", "memtool")


class Process(NamedTuple):
    pid: int
    parent: int
    start: str
    """Tells it from a later process of the same number."""
    words: list[str]

    def is_program(self, name: str) -> bool:
        """Whether it runs the program of that name, by itself or in an interpreter."""
        return any(os.path.basename(word).startswith(name) for word in self.words[:2])

    @property
    def has_terminal(self) -> bool:
        try:
            if sys.platform == "linux":
                streams = (os.readlink(f"/proc/{self.pid}/fd/{number}") for number in (0, 1))
                return all(stream.startswith(("/dev/pts/", "/dev/tty")) for stream in streams)
            os.close(os.open("/dev/tty", os.O_RDONLY))
        except OSError:
            return False
        return True


def process_numbered(pid: int) -> Process | None:
    """The living process of that number, where the system tells."""
    if sys.platform == "linux":
        fields = read_line(f"/proc/{pid}/stat").rpartition(")")[2].split()
        if len(fields) < 20 or fields[0] == "Z":
            return None
        return Process(pid, int(fields[1]), fields[19], read_line(f"/proc/{pid}/cmdline").split("\0"))
    if sys.platform == "win32":
        return None
    import subprocess

    command = ["ps", "-o", "ppid=,lstart=,command=", "-p", str(pid)]
    words = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "LC_ALL": "C"}).stdout.split()
    return Process(pid, int(words[0]), " ".join(words[1:6]), words[6:]) if len(words) > 6 else None


def starter() -> Process | None:
    """The nearest ancestor that is more than a shell around this process."""
    pid = os.getppid()
    while pid > 1 and (process := process_numbered(pid)):
        if os.path.basename(process.words[0]).lstrip("-") not in _WRAPPERS:
            return process
        pid = process.parent
    return None
