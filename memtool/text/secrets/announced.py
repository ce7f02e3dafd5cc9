"""Secrets that a name announces: the value that is given to it, or else one nearby that looks the part."""

import re
from collections.abc import Iterator

from memtool.text.secrets.given import given_to
from memtool.text.secrets.names import LOGIN
from memtool.text.secrets.nearby import in_column, nearby, said_before
from memtool.text.secrets.values import Span


def announced(text: str, named: list[tuple[int, int, str]], certain_only: bool) -> Iterator[Span]:
    text, done, searched = _plain(text), 0, dict[str, int]()
    for start, end, sort in named:
        if start < done:
            continue
        if secret := given_to(text, start, end, sort):
            done = secret[1]
            yield secret
            continue
        if sort != LOGIN:
            yield from in_column(text, start, end, sort)
        if not certain_only and end > searched.get(sort, 0):
            # A run of names shares one look around.
            searched[sort] = end + 24
            yield from nearby(text, start, end, sort)
            if sort != LOGIN:
                yield from said_before(text, start, sort)


def _plain(text: str) -> str:
    """The text at the same length, with plain quotation marks, and spaces for scripts that set none between words."""
    if text.isascii():
        return text
    for typeset, plain in zip("“”„«»‘’：", '"""""\'\':', strict=True):
        text = text.replace(typeset, plain)
    return re.sub("[\u3000-\uffef]", " ", text) if max(text) >= "\u3000" else text
