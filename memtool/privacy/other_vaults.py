"""The restrictions that a note has in another vault, which hold wherever it is read or copied to."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from memtool.privacy import record
from memtool.store import files
from memtool.store.documents import Document
from memtool.store.errors import MemtoolError, Unreadable
from memtool.store.locate import vault_around
from memtool.store.machine import state_folder
from memtool.store.reader import Scope, scope_of
from memtool.store.settings import SETTINGS, Rule, Settings, is_below, read_settings
from memtool.store.store import Store

_EVERYTHING = "."
_QUOTING = ("proposals", "ledgers", "register")
"""Outside their own vault these would be plain notes, and they quote private ones."""


def _rules_of(top: str) -> list[Rule]:
    try:
        rules = list(read_settings(files.read_file(os.path.join(top, SETTINGS))[0]).rules)
    except (MemtoolError, Unreadable):
        return [Rule(folder=_EVERYTHING, private=True)]
    withheld = []
    if state := state_folder(top):
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{Path(state, record.FILE).as_uri()}?mode=ro", uri=True)) as sql,
        ):
            withheld = [path for (path,) in sql.execute("SELECT path FROM notes WHERE origin != ''")]
    return rules + [Rule(folder=path, private=True) for path in (*_QUOTING, *withheld)]


def _seen_from(folder: str, name: str) -> Iterator[Rule]:
    """The rules of the vault around a folder, for that folder under another name."""
    if (top := vault_around(folder)) is None:
        return
    inner = Path(folder).relative_to(top).parts
    for rule in _rules_of(top):
        parts = tuple(rule.folder.split("/"))
        if rule.folder in ("", _EVERYTHING) or is_below("/".join(inner), rule.folder):
            yield replace(rule, folder=name)
        elif not inner or is_below(rule.folder, "/".join(inner)):
            yield replace(rule, folder="/".join((name, *parts[len(inner) :])))


def rules_for(store: Store, found: files.Scan) -> tuple[Rule, ...]:
    """A source may be a vault, lie in one or hold one. Its notes keep the restrictions that they have there."""
    folders = {f"@{name}": folder for name, folder in store.sources().items()}
    folders |= {name: str(store.place(name)) for name in found.vaults if name not in folders}
    return tuple(rule for name, folder in folders.items() for rule in _seen_from(folder, name))


def scope_at_home(place: Path, document: Document) -> Scope:
    """The restrictions of a file on the disk, by the rules of whichever vault it lies in."""
    place = place.resolve()
    settings = Settings(rules=tuple(_seen_from(str(place.parent), "home")))
    return scope_of(
        settings, f"home/{place.name}", document.tags, "", document.project, document.private, document.loose_tags
    )
