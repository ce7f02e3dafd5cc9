"""From a reckoning to the ledger's new text, checked."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from memtool.errors import some
from memtool.ledgers import check, rows
from memtool.ledgers.book import REMARKS, SOURCES, TOTALS, VERDICTS, Book, decision_lines, verdict_lines, with_remarks
from memtool.ledgers.reckoning import Reckoning
from memtool.ledgers.rows import DECISIONS, DOUBTFUL, LEFT_OUT, PLACES, Row
from memtool.markdown.splice import set_key
from memtool.store import guards
from memtool.store.documents import Document
from memtool.store.reader import Reader
from memtool.text.locales import Locale

BY_HAND = "(by hand)"


def rows_of(reckoning: Reckoning) -> list[Row]:
    """The rows that a ledger's file lists, with their running totals."""
    every = reckoning.rows(Reader())
    return [*check.with_running_totals(every), *(row for row in every if row.section in (DOUBTFUL, LEFT_OUT))]


def _tables(reckoning: Reckoning) -> dict[str, list[str]]:
    book, listed, keys = reckoning.book, rows_of(reckoning), defaultdict[str, list[str]](list)
    tables = {section: [rows.render(row) for row in listed if row.section == section] for section in PLACES}
    tables[TOTALS] = check.total_lines(listed)
    units = {row.key: row.unit for row in listed}
    decisions = [replace(row, unit=row.unit or units.get(key, "")) for key, row in reckoning.decided.decisions.items()]
    tables |= {DECISIONS: decision_lines(book, decisions), VERDICTS: verdict_lines(reckoning.decided.verdicts)}
    for row in listed:
        keys[row.path or BY_HAND].append(f"{row.key}.{row.seal}")
    tables[SOURCES] = [rows.line_of(rows.escaped(path), " ".join(sealed)) for path, sealed in sorted(keys.items())]
    return {section: tables[section] for section in dict.fromkeys([*book.sections, *tables])}


def written(reckoning: Reckoning, missing: list[str]) -> Book:
    """The ledger as it should be. `checked` moves only with the content, or two machines would rewrite it in turns."""
    book, store = reckoning.book, reckoning.catalog.store
    if remarks := list(reckoning.decided.remarks()):
        missing.append(f"{book.path}: a quotation stays verbatim, so what you typed there goes under {REMARKS}.")
    text = with_remarks(book.with_tables(_tables(reckoning)), remarks)
    if text == book.document.text and book.status != "proposed":
        return book
    if failures := [f"line {line}: {message}" for line, message in check.failures(_book(book, text), store.read)]:
        missing.append(f"{book.path} failed its check, and is not served: {some(failures)}.")
    return _book(book, set_key(text, "checked", None if failures else str(store.today()), book.path))


def _book(old: Book, text: str) -> Book:
    return Book(guards.require_readable(old.path, old.document.encoding.encode(text, old.path)), old.locale)


def emptied(document: Document, keep: Callable[[str], bool]) -> str:
    """For an erase: a ledger without any derived row, and with only the decisions and verdicts to `keep`."""
    book = Book(document, Locale())
    tables: dict[str, list[str]] = {section: [] for section in (TOTALS, *PLACES, SOURCES)}
    tables[DECISIONS] = list(filter(keep, decision_lines(book, list(book.decisions.values()))))
    if book.verdicts:
        tables[VERDICTS] = list(filter(keep, verdict_lines(book.verdicts)))
    return book.with_tables(tables)
