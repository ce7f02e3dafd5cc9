"""Files and their passages as rows in SQLite, which several processes keep up together."""

import json
import struct
import time
from collections import deque
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any, TypeVar

from memtool.machine.database import Database
from memtool.progress import Progress
from memtool.search.entry import Entry, key_of
from memtool.search.passages import Passage
from memtool.search.terms import index_terms
from memtool.text.encoding import version_of

T = TypeVar("T")

PASSAGE_BITS = 20
"""A passage's row is its file's row shifted by this, plus its position in the file."""
_BATCH = 500
_GENERATIONS_KEPT = 200
_SPAN = struct.Struct("<3i")

SCHEMA = f"""
CREATE TABLE IF NOT EXISTS files (
    row INTEGER PRIMARY KEY AUTOINCREMENT, path UNIQUE, {", ".join(f'"{name}"' for name in Entry._fields[2:])});
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    terms, line UNINDEXED, text UNINDEXED, context UNINDEXED, whole UNINDEXED, tokenize = "ascii tokenchars '_+#'");
CREATE TABLE IF NOT EXISTS marks (name PRIMARY KEY, data);
CREATE TABLE IF NOT EXISTS kept (row, name, data, PRIMARY KEY (row, name));
CREATE VIRTUAL TABLE IF NOT EXISTS postings USING fts5vocab(passages, instance);
"""


def _either(forms: Iterable[str]) -> str:
    return " OR ".join(f'"{form}"' for form in forms) or '""'


