"""Changes to the charter and the register that memtool did not make.

An agent with a shell edits a file exactly as the person does. So each such change is reported until the
person says that it was theirs.
"""

import datetime
from dataclasses import dataclass

from memtool.errors import MemtoolError
from memtool.history import log
from memtool.store import journal
from memtool.store.documents import PERSON
from memtool.store.operations import OUTSIDE, Operation
from memtool.store.store import Store

REGISTER = "register"


@dataclass(frozen=True)
class OutsideEdit:
    path: str
    date: datetime.date | None
    """`None` while it is not committed."""
    before: dict[str, bytes | None]
    after: dict[str, bytes | None]

    def __str__(self) -> str:
        return f"the change to {self.path} " + (f"of {self.date}" if self.date else "that is not committed yet")


def vouching(path: str, reason: str) -> Operation:
    return Operation("verify", PERSON, f"Verify {path}", reason)


@dataclass(frozen=True)
class Unconfirmed:
    commits: str
    """As a range for git."""
    confirmation: str
    """The id of the operation that they follow."""
    undone: set[str]


def _settling(path: str) -> tuple[str, str]:
    """The options by which `git log` finds the commits that vouch for a path or undo something."""
    return f"--grep=^Verify {path}$", "--grep=^Memtool-Undoes: "


def unconfirmed(store: Store, path: str) -> Unconfirmed:
    """The history since the vault was made, or the person last vouched for a file or folder."""
    undone = set()
    for entry in log.entries(store, *_settling(path), "--grep=^Memtool-Operation: init$"):
        if entry.undoes and not entry.undone:
            undone.add(entry.undoes)
        elif entry.operation in ("init", "verify") and not entry.undone:
            return Unconfirmed(f"{entry.commit}..HEAD", entry.id, undone)
    return Unconfirmed("HEAD", "", undone)


def may_be_settled_since(store: Store, path: str, commit: str) -> bool:
    """Whether a later commit vouches for the path or undoes something. That is quicker to ask than what is open."""
    try:
        return any(log.commits(store, "-n1", *_settling(path), f"{commit}..HEAD", "--"))
    except MemtoolError:
        # An erase has rewritten history.
        return True


def outside_edits(store: Store, path: str) -> list[OutsideEdit]:
    """The outside edits of a file or folder that are not confirmed, newest first."""
    git, edits = store.git, []
    if git.head() is None:
        return []
    journalled: dict[str, bytes | None] = {}
    for place in journal.waiting(store):
        journalled |= {change.path: change.after for change in journal.load(place).changes}
    on_disk = {name: journal.on_disk(store, name) for name in git.changed_paths(path)}
    by_hand = {name: data for name, data in on_disk.items() if name not in journalled or journalled[name] != data}
    if by_hand:
        edits.append(OutsideEdit(path, None, git.contents("HEAD", list(by_hand)), by_hand))
    since = unconfirmed(store, path)
    for entry in log.entries(store, "--no-merges", since.commits, "--", path):
        if entry.operation == OUTSIDE and entry.id not in since.undone:
            before, after = (git.contents(commit, list(entry.paths)) for commit in (f"{entry.commit}^", entry.commit))
            edits.append(OutsideEdit(path, entry.time.date(), before, after))
    return edits
