"""What there is to read in a source: its statements, without what is struck, commented out, pasted or taken back."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby

from memtool.hosts.own_words import own_words
from memtool.markdown.blocks import blanked, without_comments
from memtool.markdown.copies import COPY
from memtool.markdown.not_text import without_payloads
from memtool.markdown.statements import Statement, statements
from memtool.readings.file import digest_of
from memtool.readings.long_tables import row_text, sample_of
from memtool.readings.refusals import refusals_in
from memtool.search.dated_headings import days_under_headings
from memtool.search.entry import Entry
from memtool.search.passages import chat_speaker
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS, PERSON, Document
from memtool.text.remarks import PROGRAM

_LONGEST_TURN = 2000
_STRUCK = re.compile(r"(?<!`)~~[^\s~](?:[^~]|~(?!~))*~~|(?is:<(s|del|strike)>.*?</\1>)")
# Obsidian writes the person's own callouts as quotations.
_QUOTED = re.compile(r"(?m)(?P<callout>^ {0,3}> ?\[!.*(?:\n {0,3}>.*)*)|^ {0,3}>.*")
_OBSIDIAN_COMMENT = re.compile(r"(?s)(?<!\S)%%.*?%%")


@dataclass(frozen=True)
class SourceStatement:
    text: str
    """As it stands in the source."""
    standing: str
    """The same on one line, without what is struck. A model reads this, and a quotation must stand in it."""
    line: int
    above: str
    """Its headings, its lead-ins and its table's header."""
    block: int
    """The line on which its paragraph or list item begins."""
    day: int = 0
    """That of its turn, its heading or its note. 0 where it has none."""
    has_own_day: bool = False
    """Whether it tells of one day, as a diary or a conversation does. What a standing note says is meant to last."""
    turn: logs.Turn | None = field(default=None, compare=False)
    agent: str = ""
    """Who said it, where that was not the person: in a log, or in a chat that was pasted into a note."""
    is_heading: bool = False
    columns: tuple[str, ...] = field(default=(), compare=False)
    """For a table's row: the labels of its columns."""
    in_long_table: bool = False
    """For a row of a long list of dated numbers. A model reads only its header, and code the rows."""
    sample: tuple[str, ...] = field(default=(), compare=False)
    """For the header of such a table: rows that show how it is written."""
    digest: str = ""

    @property
    def copies(self) -> list[re.Match[str]]:
        """The later words that updates have put into it, each with its citation."""
        return list(COPY.finditer(self.text)) if "~~" in self.text else []

    @property
    def leads_to(self) -> str:
        """The `above` of a statement that directly follows it."""
        return " > ".join(filter(None, [self.above, self.standing if self.is_heading else ""]))


def is_source(entry: Entry) -> bool:
    """Whether a file has something to read. Fiction and the runs of programs have not."""
    if entry.kind == "session":
        return bool(entry.passages) and not entry.facts.get("is_programs")
    return entry.kind in MEMORY_KINDS and entry.source != "invented" and entry.tokens > 0


def statements_of(document: Document, written: int, whole: bool = False) -> list[SourceStatement]:
    """A source's statements in their order. `written` is a note's day, or that of its last change.

    A model is given only the beginning of a long turn; `whole` gives the rest too.
    """
    seen, result = Counter[str](), []
    unnamed = _of_log(document, whole) if document.kind == "session" else _of_note(document, written)
    for statement in unnamed:
        name = digest_of(statement.turn.event if statement.turn else "", statement.above, statement.standing)
        seen[name] += 1
        result.append(replace(statement, digest=digest_of(name, str(seen[name]))))
    return result


def _of_note(document: Document, written: int) -> Iterator[SourceStatement]:
    lines = document.content.split("\n")
    for conflict in document.conflict_lines:
        if conflict >= document.header.body:
            lines[conflict - document.header.body] = ""
    days, own_day = days_under_headings(document, written), document.date.toordinal() if document.date else 0
    speakers = {line: speaker for line, text in enumerate(lines) if (speaker := chat_speaker(text))}
    openings = list(speakers) if len({speaker.is_agent for speaker in speakers.values()}) == 2 else []
    for statement in _cut("\n".join(lines)):
        opened = bisect_right(openings, statement.line)
        speaker = speakers[openings[opened - 1]] if opened else None
        line = document.header.body + statement.line + 1
        yield replace(
            statement,
            line=line,
            day=days.get(line, own_day),
            has_own_day=line in days or document.is_named_by_day or speaker is not None,
            agent=speaker.label if speaker and speaker.is_agent else "",
        )


