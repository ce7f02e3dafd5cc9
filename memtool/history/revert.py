"""Undo, snapshot and rollback. Each adds a commit; none rewrites history."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

from memtool.errors import MemtoolError, Unreadable, some
from memtool.git import trees
from memtool.history import log
from memtool.history.log import LogEntry
from memtool.history.moves import moves_since
from memtool.machine.files import is_reading
from memtool.markdown.merge import Overlap, merge
from memtool.store import journal, uncommitted
from memtool.store.change import Change
from memtool.store.documents import Document
from memtool.store.operations import BOOKKEEPING, DERIVING, ERASURES, IMPORT, MIGRATE, OUTSIDE, USES, Operation
from memtool.store.settings import PROJECTS, SETTINGS, read_settings
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction

_NOT_DELIBERATE = ("init", "undo", OUTSIDE, *BOOKKEEPING)

OfReadings: TypeAlias = Callable[[Store, str, list[Change]], list[Change]]
"""Of the changes that take a commit back, gives those of readings, on top of later work. They never merge as text."""


@dataclass(frozen=True, kw_only=True)
class Reverted(Receipt):
    target: LogEntry
    """The operation that was undone, or the point that was rolled back to."""
    paths: list[str]


class Switched(MemtoolError):
    """The log of uses loses no line, so a freeze or a defrost is taken back by its opposite."""

    def __init__(self, target: LogEntry, frozen: bool) -> None:
        hint = f"Its opposite is `memtool {'freeze' if frozen else 'defrost'}`."
        super().__init__("refused", f"{target.id} is part of the log of uses. Nothing was changed.", hint)
        self.target, self.frozen = target, frozen


@dataclass(frozen=True, kw_only=True)
class Snapshot(Receipt):
    name: str


def _first_of(store: Store, entry: LogEntry) -> tuple[LogEntry, bool]:
    """The act at the start of a chain of undos, and whether `entry` leaves it in force."""
    is_in_force = True
    with suppress(MemtoolError):
        while entry.undoes:
            entry, is_in_force = log.find(store, entry.undoes), not is_in_force
    return entry, is_in_force


def undo(
    store: Store, actor: str, name: str | None, reason: str, of_readings: OfReadings, called: Operation | None = None
) -> Reverted:
    """`called` names the revert, where it is more than an undo. Raises `Switched` for a freeze or a defrost."""
    with transaction(store) as current:
        current.require_history()
        target = log.find(store, name) if name else _last_act(store, actor)
        parent = store.git.resolve(f"{target.commit}^")
        if parent is None or target.operation == "init":
            raise MemtoolError(
                "refused",
                "That commit set up the vault, and undoing it would remove your notes. Nothing was changed.",
                "To remove one memory, use `memtool forget REF`.",
            )
        if target.operation in ("erase", "erasing"):
            hint = "To undo an earlier operation, name it: `memtool log`, then `memtool undo ID`."
            raise MemtoolError("refused", "An erase cannot be undone. Nothing was changed.", hint)
        if target.operation == "use":
            hint = "To change a mnest, give it another weight in mnestome/graph.yaml."
            raise MemtoolError("refused", "The log of uses loses no line. Nothing was changed.", hint)
        if target.operation == MIGRATE:
            hint = "Upgrade memtool on the machines that cannot open it."
            raise MemtoolError("refused", "A vault's format is never lowered. Nothing was changed.", hint)
        undos = log.entries(store, "--grep=^Memtool-Undoes: ", f"{target.commit}..HEAD")
        if earlier := next((each for each in undos if each.undoes == target.id and not each.undone), None):
            hint = f"To bring it back: memtool undo {earlier.id}"
            raise MemtoolError("refused", f"{target.id} is already undone. Nothing was changed.", hint)
        first, is_in_force = _first_of(store, target)
        if first.operation in ("freeze", "defrost"):
            raise Switched(target, frozen=(first.operation == "freeze") != is_in_force)
        # An import's logs and uses were not lived here, so they go with it.
        changes, missing = _inverse(store, parent, target.commit, keep_logs=first.operation != IMPORT)
        changes = _with_kept(store, target.id, changes)
        readings = [change for change in changes if is_reading(change.path)]
        try:
            changes = _on_top_of_later_work(store, target.commit, [c for c in changes if not is_reading(c.path)])
        except Overlap as overlap:
            path, what = overlap.args
            raise MemtoolError(
                "overlap",
                f"Cannot undo {target.id} ({target.summary}): a later change to {path} overlaps it, "
                f"at {what}. Nothing was changed.",
                f"Undo the later change first (`memtool log {path}` lists it), or edit the file.",
            ) from None
        changes += of_readings(store, target.commit, [*changes, *readings])
        changes = uncommitted.with_checkouts_ends(store, changes)
        operation = replace(
            called or Operation("undo", actor, f"Undo: {target.summary}"), reason=reason, undoes=target.id
        )
        return _reverted(current.apply(operation, changes), target, changes, missing)


def _last_act(store: Store, actor: str) -> LogEntry:
    for entry in log.entries(store):
        if entry.actor == actor and entry.operation not in _NOT_DELIBERATE and not entry.undone:
            return entry
    hint = "To undo a hand edit or an agent's change, name it: `memtool log`, then `memtool undo ID`."
    raise MemtoolError("not-found", "You have no operation left to undo.", hint)


def _inverse(store: Store, older: str, newer: str, keep_logs: bool = True) -> tuple[list[Change], list[str]]:
    """The changes that lead from `newer` back to `older`, and what must stay as it is."""
    differing = trees.differences(store.git, older, newer)
    links = [path for path, sides in differing.items() if not all(blob.is_file for blob in sides if blob)]
    paths = [path for path in differing if path not in links]
    old, new = store.git.contents(older, paths), store.git.contents(newer, paths)
    logs = {path for path in paths if keep_logs and _is_append_only(path, old[path], new[path])}
    changes = [
        Change(path, new[path], old[path], executable=trees.is_executable(differing[path][0]))
        for path in paths
        if path not in logs and not (path == SETTINGS and old[path] is None) and path != PROJECTS
    ]
    missing = [f"Links and submodules were left as they are: {some(links)}."] if links else []
    if logs:
        missing.append(f"Append-only files were left as they are: {some(sorted(logs))}.")
    return changes, missing


def _with_kept(store: Store, operation: str, changes: list[Change]) -> list[Change]:
    """Where no commit holds a file's earlier text, this machine's own record does."""
    place = journal.kept_place(store, operation)
    kept = journal.load(place).changes if place.exists() else []
    inverse = {change.path: change for change in changes}
    for change in kept:
        is_clean = not uncommitted.secret_in(store, change.path, change.before)
        inverse[change.path] = Change(change.path, change.after, change.before, change.executable, is_clean)
    return list(inverse.values())


def access_warnings(changes: list[Change]) -> list[str]:
    """The notes that are there are withheld. A later one would not be."""
    for change in changes:
        if change.path == SETTINGS and change.before and change.after:
            with suppress(MemtoolError):
                lost = set(read_settings(change.before).rules) - set(read_settings(change.after).rules)
                if names := sorted(
                    rule.folder or f"#{rule.tag}" for rule in lost if rule.private or rule.ignore or rule.project
                ):
                    return [
                        f"WARNING: this removed the rules for {', '.join(names)}, so they will not cover new notes."
                    ]
    return []


def _is_append_only(path: str, old: bytes | None, new: bytes | None) -> bool:
    """Whether going back would take a line from a log. Restoring one that was tampered with takes none."""
    if new is None or (old is not None and not new.startswith(old)):
        return False
    try:
        return path.startswith((f"{USES}/", f"{ERASURES}/")) or Document.parse(path, new).kind in (
            "session",
            "bookmark",
        )
    except Unreadable:
        return False


def _on_top_of_later_work(store: Store, commit: str, changes: list[Change]) -> list[Change]:
    renames: dict[str, str] | None = None
    result = []
    for change in changes:
        path, now = change.path, journal.on_disk(store, change.path)
        if now is None and change.before is not None:
            if renames is None:
                renames = moves_since(store.git, commit, "HEAD", [each.path for each in changes])
            path = renames.get(path, path)
            now = journal.on_disk(store, path)
        try:
            result.append(replace(change, path=path, before=now, after=merge(change.before, now, change.after)))
        except Overlap as overlap:
            # Attributes can make git store other line ends than the file has.
            is_same = store.git.contents("HEAD", [path])[path] == change.before
            is_untouched = is_same or _only_recomputed(store, commit, path)
            if now is None or not is_untouched or uncommitted.unsaved(store, [path]):
                raise Overlap(path, overlap.args[0]) from None
            result.append(replace(change, path=path, before=now))
    return result


def _only_recomputed(store: Store, commit: str, path: str) -> bool:
    """What a pass derived since is nobody's work: the next pass derives it again."""
    later = [entry.operation for entry in log.entries(store, f"{commit}..HEAD", "--", path)]
    return set(later) == {DERIVING}


