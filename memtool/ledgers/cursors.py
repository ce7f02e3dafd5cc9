"""Cursors: how far each ledger has read, as a row of this machine's index.

A cursor is saved before the ledger that it belongs to, together with a digest of that ledger's list of sources.
It counts only while the file bears that list. So after a crash, an undo or a pull, the cursor falls back to the
last one that the list proves.
"""

import json
from typing import NamedTuple

from memtool.ledgers.book import Book, digest
from memtool.search.catalog import Catalog

_KEPT = 6
_READER = 7
"""Raise it when extraction or membership changes, so that everything is read again."""


class Cursor(NamedTuple):
    row: int = 0
    proof: str = ""
    state: str = ""
    """A digest of the file as it was left, and of what else its tables depend on."""
    lacked_model: bool = False
    unversioned: int = 0


def proof(catalog: Catalog, *parts: object) -> str:
    settings = catalog.settings
    return digest(_READER, settings.locale, [rule for rule in settings.rules if rule.ignore], *parts)


def proof_of(catalog: Catalog, book: Book) -> str:
    sources = sorted((path, each.read_as, sorted(each.seals)) for path, each in book.listed.items())
    return proof(catalog, book.definition, sources)


def _all(catalog: Catalog, name: str) -> list[Cursor]:
    found = catalog.database.sql.execute("SELECT data FROM marks WHERE name = ?", (name,)).fetchone()
    return [Cursor(*each) for each in json.loads(found[0])] if found else []


def proven(catalog: Catalog, name: str, proof: str) -> Cursor:
    return next((cursor for cursor in _all(catalog, name) if cursor.proof == proof), Cursor())


def cursor_of(catalog: Catalog, book: Book) -> Cursor:
    return proven(catalog, book.id, proof_of(catalog, book))


def save(catalog: Catalog, name: str, cursor: Cursor) -> None:
    kept = [cursor, *(each for each in _all(catalog, name) if each.proof != cursor.proof)][:_KEPT]
    catalog.database.sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, json.dumps(kept)))


def newest_row(catalog: Catalog) -> int:
    return max((entry.row for entry in catalog.entries.values()), default=0)
