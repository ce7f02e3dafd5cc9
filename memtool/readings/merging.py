"""Merging two versions of one reading, statement by statement. Either order of the two gives the same result."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple, TypeVar

from memtool.markdown.yamltext import Value
from memtool.readings.file import GENERAL, NO_TEXT, Fact, Mark, Reading, digest_of, key_of_wording
from memtool.readings.scopes import is_narrower
from memtool.store.documents import PERSON

T = TypeVar("T")


class _Findings(NamedTuple):
    """What a model has made of one statement."""

    is_read: bool
    facts: tuple[Fact, ...]

    @property
    def state(self) -> tuple[bool, int, list[tuple[str, bool]]]:
        """What two versions are compared by; the greater is the better. Lines are left out, since edits move them."""
        return self.is_read, len(self.facts), sorted((fact.seal, not fact.borrowed) for fact in self.facts)

    @property
    def seals(self) -> set[str]:
        return {fact.seal for fact in self.facts}


class _Side:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.vetoes = reading, reading.vetoes
        self.persons = [fact for fact in reading.facts if reading.reader_of(fact) == PERSON]
        self.by_statement = defaultdict[str, list[Fact]](list)
        by_seal = defaultdict[str, list[Fact]](list)
        for fact in reading.facts:
            by_seal[fact.seal].append(replace(fact, by=reading.reader_of(fact)))
        for mark in sorted(reading.found - self.vetoes):
            # Two statements may give the very same fact.
            alike = by_seal[mark.seal]
            self.by_statement[mark.statement].append(alike.pop() if len(alike) > 1 else alike[0])

    def findings(self, statement: str, vetoed: Set[str]) -> _Findings:
        facts = (fact for fact in self.by_statement.get(statement, ()) if fact.seal not in vetoed)
        return _Findings(statement in self.reading.read, tuple(facts))


def merged(base: Reading, ours: Reading, theirs: Reading) -> Reading:
    """The merged reading. `base` is an empty one where both sides began the file."""
    others = dict(sorted((base.others | _added(ours, base) | _added(theirs, base)).items()))
    by = _changed(base.by, ours.by, theirs.by)
    if ours.is_bare and theirs.is_bare:
        return replace(ours, by=by, facts=_in_order(_facts(base.facts, ours.facts, theirs.facts)), others=others)
    old, *sides = (_Side(_with_marks(reading, base)) for reading in (base, ours, theirs))
    vetoes = _members(old.vetoes, *(side.vetoes for side in sides))
    persons, vetoed = _facts(old.persons, *(side.persons for side in sides)), {veto.seal for veto in vetoes}
    for side, other in (sides, sides[::-1]):
        _yield_to_the_person(side, other, old, vetoes - side.vetoes)
    facts, marks, read = list(persons), set(vetoes), set[str]()
    for statement in {statement for side in sides for statement in (*side.reading.read, *side.by_statement)}:
        touched = [any(veto.statement == statement for veto in vetoes - other.vetoes) for other in sides[::-1]]
        of_sides = [side.findings(statement, vetoed) for side in sides]
        findings = _chosen(old.findings(statement, vetoed), of_sides, touched)
        facts += (replace(fact, by="" if fact.by == by else fact.by) for fact in findings.facts)
        marks.update(fact.mark_in(statement) for fact in findings.facts)
        if findings.is_read:
            read.add(statement)
    # A side's `text` says that nothing is unread, which holds only while all that it had read still counts as read.
    readings = (side.reading for side in sides)
    whole = [reading.text for reading in readings if reading.read <= read and reading.text not in ("", NO_TEXT)]
    return Reading(
        source=ours.source,
        by=by,
        facts=_in_order(facts),
        scope=_scope(base.scope, ours.scope, theirs.scope),
        machine=_changed(base.machine, ours.machine, theirs.machine),
        text=_changed(base.text, whole[0], whole[-1]) if whole else NO_TEXT,
        read=frozenset(read),
        found=frozenset(marks),
        named=frozenset(_members(base.matters, ours.matters, theirs.matters)),
        others=others,
    )


def _with_marks(reading: Reading, base: Reading) -> Reading:
    """The reading with marks. A bare one gets the base's, which show what the person has deleted or written."""
    if reading.is_bare and base.facts:
        return replace(base.with_marks(), facts=reading.facts)
    return reading.with_marks()


