"""What recall returns."""

import datetime
from dataclasses import dataclass, field
from typing import Any

from memtool.recall.catalog import Entry
from memtool.store.settings import Settings

FITS = 0.5
"""The fit from which a passage counts as an answer."""


@dataclass(frozen=True, kw_only=True)
class Provenance:
    """Which memory this is, and where it came from."""

    path: str
    id: str | None
    kind: str
    source: str
    """`heard`, `read`, `measured`, `inferred`, `invented`, `rebuilt` or `unknown`."""
    from_: str | None
    by: str
    """`person`, or the name of the agent that wrote it down."""
    date: datetime.date | None
    age_days: int | None
    """Since `date`. A hit without a date counts from its file's last change."""
    project: str | None


@dataclass(frozen=True, kw_only=True)
class Hit(Provenance):
    line: int
    text: str
    score: float
    """Orders the hits of one question; it does not compare between questions."""
    fit: float
    """How well this answers the question, from 0 to 1. Below 0.5 it is merely near."""
    signals: dict[str, float]
    """Each signal's and step's part of the score."""


@dataclass(frozen=True)
class Recalled:
    question: str
    hits: list[Hit]
    weak: bool
    """True when nothing fits. The hits are then only the nearest things."""
    missing: list[str]
    ledgers: list[Any] = field(default_factory=list)


@dataclass(frozen=True)
class Indexed:
    files: int
    passages: int
    embedded: int
    missing: list[str]


def provenance(entry: Entry, settings: Settings, today: datetime.date) -> dict[str, Any]:
    return {
        "path": entry.path,
        "id": entry.id or None,
        "kind": entry.kind,
        "source": entry.source,
        "from_": entry.from_ or None,
        "by": entry.by,
        "date": datetime.date.fromordinal(entry.day) if entry.day else None,
        "age_days": today.toordinal() - entry.day if entry.day else None,
        "project": entry.scope(settings).project or None,
    }


@dataclass(frozen=True)
class Scores:
    hit_at_1: float
    hit_at_5: float
    mrr: float


@dataclass(frozen=True)
class Miss:
    question: str
    rank: int | None
    first: str | None


@dataclass(frozen=True)
class Hub:
    path: str
    questions: list[str]


@dataclass(frozen=True)
class Sweep:
    tried: int
    held_out_mrr: float
    weights: dict[str, float] | None
    """Offered only when there are enough questions and the gain is beyond chance."""
    verdict: str


@dataclass(frozen=True, kw_only=True)
class Evaluation(Scores):
    questions: int
    without: dict[str, Scores]
    misses: list[Miss]
    hubs: list[Hub]
    sweep: Sweep | None
    missing: list[str]
