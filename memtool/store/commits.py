"""Committing what the journal holds: at once, or later when git could not."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from memtool.errors import MemtoolError
from memtool.git import trees
from memtool.git.failures import Failed
from memtool.machine.state import patiently
from memtool.markdown.merge import Overlap, merge
from memtool.store import aside, journal, uncommitted
from memtool.store.change import Change, JournalEntry
from memtool.store.operations import BOOKKEEPING, Operation
from memtool.store.store import Store


def commit_entry(store: Store, entry: JournalEntry) -> str:
    """Commit exactly the journalled bytes, whatever the files hold by now."""
    versioned = [change for change in entry.changes if change.versioned]
    intact = {change.path for change in versioned if journal.on_disk(store, change.path) == change.after}
    mixed = {change.path for change in versioned if change.before is None and uncommitted.has_mixed_ends(change.after)}
    with store.git.patiently(len(entry.staged)), store.git.staging():
        store.git.stage([*intact, *entry.staged], mixed)
        for change in versioned:
            if change.path not in intact:
                store.git.stage_content(change.path, change.after, change.executable)
        commit, *parents = store.git.commit(entry.operation.message(), entry.when)
    if parents and parents[0] != entry.head and entry.operation.name not in BOOKKEEPING:
        _keep_what_another_committed(store, entry, parents[0])
    patiently(Path.unlink, entry.place)
    return commit


def _keep_what_another_committed(store: Store, entry: JournalEntry, parent: str) -> None:
    """Keep for `undo` the changes that an entry's commit lacks, because another program committed them first."""
    committed = store.git.contents(parent, [change.path for change in entry.changes])
    if taken := [change for change in entry.changes if change.versioned and committed[change.path] == change.after]:
        place = journal.kept_place(store, entry.operation.id)
        kept = journal.load(place).changes if place.exists() else []
        journal.save(JournalEntry(place, entry.operation, entry.when, [*taken, *kept], None))


def commit_staged(store: Store, paths: list[str], operation: Operation | None = None) -> None:
    """Commit what the person has staged, which the files may no longer have. If git refuses it, it stays staged."""
    git = store.git
    staged = git.contents(":0", paths)
    secret = {path: data for path, data in staged.items() if uncommitted.secret_in(store, path, data)}
    for path, data in secret.items():
        if data and data != journal.on_disk(store, path):
            aside.keep(store, path, data)
    git.unstage(list(secret))
    if git.has_staged():
        try:
            git.commit((operation or uncommitted.outside_edit(paths)).message(), store.clock())
        except MemtoolError as error:
            hint = f"{error.hint} What you have staged stays as it is, and is committed first."
            raise MemtoolError("git", error.message, hint, passing=error.details.get("passing")) from None


def arrive(store: Store, entry: JournalEntry) -> bool:
    """Move the branch to the commit whose files are written. False if another program has moved it elsewhere.

    The files then stay, as edits of this machine, which the next merge finds to be the same as theirs.
    """
    git, target = store.git, entry.target or ""
    if git.head() == entry.head:
        git.run("read-tree", "--reset", target)
        _check_out_links(store, entry.head or "", target)
        git.run("update-ref", "-m", entry.operation.summary, "HEAD", target, entry.head or "", ok=(0, 128))
    head = git.head()
    if head == entry.head and head != target:
        hint = "If no git command is running, delete the .lock files in the vault's .git folder."
        raise MemtoolError("git", "git could not move the branch.", hint, passing=True)
    if head != target:
        git.unstage_all()
    git.run("update-index", "-q", "--refresh", ok=(0, 1))
    patiently(Path.unlink, entry.place)
    return head == target


def _check_out_links(store: Store, old: str, new: str) -> None:
    """Bring links and the modes of files up to date, for which the journal has no place."""
    for path, (before, after) in trees.differences(store.git, old, new).items():
        place = store.root / path
        if after and not after.is_file:
            store.git.run("checkout-index", "-f", "--", path)
        elif before and after and before.mode != after.mode and place.is_file():
            mode = place.stat().st_mode
            place.chmod(mode | (mode & 0o444) >> 2 if after.mode == "100755" else mode & ~0o111)


def catch_up(store: Store) -> None:
    entries = [journal.load(place) for place in journal.waiting(store)]
    entries = [entry for entry in entries if entry.is_written or journal.finish_or_discard(store, entry)]
    uncommitted.require_branch(store)
    if not entries:
        return
    # Raises if git has an unresolved conflict, which resetting its index would hide.
    staged = uncommitted.pending(store).staged
    _make_again(store, [entry for entry in entries if entry.amid and not _is_committed(store, entry)])
    with_overtaken = [(entry, _overtaken(store, entry)) for entry in entries if entry.place.exists()]
    if staged and not entries[0].target:
        _commit_persons_staged(store, entries, staged)
    for entry, overtaken in with_overtaken:
        if entry.target:
            arrive(store, entry)
        elif _is_committed(store, entry):
            patiently(Path.unlink, entry.place)
        else:
            _commit_late(store, entry, overtaken)


