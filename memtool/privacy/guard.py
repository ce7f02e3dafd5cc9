"""Keeps the record level with history and with the disk, and says which notes are withheld."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from memtool.errors import MemtoolError, Unreadable, count, some
from memtool.git import trees
from memtool.git.run import split_nul
from memtool.history import past
from memtool.machine import files
from memtool.machine.database import Database, remove_databases
from memtool.privacy import record as records
from memtool.privacy.commits import Steps, restricting, step_of
from memtool.privacy.compare import Hand, Sides, Step, compare, withhold
from memtool.privacy.notes import Note, is_log, line_of, note_of
from memtool.privacy.record import Record
from memtool.store import journal
from memtool.store.change import JournalEntry
from memtool.store.documents import PERSON
from memtool.store.operations import WITHHOLD, Operation
from memtool.store.settings import SETTINGS, Rule
from memtool.store.store import Store
from memtool.store.transaction import transaction

_BATCH = 200


def advice_for_agents(withheld: int) -> list[str]:
    if not withheld:
        return []
    return [f"{count(withheld, 'note')} withheld until the person decides; `memtool status` tells them."]


class Guard:
    def __init__(self, store: Store, folder: Path | None = None) -> None:
        """`folder` is where to keep the record of a vault that must not be written to."""
        self.store, self.folder = store, folder or store.state
        self._record: Record | None = None

    @property
    def record(self) -> Record:
        if self._record and self._record.database.was_removed():
            self.close()
        if self._record is None:
            self._record = Record(self._open())
        return self._record

    def _open(self) -> Database:
        place = self.folder / records.FILE
        with suppress(OSError, sqlite3.OperationalError):
            if self.folder == self.store.state:
                self.store.prepare()
            try:
                return Database(place, records.SCHEMA)
            except sqlite3.OperationalError:
                raise
            except sqlite3.DatabaseError:
                remove_databases(self.folder, "privacy-")
                return Database(place, records.SCHEMA)
        return self._in_memory()

    def _in_memory(self) -> Database:
        """A record for a disk that cannot be written to. It begins with what is stored there."""
        database = Database(None, records.SCHEMA)
        with suppress(sqlite3.Error):
            stored = sqlite3.connect(f"{(self.folder / records.FILE).as_uri()}?immutable=1", uri=True)
            stored.backup(database.sql)
            stored.close()
        # What is stored may have got no further than its first page.
        database.sql.executescript(records.SCHEMA)
        return database

    def leave_the_disk(self, is_damaged: bool) -> None:
        """Recover from a failure of SQLite: remove a damaged record, or else go on in memory. A sound one stays."""
        self.close()
        if not is_damaged:
            self._record = Record(self._in_memory())
        elif not self._is_sound():
            remove_databases(self.folder, "privacy-")

    def _is_sound(self) -> bool:
        try:
            return bool(self.record.sql.execute("PRAGMA quick_check").fetchone() == ("ok",))
        except sqlite3.DatabaseError:
            return False
        finally:
            self.close()

    def close(self) -> None:
        if self._record:
            self._record.database.close()
        self._record = None

    @contextmanager
    def _writing(self) -> Iterator[Record]:
        record = self.record
        with record.database.writing():
            try:
                yield record
            finally:
                record.forget_counts()

    def follow_history(self, deadline: float | None = None) -> bool:
        """Compare the commits that are new. False if the deadline left some.

        While git fails, the record stands as it is. Only where there is none yet does this fail too.
        """
        try:
            return self._follow_to_head(deadline)
        except MemtoolError:
            if self.record.fact("tips") is None:
                raise
            return True

    def _follow_to_head(self, deadline: float | None) -> bool:
        head, tips = self.store.git.head(), self.record.fact("tips")
        if head is None or tips == [head]:
            return True
        with self._writing() as record:
            # While this one waited, another process may have got further than `head`.
            if record.fact("tips") != tips:
                head = self.store.git.head() or head
            return self._follow(record, head, deadline)

    def _follow(self, record: Record, head: str, deadline: float | None) -> bool:
        git, tips = self.store.git, record.fact("tips", [])
        try:
            commits = past.commits(git, head, *(f"^{tip}" for tip in tips))
        except MemtoolError:
            if all(map(git.resolve, tips)):
                raise
            record.start_over()
            commits, tips = past.commits(git, head), []
        for start in range(0, len(commits), _BATCH):
            if start and deadline and time.monotonic() > deadline:
                record.set_fact("tips", tips)
                return False
            steps = Steps(git, commits[start : start + _BATCH])
            for commit in steps.commits:
                compare(record, steps.of(commit, record.rules))
                if named := commit.operation.withholds:
                    withhold(record, frozenset(named))
                tips = [*(tip for tip in tips if tip not in commit.parents), commit.hash]
        for left in set(tips) - {head}:
            # A reset, or another branch: git has changed the files, and no commit says so.
            compare(record, replace(self._jump(left, head), hand=Hand.OTHER))
        record.set_fact("tips", [head])
        return True

    def _jump(self, old: str, new: str) -> Step:
        jump = past.Commit(new, [old], [trees.differences(self.store.git, old, new)])
        return Steps(self.store.git, [jump]).of(jump, self.record.rules)

    def learn_from(self, head: str, theirs: str) -> None:
        """Note what is private on the other side. A replay may put it elsewhere, and drops the commits that show it."""
        step = self._jump(head, theirs)
        with self._writing() as record:
            for path, (_, note) in step.changes.items():
                if note and note.scope(path, step.rules).private:
                    record.hide(note.telling, path, only_here=True)

    def follow_disk(self, versions: Mapping[str, str], rules: tuple[Rule, ...]) -> None:
        """Compare what no commit holds yet. `versions` are those of the files that the index knows."""
        recorded, rules = self.record.versions(), restricting(rules)
        changed = [path for path, version in versions.items() if recorded.get(path) not in (version, "log")]
        # The index leaves out the folders that a rule ignores.
        gone = [path for path in recorded.keys() - versions.keys() if not self._exists(path)]
        if changed or gone or set(rules) != set(self.record.rules):
            with self._writing() as record:
                sides = self._on_disk(record, [*changed, *gone])
                # Asked last: files that memtool or git has just written are not the person's hand edits.
                is_quiet = not journal.waiting(self.store) and record.fact("tips") == [self._head()]
                changed_rules = {rule for rule in {*rules} ^ {*record.rules} if not rule.folder.startswith("@")}
                is_quiet = is_quiet and not self._has_git_written(sides, bool(changed_rules))
                compare(record, Step(sides, Hand.PERSON if is_quiet else Hand.OTHER, record.rules, rules, False))

    def _has_git_written(self, changes: dict[str, Sides], with_rules: bool) -> bool:
        """Whether it was git that changed a marker of privacy, or the rules."""
        paths = [
            path
            for path, (old, new) in changes.items()
            if old and new and (old.private, old.tags) != (new.private, new.tags)
        ]
        if with_rules:
            paths.append(SETTINGS)
        if not paths:
            return False
        # After a stash or a checkout git's index has a file's very times. After a hand edit it has not.
        edited = split_nul(self.store.git.run("diff-files", "--name-only", "-z"))
        return not set(paths).difference(edited).isdisjoint(self.store.git.files())

    def release(self, path: str) -> None:
        """Release a note that cannot be written to, on this machine alone."""
        with self._writing() as record:
            if standing := record.get(path):
                record.release(standing.note.fingerprints)
                record.put(path, replace(standing, borrowed=frozenset(), carried="", released=True))

    def advice(self, withheld: Iterable[str]) -> list[str]:
        paths = list(withheld)
        if not paths:
            return []
        return [
            "Withheld from agents, since the text was private or restricted until now: "
            f"{some([*map(self._with_line, paths[:3]), *paths[3:]])}. To release a note, write `private: false` into "
            "its header (`memtool edit PATH --set private=false`); `memtool prune` asks about them all. "
            "To keep one private, mark it so."
        ]

    def _with_line(self, path: str) -> str:
        with suppress(MemtoolError):
            standing = self.record.get(path)
            if standing and not standing.carried:
                return f"{path} (line {line_of(self.store.read(path), standing.borrowed)})"
        return path

    def _head(self) -> str | None:
        with suppress(MemtoolError):
            return self.store.git.head()
        return None

    def _exists(self, path: str) -> bool:
        with suppress(MemtoolError):
            return self.store.place(path).is_file()
        return False

    def _on_disk(self, record: Record, paths: list[str]) -> dict[str, Sides]:
        """The notes among these whose file differs from the record."""
        changes = {}
        for path in paths:
            standing = record.get(path)
            old, new = standing.note if standing else None, self._note(path)
            if old != new:
                changes[path] = Sides(old, new)
        return changes

    def _note(self, path: str) -> Note | None:
        with suppress(Unreadable, MemtoolError):
            if is_log(path):
                is_there = self._exists(path) or (self.store.unflushed and path in self.store.unflushed.stamps())
                return note_of(path, None) if is_there else None
            return note_of(path, files.read_file(self.store.place(path))[0])
        return None

    def after_commit(self, entry: JournalEntry, commit: str | None) -> list[str]:
        """Compare an operation, and give what the person must hear of. If this fails, the next read catches up."""
        with suppress(MemtoolError, sqlite3.Error):
            if not (commit and self._follow_entry(entry, commit)):
                self.follow_history()
            if unversioned := [change for change in entry.changes if not change.versioned]:
                with self._writing() as record:
                    compare(record, step_of(entry, unversioned, record.rules, is_committed=False))
            return self._untold() if entry.operation.actor == PERSON else []
        return []

    def _follow_entry(self, entry: JournalEntry, commit: str) -> bool:
        """Compare a commit from its journal entry, without asking git. False unless it is the one new commit."""
        if entry.staged or entry.operation.withholds or any(change.path == SETTINGS for change in entry.changes):
            return False
        with self._writing() as record:
            if record.fact("tips") != [entry.head]:
                return False
            versioned = [change for change in entry.changes if change.versioned]
            compare(record, step_of(entry, versioned, record.rules, is_committed=True))
            record.set_fact("tips", [commit])
        return True

    def news(self) -> list[str]:
        """The notes that have been withheld since the person was last told."""
        self.follow_history()
        return self._untold()

    def _untold(self) -> list[str]:
        untold, released = self.record.withheld(untold=True), self.record.fact("released", [])
        if untold or released:
            with self._writing() as record:
                record.mark_told()
                record.set_fact("released", [])
        remarks = self.advice(untold)
        if released:
            remarks.append(f"No longer private, so agents can read it: {some(released)}.")
        return remarks

    def tell_other_machines(self) -> None:
        """Commit the fingerprints of private text that no commit shows to be so: its note is ignored, or erased."""
        self.follow_history()
        if owed := self.record.owed():
            with transaction(self.store) as current:
                current.require_history()
                current.apply(Operation(WITHHOLD, "memtool", "Keep private text withheld", withholds=tuple(owed)), [])

    def start_over(self) -> None:
        """Empty the record after an erase, so that no erased name stays in it."""
        with self._writing() as record:
            record.start_over()
        self.record.sql.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")
