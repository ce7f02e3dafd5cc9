"""A mention is one amount in one source, with all that the source says about it."""

from dataclasses import dataclass
from decimal import Decimal

from memtool.ledgers.when import When


@dataclass(frozen=True, kw_only=True)
class Mention:
    key: str = ""
    """Stays the same while its sentence does."""
    is_added: bool = False
    path: str = ""
    place: str = ""
    """`:LINE`, or in a log `#TURN`."""
    quotation: str
    value: Decimal
    unit: str
    measure: str
    flow: str
    when: When
    doubt: str = ""
    left_out: str = ""
    item: str = ""
    """The words that say what it was for."""
    lead: str = ""
    trail: str = ""
    """Its own clause, before and after it, as far as the next amount."""
    offset: int = 0
    """Where it stands in its text."""
    near: str = ""
    """Its sentence, and what that refers back to."""
    labels: str = ""
    """The title, heading and tags above it."""
    far: str = ""
    """The rest of its paragraph or note."""
    is_row: bool = False
    """A line of a table or a list, and so never a repeat of another line there."""
    is_total: bool = False
    is_summary: bool = False
    """It sums up a stretch of time, and may include other entries."""
    looks_back: int = 0
    """2 when it clearly speaks of something earlier, 1 when it may, -1 when it says that it is another."""
    covers: tuple[str, ...] = ()
    """For a total: the keys of its own lines."""
    whole: str = ""
    """The key of a larger amount that may hold it."""
    is_surely_part: bool = False
    retracts: bool = False
    """It corrects or cancels something told earlier."""
    origin: str = ""
    """The turn that its memory was taken from."""

    @property
    def clause(self) -> str:
        return f"{self.lead} {self.trail}"

    @property
    def source(self) -> str:
        return self.path + self.place
