"""The ledger commands: new, show, covers, check, draft, revoke and restore; and an agent's verdicts."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError, some
from memtool.inbox.inbox import Proposed
from memtool.ledgers import answers, passes, verdicts
from memtool.ledgers.book import CAME_BACK, COUNTS, FOLDER, Book, books
from memtool.ledgers.reckoning import Reckoning, reckoning_of
from memtool.ledgers.rows import COUNTED, DOUBTFUL
from memtool.ledgers.sorting import Sorting
from memtool.ledgers.stock import Stock
from memtool.ledgers.topics import INCOME, OCCASIONS, SPENDING, topic_of
from memtool.markdown.sentences import cue
from memtool.markdown.splice import tags_in
from memtool.readings.drafter import require_drafter
from memtool.readings.units import COUNT, DISTANCE, DURATION, MONEY
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.search.refs import as_path, resolve, without_place
from memtool.search.served_ledgers import Ledger
from memtool.search.spans import span_of
from memtool.search.terms import stems_in, telling_words
from memtool.store import guards
from memtool.store.change import Change
from memtool.store.documents import PERSON, Document
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.rewriting import rewritten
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


@dataclass(frozen=True, kw_only=True)
class Judged(Proposed):
    """Nothing waits in the inbox, so `id` and `path` are the ledger's."""

    ledger: Ledger


@dataclass(frozen=True)
class Ledgers:
    ledgers: list[Ledger]
    missing: list[str]


def _named(catalog: Catalog, name: str) -> Book | None:
    """The ledger with this topic, id or path; else the one with this file name."""
    path, words, every = as_path(catalog.store.root, name), fold(one_line(name)), books(catalog)
    matches = [book for book in every if words == fold(book.name) or path in (book.id, book.path)]
    matches += (book for book in every if book.document.name == name)
    return matches[0] if matches else None


def find(catalog: Catalog, name: str, reader: Reader | None = None) -> Book:
    if book := _named(catalog, os.fspath(name)):
        return book
    names = [repr(book.name) for book in books(catalog)] if reader is None or not reader.agent else []
    hint = f"The topics are: {some(names, 8)}." if names else "`memtool ledger new TOPIC` starts one."
    raise MemtoolError("not-found", f"No ledger has the topic {name!r}.", hint)


def _taken(book: Book) -> MemtoolError:
    hint = "`memtool ledger show` prints it."
    if book.status == "revoked":
        hint = "`memtool ledger restore` brings it back."
    return MemtoolError("refused", f"{book.path} has this topic already. Nothing was written.", hint)


def _meaning(book: Book) -> object:
    """What makes two ledgers one. It is the same for "bike", "bikes" and "the bike"."""
    return stems_in(book.topic.subject), book.topic.measure, book.topic.things, book.topic.flow, sorted(book.tags)


def blank(
    catalog: Catalog, path: str, ledger_id: str, topic: str, tags: Sequence[str], measure: str = "", flow: str = ""
) -> Book:
    """A ledger that has read nothing yet."""
    if existing := _named(catalog, topic):
        raise _taken(existing)
    asked = topic_of(topic, measure, flow)
    if not (asked.subject or tags):
        raise MemtoolError("usage", f"{topic!r} does not say what the ledger is about.", "Name a thing, or give --tag.")
    measure = asked.things or (MONEY if asked.measure in ("", COUNT) else asked.measure)
    header = {"id": ledger_id, "topic": topic, "tags": list(tags), "measure": measure}
    text = fill("ledger.md", header | {"flow": asked.flow if measure == MONEY else ""})
    return Book(Document.parse(path, text.encode()), catalog.settings.locale)


