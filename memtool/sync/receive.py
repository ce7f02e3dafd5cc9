"""Taking in what the remote holds: as it is, by a merge, or after an erase by a replay."""

from dataclasses import asdict

from memtool.charter import in_force
from memtool.erase import rescue, rewrite
from memtool.erase.elsewhere import Erasure
from memtool.erase.scrub import Scrubber
from memtool.erase.steps import GIT_SECONDS
from memtool.erase.targets import Target
from memtool.errors import MemtoolError, some
from memtool.git import trees
from memtool.git.run import Git
from memtool.history.revert import access_warnings
from memtool.mnestome import derived
from memtool.search.index import Index
from memtool.store import adopt, formats
from memtool.store.branch import advance
from memtool.store.documents import PERSON
from memtool.store.operations import SYNC, Operation
from memtool.store.settings import SETTINGS, read_settings
from memtool.store.shipped import shipped
from memtool.store.transaction import Transaction, transaction
from memtool.sync import aftermath, namesakes, replay
from memtool.sync.merge import on_top

_JOIN = "Nothing was changed. To keep everything from both sides: memtool sync --join"


class Receiving:
    def __init__(self, index: Index, join: bool, publish_erase: bool) -> None:
        self.store, self.git, self.join, self.publish_erase = index.store, index.store.git, join, publish_erase
        self.guard = index.guard
        self.pulled = 0
        self.changed: set[str] = set()
        self.missing: list[str] = []

    def take(self, theirs: str | None, seen: str | None) -> bool:
        """Take in the remote's tip, which was `seen` at the last sync. Returns whether the push must be forced."""
        git = self.git
        if theirs is None:
            if seen and not self.join:
                message = "The remote no longer has this vault's branch: it was emptied or replaced."
                raise MemtoolError("refused", message, "Nothing was changed. To send it all again: memtool sync --join")
            return False
        with transaction(self.store) as current:
            current.require_history()
            derived.lift(current, self.missing)
            head = git.text("rev-parse", "HEAD")
            if not self.join:
                replay.require_erased_projects_known(self.store, head, theirs)
            rift = replay.rift(self.store, head, theirs, seen)
            if rift and (self.join or replay.are_related(git, head, theirs)):
                return self._bridge(current, rift, head, theirs)
            base = git.text("merge-base", head, theirs, ok=(0, 1))
            self._require_same_history(base, theirs, seen)
            if base == head:
                self._move(current, head, theirs, theirs)
            elif base != theirs:
                self._merge(current, base, self._without_namesakes(current, theirs), theirs)
        aftermath.note(self.store, seen=theirs)
        return False

    def _require_same_history(self, base: str, theirs: str, seen: str | None) -> None:
        if self.join:
            return
        if seen and not trees.is_ancestor(self.git, seen, theirs):
            what = "rewritten or wound back" if base else "replaced by an unrelated one"
            raise MemtoolError("refused", f"The remote's history was {what} since the last sync.", _JOIN)
        if not base:
            raise MemtoolError("refused", "The remote's history is unrelated: it was started separately.", _JOIN)

    def _without_namesakes(self, current: Transaction, theirs: str) -> str:
        """The head, once no project here has a name that they have given to another."""
        self.missing += namesakes.part(current, theirs)
        return self.git.text("rev-parse", "HEAD")

    def _merge(self, current: Transaction, base: str, head: str, theirs: str) -> None:
        git = self.git
        if not base:
            # Both began with the starter files, so only what each made of them is merged.
            both = trees.listing(git, head).keys() & trees.listing(git, theirs).keys()
            starters = {
                path: trees.write(git, path, shipped(starter).read_bytes())
                for path, starter in adopt.STARTERS.items()
                if path in both
            }
            base = trees.changed(git, trees.empty(git), starters)
        outcome = on_top(git, trees.differences(git, base, head), base, theirs, head)
        operation = Operation(SYNC, PERSON, "Merge the work of another machine")
        tree = self._with_highest_format(trees.changed(git, theirs, outcome.changes), head, theirs)
        merge = trees.commit(git, tree, [head, theirs], operation.message(), self.store.clock())
        self._move(current, head, merge, theirs, choices=outcome.choices, recompute=True)
        self.missing += outcome.remarks

    def _with_highest_format(self, tree: str, *sides: str) -> str:
        """A tree with the sides' highest format. Where two vaults are joined, an older one looks like an edit."""
        git = self.git
        merged, *unmerged = git.blobs([f"{revision}:{SETTINGS}" for revision in (tree, *sides)])
        raised = formats.at_least(max(map(formats.format_in, unmerged)), merged or b"")
        if not merged or raised == merged:
            return tree
        return trees.changed(git, tree, {SETTINGS: trees.write(git, SETTINGS, raised)})

    def _bridge(self, current: Transaction, rift: replay.Rift, head: str, theirs: str) -> bool:
        """Replay one side's work on the other's erased history. Returns whether the push must be forced."""
        store, git, again = self.store, Git(self.store.root, GIT_SECONDS), None
        if rift.erased_here and not self.publish_erase:
            rescue.from_the_reflog(store, git, Scrubber(Target("memory")))
            rewrite.drop_remote_refs(git)
            rewrite.purge(store, git)
            raise replay.unpublished()
        rewrite.require_rewritable(store, git, "This sync must rewrite history, since something was erased. ")
        head = self._without_namesakes(current, theirs)
        # Only the old history shows what was private in the notes that go.
        self.guard.follow_history()
        self.guard.learn_from(head, theirs)
        old, new = (head, theirs) if rift.erased_there else (theirs, head)
        holder = rift.left_behind or old
        shared = [*(tip for tip in rift.shared if trees.is_ancestor(git, tip, holder)), *replay.twins(git, old, new)]
        erasure = Erasure(store, rift.erased_there or rift.erased_here, [holder, old], new, shared)
        replayed = replay.replay(store, old, new, shared, erasure)
        self.missing += erasure.save_the_rest(replayed.tip, theirs)
        if rift.erased_here and rift.erased_there:
            # What was erased here is erased once more, from the history that their erase has left.
            ours = Erasure(store, rift.erased_here, [replayed.tip], head, [theirs])
            again = {"id": rift.erased_here[0].id, "remotes": {}, "target": asdict(ours.to_erase_again())}
        owed = {
            "choices": replayed.choices,
            "recompute": replayed.tip != new,
            "erased": asdict(erasure.target),
            "again": again,
        }
        self._move(current, head, replayed.tip, theirs, **owed)
        if not rift.erased_here:
            aftermath.note(store, seen=theirs)
        self.missing += replayed.remarks
        if old == head:
            self.missing.append("What was erased on another machine is now erased here too.")
        return bool(rift.erased_here)

    def _move(self, current: Transaction, head: str, target: str, theirs: str, **owed: object) -> None:
        """Move the branch to `target`. `owed` is what must follow: it is noted first, so that no crash loses it."""
        self._require_usable(head, target)
        pulled = int(self.git.text("rev-list", "--count", "--no-merges", theirs, f"^{head}", "--"))
        aftermath.note(self.store, owed={"commit": target, **owed})
        changes = advance(current, head, target, Operation(SYNC, PERSON, "Take in the work of another machine"))
        in_force.note_displaced(self.store, changes)
        self.pulled += pulled
        self.changed.update(change.path for change in changes)
        self.missing += access_warnings(changes)

    def _require_usable(self, head: str, target: str) -> None:
        git, differing = self.git, trees.differences(self.git, head, target)
        if SETTINGS in differing:
            try:
                _, blob = differing[SETTINGS]
                if blob is None or not blob.is_file:
                    raise MemtoolError("settings", f"It has no {SETTINGS}.", "Restore it there.")
                read_settings(trees.read(git, SETTINGS, blob) or b"")
            except MemtoolError as error:
                message = f"What the remote holds cannot be used here. {error.message} Nothing was changed."
                raise MemtoolError("settings", message, error.hint) from None
        hooks = (self.store.root / git.text("rev-parse", "--git-path", "hooks")).resolve()
        places = {path: self.store.root / path for path in differing}
        if arriving := [path for path, place in places.items() if hooks in (place, place.parent)]:
            message = f"git would run {some(arriving)}, which another machine changed. Nothing was changed."
            raise MemtoolError("refused", message, "Read it, and `git pull` yourself; or unset core.hooksPath.")
