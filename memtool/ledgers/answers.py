"""Ledgers as answers: per reader, for the period asked, and in slots of their own beside the hits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from itertools import islice

from memtool.errors import count, some
from memtool.ledgers import check, cursors, when
from memtool.ledgers.amounts import COUNT, MONEY, summed
from memtool.ledgers.book import Book
from memtool.ledgers.fields import fields_called, fields_named, signs_in
from memtool.ledgers.groups import grouped, grouping_in
from memtool.ledgers.membership import holds, is_about
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import item_words
from memtool.ledgers.reasons import Doubt, LeftOut
from memtool.ledgers.refresh import Gathered, Reading, books, candidates, gather, rows_of
from memtool.ledgers.rows import COUNTED, DOUBTFUL, ENTRIES, INCOME_ROWS, LEFT_OUT, SPENDING_ROWS, Row, row_of
from memtool.ledgers.stance import INCOME, SPENDING
from memtool.ledgers.topics import Topic, topic_of
from memtool.markdown.sentences import cue
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.periods import Period
from memtool.search.results import Recalled
from memtool.search.served_ledgers import Ledger, LedgerEntry
from memtool.search.spans import Span, span_of, span_text
from memtool.store.reader import Reader
from memtool.text.encoding import readable
from memtool.text.language import fold
from memtool.text.secrets import redact

_SLOTS = 2
_CATCH_UP = 500
"""An answer reads this many new notes itself. With more, it says that it is behind."""
_FOR_AGENTS = 40
_FLOWS = {SPENDING_ROWS: SPENDING, INCOME_ROWS: INCOME}


def _entry(row: Row) -> LedgerEntry:
    place = row.source[len(row.path) :]
    return LedgerEntry(
        key=row.key,
        date=row.period.first if row.period else None,
        until=row.period.last if row.period and row.period.last != row.period.first else None,
        value=row.value,
        unit=row.unit,
        flow=_FLOWS.get(row.section, row.flow or None),
        quotation=row.quotation,
        path=row.path or None,
        line=int(place[1:]) if place[:1] == ":" else None,
        turn=int(place[1:]) if place[:1] == "#" else None,
        why=None if row.section in COUNTED else row.note,
    )


def _within(row: Row, asked: Sequence[Period]) -> Row | None:
    own = row.period
    if not asked or (own and any(each.first <= own.first and own.last <= each.last for each in asked)):
        return row
    if own and not any(each.first <= own.last and own.first <= each.last for each in asked):
        return None
    why = "it may lie outside the period" if own else "it has no date"
    return replace(row, section=DOUBTFUL, note=why) if row.section in COUNTED else row


def _sums(rows: Iterable[Row]) -> dict[str, Decimal]:
    return summed((row.value, row.unit) for row in rows)


def ledger_of(book: Book, found: Sequence[Row], asked: Sequence[Period] = (), flow: str = "") -> Ledger:
    is_money, flow = book.topic.measure == MONEY, flow or book.topic.flow
    own = ENTRIES if not is_money else INCOME_ROWS if flow == INCOME else SPENDING_ROWS
    chosen = [row for each in found if (row := _within(each, asked))]
    counted = [row for row in chosen if row.section == own]
    doubtful = [row for row in chosen if row.section == DOUBTFUL and row.flow in ("", flow)]
    years = sorted(set(map(check.year_of, counted)))
    return Ledger(
        topic=book.name,
        path=book.path,
        status=book.status,
        measure=" ".join(book.topic.things) if book.topic.measure == COUNT else book.topic.measure,
        flow=flow if is_money else None,
        period=span_text(asked) or None,
        totals=_sums(counted),
        lowest=_sums([*counted, *(row for row in doubtful if row.value < 0)]),
        highest=_sums([*counted, *(row for row in doubtful if row.value >= 0)]),
        by_year={year: _sums(row for row in counted if check.year_of(row) == year) for year in years},
        entries=list(map(_entry, counted)),
        doubtful=[_entry(row) for row in chosen if row.section == DOUBTFUL],
        opposite=_sums(row for row in chosen if row.section in COUNTED and row.section != own and row.unit),
        left_out=[_entry(row) for row in chosen if row.section == LEFT_OUT],
        missing=[str(fault) for fault in book.faults],
    )


def unread_by(reading: Reading, row: int) -> list[Entry]:
    return [entry for entry in reading.catalog.entries.values() if entry.row > row and reading.is_source(entry)]


def unversioned_note(number: int) -> list[str]:
    said = f"{count(number, 'note')} on this topic went uncounted: a ledger quotes no read-only or git-ignored file."
    return [said] if number else []


def _level(reading: Reading, book: Book) -> tuple[Gathered, list[Entry], dict[Reader, list[Row]]]:
    """With the notes that are too many to read now, and room for each reader's rows."""
    catalog, cursor = reading.catalog, cursors.cursor_of(reading.catalog, book)

    def level() -> tuple[Gathered, list[Entry], dict[Reader, list[Row]]]:
        unread = unread_by(reading, cursor.row)
        if len(unread) > _CATCH_UP:
            return gather(reading, book, []), unread, {}
        return gather(reading, book, unread), [], {}

    return catalog.derived("answer", book.path, (catalog.generation, catalog.settings, cursor), level)


