"""The clock, and dates as people type them in a header or an option."""

import os
import re
from calendar import monthrange
from collections.abc import Callable
from datetime import date, datetime
from typing import TypeAlias

from memtool.errors import MemtoolError
from memtool.machine import state

Clock: TypeAlias = Callable[[], datetime]

_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d?)\2(\d\d?)(?![^\WT])")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?|[+-]\d{4}$")


def system_clock() -> datetime:
    try:
        return state.now()
    except ValueError:
        message = f"MEMTOOL_NOW is {os.environ['MEMTOOL_NOW']!r}, which is not a time."
        raise MemtoolError("usage", message, "Write it as 2026-03-14T09:30:00.") from None


def read_date(text: str) -> date:
    """Raises ValueError with the reason. Nothing is guessed: 03/04/2026 is refused."""
    text = text.strip("[]\"' ")
    if found := _YEAR_FIRST.match(text):
        if found[2] or len(found[0]) == 8:
            return _real(int(found[1]), int(found[3]), int(found[4]))
    elif found := _YEAR_LAST.match(text):
        day, month = int(found[1]), int(found[3])
        if found[2] != "." and day != month and max(day, month) <= 12:
            raise ValueError("could be day first or month first")
        return _real(int(found[4]), *((day, month) if month > 12 else (month, day)))
    return _spelled(text)


def _spelled(text: str) -> date:
    from memtool.text.language import date_words, fold

    words = re.findall(r"\d+|[^\W\d]+", fold(_TIME.sub(" ", text)))
    months = [date_words("months")[word] + 1 for word in words if word in date_words("months")]
    years = [int(word) for word in words if word.isdecimal() and len(word) == 4]
    days = [int(word) for word in words if word.isdecimal() and len(word) <= 2]
    if len(months) == len(years) == len(days) == 1:
        return _real(years[0], months[0], days[0])
    raise ValueError("is not a whole date")


def _real(year: int, month: int, day: int) -> date:
    try:
        return date(year, month, day)
    except ValueError:
        raise ValueError("is not a day of the calendar") from None


def given_date(value: date | str, name: str, today: date) -> date:
    """A date that a caller gave, for which `today`, `yesterday` and `tomorrow` will do."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    if (days := day_words().get(value.strip().lower())) is not None:
        return date.fromordinal(today.toordinal() + days)
    try:
        return read_date(value)
    except ValueError as error:
        message, parameter = f"The {name} {value!r} {error}.", name.split()[0]
        raise MemtoolError("usage", message, "Write it as YYYY-MM-DD.", parameter=parameter) from None


def given_span(value: date | str, today: date) -> tuple[date, date]:
    """The first and last day of a day, a month (2026-03) or a year."""
    if isinstance(value, str) and (found := re.fullmatch(r"([1-9]\d{3})(?:-(0?[1-9]|1[0-2]))?", value.strip())):
        year, first, last = int(found[1]), int(found[2] or 1), int(found[2] or 12)
        return date(year, first, 1), date(year, last, monthrange(year, last)[1])
    day = given_date(value, "date", today)
    return day, day


def day_words() -> dict[str, int]:
    """Words such as "yesterday", with their distance from today."""
    from memtool.text.language import fold, languages

    return {fold(word): days for each in languages() for word, days in each.data["dates"]["days"].items()}


def age(days: int) -> str:
    if abs(days) <= 1:
        return ("today", "yesterday", "tomorrow")[days]
    size = abs(days)
    span = f"{size} days" if size < 60 else f"{size // 30} months" if size < 730 else f"{size // 365} years"
    return f"{span} ago" if days > 0 else f"in {span}"
