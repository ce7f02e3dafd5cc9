"""What git knows of when something was said: the day of a hand edit, what is new, and the order within a day."""

import re
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from memtool.errors import MemtoolError
from memtool.readings.file import digest_of
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.written import Came, Versions
from memtool.store.operations import IMPORT, OUTSIDE
from memtool.store.store import Store
from memtool.store.uncommitted import as_text
from memtool.text.language import fold

_MOST_VERSIONS = 200
_FORMAT = "--format=%x01%at %(trailers:key=Memtool-Operation,valueonly,separator=%x20)"
_VERSION = re.compile(r"\x01(\d+) (\S*)\s+:\d+ \d+ \w+ (\w+) (\w)")
_BY_HAND = (OUTSIDE, "edit", "")
"""An undo or a card brings old words back or carries them over, and makes nothing newer."""


class _Past(NamedTuple):
    day: int
    is_by_hand: bool
    text: str


def day_of_edit(catalog: Catalog, versions: Versions, note: Entry, quote: str) -> int:
    """The day on which somebody wrote these words into a note. 0 if it had them from the start."""

    def came() -> int:
        return note.came if not note.day else versions.of(note.path, catalog.store.read_bytes(note.path)).came

    def search(_: str) -> int:
        now = _Past(note.changed or catalog.store.today().toordinal(), True, _bare(catalog.store.read(note.path).text))
        return _first_day([now, *_versions(catalog.store, note.path, note.row)], _bare(quote))

    with suppress(MemtoolError):
        if catalog.derived("came", note.path, None, came) == Came.BY_EDIT:
            return int(catalog.kept(f"edit of {digest_of(quote)}", [note], search)[0])
    return 0


def _bare(text: str) -> str:
    return "".join(fold(text).split())


def _first_day(history: list[_Past], quote: str) -> int:
    """The day of the edit by hand that brought these words in, or 0. `history` has the newest version first."""
    # The words are counted, since they may stand in other places too.
    times = history[0].text.count(quote)
    for version, before in pairwise(history):
        if version.is_by_hand and before.text.count(quote) < times <= version.text.count(quote):
            return version.day
    return 0


@lru_cache(maxsize=8)
def _versions(store: Store, path: str, _row: int) -> list[_Past]:
    options = ("--follow", "--no-merges", "--raw", "--no-abbrev", f"-{_MOST_VERSIONS}", _FORMAT)
    listed = _VERSION.findall(store.git.run("log", *options, "--", path).decode(errors="replace"))
    # Git follows a new note into one that it merely resembles.
    born = next((place for place, (*_, status) in enumerate(listed) if status in "AC"), len(listed))
    listed = listed[: born + 1]
    texts = store.git.blobs([blob for _, _, blob, _ in listed]) if listed else []
    return [
        _Past(date.fromtimestamp(int(time)).toordinal(), operation in _BY_HAND, _bare(as_text(data)))
        for (time, operation, _, _), data in zip(listed, texts, strict=True)
    ]


def written_since(store: Store, moment: datetime) -> set[str]:
    """The files that were written or changed after a moment, other than by an import or a mere move."""
    options = (f"--since={int(moment.timestamp()) + 1} +0000", "--no-merges", "--name-status", "-M100%", "-z", _FORMAT)
    paths: set[str] = set()
    for commit in reversed(store.git.run("log", *options).decode(errors="replace").split("\x01")[1:]):
        heading, *changes = (word.strip("\n") for word in commit.split("\0"))
        words = iter(changes)
        for status in filter(None, words):
            path = next(words)
            if status.startswith("R"):
                moved_to = next(words)
                if path in paths:
                    paths.add(moved_to)
            elif heading.partition(" ")[2] not in (IMPORT, "init"):
                paths.add(path)
    return paths


def moments_of(catalog: Catalog, notes: list[Entry]) -> dict[str, tuple[float, int]]:
    """For each note, when it entered the vault, and its place among those of one second. The uncommitted are last."""
    versions = Versions(catalog.store, catalog.database)
    return {note.path: versions.moment_of(note.path) for note in notes}
