"""Vectors for requests and purposes: the model's, or else their words'."""

import zlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memtool.search.terms import question_terms, words

if TYPE_CHECKING:
    from memtool.search.model import Floats
    from memtool.search.vectors import Vectors

_BUCKETS = 2048


def spoken(text: str) -> str:
    """`get_stock_info` and `lockDoors` as words."""
    return " ".join(" ".join(words(word)[1:] or [word]) for word in text.split())


def word_vectors(texts: Sequence[str]) -> "Floats":
    """Not yet of unit length."""
    import numpy as np

    found = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(found, texts, strict=True):
        row[[zlib.crc32(term.forms[0].encode()) % _BUCKETS for term in question_terms(text, fall_back=False)]] = 1
    return found


def vectors_of(texts: Sequence[str], vectors: "Vectors | None") -> "Floats":
    from memtool.search.model import unit

    return vectors.of_texts([text.replace("_", " ") for text in texts]) if vectors else unit(word_vectors(texts))