def _commit_late(store: Store, entry: JournalEntry, overtaken: set[str]) -> None:
    changes = [change for change in entry.changes if change.path not in overtaken]
    if overtaken and not changes:
        _set_aside(store, entry)
        return
    try:
        _commit_earlier_edits(store, entry, changes)
        commit_entry(store, replace(entry, changes=changes))
    except Failed:
        if all(journal.on_disk(store, change.path) == change.after for change in changes):
            raise
        # A git hook may reject this very text, which the person has since changed: it must not block the rest.
        _set_aside(store, entry)


def _commit_persons_staged(store: Store, entries: list[JournalEntry], staged: list[str]) -> None:
    """Commit what the person has staged, without the versions of memtool's that a crash may have left among it."""
    changes = [change for entry in entries for change in entry.changes]
    journalled = {(change.path, data) for change in changes for data in (change.before, change.after)}
    imported = {path for entry in entries for path in entry.staged}
    contents = store.git.contents(":0", [path for path in staged if path not in imported])
    theirs = [path for path, data in contents.items() if (path, data) not in journalled]
    store.git.unstage(sorted(set(staged) - set(theirs)))
    commit_staged(store, theirs)


def _make_again(store: Store, entries: list[JournalEntry]) -> None:
    """Write acknowledged changes again, where `git rebase --abort` or its like has reset their files."""
    last = {change.path: change.after for entry in entries for change in entry.changes}
    reset = {path for path, data in last.items() if journal.on_disk(store, path) != data}
    for entry in entries:
        again = [_on_todays_file(store, change) if change.path in reset else change for change in entry.changes]
        entry.changes, entry.head, entry.amid = list(filter(None, again)), store.git.head(), False
        if entry.changes:
            journal.save(entry)
        else:
            patiently(Path.unlink, entry.place)


def _on_todays_file(store: Store, change: Change) -> Change | None:
    now = journal.on_disk(store, change.path)
    try:
        # The person has settled that conflict since, and their words stand.
        if b"<<<<<<< " in (change.before or b""):
            raise Overlap
        after = merge(change.before, now, change.after)
    except Overlap:
        if change.after:
            aside.keep(store, change.path, change.after)
        return None
    if after == now:
        return None
    journal.write(store, change.path, now, after, change.executable)
    return replace(change, before=now, after=after)


def _is_committed(store: Store, entry: JournalEntry) -> bool:
    if store.git.head() is None:
        return False
    since = [f"^{entry.head}"] if entry.head and store.git.resolve(entry.head) else []
    has_its_id = f"--grep=^Memtool-Id: {entry.operation.id}$"
    return bool(store.git.text("log", "-1", "--format=%H", has_its_id, "HEAD", *since))


def _overtaken(store: Store, entry: JournalEntry) -> set[str]:
    """Files that the person has committed since. Replaying older bytes would take their work back."""
    if entry.head is None or entry.head == store.git.head():
        return set()
    paths = [change.path for change in entry.changes]
    then, now = store.git.contents(entry.head, paths), store.git.contents("HEAD", paths)
    return {
        change.path
        for change in entry.changes
        if now[change.path] not in (then[change.path], change.before, change.after)
    }


def _commit_earlier_edits(store: Store, entry: JournalEntry, changes: list[Change]) -> None:
    """Give a hand edit from before the operation its own commit, so that undoing the operation keeps it."""
    versioned = [change for change in changes if change.versioned]
    committed = store.git.contents("HEAD", [change.path for change in versioned])
    edited = [change for change in versioned if committed[change.path] not in (change.before, change.after)]
    edited = [change for change in edited if not uncommitted.secret_in(store, change.path, change.before)]
    with store.git.staging():
        for change in edited:
            store.git.stage_content(change.path, change.before, change.executable)
    if edited and store.git.has_staged():
        journal.save(replace(entry, place=journal.kept_place(store, entry.operation.id), changes=edited))
        # If git refuses that version, the operation can still be committed, and undone from the copy.
        with suppress(MemtoolError), store.git.staging():
            store.git.commit(uncommitted.outside_edit([change.path for change in edited]).message(), entry.when)
            journal.kept_place(store, entry.operation.id).unlink()


def _set_aside(store: Store, entry: JournalEntry) -> None:
    journal.save(replace(entry, place=journal.kept_place(store, entry.operation.id)))
    patiently(Path.unlink, entry.place)
