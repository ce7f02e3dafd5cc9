"""A passage is what matches. What is served is the unit that answers, of which it may be only a part."""

import re
from typing import NamedTuple

from memtool.markdown import blocks
from memtool.search.passages import Passage
from memtool.store import logs
from memtool.store.documents import PERSON, Document

_LONGEST = 2400
_SMALL_TABLE = 600
_CUT = "[…]"
_SPEAKER = re.compile(r"\*{0,2}([^\W\d][\w ,.()'-]{0,40}?)\*{0,2}:(?:\*\*|\s|$)")


class Unit(NamedTuple):
    line: int
    text: str


class Sought(NamedTuple):
    """What the question shows of the unit that it is after."""

    everything: bool = False
    section: bool = False
    reply: bool = False


def _clipped(text: str, most: int = _LONGEST) -> str:
    if len(text) <= most:
        return text
    stops = (text.rfind("\n", most // 2, most), text.rfind(" ", 0, most), most)
    return f"{text[: next(stop for stop in stops if stop > 0)].rstrip()}\n{_CUT}"


def _between(lines: list[str], start: int, end: int) -> str:
    return "\n".join(lines[start:end]).rstrip()


def of_note(document: Document, passage: Passage, wanted: Sought) -> Unit:
    offset, lines = document.header.body, document.content.split("\n")
    start = passage.line - 1 - offset
    end = start + passage.text.count("\n") + 1
    if start < 0 or document.conflict_lines or not document.content.strip() or not "".join(lines[start:end]):
        return Unit(passage.line, passage.text)
    if wanted.everything:
        first = next(n for n, line in enumerate(lines) if line.strip())
        return Unit(offset + first + 1, _clipped(_between(lines, first, len(lines))))
    spans = [_section(document.content, start, end, len(lines))] if wanted.section else []
    spans += [_with_reply(lines, start, end)] if wanted.reply else []
    for first, last in spans:
        if (first, last) != (start, end) and len(text := _between(lines, first, last)) <= _LONGEST:
            return Unit(offset + first + 1, text)
    if passage.whole is None:
        return Unit(passage.line, passage.text)
    first, body, last = passage.whole
    first, last = min(first, start), max(last, end)
    text, is_table = _between(lines, first, last), "|" in lines[body - 1] and "--" in lines[body - 1]
    if len(text) <= (_SMALL_TABLE if is_table and start >= body else _LONGEST):
        return Unit(offset + first + 1, text)
    if (start < body) if is_table else (passage.text in _clipped(text)):
        return Unit(offset + first + 1, _clipped(text))
    above = _clipped(_between(lines, first, min(body, start)), _SMALL_TABLE)
    return Unit(passage.line, "\n".join(filter(None, [above, "" if is_table else _CUT, passage.text])))


def _section(body: str, start: int, end: int, size: int) -> tuple[int, int]:
    """From the heading above to the next of its level."""
    headings = [each for each in blocks.headings(body) if not each.is_nested]
    own = next((each for each in reversed(headings) if each.start < end), None)
    if own is None:
        return start, end
    following = (each.start for each in headings if each.start >= end and each.level <= own.level)
    return min(own.start, start), next(following, size)


def _with_reply(lines: list[str], start: int, end: int) -> tuple[int, int]:
    """In a thread, up to the end of what the next speaker says. After a question, the next paragraph."""
    opened = [n for n in range(start, min(end + 40, len(lines))) if _SPEAKER.match(lines[n])]
    following = [n for n in opened if n >= end]
    if following and opened[0] < end:
        return start, following[1] if len(following) > 1 else _paragraph_end(lines, following[0])
    return start, _paragraph_end(lines, end) if lines[end - 1].rstrip(" *_").endswith("?") else end


def _paragraph_end(lines: list[str], start: int) -> int:
    ends = (n for n in range(start + 1, len(lines)) if not lines[n].strip() and lines[n - 1].strip()[-1:] not in ":*")
    return next(ends, len(lines))


def of_log(turns: list[logs.Turn], passage: Passage, wanted: Sought) -> Unit:
    """Another speaker's words never stand in a hit without their name."""
    own = logs.turn_at(turns, passage.line)
    following = [turn for turn in turns if turn.line > own.line and turn.who not in logs.NOT_SPEECH]
    is_whole = len(own.text) <= _LONGEST and (wanted.reply or wanted.everything or own.who != PERSON)
    unit = Unit(own.line + 2, own.text.strip()) if is_whole else Unit(passage.line, passage.text)
    if not (wanted.reply or wanted.everything) or own.who != PERSON:
        return unit
    # An agent says what it is about to do, works, and answers last.
    asked_again = next((n for n, turn in enumerate(following) if turn.who == PERSON), len(following))
    if not asked_again:
        return unit
    reply = following[asked_again - 1]
    return Unit(unit.line, f"{unit.text}\n\n{reply.who} replied: {_clipped(reply.text.strip(), _LONGEST // 2)}")
