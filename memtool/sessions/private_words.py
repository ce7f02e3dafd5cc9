"""Keeping what stands between `<private>` and `</private>` out of a log. Hooks import this, so it loads little."""

import hashlib
import re
from collections.abc import Iterable, Iterator

from memtool.text.remarks import BRANCH, END, INTERRUPTED, PERSON, PROGRAM, TOOL

LEFT_OUT = "[private]"
# In backticks of its own, the tag is being talked about.
_TAG = r"(?i)(?:(?<!`)|(?!<[^<>]*>`))<(?P<closing>/?) ?private(?:\s[^<>]*)?>"
_WORD = r"[^\W_]{3,}"
_PART_OF_A_NAME = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each private span starts and stops. One that is never closed takes all the rest."""
    if "<" not in text:
        return
    start = depth = 0
    for tag in re.finditer(_TAG, text):
        if not tag["closing"]:
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, tag.end()
    if depth:
        yield start, len(text)


def without_spans(text: str) -> str:
    """The text with a mark in the place of each private span."""
    pieces, done = [], 0
    for start, stop in _spans(text):
        pieces += [text[done:start], LEFT_OUT]
        done = stop
    return "".join(pieces) + text[done:]


def _digest(word: str) -> str:
    return hashlib.sha256(word.casefold().encode(errors="replace")).hexdigest()[:10]


class PrivateWords:
    """The words that a session's prompts have had in private spans. An agent repeats what it is told."""

    def __init__(self, digests: Iterable[str] = ()) -> None:
        self.digests = set(digests)

    def learn(self, who: str, text: str) -> None:
        """Take note of a turn's private words, other than everyday ones."""
        spans = list(_spans(text)) if who in (PERSON, PROGRAM) else []
        if not spans:
            return
        from memtool.search.terms import is_everyday, telling_words

        private = {word for start, stop in spans for word in re.findall(_WORD, text[start:stop].casefold())}
        private -= {*re.findall(_WORD, without_spans(text).casefold()), "redacted"}
        self.digests |= {_digest(word) for word in private if not all(map(is_everyday, telling_words(word)))}

    def hidden(self, text: str) -> str:
        """The text with a mark in the place of each of those words."""
        if not self.digests:
            return text
        return re.sub(_WORD, lambda word: LEFT_OUT if self._is_private(word[0]) else word[0], text)

    def _is_private(self, word: str) -> bool:
        """Whether it is one of those words, or a name in code such as `QuillmoorForm` that is made from one."""
        return not self.digests.isdisjoint(map(_digest, {word, *re.findall(_PART_OF_A_NAME, word)}))

    def hidden_in_turn(self, who: str, text: str) -> str:
        """As `hidden`, for all of a turn that is not memtool's own wording."""
        if not self.digests or who in (BRANCH, END) or text == INTERRUPTED:
            return text
        if who != TOOL:
            return self.hidden(text)
        call = re.fullmatch(r"(?s)([^\n]*?: )([^\n]*?)((?: \(failed\))?(?:\n.*)?)", text)
        return call[1] + self.hidden(call[2]) + call[3] if call else text
