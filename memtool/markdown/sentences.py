"""Sentences, quotations, and the cues that each language's file lists."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from memtool.markdown.blocks import without_fences
from memtool.text.language import languages

QUOTATION = re.compile(r'["“„«]([^"“”„«»]{1,2000})["”“»]')

_MARKER = re.compile(r"[ \t>]*(?:(?:[-*+]|\d{1,3}[.)]|#{1,6})[ \t]+(?:\[.\] )?)?")
_END = re.compile(r"[.!?…]+[\"'”’“)\]*]*(?=\s|$)|[。！？]|\n")


class Sentence(NamedTuple):
    start: int
    text: str


def phrases(key: str) -> list[str]:
    """The phrases that all languages list under a cue."""
    listed = (phrase for language in languages() for phrase in language.data["cues"].get(key, "").split(","))
    return list(dict.fromkeys(filter(None, (" ".join(phrase.split()) for phrase in listed))))


def any_of(listed: Iterable[str]) -> str:
    """A pattern for whole phrases, the longest first. A `*` stands for the rest of a word."""
    escaped = (re.escape(phrase) for phrase in sorted(listed, key=len, reverse=True))
    loose = (phrase.replace(r"\ ", r"\s+").replace("'", "['’]").replace(r"\*", r"\w*") for phrase in escaped)
    return rf"(?<!\w)(?:{'|'.join(loose) or '(?!)'})(?!\w)"


@cache
def cue(key: str) -> re.Pattern[str]:
    return re.compile(any_of(phrases(key)), re.IGNORECASE)


def sentences(text: str) -> Iterator[Sentence]:
    """Each sentence exactly as it stands in `text`, without its list marker. Code blocks hold none."""
    prose, start = without_fences(text), 0
    for end in [*_END.finditer(prose), None]:
        if end and not _ends(prose, start, end):
            continue
        stop = end.end() if end else len(prose)
        marker = _MARKER.match(prose, start, stop)
        piece = prose[marker.end() if marker else start : stop]
        if re.search(r"\w", piece):
            yield Sentence(stop - len(piece.lstrip()), piece.strip())
        start = stop


def _ends(text: str, start: int, end: re.Match[str]) -> bool:
    """Whether the sentence that began at `start` really ends at this mark or line end."""
    after = text[end.end() : end.end() + 24]
    if end[0] == "\n":
        line = text[text.rfind("\n", 0, end.start()) + 1 : end.start()]
        is_wrapped = len(line) > 60 and after[:1].islower() and not line.startswith(("#", "|"))
        return not is_wrapped
    if end[0] != "." or after[:1] in ("", "\n"):
        return not after.lstrip(" ")[:1].islower() or end[0][-1] in ".!?"
    before = text[max(start, end.start() - 12) : end.start()]
    word = re.split(r"[^\w.]", before)[-1]
    is_ordinal = word.isdecimal() and (before.strip() == word or _month().match(after.lstrip()))
    is_date = re.fullmatch(r"\d\d?\.\d\d?", word) and after.lstrip()[:1].islower()
    is_initial = len(word) == 1 and word.isupper()
    return not (is_ordinal or is_date or is_initial or cue("abbreviations").fullmatch(word))


@cache
def _month() -> re.Pattern[str]:
    months = (names for language in languages() for names in language.data["dates"]["months"])
    return re.compile(any_of(" ".join(months).split()), re.IGNORECASE)
