"""An index of what a reader can fetch, with each item's title and cost."""

import datetime
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import shorten

from memtool.briefing.importance import by_importance
from memtool.errors import MemtoolError, count, did_you_mean
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.private_names import without_private_names
from memtool.search.provenance import is_provisional
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line
from memtool.text.quote import defused
from memtool.text.secrets import redact_part

KINDS = (*MEMORY_KINDS, *LOG_KINDS, "text")
_TITLE_WIDTH = 80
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
    title: str = ""
    disputed: bool = False
    """A proposal to replace or change it waits for the person."""

    def __str__(self) -> str:
        facts = [self.kind, str(self.date or ""), f"{self.tokens} tokens"]
        if self.provisional:
            facts.append("provisional")
        if self.disputed:
            facts.append("disputed: a proposal to replace it waits")
        title = f': "{self.title}"' if self.title else ""
        return defused(one_line(f"- {self.path} ({', '.join(filter(None, facts))}){title}"))


@dataclass(frozen=True)
class Manifest:
    items: list[Item]
    counts: dict[str, int]
    total: int
    missing: list[str]

    @property
    def summary(self) -> str:
        return ", ".join(count(number, _NOUNS.get(kind, kind)) for kind, number in self.counts.items()) or "Nothing yet"


def title_for(catalog: Catalog, reader: Reader, entry: Entry) -> str:
    """An entry's title as this reader gets it. A note's first line stands in for one, and a log's subject."""
    is_log = entry.kind in LOG_KINDS
    title = entry.facts.get("subject", "") if is_log else entry.title
    is_redacted = bool(reader.agent) and not is_log
    if is_redacted:
        # This is not cached with the rest, since it changes when another note becomes private.
        title = without_private_names(catalog, title)

    def shortened() -> str:
        # The index holds only the line's beginning, in which a secret may be cut short.
        text = redact_part(title, catalog.store.read(entry.path).text) if is_redacted else title
        return shorten(text.replace('"', "'"), _TITLE_WIDTH, placeholder="…", break_on_hyphens=False).removeprefix("…")

    return catalog.derived("title", entry.path, (title, is_redacted), shortened)


def _in_order(catalog: Catalog, reader: Reader, kinds: tuple[str, ...], due: bool) -> list[Entry]:
    """Memories and library texts by what matters to the reader's project; then logs, the newest first."""
    superseded, today = catalog.successors(), catalog.store.today().toordinal()

    def current(among: Iterable[str]) -> list[Entry]:
        seen = (entry for entry in catalog.visible(reader, tuple(among)) if entry.path not in superseded)
        return [entry for entry in seen if not due or 0 < entry.due <= today]

    def notes() -> list[Entry]:
        return by_importance(catalog, current(set(kinds).difference(LOG_KINDS)), reader.project)

    records = sorted(current(set(kinds).intersection(LOG_KINDS)), key=lambda entry: (-entry.day, entry.path))
    return catalog.of_notes(("importance", reader), (kinds, due, today), notes) + records


def manifest(
    catalog: Catalog, reader: Reader, kind: str | None, limit: int, offset: int, due: bool = False
) -> Manifest:
    if kind is not None and kind not in KINDS:
        raise MemtoolError("usage", f"{kind!r} is not a kind.", did_you_mean(kind, KINDS), parameter="kind")
    settings, entries = catalog.settings, _in_order(catalog, reader, (kind,) if kind else KINDS, due)
    items = [
        Item(
            path=entry.path,
            id=entry.id or None,
            kind=entry.kind,
            date=entry.date,
            project=entry.scope(settings).project or None,
            tokens=entry.tokens,
            provisional=is_provisional(catalog, entry),
            title=title_for(catalog, reader, entry),
            disputed=bool(catalog.waiting_for(reader, entry.path)),
        )
        for entry in entries[offset : offset + limit]
    ]
    missing = catalog.missing(reader)
    if (left := len(entries) - offset - len(items)) > 0:
        missing.append(f"{count(left, 'more item')}; offset {offset + len(items)} continues the list.")
    counted = Counter(entry.kind for entry in entries)
    return Manifest(items, {name: counted[name] for name in KINDS if counted[name]}, len(entries), missing)
