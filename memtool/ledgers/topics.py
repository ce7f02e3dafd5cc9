"""What a topic or a question asks to have added up: which measure, which direction, and about what."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from memtool.markdown.sentences import cue
from memtool.readings.units import COUNT, DISTANCE, DURATION, MONEY
from memtool.search.periods import periods
from memtool.search.terms import stems_in, telling_words

OCCASIONS = "occasions"
MEASURES = (MONEY, DURATION, DISTANCE, OCCASIONS)
SPENDING, INCOME = "spending", "income"
_NOT_THE_SUBJECT = "asks_occasions asks_duration asks_distance asks_count asks_income ledger_words paying"

_stems = lru_cache(maxsize=1 << 16)(stems_in)


@dataclass(frozen=True)
class Topic:
    measure: str
    """Empty when the words do not say."""
    flow: str
    things: str
    """What is counted, such as "pages"."""
    subject: str
    """The words that say what it is about."""


def names(phrase: str, text: str) -> bool:
    """Whether a text holds every telling word of a phrase."""
    return bool(_words(phrase)) and share_named(phrase, text) == 1


def share_named(phrase: str, text: str) -> float:
    """The share of a phrase's telling words that a text holds."""
    return sum(not _stems(text).isdisjoint(forms) for forms in _words(phrase)) / (len(_words(phrase)) or 1)


@lru_cache(maxsize=256)
def _words(phrase: str) -> set[tuple[str, ...]]:
    return telling_words(phrase)


def undated(text: str) -> str:
    """A text folded, and without its dates."""
    return periods(cue("year_start").sub(" ", text), date(1904, 12, 31), (1904,))[1].replace("·", " ")


@lru_cache(maxsize=256)
def topic_of(text: str, measure: str = "", flow: str = "") -> Topic:
    """The topic that some words name. A `measure` that is given is one of `MEASURES`, or the things to count."""
    asked = [key for key in (OCCASIONS, DURATION, DISTANCE, MONEY) if cue(f"asks_{key}").search(text)]
    counting, things = cue("asks_count").search(text), ""
    if measure:
        measure, things = (measure, "") if measure in MEASURES else (COUNT, measure)
    elif counting and asked[:1] in ([], [MONEY]):
        # "How many online courses did I take?", or "step count".
        named = cue("ends_things").split(text[counting.end() :])[0].strip(" ?.") or text[: counting.start()]
        measure, things = COUNT, "".join(re.findall(r"[\w-]+", named.lower())[-1:])
    elif asked or cue("paying").search(text) or cue("asks_income").search(text):
        measure = asked[0] if asked else MONEY
    subject = undated(re.sub(r"['’]s\b", "", text))
    for key in _NOT_THE_SUBJECT.split():
        subject = cue(key).sub(" ", subject)
    words = [word for word in re.findall(r"[^\W_]+", subject) if _words(word) and not word.isdecimal()]
    flow = flow or (INCOME if cue("asks_income").search(text) else SPENDING)
    return Topic(measure, flow, things, " ".join(words) or things)
