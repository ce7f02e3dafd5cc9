"""Text that has no place in the vault any more, and that nobody asked to lose. It waits here for the person."""

from pathlib import Path, PurePosixPath

from memtool.errors import some
from memtool.machine import files
from memtool.machine.state import names_in
from memtool.store.store import Store
from memtool.text.encoding import version_of
from memtool.text.names import slug

FOLDER = "unsynced"
ERASED = "erased"
"""In place of the name of a note that was erased."""


def keep(store: Store, path: str, data: bytes) -> None:
    """Set a text aside. It is named after its content, so that repeating a step after a crash makes no second copy."""
    name = PurePosixPath(path)
    files.write_file(store.state / FOLDER / f"{slug(name.stem)}-{version_of(data)[:8]}{name.suffix}", data, mode=0o600)


def waiting(store: Store) -> list[Path]:
    return [store.state / FOLDER / name for name in names_in(store.state / FOLDER)]


def remarks(store: Store, earlier: list[Path] | None = None) -> list[str]:
    """What to tell the person of the text that waits, leaving out `earlier`."""
    places = [place for place in waiting(store) if place not in (earlier or ())]
    added = [str(place) for place in places if place.name.startswith(f"{ERASED}-")]
    others = [str(place) for place in places if str(place) not in added]
    lines = []
    if added:
        lines.append(
            f"An erased note had been changed, unseen by whoever erased it. The added lines are in {some(added, 12)}."
        )
    if others:
        lines.append(f"Set aside, since it would have been lost: {some(others, 12)}.")
    return [f"{line} Take what you need, then delete that." for line in lines]
