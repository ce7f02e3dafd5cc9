"""Whether two texts are nearly the same, and where their wording differs. That only ever raises a question.

Closeness alone cannot tell: "use tabs" and "do not use tabs" are as close as two texts get. So close texts
are first searched for a clash of wording, and only those without one count as repeats.
"""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from itertools import islice
from operator import itemgetter
from typing import Literal, TypeAlias

from memtool.markdown.blocks import CODE_SPAN, fences, without_fences
from memtool.markdown.sentences import cue, phrases, sentences
from memtool.search.terms import LAST_LATIN, index_terms, is_everyday, words
from memtool.text.excerpts import one_line
from memtool.text.language import date_words, fold, language_of

Likeness: TypeAlias = Callable[[str, str], float]
"""How near two words are in meaning."""

_SAME = 0.78
"""The closeness from which texts without a clash say the same."""
_RELATED = 0.62
"""The closeness from which texts of the same wording can clash."""
_WORDING = 0.12
"""The part of closeness that comes from shared words rather than from the model."""
_SAME_FRAME = 0.6
_SYNONYM = 0.8
"""High, because a model also puts "blue" near "green"."""
_MOST_SENTENCES = 60
_WORDS_KEPT = 20_000
_CLASHES = {
    **{sort: f"another {sort}: {{}}, then {{}}" for sort in ("number", "date", "name", "sign", "word", "command")},
    "negation": 'a negation: "{}{}"',
    "order": "the same words in other roles",
}
_NUMBER = re.compile(r"(?<![\w.])[vV]?((?:(?<![^\s(])[-−])?\d+(?:[.,:'/-]\d+)*)")
_SIGN = re.compile(
    r"\[[ xX]\](?!\()|(?<!\S)(?:[<>!=]=|[<>](?= ?[-$€£]?\d))|[≤≥≠%$€£¥]|\b(?:USD|EUR|GBP|JPY|CHF|CAD|AUD)\b"
)
_SPELT = {"$": "USD", "€": "EUR", "£": "GBP", "¥": "JPY", "[X]": "[x]"}
_IDENTIFIER = re.compile(r"\w+(?:[./@-]\w+)*")


@dataclass(frozen=True)
class Verdict:
    relation: Literal["same", "clash"]
    closeness: float
    clashes: tuple[tuple[str, str, str], ...] = ()
    """Each with its sort, what the one text has, and what the other has."""

    @property
    def is_of_values(self) -> bool:
        """Whether they differ only in a number, a name or the like, or in a negation."""
        return not any(sort in ("word", "order") for sort, *_ in self.clashes)

    @property
    def clash(self) -> str:
        return one_line("; ".join(_CLASHES[sort].format(mine, theirs) for sort, mine, theirs in self.clashes), 160)

    def turned(self) -> "Verdict":
        return replace(self, clashes=tuple((sort, theirs, mine) for sort, mine, theirs in self.clashes))


