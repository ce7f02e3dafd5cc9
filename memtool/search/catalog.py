"""The keyword index and each file's facts, kept level with the disk."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import attrgetter
from typing import Any, TypeVar

from memtool.errors import MemtoolError, Unreadable, count, some
from memtool.history.authors import Authors
from memtool.machine import files
from memtool.machine.database import Database
from memtool.privacy import guard as guards
from memtool.privacy import other_vaults
from memtool.privacy.guard import Guard
from memtool.privacy.notes import is_log
from memtool.progress import Progress
from memtool.search import rows, written
from memtool.search.entry import Entry, entry_of
from memtool.search.passages import passages
from memtool.search.rows import Rows
from memtool.search.succession import successors, waiting_changes
from memtool.search.written import Age, Came, Versions, lines_written
from memtool.store.disk import Disk
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS, SERVED_KINDS, Document
from memtool.store.reader import Reader
from memtool.store.settings import Settings
from memtool.store.store import Store
from memtool.text.encoding import readable

T = TypeVar("T")

# The name holds a version: raise it when passages, terms or columns change.
FILE = "index-18.sqlite"
SEARCHED_KINDS = MEMORY_KINDS + LOG_KINDS
SCHEMA = rows.SCHEMA + written.SCHEMA
_OWN = "this vault"


class Catalog(Rows):
    def __init__(self, store: Store, database: Database, guard: Guard) -> None:
        super().__init__(database)
        self.guard = guard
        self.store = store
        self.settings = Settings()
        self.withheld: dict[str, str] = {}
        """Each note that waits for the person's release, with where its text comes from."""
        self._judged_at: object = None
        self._git_failures: dict[str, MemtoolError] = {}
        """Why the history of this vault, or of a source, could not be read."""
        self._edits = 0
        """Rises with `generation`, except when a log has only grown: that changes nothing about who may read what."""
        self._level_at: object = None
        self.disk = Disk(store)
        self.unflushed: dict[str, int] = {}
        self._of_notes: dict[object, tuple[object, Any]] = {}
        self._visible: dict[tuple[Reader, str], tuple[int, dict[str, Entry]]] = {}
        """For each reader and kind, under today's settings: a generation, and the files that the reader saw then."""
        self._authors: Authors | None = None

    def refresh(self, progress: Progress | None = None, deadline: float | None = None, logs: bool = True) -> None:
        """Brings the index level with the disk. Without `logs`, turns in the spool can wait."""
        settings = self.store.settings()
        self._read_changes(settings, progress, deadline, logs)
        self._judge(settings, deadline)

    def _judge(self, settings: Settings, deadline: float | None) -> None:
        """Work out who may read what. While nothing has changed, that costs one question to SQLite."""
        in_force = settings.rules + other_vaults.rules_for(self.store, self.disk.found)
        is_changed = self.guard.record.database.changed_by_others()
        if not is_changed and self._judged_at == (self._edits, settings, in_force, self.guard.record.sql.total_changes):
            return
        self._git_failures = {}
        in_sources = set(other_vaults.withheld_for(self.store, self.disk.found, self._git_failures))
        try:
            is_level = self.guard.follow_history(deadline)
        except MemtoolError as error:
            self._git_failures[_OWN], is_level = error, False
        if is_level:
            served = {path: entry.version for path, entry in self.entries.items() if entry.kind in SERVED_KINDS}
            self.guard.follow_disk(served, in_force)
        self.withheld = self.guard.record.withheld()
        hidden = {*self.withheld, *in_sources} if is_level else self.entries
        before, self.settings = self.settings, replace(settings, rules=in_force, withheld=frozenset(hidden))
        if self.settings != before:
            self._visible, self._of_notes = {}, {}
        self._judged_at = is_level and (self._edits, settings, in_force, self.guard.record.sql.total_changes)

    def _read_changes(self, settings: Settings, progress: Progress | None, deadline: float | None, logs: bool) -> None:
        """Read the files whose stamps differ from the disk's."""
        # The spool comes first: a flush in between then shows twice, not never.
        self.unflushed = self.store.unflushed.stamps() if self.store.unflushed else {}
        on_disk = self.disk.look(settings).stamps
        self._pull()
        # Comparing 10,000 stamps takes a tenth of a warm recall, so it is skipped when neither side has moved.
        state = (self.disk.revision, self.generation, self.unflushed, logs)
        self.behind = 0
        if state == self._level_at:
            return
        indexed = self._stamps
        if self.unflushed and logs:
            on_disk = on_disk | self.unflushed
        elif self.unflushed:
            on_disk = on_disk | {path: indexed[path] for path in self.unflushed if path in indexed}
        if on_disk == indexed:
            self._level_at = state
        else:
            stale = [path for path, stamp in on_disk.items() if indexed.get(path) != stamp]
            self._read([*(indexed.keys() - on_disk.keys()), *stale], progress, deadline)

    def reread(self, paths: list[str]) -> None:
        """Indexes files that have changed since the last look."""
        self._read(paths, None, None)
        self._judge(self.store.settings(), None)

    def _read(self, paths: list[str], progress: Progress | None, deadline: float | None) -> None:
        for path in [path for path in paths if readable(path) != path]:
            paths.remove(path)
            self.disk.found.skipped[readable(path)] = Unreadable("its name is not valid UTF-8", "Rename it.")
        sources, versions = self.store.sources(), Versions(self.store, self.database)
        self._read_in_batches(paths, lambda path: self._reread(path, sources, versions), progress, deadline)

    def _changed(self, gone: list[Entry], added: list[Entry]) -> None:
        if any(entry.path not in self.unflushed for entry in (*gone, *added)):
            self._authors = None
        if any(entry.kind not in LOG_KINDS for entry in (*gone, *added)):
            self._of_notes = {}
        paths = {entry.path for entry in added}
        self._edits += paths != {entry.path for entry in gone} or not all(map(is_log, paths))

    def _reread(self, path: str, sources: dict[str, str], versions: Versions) -> None:
        stamp = self.unflushed.get(path, self.disk.found.stamps.get(path))
        self._edits += not is_log(path)
        if path not in self.unflushed:
            self._authors = None
        if stamp is None:
            self._remove(path)
            return
        try:
            if path in self.unflushed:
                data = self.store.read_bytes(path)
            else:
                # The scan has already kept to real folders, and `read_file` follows no link.
                data, stamp = files.read_file(
                    self.store.place(path) if sources else os.path.join(self.store.root, path)
                )
            if not self._restamp(path, data, stamp):
                document = Document.parse(path, data)
                entry = entry_of(document, stamp)
                if not entry.day and entry.kind in MEMORY_KINDS:
                    changed, came = versions.of(path, data)
                    entry = entry._replace(changed=changed, came=int(came))
                is_searched = document.kind in SEARCHED_KINDS
                self._add(entry, passages(document, entry.day or entry.changed) if is_searched else [])
        except (Unreadable, MemtoolError) as error:
            self._add(Entry(0, path, stamp, "", skipped=error.args[0]), [])

    def written(self, entry: Entry, first: int = 0, last: int = 0) -> Age:
        """When these lines were written, counted from 1. A note's own date holds for all of them."""
        whole = Age(entry.day or entry.changed, entry.came)
        if entry.came != Came.BY_EDIT or not first:
            return whole
        read = partial(lines_written, self.store, self.database, entry.path, entry.version, whole)
        ages: list[Age] = self.derived("written", entry.path, None, read)[first - 1 : last or first]
        return max(ages, default=whole)

    def of_notes(self, name: object, depends_on: object, make: Callable[[], T]) -> T:
        """What `make` gives, cached until `depends_on`, the settings or any file but a log changes.

        What is made from logs too depends on `generation`.
        """
        if name not in self._of_notes or self._of_notes[name][0] != depends_on:
            self._of_notes[name] = depends_on, make()
        result: T = self._of_notes[name][1]
        return result

    @property
    def authors(self) -> Authors:
        """Who wrote what. Git is asked anew once a file has changed, but not for a log that is only in the spool."""
        self._authors = self._authors or Authors(self.store)
        return self._authors

    def successors(self) -> dict[str, Entry]:
        """Each superseded memory's path, with the memory that replaced it."""
        return self.of_notes("successors", None, lambda: successors(self.entries.values()))

    def waiting_for(self, reader: Reader, path: str) -> list[str]:
        """The kind and id of each proposal in the inbox that would change or replace a memory."""
        waiting = self.of_notes("waiting", None, lambda: waiting_changes(self.entries.values()))
        return [
            f"{''.join(proposal.facts_of('action'))} {proposal.id}"
            for proposal in waiting.get(path, ())
            if all(self.sees(reader, self.entries[ref]) for ref in proposal.facts_of("refs") if ref in self.entries)
        ]

    def standing(self, reader: Reader) -> list[Entry]:
        """The memories that a reader sees and that nothing has superseded."""
        superseded = self.successors()
        return [entry for entry in self.visible(reader, MEMORY_KINDS) if entry.path not in superseded]

    def sees(self, reader: Reader, entry: Entry) -> bool:
        return not entry.skipped and reader.sees(entry.scope(self.settings))

    def visible(self, reader: Reader, kinds: tuple[str, ...]) -> list[Entry]:
        """The files of these kinds that a reader sees, in the order of their rows."""
        of_kinds = (self._visible_of_kind(reader, kind).values() for kind in kinds)
        return sorted(chain.from_iterable(of_kinds), key=attrgetter("row"))

    def _visible_of_kind(self, reader: Reader, kind: str) -> dict[str, Entry]:
        generation, seen = self._visible.get((reader, kind), (self.generation, None))
        touched = self.touched_since(generation)
        candidates: Iterable[Entry]
        if seen is None or touched is None:
            seen, candidates = {}, self.entries.values()
        else:
            candidates = [self.entries[path] for path in touched if path in self.entries]
            for path in touched:
                seen.pop(path, None)
        sees_all = reader == Reader() and not any(rule.ignore for rule in self.settings.rules)
        readable_ones = (entry for entry in candidates if entry.kind == kind and not entry.skipped)
        seen.update((entry.path, entry) for entry in readable_ones if sees_all or self.sees(reader, entry))
        self._visible[reader, kind] = self.generation, seen
        return seen

    def missing(self, reader: Reader) -> list[str]:
        """What could not be read. An agent learns no names, since such a file may be private."""
        skipped = {path: error.reason for path, error in self.disk.found.skipped.items()}
        skipped |= {path: reason for path, reason in self._skipped.items() if not self.settings.ignores(path)}
        remarks = []
        if self.behind:
            remarks.append(f"{count(self.behind, 'changed file')} could not be read in time.")
        for name, error in self._git_failures.items():
            where = name if name == _OWN or not reader.agent else "a source"
            cause = "`memtool status` says why." if reader.agent else error.message
            remarks.append(f"git cannot tell what was private in {where}, so agents get no note from it. {cause}")
        if not self._judged_at and _OWN not in self._git_failures:
            remarks.append("What is private could not be worked out in time, so no note is served yet.")
        remarks += guards.advice_for_agents(len(self.withheld)) if reader.agent else self.guard.advice(self.withheld)
        if skipped and reader.agent:
            return [*remarks, f"{count(len(skipped), 'file')} could not be read; `memtool check` names them."]
        by_reason: dict[str, list[str]] = {}
        for path, reason in sorted(skipped.items()):
            by_reason.setdefault(reason, []).append(path)
        return remarks + [f"Skipped {some(paths)}: {reason}." for reason, paths in by_reason.items()]
