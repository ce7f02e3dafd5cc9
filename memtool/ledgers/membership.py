"""Whether a mention belongs to a topic: by its words, by the field of spending, or by meaning.

It is left out only where it is clearly about something else. To a model "car" is as near to "bike" as "saddle" is, so
meaning is judged against rivals: the other fields of spending, and their usual items.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import dropwhile, takewhile
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal, TypeAlias

from memtool.ledgers.amounts import COUNT, MONEY
from memtool.ledgers.book import Book
from memtool.ledgers.fields import Sign, examples, fields_called, fields_in, fields_named, signs_in
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import item_words
from memtool.ledgers.stance import INCOME
from memtool.ledgers.topics import Topic, terms_of
from memtool.markdown.sentences import cue, phrases
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.terms import index_terms, is_everyday, shared_terms
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader

if TYPE_CHECKING:
    from memtool.search.vectors import Vectors

Verdict: TypeAlias = Literal["yes", "perhaps", "no"]

_MOST_WORDS = 0.6
_FEW_WORDS, _LONGEST_TEXT = 6, 400
_BELONGS, _LEAD = 0.6, 0.12
"""The nearness, and the lead over the best rival, at which an item belongs by meaning alone."""
_CLOSE_CALL = -0.08
"""With no greater a deficit to the best rival, it is doubtful."""
_SAME_THING = 0.72


def holds(phrase: str, text: str) -> bool:
    wanted = [forms for forms in terms_of(phrase) if not is_everyday(forms)] or terms_of(phrase)
    # A short stem of the wrong language proves nothing: to a German stemmer, "care" is "car".
    held = {form for forms in terms_of(text) for form in forms if len(form.partition("+")[0]) > 3} | {
        *index_terms(text)
    }
    found = sum(not held.isdisjoint(forms) or _is_compound(forms[-1], held) for forms in wanted)
    return found >= _MOST_WORDS * len(wanted) > 0


def _is_compound(stem: str, held: set[str]) -> bool:
    """German writes "Fahrradhelm" as one word."""
    stem = stem.partition("+")[0]
    return len(stem) > 5 and any(form.startswith(stem) and len(form.partition("+")[0]) > len(stem) + 3 for form in held)


def _consumed() -> set[str]:
    return set(phrases("consumed_fields"))


def _purpose(each: Mention) -> Sequence[Sign]:
    """The words "on coffee while reading" say what it was for, and end at the first small word."""
    words = takewhile(terms_of, dropwhile(cue("articles").fullmatch, each.trail.split()[1:]))
    return signs_in(" ".join(words)) if cue("purposes").match(each.trail.lstrip()) else ()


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
    def __init__(self, book: Book, catalog: Catalog, vectors: Callable[[], "Vectors | None"]) -> None:
        """The model is asked for only when words leave the matter open."""
        self.book, self.topic, self._catalog, self._vectors = book, book.topic, catalog, vectors
        self.fields = (fields_named(book.topic) | fields_called(book.covers)) - fields_called(book.excludes)
        # Whether coffee is food, or petrol belongs to "running the car", is the person's to say.
        listed = {field for sign in signs_in(self.topic.subject) for field in sign.fields}
        self._kin = listed | self.fields | (_consumed() if len(self.fields & _consumed()) > 1 else set())

    @cached_property
    def _homes(self) -> list[Entry]:
        """Notes that are named after the topic."""
        rows = self._catalog.holding(form for forms in terms_of(self.topic.subject) for form in forms)
        found = (each for each in self._catalog.visible(Reader("ledger"), MEMORY_KINDS) if each.row in rows)
        return [each for each in found if self._is_named(each.subject, "" if each.id else PurePath(each.path).stem)]

    @cached_property
    def _aliases(self) -> list[str]:
        """The dog's name is the title of dog.md."""
        is_own = (each for each in self._homes if len(terms_of(PurePath(each.path).stem)) == 1)
        return [each.subject for each in is_own if len(terms_of(each.subject)) == 1]

    def _is_named(self, *texts: str) -> bool:
        """A field is named by any of its names, and by no name that takes in more than the topic does."""
        text = "\n".join(texts)
        if any(sign.is_name and sign.fields <= self.fields for sign in signs_in(text)):
            return True
        # In "hot dog" the word is there, and has gone to another field.
        is_taken = self.fields and not any(sign.fields & self.fields for sign in signs_in(text))
        held = all(any(holds(phrase, text) for phrase in aspect) for aspect in self.topic.aspects)
        return held and not (is_taken and set(terms_of(text)) & set(terms_of(self.topic.subject)))

    def _is_called(self, *texts: str) -> bool:
        others = (*self.book.covers, *self._aliases)
        return self._is_named(*texts) or any(holds(each, "\n".join(texts)) for each in others)

    def _is_touched(self, text: str) -> bool:
        """Whether any word of the topic is there."""
        return bool(
            shared_terms({each for each in terms_of(self.topic.subject) if not is_everyday(each)}, set(terms_of(text)))
        )

    def verdicts(self, mentions: Sequence[Mention]) -> list[Verdict]:
        found = [self._by_words(each) for each in mentions]
        meant = self._by_meaning([each for each, verdict in zip(mentions, found, strict=True) if verdict is None])
        verdicts = [verdict or next(meant) for verdict in found]
        # "Spent $100 at the shop, including $12 for coffee": the topic is named for the part alone.
        wholes = {each.whole for each in mentions if each.whole and self._is_named(each.clause)}
        return [
            "perhaps"
            if verdict == "yes" and each.key in wholes and not self._is_called(each.item, each.labels)
            else verdict
            for each, verdict in zip(mentions, verdicts, strict=True)
        ]

    def _by_words(self, each: Mention) -> Verdict | None:
        if any(
            holds(phrase, each.item) or fields_in(each.item) & fields_called((phrase,)) for phrase in self.book.excludes
        ):
            return "perhaps" if len(item_words(each.item)) > 2 and self._is_called(each.item) else "no"
        if not self.topic.aspects:
            return "yes" if self.topic.things or any(holds(phrase, each.item) for phrase in self.book.covers) else "no"
        if each.measure == COUNT:
            return "yes" if self._is_touched(f"{each.item} {each.near} {each.labels} {each.far}") else "perhaps"
        signs = signs_in(each.item) if each.measure == MONEY else ()
        is_own = self._is_called(each.item) or (self._is_touched(each.item) and self._is_named(each.near, each.labels))
        if is_own or any(sign.fields <= self.fields for sign in signs):
            # A clause that names nothing refers back, and a long story before it holds many things.
            is_vague = not item_words(each.clause) and len(item_words(each.item)) > _FEW_WORDS
            return "perhaps" if is_vague or self._is_contested(each, signs, is_own) else "yes"
        # A tyre may be the car's or the bike's, and income buys nothing. For these the sentence decides.
        is_shared = any(sign.fields & self.fields for sign in signs)
        if self._is_called(each.labels) or ((is_shared or each.flow == INCOME) and self._is_called(each.near)):
            return "yes"
        if cue("meals").fullmatch(self.topic.subject) and cue("meals").search(each.item):
            return "no"
        is_kin = any(sign.fields & self._kin for sign in signs)
        # Unless it says what for, a refund names who paid.
        is_refund = each.value < 0 and all(sign.is_name for sign in signs) and not _purpose(each)
        if is_kin or is_refund or (signs and self.fields and self._is_called(each.near)):
            return "perhaps"
        # In a story, a listed word need not be what the money was for.
        is_plain = self.fields and signs and len(item_words(each.near)) <= _FEW_WORDS
        return "no" if is_plain and (any(sign.is_name for sign in signs) or not self._is_around(each)) else None

    def _is_contested(self, each: Mention, signs: Sequence[Sign], is_named: bool) -> bool:
        """A bike lamp is for the bike. But what is eaten or drunk needs no things, so a coffee table is no coffee."""
        said = _purpose(each)
        signs = said if any(sign.fields <= self.fields for sign in said) else signs
        others = [sign for sign in signs if not sign.fields & self.fields]
        if self.fields and self.fields <= _consumed():
            return any(sign.fields.isdisjoint(_consumed()) for sign in others)
        is_placed = is_named or self._is_called(each.near, each.labels)
        return bool(others) and not (is_placed and item_words(each.clause))

    def _is_around(self, each: Mention) -> bool:
        """An amount that may be no payment at all needs more than a word somewhere in its paragraph."""
        text = f"{each.labels} {each.near}" if each.doubt else f"{each.labels} {each.near} {each.far}"
        if self._is_called(text) or self._is_touched(text) or any(s.fields & self.fields for s in signs_in(text)):
            return True
        # Or the topic's own note speaks of the same thing, unless this one is named after something else.
        if not self._homes or any(sign.is_name for sign in signs_in(each.labels)):
            return False
        forms = (form for word in item_words(each.item) for own in terms_of(word) for form in own)
        return not self._catalog.holding(forms).isdisjoint(home.row for home in self._homes)

    def _nearness(self, texts: Sequence[str]) -> list[tuple[float, float]]:
        """To the topic, and its lead over the best rival. Without the model nothing is near."""
        if not texts or (vectors := self._vectors()) is None:
            return [(0, -1)] * len(texts)
        names = [*(self.topic.aspects[0] if len(self.topic.aspects) == 1 else [self.topic.subject]), *self.book.covers]
        frames = phrases("topic_frames") if self.topic.measure == MONEY else ["{}"]
        own = [frame.format(name) for name in names for frame in frames]
        own += [text for field, text in examples() if field in self.fields]
        rivals = vectors.of_texts([text for field, text in examples() if field not in self._kin and text not in own])
        rivals = rivals[(rivals @ vectors.of_texts(names).T).max(axis=1) < _SAME_THING]
        judged = vectors.of_texts(texts)
        topic, rival = ((judged @ others.T).max(axis=1) for others in (vectors.of_texts(own), rivals))
        return list(zip(topic.tolist(), (topic - rival).tolist(), strict=True))

    def _by_meaning(self, mentions: Sequence[Mention]) -> Iterator[Verdict]:
        """The item alone can make it belong. To make it doubtful, its sentence is enough."""
        items = self._nearness([" ".join(item_words(each.item)[-12:]) or each.item for each in mentions])
        sentences = self._nearness([each.near[:_LONGEST_TEXT] for each in mentions])
        for each, (nearness, lead), (_, sentence_lead) in zip(mentions, items, sentences, strict=True):
            is_bare = not item_words(each.lead if each.measure != MONEY else each.clause)
            is_alike = nearness >= _BELONGS and lead >= _LEAD and len(self.topic.aspects) == 1
            if (is_bare and self._is_called(each.near)) or (is_alike and not self._is_touched(each.item)):
                yield "yes"
            else:
                yield "perhaps" if max(lead, sentence_lead) >= _CLOSE_CALL or self._is_around(each) else "no"
