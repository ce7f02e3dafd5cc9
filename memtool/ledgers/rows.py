"""One row of a ledger's tables, as text and back."""

import hashlib
import re
from dataclasses import dataclass
from decimal import Decimal

from memtool.ledgers import when
from memtool.ledgers.amounts import COUNT, MONEY, amounts_in, written
from memtool.ledgers.mentions import Mention
from memtool.ledgers.stance import INCOME
from memtool.ledgers.topics import Topic
from memtool.search.periods import Period, period_text
from memtool.text.locales import Locale
from memtool.text.names import id_from

SPENDING_ROWS, INCOME_ROWS, ENTRIES = "Spending", "Income", "Entries"
DOUBTFUL, LEFT_OUT, DECISIONS = "Doubtful", "Left out", "Decisions"
COUNTED = (SPENDING_ROWS, INCOME_ROWS, ENTRIES)
PLACES = (*COUNTED, DOUBTFUL, LEFT_OUT)


@dataclass(frozen=True, kw_only=True)
class Row:
    section: str
    """The table that it stands in; for a decision, the one that it sends its row to."""
    period: Period | None
    value: Decimal
    unit: str
    note: str
    """The running total, or the reason."""
    quotation: str
    source: str
    key: str
    line: int = 0
    flow: str = ""

    @property
    def path(self) -> str:
        return re.sub(r"[:#]\d+$", "", self.source)

    @property
    def seal(self) -> str:
        """Shows whether the person has changed or moved it. Ledgers hold it, so its text is spelt out."""
        period = self.period and f"Period(first={self.period.first!r}, last={self.period.last!r})"
        return hashlib.sha256(f"{self.section} {period} {self.value.normalize()} {self.unit}".encode()).hexdigest()[:4]


def escaped(text: str) -> str:
    """Whatever a quotation holds, it stays text in its own cell."""
    return re.sub(r"[\\|`*_\[\]<>~]|&(?=#?\w+;)|(?<!\S)#(?=\w)|%(?=%)", r"\\\g<0>", text).replace("\n", "<br>")


def unescaped(cell: str) -> str:
    return re.sub(r"\\([^\w\s]|_)|<br ?/?>", lambda found: found[1] or "\n", cell)


def value_text(value: Decimal, unit: str) -> str:
    return f"{written(value, unit):f} {unit}"


def line_of(*cells: str) -> str:
    return "| " + " | ".join(cells) + " |"


def render(row: Row) -> str:
    texts = map(escaped, (row.note, row.quotation, row.source))
    return line_of(period_text(row.period), value_text(row.value, row.unit), *texts, row.key)


def read_value(text: str, locale: Locale) -> tuple[Decimal, str]:
    """Raises ValueError. The unit is empty for a bare number."""
    # As memtool writes it, which is never with a zero in the third decimal place.
    own_form = r"(-?[0-9]{1,18}(?:\.(?![0-9]{2}0 )[0-9]{1,8})?) ([A-Z]{3}|km|m|miles|minutes|hours)"
    if plain := re.fullmatch(own_form, text):
        return Decimal(plain[1]), plain[2]
    found = amounts_in(text, locale, locale.decimal_mark)
    if len(found) != 1 or found[0].doubt:
        raise ValueError(found[0].doubt if len(found) == 1 else f"{text!r} is not one amount")
    amount = found[0]
    value = -abs(amount.value) if text.startswith("-") else amount.value
    return value, text[amount.end :].strip() if amount.measure == COUNT else amount.unit


def parse(section: str, cells: list[str], line: int, locale: Locale) -> Row:
    """Raises ValueError. A row typed by hand needs only a date and a value."""
    if len(cells) > 6:
        raise ValueError("it has more than six cells")
    day, value, note, quotation, source, key = map(unescaped, [*cells, *[""] * 6][:6])
    if section == DECISIONS:
        section = next((each for each in PLACES if each.casefold() == note.casefold()), "")
        if not section:
            raise ValueError(f"{note!r} names no table")
    number, unit = read_value(value, locale)
    key = key or id_from(hashlib.sha256(f"{day} {value} {quotation} {source}".encode()).digest())
    return Row(
        section=section,
        period=when.read_period(day),
        value=number,
        unit=unit,
        note=note,
        quotation=quotation,
        source=source,
        key=key,
        line=line,
    )


def counted_in(mention: Mention) -> str:
    return ENTRIES if mention.measure != MONEY else INCOME_ROWS if mention.flow == INCOME else SPENDING_ROWS


def row_of(mention: Mention, section: str, note: str) -> Row:
    return Row(
        section=section,
        period=mention.when.period,
        value=written(mention.value, mention.unit),
        unit=mention.unit,
        note=note,
        quotation=mention.quotation,
        source=mention.source,
        key=mention.key,
        flow=mention.flow if mention.measure == MONEY else "",
    )


def mention_of(row: Row, topic: Topic) -> Mention:
    """For a row that the person typed or an agent put forward, and that extraction does not find."""
    return Mention(
        key=row.key,
        path=row.path,
        place=row.source[len(row.path) :],
        quotation=row.quotation,
        value=row.value,
        unit=row.unit,
        measure=topic.measure,
        flow=topic.flow,
        when=when.When(row.period),
        item=row.quotation,
    )
