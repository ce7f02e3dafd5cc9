"""Bringing the reading files level with their sources, which takes no model. Recall does not wait for this."""

import os
from dataclasses import replace

from memtool.errors import count
from memtool.git.run import split_nul
from memtool.machine.files import READINGS
from memtool.readings import batches
from memtool.readings.file import PRIVATE, Reading, path_of_reading
from memtool.readings.recording import changes_for, recorded
from memtool.readings.scopes import is_narrower, scope_name
from memtool.readings.shelf import Shelf, shelf_of
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.store import journal
from memtool.store.journal import Change
from memtool.store.operations import READ, Operation
from memtool.store.reader import Reader
from memtool.store.transaction import transaction

MEMTOOL = "memtool"
_TIDYING = "Bring the readings level with their sources"


def follow_sources(index: Index, will_read: bool) -> list[str]:
    """Move, trim, remove and restore readings, in at most two commits. Gives what their receipts say.

    With `will_read`, facts that may have borrowed from a source which fewer may read now are put up for reading again.
    """
    missing = []
    with transaction(index.store) as current:
        for plan in (_restored, lambda shelf: _followed(shelf, will_read)):
            if changes := plan(shelf_of(index)):
                missing += current.apply(
                    Operation(READ, MEMTOOL, _TIDYING, count(len(changes), "file")), changes
                ).missing
    return missing


def _restored(shelf: Shelf) -> list[Change]:
    """A note that comes back, as by an undo, gets the reading that was tidied away, with its vetoes."""
    git, sources = shelf.store.git, filter(shelf.is_unread, shelf.catalog.entries.values())
    wanted = {path_of_reading(source.path) for source in sources if source.path not in shelf.by_source}
    if not (wanted := wanted - shelf.entries.keys()) or not git.head():
        return []
    options = ("--no-merges", "--no-renames", "--diff-filter=D", "--name-only", "-z", "--format=%x01%H %s")
    changes = []
    for commit in git.run("log", *options, "--", READINGS).split(b"\x01")[1:]:
        heading, *names = (name.strip("\n") for name in split_nul(commit))
        paths = sorted(wanted.intersection(names))
        wanted.difference_update(paths)
        # One that the person has deleted is to be read afresh.
        if paths and heading.endswith(_TIDYING):
            changes += [
                Change(path, None, data) for path, data in git.contents(f"{heading.split()[0]}^", paths).items()
            ]
    return changes


def _followed(shelf: Shelf, will_read: bool) -> list[Change]:
    settings, readings, removed = shelf.catalog.settings, dict[str, Reading](), list[Change]()
    for entry in (entry for entry in shelf.entries.values() if not entry.skipped):
        source = shelf.sources.get(entry.path)
        if source and not source.skipped and (shelf.is_unread(source) or entry.path != path_of_reading(source.path)):
            readings.setdefault(source.path, recorded(shelf, source, {}))
        is_ignored = not source and settings.ignores(entry.from_)
        scope = scope_name(source, settings) if source else PRIVATE if is_ignored else entry.project
        if will_read and is_narrower(scope, entry.project):
            _flag_borrowers(shelf, entry, scope, readings)
        if (
            will_read
            and source
            and not source.skipped
            and (scope != entry.project)
            and (entry.project or is_narrower(scope, ""))
        ):
            readings[source.path] = replace(readings.get(source.path) or recorded(shelf, source, {}), scope=scope)
        if not source and (will_read if is_ignored else not os.path.lexists(shelf.store.root / entry.from_)):
            removed.append(Change(entry.path, journal.on_disk(shelf.store, entry.path), None))
    if will_read:
        readings |= {source.path: recorded(shelf, source, {}) for source in _with_nothing_to_read(shelf)}
    changes = [*removed, *(change for reading in readings.values() for change in changes_for(shelf, reading))]
    # Where a reading moves to the place of one that goes, the writing counts.
    written = {change.path for change in changes if change.after}
    return [change for change in changes if change.after or change.path not in written]


def _with_nothing_to_read(shelf: Shelf) -> list[Entry]:
    """Sources of only code or pasted text. An empty reading makes them count as read."""
    unread = batches.unread_sources(shelf, lambda project: Reader(MEMTOOL, project))
    new = [source for source in unread if source.path not in shelf.by_source]
    sizes = shelf.catalog.kept(
        "statements", new, lambda path: len(batches.readable_statements(shelf, shelf.catalog.entries[path]))
    )
    return batches.committed(shelf, [source for source, size in zip(new, sizes, strict=True) if not size])


def _flag_borrowers(shelf: Shelf, narrowed: Entry, scope: str, readings: dict[str, Reading]) -> None:
    keys = set(filter(None, narrowed.names.split("\n")))
    sharers = (shelf.sources.get(entry.path) for key in keys for entry in shelf.holders()[key])
    for source in {source.path: source for source in sharers if source}.values():
        if scope_name(source, shelf.catalog.settings) in (scope, PRIVATE):
            continue
        reading = readings.get(source.path) or recorded(shelf, source, {})
        seals = {fact.seal for fact in reading.facts if fact.matter_key in keys}
        readings[source.path] = replace(
            reading,
            facts=tuple(replace(fact, borrowed=True) if fact.seal in seals else fact for fact in reading.facts),
            read=reading.read - {mark.statement for mark in reading.found if mark.seal in seals},
            text="",
        )
