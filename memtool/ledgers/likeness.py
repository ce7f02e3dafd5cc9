"""Which rows that nobody has judged are likeliest to be on a topic. That orders and nominates them; it counts none."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memtool.ledgers.book import Book
from memtool.ledgers.rows import DOUBTFUL, PLAIN, UNREAD, Row
from memtool.ledgers.stock import Stock
from memtool.ledgers.topics import share_named

_NEAR = 0.4
_MOST_COMPARED = 500
"""Distinct wordings, the newest first. Each takes the embedding model a few milliseconds, once."""


def likeliest_first(stock: Stock, book: Book, rows: Sequence[Row]) -> list[Row]:
    """The same rows, of which the unread ones that lie near the topic have become doubtful."""
    phrases = [phrase for phrase in (book.topic.subject, *book.covers) if phrase]
    wordings = {row.key: _wording(row) for row in rows}
    compared = list(dict.fromkeys(wordings[row.key] for row in reversed(rows) if row.section != PLAIN))[:_MOST_COMPARED]
    cosines: dict[str, float] = {}
    if phrases and compared and stock.vectors:
        nearness = (stock.vectors.of_texts(compared) @ stock.vectors.of_texts(phrases).T).max(axis=1)
        cosines = dict(zip(compared, nearness.tolist(), strict=True))

    def rank(row: Row) -> tuple[bool, float]:
        named = 1 if row.section == DOUBTFUL else share_named(book.topic.subject, row.quotation)
        return row.section == PLAIN and not named, -named - cosines.get(wordings[row.key], 0)

    near = {row.key for row in rows if row.section == UNREAD and cosines.get(wordings[row.key], 0) >= _NEAR}
    return [replace(row, section=DOUBTFUL) if row.key in near else row for row in sorted(rows, key=rank)]


def _wording(row: Row) -> str:
    words = row.item.words if row.item else ""
    return " ".join(word for word in (words or row.quotation).split() if not re.search(r"\d|^\W+$", word))
