"""A check that a proposal offers with its rule, and the logged calls that it would have stopped."""

import datetime
from dataclasses import dataclass


@dataclass(frozen=True)
class StoppedCall:
    turn: str
    time: datetime.datetime
    text: str


@dataclass(frozen=True)
class OfferedCheck:
    check: str
    count: int
    """The logged calls that it would have stopped."""
    calls: list[StoppedCall]
    """The last few of them."""
