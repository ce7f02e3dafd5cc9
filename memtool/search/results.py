"""What recall returns."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from memtool.errors import some
from memtool.search.served_ledgers import Ledger
from memtool.store.documents import PERSON
from memtool.text import quote
from memtool.text.dates import age

FITS = 0.5
"""The fit from which a passage counts as an answer."""
DEFAULT_HITS, MOST_HITS = 5, 20
DEFAULT_BUDGET = 3000
"""The most tokens that an agent's reply takes."""
EARLIER = "That may outdate this earlier word:"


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
    """Since `date`. A hit without a date counts from when it was written."""
    project: str | None
    unconfirmed: bool
    """An agent says that it heard this, but it quotes no logged turn of the person."""
    provisional: bool = False
    """An agent inferred it, or says it of itself, and neither another day's session nor the person has confirmed it."""
    verified: datetime.date | None = None
    superseded: bool = False
    superseded_by: str | None = None
    """The successor's path, if the reader may see it."""
    conflict_of: str | None = None
    """For a conflict copy: the file of which it is another machine's version."""
    gone: list[str] = field(default_factory=list)
    """Files that it names and this machine no longer has. Lists do not look."""
    done: str | None = None
    """For a promise that is closed: when."""

    @property
    def _day(self) -> str:
        return str(self.date or "undated")

    @property
    def origin(self) -> str:
        """All of this in one line."""
        return self._origin(of_one_turn=True)

    def _origin(self, of_one_turn: bool) -> str:
        source = self.source + (" (unconfirmed)" if self.unconfirmed else "")
        if self.source == "unknown":
            source = "source unknown"
        if self.kind in ("session", "handoff"):
            source = "handoff" if self.kind == "handoff" else f"session log, said by {self.by}"
        if self.from_:
            source += f", from {self.from_}"
        if self.kind == "session" and not of_one_turn:
            source = "session log"
        when = self._day + ("" if self.age_days is None else f" ({age(self.age_days)})")
        parts = [
            source,
            f"by {self.by}" if self.by != "person" and self.kind != "session" else "",
            when,
            f"project {self.project}" if self.project else "",
            f"conflict copy: another machine's version of {self.conflict_of}" if self.conflict_of else "",
            f"promise done ({self.done})" if self.done else "",
            "provisional" if self.provisional else "",
            f"verified {self.verified}" if self.verified else "",
            f"superseded by {self.superseded_by}" if self.superseded_by else ("superseded" if self.superseded else ""),
            f"names what is gone on this machine: {some(self.gone)}" if self.gone else "",
        ]
        return " · ".join(filter(None, parts))


@dataclass(frozen=True)
class LaterWord:
    path: str
    line: int
    text: str
    date: datetime.date
    by: str
    """`person`, or the agent that said or wrote it."""

    @property
    def origin(self) -> str:
        return f"later word, {self.date}" + ("" if self.by == PERSON else f" · by {self.by}")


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
    """What was said on the same matter on a later day, the newest first."""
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
        """For an agent: its later words, and then its passages."""
        place = f"{self.path}:{self.line}"
        if self.labels_passages:
            own = "\n".join([quote.label(place, self.file_origin), *_quoted_passages(self.passages)])
        else:
            own = quote.item(place, self.origin, self.text)
        later = [quote.item(f"{each.path}:{each.line}", each.origin, each.text) for each in self.later]
        return "\n".join([*later, *([EARLIER] if later else []), own])

    @property
    def doubts(self) -> list[str]:
        return [f"A change to {self.path} waits in the inbox: {', '.join(self.waiting)}."] if self.waiting else []


def _quoted_passages(passages: list[Excerpt]) -> Iterator[str]:
    for previous, passage in zip([None, *passages], passages, strict=False):
        if not (previous and passage.continues(previous)):
            yield f"{quote.defused(passage.label)}:"
        yield quote.quoted(passage.text)


def _with_dates(data: dict[str, Any]) -> dict[str, Any]:
    return data | {
        key: datetime.date.fromisoformat(data[key]) for key in ("date", "verified", "written") if data.get(key)
    }


@dataclass(frozen=True)
class Recalled:
    question: str
    hits: list[Hit]
    weak: bool
    """True when nothing fits. The hits are then only the nearest things."""
    missing: list[str]
    ledgers: list[Ledger] = field(default_factory=list)

    @property
    def fitting(self) -> list[Hit]:
        """The hits down to the last that fits. The rest may be named, but not passed off as answers."""
        return self.hits[: max((n for n, hit in enumerate(self.hits, 1) if hit.fit >= FITS), default=0)]

    @property
    def told(self) -> list[Hit]:
        """The fitting hits, without those that a better one has already shown as its later word."""
        found: list[Hit] = []
        for hit in [] if self.weak else self.fitting:
            shown = {(word.path, word.text) for each in found for word in each.later}
            if hit.later or (hit.path, hit.text) not in shown:
                found.append(hit)
        return found

    @property
    def near(self) -> list[Hit]:
        """The hits that may only be named."""
        return self.hits if self.weak else self.hits[len(self.fitting) :]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Recalled":
        hits = []
        for hit in map(dict, data["hits"]):
            hit["later"] = [LaterWord(**_with_dates(each)) for each in hit.get("later", ())]
            hit["more"] = [Excerpt(**_with_dates(excerpt)) for excerpt in hit.get("more", ())]
            hits.append(Hit(from_=hit.pop("from"), **_with_dates(hit)))
        return cls(**{**data, "hits": hits, "ledgers": list(map(Ledger.from_data, data["ledgers"]))})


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
