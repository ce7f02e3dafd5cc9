"""What a pass of the drafter returns, and what is left for one."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Read:
    sources: int = 0
    """How many the drafter has read in, wholly or in part."""
    facts: int = 0
    dropped: int = 0
    """Facts of the model's that failed the check."""
    left: int = 0
    """Sources that it may read, and has not."""
    failed: bool = False
    missing: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Unread:
    sources: int
    tokens: int
    """An estimate of what reading them takes, in and out."""
