"""The dates in a question: "last March", "on 7 May", "vor zwei Wochen"."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, partial
from typing import TypeAlias

from memtool.text.dates import day_words, read_date
from memtool.text.language import date_words, fold


@dataclass(frozen=True)
class Period:
    first: date
    last: date


@dataclass(frozen=True)
class Named:
    """One date, where it stands in the folded text, with each period that it may mean."""

    start: int
    end: int
    periods: list[Period]
    cue: str = ""
    """The word that it opens with, such as "in" or "since"."""


@dataclass(frozen=True)
class _When:
    today: date
    years: tuple[int, ...]
    """The years that a date without one may mean."""


_Read: TypeAlias = Callable[[dict[str, str], _When], Iterable[Period]]


def periods(question: str, today: date, years: Iterable[int]) -> tuple[list[Period], str]:
    """The periods that a question names, and the question without them."""
    found, text = named_periods(question, today, years)
    return [period for each in found for period in each.periods], text


def named_periods(question: str, today: date, years: Iterable[int]) -> tuple[list[Named], str]:
    text, when = fold(question), _When(today, tuple(years))
    found: list[Named] = []
    for pattern, read in _patterns():
        for match in list(pattern.finditer(text)):
            said = match.groupdict("")
            with suppress(ValueError, OverflowError):
                if new := list(read(said, when)):
                    found.append(Named(*match.span(), new, said.get("cue", "")))
                    # A longer form is read first, so that "7 May 2023" does not also mean all of 2023.
                    text = text[: match.start()] + "·" * len(match[0]) + text[match.end() :]
    return found, text


def period_text(period: Period | None) -> str:
    if period is None:
        return "undated"
    return str(period.first) if period.first == period.last else f"{period.first} to {period.last}"


def either(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


@cache
def _patterns() -> list[tuple[re.Pattern[str], _Read]]:
    def any_of(key: str) -> str:
        return either(date_words(key))

    shift = f"(?P<shift>{any_of('last')}|{any_of('this')}|{any_of('next')})"
    before = rf"(?:{shift} |(?P<cue>{any_of('cues')})[ -])?"
    ordinal = rf"(?:{any_of('ordinals')}|\.)?"
    of = f"(?: {any_of('of')})?"
    years = [word for word, unit in date_words("units").items() if unit == "year"]
    some_year = rf"(?P<year_shift>{any_of('last')}|{any_of('this')}) {either(years)}"
    year = rf"(?:,?{of} ?(?:(?P<year>(?:19|20)\d\d)|{some_year}))?"
    number, unit = rf"(?P<number>\d{{1,3}}|{any_of('numbers')})", f"(?P<unit>{any_of('units')})"
    month = f"(?P<month>{any_of('months')})"
    forms: list[tuple[str, _Read]] = [
        (r"(?P<date>\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[./]\d\d?[./]\d{4})", _numeric),
        (r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])", _named),
        (rf"(?P<day>\d\d?){ordinal}{of} ?{month}{year}", _named),
        (rf"{before}{month}(?:\.? (?P<day>\d\d?){ordinal}(?!\d))?{year}", _named),
        (rf"{before}(?P<season>{any_of('seasons')}){year}", _named),
        (rf"{number} {unit} {any_of('ago')}", _ago),
        (rf"{any_of('ago')} {number} {unit}", _ago),
        (rf"{any_of('last')} {number} {unit}", _recent),
        (rf"{shift} {unit}", _shifted),
        (rf"(?:{shift} )?(?P<weekday>{any_of('weekdays')})", _weekday),
        (rf"(?P<word>{either(day_words())})", _day_word),
        (r"(?P<year>(?:19|20)\d\d)", lambda said, _: [months_from(int(said["year"]), 1, 12)]),
    ]
    return [(re.compile(rf"(?<!\w){form}(?!\w)"), read) for form, read in forms]


def months_from(year: int, month: int, length: int) -> Period:
    first, after = (date(year + (n - 1) // 12, (n - 1) % 12 + 1, 1) for n in (month, month + length))
    return Period(first, after - timedelta(1))


def _shift(word: str | None) -> int:
    return -1 if word in date_words("last") else 1 if word in date_words("next") else 0


def _numeric(said: dict[str, str], _: _When) -> Iterable[Period]:
    day = read_date(said["date"])
    return [Period(day, day)]


def _in_year(said: dict[str, str], word: str, year: int) -> Period:
    if said.get("season"):
        return months_from(year, 3 + 3 * date_words("seasons")[word], 3)
    month = int(word) if word.isdecimal() else date_words("months")[word] + 1
    if day := said.get("day"):
        return Period(date(year, month, int(day)), date(year, month, int(day)))
    return months_from(year, month, 1)


def _named(said: dict[str, str], when: _When) -> Iterable[Period]:
    word = said.get("month") or said["season"]
    if word in date_words("ambiguous") and sum(map(bool, said.values())) == 1:
        return []

    in_year = partial(_in_year, said, word)
    now = when.today.year
    if year := said.get("year"):
        # The winter of a year is the one that ends in it as much as the one that begins in it.
        is_winter = date_words("seasons").get(word) == 3
        return [in_year(int(year) - back) for back in range(1 + is_winter)]
    if said.get("year_shift"):
        return [in_year(now + _shift(said["year_shift"]))]
    if shift := _shift(said.get("shift")):
        near = [in_year(year) for year in range(now - 2, now + 2)]
        past, coming = [p for p in near if p.last < when.today], [p for p in near if p.first > when.today]
        return past[-1:] if shift < 0 else coming[:1]
    found = []
    for each in [now] if said.get("shift") else when.years:
        with suppress(ValueError):
            found.append(in_year(each))
    return found


def _unit(said: dict[str, str], today: date, shift: int) -> Period:
    unit = date_words("units")[said["unit"]]
    if unit == "year":
        return months_from(today.year + shift, 1, 12)
    if unit == "month":
        return months_from(today.year, today.month + shift, 1)
    first = today + timedelta(shift if unit == "day" else 7 * shift - today.weekday())
    return Period(first, first + timedelta(0 if unit == "day" else 6))


def _number(said: dict[str, str]) -> int:
    word = said["number"]
    return int(word) if word.isdecimal() else int(date_words("numbers")[word]) + 1


def _shifted(said: dict[str, str], when: _When) -> Iterable[Period]:
    return [_unit(said, when.today, _shift(said["shift"]))]


def _ago(said: dict[str, str], when: _When) -> Iterable[Period]:
    return [_unit(said, when.today, -_number(said))]


def _recent(said: dict[str, str], when: _When) -> Iterable[Period]:
    return [Period(_unit(said, when.today, -_number(said)).first, when.today)]


def _weekday(said: dict[str, str], when: _When) -> Iterable[Period]:
    back = (when.today.weekday() - date_words("weekdays")[said["weekday"]]) % 7
    shift = _shift(said["shift"])
    day = when.today - timedelta(back - 7 if shift > 0 else back or -7 * shift)
    return [Period(day, day)]


def _day_word(said: dict[str, str], when: _When) -> Iterable[Period]:
    day = when.today + timedelta(day_words()[said["word"]])
    return [Period(day, day)]