def _reverted(receipt: Receipt, target: LogEntry, changes: list[Change], missing: list[str]) -> Reverted:
    return Reverted(
        commit=receipt.commit,
        operation=receipt.operation,
        missing=access_warnings(changes) + missing + receipt.missing,
        target=target,
        paths=[change.path for change in changes if change.before != change.after],
    )


def safeguard(store: Store, reason: str, name: str | None = None) -> str:
    """A snapshot that nobody asked for. It is memtool's own act, so a bare `undo` passes over it."""
    return snapshot(store, "memtool", name, reason).name


def snapshot(store: Store, actor: str, name: str | None, reason: str) -> Snapshot:
    """A snapshot is an empty commit, so it travels with every push and no two machines fight over a ref."""
    if name is not None and not re.fullmatch(r"\w[\w .:/+-]{0,79}(?<! )", name):
        hint = "Use up to 80 letters, digits, spaces, dots or dashes."
        raise MemtoolError("usage", f"{name!r} cannot name a snapshot.", hint)
    with transaction(store) as current:
        current.require_history()
        taken = {entry.snapshot for entry in log.snapshots(store)}
        if name in taken:
            raise MemtoolError("refused", f"A snapshot is already called {name!r}.", "Choose another name.")
        if name is None:
            stem = store.clock().strftime("%Y-%m-%d-%H%M")
            names = (stem if n == 1 else f"{stem}-{n}" for n in range(1, len(taken) + 2))
            name = next(free for free in names if free not in taken)
        receipt = current.apply(Operation("snapshot", actor, f"Snapshot {name}", reason, snapshot=name), [])
        return Snapshot(name=name, **vars(receipt))


