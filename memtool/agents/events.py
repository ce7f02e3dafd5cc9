"""Each host's hook events in one form, and back. Hooks import this, so it loads next to nothing."""

import json
import os
import time
from typing import NamedTuple

from memtool.hosts.calls import call_line
from memtool.hosts.host import Host
from memtool.hosts.known import HOSTS, typed_part
from memtool.hosts.values import Data, text_in
from memtool.text.remarks import PERSON, PROGRAM

_KINDS = {name: kind for host in HOSTS.values() for name, kind in host.events.items()} | {"stop": "reply"}


class HookEvent(NamedTuple):
    host: Host
    name: str
    kind: str
    """`start`, `subagent`, `prompt`, `undo` (of a prompt), `call` (before a tool), `tool` (after it), `reply`,
    `compact` or `end`."""
    session: str
    folders: list[str]
    text: str
    id: str
    data: Data

    @property
    def is_subagents(self) -> bool:
        return bool(self.data.get("agent_id"))

    @property
    def prompter(self) -> str:
        """Who writes this session's prompts. A person who works through an editor's SDK client can say so."""
        is_vouched_for = os.environ.get("MEMTOOL_PERSON") == "1"
        return PROGRAM if not is_vouched_for and self.host.is_run_by_program(self.data) else PERSON

    @property
    def output(self) -> str:
        """What a tool gave back."""
        return self.host.output_of(self.data)

    @property
    def needs_briefing(self) -> str:
        """Why the agent needs its briefing now, or nothing. Not every host starts again after compacting."""
        if self.is_subagents:
            return ""
        if self.kind == "compact" and self.host.is_compacting(self.text):
            return "compact"
        return self.text if self.kind == "start" else ""

    @property
    def keeps_briefing(self) -> bool:
        """Whether the agent's context still holds the briefing that it was given."""
        is_resumed = (self.kind, self.text) == ("start", "resume") and self.host.resumes_briefed
        return is_resumed and os.path.isfile(text_in(self.data, "transcript_path"))

    @property
    def takes_context(self) -> bool:
        if self.is_subagents or self.data.get("takes_context") is False:
            return False
        return self.kind in ("start", "prompt", "tool") and not self.host.drops_context(self.kind, self.text)

    @property
    def can_ask(self) -> bool:
        return self.host.can_ask()


def read_event(host: Host, raw: bytes) -> HookEvent:
    """The event that came through this host's hook. Raises ValueError with what is wrong."""
    if not raw.strip():
        raise ValueError("the input was empty")
    try:
        data = json.loads(raw.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        raise ValueError(f"the input ({len(raw):,} bytes) is not whole JSON") from None
    name, session = text_in(data, "hook_event_name"), text_in(data, "conversation_id", "session_id")
    if name not in _KINDS:
        raise ValueError(f"the event {name[:40]!r} is unknown, and was ignored")
    if not session:
        raise ValueError(f"the {name} event names no session")
    kind = _KINDS[name]
    # One host may run the hooks that were set up for another.
    host = next((other for other in HOSTS.values() if other.has_sent(data)), host)
    data = host.in_common_form(data)
    return HookEvent(host, name, kind, session, host.folders(data), _words(host, kind, data), _id(kind, data), data)


def _id(kind: str, data: Data) -> str:
    """What tells an event from others, so that one that comes twice is logged once."""
    if kind == "end":
        return ""
    if kind not in ("call", "tool"):
        return text_in(data, "prompt_id", "turn_id", "generation_id")
    # Where calls have no id, the same input at the same moment is a hook that fired twice.
    moment = text_in(data, "timestamp") or int(time.time() / 30)
    return text_in(data, "tool_use_id") or f"{moment} {str(data.get('tool_input'))[:8192]}"


def _words(host: Host, kind: str, data: Data) -> str:
    """An event's text: what was said, a line for a tool's call, or why a session starts or ends."""
    if kind == "tool":
        failed, output = host.has_failed(data), host.output_of(data)
        is_refused = failed and host.refusal_in(output) is not None
        return call_line(text_in(data, "tool_name"), data.get("tool_input"), failed, output, is_refused)
    if kind in ("prompt", "undo", "reply") and data.get("agent_id"):
        # A subagent is prompted by another agent, not by the person.
        return ""
    if kind in ("prompt", "undo"):
        return typed_part(text_in(data, "prompt"))
    if kind == "reply":
        return text_in(data, "last_assistant_message", "prompt_response", "text").strip()
    return text_in(data, "source", "reason", "trigger")[:40] or kind


def output(host: Host, name: str, context: str, warning: str) -> str:
    """What the host expects on standard output."""
    reply = host.reply(name, context, warning)
    return "" if reply is None else json.dumps(reply) + "\n"


def stop_output(host: Host, name: str, verdict: str, reason: str) -> str:
    return json.dumps(host.stop_reply(name, verdict, reason)) + "\n"
