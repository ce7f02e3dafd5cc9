"""Each host's hook events in one form, and back. Hooks import this, so it loads next to nothing."""

import json
import os
from typing import Any, NamedTuple

from memtool.sessions.turns import call_line, persons_part, text_in

_CLAUDE = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "tool",
    "PostToolUseFailure": "tool",
    "Stop": "reply",
    "SessionEnd": "end",
}
EVENTS = {
    "claude-code": _CLAUDE,
    "codex": {name: kind for name, kind in _CLAUDE.items() if name != "PostToolUseFailure"} | {"PreCompact": "compact"},
    "gemini-cli": {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "AfterTool": "tool",
        "AfterAgent": "reply",
        "PreCompress": "compact",
        "SessionEnd": "end",
    },
    "cursor": {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "postToolUse": "tool",
        "postToolUseFailure": "tool",
        "afterAgentResponse": "reply",
        "preCompact": "compact",
        "sessionEnd": "end",
    },
    "claude-desktop": {},
}
ALIASES = {"gemini": "gemini-cli", "claude": "claude-code"}
CAPS = {"codex": 7000}
"""Characters of context, where a host takes fewer than the default. Codex allows 2,500 tokens."""

_KINDS = {name: kind for events in EVENTS.values() for name, kind in events.items()} | {"stop": "reply"}


class HookEvent(NamedTuple):
    host: str
    name: str
    kind: str
    """`start`, `prompt`, `tool`, `reply`, `compact` or `end`."""
    session: str
    folders: list[str]
    text: str
    id: str


def read_event(host: str, raw: bytes) -> HookEvent:
    """Raises ValueError with what is wrong."""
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
    # Cursor also runs the hooks that were set up for Claude Code.
    host = "cursor" if "cursor_version" in data else host
    roots = data.get("workspace_roots")
    folders = [str(root) for root in roots] if isinstance(roots, list) and roots else [""]
    if host != "cursor":
        named = os.environ.get("CLAUDE_PROJECT_DIR") if host == "claude-code" else ""
        folders = [named or text_in(data, "cwd") or os.getcwd()]
    kind = _KINDS[name]
    own_id = text_in(data, "tool_use_id") if kind == "tool" else text_in(data, "prompt_id", "turn_id", "generation_id")
    return HookEvent(host, name, kind, session, folders, _words(kind, name, data), own_id if kind != "end" else "")


def _words(kind: str, name: str, data: dict[str, Any]) -> str:
    if kind == "tool":
        response = data.get("tool_response")
        failed = name.endswith("Failure") or bool(isinstance(response, dict) and response.get("error"))
        results = [data.get(key) for key in ("error", "error_message", "tool_response", "tool_output")]
        return call_line(text_in(data, "tool_name"), data.get("tool_input"), failed, results)
    if kind in ("prompt", "reply") and data.get("agent_id"):
        # A subagent is prompted by another agent, not by the person.
        return ""
    if kind == "prompt":
        return persons_part(text_in(data, "prompt"))
    if kind == "reply":
        return text_in(data, "last_assistant_message", "prompt_response", "text").strip()
    return text_in(data, "source", "reason")[:40] or kind


def output(host: str, name: str, context: str, warning: str) -> str:
    """What the host expects on standard output."""
    reply: dict[str, Any] = {}
    if host == "cursor":
        reply = {"continue": True} if _KINDS.get(name) == "prompt" else {}
        reply |= {"additional_context": context} if context else {}
    elif context:
        reply = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
        reply |= {"systemMessage": f"memtool: {warning}."} if warning else {}
    return json.dumps(reply) + "\n" if reply or host in ("cursor", "gemini-cli") else ""
