"""Which file became which. git guesses by likeness, and two notes from one template are alike."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Set
from typing import NamedTuple

from memtool.git import trees
from memtool.git.run import Git
from memtool.history import past
from memtool.machine.files import is_markdown
from memtool.store.documents import Document, parsed
from memtool.text.names import original_of


class Content(NamedTuple):
    digest: str
    id: str = ""
    lines: Set[Hashable] = frozenset()


def content_in(document: Document, digest: str) -> Content:
    lines = frozenset(hash(line.strip()) for line in document.lines if line.strip())
    return Content(digest, document.header.text("id"), lines)


def moves(gone: Mapping[str, Content], added: Mapping[str, Content]) -> dict[str, str]:
    """Each old path with its new one: the only new file that has its bytes, else its id, else all of its lines."""
    if not gone:
        return {}
    by_key: dict[Hashable, list[str]] = defaultdict(list)
    for path, new in added.items():
        is_a_conflict_copy = original_of(path)
        if not is_a_conflict_copy:
            for key in (("digest", new.digest), ("id", new.id), *new.lines):
                by_key[key].append(path)
    new_paths: dict[str, str] = {}
    for path, old in gone.items():
        fits = _fitting(path, old, added, by_key)
        if len(fits) == 1:
            new_paths[path] = fits[0]
    # Of several that fit one new file, such as a note and its blank template, the fullest has become it.
    fullest = {new_paths[path]: path for path in sorted(new_paths, key=lambda path: len(gone[path].lines))}
    return {path: name for name, path in fullest.items()}


def _fitting(path: str, old: Content, added: Mapping[str, Content], by_key: dict[Hashable, list[str]]) -> list[str]:
    fits = by_key["digest", old.digest] or (by_key["id", old.id] if old.id else [])
    if not fits and old.lines:
        holding = min((by_key[line] for line in old.lines), key=len)
        fits = [name for name in holding if old.lines <= added[name].lines and not (old.id and added[name].id)]
    if len(fits) > 1:
        # A whole folder has moved, with files that are all the same.
        return [name for name in fits if name.rpartition("/")[2] == path.rpartition("/")[2]]
    return fits


def moves_in(git: Git, differing: trees.Differences, wanted: list[str]) -> dict[str, str]:
    """Where the wanted files, if they were removed, have gone."""
    removed = {path: old for path, (old, new) in differing.items() if old and not new}
    gone = {path: removed[path] for path in wanted if path in removed}
    if not gone:
        return {}
    added = {path: new for path, (old, new) in differing.items() if new and not old}
    blobs = gone | added
    notes = [trees.Version(path, blob.id) for path, blob in blobs.items() if blob.is_file and is_markdown(path)]
    contents = {path: Content(blob.id) for path, blob in blobs.items()}
    for version, data in trees.contents(git, notes):
        if document := parsed(version.path, data or b""):
            contents[version.path] = content_in(document, version.blob)
    return moves({path: contents[path] for path in gone}, {path: contents[path] for path in added})


def moves_since(git: Git, old: str, new: str, wanted: list[str]) -> dict[str, str]:
    """Where the wanted files have gone between two commits. One that was also changed is followed commit by commit."""
    differing = trees.differences(git, old, new)
    direct = moves_in(git, differing, wanted)
    names = {path: path for path in wanted if path not in direct and path in differing and not differing[path][1]}
    if not names or not trees.is_ancestor(git, old, new):
        return direct
    for commit in past.commits(git, new, f"^{old}", "--no-merges"):
        moved = moves_in(git, commit.changes[0], list(names.values()))
        removed = {name for name, (_, blob) in commit.changes[0].items() if blob is None} - moved.keys()
        names = {path: moved.get(name, name) for path, name in names.items() if name not in removed}
    added = {path for path, (blob, _) in differing.items() if blob is None} - set(direct.values())
    return direct | {path: name for path, name in names.items() if name in added}
