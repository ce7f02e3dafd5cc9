"""A passage's statements, each with the meanings of its own words, and how two of them differ."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property

from memtool.markdown.blocks import blanked
from memtool.markdown.sentences import cue, sentences
from memtool.search import traits
from memtool.search.compare import Wording
from memtool.search.links import CITATION
from memtool.search.model import Floats, Model, unit
from memtool.search.passages import Passage
from memtool.search.terms import index_terms

_UNRELATED, _SAME_WORD = 0.2, 0.6
"""What the model gives two words on average. Without it, words are the one or the other."""
_STRUCK = re.compile(r"~~[^\s~`][^~]*~~")


@dataclass(frozen=True)
class Assertion:
    text: str
    line: int
    words: Floats | None
    """A row of unit length for each telling word. `None` without the model."""

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.text)

    @cached_property
    def traits(self) -> int:
        return traits.traits_of(self.text)

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def announces(self) -> bool:
        return bool(self.traits & traits.CHANGE)

    @cached_property
    def values(self) -> set[tuple[str, str]]:
        """Its numbers, dates and names, each with its sort."""
        return {(sort, value) for sort, own in self.wording.values.items() for value in own}

    @cached_property
    def about(self) -> set[str]:
        """The stems of its telling words, and of what it gives without naming it."""
        return {*self.wording.telling, *index_terms(" ".join(traits.unnamed_in(self.text)))}

    @cached_property
    def meaning(self) -> Floats | None:
        return None if self.words is None else unit(self.words.sum(axis=0))

    def found_in(self, other: "Assertion") -> float:
        """How near the other's closest word is to each word here, on average."""
        if self.words is None or other.words is None:
            mine = self.wording.telling.keys()
            return by_wording(len(mine & other.wording.telling.keys()) / (len(mine) or 1))
        return float((self.words @ other.words.T).max(axis=1).sum()) / len(self.words)

    def near(self, other: "Assertion") -> float:
        if self.meaning is None or other.meaning is None:
            return self.found_in(other)
        return float(self.meaning @ other.meaning)


def by_wording(share: float) -> float:
    return _UNRELATED + (_SAME_WORD - _UNRELATED) * share


def statements_in(passage: Passage, words: bytes = b"", model: Model | None = None) -> list[Assertion]:
    """Without headings and what is struck. The index keeps words in their order, so they are found by counting."""
    text, found = passage.text, []
    standing = blanked(CITATION, blanked(_STRUCK, text)) if "~~" in text or "[[" in text else text
    rows = model.rows_of(words) if model and words else None
    done, at = 0, model.telling_count(passage.context) if model and words else 0
    for start, said in sentences(standing):
        own, end = None, start + len(said)
        if model and rows is not None:
            first = at + model.telling_count(text[done:start])
            done, at = end, first + model.telling_count(text[start:end])
            own = rows[first:at] if first < min(at, len(rows)) else None
        if not text.startswith("#", text.rfind("\n", 0, start) + 1) and not said.endswith("?"):
            found.append(Assertion(said, passage.line + text.count("\n", 0, start), own))
    return found


def is_denied(old: Assertion, new: Assertion) -> bool:
    return bool(old.wording.negations) != bool(new.wording.negations)


def repeats(old: Assertion, new: Assertion, known: Set[str] = frozenset()) -> bool:
    """It has no word of its own, or says all of the old again, and denies nothing."""
    before, after = old.wording.telling.keys(), new.wording.telling.keys()
    return not is_denied(old, new) and (after <= before | known or (before <= after and not new.announces))


def adds_to(old: Assertion, new: Assertion) -> bool:
    """It confirms the old, or names one more of what a person can have several of."""
    is_change = new.announces or is_denied(old, new) or bool(other_sorts(old, new) - {"name"})
    return bool(new.traits & traits.SAME) and not is_change


def both_can_hold(old: Assertion, new: Assertion) -> bool:
    are_occasions = old.wording.is_event and new.wording.is_event and not new.announces
    return are_occasions or _are_payments(old, new) or adds_to(old, new)


def _are_payments(old: Assertion, new: Assertion) -> bool:
    """People note a purchase without a verb, or with any verb, and call what they bought new."""
    if not old.traits & new.traits & traits.MONEY or old.wording.tells_of_a_state or new.wording.tells_of_a_state:
        return False
    return old.wording.is_event or (not new.announces and bool(cue("past").search(new.text)))


def is_of_another(old: Assertion, new: Assertion) -> bool:
    """The same is said of another thing, with another value: the front tyre and the rear."""
    before, after = old.wording, new.wording
    if not other_sorts(old, new) & {"number", "date"} or not before.frame & after.frame:
        return False
    if before.frame == after.frame:
        return "name" in other_sorts(old, new)
    subjects = [next(stem for stem in each.sequence if stem in each.frame) for each in (before, after)]
    return before.frame ^ after.frame == set(subjects) and subjects[0] in before.frame - after.frame


def other_sorts(old: Assertion, new: Assertion) -> set[str]:
    """The sorts in which each has a value that the other lacks."""
    return {sort for sort, _ in old.values - new.values} & {sort for sort, _ in new.values - old.values}


def lacks_measure(old: Assertion, new: Assertion) -> bool:
    """It has no number, amount or time where the old one has."""
    return bool(old.traits & ~new.traits & traits.MEASURES)


def shared_measures(old: Assertion, new: Assertion) -> int:
    return (old.traits & new.traits & traits.MEASURES).bit_count()
