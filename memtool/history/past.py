"""Commits with the files that each changed, for work that goes through history version by version."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from memtool.git.run import Git, as_lines
from memtool.git.trees import Differences, Version, raw_diff
from memtool.store.operations import Operation


@dataclass(frozen=True)
class Commit:
    hash: str
    parents: list[str]
    changes: list[Differences]
    """Against each parent that it differs from."""
    message: str = ""
    author: str = ""
    """With the time of writing, as git has it."""
    is_made_again: bool = False
    """By a rebase or the like, at another time than it was written."""

    @property
    def day(self) -> date | None:
        return date.fromtimestamp(int(self.author.partition(" ")[0] or 0)) if self.author else None

    @cached_property
    def operation(self) -> Operation:
        return Operation.from_message(self.hash, self.message)

    @cached_property
    def versions(self) -> list[Version]:
        """What it wrote, and what it removed or replaced."""
        versions = []
        for differing in self.changes:
            for path, blobs in differing.items():
                versions += [Version(path, blob.id) for blob in blobs if blob and blob.is_file]
        return list(dict.fromkeys(versions))


def commits(git: Git, *selection: str) -> list[Commit]:
    """The commits that revisions and options such as `--all` select, parents before their children."""
    separator, by_hash = os.urandom(8).hex(), dict[str, Commit]()
    layout = f"--format={separator}%H%x00%P%x00%at%x00%ct%x00%ae%x00%B"
    options = ["--stdin", "--date-order", "--reverse", "--raw", "-z", "-m", "--no-renames", "--no-abbrev", "--no-notes"]
    options += [layout, *(word for word in selection if word.startswith("-"))]
    output = git.run("log", *options, stdin=as_lines(word for word in selection if not word.startswith("-")))
    for record in output.split(separator.encode())[1:]:
        fields = record.split(b"\0")
        name, parents, written, committed, author, message = (field.decode(errors="replace") for field in fields[:6])
        # A merge is listed once for each parent.
        commit = by_hash.setdefault(
            name, Commit(name, parents.split(), [], message, f"{written} {author}", written != committed)
        )
        commit.changes.append(raw_diff([os.fsdecode(word) for word in fields[6:] if word.strip(b"\n")]))
    return list(by_hash.values())


def versions(history: Iterable[Commit]) -> list[Version]:
    """Every version that these commits touch, in their order. One may come several times."""
    return [version for commit in history for version in commit.versions]


def versions_in(git: Git, *selection: str) -> list[Version]:
    return versions(commits(git, *selection))


def with_ancestors(history: list[Commit], names: set[str]) -> set[str]:
    reached = set(names)
    for commit in reversed(history):
        if commit.hash in reached:
            reached.update(commit.parents)
    return reached


def with_descendants(history: list[Commit], names: set[str]) -> set[str]:
    reached = set(names)
    for commit in history:
        if reached.intersection(commit.parents):
            reached.add(commit.hash)
    return reached
