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
    """Store a request, in the place of any of that name. It is what `watch.answers` takes, or `tell` with a text."""
    write_json(os.path.join(state, "owed", key, name), {"since": time.time(), **request}, durable=False)


def owe_briefing(state: str, key: str, why: str) -> None:
    forget_briefed(state, key)
    owe(state, key, BRIEFING, {"do": "wake", "why": why})


def waiting(state: str, key: str) -> dict[str, dict[str, Any]]:
    """A session's requests by name: the briefing first, and then the oldest."""
    folder = os.path.join(state, "owed", key)
    requests = {name: read_disposable(os.path.join(folder, name)) for name in names_in(folder)}
    names = sorted(requests, key=lambda name: (name != BRIEFING, requests[name].get("since", 0)))
    return {name: requests[name] for name in names if requests[name]}


def settle(state: str, key: str, name: str) -> bool:
    """Remove a request, and return whether it was still there. Of hooks that run at once, only one finds it so."""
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
