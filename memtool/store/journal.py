"""The journal: each operation, recorded before its first byte is written and until it is committed.

An entry is `NAME.intent` while its files are being written and `NAME.written` afterwards.
"""

import json
import shutil
from base64 import b64decode, b64encode
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from memtool.errors import MemtoolError
from memtool.machine import files
from memtool.machine.state import names_in, patiently
from memtool.store import permissions
from memtool.store.change import Change, JournalEntry
from memtool.store.operations import Operation
from memtool.store.store import Store
from memtool.text.names import slug


def waiting(store: Store) -> list[Path]:
    folder = store.state / "journal"
    return [folder / name for name in names_in(folder) if name.endswith((".intent", ".written"))]


def record(
    store: Store,
    operation: Operation,
    changes: list[Change],
    head: str | None,
    target: str | None = None,
    staged: list[str] | None = None,
    amid: bool = False,
) -> JournalEntry:
    earlier = waiting(store)
    number = int(earlier[-1].stem) + 1 if earlier else 1
    place = store.state / "journal" / f"{number:08}.intent"
    return save(JournalEntry(place, operation, store.clock(), changes, head, target, staged or [], amid))


def kept_place(store: Store, operation: str) -> Path:
    """Where the part of an operation that no commit holds is kept, so that it can be undone on this machine."""
    return store.state / "kept" / f"{slug(operation)}.json"


def staged_place(store: Store, operation: str) -> Path:
    return store.state / "staged" / slug(operation)


def save(entry: JournalEntry) -> JournalEntry:
    data = {
        "operation": asdict(entry.operation),
        "head": entry.head,
        "target": entry.target,
        "staged": entry.staged,
        "amid": entry.amid,
        "when": entry.when.isoformat(),
        "changes": [
            [change.path, _pack(change.before), _pack(change.after), change.executable, change.versioned]
            for change in entry.changes
        ],
    }
    files.write_file(entry.place, json.dumps(data).encode(), mode=0o600)
    return entry


def load(place: Path) -> JournalEntry:
    try:
        data = json.loads(place.read_bytes())
        changes = [Change(path, _unpack(old), _unpack(new), *rest) for path, old, new, *rest in data["changes"]]
        when = datetime.fromisoformat(data["when"])
        operation = Operation(**data["operation"])
        more = {key: data[key] for key in ("target", "staged", "amid") if key in data}
        return JournalEntry(place, operation, when, changes, data["head"], **more)
    except (ValueError, KeyError, TypeError):
        hint = "Delete that file. Whatever it had written is then committed as an outside edit."
        raise MemtoolError("git", f"The journal entry {place} is damaged.", hint) from None


def _pack(data: bytes | None) -> str | None:
    return None if data is None else b64encode(data).decode()


def _unpack(text: str | None) -> bytes | None:
    return None if text is None else b64decode(text)


def write(store: Store, path: str, old: bytes | None, new: bytes | None, executable: bool = False) -> None:
    place = files.inside(store.root, path)
    if new is None:
        permissions.remove_and_keep(store, place)
    elif old is None:
        mode = permissions.restore(store, place)
        files.write_file(place, new, create=True, mode=mode or (0o755 if executable else None))
    else:
        files.write_file(place, new)


def finish_or_discard(store: Store, entry: JournalEntry) -> bool:
    """Complete an interrupted entry, unless one of its files has since become something else."""
    for path in entry.staged:
        waiting, place = staged_place(store, entry.operation.id) / path, store.place(path)
        if waiting.exists() and not place.exists():
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(waiting, place)
    now = {change.path: on_disk(store, change.path) for change in entry.changes}
    if all(now[change.path] in (change.before, change.after) for change in entry.changes):
        for change in sorted(entry.changes, key=lambda change: change.after is not None):
            if now[change.path] != change.after:
                write(store, change.path, change.before, change.after, change.executable)
        entry.mark_written()
        return True
    discard(store, entry)
    return False


def discard(store: Store, entry: JournalEntry) -> None:
    for change in reversed(entry.changes):
        if on_disk(store, change.path) == change.after:
            write(store, change.path, change.after, change.before, change.executable)
    patiently(Path.unlink, entry.place)


def on_disk(store: Store, path: str) -> bytes | None:
    place = files.inside(store.root, path)
    return None if place.is_dir() else files.read_if_there(place)
