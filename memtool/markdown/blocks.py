"""The one reader of markdown's structure: headings, paragraphs, list items and code, each with its lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from markdown_it.token import Token

CODE_SPAN = re.compile(r"(?<!`)(?P<ticks>`++)(?P<code>[^\n]+?)(?<!`)(?P=ticks)(?!`)")

# Most notes have no markup, and the parser costs more than all the rest of indexing them.
_MARKUP = re.compile(r"(?m)^(?:[^\S\n]|[-*+_=#>`~]|\d+[.)])")
_HEADING = re.compile(r"(?m)(?<![^\s>])#{1,6}(?!\S)|^[ \t\xa0>]*(?:=+|-+)\s*?$")
_PARAGRAPH = re.compile(r"(?m)(?:^.+\n?)+")
# One that is never closed must not swallow the text up to the end of the next.
_COMMENT = re.compile(r"(?s)<!--(?:(?!<!--).)*?-->")
_LEADS_IN = re.compile(r":[*_]*$")


@dataclass(frozen=True, slots=True)
class Block:
    kind: Literal["heading", "paragraph", "item", "code"]
    """An item is the first paragraph of a list item. Only a fence makes code, since people indent prose too."""
    start: int
    end: int
    """Indexes of its first line, and of the line after its last."""
    text: str
    """Without the markers of headings, lists and quotations, and without fences."""
    headings: tuple[str, ...] = ()
    """Those that it stands under, the outermost first."""
    lead_ins: tuple[str, ...] = ()
    """The items that it is nested in, and each "Never:" that introduces one of its lists, or itself."""
    level: int = 0
    is_nested: bool = False
    """A heading inside a list or a quotation opens no section."""
    language: str = ""
    is_closed: bool = True
    is_indented: bool = False
    """Other readers take it for code."""


@lru_cache(maxsize=8)
def blocks(text: str, only_closed: bool = False) -> tuple[Block, ...]:
    """The text's blocks, by the lines of `text.split("\\n")`. With `only_closed`, an unclosed fence is text."""
    # Text that was pasted from a web page has no-break spaces after its markers.
    text = text.replace("\r", " ").replace("\xa0", " ")
    if _MARKUP.search(text):
        from memtool.markdown.as_typed import PARSER

        return tuple(_under_headings(_leaves(PARSER.parse(text + "\n", {"only_closed": only_closed}))))
    paragraphs, line, position = [], 0, 0
    for paragraph in _PARAGRAPH.finditer(text):
        line, position = line + text.count("\n", position, paragraph.start()), paragraph.start()
        words = paragraph[0].strip()
        paragraphs.append(Block("paragraph", line, line + words.count("\n") + 1, words))
    return tuple(paragraphs)


def leads_in(block: Block) -> bool:
    """Whether it is a paragraph that ends in a colon."""
    return block.kind == "paragraph" and bool(_LEADS_IN.search(block.text[-8:]))


def _leaves(tokens: "list[Token]") -> Iterator[Block]:
    """The blocks that hold text, each with its lead-ins."""
    lead_ins: list[tuple[str, ...]] = [()]
    """For the text as a whole, and for each list and item that is open."""
    introduction: tuple[str, ...] = ()
    for n, token in enumerate(tokens):
        if token.type in ("bullet_list_open", "ordered_list_open", "list_item_open"):
            lead_ins.append(lead_ins[-1] + introduction)
            introduction = ()
        elif token.type in ("bullet_list_close", "ordered_list_close", "list_item_close"):
            lead_ins.pop()
            introduction = ()
        elif block := _leaf(tokens, n):
            yield replace(block, lead_ins=lead_ins[-1] + (introduction if block.kind == "code" else ()))
            introduction = ()
            if block.kind != "code" and tokens[n - 1].type == "list_item_open":
                lead_ins[-1] += (block.text,)
            elif leads_in(block):
                introduction = (block.text,)


def _leaf(tokens: "list[Token]", n: int) -> Block | None:
    token = tokens[n]
    start, end = token.map or (0, 0)
    if token.type == "heading_open":
        return Block("heading", start, end, tokens[n + 1].content, level=int(token.tag[1]), is_nested=token.level > 0)
    if token.type == "paragraph_open":
        kind: Literal["item", "paragraph"] = "item" if tokens[n - 1].type == "list_item_open" else "paragraph"
        return Block(kind, start, end, tokens[n + 1].content)
    if token.type == "code_block":
        return Block("paragraph", start, end, token.content.strip(), is_indented=True)
    if token.type == "fence":
        return Block("code", start, end, token.content, language=token.info.strip(), is_closed=token.meta["is_closed"])
    return None


def _under_headings(leaves: Iterator[Block]) -> Iterator[Block]:
    above: list[Block] = []
    for block in leaves:
        opens = block.level and not block.is_nested
        if opens:
            above = [heading for heading in above if heading.level < block.level]
        yield replace(block, headings=tuple(heading.text for heading in above))
        if opens:
            above.append(block)


def headings(text: str, only_closed: bool = False) -> list[Block]:
    if not _HEADING.search(text):
        return []
    return [block for block in blocks(text, only_closed) if block.kind == "heading"]


def fences(text: str) -> list[Block]:
    if "```" not in text and "~~~" not in text:
        return []
    return [block for block in blocks(text, False) if block.kind == "code"]


def code_lines(text: str) -> set[int]:
    """The lines that continue a block of code. Its first may be that of a list item."""
    return {n for fence in fences(text) for n in range(fence.start + 1, fence.end)}


def open_fence(text: str) -> Block | None:
    """The fence that is never closed, if any. After it, nobody can tell what was meant as code."""
    return next((fence for fence in fences(text) if not fence.is_closed), None)


def blanked(pattern: re.Pattern[str], text: str, filler: str = " ") -> str:
    """The text with each match filled in, so that every position stays where it was."""
    return pattern.sub(lambda match: re.sub(r"[^\n]", filler, match[0]), text)


def without_fences(text: str) -> str:
    """The text with spaces for its blocks of code, so that every position stays where it was."""
    code = {n for fence in fences(text) for n in range(fence.start, fence.end)}
    if not code:
        return text
    return "\n".join(" " * len(line) if n in code else line for n, line in enumerate(text.split("\n")))


def without_indented_code(text: str) -> str:
    """The text with empty lines for its indented code. A list that is merely indented too far stays."""
    if "    " not in text and "\t" not in text:
        return text
    code: set[int] = set()
    for block in blocks(text, False):
        if block.is_indented and not re.match(r"[-*+] ", block.text):
            code.update(range(block.start, block.end))
    return "\n".join("" if n in code else line for n, line in enumerate(text.split("\n")))


def without_code(text: str) -> str:
    """The text with spaces for its fences and for the code inside its lines."""
    return blanked(CODE_SPAN, without_fences(text))


def without_comments(text: str, keep_places: bool = True) -> str:
    """HTML comments outside code become spaces, or else go together with the space before them."""
    if "<!--" not in text:
        return text
    for comment in reversed(list(_COMMENT.finditer(without_code(text)))):
        before, after = text[: comment.start()], text[comment.end() :]
        if keep_places:
            text = before + re.sub(r"[^\n]", " ", comment[0]) + after
        else:
            before = before.rstrip(" \t")
            text = before + (after.removeprefix("\n") if before[-1:] in ("", "\n") else after)
    return text
