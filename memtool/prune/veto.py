"""The person's answer to a change that a reading claims: it is none, or the later fact is on another matter."""

from dataclasses import replace

from memtool.inbox.findings import Finding, Form, Kind
from memtool.prune.replacements import Replacement, matters_of, quoted, replacement_of
from memtool.readings.check import LONGEST_MATTER
from memtool.readings.correcting import with_decision
from memtool.readings.matters import Matters
from memtool.readings.recording import changes_for
from memtool.readings.statements import SourceStatement
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact_part

NO_CHANGE = Form("veto", "v", "no change: veto the later fact", "veto")
PART = Form("part", "p", "two matters: part them", "part")
_AROUND = 3
"""The lines before and after a statement that a card shows."""
_VALUE, _FOR_A_NEW_CHANGE, _NEW_FOR_DAYS = 0.05, 0.2, 60


def finding_for(matters: Matters, pair: Replacement) -> Finding:
    """The card that offers a veto. The newest changes come first, but all after the cards that tidy something."""
    old, new, today = quoted(matters, pair.old), quoted(matters, pair.new), matters.catalog.store.today()
    change = f'"{one_line(new.words, 80)}" has replaced "{one_line(old.words, 80)}"'
    newness = max(0, 1 - (today.toordinal() - new.day) / _NEW_FOR_DAYS)
    return Finding(
        kind="veto",
        refs=(old.source.path, new.source.path),
        why=f'On "{one_line(pair.new.fact.matter)}", {change}, as read by {pair.new.read_by}.',
        fingerprints=(old.fingerprint, new.fingerprint),
        value=_VALUE + _FOR_A_NEW_CHANGE * newness,
        date=today,
        evidence=(str(old), str(new)),
        details={"quoted": old.words, "old": old.words, "new": new.words},
    )


def _plan(index: Index, finding: Finding) -> list[Change]:
    matters = matters_of(index)
    later, corrected = replacement_of(matters, finding).new, None
    if finding.details.get("form") == PART.name:
        # The model's words may come from the other source, and would no longer be withdrawn with that.
        name = redact_part(later.statement.standing, matters.shelf.text_with_secrets(later.source))
        corrected = replace(later.fact, matter=one_line(name, LONGEST_MATTER), says="", asked="")
    reading = with_decision(matters.shelf, later.source, later.fact, later.statement, corrected)
    return changes_for(matters.shelf, reading)


def _effect(finding: Finding) -> str:
    if finding.details.get("form") == PART.name:
        return f"The fact in {finding.refs[1]} gets a matter of its own, and both hold. No note changes."
    return f"A veto takes the fact out of the reading of {finding.refs[1]} for good. No note changes."


def excerpts(index: Index, places: list[tuple[Entry, SourceStatement]]) -> list[str]:
    """Each statement among its neighbours, under its heading."""
    shown = []
    for source, statement in places:
        document = index.store.read(source.path)
        lines = [line.rstrip("\r\n") for line in document.lines]
        top = max(statement.line - 1 - _AROUND, document.header.body)
        heading = next((line for line in reversed(lines[document.header.body : top]) if line.startswith("#")), "")
        near = [line for line in lines[top : statement.line + _AROUND] if not line.startswith("<!--")]
        if statement.turn:
            heading, near = "", [line[2:] for line in near if line.startswith(">")]
        if heading:
            near = [heading, "…", *near]
        shown.append("\n".join(filter(None, near)))
    return shown


def _excerpts(index: Index, finding: Finding) -> list[str]:
    pair = replacement_of(matters_of(index), finding)
    return excerpts(index, [(answer.source, answer.statement) for answer in (pair.old, pair.new)])


VETO = Kind("veto", _effect, _plan, excerpts=_excerpts, forms=lambda _: [PART], is_about_readings=True)
