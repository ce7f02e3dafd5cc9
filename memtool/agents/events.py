"""Each host's hook events in one form, and back. Hooks import this, so it loads next to nothing."""

import json
import os
import re
import time
from typing import Any, NamedTuple

from memtool.sessions.turns import GEMINI_EXIT, call_line, output_in, persons_part, text_in

_COMMON = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "call",
    "PostToolUse": "tool",
    "SubagentStart": "subagent",
    "Stop": "reply",
    "SessionEnd": "end",
}
EVENTS = {
    "claude-code": _COMMON | {"PostToolUseFailure": "tool"},
    "codex": _COMMON | {"PreCompact": "compact"},
    "gemini-cli": {
        "SessionStart": "start",
        "BeforeAgent": "prompt",
        "BeforeTool": "call",
        "AfterTool": "tool",
        "AfterAgent": "reply",
        "PreCompress": "compact",
        "SessionEnd": "end",
    },
    # memtool's plugin sends these.
    "opencode": _COMMON | {"PostToolUseFailure": "tool"},
    "cursor": {
        "sessionStart": "start",
        "beforeSubmitPrompt": "prompt",
        "preToolUse": "call",
        "postToolUse": "tool",
        "postToolUseFailure": "tool",
        "afterAgentResponse": "reply",
        "preCompact": "compact",
        "sessionEnd": "end",
    },
    "claude-desktop": {},
}
ALIASES = {"gemini": "gemini-cli", "claude": "claude-code"}

_KINDS = {name: kind for events in EVENTS.values() for name, kind in events.items()} | {"stop": "reply"}


class HookEvent(NamedTuple):
    host: str
    name: str
    kind: str
    """`start`, `subagent`, `prompt`, `call` (before a tool), `tool` (after it), `reply`, `compact` or `end`."""
    session: str
    folders: list[str]
    text: str
    id: str
    data: dict[str, Any]

    @property
    def is_subagents(self) -> bool:
        return bool(self.data.get("agent_id"))

    @property
    def output(self) -> str:
        """What a tool gave back."""
        return output_in(_results(self.data))

    @property
    def needs_briefing(self) -> str:
        """Why, if it does. Not every host starts again after compacting, so that counts too."""
        # Gemini CLI announces a compression before every request.
        is_compacting = self.kind == "compact" and (self.host, self.text) != ("gemini-cli", "auto")
        if self.is_subagents or not (self.kind == "start" or is_compacting):
            return ""
        return "compact" if is_compacting else self.text

    @property
    def keeps_briefing(self) -> bool:
        """Whether the agent's context still holds the briefing that it was given. These hosts resume a transcript."""
        is_resumed = (self.kind, self.text) == ("start", "resume") and self.host in ("claude-code", "codex")
        return is_resumed and os.path.isfile(text_in(self.data, "transcript_path"))

    @property
    def takes_context(self) -> bool:
        is_dropped = (self.host, self.kind, self.text) == ("gemini-cli", "start", "clear")
        is_dropped |= self.is_subagents or self.data.get("takes_context") is False
        return self.kind in ("start", "prompt", "tool") and not is_dropped

    @property
    def can_ask(self) -> bool:
        """Codex would let the call through, and Gemini CLI without a terminal would quit."""
        from memtool.sessions.process import is_interactive

        return self.host == "claude-code" or (self.host == "gemini-cli" and is_interactive())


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
    return HookEvent(host, name, kind, session, folders, _words(host, kind, name, data), _id(kind, data), data)


def _id(kind: str, data: dict[str, Any]) -> str:
    if kind not in ("call", "tool"):
        return text_in(data, "prompt_id", "turn_id", "generation_id") if kind != "end" else ""
    # Gemini CLI's calls have no id. The same input at the same moment is a hook that fired twice.
    moment = text_in(data, "timestamp") or int(time.time() / 30)
    return text_in(data, "tool_use_id") or f"{moment} {str(data.get('tool_input'))[:8192]}"


def _results(data: dict[str, Any]) -> list[Any]:
    return [data.get(key) for key in ("error", "error_message", "tool_response", "tool_output")]


def _words(host: str, kind: str, name: str, data: dict[str, Any]) -> str:
    if kind == "tool":
        return call_line(text_in(data, "tool_name"), data.get("tool_input"), _failed(host, name, data), _results(data))
    if kind in ("prompt", "reply") and data.get("agent_id"):
        # A subagent is prompted by another agent, not by the person.
        return ""
    if kind == "prompt":
        return persons_part(text_in(data, "prompt"))
    if kind == "reply":
        return text_in(data, "last_assistant_message", "prompt_response", "text").strip()
    return text_in(data, "source", "reason", "trigger")[:40] or kind


def _failed(host: str, name: str, data: dict[str, Any]) -> bool:
    response = data.get("tool_response")
    if name.endswith("Failure") or (isinstance(response, dict) and response.get("error")):
        return True
    if host == "codex":
        from memtool.agents.tail import has_failed

        return has_failed(text_in(data, "transcript_path"), text_in(data, "tool_use_id"))
    return host == "gemini-cli" and bool(re.search(GEMINI_EXIT, text_in(response, "llmContent")[-1000:]))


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


def stop_output(host: str, name: str, verdict: str, reason: str) -> str:
    reply: dict[str, Any] = {
        "hookSpecificOutput": {"hookEventName": name, "permissionDecision": verdict, "permissionDecisionReason": reason}
    }
    if host == "cursor":
        reply = {"permission": verdict, "user_message": reason, "agent_message": reason}
    elif host == "gemini-cli":
        reply = {"decision": verdict, "reason": reason, **({"systemMessage": reason} if verdict == "ask" else {})}
    return json.dumps(reply) + "\n"
