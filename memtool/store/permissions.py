"""The permissions of what memtool removes. Git stores none, so this machine keeps them for an undo."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from memtool.machine import files
from memtool.store.store import Store
from memtool.text.encoding import version_of

_BUT_EXECUTING = 0o7666


def remove_and_keep(store: Store, place: Path) -> None:
    """Remove a file and the folders that this leaves empty, and record the unusual permissions among them."""
    unusual = {}
    with suppress(OSError):
        # Git has made this file, so it shows what a new one gets.
        usual = (store.git_dir / "HEAD").stat().st_mode
        modes = {path: stat.S_IMODE(path.stat().st_mode) for path in _from_the_top(store, place)}
        unusual = {path: mode for path, mode in modes.items() if (mode ^ usual) & _BUT_EXECUTING}
    files.remove_file(store.root, place)
    for path, mode in unusual.items():
        if not path.exists():
            with suppress(OSError):
                files.write_file(_record(store, path), f"{mode:o}".encode())


def restore(store: Store, place: Path) -> int | None:
    """The permissions that a file had when it was removed, if they were kept. Its folders are made as they were."""
    *folders, _ = _from_the_top(store, place)
    for folder in folders:
        if not folder.exists() and (mode := _taken(store, folder)):
            folder.mkdir(mode, parents=True)
            folder.chmod(mode)
    return _taken(store, place)


def _from_the_top(store: Store, place: Path) -> list[Path]:
    """The folders that lead to a file from the vault's top, and then the file."""
    return [*(folder for folder in reversed(place.parents) if store.root in folder.parents), place]


def _record(store: Store, place: Path) -> Path:
    # By a digest, so that no name outlasts an erase.
    return store.state / "permissions" / version_of(os.fsencode(place.relative_to(store.root)))


def _taken(store: Store, place: Path) -> int | None:
    """The recorded permissions of a place, which are then recorded no longer."""
    record = _record(store, place)
    with suppress(OSError, ValueError):
        mode = int(record.read_text(), 8)
        record.unlink()
        return mode
    return None
