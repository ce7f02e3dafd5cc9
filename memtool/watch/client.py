"""Asking the watcher, if there is one. Hooks import this, so it loads next to nothing."""

import hashlib
import json
import os
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from memtool.machine.state import read_disposable, write_json
from memtool.watch import identity

if TYPE_CHECKING:
    import socket

_LONGEST_PATH = 100
_WARMING_SECONDS = 10


def is_allowed() -> bool:
    return os.environ.get("MEMTOOL_WATCH") != "0"


def socket_path(state: str) -> str | None:
    """Where the watcher listens: in the vault's private folder, unless that path is too long. Not on Windows."""
    if sys.platform == "win32":
        return None
    in_vault = os.path.join(state, "watch.sock")
    if len(os.fsencode(in_vault)) <= _LONGEST_PATH:
        return in_vault
    folder = f"/tmp/memtool-{os.getuid()}"
    try:
        os.makedirs(folder, mode=0o700, exist_ok=True)
        status = os.lstat(folder)
    except OSError:
        return None
    # Anyone can make that folder first, and would then hear every question.
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        return None
    return os.path.join(folder, hashlib.sha256(os.fsencode(state)).hexdigest()[:24])


def ask(state: str, request: dict[str, Any], seconds: float) -> dict[str, Any] | None:
    """The watcher's reply. `None` when no watcher answers; the caller then does the work itself."""
    place = socket_path(state)
    if sys.platform == "win32" or not place or not os.path.exists(place):
        return None
    import socket

    # Watchers of every release give way when `version` is not their own.
    request = {**request, "version": identity.running(), "now": os.environ.get("MEMTOOL_NOW")}
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(max(seconds, 0.01))
            connection.connect(place)
            connection.sendall(json.dumps(request).encode())
            connection.shutdown(socket.SHUT_WR)
            return dict(json.loads(receive(connection))) or None
    except (OSError, ValueError):
        return None


def receive(connection: "socket.socket") -> bytes:
    return b"".join(iter(lambda: connection.recv(1 << 16), b""))


def start(vault: str, state: str) -> None:
    """Start a watcher, and note when."""
    detached(vault, "-m", "memtool", "--vault", vault, "watch")
    with suppress(OSError):
        write_json(os.path.join(state, "watch-started.json"), {"time": time.time()}, durable=False)


def is_warming_up(state: str) -> bool:
    """Whether a watcher was started so lately that it may still be loading its code and the model."""
    started: float = read_disposable(os.path.join(state, "watch-started.json")).get("time", 0)
    return 0 <= time.time() - started < _WARMING_SECONDS


def detached(vault: str, *arguments: str) -> Any:
    """Start Python apart from the host: without its pipes, its process group or its working folder."""
    import subprocess

    nowhere = subprocess.DEVNULL
    return subprocess.Popen(
        [sys.executable, "-P", *arguments],
        cwd=os.path.dirname(vault),
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
        # With no console at all, Windows would open a window for each git that it starts.
        creationflags=sum(getattr(subprocess, name, 0) for name in ("CREATE_NO_WINDOW", "CREATE_NEW_PROCESS_GROUP")),
    )
