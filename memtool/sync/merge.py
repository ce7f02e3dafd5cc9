"""Merging two machines' files, and noting the conflicts. docs/sync.md numbers the cases."""

import hashlib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Blob, Differences, Version
from memtool.history.moves import moves_in, moves_since
from memtool.inbox import proposals
from memtool.machine.files import is_markdown, is_reading
from memtool.readings.joining import Sides, joined
from memtool.store.documents import MEMORY_KINDS, parsed
from memtool.store.uncommitted import MAX_COMMITTED
from memtool.sync import conflicts, files
from memtool.sync.conflicts import FORGOTTEN, RENAMED, Conflict
from memtool.text.encoding import version_of
from memtool.text.names import conflict_copy, id_from


@dataclass
class Outcome:
    changes: dict[str, Blob | None] = field(default_factory=dict)
    """To their files."""
    choices: list[Conflict] = field(default_factory=list)
    """Those that leave no conflict copy, by which they could be found again."""
    remarks: list[str] = field(default_factory=list)


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()


def _memory_ids(git: Git, blobs: Mapping[str, Blob | None]) -> dict[str, str]:
    """The id of each of these files that is a memory and has one."""
    notes = {path: blob.id for path, blob in blobs.items() if blob and blob.is_file and is_markdown(path)}
    ids = {}
    for path, data in zip(notes, git.blobs(list(notes.values())), strict=True):
        document = parsed(path, data or b"")
        if document and document.kind in MEMORY_KINDS and document.header.text("id"):
            ids[path] = document.header.text("id")
    return ids


def _tag(text: str) -> str:
    """An id for a file's name, which is the same on every machine."""
    return id_from(hashlib.sha256(text.encode(errors="replace")).digest())


class _Merge:
    def __init__(self, git: Git, mine: Differences, other: Differences, theirs: dict[str, Blob]) -> None:
        self.git, self.mine, self.other, self.theirs = git, mine, other, theirs
        self.outcome = Outcome()
        added = [path for path, (old, _) in other.items() if old is None]
        self.their_names = {_folded(path): path for path in added}
        self.their_folders = {_folded(str(folder)) for path in added for folder in PurePosixPath(path).parents}

    def run(self, base: str, ours: str | None, theirs: str) -> Outcome:
        contested = sorted(path for path in self.mine.keys() & self.other.keys() if self.mine[path][0])
        our_moves, their_moves = {}, {}
        if contested:
            git = self.git
            our_moves = moves_since(git, base, ours, contested) if ours else moves_in(git, self.mine, contested)
            their_moves = moves_since(git, base, theirs, contested)
        self._place(our_moves, their_moves)
        self._keep_ids_apart()
        self._close_decided()
        return self.outcome

    def _place(self, our_moves: dict[str, str], their_moves: dict[str, str]) -> None:
        for path, (base, ours) in self.mine.items():
            here, there = our_moves.get(path, path), their_moves.get(path, path)
            if path in our_moves.values():
                continue
            if path in their_moves.values():
                # That name is taken by another file, which may have changes of ours to receive.
                self.outcome.changes[self._free(path, ours)] = ours
            elif here == there == path:
                self._settle(path, base, ours, self.theirs.get(path))
            else:
                self._follow(path, here, there, base)

    def _follow(self, path: str, here: str, there: str, base: Blob | None) -> None:
        """Let an edit follow a renaming. Of two new names theirs stays, since others may already use it."""
        ours, theirs = self.mine[here][1], self.theirs.get(there)
        name = there if there != path else self._free(here, ours)
        self.outcome.changes[path] = None
        if ours is None or theirs is None:
            self.outcome.changes[name] = ours or theirs
            self._ask(FORGOTTEN, name)
            return
        self._settle(name, base, ours, theirs)
        if here != there:
            self._ask(RENAMED, name, here if there != path else path)

    def _settle_both_changed(self, path: str, base: Blob | None, ours: Blob | None, theirs: Blob | None) -> None:
        changes = self.outcome.changes
        data = [trees.read(self.git, path, blob) for blob in (base, ours, theirs)]
        is_plain = all(blob.is_file for blob in (base, ours, theirs) if blob)
        result = files.merged(path, *data) if is_plain else None
        if not is_plain and ours and theirs:
            changes[path], changes[conflict_copy(path, _tag(theirs.id), False)] = ours, theirs
        elif result is None:
            changes[path] = ours or theirs
            self._ask(FORGOTTEN, path)
        else:
            mode = _mode(base, ours, theirs)
            changes[path] = None if result.data is None else trees.write(self.git, path, result.data, mode)
            if result.other is not None:
                self._add_copy(path, result.other, _tag(path + version_of(result.other)))
            self._note_decisions(path, data[1], data[2])

    def _add_copy(self, path: str, data: bytes, tag: str) -> None:
        copy, text = conflicts.as_copy(path, data, tag)
        self.outcome.changes[copy] = trees.write(self.git, copy, text)

    def _settle(self, path: str, base: Blob | None, ours: Blob | None, theirs: Blob | None) -> None:
        changes = self.outcome.changes
        if base is None and ours and (theirs is None or self._are_two_memories(path, ours, theirs)):
            changes[self._free(path, ours)] = ours
        elif ours == base:
            changes[path] = theirs
        elif theirs in (base, ours):
            changes[path] = ours
        else:
            self._settle_both_changed(path, base, ours, theirs)

    def _are_two_memories(self, path: str, ours: Blob, theirs: Blob) -> bool:
        our_id, their_id = (_memory_ids(self.git, {path: blob}).get(path) for blob in (ours, theirs))
        return bool(our_id and their_id) and our_id != their_id

    def _free(self, path: str, ours: Blob | None) -> str:
        """A path for our new file. It steps aside for a name of theirs, also one that only some systems tell apart."""
        place, tag = PurePosixPath(path), _tag(path + (ours.id if ours else ""))
        for folder in place.parents:
            name = self.their_names.get(_folded(str(folder)))
            if name and name not in self.mine:
                self.outcome.changes |= {name: None, f"{name}-{tag}": self.theirs[name]}
        if _folded(path) not in self.their_names and _folded(path) not in self.their_folders:
            return path
        free = str(place.with_name(f"{place.stem}-{tag}{place.suffix}"))
        self.outcome.remarks.append(f"Both machines used the name {path}; this one's file is now {free}.")
        return free

    def _ask(self, case: str, path: str, other: str = "") -> None:
        blob = self.outcome.changes.get(path)
        if blob and blob.is_file:
            version = version_of(trees.read(self.git, path, blob) or b"")
            self.outcome.choices.append(Conflict(case, path, other, version))

    def _keep_ids_apart(self) -> None:
        """Leave a memory under one name only. It may arrive under two, when another file has hidden its renaming."""
        git, changes = self.git, self.outcome.changes
        their_ids = _memory_ids(git, {path: new for path, (_, new) in self.other.items()})
        our_ids = _memory_ids(git, changes)
        homes = {id_: path for path, id_ in their_ids.items() if path not in changes or our_ids.get(path) == id_}
        for path, id_ in our_ids.items():
            home, blob = homes.get(id_, path), changes[path]
            if home == path or blob is None:
                continue
            ours_there = self.mine[home][1] if home in self.mine else self.other[home][0]
            # Where one machine had both, the person has made a copy.
            if id_ in _memory_ids(git, {home: ours_there, path: self.theirs.get(path)}).values():
                continue
            changes[path] = None
            if blob != changes.get(home, self.theirs[home]):
                self._add_copy(home, trees.read(git, path, blob) or b"", _tag(blob.id))

    def _note_decisions(self, path: str, *sides: bytes | None) -> None:
        records = (parsed(path, data or b"") for data in sides if path.startswith(f"{proposals.FOLDER}/"))
        if {record.header.text("decision") for record in records if record} == {"accepted", "rejected"}:
            self.outcome.remarks.append(
                f"The proposal {PurePosixPath(path).stem} was accepted on one machine and rejected on another. It will "
                "not return, but its change stands until you undo it (`memtool log`)."
            )

    def _close_decided(self) -> None:
        """Remove the proposals that one side has offered and the other has meanwhile decided."""
        for offering, deciding in ((self.mine, self.other), (self.other, self.mine)):
            for path in offering:
                record = proposals.record_path(PurePosixPath(path).stem)
                if path == proposals.pending_path(PurePosixPath(path).stem) and deciding.get(record, (None, None))[1]:
                    self.outcome.changes[path] = None


