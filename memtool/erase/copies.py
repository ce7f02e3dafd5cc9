"""Versions of notes that only this machine has: editors' drafts, and what `undo` keeps of uncommitted files."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from memtool.erase.scrub import Scrubber
from memtool.erase.targets import Target
from memtool.machine import files
from memtool.store import aside, journal
from memtool.store.change import Change
from memtool.store.documents import Document, parsed
from memtool.store.store import Store

REMOVING = "erasing"
"""The operation that takes the target out of the files."""


class Copy(NamedTuple):
    name: str
    place: Path
    document: Document


def all_of(store: Store) -> Iterator[Copy]:
    def copy(place: Path, path: str, data: bytes | None) -> list[Copy]:
        document = parsed(path, data) if data else None
        return [Copy(f".git/memtool/{place.relative_to(store.state).as_posix()}", place, document)] if document else []

    for place in sorted(store.state.glob("kept/*.json")):
        for change in journal.load(place).changes:
            yield from (*copy(place, change.path, change.before), *copy(place, change.path, change.after))
    for place in (*sorted(store.state.glob("drafts/*/*")), *aside.waiting(store)):
        yield from copy(place, place.name, place.read_bytes())


def versions_of(store: Store, target: Target) -> list[Copy]:
    """Those under one of its names that also have its id, or a line of its text."""
    names, lines = set(target.names or target.paths), set(target.lines) - {"", "---"}
    drafts = {posixpath.basename(name) for name in names}
    return [
        each
        for each in all_of(store)
        if each.document.path in (names if each.place.parent.name == "kept" else drafts)
        if each.document.header.text("id") in target.ids
        or not lines.isdisjoint(line.strip() for line in each.document.body.split("\n"))
    ]


def _is_scrubbed_reading(change: Change, scrubber: Scrubber) -> bool:
    sides = filter(None, (change.before, change.after))
    return files.is_reading(change.path) and any(scrubber.file(change.path, data) != data for data in sides)


def remove(store: Store, scrubber: Scrubber) -> None:
    """Whatever else they say is set aside."""
    target, own = scrubber.target, versions_of(store, scrubber.target)
    for each in own:
        if rest := scrubber.rest_of(each.document):
            aside.keep(store, f"{aside.ERASED}.md", "".join(f"{line}\n" for line in rest).encode(errors="replace"))
        if each.place.parent.name != "kept":
            files.remove_file(store.state, each.place)
    for place in store.state.glob("kept/*.json"):
        entry = journal.load(place)
        gone = {target.log, *(each.document.path for each in own if each.place == place)}
        gone |= set(target.names or target.paths) if entry.operation.name == REMOVING else set()
        gone |= {change.path for change in entry.changes if _is_scrubbed_reading(change, scrubber)}
        left = [change for change in entry.changes if change.path not in gone]
        if not left:
            place.unlink()
        elif left != entry.changes:
            journal.save(replace(entry, changes=left, operation=replace(entry.operation, summary="", reason="")))
