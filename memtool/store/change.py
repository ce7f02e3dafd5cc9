"""A change to one file, and the changes of one operation."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from memtool.store.operations import Operation


@dataclass(frozen=True)
class Change:
    """One file, before and after. `None` means that it does not exist."""

    path: str
    before: bytes | None
    after: bytes | None
    executable: bool = False
    versioned: bool = True
    """False when the change must stay out of the commit."""


@dataclass
class JournalEntry:
    place: Path
    operation: Operation
    when: datetime
    changes: list[Change]
    head: str | None
    """The last commit when it was recorded."""
    target: str | None = None
    """For a sync: the commit, already made, that the branch moves to."""
    staged: list[str] = field(default_factory=list)
    """For an import: new files that wait at `staged_place` to be moved in."""
    amid: bool = False
    """Whether it came in the middle of the person's own git work, which may reset its files when it ends."""

    @property
    def is_written(self) -> bool:
        return self.place.suffix == ".written"

    def mark_written(self) -> None:
        self.place = self.place.replace(self.place.with_suffix(".written"))
