"""What the `locale` setting says about numbers, dates and money."""

import re
from typing import NamedTuple

_DECIMAL_COMMA = "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl no pl pt ro ru sk sl sr sv tr uk vi"
_DECIMAL_POINT = "en he hi ja ko ms th zh"
_OF_ONE_COUNTRY = "AUD BRL CAD CHF CNY CZK DKK GBP HKD HUF INR JPY KRW MXN NOK NZD PLN SEK SGD USD"
_CURRENCIES = {code: code[:2] for code in _OF_ONE_COUNTRY.split()}
_CURRENCIES["EUR"] = "AT BE DE EE ES FI FR GR HR IE IT LT LU LV NL PT SI SK"
_SAME_SIGN = (("USD", "AUD", "CAD", "HKD", "MXN", "NZD", "SGD"), ("JPY", "CNY"), ("SEK", "DKK", "NOK"))


class Locale(NamedTuple):
    decimal_mark: str = ""
    day_first: bool | None = None
    currency: str = ""

    def currency_for(self, code: str) -> str:
        """The currency that a bare `$`, `¥` or `kr` means: the vault's own, where it has that sign."""
        return self.currency if any(code == group[0] and self.currency in group for group in _SAME_SIGN) else code


def read_locale(text: str) -> Locale | None:
    match = re.fullmatch(r"([A-Za-z]{2})(?:[-_]([A-Za-z]{2}))?(?:\.[\w-]+)?", text.strip())
    if not match:
        return None
    language, region = match[1].lower(), (match[2] or "").upper()
    if language not in f"{_DECIMAL_COMMA} {_DECIMAL_POINT}".split():
        return None
    mark = "," if language in _DECIMAL_COMMA.split() and region not in ("CH", "LI", "MX", "US") else "."
    month_first = region in ("US", "PH") or language in ("hu", "ja", "ko", "lt", "zh")
    day_first = None if language == "en" and region in ("", "CA") else not month_first
    return Locale(mark, day_first, next((code for code, places in _CURRENCIES.items() if region in places.split()), ""))
