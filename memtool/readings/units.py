"""Currencies and units: their spellings, what each measures, and which add up."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache

from memtool.text.language import languages
from memtool.text.locales import Locale

MONEY, DURATION, DISTANCE, COUNT = "money", "duration", "distance", "count"
NO_CURRENCY = "XXX"

SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS", "฿": "THB", "zł": "PLN"}
SIGNS |= {"US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD", "HK$": "HKD", "S$": "SGD"}
SIGNS |= {"R$": "BRL", "MX$": "MXN", "Kč": "CZK", "Fr.": "CHF", "$": "USD", "¥": "JPY", "円": "JPY", "元": "CNY"}
SIGNS |= {"kr": "SEK", "kr.": "SEK", "Ft": "HUF", "Rs": "INR", "Rs.": "INR", "₴": "UAH", "₫": "VND", "₦": "NGN"}
SIGNS |= {"₱": "PHP", "원": "KRW", "руб": "RUB", "ريال": "SAR", "درهم": "AED"}
_CODES = (
    "AED ARS AUD BDT BGN BRL BTC CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW MAD MXN "
    "MYR NGN NOK NZD PEN PHP PKR PLN QAR RON RSD RUB SAR SEK SGD THB TRY TWD UAH USD VND XXX ZAR"
)
CODES = tuple(_CODES.split())
_MEASURES = dict.fromkeys(CODES, MONEY) | dict.fromkeys(("km", "m", "miles"), DISTANCE)
_MEASURES |= dict.fromkeys(("seconds", "minutes", "hours", "days", "weeks"), DURATION)
_IN_TOTALS = {
    "seconds": ("hours", Fraction(1, 3600)),
    "minutes": ("hours", Fraction(1, 60)),
    "weeks": ("days", Fraction(7)),
    "m": ("km", Fraction(1, 1000)),
}


@cache
def words_for(key: str) -> dict[str, str]:
    """Each spelling of the `currencies`, `units` or `scales`, with the name that it stands under."""
    tables = (language.data["amounts"][key].items() for language in languages())
    return {word.casefold(): name for table in tables for name, words in table for word in words.split()}


def measure_of(unit: str) -> str:
    """What a unit measures. Any unknown one names things that are counted."""
    return _MEASURES.get(unit, COUNT)


def currency_of(typed: str, locale: Locale) -> str:
    """The code of a currency's sign, name or code. What several countries share is the vault's own."""
    code = SIGNS.get(typed) or words_for("currencies").get(typed.casefold()) or typed
    return code if typed.upper() == code or (len(typed) > 1 and "$" in typed) else locale.currency_for(code)


def in_totals(value: Decimal, unit: str) -> tuple[Fraction, str]:
    """A value in the unit of its total. Minutes add up with hours, and metres with kilometres; money never converts."""
    total_unit, factor = _IN_TOTALS.get(unit, (unit, Fraction(1)))
    return Fraction(value) * factor, total_unit


def summed(amounts: Iterable[tuple[Decimal, str]]) -> dict[str, Decimal]:
    """The total in each unit."""
    sums, totals = defaultdict[str, Decimal](Decimal), defaultdict[str, Fraction](Fraction)
    for value, unit in amounts:
        sums[unit] += value
    for part, unit in (in_totals(value, unit) for unit, value in sums.items()):
        totals[unit] += part
    return {unit: written(value, unit) for unit, value in sorted(totals.items())}


def running_totals(amounts: Iterable[tuple[Decimal, str]]) -> Iterator[tuple[Decimal, str]]:
    """For each amount, the total of its unit up to it."""
    totals = defaultdict[str, Fraction](Fraction)
    for part, unit in (in_totals(*amount) for amount in amounts):
        totals[unit] += part
        yield written(totals[unit], unit), unit


def written(value: Fraction | Decimal, unit: str) -> Decimal:
    """A value as it is shown: money with its cents, unless it has none or more; all else to three places at most."""
    exact = Decimal(value.numerator) / value.denominator if isinstance(value, Fraction) else value
    if measure_of(unit) != MONEY:
        exact = round(exact, 3)
    plain = Decimal(f"{exact.normalize():f}")
    has_cents = measure_of(unit) == MONEY and plain != round(plain) and plain == round(plain, 2)
    return round(plain, 2) if has_cents else plain
