"""The history of each note on the page: every change with its diff, through renames."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

from memtool.errors import MemtoolError, count
from memtool.history import log
from memtool.inbox.diffs import diff_of
from memtool.store.change import Change
from memtool.store.documents import parsed
from memtool.store.store import Store

_MOST_READ = 40_000_000
"""Bytes of old versions. The newest changes get their diffs first."""
_AT_ONCE = 200
_UNCOMMITTED = ["", "not committed yet", "", "", ""]


@dataclass
class _Step:
    operation: int
    before: str
    after: str
    """Blobs; empty where there was no file."""
    old_path: str
    """Set for a rename."""
    diff: str | None = None


class History:
    def __init__(self, store: Store, paths: list[str], edited: list[str], missing: list[str]) -> None:
        self.operations = [_UNCOMMITTED]
        self._store, self._steps = store, defaultdict[str, list[_Step]](list)
        self._named = {path: path for path in paths}
        """From a file's name at the commit being read to its name today."""
        try:
            if store.git.head():
                self._read_uncommitted(edited)
                self._read_commits()
                self._add_diffs(missing)
        except MemtoolError as error:
            missing.append(f"History could not be read. {error.message}")

    def of(self, path: str) -> list[list[Any]]:
        """A file's changes, the newest first. An only change has no diff, as the note itself shows it."""
        return [[step.operation, step.old_path, step.diff] for step in self._steps.get(path, ())]

    def _read_uncommitted(self, edited: list[str]) -> None:
        committed, now = self._store.git.contents("HEAD", edited), {}
        for path in edited:
            with suppress(MemtoolError):
                now[path] = self._store.read(path)
        gone = [parsed(path, data) for path, data in committed.items() if data and path not in now]
        # Git sees a rename only once it is committed.
        origins = {document.header.text("id") or document.text: document.path for document in filter(None, gone)}
        for path, document in now.items():
            old = path
            if committed[path] is None:
                old = origins.pop(document.header.text("id") or document.text, "")
            if old and path in self._named:
                self._named[old] = self._named.pop(path)
                diff = _lines_of(Change(path, committed[old], document.data))
                self._steps[path].append(_Step(0, "", "", "" if old == path else old, diff))

    def _read_commits(self) -> None:
        for _, time, operation, words in log.commits(self._store, "--raw", "--no-abbrev", "-M", "HEAD", "--"):
            touched = [(self._named[path], path, step) for path, step in self._steps_in(words)]
            for today, path, step in touched:
                self._steps[today].append(step)
                # What had the name before a new memory took it was another file.
                if step.old_path or (operation.name == "remember" and not step.before):
                    del self._named[path]
            self._named |= {step.old_path: today for today, _, step in touched if step.old_path}
            if touched:
                why = operation.reason or operation.summary
                self.operations.append([f"{time:%Y-%m-%d %H:%M}", operation.name, operation.actor, why, operation.id])

    def _steps_in(self, words: Iterator[str]) -> Iterator[tuple[str, _Step]]:
        for record in words:
            *_, before, after, status = record.split()
            *old, path = islice(words, 2 if status[0] == "R" else 1)
            if path in self._named:
                before, after = (blob if blob.strip("0") else "" for blob in (before, after))
                yield path, _Step(len(self.operations), before, after, "".join(old))

    def _add_diffs(self, missing: list[str]) -> None:
        wanted: list[_Step] = []
        for steps in self._steps.values():
            if len(steps) > 1:
                wanted += [step for step in steps if step.diff is None]
        wanted.sort(key=lambda step: step.operation)
        read = 0
        for start in range(0, len(wanted), _AT_ONCE):
            if read > _MOST_READ:
                missing.append(f"The oldest {count(len(wanted) - start, 'change')} are listed without their diffs.")
                return
            steps = wanted[start : start + _AT_ONCE]
            names = list({blob for step in steps for blob in (step.before, step.after) if blob})
            blobs = dict(zip(names, self._store.git.blobs(names), strict=True))
            read += sum(len(data or b"") for data in blobs.values())
            for step in steps:
                step.diff = _lines_of(Change("", blobs.get(step.before), blobs.get(step.after)))


def _lines_of(change: Change) -> str:
    """A change's diff, without the two lines that name the file."""
    return "".join(diff_of([change]).split("\n", 2)[2:])
