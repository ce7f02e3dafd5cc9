"""Finding, reading and writing files without ever leaving the vault."""

import os
import shutil
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from memtool.errors import MemtoolError, Unreadable
from memtool.machine.state import patiently

MAX_FILE = 4 * 1024 * 1024
MARKDOWN = (".md", ".markdown")
READINGS = "readings"
"""The folder with what a model has found in each source."""
TEMPORARY = ".memtool-*.tmp"
UNSETTLED = 0
"""The stamp of a file so fresh that it could change again without its times changing."""

_READING = os.O_RDONLY | sum(getattr(os, name, 0) for name in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))
_IS_LINK = "it is a symbolic link, which memtool never follows"
_LINK_REPAIR = "Move the real thing into the vault, or add its folder with `memtool source add`."

Entering: TypeAlias = Callable[[str, str], None] | None
"""Told each folder and its prefix, before the folder is listed."""


@dataclass
class Scan:
    stamps: dict[str, int] = field(default_factory=dict)
    readings: dict[str, int] = field(default_factory=dict)
    """The stamps of the files in which a model's findings are kept."""
    skipped: dict[str, Unreadable] = field(default_factory=dict)
    vaults: list[str] = field(default_factory=list)
    """Folders below the top that have settings of their own."""


def is_markdown(name: str) -> bool:
    return name.endswith(".md") or name.lower().endswith(MARKDOWN)


def is_reading(path: str) -> bool:
    """Whether a path is that of a reading. The person's own files in a folder of that name are none."""
    return path.startswith(f"{READINGS}/") and path.endswith(".yaml") and is_markdown(path[:-5])


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "node_modules"


def is_backup(path: str) -> bool:
    """Whether this is an old version of a page. Logseq keeps those in folders that are not hidden."""
    return "logseq/" in path and any(f"/logseq/{name}/" in f"/{path}/" for name in ("bak", "version-files"))


def stamp_of(status: os.stat_result) -> int:
    # The change time moves even when a program restores the modification time. Windows gives the time of birth there.
    return hash((status.st_mtime_ns, status.st_ctime_ns if os.name == "posix" else 0, status.st_size))


def _is_a_folder(entry: "os.DirEntry[str]", folder: str, prefix: str, result: Scan) -> bool:
    """Whether an entry is a real folder. A link that may lead to notes is recorded as skipped."""
    if not _is_link(entry.stat(follow_symlinks=False)):
        return entry.is_dir(follow_symlinks=False)
    if is_markdown(entry.name) or os.path.isdir(os.path.join(folder, entry.name)):
        result.skipped[prefix + entry.name] = Unreadable(_IS_LINK, _LINK_REPAIR)
    return False


def scan(folder: str, prefix: str, is_ignored: Callable[[str], bool], result: Scan, entering: Entering = None) -> None:
    """Stamp every markdown file and reading below `folder`. Each recall waits for this, so the loop is kept lean."""
    stamps = result.stamps
    below = []
    handle = None
    if entering:
        entering(folder, prefix)
    try:
        # Through a descriptor the system looks up one name per file, not a whole path.
        handle = os.open(folder, os.O_RDONLY) if os.scandir in os.supports_fd else None
        with os.scandir(folder if handle is None else handle) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    continue
                if entry.is_file(follow_symlinks=False):
                    try:
                        if name[-3:] == ".md" or is_markdown(name):
                            stamps[prefix + name] = stamp_of(entry.stat(follow_symlinks=False))
                        elif is_reading(prefix + name):
                            result.readings[prefix + name] = stamp_of(entry.stat(follow_symlinks=False))
                        elif name == "memtool.yaml" and prefix:
                            result.vaults.append(prefix[:-1])
                    except FileNotFoundError:
                        continue
                elif is_hidden(name) or is_ignored(prefix + name):
                    continue
                elif _is_a_folder(entry, folder, prefix, result):
                    below.append(name)
    except OSError as error:
        result.skipped[prefix or "./"] = _unopened(error)
    finally:
        if handle is not None:
            os.close(handle)
    for name in below:
        scan(os.path.join(folder, name), f"{prefix}{name}/", is_ignored, result, entering)


