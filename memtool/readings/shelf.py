"""The index of the readings, kept level with the disk. Each fact that answers a matter is one passage of it."""

import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from memtool.errors import MemtoolError, Unreadable
from memtool.machine import files
from memtool.machine.database import Database
from memtool.readings.deleted import deleted_readings
from memtool.readings.file import CONCLUSIONS, CORRECTION, RULE, Reading, notes_in, parse_reading, path_of_reading
from memtool.readings.statements import SourceStatement, is_source, statements_of
from memtool.search import rows
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.passages import Passage
from memtool.search.rows import Rows
from memtool.search.terms import phrase_terms
from memtool.search.verbatim import find_quotation
from memtool.store.documents import Document
from memtool.text.encoding import readable, version_of
from memtool.text.secrets import find_secrets

# The name holds a version: raise it when passages or entries change.
_FILE = "readings-4.sqlite"
_MOST_CANDIDATES = 20
_BARE, _DELETED = "bare", "deleted"
_KEY = re.compile("[0-9a-f]{16}")


class Shelf(Rows):
    """Of an entry here, `from_` is the source and `text_key` that of the text which was read. `project` is the
    recorded scope, `names` has each passage's matter, and `links` the digest of each matter that it has ever named.
    `facts` lists its rules, decisions, findings and corrections, and `by` is the machine that read it.
    """

    def __init__(self, catalog: Catalog, database: Database) -> None:
        super().__init__(database)
        self.catalog, self.store = catalog, catalog.store
        self.by_source: dict[str, Entry] = {}
        """The reading of each source that has one, also after the source was renamed."""
        self.sources: dict[str, Entry] = {}
        """The source of each reading, by the reading's path."""
        self.pairings = 0
        """Rises whenever these two may have changed."""
        self._paired_at = -1, -1
        """The shelf's generation and the catalog's, as of which they hold."""
        self._named_sources: set[str] | None = None
        """The only files that bear on them. `None` while a reading has lost its source, since any note may be that."""
        self._level_at = -1
        self._lookups: dict[str, tuple[int, dict[str, list[Entry]]]] = {}
        self._deleted: tuple[int, dict[str, Entry]] = -1, {}

    def close(self) -> None:
        self.database.close()

    def refresh(self, deadline: float | None = None) -> None:
        """Come level with the disk. To be called after the catalog's own refresh, whose look at the disk it shares."""
        self._pull()
        disk, self.behind = self.catalog.disk, 0
        on_disk = disk.found.readings
        if (self._level_at, self._paired_at[0]) != (disk.revision, self.generation) and on_disk != self._stamps:
            stale = [path for path, stamp in on_disk.items() if self._stamps.get(path) != stamp]
            self._read_in_batches([*(self._stamps.keys() - on_disk.keys()), *stale], self._reread, None, deadline)
        self._level_at = -1 if self.behind else disk.revision
        if not self._is_paired():
            self._pair()
        self._paired_at = self.generation, self.catalog.generation

    def _is_paired(self) -> bool:
        """Whether nothing has changed that bears on which reading belongs to which source."""
        own_generation, of_catalog = self._paired_at
        if own_generation != self.generation or (touched := self.catalog.touched_since(of_catalog)) is None:
            return False
        return not touched or (self._named_sources is not None and self._named_sources.isdisjoint(touched))

    def _reread(self, path: str) -> None:
        stamp = self.catalog.disk.found.readings.get(path)
        if stamp is None or readable(path) != path:
            self._remove(path)
            return
        data = b""
        try:
            data, stamp = files.read_file(os.path.join(self.store.root, path))
            if self._restamp(path, data, stamp):
                return
            reading = parse_reading(path, data)
        except Unreadable as error:
            notes = notes_in(path, data)
            entry = Entry(0, path, stamp, "", skipped=error.reason, from_=notes.source, project=notes.scope)
            self._add(entry._replace(links=" ".join(sorted(notes.matters))), [])
            return
        facts = {place: fact for place, fact in enumerate(reading.facts) if fact.matter_key}
        # One that was written by hand counts as a reading of the text that its source has now.
        standing = self.catalog.entries.get(reading.source) if reading.is_bare else None
        text_key = int.from_bytes(bytes.fromhex(reading.text), signed=True) if _KEY.fullmatch(reading.text) else 0
        entry = Entry(0, path, stamp, version_of(data), from_=reading.source, project=reading.scope)
        entry = entry._replace(kind=_BARE if reading.is_bare else "", links=" ".join(sorted(reading.matters)))
        entry = entry._replace(names="\n".join(fact.matter_key for fact in facts.values()))
        entry = entry._replace(by=reading.machine, extra=_conclusions_in(reading))
        self._add(
            entry._replace(text_key=standing.text_key if standing else text_key),
            [Passage(place, fact.searched_answer, fact.matter) for place, fact in facts.items()],
        )

    def _pair(self) -> None:
        entries, by_source, strays = self.catalog.entries, dict[str, Entry](), []
        for entry in self.entries.values():
            if entry.from_ in entries and (entry.from_ not in by_source or entry.path == path_of_reading(entry.from_)):
                by_source[entry.from_] = entry
            elif not entry.skipped and entry.from_ not in entries:
                strays.append(entry)
        if strays:
            unpaired = {note.row: note for note in entries.values() if note.path not in by_source and is_source(note)}
            by_text = {note.text_key: note for note in sorted(unpaired.values(), key=lambda note: note.path)}
            for entry in sorted(strays, key=lambda entry: entry.path):
                if note := by_text.get(entry.text_key) or self._moved_and_edited(entry, unpaired):
                    by_source.setdefault(note.path, entry)
        self.by_source, self.pairings = by_source, self.pairings + 1
        self._named_sources = None if strays else {entry.from_ for entry in self.entries.values()}
        self.sources = {entry.path: entries[path] for path, entry in self.by_source.items()}

    def _moved_and_edited(self, entry: Entry, unpaired: dict[int, Entry]) -> Entry | None:
        """The note without a reading that holds most of the statements that this reading was made from."""

        def search() -> Entry | None:
            reading = self.reading(entry)
            quotes = sorted((fact.quote for fact in reading.facts), key=len)[-3:]
            holders = self.catalog.holding(form for quote in quotes for form in phrase_terms(quote) if form)
            for row in sorted(holders & unpaired.keys())[-_MOST_CANDIDATES:]:
                if is_reading_of(reading, self.statements(unpaired[row])):
                    return unpaired[row]
            return None

        note = self.catalog.of_notes(("moved", entry.path), entry.row, search)
        return note if note and note.row in unpaired else None

    def reading(self, entry: Entry) -> Reading:
        """What a file here holds. It is empty if the file has gone or broken since it was indexed."""

        def read() -> Reading:
            try:
                return parse_reading(entry.path, self.store.read_bytes(entry.path))
            except (Unreadable, MemtoolError):
                return Reading(entry.from_)

        return self.derived("reading", entry.path, None, read)

    def reading_of(self, source: str) -> Reading:
        """A source's reading under its present name, or an empty one."""
        entry = self.by_source.get(source)
        return replace(self.reading(entry), source=source) if entry else Reading(source)

    def statements(self, source: Entry) -> list[SourceStatement]:
        def read() -> list[SourceStatement]:
            try:
                document = Document.parse(source.path, self.store.read_bytes(source.path))
            except (Unreadable, MemtoolError):
                return []
            return statements_of(document, source.day or source.changed) if is_source(source) else []

        return self.catalog.derived("statements", source.path, None, read)

    def text_with_secrets(self, source: Entry) -> str:
        """A source's text if it holds a secret, which a statement alone may not give away. Else nothing."""

        def read() -> str:
            text = self.store.read(source.path).text
            return text if any(find_secrets(text)) else ""

        return self.catalog.derived("with secrets", source.path, None, read)

    def holders(self) -> dict[str, list[Entry]]:
        """For each matter's key, the readings that name it."""
        return self._lookup("holders", lambda entry: entry.names.split("\n") if entry.names else [])

    def namers(self) -> dict[str, list[Entry]]:
        """For each matter's digest, the readings that have ever named it, also those that have been deleted."""
        return self._lookup("namers", lambda entry: entry.links.split(), self.deleted().values())

    def deleted(self) -> dict[str, Entry]:
        """What is known of the readings that somebody has deleted or emptied, by their paths. Fails if git does."""
        if self._deleted[0] != self.generation:
            entries = [
                Entry(0, path_of_reading(source), 0, "", skipped=_DELETED, from_=source, project=scope, links=matters)
                for source, scope, matters in self._deleted_by_history()
            ]
            self._deleted = self.generation, {entry.path: entry for entry in entries}
        return self._deleted[1]

    def _deleted_by_history(self) -> list[list[str]]:
        """The source, scope and matters of each. Git goes through all history, so this is stored till a row changes."""
        sql = self.database.sql
        rows = [max((entry.row for entry in self.entries.values()), default=0), len(self.entries)]
        for (data,) in sql.execute("SELECT data FROM marks WHERE name = ?", (_DELETED,)).fetchall():
            stored_rows, deleted = json.loads(data)
            if stored_rows == rows:
                return list(deleted)
        present = {path for path, entry in self.entries.items() if entry.links or not entry.skipped}
        readings = deleted_readings(self.store.git, present) if self.entries and self.store.git.head() else []
        deleted = [[reading.source, reading.scope, " ".join(sorted(reading.named))] for reading in readings]
        sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (_DELETED, json.dumps([rows, deleted])))
        return deleted

    def recorded_scope(self, reading: Entry) -> str:
        """Who could read its source when memtool last looked, by the projects' present names."""
        return self.catalog.settings.present_name(reading.project)

    def source_of(self, reading: Entry) -> Entry | None:
        """The source of a reading, or of one that has been deleted."""
        is_deleted = reading.skipped == _DELETED
        return self.catalog.entries.get(reading.from_) if is_deleted else self.sources.get(reading.path)

    def _lookup(
        self, name: str, keys_of: Callable[[Entry], list[str]], others: Iterable[Entry] = ()
    ) -> dict[str, list[Entry]]:
        """The readings by their keys, cached until a reading changes."""
        if name not in self._lookups or self._lookups[name][0] != self.generation:
            by_key: dict[str, list[Entry]] = {}
            for entry in (*self.entries.values(), *others):
                for key in dict.fromkeys(keys_of(entry)):
                    by_key.setdefault(key, []).append(entry)
            self._lookups[name] = self.generation, by_key
        return self._lookups[name][1]

    def may_be_outdated(self, source: str) -> bool:
        """Whether any of a source's matters has a second fact."""
        entry = self.by_source.get(source)
        keys = entry.names.split("\n") if entry and entry.names else []
        return len(set(keys)) < len(keys) or any(len(self.holders()[key]) > 1 for key in keys)

    def has_broken_reading(self, source: Entry) -> bool:
        return source.path in self.by_source and bool(self.by_source[source.path].skipped)

    def is_unread(self, source: Entry) -> bool:
        """Whether a source has text that has not been read."""
        entry = self.by_source.get(source.path)
        if entry and entry.kind == _BARE and not entry.text_key and entry.from_ != source.path:
            # It was written by hand, and first seen after its source had been renamed.
            return False
        return (entry is None or entry.text_key != source.text_key) and is_source(source)

    @property
    def broken(self) -> list[str]:
        """The paths of the readings that cannot be used."""
        return sorted(self._skipped)


