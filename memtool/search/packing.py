"""Filling a reply: hits and their further passages go in while they fit."""

from dataclasses import dataclass, field, replace

from memtool.search import reply
from memtool.search.results import Excerpt, Hit
from memtool.search.units import Place, clipped

_LEAST_TEXT = 40
"""Characters. Less of a passage says nothing."""


@dataclass
class _Served:
    hit: Hit
    more: list[tuple[Place, Excerpt]] = field(default_factory=list)

    def finished(self) -> Hit:
        in_order = sorted(self.more, key=lambda placed: placed[0])
        return replace(self.hit, more=[excerpt for _, excerpt in in_order], served=True)


class Packing:
    def __init__(self, room: int) -> None:
        self.room = room
        """In tokens."""
        self.left_out: list[str] = []
        """The file of each passage that did not fit."""
        self._served: dict[str, _Served] = {}
        self._later_words: set[tuple[str, str]] = set()

    def has_as_later_word(self, path: str, text: str) -> bool:
        return (path, text) in self._later_words

    def add_hit(self, hit: Hit) -> bool:
        """Whether it went in. The first is cut if it must be, so that a small budget still gives an answer."""
        if not self._served and reply.size_of_hit(hit) > self.room:
            hit = self._cut(hit)
        if not self._spend(hit.path, reply.size_of_hit(hit)):
            return False
        self._served[hit.path] = _Served(hit)
        self._later_words.update((word.path, word.text) for word in hit.later)
        return True

    def _cut(self, hit: Hit) -> Hit:
        """A hit cut to fit. Its later words are cut alike, since what may be outdated is not served without them."""
        longest, shorter = max(map(len, [hit.text, *(word.text for word in hit.later)])), hit
        while reply.size_of_hit(shorter) > self.room:
            longest = longest * 9 // 10
            if longest < _LEAST_TEXT:
                return hit
            later = [replace(word, text=clipped(word.text, longest)) for word in hit.later]
            shorter = replace(hit, text=clipped(hit.text, longest), later=later)
        self.left_out.append(hit.path)
        return shorter

    def add_excerpts(self, path: str, excerpts: list[tuple[Place, Excerpt]]) -> bool:
        """Adds all of them or none to a hit that is in already, and returns whether they went in."""
        fits = self._spend(path, sum(reply.size_of_excerpt(excerpt) for _, excerpt in excerpts))
        if fits:
            self._served[path].more += excerpts
        return fits

    def _spend(self, path: str, tokens: int) -> bool:
        if tokens > self.room:
            self.left_out.append(path)
            return False
        self.room -= tokens
        return True

    def packed(self, hits: list[Hit]) -> list[Hit]:
        """These hits, and after them the others that went in, each with what is served of its file."""
        served = {path: file.finished() for path, file in self._served.items()}
        first = [served.pop(hit.path, hit) for hit in hits]
        return first + sorted(served.values(), key=lambda hit: -hit.score)
