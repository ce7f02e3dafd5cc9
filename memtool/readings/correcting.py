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
    """A source's reading without a fact, or with its correction. Its mark stays, so no model brings it back."""
    reading = shelf.reading_of(source.path)
    if reading.is_bare:
        reading = recorded(shelf, source, {})
        # A reading by hand counts as made while every agent could read its source.
        if reading.scope == PRIVATE:
            reading = replace(reading, scope=GENERAL)
    twins = [other for other in reading.facts if other.seal == fact.seal]
    decided = min(twins, key=lambda other: abs(other.line - fact.line))
    facts = (corrected if other is decided else other for other in reading.facts)
    return replace(reading, facts=tuple(filter(None, facts)), found=reading.found | {fact.mark_in(statement.digest)})


def as_the_persons(shelf: Shelf, source: Entry, fact: Fact) -> Reading:
    """A source's reading without the mark of a fact. That makes it the person's, and no model replaces it."""
    reading = shelf.reading_of(source.path).with_marks()
    return replace(reading, found=frozenset(mark for mark in reading.found if mark.seal != fact.seal))


def with_matter_renamed(reading: Reading, key: str, name: str) -> Reading:
    """The reading with a matter renamed. The marks follow, so the facts stay those of whoever gave them."""
    renamed = {fact.seal: replace(fact, matter=name).seal for fact in reading.facts if fact.matter_key == key}
    return replace(
        reading,
        facts=tuple(replace(fact, matter=name) if fact.matter_key == key else fact for fact in reading.facts),
        found=frozenset(mark._replace(seal=renamed.get(mark.seal, mark.seal)) for mark in reading.found),
    )
