"""What could bring a session an offer after a tool call: the files that memories name, and errors met before.

It only spares the other calls the opening of the vault. What is offered is always read from today's files.
Hooks import this, so it loads next to nothing.
"""

import os
from collections.abc import Iterable
from contextlib import suppress

from memtool.machine.state import read_disposable, write_json


def names_it(name: str, place: str, root: str) -> bool:
    """Whether a name in a memory means this file, or a folder of the project that holds it."""
    place, root = (f"{path.replace(os.sep, '/').rstrip('/')}/" for path in (os.path.normpath(place), root))
    if name.startswith(("~/", "/")) or name[1:3] == ":/":
        full = f"{os.path.expanduser(name).replace(os.sep, '/').rstrip('/')}/"
        return place.startswith(full) and not root.startswith(full)
    inside = place[len(root) - 1 :] if place.startswith(root) else ""
    # Outside the project a bare name is some other file: every folder has its settings.json.
    if "/" not in name:
        return inside.endswith(f"/{name}/")
    return place.endswith(f"/{name}/") or f"/{name.rstrip('/')}/" in inside


def names_meaning(names: Iterable[str], places: list[str], root: str) -> list[str]:
    """The names that mean one of these files."""
    if not places:
        return []
    # A name's last part must stand in the path, which rules out thousands at little cost.
    text = "\n".join(places)
    likely = (name for name in names if name.rstrip("/").rpartition("/")[2].lstrip("~") in text)
    return [name for name in likely if any(names_it(name, place, root) for place in places)]


def last_commit(state: str) -> list[int]:
    """A stamp that changes with every commit and fetch, and takes no process to find out."""
    stamps = []
    for name in ("refs/heads", "logs/HEAD", "FETCH_HEAD", "packed-refs", "reftable"):
        with suppress(OSError):
            stamps.append(os.stat(os.path.join(os.path.dirname(state), name)).st_mtime_ns)
    return stamps


def _file(state: str, key: str) -> str:
    return os.path.join(state, "sessions", f"{key}.triggers")


def keep(state: str, key: str, stamp: list[int], names: Iterable[str], errors: Iterable[str]) -> None:
    data = {"stamp": stamp, "names": "\n".join(sorted(names)), "errors": " ".join(sorted(errors))}
    with suppress(OSError):
        if read_disposable(_file(state, key)) != data:
            write_json(_file(state, key), data, durable=False)


class Triggers:
    """A session's stored triggers. Those from before the vault's last commit rule nothing out."""

    def __init__(self, state: str, key: str) -> None:
        self._stored = read_disposable(_file(state, key))
        self._is_old = self._stored.get("stamp") != last_commit(state)
        self._names = list(filter(None, self._stored.get("names", "").split("\n")))

    def may_be_in(self, text: str) -> bool:
        """Whether a call's input may name one of the files. That is cheaper than working out which it reads."""
        return self._is_old or any(name.rstrip("/").rpartition("/")[2] in text for name in self._names)

    def has_file(self, places: list[str], root: str) -> bool:
        return bool(places if self._is_old else names_meaning(self._names, places, root))

    def has_error(self, fingerprint: str) -> bool:
        return bool(fingerprint) and (self._is_old or fingerprint in self._stored.get("errors", ""))
