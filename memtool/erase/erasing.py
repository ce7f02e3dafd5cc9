"""The steps of an erase, in an order that can be resumed after a crash at any point.

1. Note the target on this machine.
2. Remove it from the working files, in an ordinary commit. From here on it is forgotten.
3. Rewrite history. The last commit's files are already clean, so no working file changes.
4. Prune the old objects, and clear this machine's copies.
5. Commit the erase mark, and drop the note.
"""

import os
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from memtool.erase import local, marks, past, rewrite, targets
from memtool.erase.past import Version
from memtool.erase.scrub import DERIVED_FROM_USES, Scrubber
from memtool.erase.targets import Request, Target
from memtool.presence import capture
from memtool.recall.index import Index
from memtool.store import files, journal
from memtool.store.documents import PERSON, Document
from memtool.store.errors import MemtoolError, Problem, Unreadable, some
from memtool.store.git import Git
from memtool.store.journal import Change
from memtool.store.machine import names_in
from memtool.store.names import new_id
from memtool.store.operations import ERASURES, USES, Operation
from memtool.store.secrets import redact
from memtool.store.settings import PROJECTS, SETTINGS
from memtool.store.store import Store
from memtool.store.transaction import Receipt, Transaction, transaction

GIT_SECONDS = 3600
_FINISH = "`memtool forget --erase`, with nothing else, finishes it."


@dataclass(frozen=True, kw_only=True)
class Erased(Receipt):
    erased: bool
    """False for a preview, which changes nothing."""
    what: str
    """`memory`, `project` or `passage`."""
    paths: list[str]
    """Files that go, under every name that they have had."""
    scrubbed: list[str]
    """memtool's own files from which it is taken out, or which go with it."""
    words: list[str]
    """In a preview: what is cut out of those files."""
    versions: int
    commits: int
    """Those whose files or message change. Every later commit gets a new hash."""
    stays: list[str]
    """Other places that repeat its words or name, and are left alone."""
    remotes: dict[str, str] = field(default_factory=dict)


class _Plan:
    def __init__(self, index: Index, git: Git, target: Target) -> None:
        self.store, self.git, self.target = index.store, git, target
        self.scrubber = Scrubber(target)
        self.history = past.commits(git)
        self.doomed = set(target.versions)
        self.others = [v for c in self.history for v in c.versions if past.is_text(v.path) and v not in self.doomed]
        for version, data in past.contents(git, (v for v in self.others if v.path.startswith("register/"))):
            if (document := past.parsed(version.path, data)) and document.kind == "failure-mode":
                self.scrubber.note_title(document)
        self.stays = set(target.origins)
        used = [f"{USES}/{name}" for name in names_in(self.store.root / USES)]
        versions = past.contents(git, (each for each in self.others if each.path in used))
        self.scrubber.touches_uses = sum(self.scrubber.file(each.path, data) != data for each, data in versions) > 0
        own = [SETTINGS, PROJECTS, "questions.yaml", *used, *DERIVED_FROM_USES]
        self.working = list(self._working(sorted({*index.catalog().entries, *own})))
        self._note_strays({*index.catalog().entries, *own, *target.live})

    def _working(self, paths: list[str]) -> Iterator[Change]:
        for path in paths:
            is_writable = not self.store.is_read_only(path)
            if path in self.target.live:
                yield Change(path, journal.on_disk(self.store, path), None)
                continue
            try:
                data = self.store.read_bytes(path)
            except (Unreadable, MemtoolError):
                continue
            left = self.scrubber.file(path, data) if is_writable else data
            if path in self.scrubber.renamed:
                yield from (Change(path, data, None), Change(self.scrubber.renamed[path], None, left))
            elif left != data:
                yield Change(path, data, left)
            self._note_repeats(path, left, path)
        yield from (Change(p, journal.on_disk(self.store, p), None) for p in self.target.live if p not in paths)

    def _note_strays(self, known: Container[str]) -> None:
        """Copies that memtool does not read: an editor's backups, a trash folder."""
        for folder, below, names in os.walk(self.store.root):
            below[:] = [name for name in below if name not in (".git", "node_modules")]
            for place in (Path(folder, name) for name in names):
                if (path := place.relative_to(self.store.root).as_posix()) not in known and not path.endswith(".yaml"):
                    with suppress(Unreadable):
                        self._note_repeats(path, files.read_file(place)[0], path)

    def _note_repeats(self, path: str, data: bytes | None, label: str) -> None:
        if data and (document := past.parsed(path, data)) and self.scrubber.repeats(document):
            self.stays.add(label)

    def replacements(self, write: bool) -> dict[Version, str | None]:
        """Each version that changes, with the blob that takes its place."""
        found: dict[Version, str | None] = dict.fromkeys(self.doomed)
        for version, data in past.contents(self.git, self.others):
            left = self.scrubber.file(version.path, data)
            if left is None:
                found[version] = None
            elif left != data or version.path in self.scrubber.renamed:
                found[version] = (
                    self.git.run("hash-object", "-w", "--stdin", stdin=left).decode().strip() if write else ""
                )
            if version.path not in self.stays:
                self._note_repeats(version.path, left, f"{version.path} (in history)")
        return found

    def for_filter(self, replaced: dict[Version, str | None]) -> dict[str, Any]:
        messages = {}
        for commit in self.history:
            gone = [replaced.get(v, "") is None or v.path in self.scrubber.renamed for v in commit.versions]
            if (message := self.scrubber.message(commit, gone)) != commit.message:
                messages[commit.hash] = message
        listed = self.git.text(
            "for-each-ref", "--format=%(refname:lstrip=2)%00%(objecttype)%00%(contents)%01", "refs/tags"
        )
        tags = (record.strip("\n").split("\0") for record in listed.split("\1") if record.strip())
        return {
            "blobs": [[*version, blob] for version, blob in replaced.items()],
            "renamed": self.scrubber.renamed,
            "messages": messages,
            "tags": {name: self.scrubber.text(text) + "\n" for name, kind, text in tags if kind == "tag"},
        }

    def report(self, replaced: dict[Version, str | None], erased: bool) -> Erased:
        paths = sorted({*self.target.live, *(version.path for version in self.doomed)})
        touched = {*(change.path for change in self.working if change.before), *(v.path for v in replaced)}
        messages = self.for_filter(replaced)["messages"]
        urls = (line.split() for line in self.git.text("remote", "-v").splitlines())
        remotes = {words[0]: redact(words[1]) for words in urls if len(words) > 1}
        held_by = f"the remote{'s' * (len(remotes) > 1)} {some(list(remotes))}, " if remotes else ""
        missing = [f"Only this repository is erased. The text stays in {held_by}any other clone, and any backup."]
        missing += [
            "`memtool sync --publish-erase` takes it to them. Do not `git pull`, which would bring it back."
        ] * bool(remotes)
        return Erased(
            erased=erased,
            what=self.target.what,
            paths=paths,
            scrubbed=sorted(touched - set(paths)),
            words=[] if erased else sorted(self.scrubber.cut),
            versions=len(self.doomed or replaced),
            commits=len({c.hash for c in self.history if c.hash in messages or replaced.keys() & set(c.versions)}),
            stays=sorted(self.stays),
            remotes=remotes,
            missing=missing,
        )


