"""What an erase cannot reach, even in this repository."""

import re
from pathlib import PurePosixPath

from memtool.erase import rewrite
from memtool.erase.targets import Target
from memtool.store import history
from memtool.store.errors import some
from memtool.store.git import Git
from memtool.store.language import fold, languages
from memtool.store.store import Store
from memtool.store.transaction import other_repository


def out_of_reach(store: Store, git: Git, target: Target) -> list[str]:
    said = []
    for folder in sorted(set(filter(None, (other_repository(store.root, path) for path in target.names)))):
        said.append(
            f"WARNING: {folder} is a submodule or another repository. The file goes, but its history there keeps "
            "the text, until you erase it with that repository's own tools."
        )
    if any(each.get("filter") == "lfs" for each in git.attributes(target.names).values()):
        said.append("WARNING: Git LFS keeps its own copies, here and on its server. `git lfs prune` clears those here.")
    names = [each.snapshot or "" for each in history.entries(store, "--grep=^Memtool-Snapshot: ")]
    names += [name.split("/", 2)[2] for name in rewrite.refs(git) if name.startswith(("refs/heads/", "refs/tags/"))]
    own = _words(
        " ".join([*target.words, *target.hints, target.project, *(PurePosixPath(each).stem for each in target.paths)])
    )
    if telling := [name for name in names if _words(name) & own]:
        said.append(
            f"The names of snapshots, branches and tags stay, and these share a word with it: {some(telling, 8)}."
        )
    return said


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", fold(text))).difference(*(each.stop_words for each in languages()))
