"""A pass of the drafter over what is unread. Each batch is committed, so it can stop at any point and go on later."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from memtool.errors import MemtoolError, count
from memtool.machine.state import read_disposable, write_json
from memtool.readings import batches, drafter, taking, task
from memtool.readings.batches import Batch
from memtool.readings.file import digest_of
from memtool.readings.following import follow_sources
from memtool.readings.known import KnownMatters
from memtool.readings.results import Read, Unread
from memtool.readings.shelf import Shelf, shelf_of
from memtool.readings.since import written_since
from memtool.readings.taking import FactsByStatement, Taken
from memtool.readings.upkeep import index_facts
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.store.store import Store

READING = "The drafter reads"
_NO_READER = "No drafter may read here, so no facts were looked for; see `memtool drafter --help`."
_FAILURES = "unanswered.json"
_MOST_HALVINGS = 6


@dataclass(frozen=True)
class Asking:
    """Why a pass runs, which says how much it may read."""

    unasked: bool = False
    everything: bool = False
    """For one that was asked for: beyond the daily cap. For another: the backlog too, if the person has allowed it."""
    must_stop: Callable[[], bool] = lambda: False


def unread(index: Index) -> Unread:
    """What the drafter may read, and has not."""
    shelf = shelf_of(index)
    return batches.estimate(shelf, batches.not_ignored(shelf, _unread_sources(shelf)))


def _unread_sources(shelf: Shelf) -> list[Entry]:
    sources = batches.unread_sources(shelf, partial(drafter.reader_for, shelf.store))
    reads_logs = drafter.drafter_of(shelf.store).lessons
    return [source for source in sources if reads_logs or source.kind != "session"]


def read_unread(index: Index, asking: Asking) -> Read:
    """Have the drafter read. Its failure ends the pass, and is told in the result. For use inside `Index.run`."""
    store = index.store
    will_read = drafter.may_read_unasked(store) if asking.unasked else drafter.drafter_of(store).reads
    if not will_read and asking.unasked:
        return Read()
    no_reader = [] if will_read else [_NO_READER]
    if not will_read and not index.catalog().disk.found.readings:
        return Read(missing=no_reader)
    with store.locked_if_free("reading.lock") as is_free:
        if not is_free:
            return Read(missing=["The drafter is reading already, for another command."])
        taken = Taken(missing=follow_sources(index, will_read))
        failure = _Pass(index, asking, taken).run() if will_read else ""
    left = unread(index).sources if will_read else 0
    remarks = [*no_reader, *taken.remarks]
    if failure:
        remarks.append(f"{count(left, 'source')} left unread. {failure}")
    return Read(len(taken.sources), taken.facts, taken.dropped.total(), left, bool(failure), remarks)


class _Pass:
    def __init__(self, index: Index, asking: Asking, taken: Taken) -> None:
        self.index, self.store, self.asking, self.taken = index, index.store, asking, taken
        self.drafter = drafter.drafter_of(index.store)

    def run(self) -> str:
        """Read batch after batch. Gives the failure that ended the pass, if one did."""
        planned = self._planned()
        for done, batch in enumerate(planned):
            if self.asking.must_stop() or not self._may_afford(batch):
                break
            self._tell(done, len(planned))
            try:
                self._read(batch)
            except MemtoolError as error:
                _note_failure(self.store, batch)
                return str(error)
            self._tell(done + 1, len(planned))
        if self.taken.facts:
            index_facts(self.index)
        return ""

    def _tell(self, done: int, total: int) -> None:
        if self.index.progress:
            self.index.progress(READING, done, total)

    def _may_afford(self, batch: Batch) -> bool:
        if not self.asking.unasked:
            return True
        return drafter.may_read_unasked(self.store) and batch.tokens * batches.COST <= drafter.tokens_left(self.store)

    def _planned(self) -> list[Batch]:
        """The batches to read. Text that the drafter has failed on comes last, in ever smaller ones."""
        shelf = shelf_of(self.index)
        sources = _unread_sources(shelf)
        if self.asking.unasked and not (self.asking.everything and self.drafter.backlog):
            new = written_since(self.store, self.drafter.since) if self.drafter.since else set()
            sources = [source for source in sources if source.path in new]
        sources = batches.committed(shelf, sources)
        tokens = drafter.tokens_left(self.store) if self.asking.unasked else self.drafter.cap
        room = math.inf if self.asking.everything and not self.asking.unasked else tokens / batches.COST
        failures, planned = read_disposable(self.store.cache / _FAILURES), list[Batch]()
        times = {source.path: min(failures.get(_name_of(source), 0), _MOST_HALVINGS) for source in sources}
        for failed in sorted(set(times.values())):
            alike = [source for source in sources if times[source.path] == failed]
            size = batches.BATCH_TOKENS >> max(failed - 1, 0)
            left = room - sum(batch.tokens for batch in planned)
            planned += batches.batches(shelf, alike, partial(drafter.reader_for, self.store), left, size)
        return planned

    def _read(self, batch: Batch) -> None:
        shelf = shelf_of(self.index)
        sources = taking.still_open(shelf, batch)
        rows = {path: source.row for path, source in sources.items()}
        items = [(source, statement) for source, statement in batch.items if rows.get(source.path) == source.row]
        if not items:
            return
        batch, known = replace(batch, items=items), KnownMatters(self.index, shelf, batch.reader)
        shown = known.near_batch(batch)
        facts = self._ask(shelf, batch, known, shown)
        doubted, further = _doubted(batch, known, shown, facts)
        try:
            if doubted.items and self._may_afford(doubted):
                facts |= self._ask(shelf, doubted, known, further)
        finally:
            taking.commit(self.index, batch, facts, {*shown, *further}, self.drafter.name, self.taken)

    def _ask(self, shelf: Shelf, batch: Batch, known: KnownMatters, shown: dict[str, str]) -> FactsByStatement:
        text = task.text_of(shelf, batch, shown)
        reply = drafter.ask(self.store, task.instructions_for(batch), text, unasked=self.asking.unasked)
        with drafter.judging_reply(self.store):
            return taking.checked_facts(shelf, batch, known, reply, self.taken)


def _doubted(
    batch: Batch, known: KnownMatters, shown: dict[str, str], read: FactsByStatement
) -> tuple[Batch, dict[str, str]]:
    """The statements whose new matter is near a known one that the model was not shown, and the matters to show."""
    items, keys, near = [], list[str](), dict[str, list[str]]()
    for source, statement in batch.items:
        facts = [fact for fact in read[source.path, statement.digest] if fact.matter_key]
        for fact in facts:
            if fact.matter_key not in near:
                is_known = bool(known.answers(fact.matter_key))
                near[fact.matter_key] = [] if is_known else known.near_name(f"{fact.matter}\n{fact.searched_answer}")
        if any(set(near[fact.matter_key]) - shown.keys() for fact in facts):
            items.append((source, statement))
            keys += (key for fact in facts for key in (fact.matter_key, *near[fact.matter_key]))
    return replace(batch, items=items), known.lines(keys)


def _name_of(source: Entry) -> str:
    return digest_of(source.path, source.version)


def _note_failure(store: Store, batch: Batch) -> None:
    failures = read_disposable(store.cache / _FAILURES)
    names = {_name_of(source) for source, _ in batch.items}
    write_json(store.cache / _FAILURES, failures | {name: failures.get(name, 0) + 1 for name in names}, durable=False)
