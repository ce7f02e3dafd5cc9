"""The mark that an erase leaves. Other clones learn from it what to drop, and nothing of what it said."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from memtool.erase import past, targets
from memtool.erase.past import Version
from memtool.erase.scrub import MARK
from memtool.erase.targets import Target
from memtool.store import logs, trees
from memtool.store.errors import Unreadable
from memtool.store.git import Git, split_nul
from memtool.store.header import read_fields
from memtool.store.operations import ERASURES
from memtool.store.shipped import fill
from memtool.store.text import decode, split_lines
from memtool.store.yamltext import strings


@dataclass(frozen=True)
class Mark:
    id: str
    what: str
    ids: list[str]
    paths: list[str]
    """As digests."""

    def names(self, path: str) -> bool:
        return _digest(self.id, path) in self.paths


def _digest(own_id: str, path: str) -> str:
    return hashlib.sha256(f"{own_id} {path}".encode(errors="replace")).hexdigest()[:16]


def render(own_id: str, time: datetime, target: Target) -> bytes:
    facts = {"id": own_id, "time": time.isoformat(timespec="seconds"), "what": target.what}
    return fill(
        "erasure.yaml", facts | {"ids": target.ids, "paths": [_digest(own_id, p) for p in target.paths]}
    ).encode()


def parse(data: bytes) -> Mark | None:
    with suppress(Unreadable, LookupError):
        lines = split_lines(decode(data)[0])
        said = {each.key: strings(each.value) for each in read_fields(lines, 0, len(lines))}
        return Mark(said["id"][0], said["what"][0], said.get("ids", []), said.get("paths", []))
    return None


def held_by(git: Git, revision: str) -> dict[str, Mark]:
    blobs = [blob.id for path, blob in trees.listing(git, revision, ERASURES).items() if path.endswith(".yaml")]
    return {mark.id: mark for data in git.blobs(blobs) if (mark := parse(data or b""))}


def target_in(git: Git, marks: list[Mark], old: str, new: str, shared: list[str]) -> Target:
    """What was erased, worked out from a history that still holds it.

    A file without an id counts only under a name that the eraser knew, or a later name of that same file,
    so a new note of that name is safe.
    """
    history, ids = past.commits(git, old), {name for mark in marks for name in mark.ids}
    known = {version.path for commit in past.commits(git, *shared) for version in commit.versions} if shared else set()
    target, texts = Target("memory", ids=sorted(ids)), set[str]()
    kept = {Version(path, blob.id) for path, blob in trees.listing(git, new).items()}
    named = {path for path in known if any(mark.names(path) for mark in marks)}
    for before, after in _renames(git, old, [new, *shared]) if named else ():
        named |= {after} if before in named else set()
    versions = (version for commit in history for version in commit.versions if past.is_text(version.path))
    for version, data in past.contents(git, (version for version in versions if version not in kept)):
        document = past.parsed(version.path, data)
        own = targets.id_in(document) if document else ""
        if own in ids or (not own and version.path in named):
            target.versions.append(version)
            if document and document.kind != "session" and any(m.what == "memory" for m in marks):
                texts.update([document.body, document.header.text("title")])
    if any(mark.what == "passage" for mark in marks):
        for path, sides in trees.differences(git, old, new).items():
            pair = [
                past.parsed(path, trees.read(git, path, blob) or b"") for blob in sides if path.startswith("sessions/")
            ]
            if len(pair) == 2 and pair[0] and pair[1]:
                left = {turn.event: turn.text for turn in logs.turns(pair[1]) if MARK in turn.text}
                cut = [turn for turn in logs.turns(pair[0]) if left.get(turn.event, turn.text) != turn.text]
                texts.update(piece for turn in cut for piece in _cut_from(turn.text, left[turn.event].split(MARK)))
    target.paths = sorted({version.path for version in target.versions} - {version.path for version in kept})
    target.words = sorted({words for text in texts for words in targets.words_of(text)})
    return target


def _renames(git: Git, tip: str, since: list[str]) -> list[tuple[str, str]]:
    """Oldest first. Less alike than git asks by default, since one added line doubles a short note."""
    options = "-z", "--reverse", "--topo-order", "-M35%", "--diff-filter=R", "--name-status", "--format="
    words = split_nul(git.run("log", *options, tip, *(f"^{commit}" for commit in since), "--"))
    return list(zip(words[1::3], words[2::3], strict=True))


def _cut_from(text: str, left: list[str]) -> list[str]:
    """The pieces of a text that stood between what is left of it."""
    pieces = []
    for part in left:
        piece, _, text = text.partition(part) if part else ("", "", text)
        pieces.append(piece)
    return [*pieces, text]
