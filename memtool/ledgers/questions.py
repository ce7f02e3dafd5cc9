"""The ledgers that a question asks for. They are served in slots of their own, beside the hits."""

import re
from dataclasses import replace
from datetime import date

from memtool.errors import some
from memtool.ledgers import answers
from memtool.ledgers.book import Book, books
from memtool.ledgers.groups import grouped, grouping_in
from memtool.ledgers.stock import Stock
from memtool.ledgers.topics import INCOME, OCCASIONS, Topic, names, topic_of, undated
from memtool.markdown.sentences import cue
from memtool.readings.units import COUNT, MONEY
from memtool.search.index import Index
from memtool.search.periods import Period
from memtool.search.served_ledgers import Ledger
from memtool.search.spans import Span, span_of
from memtool.store.reader import Reader
from memtool.text.encoding import readable
from memtool.text.language import fold

_SLOTS = 2
_SAME_THING = 0.7


def ledgers_for(index: Index, reader: Reader, question: str, as_of: date | None) -> tuple[list[Ledger], list[Period]]:
    """The ledgers that fit a question, the best first; and the days that they are about, if it names any."""
    by, question = grouping_in(readable(question[:2000]))
    wants_total = by or any(cue(key).search(question) for key in ("asks_total", "asks_money", "summing", "asks_income"))
    if not wants_total and len(re.findall(r"\w+", undated(question))) > 3:
        return [], []
    with index.frozen(is_fresh=True):
        checked = [book for book in books(index.catalog()) if book.status == "checked"]
        if not checked:
            return [], []
        stock, asked, span = Stock(index), topic_of(question), span_of(question, index.store.today())
        days = span.periods
        if as_of:
            days = [Period(period.first, min(period.last, as_of)) for period in days or [Period(date.min, as_of)]]
        names_flow = asked.measure == MONEY and (asked.flow == INCOME or cue("summing").search(question))
        # "Which week was highest?" names no topic, and may mean any.
        fits = {book.path: 1 if by and not asked.subject else _fit(stock, book, question, asked) for book in checked}
        fitting = sorted((book for book in checked if fits[book.path]), key=lambda book: -fits[book.path])
        ledgers = []
        for book in [book for book in fitting if answers.is_seen(stock, book, reader)][:_SLOTS]:
            ledger = answers.answer(stock, book, reader, days, asked.flow if names_flow else "")
            ledger = replace(ledger, missing=[*_unheeded(book, span, ledger), *ledger.missing])
            if not reader.agent:
                ledger = replace(ledger, left_out=[])
            ledgers.append(grouped(ledger, by) if by else ledger)
    return ledgers, span.periods if ledgers and not span.unread else []


def _fit(stock: Stock, book: Book, question: str, asked: Topic) -> float:
    """How well a ledger fits a question; 0 when it does not."""
    topic = book.topic
    if question.casefold().split() == book.name.casefold().split():
        return 3
    counts_alike = {asked.measure, topic.measure} == {COUNT, OCCASIONS}
    counts_others = asked.things and topic.things and not names(topic.things, question)
    if not (asked.measure in ("", topic.measure) or counts_alike) or counts_others:
        return 0
    bonus = 0.5 if topic.flow == asked.flow else 0
    if any(names(phrase, question) for phrase in (topic.subject, *book.tags)):
        return bonus + (2 if names(asked.subject, topic.subject) else 1.5)
    if names(asked.subject, book.words):
        return bonus + 1
    if not (topic.subject and asked.subject and stock.vectors):
        return 0
    nearness = float(stock.vectors.of_texts([topic.subject])[0] @ stock.vectors.model.meaning(asked.subject))
    return bonus + nearness if nearness >= _SAME_THING else 0


def _unheeded(book: Book, span: Span, ledger: Ledger) -> list[str]:
    """What the question says and the total takes no account of."""
    name_and_tags = fold(" ".join([book.name, *book.tags]))
    asks = " ".join(match[0] for match in cue("asks_duration").finditer(span.rest))
    unread = [word for word in span.unread if not re.search(rf"\b{re.escape(word)}", f"{name_and_tags} {asks}")]
    subject = topic_of(span.rest).subject
    narrower = [word for word in subject.split() if not names(word, name_and_tags) and word not in " ".join(unread)]
    remarks = []
    if unread:
        days = ledger.period or "all time"
        remarks.append(f"The period was not understood ({some(list(map(repr, unread)))}). The total covers: {days}.")
    if narrower and any(names(phrase, subject) for phrase in (book.topic.subject, *book.covers, *book.tags)):
        remarks.append(f"The total is for all of {book.name!r}, and not narrowed to {some(list(map(repr, narrower)))}.")
    return remarks
