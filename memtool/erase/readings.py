"""What an erase takes out of readings: the facts of what goes, and the wording that other facts may have from them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from memtool.erase.targets import Target
from memtool.errors import Unreadable
from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.machine.files import is_reading
from memtool.readings.file import (
    Fact,
    Reading,
    digest_of,
    key_of_wording,
    parse_reading,
    render_reading,
    source_of,
)
from memtool.readings.statements import statements_of
from memtool.search.verbatim import find_quotation
from memtool.store.documents import parsed
from memtool.store.uncommitted import as_text

_LEAST_WORDS = 3
"""A shorter wording stands in other facts by chance."""


def _parsed(path: str, data: bytes | None) -> Reading | None:
    try:
        return parse_reading(path, data or b"")
    except Unreadable:
        return None


def _statements(path: str, data: bytes | None) -> list[str]:
    document = parsed(path, data or b"")
    return [statement.standing for statement in statements_of(document, 0)] if document else []


def _name_of(fact: Fact, source: str) -> str:
    return digest_of(source, fact.quote)


def note_facts(
    target: Target,
    git: Git,
    history: list[Version],
    on_disk: Iterable[tuple[str, bytes]],
    left_of: Callable[[str, bytes], bytes | None],
) -> None:
    """Add to the target what its readings hold. `history` has the oldest first, and `left_of` gives a log's remains."""
    committed = trees.contents(git, (version for version in history if is_reading(version.path)))
    by_source = defaultdict[str, list[Reading]](list)
    for path, data in (*((version.path, data) for version, data in committed), *on_disk):
        if reading := _parsed(path, data):
            for source in {source_of(path), reading.source}:
                by_source[source].append(reading)
    for source in by_source.keys() & target.paths:
        for fact in _facts_in(by_source.pop(source)):
            _note(target, fact, source)
    # Another note has had this name too, so only the words tell whose a fact is.
    erased = (version for version in target.versions if version.path in by_source)
    for version, data in trees.contents(git, erased):
        text = "\n".join(_statements(version.path, data))
        for fact in _facts_in(by_source[version.path]):
            if find_quotation(fact.quote, text):
                _note(target, fact, version.path)
    newest = {version.path: version for version in history if version.path.startswith("sessions/")}
    logs = (newest[path] for path in newest.keys() & by_source.keys() - set(target.names))
    for version, data in trees.contents(git, logs):
        left = left_of(version.path, data) if data else None
        if data and left != data:
            _note_cut_log(target, version.path, (data, left), _facts_in(by_source[version.path]))
    target.tidy()


def _facts_in(readings: list[Reading]) -> set[Fact]:
    return {fact for reading in readings for fact in reading.facts}


def _note_cut_log(target: Target, path: str, sides: tuple[bytes, bytes | None], facts: set[Fact]) -> None:
    """Note the facts that a log loses, and the matters of the others: a model reads each turn with those around it."""
    before, after = (_statements(path, data) for data in sides)
    if before != after:
        target.cut_logs.append(path)
        text = "\n".join(after)
        for fact in facts:
            if find_quotation(fact.quote, text):
                target.wordings += filter(None, [key_of_wording(fact.matter)])
            else:
                _note(target, fact, path)


def _note(target: Target, fact: Fact, source: str) -> None:
    matter = key_of_wording(fact.matter)
    target.facts.append(_name_of(fact, source))
    # A reading moves with its note, also to a name that the erase does not take for the same note's.
    if matter:
        target.facts.append(_name_of(fact, matter))
    longer = (key for key in map(key_of_wording, (fact.says, fact.quote)) if len(key.split()) >= _LEAST_WORDS)
    target.wordings += filter(None, [matter, *longer])


class ReadingScrubber:
    def __init__(self, target: Target, mentions: Callable[[str], bool]) -> None:
        """`mentions` says whether a text has the target's words or name."""
        self.target, self.mentions = target, mentions
        self.reworded: set[str] = set()
        """The sources of the facts that stay, and lose their wording."""

    @cached_property
    def _facts(self) -> set[str]:
        return set(self.target.facts)

    @cached_property
    def _wordings(self) -> dict[str, list[str]]:
        """The erased wordings, by their first words."""
        by_opening = defaultdict[str, list[str]](list)
        for wording in self.target.wordings:
            by_opening[" ".join(wording.split()[:_LEAST_WORDS])].append(wording)
        return dict(by_opening)

    def file(self, path: str, data: bytes) -> bytes | None:
        """What is left of a reading's file; `None` when nothing may be."""
        target, reading = self.target, _parsed(path, data)
        sources = {source_of(path), reading.source if reading else ""}
        is_named, is_cut = not sources.isdisjoint(target.names), not sources.isdisjoint(target.cut_logs)
        if not sources.isdisjoint(target.paths):
            return None
        if reading is None:
            # Nobody can tell where the facts of a broken file end.
            text = key_of_wording(as_text(data))
            return None if is_named or is_cut or any(wording in text for wording in target.wordings) else data
        gone = [fact for fact in reading.facts if self._is_erased(fact, sources)]
        left = reading.without(gone)
        if is_named and not left.facts and (gone or reading.scope in target.projects):
            return None
        is_mentioned = self.mentions(as_text(data))
        borrowers = [fact for fact in left.facts if is_cut or self._may_have_borrowed(fact, is_mentioned)]
        if not (gone or is_cut or borrowers):
            return data
        self.reworded.add(reading.source)
        # What was withdrawn from a reading without memtool's notes must show as unread too.
        left = reading.with_marks().without(gone).without_wording(borrowers)
        return render_reading(replace(left, others={}) if is_named or is_cut else left)

    def _is_erased(self, fact: Fact, sources: set[str]) -> bool:
        return any(_name_of(fact, name) in self._facts for name in (*sources, key_of_wording(fact.matter)))

    def _may_have_borrowed(self, fact: Fact, is_mentioned: bool) -> bool:
        """Whether a fact shares a matter with an erased one, or its wording repeats one."""
        wording, matter = fact.wording, key_of_wording(fact.matter)
        if matter in self._wordings.get(matter, ()) or (is_mentioned and self.mentions(wording)):
            return True
        key = key_of_wording(wording)
        words = key.split()
        openings = (" ".join(words[start : start + _LEAST_WORDS]) for start in range(len(words) - _LEAST_WORDS + 1))
        return any(f" {erased} " in f" {key} " for opening in openings for erased in self._wordings.get(opening, ()))
