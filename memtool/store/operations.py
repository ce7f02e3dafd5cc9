"""An operation, and its form as a commit message."""

import re
from dataclasses import dataclass, field

from memtool.text.excerpts import one_line
from memtool.text.names import new_id
from memtool.text.secrets import redact

OUTSIDE = "outside"
"""The operation and actor of edits that were made without memtool."""
DERIVING = "consolidate"
"""The operation that recomputes derived files."""
SYNC, IMPORT, WITHHOLD, READ, MIGRATE = "sync", "import", "withhold", "read", "migrate"
NAMING = "name"
"""The operation by which the person names a project."""
BOOKKEEPING = (
    *(DERIVING, READ, SYNC, WITHHOLD, MIGRATE),
    *("capture", "bookmark", "project", "claims", "erasing", "use", "close"),
)
USES = "mnestome/uses"
ERASURES = "erasures"
"""The folder of the tombstones that an erase leaves."""

_TRAILER = re.compile(r"(?m)^Memtool-(\w+): (.*)$")
_CONTROL = re.compile("[\x00-\x1f\x7f]")


@dataclass(frozen=True)
class Operation:
    name: str
    actor: str
    summary: str
    reason: str = ""
    undoes: str = ""
    snapshot: str = ""
    id: str = field(default_factory=new_id)
    withholds: tuple[int, ...] = ()
    """The fingerprints of sentences that every clone must treat as private."""

    def message(self) -> str:
        trailers = {
            "Operation": self.name,
            "Id": self.id,
            "Actor": self.actor,
            "Reason": self.reason or self.summary,
            "Undoes": self.undoes,
            "Snapshot": self.snapshot,
        }
        lines = [f"Memtool-{key}: {_safe(value, 1000)}" for key, value in trailers.items() if value]
        lines += [f"Memtool-Withholds: {sentence:x}" for sentence in self.withholds]
        return "\n".join([_safe(self.summary, 120), "", *lines, ""])

    @classmethod
    def from_message(cls, commit: str, message: str) -> "Operation":
        """The operation of a commit. One that the person made with git is an outside edit, known by its hash."""
        summary, _, rest = message.strip().partition("\n")
        trailers = dict(_TRAILER.findall(rest))
        reason = trailers.get("Reason", "")
        return cls(
            name=trailers.get("Operation", OUTSIDE),
            actor=trailers.get("Actor", OUTSIDE),
            summary=summary,
            reason="" if reason.startswith(summary.removesuffix("…")) else reason,
            undoes=trailers.get("Undoes", ""),
            snapshot=trailers.get("Snapshot", ""),
            id=trailers.get("Id", commit[:12]),
            withholds=tuple(
                int(digits, 16) for digits in re.findall(r"(?m)^Memtool-Withholds: ([0-9a-f]{1,14})$", rest)
            ),
        )


def _safe(text: str, width: int) -> str:
    """A text without secrets, and on one line, so that a reason cannot forge a trailer."""
    return one_line(_CONTROL.sub(" ", redact(text)), width)
