"""One run of the drafter's command, sealed off from tools, files and hooks."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from memtool.errors import MemtoolError, Unreadable
from memtool.hosts.host import Host
from memtool.hosts.known import HOSTS
from memtool.machine.processes import Overrun, run_bounded
from memtool.text.encoding import decode, readable, with_line_end
from memtool.text.excerpts import one_line

MOST_BYTES = 1024 * 1024
OPENING = "This is a request from memtool to its drafter, and no message from a person."
"""Each prompt's first line. By it an import knows these runs, and no host takes the prompt for a slash command."""
_PROGRAM = re.compile(
    r"(?:(?:\w+=\S*|env|nice|npx|bunx|-y|--yes|timeout +\S+) +)*"  # what only starts a program
    r"""(?P<program>"[^"]*"|'[^']*'|[^\s"';&|]+)"""
)


def name_of(command: str) -> str:
    """The name of the program that a shell line starts."""
    start = _PROGRAM.match(command)
    return (start and Path(start["program"].strip("\"'")).stem) or "drafter"


def host_in(command: str) -> Host | None:
    """The host that a shell line starts, if it begins with one."""
    program = name_of(command)
    return next((host for host in HOSTS.values() if host.program and program in (host.program, host.name)), None)


def run(command: str, instructions: str, text: str, seconds: int) -> str:
    """The reply. Raises MemtoolError."""
    # A host attaches the file that `@path` names, even when it has no tools.
    given = readable(re.sub(r"(?<![\w\\])@", r"\\@", f"{OPENING}\n\n{instructions}\n{text}")).encode()
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            command, environment = _sealed(command), _environment(Path(folder))
            done = run_bounded(command, given, folder, environment, seconds, MOST_BYTES)
        draft = re.sub(r"\\+@", "@", with_line_end(readable(decode(done.output)[0]))).strip()
    except Overrun as overrun:
        raise _failed(str(overrun)) from None
    except Unreadable:
        raise _failed("wrote something that is not text") from None
    if done.status:
        said = f" ({one_line(done.errors[-300:])})" if done.errors.strip() else ""
        raise _failed(f"ended with status {done.status}{said}")
    if not draft:
        raise _failed("wrote nothing")
    return draft


def _environment(folder: Path) -> dict[str, str]:
    """The variables for a run in this empty folder. They seal every host, since a script may start any."""
    # With this, memtool's own hooks log nothing and refuse every call, and its server has no tools.
    environment = {**os.environ, "MEMTOOL_DRAFTING": "1"}
    for host in HOSTS.values():
        environment |= host.seal(folder)
    return environment


def _sealed(command: str) -> str:
    """The shell line, with the options that leave a host without tools, servers or history, if it begins with one."""
    start, host = _PROGRAM.match(command), host_in(command)
    opening = start and host and re.compile(host.sealed_after).match(command, start.end())
    if not host or not opening or not (options := host.sealing_options(command.split())):
        return command
    quoted = subprocess.list2cmdline(options) if os.name == "nt" else shlex.join(options)
    return f"{command[: opening.end()]} {quoted}{command[opening.end() :]}"


def _failed(what: str) -> MemtoolError:
    return MemtoolError("refused", f"The drafter {what}. Nothing was changed.", "`memtool drafter` shows its command.")
