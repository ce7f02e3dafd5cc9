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
    """In brackets any of its words will do; in running text only one that cannot mean anything else."""
    bracketed = rf"[\[(]\s*{any_of(phrases(status))}(?P<where>[^\[\]()]*)[\])]"
    return re.compile(rf"{bracketed}|{any_of(phrases(status + '_in_prose'))}", re.IGNORECASE)


class _Record:
    """What was said and written, as far as the reader may see. An agent's replies are no evidence."""

    def __init__(self, catalog: Catalog, reader: Reader) -> None:
        self.catalog, self.reader = catalog, reader
        self.lookups = 0
        self._read = cache(self._passages)

    def _passages(self, path: str) -> list[tuple[str, str, bool]]:
        """Each with its place, and whether these are the person's words."""
        entry = self.catalog.entries.get(path)
        if entry is None or entry.kind not in (*MEMORY_KINDS, "session", "charter", "text", "failure-mode"):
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
        is_own = entry.kind != "text" and entry.source in ("heard", "unknown") and is_persons(self.catalog, entry)
        return [(path, document.body, is_own)]

    def _near(self, text: str, only_persons: bool) -> Iterator[tuple[str, str]]:
        self.lookups += 1
        forms = [form for term in question_terms(text[:1000]) for form in term.forms]
        unsearched = [e.path for e in self.catalog.entries.values() if e.kind in ("charter", "failure-mode", "text")]
        for path in [*self.catalog.sharing_words(forms, _CANDIDATES), *unsearched]:
            yield from ((where, said) for where, said, is_own in self._read(path) if is_own or not only_persons)

    def quotation(self, quote: str, only_persons: bool) -> str | None:
        pieces = [piece for piece in re.split(r"\[?(?:…|\.\.\.)\]?", quote) if plain(piece).strip()]
        near = self._near(quote, only_persons)
        return next((where for where, said in near if all(find_quotation(piece, said) for piece in pieces)), None)

    def remark(self, reported: str) -> str | None:
        """Other words may do, but no other value and no turned meaning."""
        claim = Wording(reported)
        for where, said in self._near(reported, True) if claim.telling else ():
            parts = [sentence.text for sentence in sentences(said)]
            for text in [*(each for part in parts for each in _clauses(part)), *parts, *map(" ".join, pairwise(parts))]:
                own = Wording(text)
                is_covered = len(claim.frame & own.telling.keys()) >= _PARAPHRASE * len(claim.frame)
                same_values = not any(own.lacks(claim, sort) for sort in claim.values)
                if is_covered and same_values and bool(own.negations) == bool(claim.negations):
                    return where
        return None


def _clauses(sentence: str) -> list[str]:
    """A negation in one says nothing about another."""
    return re.split(rf"(?i)[,;]|{cue('contrasts').pattern}", sentence)


def _markers_in(sentence: str) -> tuple[dict[Status, re.Match[str]], str]:
    """The weightiest first; and the sentence without them."""
    found = {status: marker for status in _MARKERS if (marker := _marker(status).search(sentence))}
    for status in found:
        sentence = _marker(status).sub(lambda marker: " " if marker["where"] is not None else marker[0], sentence)
    return found, sentence


def _points_elsewhere(markers: dict[Status, re.Match[str]]) -> bool:
    return "measured" in markers or any((marker["where"] or "").strip(" :") for marker in markers.values())


def _kinds(rest: str, quotes: list[str], attribution: re.Match[str] | None, is_a_question: bool) -> list[str]:
    """`rest` is the sentence without its quotations."""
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
    found, bare = _markers_in(sentence)
    quotes = [bare] if is_block else [quote for quote in QUOTATION.findall(bare) if len(plain(quote).split()) > 2]
    rest = "" if is_block else QUOTATION.sub(" ", bare)
    attribution = cue("attributions").search(rest)
    named = _kinds(rest, quotes, attribution, sentence.endswith("?"))
    if not named or "invented" in found:
        return named, "invented", None
    where = None
    if "you-said" in named or (quotes and not _points_elsewhere(found)):
        places = [record.quotation(quote, "you-said" in named) for quote in quotes]
        if attribution and not quotes:
            places = [_remark_in(record, bare, rest[attribution.end() :])]
        if not all(places):
            return named, "not-found", None
        where = places[0]
        if "citation" not in named and not (quotes and "number" in named):
            return named, "found", where
    return named, next(iter(found), "unmarked"), where


def claims(catalog: Catalog, reader: Reader, text: str) -> Claims:
    """Code makes no claims, and neither does a question."""
    missing = [f"Only the first {_MOST_TEXT:,} characters were examined."] if len(text) > _MOST_TEXT else []
    prose = without_code(text[:_MOST_TEXT])
    # A full stop inside a quotation or a marker, or just before a marker, does not end the sentence.
    whole = blanked(re.compile(rf"{QUOTATION.pattern}(?![ \t]+[A-Z])|(?<=[\"“„«])[^\"“”„«»\n]*\w"), prose, "x")
    for status in _MARKERS:
        marker = rf"[.!]?[\"”]?[ \t]*[\[(]\s*{any_of(phrases(status))}[^\[\]()\n]*[\])]"
        whole = blanked(re.compile(marker, re.I), whole, "x")
    record, found = _Record(catalog, reader), []
    for start, masked in sentences(whole):
        sentence = prose[start : start + len(masked)]
        is_block = prose[prose.rfind("\n", 0, start) + 1 : start].lstrip().startswith(">")
        if record.lookups >= _MOST_LOOKUPS:
            missing.append(f"After {_MOST_LOOKUPS} look-ups, the rest of the text was not examined.")
            break
        kinds, status, where = _judged(record, sentence, is_block)
        if kinds and not (sentence.endswith("?") and kinds == ["number"]):
            shown = one_line(text[start : start + len(masked)], 400)
            found.append(Claim(prose.count("\n", 0, start) + 1, shown, kinds, status, where))
    failed = [claim for claim in found if claim.status in ("unmarked", "not-found")]
    return Claims(failed, [claim for claim in found if claim not in failed], not failed, missing)
