"""Whether a mention belongs to a topic: by its words, by the field of spending, or by meaning.

To a model "car" is as near to "bike" as "saddle" is. So meaning is judged against rivals, the other fields of
spending, and an item belongs only where none of them has a better claim.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, TypeAlias

from memtool.ledgers.amounts import COUNT, MONEY
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import item_words
from memtool.ledgers.topics import Topic, terms_of
from memtool.markdown.sentences import phrases
from memtool.search.terms import index_terms, is_everyday, words
from memtool.text.language import fold, languages

if TYPE_CHECKING:
    from memtool.search.model import Floats
    from memtool.search.vectors import Vectors

Verdict: TypeAlias = Literal["yes", "perhaps", "no"]

_MOST_WORDS = 0.6
_BELONGS, _LEAD = 0.38, 0.04
"""The nearness, and the lead over the best rival, at which an item belongs by meaning alone."""
_MAY_BELONG, _CLOSE_CALL = 0.3, -0.02
_CLAIMED, _CLAIMS_FROM = -0.2, 0.5
"""The deficit, and the rival's nearness, at which it takes an item from a topic that the note names."""
_SAME_THING = 0.72


def holds(phrase: str, text: str) -> bool:
    wanted = [forms for forms in terms_of(phrase) if not is_everyday(forms)] or terms_of(phrase)
    held = {form for forms in terms_of(text) for form in forms}
    found = sum(not held.isdisjoint(forms) or _is_compound(forms[-1], held) for forms in wanted)
    return found >= _MOST_WORDS * len(wanted) > 0


def _is_compound(stem: str, held: set[str]) -> bool:
    """German writes "Fahrradhelm" as one word."""
    stem = stem.partition("+")[0]
    return len(stem) > 5 and any(form.startswith(stem) and len(form.partition("+")[0]) > len(stem) + 3 for form in held)


def _key(phrase: str) -> str:
    return " ".join(stem for word in words(phrase) for stem in index_terms(word))


