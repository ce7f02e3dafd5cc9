"""`aged.yaml`: what the ager proposed and the person accepted, one action to a line."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from memtool.errors import Problem
from memtool.machine import files
from memtool.store.change import Change
from memtool.store.store import Store
from memtool.store.uncommitted import as_text

PATH = "mnestome/aged.yaml"
REST, FLAG, ARCHIVE_TRACE, ARCHIVE = "rest", "flag trace", "archive trace", "archive"
_OPENING = b"# What the ager proposed and you accepted. Delete a line to take it back.\n"


@dataclass(frozen=True)
class Action:
    action: str
    names: list[str]
    """A mnest's two executors, one executor, or a trace's id and name."""
    uses: int
    """As many as it had. One more wakes it. For a flag, the clock."""
    why: str

    def __str__(self) -> str:
        return f"{self.action} {self.names[-1] if 'trace' in self.action else ' + '.join(self.names)}: {self.why}"


def read(store: Store) -> tuple[list[Action], list[Problem]]:
    actions, problems = [], []
    for number, line in enumerate(as_text(files.read_if_there(store.place(PATH))).split("\n"), 1):
        try:
            if line.strip() and not line.startswith("#"):
                said = json.loads(line.removeprefix("- "))
                names = [str(said["names"][0]), *map(str, said["names"][1:])]
                actions.append(Action(str(said["action"]), names, int(said["uses"]), str(said["why"])))
        except (ValueError, LookupError, TypeError, RecursionError):
            problems.append(Problem(PATH, number, "this line cannot be read, and is skipped", "Repair or delete it."))
    return actions, problems


def adding(store: Store, actions: Iterable[Action]) -> Change:
    before = files.read_if_there(store.place(PATH))
    lines = "".join(f"- {json.dumps(vars(each), ensure_ascii=False)}\n" for each in actions).encode(errors="replace")
    return Change(PATH, before, (before or _OPENING).rstrip(b"\n") + b"\n" + lines if lines else before)
