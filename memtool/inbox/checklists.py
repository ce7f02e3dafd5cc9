"""A proposal that lists many like things. Accepting it takes those that are ticked."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from memtool.errors import MemtoolError
from memtool.inbox.findings import Finding


@dataclass(frozen=True)
class Tickable:
    text: str
    is_ticked: bool = True
    warning: str = ""


def items_of(finding: Finding) -> list[Tickable]:
    return [Tickable(**fields) for fields in finding.details.get("items", ())]


def with_items(finding: Finding, items: Iterable[Tickable]) -> Finding:
    return replace(finding, details={**finding.details, "items": list(map(asdict, items))})


def ticked(finding: Finding, numbers: Iterable[int]) -> Finding:
    """The checklist with just these ticked, counted from 1."""
    items, chosen = items_of(finding), set(numbers)
    if not items:
        raise MemtoolError("usage", f"This {finding.kind} proposal is no checklist.", "Leave out --only.")
    if not chosen or not chosen <= set(range(1, len(items) + 1)):
        why = f"The checklist has the numbers 1 to {len(items)}." if chosen else "Nothing is ticked."
        raise MemtoolError("usage", f"{why} Nothing was changed.", "Choose some of them, or reject it.")
    return with_items(finding, (replace(item, is_ticked=n in chosen) for n, item in enumerate(items, 1)))


def numbers_in(typed: str) -> list[int]:
    """The numbers that a text such as "1,3-5" stands for."""
    numbers: list[int] = []
    for part in re.split(r"[\s,;]+", typed.strip(" ,")):
        ends = re.fullmatch(r"(\d{1,5})(?:[-–](\d{1,5}))?", part)
        span = range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else ()
        if not span:
            raise MemtoolError("usage", f"{typed!r} is not a list of numbers.", "Write it as 1,3-5.")
        numbers += span
    return numbers
