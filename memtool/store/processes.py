"""Ending a child process together with its own children."""

import os
import signal
import subprocess
import sys


def stop(process: "subprocess.Popen[bytes]") -> None:
    """Gently first, so that it can remove its locks. It must have been started in a session of its own."""
    if sys.platform == "win32":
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
