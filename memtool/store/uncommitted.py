"""Edits made outside memtool: which of them may be committed, and which are held back."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import starmap

from memtool.errors import MemtoolError, Problem, Unreadable, some
from memtool.machine.files import READINGS, is_markdown, is_reading
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.operations import OUTSIDE, Operation
from memtool.store.store import Store
from memtool.text.encoding import decode, legible
from memtool.text.secrets import new_secret

MAX_COMMITTED = 50 * 1024 * 1024
_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


@dataclass(frozen=True)
class Uncommitted:
    paths: list[str]
    held: list[Problem]
    staged: list[str]
    mixed: set[str]
    """New files whose line ends git's conversion would not give back."""


def require_branch(store: Store) -> None:
    """Refuses in the middle of the person's own git work, which a commit would finish or strand."""
    # In git's reftable format the files do not tell, so there git is asked.
    is_reftable = (store.git_dir / "reftable").exists()
    for marker, act in _UNFINISHED.items():
        if (store.git_dir / marker).exists() or (is_reftable and marker.isupper() and store.git.resolve(marker)):
            hint = f"Finish it, or run `git {act} --abort` in the vault; `memtool sync` merges without conflicts."
            raise MemtoolError("git", f"The vault is in the middle of a git {act}.", hint, passing=True, amid=True)
    if not (store.git.branch() if is_reftable else (store.git_dir / "HEAD").read_bytes().startswith(b"ref:")):
        hint = "Return to your branch with `git switch -` in the vault."
        raise MemtoolError("git", "The vault is on a detached HEAD.", hint, passing=True, amid=True)


def pending(store: Store) -> Uncommitted:
    paths, held, mixed = [], [], set[str]()
    changed = store.git.changed_paths()
    if unmerged := [path for path, letters in changed.items() if "U" in letters or letters in ("AA", "DD")]:
        hint = "Resolve it, then run `git add` on the file."
        raise MemtoolError("git", f"git has an unresolved conflict in {some(unmerged)}.", hint, passing=True, amid=True)
    for path in changed:
        place = store.root / path
        problem = None
        if changed[path][1] != "D" and not place.is_symlink() and place.is_file():
            if place.stat().st_size > MAX_COMMITTED:
                message = f"it is larger than {MAX_COMMITTED >> 20} MB, so it is kept out of commits"
                problem = Problem(path, 1, message, "List it in .gitignore, or commit it yourself with git.")
            elif not os.access(place, os.R_OK):
                problem = Problem(path, 1, "it cannot be read, so it is kept out of commits", "Make it readable.")
            else:
                data = place.read_bytes()
                problem = secret_in(store, path, data)
                if changed[path] == "??" and has_mixed_ends(data):
                    mixed.add(path)
        if problem:
            held.append(problem)
        else:
            paths.append(path)
    if readings := [path for path in paths if is_reading(path) and "D" not in changed[path]]:
        for problem in _readings_kept_out(store, readings, {problem.path for problem in held}):
            held.append(problem)
            paths.remove(problem.path)
    staged = [path for path, letters in changed.items() if letters[0] not in " ?"]
    return Uncommitted(paths, held, staged, mixed)


def _readings_kept_out(store: Store, readings: list[str], held: set[str]) -> list[Problem]:
    """The readings that stay out of commits because their source does, which they quote."""
    sources = {path.removeprefix(f"{READINGS}/").removesuffix(".yaml"): path for path in readings}
    kept_out = held | store.git.ignored(sources) | set(filter(store.is_read_only, sources))
    message = "its source is not committed, so it is kept out of commits"
    repair = "Delete it, or list it in .gitignore."
    return [Problem(path, 1, message, repair) for source, path in sources.items() if source in kept_out]


def has_mixed_ends(data: bytes | None) -> bool:
    return data is not None and 0 < data.count(b"\r\n") < data.count(b"\n")


def unwatched(store: Store) -> list[str]:
    """Tracked files that git is told not to look at."""
    return [line[2:] for line in store.git.files("-v") if line[0] != "H"]


def unsaved(store: Store, paths: Iterable[str]) -> list[str]:
    """The paths whose file has text that the last commit lacks."""
    clean = set(store.git.files()).difference(unwatched(store), store.git.changed_paths())
    on_disk = {path: journal.on_disk(store, path) for path in paths if path not in clean}
    now = {path: data for path, data in on_disk.items() if data}
    committed = store.git.contents("HEAD", list(now))
    return [path for path, data in now.items() if data.splitlines() != (committed[path] or b"").splitlines()]


def with_checkouts_ends(store: Store, changes: list[Change]) -> list[Change]:
    """With `core.autocrlf`, a note from history gets the CRLF that its file has, or that a checkout would give it."""
    notes = {change.path: change.after for change in changes if change.after and is_markdown(change.path)}
    plain = {path: data for path, data in notes.items() if b"\r" not in data and b"\0" not in data}
    if not plain or store.git.text("config", "--type=bool", "core.autocrlf", ok=(0, 1, 128)) != "true":
        return changes
    stored, attributes = store.git.contents("HEAD", list(plain)), store.git.attributes(plain)

    def converted(change: Change) -> Change:
        if not change.after or change.path not in plain or change.path in attributes:
            return change
        if change.before is None or (b"\r\n" in change.before and b"\r" not in (stored[change.path] or b"")):
            return replace(change, after=change.after.replace(b"\n", b"\r\n"))
        return change

    return list(map(converted, changes))


def secret_in(store: Store, path: str, data: bytes | None) -> Problem | None:
    """A likely secret in a file or its name, which the last commit of this file does not already hold."""
    text = _searched_for_secrets(path, data)
    if data is None or not new_secret(text):
        return None
    committed = store.git.contents("HEAD", [path])[path]
    before = _text_of_gone_files(store) if committed is None else _searched_for_secrets(path, committed)
    secret = new_secret(text, before)
    if not secret:
        return None
    return Problem(
        path,
        secret.line,
        f"this looks like {secret.kind}, so the file is kept out of commits",
        "Remove it; if it is harmless, commit the file yourself with git.",
        "damage",
    )


def _searched_for_secrets(path: str, data: bytes | None) -> str:
    """A file's text and its name. A note that memtool cannot read may still hold a secret."""
    text = as_text(data)
    if data and not text and is_markdown(path):
        text = legible(data)
    return f"{text}\n{path}"


def _text_of_gone_files(store: Store) -> str:
    """The committed text of the files that are gone. A note that was only moved brings nothing new into history."""
    gone = [path for path in store.git.changed_paths() if not os.path.lexists(store.root / path)]
    return "\n".join(starmap(_searched_for_secrets, store.git.contents("HEAD", gone).items())) if gone else ""


def as_text(data: bytes | None) -> str:
    try:
        return decode(data or b"")[0]
    except Unreadable:
        return ""


def outside_edit(paths: list[str]) -> Operation:
    return Operation(OUTSIDE, OUTSIDE, f"Edits made outside memtool: {some(paths, 2)}")
