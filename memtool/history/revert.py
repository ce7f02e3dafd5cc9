"""Undo, snapshot and rollback. Each adds a commit; none rewrites history."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

from memtool.errors import MemtoolError, some
from memtool.git import trees
from memtool.history import log
from memtool.history.log import LogEntry
from memtool.history.moves import moves_since
from memtool.machine.files import is_reading
from memtool.markdown.merge import Overlap, merge
from memtool.store import bulk, journal, uncommitted
from memtool.store.change import Change
from memtool.store.documents import parsed
from memtool.store.operations import BOOKKEEPING, DERIVING, ERASURES, IMPORT, MIGRATE, NAMING, OUTSIDE, USES, Operation
from memtool.store.settings import PROJECTS, SETTINGS, TEAM_LINES, read_settings
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction

_NOT_DELIBERATE = ("init", "undo", OUTSIDE, *BOOKKEEPING)
_OF_REPOSITORIES = (PROJECTS, TEAM_LINES)
"""These files describe the projects' own repositories, which going back does not change."""
_FILES_AT_ONCE = 50
_SET_UP = (
    "That commit set up the vault, and undoing it would remove your notes.",
    "To remove one memory, use `memtool forget REF`.",
)
_ERASE = "An erase cannot be undone.", "To undo an earlier operation, name it: `memtool log`, then `memtool undo ID`."
_FOR_GOOD = {
    "init": _SET_UP,
    "erase": _ERASE,
    "erasing": _ERASE,
    "use": ("The log of uses loses no line.", "To change a mnest, give it another weight in mnestome/graph.yaml."),
    NAMING: ("A project's name is not undone.", "To go back to the earlier one: memtool project --name NAME"),
    MIGRATE: ("A vault's format is never lowered.", "Upgrade memtool on the machines that cannot open it."),
}
"""The operations that have no undo, each with the reason and a hint."""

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
    """Take back one operation, and keep later work. Raises `Switched` for a freeze or a defrost.

    `called` names the revert, where it is more than an undo.
    """
    with transaction(store) as current:
        current.require_history()
        target = log.find(store, name) if name else _last_act(store, actor)
        _require_undoable(store, target)
        first, is_in_force = _first_of(store, target)
        if first.operation in ("freeze", "defrost"):
            raise Switched(target, frozen=(first.operation == "freeze") != is_in_force)
        operation = called or Operation("undo", actor, f"Undo: {target.summary}")
        operation = replace(operation, reason=reason, undoes=target.id)
        if first.operation == IMPORT and _only_adds_sources(target):
            receipt, paths = bulk.remove(current, operation, _removals(store, target))
            return Reverted(target=target, paths=paths, **vars(receipt))
        # An import's logs and uses were not lived here, so they go with it.
        inverse, missing = _inverse(store, f"{target.commit}^", target.commit, keep_logs=first.operation != IMPORT)
        inverse = _with_kept(store, target.id, inverse)
        readings = [change for change in inverse if is_reading(change.path)]
        changes = _on_top_of_later_work(store, target, [change for change in inverse if not is_reading(change.path)])
        changes += of_readings(store, target.commit, [*changes, *readings])
        changes = uncommitted.with_checkouts_ends(store, changes)
        return _reverted(current.apply(operation, changes), target, changes, missing)


def _only_adds_sources(target: LogEntry) -> bool:
    """Whether all that an operation did was to add files. Readings do not count, since later ones depend on them."""
    return set(target.paths.values()) == {"added"} and not any(map(is_reading, target.paths))


def _removals(store: Store, target: LogEntry) -> Iterator[Change]:
    """The changes that remove what `target` added. Its files are read a few at a time, since they may be many."""
    paths = list(target.paths)
    for start in range(0, len(paths), _FILES_AT_ONCE):
        added = store.git.contents(target.commit, paths[start : start + _FILES_AT_ONCE])
        yield from _on_top_of_later_work(store, target, [Change(path, data, None) for path, data in added.items()])


def _require_undoable(store: Store, target: LogEntry) -> None:
    is_first_commit = store.git.resolve(f"{target.commit}^") is None
    refusal = _SET_UP if is_first_commit else _FOR_GOOD.get(target.operation)
    if refusal:
        why, hint = refusal
        raise MemtoolError("refused", f"{why} Nothing was changed.", hint)
    for entry in log.entries(store, "--grep=^Memtool-Undoes: ", f"{target.commit}..HEAD"):
        if entry.undoes == target.id and not entry.undone:
            hint = f"To bring it back: memtool undo {entry.id}"
            raise MemtoolError("refused", f"{target.id} is already undone. Nothing was changed.", hint)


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
        if path not in logs and not (path == SETTINGS and old[path] is None) and path not in _OF_REPOSITORIES
    ]
    missing = [f"Links and submodules were left as they are: {some(links)}."] if links else []
    if logs:
        missing.append(f"Append-only files were left as they are: {some(sorted(logs))}.")
    return changes, missing


