"""Commits with the files that each changed, for work that goes through history version by version."""

import os
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from memtool.git.run import Git
from memtool.git.trees import Differences, Version, sides_of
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
        sides = ((path, blob) for each in self.changes for path, blobs in each.items() for blob in blobs)
        return list(dict.fromkeys(Version(path, blob.id) for path, blob in sides if blob and blob.is_file))


def commits(git: Git, *selection: str) -> list[Commit]:
    """Parents before their children. `selection` holds revisions, and options such as `--all`."""
    separator, found = os.urandom(8).hex(), dict[str, Commit]()
    layout = f"--format={separator}%H%x00%P%x00%at%x00%ct%x00%ae%x00%B"
    options = ("--stdin", "--date-order", "--reverse", "--raw", "-z", "-m", "--no-renames", "--no-abbrev", "--no-notes")
    revisions = "".join(f"{each}\n" for each in selection if not each.startswith("-")).encode()
    output = git.run("log", *options, layout, *(each for each in selection if each.startswith("-")), stdin=revisions)
    for record in output.split(separator.encode())[1:]:
        fields = record.split(b"\0")
        name, parents, written, committed, author, message = (each.decode("utf-8", "replace") for each in fields[:6])
        # A merge is listed once for each parent.
        commit = found.setdefault(
            name, Commit(name, parents.split(), [], message, f"{written} {author}", written != committed)
        )
        words = [os.fsdecode(word) for word in fields[6:] if word.strip(b"\n")]
        commit.changes.append({path: sides_of(facts) for facts, path in zip(words[::2], words[1::2], strict=True)})
    return list(found.values())


def with_ancestors(history: list[Commit], names: set[str]) -> set[str]:
    found = set(names)
    for commit in reversed(history):
        if commit.hash in found:
            found.update(commit.parents)
    return found


def with_descendants(history: list[Commit], names: set[str]) -> set[str]:
    found = set(names)
    for commit in history:
        if found.intersection(commit.parents):
            found.add(commit.hash)
    return found
