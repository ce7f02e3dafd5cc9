"""Merging one file that both sides changed, by what sort of file it is. `None` is a file that does not exist."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from memtool.errors import MemtoolError, Unreadable
from memtool.ledgers import merge as ledgers_merge
from memtool.markdown.merge import Overlap, merge
from memtool.markdown.yamlmerge import merge_yaml
from memtool.mnestome import aged, derived, traces
from memtool.register import modes
from memtool.store import logs
from memtool.store.documents import Document, parsed
from memtool.store.operations import USES
from memtool.store.uncommitted import as_text
from memtool.text.encoding import with_line_end


class Merged(NamedTuple):
    data: bytes | None
    other: bytes | None = None
    """Where both changed the same thing, `data` has our wording of it and this has theirs."""


def merged(path: str, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> Merged | None:
    """The merged file; `None` when one side has removed what the other has changed, and the person must choose."""
    if ours == base or theirs in (base, ours):
        return Merged(theirs if ours == base else ours)
    with suppress(Overlap, Unreadable, MemtoolError, ValueError):
        if result := _by_kind(path, base, ours, theirs):
            return result
    if ours is None or theirs is None:
        return None
    return _by_text(path, base, ours, theirs)


def _by_kind(path: str, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> Merged | None:
    """Merge one of memtool's own files by the rule for its kind; `None` for any other file."""
    sides = [parsed(path, data) if data is not None else None for data in (base, ours, theirs)]
    kinds = {document.kind for document in sides[1:] if document}
    if path == derived.PATH:
        return Merged(theirs or ours)
    if path == traces.PATH:
        return Merged(_with_our_names(base, ours, theirs))
    if path.startswith(f"{USES}/") or path == aged.PATH or kinds == {"bookmark"}:
        return Merged(_all_lines(base, ours, theirs))
    if kinds == {"proposal"}:
        return Merged(_proposal(sides[1], sides[2]))
    if kinds == {"failure-mode"}:
        return Merged(_all_events(*sides))
    if kinds == {"session"} and sides[1] and sides[2]:
        return Merged(_all_turns(sides[0], sides[1], sides[2]))
    if kinds == {"ledger"} and sides[1] and sides[2]:
        return Merged(ledgers_merge.merged(sides[0], sides[1], sides[2]))
    return None


def _by_text(path: str, base: bytes | None, ours: bytes, theirs: bytes) -> Merged:
    is_yaml = path.endswith((".yaml", ".yml"))
    if not is_yaml and base is None:
        return _made_twice(ours, theirs)
    # Two edits of a program or of JSON can merge cleanly into nonsense.
    if not is_yaml and not path.lower().endswith((".md", ".markdown", ".txt", ".gitignore", ".gitattributes")):
        return Merged(ours, theirs)
    merge_text, overlaps = merge_yaml if is_yaml else merge, list[str]()
    try:
        mine = merge_text(base or b"", ours, theirs, overlaps)
        return Merged(mine, merge_text(base or b"", theirs, ours, []) if overlaps else None)
    except Overlap:
        return Merged(ours, theirs)


def _made_twice(ours: bytes, theirs: bytes) -> Merged:
    """Merge a file that both sides created. One that has all of the other's lines, in order, will do for both."""
    for whole, part in ((theirs, ours), (ours, theirs)):
        lines = iter(with_line_end(as_text(whole)).split("\n"))
        if (as_text(part) or not part) and all(line in lines for line in as_text(part).splitlines()):
            return Merged(whole)
    return Merged(ours, theirs)


def _all_lines(base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes:
    """Their lines, and then ours. A line can be taken back, but a log that was deleted whole takes none with it."""
    old, mine, other = ((data if data is not None else base or b"").splitlines() for data in (base, ours, theirs))
    their_lines = _without(other, Counter(old) - Counter(mine))
    return b"".join(line + b"\n" for line in their_lines + _without(mine, Counter(old) | Counter(other)))


def _without(lines: list[bytes], unwanted: Counter[bytes]) -> list[bytes]:
    left = []
    for line in lines:
        unwanted[line] -= 1
        if unwanted[line] < 0:
            left.append(line)
    return left


def _proposal(ours: Document | None, theirs: Document | None) -> bytes | None:
    """A proposal that either side closed is closed, and a no outweighs a yes."""
    records = [side for side in (theirs, ours) if side and side.header.get("decision")]
    if records:
        return max(records, key=lambda side: side.header.text("decision") == "rejected").data
    return theirs.data if ours and theirs else None


def _merged_events(base: Document | None, ours: Document | None, theirs: Document | None) -> list[modes.Event]:
    """Each event once, wherever it was added, in the order of time; without those that either side withdrew."""

    def by_id(mode: Document | None) -> dict[str, modes.Event]:
        return {event.id: event for event in modes.events_in(mode)} if mode else {}

    old, mine, other = by_id(base), by_id(ours), by_id(theirs)
    events = []
    for name, event in (mine | other).items():
        if name not in old:
            events.append(event)
        elif name in mine and name in other:
            events.append(mine[name] if mine[name].text != old[name].text else event)
    return sorted(events, key=lambda event: event.time)


def _all_events(base: Document | None, ours: Document | None, theirs: Document | None) -> bytes | None:
    """A failure mode's merged opening, followed by its merged events."""
    events = _merged_events(base, ours, theirs)
    old, mine, other = (modes.without_events(mode) if mode else None for mode in (base, ours, theirs))
    if ours and theirs:
        overlaps: list[str] = []
        opening = merge(old or mine, other, mine, overlaps)
        if any(overlap.startswith("line") for overlap in overlaps):
            raise Overlap
    elif events:
        opening = mine or other
    else:
        return None
    return (opening or b"") + "".join(f"{modes.render(event)}\n" for event in events).encode()


def _all_turns(base: Document | None, ours: Document, theirs: Document) -> bytes:
    """Our new turns follow theirs, sealed anew."""
    there = list(logs.turns(theirs))
    old_events = {turn.event for turn in (*there, *(logs.turns(base) if base else ()))}
    if not there or logs.first_broken(ours):
        raise Overlap
    text, number, seal = theirs.text, there[-1].number, there[-1].seal
    for turn in logs.turns(ours):
        if turn.event not in old_events:
            number += 1
            block, seal = logs.render(replace(turn, number=number), seal)
            text += block
    return theirs.encoding.encode(text, theirs.path)


def _with_our_names(base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    """Their traces with the names that we have changed. A name is the only thing there that a person decides."""
    if base is None or ours is None or theirs is None:
        return theirs or ours
    old, mine = (dict(re.findall(r"- id: (.+)\n +name: (.+)", as_text(data))) for data in (base, ours))
    renamed = {trace: name for trace, name in mine.items() if old.get(trace, name) != name}
    named = re.sub(r"(- id: (.+)\n +name: )(.+)", lambda at: f"{at[1]}{renamed.get(at[2], at[3])}", as_text(theirs))
    return named.encode()
