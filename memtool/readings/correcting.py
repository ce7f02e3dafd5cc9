"""A reading after the person has vetoed or corrected one of its facts, or has joined two matters."""

from dataclasses import replace

from memtool.readings.file import GENERAL, PRIVATE, Fact, Reading
from memtool.readings.recording import recorded
from memtool.readings.shelf import Shelf
from memtool.readings.statements import SourceStatement
from memtool.search.entry import Entry


def with_decision(
    shelf: Shelf, source: Entry, fact: Fact, statement: SourceStatement, corrected: Fact | None
) -> Reading:
    """Without the fact, or with its correction. Its mark stays, which keeps a model from bringing it back."""
    reading = shelf.reading_of(source.path)
    if reading.is_bare:
        reading = recorded(shelf, source, {})
        # A reading by hand counts as made while every agent could read its source.
        reading = replace(reading, scope=GENERAL) if reading.scope == PRIVATE else reading
    twins = [other for other in reading.facts if other.seal == fact.seal]
    decided = min(twins, key=lambda other: abs(other.line - fact.line))
    facts = (corrected if other is decided else other for other in reading.facts)
    return replace(reading, facts=tuple(filter(None, facts)), found=reading.found | {fact.mark_in(statement.digest)})


def as_the_persons(shelf: Shelf, source: Entry, fact: Fact) -> Reading:
    """With a fact that the person has reviewed. Without its mark it is theirs, and no model replaces it."""
    reading = shelf.reading_of(source.path).with_marks()
    return replace(reading, found=frozenset(mark for mark in reading.found if mark.seal != fact.seal))


def with_matter_renamed(reading: Reading, key: str, name: str) -> Reading:
    """The facts stay those of whoever gave them, so their marks follow."""
    renamed = {fact.seal: replace(fact, matter=name).seal for fact in reading.facts if fact.matter_key == key}
    return replace(
        reading,
        facts=tuple(replace(fact, matter=name) if fact.matter_key == key else fact for fact in reading.facts),
        found=frozenset(mark._replace(seal=renamed.get(mark.seal, mark.seal)) for mark in reading.found),
    )
