"""A pass: the drafter sorts what is new, the ledgers' files are brought up to date, and new topics are offered."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from memtool.errors import MemtoolError, count
from memtool.inbox import proposals
from memtool.inbox.findings import MEMTOOL
from memtool.inbox.inbox import Inbox, pending_paths
from memtool.ledgers import answers, new_topics, render
from memtool.ledgers.book import Book, book_at, books
from memtool.ledgers.reckoning import reckoning_of
from memtool.ledgers.sorting import Sorting
from memtool.ledgers.stock import Pause, Stock
from memtool.readings.drafter import drafter_of
from memtool.readings.results import Read
from memtool.search.index import Index
from memtool.search.served_ledgers import Ledger
from memtool.store.change import Change
from memtool.store.operations import DERIVING, Operation
from memtool.store.reader import Reader
from memtool.store.transaction import Receipt, transaction

_NOTICING = "noticing"


@dataclass(frozen=True, kw_only=True)
class Consolidated(Receipt):
    ran: bool = True
    """False when a pass was not due, or gave way to the person."""
    read: int = 0
    """Notes that were new to some ledger."""
    updated: list[str] = field(default_factory=list)
    ledgers: list[Ledger] = field(default_factory=list)
    proposals: int = 0
    """Noticed topics that are in the inbox now."""
    readings: Read = field(default_factory=Read)
    """What the drafter has read."""


def progress_of(index: Index) -> Pause:
    def tell(done: int, total: int) -> None:
        if index.progress and total > 1000:
            index.progress("Looking for amounts", done, total)

    return tell


def _cursor(stock: Stock, name: str) -> tuple[int, int, str]:
    """The newest source and reading that this machine's last pass saw for a ledger, and the file that it left.

    It only says when an automatic pass is worth making. What has been judged, the ledger's own verdicts say.
    """
    stored = stock.catalog.database.sql.execute("SELECT data FROM marks WHERE name = ?", (name,)).fetchone()
    source, reading, version = json.loads(stored[0]) if stored else (0, 0, "")
    return source, reading, version


def _move_cursor(stock: Stock, name: str, version: str) -> None:
    newest = [max((entry.row for entry in rows.entries.values()), default=0) for rows in (stock.catalog, stock.shelf)]
    cursor = json.dumps([*newest, version])
    stock.catalog.database.sql.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, cursor))


def _new_to(stock: Stock, name: str) -> set[str]:
    """The sources that have changed, or been read, since a cursor."""
    source, reading, _ = _cursor(stock, name)
    read = {path for path, entry in stock.shelf.by_source.items() if entry.row > reading}
    return {entry.path for entry in stock.sources if entry.row > source or entry.path in read}


def _is_touched(stock: Stock, book: Book) -> bool:
    """Whether a ledger, or a source that it quotes, has changed since its cursor."""
    quoted = book.listed.keys() - {render.BY_HAND}
    is_quoted = not quoted.isdisjoint(_new_to(stock, book.id)) or not quoted <= stock.catalog.entries.keys()
    return is_quoted or _cursor(stock, book.id)[2] != book.document.version


def follow_edits(index: Index, pause: Pause) -> None:
    stock = Stock(index, pause)
    derive(index, [book.path for book in books(stock.catalog) if _is_touched(stock, book)], pause)


def derive(index: Index, paths: Sequence[str] | None = None, pause: Pause | None = None) -> Receipt:
    """Bring the files of these ledgers, or of all, level with their sources. No model is asked.

    The vault is locked only to write. If a ledger is edited meanwhile, the write is refused and nothing is lost.
    """
    stock, missing, changes = Stock(index, pause or progress_of(index)), list[str](), []
    with index.frozen():
        for book in (book for book in books(stock.catalog) if paths is None or book.path in paths):
            missing += map(str, book.faults)
            if book.status == "revoked" or book.faults:
                continue
            try:
                new = render.written(reckoning_of(stock, book), missing)
            except MemtoolError as error:
                missing.append(f"{book.path} could not be brought up to date. {error}")
                continue
            if new.document.data != book.document.data:
                changes.append(Change(book.path, book.document.data, new.document.data))
    if not changes:
        return Receipt(missing=missing)
    operation = Operation(DERIVING, MEMTOOL, f"Bring {count(len(changes), 'ledger')} up to date")
    with transaction(index.store) as current:
        receipt = current.apply(operation, changes)
    return replace(receipt, missing=missing + receipt.missing)


def fill_as_asked(index: Index, paths: Sequence[str]) -> Receipt:
    """`fill` for a command of the person's, with the drafter if it may read."""
    may_sort = drafter_of(index.store).reads
    return fill(index, paths, Sorting(index, progress_of(index), unasked=False) if may_sort else None)


def fill(index: Index, paths: Sequence[str], sorting: Sorting | None, pause: Pause | None = None) -> Receipt:
    """Have the drafter sort for these ledgers, if there is a `sorting`, and bring their files up to date."""
    if sorting:
        for path in paths:
            sorting.sort(path)
    receipt = derive(index, paths, pause)
    if sorting and sorting.missing:
        # The cursors stay, so what a failure or the cap has left is due again at the next pass.
        return replace(receipt, missing=[*sorting.missing, *receipt.missing])
    stock = Stock(index)
    for book in books(stock.catalog):
        if book.path in paths:
            _move_cursor(stock, book.id, book.document.version)
    return receipt


def _waiting(index: Index, kind: str = "ledger") -> set[str]:
    catalog = index.catalog()
    return {path for path in pending_paths(catalog) if catalog.entries[path].facts_of("action") == [kind]}


def consolidate(inbox: Inbox, enough: int = 0, pause: Pause | None = None) -> Consolidated:
    """Make a pass. With `enough` it is an automatic one, which takes up a topic once that many notes are new."""
    index, pause = inbox.index, pause or progress_of(inbox.index)
    stock, drafter = Stock(index, pause), drafter_of(index.store)
    active = [book for book in books(stock.catalog) if book.status != "revoked"]
    due = [book for book in active if len(_new_to(stock, book.id)) >= enough or _is_touched(stock, book)]
    read = {path for book in due for path in _new_to(stock, book.id)}
    may_sort = drafter.reads and (drafter.background or not enough)
    sorting = Sorting(index, pause, unasked=bool(enough)) if may_sort else None
    receipt = fill(index, [book.path for book in due], sorting, pause)
    after, missing = Stock(index, pause), list(receipt.missing)
    standing = {book.path: book_at(after.catalog, book.path) for book in active if book.path in after.catalog.entries}
    new = _new_to(after, _NOTICING)
    if len(new) >= max(enough, 1):
        read |= new
        topics = list(new_topics.noticed(after, books(after.catalog)))
        # An offer also clears out the cards on single rows that format 1 had.
        if _waiting(index, "entry") or not _waiting(index) >= {proposals.pending_path(topic.id) for topic in topics}:
            missing += inbox.offer(topics).missing
        _move_cursor(after, _NOTICING, "")
    with index.frozen():
        ledgers = [answers.answer(after, book, Reader()) for book in standing.values()]
    return Consolidated(
        commit=receipt.commit,
        operation=receipt.operation,
        missing=list(dict.fromkeys(missing)),
        read=len(read),
        updated=[book.path for book in due if standing.get(book.path, book).document.data != book.document.data],
        ledgers=ledgers,
        proposals=len(_waiting(index)),
        readings=Read(failed=bool(sorting and sorting.has_failed)),
    )
