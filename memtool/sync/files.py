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
    """`None` when one side has removed what the other has changed, and only the person can choose."""
    if ours == base or theirs in (base, ours):
        return Merged(theirs if ours == base else ours)
    with suppress(Overlap, Unreadable, MemtoolError, ValueError):
        if own := _of_memtool(path, base, ours, theirs):
            return own
    if ours is None or theirs is None:
        return None
    return _by_text(path, base, ours, theirs)


def _of_memtool(path: str, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> Merged | None:
    """Each of memtool's own kinds of file has a rule of its own."""
    sides = [parsed(path, data) if data is not None else None for data in (base, ours, theirs)]
    kinds = {each.kind for each in sides[1:] if each}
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
    way, overlaps = merge_yaml if path.endswith((".yaml", ".yml")) else merge, list[str]()
    try:
        if base is None and way is merge:
            return _made_twice(ours, theirs)
        # Two edits of a program or of JSON can merge cleanly into nonsense.
        if way is merge and not path.lower().endswith((".md", ".markdown", ".txt", ".gitignore", ".gitattributes")):
            raise Overlap
        mine = way(base or b"", ours, theirs, overlaps)
        return Merged(mine, way(base or b"", theirs, ours, []) if overlaps else None)
    except Overlap:
        return Merged(ours, theirs)


def _made_twice(ours: bytes, theirs: bytes) -> Merged:
    """One that holds all of the other's lines, in order, will do for both."""
    for whole, part in ((theirs, ours), (ours, theirs)):
        lines = iter(with_line_end(as_text(whole)).split("\n"))
        if (as_text(part) or not part) and all(line in lines for line in as_text(part).splitlines()):
            return Merged(whole)
    return Merged(ours, theirs)


def _all_lines(base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes:
    """Their lines, and then ours. A line can be taken back, but a log that was deleted whole takes none with it."""
    old, mine, other = ((data if data is not None else base or b"").splitlines() for data in (base, ours, theirs))
    kept = _without(other, Counter(old) - Counter(mine))
    return b"".join(line + b"\n" for line in kept + _without(mine, Counter(old) | Counter(other)))


def _without(lines: list[bytes], known: Counter[bytes]) -> list[bytes]:
    left = []
    for line in lines:
        known[line] -= 1
        if known[line] < 0:
            left.append(line)
    return left


def _proposal(ours: Document | None, theirs: Document | None) -> bytes | None:
    """A proposal that either side closed is closed, and a no outweighs a yes."""
    records = [each for each in (theirs, ours) if each and each.header.get("decision")]
    if records:
        return max(records, key=lambda each: each.header.text("decision") == "rejected").data
    return theirs.data if ours and theirs else None


def _kept_events(base: Document | None, ours: Document | None, theirs: Document | None) -> dict[str, modes.Event]:
    old, mine, other = ({each.id: each for each in modes.events_in(d)} if d else {} for d in (base, ours, theirs))
    kept = {name: each for name, each in (mine | other).items() if name not in old or (name in mine and name in other)}
    return kept | {name: mine[name] for name in kept if name in old and mine[name].text != old[name].text}


def _all_events(base: Document | None, ours: Document | None, theirs: Document | None) -> bytes | None:
    """Each event once, wherever it was added; without those that either side withdrew."""
    kept = _kept_events(base, ours, theirs)
    bare = [modes.without_events(each) if each else None for each in (base, ours, theirs)]
    if ours and theirs:
        overlaps: list[str] = []
        opening = merge(bare[0] or bare[1], bare[2], bare[1], overlaps)
        if any(each.startswith("line") for each in overlaps):
            raise Overlap
    elif kept:
        opening = bare[1] or bare[2]
    else:
        return None
    events = sorted(kept.values(), key=lambda each: each.time)
    return (opening or b"") + "".join(f"{modes.render(each)}\n" for each in events).encode()


def _all_turns(base: Document | None, ours: Document, theirs: Document) -> bytes:
    """Our new turns follow theirs, sealed anew."""
    there = list(logs.turns(theirs))
    known = {turn.event for turn in (*there, *(logs.turns(base) if base else ()))}
    if not there or logs.first_broken(ours):
        raise Overlap
    text, number, seal = theirs.text, there[-1].number, there[-1].seal
    for turn in logs.turns(ours):
        if turn.event not in known:
            block, seal = logs.render(replace(turn, number=(number := number + 1)), seal)
            text += block
    return theirs.encoding.encode(text, theirs.path)


def _with_our_names(base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    """A trace's name is the only thing in the file that a person decides."""
    if base is None or ours is None or theirs is None:
        return theirs or ours
    old, mine = (dict(re.findall(r"- id: (.+)\n +name: (.+)", as_text(data))) for data in (base, ours))
    renamed = {own_id: name for own_id, name in mine.items() if old.get(own_id, name) != name}
    named = re.sub(r"(- id: (.+)\n +name: )(.+)", lambda at: f"{at[1]}{renamed.get(at[2], at[3])}", as_text(theirs))
    return named.encode()
