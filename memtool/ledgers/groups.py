"""A ledger's rows added up by day, week, month or year."""

import re
from collections import defaultdict
from collections.abc import Iterable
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
    if not (match := re.search(form, question)):
        return "", question
    rest = cue("extremes").sub("", f"{question[: match.start()]} {question[match.end() :]}")
    return date_words("units")[fold(match[1])], rest


def _name(day: date, by: str) -> str:
    monday = day - timedelta(min(day.weekday(), day.toordinal() - 1))
    return {"day": str(day), "week": f"the week of {monday}", "month": f"{day:%Y-%m}", "year": str(day.year)}[by]


def grouped(ledger: Ledger, by: str) -> Ledger:
    def sums(entries: list[LedgerEntry]) -> dict[str, Decimal]:
        return summed((entry.value, entry.unit) for entry in entries)

    def by_name(entries: Iterable[LedgerEntry]) -> dict[str, list[LedgerEntry]]:
        groups = defaultdict(list)
        for entry in entries:
            names = {_name(day, by) for day in (entry.date, entry.until) if day}
            groups[names.pop() if len(names) == 1 else f"without one {by}"].append(entry)
        return groups

    counted = by_name(ledger.entries)
    doubtful = by_name(entry for entry in ledger.doubtful if entry.flow in (None, ledger.flow))
    names = sorted({*counted, *doubtful})
    groups = [LedgerGroup(name, sums(counted[name]), len(counted[name]), sums(doubtful[name])) for name in names]
    return replace(ledger, groups=groups)
