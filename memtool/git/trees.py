"""Reading and making commits without touching the working files."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from memtool.git.run import AS_THEY_ARE, Git, as_lines, nul_separated, split_nul
from memtool.machine.files import MAX_FILE

_BYTES_AT_ONCE = 32 * 1024 * 1024


class Version(NamedTuple):
    path: str
    blob: str


class Blob(NamedTuple):
    mode: str
    id: str

    @property
    def is_file(self) -> bool:
        """False for a link or a submodule."""
        return self.mode.startswith("100")

    @property
    def is_link(self) -> bool:
        return self.mode == "120000"


Differences: TypeAlias = dict[str, tuple[Blob | None, Blob | None]]
"""Each path with its old and new content."""


def empty(git: Git) -> str:
    return git.text("hash-object", "-w", "-t", "tree", "--stdin")


def is_executable(blob: Blob | None) -> bool:
    return blob is not None and blob.mode == "100755"


def differences(git: Git, old: str, new: str) -> Differences:
    return raw_diff(split_nul(git.run("diff-tree", "-r", "-z", "--no-renames", old, new)))


def raw_diff(words: list[str]) -> Differences:
    """The differences in git's raw format, where facts and paths take turns."""
    differing = {}
    for facts, path in zip(words[::2], words[1::2], strict=True):
        old_mode, new_mode, old_id, new_id, _ = facts.strip(":\n").split()
        old = Blob(old_mode, old_id) if int(old_mode) else None
        new = Blob(new_mode, new_id) if int(new_mode) else None
        differing[path] = old, new
    return differing


def listing(git: Git, revision: str, *within: str) -> dict[str, Blob]:
    lines = (line.split("\t", 1) for line in split_nul(git.run("ls-tree", "-r", "-z", revision, "--", *within)))
    return {path: Blob(*facts.split()[::2]) for facts, path in lines}


def read(git: Git, path: str, blob: Blob | None) -> bytes | None:
    """A blob's bytes, as a checkout would write them. Of a link or a submodule, its id."""
    if blob is None:
        return None
    if not blob.is_file:
        return blob.id.encode()
    return git.run("cat-file", "--filters", f"--path={path}", blob.id, options=AS_THEY_ARE)


def sizes(git: Git, names: list[str]) -> list[int | None]:
    """The size of each object; `None` for one that is not there."""
    listed = git.run("cat-file", "--batch-check=%(objectsize)", stdin=as_lines(names))
    return [int(size) if size.isdigit() else None for size in listed.splitlines()]


def contents(git: Git, versions: Iterable[Version], most: int = MAX_FILE) -> Iterator[tuple[Version, bytes | None]]:
    """Each version with its bytes; `None` for one that is absent, or larger than `most`."""
    wanted = list(dict.fromkeys(versions))
    if not wanted:
        return
    attributes = git.attributes({version.path for version in wanted})
    # They are read a few at a time, since a long history does not fit into memory.
    batches, room = list[list[Version]](), 0
    for version, size in zip(wanted, sizes(git, [version.blob for version in wanted]), strict=True):
        if size is None or size > most:
            yield version, None
        elif "filter" in attributes.get(version.path, ()) and (data := _unfiltered(git, version)):
            yield version, data
        else:
            if room <= 0:
                batches.append([])
                room = _BYTES_AT_ONCE
            batches[-1].append(version)
            room -= size + 1
    for batch in batches:
        yield from zip(batch, git.blobs([version.blob for version in batch]), strict=True)


def _unfiltered(git: Git, version: Version) -> bytes:
    """A version through its path's filter. Empty if that fails, as it may on one from before the filter was set up."""
    return git.run("cat-file", "--filters", f"--path={version.path}", version.blob, ok=(0, 128))


def write(git: Git, path: str, data: bytes, mode: str = "100644") -> Blob:
    stored = git.run("hash-object", "-w", "--stdin", f"--path={path}", stdin=data, options=AS_THEY_ARE)
    return Blob(mode, stored.decode().strip())


def changed(git: Git, revision: str, changes: Mapping[str, Blob | None]) -> str:
    """The tree of a commit with these changes."""
    with tempfile.TemporaryDirectory() as folder:
        env = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        git.run("read-tree", revision, env=env)
        removals = (f"0 {'0' * len(revision)}\t{path}" for path, blob in changes.items() if blob is None)
        additions = (f"{blob.mode} {blob.id}\t{path}" for path, blob in changes.items() if blob)
        git.run("update-index", "-z", "--index-info", stdin=nul_separated([*removals, *additions]), env=env)
        return git.run("write-tree", env=env).decode().strip()


def commit(
    git: Git, tree: str, parents: Sequence[str], message: str, when: datetime, author: Sequence[str] = ()
) -> str:
    """Make a commit and give its id. `author` holds the name, address and date of a commit that is made again."""
    signing = ["-S"] if git.text("config", "--type=bool", "commit.gpgsign", ok=(0, 1)) == "true" else []
    arguments = ("commit-tree", *signing, *(word for parent in parents for word in ("-p", parent)), tree)
    env = dict(zip(("GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_AUTHOR_DATE"), author, strict=False))
    return git.committing(arguments, message, when, env).decode().strip()


def is_ancestor(git: Git, older: str, newer: str) -> bool:
    """Whether `older` leads to `newer`. False too for a commit that this repository does not have."""
    return git.text("merge-base", older, newer, ok=(0, 1, 128)) == older
