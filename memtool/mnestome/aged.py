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

    @property
    def is_on_a_trace(self) -> bool:
        return self.action in (FLAG, ARCHIVE_TRACE)

    def __str__(self) -> str:
        return f"{self.action} {self.names[-1] if self.is_on_a_trace else ' + '.join(self.names)}: {self.why}"


def read(store: Store) -> tuple[list[Action], list[Problem]]:
    actions, problems = [], []
    for number, line in enumerate(as_text(files.read_if_there(store.place(PATH))).split("\n"), 1):
        try:
            if line.strip() and not line.startswith("#"):
                data = json.loads(line.removeprefix("- "))
                names = [str(data["names"][0]), *map(str, data["names"][1:])]
                actions.append(Action(str(data["action"]), names, int(data["uses"]), str(data["why"])))
        except (ValueError, LookupError, TypeError, RecursionError):
            problems.append(Problem(PATH, number, "this line cannot be read, and is skipped", "Repair or delete it."))
    return actions, problems


def adding(store: Store, actions: Iterable[Action]) -> Change:
    before = files.read_if_there(store.place(PATH))
    lines = "".join(f"- {json.dumps(vars(action), ensure_ascii=False)}\n" for action in actions)
    return Change(PATH, before, (before or _OPENING).rstrip(b"\n") + b"\n" + lines.encode(errors="replace"))
