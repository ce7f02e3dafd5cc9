"""Finding the statement that each fact of a reading rests on. A fact that finds none is void."""

from collections.abc import Iterator

from memtool.readings.file import Fact, Reading, digest_of
from memtool.readings.statements import SourceStatement
from memtool.search.verbatim import find_quotation


def placed(reading: Reading, statements: list[SourceStatement]) -> Iterator[tuple[Fact, SourceStatement]]:
    """Each fact that still stands, with its statement."""
    by_digest = {statement.digest: statement for statement in statements}
    for fact in reading.facts:
        quote = digest_of(fact.quote)
        marks = [mark for mark in reading.found if mark.quote == quote]
        marks = [mark for mark in marks if mark.seal == fact.seal] or marks
        candidates = [by_digest[mark.statement] for mark in marks if mark.statement in by_digest]
        if not candidates:
            # Its statement was edited, and may not have been read again. In any other the words mean something else.
            candidates = [statement for statement in statements if not marks or statement.digest not in reading.read]
        holders = (statement for statement in candidates if find_quotation(fact.quote, statement.standing))
        if statement := min(holders, key=lambda holder: (abs(holder.line - fact.line), holder.line), default=None):
            yield fact, statement
