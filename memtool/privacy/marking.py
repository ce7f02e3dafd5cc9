"""Making the vault's copies of a text private, once their original has become so."""

from collections.abc import Iterable

from memtool.errors import some
from memtool.markdown.splice import set_key
from memtool.markdown.yamltext import as_bool
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.operations import Operation
from memtool.store.transaction import Transaction


def make_private(current: Transaction, paths: Iterable[str]) -> list[str]:
    """A remark on the files that this makes private. One that the person has marked as public stays so."""
    store, changes = current.store, []
    for document in (store.read(path) for path in sorted(paths) if not store.is_read_only(path)):
        if as_bool(document.header.get("private")) is not False:
            text = set_key(document.text, "private", True, document.path)
            changes.append(Change(document.path, document.data, document.encoding.encode(text, document.path)))
    if not changes:
        return []
    names = some([change.path for change in changes])
    current.apply(Operation("edit", PERSON, f"Make {names} private"), changes)
    return [f"Made private, since the original is so now: {names}."]
