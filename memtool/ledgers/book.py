"""A ledger's file. memtool replaces its tables, and no other line."""

import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from memtool.errors import Problem
from memtool.ledgers import rows
from memtool.ledgers.amounts import MONEY
from memtool.ledgers.rows import (
    COUNTED,
    DECISIONS,
    DOUBTFUL,
    ENTRIES,
    INCOME_ROWS,
    LEFT_OUT,
    PLACES,
    SPENDING_ROWS,
    Row,
)
from memtool.ledgers.stance import INCOME, SPENDING
from memtool.ledgers.topics import Topic, topic_of
from memtool.markdown.statements import TABLE_RULE, cells_of
from memtool.store.documents import Document
from memtool.text.encoding import line_end, readable
from memtool.text.locales import Locale

FOLDER = "ledgers"
TOTALS, SOURCES, REMARKS = "Totals", "Sources", "Remarks"
ANSWERED_YES, ANSWERED_NO = "answered_yes", "answered_no"

_COLUMNS = {
    TOTALS: ("Of", "Year", "Total"),
    **dict.fromkeys(COUNTED, ("Date", "Value", "Running total", "Quotation", "Source", "Key")),
    **dict.fromkeys((DOUBTFUL, LEFT_OUT), ("Date", "Value", "Why", "Quotation", "Source", "Key")),
    DECISIONS: ("Date", "Value", "Belongs under", "Quotation", "Source", "Key"),
    SOURCES: ("Source", "Read as", "Rows"),
}


@dataclass(frozen=True)
class Listed:
    """One source that fed the ledger."""

    read_as: str
    """A digest of what was found there. While it holds, membership is not judged again, so machines agree."""
    seals: dict[str, str]
    """Each row's key, with the seal that it was written with."""
    unsure: frozenset[str] = frozenset()
    """Rows that only perhaps belong to the topic."""


