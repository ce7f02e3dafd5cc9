"""Finding amounts in text: money, durations, distances and counts, each with its place.

Price parsers settle `1,200` by guessing. Here an amount that can be read in two ways says so.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from memtool.markdown.sentences import any_of, cue, phrases
from memtool.search.periods import either
from memtool.text.language import date_words, fold, languages
from memtool.text.locales import Locale

MONEY, DURATION, DISTANCE, COUNT = "money", "duration", "distance", "count"
NO_CURRENCY = "XXX"

_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "฿": "THB", "zł": "PLN"}
_SIGNS |= {"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "HK$": "HKD", "S$": "SGD"}
_SIGNS |= {"R$": "BRL", "MX$": "MXN", "Kč": "CZK", "Fr.": "CHF", "$": "USD", "¥": "JPY", "円": "JPY", "元": "CNY"}
_CODES = (
    "AED ARS AUD BDT BGN BRL BTC CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW MAD MXN "
    "MYR NGN NOK NZD PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND XXX ZAR"
)
_WRITTEN_WITH_A_POINT = ("$", "£", "₹", "¥", "USD", "GBP", "INR", "JPY", "miles")
"""Where these are at home, a comma never marks decimals."""
_IN_TOTALS = {
    "seconds": ("hours", Fraction(1, 3600)),
    "minutes": ("hours", Fraction(1, 60)),
    "weeks": ("days", Fraction(7)),
    "m": ("km", Fraction(1, 1000)),
}
_DIGITS = (
    r"\d{1,3}(?:,\d\d){1,5},\d{3}(?:\.\d\d?)?"
    r"|\d{1,3}(?:[.,'’\xa0\u202f]\d{3}(?!\d)){1,4}(?:[.,]\d\d?)?"
    r"|\d{1,12}(?:[.,]\d{1,8})?"
)


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    value: Decimal
    unit: str
    """A currency's code, or a unit's English name, or the thing counted."""
    measure: str
    doubt: str = ""
    is_added: bool = False
    """Release 0.1.0 did not read its form. Such amounts are keyed apart, so that a stored key stays with its own."""


@cache
def _words(key: str) -> dict[str, Any]:
    """Each spelling under `[amounts]`, with the name that it stands under."""
    tables = (language.data["amounts"][key].items() for language in languages())
    return {word.casefold(): name for table in tables for name, words in table for word in words.split()}


@cache
def spelt_numbers() -> dict[str, int]:
    small = {word: n + 1 for word, n in date_words("numbers").items() if n}
    pairs = (pair.split(":") for language in languages() for pair in language.data["amounts"]["numbers"].split())
    return small | {word.casefold(): int(value) for word, value in pairs}


@cache
def idioms() -> dict[str, str]:
    """Each with the amount that it stands for: "half an hour", "tenner"."""
    tables = (language.data["amounts"]["idioms"].items() for language in languages())
    return {phrase: amount for table in tables for amount, listed in table for phrase in listed.split(", ")}


@cache
def _number(other_scales: str = "") -> str:
    spelt = either(spelt_numbers())
    # Only after a round number does "and" join: "two hundred and fifty", but "two and three".
    joint = "|".join(rf"(?<={word})" for word, value in spelt_numbers().items() if value >= 100)
    more = rf"(?:(?:(?:{joint}) {either(phrases('number_joints'))})?[- ]{spelt}){{0,7}}"
    half = rf"(?P<half> (?i:{any_of(phrases('and_a_half'))}))?"
    scale = rf"(?: ?(?P<scale>(?i:{either(_words('scales'))}{other_scales}))(?!\w))?"
    figures, in_words = rf"(?:{_DIGITS})(?!\d|[.,:]\d)", rf"(?i:{spelt}{more})(?!\w)"
    return rf"(?P<number>{figures}|{in_words})(?:[.,][-–]{{1,2}}(?!\d))?{half}{scale}"


@cache
def currency_pattern() -> str:
    code = rf"(?<![A-Za-z]){either(_CODES.split())}(?![A-Za-z])"
    return rf"(?:{either(_SIGNS)}|{code}|(?i:{any_of(_words('currencies'))}))"


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    # Only after a currency is "4m" no length.
    free, number, price = r"(?<![\w.,:/#])", _number(), _number(r"|(?<=\d)m")
    currency = currency_pattern().replace(r"(?<!\w)", "(?<![A-Za-z])")
    unit = rf"(?P<unit>(?i:{either(_words('units'))}))(?![A-Za-zäöü/])"
    codes = either(_CODES.split())
    leading = f"(?P<currency>{either(_SIGNS)}|{codes})"
    forms = [
        (MONEY, rf"(?<![\w$]){leading}[ \xa0]?(?P<sign>[-−])?{price}(?: (?P<code>{codes})\b)?"),
        (MONEY, rf"{free}{number}[ \xa0\u202f-]?(?P<currency>{currency})(?!\d)"),
        ("", rf"{free}{number}[ \xa0-]?{unit}"),
        ("", r"(?<=\dh)(?P<number>[0-5]\d)(?P<scale>)(?P<unit>(?:min|m)?)(?!\w)"),
        ("bare", rf"{free}{number}(?![\w%°]|[-/]\d)"),
    ]
    return [(measure, re.compile(form)) for measure, form in forms]


def currency_of(typed: str, locale: Locale) -> str:
    word = _words("currencies").get(typed.casefold())
    code: str = _SIGNS.get(typed) or word or typed
    return locale.own(code) if typed in ("$", "¥") or (word and typed.upper() != word) else code


def _spelt(typed: str) -> tuple[Decimal, str]:
    thousands, rest, doubt = 0, 0, ""
    for word in re.split("[- ]", typed):
        part = spelt_numbers().get(word.casefold()) or spelt_numbers().get(fold(word), 0)
        if (part == 100 and rest >= 100) or (part == 1000 and thousands):
            thousands, rest, doubt = 0, rest % 100, "it could be two numbers"
        if part == 1000:
            thousands, rest = max(rest, 1) * part, 0
        else:
            rest = max(rest, 1) * part if part == 100 else rest + part
    return Decimal(thousands + rest), doubt


def read_number(typed: str, decimal_mark: str) -> tuple[Decimal, str]:
    """The value, and a doubt if it is only the likelier of two. `decimal_mark` may be empty."""
    if not typed[0].isdecimal():
        return _spelt(typed)
    digits = re.sub("['’\xa0\u202f]", "", typed)
    marks = re.findall("[.,]", digits)
    whole, mark, rest = digits.rpartition(marks[-1]) if marks else ("", "", "")
    is_grouped = len(marks) > 1 and len(set(marks)) == 1 and len(rest) == 3
    if len(marks) == 1 and len(rest) == 3 and len(whole) <= 3 and int(whole) and digits == typed:
        if not decimal_mark:
            fractional = Decimal(f"{whole}.{rest}").normalize()
            return Decimal(whole + rest), f"{typed} could be {whole + rest} or {fractional:f}"
        is_grouped = mark != decimal_mark
    if is_grouped or not marks:
        return Decimal(re.sub("[.,]", "", digits)), ""
    return Decimal(f"{re.sub('[.,]', '', whole)}.{rest}"), ""


def decimal_mark_in(text: str, locale: Locale) -> str:
    """The vault's, else the one that this text's own prices use."""
    shown = set(re.findall(r"(?<![\d.,])\d+(?:[.,']\d{3})*([.,])\d\d(?= ?(?:[€$£]|[A-Z]{3}\b))", text))
    return locale.decimal_mark or (shown.pop() if len(shown) == 1 else "")


def amounts_in(text: str, locale: Locale, decimal_mark: str) -> list[Amount]:
    """In order. A number with no unit has the measure `count`, and no unit."""
    found = list(_between_times(text))
    for measure, pattern in _patterns():
        for match in pattern.finditer(text):
            if not any(each.start < match.end() and match.start() < each.end for each in found):
                found.append(_amount(text, match, measure, locale, decimal_mark))
    for match in re.finditer(rf"(?ai){any_of(idioms())}", text):
        value, unit = idioms()[" ".join(match[0].lower().split())].split()
        # After another amount, "an hour" is a rate.
        if not any(each.start < match.end() and match.start() <= each.end + 1 for each in found):
            measure = MONEY if unit.isupper() else DURATION
            found.append(Amount(*match.span(), Decimal(value), unit, measure, is_added=measure == MONEY))
    return sorted(found, key=lambda amount: amount.start)


def _unit(text: str, match: re.Match[str], measure: str, locale: Locale) -> tuple[str, str, str]:
    """As it was typed, as it is kept, and what it measures."""
    said = match.groupdict()
    if measure == MONEY:
        typed = said.get("code") or said["currency"]
        return typed, currency_of(typed, locale), MONEY
    typed = "" if measure else _words("units").get(said["unit"].casefold(), "minutes")
    unit = "minutes" if text[match.start() - 1 : match.start()] == "h" else typed
    return typed, unit, COUNT if measure else DISTANCE if unit in ("km", "m", "miles") else DURATION


def _value(before: str, said: dict[str, Any], decimal_mark: str) -> tuple[Decimal, str]:
    value, doubt = read_number(said["number"], decimal_mark)
    value += Decimal("0.5") if said.get("half") else 0
    if said["scale"]:
        value = (value * int(_words("scales").get(said["scale"].casefold(), 10**6))).normalize() + 0
    if not said["number"][0].isdecimal() and cue("several").search(" ".join(before.split()[-2:])):
        doubt = "it is no exact number"
    return value, doubt


def _amount(text: str, match: re.Match[str], measure: str, locale: Locale, decimal_mark: str) -> Amount:
    said, start = match.groupdict(), match.start()
    typed, unit, measure = _unit(text, match, measure, locale)
    is_thousands = "," in said["number"] and (typed in _WRITTEN_WITH_A_POINT or unit in _WRITTEN_WITH_A_POINT)
    value, doubt = _value(text[:start], said, "." if is_thousands else decimal_mark)
    if measure == COUNT and (said["scale"] or "").casefold() == "k" and _is_race(text[:start], text[match.end() :]):
        return Amount(start, match.end(), value / 1000, "km", DISTANCE)
    # A dash that opens a line is a bullet, and one between spaces is punctuation.
    if said.get("sign") or (measure == MONEY and re.search(r"(?:^|[\s(|:])[-−]$", text[:start])):
        value, start = -value, start - (not said.get("sign"))
    if re.search(r"(?<![\w.,:/-])\d{1,3} $", text[:start]) and re.match(r"\d{3}(?!\d)", text[start:]):
        doubt = "the number before it could be its thousands"
    amount = Amount(start, match.end(), value, unit, measure, doubt)
    if measure != MONEY:
        return amount
    # Release 0.1.0 read "$2bn" as $2, and "2bn EUR" not at all.
    is_in_billions = (said["scale"] or "").lower() in ("billion", "bn") and match.start("currency") > match.start()
    amount = replace(amount, is_added=typed.lower().startswith("pound") or is_in_billions)
    # "PHP 8.2" and "lost 5 pounds" look like money, and a verb of paying or the cents would make them so.
    is_other_word = typed.lower() in phrases("not_only_money") and unit != locale.currency
    if is_other_word and not (cue("paying").search(text) or re.search(r"[.,]\d\d$", said["number"])):
        amount = replace(amount, doubt=doubt or f"{typed} may be no currency here")
    return _with_cents(text, amount) if typed.casefold() in _words("currencies") else _in_whole_cents(amount)


def _is_race(before: str, after: str) -> bool:
    """Whether "5k" is a distance."""
    verb = re.search(rf"(?i){cue('racing').pattern}(?: {cue('articles').pattern})? $", before)
    return bool(cue("races").match(after.lstrip()) or (verb and not cue("steps").match(after.lstrip())))


def _with_cents(text: str, amount: Amount) -> Amount:
    """As it is spoken: "12 Euro 50", "twelve dollars and 50 cents"."""
    named = rf"(?: {cue('and').pattern})? (?P<named>\d\d?) {cue('cents').pattern}"
    ends = rf"\s*(?:[.,;!)](?!\d)|$|{cue('after_prices').pattern}|{cue('paying').pattern}|{cue('purposes').pattern})"
    found = re.match(rf"(?i){named}| (?P<bare>\d\d)(?={ends})", text[amount.end :])
    if not found or amount.value != round(amount.value):
        return _in_whole_cents(amount)
    cents = (Decimal(found["named"] or found["bare"]) / 100).copy_sign(amount.value)
    return replace(amount, value=amount.value + cents, end=amount.end + found.end())


def _in_whole_cents(amount: Amount) -> Amount:
    """Money has no third decimal, so whatever the locale says, 1.300 EUR may well be 1300."""
    if amount.value.as_tuple().exponent != -3 or not 1 <= abs(amount.value) < 1000 or amount.unit == "BTC":
        return amount
    whole = Decimal(int(amount.value * 1000))
    return replace(amount, value=whole, doubt=f"it could be {whole} or {amount.value.normalize():f}")


def _between_times(text: str) -> Iterator[Amount]:
    """The minutes from one time of day to a later one."""
    time = r"([01]?\d|2[0-3]):([0-5]\d)(?: ?([ap])\.?m\b)?"
    joint = rf"(?: ?[-–] ?| (?:{cue('until').pattern}|{cue('ending').pattern}) )"
    for found in re.finditer(rf"(?i)(?<![\w:.-]){time}{joint}{time}(?![\w:])", text) if ":" in text else ():
        first, last = (
            (int(hour) % 12 + (12 if half.lower() == "p" else 0) if half else int(hour)) * 60 + int(minute)
            for hour, minute, half in (found.groups()[:3], found.groups()[3:])
        )
        # In "6:00 to 7:30 pm" the one "pm" is for both.
        minutes = (last - first) % 720 if found[6] and not found[3] else last - first
        if minutes > 0:
            yield Amount(*found.span(), Decimal(minutes), "minutes", DURATION)


def as_money(amount: Amount, currency: str) -> Amount:
    doubt = amount.doubt or ("it names no currency" if not currency else "")
    return _in_whole_cents(replace(amount, unit=currency or NO_CURRENCY, measure=MONEY, doubt=doubt))


def in_totals(value: Decimal, unit: str) -> tuple[Fraction, str]:
    """Minutes add up with hours, and metres with kilometres. Nothing else is converted."""
    total_unit, factor = _IN_TOTALS.get(unit, (unit, Fraction(1)))
    return Fraction(value) * factor, total_unit


def summed(amounts: Iterable[tuple[Decimal, str]]) -> dict[str, Decimal]:
    totals = defaultdict[str, Fraction](Fraction)
    for value, unit in (in_totals(*each) for each in amounts):
        totals[unit] += value
    return {unit: written(value, unit) for unit, value in sorted(totals.items())}


def written(value: Fraction | Decimal, unit: str) -> Decimal:
    """Money with its cents, unless it has none or more; other measures to three places at most."""
    exact = Decimal(value.numerator) / value.denominator if isinstance(value, Fraction) else value
    if unit not in _CODES.split():
        exact = round(exact, 3)
    plain = Decimal(f"{exact.normalize():f}")
    return round(plain, 2) if unit in _CODES.split() and plain != round(plain) and plain == round(plain, 2) else plain
