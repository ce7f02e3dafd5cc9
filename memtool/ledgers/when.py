"""The date that a sentence gives, relative to the day on which it was written."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from memtool.errors import MemtoolError
from memtool.markdown.sentences import cue
from memtool.search.periods import Named, Period, named_periods, periods
from memtool.text.dates import given_span
from memtool.text.language import date_words, fold
from memtool.text.locales import Locale

_NUMERIC = re.compile(
    r"(?<![\w./-])(\d\d?)([./])(\d\d?)(?:\2(\d{4}|\d\d)(?!\d)|(?<=\.\d)\.|(?<=\.\d\d)\.|(?<=/\d)|(?<=/\d\d))(?![\d/])"
)
_ANY_YEAR = 1904
_SOON = timedelta(120)


@dataclass(frozen=True)
class When:
    period: Period | None
    is_stated: bool = False
    """False when it is only the date of its note."""
    doubt: str = ""


def stated(text: str, written: date | None, locale: Locale, is_cell: bool = False) -> When | None:
    """A date without a year is the last such day up to `written`: notes tell of the past."""
    for found in _NUMERIC.finditer(text):
        before = text[: found.start()].strip("-*| ")
        # Without a year or a word before it, 3/4 is as likely a fraction.
        if found[4] or is_cell or not before or cue("before_dates").fullmatch(before.split()[-1]):
            with suppress(ValueError):
                return _numeric(found, written, locale)
    # In a column of dates, "May" can only be the month.
    return _in_words(f"in {text}" if is_cell and fold(text) in date_words("months") else text, written, is_cell)


def _in_words(text: str, written: date | None, is_cell: bool) -> When | None:
    today = written or date(_ANY_YEAR, 12, 31)
    dates = named_periods(text, today, (today.year - 1, today.year))[0]
    named = [period for each in dates if not _describes(fold(text), each) for period in each.periods]
    named = [each for each in named if written or each.first.year > _ANY_YEAR + 2]
    if not named:
        return None
    past = [each for each in named if written is None or each.first <= written]
    # "Flights 25 Nov" on 3 November are three weeks ahead, and not a year back: that is no day of payment.
    is_soon = written and past and any(timedelta(0) < each.first - written <= _SOON for each in named)
    if written and is_soon and not is_cell and all(written - each.first > 2 * _SOON for each in past):
        return None
    best = min(past or named, key=lambda each: ((each.last - each.first).days // 4, -each.first.toordinal()))
    return When(Period(best.first, min(best.last, written)) if past and written else best, True)


def _describes(text: str, named: Named) -> bool:
    """In "winter tyres" the season says what sort, and not when."""
    return text[named.start : named.end] in date_words("seasons") and bool(re.match(r"[ -][^\W\d]", text[named.end :]))


def _numeric(found: re.Match[str], written: date | None, locale: Locale) -> When:
    one, other, doubt = int(found[1]), int(found[3]), ""
    day_first = found[2] == "." or one > 12 or (other <= 12 and bool(locale.day_first))
    if found[2] == "/" and one != other and max(one, other) <= 12 and locale.day_first is None:
        doubt = f"{found[0]} could be day first or month first"
    day, month = (one, other) if day_first else (other, one)
    if found[4]:
        moment = date(int(found[4]) + (2000 if len(found[4]) == 2 else 0), month, day)
    elif written:
        moment = date(written.year - ((month, day) > (written.month, written.day)), month, day)
    else:
        return When(None, False, doubt)
    return When(Period(moment, moment), True, doubt)


def undated(text: str) -> str:
    """Folded, and without its dates."""
    return periods(text, date(_ANY_YEAR, 12, 31), (_ANY_YEAR,))[1].replace("·", " ")


def on(day: date | None) -> When:
    return When(Period(day, day) if day else None)


def read_period(text: str) -> Period | None:
    """The inverse of `period_text`; a month or a year will do too. Raises ValueError."""
    if text.strip().lower() in ("", "undated"):
        return None
    try:
        spans = [given_span(part, date.min) for part in text.split(" to ", 1) if re.search(r"\d", part)]
        return Period(spans[0][0], spans[-1][1])
    except (MemtoolError, IndexError):
        raise ValueError(f"{text!r} is not a date") from None
