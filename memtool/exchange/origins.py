"""The files of a folder, a zip or a single file, read as streams."""

import codecs
import io
import json
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from memtool.errors import MemtoolError
from memtool.exchange.zipped_vaults import withheld_in_zip
from memtool.machine.files import is_backup, is_hidden
from memtool.store.settings import SETTINGS

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError)
_ABSURD_RATIO, _HARMLESS_BYTES = 200, 16 << 20
_LARGEST_RECORD = 48 << 20
_BETWEEN = re.compile(r"[\s,]*")
_OF_AGENTS = (".claude", ".codex", ".openclaw", ".gemini", ".cursor", ".cursorrules")
_HIDDEN = "a hidden file or folder, or a link"


class Broken(Exception):
    """The rest of a file cannot be read. The argument says why."""


@dataclass(frozen=True)
class Member:
    name: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]
    place: Path | None = None
    """Where it lies on this machine; `None` in a zip."""
    why_not: str = ""
    """Why it is not read, and only counted."""
    is_withheld: bool = False
    """Whether a vault that came in the same zip withholds it."""

    @property
    def is_compressed(self) -> bool:
        return self.name.name.endswith(".jsonl.zst")

    @property
    def plain_name(self) -> PurePosixPath:
        """Its name before it was compressed."""
        return self.name.with_suffix("") if self.is_compressed else self.name

    def start(self, size: int) -> bytes:
        with self.open() as stream:
            return stream.read(size)


@contextmanager
def members_of(path: Path, vault: Path) -> Iterator[list[Member]]:
    if not path.exists():
        raise MemtoolError("not-found", f"There is nothing at {path}.", "Name a file, a folder or a zip.")
    if path.resolve().is_relative_to(vault):
        raise MemtoolError("refused", f"{path} is inside this vault.", "Import it from a place outside.")
    if path.is_dir():
        yield list(_below(path, vault))
    elif not path.is_file():
        raise MemtoolError("usage", f"{path} is not an ordinary file.", "Save it to a file first.")
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        try:
            archive = zipfile.ZipFile(path)
        except (*DAMAGE, ValueError):
            raise _refused(path, "is cut short, or is no zip") from None
        with archive:
            yield _in_zip(path, archive)
    else:
        yield [member_at(path, path.name)]


def has_vault_without_history(members: list[Member]) -> bool:
    """Whether there is a vault among the members whose `.git` did not come with it."""
    # A folder's `.git` is listed as one member, and a zip's by its files.
    names = {member.name for member in members}
    tops = (name.parent for name in names if name.name == SETTINGS)
    return any(names.isdisjoint((top / ".git", top / ".git/HEAD")) for top in tops)


def member_at(place: Path, name: str) -> Member:
    return Member(PurePosixPath(name), place.stat().st_size, partial(open, place, "rb"), place)  # type: ignore[arg-type]


def _unread(name: str, why_not: str) -> Member:
    return Member(PurePosixPath(name), 0, io.BytesIO, None, why_not)


def _why_not(name: str) -> str:
    if not all(_is_shown(part) and part != "__MACOSX" for part in name.split("/")):
        return _HIDDEN
    return "an editor's backup" if is_backup(name) else ""


def _is_shown(name: str) -> bool:
    return not is_hidden(name) or name in _OF_AGENTS


def _below(top: Path, vault: Path) -> Iterator[Member]:
    for folder, below, names in os.walk(top):
        for place in sorted(Path(folder, name) for name in (*names, *below)):
            name = place.relative_to(top).as_posix()
            why_not = _HIDDEN if place.is_symlink() else _why_not(name)
            if why_not or not (place.is_file() or place.is_dir()) or place.resolve() == vault:
                below[:] = [inner for inner in below if inner != place.name]
                yield _unread(name, why_not or "this vault, or what is no ordinary file")
            elif place.is_file():
                yield member_at(place, name)
        below.sort()


def _refused(path: Path, why: str) -> MemtoolError:
    return MemtoolError("refused", f"{path.name} {why}. Nothing was imported.", "Download it again from its maker.")


