"""Reading history: the log of operations, and snapshots."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

from memtool.errors import MemtoolError, some
from memtool.store.operations import BOOKKEEPING, Operation
from memtool.store.store import Store

_CHANGES = {"A": "added", "D": "removed", "R": "renamed"}


@dataclass(frozen=True)
class LogEntry:
    id: str
    commit: str
    time: datetime
    operation: str
    actor: str
    summary: str
    reason: str | None
    paths: dict[str, str]
    """Each path with `added`, `changed`, `renamed` or `removed`."""
    undoes: str | None
    snapshot: str | None
    undone: bool


@dataclass(frozen=True)
class Log:
    entries: list[LogEntry]
    more: bool


def entries(store: Store, *selection: str) -> Iterator[LogEntry]:
    """The selected commits, newest first. They come in growing pages, so recent ones cost the same in an old vault."""
    if store.git.head() is None:
        return
    undone: set[str] = set()
    seen, size = 0, 32
    while True:
        # `--skip` would lose track of a followed file's earlier names.
        page = list(commits(store, "--name-status", "--no-renames", f"-n{seen + size}", *selection))[seen:]
        for commit, time, operation, words in page:
            is_undone = operation.id in undone
            if operation.undoes and not is_undone:
                undone.add(operation.undoes)
            yield LogEntry(
                id=operation.id,
                commit=commit,
                time=time,
                operation=operation.name,
                actor=operation.actor,
                summary=operation.summary,
                reason=operation.reason or None,
                paths=_paths(words),
                undoes=operation.undoes or None,
                snapshot=operation.snapshot or None,
                undone=is_undone,
            )
        if len(page) < size:
            return
        seen, size = seen + size, size * 8


def commits(store: Store, *arguments: str) -> Iterator[tuple[str, datetime, Operation, Iterator[str]]]:
    """The commits that `git log` lists, each with its time, its operation and the fields for its files."""
    separator = os.urandom(8).hex()
    output = store.git.run("log", "-z", "--basic-regexp", f"--format={separator}%H%x00%aI%x00%B", *arguments)
    for record in output.split(separator.encode())[1:]:
        commit, time, message, *rest = record.split(b"\0")
        operation = Operation.from_message(commit.decode(), message.decode("utf-8", "replace"))
        words = (os.fsdecode(word) for word in rest if word.strip())
        yield commit.decode(), datetime.fromisoformat(time.decode()), operation, words


def _paths(words: Iterator[str]) -> dict[str, str]:
    """Each path with what became of it, from the fields of `--name-status`."""
    paths = {}
    for status in words:
        letter = status.strip()[0]
        *_, path = islice(words, 2 if letter in "RC" else 1)
        paths[path] = _CHANGES.get(letter, "changed")
    return paths


def log(store: Store, path: str | None, limit: int, everything: bool) -> Log:
    shown = _of_file(store, path) if path else entries(store)
    if not everything and not path:
        shown = (entry for entry in shown if entry.operation not in BOOKKEEPING)
    newest = list(islice(shown, limit + 1))
    return Log(newest[:limit], len(newest) > limit)


def _of_file(store: Store, path: str) -> Iterator[LogEntry]:
    for entry in entries(store, "--follow", "--", path):
        yield entry
        # git also follows a new file into any older one that it resembles.
        if entry.operation == "remember":
            return


def last_path(store: Store, ref: str) -> str | None:
    """Where a memory that no longer exists used to be, by its path or its id."""
    if next(entries(store, "--", ref), None):
        return ref
    if not re.fullmatch(r"[\w-]+", ref):
        return None
    pattern = f"-G^id: *[\"']?{ref}[\"']?[[:space:]]*(#.*)?$"
    entry = next(entries(store, pattern), None)
    return next(iter(entry.paths), None) if entry else None


def snapshots(store: Store) -> list[LogEntry]:
    listed = entries(store, "--grep=^Memtool-Snapshot: ", "--grep=^Memtool-Undoes: ")
    return [entry for entry in listed if entry.snapshot and not entry.undone]


def find(store: Store, name: str) -> LogEntry:
    """An entry by its snapshot name, its operation id or anything that git takes for a commit."""
    # An id first: finding it costs only the history since, and the snapshots cost all of it.
    if re.fullmatch(r"\w{8}", name):
        operation = next(entries(store, "-1", f"--grep=^Memtool-Id: {name}$"), None)
        if operation:
            return operation
    named = snapshots(store)
    for entry in named:
        if entry.snapshot == name:
            return entry
    commit = None if "\0" in name else store.git.resolve(name)
    at_commit = next(entries(store, commit, "--"), None) if commit else None
    if at_commit:
        return at_commit
    listed = f" Snapshots: {some([entry.snapshot or '' for entry in named], 8)}." if named else ""
    hint = f"`memtool log` lists the ids.{listed}"
    raise MemtoolError("not-found", f"No operation, commit or snapshot is called {name!r}.", hint)
