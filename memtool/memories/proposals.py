"""What an agent may ask for and only the person can grant."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from memtool.charter import promote
from memtool.errors import MemtoolError, did_you_mean
from memtool.inbox import merge_wording
from memtool.inbox.findings import Finding, Kind, Kinds, finding_about
from memtool.inbox.inbox import ASKED_FOR, Inbox, Proposed, submit
from memtool.memories import edit, remember
from memtool.memories.may_outdate import named_statements
from memtool.prune import update
from memtool.prune.stale import FORGET, STALE
from memtool.prune.supersede import MERGE, SUPERSEDE, says_more
from memtool.prune.unasked import UNBIDDEN
from memtool.search.catalog import Catalog
from memtool.search.compare import Wording, judge
from memtool.search.index import Index
from memtool.search.refs import resolve
from memtool.store import guards
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.store.transaction import transaction
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

KINDS: Kinds = {
    "merge": MERGE,
    "supersede": SUPERSEDE,
    "update": update.UPDATE,
    "stale": STALE,
    "promote": promote.PROMOTE,
    "unasked": UNBIDDEN,
    "unsourced": UNBIDDEN,
    "forget": FORGET,
    "edit": Kind("change", lambda finding: f"Changes {finding.refs[0]} as the diff shows.", edit.as_proposed),
    "remember": Kind("save", lambda finding: f"Saves {finding.refs[0]}.", remember.as_proposed),
}
FOR_AGENTS = ("merge", "supersede", "update", "forget", "promote")
_MOST_REFS = 12


def propose(
    index: Index, reader: Reader, kind: str, refs: Sequence[str], why: str, text: str | None, value: str | None
) -> Proposed:
    """File an agent's proposal.

    `text` is a merge's wording, the rule to promote, or the statement to update. `value` is that one's new wording.
    """
    if kind not in FOR_AGENTS:
        raise MemtoolError("usage", f"{kind!r} cannot be proposed.", did_you_mean(kind, FOR_AGENTS))
    guards.require_text(why, "reason")
    guards.require_no_secret(None, f"{why}\n{text or ''}\n{value or ''}")
    with transaction(index.store) as current:
        catalog = index.catalog()
        if kind == "update":
            finding = update.asked_for(catalog, *named_statements(catalog, reader, list(refs), text), value)
        else:
            finding = _about_whole_memories(catalog, reader, kind, refs, text)
        why = one_line(why, 500)
        if finding.why and kind != "promote":
            why += f" {finding.why}"
        finding = replace(finding, by=reader.actor, why=why, value=ASKED_FOR)
        return submit(current, catalog, finding, Inbox(index, KINDS).planned(finding))


def _about_whole_memories(
    catalog: Catalog, reader: Reader, kind: str, refs: Sequence[str], text: str | None
) -> Finding:
    entries = list(dict.fromkeys(resolve(catalog, reader, ref) for ref in refs))
    least, most = (2, _MOST_REFS) if KINDS[kind].swaps else (1, 1)
    if other := next((entry for entry in entries if entry.kind not in MEMORY_KINDS), None):
        raise MemtoolError("refused", f"{other.path} is a {other.kind} file, not a memory.", "Tell the person.")
    if not least <= len(entries) <= most:
        wanted = "one memory" if most == 1 else f"2 to {most} memories"
        hint = "A merge keeps the first; in a supersede the last replaces the others."
        raise MemtoolError("usage", f"A {kind} proposal names {wanted}.", hint)
    if kind == "promote":
        return promote.asked_for(catalog, entries[0].path, text, None)
    originals = [catalog.store.read(entry.path).body for entry in entries]
    warning = says_more(originals[:-1], originals[-1]) if kind == "supersede" else ""
    finding = finding_about(kind, entries, warning, 0, catalog.store.today())
    if kind == "merge":
        _require_agreement(originals, catalog.settings.locale.decimal_mark)
        return merge_wording.with_draft(finding, text.strip(), originals, reader.actor) if text else finding
    return finding


def _require_agreement(texts: list[str], decimal_mark: str) -> None:
    for one, other in combinations([Wording(text[:4000], decimal_mark) for text in texts], 2):
        if (verdict := judge(one, other, None, None)) and verdict.relation == "clash":
            message = f"They contradict each other, with {redact(verdict.clash)}, so they cannot be merged."
            raise MemtoolError("refused", message, "Propose `supersede`, with the one that holds last.")
