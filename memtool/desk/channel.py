"""The agent's side of the channel: its eight tools, and the turn that they make up."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from memtool.desk.desk import Desk, Reply
from memtool.errors import MemtoolError
from memtool.sessions import budget, spool
from memtool.sessions.channel import away_until, post
from memtool.store import guards, logs
from memtool.text import quote
from memtool.text.names import new_id
from memtool.text.secrets import redact

_REFRESH_MINUTES = 60
"""When an agent without a budget returns."""


class Channel:
    """The eight tools, on the desk's own functions."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.store, self.visit = desk.vault.store, desk.vault.visit

    def list_memory(self, offset: int = 0) -> Reply:
        return self._act("list_memory", lambda: self.desk.manifest(offset=offset))

    def read_memory(self, ref: str, page: int | None = None) -> Reply:
        return self._act(f"read_memory: {ref}", lambda: self.desk.read(ref, page))

    def read_library(self, ref: str | None = None, passage: int | None = None) -> Reply:
        return self._act(f"read_library: {ref or ''}", lambda: self.desk.library(ref, passage))

    def note(self, text: str, source: str, from_: str | None = None) -> Reply:
        return self._act("note", lambda: self.desk.remember(text, source, from_=from_), text)

    def reflect(self, text: str, cites: Sequence[str], title: str | None = None) -> Reply:
        if not cites:
            raise MemtoolError("usage", "A reflection cites what it draws on.", "Name at least one id or path.")
        return self._act("reflect", lambda: self.desk.remember(text, "inferred", cites=cites, title=title), text)

    def respond(self, text: str) -> Reply:
        guards.require_text(text, "response")
        self._require_present()
        return self.desk.paying(lambda: self._end_turn(text), text)

    def stay_silent(self) -> Reply:
        self._require_present()
        return self._end_turn(None)

    def end_session(self, handoff: str | None = None) -> Reply:
        self._require_present()
        saved = [self.desk.handoff(handoff).text] if handoff else []
        left = budget.budget_of(self.store, self.visit.agent)
        until = left.refresh if left else budget.next_refresh(self.store.clock(), _REFRESH_MINUTES)
        with self.store.changing_local("channel") as state:
            self._log(state, logs.END, "The agent ended the session.")
            # What was delivered but not dealt with waits for the session that follows.
            for message in state.get("messages", []):
                if message["state"] == "delivered":
                    message["state"] = "waiting"
            state.update(until=until.isoformat(), session=None, actions=0, briefed=None)
        self.desk.vault.flush()
        return Reply(
            "\n".join([*saved, f"The session has ended. You return at {until:%Y-%m-%d %H:%M}."]),
            {"until": until.isoformat()},
        )

    def _require_present(self) -> None:
        if until := away_until(self.store, self.store.local("channel")):
            raise MemtoolError("refused", "This session has ended.", f"You return at {until:%Y-%m-%d %H:%M}.")

    def _act(self, name: str, act: Callable[[], Reply], written: str = "") -> Reply:
        """Take one of the turn's actions, pay for it and log it."""
        self._require_present()
        cap = self.store.settings().chain_cap
        if self.store.local("channel").get("actions", 0) >= cap:
            hint = "End it with respond, stay_silent or end_session."
            raise MemtoolError("refused", f"This turn has had its {cap} actions. Nothing was done.", hint)
        reply = self.desk.paying(act, written)
        with self.store.changing_local("channel") as state:
            state["actions"] = state.get("actions", 0) + 1
            self._log(state, logs.TOOL, name)
            return self._with_messages(state, reply)

    def _end_turn(self, text: str | None) -> Reply:
        with self.store.changing_local("channel") as state:
            for message in state.get("messages", []):
                if message["state"] == "delivered":
                    message["state"] = "answered" if text else "silence"
            if text:
                post(self.store, state, redact(text.strip()), False)
            self._log(state, self.visit.agent if text else logs.TOOL, text or "stay_silent")
            state["actions"] = 0
            reply = self._with_messages(state, Reply("Sent. The turn has ended." if text else "The turn has ended."))
        self.desk.vault.flush()
        return reply

    def _with_messages(self, state: dict[str, Any], reply: Reply) -> Reply:
        """The reply, followed by the listeners' messages that wait."""
        # The first answer of each session and of each new server carries the charter, whatever was asked.
        if state.get("briefed") != os.getpid():
            state["briefed"] = os.getpid()
            briefing = self.desk.vault.wake(with_manifest=False).text
            reply = Reply(f"{briefing}\n\n{reply.text}", {"briefing": briefing, **reply.data})
        waiting = [message for message in state.get("messages", []) if message["state"] == "waiting"][:5]
        for message in waiting:
            message["state"] = "delivered"
            self._log(state, logs.LISTENER, message["text"])
        shown = [quote.item("A listener", message["time"][:16], message["text"]) for message in waiting]
        return Reply(
            "\n".join([reply.text, *shown]), {**reply.data, "messages": [message["text"] for message in waiting]}
        )

    def _log(self, state: dict[str, Any], who: str, text: str) -> None:
        state["session"] = state.get("session") or spool.key_of(new_id())
        spool.record(self.visit, state["session"], self.store.clock(), who, text, new_id())
