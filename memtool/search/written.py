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
    """Kept by content, so that a move, a merge or an undo makes no note younger. For one reading of the disk."""

    def __init__(self, store: Store, database: Database) -> None:
        self.store, self.sql = store, database.sql

    @cached_property
    def _head(self) -> str:
        """Takes in the commits that are new."""
        git = self.store.git
        with suppress(MemtoolError):
            head, known = git.head(), self.sql.execute("SELECT data FROM marks WHERE name = ?", (_MARK,)).fetchone()
            if head and known != (head,):
                for commit in past.commits(git, head, *([f"^{known[0]}"] if known and git.resolve(known[0]) else [])):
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
        added = Came.ADOPTED if _adopts(commit) else Came.BY_EDIT if may_move else Came.WHOLE
        rows = [(new.id, day, int(Came.BY_EDIT if old else added)) for old, new in changed if new]
        self.sql.executemany("INSERT OR IGNORE INTO written VALUES (?, ?, ?)", rows)

    def moment_of(self, path: str) -> tuple[float, int]:
        """When a file was added, and its commit's place among those of that second. The uncommitted come last."""
        query = "SELECT time, place FROM added WHERE path = ?"
        known = self.sql.execute(query, (path,)).fetchone() or (
            self._head and self.sql.execute(query, (path,)).fetchone()
        )
        return (known[0], known[1]) if known else (float("inf"), 0)

    def of(self, path: str, data: bytes) -> Age:
        digest = hashlib.sha256 if len(self._head) == 64 else hashlib.sha1
        names = [
            digest(b"blob %d\0%b" % (len(each), each)).hexdigest() for each in (data, data.replace(b"\r\n", b"\n"))
        ]
        known = self.sql.execute("SELECT day, came FROM written WHERE blob IN (?, ?) ORDER BY day", names).fetchone()
        if known and known[1] != Came.ADOPTED:
            return Age(*known)
        saved = self.store.today().toordinal()
        with suppress(OSError, ValueError, OverflowError):
            saved = min(saved, date.fromtimestamp(self.store.place(path).stat().st_mtime).toordinal())
        # Where git only knows when it was adopted, an earlier file time says more.
        return Age(min(known[0], saved), Came.ADOPTED) if known else Age(saved, Came.BY_EDIT)


def lines_written(store: Store, database: Database, path: str, version: str, whole: Age) -> list[Age]:
    """For each line of a note that was edited. Empty where git cannot tell."""
    name = f"lines of {version}"
    if kept := database.sql.execute("SELECT data FROM marks WHERE name = ?", (name,)).fetchone():
        return [Age(*each) for each in json.loads(kept[0])]
    found: list[Age] = []
    with suppress(MemtoolError):
        report = store.git.run("blame", "--porcelain", "-w", "-M", "--", path).decode("utf-8", "replace")
        names = [line.partition(" ")[0] for line in report.split("\n")]
        names = [each for each in names if len(each) in (40, 64) and each.isalnum()]
        if committed := {each for each in names if each.strip("0")}:
            made = {
                commit.hash: Age((commit.day or date.min).toordinal(), Came.ADOPTED if _adopts(commit) else 0)
                for commit in past.commits(store.git, "--no-walk", *committed)
            }
            found = [made.get(each, Age(whole.day)) for each in names]
    database.sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, json.dumps(found)))
    return found
