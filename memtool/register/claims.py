"""The claim marker: every concrete claim is measured, quoted, or labelled as invented."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Literal, TypeAlias

from memtool.errors import MemtoolError
from memtool.hosts.own_words import own_words
from memtool.markdown.blocks import blanked, without_code
from memtool.markdown.sentences import QUOTATION, any_of, cue, phrases, sentences
from memtool.search.catalog import Catalog
from memtool.search.compare import Wording
from memtool.search.entry import plain
from memtool.search.provenance import is_persons
from memtool.search.speakers import turns_of
from memtool.search.terms import question_terms
from memtool.search.verbatim import find_quotation
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS, PERSON
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line

Status: TypeAlias = Literal["measured", "quoted", "invented", "found", "unmarked", "not-found"]

_MARKERS: tuple[Status, ...] = ("invented", "measured", "quoted")
_MOST_TEXT = 200_000
_MOST_LOOKUPS = 200
_CANDIDATES = 60
_UNSEARCHED = ("charter", "failure-mode", "text")
_PARAPHRASE = 0.7
"""The share of a reported remark's telling words that the person must have used."""
# A number that is part of a name, a path or a version is no quantity.
_NUMBER = re.compile(r"(?<![\w./#:@-])\d+(?:[.,:'-]\d+)*(?![\w/]*[/_]|\.\w|\d)")
_CITATION = re.compile(r"https?://\S+|\b(?:doi:|arXiv:)\s?\S+|\([A-Z][\w-]+(?: [\w.&-]+){0,3},? (?:19|20)\d\d\)")
_LABEL = re.compile(r"(?i)\b(?:step|line|lines|option|item|point|part|phase|section|schritt|zeile)\s+[\d-]+")


@dataclass(frozen=True)
class Claim:
    line: int
    text: str
    """The sentence."""
    kinds: list[str]
    """`number`, `quotation`, `citation` or `you-said`."""
    status: Status
    """Its marker; `found` in the vault; or one of the two failures, `unmarked` and `not-found`."""
    where: str | None = None


@dataclass(frozen=True)
class Claims:
    claims: list[Claim]
    """Those that failed."""
    passed: list[Claim]
    ok: bool
    missing: list[str]


@cache
def _marker(status: str) -> re.Pattern[str]:
    """The pattern of a marker: in brackets any of its words, in running text only one that can mean nothing else."""
    bracketed = rf"[\[(]\s*{any_of(phrases(status))}(?P<where>[^\[\]()]*)[\])]"
    return re.compile(rf"{bracketed}|{any_of(phrases(status + '_in_prose'))}", re.IGNORECASE)


class _Record:
    """What was said and written, as far as the reader may see. An agent's replies are no evidence."""

    def __init__(self, catalog: Catalog, reader: Reader) -> None:
        self.catalog, self.reader = catalog, reader
        self.lookups = 0
        self._read = cache(self._passages)

    def _passages(self, path: str) -> list[tuple[str, str, bool]]:
        """A file's passages, each with its place, its text, and whether these are the person's words."""
        entry = self.catalog.entries.get(path)
        if entry is None or entry.kind not in (*MEMORY_KINDS, "session", *_UNSEARCHED):
            return []
        if entry.kind != "charter" and not self.catalog.sees(self.reader, entry):
            return []
        try:
            document = self.catalog.store.read(path)
        except MemtoolError:
            return []
        if entry.kind == "session":
            passages = []
            for turn in turns_of(self.catalog, document):
                if turn.who in (PERSON, logs.LISTENER):
                    # What they pasted can be quoted, but they did not say it.
                    place = f"{path}#{turn.number}"
                    passages += [(place, own_words(turn.text), True), (place, turn.text, False)]
            return passages
        is_their_word = (
            entry.kind != "text" and entry.source in ("heard", "unknown") and is_persons(self.catalog, entry)
        )
        return [(path, document.body, is_their_word)]

    def _near(self, text: str, only_persons: bool) -> Iterator[tuple[str, str]]:
        """The passages that may hold a text, each with its place."""
        self.lookups += 1
        forms = [form for term in question_terms(text[:1000]) for form in term.forms]
        unsearched = [entry.path for entry in self.catalog.entries.values() if entry.kind in _UNSEARCHED]
        likely = self.catalog.sharing_words(forms, _CANDIDATES, list(self.catalog.entries.values()))
        for path in [*likely, *unsearched]:
            for where, passage, is_their_word in self._read(path):
                if is_their_word or not only_persons:
                    yield where, passage

    def quotation(self, quote: str, only_persons: bool) -> str | None:
        """Where a quotation stands. It may leave words out, with an ellipsis."""
        pieces = [piece for piece in re.split(r"\[?(?:…|\.\.\.)\]?", quote) if plain(piece).strip()]
        near = self._near(quote, only_persons)
        return next((where for where, passage in near if all(find_quotation(piece, passage) for piece in pieces)), None)

    def remark(self, reported: str) -> str | None:
        """Where the person said this. Other words may do, but no other value and no turned meaning."""
        claim = Wording(reported)
        if not claim.telling:
            return None
        for where, passage in self._near(reported, True):
            if any(_bears_out(Wording(text), claim) for text in _stretches(passage)):
                return where
        return None


