"""What belongs to one machine and is never synced. Hooks import this, so it loads next to nothing."""

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def git_folder(root: str) -> str | None:
    """The git directory of the repository whose top is `root`."""
    place = os.path.join(root, ".git")
    if os.path.isdir(place):
        return place
    try:
        with open(place, encoding="utf-8", errors="replace") as pointer:
            label, _, target = pointer.read(4096).partition(":")
    except OSError:
        return None
    place = os.path.normpath(os.path.join(root, target.strip()))
    return place if label == "gitdir" and os.path.isdir(place) else None


def read_json(place: "str | os.PathLike[str]") -> "dict[str, Any]":
    """An absent file is empty. Raises ValueError for a damaged one."""
    try:
        with open(place, encoding="utf-8-sig") as file:
            data = json.load(file)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    if not isinstance(data, dict):
        raise ValueError("not a JSON object")
    return data
