"""A fact's matter and wording may come from other facts on that matter. This says when they must not be passed on."""

from typing import NamedTuple

from memtool.privacy.notes import is_log, note_of
from memtool.readings.file import GENERAL, PRIVATE, digest_of
from memtool.readings.scopes import is_narrower, scope_name
from memtool.readings.shelf import Shelf
from memtool.search.entry import Entry, entry_of
from memtool.store import journal
from memtool.store.documents import parsed
from memtool.store.operations import READ
from memtool.store.reader import Reader

_FORMAT = "--format=%H %(trailers:key=Memtool-Operation,valueonly,separator=%x20)"


class _Past(NamedTuple):
    lost: frozenset[int] = frozenset()
    """The fingerprints of the sentences that the source had when it was read, and has no more."""
    last: Entry | None = None
    """The last version of a source that has gone."""


def scope_now(shelf: Shelf, reading: Entry) -> str:
    """Who may know today what a reading was made from. Text that left its source as private stays private."""
    catalog, source = shelf.catalog, shelf.source_of(reading)
    if source and (not shelf.is_unread(source) or is_log(source.path)):
        return scope_name(source, catalog.settings)
    past = catalog.of_notes(("past", reading.path), reading.row, lambda: _past(shelf, reading, source))
    if past.lost and catalog.guard.record.private_among(past.lost):
        return PRIVATE
    if last := source or past.last:
        return scope_name(last, catalog.settings)
    return PRIVATE if catalog.settings.ignores(reading.from_) else shelf.recorded_scope(reading) or GENERAL


def _past(shelf: Shelf, reading: Entry, source: Entry | None) -> _Past:
    git, path = shelf.store.git, reading.from_
    if not git.head():
        return _Past()
    written = [line.split() for line in git.text("log", _FORMAT, "--", reading.path).splitlines()]
    # One that was written by hand was made from the text of the day on which it came.
    made = next((words for words in written if words[1:] == [READ]), written[-1] if written else ["HEAD"])[0]
    then = note_of(path, git.contents(made, [path])[path])
    now = source and note_of(source.path, journal.on_disk(shelf.store, source.path))
    lost = (then.telling if then else frozenset()) - (now.fingerprints if now else frozenset())
    if source:
        return _Past(lost)
    commit = git.text("log", "-1", "--format=%H", "--full-history", "--no-renames", "--diff-filter=AM", "--", path)
    data = git.contents(commit, [path])[path] if commit else None
    last = parsed(path, data) if data else None
    return _Past(lost, entry_of(last, 0) if last else None)


def is_wider(now: str, recorded: str) -> bool:
    """Whether some agent may read a source that could not when it was read. No record means general."""
    return is_narrower(recorded or GENERAL, now)


def borrowed_from(shelf: Shelf, reader: Reader, key: str) -> float:
    """The day from which facts on a matter may have their wording from text that this agent may not see.

    Fails if git does, since only history says what a deleted or edited source has lent.
    """
    first_day, has_unseen, has_widened = float("inf"), False, False
    for reading in shelf.namers().get(digest_of(key), ()):
        source, now = shelf.source_of(reading), scope_now(shelf, reading)
        if source and now != PRIVATE and shelf.catalog.sees(reader, source):
            has_widened |= is_wider(now, shelf.recorded_scope(reading))
            continue
        has_unseen |= now != GENERAL
        if is_narrower(now, shelf.recorded_scope(reading)):
            # A reading by hand does not say whether its source has always been in its project.
            is_by_hand = not reading.project and now != PRIVATE
            first_day = min(first_day, source.day if source and is_by_hand else 0)
    return 0 if has_unseen and has_widened else first_day
