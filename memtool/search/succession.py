"""Which memories have been superseded, by what, which held on a given day, and which may soon change."""

import datetime
from collections.abc import Iterable

from memtool.search.entry import Entry
from memtool.store.documents import MEMORY_KINDS

_DOUBTED = {
    **dict.fromkeys(("update", "edit", "forget", "stale"), slice(1)),
    "supersede": slice(-1),
    "remember": slice(1, None),
}
"""Which of its refs each kind of proposal would change."""


def successors(entries: Iterable[Entry]) -> dict[str, Entry]:
    """Each superseded memory's path, with its successor. Either side's key is enough."""
    entries = list(entries)
    involved = [entry for entry in entries if '"supersede' in entry.extra]
    if not involved:
        return {}
    memories = [entry for entry in entries if entry.kind in MEMORY_KINDS]
    named = {name: entry for entry in memories for name in entry.facts_of("merged")}
    named |= {name: entry for entry in memories for name in (entry.id, entry.path) if name}
    successor_of: dict[str, Entry] = {}
    for entry in sorted(involved, key=lambda entry: (entry.day, entry.path)):
        successor_of |= {named[old].path: entry for old in entry.facts_of("supersedes") if old in named}
        if new := next((new for new in entry.facts_of("superseded_by") if new in named), None):
            successor_of[entry.path] = named[new]
    # In a circle nothing would be left standing.
    return {path: successor for path, successor in successor_of.items() if not _returns_to(path, successor_of)}


def _returns_to(start: str, successor_of: dict[str, Entry]) -> bool:
    seen, path = set(), start
    while path in successor_of and path not in seen:
        seen.add(path)
        path = successor_of[path].path
    return path == start


def stood_on(day: datetime.date, old: Entry, successor: Entry) -> bool:
    """Whether a superseded memory still stood on a day. One that was replaced on its own day stood on that day."""
    return not successor.day or day.toordinal() <= max(old.day, successor.day - 1)


def waiting_changes(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Each memory's path, with the undecided proposals that doubt what it says."""
    waiting: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.kind == "proposal" and not entry.facts_of("decision"):
            for path in entry.facts_of("refs")[_DOUBTED.get("".join(entry.facts_of("action")), slice(0))]:
                waiting.setdefault(path, []).append(entry)
    return waiting
