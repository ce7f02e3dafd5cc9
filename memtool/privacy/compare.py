"""The one place that compares who may read what, before and after a step.

A note that would give away more than before is withheld from agents, unless the person asked for exactly that.
The code and its tests name the cases by these numbers.

A note is *carried*, which withholds it whole, when:
1. it has lost its restriction, by a move, a revert or a lost rule;
2. its folder is nearly that of a private rule which covers nothing;
3. it is new in a restricted folder that was renamed;
4. it is one version of a conflict, and the other is private.

A note has *borrowed* sentences, and is withheld while it has them, when:
5. it gains one that stood in private notes alone, unless that is a template's or an agent wrote it;
6. it is a whole copy of a note that is made private;
7. an update copied them into it from a note that is private by now;
8. another machine says that they are private.

A note is *released* when:
9. the person writes `private: false`, or takes its marker or rule away and changes nothing else.
10. That stands while they type on and when it is committed, but not if git changes the marker again.
"""

import posixpath
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from memtool.history.moves import moves
from memtool.markdown.copies import name_cited
from memtool.privacy.notes import Note
from memtool.privacy.record import UNKNOWN, Record, Standing, is_template
from memtool.store.reader import Scope
from memtool.store.settings import Rule
from memtool.text.names import original_of

_COMMON = 3
"""A sentence that arrives in this many public notes together with a private one is their template's."""


class Hand(Enum):
    """Who made a step."""

    PERSON = auto()
    """In an editor, or with `edit`."""
    REPLAYED = auto()
    """The person's step, made again on top of text that they have not seen."""
    AGENT = auto()
    MERGE = auto()
    OTHER = auto()


class Sides(NamedTuple):
    old: Note | None
    new: Note | None


@dataclass(frozen=True)
class Step:
    """A commit, or what has changed on the disk."""

    changes: dict[str, Sides]
    hand: Hand
    rules_before: tuple[Rule, ...]
    rules: tuple[Rule, ...]
    is_committed: bool


def _is_wider(old: Scope, new: Scope) -> bool:
    if new.private or new.ignored:
        return False
    before, after = (set(scope.project.casefold().split(", ")) for scope in (old, new))
    return old.private or old.ignored or (bool(old.project) and not after <= before)


def compare(record: Record, step: Step) -> None:
    comparison = _Comparison(record, step)
    comparison.run()
    # The first reading of a history has no news.
    if comparison.released and record.fact("tips"):
        record.set_fact("released", [*record.fact("released", []), *comparison.released])


def withhold(record: Record, sentences: frozenset[int]) -> None:
    """Case 8: withhold these sentences, which another machine knows to be private."""
    new, rules = sentences - record.private_among(sentences).keys(), record.rules
    record.hide(new, UNKNOWN, only_here=False)
    record.settle(sentences)
    if not new:
        return
    for path, standing in record.all():
        if borrowed := standing.readable(path, rules) & new:
            record.put(path, replace(standing, borrowed=standing.borrowed | borrowed))


