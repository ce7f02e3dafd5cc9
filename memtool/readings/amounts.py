"""Finding every amount in a text: money, durations, distances and plain numbers. What one is for, a reader says.

Price parsers settle `1,200` by guessing. Here an amount that can be read in two ways keeps both.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from memtool.markdown.sentences import any_of, phrases
from memtool.readings.units import CODES, COUNT, MONEY, SIGNS, currency_of, measure_of, words_for
from memtool.search.periods import either
from memtool.text.language import date_words, fold, languages
from memtool.text.locales import Locale
from memtool.text.numbers import DIGITS, values_of

_PLAIN_SIGNS = str.maketrans("٫٬．，＄￥￡−’\xa0\u202f*_`", ".,.,$¥£-'     ")
_WRITTEN_WITH_A_POINT = ("USD", "GBP", "INR", "JPY", "miles")
"""Where these are at home, a comma never marks decimals."""
_SPACED = r"\d{1,3}(?: \d{3}(?!\d)){1,4}(?:[.,]\d\d?)?|"
_MOST_MINUTES = 100
_TIME = r"([01]?\d|2[0-3]):([0-5]\d)(?: ?([ap])\.?m\b)?"


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    value: Decimal
    unit: str
    """A currency's code or a unit's English name. Empty for a plain number."""
    other: Decimal | None = None
    """The less likely value, where it can be read in two ways."""
    doubt: str = ""

    @property
    def measure(self) -> str:
        return measure_of(self.unit)

    @property
    def values(self) -> list[Decimal]:
        return [abs(value) for value in (self.value, self.other) if value is not None]


@cache
def _spelt_numbers() -> dict[str, int]:
    small = {word: n + 1 for word, n in date_words("numbers").items() if n}
    pairs = (pair.split(":") for language in languages() for pair in language.data["amounts"]["numbers"].split())
    return small | {word.casefold(): int(value) for word, value in pairs}


@cache
def _idioms() -> dict[str, str]:
    """Phrases such as "half an hour" and "tenner", each with the amount that it stands for."""
    tables = (language.data["amounts"]["idioms"].items() for language in languages())
    return {phrase: amount for table in tables for amount, listed in table for phrase in listed.split(", ")}


@cache
def has_number() -> re.Pattern[str]:
    return re.compile(rf"(?i)\d|{any_of([*_spelt_numbers(), *_idioms()])}")


def _number(spaced: str = "", other_scales: str = "") -> str:
    spelt = either(_spelt_numbers())
    # Only after a round number does "and" join: "two hundred and fifty", but "two and three".
    joint = "|".join(rf"(?<={word})" for word, value in _spelt_numbers().items() if value >= 100)
    more = rf"(?:(?:(?:{joint}) {either(phrases('number_joints'))})?[- ]{spelt}){{0,7}}"
    half = rf"(?P<half> (?i:{any_of(phrases('and_a_half'))}))?"
    scale = rf"(?: ?(?P<scale>(?i:{either(words_for('scales'))}{other_scales}))(?![a-zA-Z\d]))?"
    figures, in_words = rf"(?:{spaced}{DIGITS})(?!\d|[.,:]\d)", rf"(?i:{spelt}{more})(?!\w)"
    return rf"(?P<number>{figures}|{in_words})(?:[.,][-–]{{1,2}}(?!\d))?{half}{scale}"


@cache
def _patterns() -> list[re.Pattern[str]]:
    """The surest first. Each has a `number`, and may have a `currency` or a `unit`."""
    free, letter = r"(?:(?<![A-Za-zÀ-ɏ\d#])(?<!\d[.,:/])|(?<=\d[x×])|(?<=\b[x×]))", "A-Za-zÀ-ɏ"
    codes, names = either(CODES), f"(?i:{either(words_for('currencies'))})"
    currency = rf"(?P<currency>{either(SIGNS)}|{codes}|{names})"
    # Only after a currency is "4m" no length.
    price, cents = _number(_SPACED, r"|(?<=\d)m"), rf"(?: (?:\w+ )?(?P<cents>\d\d?) (?i:{any_of(phrases('cents'))}))?"
    forms = [
        rf"(?<![{letter}\d$])(?P<currency>{either(SIGNS)}|{codes}) ?(?P<sign>-)?{price}(?: (?P<code>{codes})\b)?",
        rf"{free}{_number(_SPACED)}[ -]?{currency}(?![{letter}\d]){cents}",
        rf"{free}{_number()}[ -]?(?P<unit>(?i:{either(words_for('units'))}))(?![{letter}/])",
        rf"{free}(?P<number>\d\d?)(?P<minor>[pc](?![\w.]\w|\w)| ?¢| (?:pence|{either(phrases('cents'))})\b)",
        rf"(?<=\dh)(?P<number>[0-5]\d)(?P<minutes>)(?:min|m)?(?![{letter}\d])",
        rf"{free}(?<!\d-){_number()}(?:(?=[x×](?![{letter}]))|(?![{letter}\d%°]|[-/]\d))",
    ]
    return list(map(re.compile, forms))


def amounts_in(text: str, locale: Locale) -> list[Amount]:
    """All amounts, in the order of the text."""
    text = text.translate(_PLAIN_SIGNS)
    amounts = _between_times(text)
    for pattern in _patterns():
        for match in pattern.finditer(text):
            if not any(amount.start < match.end() and match.start() < amount.end for amount in amounts):
                amounts.append(_amount(text, match, locale))
    for match in re.finditer(rf"(?ai){any_of(_idioms())}", text):
        value, unit = _idioms()[" ".join(match[0].lower().split())].split()
        # After another amount, "an hour" is a rate.
        if not any(amount.start < match.end() and match.start() <= amount.end + 1 for amount in amounts):
            amounts.append(Amount(*match.span(), Decimal(value), unit))
    return _joined(text, sorted(amounts, key=lambda amount: amount.start))


def _amount(text: str, match: re.Match[str], locale: Locale) -> Amount:
    parts: dict[str, Any] = match.groupdict()
    (start, end), currency, scale = match.span(), parts.get("code") or parts.get("currency"), parts.get("scale") or ""
    unit = currency_of(currency, locale) if currency else words_for("units").get((parts.get("unit") or "").lower(), "")
    if "minutes" in parts:
        unit = "minutes"
    mark = "." if unit in _WRITTEN_WITH_A_POINT and "," in parts["number"] else locale.decimal_mark
    if parts["number"][0].isalpha():
        value, other = _spelt(parts["number"]), None
    else:
        # Money has no third decimal, so whatever the locale says, 1.300 EUR may well be 1300.
        has_only_cents = bool(currency) and unit != "BTC"
        value, other = values_of(parts["number"], mark, has_only_cents, match.start("number") > start)
    value += Decimal(50 if parts.get("half") else parts.get("cents") or 0) / 100
    if scale:
        # "1.500 million" has decimals, and "5k" may be a race.
        other, value = (None if unit else value), min(value, other or value)
        value *= int(words_for("scales").get(scale.casefold(), 10**6))
    if minor := parts.get("minor"):
        value, unit = value / 100, "GBP" if minor.strip().startswith("p") else ""
    # A dash that opens a line is a bullet, and one between spaces is punctuation.
    has_minus = parts.get("sign") or re.search(r"(?:^|[\s(|:])-$", text[:start])
    # So a spreadsheet and a bank write a credit.
    is_credit = re.search(r"(?:^|\|) *\($", text[:start]) and re.match(r"\) *(?:\||$)", text[end:])
    sign = -1 if has_minus or is_credit or re.match(r" ?CR\b|-(?: *\||$)", text[end:]) else 1
    doubt = f"it could be {value.normalize():f} or {other.normalize():f}" if other is not None else ""
    if currency and currency.lower() in phrases("not_only_money") and unit != locale.currency:
        doubt = doubt or f"{currency} may not mean {unit} here"
    if unit == "m" and value < _MOST_MINUTES and text[end - 2].isdecimal():
        doubt = "m may mean metres or minutes"
    return Amount(start, end, sign * value, unit, other, doubt)


def _spelt(typed: str) -> Decimal:
    thousands, rest = 0, 0
    for word in re.split("[- ]", typed):
        part = _spelt_numbers().get(word.casefold()) or _spelt_numbers().get(fold(word), 0)
        if part == 1000:
            thousands, rest = max(rest, 1) * part, 0
        elif part == 100:
            rest = max(rest % 100, 1) * part
        else:
            rest += part
    return Decimal(thousands + rest)


def _joined(text: str, amounts: list[Amount]) -> list[Amount]:
    """The same amounts, with "2 hours and 45 minutes" as one, and "12 Euro 50" too."""
    result: list[Amount] = []
    for amount in amounts:
        first = result[-1] if result else amount
        between = text[first.end : amount.start]
        is_next = bool(result) and between.strip(" ,").lower() in ("", *phrases("number_joints"))
        is_cents = amount.measure == COUNT and between == " " and re.fullmatch(r"\d\d", text[amount.start : amount.end])
        if is_next and first.unit == "hours" and (amount.unit == "minutes" or (amount.unit == "m" and amount.doubt)):
            result[-1] = Amount(first.start, amount.end, first.value * 60 + amount.value, "minutes")
        elif is_cents and first.measure == MONEY and text[first.end - 1].islower() and first.other is None:
            value = first.value + amount.value / 100
            doubt = f"it could be {value.normalize():f} or {first.value.normalize():f}"
            result[-1] = Amount(first.start, amount.end, value, first.unit, first.value, doubt)
        else:
            result.append(amount)
    return result


def _minute_of_day(hour: str, minute: str, am_or_pm: str | None) -> int:
    hours = int(hour)
    if am_or_pm:
        hours = hours % 12 + (12 if am_or_pm.lower() == "p" else 0)
    return 60 * hours + int(minute)


def _between_times(text: str) -> list[Amount]:
    """The minutes from one time of day to a later one, and those of "1:15 h"."""
    if ":" not in text:
        return []
    amounts, joint = [], rf"(?: ?[-–] ?| {any_of([*phrases('until'), *phrases('ending')])} )"
    for match in re.finditer(rf"(?i)(?<![\w:.-]){_TIME}{joint}{_TIME}(?![\w:])", text):
        first, last = _minute_of_day(*match.groups()[:3]), _minute_of_day(*match.groups()[3:])
        # In "6:00 to 7:30 pm" the one "pm" is for both.
        minutes = (last - first) % 720 if match[6] and not match[3] else last - first
        if minutes > 0:
            amounts.append(Amount(*match.span(), Decimal(minutes), "minutes"))
    for match in re.finditer(r"(?<![\w:.–-])(\d):([0-5]\d) ?h(?:rs?|ours)?\b", text):
        if not any(amount.start <= match.start() < amount.end for amount in amounts):
            amounts.append(Amount(*match.span(), Decimal(60 * int(match[1]) + int(match[2])), "minutes"))
    return amounts
