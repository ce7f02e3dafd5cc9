"""This repository as someone else would get it."""

import shutil
import subprocess
from pathlib import Path

from support import git

TOP = Path(__file__).parents[2]


def copy_of_repository(folder):
    """A git repository of its files as they are now, without the tests."""
    listing = ["git", "-c", "safe.directory=*", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.run(listing, cwd=TOP, capture_output=True, text=True, check=True).stdout.split("\0"):
        if (TOP / name).is_file() and not name.startswith(("tests/", "bench/")):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(TOP / name, folder / name)
    for command in (["init", "-q", "-b", "main"], ["add", "."], ["commit", "-qm", "Begin"]):
        git(folder, *command)
    return folder
