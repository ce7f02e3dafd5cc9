"""The connected agent as the reader, batch by batch. It is given what the drafter would be, and checked alike."""

from memtool.errors import MemtoolError, count
from memtool.readings import batches, taking, task
from memtool.readings.batches import Batch
from memtool.readings.following import follow_sources
from memtool.readings.known import KnownMatters
from memtool.readings.shelf import Shelf, shelf_of
from memtool.readings.taking import Taken
from memtool.search.index import Index
from memtool.store.reader import Reader
from memtool.text import quote

_DONE = "memtool has nothing unread here. Tell the person so."
_HOW = """\
Do not put that JSON in your answer. Call memtool's `propose` with kind "reading", refs ["{name}"], the JSON as text, \
and why "read". Use nothing that you know from elsewhere. Its reply holds the next batch; go on until none is left \
({left} now).
"""


def next_batch(index: Index, reader: Reader) -> str:
    """The task and the text of the newest unread batch that this agent may see."""
    follow_sources(index, will_read=True)
    shelf = shelf_of(index)
    batch, left = _newest(shelf, reader)
    if not batch:
        return _DONE
    text = task.text_of(shelf, batch, KnownMatters(index, shelf, batch.reader).near_batch(batch))
    how = _HOW.format(name=batch.name, left=count(left, "source"))
    return "\n".join([task.instructions_for(batch), how, quote.NOTICE, quote.quoted(text)])


def take_reply(index: Index, reader: Reader, name: str, reply: str) -> str:
    """What came of an agent's reply to the batch of that name, and then the next batch."""
    shelf = shelf_of(index)
    batch, _ = _newest(shelf, reader)
    if not batch or batch.name != name:
        hint = "The same call without refs gives the present batch."
        raise MemtoolError("changed", f"{name!r} is not the batch that is to be read now. Nothing was saved.", hint)
    known, taken = KnownMatters(index, shelf, batch.reader), Taken()
    facts = taking.checked_facts(shelf, batch, known, reply, taken)
    taking.commit(index, batch, facts, set(known.near_batch(batch)), reader.actor, taken)
    return "\n".join([f"Kept {count(taken.facts, 'fact')}.", *taken.remarks, "", next_batch(index, reader)])


def _newest(shelf: Shelf, reader: Reader) -> tuple[Batch | None, int]:
    """The newest unread batch that an agent may see, and how many of its sources are unread."""

    def reader_for(project: str | None) -> Reader | None:
        return reader if project is None or project == (reader.project or "").casefold() else None

    sources = [source for source in batches.unread_sources(shelf, reader_for) if shelf.catalog.sees(reader, source)]
    sources = batches.committed(shelf, sources)
    return next(batches.batches(shelf, sources, reader_for, batches.BATCH_TOKENS), None), len(sources)
