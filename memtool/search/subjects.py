"""What a session was about, and "the last session on" that."""

import re

from memtool.hosts.own_words import own_words
from memtool.markdown.sentences import cue
from memtool.store.documents import PERSON, Document
from memtool.store.logs import Turn
from memtool.text.excerpts import one_line
from memtool.text.remarks import PROGRAM
from memtool.text.secrets import redact

_WIDTH = 100
_LEAST_WORDS = 3
_FIRST_TURNS = 4


def subject_of_log(log: Document, turns: list[Turn]) -> str:
    """The host's title, else the first thing of substance that the person asked. Nothing is summarised."""
    # An import writes the format and then the title, or an id where there is none.
    title = redact(log.from_.partition(": ")[2])
    if " " in title:
        return one_line(title, _WIDTH)
    asked = [turn.text[:4000] for turn in turns if turn.who in (PERSON, PROGRAM)][:_FIRST_TURNS]
    asked = list(map(redact, asked))
    for text in asked:
        request = own_words(text)
        if len(request.split()) >= _LEAST_WORDS:
            return one_line(request, _WIDTH)
        # A plan's heading says what it is about. A template's is a label, with the request below it.
        if opening := re.search(r"(?m)^#+ (?:Plan: )?(\S+ \S.*)|^(\w\S* \S+ \S.*[^:\s])[ \t]*$", text):
            return one_line(opening[1] or opening[2], _WIDTH)
    return one_line(max(asked, key=len, default=""), _WIDTH)


def topic_sought(question: str) -> str | None:
    """What stands around "the last session on". `None` if the question does not ask for a session."""
    phrase = cue("last_session").search(question)
    return f"{question[: phrase.start()]} {question[phrase.end() :]}".strip(" ?.!") if phrase else None