def _in_zip(path: Path, archive: zipfile.ZipFile) -> list[Member]:
    """The archive's files. One that leads outside itself or would unpack to an absurd size is refused."""
    listed = [(PurePosixPath(info.filename.replace("\\", "/")), info) for info in archive.infolist()]
    for name, _ in listed:
        if name.is_absolute() or ".." in name.parts or re.match(r"\w:/", str(name)):
            raise _refused(path, f"holds a path that leads outside it ({str(name)[:80]!r})")
    # Against the file's real size, since members can overlap and claim any size.
    sizes = [(sum(info.file_size for _, info in listed), path.stat().st_size)]
    for size, packed in sizes + [(info.file_size, info.compress_size) for _, info in listed]:
        if size > max(_HARMLESS_BYTES, _ABSURD_RATIO * packed):
            ratio = size // max(packed, 1)
            raise _refused(path, f"would unpack to {ratio:,} times its size, a ratio that no real export has")
    files = sorted((pair for pair in listed if not pair[1].is_dir()), key=lambda pair: pair[0])
    try:
        withheld = withheld_in_zip(archive, dict(files))
    except (*DAMAGE, MemtoolError) as error:
        cause = error.message if isinstance(error, MemtoolError) else f"{error}."
        message = f"{path.name} holds a vault whose history, which says what is private, cannot be read: {cause}"
        raise MemtoolError("refused", f"{message} Nothing was imported.", "Import the vault's folder.") from None
    members = []
    for name, info in files:
        if why_not := _why_not(str(name)):
            members.append(_unread(str(name), why_not))
        else:
            members.append(Member(name, info.file_size, partial(archive.open, info), is_withheld=name in withheld))
    return members


def json_values(member: Member, advance: Callable[[int], None]) -> Iterator[Any]:
    """The items of an array, or the values of JSON Lines, one at a time. A line that is no JSON comes as `Broken`."""
    if member.is_compressed:
        yield from _of_lines(_unpacked_lines(member, advance))
        return
    encoding = json.detect_encoding(member.start(4))
    with member.open() as stream:
        if member.name.suffix.lower() == ".json":
            yield from _streamed(stream, codecs.getincrementaldecoder(encoding)("replace"), advance)
        else:
            yield from _of_lines(_lines(stream, encoding, advance))


def _of_lines(lines: Iterator[str]) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield json.loads(line)
        except (ValueError, RecursionError):
            yield Broken(f"line {number} is cut short, or is not JSON")


def _lines(stream: IO[bytes], encoding: str, advance: Callable[[int], None]) -> Iterator[str]:
    text = io.TextIOWrapper(stream, encoding, "replace")
    while line := text.readline(_LARGEST_RECORD):
        advance(len(line))
        yield line


def _unpacked_lines(member: Member, advance: Callable[[int], None]) -> Iterator[str]:
    """The lines of a compressed file. It need not state its size, so that is checked while it is read."""
    allowed = max(_HARMLESS_BYTES, _ABSURD_RATIO * member.size)
    try:
        with member.open() as packed, zstd.open(packed, "rt", encoding="utf-8-sig", errors="replace") as text:
            while line := text.readline(_LARGEST_RECORD):
                allowed -= len(line)
                if allowed < 0:
                    raise Broken(f"it unpacks to over {_ABSURD_RATIO} times its size, which no real session does")
                yield line
    except (zstd.ZstdError, EOFError):
        raise Broken("its compressed data is damaged or cut short") from None
    advance(member.size)


def _streamed(stream: IO[bytes], decoder: codecs.IncrementalDecoder, advance: Callable[[int], None]) -> Iterator[Any]:
    """The values of a JSON file, or the items of its arrays, with only one of them in memory.

    Unlike a strict streaming parser it takes what exports have: control characters in strings, and any UTF encoding.
    """
    parser = json.JSONDecoder(strict=False)
    text, at, has_ended = "", 0, False
    is_array = None  # Not known until the first character of a value.
    while True:
        at = _BETWEEN.match(text, at).end()  # type: ignore[union-attr]
        if is_array is None and at < len(text):
            is_array = text[at] == "["
            if is_array:
                at += 1
            continue
        if is_array and text[at : at + 1] == "]":
            # Two exports may have been joined into one file.
            at, is_array = at + 1, None
            continue
        if has_ended and not is_array and at == len(text):
            return
        try:
            value, at = parser.raw_decode(text, at)
        except (ValueError, RecursionError):
            if has_ended or len(text) - at > _LARGEST_RECORD:
                why = "it is cut short, or is not JSON" if has_ended else "a record is damaged, or over 48 MB"
                raise Broken(why) from None
            # Reading twice as much each time keeps the retries cheap.
            data = stream.read(max(1 << 20, len(text) - at))
            advance(len(data))
            text, at, has_ended = text[at:] + decoder.decode(data), 0, not data
        else:
            yield value
