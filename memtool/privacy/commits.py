"""Commits as steps to compare. Every clone reads the same history, and so withholds the same notes."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from memtool.errors import MemtoolError
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history.past import Commit
from memtool.machine.files import is_hidden, is_markdown
from memtool.privacy.compare import Hand, Sides, Step
from memtool.privacy.notes import is_log, note_of
from memtool.store.change import Change, JournalEntry
from memtool.store.documents import PERSON
from memtool.store.operations import OUTSIDE, Operation
from memtool.store.settings import SETTINGS, Rule, read_settings
from memtool.text.encoding import readable


def _hand_of(operation: Operation) -> Hand:
    if operation.actor not in (PERSON, OUTSIDE, "memtool"):
        return Hand.AGENT
    if operation.name == "project":
        # A project's new name files its notes anew, and releases none.
        return Hand.REPLAYED
    return Hand.PERSON if operation.name in (OUTSIDE, "edit", "release") else Hand.OTHER


def _hand(commit: Commit) -> Hand:
    if len(commit.parents) > 1:
        return Hand.MERGE
    hand = Hand.OTHER if "This reverts commit " in commit.message else _hand_of(commit.operation)
    return Hand.REPLAYED if hand is Hand.PERSON and commit.is_made_again else hand


def restricting(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    return tuple(rule for rule in rules if rule.private or rule.ignore or rule.project)


@lru_cache(maxsize=64)
def _rules_in(data: bytes | None) -> tuple[Rule, ...] | None:
    """The restricting rules of a settings file; `None` where it cannot be read."""
    with suppress(MemtoolError):
        return restricting(read_settings(data).rules) if data is not None else ()
    return None


def _is_a_note(path: str) -> bool:
    return is_markdown(path) and readable(path) == path and not any(map(is_hidden, path.split("/")))


def step_of(entry: JournalEntry, changes: list[Change], rules: tuple[Rule, ...], is_committed: bool) -> Step:
    sides = {}
    for change in changes:
        if _is_a_note(change.path):
            old, new = (None if data is None else note_of(change.path, data) for data in (change.before, change.after))
            sides[change.path] = Sides(old, new)
    return Step(sides, _hand_of(entry.operation), rules, rules, is_committed)


class Steps:
    """Reads all that some commits need at once."""

    def __init__(self, git: Git, commits: list[Commit]) -> None:
        self.commits = commits
        names = list({name for commit in commits for name in (commit.hash, *commit.parents[:1])})
        settings = trees.contents(git, (Version(SETTINGS, f"{name}:{SETTINGS}") for name in names))
        self.rules = {version.blob.partition(":")[0]: _rules_in(data) for version, data in settings}
        self.covered = {commit.hash: self._newly_private(git, commit) for commit in commits}
        wanted = [version for commit in commits for version in (*commit.versions, *self.covered[commit.hash])]
        wanted = [version for version in wanted if _is_a_note(version.path)]
        self.notes = {version: note_of(version.path, None) for version in wanted if is_log(version.path)}
        for version, data in trees.contents(git, [version for version in wanted if version not in self.notes]):
            self.notes[version] = note_of(version.path, data)

    def _newly_private(self, git: Git, commit: Commit) -> list[Version]:
        """What a new rule for a folder covered where it was made. Another machine may have moved that meanwhile."""
        before = self.rules[commit.parents[0]] if len(commit.parents) == 1 else None
        if before is None:
            return []
        new = [rule for rule in self.rules[commit.hash] or () if rule not in before]
        folders = [rule for rule in new if rule.private and not rule.tag]
        listed = trees.listing(git, commit.hash) if folders else {}
        return [Version(path, blob.id) for path, blob in listed.items() if any(rule.covers(path) for rule in folders)]

    def of(self, commit: Commit, in_force: tuple[Rule, ...]) -> Step:
        """A commit's step. Settings that cannot be read change no rule, and their repair asks for nothing."""
        before = self.rules[commit.parents[0]] if commit.parents else ()
        after, hand = self.rules[commit.hash], _hand(commit)
        if before is None and hand is Hand.PERSON:
            hand = Hand.OTHER
        if before is None or after is None or hand is Hand.MERGE:
            before = in_force
        changes = {}
        for version in self.covered[commit.hash]:
            if note := self.notes.get(version):
                changes[version.path] = Sides(note, note)
        changes.update(self._changes(commit))
        return Step(changes, hand, before, before if after is None else after, is_committed=True)

    def _changes(self, commit: Commit) -> Iterator[tuple[str, Sides]]:
        for differing in reversed(commit.changes):
            for path, blobs in differing.items():
                old, new = (self.notes.get(Version(path, blob.id)) if blob else None for blob in blobs)
                if old or new:
                    yield path, Sides(old, new)