def _with_kept(store: Store, operation: str, changes: list[Change]) -> list[Change]:
    """The changes, with the earlier text that no commit has taken from this machine's own record."""
    place = journal.kept_place(store, operation)
    uncommitted_changes = journal.load(place).changes if place.exists() else []
    inverse = {change.path: change for change in changes}
    for change in uncommitted_changes:
        if _is_append_only(change.path, change.before, change.after):
            continue
        is_clean = not uncommitted.secret_in(store, change.path, change.before)
        inverse[change.path] = Change(change.path, change.after, change.before, change.executable, is_clean)
    return list(inverse.values())


def access_warnings(changes: list[Change]) -> list[str]:
    """A warning if the changes remove a restricting rule. Its present notes are withheld, but later ones are not."""
    for change in changes:
        if change.path == SETTINGS and change.before and change.after:
            with suppress(MemtoolError):
                lost = set(read_settings(change.before).rules) - set(read_settings(change.after).rules)
                restricting = (rule for rule in lost if rule.private or rule.ignore or rule.project)
                if names := ", ".join(sorted(rule.folder or f"#{rule.tag}" for rule in restricting)):
                    return [f"WARNING: this removed the rules for {names}, so they will not cover new notes."]
    return []


def _is_append_only(path: str, old: bytes | None, new: bytes | None) -> bool:
    """Whether going back would take a line from a log. Restoring one that was tampered with takes none."""
    if new is None or (old is not None and not new.startswith(old)):
        return False
    if path.startswith((f"{USES}/", f"{ERASURES}/")):
        return True
    document = parsed(path, new)
    return document is not None and document.kind in ("session", "bookmark")


def _on_top_of_later_work(store: Store, target: LogEntry, changes: list[Change]) -> list[Change]:
    """The changes that take `target` back, merged into today's files. Refuses if later work overlaps them."""
    renames: dict[str, str] | None = None
    commit, result = target.commit, []
    for change in changes:
        path, now = change.path, journal.on_disk(store, change.path)
        if now is None and change.before is not None:
            if renames is None:
                renames = moves_since(store.git, commit, "HEAD", [other.path for other in changes])
            path = renames.get(path, path)
            now = journal.on_disk(store, path)
        try:
            result.append(replace(change, path=path, before=now, after=merge(change.before, now, change.after)))
        except Overlap as overlap:
            # Attributes can make git store other line ends than the file has.
            is_same = store.git.contents("HEAD", [path])[path] == change.before
            is_untouched = is_same or _only_recomputed(store, commit, path)
            if now is None or not is_untouched or uncommitted.unsaved(store, [path]):
                raise MemtoolError(
                    "overlap",
                    f"Cannot undo {target.id} ({target.summary}): a later change to {path} overlaps it, "
                    f"at {overlap.args[0]}. Nothing was changed.",
                    f"Undo the later change first (`memtool log {path}` lists it), or edit the file.",
                ) from None
            result.append(replace(change, path=path, before=now))
    return result


def _only_recomputed(store: Store, commit: str, path: str) -> bool:
    """Whether only passes have changed a file since. That is nobody's work: the next pass derives it again."""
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
    """Mark this point with an empty commit, which travels with every push, so no two machines fight over a ref."""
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
        changes = [Change(old.path, journal.on_disk(store, old.path), old.after, old.executable) for old in inverse]
        if unsaved := uncommitted.unsaved(store, [change.path for change in changes if change.before != change.after]):
            message = f"No commit holds what is now in {some(unsaved)}, so it would be lost. Nothing was changed."
            raise MemtoolError(
                "refused", message, "Commit it, or move it away. `memtool status` says what is held back."
            )
        changes = uncommitted.with_checkouts_ends(store, changes)
        operation = Operation("rollback", actor, f"Roll back to {target.snapshot or target.id}", reason)
        return _reverted(current.apply(operation, changes), target, changes, missing)


def _loses_lines(change: Change) -> bool:
    return not set((change.before or b"").splitlines()) <= set((change.after or b"").splitlines())
