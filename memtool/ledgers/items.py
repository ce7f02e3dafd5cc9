"""The items of one source: every amount that code finds there, and every occasion, with what a reading says of each."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from memtool.markdown.copies import COPY
from memtool.markdown.sentences import cue
from memtool.markdown.statements import cells_of
from memtool.readings.amounts import Amount, amounts_in, has_number
from memtool.readings.claimed import claimed_amounts, unit_in
from memtool.readings.days import day_in_cell, day_in_sentence, is_day_first
from memtool.readings.file import AMOUNTS, EVENT, Fact, Reading, digest_of
from memtool.readings.placing import placed
from memtool.readings.statements import SourceStatement, statements_of
from memtool.readings.units import CODES, COUNT, MONEY, measure_of, written
from memtool.search.passages import title_of
from memtool.search.periods import Period
from memtool.search.verbatim import find_quotation
from memtool.store.documents import KEYS, Document
from memtool.text.encoding import readable
from memtool.text.locales import Locale
from memtool.text.names import id_from
from memtool.text.secrets import find_secrets, redact_part

PAID, REFUND, INCOME, MEASURED, MENTIONED = AMOUNTS
PROPERTY = "property"
"""The kind of a number in a header. No model reads those; its key and its note's title say what it is."""
TIMES = "times"
_MANY = 4
_LONGEST = 4000


class Item(NamedTuple):
    key: str
    own: str
    """A digest of its quotation and value. With its source, that makes the key."""
    path: str
    place: str
    """`:LINE`, or in a log `#TURN`."""
    quotation: str
    above: str
    """Its note's title, its headings and its table's header."""
    value: Decimal
    unit: str
    """Empty for a plain number, and `TIMES` for an occasion."""
    period: Period | None
    kind: str = ""
    """What a reading says that it is. Empty if none does."""
    read_by: str = ""
    words: str = ""
    """What it was for, in the reader's words or those of its row."""
    group: str = ""
    """The key that it shares with the many rows that have the same words, so that one verdict settles all."""
    doubt: str = ""
    """Why it takes a reader to say even which number it is."""
    is_passed_over: bool = False
    """A model has read its statement, and said nothing of it."""
    looks_like_money: bool = False
    beside: str = ""
    """Its label. For a plain number without one, the words next to it, which may name what it counts."""


def key_of(ref: str, own: str) -> str:
    return id_from(hashlib.sha256(f"{ref} {own}".encode()).digest())


def quotable(document: Document, changed: int) -> list[tuple[SourceStatement, str]]:
    """The statements that a ledger may quote, each with its quotation, which holds no secret."""
    fields = [] if document.kind == "session" else document.header.fields
    day, own = document.date.toordinal() if document.date else 0, []
    for field in fields:
        if isinstance(field.value, str) and field.key.lower() not in {*KEYS} - {"title"}:
            text = " ".join(readable(document.lines[field.start]).split())
            own.append(SourceStatement(text, text, field.start + 1, "", 0, day, columns=(field.key,)))
    own += (statement for statement in statements_of(document, day or changed, whole=True) if not statement.agent)
    whole = document.text if any(find_secrets(document.text)) else ""
    return [(statement, redact_part(statement.standing, whole) if whole else statement.standing) for statement in own]


def items_of(document: Document, changed: int, reading: Reading, locale: Locale, every: bool = False) -> list[Item]:
    """`changed` is the day of its last change. With `every`, each statement is given as an occasion that may be one."""
    if not (every or reading.facts or has_number().search(document.text)):
        return []
    items = list(_Source(document, changed, reading, locale).items(every))
    sizes = Counter(item.group for item in items)
    return [item if item.kind == PROPERTY or sizes[item.group] >= _MANY else item._replace(group="") for item in items]


