"""Letting the person edit a copy at leisure, without the lock."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias, TypeVar

from memtool.errors import MemtoolError
from memtool.machine import files
from memtool.store.store import Store
from memtool.text.names import new_id

T = TypeVar("T")
Editor: TypeAlias = Callable[[Path], None]


def edit_copy(store: Store, path: str, data: bytes, editor: Editor, save: Callable[[bytes], T]) -> T:
    """Let the person edit a copy, and save the result. If `save` refuses, the copy is kept and the error says where."""
    draft = store.state / "drafts" / new_id() / Path(path).name
    files.write_file(draft, data)
    try:
        editor(draft)
        saved = save(draft.read_bytes())
    except MemtoolError as error:
        if files.read_if_there(draft) not in (None, data):
            raise MemtoolError(error.code, error.message, f"{error.hint} Your text is kept at {draft}.") from None
        files.remove_file(store.state, draft)
        raise
    files.remove_file(store.state, draft)
    return saved
