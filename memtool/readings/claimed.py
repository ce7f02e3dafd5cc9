"""Which amount of a statement a reader means. They may name a price and a number, or a share; code works those out."""

import re
from collections.abc import Sequence
from decimal import Decimal

from memtool.readings.amounts import Amount, amounts_in
from memtool.readings.units import CODES, SIGNS, currency_of, in_totals, measure_of, words_for
from memtool.search.verbatim import find_quotation
from memtool.text.locales import Locale

_TIMES = re.compile(r"(?<=\d) ?[x×*] ?(?=\W{0,2}\d)| [x×*] ")
_SHARE = re.compile(r" ?/ ?([2-9]|[1-9]\d)(?![\d.,])")
_AS_ASKED = Locale(".")


def claimed_amounts(claim: str, quote: str, text: str, amounts: Sequence[Amount]) -> list[tuple[Amount, Amount]]:
    """Those of a text's `amounts` in the quotation that a claim such as "6 x 14.25 USD" fits, the likeliest first.

    Each comes with what the claim makes of it.
    """
    quoted, share = find_quotation(quote, text), _SHARE.search(claim)
    factors = [amounts_in(part, _AS_ASKED) for part in _TIMES.split(_SHARE.sub("", claim), maxsplit=1)]
    if not quoted or any(len(factor) != 1 for factor in factors):
        return []
    numbers, unit, fitting = [factor[0] for factor in factors], unit_in(claim, Locale()), []
    inside = [amount for amount in amounts if amount.start < quoted.end() and quoted.start() < amount.end]
    # In "5 days x $12" the days are no money.
    if unit:
        inside = [amount for amount in inside if not amount.unit or amount.doubt or amount.measure == measure_of(unit)]
    for price, times in sorted(zip(numbers, reversed(numbers), strict=True), key=lambda pair: not pair[0].unit):
        number = Decimal(1) if price is times else times.value
        if price is not times and not any(number in amount.values for amount in amounts):
            continue
        for amount in inside:
            value = _value_meant(amount, price)
            if value is not None:
                result = round(value * number / int(share[1]), 2) if share else value * number
                fitting.append((amount, _settled(amount, result, unit)))
    return sorted(fitting, key=lambda pair: not pair[0].unit)


def _settled(amount: Amount, value: Decimal, unit: str) -> Amount:
    """An amount once a reader has said which value it has. Their unit counts only where the text leaves that open."""
    if not unit or (amount.unit and not amount.doubt):
        unit = amount.unit
    return Amount(amount.start, amount.end, value, unit)


def _value_meant(amount: Amount, claimed: Amount) -> Decimal | None:
    """The value of an amount that a claim gives, if it gives one. "1.5 hours" gives that of "90 min"."""
    wanted = {in_totals(value, claimed.unit)[0] for value in claimed.values}
    for value in amount.values:
        if value in claimed.values or in_totals(value, amount.unit)[0] in wanted:
            return value
    return None


def unit_in(text: str, locale: Locale) -> str:
    """The currency or unit that a claim or a column's label names. Else its last word, as the thing that is counted."""
    words = re.findall(r"[A-Z]{1,2}\$|[^\W\d_]+|[^\w\s]", text)
    for word in words:
        if word in SIGNS or word in CODES or word.casefold() in words_for("currencies"):
            return currency_of(word, locale)
    units = [words_for("units")[word.casefold()] for word in words if word.casefold() in words_for("units")]
    if units:
        return units[-1]
    return next((word.lower() for word in reversed(words) if word.isalpha() and word != "x"), "")
