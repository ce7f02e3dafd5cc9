"""Spotting likely secrets, by their form, by the name that announces them, and by how random they are.

There are two thresholds. Redacting loses little, so it takes whatever may be a secret. Refusing a note or keeping it
out of a commit stops the person's work, so it takes only what is certain.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memtool.text.secrets import names, values
from memtool.text.secrets.formats import by_format
from memtool.text.secrets.random_values import random_values
from memtool.text.secrets.values import Span

_MARK = "[redacted: "
_MOST_PASSES = 6


class Secret(NamedTuple):
    kind: str
    text: str
    start: int
    line: int
    is_certain: bool


def find_secrets(text: str) -> Iterator[Secret]:
    """All that may be a secret, in order. None overlaps another."""
    line, counted = 1, 0
    for start, end, kind, is_certain in _merged(_with_repeats(text, _spans(text))):
        line, counted = line + text.count("\n", counted, start), start
        yield Secret(kind, text[start:end], start, line, is_certain)


def new_secret(text: str, before: str = "") -> Secret | None:
    """The first certain secret that `before` did not hold: one that the person let through stays let through."""
    for start, end, kind, is_certain in sorted(_spans(text, certain_only=True)):
        if is_certain and text[start:end] not in before:
            return Secret(kind, text[start:end], start, text.count("\n", 0, start) + 1, True)
    return None


def redact(text: str) -> str:
    """The text with a mark in the place of each secret. Redacting it again changes nothing."""
    # A mark is shorter than a long key, which can bring another value within reach of a name.
    for _ in range(_MOST_PASSES):
        pieces, done = [], 0
        for secret in find_secrets(text):
            pieces += [text[done : secret.start], _mark(secret.kind)]
            done = secret.start + len(secret.text)
        if not pieces:
            return text
        text = "".join(pieces) + text[done:]
    return _mark("a text full of secrets")


def redact_part(part: str, whole: str) -> str:
    """A piece of a text, redacted. It may hold a secret, or the middle of one, without what gives it away."""
    for secret in _secrets_of(whole):
        lines = [line.lstrip("> ") for line in secret.text.splitlines()]
        pieces = [*lines, *(line for line in part.splitlines() if line.strip() in secret.text)]
        for piece in sorted(map(str.strip, pieces), key=len, reverse=True):
            if len(piece) >= min(8, len(secret.text)):
                part = part.replace(piece, _mark(secret.kind))
    return redact(part)


@lru_cache(maxsize=16)
def _secrets_of(whole: str) -> tuple[Secret, ...]:
    """A text's secrets, cached because one answer takes several pieces from the same file."""
    return tuple(find_secrets(whole))


def _mark(kind: str) -> str:
    return f"{_MARK}{kind}]"


def _spans(text: str, certain_only: bool = False) -> list[Span]:
    text = _masked(text)
    # This one letter grows in lower case, which would shift every position.
    lowered = text.replace("İ", "I").lower()
    spans = list(by_format(text, lowered))
    if named := list(names.names_in(text, lowered)):
        # Most prompts and commands name nothing, and a hook need not load this for them.
        from memtool.text.secrets.announced import announced

        spans += announced(text, named, certain_only)
    if not certain_only:
        spans += random_values(text)
    return [span for span in spans if "\0" not in text[span[0] : span[1]]]


def _masked(text: str) -> str:
    """The text at the same length, without marks, which name secrets themselves, and the `>` of a log's lines."""
    text = f"\n{text}".replace("\0", " ").replace("\xa0", " ").replace("\n>", "\n ")[1:]
    if _MARK in text:
        text = re.sub(r"\[redacted: [A-Za-z ]{1,40}\]", lambda mark: "\0" * len(mark[0]), text)
    return text


def _with_repeats(text: str, spans: list[Span]) -> list[Span]:
    """The spans, and each further place of a password: once named, it is often said again without its name."""
    kinds = {text[start:end]: kind for start, end, kind, _ in spans if values.is_chosen(text[start:end][:200])}
    words = re.finditer(r"""[^\s"'`()<>,;=:]{6,}""", text) if kinds else ()
    repeats = ((word.start(), word[0].rstrip(".?")) for word in words)
    return spans + [(start, start + len(word), kinds[word], False) for start, word in repeats if word in kinds]


def _merged(spans: list[Span]) -> list[Span]:
    """The spans, where those that overlap become one, of the kind that was found first."""
    merged: list[Span] = []
    for start, end, kind, is_certain in sorted(spans, key=lambda span: span[0]):
        if merged and start < merged[-1][1]:
            start, earlier_end, kind, was_certain = merged.pop()
            end, is_certain = max(end, earlier_end), is_certain or was_certain
        merged.append((start, end, kind, is_certain))
    return merged