def new(index: Index, topic: str, tags: Sequence[str], measure: str | None, flow: str | None) -> Declared:
    guards.require_text(topic, "topic")
    guards.require_no_secret(None, " ".join([topic, *tags]))
    topic = one_line(topic)
    if len(topic) > _LONGEST_TOPIC or flow not in (None, SPENDING, INCOME):
        raise MemtoolError("usage", "The topic is too long, or the flow unknown.", "Give a phrase; spending or income.")
    tags, ledger_id = tags_in([one_line(part) for tag in tags for part in tag.split(",")]), new_id()
    stock, measure = Stock(index, passes.progress_of(index)), (measure or "").strip().lower()
    if measure or flow:
        measures = [OCCASIONS if measure == "times" else measure]
    else:
        # "Running" and "how many coffees" leave their measure open, and take the first that the notes have rows for.
        measures = {"": [MONEY, DISTANCE, DURATION], COUNT: ["", OCCASIONS]}.get(topic_of(topic).measure, [""])
    with index.frozen():
        path = free_path(index.store.root, FOLDER, slug(topic, "ledger"), ledger_id)
        drafts = [blank(stock.catalog, path, ledger_id, topic, tags, measure, flow or "") for measure in measures]
        book = next((draft for draft in drafts if len(drafts) == 1 or _has_rows(Reckoning(stock, draft))), drafts[0])
        if twin := next((other for other in books(stock.catalog) if _meaning(other) == _meaning(book)), None):
            raise _taken(twin)
    with transaction(index.store) as current:
        receipt = current.apply(Operation("ledger", PERSON, f"Start {path}"), [Change(path, None, book.document.data)])
    return _declared(index, path, receipt, passes.fill_as_asked(index, [path]))


def _has_rows(reckoning: Reckoning) -> bool:
    return any(row.section in (*COUNTED, DOUBTFUL) for row in reckoning.rows(Reader()))


def _declared(index: Index, path: str, receipt: Receipt, following: Receipt) -> Declared:
    ledger = show(index, Reader(), path)
    facts = {**vars(ledger), "missing": list(dict.fromkeys([*following.missing, *ledger.missing, *receipt.missing]))}
    return Declared(commit=receipt.commit, operation=receipt.operation, **facts)


def cover(index: Index, name: str, words: str) -> Declared:
    """Record what a topic covers, from words such as "lunch, coffee and snacks; not groceries".

    They add to what was said before, and the later word holds.
    """
    guards.require_text(words, "description")
    guards.require_no_secret(None, words)
    with transaction(index.store) as current:
        book = find(index.catalog(), name)
        is_covered = dict.fromkeys(book.covers, True) | dict.fromkeys(book.excludes, False)
        for sentence in re.split(r"[;.]\s|\n", words.strip(" .")):
            for place, part in enumerate(cue("excluding").split(sentence)):
                typed = re.split(rf"(?i),|{cue('and').pattern}|{cue('contrasts').pattern}", part)
                is_covered |= {one_line(cue("articles").sub("", phrase)).lower(): not place for phrase in typed}
        covers = [phrase for phrase in is_covered if phrase and is_covered[phrase]]
        excludes = [phrase for phrase in is_covered if phrase and not is_covered[phrase]]
        keys = {"answered_yes": None, "answered_no": None, "covers": covers or None, "excludes": excludes or None}
        change = rewritten(book.document, book.document.text, keys)
        receipt = current.apply(Operation("ledger", PERSON, f"Say what {book.path} covers"), [change])
    return _declared(index, book.path, receipt, passes.fill_as_asked(index, [book.path]))


def open_to(stock: Stock, name: str, reader: Reader) -> Book:
    """A ledger whose rows a reader may judge."""
    book = find(stock.catalog, name, reader)
    if book.status == "revoked" and not reader.agent:
        raise MemtoolError("refused", f"{book.path} is revoked.", "`memtool ledger restore` brings it back.")
    if book.status == "revoked" or not answers.is_seen(stock, book, reader):
        raise MemtoolError("not-found", f"No ledger has the topic {name!r}.", "`memtool ledger new TOPIC` starts one.")
    return book


def _judge(
    index: Index, reader: Reader, name: str, answers_for: Callable[[Reckoning], Mapping[str, str]]
) -> tuple[Book, Receipt]:
    # First, so that the person's hand edits are written down before a verdict takes the place of one.
    passes.derive(index, [find(index.catalog(), name, reader).path])
    with transaction(index.store) as current:
        stock = Stock(index, passes.progress_of(index))
        reckoning = reckoning_of(stock, open_to(stock, name, reader))
        operation, change = verdicts.given_by(reader, reckoning, answers_for(reckoning))
        return reckoning.book, current.apply(operation, [change])


