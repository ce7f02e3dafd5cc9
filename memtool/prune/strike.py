"""What an update does to a line. The old words stay, struck, unless one number is plainly all that has changed."""

import re

from memtool.inbox.findings import outdated
from memtool.markdown.blocks import blocks, without_fences
from memtool.markdown.sentences import cue
from memtool.markdown.statements import tables
from memtool.search import traits
from memtool.search.compare import Wording
from memtool.search.links import CITATION
from memtool.search.passages import bare_passages
from memtool.search.terms import words
from memtool.store.documents import Document
from memtool.text.excerpts import one_line

_NUMBER = re.compile(r"(?<!\S)[$€£¥]?\d+(?:[.,:]\d+)*%?(?=[.,;!]?(?:\s|$))")
_CELL = re.compile(r"(?:\\.|[^\\|])+")
_BETWEEN_WORDS = rf"(?:[\s>]|~~[^~]*~~|{CITATION.pattern})+"
_SENTENCE_END = re.compile(r"[.!?…](?=\s|$)")


def lines_saying(document: Document, said: str) -> list[int]:
    """The line of each statement that has exactly these words."""
    from memtool.search.assertions import statements_in

    first = said.split()[0]
    found = (each for passage in bare_passages(document) if first in passage.text for each in statements_in(passage))
    return [each.line for each in found if one_line(each.text) == one_line(said)]


def span_of(document: Document, said: str, line: int) -> tuple[int, int]:
    """Its place in the file's text."""
    pattern = re.compile(_BETWEEN_WORDS.join(re.escape(word) for word in said.split() if word != ">"))
    start = len("".join(document.lines[: line - 1]))
    for found in pattern.finditer(document.text, start):
        if (
            found.start() < start + len(document.lines[line - 1])
            and not document.text.count("~~", start, found.start()) % 2
        ):
            return found.span()
    raise outdated(f"{document.path} no longer says that")


def _with_other_number(old: str, new: str) -> str | None:
    """Both must go on alike after the number: 100 a minute is not 5 a second, and "up by 50" is not 50."""
    mine = list(_NUMBER.finditer(old))
    theirs = [found for found in _NUMBER.finditer(new) if found[0] not in (each[0] for each in mine)]
    if len(mine) != 1 or len(theirs) != 1 or Wording(old).is_event or Wording(new).negations:
        return None
    (before,), (after,) = mine, theirs
    forms = [re.sub(r"\d+", "0", each[0]) for each in (before, after)]
    tails = [words(cue("changes").sub("", each.string[each.end() :])) for each in (before, after)]
    leads = ["".join(words(each.string[: each.start()])[-1:]) for each in (before, after)]
    is_led_alike = leads[0] == leads[1] or cue("before_a_value").fullmatch(leads[1])
    if forms[0] != forms[1] or tails[0] != tails[1] or not is_led_alike or Wording(old).lacks(Wording(new), "date"):
        return None
    return old[: before.start()] + after[0] + old[before.end() :]


def _struck(text: str) -> str:
    return f"~~{text.replace('~~', '')}~~"


def _in_row(row: str, new: str, added: str) -> str:
    """The first cell says what the row is about, and stays. A new number outdates only cells that hold one."""
    cells = [found for found in _CELL.finditer(row) if found[0].strip() and not found[0].strip().startswith("<!--")]
    cells = cells[1:] or cells
    cells = [found for found in cells if _NUMBER.search(new) and re.search(r"\d", found[0])] or cells
    for found in reversed(cells):
        own, tail = found[0].strip(), " " + re.sub(r"(?<!\\)\|", r"\\|", added) if found is cells[-1] else ""
        row = row[: found.start()] + found[0].replace(own, _struck(own) + tail, 1) + row[found.end() :]
    return row


def updated(note: Document, said: str, line: int, new: str, source: str, is_worded: bool) -> tuple[int, int, str]:
    """A span of the note's text, and what takes its place. `is_worded`: `new` was written for this place."""
    text, (start, end), at = note.text, span_of(note, said, line), line - 1 - note.header.body
    # A ledger would count a purchase twice if it were copied.
    is_purchase = Wording(new).is_event and traits.traits_of(new) & traits.MONEY
    added = source if is_purchase else f"{new} {source}"
    if any(0 <= at - each.start - 2 < len(each.rows) for each in tables(without_fences(note.body).split("\n"))):
        start, row = len("".join(note.lines[: line - 1])), note.lines[line - 1].rstrip("\r\n")
        return start, start + len(row), _in_row(row, new, added)
    block = next((each for each in blocks(note.body) if each.start <= at < each.end), None)
    if block is None or (block.kind == "paragraph" and note.lines[line - 1].startswith(("    ", "\t"))):
        raise outdated("that line may be code, which a citation would break")
    # A sentence that is wrapped before a capital looks like two.
    last = len("".join(note.lines[: note.header.body + block.end]))
    if not re.search(r"[.!?…:]\W*$", text[start:end]) and (stop := _SENTENCE_END.search(text, end, last)):
        end = stop.end()
    changed = None if is_worded else _with_other_number(text[start:end], new)
    return start, end, f"{changed} {source}" if changed else f"{_struck(text[start:end])} {added}"
