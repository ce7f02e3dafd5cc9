"""Parsing the charter: its sections, the rules that hold for one project, and where a new rule goes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from memtool.errors import MemtoolError, Problem, Unreadable, closest
from memtool.machine.files import read_if_there
from memtool.markdown import blocks
from memtool.markdown.blocks import Block
from memtool.markdown.statements import statements
from memtool.store.documents import Document
from memtool.store.project_names import identifiers_in
from memtool.store.settings import PROJECTS
from memtool.store.store import Store
from memtool.text.encoding import ended, line_end, split_lines, with_line_end

_LIMITED = re.compile(r"(?i)\(projects?:([^)]*)\)[\s#]*(?:<!--.*)?$")
_ITEM = re.compile(r"( {0,3})(?:([-*+])|(\d+)([.)]))([ \t]+)")
PROMOTED = "Promoted from memory"


class _Heading(NamedTuple):
    line: int
    end: int
    level: int
    title: str
    projects: frozenset[str] | None
    """Those that its section is limited to, by itself or by a heading above it."""
    is_plain: bool
    """It cannot be taken for anything but a heading."""


def _headings(text: str, start: int = 0, unsure: list[int] | None = None) -> Iterator[_Heading]:
    """The charter's headings, each with the projects that it is limited to.

    Whatever may be a heading begins a project's section. To end one it must be plainly one, or be written alike.
    `start` is the line at which the text stands in its file. `unsure` gets the lines that did not end a section.
    """
    lines, unclosed = text.split("\n"), blocks.open_fence(text)
    above: list[_Heading] = []
    for block in blocks.headings(text, only_closed=True):
        limited, is_plain = _LIMITED.search(block.text), _is_plain(block, lines, unclosed)
        if not (limited or is_plain):
            would_end = [outer for outer in above if outer.level >= block.level and outer.projects is not None]
            if not would_end:
                continue
            if would_end[0].is_plain:
                if unsure is not None:
                    unsure.append(start + block.start)
                continue
        above = [outer for outer in above if outer.level < block.level]
        projects = above[-1].projects if above else None
        if limited:
            projects = _names(limited[1]) if projects is None else _names(limited[1]) & projects
        heading = _Heading(
            start + block.start, start + block.end, block.level, title_of(block.text), projects, is_plain
        )
        above.append(heading)
        yield heading


def title_of(heading: str) -> str:
    """A heading without the projects that it names."""
    return _LIMITED.sub("", heading).strip()


def _is_plain(heading: Block, lines: list[str], unclosed: Block | None) -> bool:
    is_underlined = heading.end > heading.start + 1
    may_be_a_comment = unclosed and unclosed.start < heading.start and heading.level == 1 and not is_underlined
    follows_text = is_underlined and heading.start > 0 and lines[heading.start - 1].strip()
    is_indented = heading.is_nested or lines[heading.start][0].isspace()
    return bool(heading.text) and not (may_be_a_comment or follows_text or is_indented)


def check_project_names(store: Store, documents: list[Document]) -> Iterator[Problem]:
    """A problem for each heading that names no known project, but nearly. Another may be one that is still to come."""
    known = []
    with suppress(Unreadable):
        known = [name.casefold() for name in identifiers_in(read_if_there(store.root / PROJECTS))]
    for charter in (document for document in documents if document.kind == "charter"):
        first_lines: dict[str, int] = {}
        for heading in _headings(charter.body, charter.header.body):
            first_lines = dict.fromkeys(heading.projects or (), heading.line + 1) | first_lines
        for name, line in sorted(first_lines.items()):
            if name not in known and (meant := closest(name, known)):
                message = f"no project is called {name}, so this section and its checks hold in none"
                yield Problem(charter.path, line, message, f"Did you mean `{meant}`?")


def check_sections(_: Store, documents: list[Document]) -> Iterator[Problem]:
    """A problem for each place in the charter where a project's section may begin or end other than was meant."""
    for charter in documents:
        if charter.kind != "charter" or not _limits_any(charter.body):
            continue
        if unclosed := blocks.open_fence(charter.body):
            message = "this code block is never closed, so a project's section may end in the wrong place"
            yield Problem(charter.path, charter.header.body + unclosed.start + 1, message, "Close it.")
        unsure: list[int] = []
        heading_lines = {heading.line for heading in _headings(charter.body, charter.header.body, unsure)}
        for n, text in enumerate(blocks.without_code(charter.body).split("\n"), charter.header.body):
            if n not in heading_lines and _LIMITED.search(text.rstrip("*_: ")):
                message = "this names a project but is no heading, so every project is given it and what follows"
                yield Problem(charter.path, n + 1, message, "Write it as `## Title (project: NAME)`.")
        for line in unsure:
            repair = "If the rules below it hold for all projects, write it as `## Title` at the margin."
            yield Problem(charter.path, line + 1, "this may be no heading, so a project's section goes on", repair)


def _limits_any(text: str) -> bool:
    return "(project" in text.lower()


def _names(listed: str) -> frozenset[str]:
    return frozenset(filter(None, (name.strip().casefold() for name in listed.split(","))))


def for_project(text: str, *names: str | None) -> str:
    """The charter without the sections whose heading ends in `(project: NAME)` for none of a project's names."""
    # Most charters limit nothing, and a briefing then does without the parser.
    if not _limits_any(text):
        return text
    lines, ours = text.split("\n"), {name.casefold() for name in names if name}
    scopes = zip(lines, projects_by_line(text), strict=True)
    return "\n".join(line for line, projects in scopes if projects is None or ours.intersection(projects))


