"""Finishing the index of the readings, and checking their files."""

import time
from collections.abc import Iterator
from contextlib import suppress

from memtool.errors import MemtoolError, Problem, Unreadable
from memtool.machine import files
from memtool.readings.file import parse_reading
from memtool.readings.statements import statements_of
from memtool.search.index import Index
from memtool.search.verbatim import find_quotation
from memtool.store.documents import PERSON, Document
from memtool.store.reader import Reader
from memtool.store.store import Store

_AT_ONCE = 50


def index_facts(index: Index, deadline: float | None = None) -> bool:
    """Ground and embed the facts that still wait. Gives whether the deadline has left some."""
    from memtool.readings.finding import table_of
    from memtool.readings.grounds import sources_without_grounds, store_grounds
    from memtool.readings.matters import Matters
    from memtool.readings.shelf import shelf_of

    shelf = shelf_of(index, deadline)
    # Here, so that no hook has to go through history for it.
    with suppress(MemtoolError):
        shelf.deleted()
    matters, sources = Matters(shelf, Reader()), sources_without_grounds(shelf)
    for start in range(0, len(sources), _AT_ONCE):
        store_grounds(shelf, [(source, matters.grounds(source)) for source in sources[start : start + _AT_ONCE]])
        if deadline and time.monotonic() > deadline:
            return True
    of_notes = index.search(deadline).meanings([], download=False) if shelf.generation else None
    lacks_vectors = of_notes and table_of(index, shelf).embed(of_notes, deadline, index.progress)
    return bool(lacks_vectors or shelf.behind)


def check_readings(store: Store, documents: list[Document]) -> Iterator[Problem]:
    """The readings that cannot be used, and the person's own facts whose quotation does not stand."""
    sources = {document.path: document for document in documents}
    for path in files.readings_in(store.root):
        try:
            reading = parse_reading(path, store.read_bytes(path))
        except Unreadable as error:
            yield Problem(path, 1, f"none of its facts is served: {error.reason}", error.repair, "damage")
            continue
        by_hand = [fact for fact in reading.facts if reading.is_bare or reading.reader_of(fact) == PERSON]
        source = sources.get(reading.source)
        if by_hand and source:
            statements = statements_of(source, 0)
            for fact in by_hand:
                if not any(find_quotation(fact.quote, statement.standing) for statement in statements):
                    message = f"{fact.quote!r} stands in no statement of {source.path}, so that fact is not served"
                    yield Problem(path, 1, message, "Copy the words from one sentence, or delete the fact.")
