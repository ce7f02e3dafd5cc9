"""What an update does to a note's text: the outdated words stay, struck, and the later ones follow with a citation."""

import re

from memtool.inbox.findings import outdated
from memtool.markdown.blocks import CODE_SPAN, blanked, blocks
from memtool.markdown.copies import copy_at
from memtool.readings.file import Fact, key_of_wording
from memtool.readings.statements import SourceStatement, without_unread
from memtool.search.terms import stems_in
from memtool.search.verbatim import find_quotation
from memtool.store.documents import Document

_UNBREAKABLE = re.compile(rf"{CODE_SPAN.pattern}|!?\[\[[^\]\n]*\]\]|!?\[[^\]\n]*\]\([^)\n]*\)|\w+://[^\s|]*[\w/]")
"""Marks that are put inside code, a link or an address would break it."""
_EMPHASIS = re.compile(r"(?<!\w)(\*\*?|__?|==)(?=\S).+?(?<=\S)\1(?!\w)")
_CELL = re.compile(r"(?:\\.|[^\\|])+")
_SENTENCE_END = ".!?…;,。！？ "


def _widened(text: str, start: int, end: int) -> tuple[int, int]:
    """A span of some markdown, grown until it cuts no markup in two."""
    for markup in _UNBREAKABLE.finditer(text):
        if markup.start() < end and start < markup.end():
            start, end = min(start, markup.start()), max(end, markup.end())
    for emphasis in _EMPHASIS.finditer(text):
        if (emphasis.start() < start < emphasis.end()) != (emphasis.start() < end < emphasis.end()):
            start, end = min(start, emphasis.start()), max(end, emphasis.end())
    return start, end


def as_written(quote: str, statement: SourceStatement) -> str:
    """A quotation as its statement spells it, with whole markup and without the sign that ends a sentence."""
    match = find_quotation(quote, statement.standing)
    if not match:
        raise outdated("the quoted words are no longer there")
    start, end = _widened(statement.standing, *match.span())
    return statement.standing[start:end].rstrip(_SENTENCE_END)


def _is_row(statement: SourceStatement) -> bool:
    return statement.above.endswith("|")


def answer_in(fact: Fact, statement: SourceStatement) -> str:
    """A fact's quotation. Of several cells of a row it is the one that gives the answer, or nothing."""
    quote = as_written(fact.quote, statement)
    cells = [cell.strip() for cell in _CELL.findall(quote) if cell.strip()] if _is_row(statement) else [quote]
    if len(cells) > 1:
        cells = [cell for cell in cells if find_quotation(cell, fact.says) or find_quotation(fact.says, cell)]
        cells = [cell for cell in cells if not find_quotation(cell, fact.matter)]
    return cells[0] if len(cells) == 1 else ""


def _words(text: str) -> set[str]:
    return set(key_of_wording(text).split())


def later_words(old: str, old_fact: Fact, new: str, new_fact: Fact) -> str:
    """What stands in for the words `old`, taken from the later quotation `new`. The reader's wording only selects.

    Words that are just the answer go in as they are. Others, such as "up to 100", make sense only as something that
    was said on a day, so they go in as a quotation.
    """
    if _words(new) <= _words(new_fact.says):
        return new
    answer = find_quotation(new_fact.says, new)
    if answer and _words(old) <= _words(old_fact.says):
        return new[slice(*_widened(new, *answer.span()))].rstrip(_SENTENCE_END)
    return new if any(shared_edges(old, new)) else f"“{new}”"


def _alike_at_start(mine: list[str], theirs: list[str]) -> int:
    return next((n for n, (one, other) in enumerate(zip(mine, theirs, strict=False)) if one != other), len(mine))


def shared_edges(old: str, new: str) -> tuple[int, int]:
    """How many words both open with, and how many both end with. Those are not outdated."""
    mine, theirs = old.casefold().split(), new.casefold().split()
    most = min(len(mine), len(theirs)) - 1
    first = min(_alike_at_start(mine, theirs), most)
    last = min(_alike_at_start(mine[::-1], theirs[::-1]), most - first)
    # One last word is mostly a unit, which the citation should not part from its number.
    last = last if last > 1 else 0
    shared = " ".join([*mine[:first], *mine[len(mine) - last :]])
    has_markup = any(pattern.search(text) for pattern in (_UNBREAKABLE, _EMPHASIS) for text in (old, new))
    return (first, last) if stems_in(shared) and not has_markup else (0, 0)


def _statement_span(note: Document, standing: str, earlier_on_line: list[str], line: int) -> tuple[int, int]:
    """Where a statement stands in the note's text, after those that come before it on its line."""
    text, end = without_unread(note.text), len("".join(note.lines[: line - 1]))
    start, line_end = end, end + len(note.lines[line - 1])
    for words in [*earlier_on_line, standing]:
        match = find_quotation(words, text[end:])
        if not match or end + match.start() >= line_end:
            raise outdated(f"those words cannot be told apart in {note.path}")
        start, end = end + match.start(), end + match.end()
    return start, end


def _require_prose(note: Document, statement: SourceStatement) -> None:
    at = statement.line - 1 - note.header.body
    block = next((block for block in blocks(note.body) if block.start <= at < block.end), None)
    is_indented = note.lines[statement.line - 1].startswith(("    ", "\t"))
    if block is None or (block.kind == "paragraph" and is_indented):
        raise outdated("that line may be code, which a citation would break")


def updated(
    note: Document, statements: list[SourceStatement], statement: SourceStatement, old: str, new: str, citation: str
) -> str:
    """The note's text, with the words `old` of one of its statements struck, and `new` after them."""
    _require_prose(note, statement)
    before = [other.standing for other in statements[: statements.index(statement)] if other.line == statement.line]
    first, last = _statement_span(note, statement.standing, before, statement.line)
    # An earlier update's struck words may open the statement.
    if not before:
        first = len("".join(note.lines[: statement.line - 1]))
    text, standing = note.text[first:last], without_unread(note.text)[first:last]
    match = find_quotation(old, standing)
    if not match or find_quotation(old, standing[match.end() :]):
        raise outdated(f"those words do not stand just once in that statement of {note.path}")
    if _is_row(statement) and not _CELL.fullmatch(match[0]):
        raise outdated("those words span several cells of a row")
    words, (opening, closing) = list(re.finditer(r"\S+", match[0])), shared_edges(old, new)
    start, end = match.start() + words[opening].start(), match.start() + words[-1 - closing].end()
    new = " ".join(new.split()[opening : len(new.split()) - closing])
    for copy in filter(None, (copy_at(text, start), copy_at(text, end - 1))):
        start, end = min(start, copy.start()), max(end, copy.end())
    if _is_row(statement):
        new = re.sub(r"(?<!\\)\|", r"\\|", new)
    struck = _struck(text[start:end])
    return f"{note.text[: first + start]}{struck} {new} {citation}{note.text[first + end :]}"


def _struck(text: str) -> str:
    """The text with `~~` around each stretch that is neither struck already nor a comment."""
    gaps = blanked(re.compile(r"(?s)~~.*?~~|<!--.*?-->"), text, "\0")
    for stretch in reversed(list(re.finditer(r"[^\s\0](?:[^\0]*[^\s\0])?", gaps))):
        text = f"{text[: stretch.start()]}~~{stretch[0]}~~{text[stretch.end() :]}"
    return text
