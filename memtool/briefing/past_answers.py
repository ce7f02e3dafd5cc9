"""The answer that an earlier session gave to the question that is being asked again."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from memtool.charter.instructions import as_a_sentence
from memtool.hosts.own_words import own_words
from memtool.markdown.sentences import cue, sentences
from memtool.search.speakers import turns_of
from memtool.search.terms import shared_terms, uncommon_words
from memtool.sessions.spooled import key_in
from memtool.store import logs
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.text import quote
from memtool.text.excerpts import one_line

if TYPE_CHECKING:
    from memtool.search.search import Effort, Search

_LONGEST_QUESTION = 300
_LEAST_WORDS = 3
_LOOKED_AT = 8
_MOSTLY = 0.6
_SHORTEST_ANSWER, _LONGEST_ANSWER = 40, 900


class PastAnswer(NamedTuple):
    ref: str
    text: str


def _asks(text: str) -> bool:
    return any(cue("enquiries").match(as_a_sentence(sentence.text)) for sentence in sentences(text))


def question_in(prompt: str) -> str:
    """The question that a prompt asks. Empty for an errand: what was done on the last "run the tests" is no answer."""
    question = one_line(own_words(prompt[:4000]))
    if not _asks(question) or len(question) > _LONGEST_QUESTION or len(uncommon_words(question)) < _LEAST_WORDS:
        return ""
    # "Why is that needed?" asks about this conversation, whatever words it shares with another.
    pointers = cue("pointers").finditer(cue("our_way").sub("", question))
    return question if all(pointer[0].lower() == "it" for pointer in pointers) else ""


def _exchanges(turns: list[logs.Turn]) -> Iterator[tuple[logs.Turn, logs.Turn]]:
    """Each of the person's turns with the agent's last word on it, the latest first."""
    speech = [turn for turn in turns if turn.who not in logs.NOT_SPEECH]
    asked = [n for n, turn in enumerate(speech) if turn.who == PERSON]
    for start, stop in reversed(list(pairwise([*asked, len(speech)]))):
        if stop - start > 1 and len(speech[stop - 1].text) >= _SHORTEST_ANSWER:
            yield speech[start], speech[stop - 1]


def _is_alike(sought: set[tuple[str, ...]], asked: logs.Turn) -> bool:
    """Whether two questions have most of their telling words in common, from either side."""
    question = own_words(asked.text[:4000])
    terms = uncommon_words(question)
    return len(shared_terms(sought, terms)) >= max(_MOSTLY * len(sought), len(terms) / 2, _LEAST_WORDS) and _asks(
        question
    )


def past_answer(
    search: "Search", reader: Reader, question: str, effort: "Effort", key: str, unwanted: set[str]
) -> PastAnswer | None:
    sought, catalog = uncommon_words(question), search.catalog
    hits = search.recall(reader, question, _LOOKED_AT, effort).hits
    for path in (hit.path for hit in hits if hit.kind == "session" and key_in(hit.path) != key):
        for asked, reply in _exchanges(turns_of(catalog, catalog.store.read(path))):
            ref = f"{path}#{reply.number}"
            if unwanted.isdisjoint((path, ref, f"{path}#{asked.number}")) and _is_alike(sought, asked):
                return PastAnswer(ref, _quoted(ref, asked, reply))
    return None


def _quoted(ref: str, asked: logs.Turn, reply: logs.Turn) -> str:
    cut = "\n[…]" if len(reply.text) > _LONGEST_ANSWER else ""
    exchange = f"person: {one_line(asked.shown, _LONGEST_QUESTION)}\n{reply.who}: {reply.shown[:_LONGEST_ANSWER]}{cut}"
    opening = f"An earlier session answered a question like this. It may be out of date. {quote.NOTICE}"
    return f"{opening}\n{quote.item(ref, f'session log · {reply.time.date()}', exchange)}"
