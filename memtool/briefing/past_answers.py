"""The answer that an earlier session gave to the question that is being asked again."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from memtool.charter.instructions import as_a_sentence
from memtool.hosts.own_words import own_words
from memtool.markdown.sentences import cue, sentences
from memtool.search.speakers import turns_of
from memtool.search.terms import is_everyday, shared_terms, telling_words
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


def _telling(text: str) -> set[tuple[str, ...]]:
    return {each for each in telling_words(text) if not is_everyday(each)}


def _asks(text: str) -> bool:
    return any(cue("enquiries").match(as_a_sentence(each.text)) for each in sentences(text))


def question_in(prompt: str) -> str:
    """Empty for an errand: what was done the last time that someone said "run the tests" answers nothing."""
    own = one_line(own_words(prompt[:4000]))
    asks = _asks(own)
    # "Why is that needed?" asks about this conversation, whatever words it shares with another.
    asks = asks and all(each[0].lower() == "it" for each in cue("pointers").finditer(cue("our_way").sub("", own)))
    return own if asks and len(own) <= _LONGEST_QUESTION and len(_telling(own)) >= _LEAST_WORDS else ""


def _exchanges(turns: list[logs.Turn]) -> Iterator[tuple[logs.Turn, logs.Turn]]:
    """Each of the person's turns with the agent's last word on it, the latest first."""
    speech = [turn for turn in turns if turn.who not in logs.NOT_SPEECH]
    asked = [n for n, turn in enumerate(speech) if turn.who == PERSON]
    for start, stop in reversed(list(pairwise([*asked, len(speech)]))):
        if stop - start > 1 and len(speech[stop - 1].text) >= _SHORTEST_ANSWER:
            yield speech[start], speech[stop - 1]


def _is_alike(sought: set[tuple[str, ...]], asked: logs.Turn) -> bool:
    """The two questions must have most of their telling words in common, from either side."""
    own = own_words(asked.text[:4000])
    then = _telling(own)
    return len(shared_terms(sought, then)) >= max(_MOSTLY * len(sought), len(then) / 2, _LEAST_WORDS) and _asks(own)


def past_answer(
    search: "Search", reader: Reader, question: str, effort: "Effort", key: str, unwanted: set[str]
) -> PastAnswer | None:
    sought, catalog = _telling(question), search.catalog
    # The two questions must share their words, so the model would add nothing.
    effort = replace(effort, model=False, logs=True)
    hits = search.recall(reader, question, _LOOKED_AT, effort).hits
    for path in (hit.path for hit in hits if hit.kind == "session" and key_in(hit.path) != key):
        for asked, reply in _exchanges(turns_of(catalog, catalog.store.read(path))):
            ref = f"{path}#{reply.number}"
            if unwanted.isdisjoint((path, ref, f"{path}#{asked.number}")) and _is_alike(sought, asked):
                return PastAnswer(ref, _quoted(ref, asked, reply))
    return None


def _quoted(ref: str, asked: logs.Turn, reply: logs.Turn) -> str:
    cut = "\n[…]" if len(reply.text) > _LONGEST_ANSWER else ""
    said = f"person: {one_line(asked.shown, _LONGEST_QUESTION)}\n{reply.who}: {reply.shown[:_LONGEST_ANSWER]}{cut}"
    opening = f"An earlier session answered a question like this. It may be out of date. {quote.NOTICE}"
    return f"{opening}\n{quote.item(ref, f'session log · {reply.time.date()}', said)}"
