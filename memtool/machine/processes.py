"""Child processes that cannot hang, flood or leave children behind."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

NO_WINDOW: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""For `creationflags`. Windows opens a console window for the child of a process that has none, as under an editor."""


def stop(process: "subprocess.Popen[bytes]") -> None:
    """End a process that was started in a session of its own, with its children. Gently first, for its locks' sake."""
    if sys.platform == "win32":
        # Ending a shell there leaves its children running.
        if process.poll() is None:
            command = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
            subprocess.run(command, capture_output=True, check=False, creationflags=NO_WINDOW)
        process.kill()
    else:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            try:
                os.killpg(process.pid, ending)
                process.wait(2)
                break
            except (ProcessLookupError, PermissionError):
                break
            except subprocess.TimeoutExpired:
                continue
    process.wait()


@contextmanager
def _ending_with_us(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    """Ends the process and its group after the block, and also if we are killed within it."""
    guard = None
    try:
        if sys.platform != "win32":
            # Its input closes when we end, however we do. It also gets those that ignore the gentle signal.
            script = f"read _; kill -s KILL -- -{process.pid} 2>/dev/null"
            guard = subprocess.Popen(script, shell=True, stdin=subprocess.PIPE, start_new_session=True)
        yield
    finally:
        stop(process)
        if guard:
            guard.communicate()


class Overrun(Exception):
    """A command went beyond a limit. The argument says which."""


class Finished(NamedTuple):
    status: int
    output: bytes
    errors: str
    """The end of what it wrote to standard error."""


def run_bounded(
    command: str | list[str], input_: bytes, folder: str, environment: Mapping[str, str], seconds: float, most: int
) -> Finished:
    """Run a command for at most `seconds` and `most` bytes of output. Raises Overrun beyond either."""
    # Output goes to files, so that neither a flood nor a child that keeps a pipe open can hold us.
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        stdin.write(input_)
        stdin.seek(0)
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env=environment,
            stdin=stdin,
            stdout=output,
            stderr=errors,
            start_new_session=True,
            creationflags=NO_WINDOW,
        )
        deadline, is_over = time.monotonic() + seconds, False
        with _ending_with_us(process):
            while not is_over:
                is_over = process.poll() is not None
                # Progress bars make errors the longer stream.
                if os.fstat(output.fileno()).st_size > most or os.fstat(errors.fileno()).st_size > 16 * most:
                    raise Overrun(f"wrote more than {most >> 10:,} KB")
                if not is_over and time.monotonic() > deadline:
                    raise Overrun(f"did not finish within {seconds:g} {'second' if seconds == 1 else 'seconds'}")
                time.sleep(0 if is_over else 0.005)
        output.seek(0)
        errors.seek(max(os.fstat(errors.fileno()).st_size - 600, 0))
        return Finished(process.returncode, output.read(most), errors.read(600).decode(errors="replace"))