def _unfinished(store: Store) -> Target | None:
    noted = store.local("erasing").get("target")
    return targets.target_from(noted) if noted else None


def _target(index: Index, git: Git, request: Request) -> Target:
    unfinished = _unfinished(index.store)
    if unfinished and request != Request():
        raise MemtoolError("refused", "An earlier erase was interrupted. Nothing was changed.", _FINISH)
    rewrite.require_rewritable(index.store, git)
    return unfinished or targets.find(index.catalog(), git, past.commits(git), request)


def preview(index: Index, request: Request) -> Erased:
    git = Git(index.store.root, GIT_SECONDS)
    plan = _Plan(index, git, _target(index, git, request))
    return plan.report(plan.replacements(write=False), erased=False)


def erase(index: Index, request: Request, reason: str) -> Erased:
    store, git = index.store, Git(index.store.root, GIT_SECONDS)
    capture.flush(index, everything=True)
    with transaction(store) as current:
        current.require_history()
        target = _target(index, git, request)
        noted = {"id": new_id(), "remotes": _remote_tips(git)} | store.local("erasing")
        plan = _Plan(index, git, target)
        store.save_local("erasing", noted | {"target": asdict(target)})
        try:
            result = _carry_out(current, index, git, plan)
            receipt = _mark(current, noted, target, plan.scrubber.text(reason))
        except MemtoolError as error:
            message = f"The erase is not finished. {error.message.removesuffix(' Nothing was changed.')}"
            raise MemtoolError(error.code, message, f"{error.hint} Then {_FINISH}") from None
        (store.state / "erasing.json").unlink()
    return replace(result, commit=receipt.commit, operation=receipt.operation, missing=result.missing + receipt.missing)


def _remote_tips(git: Git) -> dict[str, str]:
    return {name: tip for name, tip in rewrite.refs(git).items() if name.startswith("refs/remotes/")}


def _carry_out(current: Transaction, index: Index, git: Git, plan: _Plan) -> Erased:
    store = index.store
    if changes := [change for change in plan.working if change.before != change.after]:
        current.apply(Operation("erasing", PERSON, "Remove what is about to be erased"), changes)
        current.require_history()
    # A resumed erase must not take a new file for the old one.
    store.save_local("erasing", store.local("erasing") | {"target": asdict(replace(plan.target, live=[]))})
    replaced = plan.replacements(write=True)
    result = plan.report(replaced, erased=True)
    rewrite.rewrite(store, git, plan.for_filter(replaced))
    rewrite.purge(store, git)
    local.clear(index, plan.scrubber)
    shared = {version.blob for commit in plan.history for version in commit.versions if version not in replaced}
    blobs = sorted({version.blob for version in replaced} - shared - set(replaced.values()))
    if left := sum(data is not None for data in git.blobs(blobs)):
        result.missing.insert(
            0, f"WARNING: git still holds {left} of its versions, in a kept pack or a borrowed store."
        )
    return result


def _mark(current: Transaction, noted: dict[str, Any], target: Target, reason: str) -> Receipt:
    store, own_id = current.store, noted["id"]
    data = marks.render(own_id, store.clock(), target)
    with store.changing_local("unpublished") as unpublished:
        unpublished[own_id] = noted["remotes"]
    path = f"{ERASURES}/{own_id}.yaml"
    if files.read_if_there(store.place(path)):
        return Receipt(operation=own_id)
    return current.apply(
        Operation("erase", PERSON, f"Erase a {target.what}", reason, id=own_id), [Change(path, None, data)]
    )


def check_erasing(store: Store, documents: list[Document]) -> Iterator[Problem]:
    if (store.state / "erasing.json").exists():
        yield Problem(".git", 1, "an erase was interrupted, so history may still hold the text", _FINISH, "damage")
    erased = set[str]()
    for place in store.root.glob(f"{ERASURES}/*.yaml"):
        with suppress(Unreadable):
            erased.update(mark.ids if (mark := marks.parse(files.read_file(place)[0])) else ())
    for document in documents:
        if document.header.text("id") in erased:
            repair = f"Erase it again with `memtool forget {document.path} --erase`."
            yield Problem(
                document.path, 1, "this was erased, and a pull or a backup has brought it back", repair, "damage"
            )