def readings_in(root: Path) -> list[str]:
    """The path of each reading on the disk, whatever the rules ignore."""
    result = Scan()
    scan(str(root / READINGS), f"{READINGS}/", lambda _: False, result)
    return sorted(result.readings)


def _is_link(status: os.stat_result) -> bool:
    junction = 0xA0000003
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == junction


def _unopened(error: OSError) -> Unreadable:
    return Unreadable(f"it cannot be opened ({error.strerror})", "Check that it exists and is readable.")


def _leads_out(name: str) -> bool:
    """Whether this part of a path leads out of the vault's files, or into git's."""
    # Windows drops the dots and spaces that end a name, and has a short name and streams for each folder.
    return name in ("", ".", "..") or name.lower().partition(":")[0].rstrip(". ") in (".git", "git~1")


def inside(root: Path, path: str) -> Path:
    """The place of a vault-relative path. Refuses `..`, `.git` and any link on the way."""
    parts = path.replace(os.sep, "/").split("/")
    if "\0" in path or os.path.splitdrive(path)[0] or any(map(_leads_out, parts)):
        raise MemtoolError("refused", f"{path} is not a path inside the vault.", "Give one relative to its top.")
    place = str(root)
    for part in parts:
        place = os.path.join(place, part)
        with suppress(OSError):
            if _is_link(os.lstat(place)):
                raise MemtoolError("refused", f"{path} leads through a symbolic link.", _LINK_REPAIR)
    return Path(place)


def read_file(place: Path | str) -> tuple[bytes, int]:
    """A file's bytes, and the stamp under which they may be cached."""
    try:
        handle = os.open(place, _READING)
        try:
            status = os.fstat(handle)
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not an ordinary file", "Remove it.")
            if status.st_size > MAX_FILE:
                raise Unreadable(f"it is larger than {MAX_FILE >> 20} MB", "Split it into smaller files.")
            # File times advance in ticks: two seconds at worst where they hold no fraction.
            tick, now = 0.05 if status.st_mtime_ns % 10**9 else 2.5, time.time()
            settled = abs(now - status.st_mtime) > tick and abs(now - status.st_ctime) > tick
            # One call reads it all, unless its size is changing.
            data = os.read(handle, status.st_size + 1)
            while len(data) != status.st_size and (more := os.read(handle, MAX_FILE)):
                data += more
            return data, stamp_of(status) if settled else UNSETTLED
        finally:
            os.close(handle)
    except OSError as error:
        if os.path.islink(place):
            raise Unreadable(_IS_LINK, _LINK_REPAIR) from None
        raise _unopened(error) from None


def read_if_there(place: Path) -> bytes | None:
    try:
        return place.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_file(place: Path, data: bytes, *, create: bool = False, mode: int | None = None) -> None:
    """Write whole or not at all. With `create`, raise FileExistsError rather than replace."""
    place.parent.mkdir(parents=True, exist_ok=True)
    temporary = place.with_name(TEMPORARY.replace("*", os.urandom(6).hex()))
    with suppress(FileNotFoundError):
        mode = stat.S_IMODE(place.stat().st_mode) if mode is None else mode
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if create:
            _claim(temporary, place)
        else:
            patiently(os.replace, temporary, place)
        _sync_folder(place.parent)
    finally:
        temporary.unlink(missing_ok=True)


def _claim(temporary: Path, place: Path) -> None:
    try:
        os.link(temporary, place)
    except FileExistsError:
        raise
    except OSError:
        # No hard links here (FAT, some shares): reserve the name first.
        place.touch(exist_ok=False)
        patiently(os.replace, temporary, place)


def _sync_folder(folder: Path) -> None:
    """Make a rename durable. Windows cannot open a folder, and does not need to."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def remove_file(root: Path, place: Path) -> None:
    """Remove a file and, as git does, the folders that this leaves empty."""
    with suppress(FileNotFoundError):
        patiently(os.unlink, place)
    with suppress(OSError):
        for folder in place.parents:
            if folder in (root, Path.cwd()):
                break
            folder.rmdir()


def remove_tree(folder: Path) -> None:
    """Remove a folder with all in it, as far as that is possible."""
    if os.name == "nt":
        # Git's objects are read-only, and Windows keeps such files.
        for above, _, names in os.walk(folder):
            for name in names:
                with suppress(OSError):
                    os.chmod(os.path.join(above, name), stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)
