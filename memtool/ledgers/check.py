"""The check that a ledger must pass before it is served. It reads the tables as text, and trusts no earlier step."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from memtool.errors import MemtoolError, Problem
from memtool.ledgers import rows
from memtool.ledgers.amounts import amounts_in, in_totals, written
from memtool.ledgers.book import TOTALS, Book
from memtool.ledgers.rows import COUNTED, Row
from memtool.search.verbatim import find_quotation
from memtool.store import logs
from memtool.store.documents import PERSON, Document
from memtool.store.store import Store
from memtool.text.encoding import readable, with_line_end
from memtool.text.locales import Locale

ALL_YEARS = "all"


def _said(source: Document) -> str:
    if source.kind == "session":
        return "\0".join(turn.text for turn in logs.turns(source) if turn.who == PERSON)
    return readable(with_line_end(source.text))


def readings(quotation: str, locale: Locale) -> Counter[Decimal]:
    """The values that a quotation can bear out, and how often: its amounts, and a price times a number."""
    found: Counter[Decimal] = Counter()
    for mark in ".,":
        plain = re.sub(r"[*_~`|]", " ", quotation)
        values = [abs(amount.value) for amount in amounts_in(plain, locale, mark)]
        # In "2x4.50" the numbers touch.
        whole = {*values, *map(Decimal, re.findall(r"(\d{1,9}) ?[x×@]", plain))}
        found |= Counter([*values, *(price * number for price in values[:50] for number in whole if number != 1)])
    return found


def fault_of(row: Row, source: Document, locale: Locale, is_corrected: bool = False) -> str:
    if not find_quotation(row.quotation, _said(source)):
        return f"its quotation does not stand in {source.path}"
    is_borne_out = any(written(value, row.unit) == abs(row.value) for value in readings(row.quotation, locale))
    return "" if is_corrected or is_borne_out else "its value does not stand in its quotation"


def year_of(row: Row) -> str:
    return "undated" if row.period is None else str(row.period.last.year)


def sums_of(found: list[Row]) -> dict[tuple[str, str, str], Decimal]:
    """Of the rows that count, by table, year and unit."""
    sums: dict[tuple[str, str, str], Fraction] = defaultdict(Fraction)
    for row in (row for row in found if row.section in COUNTED):
        value, unit = in_totals(row.value, row.unit)
        for year in (ALL_YEARS, year_of(row)):
            sums[row.section, year, unit] += value
    return {key: written(value, key[2]) for key, value in sums.items()}


def failures(book: Book, read: Callable[[str], Document]) -> Iterator[tuple[int, str]]:
    """Each with its line."""
    yield from ((fault.line, fault.message) for fault in book.faults)
    counted = [row for row in book.rows if row.section in COUNTED]
    decided, seen, running = book.decisions, Counter[object](), defaultdict[tuple[str, str], Fraction](Fraction)
    for row in counted:
        value, unit = in_totals(row.value, row.unit)
        running[row.section, unit] += value
        if row.note != f"{written(running[row.section, unit], unit):f} {unit}":
            yield row.line, "the running total is wrong"
        instance = row.source, row.quotation, row.value, row.unit
        seen.update([row.key, instance])
        if row.path:
            try:
                source = read(row.path)
            except MemtoolError:
                yield row.line, f"its source {row.path} is gone"
                continue
            if fault := fault_of(row, source, book.locale, row.key in decided):
                yield row.line, fault
            if seen[instance] > 1:
                room = max(readings(row.quotation, book.locale)[abs(row.value)], 1) * _said(source).count(row.quotation)
                if 0 < room < seen[instance]:
                    yield row.line, "it is counted twice"
        if seen[row.key] > 1:
            yield row.line, "it is counted twice"
    stated = {(*map(rows.unescaped, cells[:3]),): n + 1 for n, cells in book.cells(TOTALS)}
    right = {(section, year, f"{value:f} {unit}") for (section, year, unit), value in sums_of(counted).items()}
    if stated.keys() != right:
        wrong = (line for row, line in stated.items() if row not in right)
        yield min(wrong, default=1), "the totals are not the rows' sums"


def check_ledgers(store: Store, documents: list[Document]) -> Iterator[Problem]:
    """For `memtool check`. Answers are worked out from the sources, so a ledger that is behind harms none."""
    with suppress(MemtoolError):
        locale = store.settings().locale
        if store.unflushed:
            store.unflushed.stamps()
        for book in (Book(document, locale) for document in documents if document.kind == "ledger"):
            yield from book.faults
            if book.status != "revoked" and not book.faults:
                for line, message in list(dict.fromkeys(failures(book, store.read)))[:5]:
                    yield Problem(book.path, line, message, "Run `memtool consolidate`.")
