"""What sort of thing a text holds, and what sort a question asks for."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from memtool.markdown.sentences import phrases
from memtool.search.terms import words
from memtool.text.language import date_words, languages

BY_AGENT, IN_DIARY, UNDER_HEADING, NUMBER, MONEY, TIME, NAME, CHANGE = (1 << n for n in range(8))
PAST, HAPPENED, REPLY = (1 << n for n in range(9, 12))
"""A question asks how things were before, is in the past tense, or asks for what somebody answered."""
WORDS_ONLY = 1 << 12
"""A passage of a log that gets no vector, since it answers no question in other words: code, or "Let me look:"."""
DATED = 1 << 13
"""A passage of a note that a heading gives a day of its own."""
VALUES = NUMBER | MONEY | TIME | NAME

_MARKS = {
    NUMBER: re.compile(r"(?m)(?<!^)\d|^\d++(?![.)] )"),
    MONEY: re.compile("[$€£¥₹]"),
    TIME: re.compile(r"\d(?:[:.][0-5]\d\b|\s?[ap]m\b|(?:st|nd|rd|th)\b)|\b(?:19|20)\d\d\b|\d/\d"),
    NAME: re.compile(r"[\w,;:|(] [A-ZÀ-Þ]\w|`"),
}
_SIGNS_OF_UNNAMED = re.compile(r"[\d@]")
_IN_TEXTS = {CHANGE: ("changes", "transitions"), MONEY: ("money_words",), TIME: ("times",)}
_IN_QUESTIONS = {
    NUMBER: ("asks_number",),
    MONEY: ("asks_price",),
    TIME: ("asks_time",),
    NAME: ("asks_name",),
    PAST: ("asks_past",),
    HAPPENED: ("asks_what_happened",),
    REPLY: ("asks_reply",),
    BY_AGENT: ("asks_agent",),
}


class _Cues:
    """Finds the phrases of all traits in one look. A pattern for each list would double the time of indexing."""

    def __init__(self, listed: dict[int, list[str]]) -> None:
        self._by_first: dict[str, list[tuple[str, int]]] = defaultdict(list)
        for trait, its_phrases in listed.items():
            for parts in map(words, its_phrases):
                self._by_first[parts[0]].append((f" {' '.join(parts)} ", trait))

    def found_in(self, text: str) -> int:
        folded, traits = words(text), 0
        spaced = f" {' '.join(folded)} "
        for first in self._by_first.keys() & folded:
            for phrase, trait in self._by_first[first]:
                if phrase in spaced:
                    traits |= trait
        return traits


def _listed(keys: Mapping[int, tuple[str, ...]]) -> dict[int, list[str]]:
    return {trait: [phrase for key in its_keys for phrase in phrases(key)] for trait, its_keys in keys.items()}


@cache
def _cues_of_texts() -> _Cues:
    listed, ambiguous = _listed(_IN_TEXTS), date_words("ambiguous")
    calendar = [word for key in ("months", "weekdays", "seasons") for word in date_words(key) if word not in ambiguous]
    listed[TIME] += [*calendar, *(f"{day}s" for day in date_words("weekdays"))]
    listed[NUMBER] = [word for word in date_words("numbers") if len(word) > 2] + phrases("number_words")
    return _Cues(listed)


@cache
def _cues_of_questions() -> _Cues:
    return _Cues(_listed(_IN_QUESTIONS))


def traits_of(text: str) -> int:
    return _cues_of_texts().found_in(text) | sum(trait for trait, mark in _MARKS.items() if mark.search(text))


def asked_for(question: str) -> int:
    return _cues_of_questions().found_in(question)


@cache
def _unnamed() -> list[tuple[str, re.Pattern[str]]]:
    return [(name, re.compile(form)) for language in languages() for name, form in language.data["unnamed"].items()]


def unnamed_in(text: str) -> list[str]:
    """What people write down without saying what it is, and then ask for by that name: an address."""
    return [name for name, form in _unnamed() if form.search(text)] if _SIGNS_OF_UNNAMED.search(text) else []
