"""Edits made outside memtool: which of them may be committed, and which are held back."""

import os
from dataclasses import dataclass

from memtool.store.errors import MemtoolError, Problem, Unreadable, some
from memtool.store.operations import OUTSIDE, Operation
from memtool.store.secrets import new_secret
from memtool.store.store import Store
from memtool.store.text import decode

MAX_COMMITTED = 50 * 1024 * 1024


@dataclass(frozen=True)
class Pending:
    paths: list[str]
    held: list[Problem]
    staged: list[str]


def pending(store: Store) -> Pending:
    paths, held = [], []
    changed = store.git.changed_paths()
    if unmerged := [path for path, letters in changed.items() if "U" in letters or letters in ("AA", "DD")]:
        hint = "Resolve it, then run `git add` on the file."
        raise MemtoolError("git", f"git has an unresolved conflict in {some(unmerged)}.", hint, passing=True)
    for path in changed:
        place = store.root / path
        problem = None
        if not place.is_symlink() and place.is_file():
            if place.stat().st_size > MAX_COMMITTED:
                message = f"it is larger than {MAX_COMMITTED >> 20} MB, so it is kept out of commits"
                problem = Problem(path, 1, message, "List it in .gitignore, or commit it yourself with git.")
            elif not os.access(place, os.R_OK):
                problem = Problem(path, 1, "it cannot be read, so it is kept out of commits", "Make it readable.")
            else:
                problem = secret_in(store, path, place.read_bytes())
        if problem:
            held.append(problem)
        else:
            paths.append(path)
    return Pending(paths, held, [path for path, letters in changed.items() if letters[0] not in " ?"])


def secret_in(store: Store, path: str, data: bytes | None) -> Problem | None:
    """A likely secret in a file or its name, which the last commit of this file does not already hold."""
    text = f"{as_text(data)}\n{path}"
    if data is None or not new_secret(text):
        return None
    committed = store.git.contents("HEAD", [path])[path]
    if not (secret := new_secret(text, "" if committed is None else f"{as_text(committed)}\n{path}")):
        return None
    return Problem(
        path,
        secret.line,
        f"this looks like {secret.kind}, so the file is kept out of commits",
        "Remove it; if it is harmless, commit the file yourself with git.",
        "damage",
    )


def as_text(data: bytes | None) -> str:
    try:
        return decode(data or b"")[0]
    except Unreadable:
        return ""


def outside_edit(paths: list[str]) -> Operation:
    return Operation(OUTSIDE, OUTSIDE, f"Edits made outside memtool: {some(paths, 2)}")