def _of_log(log: Document, whole: bool) -> Iterator[SourceStatement]:
    """The person's turns, and the agent's last reply to each, up to the first turn that was altered afterwards."""
    broken = logs.first_broken(log)
    turns = list(logs.turns(log))
    speech, refusals = [turn for turn in turns if turn.who not in logs.NOT_SPEECH], refusals_in(turns)
    answers_person = False
    for who, run in groupby((turn for turn in speech if not broken or turn.line < broken), lambda turn: turn.who):
        if who in (PERSON, PROGRAM):
            answers_person = who == PERSON
        if not answers_person:
            continue
        in_a_row = list(run)
        turns_read = in_a_row if who == PERSON else in_a_row[-1:]
        for turn in turns_read:
            for statement in _of_turn(turn.text, who == PERSON, whole and who == PERSON):
                first = turn.line + 2
                yield replace(
                    statement,
                    above=" > ".join(filter(None, [refusals.get(turn.number), statement.above])),
                    line=first + statement.line,
                    block=first + statement.block,
                    day=turn.time.toordinal(),
                    has_own_day=True,
                    turn=turn,
                    agent="" if who == PERSON else who,
                )


@lru_cache(maxsize=4096)
def _of_turn(text: str, is_persons: bool, whole: bool) -> list[SourceStatement]:
    """The statements of a turn. They are cached, since a log is cut anew whenever it grows by one."""
    taken, size = list[SourceStatement](), 0
    for statement in _cut(without_payloads(own_words(text) if is_persons else text)):
        if not statement.in_long_table:
            size += len(statement.standing)
        if size > _LONGEST_TURN and taken and not whole:
            break
        taken.append(statement)
    return taken


def without_unread(text: str) -> str:
    """Some markdown with spaces in the place of its comments and of what is struck."""
    return blanked(_STRUCK, blanked(_OBSIDIAN_COMMENT, without_comments(text)))


def _cut(text: str) -> Iterator[SourceStatement]:
    """The statements of some markdown, with lines counted from 0."""
    visible = blanked(_OBSIDIAN_COMMENT, without_comments(text))
    visible = _QUOTED.sub(lambda quoted: quoted["callout"] or " " * len(quoted[0]), visible)
    # Letters in the place of what is struck keep its line a list item or a row, and its sentence whole.
    standing = blanked(_STRUCK, visible, "\0")
    parts, samples = statements(standing.replace("\0", "x")), dict[int, tuple[str, ...]]()
    for part in parts:
        span = slice(part.start, part.start + len(part.text))
        words = " ".join(standing[span].replace("\0", " ").split())
        is_heading, table = part.block.kind == "heading", part.table
        if table and table.start not in samples:
            samples[table.start] = sample_of(table)
            if samples[table.start]:
                header, above = row_text(table.columns), _above(replace(part, table=None))
                yield SourceStatement(header, header, table.start, above, table.start, sample=samples[table.start])
        # A heading may be the one place that names a note's subject, but a date names none.
        if re.search(r"[^\W\d]" if is_heading else r"\w", words):
            shown = re.sub(r"(?<=\S) {3,}", " ", visible[span]) if visible[span] != text[span] else text[span]
            statement = SourceStatement(shown, words, part.line, _above(part), part.block.start, is_heading=is_heading)
            if table:
                statement = replace(statement, columns=tuple(table.columns), in_long_table=bool(samples[table.start]))
            yield statement


def _above(statement: Statement) -> str:
    columns = [row_text(statement.table.columns)] if statement.table else []
    parts = (*statement.block.headings, *statement.block.lead_ins, *columns)
    # What is struck has become a run of x.
    return " > ".join(" ".join(re.sub("x{5,}", " ", part).split()) for part in parts)