def doubtful_in(reading: Reading, book: Book, reader: Reader) -> list[Mention]:
    return _level(reading, book)[0].reckoned(reading.catalog, reader).doubtful


def off_topic(reading: Reading, book: Book, reader: Reader) -> list[Row]:
    """The vault's other amounts. A ledger's file does not hold them, so they are looked for only when asked for."""
    own = {each.key for each in _level(reading, book)[0].mentions}
    found = []
    for entry in (each for each in unread_by(reading, 0) if reading.catalog.sees(reader, each)):
        why = LeftOut.OFF_TOPIC if reading.is_versioned(entry.path) else "its file is read-only, or ignored by git"
        found += [
            row_of(each, LEFT_OUT, why) for each in candidates(reading.catalog, book, entry) if each.key not in own
        ]
    return found


def answer(
    reading: Reading, book: Book, reader: Reader, asked: Sequence[Period] = (), flow: str = "", everything: bool = False
) -> Ledger:
    """Worked out from the sources as they are now. Nothing is written."""
    catalog, cursor = reading.catalog, cursors.cursor_of(reading.catalog, book)
    gathered, unread, seen = _level(reading, book)
    if reader not in seen:
        seen[reader] = rows_of(gathered.reckoned(catalog, reader))
    ledger = ledger_of(book, [*seen[reader], *(off_topic(reading, book, reader) if everything else ())], asked, flow)
    missing = []
    if behind := sum(catalog.sees(reader, entry) for entry in unread):
        missing.append(f"It is behind: {count(behind, 'note')} not read for it yet; `memtool consolidate` reads them.")
    if reading.lacked_model or cursor.lacked_model:
        missing.append("Without the model, what belongs to the topic was judged by its words alone.")
    if absent := _absent(book, ledger, gathered):
        missing.append(f"No row names {some(absent)}, so the total may be short.")
    if reader.agent is None:
        missing += [*ledger.missing, *unversioned_note(max(cursor.unversioned, gathered.unversioned))]
    return replace(ledger, behind=bool(behind), missing=missing)


def _absent(book: Book, ledger: Ledger, gathered: Gathered) -> list[str]:
    """Of a topic that lists several things, those that no row is about."""
    keys = {each.key for each in (*ledger.entries, *ledger.doubtful)}
    said = [f"{each.near} {each.item} {each.labels}" for each in gathered.mentions if each.key in keys]
    listed = (phrase for aspect in book.topic.aspects if len(aspect) > 1 for phrase in aspect)
    # A lunch is food without the word.
    fields = {field for text in said for sign in signs_in(text) for field in sign.fields}
    unnamed = (phrase for phrase in listed if said and not any(holds(phrase, text) for text in said))
    return [phrase for phrase in unnamed if not fields & fields_called((phrase,))]


def is_seen(ledger: Ledger) -> bool:
    """To a reader who sees none of its rows, not even the topic exists."""
    return bool(ledger.entries or ledger.opposite or any(each.why != Doubt.OFF_TOPIC for each in ledger.doubtful))


