"""A pass: rereading the topics that have moved, and offering what it cannot decide."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from memtool.errors import MemtoolError, count, some
from memtool.inbox import proposals
from memtool.inbox.findings import MEMTOOL, Finding
from memtool.inbox.inbox import Inbox, pending_paths
from memtool.ledgers import answers, cursors, new_topics, render
from memtool.ledgers.book import Book, digest
from memtool.ledgers.cursors import Cursor
from memtool.ledgers.doubts import questions
from memtool.ledgers.refresh import Reading, books, entry_fingerprint, gather
from memtool.ledgers.rows import DOUBTFUL
from memtool.readings.results import Read
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.served_ledgers import Ledger, LedgerEntry
from memtool.store.journal import Change
from memtool.store.operations import DERIVING, Operation
from memtool.store.reader import Reader
from memtool.store.transaction import Receipt, transaction

_MOST_DOUBTS = 10


@dataclass(frozen=True, kw_only=True)
class Consolidated(Receipt):
    ran: bool = True
    """False when a pass was not due, or gave way to the person."""
    read: int = 0
    """Notes that were new to some ledger."""
    updated: list[str] = field(default_factory=list)
    ledgers: list[Ledger] = field(default_factory=list)
    totals: dict[str, dict[str, Decimal]] = field(default_factory=dict)
    """By topic."""
    entries: list[LedgerEntry] = field(default_factory=list)
    doubtful: list[LedgerEntry] = field(default_factory=list)
    proposals: int = 0
    """Doubtful entries and noticed topics that are in the inbox now."""
    lessons: list[str] = field(default_factory=list)
    """The ids of the lessons that the drafter has put there."""
    readings: Read = field(default_factory=Read)
    """What the drafter has read."""


def state_of(reading: Reading, book: Book) -> str:
    superseded = reading.catalog.successors().keys() & book.listed.keys()
    rejected = [row.key for row in book.rows if reading.refusals.rejected("entry", (entry_fingerprint(book, row.key),))]
    return digest(book.document.version, sorted(superseded), rejected)


def _to_read(reading: Reading, book: Book, enough: int) -> list[Entry] | None:
    """`None` for a topic that has not moved."""
    catalog, cursor = reading.catalog, cursors.cursor_of(reading.catalog, book)
    if cursor.lacked_model and catalog.settings.model and reading.index.search().has_model():
        cursor = Cursor()
    unread = answers.unread_by(reading, cursor.row)
    sources = [catalog.entries.get(path) for path in book.listed if path != render.BY_HAND]
    is_touched = any(entry is None or entry.row > cursor.row for entry in sources)
    return unread if is_touched or len(unread) >= enough or cursor.state != state_of(reading, book) else None


def reread(reading: Reading, book: Book, unread: Sequence[Entry], missing: list[str]) -> Book:
    """The ledger as it should be. Its cursor is saved here, and counts once the caller has written it."""
    catalog, before = reading.catalog, cursors.cursor_of(reading.catalog, book)
    row, gathered = cursors.newest_row(catalog), gather(reading, book, unread)
    new, failures = render.written(catalog, gathered)
    if failures:
        missing.append(f"{book.path} failed its check, and is not served: {some(failures)}.")
    read = {entry.row for entry in unread}
    is_whole = all(entry.row in read or not reading.is_source(entry) for entry in catalog.entries.values())
    unversioned = gathered.unversioned + (before.unversioned if not is_whole else 0)
    missing += answers.unversioned_note(gathered.unversioned)
    lacked_model = reading.lacked_model or (before.lacked_model and not is_whole)
    proof = cursors.proof_of(catalog, new)
    cursors.save(catalog, book.id, Cursor(row, proof, state_of(reading, new), lacked_model, unversioned))
    return new


def doubts(reading: Reading, book: Book) -> Iterator[Finding]:
    if book.status != "revoked" and any(row.section == DOUBTFUL for row in book.rows):
        yield from questions(book, answers.doubtful_in(reading, book, Reader()), reading.catalog.store.today())


def offer(inbox: Inbox, notice: bool) -> Receipt:
    reading = Reading(inbox.index, download=False)
    known = books(reading.catalog)
    with inbox.index.held():
        found = [each for book in known for each in doubts(reading, book) if each not in reading.refusals]
    found.sort(key=lambda each: -each.value)
    topics = list(new_topics.noticed(reading, known)) if notice else []
    # A doubt's diff follows its ledger. A topic's stays as it is, so offering it again would only lock the vault.
    if not found and _waiting(inbox.index) == {proposals.pending_path(each.id) for each in topics}:
        return Receipt()
    return inbox.offer([*found[:_MOST_DOUBTS], *topics])


def _waiting(index: Index) -> set[str]:
    catalog = index.catalog()
    paths = pending_paths(catalog)
    return {path for path in paths if catalog.entries[path].facts_of("action") in (["entry"], ["ledger"])}


def _reread_all(reading: Reading, enough: int, missing: list[str]) -> tuple[list[Book], list[Change], set[str]]:
    """The ledgers as they should be, the changes that get there, and the notes that were read."""
    known, changes, read = books(reading.catalog), [], set[str]()
    for n, book in enumerate(known):
        missing += map(str, book.faults)
        if book.status == "revoked" or book.faults or (unread := _to_read(reading, book, enough)) is None:
            continue
        read.update(entry.path for entry in unread)
        try:
            known[n] = reread(reading, book, unread, missing)
        except MemtoolError as error:
            missing.append(f"{book.path} could not be brought up to date. {error}")
        if known[n].document.data != book.document.data:
            changes.append(Change(book.path, book.document.data, known[n].document.data))
    return known, changes, read


def _inbox_is_behind(index: Index, known: list[Book], has_changed: bool) -> bool:
    if any(row.section == DOUBTFUL for book in known for row in book.rows):
        return has_changed or not _waiting(index)
    return has_changed and bool(_waiting(index))


def consolidate(
    inbox: Inbox, enough: int = 1, pause: Callable[[int, int], None] | None = None, notice: bool = True
) -> Consolidated:
    """A topic is reread once `enough` new notes have passed its cursor, or at once if it or a source has changed.

    The vault is locked only to write. If a ledger is edited meanwhile, the write is refused and nothing is lost.
    """
    index = inbox.index
    reading, missing = Reading(index, download=pause is None, pause=pause or progress_of(index)), list[str]()
    with index.held():
        known, changes, read = _reread_all(reading, enough, missing)
        unread = new_topics.unread(reading) if notice else []
        if has_news := len(unread) >= enough:
            read.update(entry.path for entry in unread)
            has_news = new_topics.read(reading, unread)
    receipt, paths = Receipt(), [change.path for change in changes]
    if changes:
        with transaction(index.store) as current:
            operation = Operation(DERIVING, MEMTOOL, f"Bring {count(len(paths), 'ledger')} up to date")
            receipt = current.apply(operation, changes)
    if has_news or _inbox_is_behind(index, known, bool(changes)):
        offered = offer(inbox, notice)
        receipt = replace(receipt if changes else offered, missing=receipt.missing + offered.missing)
    ledgers = [answers.ledger_of(book, book.rows) for book in known if book.status != "revoked"]
    return Consolidated(
        commit=receipt.commit,
        operation=receipt.operation,
        missing=list(dict.fromkeys([*reading.missing, *missing, *receipt.missing])),
        read=len(read),
        updated=paths,
        ledgers=ledgers,
        totals={each.topic: each.totals for each in ledgers},
        entries=[entry for each in ledgers for entry in each.entries],
        doubtful=[entry for each in ledgers for entry in each.doubtful],
        proposals=len(_waiting(index)),
    )


def progress_of(index: Index) -> Callable[[int, int], None]:
    return lambda done, total: (
        index.progress("Reading for ledgers", done, total) if index.progress and total > 1000 else None
    )
