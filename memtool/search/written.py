"""When a note without a date was written. Git knows; a clone's file times do not."""

import hashlib
import json
from contextlib import suppress
from datetime import date
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from memtool.errors import MemtoolError
from memtool.history import past
from memtool.machine.database import Database
from memtool.machine.files import is_markdown
from memtool.store.operations import IMPORT
from memtool.store.store import Store
from memtool.text.encoding import readable

SCHEMA = """
CREATE TABLE IF NOT EXISTS written (blob PRIMARY KEY, day, came) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS added (path UNIQUE, time, place);
"""
_MARK = "written up to"


class Came(IntEnum):
    """How a version of a note came about."""

    WHOLE = 0
    BY_EDIT = 1
    """Most of its lines are older."""
    ADOPTED = 2
    """It came with the vault or an import, and may be of any age."""


class Age(NamedTuple):
    day: int
    came: int = Came.WHOLE

    @property
    def earliest(self) -> int:
        return 0 if self.came == Came.ADOPTED else self.day


def _adopts(commit: past.Commit) -> bool:
    return not commit.parents or commit.operation.name in ("init", IMPORT)


class Versions:
    """When each version of a note was written, for one reading of the disk.

    It goes by content, so that a move, a merge or an undo makes no note younger.
    """

    def __init__(self, store: Store, database: Database) -> None:
        self.store, self.sql = store, database.sql

    @cached_property
    def _head(self) -> str:
        """The last commit. Asking for it takes in the commits that are new."""
        git = self.store.git
        with suppress(MemtoolError):
            head, mark = git.head(), self.sql.execute("SELECT data FROM marks WHERE name = ?", (_MARK,)).fetchone()
            if head and mark != (head,):
                since = [f"^{mark[0]}"] if mark and git.resolve(mark[0]) else []
                for commit in past.commits(git, head, *since):
                    self._take_in(commit)
                self.sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (_MARK, head))
            return head or ""
        return ""

    def _take_in(self, commit: past.Commit) -> None:
        notes = {path: sides for changes in commit.changes for path, sides in changes.items() if is_markdown(path)}
        changed, time = notes.values(), int(commit.author.partition(" ")[0] or 0)
        (place,) = self.sql.execute("SELECT coalesce(max(rowid), 0) FROM added").fetchone()
        new_paths = [(readable(path), time, place) for path, (old, new) in notes.items() if new and not old]
        self.sql.executemany("INSERT OR IGNORE INTO added VALUES (?, ?, ?)", new_paths)
        day, may_move = (commit.day or date.min).toordinal(), any(new is None for _, new in changed)
        added = Came.BY_EDIT if may_move else Came.WHOLE
        if _adopts(commit):
            added = Came.ADOPTED
        rows = [(new.id, day, int(Came.BY_EDIT if old else added)) for old, new in changed if new]
        self.sql.executemany("INSERT OR IGNORE INTO written VALUES (?, ?, ?)", rows)

    def moment_of(self, path: str) -> tuple[float, int]:
        """When a file was added, and its commit's place among those of that second. The uncommitted come last."""
        query = "SELECT time, place FROM added WHERE path = ?"
        row = self.sql.execute(query, (path,)).fetchone()
        if not row and self._head:
            row = self.sql.execute(query, (path,)).fetchone()
        return (row[0], row[1]) if row else (float("inf"), 0)

    def of(self, path: str, data: bytes) -> Age:
        digest = hashlib.sha256 if len(self._head) == 64 else hashlib.sha1
        blobs = data, data.replace(b"\r\n", b"\n")
        names = [digest(b"blob %d\0%b" % (len(blob), blob)).hexdigest() for blob in blobs]
        row = self.sql.execute("SELECT day, came FROM written WHERE blob IN (?, ?) ORDER BY day", names).fetchone()
        if row and row[1] != Came.ADOPTED:
            return Age(*row)
        saved = self.store.today().toordinal()
        with suppress(OSError, ValueError, OverflowError):
            saved = min(saved, date.fromtimestamp(self.store.place(path).stat().st_mtime).toordinal())
        # Where git only knows when it was adopted, an earlier file time says more.
        return Age(min(row[0], saved), Came.ADOPTED) if row else Age(saved, Came.BY_EDIT)


def lines_written(store: Store, database: Database, path: str, version: str, whole: Age) -> list[Age]:
    """The age of each line of a note that was edited. Empty where git cannot tell."""
    name = f"lines of {version}"
    if stored := database.sql.execute("SELECT data FROM marks WHERE name = ?", (name,)).fetchone():
        return [Age(*age) for age in json.loads(stored[0])]
    ages: list[Age] = []
    with suppress(MemtoolError):
        report = store.git.run("blame", "--porcelain", "-w", "-M", "--", path).decode("utf-8", "replace")
        hashes = [line.partition(" ")[0] for line in report.split("\n")]
        hashes = [word for word in hashes if len(word) in (40, 64) and word.isalnum()]
        if committed := {word for word in hashes if word.strip("0")}:
            made = {
                commit.hash: Age((commit.day or date.min).toordinal(), Came.ADOPTED if _adopts(commit) else 0)
                for commit in past.commits(store.git, "--no-walk", *committed)
            }
            ages = [made.get(word, Age(whole.day)) for word in hashes]
    database.sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, json.dumps(ages)))
    return ages
