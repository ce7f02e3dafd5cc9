"""Statements: each sentence and table row, with its line and what stands above it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile
from operator import attrgetter

from memtool.markdown.blocks import Block, blocks, without_fences
from memtool.markdown.sentences import sentences

TABLE_RULE = re.compile(r"\s*\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?\s*")
_LIST_MARKER = re.compile(r"\s*((?:[-*+]|\d+[.)]) (?:\[.\])?)")


@dataclass(frozen=True)
class PipeTable:
    start: int
    """The index of the line with its columns' labels."""
    columns: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Statement:
    text: str
    """Exactly as it stands, without its list marker."""
    line: int
    start: int
    """The index of its first line, and its position in the text."""
    block: Block
    """The paragraph, list item or heading that holds it, with the headings and lead-ins above that."""
    marker: str = ""
    """The list marker that its line begins with, and the checkbox after that."""
    table: PipeTable | None = None


def statements(text: str) -> list[Statement]:
    """The statements in the order of the text. Code holds none."""
    lines = without_fences(text).split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    holders = {n: block for block in blocks(text, False) for n in range(block.start, block.end)}

    def statement(words: str, start: int, table: PipeTable | None = None) -> Statement:
        line = bisect_right(starts, start) - 1
        # A bare marker, such as "1.", is in no block.
        block = holders.get(line) or Block("paragraph", line, line + 1, words)
        marker = _LIST_MARKER.match(lines[line])
        return Statement(words, line, start, block, marker[1] if marker else "", table)

    rows, prose = [], list(lines)
    for table in tables(lines):
        for n in range(table.start, table.start + 2 + len(table.rows)):
            prose[n] = " " * len(lines[n])
            if n > table.start + 1:
                rows.append(statement(lines[n].strip(), starts[n + 1] - 1 - len(lines[n].lstrip()), table))
    in_prose = [statement(sentence.text, sentence.start) for sentence in sentences("\n".join(prose))]
    return sorted(rows + in_prose, key=attrgetter("start"))


def cells_of(line: str) -> list[str]:
    """A row's cells as they are typed, with their escapes."""
    cells = re.findall(r"((?:\\.?|[^\\|])*)(?:\||$)", line.strip().removeprefix("|"))[:-1]
    return [cell.strip() for cell in cells]


def tables(lines: list[str]) -> Iterator[PipeTable]:
    """The pipe tables. markdown-it would read one as prose if its rule had a cell too few, which is soon typed."""
    tops = [n for n in range(len(lines) - 1) if "|" in lines[n] and "-" in lines[n + 1]]
    tops = [n for n in tops if TABLE_RULE.fullmatch(lines[n + 1])]
    for top, stop in zip(tops, [*tops[1:], len(lines)], strict=False):
        rows = takewhile(lambda line: "|" in line, lines[top + 2 : stop])
        yield PipeTable(top, cells_of(lines[top]), list(map(cells_of, rows)))
