"""A ledger as CSV."""

import csv
import io
import re
import unicodedata

from memtool.search.served_ledgers import Ledger
from memtool.text.excerpts import one_line

_FORMULA = re.compile(r'[ "]*[-=+@]')


def _text(cell: str) -> str:
    """A spreadsheet runs a cell that begins with `=`, `+`, `-` or `@`. Some also split cells at `;` or a tab."""
    pieces = one_line("".join(each if each.isprintable() else " " for each in cell)).split(";")
    return ";".join(f"'{piece}" if _FORMULA.match(unicodedata.normalize("NFKC", piece)) else piece for piece in pieces)


def as_csv(ledger: Ledger, everything: bool) -> str:
    """A refund is negative, so that the column adds up. A plain number is no formula."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(["date", "value", "unit", "flow", "status", "why", "quotation", "source"])
    left_out = ledger.left_out if everything else []
    for status, entries in (("counted", ledger.entries), ("doubtful", ledger.doubtful), ("left out", left_out)):
        for each in entries:
            flow = "refund" if each.value < 0 else each.flow or ""
            texts = each.unit, flow, status, each.why or "", each.quotation, each.source
            writer.writerow([each.when, f"{each.value:f}", *map(_text, texts)])
    return output.getvalue()
