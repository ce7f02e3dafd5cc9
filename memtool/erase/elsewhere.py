"""What an erase took, worked out from its mark and from a history that still holds it."""

from dataclasses import replace

from memtool.erase import limits, present, rescue, rewrite
from memtool.erase.lineage import Life, Lineage, reach
from memtool.erase.marks import Mark
from memtool.erase.scrub import MARK, Scrubber
from memtool.erase.targets import Target, target_of, words_of
from memtool.store import logs, past, trees
from memtool.store.documents import parsed
from memtool.store.errors import some
from memtool.store.files import is_markdown
from memtool.store.git import Git
from memtool.store.past import Commit
from memtool.store.store import Store
from memtool.store.trees import Version


class Erasure:
    def __init__(self, git: Git, marks: list[Mark], old: list[str], new: str, shared: list[str]) -> None:
        """`old` are tips that hold it, `new` the erased history, and `shared` commits that both sides once had."""
        self.git, self._old = git, old
        self.commits, rewritten = past.commits(git, *old), past.commits(git, new)
        self.lineage = lineage = Lineage(git, self.commits, old[0])
        known = _known_to_whoever_erased(self.commits, rewritten, marks, shared)
        self.seen = {each for commit in self.commits if commit.hash in known for each in commit.versions}
        """The versions that whoever erased had too."""
        self._rewritten = kept = {each for commit in rewritten for each in commit.versions}
        self.confirmed = confirmed = dict[Version, None]()
        begun: list[Life] = []
        for life in lineage.lives:
            for version, commit in life.versions.items():
                own_id = lineage.content[version].id
                # Two machines that imported the same note hold it under one id, and in no common commit.
                is_imported = bool(own_id) and life.born == commit.hash and commit.operation.name == "import"
                for mark in marks:
                    is_named = (mark.names(version.path) or own_id in mark.ids) and not mark.versions
                    is_gone = mark.lists(version) or (is_named and version not in kept)
                    if is_gone and commit.hash in known:
                        confirmed[version] = None
                        begun.append(life)
                    elif is_gone and is_imported and own_id in mark.ids:
                        confirmed |= {version: None} if mark.lists(version) else {}
                        begun.append(life)
        # What became of it here still holds its text, so it leaves the vault too. Its new lines are set aside.
        self.lives = set(reach(begun, lambda life: [*life.later, *life.copies, *lineage.same_id(life)]))
        whats = {mark.what for mark in marks}
        what = next(each for each in ("memory", "project", "passage", *whats) if each in whats)
        self.target = target_of(lineage, what, [life for life in lineage.lives if life in self.lives], confirmed)
        if "passage" in whats:
            self._add_passages(old[0], new)

    def takes(self, commit: str, path: str) -> tuple[bool, bool]:
        """Whether the version that a commit replaced, and the one that it wrote, are the erased note's."""
        old, new = self.lineage.sides.get((commit, path), (None, None))
        return old in self.lives, new in self.lives

    def save_the_rest(self, store: Store, tip: str, theirs: str) -> list[str]:
        """Set aside what moving the branch to `tip` would lose, beyond the erase. Returns what must be said."""
        git, scrubber = self.git, Scrubber(self.target)
        own = f"refs/heads/{git.branch()}"
        others = [git.resolve(name) or tip for name, at in rewrite.refs(git).items() if name != own and at != theirs]
        kept = rescue.versions_in(git, tip, *others)
        lost = rescue.versions_in(git, "--reflog", theirs, "HEAD", *self._old, f"^{tip}")
        rescue.set_aside(
            store, git, scrubber, (each for each in lost if each not in self.confirmed), kept.keys(), self.seen
        )
        unseen = (Version(path, blob.id) for path, blob in trees.listing(git, tip).items() if is_markdown(path))
        documents = (
            parsed(each.path, data or b"")
            for each, data in trees.contents(git, set(unseen) - self.seen - self._rewritten)
        )
        repeating = sorted(each.path for each in documents if each and scrubber.words_in(each.text))
        said = [f"Left alone as new since the erase, though some of its words stand there: {some(repeating, 12)}."]
        return (said if repeating else []) + limits.out_of_reach(store, git, self.target)

    def to_erase_again(self, store: Store) -> Target:
        """For a history that is to be rewritten here. What others have added to the note is set aside first."""
        gone = set(self.target.versions)
        kept = {each for commit in self.commits for each in commit.versions} - gone
        rescue.set_aside(store, self.git, Scrubber(self.target), gone - self.confirmed.keys(), kept, self.seen)
        standing = (self.lineage.standing[path][1] for path in self.target.live)
        files = {each.path: data for each, data in trees.contents(self.git, standing)}
        return replace(
            self.target, as_shown={path: present.stand_in(data) for path, data in files.items() if data is not None}
        )

    def _add_passages(self, old: str, new: str) -> None:
        for path, sides in trees.differences(self.git, old, new).items():
            if not path.startswith("sessions/") or not all(sides):
                continue
            before, after = (parsed(path, trees.read(self.git, path, blob) or b"") for blob in sides)
            if before and after:
                left = {turn.event: turn.text for turn in logs.turns(after) if MARK in turn.text}
                cut = [turn for turn in logs.turns(before) if left.get(turn.event, turn.text) != turn.text]
                pieces = [piece for turn in cut for piece in _cut_from(turn.text, left[turn.event].split(MARK))]
                self.target.words += [words for piece in pieces for words in words_of(piece)]
                self.target.log = path if cut and not self.target.log else self.target.log
        self.target.tidy()


def _key(commit: Commit) -> str:
    """What a rewrite keeps of a commit: its operation's id, or else its author and time."""
    return commit.author if commit.hash.startswith(commit.operation.id) else commit.operation.id


def _with_ancestors(commits: list[Commit], names: set[str]) -> set[str]:
    found = set(names)
    for commit in reversed(commits):
        if commit.hash in found:
            found.update(commit.parents)
    return found


def _known_to_whoever_erased(old: list[Commit], new: list[Commit], marks: list[Mark], shared: list[str]) -> set[str]:
    """The commits of the old history that stand before a mark in the new one."""
    paths = {mark.path for mark in marks}
    marking = {
        each.hash for each in new if len(each.parents) == 1 and paths & {version.path for version in each.versions}
    }
    earlier = _with_ancestors(new, marking)
    keys, pushed = {_key(each) for each in new if each.hash in earlier}, _with_ancestors(old, set(shared))
    # Two plain commits can have one author and time, so such a commit must also have been pushed.
    twins = {each.hash for each in old if _key(each) in keys and (_key(each) != each.author or each.hash in pushed)}
    return _with_ancestors(old, twins | earlier)


def _cut_from(text: str, left: list[str]) -> list[str]:
    """The pieces of a text that stood between what is left of it."""
    pieces = []
    for part in left:
        piece, _, text = text.partition(part) if part else ("", "", text)
        pieces.append(piece)
    return [*pieces, text]
