"""What belongs to one machine and is never synced. Hooks import this, so it loads next to nothing."""

import json
import os
import sys
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

_WAITS = (0.01, 0.03, 0.1, 0.3, 1.0) if sys.platform == "win32" else ()


def now() -> datetime:
    """The time with its zone, or `MEMTOOL_NOW`. Raises ValueError when that is no time."""
    return at(os.environ.get("MEMTOOL_NOW"))


def at(pinned: str | None) -> datetime:
    moment = datetime.fromisoformat(pinned) if pinned else datetime.now()
    return moment if moment.tzinfo else moment.astimezone()


def git_folder(root: str) -> str | None:
    """The git directory of the repository whose top is `root`."""
    place = os.path.join(root, ".git")
    if os.path.isdir(place):
        return place
    label, _, target = read_line(place).partition(":")
    place = os.path.normpath(os.path.join(root, target.strip()))
    return place if label == "gitdir" and os.path.isdir(place) else None


def state_folder(root: str) -> str | None:
    """This machine's folder in the vault at `root`; `None` when that is no vault."""
    git = git_folder(root) if os.path.isfile(os.path.join(root, "memtool.yaml")) else None
    return git and os.path.join(git, "memtool")


def read_line(place: str) -> str:
    try:
        with open(place, encoding="utf-8", errors="replace") as file:
            return file.readline(4096).strip()
    except OSError:
        return ""


def read_json(place: "str | os.PathLike[str]") -> dict[str, Any]:
    """The JSON object in a file. An absent file is empty. Raises ValueError for a damaged one."""
    try:
        with open(place, encoding="utf-8-sig") as file:
            data = json.load(file)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError as error:
        raise ValueError(f"{place} is damaged: {error}") from None
    if not isinstance(data, dict):
        raise ValueError(f"{place} is damaged: it is not a JSON object")
    return data


def read_disposable(place: "str | os.PathLike[str]") -> dict[str, Any]:
    """As `read_json`, but damage gives an empty record. For one that must not stop a command."""
    try:
        return read_json(place)
    except (OSError, ValueError):
        return {}


def patiently(change: Callable[..., object], *places: "str | os.PathLike[str]") -> None:
    """Make a change to files, with retries on Windows. It refuses while a scanner or another reader has one open."""
    for seconds in _WAITS:
        try:
            change(*places)
            return
        except PermissionError:
            time.sleep(seconds)
    change(*places)


def write_json(place: "str | os.PathLike[str]", data: dict[str, Any], *, durable: bool = True) -> None:
    """Write a record whole or not at all, readable by the user alone."""
    folder = os.path.dirname(place)
    _make_private(folder)
    temporary = os.path.join(folder, f".{os.urandom(6).hex()}.tmp")
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8") as file:
            # Indenting takes ten times as long, and nobody reads a cache.
            file.write(json.dumps(data, indent=1 if durable else None))
            if durable:
                file.flush()
                os.fsync(file.fileno())
        patiently(os.replace, temporary, place)
    except OSError:
        if os.path.exists(temporary):
            os.unlink(temporary)
        raise


def _make_private(folder: str) -> None:
    if not os.path.isdir(folder):
        _make_private(os.path.dirname(folder))
        os.makedirs(folder, mode=0o700, exist_ok=True)


def names_in(folder: "str | os.PathLike[str]") -> list[str]:
    try:
        return sorted(name for name in os.listdir(folder) if not name.startswith("."))
    except OSError:
        return []


def last_lines(place: str, start: int = 0, most: int = 1024 * 1024) -> tuple[bytes, int]:
    """The whole lines of a growing file after `start`, within its last `most` bytes, and where they end."""
    try:
        with open(place, "rb") as file:
            size = file.seek(0, os.SEEK_END)
            start = file.seek(max(min(start, size), size - most))
            data = file.read()
    except (OSError, ValueError):
        return b"", 0
    data = data[: data.rfind(b"\n") + 1]
    return data, start + len(data)
