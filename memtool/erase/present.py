"""History with what is not committed yet, so that a preview sees what the erase will."""

import os
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from memtool.errors import MemtoolError, Unreadable
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Blob, Version
from memtool.history import past
from memtool.history.past import Commit
from memtool.store import uncommitted
from memtool.store.store import Store
from memtool.text.encoding import version_of

_ON_DISK = "disk-"
"""How the stand-in for a blob's id begins, where git has no such blob."""


class Present(NamedTuple):
    commits: list[Commit]
    """The last few stand for the index, the hand edits and the files that stay out of commits. They have no author."""
    on_disk: dict[Version, bytes | None]


def stand_in(data: bytes) -> str:
    """A stand-in for the id of a blob that git does not have. Line ends do not count: a checkout may change them."""
    return _ON_DISK + version_of(data.replace(b"\r\n", b"\n"))


def is_in_git(version: Version) -> bool:
    return not version.blob.startswith(_ON_DISK)


def on_disk(store: Store, path: str) -> tuple[Version, bytes | None]:
    """A file's present version, and its bytes. One that cannot be read, as for its size, is known by its stamp."""
    with suppress(Unreadable):
        data = store.read_bytes(path)
        return Version(path, stand_in(data)), data
    status = store.place(path).stat()
    return Version(path, f"{_ON_DISK}{status.st_size}-{status.st_mtime_ns}"), None


def present(store: Store, git: Git, paths: set[str]) -> Present:
    """All commits, and stand-ins for what is not committed. `paths` are the notes that there are."""
    commits, last = past.commits(git, "--all", "--reflog"), git.head()
    if last is None:
        raise MemtoolError("git", "The vault has no commit yet.", "`memtool status` says why.")
    pending, tree = uncommitted.pending(store), last
    for name, later in _trees(store, git, pending):
        commits.append(Commit(name, [last], [trees.differences(git, tree, later)]))
        last, tree = name, later
    tracked = trees.listing(git, tree)
    newer_on_disk = {problem.path for problem in pending.held}
    newer_on_disk |= set(uncommitted.unwatched(store)) - set(pending.paths)
    if store.unflushed:
        newer_on_disk.update(store.unflushed.stamps())
    files = dict(on_disk(store, path) for path in paths if path in newer_on_disk or path not in tracked)
    changes: trees.Differences = {path: (tracked.get(path), Blob("100644", blob)) for path, blob in files}
    return Present([*commits, Commit("on disk", [last], [changes])], files)


def _trees(store: Store, git: Git, pending: uncommitted.Uncommitted) -> Iterable[tuple[str, str]]:
    """The trees that a transaction would commit, each with a name. They are made in an index of their own."""
    with tempfile.TemporaryDirectory(dir=store.state) as folder:
        env = {"GIT_INDEX_FILE": shutil.copy2(store.git_dir / "index", os.path.join(folder, "index"))}
        yield "staged", git.run("write-tree", env=env).decode().strip()
        git.stage(pending.paths, pending.mixed, env)
        yield "edited", git.run("write-tree", env=env).decode().strip()
