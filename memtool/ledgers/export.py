"""A ledger as CSV."""

import csv
import io
import re
import unicodedata

from memtool.search.served_ledgers import Ledger
from memtool.text.excerpts import one_line

_FORMULA = re.compile(r'[ "]*[-=+@]')


def _text(cell: str) -> str:
    """The text of a cell, in a form that no spreadsheet runs as a formula."""
    # A formula begins with `=`, `+`, `-` or `@`. Some spreadsheets also split cells at `;` or a tab.
    pieces = one_line("".join(sign if sign.isprintable() else " " for sign in cell)).split(";")
    return ";".join(f"'{piece}" if _FORMULA.match(unicodedata.normalize("NFKC", piece)) else piece for piece in pieces)


def as_csv(ledger: Ledger, everything: bool) -> str:
    """The ledger's rows. A refund is negative, so that the column adds up."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(["date", "value", "unit", "flow", "status", "why", "quotation", "source"])
    left_out = ledger.left_out if everything else []
    for status, entries in (("counted", ledger.entries), ("doubtful", ledger.doubtful), ("left out", left_out)):
        for entry in entries:
            flow = "refund" if entry.value < 0 else entry.flow or ""
            texts = entry.unit, flow, status, entry.why or "", entry.quotation, entry.source
            writer.writerow([entry.when, f"{entry.value:f}", *map(_text, texts)])
    return output.getvalue()