def _dice(one: Set[str], other: Set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


@cache
def _number_words() -> dict[str, str]:
    # The word for 1 is also an article.
    return {word: str(n + 1) for word, n in date_words("numbers").items() if n}


class Wording:
    """One sentence, or one whole text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = words(text)
        self.language = language_of(self.words)
        stems = dict(zip(self.words, index_terms(text), strict=True))
        self.telling = {stem: word for word, stem in stems.items() if word not in self.language.stop_words}
        self.sequence = [stems[word] for word in self.words if word not in self.language.stop_words]

    @cached_property
    def parts(self) -> "list[Wording]":
        # A checkbox is part of what its line says.
        found = [
            "".join(re.findall(r"\[.\] $", self.text[max(start - 4, 0) : start])) + text
            for start, text in islice(sentences(self.text), _MOST_SENTENCES)
        ]
        return [Wording(text) for text in found] if len(found) > 1 else [self]

    @cached_property
    def values(self) -> dict[str, dict[str, str]]:
        """By sort, each value in the form that is compared, with the form that was typed."""
        numbers = {_canonical(found[1]): found[0] for found in _NUMBER.finditer(self.text)}
        numbers |= {_number_words()[word]: word for word in self.words if word in _number_words()}
        dates, names = {}, {}
        for n, typed in enumerate(_IDENTIFIER.findall(self.text)):
            word = fold(typed)
            word = word[:-1] if word[:-1] in date_words("weekdays") else word
            if sort := next((sort for sort in ("months", "weekdays", "seasons") if word in date_words(sort)), None):
                if typed.istitle() or word not in date_words("ambiguous"):
                    dates[f"{sort} {date_words(sort)[word]}"] = typed
            elif self._is_a_name(typed, word, is_first=n == 0):
                names[word] = typed
        signs = {_SPELT.get(typed, typed): typed for typed in _SIGN.findall(self.text)}
        return {"number": numbers, "date": dates, "name": names, "sign": signs}

    def _is_a_name(self, typed: str, word: str, is_first: bool) -> bool:
        if word in self.language.stop_words or word[0].isdecimal() or _SIGN.fullmatch(typed):
            return False
        is_capital = not is_first and not typed.islower() and not self.language.capitalises_nouns
        return (is_capital and typed.lower() != typed) or bool(re.search(r"[/@_]|\w\w\.\w\w|\d", typed))

    @cached_property
    def code(self) -> list[str]:
        """In code every character counts."""
        spans = (found["code"] for found in CODE_SPAN.finditer(without_fences(self.text)))
        return [one_line(each) for each in (*(block.text for block in fences(self.text)), *spans)]

    @cached_property
    def negations(self) -> list[str]:
        return cue("negations").findall(self.text)

    @cached_property
    def frame(self) -> set[str]:
        """What it is about, apart from its values."""
        typed = [*(text for sort in self.values.values() for text in sort.values()), *self.negations]
        aside = set(words(" ".join(typed)))
        return {stem for stem, word in self.telling.items() if word not in aside}

    def lacks(self, other: "Wording", sort: str) -> list[str]:
        """The other's values of a sort that are nowhere here."""
        return [
            typed
            for value, typed in other.values[sort].items()
            if value not in self.values[sort] and (sort != "name" or not set(words(typed)) <= set(self.words))
        ]


def _canonical(number: str) -> str:
    """1,200 is 1200, 38,50 is 38.5 and 3:00 is 3."""
    if number[0] in "-−":
        return "-" + _canonical(number[1:])
    if re.fullmatch(r"\d{1,3}(?:[,']\d{3})+(?:\.\d+)?", number):
        number = re.sub("[,']", "", number)
    if re.fullmatch(r"\d+[.,]\d\d?|\d+:00", number):
        number = re.sub(r"[.,:]0*$|(?<=[.,]\d)0$", "", number).replace(",", ".")
    return number.lstrip("0") or "0"


@cache
def _poles() -> list[str]:
    """The patterns of the listed opposites, each beside its own: 0 with 1, 2 with 3."""
    return [pole for pair in phrases("opposites") for pole in fold(pair).split("/")]


@lru_cache(_WORDS_KEPT)
def _opposing(word: str) -> tuple[frozenset[int], frozenset[str]]:
    """The numbers of the poles that a word stands at, and the word with a negating prefix put on or taken off."""
    poles = frozenset(n for n, pole in enumerate(_poles()) if fnmatchcase(word, pole))
    prefixes = _negating_prefixes()
    forms = {prefix + word for prefix in prefixes} | {word.removeprefix(prefix) for prefix in prefixes}
    return poles, frozenset(form for form in forms - {word} if len(form + word) > 8)


@cache
def _negating_prefixes() -> list[str]:
    return phrases("negating_prefixes")


def _opposites(one: Wording, other: Wording) -> Iterator[tuple[str, str]]:
    """Pairs of a word that only the one has, and its opposite that only the other has."""
    mine, theirs = ([word for word in a.words if word not in b.words] for a, b in ((one, other), (other, one)))
    at_poles = [(pole, word) for word in mine for pole in _opposing(word)[0]]
    for pole, word in sorted(at_poles, key=itemgetter(0)):
        yield from ((word, opposite) for opposite in theirs if pole ^ 1 in _opposing(opposite)[0])
    for word in mine:
        negated = _opposing(word)[1]
        yield from ((word, opposite) for opposite in theirs if opposite in negated)


def _clashes(one: Wording, other: Wording, likeness: Likeness | None) -> dict[str, tuple[str, str]]:
    """By sort, what one sentence has where the other has something else."""
    found = {}
    for sort in one.values:
        mine, theirs = other.lacks(one, sort), one.lacks(other, sort)
        if mine and theirs:
            found[sort] = " ".join(mine[:3]), " ".join(theirs[:3])
    # "2 to 2" holds no number that "2 to 1" lacks.
    mine, theirs = ([_canonical(number) for number in _NUMBER.findall(each.text)] for each in (one, other))
    if len(mine) == len(theirs) and (set(mine) < set(theirs) or set(theirs) < set(mine)):
        found["number"] = " ".join(mine[:3]), " ".join(theirs[:3])
    if bool(one.negations) != bool(other.negations) or (len(one.negations) - len(other.negations)) % 2:
        found["negation"] = max(one.negations, other.negations, key=len)[-1], ""
    opposite = next(_opposites(one, other), None)
    if pair := opposite or next(_replaced(one, other, likeness), None):
        # A name that opens a sentence looks like any other word.
        is_subject = not opposite and pair == (one.words[0], other.words[0])
        found["subject" if is_subject else "word"] = pair
    if not found and one.telling.keys() == other.telling.keys() and _is_crossed(one, other):
        found["order"] = "", ""
    return found


def _replaced(one: Wording, other: Wording, likeness: Likeness | None) -> Iterator[tuple[str, str]]:
    """In much the same sentence, a word or two that stand in the place of others and mean something else."""
    mine, theirs = ([stem for stem in each.telling if stem in each.frame] for each in (one, other))
    shared = len(one.telling.keys() & other.telling.keys())
    if max(len(set(mine) - set(theirs)), len(set(theirs) - set(mine))) > min(shared, 2):
        return
    for tag, start, end, their_start, their_end in SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes():
        old = tuple(stem for stem in mine[start:end] if stem not in other.telling)
        new = tuple(stem for stem in theirs[their_start:their_end] if stem not in one.telling)
        if tag == "replace" and old and new and not (is_everyday(old) and is_everyday(new)):
            before, after = [one.telling[stem] for stem in old], [other.telling[stem] for stem in new]
            if not _has_synonyms(before, after, likeness):
                yield " ".join(before), " ".join(after)


def replaces_a_word(one: Wording, other: Wording) -> bool:
    """The same sentence, but for one thing that stands in the place of another: "use npm" and "use pnpm"."""
    aside = set(words(" ".join(cue("changes").findall(other.text))))
    mine, theirs = one.words, [word for word in other.words if word not in aside]
    steps = SequenceMatcher(None, mine, theirs, autojunk=False).get_opcodes()
    differing = [(mine[a:b], theirs[c:d], a) for tag, a, b, c, d in steps if tag != "equal"]
    if len(differing) != 1 or len(steps) == 1 or not all(0 < len(side) <= 2 for side in differing[0][:2]):
        return False
    old, _, start = differing[0]
    # What differs before the verb is the subject, unless the sentence says who holds a role.
    verb = next((n for n, word in enumerate(mine) if cue("present").fullmatch(word)), 0)
    return start > verb or bool(cue("holds_a_role").match(" ".join(mine[start + len(old) :])))


def _has_synonyms(some: list[str], others: list[str], likeness: Likeness | None) -> bool:
    return any(a[:5] == b[:5] or (likeness and likeness(a, b) >= _SYNONYM) for a in some for b in others)


def _is_crossed(one: Wording, other: Wording) -> bool:
    """Two words that changed places while all else stayed: "tea over coffee" and "coffee over tea"."""
    moved = [(a, b) for a, b in zip(one.words, other.words, strict=False) if a != b]
    return len(one.words) == len(other.words) and len(moved) == 2 and moved[0] == moved[1][::-1]


def wording_shared(one: Wording, other: Wording) -> float:
    return _dice(one.telling.keys(), other.telling.keys())


def _other_commands(one: Wording, other: Wording) -> tuple[str, str] | None:
    mine, theirs = ([each for each in a.code if each not in b.code] for a, b in ((one, other), (other, one)))
    return (one_line(mine[0], 60), one_line(theirs[0], 60)) if mine and theirs else None


def _are_nearly_the_same(
    mine: Wording, theirs: Wording, clashes: Set[str], is_short: bool, closeness: float, shared: float
) -> bool:
    # With another value and another name too, or "front" for "rear", it is about something else.
    if "subject" in clashes or (clashes & {"name", "word"} and clashes & {"number", "date"}):
        return False
    frame = _dice(mine.frame, theirs.frame)
    if is_short and frame == 1 and len(mine.frame) > 1:
        return True
    return (frame >= _SAME_FRAME or "word" in clashes) and max(closeness, shared) >= _RELATED


def judge(one: Wording, other: Wording, cosine: float | None, likeness: Likeness | None) -> Verdict | None:
    """Without a `cosine`, or in a script that the model cannot read, the wording must do."""
    if min(len(one.telling), len(other.telling)) < 2 and not (one.negations or other.negations):
        return None
    closeness = shared = wording_shared(one, other)
    if cosine is not None and 2 * sum(word[0] > LAST_LATIN for word in one.words) < len(one.words):
        closeness = max((1 - _WORDING) * cosine + _WORDING * shared, shared - _WORDING)
    is_short = len(one.parts) == len(other.parts) == 1
    if not is_short and max(closeness, shared) < _RELATED:
        return None
    if closeness >= _SAME and (commands := _other_commands(one, other)):
        return Verdict("clash", closeness, (("command", *commands),))
    clashes_somewhere = False
    for mine in one.parts:
        theirs = max(other.parts, key=lambda part: wording_shared(mine, part))
        if not is_short and wording_shared(mine, theirs) < _SAME_FRAME / 2:
            continue
        if not (clashes := _clashes(mine, theirs, likeness)):
            continue
        clashes_somewhere = True
        if _are_nearly_the_same(mine, theirs, clashes.keys(), is_short, closeness, shared):
            found = tuple((sort, *pair) for sort, pair in clashes.items())
            return Verdict("clash", closeness, found)
    return Verdict("same", closeness) if closeness >= _SAME and not clashes_somewhere else None
