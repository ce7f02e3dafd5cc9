"""What this machine knows of private text. It holds paths and fingerprints, and no words.

History gives most of it again. It is no cache, since only this machine has seen the notes that were never committed.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from memtool.machine.database import Database
from memtool.privacy.notes import Note
from memtool.store.settings import Rule

FILE = "privacy-1.sqlite"
SCHEMA = """
CREATE TABLE IF NOT EXISTS notes (path PRIMARY KEY, version, origin, told, data);
CREATE INDEX IF NOT EXISTS withheld ON notes (path) WHERE origin != '';
CREATE TABLE IF NOT EXISTS sentences (fingerprint INTEGER PRIMARY KEY, origin, only_here, owed);
CREATE TABLE IF NOT EXISTS facts (name PRIMARY KEY, value);
"""
UNKNOWN = "a private note"
_TEMPLATES = re.compile(r"(?i)(?:^|/)[^/]{0,6}(?:templates|vorlagen)/")


@dataclass(frozen=True)
class Known:
    """The last version that was seen at a path."""

    note: Note
    own: frozenset[int] = frozenset()
    """The sentences that give it away, should it be private."""
    held: frozenset[int] = frozenset()
    """Sentences that came to it from private notes alone."""
    carried: str = ""
    """The path at which the whole note was last restricted, if it has lost that restriction unasked."""
    released: bool = False

    @property
    def is_withheld(self) -> bool:
        return bool(self.held or self.carried)

    def readable(self, path: str, rules: tuple[Rule, ...]) -> frozenset[int]:
        """What it gives away of itself. A template is ignored for being no memory, not for being secret."""
        scope = self.note.scope(path, rules)
        if scope.private or self.carried or (scope.ignored and not is_template(path)):
            return frozenset()
        return self.note.fingerprints - self.held


def is_template(path: str) -> bool:
    return bool(_TEMPLATES.search(path))


def _known(data: str) -> Known:
    note, own, held, carried, released = json.loads(data)
    version, own_id, private, marker, tags, loose, project, said, telling, tasks, whole, *rest = note
    copies = tuple((cited, copied) for cited, copied in rest[0]) if rest else ()
    sentences = frozenset(said), frozenset(telling), frozenset(tasks)
    parsed = Note(version, own_id, private, marker, tuple(tags), tuple(loose), project, *sentences, whole, copies)
    return Known(parsed, frozenset(own), frozenset(held), carried, released)


class Record:
    """Change it only inside `database.writing()`."""

    def __init__(self, database: Database) -> None:
        self.database, self.sql = database, database.sql
        self._readable: tuple[tuple[Rule, ...], Counter[int]] | None = None

    def fact(self, name: str, default: Any = None) -> Any:
        found = self.sql.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return json.loads(found[0]) if found else default

    def set_fact(self, name: str, value: object) -> None:
        self.sql.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(Rule(**each) for each in self.fact("rules", []))

    @rules.setter
    def rules(self, rules: tuple[Rule, ...]) -> None:
        self.set_fact("rules", [asdict(rule) for rule in rules])

    def get(self, path: str) -> Known | None:
        found = self.sql.execute("SELECT data FROM notes WHERE path = ?", (path,)).fetchone()
        return _known(found[0]) if found else None

    def all(self, withheld: bool = False) -> Iterator[tuple[str, Known]]:
        rows = self.sql.execute("SELECT path, data FROM notes" + (" WHERE origin != ''" if withheld else ""))
        return ((path, _known(data)) for path, data in rows.fetchall())

    def versions(self) -> dict[str, str]:
        return dict(self.sql.execute("SELECT path, version FROM notes"))

    def withheld(self, untold: bool = False) -> dict[str, str]:
        """Each path, with where its text comes from."""
        return dict(
            self.sql.execute(
                "SELECT path, origin FROM notes WHERE origin != '' AND told <= ? ORDER BY path", (not untold,)
            )
        )

    def mark_told(self) -> None:
        self.sql.execute("UPDATE notes SET told = 1 WHERE origin != ''")

    def put(self, path: str, known: Known | None) -> None:
        if self._readable:
            rules, counted = self._readable
            counted.subtract(before.readable(path, rules) if (before := self.get(path)) else ())
            counted.update(known.readable(path, rules) if known else ())
        if known is None:
            self.sql.execute("DELETE FROM notes WHERE path = ?", (path,))
            return
        origin = known.carried or (known.held and max(self.private_among(known.held).values(), default=UNKNOWN)) or ""
        data = json.dumps([known.note, known.own, known.held, known.carried, known.released], default=list)
        self.sql.execute(
            "INSERT INTO notes VALUES (?1, ?2, ?3, 0, ?4) "
            "ON CONFLICT (path) DO UPDATE SET version = ?2, origin = ?3, told = told AND ?3 != '', data = ?4",
            (path, known.note.version, origin, data),
        )

    def unreadable_among(self, sentences: Iterable[int]) -> set[int]:
        """Those that no note gives away. The count is made once, and only where private text turns up."""
        if not (wanted := set(sentences)):
            return wanted
        if self._readable is None or self._readable[0] != self.rules:
            rules = self.rules
            self._readable = rules, Counter(each for path, known in self.all() for each in known.readable(path, rules))
        return {each for each in wanted if self._readable[1][each] <= 0}

    def forget_counts(self) -> None:
        self._readable = None

    def _where(self, statement: str, sentences: Iterable[int]) -> Any:
        return self.sql.execute(
            f"{statement} fingerprint IN (SELECT value FROM json_each(?))", (json.dumps([*sentences]),)
        )

    def private_among(self, sentences: Iterable[int]) -> dict[int, str]:
        """Each with the note that it stood in."""
        return dict(self._where("SELECT fingerprint, origin FROM sentences WHERE", sentences))

    def hide(self, sentences: Iterable[int], origin: str, only_here: bool) -> None:
        """`only_here`: no commit shows that they are private."""
        self.sql.executemany(
            "INSERT INTO sentences VALUES (?1, ?2, ?3, 0) "
            "ON CONFLICT (fingerprint) DO UPDATE SET origin = ?2, only_here = only_here AND ?3",
            [(each, origin, only_here) for each in sentences],
        )

    def release(self, sentences: frozenset[int]) -> None:
        self._where("DELETE FROM sentences WHERE", sentences)
        for path, known in self.all(withheld=True):
            if known.held & sentences:
                self.put(path, replace(known, held=known.held - sentences))

    def owe(self, sentences: Iterable[int]) -> None:
        """A commit has exposed them. Other machines must be told of those that only this one knows."""
        self._where("UPDATE sentences SET owed = 1 WHERE only_here AND", sentences)

    def owed(self) -> list[int]:
        return [each for (each,) in self.sql.execute("SELECT fingerprint FROM sentences WHERE owed")]

    def settle(self, sentences: Iterable[int]) -> None:
        self._where("UPDATE sentences SET owed = 0, only_here = 0 WHERE", sentences)

    def start_over(self) -> None:
        """For a history that was rewritten. What was private stays so, even if its note is gone from it."""
        private = {each for (each,) in self.sql.execute("SELECT fingerprint FROM sentences")}
        self._where("DELETE FROM sentences WHERE", private - self.unreadable_among(private))
        self.sql.execute("UPDATE sentences SET origin = ?, only_here = 1, owed = 0", (UNKNOWN,))
        self.sql.execute("DELETE FROM notes")
        self.sql.execute("DELETE FROM facts")
        self.forget_counts()
