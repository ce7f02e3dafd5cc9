"""A passage is what matches. What is served is the unit that answers, of which it may be only a part."""

import re
from typing import NamedTuple, TypeAlias

from memtool.markdown import blocks
from memtool.markdown.not_text import without_payloads
from memtool.search.passages import Passage, pieces_of
from memtool.store.documents import Document
from memtool.store.logs import Turn

LONGEST = 2400
SHORT = 600
_CUT = "[…]"
SPEAKER = re.compile(r"\*{0,2}([^\W\d][\w ,.()'-]{0,40}?)\*{0,2}:(?:\*\*|\s|$)")


Place: TypeAlias = tuple[int, int]
"""A line and a column."""


class Unit(NamedTuple):
    line: int
    text: str
    lead: "Unit | None" = None
    """The lead-in or the header of a list or table that is too long to be served whole."""

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def with_lead(self) -> str:
        if not self.lead:
            return self.text
        is_table = _is_rule_of_table(self.lead.text.rpartition("\n")[2])
        return "\n".join([self.lead.text, self.text] if is_table else [self.lead.text, _CUT, self.text])

    def holds(self, part: "Unit") -> bool:
        return self.line <= part.line <= self.last_line and part.text in self.text

    def overlaps(self, other: "Unit") -> bool:
        return self.line <= other.last_line and other.line <= self.last_line


class Sought(NamedTuple):
    """What the question shows of the unit that it is after."""

    everything: bool = False
    section: bool = False
    reply: bool = False


def clipped(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    stops = (text.rfind("\n", most // 2, most), text.rfind(" ", 0, most), most)
    return f"{text[: next(stop for stop in stops if stop > 0)].rstrip()}\n{_CUT}"


def _between(lines: list[str], start: int, end: int) -> str:
    return "\n".join(lines[start:end]).rstrip()


def of_note(document: Document, passage: Passage, wanted: Sought, longest: int) -> Unit:
    """The list, table, section or exchange around a passage, in about `longest` characters at most."""
    offset, lines = document.header.body, document.content.split("\n")
    start = passage.line - 1 - offset
    end = start + passage.text.count("\n") + 1
    if start < 0 or document.conflict_lines or not document.content.strip() or not "".join(lines[start:end]):
        return Unit(passage.line, passage.text)
    if wanted.everything:
        first = next(n for n, line in enumerate(lines) if line.strip())
        return Unit(offset + first + 1, clipped(_between(lines, first, len(lines)), longest))
    spans = [_section(document.content, start, end, len(lines))] if wanted.section else []
    if wanted.reply:
        spans.append(_with_reply(lines, start, end))
    for first, last in spans:
        text = _between(lines, first, last)
        if (first, last) != (start, end) and len(text) <= longest:
            return Unit(offset + first + 1, text)
    if passage.whole is None:
        return Unit(passage.line, passage.text)
    first, body, last = passage.whole
    first, last = min(first, start), max(last, end)
    text, is_table = _between(lines, first, last), _is_rule_of_table(lines[body - 1])
    if len(text) <= (SHORT if is_table and start >= body else longest):
        return Unit(offset + first + 1, text)
    is_at_the_top = start < body if is_table else passage.text in clipped(text, longest)
    if is_at_the_top:
        return Unit(offset + first + 1, clipped(text, longest))
    above = clipped(_between(lines, first, min(body, start)), SHORT)
    return Unit(passage.line, passage.text, Unit(offset + first + 1, above) if above else None)


def of_turn(turn: Turn, passage: Passage, longest: int) -> Unit:
    """All of a logged turn, unless that is too long."""
    pieces = pieces_of(turn)
    if len(pieces) == 1 or len(turn.text) > longest:
        return Unit(passage.line, passage.text)
    return Unit(pieces[0].line, without_payloads(turn.text).strip())


def _is_rule_of_table(line: str) -> bool:
    return "|" in line and "--" in line


def _section(body: str, start: int, end: int, size: int) -> tuple[int, int]:
    """The lines from the heading above to the next of its level."""
    headings = [heading for heading in blocks.headings(body) if not heading.is_nested]
    above = next((heading for heading in reversed(headings) if heading.start < end), None)
    if above is None:
        return start, end
    following = (heading.start for heading in headings if heading.start >= end and heading.level <= above.level)
    return min(above.start, start), next(following, size)


def _with_reply(lines: list[str], start: int, end: int) -> tuple[int, int]:
    """The lines with their reply: what the next speaker says in a thread, else the paragraph after a question."""
    opened = [n for n in range(start, min(end + 40, len(lines))) if SPEAKER.match(lines[n])]
    following = [n for n in opened if n >= end]
    if following and opened[0] < end:
        return start, following[1] if len(following) > 1 else _paragraph_end(lines, following[0])
    return start, _paragraph_end(lines, end) if lines[end - 1].rstrip(" *_").endswith("?") else end


def _paragraph_end(lines: list[str], start: int) -> int:
    ends = (n for n in range(start + 1, len(lines)) if not lines[n].strip() and lines[n - 1].strip()[-1:] not in ":*")
    return next(ends, len(lines))