def _for_agent(ledger: Ledger) -> Ledger:
    entries, doubtful = (
        [replace(each, quotation=redact(each.quotation)) for each in listed[-_FOR_AGENTS:]]
        for listed in (ledger.entries, ledger.doubtful)
    )
    said = []
    if cut := len(ledger.entries[:-_FOR_AGENTS]) + len(ledger.doubtful[:-_FOR_AGENTS]):
        said.append(f"{count(cut, 'older row')} left out; the total is whole. Ask about a shorter period for them.")
    return replace(ledger, entries=entries, doubtful=doubtful, left_out=[], missing=ledger.missing + said)


def _fit(reading: Reading, book: Book, question: str, asked: Topic) -> float:
    own = book.topic
    if " ".join(question.casefold().split()) == " ".join(book.name.casefold().split()):
        return 3
    counts_others = asked.things and own.counted.isdisjoint(asked.things)
    if asked.measure not in ("", own.measure) or counts_others:
        return 0
    fit = is_about(own, asked, question, book.tags, reading.vectors)
    return fit and fit + (0.5 if own.flow == asked.flow else 0)


def _unheeded(book: Book, span: Span, ledger: Ledger) -> list[str]:
    """What the question says and the total takes no account of."""
    own, fields = fold(" ".join([book.name, *book.tags])), fields_named(book.topic)
    asks = " ".join(found[0] for found in cue("asks_duration").finditer(span.rest))
    unread = [word for word in span.unread if word not in f"{own} {asks}"]
    narrower = [
        word
        for word in item_words(topic_of(span.rest).subject)
        if not (holds(word, own) or word in " ".join(unread) or fields & fields_named(topic_of(word)))
    ]
    said = []
    if unread:
        days = ledger.period or "all time"
        said.append(f"The period was not understood ({some(list(map(repr, unread)))}). The total covers: {days}.")
    if narrower:
        said.append(f"The total is for all of {book.name!r}, and not narrowed to {some(list(map(repr, narrower)))}.")
    return said


def _answers(
    reading: Reading, reader: Reader, known: list[Book], question: str, as_of: date | None
) -> Iterator[Ledger]:
    """The best fit first."""
    by, question = grouping_in(question)
    asked, span = topic_of(question), span_of(question, reading.index.store.today())
    days = span.periods
    if as_of:
        days = [Period(each.first, min(each.last, as_of)) for each in days or [Period(date.min, as_of)]]
    names_flow = asked.measure == MONEY and (asked.flow == INCOME or cue("summing").search(question))
    # "Which week was highest?" names no topic, and may mean any.
    is_for_any = by and not (item_words(asked.subject) or asked.things)
    fits = {book.path: 1 if is_for_any else _fit(reading, book, question, asked) for book in known}
    for book in sorted((book for book in known if fits[book.path]), key=lambda book: -fits[book.path]):
        whole = answer(reading, book, reader)
        if is_seen(whole) or (whole.doubtful and not reader.agent):
            ledger = answer(reading, book, reader, days, asked.flow if names_flow else "")
            ledger = replace(ledger, missing=[*_unheeded(book, span, ledger), *ledger.missing])
            ledger = grouped(ledger, by) if by else ledger
            yield _for_agent(ledger) if reader.agent else replace(ledger, left_out=[])


def with_ledgers(index: Index, reader: Reader, found: Recalled, as_of: date | None = None) -> Recalled:
    """The hits are made first and are not touched, so a ledger can take nobody's place."""
    question = readable(found.question[:2000])
    wants_total = any(cue(key).search(question) for key in ("asks_total", "asks_money", "summing", "asks_income"))
    if not (wants_total or grouping_in(question)[0]) and len(re.findall(r"\w+", when.undated(question))) > 3:
        return found
    with index.held(is_fresh=True):
        candidates = [book for book in books(index.catalog()) if book.status == "checked"]
        if not candidates:
            return found
        ledgers = list(islice(_answers(Reading(index, download=False), reader, candidates, question, as_of), _SLOTS))
    return replace(found, ledgers=ledgers, weak=found.weak and not ledgers)
