"""What a session's agent is still to be told. It stays here until a hook has given it, so that it is given once.

Hooks import this, so it loads next to nothing.
"""

import os
import time
from contextlib import suppress
from typing import Any

from memtool.machine.state import names_in, read_disposable, write_json

BRIEFING = "briefing"


def owe(state: str, key: str, name: str, request: dict[str, Any]) -> None:
    """A request is what `watch.answers` takes, or `tell` with a text. One of the same name is replaced."""
    write_json(os.path.join(state, "owed", key, name), {"since": time.time(), **request}, durable=False)


def owe_briefing(state: str, key: str, why: str) -> None:
    forget_briefed(state, key)
    owe(state, key, BRIEFING, {"do": "wake", "why": why})


def waiting(state: str, key: str) -> dict[str, dict[str, Any]]:
    """The briefing first, and then the oldest."""
    folder = os.path.join(state, "owed", key)
    found = [(name, request) for name in names_in(folder) if (request := read_disposable(os.path.join(folder, name)))]
    return dict(sorted(found, key=lambda each: (each[0] != BRIEFING, each[1].get("since", 0))))


def settle(state: str, key: str, name: str) -> bool:
    """Of several hooks that run at once, only one is told that it was still owed."""
    try:
        os.unlink(os.path.join(state, "owed", key, name))
    except FileNotFoundError:
        return False
    return True


def _briefed_file(state: str, key: str) -> str:
    return os.path.join(state, "sessions", f"{key}.briefed")


def briefed(state: str, key: str) -> list[str]:
    """Digests of the parts of a briefing that the agent's context holds."""
    return list(read_disposable(_briefed_file(state, key)).get("parts", ()))


def note_briefed(state: str, key: str, parts: list[str]) -> None:
    write_json(_briefed_file(state, key), {"parts": sorted({*briefed(state, key), *parts})}, durable=False)


def forget_briefed(state: str, key: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(_briefed_file(state, key))
