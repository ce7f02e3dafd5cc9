"""Which lines of a project's shared file came from this vault. A git name cannot tell, since two people may have one.

The record is a file of the vault, so it reaches another machine together with the rules that the lines came from.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from memtool.errors import MemtoolError, Unreadable
from memtool.machine import files
from memtool.markdown.splice import set_setting
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.operations import Operation
from memtool.store.project_names import identifiers_in
from memtool.store.settings import TEAM_LINES
from memtool.store.store import Store
from memtool.store.transaction import Transaction
from memtool.team.file import Item
from memtool.text.encoding import decode

_OPENING = b"# For each project, digests of the lines that this vault has written to its TEAM-MEMORY.md.\n"


@dataclass(frozen=True)
class Written:
    """What this vault has written to one project's file."""

    digests: set[str]
    """The signature of every line, since a branch may still have an old one; and its seal, until it is taken out."""

    def is_ours(self, item: Item) -> bool:
        return item.signature in self.digests

    def should_stand(self, item: Item) -> bool:
        """Whether this wording was shared, and `share` has not taken it out since."""
        return item.seal in self.digests

    def others(self, items: Iterable[Item]) -> list[Item]:
        """The items but those from this vault, whose agents know them already."""
        return [item for item in items if not self.is_ours(item)]


def _record(store: Store) -> tuple[bytes | None, dict[str, list[str]]]:
    """The record's bytes, and the digests under each project's name in it."""
    try:
        data = files.read_if_there(store.place(TEAM_LINES))
        return data, identifiers_in(data)
    except Unreadable as error:
        raise MemtoolError("settings", f"{TEAM_LINES}: {error.reason}.", error.repair) from None


def written_to(store: Store, project: str) -> Written:
    return Written(_under(store.all_names(project), _record(store)[1]))


def _under(names: Iterable[str], recorded: dict[str, list[str]]) -> set[str]:
    """The digests that are recorded under any of a project's names."""
    return {digest for name in names for digest in recorded.get(name, ())}


def note_written(current: Transaction, project: str, ours: Sequence[Item], removed: Sequence[Item]) -> None:
    """Record the items that are this vault's, and those of them that it takes out."""
    names = current.store.all_names(project)
    data, recorded = _record(current.store)
    digests = _under(names, recorded) | {part for item in ours for part in (item.signature, item.seal)}
    text, encoding = decode(data or _OPENING)
    for earlier in names[1:]:
        text = set_setting(text, earlier, None)
    text = set_setting(text, project, sorted(digests - {item.seal for item in removed}))
    operation = Operation("project", PERSON, f"Note what {project} has shared")
    current.apply(operation, [Change(TEAM_LINES, data, encoding.encode(text, TEAM_LINES))])
