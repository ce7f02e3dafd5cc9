"""A text channel between listeners and one autonomous agent. Its state belongs to this machine."""

import time
from dataclasses import dataclass
from datetime import datetime
from string import Template
from typing import Any

from memtool.errors import MemtoolError
from memtool.store import guards
from memtool.store.shipped import shipped
from memtool.store.store import Store
from memtool.text.secrets import redact

_KEPT_MESSAGES = 200
_MAX_MESSAGE = 8000


@dataclass(frozen=True)
class Message:
    number: int
    time: datetime
    text: str
    from_listener: bool
    state: str
    """A listener's message is `waiting`, `delivered`, `answered`, or met with `silence`."""


@dataclass(frozen=True)
class Said:
    messages: list[Message]
    response: str | None
    missing: list[str]


def frame(store: Store, agent: str) -> str:
    """The text that tells an agent how the channel works."""
    allowance = store.settings().budgets.get(agent)
    cost = "You have no token budget."
    if allowance:
        cost = f"Actions spend a token budget ({allowance.typed}). At zero they are refused until it refreshes."
    text = Template(shipped("templates/channel-frame.md").read_text(encoding="utf-8"))
    return text.substitute(agent=agent, budget=cost, chain_cap=store.settings().chain_cap).strip()


def post(store: Store, state: dict[str, Any], text: str, from_listener: bool) -> int:
    """Add a message to the channel's state, and give its number."""
    messages = state.setdefault("messages", [])
    number = messages[-1]["number"] + 1 if messages else 1
    message = {"number": number, "time": store.clock().isoformat(), "text": text, "from_listener": from_listener}
    messages.append(message | {"state": "waiting" if from_listener else "said"})
    last_dropped = number - _KEPT_MESSAGES
    state["messages"] = [
        posted for posted in messages if posted["state"] == "waiting" or posted["number"] > last_dropped
    ]
    return number


def away_until(store: Store, state: dict[str, Any]) -> datetime | None:
    until = datetime.fromisoformat(state["until"]) if state.get("until") else None
    return until if until and until > store.clock() else None


def _messages(store: Store) -> list[Message]:
    stored = store.local("channel").get("messages", [])
    return [Message(**message | {"time": datetime.fromisoformat(message["time"])}) for message in stored]


def say(store: Store, text: str | None, wait: float) -> Said:
    """Leave a message and wait for its response; without one, show the conversation."""
    if text is None:
        return Said(_messages(store), None, [])
    guards.require_text(text, "message")
    if len(text) > _MAX_MESSAGE:
        raise MemtoolError(
            "refused", f"A message holds at most {_MAX_MESSAGE:,} characters.", "Add long texts to the library."
        )
    with store.changing_local("channel") as state:
        number = post(store, state, redact(text.strip()), from_listener=True)
        until = away_until(store, state)
    deadline = time.monotonic() + (0 if until else wait)
    while True:
        since = [message for message in _messages(store) if message.number >= number]
        if since[0].state == "silence":
            return Said(since, None, ["The agent read it and chose to stay silent."])
        if since[0].state == "answered":
            return Said(since, next(message.text for message in since if not message.from_listener), [])
        if time.monotonic() >= deadline:
            why = f"The agent is away until {until:%Y-%m-%d %H:%M}." if until else "No response yet."
            return Said(since, None, [f"{why} The message is kept, and `memtool say` shows what follows."])
        time.sleep(0.1)
