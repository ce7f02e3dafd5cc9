"""How alike requests and purposes are: by the model's vectors, or else by their words."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from memtool.mnestome.command_names import name_of
from memtool.search.terms import question_terms, words

if TYPE_CHECKING:
    from memtool.mnestome.past import Request
    from memtool.search.model import Floats
    from memtool.search.text_vectors import TextVectors

NAMED_FROM = 0.25
"""How near a tool's name or purpose must be to a request."""
_BUCKETS = 2048
_BY_WORDS = 0.35
"""The part of two requests' likeness that comes from their rare words."""
_NEAREST = 30
_SHARPNESS = 14
_COUNTS_FROM, _SIMILAR = 0.2, 0.45
_FAVOUR = 10


def spoken(text: str) -> str:
    """`get_stock_info` and `lockDoors` as words."""
    return " ".join(" ".join(words(word)[1:] or [word]) for word in text.split())


@lru_cache(maxsize=8192)
def _buckets(text: str) -> list[int]:
    return [zlib.crc32(term.forms[0].encode()) % _BUCKETS for term in question_terms(text, fall_back=False)]


def word_vectors(texts: Sequence[str]) -> "Floats":
    """A vector of each text's words, not yet of unit length."""
    import numpy as np

    rows = np.zeros((len(texts), _BUCKETS), np.float32)
    for row, text in zip(rows, texts, strict=True):
        row[_buckets(text)] = 1
    return rows


def vectors_of(texts: Sequence[str], vectors: "TextVectors | None") -> "Floats":
    from memtool.search.model import unit

    return vectors.of_texts([text.replace("_", " ") for text in texts]) if vectors else unit(word_vectors(texts))


@dataclass
class Nearness:
    """What the past says about one request."""

    requests: "list[Request]" = field(default_factory=list)
    """The nearest first, each weighted by its nearness too. One that is just similar weighs as it did."""
    similar_ones: set[tuple[str, int]] = field(default_factory=set)
    """Those that can fairly be called similar, each by its log and prompt."""
    similar: Counter[str] = field(default_factory=Counter)
    """For how many of those each tool was used."""
    named: dict[str, float] = field(default_factory=dict)
    """How well each tool's name or purpose fits."""

    def favoured(self) -> dict[tuple[str, int], float]:
        """The say that each of them, by its log and prompt, has in how a command is written."""
        whole = sum(request.weight for request in self.requests) + 1
        return {(request.log, request.prompt): _FAVOUR * request.weight / whole for request in self.requests}


class Comparison:
    """Past requests and the tools' names, ready to be compared with a new request."""

    def __init__(self, requests: "list[Request]", purposes: Mapping[str, str], vectors: "TextVectors | None") -> None:
        import numpy as np

        from memtool.search.model import unit

        self.requests, self.vectors = requests, vectors
        # The newest first, since of equal requests those tell how it is done now.
        self.compared = [request for request in reversed(requests) if request.context and request.worked]
        self.used = Counter(name for request in requests for name in request.worked)
        labels = {name: spoken(name) for name, _ in self.used.most_common(1000)} | dict(purposes)
        self.names, self.labels = list(labels), vectors_of(list(labels.values()), vectors)
        texts = [request.context for request in self.compared]
        has_word = word_vectors(texts)
        self.rarity = np.log((len(texts) + 1) / (has_word.sum(axis=0) + 0.5)).astype(np.float32)
        self.words = unit(has_word * self.rarity)
        self.meanings = vectors_of(texts, vectors) if vectors and texts else None

    def tool_meant(self, text: str) -> str:
        """The tool that a name or a whole command line stands for."""
        return text if text in self.used else name_of(text.rpartition("&&")[2].split()) or text

    def nearness(self, request: str) -> Nearness:
        import numpy as np

        from memtool.search.model import unit

        nearness = Nearness()
        if not request.strip():
            return nearness
        meaning = self.vectors.model.meaning(request) if self.vectors else vectors_of([request], None)[0]
        alike = self.words @ unit(word_vectors([request])[0] * self.rarity)
        if self.meanings is not None:
            alike = _BY_WORDS * alike + (1 - _BY_WORDS) * (self.meanings @ meaning)
        nearest = [n for n in np.argsort(-alike.round(4), kind="stable")[:_NEAREST] if alike[n] >= _COUNTS_FROM]
        for n in nearest:
            past, closeness = self.compared[n], float(np.exp(_SHARPNESS * (alike[n] - _SIMILAR)))
            nearness.requests.append(past._replace(weight=past.weight * closeness))
            if closeness >= 1:
                nearness.similar_ones.add((past.log, past.prompt))
                nearness.similar.update(past.worked)
        for name, fit in zip(self.names, (self.labels @ meaning - NAMED_FROM).tolist(), strict=True):
            # A script that has never been used must fit clearly, and gives way to what has served.
            if name in self.used and fit > 0:
                nearness.named[name] = fit
            elif fit > 0.1:
                nearness.named[name] = fit / 2 if nearest else fit
        return nearness
