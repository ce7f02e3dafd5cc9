"""A ledger as it is served."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any


@dataclass(frozen=True, kw_only=True)
class LedgerEntry:
    key: str
    date: datetime.date | None
    until: datetime.date | None
    """Set when its source gives only a stretch of time."""
    value: Decimal
    """Negative for a refund."""
    unit: str
    """A currency's code, or such as `km`."""
    flow: str | None
    """For money: `spending` or `income`."""
    quotation: str
    path: str | None
    """Its source; `None` for a row that the person added."""
    line: int | None
    turn: int | None
    why: str | None
    """Why it is doubtful or left out."""

    @property
    def when(self) -> str:
        return f"{self.date} to {self.until}" if self.until else str(self.date or "undated")

    @property
    def source(self) -> str:
        return (self.path or "added by hand") + (f":{self.line}" if self.line else f"#{self.turn}" if self.turn else "")


@dataclass(frozen=True, kw_only=True)
class Ledger:
    topic: str
    path: str
    status: str
    """`checked`, `proposed` or `revoked`. Only a checked ledger is served by recall."""
    measure: str
    flow: str | None
    period: str | None
    """The days that are totalled; `None` is all."""
    totals: dict[str, Decimal]
    by_year: dict[str, dict[str, Decimal]]
    entries: list[LedgerEntry]
    doubtful: list[LedgerEntry]
    """Outside the totals."""
    opposite: dict[str, Decimal]
    """The totals of the other flow: income in a ledger of spending."""
    left_out: list[LedgerEntry] = field(default_factory=list)
    behind: bool = False
    missing: list[str] = field(default_factory=list)

    @property
    def headline(self) -> str:
        parts = [
            sums_text(self.totals),
            self.flow or ("" if self.totals else "entries"),
            f"in {self.period}" if self.period and self.period[0].isdecimal() else self.period,
            f"(apart from that, {sums_text(self.opposite)} {_OTHER[self.flow or '']})" if self.opposite else "",
        ]
        return " ".join(filter(None, parts))

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Ledger":
        def sums(given: dict[str, str]) -> dict[str, Decimal]:
            return {unit: Decimal(value) for unit, value in given.items()}

        def entry(given: dict[str, Any]) -> LedgerEntry:
            days = {key: given[key] and datetime.date.fromisoformat(given[key]) for key in ("date", "until")}
            return LedgerEntry(**{**given, **days, "value": Decimal(given["value"])})

        typed: dict[str, Any] = {key: list(map(entry, data[key])) for key in ("entries", "doubtful", "left_out")}
        typed |= {key: sums(data[key]) for key in ("totals", "opposite")}
        return cls(**{**data, **typed, "by_year": {year: sums(each) for year, each in data["by_year"].items()}})


_OTHER = {"spending": "income", "income": "spending", "": ""}


def sums_text(sums: dict[str, Decimal]) -> str:
    return " and ".join(f"{value:f} {unit}" for unit, value in sums.items()) or "no"
