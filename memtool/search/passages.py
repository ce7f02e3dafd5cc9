"""Cutting a document into passages: a paragraph, a list item, a table's row, or one turn of a conversation."""

import re
from collections.abc import Iterator, Set
from functools import cache
from typing import NamedTuple

from memtool.markdown import blocks
from memtool.markdown.header import Field
from memtool.markdown.not_text import without_payloads
from memtool.markdown.properties import read_properties
from memtool.markdown.sentences import phrases
from memtool.markdown.wholes import wholes
from memtool.markdown.yamltext import strings
from memtool.search.dated_headings import days_under_headings
from memtool.search.terms import words
from memtool.search.traits import BY_AGENT, DATED, IN_DIARY, UNDER_HEADING, WORDS_ONLY, traits_of, unnamed_in
from memtool.store import logs
from memtool.store.documents import DATE_KEYS, KEYS, PERSON, Document
from memtool.text.excerpts import one_line
from memtool.text.names import page_name, slug

_LONGEST = 600
_SHORT = 120
_IN_PASSING = 300
_LONGEST_CONTEXT = 200
# A line that starts like this, or follows a finished sentence, is not the wrapped rest of the line above.
_STARTS_ANEW = re.compile(r"\s*(?:[-*+] |\d+[.)] |\||\*\*|[^\W\d][\w ]{0,24}: )")
_FINISHED = re.compile(r"[.!?…。！？][\"'”’)\]*]*\s*$")
_SENTENCE_END = re.compile(r"[.!?…][\"'”’)\]*]*\s+|[。！？]|\n")
_ITEM_OR_ROW = re.compile(r"[-*+] |\|")
_LABEL = re.compile(r"\*{0,2}(\w{2,12})\*{0,2}:")
_RULE = re.compile(r"[\s*_=|:-]*")
# HTML's comments, and Obsidian's.
_OPENING_COMMENTS = re.compile(r"(?s)(?:\s*+(?:<!--.*?-->|%%.*?%%))*+\s*")


class Passage(NamedTuple):
    line: int
    text: str
    context: str = ""
    """Words that belong to it but stand elsewhere: the title, its heading, its lead-in or its table's header."""
    whole: tuple[int, int, int] | None = None
    """The list or table that it is part of, as in `Whole`, by the lines of the body."""
    day: int = 0
    """The day of its turn or its heading. This and `traits` are kept in the file's entry."""
    traits: int = 0

    @property
    def last_line(self) -> int:
        return self.line + self.text.count("\n")

    @property
    def searched(self) -> str:
        return f"{self.context}\n{self.text}" if self.context else self.text


def passages(document: Document, written: int = 0) -> list[Passage]:
    """A document's passages, with their days and traits. `written` is the note's day, or that of its last change."""
    days = days_under_headings(document, written)
    diary = IN_DIARY if document.kind != "session" and document.is_named_by_day else 0
    return [
        passage._replace(
            context=_joined_context(passage.context, *unnamed_in(passage.text)),
            day=days.get(passage.last_line, passage.day),
            traits=passage.traits | diary | traits_of(passage.text) | (DATED if passage.last_line in days else 0),
        )
        for passage in _bare_passages(document)
    ]


def _bare_passages(document: Document) -> list[Passage]:
    """The passages without what only ranking needs."""
    if document.kind == "session":
        return list(_spoken_passages(document))
    if document.kind == "handoff":
        return list(_body_passages(document))
    pieces = [*_body_passages(document), *_header_passages(document)]
    labels = [document.header.text("title"), *document.tags, document.from_]
    if not pieces:
        pieces = [Passage(1, labels[0] or document.name)]
    # A name that memtool made from the text itself adds nothing, and is dropped with other repeats.
    context = _unsaid([document.name.replace(document.header.text("id"), ""), *labels], pieces[0])
    pieces[0] = pieces[0]._replace(context=_joined_context(*context, pieces[0].context))
    return pieces


def _joined_context(*parts: str) -> str:
    return ". ".join(dict.fromkeys(filter(None, parts)))


