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

    @property
    def is_for_undo(self) -> bool:
        """Whether it is part of a journal entry, which may have other files too."""
        return self.place.parent.name == "kept"


def _texts(store: Store) -> Iterator[tuple[Path, str, bytes | None]]:
    """Where each copy lies, the path that it is a copy of, and its bytes."""
    for place in sorted(store.state.glob("kept/*.json")):
        for change in journal.load(place).changes:
            yield place, change.path, change.before
            yield place, change.path, change.after
    for place in (*sorted(store.state.glob("drafts/*/*")), *aside.waiting(store)):
        yield place, place.name, place.read_bytes()


def all_of(store: Store) -> Iterator[Copy]:
    for place, path, data in _texts(store):
        if data and (document := parsed(path, data)):
            yield Copy(f".git/memtool/{place.relative_to(store.state).as_posix()}", place, document)


def versions_of(store: Store, target: Target) -> list[Copy]:
    """The copies under one of the target's names that also have its id, or a line of its text."""
    names, lines = set(target.names or target.paths), set(target.lines) - {"", "---"}
    draft_names = {posixpath.basename(name) for name in names}

    def is_a_version(copy: Copy) -> bool:
        document = copy.document
        if document.path not in (names if copy.is_for_undo else draft_names):
            return False
        shares_a_line = any(line.strip() in lines for line in document.body.split("\n"))
        return shares_a_line or document.header.text("id") in target.ids

    return list(filter(is_a_version, all_of(store)))


def _draws_on_target(change: Change, scrubber: Scrubber) -> bool:
    """Whether the erase would cut anything from the file, as it was before or after a change."""
    return any(scrubber.file(change.path, data) != data for data in (change.before, change.after) if data)


def remove(store: Store, scrubber: Scrubber) -> None:
    """Remove the copies of the target. Whatever else they say is set aside."""
    target, erased_copies = scrubber.target, versions_of(store, scrubber.target)
    for copy in erased_copies:
        if rest := scrubber.rest_of(copy.document):
            aside.keep(store, f"{aside.ERASED}.md", "".join(f"{line}\n" for line in rest).encode(errors="replace"))
        if not copy.is_for_undo:
            files.remove_file(store.state, copy.place)
    for place in store.state.glob("kept/*.json"):
        entry = journal.load(place)
        gone = {target.log, *(copy.document.path for copy in erased_copies if copy.place == place)}
        if entry.operation.name == REMOVING:
            gone.update(target.names or target.paths)
        gone |= {change.path for change in entry.changes if _draws_on_target(change, scrubber)}
        left = [change for change in entry.changes if change.path not in gone]
        if not left:
            place.unlink()
        elif left != entry.changes:
            journal.save(replace(entry, changes=left, operation=replace(entry.operation, summary="", reason="")))