class _Source:
    def __init__(self, document: Document, changed: int, reading: Reading, locale: Locale) -> None:
        self.document, self.changed, self.reading, self.locale = document, changed, reading, locale
        self.statements, self.seen = quotable(document, changed), Counter[str]()
        self.title = "" if document.is_named_by_day or document.kind == "session" else title_of(document)
        self.title = self.title if document.header.text("title") or not document.header.text("id") else ""
        self.facts = defaultdict[str, list[Fact]](list)
        for fact, statement in placed(reading, [statement for statement, _ in self.statements if statement.digest]):
            self.facts[statement.digest].append(fact)
        cells = defaultdict[tuple[str, ...], list[str]](list)
        for statement, text in self.statements:
            cells[statement.columns] += cells_of(text) if statement.columns else []
        self.day_first = {columns: is_day_first(own) for columns, own in cells.items()}

    def items(self, every: bool) -> Iterator[Item]:
        header = ""
        for statement, text in self.statements:
            facts = self.facts[statement.digest]
            if statement.sample:
                header = statement.digest
            elif len(text) <= _LONGEST and (every or facts or has_number().search(text)):
                by_column = self.facts[header] if statement.in_long_table else []
                blank, amounts = self._found(statement, text, header if statement.in_long_table else statement.digest)
                items = list(self._amounts(blank, statement, amounts, facts, by_column))
                yield from items
                events = [self._as_read(blank, fact) for fact in facts if fact.kind == EVENT]
                paid = [
                    item._replace(group=item.group and key_of(TIMES, item.group)) for item in items if item.kind == PAID
                ]
                for occasion in events or paid[:1] or ([blank] if every and not statement.is_heading else []):
                    yield self._keyed(occasion._replace(value=Decimal(1), unit=TIMES, doubt=""), TIMES)

    def _found(self, statement: SourceStatement, text: str, read_as: str) -> tuple[Item, list[tuple[Amount, str]]]:
        """What a statement's items have in common; and its amounts, each with its column's label."""
        day_first = self.day_first[statement.columns]
        day_first = self.locale.day_first if day_first is None else day_first
        own = _on(date.fromordinal(statement.day)) if statement.day else None
        own = own or day_in_cell(self.document.header.text("date"), None, day_first)
        # A table or a list goes on after its note's day, and its dates may lack their year.
        latest = date.fromordinal(max(statement.day, 0 if statement.has_own_day else self.changed) or 1)
        period, labelled, words, start = None, list[tuple[Amount, str]](), list[str](), 0
        cells = cells_of(text) if statement.digest else [text.partition(":")[2].strip().strip("\"'")]
        amounts = amounts_in(text, self.locale)
        # What an update has copied into a note is counted where it was said.
        for copy in COPY.finditer(statement.text) if "~~" in statement.text else ():
            if copied := find_quotation(copy[0], text):
                amounts = [amount for amount in amounts if not copied.start() <= amount.start < copied.end()]
        for label, cell in zip(statement.columns, cells, strict=False):
            start = text.find(cell, start)
            inside = [amount for amount in amounts if start <= amount.start < start + len(cell)]
            start += len(cell)
            if day := day_in_cell(cell, latest if latest > date.min else None, day_first):
                period = period or day
                amounts = [amount for amount in amounts if amount not in inside or amount.unit]
            elif len(inside) == 1 and not re.search(r"[^\W\d]{4}", cell):
                labelled.append((inside[0], label))
            else:
                # A bank adds a reference or a branch's number to a shop's name.
                words += filter(None, (re.sub(r"\W*\d.*\d.*|^\W*\d\W*$", "", word) for word in cell.split()))
                if statement.in_long_table:
                    amounts = [amount for amount in amounts if amount not in inside or amount.unit]
        if not statement.columns:
            opening = day_in_cell(text.partition(":")[0], latest if latest > date.min else None, day_first)
            # "June lessons" says what for, and not when.
            opening = opening if opening and (opening.first == opening.last or text[:1].isdecimal()) else None
            # What a model has read, it has dated too. Another date in such a sentence may be of something else.
            is_dated = own and any(fact.kind in (*AMOUNTS, EVENT) for fact in self.facts[statement.digest])
            period = opening or (None if is_dated else day_in_sentence(text, own.last if own else None, day_first))
        place = f"#{statement.turn.number}" if statement.turn else f":{statement.line}"
        above = f"{self.title} {statement.above}".strip()
        blank = Item("", "", self.document.path, place, text, above, Decimal(0), "", period or own)
        labels = dict(labelled)
        blank = blank._replace(words=" ".join(words), is_passed_over=read_as in self.reading.read)
        return blank, [(amount, labels.get(amount, "")) for amount in amounts]

    def _amounts(
        self,
        blank: Item,
        statement: SourceStatement,
        labelled: list[tuple[Amount, str]],
        facts: Sequence[Fact],
        by_column: Sequence[Fact],
    ) -> Iterator[Item]:
        text, amounts, claimed = blank.quotation, [amount for amount, _ in labelled], dict[Amount, Item]()
        for fact in (fact for fact in facts if fact.kind in AMOUNTS):
            fitting = claimed_amounts(fact.amount, fact.quote, text, amounts)
            if pair := next((pair for pair in fitting if pair[0] not in claimed), None):
                claimed[pair[0]] = self._as_read(blank, fact)._replace(value=pair[1].value, unit=pair[1].unit)
        levels = [match for fact in facts if fact.matter_key and (match := find_quotation(fact.quote, text))]
        for amount, label in labelled:
            item = self._as_found(blank, statement, amount, label)
            is_level = any(level.start() < amount.end and amount.start < level.end() for level in levels)
            if is_level and measure_of(item.unit) != MONEY and not item.looks_like_money:
                # A reading has it as a goal, an age or the like. A rent, though, may also have been paid.
                item = item._replace(kind=MENTIONED, read_by=self.reading.by)
            elif not statement.digest and statement.columns != ("title",):
                item = item._replace(kind=PROPERTY, words=f"{self.title} {statement.columns[0]}".strip())
            elif label and (column := _fact_of(label, by_column)):
                item = self._in_column(item, column)
            elif label and statement.in_long_table:
                item = item._replace(words=f"{item.words} ({label}{', negative' if amount.value < 0 else ''})")
            if item.kind == PROPERTY or (label and statement.in_long_table):
                item = item._replace(group=key_of(item.kind, f"{item.words} {item.unit}"))
            yield self._keyed(claimed.get(amount, item), f"{abs(amount.value).normalize():f}")

    def _as_found(self, blank: Item, statement: SourceStatement, amount: Amount, label: str) -> Item:
        text = blank.quotation
        before, after = text[: amount.start].split()[-2:], text[amount.end :].split()[:2]
        has_cents = re.search(r"[.,]\d\d$|(?:c|¢|cents?)$", text[amount.start : amount.end])
        is_price = has_cents or cue("paying").search(label or "".join(before[-1:])) or cue("asks_money").search(label)
        # A table or a header may name the unit apart from the number.
        named = [self.document.header.text("currency"), *(cells_of(text) if statement.columns else ())]
        currency = next((cell for cell in reversed(named) if cell in CODES), "") if is_price else ""
        of_label = unit_in(label, self.locale)
        unit = amount.unit or (of_label if measure_of(of_label) != COUNT else currency)
        beside = label or ("" if unit else " ".join([*(before if "".join(before).endswith(":") else ()), *after]))
        item = blank._replace(value=amount.value, unit=unit, doubt=amount.doubt)
        return item._replace(looks_like_money=bool(is_price), beside=beside)

    def _as_read(self, item: Item, fact: Fact) -> Item:
        words = fact.quote if fact.borrowed else fact.says or fact.quote
        period = _on(fact.day) if fact.day else item.period
        return item._replace(kind=fact.kind, read_by=self.reading.reader_of(fact), words=words, period=period)

    def _in_column(self, item: Item, column: Fact) -> Item:
        """A cell as its column was read. Money with the other sign goes the other way."""
        kind = column.kind
        if item.value and (item.value < 0) != column.amount.startswith(("-", "−")):
            kind = {PAID: INCOME, INCOME: PAID, REFUND: PAID}.get(kind, kind)
        unit = item.unit or unit_in(column.amount, self.locale)
        return item._replace(kind=kind, read_by=self.reading.reader_of(column), value=abs(item.value), unit=unit)

    def _keyed(self, item: Item, value: str) -> Item:
        """Only where one source has the same value in the same words twice does their order count."""
        name = digest_of(item.quotation, value) + digest_of(value, item.quotation)
        self.seen[name] += 1
        own = f"{name} {self.seen[name]}"
        return item._replace(key=key_of(self.document.ref, own), own=own, value=written(item.value, item.unit or "XXX"))


def _fact_of(label: str, facts: Sequence[Fact]) -> Fact | None:
    """The fact on a column. "Amount" means that column where there is one, and else "Amount (EUR)"."""
    by_label = {fact.quote.strip("| ").casefold(): fact for fact in facts if fact.kind in AMOUNTS}
    return by_label.get(label.casefold()) or by_label.get(label.partition("(")[0].strip().casefold())


def _on(day: date) -> Period:
    return Period(day, day)