def rollback(store: Store, actor: str, name: str, reason: str) -> Reverted:
    if not reason.strip():
        raise MemtoolError("usage", "A rollback needs a reason.", "Say why, for whoever reads the log later.")
    with transaction(store) as current:
        current.require_history()
        target = log.find(store, name)
        if store.git.contents(target.commit, [SETTINGS])[SETTINGS] is None:
            message = "That commit is from before this folder was a vault. Nothing was changed."
            raise MemtoolError("refused", message, "Name a later one, or restore single files with git.")
        inverse, missing = _inverse(store, target.commit, "HEAD")
        # With a line less in .gitignore, the next write would commit for good what the person keeps out.
        if ignores := [change for change in inverse if change.path.endswith(".gitignore") and _loses_lines(change)]:
            inverse = [change for change in inverse if change not in ignores]
            missing.append(
                f"{some([change.path for change in ignores])} was left as it is, so that ignored files stay ignored."
            )
        changes = [Change(c.path, journal.on_disk(store, c.path), c.after, c.executable) for c in inverse]
        if unsaved := uncommitted.unsaved(store, [each.path for each in changes if each.before != each.after]):
            message = f"No commit holds what is now in {some(unsaved)}, so it would be lost. Nothing was changed."
            raise MemtoolError(
                "refused", message, "Commit it, or move it away. `memtool status` says what is held back."
            )
        changes = uncommitted.with_checkouts_ends(store, changes)
        operation = Operation("rollback", actor, f"Roll back to {target.snapshot or target.id}", reason)
        return _reverted(current.apply(operation, changes), target, changes, missing)


def _loses_lines(change: Change) -> bool:
    return not set((change.before or b"").splitlines()) <= set((change.after or b"").splitlines())
