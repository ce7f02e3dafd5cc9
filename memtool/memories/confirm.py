"""Twice, not once: how a provisional memory comes to be confirmed by another day's session."""

from dataclasses import replace

from memtool.memories import gate
from memtool.search.catalog import Catalog
from memtool.search.compare import Wording, judge
from memtool.search.entry import Entry
from memtool.search.provenance import is_provisional
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.rewriting import rewritten
from memtool.store.transaction import Receipt, Transaction

STAYS = "It is served as provisional until a session on another day saves it again, or the person verifies it."


def claim(catalog: Catalog, session: str) -> str:
    """An entry for a memory's `claimed`. The day comes from the clock, since `date` is the agent's to choose."""
    return f"{catalog.store.today()} {session}"


def restated(catalog: Catalog, reader: Reader, text: str) -> list[Entry]:
    """Provisional memories that say all of this, in much the same words."""
    new, entries = Wording(text), []
    for document in gate.sharing_words(catalog, reader, text):
        entry = catalog.entries[document.path]
        if is_provisional(catalog, entry) and _restates(new, Wording(document.body)):
            entries.append(entry)
    return entries


def _restates(new: Wording, old: Wording) -> bool:
    verdict = judge(old, new, None, None)
    # The same words in another order may say who owes whom.
    old_stems = iter(old.sequence)
    return verdict is not None and verdict.relation == "same" and all(stem in old_stems for stem in new.sequence)


def confirm(current: Transaction, catalog: Catalog, reader: Reader, entry: Entry, session: str) -> Receipt:
    if not reader.agent or not is_provisional(catalog, entry):
        return Receipt()
    earlier = entry.facts_of("claimed") or [f"{entry.date or catalog.store.today()} unknown"]
    now = claim(catalog, session)
    is_independent = any(set(old.split()).isdisjoint(now.split()) for old in earlier)
    if catalog.store.is_read_only(entry.path) or not is_independent:
        return Receipt(missing=[STAYS])
    document = catalog.store.read(entry.path)
    change = rewritten(document, document.text, {"claimed": [*earlier, now]})
    receipt = current.apply(Operation("confirm", reader.actor, f"Confirm {entry.path}"), [change])
    return replace(receipt, missing=[*receipt.missing, "This confirms it: it is no longer provisional."])
