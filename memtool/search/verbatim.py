"""The one check of whether a quotation stands in a text: for readings, updates, ledgers, `heard` and "you said"."""

import re

from memtool.search.terms import is_unspaced

_IN_NUMBER = re.compile(r"\d[.,]\d")
_LOOK_ALIKES = {"'": "['’‘]", '"': '["“”„]', "-": "[-–—]"}
_PLAIN_SIGNS = str.maketrans("’‘“”„–—", '\'\'"""--')
_OPENERS, _CLOSERS = "*_`\"'‘“„«([", "*_`\"'’”“»)],;:.!?…。，、！？"
_GAP = rf"[{re.escape(_CLOSERS)}]*\s+[{re.escape(_OPENERS)}]*"


def find_quotation(quote: str, text: str) -> re.Match[str] | None:
    """Where a quotation stands in a text, as whole words.

    Capitals, white space, emphasis and the punctuation around words may differ. Signs may not: "x > 5" is not "x < 5".
    """
    if not re.search(r"\w", quote):
        return None
    words = quote.translate(_PLAIN_SIGNS).split()
    cores = [word.lstrip(_OPENERS).rstrip(_CLOSERS) or word for word in words]
    # The quotation's own outer punctuation belongs to the match, where the text has it too.
    opening, closing = words[0].partition(cores[0])[0], words[-1].rpartition(cores[-1])[2]
    pattern = f"(?:{_spelt(opening)})?{_GAP.join(map(_spelt, cores))}(?:{_spelt(closing)})?"
    matches = re.finditer(pattern, text, re.IGNORECASE)
    return next((match for match in matches if is_edge(text, match.start()) and is_edge(text, match.end())), None)


def _spelt(word: str) -> str:
    """A pattern for a word, whatever the shape of its quotation marks and dashes."""
    return "".join(_LOOK_ALIKES.get(sign, re.escape(sign)) for sign in word)


def is_edge(text: str, place: int) -> bool:
    """Whether a quotation can begin or end here: not inside a word, and not inside a number such as 45.50."""
    around = text[max(place - 1, 0) : place + 1]
    is_in_word = len(around) == 2 and all(sign.isalnum() and not is_unspaced(sign) for sign in around)
    is_in_number = any(start >= 0 and _IN_NUMBER.match(text, start) for start in (place - 2, place - 1))
    return not is_in_word and not is_in_number