def _yield_to_the_person(side: _Side, other: _Side, base: _Side, new_vetoes: Set[Mark]) -> None:
    """Drop the facts that a side has newly found where the person has meanwhile decided on the other side."""
    # The statement of such a veto has been edited on this side, and so goes by another digest here.
    adrift = {veto for veto in new_vetoes if veto.statement not in side.reading.read}
    seals, quotes = {veto.seal for veto in adrift}, {veto.quote for veto in adrift}
    decided = [fact for fact in base.reading.facts if fact.seal in seals]
    persons_here = {fact.seal for fact in side.persons}
    decided += (fact for fact in other.persons if fact.seal not in persons_here)
    on_other_side = {fact.seal for fact in other.reading.facts}

    def is_overruled(fact: Fact) -> bool:
        return digest_of(fact.quote) in quotes or any(_overlap(fact, decision) for decision in decided)

    for facts in side.by_statement.values():
        facts[:] = [fact for fact in facts if fact.seal in on_other_side or not is_overruled(fact)]


def _overlap(one: Fact, other: Fact) -> bool:
    """Whether one quotation holds the other, or they share a word and their matter. The source is not at hand."""
    first, second = (key_of_wording(fact.quote) for fact in (one, other))
    shares_words = not set(first.split()).isdisjoint(second.split())
    is_same_matter = bool(one.matter_key) and one.matter_key == other.matter_key
    return f" {first} " in f" {second} " or f" {second} " in f" {first} " or (shares_words and is_same_matter)


def _chosen(base: _Findings, sides: list[_Findings], touched: list[bool]) -> _Findings:
    """The findings that a statement keeps.

    `touched` says for each side whether the person has vetoed something there that the other does not know of.
    """
    if sides[0].seals == sides[1].seals or not any(touched):
        changed = [side for side in sides if side.state != base.state] or sides
        return max(changed, key=lambda side: (side.state, [(fact.by, fact.line, fact.asked) for fact in side.facts]))
    persons, other = sides if touched[0] else sides[::-1]
    if not all(touched) and (other.state == base.state or not (base.is_read or base.facts)):
        return persons
    # Only the source can tell which of these facts lie in the vetoed words, so the statement is read again.
    borrowed = {fact.seal for side in sides for fact in side.facts if fact.borrowed}
    first, second = sorted(sides, key=lambda side: side.state)
    shared = (fact for fact in first.facts if fact.seal in second.seals)
    return _Findings(False, tuple(replace(fact, borrowed=fact.seal in borrowed) for fact in shared))


def _members(base: Set[T], ours: Set[T], theirs: Set[T]) -> set[T]:
    """What both have kept, and what either has added."""
    return {member for member in (*ours, *theirs) if member not in base or (member in ours and member in theirs)}


def _facts(base: Sequence[Fact], ours: Sequence[Fact], theirs: Sequence[Fact]) -> list[Fact]:
    """The facts that both have kept or either has added, each in the form that a side has changed it to."""
    seals = _members(*({fact.seal for fact in facts} for facts in (base, ours, theirs)))
    was_borrowed = {fact.seal: fact.borrowed for fact in base}
    forms = sorted((*ours, *theirs), key=lambda fact: (fact.borrowed != was_borrowed.get(fact.seal, False), fact.line))
    return list({fact.seal: fact for fact in forms if fact.seal in seals}.values())


def _in_order(facts: list[Fact]) -> tuple[Fact, ...]:
    return tuple(sorted(facts, key=lambda fact: (fact.line, fact.seal)))


def _changed(base: str, ours: str, theirs: str) -> str:
    return max({ours, theirs} - {base} or {base})


def _added(reading: Reading, base: Reading) -> dict[str, Value]:
    return {key: value for key, value in reading.others.items() if base.others.get(key) != value}


def _scope(base: str, ours: str, theirs: str) -> str:
    """The merged scope. Of two that differ it is the wider: the next pass then finds the source narrowed."""
    scopes = {ours, theirs} - {base} or {base}
    wider = (scope for scope in sorted(scopes) if not any(is_narrower(scope, other) for other in scopes))
    return next(wider, GENERAL)
