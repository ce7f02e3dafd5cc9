"""Making the vault's copies of a text private or part of a project, once their original has become so."""

from collections.abc import Iterable, Mapping

from memtool.errors import some
from memtool.markdown.yamltext import as_bool
from memtool.store.change import Change
from memtool.store.documents import PERSON, Document
from memtool.store.operations import Operation
from memtool.store.rewriting import rewritten
from memtool.store.transaction import Transaction


def make_private(current: Transaction, paths: Iterable[str]) -> list[str]:
    """A remark on the files that this makes private. One that the person has marked as public stays so."""
    unmarked = [note for note in _writable(current, paths) if as_bool(note.header.get("private")) is not False]
    changes = [rewritten(note, note.text, {"private": True}) for note in unmarked]
    return _applied(current, changes, "Make {} private", "Made private, since the original is so now: {}.")


def confine(current: Transaction, projects: Mapping[str, str]) -> list[str]:
    """A remark on the files that this moves into a project. `projects` has one for each path."""
    changes = [rewritten(note, note.text, {"project": projects[note.path]}) for note in _writable(current, projects)]
    return _applied(current, changes, "Move {} into a project", "Moved into the original's project: {}.")


def _writable(current: Transaction, paths: Iterable[str]) -> list[Document]:
    return [current.store.read(path) for path in sorted(paths) if not current.store.is_read_only(path)]


def _applied(current: Transaction, changes: list[Change], summary: str, remark: str) -> list[str]:
    """Commit the changes, if there are any, and give the remark. Both texts have a place for the files' names."""
    if not changes:
        return []
    names = some([change.path for change in changes])
    current.apply(Operation("edit", PERSON, summary.format(names)), changes)
    return [remark.format(names)]
