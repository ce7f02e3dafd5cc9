"""From what was gathered to the ledger's new text, checked."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from memtool.ledgers import check, rows
from memtool.ledgers.book import SOURCES, TOTALS, Book, Listed, source_lines, with_remarks
from memtool.ledgers.refresh import Gathered, rows_of
from memtool.ledgers.rows import DECISIONS, PLACES, Row
from memtool.markdown.splice import set_key
from memtool.search.catalog import Catalog
from memtool.store import guards
from memtool.store.documents import Document
from memtool.store.reader import Reader
from memtool.text.locales import Locale

BY_HAND = "(by hand)"


def _total_lines(book: Book, found: list[Row]) -> list[str]:
    sums = check.sums_of(found)
    order = sorted(sums, key=lambda key: (book.sections.index(key[0]), key[1] != check.ALL_YEARS, key[1:]))
    return [rows.line_of(section, year, f"{sums[section, year, unit]:f} {unit}") for section, year, unit in order]


def _listing(gathered: Gathered, found: list[Row]) -> dict[str, Listed]:
    listed = {path: replace(each, seals={}) for path, each in gathered.listed.items()}
    for row in found:
        listed.setdefault(row.path or BY_HAND, Listed("", {})).seals[row.key] = row.seal
    return {path: each for path, each in listed.items() if each.seals}


def written(catalog: Catalog, gathered: Gathered) -> tuple[Book, list[str]]:
    """With what its check found. `checked` moves only with the content, or two machines would rewrite it in turns."""
    book, store = gathered.book, catalog.store
    found = rows_of(gathered.reckoned(catalog, Reader()))
    tables = {section: [rows.render(row) for row in found if row.section == section] for section in PLACES}
    tables |= {TOTALS: _total_lines(book, found), SOURCES: source_lines(_listing(gathered, found))}
    tables[DECISIONS] = book.decision_lines(gathered.lifted)
    text = book.with_tables({section: tables[section] for section in dict.fromkeys([*book.sections, *tables])})
    text = with_remarks(text, gathered.remarks)
    new = _book(book, text)
    failures = [f"line {line}: {message}" for line, message in check.failures(new, cache(store.read))]
    if failures or text != book.document.text or book.status == "proposed":
        new = _book(book, set_key(text, "checked", None if failures else str(store.today()), book.path))
    return new, failures


def _book(old: Book, text: str) -> Book:
    return Book(guards.require_readable(old.path, old.document.encoding.encode(text, old.path)), old.locale)


def emptied(document: Document, keep: Callable[[str], bool]) -> str:
    """For an erase: without any derived row, and with only the decisions to `keep`."""
    book = Book(document, Locale())
    tables: dict[str, list[str]] = {section: [] for section in (TOTALS, *PLACES, SOURCES)}
    return book.with_tables(tables | {DECISIONS: list(filter(keep, book.decision_lines()))})
