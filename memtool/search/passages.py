"""Cutting a document into passages: a paragraph, a few list items, or one turn of a conversation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtool.markdown import blocks
from memtool.markdown.yamltext import strings
from memtool.search.terms import words
from memtool.store import logs
from memtool.store.documents import KEYS, Document
from memtool.text.names import slug

_LONGEST = 600
_SHORT = 120
# A line that starts like this, or follows a finished sentence, is not the wrapped rest of the line above.
_STARTS_ANEW = re.compile(r"\s*(?:[-*+] |\d+[.)] |\||\*\*|[^\W\d][\w ]{0,24}: )")
_FINISHED = re.compile(r"[.!?…。！？][\"'”’)\]*]*\s*$")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]*]*\s+|[。！？]|\n")
_RULE = re.compile(r"[\s*_=|:-]*")


@dataclass(frozen=True)
class Passage:
    line: int
    text: str
    context: str = ""
    """Words that belong to it but stand elsewhere: its heading, the file's title and tags."""

    @property
    def searched(self) -> str:
        return f"{self.context}\n{self.text}" if self.context else self.text


def passages(document: Document) -> list[Passage]:
    if document.kind == "session":
        return list(_spoken_passages(document))
    if document.kind == "handoff":
        return list(_body_passages(document))
    found = [*_body_passages(document), *_header_passages(document)]
    labels = [document.header.text("title"), *document.tags, document.from_]
    if not found:
        found = [Passage(1, labels[0] or document.name)]
    # A name that memtool made from the text itself adds nothing, and is dropped with other repeats.
    context = _unsaid([document.name.replace(document.header.text("id"), ""), *labels], found[0])
    found[0] = Passage(found[0].line, found[0].text, ". ".join(filter(None, [*context, found[0].context])))
    return found


def _spoken_passages(log: Document) -> Iterator[Passage]:
    """A question that was once asked is no answer to itself, so passages of nothing but questions stay out."""
    for turn in logs.turns(log):
        if turn.who not in logs.NOT_SPEECH:
            for piece in _cut(Passage(turn.line + 2, turn.text)):
                if not piece.text.endswith(("?", "？")) or re.search(r"[.!]\s|[。！\n]", piece.text):
                    yield piece


def _unsaid(labels: list[str], passage: Passage) -> list[str]:
    said = {*words(passage.searched), *slug(passage.text).split("-")}
    kept = []
    for label in sorted(labels, key=len, reverse=True):
        if not said.issuperset(new := words(label)):
            kept.append(label[:200])
            said.update(new)
    return kept


def title_of(document: Document) -> str:
    """The header's title, else the first line, unless that only opens a section or embeds a file."""
    first = next((line for line in document.body.split("\n", 20)[:20] if not _RULE.fullmatch(line)), "")
    opening = "" if first.startswith(("##", "![")) else first.lstrip("#").strip()[:200]
    return document.header.text("title") or opening or document.name


def _header_passages(document: Document) -> Iterator[Passage]:
    """Other programs' keys often are the content: an Obsidian note may have nothing else."""
    lines = [
        (found.start + 1, f"{found.key}: {', '.join(strings(found.value))}")
        for found in document.header.fields
        if found.key.lower() not in KEYS and strings(found.value)
    ]
    if lines:
        for piece in _cut(Passage(0, "\n".join(text.replace("\n", " ") for _, text in lines))):
            yield Passage(lines[piece.line][0], piece.text)


def _body_passages(document: Document) -> Iterator[Passage]:
    offset = document.header.body
    lines = document.body.split("\n")
    for n in document.conflict_lines:
        if n >= offset:
            lines[n - offset] = ""
    text = "\n".join(lines)
    headings, code = {each.start: each.text for each in blocks.headings(text)}, blocks.code_lines(text)
    heading = ""
    for start, end in _joined(_spans(lines, headings, code), lines, headings):
        heading = next((headings[n][:200] for n in reversed(range(start, end)) if n in headings), heading)
        for n, piece in enumerate(_cut(Passage(offset + start + 1, "\n".join(lines[start:end]).rstrip()))):
            yield Passage(piece.line, piece.text, "" if start in headings and n == 0 else heading)


def _spans(lines: list[str], headings: dict[int, str], code: set[int]) -> Iterator[list[int]]:
    span: list[int] = []
    for n, line in enumerate(lines):
        if n not in code and _RULE.fullmatch(line):
            continue
        follows = bool(span) and span[1] == n and n not in headings
        if follows and (n in code or not (_STARTS_ANEW.match(line) or _FINISHED.search(lines[n - 1][-8:]))):
            span[1] = n + 1
            continue
        if span:
            yield span
        span = [n, n + 1]
    if span:
        yield span


def _joined(spans: Iterator[list[int]], lines: list[str], headings: dict[int, str]) -> list[list[int]]:
    """A heading stays with what follows it, and scraps stay together."""
    joined: list[list[int]] = []
    size = 0
    for start, end in spans:
        own = sum(len(line) + 1 for line in lines[start:end])
        after_heading = bool(joined) and joined[-1][1] - 1 in headings
        if after_heading or (joined and start not in headings and size + own <= _SHORT):
            joined[-1][1] = end
            size += own
        else:
            joined.append([start, end])
            size = own
    return joined


def _cut(passage: Passage) -> Iterator[Passage]:
    """Long text in pieces of similar size, cut after a sentence where there is one."""
    text, line, at = passage.text, passage.line, 0
    while at < len(text):
        left = len(text) - at
        end = len(text)
        if left > _LONGEST:
            size = min(_LONGEST, left // 2 + _SHORT)
            stops = [found.end() for found in _SENTENCE_END.finditer(text, at + _SHORT, at + size)]
            end = stops[-1] if stops else text.rfind(" ", at + _SHORT, at + size) + 1 or at + size
        piece = text[at:end]
        if piece.strip():
            yield Passage(line + piece[: len(piece) - len(piece.lstrip())].count("\n"), piece.strip())
        line += piece.count("\n")
        at = end