class _Comparison:
    def __init__(self, record: Record, step: Step) -> None:
        self.record, self.step, self.changes = record, step, dict(step.changes)
        # Commits of two machines come in any order, so the rules in force take only each commit's own change.
        self.earlier_rules = record.rules
        remaining = [rule for rule in self.earlier_rules if rule in step.rules or rule not in step.rules_before]
        added = [rule for rule in step.rules if rule not in step.rules_before]
        self.rules = tuple(dict.fromkeys([*remaining, *added]))
        self._new_rules = [rule for rule in self.rules if rule not in self.earlier_rules]
        if self.rules != self.earlier_rules:
            for path, standing in record.all():
                is_nearly = any(rule.may_mean(path) for rule in self._new_rules)
                if is_nearly or standing.note.scope(path, self.rules) != standing.note.scope(path, self.earlier_rules):
                    self.changes.setdefault(path, Sides(standing.note, standing.note))
        self.before = {path: row for path in self.changes if (row := record.get(path))}
        self.came_from = self._predecessors()
        self.released: list[str] = []

    def run(self) -> None:
        record = self.record
        after = {path: self._judged(path, new) for path, (_, new) in self.changes.items() if new}
        self._carry_newcomers(after)
        self._carry_other_versions(after)
        private = {
            path: standing
            for path, standing in after.items()
            if standing.carried or self._is_marked(path, standing) or standing.note.scope(path, self.step.rules).private
        }
        revealing = frozenset[int]().union(*(standing.revealing for standing in private.values()))
        fresh = revealing - record.private_among(revealing).keys()
        for path, standing in private.items():
            record.hide(standing.revealing & fresh, standing.carried or path, only_here=True)
        self._note_borrowed(after, fresh)
        if self.step.is_committed:
            # What the same commit shows to be private, every machine works out for itself.
            record.owe(sentence for standing in after.values() for sentence in standing.borrowed - fresh)
            for path, standing in private.items():
                record.hide(standing.revealing, standing.carried or path, only_here=False)
        record.rules = self.rules
        for path in self.changes:
            record.put(path, after.get(path))
        turned = {path: standing for path, standing in private.items() if self._was_public(path, standing.note)}
        self._withhold_copies(turned)
        self._withhold_updates(turned, after)

    def _is_marked(self, path: str, standing: Standing) -> bool:
        """Whether a note is private by its own marker, or by a rule in force."""
        return standing.note.scope(path, self.rules).private

    def _was_public(self, path: str, new: Note) -> bool:
        origin = self.came_from.get(path)
        old = self.changes[origin].old if origin else None
        if origin is None or old is None or self.step.hand is Hand.MERGE:
            return False
        is_private = new.scope(path, self.step.rules).private
        return is_private and not old.scope(origin, self.step.rules_before).private

    def _withhold_copies(self, turned: dict[str, Standing]) -> None:
        """Case 6, also for copies that were made on another machine. `turned` have just been made private."""
        wanted = {path: standing.note.telling for path, standing in turned.items() if standing.note.telling}
        if not wanted:
            return
        by_first = defaultdict[int, list[str]](list)
        for path, telling in wanted.items():
            by_first[min(telling)].append(path)
        copies = defaultdict[str, list[str]](list)
        for path, standing in self.record.all():
            readable = standing.readable(path, self.rules)
            for first in readable & by_first.keys():
                for original in by_first[first]:
                    if wanted[original] <= readable:
                        copies[original].append(path)
        for original, paths in copies.items():
            if len(paths) >= _COMMON or any(map(is_template, paths)):
                continue
            for path in paths:
                if copy := self.record.get(path):
                    self.record.put(path, replace(copy, borrowed=copy.borrowed | wanted[original], released=False))

    def _withhold_updates(self, turned: dict[str, Standing], after: dict[str, Standing]) -> None:
        """Case 7."""
        if turned:
            sources = {name_cited(name): path for path in turned for name in (path, self.came_from[path])}
            for path, standing in self.record.all():
                self._withhold_copied(path, standing, sources)
        if self.step.hand is Hand.AGENT:
            return
        # Another machine may have made the update before it heard that the source is private.
        for path, standing in after.items():
            updated = self.record.get(path) if standing.note.copies and not standing.note.says_public else None
            if updated:
                sources = {name: f"{name}.md" for name, _ in updated.note.copies if self._is_private(f"{name}.md")}
                self._withhold_copied(path, updated, sources)

    def _is_private(self, path: str) -> bool:
        standing = self.record.get(path)
        return bool(standing and (standing.carried or self._is_marked(path, standing)))

    def _withhold_copied(self, path: str, standing: Standing, sources: dict[str, str]) -> None:
        """Withhold a note for what it copied from `sources`: private notes, by the names under which they are cited."""
        origins = {copied: sources[cited] for cited, copied in standing.note.copies if cited in sources}
        if origins and not self._is_marked(path, standing):
            for copied, source in origins.items():
                self.record.hide([copied], source, only_here=not self.step.is_committed)
            self.record.put(path, replace(standing, borrowed=standing.borrowed.union(origins), released=False))

    def _carry_other_versions(self, after: dict[str, Standing]) -> None:
        """Case 4."""
        for copy in after.keys() - self.before.keys():
            pair = [path for path in (copy, original_of(copy)) if path in after]
            private = [path for path in pair if self._is_marked(path, after[path])]
            for path in pair:
                if private and path not in private:
                    after[path] = replace(after[path], carried=private[0], released=False)

    def _predecessors(self) -> dict[str, str]:
        """The path that each changed note had before the step. A new note has none."""
        gone = {path: old for path, (old, new) in self.changes.items() if old and not new}
        added = {path: new for path, (old, new) in self.changes.items() if new and not old}
        came_from = self._in_new_folders(gone, added)
        moved = moves(*({path: note.content for path, note in side.items()} for side in (gone, added)))
        came_from |= {new: old for old, new in moved.items()}
        for path, (old, new) in self.changes.items():
            if old and new and (old.id == new.id or not old.id or not new.id):
                came_from[path] = path
        return came_from

    def _in_new_folders(self, gone: dict[str, Note], added: dict[str, Note]) -> dict[str, str]:
        """The old path of each note whose name is now in a new folder. A wrong guess hides it till the person looks."""
        by_name = {posixpath.basename(path): path for path in gone}
        namesakes = [path for path in added if posixpath.basename(path) in by_name]
        if not namesakes:
            return {}
        folders = {"", *map(posixpath.dirname, self.record.versions())}
        return {path: by_name[posixpath.basename(path)] for path in namesakes if posixpath.dirname(path) not in folders}

    def _judged(self, path: str, new: Note) -> Standing:
        origin = self.came_from.get(path, path)
        old = self.changes[origin].old if path in self.came_from else None
        # This machine may have seen the step on the disk before it was committed.
        earlier = self.before.get(path) if self._is_seen(path, new) else self.before.get(origin)
        earlier = earlier or Standing(old or new)
        revealing = new.telling | (earlier.revealing & new.tasks)
        # A task that is added to a note later on is no template's.
        if old and not old.sentences.isdisjoint(new.sentences):
            revealing |= new.tasks - old.sentences
        revealing |= new.fingerprints & {new.whole}
        standing = Standing(new, revealing, carried=earlier.carried, released=earlier.released)
        if self._is_marked(path, standing):
            return replace(standing, carried="", released=False)
        if not new.says_public and self._is_nearly_private(path, is_new=origin != path or old is None):
            # Case 2.
            return replace(standing, carried=path)
        if old is None or self.step.hand is Hand.MERGE:
            return standing
        return self._judged_change(path, origin, old, standing, earlier)

    def _judged_change(self, path: str, origin: str, old: Note, standing: Standing, earlier: Standing) -> Standing:
        """How a note stands that was there before and is not private now."""
        new, was = standing.note, old.scope(origin, self.step.rules_before)
        is_in_place, is_seen = origin == path, self._is_seen(path, new)
        is_wider = _is_wider(was, new.scope(path, self.step.rules))
        if earlier.released and is_in_place and (is_seen or self._is_being_committed(was)):
            # Case 10: the release stands.
            return standing
        was_restricted = was.private or earlier.is_withheld or self._says_public_of_private_text(new)
        # On the disk it was plain that git took the marker away. The commit looks like the person's own.
        was_gits_doing = is_seen and earlier.carried and not new.says_public and was.private
        if is_in_place and was_restricted and not was_gits_doing and self._asks(old, new, is_wider):
            # Case 9.
            self.record.release(new.fingerprints)
            self.released.append(path)
            return replace(standing, carried="", released=True)
        if earlier.released and old.marker != new.marker and self.step.hand is Hand.OTHER:
            # Case 10: the release ends.
            return replace(standing, carried=origin, released=False)
        if is_wider and self._loses_restriction(origin, path, was, old, new):
            # Case 1.
            return replace(standing, carried=origin, released=False)
        return standing

    def _is_nearly_private(self, path: str, is_new: bool) -> bool:
        near = [rule for rule in (self.rules if is_new else self._new_rules) if rule.may_mean(path)]
        return any(rule in self._dead_rules for rule in near)

    def _is_seen(self, path: str, new: Note) -> bool:
        """Whether a version that is being committed was judged already, when it was on the disk."""
        before = self.before.get(path)
        is_committed = self.step.is_committed and path in self.step.changes
        return is_committed and before is not None and before.note.version == new.version

    def _is_being_committed(self, was: Scope) -> bool:
        """Whether this may be the commit of a release that was seen on the disk, with more typed in since."""
        return was.private and self.step.is_committed and self.step.hand is Hand.PERSON

    def _says_public_of_private_text(self, note: Note) -> bool:
        return note.says_public and bool(self.record.private_among(note.fingerprints))

    def _asks(self, old: Note, new: Note, is_wider: bool) -> bool:
        """Whether the step is the person's wish to release the note."""
        if self.step.hand is not Hand.PERSON:
            return False
        if new.says_public and not old.says_public:
            return True
        is_only_change = old.sentences == new.sentences and {*new.tags} <= {*old.tags} and not self._has_new_rule
        return is_only_change and (is_wider or old.marker != new.marker)

    @cached_property
    def _has_new_rule(self) -> bool:
        """Whether a rule takes another's place, which may be a slip of the pen."""
        before, after = (
            {(rule.folder, rule.tag) for rule in rules} for rules in (self.step.rules_before, self.step.rules)
        )
        return bool(after - before and before - after)

    def _loses_restriction(self, origin: str, path: str, was: Scope, old: Note, new: Note) -> bool:
        if was.private:
            # An id tells whether it is the same note. Without one, other words under a used name are another.
            return origin != path or bool(old.id) or not old.telling or not old.telling.isdisjoint(new.fingerprints)
        if self.step.hand in (Hand.PERSON, Hand.REPLAYED):
            # Filing a note under another project is everyday work. Renaming its folder is not meant as that.
            return self._has_new_rule if origin == path else self._is_orphaned(origin)
        return True

    @cached_property
    def _dead_rules(self) -> list[Rule]:
        """The rules for folders that have no note."""
        removed = {path for path, sides in self.changes.items() if not sides.new}
        paths = {*self.record.versions(), *self.changes} - removed
        return [rule for rule in self.rules if not rule.tag and not any(rule.covers(path) for path in paths)]

    def _is_orphaned(self, origin: str) -> bool:
        return any(rule.covers(origin) for rule in self._dead_rules)

    def _carry_newcomers(self, after: dict[str, Standing]) -> None:
        """Case 3: whoever writes there takes the folder to be restricted still."""
        new = [path for path in after if path not in self.came_from and path not in self.before]
        if not new or self.step.hand is Hand.AGENT or not self.rules:
            return
        notes = {path: old for path, old in self.record.all(withheld=True) if path not in self.changes} | after
        renamed = self._renamed_folders(notes)
        paths = {*self.record.versions(), *after}.difference(new) if renamed else set()
        for folder, origin in renamed.items():
            if folder and self._is_all_hidden(folder, paths, notes):
                for path in new:
                    if path.startswith(f"{folder}/") and not after[path].note.says_public:
                        after[path] = replace(after[path], carried=origin)

    def _renamed_folders(self, notes: dict[str, Standing]) -> dict[str, str]:
        """The new names of restricted folders, each with the old path of one of its notes."""
        return {
            _new_folder(standing.carried, path): standing.carried
            for path, standing in notes.items()
            if standing.carried and any(not rule.tag and rule.covers(standing.carried) for rule in self.rules)
        }

    def _is_all_hidden(self, folder: str, paths: set[str], notes: dict[str, Standing]) -> bool:
        inside = {path: notes.get(path) or self.record.get(path) for path in paths if path.startswith(f"{folder}/")}
        return not any(standing and standing.readable(path, self.rules) for path, standing in inside.items())

    def _note_borrowed(self, after: dict[str, Standing], fresh: frozenset[int]) -> None:
        """Case 5. `fresh` are the sentences that have become private in this very step."""
        gained: dict[str, set[int]] = {}
        for path, standing in after.items():
            if not self._is_marked(path, standing):
                had = self.before[path].readable(path, self.earlier_rules) if path in self.before else frozenset()
                old = self.changes[path].old
                # An agent knows what it writes.
                if self.step.hand is Hand.AGENT:
                    had |= standing.note.fingerprints - (old.sentences if old else frozenset())
                gained[path] = set(self.record.private_among(standing.note.fingerprints - had))
        weights = Counter[int]()
        for path, sentences in gained.items():
            if not after[path].carried:
                weights.update(dict.fromkeys(sentences & fresh, _COMMON if is_template(path) else 1))
        all_gained = set[int]().union(*gained.values())
        exposed = self.record.unreadable_among(sentence for sentence in all_gained if weights[sentence] < _COMMON)
        for path, sentences in gained.items():
            after[path] = replace(after[path], borrowed=frozenset(sentences & exposed))


def _new_folder(old: str, new: str) -> str:
    """What is left of the new path without the end that both share."""
    before, after = old.split("/")[:-1], new.split("/")[:-1]
    while len(before) > 1 and len(after) > 1 and before[-1] == after[-1]:
        del before[-1], after[-1]
    return "/".join(after)
