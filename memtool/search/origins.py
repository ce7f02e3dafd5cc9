"""The fields that say which memory something is from, and their wording in one line."""

import datetime
from dataclasses import dataclass, field
from typing import Any

from memtool.errors import some
from memtool.text.dates import age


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
        if self.kind == "handoff":
            source = "handoff"
        elif self.kind == "session":
            source = f"session log, said by {self.by}"
        elif self.source == "unknown":
            source = "source unknown"
        else:
            source = f"{self.source} (unconfirmed)" if self.unconfirmed else self.source
        if self.from_:
            source += f", from {self.from_}"
        if self.kind == "session" and not of_one_turn:
            source = "session log"
        when = self._day if self.age_days is None else f"{self._day} ({age(self.age_days)})"
        superseded = "superseded" if self.superseded else ""
        parts = [
            source,
            f"by {self.by}" if self.by != "person" and self.kind != "session" else "",
            when,
            f"project {self.project}" if self.project else "",
            f"conflict copy: another machine's version of {self.conflict_of}" if self.conflict_of else "",
            f"promise done ({self.done})" if self.done else "",
            "provisional" if self.provisional else "",
            f"verified {self.verified}" if self.verified else "",
            f"superseded by {self.superseded_by}" if self.superseded_by else superseded,
            f"names what is gone on this machine: {some(self.gone)}" if self.gone else "",
        ]
        return " · ".join(filter(None, parts))


def with_dates(data: dict[str, Any]) -> dict[str, Any]:
    """The fields of a result, from its JSON."""
    days = {key: datetime.date.fromisoformat(data[key]) for key in ("date", "verified", "written") if data.get(key)}
    return {"from_" if key == "from" else key: value for key, value in (data | days).items()}