@cache
def _fields() -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The fields by the stems of their names, and by those of their usual items."""
    names, items = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for field, listed in (pair for language in languages() for pair in language.data["fields"].items()):
        for table, part in zip((names, items), listed.split(":"), strict=False):
            for phrase in part.split(","):
                table[_key(phrase)].add(field)
    return dict(names), dict(items)


def _found(text: str) -> tuple[set[str], list[set[str]]]:
    """The fields that a text names, and for each usual item in it the fields that have it."""
    stems, (names, items) = _key(text).split(), _fields()
    keys = [*stems, *map(" ".join, pairwise(stems))]
    return {field for key in keys for field in names.get(key, ())}, [items[key] for key in keys if key in items]


def fields_in(text: str) -> set[str]:
    named, listed = _found(text)
    return named or {field for fields in listed if len(fields) == 1 for field in fields}


def fields_named(topic: Topic) -> set[str]:
    """Only a topic that is a whole field has its items: a helmet is no bike insurance."""
    named = topic.aspects[0] if len(topic.aspects) == 1 else ()
    return {field for phrase in named for field in _fields()[0].get(_key(fold(phrase)), ())}


def is_about(
    topic: Topic, asked: Topic, question: str, tags: Sequence[str], vectors: Callable[[], "Vectors | None"]
) -> float:
    """How well a ledger fits a question; 0 when it does not."""
    held = sum(any(holds(phrase, question) for phrase in aspect) for aspect in topic.aspects)
    if 2 * held > len(topic.aspects) or (topic.things and asked.things and not (topic.aspects and asked.aspects)):
        unlike = min(abs(len(terms_of(topic.subject)) - len(terms_of(asked.subject))), 4)
        return 1 + held / (len(topic.aspects) or 1) - 0.1 * unlike
    if any(holds(tag, question) for tag in tags) or fields_named(topic) & fields_named(asked):
        return 1
    if not (topic.aspects and asked.aspects and (model := vectors())):
        return 0
    nearness = float(model.of_texts([topic.subject])[0] @ model.model.meaning(asked.subject))
    return nearness if nearness >= _SAME_THING else 0


class Judge:
    def __init__(self, topic: Topic, vectors: Callable[[], "Vectors | None"]) -> None:
        """The model is asked for only when words leave the matter open."""
        self.topic = topic
        self.fields = fields_named(topic)
        self._vectors = vectors

    def _held(self, text: str) -> set[int]:
        held = {n for n, aspect in enumerate(self.topic.aspects) if any(holds(phrase, text) for phrase in aspect)}
        return held or ({0} if self.fields and self.fields & _found(text)[0] else set())

    @cached_property
    def _anchors(self) -> "tuple[Vectors, Floats, Floats] | None":
        if (vectors := self._vectors()) is None:
            return None
        import numpy as np

        from memtool.search.model import unit

        def framed(names: Sequence[str]) -> "Floats":
            frames = phrases("topic_frames") if self.topic.measure == MONEY else ["{}"]
            made = vectors.of_texts([frame.format(name) for name in names for frame in frames])
            return unit(made.reshape(len(names), len(frames), -1).mean(axis=1))

        own = self.topic.aspects[0] if len(self.topic.aspects) == 1 else (self.topic.subject,)
        fields = [field for field in languages()[0].data["fields"] if field not in self.fields]
        likeness = np.max(vectors.of_texts(fields) @ vectors.of_texts(own).T, axis=1)
        rivals = [field for field, alike in zip(fields, likeness, strict=True) if alike < _SAME_THING]
        return vectors, framed(own), framed(rivals)

    def _nearness(self, mentions: Sequence[Mention]) -> list[tuple[float, float] | None]:
        """To the topic, and to the best rival."""
        texts = [" ".join(item_words(each.item)[-12:]) for each in mentions]
        if not any(texts) or self._anchors is None:
            return [None] * len(mentions)
        vectors, own, rivals = self._anchors
        items = vectors.of_texts(texts)
        pairs = zip((items @ own.T).max(axis=1).tolist(), (items @ rivals.T).max(axis=1).tolist(), strict=True)
        return [pair if text else None for text, pair in zip(texts, pairs, strict=True)]

    def verdicts(self, mentions: Sequence[Mention]) -> list[Verdict]:
        found = [self._by_words(each) for each in mentions]
        # "Spent $100 at the shop, including $12 for coffee": the topic is named for the part alone.
        wholes = {each.whole for each in mentions if each.whole and self._held(each.clause)}
        open_ = [each for each, verdict in zip(mentions, found, strict=True) if verdict is None]
        meant = iter([self._by_meaning(each, near) for each, near in zip(open_, self._nearness(open_), strict=True)])
        verdicts = [verdict or next(meant) for verdict in found]
        return [
            "perhaps" if verdict == "yes" and self._is_beside(each, each.key in wholes) else verdict
            for each, verdict in zip(mentions, verdicts, strict=True)
        ]

    def _is_beside(self, each: Mention, has_own_part: bool) -> bool:
        """Whether the topic's word may be there for something other than this amount."""
        if each.measure == COUNT or not self.topic.aspects:
            return False
        if self._held(each.item):
            return self._is_modifier(each.item)
        if self._held(each.labels) or not self._held(each.near) or not item_words(each.clause):
            return False
        if each.measure != MONEY:
            return bool(item_words(each.lead))
        if any(fields & self.fields for fields in _found(each.item)[1]):
            return False
        return has_own_part or bool(self.fields and any(not fields & self.fields for fields in _found(each.near)[1]))

    def _is_modifier(self, item: str) -> bool:
        """A bike lamp is for the bike. But what is eaten or drunk needs no things, so a coffee table is no coffee."""
        consumed = set(phrases("consumed_fields"))
        if not self.fields & consumed:
            return False
        names, items = _fields()
        heads = (items.get(b) for a, b in pairwise(_key(item).split()) if names.get(a, set()) & self.fields)
        return any(fields and not fields & consumed for fields in heads)

    def _is_named(self, *texts: str) -> bool:
        return len(self._held("\n".join(texts))) == len(self.topic.aspects)

    def _by_fields(self, each: Mention, own: list[set[str]], is_all: bool) -> Verdict:
        """For a thing that is listed under a field of this topic, and may be under others too."""
        elsewhere = _found(f"{each.near} {each.labels}")[0] - self.fields
        if any(elsewhere & fields for fields in own) or (elsewhere and _found(each.labels)[0]):
            return "no"
        return "yes" if is_all and any(fields <= self.fields for fields in own) else "perhaps"

    def _by_words(self, each: Mention) -> Verdict | None:
        everything = each.item, each.near, each.labels, each.far
        if not self.topic.aspects:
            return "yes" if self.topic.things else "no"
        if self._held(each.item) and self._is_named(*everything):
            # Of a list of things, one must be this amount's own, and not merely somewhere in its note.
            lists = {n for n, aspect in enumerate(self.topic.aspects) if len(aspect) > 1}
            return "yes" if lists <= self._held("\n".join(everything[:3])) else "perhaps"
        if each.measure == COUNT:
            return "yes" if self._held("\n".join(everything)) else "perhaps"
        return self._by_spending(each, everything) if each.measure == MONEY and self.fields else None

    def _by_spending(self, each: Mention, everything: tuple[str, ...]) -> Verdict | None:
        named, listed = _found(each.item)
        if not (named or listed):
            return None
        if not named and (own := [fields for fields in listed if fields & self.fields]):
            return "yes" if self._is_named(*everything) else self._by_fields(each, own, len(own) == len(listed))
        return "perhaps" if self._is_named(each.near, each.labels) else "no"

    def _by_meaning(self, each: Mention, nearness: tuple[float, float] | None) -> Verdict:
        is_around, is_partly = self._is_named(each.item, each.near, each.labels), bool(self._held(each.item))
        is_anywhere = is_around or self._is_named(each.item, each.near, each.labels, each.far)
        if nearness is None:
            return "yes" if is_around else "perhaps" if is_anywhere or is_partly else "no"
        topic, lead = nearness[0], nearness[0] - nearness[1]
        if is_anywhere:
            is_claimed = lead < _CLAIMED and nearness[1] >= _CLAIMS_FROM
            return "yes" if not is_claimed or self._is_named(each.labels) else "perhaps"
        if topic >= _BELONGS and lead >= _LEAD and len(self.topic.aspects) == 1 and not is_partly:
            return "yes"
        return "perhaps" if is_partly or (topic >= _MAY_BELONG and lead >= _CLOSE_CALL) else "no"
