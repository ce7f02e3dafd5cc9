"""Pointing out a name or a number of the question that no hit holds."""

import re

import numpy as np

from memtool.errors import some
from memtool.search.ranking import Ranked
from memtool.search.results import Hit
from memtool.search.signals import Signals
from memtool.search.terms import Term, chunks

_SAME_NAME = 0.6
"""How near a word of the hits must come to be another spelling of a name."""


def lacking(signals: Signals, ranked: list[Ranked], hits: list[Hit]) -> list[str]:
    """A remark on the names and numbers that these hits lack, if there are any. It hides none of the hits."""
    paths = {hit.path for hit in hits}
    served = [place for place in ranked if signals.table.entries[place.file].path in paths]
    files, pieces = [place.file for place in served], chunks(signals.question)

    def is_absent(term: Term) -> bool:
        if not served or not _is_name_or_number(term, pieces[term.chunk]) or term.forms in signals.date_terms:
            return False
        if np.isin(signals.table.files[signals.holders[term.forms]], files).any():
            return False
        return signals.nearest_to(term, [place.position for place in served]) < _SAME_NAME or _is_unknown(signals, term)

    absent = list(filter(is_absent, signals.terms))
    if not absent:
        return []
    is_anywhere = any(len(signals.holders[term.forms]) for term in absent)
    where = "The nearest notes do not mention" if is_anywhere else "Nothing in the vault mentions"
    return [f"{where} {some(list(dict.fromkeys(pieces[term.chunk] for term in absent)))}."]


def _is_name_or_number(term: Term, word: str) -> bool:
    has_digits = len(word) > 1 and re.search(r"\d", word) and not re.fullmatch(r"\d+(?:st|nd|rd|th)", word)
    return bool(has_digits) or (term.is_name and len(word) > 2)


def _is_unknown(signals: Signals, term: Term) -> bool:
    """Whether it has digits and stands nowhere. The model takes one such word for another."""
    return any(map(str.isdigit, term.forms[0])) and not len(signals.holders[term.forms])
