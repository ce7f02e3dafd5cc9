"""Every version of every file that the repository holds."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from memtool.store.documents import Document
from memtool.store.errors import Unreadable
from memtool.store.files import is_markdown
from memtool.store.git import Git

_AT_ONCE = 200


class Version(NamedTuple):
    path: str
    blob: str


@dataclass(frozen=True)
class Commit:
    hash: str
    message: str
    versions: list[Version]
    """What it wrote, and what it removed or replaced."""
    written: list[Version]
    renames: dict[str, str]
    """Each new path with the old."""


def commits(git: Git, *tips: str) -> list[Commit]:
    """The newest first; without tips, on every branch."""
    mark = os.urandom(8).hex()
    options = ("--stdin" if tips else "--all", "--date-order", "--raw", "-z", "-m", "-M", "--no-abbrev", "--no-notes")
    found = []
    output = git.run("log", *options, f"--format={mark}%H%x00%B", stdin="".join(f"{tip}\n" for tip in tips).encode())
    for record in output.split(mark.encode())[1:]:
        name, message, *rest = record.split(b"\0")
        commit = Commit(name.decode(), message.decode("utf-8", "replace"), [], [], {})
        words = iter(os.fsdecode(word) for word in rest if word.strip())
        for line in words:
            old_mode, new_mode, old, new, status = line.strip(":\n").split()
            source = next(words)
            path = next(words) if status[0] in "RC" else source
            commit.renames.update({path: source} if status[0] == "R" else {})
            commit.written.extend([Version(path, new)] if new_mode.startswith("100") else [])
            commit.versions.extend([Version(source, old)] if old_mode.startswith("100") else [])
        commit.versions.extend(commit.written)
        found.append(commit)
    return found


def is_text(path: str) -> bool:
    return is_markdown(path) or path.endswith((".yaml", ".jsonl"))


def contents(git: Git, versions: Iterable[Version]) -> Iterator[tuple[Version, bytes]]:
    """A few at a time: a long history does not fit into memory."""
    wanted = list(dict.fromkeys(versions))
    for start in range(0, len(wanted), _AT_ONCE):
        batch = wanted[start : start + _AT_ONCE]
        yield from zip(batch, (data or b"" for data in git.blobs([each.blob for each in batch])), strict=True)


def parsed(path: str, data: bytes) -> Document | None:
    try:
        return Document.parse(path, data)
    except Unreadable:
        return None
