"""The steps of an erase, in an order that can be resumed after a crash at any point.

1. Note the target on this machine.
2. Remove it from the working files, in an ordinary commit. From here on it is forgotten.
3. Rewrite history. The last commit's files are already clean, so no working file changes.
4. Prune the old objects, and clear this machine's copies.
5. Commit the tombstone, and drop the note.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from memtool import capture
from memtool.erase import local, present, rescue, rewrite, targets, tombstones
from memtool.erase.choice import Choice, EraseRequest, choose
from memtool.erase.copies import REMOVING
from memtool.erase.plan import Erased, Plan
from memtool.erase.taken import says_something
from memtool.erase.targets import Target
from memtool.errors import MemtoolError, Problem, Unreadable, some
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history import past
from memtool.machine import files
from memtool.search.index import Index
from memtool.store import aside
from memtool.store.change import Change
from memtool.store.documents import PERSON, Document
from memtool.store.operations import ERASURES, Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, Transaction, transaction
from memtool.text.names import new_id

GIT_SECONDS = 3600
_FINISH = "`memtool forget --erase`, with nothing else, finishes it."


def _choice(index: Index, git: Git, request: EraseRequest) -> Choice:
    store = index.store
    unfinished = store.local("erasing").get("target")
    if unfinished and request != EraseRequest():
        raise MemtoolError("refused", "An earlier erase was interrupted. Nothing was changed.", _FINISH)
    rewrite.require_rewritable(store, git)
    if not unfinished:
        return choose(index.catalog(), git, request)
    target = targets.target_from(unfinished)
    # What has been written under such a name since then was not confirmed.
    there = (path for path in target.live if store.place(path).is_file())
    target.live = [path for path in there if target.is_as_shown(present.on_disk(store, path)[0])]
    return Choice(target, past.commits(git, "--all", "--reflog"))


def preview(index: Index, request: EraseRequest) -> Erased:
    git = Git(index.store.root, GIT_SECONDS)
    plan = Plan(index, git, _choice(index, git, request))
    return plan.report(plan.replacements(write=False), erased=False)


def erase(index: Index, request: EraseRequest, reason: str, version: str | None = None) -> Erased:
    store, git = index.store, Git(index.store.root, GIT_SECONDS)
    capture.flush(index, everything=True)
    set_aside = aside.waiting(store)
    with transaction(store) as current:
        current.require_history()
        choice = _choice(index, git, request)
        if version not in (None, choice.version):
            message = "What would go is no longer what the preview showed. Nothing was erased."
            raise MemtoolError("changed", message, "Look at it again.")
        progress = {"id": new_id(), "remotes": _remote_tips(git)} | store.local("erasing")
        plan = Plan(index, git, choice)
        store.save_local("erasing", progress | {"target": asdict(choice.target)})
        try:
            result = _carry_out(current, index, git, plan)
            receipt = _leave_tombstone(current, progress, choice.target, plan.scrubber.text(reason))
        except MemtoolError as error:
            message = f"The erase is not finished. {error.details.get('cause', error.message)}"
            raise MemtoolError(error.code, message, f"{error.hint} Then {_FINISH}") from None
        (store.state / "erasing.json").unlink()
    index.guard.tell_other_machines()
    missing = list(dict.fromkeys([*result.missing, *receipt.missing, *aside.remarks(store, set_aside)]))
    return replace(result, commit=receipt.commit, operation=receipt.operation, missing=missing)


def _remote_tips(git: Git) -> dict[str, str]:
    return {name: tip for name, tip in rewrite.refs(git).items() if name.startswith("refs/remotes/")}


def _carry_out(current: Transaction, index: Index, git: Git, plan: Plan) -> Erased:
    store = index.store
    rescue.from_the_reflog(store, git, plan.scrubber)
    _remove(current, plan)
    # A resumed erase must not take a new file for the old one.
    store.save_local("erasing", store.local("erasing") | {"target": asdict(replace(plan.target, live=[]))})
    replaced = plan.replacements(write=True)
    result = plan.report(replaced, erased=True)
    rewrite.rewrite(store, git, plan.for_filter(replaced))
    rewrite.purge(store, git)
    local.clear(index, plan.scrubber)
    shared = {version.blob for version in plan.versions if version not in replaced}
    blobs = {version.blob for version in replaced} - shared - set(replaced.values())
    if left := sum(size is not None for size in trees.sizes(git, list(blobs))):
        warning = f"WARNING: git still holds {left} of its versions, in a kept pack or a borrowed store."
        result.missing.insert(0, warning)
    return result


def _remove(current: Transaction, plan: Plan) -> None:
    store, operation = current.store, Operation(REMOVING, PERSON, "Remove what is about to be erased")
    now = {path: present.on_disk(store, path) for path in plan.target.live}
    # An editor takes no lock, and may have saved while the plan was made.
    if changed := [path for path, (version, _) in now.items() if not plan.target.is_as_shown(version)]:
        raise MemtoolError("changed", f"{some(changed)} has just been changed, and stays.", "Look at it.")
    # The journal cannot hold a file that is too large to read.
    if unread := [path for path, (_, data) in now.items() if data is None]:
        for path in unread:
            files.remove_file(store.root, store.place(path))
        current.commit_outside_edits(replace(operation, id=new_id()))
    changes = [*plan.working, *(Change(path, data, None) for path, (_, data) in now.items())]
    if changes := [change for change in changes if change.before != change.after]:
        current.apply(operation, changes)
        current.require_history()


def _leave_tombstone(current: Transaction, progress: dict[str, Any], target: Target, reason: str) -> Receipt:
    store, erase_id = current.store, progress["id"]
    committed = list(filter(present.is_in_git, target.versions))
    data = tombstones.render(erase_id, store.clock(), replace(target, versions=committed))
    with store.changing_local("unpublished") as unpublished:
        unpublished[erase_id] = progress["remotes"]
    path = f"{ERASURES}/{erase_id}.yaml"
    if files.read_if_there(store.place(path)):
        return Receipt(operation=erase_id)
    operation = Operation("erase", PERSON, f"Erase a {target.what}", reason, id=erase_id)
    return current.apply(operation, [Change(path, None, data)])


def check_erasing(store: Store, documents: list[Document]) -> Iterator[Problem]:
    if (store.state / "erasing.json").exists():
        yield Problem(".git", 1, "an erase was interrupted, so history may still hold the text", _FINISH, "damage")
    erases = []
    for place in store.root.glob(f"{ERASURES}/*.yaml"):
        with suppress(Unreadable):
            if tombstone := tombstones.parse(files.read_file(place)[0]):
                erases.append(tombstone)
    if not erases:
        return
    ids, committed = {note_id for tombstone in erases for note_id in tombstone.ids}, {}
    with suppress(MemtoolError):
        committed = trees.listing(store.git, "HEAD")
    for document in documents:
        path, blob = document.path, committed.get(document.path)
        is_listed = blob is not None and any(tombstone.lists(Version(path, blob.id)) for tombstone in erases)
        if document.header.text("id") in ids or (is_listed and says_something(path, document.data)):
            repair = (
                f"Erase it again with `memtool forget {path} --erase`. If it is another note, delete its `id` line."
            )
            yield Problem(path, 1, "this was erased, and a pull or a backup has brought it back", repair, "damage")