def on_top(git: Git, mine: Differences, base: str, theirs: str, ours: str | None = None) -> Outcome:
    """What our changes make of their files. `ours` is the commit that `mine` leads to, if it leads all the way."""
    other, standing = trees.differences(git, base, theirs), trees.listing(git, theirs)
    readings: dict[str, tuple[Blob | None, ...]] = {}
    for path in filter(is_reading, mine.keys() | other.keys()):
        if all(blob.is_file for blob in (*mine.get(path, ()), standing.get(path)) if blob):
            old, new = mine[path] if path in mine else (other[path][0], other[path][0])
            readings[path] = old, new, standing.get(path)
    rest = {path: sides for path, sides in mine.items() if path not in readings}
    outcome = _Merge(git, rest, other, standing).run(base, ours, theirs)
    if len(rest) < len(mine):
        _join_readings(git, readings, standing, outcome)
    return outcome


def _join_readings(
    git: Git, blobs: Mapping[str, tuple[Blob | None, ...]], standing: dict[str, Blob], outcome: Outcome
) -> None:
    """Merge readings into the outcome. `blobs` has the base's, ours and theirs of each that either side has changed."""
    versions = (Version(path, blob.id) for path, sides in blobs.items() for blob in sides if blob)
    data = dict(trees.contents(git, versions, MAX_COMMITTED))
    texts = {path: Sides(*(blob and data[Version(path, blob.id)] for blob in sides)) for path, sides in blobs.items()}
    result = joined(texts, lambda source: outcome.changes.get(source, standing.get(source)) is not None)
    for path, left in result.files.items():
        stored = dict(zip(texts[path], blobs[path], strict=True))
        outcome.changes[path] = None if left is None else stored.get(left) or trees.write(git, path, left)
    outcome.remarks += result.remarks


def _mode(base: Blob | None, ours: Blob | None, theirs: Blob | None) -> str:
    """The mode of a merged file. One that either side has changed is kept."""
    modes = [blob.mode for blob in (ours, theirs) if blob]
    return next((mode for mode in modes if base and mode != base.mode), "".join(modes[:1]))