def _spoken_passages(log: Document) -> Iterator[Passage]:
    """The passages of a log. A bare question is no answer to itself, and becomes the context of its reply."""
    # An import writes the format, and then the conversation's title or its id.
    title, asked, turns = log.from_.partition(": ")[2], "", list(logs.turns(log))
    title = "" if re.fullmatch(r"\S*\d\S*", title) else title
    for turn, following in zip(turns, [*turns[1:], None], strict=False):
        if turn.who in logs.NOT_SPEECH:
            continue
        by_agent, text = is_agents(turn), without_payloads(turn.text)
        is_passing = by_agent and len(text) < _IN_PASSING and following is not None and following.who == logs.TOOL
        code = _fenced_lines(text, turn.line + 2)
        for piece in pieces_of(turn):
            is_bare_question = piece.text.endswith(("?", "？")) and not re.search(r"[.!]\s|[。！\n]", piece.text)
            if is_bare_question:
                continue
            answered = asked if by_agent else ""
            traits = BY_AGENT if by_agent else 0
            is_code = code.issuperset(range(piece.line, piece.last_line + 1))
            if (is_passing or is_code) and not answered:
                traits |= WORDS_ONLY
            yield Passage(piece.line, piece.text, _joined_context(title, answered), None, turn.time.toordinal(), traits)
            asked = ""
        if not by_agent:
            asked = turn.text[-_LONGEST_CONTEXT:]


def is_agents(turn: logs.Turn) -> bool:
    return turn.who not in (PERSON, logs.LISTENER)


def pieces_of(turn: logs.Turn) -> list[Passage]:
    """All of a turn, cut as for the index. That includes its questions, which the index leaves out."""
    return list(_cut(Passage(turn.line + 2, without_payloads(turn.text))))


def _fenced_lines(text: str, first: int) -> set[int]:
    """The lines inside fences, roughly: parsing a year of logs as markdown would treble the time of indexing."""
    fences = [n for n, line in enumerate(text.split("\n"), first) if line.lstrip().startswith("```")]
    return {n for start, end in zip(fences[::2], fences[1::2], strict=False) for n in range(start, end + 1)}


def _unsaid(labels: list[str], passage: Passage) -> list[str]:
    """The labels that add a word to a passage."""
    present = {*words(passage.searched), *slug(passage.text).split("-")}
    adding = []
    for label in sorted(labels, key=len, reverse=True):
        new = words(label)
        if not present.issuperset(new):
            adding.append(label[:_LONGEST_CONTEXT])
            present.update(new)
    return adding


def title_of(document: Document) -> str:
    """The stated title, else the first line, unless that only opens a section or embeds a file."""
    first = _first_line(document)
    # An outliner's page is named by its file.
    is_outline = first.startswith("- ") and not (document.header.text("id") or document.is_named_by_day)
    opening = "" if is_outline or first.startswith(("##", "![")) else one_line(first.lstrip("#"), 200)
    return stated_title(document) or opening or page_name(document.name)


def stated_title(document: Document) -> str:
    """The header's `title` or `name`, else the top-level heading that the text opens with. Empty without these."""
    first = _first_line(document)
    heading = one_line(first[2:], 200) if first.startswith("# ") else ""
    return document.header.text("title") or document.header.text("name") or heading


def _first_line(document: Document) -> str:
    """The first line with words that a reader sees."""
    top = _OPENING_COMMENTS.split(document.content, maxsplit=1)[-1].split("\n", 20)[:20]
    lines = (line for line in top if not line.startswith(("<<<<<<< ", ">>>>>>> ")))
    shown = (blocks.without_comments(line, keep_places=False) for line in lines)
    return next((line for line in shown if not _RULE.fullmatch(line)), "")


def subject_of(document: Document) -> str:
    """What all of a note is about, where a title or its name says so. A date or a number says nothing."""
    if title := stated_title(document):
        return title if re.search(r"[^\W\d]", title) else ""
    return "" if document.header.text("id") or re.search(r"\d", page_name(document.name)) else page_name(document.name)


def _header_passages(document: Document) -> Iterator[Passage]:
    """The passages of other programs' keys, which often are the content: an Obsidian note may have no more."""
    lines = [
        (field.start + 1, without_payloads(f"{field.key}: {', '.join(strings(field.value))}"))
        for field in (*document.header.fields, *read_properties(document.lines, document.header.body).fields)
        if strings(field.value) and not _is_bookkeeping(document, field)
    ]
    if lines:
        for piece in _cut(Passage(0, "\n".join(text.replace("\n", " ") for _, text in lines))):
            yield Passage(lines[piece.line][0], piece.text)


def _is_bookkeeping(document: Document, field: Field) -> bool:
    """Whether a field's value is served as provenance, or is a count of seconds. A `project::` is neither."""
    key = field.key.lower()
    is_read = key in KEYS and (key != "project" or bool(document.project))
    return is_read or (key in DATE_KEYS and document.header.text(key).isdecimal())


