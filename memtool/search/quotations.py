"""Single statements as recall serves them: a fact, with what it replaced, and a later word."""

import datetime
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from memtool.search.origins import Provenance, with_dates
from memtool.text import quote

_FITS_WELL = 0.7


@dataclass(frozen=True, kw_only=True)
class Quotation(Provenance):
    line: int
    text: str
    """The source's own words: the whole statement."""
    above: str = ""
    """Its headings, its lead-in or its table's header."""
    written: datetime.date | None = None
    """For an undated note: when git has this line written."""
    matter: str = ""
    says: str = ""
    """The question that it answers, and the answer in short. Both are the words of `read_by`."""
    read_by: str = ""
    sort: str = ""
    """`rule`, `decision` or `finding`, if its reading has it as one."""
    agreed: str = ""
    """For an agent's words: those with which the person agreed to them."""

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def _day(self) -> str:
        return f"undated, written {self.written}" if self.written else super()._day

    @property
    def with_above(self) -> str:
        return f"{self.above}\n{self.text}" if self.above else self.text

    @property
    def claim(self) -> str:
        """The reader's wording, in quotation marks and under their name."""
        wording = json.dumps(f"{self.matter}: {self.says}" if self.says else self.matter, ensure_ascii=False)
        agreed = f"; the person agreed: {json.dumps(self.agreed, ensure_ascii=False)}" if self.agreed else ""
        return f"{wording} (as read by {self.read_by}{agreed})"

    def quoted_as(self, role: str) -> str:
        """For an agent, after a few words that say how it stands to what is above it."""
        return quote.item(f"{role} {self.place}", self.origin, self.text)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**with_dates(data))


@dataclass(frozen=True, kw_only=True)
class LaterWord(Quotation):
    guess: bool = False
    """True where no reading says so: it is unread, later, and near."""

    @property
    def role(self) -> str:
        if self.guess:
            return "A guess at a later word, which no model has read:"
        return f"That has since changed, to {self.claim}:"


@dataclass(frozen=True, kw_only=True)
class ServedFact(Quotation):
    fit: float = 0
    earlier: list[Quotation] = field(default_factory=list)
    """The answers that it replaced, the newest first."""
    beside: list[Quotation] = field(default_factory=list)
    """What an agent or a teammate has said otherwise since. That displaces nothing."""
    later: list[LaterWord] = field(default_factory=list)
    """What came after the time asked about, what outdates the rest of its statement, and guesses."""

    @property
    def doubt(self) -> str:
        """What is said of a fact that fits only loosely. Half of those for an unanswerable question do."""
        return ", which may not be what was asked" if self.fit < _FITS_WELL else ""

    @property
    def heading(self) -> str:
        return {"rule": "Rule", "decision": "Decision", "finding": "Provisional finding"}.get(self.sort, "Fact")

    @property
    def companions(self) -> list[tuple[str, Quotation]]:
        """All that is shown under it, each after the words that say how it stands to this."""
        return [
            *(("From a later day on:" if word.matter == self.matter else word.role, word) for word in self.later),
            *(("Said otherwise since, but not by the person:", other) for other in self.beside),
            *(("It replaced:", other) for other in self.earlier),
        ]

    @cached_property
    def quoted(self) -> str:
        """The fact as an agent gets it."""
        lines = [
            quote.defused(f"{self.heading} {self.claim}{self.doubt}"),
            quote.item(self.place, self.origin, self.with_above),
        ]
        return "\n".join([*lines, *(other.quoted_as(role) for role, other in self.companions)])

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        lists = {key: list(map(Quotation.from_data, data[key])) for key in ("earlier", "beside")}
        return super().from_data(data | lists | {"later": list(map(LaterWord.from_data, data["later"]))})
