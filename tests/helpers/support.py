import json
import os
import subprocess
import sys
from contextlib import contextmanager

import forking
import pytest

from memtool import MemtoolError

NOW = "2026-06-15T09:30:00+00:00"
# Invented, and assembled so that no scanner takes this file for a leak.
TOKEN = "ghp" + "_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
MEMTOOL = [sys.executable, "-m", "memtool"]

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, signals or terminals")


def write(vault, path, content):
    place = getattr(vault, "path", vault) / path
    place.parent.mkdir(parents=True, exist_ok=True)
    place.write_bytes(content.encode() if isinstance(content, str) else content)
    return place


def read(vault, path):
    return (getattr(vault, "path", vault) / path).read_bytes().decode()


def tree(folder):
    found = (place for place in folder.rglob("*") if ".git" not in place.relative_to(folder).parts)
    return {place.relative_to(folder).as_posix(): place.read_bytes() for place in found if place.is_file()}


def git(vault, *arguments):
    done = subprocess.run(["git", *arguments], cwd=getattr(vault, "path", vault), capture_output=True, check=True)
    return done.stdout.decode(errors="replace").strip()


def git_hook(vault, name, script):
    place = write(vault, f".git/hooks/{name}", f"#!/bin/sh\n{script}\n")
    place.chmod(0o755)
    return place


def paths(found):
    return [item.path for item in getattr(found, "hits", None) or getattr(found, "memories", [])]


@contextmanager
def refused(code, *words):
    with pytest.raises(MemtoolError) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    assert caught.value.hint
    for word in words:
        assert word in str(caught.value)


class Terminal:
    """Runs the real command in a folder. `cold` insists on a new interpreter, as COLD=1 does for all tests."""

    def __init__(self, folder, cold=False):
        self.folder, self.cold = folder, cold

    def __call__(self, *arguments, code=0, stdin=b"", env=None):
        words, environment = list(map(str, arguments)), {**os.environ, **(env or {})}
        done = not self.cold and forking.run(words, self.folder, stdin, environment)
        done = done or subprocess.run(
            [*MEMTOOL, *words], cwd=self.folder, input=stdin, capture_output=True, env=environment, timeout=120
        )
        self.errors = done.stderr.decode().replace("\r\n", "\n")
        assert done.returncode == code, self.errors
        assert "Traceback" not in self.errors
        return done.stdout.decode().replace("\r\n", "\n")

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options))

    def on_terminal(self, *arguments, typed=b"", after=b"", env=None):
        """The exit status, and all that a pseudo-terminal received. Typing waits until `after` is shown."""
        import pty

        ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": "xterm", **(env or {})}
        command = [*MEMTOOL, *map(str, arguments)]
        with subprocess.Popen(
            command, cwd=self.folder, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
        ) as p:
            os.close(theirs)
            output = b""
            try:
                while after not in output and (chunk := os.read(ours, 4096)):
                    output += chunk
                os.write(ours, typed)
                while chunk := os.read(ours, 4096):
                    output += chunk
            except OSError:
                pass
        os.close(ours)
        return p.returncode, output.decode()


def note(vault, path, text, **header):
    keys = "".join(f"{key.rstrip('_')}: {value}\n" for key, value in header.items())
    write(vault, path, (f"---\n{keys}---\n" if keys else "") + f"{text}\n")


def commit_on(vault, day, path, text):
    write(vault, path, text)
    git(vault, "add", "-A")
    git(vault, "commit", "-m", "Write", f"--date={day}T12:00:00")
