"""`TEAM-MEMORY.md`: its items, and changing some of them while every other line stays.

An item that memtool wrote ends in a comment with two digests: its key, by which it is found again, and the seal of
its wording, by which another's edit is told.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from memtool.charter.check_lines import checks_on
from memtool.errors import MemtoolError, Unreadable
from memtool.machine import files
from memtool.markdown.blocks import Block, blocks, leads_in, without_comments
from memtool.readings.file import digest_of
from memtool.text.encoding import decode, ended, line_end, split_lines, with_line_end
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

NAME = "TEAM-MEMORY.md"
RULE, DECISION, ROUTINE, NOTE = "rule", "decision", "routine", "note"
_HEADINGS = {RULE: "Rules", DECISION: "Decisions", ROUTINE: "Routines"}
_OPENING = """\
# Team memory

What people on this project have settled, each point with its author and its day. Edit and review it like code.
A `deny` or `ask` line under a rule names what an agent should not do, or should ask about first.
"""
_CONFLICT = re.compile(r"(?m)^(?:[<>|]{7} .*|={7})$")
_SIGNED = re.compile(r"(?P<wording>.*) \((?P<author>[^()]{1,80}), (?P<day>\d{4}-\d\d-\d\d)\)")
_DIGESTS = re.compile(r"<!--\s+(\w{8})\s+(\w{8})\s+-->")
_LONGEST = 1000


@dataclass(frozen=True)
class Item:
    kind: str
    wording: str
    checks: tuple[str, ...] = ()
    author: str = ""
    day: str = ""
    key: str = ""
    sealed_as: str = ""
    """The seal that it had when memtool wrote it."""
    lines: range = range(0)
    """Where it stands in the file, counted from 0."""

    @property
    def seal(self) -> str:
        return digest_of(self.kind, self.wording, *self.checks)

    @property
    def signature(self) -> str:
        """A digest of its wording, author and day, which tells it from the same words that another has shared."""
        return digest_of(self.seal, self.author, self.day)

    @property
    def is_edited(self) -> bool:
        return self.seal != self.sealed_as

    @property
    def signed_by(self) -> str:
        """Its author, and whether the words are still theirs."""
        return f"{self.author} (edited since)" if self.author and self.sealed_as and self.is_edited else self.author

    @property
    def matter(self) -> str:
        """The words in bold with which it begins, if any."""
        bold = re.match(r"\*\*(.+?):\*\*", self.wording)
        return bold[1] if bold else ""

    def rendered(self, end: str) -> list[str]:
        line = f"- {self.wording} ({self.author}, {self.day}) <!-- {self.key} {self.seal} -->{end}"
        return [line, *(f"  - {check}{end}" for check in self.checks)]


def read_text(folder: str) -> tuple[bytes, str]:
    """The file's bytes and its text; both are empty if there is none. A link is refused, since it may lead anywhere."""
    place = Path(folder, NAME)
    try:
        data = files.read_file(place)[0] if place.exists() or place.is_symlink() else b""
        return data, decode(data)[0]
    except Unreadable as error:
        raise MemtoolError("refused", f"{place} cannot be used: {error.reason}.", error.repair) from None


def has_conflict(text: str) -> bool:
    return re.search(r"(?m)^<{7} ", text) is not None


def _kind_under(headings: Sequence[str]) -> str:
    titles = {heading.casefold().strip(" :*") for heading in headings}
    return next((kind for kind, title in _HEADINGS.items() if title.casefold() in titles), NOTE)


def _points(text: str) -> Iterator[list[Block]]:
    """Each list item or paragraph under a section's heading, with what is indented below it."""
    lines, point, is_in_section = text.split("\n"), list[Block](), False
    for block in blocks(text):
        if point and lines[block.start].startswith(("  ", "\t")) and block.kind != "heading":
            point.append(block)
            continue
        if point:
            yield point
        is_in_section |= block.kind == "heading" and block.level > 1
        point = [block] if is_in_section and block.kind != "heading" and not leads_in(block) else []
    if point:
        yield point


def _item(point: list[Block], written: list[str]) -> Item:
    """The item that a point's blocks make. `written` has the file's lines, with their comments."""
    first, *below = point
    top, rest = first.text.split("\n"), [line for block in below for line in block.text.split("\n")]
    checks = tuple(str(check) for line in top + rest for check in checks_on(line))
    opening = one_line(" ".join([*first.lead_ins, *filterfalse(checks_on, top)]))
    author = day = ""
    if signed := _SIGNED.fullmatch(opening):
        opening, author, day = signed.groups()
    wording = one_line(redact(" ".join([opening, *filterfalse(checks_on, rest)])), _LONGEST)
    end = max(block.end for block in point)
    if end < len(written) and _DIGESTS.fullmatch(written[end].strip()):
        # A formatter has moved the comment to a line of its own.
        end += 1
    digests = _DIGESTS.search(" ".join(written[first.start : end]))
    key, sealed_as = digests.groups() if digests else ("", "")
    return Item(_kind_under(first.headings), wording, checks, author, day, key, sealed_as, range(first.start, end))


def items_in(text: str) -> list[Item]:
    """All that the file says, also what was added by hand. Of a conflict, both sides. Comments say nothing."""
    text = with_line_end(text)
    if has_conflict(text):
        text = _CONFLICT.sub("", text)
    written = text.split("\n")
    return [_item(point, written) for point in _points(without_comments(text))]


def changed(text: str, removed: Sequence[Item], added: Sequence[Item]) -> str:
    """The text without some items and with others. One that has the key of a removed one takes its place."""
    end = line_end(text)
    lines, waiting = split_lines(ended(text, end) if text.strip() else with_line_end(_OPENING, end)), list(added)
    for old in sorted(removed, key=lambda item: -item.lines.start):
        heir = next((new for new in waiting if (new.key, new.kind) == (old.key, old.kind)), None)
        lines[old.lines.start : old.lines.stop] = heir.rendered(end) if heir else []
        waiting = [new for new in waiting if new is not heir]
    for kind in _HEADINGS:
        if new_lines := [line for item in waiting if item.kind == kind for line in item.rendered(end)]:
            lines = _with_lines(lines, kind, new_lines, end)
    return "".join(lines)


def _with_lines(lines: list[str], kind: str, new_lines: list[str], end: str) -> list[str]:
    """The lines with more at the end of a section, which is begun if there is none."""
    text = without_comments(with_line_end("".join(lines)))
    in_section = [
        block
        for block in blocks(text)
        if _kind_under([block.text] if block.kind == "heading" else block.headings[-1:]) == kind
    ]
    if not in_section:
        gap = [end] if lines[-1].strip() else []
        return [*lines, *gap, f"## {_HEADINGS[kind]}{end}", end, *new_lines]
    at = in_section[-1].end
    before = [] if in_section[-1].kind == "item" else [end]
    after = [end] if "".join(lines[at : at + 1]).strip() else []
    return [*lines[:at], *before, *new_lines, *after, *lines[at:]]
