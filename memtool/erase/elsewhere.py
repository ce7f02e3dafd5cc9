"""What an erase took, worked out from its tombstone and from a history that still holds it."""

from dataclasses import replace

from memtool.erase import limits, present, rescue, rewrite
from memtool.erase.lineage import Lineage
from memtool.erase.scrub import ERASED, Scrubber
from memtool.erase.taken import Taken, known_to_whoever_erased
from memtool.erase.targets import Target, target_of, words_of
from memtool.erase.tombstones import Tombstone
from memtool.errors import some
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history import past
from memtool.machine.files import is_markdown
from memtool.store import logs
from memtool.store.documents import parsed
from memtool.store.store import Store


class Erasure:
    def __init__(self, git: Git, tombstones: list[Tombstone], old: list[str], new: str, shared: list[str]) -> None:
        """`old` are tips that hold it, `new` the erased history, and `shared` commits that both sides once had."""
        self.git, self._old = git, old
        self.commits, rewritten = past.commits(git, *old), past.commits(git, new)
        self.lineage = lineage = Lineage(git, self.commits, old[0])
        known = known_to_whoever_erased(self.commits, rewritten, tombstones, shared)
        self.seen = {each for commit in self.commits if commit.hash in known for each in commit.versions}
        """The versions that whoever erased had too."""
        self._rewritten = {each for commit in rewritten for each in commit.versions}
        taken = Taken(lineage, tombstones, known, self._rewritten)
        self.lives, self.confirmed = taken.lives, taken.confirmed
        whats = {tombstone.what for tombstone in tombstones}
        what = next(each for each in ("memory", "project", "passage", *whats) if each in whats)
        self.target = target_of(lineage, what, [life for life in lineage.lives if life in self.lives], self.confirmed)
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
        standing = {Version(path, blob.id) for path, blob in trees.listing(git, tip).items()}
        stays = set(limits.strays(store, scrubber, {each.path for each in standing} | set(self.target.live)))
        new = (each for each in rescue.versions_in(git, tip) if each not in self._rewritten and is_markdown(each.path))
        for version, data in trees.contents(git, new):
            if (document := parsed(version.path, data or b"")) and scrubber.repeats(document):
                stays.add(version.path if version in standing else f"{version.path} (in history)")
        named = sorted(stays - {f"{path} (in history)" for path in stays})
        said = [f"Left alone, as new to whoever erased, though its words or name stand there: {some(named, 12)}."]
        return (said if named else []) + limits.out_of_reach(store, git, self.target)

    def to_erase_again(self, store: Store) -> Target:
        """For a history that is to be rewritten here. What others have added to the note is set aside first."""
        files_there = {version for life, version in self.lineage.standing.values() if life not in self.lives}
        gone = {*self.target.versions, *self.confirmed} - files_there
        kept = {each for commit in self.commits for each in commit.versions} - gone
        rescue.set_aside(store, self.git, Scrubber(self.target), gone - self.confirmed.keys(), kept, self.seen)
        standing = (self.lineage.standing[path][1] for path in self.target.live)
        files = {each.path: data for each, data in trees.contents(self.git, standing)}
        as_shown = {path: present.stand_in(data) for path, data in files.items() if data is not None}
        return replace(self.target, versions=sorted(gone), as_shown=as_shown)

    def _add_passages(self, old: str, new: str) -> None:
        for path, sides in trees.differences(self.git, old, new).items():
            if not path.startswith("sessions/") or not all(sides):
                continue
            before, after = (parsed(path, trees.read(self.git, path, blob) or b"") for blob in sides)
            if before and after:
                left = {turn.event: turn.text for turn in logs.turns(after) if ERASED in turn.text}
                cut = [turn for turn in logs.turns(before) if left.get(turn.event, turn.text) != turn.text]
                pieces = [piece for turn in cut for piece in _cut_from(turn.text, left[turn.event].split(ERASED))]
                self.target.words += [words for piece in pieces for words in words_of(piece)]
                self.target.log = path if cut and not self.target.log else self.target.log
        self.target.tidy()


def _cut_from(text: str, left: list[str]) -> list[str]:
    """The pieces of a text that stood between what is left of it."""
    pieces = []
    for part in left:
        piece, _, text = text.partition(part) if part else ("", "", text)
        pieces.append(piece)
    return [*pieces, text]
