"""Parsing the charter: its sections, the rules that hold for one project, and where a new rule goes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memtool.errors import MemtoolError, Problem
from memtool.markdown import blocks
from memtool.markdown.blocks import Block
from memtool.markdown.statements import statements
from memtool.store.documents import Document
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


def _headings(text: str, start: int = 0, unsure: list[int] | None = None) -> Iterator[_Heading]:
    """Whatever may be a heading begins a project's section. To end one it must be plainly one, or be written alike.

    `start` is the line at which the text stands in its file. `unsure` gets the lines that did not end a section.
    """
    lines, unclosed = text.split("\n"), blocks.open_fence(text)
    above: list[tuple[_Heading, bool]] = []
    for block in blocks.headings(text, only_closed=True):
        limited, is_plain = _LIMITED.search(block.text), _is_plain(block, lines, unclosed)
        ended = [was_plain for each, was_plain in above if each.level >= block.level and each.projects is not None]
        if not (limited or is_plain or (ended and not ended[0])):
            if ended and unsure is not None:
                unsure.append(start + block.start)
            continue
        above = [each for each in above if each[0].level < block.level]
        projects = above[-1][0].projects if above else None
        if limited:
            projects = _names(limited[1]) if projects is None else _names(limited[1]) & projects
        title = title_of(block.text)
        above.append((_Heading(start + block.start, start + block.end, block.level, title, projects), is_plain))
        yield above[-1][0]


def title_of(heading: str) -> str:
    """A heading without the projects that it names."""
    return _LIMITED.sub("", heading).strip()


def _is_plain(heading: Block, lines: list[str], unclosed: Block | None) -> bool:
    is_underlined = heading.end > heading.start + 1
    may_be_a_comment = unclosed and unclosed.start < heading.start and heading.level == 1 and not is_underlined
    follows_text = is_underlined and heading.start > 0 and lines[heading.start - 1].strip()
    is_indented = heading.is_nested or lines[heading.start][0].isspace()
    return bool(heading.text) and not (may_be_a_comment or follows_text or is_indented)


def check_sections(_: Store, documents: list[Document]) -> Iterator[Problem]:
    for charter in (each for each in documents if each.kind == "charter" and _limits_any(each.body)):
        if unclosed := blocks.open_fence(charter.body):
            message = "this code block is never closed, so a project's section may end in the wrong place"
            yield Problem(charter.path, charter.header.body + unclosed.start + 1, message, "Close it.")
        unsure: list[int] = []
        known = {each.line for each in _headings(charter.body, charter.header.body, unsure)}
        for n, text in enumerate(blocks.without_code(charter.body).split("\n"), charter.header.body):
            if n not in known and _LIMITED.search(text.rstrip("*_: ")):
                message = "this names a project but is no heading, so every project is given it and what follows"
                yield Problem(charter.path, n + 1, message, "Write it as `## Title (project: NAME)`.")
        for line in unsure:
            repair = "If the rules below it hold for all projects, write it as `## Title` at the margin."
            yield Problem(charter.path, line + 1, "this may be no heading, so a project's section goes on", repair)


def _limits_any(text: str) -> bool:
    return "(project" in text.lower()


def _names(listed: str) -> frozenset[str]:
    return frozenset(filter(None, (name.strip().casefold() for name in listed.split(","))))


def for_project(text: str, project: str | None) -> str:
    """Without the sections whose heading ends in `(project: NAME)` for another project."""
    # Most charters limit nothing, and a briefing then does without the parser.
    if not _limits_any(text):
        return text
    lines, name = text.split("\n"), (project or "").casefold()
    headings = list(_headings(text))
    for heading, stop in reversed(list(zip(headings, [*(each.line for each in headings[1:]), None], strict=False))):
        if heading.projects is not None and name not in heading.projects:
            del lines[heading.line : stop]
    return "\n".join(lines)


def projects_by_line(text: str) -> list[tuple[str, ...] | None]:
    """`None` for a line that holds in every project."""
    found: list[tuple[str, ...] | None] = [None] * (text.count("\n") + 1)
    for heading in _headings(text) if _limits_any(text) else ():
        projects = None if heading.projects is None else tuple(sorted(heading.projects))
        found[heading.line :] = [projects] * (len(found) - heading.line)
    return found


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
    """Each line and each sentence, since a rule may be either."""
    text = blocks.without_comments(for_project(text, project))
    lines = (re.sub(r"^\s*\d+[.)] ", "", line) for line in text.split("\n"))
    return [each for each in (*lines, *(each.text for each in statements(text))) if each.strip()]


def with_rules(charter: Document, rules: Mapping[str, Sequence[str]], project: str, section: str | None) -> str:
    """More items, each with its checks, in the style of the list that they join. No line that was there changes.

    Under one of several headings a rule could take on their meaning ("Never do this"), so it then gets a
    section of its own unless the person names one.
    """
    end = line_end(charter.text)
    lines = split_lines(ended(charter.text, end))
    headings = list(_headings(charter.body, charter.header.body))
    start = _section_for(headings, project, section, charter.header.body)
    if start is None:
        level = min([each.level for each in headings if each.projects is not None or each.level > 1], default=2)
        title = PROMOTED + (f" (project: {project})" if project else "")
        blank = [end] if lines and lines[-1].strip() else []
        return "".join([*lines, *blank, f"{'#' * level} {title}{end}", end, _new_items(_marker(lines, 1), rules, end)])
    stop = next((each.line for each in headings if each.line >= start), len(lines))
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
    fitting = [each for each in headings if each.projects == audience]
    named = [each for each in fitting if each.title.casefold() == (section or PROMOTED).casefold().strip("# ")]
    if section and not named:
        hint = f"Its sections for this memory's readers are: {'; '.join(each.title for each in fitting) or 'none'}."
        raise MemtoolError("not-found", f"The charter has no section {section!r}. Nothing was changed.", hint)
    if named or (len(fitting) == 1 and (project or fitting[0].level == 1 or len(headings) == 1)):
        return (named or fitting)[0].end
    return None if project or fitting else top


def _items(lines: list[str]) -> list[tuple[int, re.Match[str]]]:
    code = blocks.code_lines(with_line_end("".join(lines)))
    found = [(n, item) for n, line in enumerate(lines) if n not in code and (item := _ITEM.match(line))]
    margin = min((len(item[1]) for _, item in found), default=0)
    return [(n, item) for n, item in found if len(item[1]) == margin]


def _end_of_list(lines: list[str], start: int, stop: int) -> tuple[int, bool]:
    """The line after the section's last list, or after its text; and whether a blank line must come first."""
    items = [start + n for n, _ in _items(lines[start:stop])]
    last = items[-1] if items else max((n for n in range(start, stop) if lines[n].strip()), default=start - 1)
    for n in range(last + 1, stop) if items else ():
        if lines[n].strip():
            if n > last + 1 and not lines[n].startswith((" ", "\t")):
                break
            last = n
    is_loose = len(items) > 1 and not lines[items[-1] - 1].strip()
    return last + 1, is_loose or (not items and last >= 0)


def _marker(lines: list[str], number: int | None) -> str:
    if not (items := _items(lines)):
        return "- "
    margin, bullet, count, after, space = items[-1][1].groups()
    is_counted = len(items) < 2 or items[-2][1][3] != count
    return margin + (bullet or f"{number or int(count) + is_counted}{after}") + space
