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
    """Record it if this machine's rules arrive in a conflict copy: the machine that merged kept its own."""
    charter = next((change for change in arrived if change.path == CHARTER), None)
    if not (charter and charter.after):
        return
    for copy in arrived:
        if original_of(copy.path) == CHARTER and copy.after:
            versions = charter.before, charter.after, copy.after
            ours, in_charter, in_copy = (set(as_text(version).splitlines()) for version in versions)
            if len(ours ^ in_copy) < len(ours ^ in_charter):
                store.save_local("displaced", {"copy": copy.path, "charter": as_text(charter.after)})


def _undecided(store: Store) -> list[str]:
    """The charter's conflict copies that wait for a decision. A rejection keeps both files, and is a decision too."""
    copies = [name for name in names_in(store.root) if original_of(name) == CHARTER]
    if not copies:
        return []
    for name in names_in(store.root / "proposals/decided"):
        record = parsed("proposals/record.md", journal.on_disk(store, f"proposals/decided/{name}") or b"")
        if record and record.header.text("decision") == "rejected":
            copies = [copy for copy in copies if copy not in record.text]
    return copies


def in_force(store: Store, missing: list[str]) -> str:
    """The text of the charter that holds on this machine. Raises MemtoolError if it cannot be read."""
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