def projects_by_line(text: str) -> list[tuple[str, ...] | None]:
    """For each line, the projects that it holds in. `None` stands for all."""
    scopes: list[tuple[str, ...] | None] = [None] * (text.count("\n") + 1)
    if _limits_any(text):
        for heading in _headings(text):
            projects = None if heading.projects is None else tuple(sorted(heading.projects))
            scopes[heading.line :] = [projects] * (len(scopes) - heading.line)
    return scopes


def with_project_also_named(charter: Document, old: str, new: str) -> str:
    """The charter's text, in which each heading that names the project `old` also names `new`."""
    lines = list(charter.lines)
    for heading in _headings(charter.body, charter.header.body):
        for n in range(heading.line, heading.end):
            limited = _LIMITED.search(lines[n])
            if limited and old.casefold() in _names(limited[1]) and new.casefold() not in _names(limited[1]):
                end = limited.start(1) + len(limited[1].rstrip())
                lines[n] = f"{lines[n][:end]}, {new}{lines[n][end:]}"
    return "".join(lines)


def rules_for(text: str, project: str | None) -> list[str]:
    """Each line and each sentence that holds in a project, since a rule may be either."""
    text = blocks.without_comments(for_project(text, project))
    rules = [re.sub(r"^\s*\d+[.)] ", "", line) for line in text.split("\n")]
    rules += [statement.text for statement in statements(text)]
    return [rule for rule in rules if rule.strip()]


def with_rules(charter: Document, rules: Mapping[str, Sequence[str]], project: str, section: str | None) -> str:
    """The charter's text with more rules and their checks, in the style of the list that they join.

    No line that was there changes. Under one of several headings a rule could take on their meaning
    ("Never do this"), so it then gets a section of its own unless the person names one.
    """
    end = line_end(charter.text)
    lines = split_lines(ended(charter.text, end))
    headings = list(_headings(charter.body, charter.header.body))
    start = _section_for(headings, project, section, charter.header.body)
    if start is None:
        levels = [heading.level for heading in headings if heading.projects is not None or heading.level > 1]
        level = min(levels, default=2)
        title = PROMOTED + (f" (project: {project})" if project else "")
        blank = [end] if lines and lines[-1].strip() else []
        return "".join([*lines, *blank, f"{'#' * level} {title}{end}", end, _new_items(_marker(lines, 1), rules, end)])
    stop = next((heading.line for heading in headings if heading.line >= start), len(lines))
    at, needs_gap = _end_of_list(lines, start, stop)
    before = end if needs_gap else ""
    after = end if at < len(lines) and lines[at].strip() else ""
    item = _new_items(_marker(lines[start:at] or lines, None), rules, end)
    return "".join([*lines[:at], before, item, after, *lines[at:]])


def _new_items(marker: str, rules: Mapping[str, Sequence[str]], end: str) -> str:
    margin, lines = " " * len(marker.expandtabs(4)), []
    for rule, checks in rules.items():
        lines += [f"{marker}{rule}{end}", *(f"{margin}- {check}{end}" for check in checks)]
    return "".join(lines)


def _section_for(headings: list[_Heading], project: str, section: str | None, top: int) -> int | None:
    """The first line of the text that the rule joins. `None` if it needs a section of its own."""
    audience = frozenset(project.casefold().split(", ")) if project else None
    fitting = [heading for heading in headings if heading.projects == audience]
    title = (section or PROMOTED).casefold().strip("# ")
    for heading in fitting:
        if heading.title.casefold() == title:
            return heading.end
    if section:
        titles = "; ".join(heading.title for heading in fitting) or "none"
        hint = f"Its sections for this memory's readers are: {titles}."
        raise MemtoolError("not-found", f"The charter has no section {section!r}. Nothing was changed.", hint)
    if len(fitting) == 1 and (project or fitting[0].level == 1 or len(headings) == 1):
        return fitting[0].end
    return None if project or fitting else top


def _items(lines: list[str]) -> list[tuple[int, re.Match[str]]]:
    """The outermost list items, each with its line's index."""
    code = blocks.code_lines(with_line_end("".join(lines)))
    items = [(n, item) for n, line in enumerate(lines) if n not in code and (item := _ITEM.match(line))]
    margin = min((len(item[1]) for _, item in items), default=0)
    return [(n, item) for n, item in items if len(item[1]) == margin]


def _end_of_list(lines: list[str], start: int, stop: int) -> tuple[int, bool]:
    """The line after the section's last list, or after its text; and whether a blank line must come first."""
    items = [start + n for n, _ in _items(lines[start:stop])]
    if not items:
        last = max((n for n in range(start, stop) if lines[n].strip()), default=start - 1)
        return last + 1, last >= 0
    last = items[-1]
    for n in range(last + 1, stop):
        if lines[n].strip():
            if n > last + 1 and not lines[n].startswith((" ", "\t")):
                break
            last = n
    is_loose = len(items) > 1 and not lines[items[-1] - 1].strip()
    return last + 1, is_loose


def _marker(lines: list[str], number: int | None) -> str:
    """What opens an item after the last in these lines. `number` replaces the next of a numbered list."""
    if not (items := _items(lines)):
        return "- "
    margin, bullet, count, after, space = items[-1][1].groups()
    is_counted = len(items) < 2 or items[-2][1][3] != count
    return margin + (bullet or f"{number or int(count) + is_counted}{after}") + space
