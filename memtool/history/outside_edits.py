"""Changes to the charter and the register that memtool did not make.

An agent with a shell edits a file exactly as the person does. So each such change is reported until the
person says that it was theirs.
"""

import datetime
from dataclasses import dataclass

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


def unconfirmed(store: Store, path: str) -> Unconfirmed:
    """The history since the vault was made, or the person last vouched for a file or folder."""
    patterns = f"--grep=^Verify {path}$", "--grep=^Memtool-Operation: init$", "--grep=^Memtool-Undoes: "
    undone = set()
    for entry in log.entries(store, *patterns):
        if entry.undoes and not entry.undone:
            undone.add(entry.undoes)
        elif entry.operation in ("init", "verify") and not entry.undone:
            return Unconfirmed(f"{entry.commit}..HEAD", entry.id, undone)
    return Unconfirmed("HEAD", "", undone)


def outside_edits(store: Store, path: str) -> list[OutsideEdit]:
    """Those that are not confirmed, newest first."""
    git, found = store.git, []
    if git.head() is None:
        return []
    journalled = {c.path: c.after for place in journal.waiting(store) for c in journal.load(place).changes}
    changed = {name: journal.on_disk(store, name) for name in git.changed_paths(path)}
    if changed := {name: data for name, data in changed.items() if journalled.get(name, b"?") != data}:
        found.append(OutsideEdit(path, None, git.contents("HEAD", list(changed)), changed))
    since = unconfirmed(store, path)
    for entry in log.entries(store, "--no-merges", since.commits, "--", path):
        if entry.operation == OUTSIDE and entry.id not in since.undone:
            before, after = (git.contents(commit, list(entry.paths)) for commit in (f"{entry.commit}^", entry.commit))
            found.append(OutsideEdit(path, entry.time.date(), before, after))
    return found
