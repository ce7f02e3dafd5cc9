"""An index of what a reader can fetch, with each item's cost and none of its content."""

import datetime
from collections import Counter
from dataclasses import dataclass

from memtool.errors import MemtoolError, count, did_you_mean
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.provenance import is_provisional
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.text.encoding import one_line
from memtool.text.quote import defused

KINDS = (*MEMORY_KINDS, *LOG_KINDS, "text")
_NOUNS = {"session": "session log", "text": "library text"}


@dataclass(frozen=True)
class Item:
    path: str
    id: str | None
    kind: str
    date: datetime.date | None
    project: str | None
    tokens: int
    provisional: bool

    def __str__(self) -> str:
        facts = [self.kind, str(self.date or ""), f"{self.tokens} tokens", "provisional" if self.provisional else ""]
        return defused(one_line(f"- {self.path} ({', '.join(filter(None, facts))})"))


@dataclass(frozen=True)
class Manifest:
    items: list[Item]
    counts: dict[str, int]
    total: int
    missing: list[str]

    @property
    def summary(self) -> str:
        return ", ".join(count(number, _NOUNS.get(kind, kind)) for kind, number in self.counts.items()) or "Nothing yet"


def _in_order(catalog: Catalog, reader: Reader, kinds: tuple[str, ...], due: bool) -> list[Entry]:
    """The project's memories first, then library texts, general memories and logs; the newest of each first."""

    def priority(entry: Entry) -> tuple[int, int, str]:
        if entry.kind in MEMORY_KINDS:
            return 0 if reader.project and entry.scope(catalog.settings).project else 2, -entry.day, entry.path
        return 1 if entry.kind == "text" else 3, -entry.day, entry.path

    superseded, today = catalog.successors(), catalog.store.today().toordinal()
    found = (entry for entry in catalog.visible(reader, kinds) if entry.path not in superseded)
    return sorted((entry for entry in found if not due or 0 < entry.due <= today), key=priority)


def manifest(
    catalog: Catalog, reader: Reader, kind: str | None, limit: int, offset: int, due: bool = False
) -> Manifest:
    if kind is not None and kind not in KINDS:
        raise MemtoolError("usage", f"{kind!r} is not a kind.", did_you_mean(kind, KINDS), parameter="kind")
    settings, found = catalog.settings, _in_order(catalog, reader, (kind,) if kind else KINDS, due)
    items = [
        Item(
            path=entry.path,
            id=entry.id or None,
            kind=entry.kind,
            date=entry.date,
            project=entry.scope(settings).project or None,
            tokens=entry.tokens,
            provisional=is_provisional(catalog, entry),
        )
        for entry in found[offset : offset + limit]
    ]
    missing = catalog.missing(reader)
    if (left := len(found) - offset - len(items)) > 0:
        missing.append(f"{count(left, 'more item')}; offset {offset + len(items)} continues the list.")
    counted = Counter(entry.kind for entry in found)
    return Manifest(items, {each: counted[each] for each in KINDS if counted[each]}, len(found), missing)
