"""markdown-it, with two rules that read fences and underlines as people mean them rather than as CommonMark does."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence

_FENCE_LIKE = re.compile(r"(?P<before>[\s>]*(?:(?:[-*+]|\d+[.)]) +)?)(?P<ticks>`{3,}|~{3,})(?P<after>.*)")
_UNDERLINE = re.compile(r"={2,}|-{2,}")


def _line(state: StateBlock, n: int) -> str:
    return state.src[state.bMarks[n] + state.tShift[n] : state.eMarks[n]].strip()


def _closing_line(state: StateBlock, start: int, end: int) -> int | None:
    """The next line like the opening one, however it is indented, unless that seems to open a fence itself."""
    opening = _FENCE_LIKE.match(_line(state, start))
    for n in range(start + 1, end):
        closing = _FENCE_LIKE.match(_line(state, n))
        if opening and closing and closing["ticks"].startswith(opening["ticks"]):
            return None if closing["before"] or closing["after"] else n
    return None


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule for a fence, which closes at `_closing_line`."""
    if not fence(state, start, end, True):
        return False
    closing = _closing_line(state, start, end)
    if closing is None and state.env.get("only_closed"):
        return False
    if not silent:
        fence(state, start, end if closing is None else start + 1, False)
        token = state.tokens[-1]
        token.meta["is_closed"] = closing is not None
        if closing is not None:
            state.line = closing + 1
            token.map = [start, state.line]
            token.content = state.getLines(start + 1, closing, state.sCount[start], True)
    return True


def _underlined(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The rule for an underlined heading, which has one line. Under a sentence, dashes are a divider."""
    if start + 1 >= end or state.sCount[start + 1] < state.sCount[start] or state.is_code_block(start):
        return False
    below = _line(state, start + 1)
    if not _UNDERLINE.fullmatch(below) or _line(state, start).endswith(tuple(".:,;")):
        return False
    if not silent:
        state.line, tag = start + 2, "h1" if below[0] == "=" else "h2"
        state.push("heading_open", tag, 1).map = [start, state.line]
        state.push("inline", "", 0).content = _line(state, start)
        state.push("heading_close", tag, -1)
    return True


# As HTML, a line such as `<details>` would swallow the headings and fences that follow it.
PARSER = MarkdownIt("commonmark", {"maxNesting": 100}).disable(["inline", "text_join", "reference", "html_block"])
PARSER.block.ruler.at("fence", _fence, {"alt": ["paragraph", "blockquote", "list"]})
PARSER.block.ruler.at("lheading", _underlined, {"alt": ["paragraph"]})
