"""What a number in figures is worth, by the marks in it and the one that the locale has for decimals."""

import re
from decimal import Decimal

DIGITS = (
    r"\d{1,3}(?:,\d\d){1,5},\d{3}(?:\.\d\d?)?"
    r"|\d{1,3}(?:[.,']\d{3}(?!\d)){1,4}(?:[.,]\d\d?)?"
    r"|\d{1,12}(?:[.,]\d{1,8})?|\.\d\d?"
)


def values_of(
    typed: str, decimal_mark: str, has_only_cents: bool = False, follows_currency: bool = False
) -> tuple[Decimal, Decimal | None]:
    """A number's value, and the other that it could have. `decimal_mark` may be empty."""
    digits = re.sub("[' ]", "", typed)
    marks = re.findall("[.,]", digits)
    whole, mark, rest = digits.rpartition(marks[-1]) if marks else (digits, "", "")
    grouped, fractional = Decimal(re.sub("[.,]", "", digits)), Decimal(f"{re.sub('[.,]', '', whole)}.{rest}0")
    if " " in typed:
        # In "table 4 200 EUR" the space parts two numbers.
        nearest = typed.split()[0 if follows_currency else -1].replace(",", ".")
        is_one_number = "," in (mark, decimal_mark) or nearest[0] == "0"
        return fractional, (None if is_one_number else Decimal(nearest))
    if len(marks) == 1 and len(rest) == 3 and 0 < len(whole) <= 3 and int(whole) and digits == typed:
        if not decimal_mark or (mark == decimal_mark and has_only_cents):
            return grouped, fractional
        return (fractional if mark == decimal_mark else grouped), None
    has_only_groups = len(marks) > 1 and len(set(marks)) == 1 and len(rest) == 3
    return (grouped if has_only_groups else fractional), None
