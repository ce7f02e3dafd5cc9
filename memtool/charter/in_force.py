"""The charter that is in force on this machine, while a conflict in it is not decided."""

from memtool.errors import Unreadable
from memtool.machine.state import names_in, read_disposable
from memtool.markdown.merge import Overlap, merge
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.documents import CHARTER, Document, parsed
from memtool.store.store import Store
from memtool.store.uncommitted import as_text
from memtool.text.names import original_of


def note_displaced(store: Store, arrived: list[Change]) -> None:
    """The machine that merged kept its own rules in the charter, so ours arrive in the conflict copy."""
    charter = next((change for change in arrived if change.path == CHARTER), None)
    for copy in (change for change in arrived if original_of(change.path) == CHARTER and change.after):
        if charter and charter.after:
            versions = charter.before, charter.after, copy.after
            ours, standing, other = (set(as_text(each).splitlines()) for each in versions)
            if len(ours ^ other) < len(ours ^ standing):
                store.save_local("displaced", {"copy": copy.path, "charter": as_text(charter.after)})


def _undecided(store: Store) -> list[str]:
    """A rejection keeps both files, and is a decision too."""
    copies = [name for name in names_in(store.root) if original_of(name) == CHARTER]
    names = names_in(store.root / "proposals/decided") if copies else []
    records = (journal.on_disk(store, f"proposals/decided/{name}") for name in names)
    decided = filter(None, (parsed("proposals/record.md", data or b"") for data in records))
    rejected = [each.text for each in decided if each.header.text("decision") == "rejected"]
    return [name for name in copies if not any(name in text for text in rejected)]


def in_force(store: Store, missing: list[str]) -> str:
    """Raises MemtoolError if the charter cannot be read."""
    charter, copies = store.read(CHARTER), _undecided(store)
    if charter.conflict_lines:
        missing.append(
            "WARNING: a git merge left a conflict in the charter. This machine's rules hold. Tell the person."
        )
        return charter.our_side
    if not copies:
        return charter.body
    missing.append(
        "WARNING: two machines changed the same rule of the charter, and the conflict is not decided. This machine's "
        "rules hold meanwhile. Tell the person to look at `memtool inbox`."
    )
    displaced = read_disposable(store.state / "displaced.json")
    if displaced.get("copy") not in copies:
        return charter.body
    try:
        # Whatever has changed in the charter since then holds too.
        ours = merge(displaced["charter"].encode(), charter.data, journal.on_disk(store, displaced["copy"]), [])
        return Document.parse(CHARTER, ours or b"").body
    except (Overlap, Unreadable):
        return charter.body
