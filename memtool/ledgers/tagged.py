"""Under a tag every amount counts. These are the few that are held for a reader, since adding them may be wrong."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from memtool.ledgers.items import Item
from memtool.markdown.sentences import cue

_LONGEST_LIST = 50
_TIMES_OR_RANGE = re.compile(
    r"(?<![\d-])\d[\d.,]* ?(?:[x×@] ?\W?\d|[-–]\W?\d[\d.,]*(?![\d-]))|\d ?[x×@] |\d\S* \S* ?each\b"
)


def not_plain_to_add(items: Sequence[Item]) -> Iterator[tuple[str, str]]:
    """The key of each such amount among those of one source, with the reason."""
    values, negative = [item.value for item in items], sum(item.value < 0 for item in items)
    columns, units = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for item in items:
        if item.quotation.startswith("|"):
            columns[item.above].add(item.beside)
        units[item.place + item.quotation].add(item.unit if item.unit.isupper() else "")
    for place, item in enumerate(items):
        before, after = values[max(place - _LONGEST_LIST, 0) : place], values[place + 1 : place + _LONGEST_LIST]
        doubts = {
            item.doubt: item.doubt,
            "it may be the total of those beside it": _is_sum(item.value, before[::-1]) or _is_sum(item.value, after),
            "its table has several columns of amounts": len(columns[item.above]) > 1,
            "its table's payments may be the negative ones": negative > 1 and 2 * negative > len(items),
            "it may be a price each, or a range": _TIMES_OR_RANGE.search(item.quotation),
            "it may be a refund": item.value > 0 and cue("refunding").search(f"{item.above} {item.quotation}"),
            "it may be a conversion": len(units[item.place + item.quotation]) > 1,
        }
        if reasons := [why for why, holds in doubts.items() if holds]:
            yield item.key, reasons[0]


def _is_sum(value: Decimal, others: Sequence[Decimal]) -> bool:
    """Whether the first two or more of some values add up to this one."""
    return value in list(accumulate(others))[1:]
