"""ledger new, show, revoke and restore."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError, some
from memtool.inbox.findings import rewritten
from memtool.inbox.inbox import Inbox
from memtool.ledgers import answers, doubts, passes
from memtool.ledgers.amounts import COUNT, DISTANCE, DURATION, MONEY
from memtool.ledgers.book import FOLDER, Book
from memtool.ledgers.refresh import Reading, books, gather
from memtool.ledgers.stance import INCOME, SPENDING
from memtool.ledgers.topics import terms_of, topic_of
from memtool.markdown.splice import tags_in
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.search.refs import as_path
from memtool.search.served_ledgers import Ledger
from memtool.search.spans import span_of
from memtool.store import guards
from memtool.store.documents import PERSON, Document
from memtool.store.journal import Change
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.shipped import fill
from memtool.store.transaction import Receipt, transaction
from memtool.text.excerpts import one_line
from memtool.text.language import fold
from memtool.text.names import free_path, new_id, slug

_LONGEST_TOPIC = 300


@dataclass(frozen=True, kw_only=True)
class Declared(Ledger):
    commit: str | None
    operation: str | None


@dataclass(frozen=True)
class Ledgers:
    ledgers: list[Ledger]
    missing: list[str]


def _named(catalog: Catalog, name: str) -> Book | None:
    path, words = as_path(catalog.store.root, name), fold(one_line(name))
    known = books(catalog)
    found = (book for book in known if words == fold(book.name) or path in (book.id, book.path))
    return next(found, None) or next((book for book in known if book.document.name == name), None)


def find(catalog: Catalog, name: str, reader: Reader | None = None) -> Book:
    if book := _named(catalog, os.fspath(name)):
        return book
    names = [repr(book.name) for book in books(catalog)] if reader is None or not reader.agent else []
    hint = f"The topics are: {some(names, 8)}." if names else "`memtool ledger new TOPIC` starts one."
    raise MemtoolError("not-found", f"No ledger has the topic {name!r}.", hint)


def open_to(reading: Reading, name: str, reader: Reader) -> Book:
    book = find(reading.catalog, name, reader)
    if book.status == "revoked" or (reader.agent and not answers.is_seen(answers.answer(reading, book, reader))):
        raise MemtoolError("not-found", f"No ledger has the topic {name!r}.", "`memtool ledger new TOPIC` starts one.")
    return book


def _taken(known: Book) -> MemtoolError:
    hint = (
        "`memtool ledger restore` brings it back." if known.status == "revoked" else "`memtool ledger show` prints it."
    )
    return MemtoolError("refused", f"{known.path} has this topic already. Nothing was written.", hint)


def _meaning(book: Book) -> object:
    """The same for "bike", "bikes" and "the bike"."""
    return [forms[0] for forms in terms_of(book.name)], book.topic.measure, book.topic.flow, sorted(book.tags)


def blank(
    catalog: Catalog, path: str, own_id: str, topic: str, tags: Sequence[str], measure: str = "", flow: str = ""
) -> Book:
    """A ledger that has read nothing yet."""
    if known := _named(catalog, topic):
        raise _taken(known)
    asked = topic_of(topic, measure, flow)
    if not (asked.aspects or asked.things or tags):
        raise MemtoolError("usage", f"{topic!r} does not say what the ledger is about.", "Name a thing, or give --tag.")
    measure = " ".join(asked.things) if asked.measure == COUNT else asked.measure or MONEY
    flow = asked.flow if measure == MONEY else ""
    header = {"id": own_id, "topic": topic, "tags": list(tags), "measure": measure, "flow": flow}
    return Book(Document.parse(path, fill("ledger.md", header).encode()), catalog.settings.locale)


def new(inbox: Inbox, topic: str, tags: Sequence[str], measure: str | None, flow: str | None) -> Declared:
    index = inbox.index
    guards.require_text(topic, "topic")
    guards.require_no_secret(None, " ".join([topic, *tags]))
    if len(topic := one_line(topic)) > _LONGEST_TOPIC or flow not in (None, SPENDING, INCOME):
        raise MemtoolError("usage", "The topic is too long, or the flow unknown.", "Give a phrase; spending or income.")
    tags, own_id = tags_in([one_line(part) for tag in tags for part in tag.split(",")]), new_id()
    reading, missing = Reading(index, download=True, pause=passes.progress_of(index)), list[str]()
    with index.held():
        path = free_path(index.store.root, FOLDER, slug(topic, "ledger"), own_id)
        unread, said = answers.unread_by(reading, 0), (measure or "").strip().lower()
        # "running" says nothing of its measure, so it takes the first on which the notes have something.
        measures = [said] if said or flow or topic_of(topic).measure else [MONEY, DISTANCE, DURATION]
        drafts = [blank(reading.catalog, path, own_id, topic, tags, each, flow or "") for each in measures]
        filled = (each for each in drafts if gather(reading, each, unread).reckoned(reading.catalog, Reader()).entries)
        draft = next(filled, drafts[0]) if len(drafts) > 1 else drafts[0]
        if twin := next((each for each in books(reading.catalog) if _meaning(each) == _meaning(draft)), None):
            raise _taken(twin)
        book = passes.reread(reading, draft, unread, missing)
    with transaction(index.store) as current:
        receipt = current.apply(Operation("ledger", PERSON, f"Start {path}"), [Change(path, None, book.document.data)])
    ledger = answers.ledger_of(book, book.rows)
    missing += passes.offer(inbox, notice=False).missing if ledger.doubtful else []
    return _declared(ledger, replace(receipt, missing=[*reading.missing, *missing, *receipt.missing]))


def _declared(ledger: Ledger, receipt: Receipt) -> Declared:
    facts = {**vars(ledger), "missing": list(dict.fromkeys([*ledger.missing, *receipt.missing]))}
    return Declared(commit=receipt.commit, operation=receipt.operation, **facts)


def cover(inbox: Inbox, name: str, words: str) -> Declared:
    guards.require_text(words, "description")
    guards.require_no_secret(None, words)
    index = inbox.index
    with transaction(index.store) as current:
        book = find(index.catalog(), name)
        change = rewritten(book.document, doubts.with_covers(book, book.document.text, words))
        receipt = current.apply(Operation("ledger", PERSON, f"Say what {book.path} covers"), [change])
    receipt.missing.extend(passes.consolidate(inbox, notice=False).missing)
    return _declared(show(index, Reader(), book.path), receipt)


def show(
    index: Index,
    reader: Reader,
    name: str,
    period: str | None = None,
    flow: str | None = None,
    everything: bool = False,
) -> Ledger:
    reading = Reading(index, download=False)
    with index.held():
        book, span = find(reading.catalog, name), span_of(period or "", index.store.today())
        if period is not None and (not span.periods or span.unread or terms_of(span.rest)):
            raise MemtoolError("usage", f"{period!r} is not a period.", 'Write "2026", "2026-03" or "since March".')
        if book.status == "revoked":
            revoked = "It is revoked; `memtool ledger restore` brings it back."
            return replace(answers.ledger_of(book, []), missing=[revoked])
        ledger = answers.answer(reading, book, reader, span.periods, flow or "", everything)
    unchecked = ["It has not passed its check, so recall does not serve it. Run `memtool consolidate`."]
    return replace(ledger, missing=ledger.missing + (unchecked if book.status == "proposed" else []))


def listing(index: Index, reader: Reader) -> Ledgers:
    known = books(index.catalog())
    faults = [str(fault) for book in known for fault in book.faults if reader.agent is None]
    return Ledgers([show(index, reader, book.path) for book in known], faults)


def revoke(inbox: Inbox, name: str, revoked: bool, reason: str) -> Declared:
    """Its file stays, with the person's decisions, so that the topic is known and not offered again."""
    index = inbox.index
    with transaction(index.store) as current:
        book = find(index.catalog(), name)
        receipt = Receipt(missing=[f"It was {'revoked already' if revoked else 'not revoked'}."])
        if revoked != (book.status == "revoked"):
            since = str(index.store.today()) if revoked else None
            change = rewritten(book.document, book.document.text, {"revoked": since})
            verb = "revoke" if revoked else "restore"
            receipt = current.apply(Operation(verb, PERSON, f"{verb.capitalize()} {book.path}", reason), [change])
    if receipt.operation and revoked:
        passes.offer(inbox, notice=False)
    elif receipt.operation:
        receipt.missing.extend(passes.consolidate(inbox, notice=False).missing)
    return _declared(show(index, Reader(), book.path), receipt)
