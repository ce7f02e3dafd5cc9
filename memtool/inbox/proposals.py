"""A proposal's file, and the short record that a decision leaves."""

import datetime
import json
import re
from dataclasses import dataclass, field

from memtool.inbox.checklists import Tickable
from memtool.inbox.findings import Finding
from memtool.inbox.offered_checks import OfferedCheck
from memtool.store.documents import Document
from memtool.store.shipped import fill
from memtool.text.excerpts import one_line

FOLDER = "proposals"
_BODY = re.compile(
    r"(?P<why>.*)\n\n(?P<evidence>(?:- .*\n)*)\n?(?P<fence>`{3,})diff\n(?s:(?P<diff>.*?))\n(?P=fence)\n"
    r"(?:\n```json\n(?P<details>.*)\n```\n)?"
)


@dataclass(frozen=True, kw_only=True)
class Proposal:
    id: str
    kind: str
    refs: list[str]
    why: str
    evidence: list[str]
    effect: str
    """What accepting it does, in a sentence."""
    diff: str
    by: str
    date: datetime.date | None
    value: float
    path: str | None
    """Its file; `None` for a finding that is not in the inbox."""
    problem: str | None = None
    """Why it cannot be accepted."""
    checks: list[OfferedCheck] = field(default_factory=list)
    """For a rule: what could enforce it. They enter the charter only if the person says so."""
    quote: str | None = None
    """For a lesson: the person's words."""
    forms: list[str] = field(default_factory=list)
    """What it can be accepted as, where there is a choice."""
    items: list[Tickable] = field(default_factory=list)
    """For a checklist: what it lists. Accepting takes those that are ticked."""


def pending_path(proposal_id: str) -> str:
    return f"{FOLDER}/{proposal_id}.md"


def record_path(proposal_id: str) -> str:
    return f"{FOLDER}/decided/{proposal_id}.md"


def _header(finding: Finding) -> dict[str, str | list[str]]:
    return {
        "id": finding.id,
        "action": finding.kind,
        "by": finding.by,
        "refs": list(finding.refs),
        "evidence": list(finding.fingerprints),
    }


def render(finding: Finding, diff: str) -> bytes:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", diff))])
    parts = [
        one_line(finding.why),
        "\n".join(f"- {one_line(line)}" for line in finding.evidence),
        f"{fence}diff\n{diff}\n{fence}",
        f"```json\n{json.dumps(finding.details, ensure_ascii=False)}\n```" if finding.details else "",
    ]
    header = _header(finding) | {"date": finding.date.isoformat(), "value": str(round(100 * finding.value) or 1)}
    return fill("proposal.md", header, "\n\n".join(filter(None, parts))).encode(errors="replace")


def render_record(finding: Finding, decision: str, today: datetime.date, reason: str) -> bytes:
    """The record of a decision. It holds none of the memories' text."""
    header = _header(finding) | {"decision": decision, "date": today.isoformat()}
    text = f"{decision.capitalize()}: {one_line(reason)}" if reason.strip() else f"{decision.capitalize()}."
    return fill("proposal.md", header, text).encode(errors="replace")


def parse(document: Document) -> tuple[Finding, str]:
    """The finding and its diff, as far as they can be read. Nothing here says that they can be trusted."""
    parts, value = _BODY.match(document.body), document.header.text("value")
    try:
        details = json.loads(parts["details"] or "{}") if parts else {}
    except (ValueError, RecursionError):
        details = {}
    finding = Finding(
        kind=document.header.text("action") or "unknown",
        refs=tuple(document.listed("refs")),
        why=one_line(document.body.strip().partition("\n")[0], 1000),
        evidence=tuple(line[2:] for line in parts["evidence"].splitlines()) if parts else (),
        fingerprints=tuple(document.listed("evidence")),
        value=min(int(value), 100) / 100 if re.fullmatch("[0-9]{1,3}", value) else 0,
        date=document.date or datetime.date.min,
        by=document.by,
        details=details if isinstance(details, dict) else {},
    )
    return finding, parts["diff"] if parts else ""
