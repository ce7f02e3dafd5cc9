"""A ledger's rows added up by day, week, month or year."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

from memtool.markdown.sentences import any_of, cue
from memtool.readings.units import summed
from memtool.search.served_ledgers import Ledger, LedgerEntry, LedgerGroup
from memtool.text.language import date_words, fold

UNITS = ("day", "week", "month", "year")


def grouping_in(question: str) -> tuple[str, str]:
    """The unit in "per month" or "which week was highest", and the question without those words."""
    form = rf"(?i){cue('grouping').pattern}(?: {cue('extremes').pattern})? ({any_of(date_words('units'))})"
    if not (found := re.search(form, question)):
        return "", question
    rest = cue("extremes").sub("", f"{question[: found.start()]} {question[found.end() :]}")
    return date_words("units")[fold(found[1])], rest


def _name(day: date, by: str) -> str:
    monday = day - timedelta(min(day.weekday(), day.toordinal() - 1))
    return {"day": str(day), "week": f"the week of {monday}", "month": f"{day:%Y-%m}", "year": str(day.year)}[by]


def grouped(ledger: Ledger, by: str) -> Ledger:
    found = defaultdict[str, tuple[list[LedgerEntry], list[LedgerEntry]]](lambda: ([], []))
    for each in (*ledger.entries, *(each for each in ledger.doubtful if each.flow in (None, ledger.flow))):
        names = {_name(day, by) for day in (each.date, each.until) if day}
        found[names.pop() if len(names) == 1 else f"without one {by}"][each.why is not None].append(each)

    def sums(entries: list[LedgerEntry]) -> dict[str, Decimal]:
        return summed((each.value, each.unit) for each in entries)

    groups = [LedgerGroup(name, sums(own), len(own), sums(doubtful)) for name, (own, doubtful) in sorted(found.items())]
    return replace(ledger, groups=groups)
