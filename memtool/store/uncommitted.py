"""Edits made outside memtool: which of them may be committed, and which are held back."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError, Problem, Unreadable, some
from memtool.git.run import split_nul
from memtool.machine.files import READINGS, is_markdown, is_reading
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.operations import OUTSIDE, Operation
from memtool.store.store import Store
from memtool.text.encoding import decode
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
    """A commit in the middle of the person's own git work would finish or strand it."""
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
                problem = secret_in(store, path, data := place.read_bytes())
                mixed.update([path] if changed[path] == "??" and has_mixed_ends(data) else [])
        if problem:
            held.append(problem)
        else:
            paths.append(path)
    written = [path for path in paths if is_reading(path) and "D" not in changed[path]]
    for problem in _readings_kept_out(store, written, {problem.path for problem in held}) if written else ():
        held.append(problem)
        paths.remove(problem.path)
    staged = [path for path, letters in changed.items() if letters[0] not in " ?"]
    return Uncommitted(paths, held, staged, mixed)


def _readings_kept_out(store: Store, readings: list[str], held: set[str]) -> list[Problem]:
    """A reading quotes its source, so it stays out of commits while that does."""
    sources = {path.removeprefix(f"{READINGS}/").removesuffix(".yaml"): path for path in readings}
    kept_out = held | store.git.ignored(sources) | set(filter(store.is_read_only, sources))
    message, repair = (
        "its source is not committed, so it is kept out of commits",
        "Delete it, or list it in .gitignore.",
    )
    return [Problem(path, 1, message, repair) for source, path in sources.items() if source in kept_out]


def has_mixed_ends(data: bytes | None) -> bool:
    return data is not None and 0 < data.count(b"\r\n") < data.count(b"\n")


def unwatched(store: Store) -> list[str]:
    """Tracked files that git is told not to look at."""
    return [line[2:] for line in split_nul(store.git.run("ls-files", "-v", "-z")) if line[0] != "H"]


def unsaved(store: Store, paths: Iterable[str]) -> list[str]:
    """Those whose file holds text that the last commit lacks."""
    watched = set(split_nul(store.git.run("ls-files", "-z"))).difference(unwatched(store), store.git.changed_paths())
    now = {path: data for path in paths if path not in watched and (data := journal.on_disk(store, path))}
    committed = store.git.contents("HEAD", list(now))
    return [path for path, data in now.items() if data.splitlines() != (committed[path] or b"").splitlines()]


def with_checkouts_ends(store: Store, changes: list[Change]) -> list[Change]:
    """With `core.autocrlf`, a note from history gets the CRLF that its file has, or that a checkout would give it."""
    plain = [each for each in changes if each.after and is_markdown(each.path) and not {0, 13} & set(each.after)]
    if not plain or store.git.text("config", "--type=bool", "core.autocrlf", ok=(0, 1, 128)) != "true":
        return changes
    stored, ruled = (
        store.git.contents("HEAD", [each.path for each in plain]),
        store.git.attributes(each.path for each in plain),
    )
    converted = {
        each.path
        for each in plain
        if each.path not in ruled
        if each.before is None or (b"\r\n" in each.before and b"\r" not in (stored[each.path] or b""))
    }
    return [
        replace(each, after=each.after.replace(b"\n", b"\r\n")) if each.after and each.path in converted else each
        for each in changes
    ]


def secret_in(store: Store, path: str, data: bytes | None) -> Problem | None:
    """A likely secret in a file or its name, which the last commit of this file does not already hold."""
    text = f"{as_text(data)}\n{path}"
    if data is None or not new_secret(text):
        return None
    committed = store.git.contents("HEAD", [path])[path]
    before = _text_of_gone_files(store) if committed is None else f"{as_text(committed)}\n{path}"
    if not (secret := new_secret(text, before)):
        return None
    return Problem(
        path,
        secret.line,
        f"this looks like {secret.kind}, so the file is kept out of commits",
        "Remove it; if it is harmless, commit the file yourself with git.",
        "damage",
    )


def _text_of_gone_files(store: Store) -> str:
    """As the last commit has them. A note that was only moved brings nothing new into history."""
    gone = [path for path in store.git.changed_paths() if not os.path.lexists(store.root / path)]
    return "\n".join(map(as_text, store.git.contents("HEAD", gone).values())) if gone else ""


def as_text(data: bytes | None) -> str:
    try:
        return decode(data or b"")[0]
    except Unreadable:
        return ""


def outside_edit(paths: list[str]) -> Operation:
    return Operation(OUTSIDE, OUTSIDE, f"Edits made outside memtool: {some(paths, 2)}")
