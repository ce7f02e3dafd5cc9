"""The one way to write.

Under the vault's lock: catch up on the journal, commit outside edits on their own, check that each file
is still what was read, journal the intent, write, commit. When git cannot commit, the text stays on disk
and the journal keeps the operation for the next command.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from memtool.store import files, journal, outside
from memtool.store.documents import PERSON
from memtool.store.errors import MemtoolError
from memtool.store.git import require_branch
from memtool.store.journal import Change, Entry
from memtool.store.operations import Operation
from memtool.store.settings import SETTINGS, read_settings
from memtool.store.splice import set_setting
from memtool.store.store import Store, disk_error
from memtool.store.text import decode
from memtool.store.yamltext import Writable


@dataclass(frozen=True, kw_only=True)
class Receipt:
    """What every write returns."""

    commit: str | None = None
    """`None` when nothing changed, or when git could not commit; `missing` then says why."""
    operation: str | None = None
    """The id that `undo` takes."""
    missing: list[str] = field(default_factory=list)


class Transaction:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.obstacle: MemtoolError | None = None
        self.held: dict[str, str] = {}

    def commit_outside_edits(self, operation: Operation | None = None) -> None:
        found = outside.pending(self.store)
        self.held = {problem.path: str(problem) for problem in found.held}
        git = self.store.git
        if found.staged:
            # The person may have staged a file that is held back, or a version that they have since changed.
            git.unstage_all()
        if found.paths:
            git.stage(found.paths)
            if git.has_staged():
                git.commit((operation or outside.outside_edit(found.paths)).message(), self.store.clock())

    def require_history(self) -> None:
        """For operations that are computed from history, which must then be complete."""
        if self.obstacle:
            raise MemtoolError("git", f"{self.obstacle.message} Nothing was changed.", self.obstacle.hint)

    def apply(self, operation: Operation, changes: list[Change]) -> Receipt:
        """Write and commit. Without changes the commit is a mark in history, such as a snapshot."""
        changes = [self._checked(change) for change in changes if change.before != change.after]
        # Other files that are held back may be private, so only the person hears of them.
        others = self.held.keys() - {change.path for change in changes} if operation.actor == PERSON else set()
        missing = [self.held[path] for path in sorted(others)]
        changes = self._versioned(operation, changes, missing)
        entry = journal.record(self.store, operation, changes)
        try:
            # Removals go first, in case a folder takes the name of a file.
            for change in sorted(changes, key=lambda change: change.after is not None):
                journal.write(self.store, change.path, change.before, change.after, change.executable)
        except OSError as error:
            journal.discard(self.store, entry)
            failure = disk_error(error)
            raise MemtoolError("disk", f"{failure.message} Nothing was written.", failure.hint) from None
        entry.mark_written()
        commit = None
        if self.obstacle is None:
            with self.noting_obstacle():
                commit = _commit(self.store, entry)
        if self.obstacle:
            missing.append(f"Saved on disk, but not committed yet. {self.obstacle.message} {self.obstacle.hint}")
        return Receipt(commit=commit, operation=operation.id, missing=missing)

    def _checked(self, change: Change) -> Change:
        self.store.require_writable(change.path)
        place = files.inside(self.store.root, change.path)
        if journal.on_disk(self.store, change.path) != change.before:
            message = f"{change.path} changed after you read it. Nothing was written."
            raise MemtoolError("changed", message, "Read it again, then reapply your edit.")
        if change.before is None:
            return change
        if not os.access(place, os.W_OK):
            raise MemtoolError("disk", f"{change.path} is read-only. Nothing was written.", "Make it writable.")
        return replace(change, executable=os.name == "posix" and bool(place.stat().st_mode & 0o100))

    def _versioned(self, operation: Operation, changes: list[Change], missing: list[str]) -> list[Change]:
        """Leave out of the commit what must stay out, and keep a copy of text that no commit holds."""
        nested = {change.path for change in changes if _in_other_repository(self.store.root, change.path)}
        ignored = set(nested)
        with self.noting_obstacle():
            asked = [change.path for change in changes if change.path not in nested]
            ignored |= self.store.git.ignored(asked) if asked else set()
        result = []
        for change in changes:
            held = self.held.get(change.path) or self._unexamined_secret(change)
            if change.path in ignored:
                missing.append(f"git ignores {change.path}, so this change is in no commit and `undo` cannot reach it.")
                change = replace(change, versioned=False)
            elif held and outside.secret_in(self.store, change.path, change.after):
                missing.append(held)
                change = replace(change, versioned=False)
            if change.before is not None and (held or change.path in ignored):
                copy = self.store.state / "kept" / operation.id / change.path
                files.write_file(copy, change.before, mode=0o600)
                missing.append(f"No commit holds the earlier text of {change.path}; it is kept at {copy}.")
            result.append(change)
        return result

    def _unexamined_secret(self, change: Change) -> str:
        """After an obstacle, outside edits may not have been looked at."""
        problem = self.obstacle and outside.secret_in(self.store, change.path, change.before)
        return str(problem) if problem else ""

    @contextmanager
    def noting_obstacle(self) -> Iterator[None]:
        try:
            yield
        except MemtoolError as error:
            if error.code != "git":
                raise
            self.obstacle = error


@contextmanager
def transaction(store: Store, adopting: Operation | None = None) -> Iterator[Transaction]:
    """Read inside the block, so that no other memtool process can write in between."""
    with store.locked():
        current = Transaction(store)
        with current.noting_obstacle():
            _catch_up(store)
            current.commit_outside_edits(adopting)
        try:
            yield current
        finally:
            _note(store, current.obstacle)


def recover(store: Store) -> None:
    """For commands that only read: complete what a crash or a passing obstacle left."""
    waiting = journal.waiting(store)
    if not waiting:
        return
    half_written = waiting[-1].suffix == ".intent"
    # A failing hook or signer is not run again by every read.
    if half_written or store.local("obstacle").get("passing", True):
        with suppress(MemtoolError), store.locked(wait=half_written):
            current = Transaction(store)
            with current.noting_obstacle():
                _catch_up(store)
            _note(store, current.obstacle)


def _note(store: Store, obstacle: MemtoolError | None) -> None:
    with suppress(OSError):
        if obstacle:
            store.save_local("obstacle", {"why": str(obstacle), "passing": "passing" in obstacle.details})
        else:
            (store.state / "obstacle.json").unlink(missing_ok=True)


def _catch_up(store: Store) -> None:
    entries = [journal.load(place) for place in journal.waiting(store)]
    entries = [entry for entry in entries if entry.is_written or journal.finish_or_discard(store, entry)]
    require_branch(store.git_dir)
    git = store.git
    for entry in entries:
        trailer = f"--grep=^Memtool-Id: {entry.operation.id}$"
        if git.head() and git.text("log", "-1", "--format=%H", trailer):
            entry.place.unlink()
            continue
        git.unstage_all()
        # The files may have been edited by hand before this operation; that edit gets its own commit.
        versioned = [change for change in entry.changes if change.versioned]
        committed = git.contents("HEAD", [change.path for change in versioned])
        edited = [change for change in versioned if committed[change.path] not in (change.before, change.after)]
        edited = [change for change in edited if not outside.secret_in(store, change.path, change.before)]
        for change in edited:
            git.stage_content(change.path, change.before, change.executable)
        if edited and git.has_staged():
            git.commit(outside.outside_edit([change.path for change in edited]).message(), entry.when)
        _commit(store, entry)


def _commit(store: Store, entry: Entry) -> str | None:
    """Commit exactly the journalled bytes, whatever the files hold by now."""
    versioned = [change for change in entry.changes if change.versioned]
    commit = None
    if versioned or not entry.changes:
        intact = {c.path for c in versioned if journal.on_disk(store, c.path) == c.after}
        store.git.stage(intact)
        for change in versioned:
            if change.path not in intact:
                store.git.stage_content(change.path, change.after, change.executable)
        commit = store.git.commit(entry.operation.message(), entry.when)
    entry.place.unlink()
    return commit


def _in_other_repository(root: Path, path: str) -> bool:
    return any((root / folder / ".git").exists() for folder in Path(path).parents[:-1])


def change_setting(current: Transaction, key: str, value: "Writable | None", operation: Operation) -> Receipt:
    data = current.store.read_bytes(SETTINGS)
    text, encoding = decode(data)
    new = encoding.encode(set_setting(text, key, value), SETTINGS)
    read_settings(new)
    return current.apply(operation, [Change(SETTINGS, data, new)]) if new != data else Receipt()
