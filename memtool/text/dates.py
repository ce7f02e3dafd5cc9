"""The clock, and dates as people type them in a header or an option."""

import os
import re
from calendar import monthrange
from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import TypeAlias

from memtool.errors import MemtoolError
from memtool.machine import state

Clock: TypeAlias = Callable[[], datetime]

_YEAR_FIRST = re.compile(r"(\d{4})([-/._ ])(\d\d?)\2(\d\d?)(?![^\W_T])")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d)?)?(?![^\W_T])")
_SINCE_1970 = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_IN_NAME = re.compile(r"(?<![^\W_])(?:19|20)\d\d(?:([-._ ])\d\d\1\d\d|\d{4}(?:\d{4}(?:\d\d)?)?)(?![^\W_T])")
_DASHED = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_IN_FOLDERS = re.compile(r"(?<!\d)\d{4}[-/]\d\d/\d\d$")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_TIME = re.compile(r"\d\d?:\d\d(?::\d\d)?|[+-]\d{4}$")


def system_clock() -> datetime:
    try:
        return state.now()
    except ValueError:
        message = f"MEMTOOL_NOW is {os.environ['MEMTOOL_NOW']!r}, which is not a time."
        raise MemtoolError("usage", message, "Write it as 2026-03-14T09:30:00.") from None


def read_date(text: str) -> date:
    """The date in a text. Raises ValueError with the reason. Nothing is guessed: 03/04/2026 is refused."""
    text = text.strip("[]\"' ")
    if match := _YEAR_FIRST.match(text):
        return _real(int(match[1]), int(match[3]), int(match[4]))
    if match := _COMPACT.match(text):
        return _real(*map(int, match.groups()))
    if match := _SINCE_1970.fullmatch(text):
        # In UTC, so that every machine reads the same day.
        return datetime.fromtimestamp(int(match[1]), UTC).date()
    if match := _YEAR_LAST.match(text):
        day, month = int(match[1]), int(match[3])
        if match[2] != "." and day != month and max(day, month) <= 12:
            raise ValueError("could be day first or month first")
        if month > 12:
            day, month = month, day
        return _real(int(match[4]), month, day)
    return _spelled(text)


def date_in(text: str) -> date | None:
    try:
        return read_date(text) if text else None
    except ValueError:
        return None


def date_of_name(path: str) -> date | None:
    """The date in a file's name: anywhere if the year comes first, else all of the name or with its folders."""
    stem = path.rpartition(".")[0].removesuffix("/index")
    name = stem.rpartition("/")[2]
    if not re.search(r"\d\d", name):
        return None
    candidates = [*_DASHED.findall(name), *(match[0] for match in _IN_NAME.finditer(name))]
    candidates += [folders.replace("-", "/") for folders in _IN_FOLDERS.findall(stem)]
    is_all_date = len(name) < 32 and re.search(r"(?<!\d)\d{4}$", name) and len(re.findall(r"[^\W\d_]{3,}", name)) < 3
    if is_all_date:
        candidates.append(name.replace("_", "-"))
    return next(filter(None, map(date_in, candidates)), None)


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
    if isinstance(value, str) and (match := re.fullmatch(r"([1-9]\d{3})(?:-(0?[1-9]|1[0-2]))?", value.strip())):
        year, first, last = int(match[1]), int(match[2] or 1), int(match[2] or 12)
        return date(year, first, 1), date(year, last, monthrange(year, last)[1])
    day = given_date(value, "date", today)
    return day, day


def day_words() -> dict[str, int]:
    """Words such as "yesterday", with their distance from today."""
    from memtool.text.language import fold, languages

    return {fold(word): days for language in languages() for word, days in language.data["dates"]["days"].items()}


def age(days: int) -> str:
    if abs(days) <= 1:
        return ("today", "yesterday", "tomorrow")[days]
    size = abs(days)
    if size < 60:
        span = f"{size} days"
    elif size < 730:
        span = f"{size // 30} months"
    else:
        span = f"{size // 365} years"
    return f"{span} ago" if days > 0 else f"in {span}"
