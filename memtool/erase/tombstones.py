"""What an erase leaves. Other clones learn from it which versions to drop, and nothing of what they said."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from memtool.erase.targets import Target
from memtool.errors import Unreadable
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.markdown.header import read_fields
from memtool.markdown.yamltext import strings
from memtool.privacy.notes import is_log
from memtool.sessions.spooled import key_in
from memtool.store.operations import ERASURES
from memtool.store.shipped import fill
from memtool.text.encoding import decode, split_lines


@dataclass(frozen=True)
class Tombstone:
    id: str
    what: str
    ids: frozenset[str]
    versions: frozenset[str]
    """As digests."""
    paths: frozenset[str]
    """Digests of the erased logs' paths and keys, so that no import brings one back. 0.1.0 listed every name."""

    @property
    def path(self) -> str:
        return f"{ERASURES}/{self.id}.yaml"

    def lists(self, version: Version) -> bool:
        return _digest(self.id, " ".join(version)) in self.versions

    def names(self, path: str) -> bool:
        return _digest(self.id, path) in self.paths


def _digest(tombstone_id: str, text: str) -> str:
    return hashlib.sha256(f"{tombstone_id} {text}".encode(errors="replace")).hexdigest()[:16]


def render(tombstone_id: str, time: datetime, target: Target) -> bytes:
    facts = {"id": tombstone_id, "time": time.isoformat(timespec="seconds"), "what": target.what}
    versions = sorted(_digest(tombstone_id, " ".join(version)) for version in target.versions)
    log_paths = [path for path in target.paths if is_log(path)]
    # An import gives a session's log another name than hooks do, but can work out their key for it.
    keys = {key_in(path) for path in log_paths if "-handoff-" not in path}
    logs = sorted(_digest(tombstone_id, name) for name in (*log_paths, *keys))
    return fill("erasure.yaml", facts | {"ids": target.ids, "versions": versions, "paths": logs}).encode()


def parse(data: bytes) -> Tombstone | None:
    with suppress(Unreadable, LookupError):
        lines = split_lines(decode(data)[0])
        values = {field.key: strings(field.value) for field in read_fields(lines, 0, len(lines))}
        ids, versions, paths = (frozenset(values.get(key, ())) for key in ("ids", "versions", "paths"))
        return Tombstone(values["id"][0], values["what"][0], ids, versions, paths)
    return None


def in_commit(git: Git, revision: str) -> dict[str, Tombstone]:
    """The tombstones in a commit, by their ids."""
    blobs = [blob.id for path, blob in trees.listing(git, revision, ERASURES).items() if path.endswith(".yaml")]
    return {tombstone.id: tombstone for data in git.blobs(blobs) if (tombstone := parse(data or b""))}
