"""What must be read together: a list with its lead-in, an item with its sub-items, a table with its header."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memtool.markdown.blocks import Block, blocks, leads_in, without_fences
from memtool.markdown.statements import tables

_NUMBERED = re.compile(r"\s*\d+[.)] ")


class Whole(NamedTuple):
    start: int
    body: int
    end: int
    """Indexes of its first line, of the line after its lead-in or header, and of the line after its last."""
    label: str
    """The lead-in, or the names of the columns."""


def wholes(text: str) -> list[Whole]:
    """The stretches of a text that must be read together. Where two overlap, the later holds."""
    lines, stretches = text.split("\n"), list[Whole]()
    for lead, run in _runs(blocks(text, False), lines):
        stretches += _of_run(lead, run, lines)
    if "|" in text:
        for table in tables(without_fences(text).split("\n")):
            body = table.start + 2
            stretches.append(Whole(table.start, body, body + len(table.rows), ", ".join(table.columns)))
    return stretches


def _runs(all_blocks: tuple[Block, ...], lines: list[str]) -> Iterator[tuple[Block | None, list[Block]]]:
    """Lists and code that follow one another, with the block before them."""
    lead, run = None, list[Block]()
    for block in all_blocks:
        if block.kind in ("item", "code") or (run and lines[block.start].startswith((" ", "\t"))):
            run.append(block)
            continue
        if run:
            yield lead, run
        lead, run = block, []
    if run:
        yield lead, run


def _of_run(lead: Block | None, run: list[Block], lines: list[str]) -> Iterator[Whole]:
    start, end = run[0].start, run[-1].end
    if lead and leads_in(lead):
        yield Whole(lead.start, lead.end, end, lead.text.rpartition("\n")[2].rpartition(". ")[2])
    elif _NUMBERED.match(lines[start]):
        yield Whole(lead.start, lead.end, end, "") if lead else Whole(start, start, end, "")
    else:
        # The bullets of a diary have nothing to do with one another.
        depths = [len(lines[block.start]) - len(lines[block.start].lstrip()) for block in run]
        tops = [n for n, block in enumerate(run) if block.kind == "item" and depths[n] <= depths[0]]
        for top, stop in zip(tops, [*tops[1:], len(run)], strict=False):
            if stop > top + 1:
                yield Whole(run[top].start, run[top].end, run[stop - 1].end, run[top].text)
