"""The points of an agent's instruction file, each with the words above it that give it its meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from memtool.markdown.blocks import Block, blocks, leads_in, without_comments
from memtool.markdown.sentences import cue
from memtool.markdown.yamltext import as_bool
from memtool.store.documents import Document
from memtool.text.excerpts import one_line

KEY = "instructions"
LONGEST_RULE = 600
_NOT_PROSE = re.compile(r"(?m)^[ \t]*(?:\||@\S+$|</?\w+[^>\n]*>$).*")
"""Table rows, imports of other files and lone HTML tags."""
_SECTION_TAG = re.compile(r"(?m)^[ \t]*<(/?[a-z][a-z_-]{2,40})>$")
_HTML = ("details", "div", "summary")
_LOOSE_ITEM = re.compile(r"(?m)^\s*(?:[-*+•]|\d+[.)]) +")
"""To markdown, a list that is indented too far or begins with 2 is one paragraph."""
_STEP = re.compile(r"[\s>]*\d+[.)] ")
_SIGNS = {"❌": "Never", "🚫": "Never", "⛔": "Never", "✗": "Never", "✘": "Never"}


@dataclass(frozen=True)
class Point:
    words: str
    above: tuple[str, ...] = ()
    """The file's own condition, the headings and the lead-ins, the outermost first."""
    is_bound: bool = False
    """Whether those are more than a subject: without them it would say something else."""
    why_not: str = ""
    """Why it cannot stand as a rule."""

    @property
    def rule(self) -> str:
        return ": ".join([*self.above, self.words])


@dataclass
class _Node:
    """A paragraph or an item, with the items under it."""

    block: Block
    text: str
    is_step: bool = False
    below: "list[_Node]" = field(default_factory=list)
    has_code: bool = False

    @property
    def whole(self) -> str:
        rest = "; ".join(each.whole.rstrip(".") for each in self.below)
        return f"{self.text.rstrip('.')} ({rest})." if rest else self.text


def _label(text: str) -> str:
    """A heading or a lead-in, as it stands before a colon."""
    label = re.sub(r"\*\*|__", "", one_line(text)).strip("*_ ").rstrip(".: ")
    return _SIGNS.get(label.rstrip("\ufe0f"), label)


def _binds(label: str) -> bool:
    keys = ("forbids", "negations", "conditions", "rules", "limiting")
    return any(cue(key).search(label) for key in keys) or any(sign in label for sign in _SIGNS)


def _is_title(text: str) -> bool:
    """A bold line does a heading's work, and so does a short one in capitals."""
    is_shouted = text.isupper() and len(text) < 40 and not text.endswith((".", "!"))
    return is_shouted or bool(re.fullmatch(r"\W{0,4}(\*\*|__)[^*\n]{1,80}\1:?", text))


def _introduces(node: _Node) -> bool:
    is_open = leads_in(replace(node.block, kind="paragraph", text=node.text)) or _is_title(node.text)
    is_unfinished = not node.text.endswith((".", "!", "?")) and (node.block.kind != "item" or len(node.text) < 30)
    # A whole sentence before a list may still govern it: "These are forbidden."
    governs = cue("pointing_on").search(node.text) or (node.block.kind != "item" and _binds(node.text))
    return is_open or bool(node.below and (is_unfinished or governs))


def _is_scope(node: _Node) -> bool:
    """As in "This section applies during an incident"."""
    return node.block.kind != "item" and bool(cue("whole_section").search(node.text)) and _binds(node.text)


def _nodes(body: str) -> list[_Node]:
    """Headings, and at the margin the paragraphs and items, each with what is nested in it."""
    text = _SECTION_TAG.sub(r"###### <\1>", without_comments(body))
    lines, top, open_ = text.split("\n"), list[_Node](), list[tuple[int, _Node]]()
    for block in blocks(_NOT_PROSE.sub("", text), False):
        line = lines[block.start].expandtabs(4)
        margin = len(line) - len(line.lstrip(" >"))
        if block.kind == "code":
            for _, node in open_[-1:]:
                node.has_code = True
            continue
        first, *items = _LOOSE_ITEM.split(block.text) if block.kind != "heading" else [block.text]
        own = [(margin, _Node(block, one_line(first), bool(_STEP.match(line))))] if first.strip() else []
        own += [(margin + len(own), _Node(replace(block, kind="item"), one_line(each))) for each in items]
        following = next((each for each in lines[block.end :] if each.strip()), "")
        for _, node in own[-1:]:
            node.has_code = bool(_NOT_PROSE.match(following))
        for depth, node in own:
            is_item = node.block.kind == "item"
            opens_section = block.level or (not is_item and not depth and _is_title(node.text)) or _is_scope(node)
            while open_ and (opens_section or not _holds(*open_[-1], depth, is_item)):
                open_.pop()
            (open_[-1][1].below if open_ else top).append(node)
            open_ += [] if block.level or _is_scope(node) else [(depth, node)]
    return top


def _holds(own_depth: int, node: _Node, depth: int, is_item: bool) -> bool:
    """An item holds what is indented further. A paragraph holds the list that follows, or what it leads in."""
    if node.block.kind == "item":
        return depth > own_depth
    is_first = not (node.below or node.has_code)
    return depth >= own_depth and (is_item or _is_title(node.text) or (is_first and _introduces(node)))


