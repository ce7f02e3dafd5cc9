"""Long lists of dated numbers, such as a bank's export. A model reads the header once, whatever their length."""

import re
from collections.abc import Sequence
from datetime import date

from memtool.markdown.statements import PipeTable
from memtool.readings.days import day_in_cell

_LONG = 25
_SHOWN = 10
_NUMBER = re.compile(r"\D{0,5}\d[\d.,' ]*\D{0,9}")


def row_text(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def sample_of(table: PipeTable) -> tuple[str, ...]:
    """Rows that show each way in which a long table writes its numbers. Nothing for any other table."""
    if len(table.rows) <= _LONG or 2 * sum(map(_is_dated_number, table.rows[:_LONG])) < _LONG:
        return ()
    by_shape: dict[str, int] = {}
    for place, cells in enumerate(table.rows):
        shapes = (re.sub(r"\d[\d.,' ]*", "9", cell) if _NUMBER.fullmatch(cell) else cell[:1] and "a" for cell in cells)
        by_shape.setdefault(row_text(list(shapes)), place)
    spread = range(0, len(table.rows), len(table.rows) // _SHOWN)
    chosen = list(dict.fromkeys([*by_shape.values(), *spread]))[:_SHOWN]
    return tuple(row_text(table.rows[place]) for place in sorted(chosen))


def _is_dated_number(cells: list[str]) -> bool:
    dates = [cell for cell in cells if day_in_cell(cell, date(2000, 12, 31), None)]
    return bool(dates) and any(_NUMBER.fullmatch(cell) for cell in cells if cell not in dates)
