"""What a vault in a zip withholds. Only its history tells, and git reads that only from a disk."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from memtool.machine import files
from memtool.privacy import record
from memtool.privacy.other_vaults import withheld_in
from memtool.store.settings import SETTINGS

_HISTORY = re.compile(
    r"\.git/(?:HEAD|packed-refs|shallow|(?:refs|reftable)/[^:]+|objects/(?:pack|[\da-f]{2})/[\w.-]+"
    rf"|memtool/{re.escape(record.FILE)}(?:-wal)?)"
)
"""The part of `.git` that is data. Its settings and hooks could make git run a stranger's program."""
_STORAGE = re.compile(rb"(?im)^[ \t]*(?:objectformat|refstorage) *= *\w+")


def withheld_in_zip(archive: zipfile.ZipFile, listed: Mapping[PurePosixPath, zipfile.ZipInfo]) -> set[PurePosixPath]:
    """The names of the withheld notes, in all the vaults that the zip holds with their history."""
    withheld = set()
    for top in (name.parent for name in listed if name.name == SETTINGS and name.parent / ".git/HEAD" in listed):
        inner = {str(name.relative_to(top)): info for name, info in listed.items() if name.is_relative_to(top)}
        with tempfile.TemporaryDirectory() as scratch:
            vault = Path(scratch, "vault").resolve()
            _unpack(archive, inner, vault)
            withheld |= {top / place.relative_to(vault).as_posix() for place in withheld_in(str(vault), Path(scratch))}
    return withheld


def _unpack(archive: zipfile.ZipFile, inner: Mapping[str, zipfile.ZipInfo], vault: Path) -> None:
    """Write a vault's notes, settings and history into a new folder."""
    for path, info in inner.items():
        if _HISTORY.fullmatch(path):
            place = vault / path
        elif path == SETTINGS or (files.is_markdown(path) and not any(map(files.is_hidden, path.split("/")))):
            place = files.inside(vault, path)
        else:
            continue
        place.parent.mkdir(parents=True, exist_ok=True)
        with archive.open(info) as packed, open(place, "wb") as file:
            shutil.copyfileobj(packed, file)
    for folder in ("refs", "objects"):
        (vault / ".git" / folder).mkdir(exist_ok=True)
    storage = _STORAGE.findall(archive.read(inner[".git/config"])) if ".git/config" in inner else []
    (vault / ".git/config").write_bytes(b"\n".join([b"[core]\nrepositoryformatversion = 1\n[extensions]", *storage]))
