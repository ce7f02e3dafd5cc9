"""What an erase cannot reach, even in this repository."""

import os
import re
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path

from memtool.erase import copies, rewrite
from memtool.erase.scrub import Scrubber, is_own_yaml
from memtool.erase.targets import Target
from memtool.errors import Unreadable, some
from memtool.git.run import Git
from memtool.history import log
from memtool.machine import files
from memtool.sessions.projects import former_names
from memtool.store.documents import Document
from memtool.store.store import Store
from memtool.store.transaction import other_repository
from memtool.text.language import fold, languages


def strays(store: Store, scrubber: Scrubber, handled: Container[str]) -> Iterator[str]:
    """Copies that memtool does not read: an editor's backups, a trash folder, the drafts of other notes."""
    for folder, below, names in os.walk(store.root):
        below[:] = [name for name in below if name not in (".git", "node_modules")]
        for name in names:
            place = Path(folder, name)
            path = place.relative_to(store.root).as_posix()
            if path not in handled and not is_own_yaml(path):
                with suppress(Unreadable):
                    if scrubber.repeats(Document.parse(path, files.read_file(place)[0])):
                        yield path
    going = {copy.name for copy in copies.versions_of(store, scrubber.target)}
    for copy in copies.all_of(store):
        if copy.name not in going and scrubber.repeats(copy.document):
            yield copy.name


def out_of_reach(store: Store, git: Git, target: Target) -> list[str]:
    """What the person must be told about places that keep something of the target."""
    remarks = []
    for folder in sorted(set(filter(None, (other_repository(store.root, path) for path in target.names)))):
        remarks.append(
            f"WARNING: {folder} is a submodule or another repository. The file goes, but its history there keeps "
            "the text, until you erase it with that repository's own tools."
        )
    if target.projects and (former := [name for name in former_names(store) if name not in target.projects]):
        remarks.append(
            f"What was saved before a project was renamed stays under its old name: {some(former, 8)}. "
            "If one of these was this project's, erase it too."
        )
    if any(attributes.get("filter") == "lfs" for attributes in git.attributes(target.names).values()):
        remarks.append(
            "WARNING: Git LFS keeps its own copies, here and on its server. `git lfs prune` clears those here."
        )
    refs = rewrite.refs(git)
    if any(name.startswith("refs/notes/") for name in refs):
        remarks.append("Your `git notes` keep their text, and come loose from the commits that get new hashes.")
    names = [entry.snapshot or "" for entry in log.entries(store, "--grep=^Memtool-Snapshot: ")]
    names += [name.split("/", 2)[2] for name in refs if name.startswith(("refs/heads/", "refs/tags/"))]
    erased_words = _words(" ".join([*target.words, *target.hints, *target.projects, *target.stems]))
    if telling := [name for name in names if _words(name) & erased_words]:
        remarks.append(
            f"The names of snapshots, branches and tags stay, and these share a word with it: {some(telling, 8)}."
        )
    return remarks


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", fold(text))).difference(*(language.stop_words for language in languages()))