class Book:
    def __init__(self, document: Document, locale: Locale) -> None:
        self.document, self.locale = document, locale
        self.path, header = document.path, document.header
        self.id = document.ref
        self.name = header.text("topic") or document.name.replace("-", " ")
        self.tags = document.tags
        measure, flow = " ".join(document.listed("measure")).lower(), header.text("flow").lower()
        topic = topic_of(self.name, measure, flow if flow in (SPENDING, INCOME) else "")
        self.topic: Topic = replace(topic, measure=topic.measure or MONEY)
        self.covers, self.excludes = tuple(document.listed("covers")), tuple(document.listed("excludes"))
        self.status = "revoked" if header.get("revoked") else "checked" if header.get("checked") else "proposed"
        self.faults: list[Problem] = []
        self._tables = dict(self._find_tables())
        found = [row for section in PLACES for row in self._rows(section)]
        self._decided = list(self._rows(DECISIONS))
        self.rows = [row if row.unit else replace(row, unit=self._former_unit(row)) for row in found]
        if document.conflict_lines:
            self._fault(document.conflict_lines[0], "git's conflict markers are in it")

    def _find_tables(self) -> Iterator[tuple[str, tuple[int, list[int]]]]:
        """Each section's heading line, and the lines of its table."""
        own: list[int] = []
        for n, line in enumerate(self.document.lines[self.document.header.body :], self.document.header.body):
            if heading := re.match(r"#{1,6} +(.*\S)", line):
                own = []
                yield from ((name, (n, own)) for name in _COLUMNS if name.casefold() == heading[1].casefold())
            elif line.lstrip().startswith("|"):
                own.append(n)

    def cells(self, section: str) -> Iterator[tuple[int, list[str]]]:
        for n in self._tables.get(section, (0, []))[1]:
            line = readable(self.document.lines[n])
            cells = cells_of(line)
            if any(cells) and not TABLE_RULE.fullmatch(line) and cells[0].casefold() != _COLUMNS[section][0].casefold():
                yield n, cells

    def _fault(self, n: int, reason: str) -> None:
        self.faults.append(Problem(self.path, n + 1, reason, "Correct it; until then the ledger is not rewritten."))

    def _rows(self, section: str) -> Iterator[Row]:
        for n, cells in self.cells(section):
            try:
                yield rows.parse(section, cells, n + 1, self.locale)
            except ValueError as error:
                self._fault(n, f"this row cannot be read: {error}")

    def _former_unit(self, row: Row) -> str:
        """A value corrected to a bare number keeps its unit, which its decision or its running total still shows."""
        decided = next((each.unit for each in self._decided if each.key == row.key), "")
        running = re.fullmatch(r"[-\d.]+ ([A-Z]{3})", row.note)
        return decided or (running[1] if running else "")

    @cached_property
    def listed(self) -> dict[str, Listed]:
        found = {}
        for path, read_as, keys, *_ in ([*cells, "", ""] for _, cells in self.cells(SOURCES)):
            listed = re.findall(r"(\w+)\.(\w+)(\??)", keys)
            unsure = frozenset(key for key, _, is_unsure in listed if is_unsure)
            found[rows.unescaped(path)] = Listed(read_as, {key: seal for key, seal, _ in listed}, unsure)
        return found

    @cached_property
    def edits(self) -> list[Row]:
        """Rows that the person has changed, moved or added since they were written."""
        seals = {key: seal for listed in self.listed.values() for key, seal in listed.seals.items()}
        typed = {n + 1 for section in PLACES for n, cells in self.cells(section) if not "".join(cells[5:6])}
        # A row of the person's own has no source to take its words from.
        own = {row.key: row.quotation for row in self._decided if not row.path}
        typed |= {row.line for row in self.rows if own.get(row.key, row.quotation) != row.quotation}
        return [row for row in self.rows if row.line in typed or seals.get(row.key, row.seal) != row.seal]

    @cached_property
    def deleted(self) -> set[str]:
        """The keys of rows that the person has taken out of a table that is still there."""
        if self.document.conflict_lines or not all(section in self._tables for section in self.sections):
            return set()
        # A row that cannot be read is still there.
        there = {word for fault in self.faults for word in re.findall(r"\w+", self.document.lines[fault.line - 1])}
        there |= {row.key for row in self.rows}
        return {key for listed in self.listed.values() for key in listed.seals} - there

    @property
    def decisions(self) -> dict[str, Row]:
        return {row.key: row for row in [*self._decided, *self.edits]}

    @property
    def sections(self) -> tuple[str, ...]:
        flows = (INCOME_ROWS, SPENDING_ROWS) if self.topic.flow == INCOME else (SPENDING_ROWS, INCOME_ROWS)
        return TOTALS, *(flows if self.topic.measure == MONEY else (ENTRIES,)), DOUBTFUL, LEFT_OUT, DECISIONS, SOURCES

    @property
    def definition(self) -> str:
        """Ledgers hold digests of this text, so it is spelt out and no renaming can change it."""
        topic = self.topic
        scope = f" {self.covers} {self.excludes}" if self.covers or self.excludes else ""
        fields = f"measure={topic.measure!r}, flow={topic.flow!r}, things={topic.things!r}, aspects={topic.aspects!r}"
        return _digest_of(f"(Topic({fields}), {sorted(self.tags)!r}){scope}")

    def with_tables(self, tables: Mapping[str, Sequence[str]]) -> str:
        """The file with these tables' rows replaced. A section that is not there is added."""
        end, lines = line_end(self.document.text), list(self.document.lines)
        if lines and not lines[-1].endswith(("\n", "\r")):
            lines[-1] += end
        for section, texts in tables.items():
            columns = _COLUMNS[section]
            table = "".join(text + end for text in [rows.line_of(*columns), "|" + "---|" * len(columns), *texts])
            heading, own = self._tables.get(section, (None, []))
            for n in own:
                lines[n] = table if n == own[0] else ""
            if heading is None and (texts or section in self.sections):
                lines.append(f"{end}## {section}{end}{end}{table}")
            elif heading is not None and not own:
                lines[heading] += end + table
        return "".join(lines)

    def decision_lines(self, more: Sequence[Row] = ()) -> list[str]:
        """Those that are there as they stand, so that each can still be undone."""
        replaced = {row.key for row in more}
        kept = [self.document.lines[row.line - 1].rstrip("\r\n") for row in self._decided if row.key not in replaced]
        return kept + [rows.render(replace(row, note=row.section)) for row in more]


def with_remarks(text: str, remarks: Sequence[str]) -> str:
    if not remarks:
        return text
    end = line_end(text)
    lines = "".join(remark + end for remark in remarks)
    if heading := re.search(rf"(?mi)^#+ +{REMARKS} *\r?\n(?:\r?\n)?", text):
        return text[: heading.end()] + lines + text[heading.end() :]
    return f"{text}{end}## {REMARKS}{end}{end}{lines}"


def digest(*parts: object) -> str:
    return _digest_of(repr(parts))


def _digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def source_lines(listed: Mapping[str, Listed]) -> list[str]:
    lines = []
    for path, each in sorted(listed.items()):
        keys = " ".join(f"{key}.{seal}{'?' if key in each.unsure else ''}" for key, seal in each.seals.items())
        lines.append(rows.line_of(rows.escaped(path), each.read_as, keys))
    return lines