def judge(index: Index, name: str, by_key: Mapping[str, str]) -> Declared:
    """Keep the person's verdicts."""
    book, receipt = _judge(index, Reader(), name, lambda _: by_key)
    return _declared(index, book.path, receipt, passes.derive(index, [book.path]))


def propose(index: Index, reader: Reader, kind: str, refs: Sequence[str], text: str, value: str | None) -> Judged:
    """Keep an agent's `verdicts` on rows by their keys, or count the one `entry` that it quotes."""
    if len(refs) != (2 if kind == "entry" else 1) or not text.strip():
        hint = "For `entry` give the source and the topic, and the quotation; for `verdicts` the topic, and its lines."
        raise MemtoolError("usage", "`refs` or `text` is missing.", hint)

    def answers_for(reckoning: Reckoning) -> dict[str, str]:
        if kind != "entry":
            return verdicts.in_lines(text)
        source = resolve(reckoning.catalog, reader, without_place(refs[0]))
        row = verdicts.row_quoted(reckoning.book, reckoning.rows(reader), source.path, text, value)
        return {row.key: CAME_BACK if (value or "").strip().startswith("-") else COUNTS}

    book, receipt = _judge(index, reader, refs[-1], answers_for)
    passes.derive(index, [book.path])
    if kind != "entry" and value:
        receipt.missing.append("Only the person says what a topic covers: `memtool ledger covers`.")
    return Judged(**vars(receipt), id=book.id, path=book.path, ledger=show(index, reader, book.path))


def draft(index: Index, name: str) -> Declared:
    """Have the drafter judge every row that nobody has, those that no reading describes included."""
    require_drafter(index.store)
    book, sorting = open_to(Stock(index), name, Reader()), Sorting(index, passes.progress_of(index), False, unread=True)
    receipt = passes.fill(index, [book.path], sorting)
    if sorting.has_failed and not sorting.rows_sorted:
        raise MemtoolError("refused", sorting.missing[-1], "`memtool ledger check` lets you judge them yourself.")
    return _declared(index, book.path, receipt, Receipt())


def show(
    index: Index,
    reader: Reader,
    name: str,
    period: str | None = None,
    flow: str | None = None,
    everything: bool = False,
) -> Ledger:
    stock = Stock(index)
    with index.frozen():
        book, span = find(stock.catalog, name), span_of(period or "", index.store.today())
        if period is not None and (not span.periods or span.unread or telling_words(span.rest)):
            raise MemtoolError("usage", f"{period!r} is not a period.", 'Write "2026", "2026-03" or "since March".')
        if book.status == "revoked":
            revoked = "It is revoked; `memtool ledger restore` brings it back."
            return replace(answers.ledger_of(book, []), missing=[revoked])
        ledger = answers.answer(stock, book, reader, span.periods, flow or "", everything)
    if book.status == "proposed":
        ledger.missing.append("It has not passed its check, so recall does not serve it. Run `memtool consolidate`.")
    return ledger


def listing(index: Index, reader: Reader) -> Ledgers:
    every = books(index.catalog())
    faults = [str(fault) for book in every for fault in book.faults if reader.agent is None]
    return Ledgers([show(index, reader, book.path) for book in every], faults)


def revoke(index: Index, name: str, revoked: bool, reason: str) -> Declared:
    """Revoke or restore a ledger. Its file stays, with the person's decisions, so the topic is not offered again."""
    with transaction(index.store) as current:
        book = find(index.catalog(), name)
        receipt = Receipt(missing=[f"It was {'revoked already' if revoked else 'not revoked'}."])
        if revoked != (book.status == "revoked"):
            since = str(index.store.today()) if revoked else None
            change = rewritten(book.document, book.document.text, {"revoked": since})
            verb = "revoke" if revoked else "restore"
            receipt = current.apply(Operation(verb, PERSON, f"{verb.capitalize()} {book.path}", reason), [change])
    return _declared(index, book.path, receipt, Receipt() if revoked else passes.fill_as_asked(index, [book.path]))