def _stretches(passage: str) -> Iterator[str]:
    """A passage's clauses, sentences and pairs of sentences. A negation in one clause says nothing about another."""
    texts = [sentence.text for sentence in sentences(passage)]
    for text in texts:
        yield from re.split(rf"(?i)[,;]|{cue('contrasts').pattern}", text)
    yield from texts
    yield from map(" ".join, pairwise(texts))


def _bears_out(evidence: Wording, claim: Wording) -> bool:
    is_covered = len(claim.frame & evidence.telling.keys()) >= _PARAPHRASE * len(claim.frame)
    has_its_values = not any(evidence.lacks(claim, sort) for sort in claim.values)
    return is_covered and has_its_values and bool(evidence.negations) == bool(claim.negations)


def _markers_in(sentence: str) -> tuple[dict[Status, re.Match[str]], str]:
    """A sentence's markers, the weightiest first, and the sentence without them."""
    markers = {status: marker for status in _MARKERS if (marker := _marker(status).search(sentence))}
    for status in markers:
        sentence = _marker(status).sub(lambda marker: " " if marker["where"] is not None else marker[0], sentence)
    return markers, sentence


def _points_elsewhere(markers: dict[Status, re.Match[str]]) -> bool:
    return "measured" in markers or any((marker["where"] or "").strip(" :") for marker in markers.values())


def _kinds(rest: str, quotes: list[str], attribution: re.Match[str] | None, is_a_question: bool) -> list[str]:
    """The kinds of claim that a sentence makes. `rest` is the sentence without its quotations."""
    kinds = {
        "number": _NUMBER.search(_LABEL.sub(" ", _CITATION.sub(" ", rest))) or cue("quantities").search(rest),
        "quotation": quotes,
        "citation": _CITATION.search(rest) or cue("citations").search(rest),
        "you-said": attribution and not (is_a_question or cue("conditions").search(rest[: attribution.start()])),
    }
    return [kind for kind, holds in kinds.items() if holds]


def _remark_in(record: _Record, sentence: str, reported: str) -> str | None:
    clause = re.split(r"[;,—]", reported.lstrip(" ,:"))[0]
    return record.remark(clause) or record.remark(cue("attributions").sub(" ", sentence))


def _judged(record: _Record, sentence: str, is_block: bool) -> tuple[list[str], Status, str | None]:
    """A sentence's kinds of claim, their status, and where the vault bears them out."""
    markers, bare = _markers_in(sentence)
    quotes = [bare] if is_block else [quote for quote in QUOTATION.findall(bare) if len(plain(quote).split()) > 2]
    rest = "" if is_block else QUOTATION.sub(" ", bare)
    attribution = cue("attributions").search(rest)
    kinds = _kinds(rest, quotes, attribution, sentence.endswith("?"))
    if not kinds or "invented" in markers:
        return kinds, "invented", None
    where = None
    if "you-said" in kinds or (quotes and not _points_elsewhere(markers)):
        places = [record.quotation(quote, "you-said" in kinds) for quote in quotes]
        if attribution and not quotes:
            places = [_remark_in(record, bare, rest[attribution.end() :])]
        if not all(places):
            return kinds, "not-found", None
        where = places[0]
        if "citation" not in kinds and not (quotes and "number" in kinds):
            return kinds, "found", where
    return kinds, next(iter(markers), "unmarked"), where


def claims(catalog: Catalog, reader: Reader, text: str) -> Claims:
    """The claims in a text, judged. Code makes none, and neither does a number in a question."""
    missing = [f"Only the first {_MOST_TEXT:,} characters were examined."] if len(text) > _MOST_TEXT else []
    prose = without_code(text[:_MOST_TEXT])
    # A full stop inside a quotation or a marker, or just before a marker, does not end the sentence.
    to_split = blanked(re.compile(rf"{QUOTATION.pattern}(?![ \t]+[A-Z])|(?<=[\"“„«])[^\"“”„«»\n]*\w"), prose, "x")
    for status in _MARKERS:
        marker = rf"[.!]?[\"”]?[ \t]*[\[(]\s*{any_of(phrases(status))}[^\[\]()\n]*[\])]"
        to_split = blanked(re.compile(marker, re.I), to_split, "x")
    record, judged = _Record(catalog, reader), []
    for start, masked in sentences(to_split):
        sentence = prose[start : start + len(masked)]
        is_block = prose[prose.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">")
        if record.lookups >= _MOST_LOOKUPS:
            missing.append(f"After {_MOST_LOOKUPS} look-ups, the rest of the text was not examined.")
            break
        kinds, status, where = _judged(record, sentence, is_block)
        if kinds and not (sentence.endswith("?") and kinds == ["number"]):
            shown = one_line(text[start : start + len(masked)], 400)
            judged.append(Claim(prose.count("\n", 0, start) + 1, shown, kinds, status, where))
    failed = [claim for claim in judged if claim.status in ("unmarked", "not-found")]
    return Claims(failed, [claim for claim in judged if claim not in failed], not failed, missing)
