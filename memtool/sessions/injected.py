"""The record of what hooks have given an agent, and why. Hooks import this, so it loads next to nothing."""

import json
import os
from collections.abc import Sequence
from datetime import datetime
from typing import TypeAlias

from memtool.machine.state import names_in
from memtool.sessions import spool
from memtool.sessions.consent import Visit
from memtool.text.excerpts import one_line

Given: TypeAlias = tuple[str, str | None, str]
"""What it is, its id, and why."""
_BEGINNING = 80


def _file(state: str, key: str) -> str:
    return os.path.join(state, "sessions", f"{key}.injected")


def keys(state: str) -> list[str]:
    """The keys of the sessions that have been given anything."""
    names = names_in(os.path.join(state, "sessions"))
    return [name.removesuffix(".injected") for name in names if name.endswith(".injected")]


def records(state: str, key: str) -> list[dict[str, str]]:
    try:
        with open(_file(state, key), encoding="utf-8") as file:
            return [json.loads(line) for line in file if line.endswith("}\n")]
    except (OSError, ValueError):
        return []


def note(visit: Visit, key: str, when: datetime, items: Sequence[Given], prompt: str) -> None:
    """Record what was given, and why, for the person to see. The session's log gets only the names."""
    if not items:
        return
    spool.begin(visit, key, when)
    beginning = one_line(prompt, _BEGINNING)
    with open(_file(visit.state, key), "a", encoding="utf-8") as file:
        for what, item_id, why in items:
            record = {"time": when.isoformat(), "prompt": beginning, "what": what, "id": item_id, "why": why}
            file.write(json.dumps(record) + "\n")
    spool.record(visit, key, when, "memtool", "\n".join(f"Injected {what} ({why})" for what, _, why in items))