class ChatSpeaker(NamedTuple):
    label: str
    is_agent: bool


def chat_speaker(line: str) -> ChatSpeaker | None:
    """Who speaks from here on, if the line opens with a label such as `user:` or `assistant:`."""
    opening = _LABEL.match(line)
    return _chat_speakers().get(opening[1].lower()) if opening else None


@cache
def _chat_speakers() -> dict[str, ChatSpeaker]:
    people = {label: ChatSpeaker(label, False) for label in phrases("person_labels")}
    return people | {label: ChatSpeaker(label, True) for label in phrases("agent_labels")}


def _speakers(lines: list[str], code: set[int]) -> dict[int, bool]:
    """In a chat that was pasted into a note: each line that opens a turn, and whether that is an agent's."""
    turns = {n: speaker.is_agent for n, line in enumerate(lines) if n not in code and (speaker := chat_speaker(line))}
    return turns if len(set(turns.values())) == 2 else {}


def _body_passages(document: Document) -> Iterator[Passage]:
    offset = document.header.body
    lines = document.content.split("\n")
    for n in document.conflict_lines:
        if n >= offset:
            lines[n - offset] = ""
    text = "\n".join(lines)
    headings, code = {heading.start: heading.text for heading in blocks.headings(text)}, blocks.code_lines(text)
    speakers, subject = _speakers(lines, code), subject_of(document)
    part_of = {n: whole for whole in wholes(text) for n in range(whole.start, whole.end)}
    heading, by_agent, ends = "", False, {whole.end for whole in part_of.values()}
    # An agent's lists are long, and each is about one thing.
    apart = speakers.keys() or {n for n in range(1, len(lines)) if _stands_apart(lines[n - 1], lines[n])} - code
    if document.conflict_lines:
        # The two sides of a merge conflict are read together.
        apart = set()
    for start, end in _joined(_spans(lines, headings, code), lines, headings, apart, ends):
        for n in range(start, end):
            if n in speakers:
                heading, by_agent = "", speakers[n]
            heading = headings.get(n, heading)
        traits = (BY_AGENT if by_agent else 0) | (UNDER_HEADING if heading else 0)
        for piece in _cut(Passage(offset + start + 1, "\n".join(lines[start:end]).rstrip())):
            whole = part_of.get(piece.last_line - 1 - offset)
            parts = [subject, heading, whole.label if whole and whole.body <= start and not by_agent else ""]
            context = _joined_context(*(part[:_LONGEST_CONTEXT] for part in parts if part not in piece.text))
            yield Passage(piece.line, piece.text, context, whole and whole[:3], traits=traits)


def _stands_apart(above: str, line: str) -> bool:
    """Whether a line opens a paragraph, an item or a row, none of which is lent its neighbour's subject."""
    return not above.strip() or bool(_ITEM_OR_ROW.match(line))


def _spans(lines: list[str], headings: dict[int, str], code: set[int]) -> Iterator[list[int]]:
    """The start and end of each run of lines that are only wrapped."""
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


def _joined(
    spans: Iterator[list[int]], lines: list[str], headings: dict[int, str], apart: Set[int], ends: Set[int]
) -> list[list[int]]:
    """The spans, with a heading joined to what follows it, and scraps joined to each other."""
    joined: list[list[int]] = []
    size = 0
    for start, end in spans:
        length = sum(len(line) + 1 for line in lines[start:end])
        after_heading = bool(joined) and joined[-1][1] - 1 in headings
        is_scrap = bool(joined) and size + length <= _SHORT and start not in headings
        if after_heading or (is_scrap and start not in apart and joined[-1][1] not in ends):
            joined[-1][1] = end
            size += length
        else:
            joined.append([start, end])
            size = length
    return joined


def _cut(passage: Passage) -> Iterator[Passage]:
    """Long text in pieces of similar size, cut after a sentence where there is one."""
    text, line, at = passage.text, passage.line, 0
    while at < len(text):
        left = len(text) - at
        end = len(text)
        if left > _LONGEST:
            size = min(_LONGEST, left // 2 + _SHORT)
            stops = [stop.end() for stop in _SENTENCE_END.finditer(text, at + _SHORT, at + size)]
            end = stops[-1] if stops else text.rfind(" ", at + _SHORT, at + size) + 1 or at + size
        piece = text[at:end]
        if piece.strip():
            yield Passage(line + piece[: len(piece) - len(piece.lstrip())].count("\n"), piece.strip())
        line += piece.count("\n")
        at = end
