"""What a table says of a row beyond its amounts: its status, and the meaning of its sign."""

import re
from collections.abc import Sequence

from memtool.ledgers.reasons import LeftOut
from memtool.ledgers.stance import topic_of_talk
from memtool.markdown.sentences import cue

_NEGATIVE = re.compile(r"[^\d\s]{0,3} ?[-−] ?[^\d\s]{0,3} ?\d[\d.,' ]*[^\d\s]{0,3}")
_TICKS = ("x", "[x]", "✓", "✔", "✅", "☑")


def status_of(pairs: Sequence[tuple[str, str]]) -> tuple[str, str]:
    """A doubt, and a reason to leave the row out. `pairs` are the cells that hold no amount or date."""
    for label, cell in pairs:
        cell = cell.strip("*_ \ufe0f")
        if cell and cue("status_labels").fullmatch(label.strip(" ?")):
            if cue("returned").fullmatch(cell):
                return "", LeftOut.RETURNED
            if cue("unpaid").search(cell) or cue("negations").search(cell) or topic_of_talk(cell):
                return "", "its status says that it was not paid"
            if not (cell.lower() in _TICKS or cue("settled").match(cell) or cue("refunds").search(cell)):
                return "its status does not say that it was paid", ""
        elif cue("maybes").search(cell):
            return "it may be only a plan", ""
    return "", ""


def is_from_bank(columns: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """It has dates, and most of its rows are negative, since that is how it writes what went out."""
    plain = [row for row in rows if not any(cue(key).search(" ".join(row)) for key in ("refunds", "discounts"))]
    negative = sum(any(_NEGATIVE.fullmatch(cell) for cell in row) for row in plain)
    return negative > 1 and 2 * negative > len(plain) and any(cue("date_labels").search(each) for each in columns)
