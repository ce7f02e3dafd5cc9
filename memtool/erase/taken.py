"""Which notes a tombstone stands for, in a history that still holds them."""

from collections.abc import Set

from memtool.erase.lineage import Life, Lineage, reach
from memtool.erase.tombstones import Tombstone
from memtool.git.trees import Version
from memtool.history.past import Commit, with_ancestors, with_descendants
from memtool.privacy.notes import note_of

_BRINGING_BACK = ("undo", "rollback", "import")


def says_something(path: str, data: bytes | None) -> bool:
    """Whether a note is more than a blank template, as which any new note may begin."""
    note = note_of(path, data)
    return bool(note and note.telling)


class Taken:
    def __init__(self, lineage: Lineage, tombstones: list[Tombstone], seen: Set[str], spared: Set[Version]) -> None:
        """`seen` are the commits that whoever erased had, and `spared` the versions that their erase left."""
        self.lineage, self.seen, self.spared = lineage, seen, spared
        self.confirmed: dict[Version, None] = {}
        """The versions that were shown to the person, as far as that is certain."""
        begun: list[Life] = []
        for tombstone in tombstones:
            begun += self._listed(tombstone) if tombstone.versions else self._named(tombstone)
        # What became of it here still holds its text, so it leaves the vault too. Its new lines are set aside.
        self.lives = set(reach(filter(self.may_go, begun), self._following))

    def _following(self, life: Life) -> list[Life]:
        return [other for other in (*life.later, *life.copies, *self.lineage.same_id(life)) if self.may_go(other)]

    def _seen_versions(self, life: Life) -> list[Version]:
        return [version for version, commit in life.versions.items() if commit.hash in self.seen]

    def may_go(self, life: Life) -> bool:
        """False for a file that whoever erased knew and kept: it is another note, even if it began the same."""
        versions = self._seen_versions(life)
        return not versions or versions[-1] not in self.spared

    def _listed(self, tombstone: Tombstone) -> list[Life]:
        """The files whose versions a tombstone lists."""
        lives = []
        for life in self.lineage.lives:
            listed = {version: commit for version, commit in life.versions.items() if tombstone.lists(version)}
            self.confirmed |= dict.fromkeys(listed)
            is_back = any(
                commit.hash in self.seen or commit.operation.name in _BRINGING_BACK for commit in listed.values()
            )
            if is_back or (life.last in listed and not life.later and self._says_something(life.last)):
                lives.append(life)
        return lives

    def _says_something(self, version: Version) -> bool:
        return any(says_something(version.path, data) for _, data in self.lineage.read([version]))

    def _named(self, tombstone: Tombstone) -> list[Life]:
        """The files that a tombstone without versions names. Release 0.1.0 also took look-alikes, unshown."""
        gone: dict[Life, list[Version]] = {}
        imported = []
        for life in self.lineage.lives:
            has_id = bool(self.lineage.ids(life) & tombstone.ids)
            if has_id or tombstone.names(life.path):
                erased = [version for version in self._seen_versions(life) if version not in self.spared]
                if erased:
                    gone[life] = erased
            # Two machines that imported the same note hold it under one id, and in no common commit.
            if has_id and life.versions[life.first].operation.name == "import":
                imported.append(life)
        meant = [life for life in gone if tombstone.what == "project" or self.lineage.ids(life) & tombstone.ids]
        if not meant and len({life.path for life in gone if tombstone.names(life.path)}) == len(tombstone.paths):
            # It followed names backwards from the note that was meant.
            meant = list(gone)[-1:]
        for life in reach(meant, lambda life: [*life.earlier, *life.later, *life.copies, *life.merged]):
            self.confirmed |= dict.fromkeys(gone.get(life, ()))
        return [*gone, *imported]


def _key(commit: Commit) -> str:
    """What a rewrite keeps of a commit: its operation's id, or else its author and time."""
    return commit.author if commit.hash.startswith(commit.operation.id) else commit.operation.id


def known_to_whoever_erased(
    old: list[Commit], new: list[Commit], tombstones: list[Tombstone], shared: list[str]
) -> set[str]:
    """The commits of the old history that stand before a tombstone in the new one."""
    paths = {tombstone.path for tombstone in tombstones}
    marking = {
        commit.hash
        for commit in new
        if len(commit.parents) == 1 and paths & {version.path for version in commit.versions}
    }
    earlier = with_ancestors(new, marking)
    keys, pushed = {_key(commit) for commit in new if commit.hash in earlier}, with_ancestors(old, set(shared))
    # Two plain commits can have one author and time, so such a commit must also have been pushed.
    twins = {
        commit.hash
        for commit in old
        if _key(commit) in keys and (_key(commit) != commit.author or commit.hash in pushed)
    }
    # What has just been replayed here stands on work that its writer never saw.
    replayed = {commit.hash for commit in old if commit.is_made_again} - pushed
    return twins | with_ancestors(old, (twins - replayed) | earlier)


def is_rejoined(history: list[Commit]) -> bool:
    """Whether a plain git merge has joined an old history to its erased form.

    An amend or a cherry-pick repeats an operation too, but never beside the last tombstone: only before or after it.
    """
    marking = [commit.hash for commit in history if commit.operation.name == "erase"]
    earlier, later = with_ancestors(history, set(marking)), with_descendants(history, set(marking))
    operations = {commit.operation.id for commit in history if commit.hash in earlier}
    related = earlier | later
    return any(commit.operation.id in operations for commit in history if commit.hash not in related)
