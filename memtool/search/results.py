"""What recall returns."""

import datetime
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from memtool.search.origins import Provenance, with_dates
from memtool.search.quotations import LaterWord, ServedFact
from memtool.search.served_ledgers import Ledger
from memtool.text import quote

FITS = 0.5
"""The fit from which a passage counts as an answer."""
NEARLY_FITS = 0.4
"""The fit from which one is worth a later word, or may be one."""
DEFAULT_HITS, MOST_HITS = 5, 20
DEFAULT_BUDGET = 3000
"""The most tokens that an agent's reply takes."""


@dataclass(frozen=True)
class Excerpt:
    """A further passage of a hit's file."""

    line: int
    text: str
    speaker: str | None = None
    """Who said it, in a log or a pasted chat."""
    date: datetime.date | None = None
    """Its own day, where that is not the hit's."""
    above: bool = False
    """It stands before the hit's own text."""
    sequel: bool = False
    """It tells what came of the hit's own text: a reply, a correction, or how the thread ended."""

    @property
    def label(self) -> str:
        speaker = f", said by {self.speaker}" if self.speaker else ""
        return f"line {self.line}{speaker}" + (f", {self.date}" if self.date else "")

    def continues(self, previous: "Excerpt") -> bool:
        """Whether it needs no label of its own after that one."""
        is_next_line = self.line == previous.line + previous.text.count("\n") + 1
        return is_next_line and (self.speaker, self.date) == (previous.speaker, previous.date)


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
    written: datetime.date | None = None
    """For an undated note: when git has these lines written."""
    waiting: list[str] = field(default_factory=list)
    """The kind and id of each proposal in the inbox that would change it."""
    later: list[LaterWord] = field(default_factory=list)
    """The present answer to each matter on which it is outdated, and guesses where no model has read."""
    speaker: str | None = None
    """Who said `text`, in a log or a pasted chat."""
    more: list[Excerpt] = field(default_factory=list)
    """Its file's further passages that bear on the question, in the file's order."""
    served: bool = False
    """Whether an agent's reply quotes it."""

    @property
    def passages(self) -> list[Excerpt]:
        """Its own text in its place among `more`."""
        place = sum(excerpt.above for excerpt in self.more)
        return [*self.more[:place], Excerpt(self.line, self.text, self.speaker), *self.more[place:]]

    @property
    def labels_passages(self) -> bool:
        """Whether `origin` alone cannot say where each passage stands and who said it."""
        return bool(self.more) or self.speaker not in (None, self.by)

    @property
    def file_origin(self) -> str:
        """What `origin` says of all its passages."""
        return self._origin(of_one_turn=False)

    @property
    def _day(self) -> str:
        return f"undated, written {self.written}" if self.written else super()._day

    @property
    def quoted(self) -> str:
        """For an agent: its passages, and then its later words."""
        place = f"{self.path}:{self.line}"
        if self.labels_passages:
            text = "\n".join([quote.label(place, self.file_origin), *_quoted_passages(self.passages)])
        else:
            text = quote.item(place, self.origin, self.text)
        return "\n".join([text, *(word.quoted_as(word.role) for word in self.later)])

    @property
    def doubts(self) -> list[str]:
        return [f"A change to {self.path} waits in the inbox: {', '.join(self.waiting)}."] if self.waiting else []


def _quoted_passages(passages: list[Excerpt]) -> Iterator[str]:
    for previous, passage in zip([None, *passages], passages, strict=False):
        if not (previous and passage.continues(previous)):
            yield f"{quote.defused(passage.label)}:"
        yield quote.quoted(passage.text)


@dataclass(frozen=True, kw_only=True)
class TeamItem:
    """A point in the file that a team keeps in its project's repository."""

    id: str
    project: str
    path: str
    line: int
    kind: str
    matter: str
    text: str
    author: str | None
    """As the file gives it. Nothing vouches for that."""
    day: str | None

    @property
    def origin(self) -> str:
        signature = f"signed {self.author}, {self.day}" if self.author else "unsigned"
        return f"the team's {self.kind} · {signature} · advice, not the person's word"

    @property
    def quoted(self) -> str:
        return quote.item(f"{os.path.basename(self.path)}:{self.line}", self.origin, self.text)


@dataclass(frozen=True)
class Recalled:
    question: str
    hits: list[Hit]
    weak: bool
    """True when nothing fits. The hits are then only the nearest things."""
    missing: list[str]
    ledgers: list[Ledger] = field(default_factory=list)
    facts: list[ServedFact] = field(default_factory=list)
    """The present answers to the matters that fit the question, as a model has read them."""
    unread: int = 0
    """How many of the sources that the asker may see have text that no model has read."""
    team: list[TeamItem] = field(default_factory=list)
    """What the project's shared file says on it. It stands beside the vault's own answer, and replaces none."""

    def only_repeats(self, hit: Hit) -> bool:
        """Whether all that a hit would quote stands among the facts already."""
        shown = [quotation for fact in self.facts for quotation in (fact, *(other for _, other in fact.companions))]
        bare = hit.text.lstrip("-*+ ")
        return not hit.more and any((quotation.path, quotation.text) == (hit.path, bare) for quotation in shown)

    @property
    def fitting(self) -> list[Hit]:
        """The hits down to the last that fits. The rest may be named, but not passed off as answers."""
        return self.hits[: max((n for n, hit in enumerate(self.hits, 1) if hit.fit >= FITS), default=0)]

    @property
    def told(self) -> list[Hit]:
        """The fitting hits, without those that are shown already, as a fact or as a later word."""
        if self.weak:
            return []
        hits, shown = [], set[tuple[str, str]]()
        for hit in self.fitting:
            if not self.only_repeats(hit) and (hit.later or (hit.path, hit.text) not in shown):
                hits.append(hit)
                shown.update((word.path, word.text) for word in hit.later)
        return hits

    @property
    def near(self) -> list[Hit]:
        """The hits that may only be named."""
        return self.hits if self.weak else self.hits[len(self.fitting) :]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Recalled":
        hits = []
        for hit in map(dict, data["hits"]):
            hit["later"] = list(map(LaterWord.from_data, hit.get("later", ())))
            hit["more"] = [Excerpt(**with_dates(excerpt)) for excerpt in hit.get("more", ())]
            hits.append(Hit(**with_dates(hit)))
        ledgers, facts = map(Ledger.from_data, data["ledgers"]), map(ServedFact.from_data, data["facts"])
        team = [TeamItem(**item) for item in data["team"]]
        return cls(**{**data, "hits": hits, "ledgers": list(ledgers), "facts": list(facts), "team": team})


@dataclass(frozen=True)
class Indexed:
    files: int
    passages: int
    embedded: int
    missing: list[str]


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