def _conclusions_in(reading: Reading) -> str:
    """A reading's conclusions and corrections as JSON, so that a briefing or an offer need not open the file."""
    listed = [
        [fact.kind, fact.matter_key, fact.kind == RULE or fact.is_wide, fact.files]
        for fact in reading.facts
        if fact.kind in (*CONCLUSIONS, CORRECTION)
    ]
    return json.dumps({"conclusions": listed}) if listed else ""


def text_of(source: Entry) -> str:
    """The `text` of a reading that covers all of a source."""
    return source.text_key.to_bytes(8, signed=True).hex()


def is_reading_of(reading: Reading, statements: list[SourceStatement]) -> bool:
    """Whether these statements hold most of those that a reading was made from."""
    if reading.read:
        return 2 * len(reading.read & {statement.digest for statement in statements}) >= len(reading.read)
    text = "\n".join(statement.standing for statement in statements)
    return all(find_quotation(fact.quote, text) for fact in reading.facts)


def shelf_of(index: Index, deadline: float | None = None, logs: bool = True) -> Shelf:
    """The vault's readings, level with the disk as of this call."""
    return shelf_beside(index, index.catalog(deadline, logs), deadline)


def shelf_beside(index: Index, catalog: Catalog, deadline: float | None = None) -> Shelf:
    """The vault's readings, for a catalog that has just been refreshed."""
    shelf = index.companions.get("shelf")
    if isinstance(shelf, Shelf) and shelf.database.was_removed():
        shelf.close()
        shelf = None
    if not isinstance(shelf, Shelf):
        place = catalog.database.place and catalog.database.place.with_name(_FILE)
        shelf = index.companions["shelf"] = Shelf(catalog, Database(place, rows.SCHEMA))
    shelf.refresh(deadline)
    return shelf
