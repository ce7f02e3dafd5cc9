"""Which lessons the person has been told of on this machine. Hooks import this, so it loads next to nothing."""

import os
from collections.abc import Iterable

from memtool.machine.state import read_disposable, write_json


def marks(state: str) -> set[str]:
    return set(read_disposable(os.path.join(state, "looked.json")).get("marks", "").split())


def note(state: str, new: Iterable[str]) -> None:
    write_json(os.path.join(state, "looked.json"), {"marks": " ".join(sorted(marks(state).union(new)))}, durable=False)
