"""Whether the hits are about the question's subject, and still lack the thing that it asks for."""

import re

import numpy as np

from memtool.errors import some
from memtool.markdown.sentences import cue
from memtool.search import traits
from memtool.search.ranking import Ranked
from memtool.search.results import Hit
from memtool.search.signals import Signals
from memtool.search.terms import Term, chunks, is_everyday

_SAME_NAME, _SYNONYM = 0.6, 0.4
"""How near a word of the hits must come to stand for a name, or for a thing."""
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_NO_NUMBER = "The nearest notes are on that subject, but give no number."


def lacking(signals: Signals, ranked: list[Ranked], hits: list[Hit]) -> list[str]:
    """A remark on what these hits lack, if anything. It is a guess, so it hides none of them."""
    paths = {hit.path for hit in hits}
    fitting = [each for each in ranked if signals.table.entries[each.file].path in paths]
    positions, pieces = [each.position for each in fitting], chunks(signals.question)
    in_fitting = np.zeros(len(signals.table.entries), bool)
    in_fitting[[each.file for each in fitting]] = True
    absent = []
    for term in signals.terms if positions else ():
        word = pieces[term.chunk]
        if term.forms in signals.date_terms or in_fitting[signals.table.files[signals.holders[term.forms]]].any():
            continue
        if _is_exact(term, word):
            is_absent = signals.nearest_to(term, positions) < _SAME_NAME
        elif any(map(str.isdigit, word)) and not _ORDINAL.fullmatch(word) and not len(signals.holders[term.forms]):
            is_absent = True
        else:
            is_absent = _is_owned(term, pieces) and signals.nearest_to(term, positions) < _SYNONYM
        absent += [word] if is_absent else []
    if named := list(dict.fromkeys(absent)):
        is_anywhere = any(len(signals.holders[t.forms]) for t in signals.terms if pieces[t.chunk] in named)
        where = "The nearest notes do not mention" if is_anywhere else "Nothing in the vault mentions"
        return [f"{where} {some(named)}."]
    return [_NO_NUMBER] if _lacks_number(signals, hits) else []


def _is_exact(term: Term, word: str) -> bool:
    """A name or a number has no synonym."""
    return (term.is_name and len(word) > 2) or bool(re.fullmatch(r"\d\d+", word))


def _is_owned(term: Term, pieces: list[str]) -> bool:
    """To ask about "my hamster" takes for granted that there is one."""
    word = pieces[term.chunk]
    is_plain = is_everyday(term.forms) or traits.asked_for(word) or cue("qualities").fullmatch(word)
    return bool(term.chunk and cue("owning").fullmatch(pieces[term.chunk - 1])) and not is_plain


def _lacks_number(signals: Signals, hits: list[Hit]) -> bool:
    if not signals.asked & (traits.NUMBER | traits.MONEY) or not hits:
        return False
    # Things can be counted where each is only named.
    if cue("asks_count").search(signals.question) and (len(hits) > 1 or re.search(r"[,\n]", hits[0].text)):
        return False
    texts = [each.text for hit in hits for each in hit.passages]
    return not any(traits.traits_of(text) & traits.MEASURES for text in texts)
