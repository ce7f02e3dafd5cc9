"""Finding the memories that an agent saved on its own, or without a source. They come as one list."""

from collections.abc import Iterator
from dataclasses import replace

from memtool.errors import MemtoolError, count, some
from memtool.inbox.checklists import Tickable, items_of, with_items
from memtool.inbox.findings import Finding, fingerprint_of
from memtool.inbox.survey import Survey
from memtool.prune.stale import FORGET
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.text.excerpts import one_line

_WIDTH = 140


def _answered(catalog: Catalog) -> set[str]:
    """The fingerprints of the memories on lists that the person has decided. What they left unticked, they kept."""
    fingerprints = set[str]()
    for entry in catalog.entries.values():
        is_decided_list = entry.kind == "proposal" and entry.facts_of("decision") and len(entry.facts_of("refs")) > 1
        if is_decided_list and entry.facts_of("action") in (["unasked"], ["unsourced"]):
            fingerprints.update(entry.facts_of("evidence"))
    return fingerprints


def unbidden(survey: Survey) -> Iterator[Finding]:
    answered = _answered(survey.catalog)
    for entry in survey.memories:
        if entry.by == PERSON or "verified" in entry.facts or fingerprint_of(entry) in answered:
            continue
        if entry.source == "unknown":
            yield survey.finding("unsourced", [entry], f"{entry.by} gave no source for this.", 0.5, {})
        elif entry.asked == 0:
            value = 0.45 if entry.source == "inferred" else 0.35
            yield survey.finding("unasked", [entry], f"{entry.by} saved this without your asking.", value, {})


def _together(catalog: Catalog, findings: list[Finding]) -> Finding:
    """The findings as one checklist, with nothing ticked."""
    entries = [catalog.entries[finding.refs[0]] for finding in findings]
    how = "without a source" if findings[0].kind == "unsourced" else "without your asking"
    whole = replace(
        findings[0],
        refs=tuple(entry.path for entry in entries),
        why=f"{some(sorted({entry.by for entry in entries}))} saved these {len(entries)} {how}.",
        fingerprints=tuple(dict.fromkeys(mark for finding in findings for mark in finding.fingerprints)),
        value=max(finding.value for finding in findings),
        evidence=tuple(line for finding in findings for line in finding.evidence),
    )
    texts = (f"{one_line(catalog.store.read(entry.path).body, _WIDTH)} ({entry.source})" for entry in entries)
    return with_items(whole, (Tickable(text, is_ticked=False) for text in texts))


def _ticked(finding: Finding) -> list[str]:
    items = items_of(finding) or [Tickable("")]
    return [ref for ref, item in zip(finding.refs, items, strict=True) if item.is_ticked]


def _plan(index: Index, finding: Finding) -> list[Change]:
    if not _ticked(finding):
        # The card shows what could go. `_require_ticks` keeps a yes from taking it.
        finding = with_items(finding, (replace(item, is_ticked=True) for item in items_of(finding)))
    changes = (change for ref in _ticked(finding) for change in FORGET.plan(index, replace(finding, refs=(ref,))))
    return list({change.path: change for change in changes}.values())


def _require_ticks(_index: Index, finding: Finding, _changes: list[Change]) -> None:
    if not _ticked(finding):
        raise MemtoolError("usage", "Nothing is ticked, so nothing was forgotten.", "Tick some with t, or give --only.")


def _effect(finding: Finding) -> str:
    if not items_of(finding):
        return FORGET.effect(finding)
    going = _ticked(finding)
    if not going:
        return "Forgets those that you tick. None is ticked."
    staying = len(finding.refs) - len(going)
    rest = f", and keeps the other {staying}" if staying else ""
    return f"Forgets {count(len(going), 'ticked memory', 'ticked memories')}{rest}. History keeps the text."


UNBIDDEN = replace(FORGET, effect=_effect, plan=_plan, before=_require_ticks, verifies=True, together=_together)
