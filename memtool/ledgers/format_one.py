"""The person's decisions in a ledger of format 1, whose keys numbered a sentence's amounts."""

import re
from collections import Counter
from collections.abc import Sequence

from memtool.ledgers.book import SOURCES, Book
from memtool.ledgers.items import Item
from memtool.ledgers.rows import COUNTED, LEFT_OUT, Row
from memtool.text.names import id_of


def answers_to_cards(book: Book) -> list[Row]:
    """The rows that stand where they do because the person rejected a card, or answered one for their kind."""
    weakly_tied = {key for _, cells in book.cells(SOURCES) for key in re.findall(r"(\w+)\.\w+\?", cells[-1])}
    refused = (
        row for row in book.rows if row.section == LEFT_OUT and row.note.startswith(("you rejected", "you said"))
    )
    return [*refused, *(row for row in book.rows if row.section in COUNTED and row.key in weakly_tied)]


def item_with_key(key: str, ref: str, measure: str, items: Sequence[Item]) -> Item | None:
    """The item of one source that had this key."""
    with_unit = {item.quotation for item in items if item.unit}
    seen = Counter[str]()
    for item in (item for item in items if item.unit or item.quotation not in with_unit):
        seen[item.quotation] += 1
        # Forms that only the later of its two releases could read were numbered apart.
        names = (f"{ref} {series} {item.quotation} {seen[item.quotation]}" for series in (measure, f"{measure}+"))
        if key in (id_of(name) for name in names):
            return item
    return None
