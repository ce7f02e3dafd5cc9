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
    """Lines are those of `text.split("\\n")`. With `only_closed`, a fence that is never closed is text."""
    # Text that was pasted from a web page has no-break spaces after its markers.
    text = text.replace("\r", " ").replace("\xa0", " ")
    if _MARKUP.search(text):
        from memtool.markdown.as_typed import PARSER

        return tuple(_under_headings(_leaves(PARSER.parse(text + "\n", {"only_closed": only_closed}))))
    found, line, done = [], 0, 0
    for paragraph in _PARAGRAPH.finditer(text):
        line, done = line + text.count("\n", done, paragraph.start()), paragraph.start()
        own = paragraph[0].strip()
        found.append(Block("paragraph", line, line + own.count("\n") + 1, own))
    return tuple(found)


def leads_in(block: Block) -> bool:
    return block.kind == "paragraph" and bool(_LEADS_IN.search(block.text[-8:]))


def _leaves(tokens: "list[Token]") -> Iterator[Block]:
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


def _under_headings(found: Iterator[Block]) -> Iterator[Block]:
    above: list[Block] = []
    for block in found:
        if opens := block.level and not block.is_nested:
            above = [each for each in above if each.level < block.level]
        yield replace(block, headings=tuple(each.text for each in above))
        if opens:
            above.append(block)


def headings(text: str, only_closed: bool = False) -> list[Block]:
    return [each for each in blocks(text, only_closed) if each.kind == "heading"] if _HEADING.search(text) else []


def fences(text: str) -> list[Block]:
    return [each for each in blocks(text, False) if each.kind == "code"] if "```" in text or "~~~" in text else []


def code_lines(text: str) -> set[int]:
    """The lines that continue a block of code. Its first may be that of a list item."""
    return {n for each in fences(text) for n in range(each.start + 1, each.end)}


def open_fence(text: str) -> Block | None:
    """After a fence that is never closed, nobody can tell what was meant as code."""
    return next((each for each in fences(text) if not each.is_closed), None)


def blanked(pattern: re.Pattern[str], text: str, filler: str = " ") -> str:
    """Every position stays where it was."""
    return pattern.sub(lambda found: re.sub(r"[^\n]", filler, found[0]), text)


def without_fences(text: str) -> str:
    """Blocks of code become spaces, so every position stays where it was."""
    if not (code := {n for each in fences(text) for n in range(each.start, each.end)}):
        return text
    return "\n".join(" " * len(line) if n in code else line for n, line in enumerate(text.split("\n")))


def without_indented_code(text: str) -> str:
    """Line for line. A list that is merely indented too far stays."""
    indented = (each for each in blocks(text, False) if each.is_indented) if "    " in text or "\t" in text else ()
    code = {n for each in indented if not re.match(r"[-*+] ", each.text) for n in range(each.start, each.end)}
    return "\n".join("" if n in code else line for n, line in enumerate(text.split("\n"))) if code else text


def without_code(text: str) -> str:
    """The same, with the code inside lines."""
    return blanked(CODE_SPAN, without_fences(text))


def without_comments(text: str, keep_places: bool = True) -> str:
    """HTML comments outside code become spaces, or else go together with the space before them."""
    for found in reversed(list(_COMMENT.finditer(without_code(text)))) if "<!--" in text else ():
        before, after = text[: found.start()], text[found.end() :]
        if keep_places:
            text = before + re.sub(r"[^\n]", " ", found[0]) + after
        else:
            before = before.rstrip(" \t")
            text = before + (after.removeprefix("\n") if before[-1:] in ("", "\n") else after)
    return text
