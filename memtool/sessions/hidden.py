"""Whether an agent's own tools would open a file of the vault that memtool would not serve it."""

import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from memtool.machine.files import is_markdown, is_reading
from memtool.search.catalog import Catalog
from memtool.sessions import projects
from memtool.sessions.consent import Visit
from memtool.sessions.spooled import open_index
from memtool.store.documents import CHARTER, PERSON, SERVED_KINDS
from memtool.store.operations import USES
from memtool.store.reader import Reader, scope_of
from memtool.store.settings import PROJECTS, SETTINGS, is_below

_FOR_ALL = (CHARTER, SETTINGS, PROJECTS)


def hides(visit: Visit, vault: str, names: list[str]) -> bool:
    """Whether any of these paths in the vault is, or holds, a file that the visiting agent may not see."""
    paths = [name.replace(os.sep, "/") for name in names if name not in _FOR_ALL]
    # History and the index hold the text of every note.
    if any(is_below(path, ".git") for path in paths):
        return True
    if not paths:
        return False
    with closing(open_index(Path(vault))) as index:
        reader = Reader(visit.agent, projects.name_of(index.store, visit.place), visit.share)
        catalog = index.run(lambda: index.catalog(logs=False))
        return not all(_sees(catalog, reader, file) for path in paths for file in _files_at(vault, path))


def _files_at(vault: str, path: str) -> Iterator[str]:
    """The file itself, or those in a folder that a search would read."""
    top = os.path.join(vault, path)
    if not os.path.isdir(top):
        yield path
    for folder, inner, names in os.walk(top):
        inner[:] = [name for name in inner if name != ".git"]
        yield from (Path(folder, name).relative_to(vault).as_posix() for name in names)


def _sees(catalog: Catalog, reader: Reader, path: str) -> bool:
    if path in _FOR_ALL:
        return True
    if entry := catalog.entries.get(path):
        # Proposals, ledgers and the register quote notes of every scope.
        return entry.kind in SERVED_KINDS and catalog.sees(reader, entry)
    # Markdown that is not indexed, as in the trash, may be anyone's. For an attachment its folder's rules decide.
    # The uses of tools quote the prompts of every project, and a reading may have the wording of any note.
    is_unknown = is_markdown(path) or is_reading(path) or is_below(path, USES) or catalog.settings.ignores(path)
    return not is_unknown and reader.sees(scope_of(catalog.settings, path, (), PERSON, "", False))