def _with_exceptions(nodes: list[_Node]) -> list[_Node]:
    """An "Unless…" or "All of the above…" belongs to the item before it, or to all of the list that it follows."""
    found = list[_Node]()
    for node in nodes:
        points_back = cue("pointing_back").search(node.text)
        if not (found and (points_back or cue("exceptions").match(node.text))) or found[-1].block.level:
            found.append(replace(node, below=list(node.below)))
            continue
        for earlier in reversed(found):
            if earlier is not found[-1] and not earlier.block.kind == found[-1].block.kind == "item":
                break
            for each in earlier.below if earlier.below and _introduces(earlier) else [earlier]:
                each.text = f"{each.text.rstrip('.')}. {node.whole}"
            if node.block.kind == "item" and not points_back:
                break
    return found


def _points(nodes: list[_Node], above: tuple[str, ...], is_bound: bool) -> Iterator[Point]:
    steps = [each for each in nodes if each.is_step]
    in_order = " ".join(f"({n}) {each.whole}" for n, each in enumerate(steps, 1))
    # A step is never cut from its list. Numbered rules, which say so each for itself, are.
    are_steps = len(steps) > 1 and not all(_binds(each.text) for each in steps) and not _lays_down(above)
    if are_steps:
        has_code = any(each.has_code for each in steps)
        yield Point(in_order, above, is_bound, "it needs the code under it" if has_code else "")
    for node in _with_exceptions([each for each in nodes if not (are_steps and each.is_step)]):
        if node.below and _introduces(node):
            yield from _points(node.below, (*above, _label(node.text)), True)
        elif _introduces(node):
            yield Point(node.text, above, is_bound, "it only introduces code or a table")
        elif node.block.kind == "item":
            yield Point(node.whole, above, is_bound)
        else:
            yield Point(node.text, above, is_bound)
            yield from _points(node.below, above, is_bound)


def _lays_down(above: tuple[str, ...]) -> bool:
    return bool(above) and bool(cue("forbids").search(above[-1]) or cue("rules").search(above[-1]))


def _condition(document: Document) -> tuple[str, str]:
    """When the whole file applies, as Cursor, Claude Code and Copilot write that; and why none of it may be a rule."""
    header = document.header
    always = as_bool(header.get("alwaysApply"))
    globs = [each for key in ("globs", "paths", "applyTo") for each in document.listed(key) if each not in ("*", "**")]
    if always or not (globs or always is False):
        return "", ""
    if globs:
        named = (each.strip(" \"'[]") for listed in globs for each in re.split(r",(?![^{]*\})", listed))
        return f"For {', '.join(f'`{each}`' for each in named)}", ""
    said = _label(header.text("description"))
    return (f"Where this applies ({said})", "") if said else ("", "its file holds only when it is called up")


def _with_lead_ins_as_headings(nodes: list[_Node]) -> Iterator[tuple[float, _Node]]:
    """Each with its level, or 0. A lead-in with nothing right under it governs its section up to the end of a list."""
    level, is_governed, is_after_list = 0, False, False
    for n, node in enumerate(nodes):
        is_item = node.block.kind == "item"
        points_on = not is_item and cue("pointing_on").search(node.text) and _has_list(nodes[n + 1 :])
        is_loose = (points_on or _introduces(node)) and not (node.below or node.has_code)
        if is_governed and is_after_list and not is_item:
            is_governed = False
            yield level + 0.6, _Node(node.block, "")
        if node.block.level:
            level, is_governed = node.block.level, False
            yield level, node
        elif _is_scope(node):
            yield level + 0.3, node
        elif is_loose and (is_governed or _binds(node.text)):
            is_governed, is_after_list = True, False
            yield level + 0.6, node
        else:
            is_after_list = is_item or bool(node.below)
            yield 0, node


def _has_list(nodes: list[_Node]) -> bool:
    """Before the next heading."""
    return any(each.below or each.block.kind == "item" for each in takewhile(lambda each: not each.block.level, nodes))


def _sections(nodes: list[_Node]) -> Iterator[tuple[tuple[str, ...], list[_Node]]]:
    """Each run of text, with the headings and <tags> around it that say anything. A file's one title seldom does."""
    titles = [each for each in nodes if each.block.level == 1]
    above, tags, own = list[tuple[float, _Node]](), list[str](), list[_Node]()
    for level, node in [*_with_lead_ins_as_headings(nodes), (0, None)]:
        if node and not level:
            own.append(node)
            continue
        labels = [_label(each.text) for _, each in above if titles != [each] or _binds(each.text)]
        labels += [each.replace("_", " ") for each in tags if each not in _HTML]
        yield tuple(each for each in labels if each and not cue("bare_headings").fullmatch(each)), own
        own = []
        if node and (tag := _SECTION_TAG.fullmatch(node.text)):
            tags = tags[:-1] if tag[1].startswith("/") else [*tags, tag[1]]
        elif node:
            above = [*(each for each in above if each[0] < level), (level, node)]


def points_in(document: Document) -> list[Point]:
    """A rule keeps all that stands above it, or is not offered."""
    condition, why_not = _condition(document)
    found = dict[str, Point]()
    names = (_label(document.header.text("title")), re.sub(r"[-_]", " ", document.name))
    name = next((each for each in names if cue("banning").search(each) and each not in document.content), "")
    for headings, nodes in _sections(_nodes(document.content)):
        above = tuple(filter(None, [condition, name, *headings]))
        for point in _points(nodes, above, bool(condition or name) or any(map(_binds, headings))):
            if len(point.rule) > LONGEST_RULE:
                point = replace(point, why_not=f"it is longer than {LONGEST_RULE} characters")
            elif " " not in point.words and not point.is_bound:
                point = replace(point, why_not="it is one word")
            found.setdefault(point.rule, replace(point, why_not=why_not or point.why_not))
    return list(found.values())
