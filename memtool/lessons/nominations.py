"""Nominations: the remarks of all logs that nobody has decided on, with those that recur brought together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from memtool.charter.promote import charter_rules
from memtool.inbox.findings import MEMTOOL, fingerprint
from memtool.lessons.remarks import Remark, remarks_in
from memtool.markdown.sentences import cue
from memtool.progress import Progress
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, plain
from memtool.search.speakers import sound_turns
from memtool.search.terms import is_everyday, shared_terms, telling_words
from memtool.sessions.spooled import key_in
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader

if TYPE_CHECKING:
    from memtool.search.vectors import Vectors

KIND = "lesson"
WORTH_A_CARD = 1.25
_MOST_COMPARED = 1000
_SAME_MEANING, _SOME_WORDS, _SAME_WORDS = 0.65, 0.33, 0.5
_RECURRING = 1.0
"""What a remark must score by itself to count as a repetition: errands recur too."""


@dataclass(frozen=True)
class Saying:
    log: Entry
    remark: Remark

    @property
    def ref(self) -> str:
        return f"{self.log.path}#{self.remark.turn}"

    @property
    def fingerprint(self) -> str:
        return fingerprint(KIND, self.remark.event)


@dataclass(frozen=True)
class Nomination:
    sayings: list[Saying]
    """The best put first."""

    @property
    def sessions(self) -> int:
        return len({key_in(each.log.path) for each in self.sayings})

    @property
    def score(self) -> float:
        return self.sayings[0].remark.score

    @property
    def is_worth_a_card(self) -> bool:
        return self.score >= WORTH_A_CARD or self.sessions > 1


def _remarks(catalog: Catalog, path: str) -> list[Remark]:
    return list(remarks_in(sound_turns(catalog, path)))


def open_logs(catalog: Catalog, reader: Reader) -> list[Entry]:
    """A card is committed, and what is kept from it is read by agents. So a private or ignored log gives none."""
    ignored, settings = catalog.store.git.all_ignored(), catalog.settings
    found = (each for each in catalog.visible(reader, ("session",)) if not each.scope(settings).private)
    found = (log for log in found if not catalog.authors.teammate(log.path))
    return [each for each in found if settings.prunes(each.path) and not each.path.startswith(ignored)]


class Settled:
    """The turns that the person has decided on, or that a model has put before them."""

    def __init__(self, catalog: Catalog) -> None:
        self.dropped, self.taken = set[str](), set[str]()
        for entry in catalog.entries.values():
            if entry.kind == "proposal" and entry.facts_of("action") == [KIND]:
                decision = entry.facts_of("decision")
                if decision or entry.by != MEMTOOL:
                    (self.dropped if decision == ["rejected"] else self.taken).update(entry.facts_of("evidence"))
        self._cited = {entry.from_ for entry in catalog.entries.values() if entry.kind in MEMORY_KINDS}
        self._catalog = catalog

    @cached_property
    def _rules(self) -> set[str]:
        return charter_rules(self._catalog, None)

    def covers(self, turn: str, ref: str) -> bool:
        return turn in self.taken or turn in self.dropped or ref in self._cited

    def has_kept(self, saying: Saying) -> bool:
        is_rule = plain(saying.remark.quote) in self._rules or plain(saying.remark.wording) in self._rules
        return is_rule or self.covers(saying.fingerprint, saying.ref)


def _sayings(catalog: Catalog, reader: Reader, progress: Progress | None) -> Iterator[Saying]:
    """A resumed session repeats turns, and a prompt that was sent twice was said once."""
    seen = set[object]()
    entries = sorted(open_logs(catalog, reader), key=lambda entry: entry.path)
    for entry, kept in zip(
        entries, catalog.kept("remarks", entries, partial(_remarks, catalog), progress), strict=True
    ):
        for remark in map(Remark._make, kept):
            marks = {remark.event, (remark.time[:13], remark.quote)}
            if seen.isdisjoint(marks):
                yield Saying(entry, remark)
            seen |= marks


def _groups(sayings: list[Saying], vectors: "Vectors | None") -> Iterator[list[Saying]]:
    """Each of the best with those that say the same, in its project. "Use tabs" and "don't use tabs" do not."""
    quotes = [each.remark.quote for each in sayings]
    terms = [{term for term in telling_words(each) if not is_everyday(term)} for each in quotes]
    is_denial = [bool(cue("negations").search(each)) for each in quotes]
    meanings = vectors.of_texts(quotes) if vectors and quotes else None
    left = dict.fromkeys(range(len(sayings)))
    while left:
        first = next(iter(left))
        near = (meanings @ meanings[first] >= _SAME_MEANING).tolist() if meanings is not None else None
        group = [first]
        for n in list(left)[1:]:
            if (near and not near[n]) or sayings[n].log.project != sayings[first].log.project:
                continue
            # Two remarks on one subject are near in meaning too, so they must also share their words.
            share = len(shared_terms(terms[first], terms[n])) / max(len(terms[first] | terms[n]), 1)
            if share >= (_SOME_WORDS if near else _SAME_WORDS) and is_denial[n] == is_denial[first]:
                group.append(n)
        for n in group:
            del left[n]
        yield [sayings[n] for n in group]


def nominations(
    catalog: Catalog, reader: Reader, model: "Callable[[], Vectors | None]", progress: Progress | None = None
) -> list[Nomination]:
    """What recurs across sessions comes first. The model is loaded only if there is something to compare."""
    settled = Settled(catalog)
    sayings = [each for each in _sayings(catalog, reader, progress) if each.fingerprint not in settled.dropped]
    sayings.sort(key=lambda each: (each.remark.score, each.remark.time), reverse=True)
    compared = min(sum(each.remark.score >= _RECURRING for each in sayings), _MOST_COMPARED)
    groups = [*_groups(sayings[:compared], model() if compared > 1 else None), *([each] for each in sayings[compared:])]
    found = [Nomination(group) for group in groups if not any(map(settled.has_kept, group))]
    return sorted(found, key=lambda each: (-each.sessions, -each.score))
