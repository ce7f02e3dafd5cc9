"""A reading after some of its source's statements have been read, with all that the person decided kept."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from memtool.readings.batches import readable_statements
from memtool.readings.file import CONCLUSIONS, RULE, Fact, Mark, Reading, digest_of, path_of_reading, render_reading
from memtool.readings.placing import placed
from memtool.readings.scopes import scope_name
from memtool.readings.shelf import Shelf, text_of
from memtool.readings.statements import SourceStatement
from memtool.search.entry import Entry
from memtool.search.verbatim import find_quotation, is_edge
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.documents import PERSON

_LONGEST_VETOED = 400


def recorded(shelf: Shelf, source: Entry, new_facts: Mapping[str, list[Fact]], by: str = "") -> Reading:
    """A source's reading with `new_facts`: those that `by` has just read, by their statements' digests.

    Without any, this only drops what no longer stands in the source.
    """
    old, statements = shelf.reading_of(source.path), shelf.statements(source)
    digests = {statement.digest for statement in statements}
    places = {id(fact): statement for fact, statement in placed(old, statements)}
    by = by if new_facts else old.by
    facts, marks, vetoes = list[Fact](), set[Mark](), old.vetoes
    for fact in old.facts:
        statement, reader = places.get(id(fact)), old.reader_of(fact)
        if reader == PERSON:
            facts.append(fact)
        elif statement and (statement.digest not in new_facts or _outlasts(fact, statement, old, new_facts)):
            facts.append(replace(fact, line=statement.line, by="" if reader == by else reader))
            marks.add(fact.mark_in(statement.digest))
    persons, seals = [fact for fact in facts if old.reader_of(fact) == PERSON], {fact.seal for fact in old.facts}
    for statement in (statement for statement in statements if statement.digest in new_facts):
        quotes = (fact.quote for fact in persons if places.get(id(fact)) is statement)
        taken = [match.span() for quote in quotes if (match := find_quotation(quote, statement.standing))]
        for veto, span in list(_vetoed_in(statement, vetoes, digests)):
            vetoes = vetoes - {veto} | {veto._replace(statement=statement.digest)}
            taken.append(span)
        for fact in {fact.seal: fact for fact in new_facts[statement.digest]}.values():
            if fact.seal in seals or not _overlaps(fact, statement, taken):
                facts.append(fact)
                marks.add(fact.mark_in(statement.digest))
    was_whole = old.is_bare and source.path in shelf.by_source and not shelf.is_unread(source)
    read = (digests if was_whole else old.read & digests) | new_facts.keys()
    is_whole = all(statement.digest in read for statement in readable_statements(shelf, source))
    return replace(
        old,
        by=by,
        facts=tuple(sorted(facts, key=lambda fact: fact.line)),
        scope=old.scope or scope_name(source, shelf.catalog.settings),
        machine=shelf.store.machine_id() if new_facts else old.machine,
        text=text_of(source) if is_whole else "",
        read=frozenset(read),
        found=frozenset(marks | vetoes),
        named=old.matters.union(fact.matter_digest for fact in facts) - {""},
    )


def _outlasts(fact: Fact, statement: SourceStatement, old: Reading, new_facts: Mapping[str, list[Fact]]) -> bool:
    """Whether it is a rule that an agent took down in passing, and the session's reader has nothing better."""
    if fact.kind != RULE or fact.borrowed or not statement.turn or statement.digest in old.read:
        return False
    return not any(new.kind in CONCLUSIONS for new in new_facts[statement.digest])


def _vetoed_in(
    statement: SourceStatement, vetoes: set[Mark], digests: set[str]
) -> Iterator[tuple[Mark, tuple[int, int]]]:
    """The vetoes of this statement, or of one that has been edited since, with the words that each is about."""
    open_vetoes = [veto for veto in vetoes if veto.statement == statement.digest or veto.statement not in digests]
    if not open_vetoes:
        return
    edges = [place for place in range(len(statement.standing) + 1) if is_edge(statement.standing, place)]
    spans = ((start, end) for start in edges for end in edges if 0 < end - start <= _LONGEST_VETOED)
    for start, end in spans:
        quote = digest_of(statement.standing[start:end])
        yield from ((veto, (start, end)) for veto in open_vetoes if veto.quote == quote)


def _overlaps(fact: Fact, statement: SourceStatement, spans: list[tuple[int, int]]) -> bool:
    match = find_quotation(fact.quote, statement.standing)
    return bool(match and any(start < match.end() and match.start() < end for start, end in spans))


def changes_for(shelf: Shelf, reading: Reading) -> list[Change]:
    """What saves a reading under its source's present name. To be called inside a transaction."""
    path, entry = path_of_reading(reading.source), shelf.by_source.get(reading.source)
    if entry and entry.path == path and shelf.reading(entry) == reading:
        return []
    saved = Change(path, journal.on_disk(shelf.store, path), render_reading(reading))
    if entry and entry.path != path:
        return [Change(entry.path, journal.on_disk(shelf.store, entry.path), None), saved]
    return [saved]
