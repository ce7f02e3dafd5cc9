"""Twice, not once: how a provisional memory comes to be confirmed by another day's session."""

from dataclasses import replace

from memtool.inbox.findings import rewritten
from memtool.memories import gate
from memtool.search.catalog import Catalog
from memtool.search.compare import Wording, judge
from memtool.search.entry import Entry
from memtool.search.provenance import is_provisional
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.transaction import Receipt, Transaction

STAYS = "It is served as provisional until a session on another day saves it again, or the person verifies it."


def claim(catalog: Catalog, session: str) -> str:
    """The day comes from the clock: a memory's `date` is the agent's to choose."""
    return f"{catalog.store.today()} {session}"


def restated(catalog: Catalog, reader: Reader, text: str) -> list[Entry]:
    """Provisional memories that say all of this, in much the same words."""
    new, found = Wording(text), []
    for document in gate.sharing_words(catalog, reader, text):
        if is_provisional(catalog, entry := catalog.entries[document.path]):
            verdict = judge(old := Wording(document.body), new, None, None)
            if verdict and verdict.relation == "same" and _in_order(new, old):
                found.append(entry)
    return found


def _in_order(new: Wording, old: Wording) -> bool:
    """The same words in another order may say who owes whom."""
    said = iter(old.sequence)
    return all(stem in said for stem in new.sequence)


def confirm(current: Transaction, catalog: Catalog, reader: Reader, entry: Entry, session: str) -> Receipt:
    if not reader.agent or not is_provisional(catalog, entry):
        return Receipt()
    earlier = entry.facts_of("claimed") or [f"{entry.date or catalog.store.today()} unknown"]
    now = claim(catalog, session)
    if catalog.store.is_read_only(entry.path) or all(set(each.split()) & set(now.split()) for each in earlier):
        return Receipt(missing=[STAYS])
    document = catalog.store.read(entry.path)
    change = rewritten(document, document.text, {"claimed": [*earlier, now]})
    receipt = current.apply(Operation("confirm", reader.actor, f"Confirm {entry.path}"), [change])
    return replace(receipt, missing=[*receipt.missing, "This confirms it: it is no longer provisional."])
