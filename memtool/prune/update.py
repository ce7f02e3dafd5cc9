"""Updating one line by a later word. Nothing else in the note moves."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from memtool.errors import MemtoolError
from memtool.inbox.findings import MEMTOOL, Finding, Kind, fingerprint, outdated, rewritten
from memtool.prune import strike
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.links import citation
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS, Document
from memtool.store.journal import Change
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line

_AROUND = 3
"""The lines before and after a statement that a card shows."""


class Quoted(NamedTuple):
    entry: Entry
    line: int
    text: str
    day: int

    def __str__(self) -> str:
        return f"{self.entry.path}:{self.line}{f', {date.fromordinal(self.day)}' if self.day else ''}: {self.text}"


def may_update(catalog: Catalog, old: Entry, new: Entry) -> bool:
    """Private words stay out of other notes, and one project says nothing of another."""
    theirs, mine = (entry.scope(catalog.settings) for entry in (old, new))
    is_elsewhere = bool(mine.project and theirs.project) and not mine.is_of(theirs.project)
    return (theirs.private or not mine.private) and not is_elsewhere


def _place(catalog: Catalog, quoted: Quoted) -> list[int]:
    """Which of how many statements with these words it is."""
    lines = strike.lines_saying(catalog.store.read(quoted.entry.path), quoted.text)
    return [lines.index(quoted.line), len(lines)] if quoted.line in lines else [0, -1]


def finding_for(catalog: Catalog, old: Quoted, new: Quoted, value: float, wording: str | None = None) -> Finding:
    day = date.fromordinal(new.day) if new.day else catalog.store.today()
    project = "" if old.entry.scope(catalog.settings).project else new.entry.scope(catalog.settings).project
    details = {
        "old": old.text,
        "new": new.text,
        "places": [_place(catalog, old), _place(catalog, new)],
        "day": day.isoformat(),
    }
    return Finding(
        kind="update",
        refs=(old.entry.path, new.entry.path),
        why=f'It says "{one_line(old.text, 120)}"; the later word, of {day}, is "{one_line(new.text, 160)}"',
        fingerprints=tuple(fingerprint(each.entry.ref, one_line(each.text)) for each in (old, new)),
        value=value,
        date=catalog.store.today(),
        evidence=(str(old), str(new)),
        details=details | ({"wording": wording} if wording else {}) | ({"project": project} if project else {}),
    )


def _line_now(document: Document, said: str, place: list[int]) -> int:
    """Lines may have come or gone above it. Of several alike, it is known only while all of them stand."""
    lines, (nth, among) = strike.lines_saying(document, said), place
    if len(lines) != among:
        raise outdated(f"{document.path} no longer says that")
    return lines[nth]


def statements_of(catalog: Catalog, finding: Finding) -> list[tuple[Document, int]]:
    if len(finding.refs) != 2:
        raise outdated("it does not name a memory and its later word")
    entries = []
    for path, kinds in zip(finding.refs, (MEMORY_KINDS, MEMORY_KINDS + LOG_KINDS), strict=True):
        entry = catalog.entries.get(path)
        if entry is None or entry.kind not in kinds or not catalog.sees(Reader(), entry):
            raise outdated(f"{path} is gone")
        if path in catalog.successors():
            raise outdated(f"{path} has been superseded")
        entries.append(entry)
    if not may_update(catalog, *entries):
        raise outdated(f"{entries[1].path} is private, or of another project")
    if finding.by == MEMTOOL and not catalog.settings.prunes(entries[0].path, entries[0].tag_list):
        raise outdated(f"a rule in memtool.yaml exempts {entries[0].path} from pruning")
    documents, details = map(catalog.store.read, finding.refs), finding.details
    sides = zip(documents, (details["old"], details["new"]), details["places"], strict=True)
    return [(document, _line_now(document, said, place)) for document, said, place in sides]


def _replacement(note: Document, line: int, finding: Finding) -> tuple[int, int, str]:
    details = finding.details
    new, source = one_line(details.get("wording") or details["new"]), citation(details["day"], finding.refs[1])
    return strike.updated(note, details["old"], line, new, source, "wording" in details)


def _plan(index: Index, finding: Finding) -> list[Change]:
    index.store.require_writable(finding.refs[0])
    (note, line), _ = statements_of(index.catalog(), finding)
    start, end, text = _replacement(note, line, finding)
    return [rewritten(note, note.text[:start] + text + note.text[end:])]


def _effect(finding: Finding) -> str:
    project = finding.details.get("project")
    wider = f" The later word is from the project {project}; every project will see it." if project else ""
    return f"Only that statement changes, and it cites the later word.{wider}"


def _excerpts(index: Index, finding: Finding) -> list[str]:
    """Each statement among its neighbours, under its heading."""
    found = []
    for document, number in statements_of(index.catalog(), finding):
        lines = [line.rstrip("\r\n") for line in document.lines]
        top = max(number - 1 - _AROUND, document.header.body)
        heading = next((line for line in reversed(lines[document.header.body : top]) if line.startswith("#")), "")
        shown = [line for line in lines[top : number + _AROUND] if not line.startswith("<!--")]
        if document.kind == "session":
            heading, shown = "", [line[2:] for line in shown if line.startswith(">")]
        found.append("\n".join(filter(None, [heading and f"{heading}\n…", *shown])))
    return found


def asked_for(catalog: Catalog, old: Quoted, new: Quoted, wording: str | None) -> Finding:
    if not may_update(catalog, old.entry, new.entry):
        raise MemtoolError("refused", "The later word is private, or of another project.", "Tell the person.")
    finding = finding_for(catalog, old, new, 0, one_line(wording or ""))
    # Another wording is another proposal.
    return replace(finding, fingerprints=(*finding.fingerprints, *([fingerprint(wording)] if wording else [])))


UPDATE = Kind("update", _effect, _plan, excerpts=_excerpts)
