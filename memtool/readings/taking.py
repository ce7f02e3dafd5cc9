"""Taking in a model's reply to a batch: each fact is checked, and what passes is committed."""

import textwrap
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from memtool.errors import count
from memtool.readings import batches, task
from memtool.readings.batches import Batch
from memtool.readings.check import Rejected, checked
from memtool.readings.file import SUMMARY, Fact
from memtool.readings.known import KnownMatters
from memtool.readings.matters import Matters
from memtool.readings.recording import changes_for, recorded
from memtool.readings.scopes import scope_name
from memtool.readings.shelf import Shelf, shelf_of
from memtool.readings.statements import SourceStatement
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.verbatim import find_quotation
from memtool.store.operations import READ, Operation
from memtool.store.transaction import transaction
from memtool.text.secrets import redact

_LONGEST_YES = 80
FactsByStatement: TypeAlias = dict[tuple[str, str], list[Fact]]
"""The checked facts of each statement that was read, by its source's path and its digest."""


@dataclass
class Taken:
    """What some reading has come to."""

    sources: set[str] = field(default_factory=set)
    facts: int = 0
    dropped: Counter[str] = field(default_factory=Counter)
    """How many facts failed the check, for each reason."""
    missing: list[str] = field(default_factory=list)

    @property
    def remarks(self) -> list[str]:
        drops = (f"Dropped {count(number, 'fact')} of the model's: {why}." for why, number in self.dropped.items())
        return list(dict.fromkeys([*drops, *self.missing]))


def checked_facts(shelf: Shelf, batch: Batch, known: KnownMatters, reply: str, taken: Taken) -> FactsByStatement:
    """The facts of a reply that pass the check. Raises MemtoolError if the reply as a whole is of no use."""
    by_statement: FactsByStatement = {(source.path, statement.digest): [] for source, statement in batch.items}
    new_answers: dict[str, list[str]] = {}

    def answers_to(key: str) -> list[str]:
        return [*new_answers.get(key, ()), *known.answers(key)]

    for number, yes, claim in task.facts_in(reply):
        named = batch.items[max(number - 1, 0) : number]
        if claim.kind in SUMMARY:
            # It is of the whole session, so it stands at the end, and goes when that does.
            named = batch.items[-1:]
            claim = replace(claim, quote=" ".join(named[0][1].standing.split()[:3]))
        elif not (named and find_quotation(claim.quote, named[0][1].standing)):
            # A model that miscounts is taken at its quotation, where only one statement has that.
            named = [item for item in batch.items if find_quotation(claim.quote, item[1].standing)]
        try:
            if len(named) != 1:
                raise Rejected("the quotation is not in the statement")
            source, statement = named[0]
            text = " ".join(other.standing for other in shelf.statements(source))
            claim = replace(claim, agreed=_agreement(batch, source, statement, yes))
            fact = checked(claim, statement, text, answers_to, source.facts_of("touched"))
        except Rejected as rejection:
            taken.dropped[str(rejection)] += 1
            continue
        by_statement[source.path, statement.digest].append(fact)
        if fact.matter_key:
            new_answers.setdefault(fact.matter_key, []).append(f"{fact.quote} {fact.says}")
    return by_statement


def _agreement(batch: Batch, source: Entry, proposal: SourceStatement, number: int) -> str:
    """The words of a line, provided that the person said them after an agent's proposal, in the same session."""
    for its_source, yes in batch.items[max(number - 1, 0) : number]:
        if its_source is source and proposal.agent and not yes.agent and yes.line > proposal.line:
            return textwrap.shorten(redact(yes.standing), _LONGEST_YES, placeholder="")
    return ""


def commit(index: Index, batch: Batch, read: FactsByStatement, shown: set[str], by: str, taken: Taken) -> None:
    """Commit a batch's facts. Where the vault has changed while the model read, the text stays unread."""
    with transaction(index.store) as current:
        shelf = shelf_of(index)
        sources = still_open(shelf, batch)
        matters = Matters(shelf, batch.reader)
        used = shown & {fact.matter_key for facts in read.values() for fact in facts}
        withdrawn = {key for key in used if not matters.answers(key)}
        withdrawn |= {fact.matter_key for (path, _), facts in read.items() if path not in sources for fact in facts}
        withdrawn.discard("")
        changes = []
        for source in sources.values():
            digests = {statement.digest for statement in batches.unread_statements(shelf, source)}
            of_source = {
                digest: facts
                for (path, digest), facts in read.items()
                if path == source.path and digest in digests and not any(fact.matter_key in withdrawn for fact in facts)
            }
            if of_source:
                changes += changes_for(shelf, recorded(shelf, source, of_source, by))
                taken.sources.add(source.path)
                taken.facts += sum(map(len, of_source.values()))
        if changes:
            operation = Operation(READ, by, f"Read {count(len(changes), 'source')}")
            taken.missing += current.apply(operation, changes).missing


def still_open(shelf: Shelf, batch: Batch) -> dict[str, Entry]:
    """Those of a batch's sources that its reader may still be given, as they are now."""
    catalog, allowed = shelf.catalog, []
    for path in dict.fromkeys(source.path for source, _ in batch.items):
        source = catalog.entries.get(path)
        if not source or shelf.has_broken_reading(source):
            continue
        if scope_name(source, catalog.settings) == batch.scope and catalog.sees(batch.reader, source):
            allowed.append(source)
    return {source.path: source for source in batches.committed(shelf, allowed)}
