"""Which notes a tombstone stands for, in a history that still holds them."""

from collections.abc import Set

from memtool.erase.lineage import Life, Lineage, reach
from memtool.erase.tombstones import Tombstone
from memtool.git.trees import Version
from memtool.history.past import Commit, with_ancestors, with_descendants
from memtool.privacy.notes import note_of

_BRINGING_BACK = ("undo", "rollback", "import")


class Taken:
    def __init__(self, lineage: Lineage, tombstones: list[Tombstone], known: Set[str], kept: Set[Version]) -> None:
        """`known` are the commits that whoever erased had, and `kept` the versions that their erase left."""
        self.lineage, self.known, self.kept = lineage, known, kept
        self.confirmed: dict[Version, None] = {}
        """The versions that were shown to the person, as far as that is certain."""
        begun: list[Life] = []
        for tombstone in tombstones:
            begun += self._listed(tombstone) if tombstone.versions else self._named(tombstone)
        # What became of it here still holds its text, so it leaves the vault too. Its new lines are set aside.
        self.lives = set(reach(filter(self.may_go, begun), self._following))

    def _following(self, life: Life) -> list[Life]:
        return [each for each in (*life.later, *life.copies, *self.lineage.same_id(life)) if self.may_go(each)]

    def may_go(self, life: Life) -> bool:
        """A file that whoever erased knew and kept is another note, though it may have begun with the same bytes."""
        seen = [version for version, commit in life.versions.items() if commit.hash in self.known]
        return not seen or seen[-1] not in self.kept

    def _listed(self, tombstone: Tombstone) -> list[Life]:
        found = []
        for life in self.lineage.lives:
            listed = {version: commit for version, commit in life.versions.items() if tombstone.lists(version)}
            self.confirmed |= dict.fromkeys(listed)
            # A new note may begin as the same blank template. So one that is new here must be more than that.
            is_back = any(each.hash in self.known or each.operation.name in _BRINGING_BACK for each in listed.values())
            if is_back or (life.last in listed and not life.later and self._says_something(life.last)):
                found.append(life)
        return found

    def _says_something(self, version: Version) -> bool:
        return any((note := note_of(version.path, data)) and note.telling for _, data in self.lineage.read([version]))

    def _named(self, tombstone: Tombstone) -> list[Life]:
        """The first release listed names, and took look-alikes that its preview had not shown."""
        gone: dict[Life, list[Version]] = {}
        imported = []
        for life in self.lineage.lives:
            has_id = bool(self.lineage.ids(life) & tombstone.ids)
            if has_id or tombstone.names(life.path):
                seen = [each for each, commit in life.versions.items() if commit.hash in self.known]
                gone |= {life: own} if (own := [each for each in seen if each not in self.kept]) else {}
            # Two machines that imported the same note hold it under one id, and in no common commit.
            if has_id and next(iter(life.versions.values())).operation.name == "import":
                imported.append(life)
        meant = [life for life in gone if tombstone.what == "project" or self.lineage.ids(life) & tombstone.ids]
        if not meant and len({life.path for life in gone if tombstone.names(life.path)}) == len(tombstone.paths):
            # It followed names backwards from the note that was meant.
            meant = list(gone)[-1:]
        for life in reach(meant, lambda each: [*each.earlier, *each.later, *each.copies, *each.merged]):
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
        each.hash for each in new if len(each.parents) == 1 and paths & {version.path for version in each.versions}
    }
    earlier = with_ancestors(new, marking)
    keys, pushed = {_key(each) for each in new if each.hash in earlier}, with_ancestors(old, set(shared))
    # Two plain commits can have one author and time, so such a commit must also have been pushed.
    twins = {each.hash for each in old if _key(each) in keys and (_key(each) != each.author or each.hash in pushed)}
    # What has just been replayed here stands on work that its writer never saw.
    replayed = {each.hash for each in old if each.is_made_again} - pushed
    return twins | with_ancestors(old, (twins - replayed) | earlier)


def is_rejoined(history: list[Commit]) -> bool:
    """Whether a plain git merge has joined an old history to its erased form.

    An amend or a cherry-pick repeats an operation too, but never beside the last tombstone: only before or after it.
    """
    marking = [each.hash for each in history if each.operation.name == "erase"]
    earlier, later = with_ancestors(history, set(marking)), with_descendants(history, set(marking))
    operations = {each.operation.id for each in history if each.hash in earlier}
    related = earlier | later
    return any(each.operation.id in operations for each in history if each.hash not in related)
