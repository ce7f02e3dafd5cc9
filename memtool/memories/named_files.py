"""Memories whose writer chooses their paths: creating one, and moving some."""

from collections.abc import Mapping

from memtool.errors import MemtoolError
from memtool.machine.state import names_in
from memtool.memories.ownership import needs_asking
from memtool.memories.remember import Draft, Remembered, remember
from memtool.search.index import Index
from memtool.search.refs import resolve
from memtool.store.change import Change
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.language import fold


def is_free(store: Store, path: str) -> bool:
    """Whether a file can be made at a path, also on a system that ignores case."""
    place = store.place(path)
    is_taken = fold(place.name) in map(fold, names_in(place.parent))
    return not is_taken and not any(parent.is_file() for parent in place.parents)


def create(index: Index, reader: Reader, path: str, text: str, session: str) -> Remembered:
    today = index.store.today()
    draft = Draft(
        text=text, source="inferred", date=today, project=reader.project, asked=False, session=session, path=path
    )
    return remember(index, reader, draft, allow_secret=False, reason="")


def move(index: Index, reader: Reader, paths: Mapping[str, str], summary: str) -> Receipt:
    """Move all or none. No move may change who reads a memory; the error names the first that must stay, as `kept`."""
    store = index.store
    with transaction(store) as current:
        catalog, changes = index.catalog(), []
        for old, new in paths.items():
            entry, document = resolve(catalog, reader, old), store.read(old)
            before, after = entry.scope(store.settings()), entry._replace(path=new).scope(store.settings())
            if needs_asking(store, reader, document, document.body) or before != after:
                message = f"{old} is not yours to move there."
                raise MemtoolError("refused", message, "Tell the person instead.", kept=old)
            changes += [Change(old, document.data, None), Change(new, None, document.data)]
        return current.apply(Operation("rename", reader.actor, summary), changes)
