"""Running the person's editor."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from memtool.errors import MemtoolError


def editor() -> Callable[[Path], None]:
    """A function that opens a file in the person's editor, and waits."""
    named = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not named and sys.stdin and sys.stdin.isatty():
        named = next(filter(shutil.which, ("sensible-editor", "nano", "vi", "notepad")), None)
    if not named:
        raise MemtoolError("usage", "No editor is set.", "Set EDITOR to the command that starts yours.")

    def run(file: Path) -> None:
        # As for git, the setting is a shell command and may carry options.
        quoted = f'"{file}"' if os.name == "nt" else shlex.quote(str(file))
        if status := subprocess.run(f"{named} {quoted}", shell=True, check=False).returncode:
            message = f"The editor ({named}) ended with status {status}. Nothing was written."
            raise MemtoolError("refused", message, "Check EDITOR.")

    return run