class Rows:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.entries: dict[str, Entry] = {}
        self.generation = 0
        """Rises whenever `entries` gains or loses a row."""
        self._touched: deque[list[Entry]] = deque(maxlen=_GENERATIONS_KEPT)
        """The rows that came or went with each of the last generations, the newest first."""
        self.behind = 0
        """Files that a deadline left unread."""
        self._stamps: dict[str, int] = {}
        self._skipped: dict[str, str] = {}
        self._derived: dict[str, dict[object, tuple[object, Any]]] = {}

    def _changed(self, gone: list[Entry], added: list[Entry]) -> None:
        """Told of each change to `entries`. A file that was edited is in both lists."""

    def _next_generation(self, touched: list[Entry]) -> None:
        self.generation += 1
        self._touched.appendleft(touched)

    def touched_since(self, generation: int) -> set[str] | None:
        """The paths of the files that have come, gone or changed since a generation. `None` if that is too long ago.

        A log grows with every turn, so what is made from all files should follow these rather than start afresh.
        """
        steps = self.generation - generation
        if steps > len(self._touched):
            return None
        return {entry.path for entry in chain.from_iterable(islice(self._touched, steps))}

    def _read_in_batches(
        self, paths: list[str], read: Callable[[str], None], progress: Progress | None, deadline: float | None
    ) -> None:
        for start in range(0, len(paths), _BATCH):
            with self.database.writing():
                self._pull()
                for done, path in enumerate(paths[start : start + _BATCH], start):
                    if deadline and time.monotonic() > deadline:
                        self.behind = len(paths) - done
                        return
                    read(path)
            if progress and len(paths) > _BATCH:
                progress("Reading notes", min(start + _BATCH, len(paths)), len(paths))

    def _pull(self) -> None:
        """Take over what other processes have indexed."""
        if not self.database.changed_by_others():
            return
        sql = self.database.sql
        newest = max((entry.row for entry in self.entries.values()), default=0)
        stamps = dict(sql.execute("SELECT path, stamp FROM files WHERE row <= ?", (newest,)))
        added = list(map(Entry._make, sql.execute("SELECT * FROM files WHERE row > ?", (newest,))))
        if added or len(stamps) != len(self.entries):
            gone = [entry for path, entry in self.entries.items() if path not in stamps]
            self.entries = {path: entry for path, entry in self.entries.items() if path in stamps}
            self.entries.update((entry.path, entry) for entry in added)
            self._skipped = {entry.path: entry.skipped for entry in self.entries.values() if entry.skipped}
            self._next_generation([*gone, *added])
            self._changed(gone, added)
        self._stamps = stamps | {entry.path: entry.stamp for entry in added}

    def _restamp(self, path: str, data: bytes, stamp: int) -> bool:
        """Whether the file still holds what was indexed. Then only its stamp is renewed."""
        entry = self.entries.get(path)
        if not entry or entry.version != version_of(data):
            return False
        self.database.sql.execute("UPDATE files SET stamp = ? WHERE row = ?", (stamp, entry.row))
        self._stamps[path] = stamp
        return True

    def _remove(self, path: str) -> None:
        if gone := self._drop(path):
            self._changed(gone, [])

    def _drop(self, path: str) -> list[Entry]:
        entry = self.entries.pop(path, None)
        if not entry:
            return []
        del self._stamps[path]
        self._skipped.pop(path, None)
        self._derived.pop(path, None)
        first, sql = entry.row << PASSAGE_BITS, self.database.sql
        sql.execute("DELETE FROM files WHERE row = ?", (entry.row,))
        sql.execute("DELETE FROM kept WHERE row = ?", (entry.row,))
        sql.execute("DELETE FROM passages WHERE rowid >= ? AND rowid < ?", (first, first + (1 << PASSAGE_BITS)))
        self._next_generation([entry])
        return [entry]

    def _add(self, entry: Entry, passages: list[Passage]) -> None:
        gone = self._drop(entry.path)
        numbers, columns = [], []
        for passage in passages:
            terms = index_terms(passage.searched)
            numbers += [key_of(passage.searched), len(terms), passage.day, passage.traits]
            whole = passage.whole and _SPAN.pack(*passage.whole)
            columns.append((" ".join(terms), passage.line, passage.text, passage.context, whole))
        entry = entry._replace(passages=struct.pack(f"<{len(numbers)}q", *numbers))
        sql = self.database.sql
        row = sql.execute(f"INSERT INTO files VALUES (NULL{', ?' * (len(entry) - 1)})", entry[1:]).lastrowid or 0
        sql.executemany(
            "INSERT INTO passages (rowid, terms, line, text, context, whole) VALUES (?, ?, ?, ?, ?, ?)",
            [(rowid, *values) for rowid, values in enumerate(columns, row << PASSAGE_BITS)],
        )
        self.entries[entry.path] = entry._replace(row=row)
        self._stamps[entry.path] = entry.stamp
        if entry.skipped:
            self._skipped[entry.path] = entry.skipped
        self._next_generation([entry])
        self._changed(gone, [entry])

    def passage(self, row: int) -> Passage | None:
        query = "SELECT line, text, context, whole FROM passages WHERE rowid = ?"
        for line, text, context, whole in self.database.sql.execute(query, (row,)).fetchall():
            return Passage(line, text, context, whole and _SPAN.unpack(whole))
        return None

    def terms(self, first: int = 0, after: int = 1 << 62) -> Iterable[tuple[int, str]]:
        """Each passage's row and terms, between those rows."""
        query = "SELECT rowid, terms FROM passages WHERE rowid >= ? AND rowid < ?"
        return self.database.sql.execute(query, (first, after))

    def holding(self, forms: Iterable[str]) -> set[int]:
        """The rows of the files that hold any of these terms, or runs of terms."""
        query = f"SELECT rowid >> {PASSAGE_BITS} FROM passages WHERE passages MATCH ?"
        return {row for (row,) in self.database.sql.execute(query, (_either(forms),))}

    def postings(self, form: str) -> str:
        """The row of the passage of each occurrence, joined by commas: far faster than a tuple for each."""
        cursor = self.database.sql.execute("SELECT group_concat(doc) FROM postings WHERE term = ?", (form,))
        return cursor.fetchone()[0] or ""

    def sharing_words(self, forms: Iterable[str], most: int, among: list[Entry]) -> list[str]:
        """The paths of the files that hold the `most` best plain keyword matches. Only those `among` count."""
        query = (
            f"SELECT rowid >> {PASSAGE_BITS} AS file FROM passages WHERE passages MATCH ? "
            "AND file IN (SELECT value FROM json_each(?)) ORDER BY bm25(passages) LIMIT ?"
        )
        paths = {entry.row: entry.path for entry in among}
        cursor = self.database.sql.execute(query, (_either(forms), json.dumps(list(paths)), most))
        return list(dict.fromkeys(paths[row] for (row,) in cursor))

    def derived(self, name: object, path: str, depends_on: object, make: Callable[[], T]) -> T:
        """What `make` works out from one file, cached until the file or `depends_on` changes."""
        cached, state = self._derived.setdefault(path, {}), (self.entries[path].row, depends_on)
        if name not in cached or cached[name][0] != state:
            cached[name] = state, make()
        result: T = cached[name][1]
        return result

    def kept(
        self, name: str, entries: list[Entry], make: Callable[[str], object], progress: Progress | None = None
    ) -> list[Any]:
        """What `make` gives for each file. Like `derived`, but stored as JSON, so that it outlasts the process."""
        stored = dict(self.database.sql.execute("SELECT row, data FROM kept WHERE name = ?", (name,)))
        new, made = [entry for entry in entries if entry.row not in stored], dict[int, str]()
        for entry in new:
            made[entry.row] = json.dumps(make(entry.path))
            if progress and len(new) > _BATCH // 10:
                progress(f"Looking for {name}", len(made), len(new))
        if made:
            with self.database.writing():
                # Another process may have dropped the file meanwhile.
                add = "INSERT OR REPLACE INTO kept SELECT row, ?, ? FROM files WHERE row = ?"
                self.database.sql.executemany(add, [(name, data, row) for row, data in made.items()])
        return [json.loads(stored.get(entry.row) or made[entry.row]) for entry in entries]
