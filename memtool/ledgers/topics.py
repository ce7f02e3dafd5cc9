"""What a topic or a question asks for: which measure, which direction, and about what."""

import re
from dataclasses import dataclass
from functools import lru_cache

from memtool.ledgers import when
from memtool.ledgers.amounts import COUNT, DISTANCE, DURATION, MONEY
from memtool.ledgers.stance import INCOME, SPENDING
from memtool.markdown.sentences import cue
from memtool.search.terms import question_terms

Forms = tuple[str, ...]
MEASURES = (MONEY, DURATION, DISTANCE)


@dataclass(frozen=True)
class Topic:
    measure: str
    """Empty when the words do not say."""
    flow: str
    things: tuple[str, ...]
    """What is counted."""
    aspects: tuple[tuple[str, ...], ...]
    """Each must hold, by any one of its phrases: "gifts for Ada and Ben" has (gifts) and (Ada, Ben)."""

    @property
    def subject(self) -> str:
        return " ".join(" and ".join(aspect) for aspect in self.aspects)

    @property
    def counted(self) -> frozenset[str]:
        return frozenset(self.things)


@lru_cache(maxsize=4096)
def terms_of(text: str) -> tuple[Forms, ...]:
    return tuple(dict.fromkeys(term.forms for term in question_terms(text, fall_back=False)))


def _noun(words: list[str]) -> str:
    """The last word, unless that is a verb: "online courses", "pages read"."""
    return next((word for word in reversed(words) if not cue("past").fullmatch(word)), words[0]).lower()


def _measure(text: str) -> tuple[str, tuple[str, ...]]:
    for measure in (DURATION, DISTANCE):
        if cue(f"asks_{measure}").search(text):
            return measure, ()
    if asked := cue("asks_count").search(text):
        word = rf"{cue('and').pattern}|(?!{cue('ends_things').pattern})[^\W\d][\w-]*"
        run = re.match(rf"(?:\s*(?:{word})\b)*", text[asked.end() :], re.I)
        parts = cue("and").split(run[0] if run else "")
        before = text[: asked.start()].split()[-1:] if asked[0].lower() == "count" else []
        if things := tuple(before or (_noun(part.split()) for part in parts if part.split())):
            return COUNT, things
    return MONEY if any(cue(key).search(text) for key in ("asks_money", "paying", "asks_income")) else "", ()


def _aspects(text: str, things: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
    text = when.undated(re.sub(r"['’]s\b", "", cue("year_start").sub(" ", text)))
    aspects: list[tuple[str, ...]] = []
    for part in re.split(rf"(?i){cue('prepositions').pattern}", text):
        # In "the events I took part in", the last words only say that they were mine.
        head, *rest = cue("first_person").split(part, maxsplit=1)
        phrases = [_bare(each, things) for each in re.split(rf",|{cue('and').pattern}", head)]
        if not any(phrases) and not things:
            phrases = [_bare(each, things) for each in re.split(rf",|{cue('and').pattern}", " ".join(rest))]
        aspects += [tuple(filter(None, phrases))] if any(phrases) else []
    return tuple(aspects)


def _bare(text: str, things: tuple[str, ...]) -> str:
    for key in ("ledger_words", "paying", "acquiring", "asks_income", "asks_duration", "asks_distance", "asks_count"):
        text = cue(key).sub(" ", text)
    words = re.findall(r"[^\W_]+", text)
    return " ".join(word for word in words if terms_of(word) and word not in things and not word.isdecimal())


@lru_cache(maxsize=256)
def topic_of(text: str, measure: str = "", flow: str = "") -> Topic:
    """`measure` is one of `MEASURES`, or the things to count."""
    said, things = _measure(text)
    if measure in MEASURES:
        said, things = measure, ()
    elif measure:
        said, things = COUNT, tuple(measure.lower().replace(",", " ").split())
    if said in (DURATION, DISTANCE):
        # In "hours spent playing chess" the topic is chess. In "hours spent reading" it is reading.
        verbs = re.compile(r"(?<!\w)\w{2,}ing (?=(\w+))")
        text = verbs.sub(lambda found: "" if _bare(found[1], ()) else found[0], when.undated(text))
    flow = flow or (INCOME if cue("asks_income").search(text) else SPENDING)
    return Topic(said, flow, things, _aspects(text, things))
