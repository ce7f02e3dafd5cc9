"""Each host's hook events in one form, and back. Hooks import this, so it loads next to nothing."""

import json
import os
import re
from typing import Any, NamedTuple

from memtool.presence.quoting import TAG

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
# What hosts and memtool put into a user turn that the person never said.
_TAGS = (
    f"{TAG}|system-reminder|task-notification|local-command-\\w+|bash-std\\w+|command-message|hook_context"
    "|environment_context|user_instructions|tool_result|function_results|ide_\\w+|teammate-message"
)
# A tag that is never closed counts only on a line of its own: within a sentence, the person is talking about it.
_NOT_SAID = rf"(?sm)<({_TAGS})(?:\s[^<>]*)?>.*?</\1>|^<(?:{_TAGS})>$.*"
_TARGETS = ("command", "cmd", "file_path", "path", "pattern", "url", "query")
_NOT_FOUND = (
    r"command not found: ([\w.+-]{1,60})|(?:^|[\s:])([\w.+-]{1,60}): command not found(?!: )"
    r"|sh: \d+: ([\w.+-]{1,60}): not found|'([\w.+-]{1,60})' is not recognized"
)
_SCANNED = 100_000


class Event(NamedTuple):
    host: str
    name: str
    kind: str
    """`start`, `prompt`, `tool`, `reply`, `compact` or `end`."""
    session: str
    folders: list[str]
    text: str
    id: str


def _text(data: Any, *keys: str) -> str:
    return next((data[key] for key in keys if isinstance(data, dict) and isinstance(data.get(key), str)), "")


def read_event(host: str, raw: bytes) -> Event:
    """Raises ValueError with what is wrong."""
    if not raw.strip():
        raise ValueError("the input was empty")
    try:
        data = json.loads(raw.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        raise ValueError(f"the input ({len(raw):,} bytes) is not whole JSON") from None
    name, session = _text(data, "hook_event_name"), _text(data, "conversation_id", "session_id")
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
        folders = [named or _text(data, "cwd") or os.getcwd()]
    kind = _KINDS[name]
    own_id = _text(data, "tool_use_id") if kind == "tool" else _text(data, "prompt_id", "turn_id", "generation_id")
    return Event(host, name, kind, session, folders, _words(kind, name, data), own_id if kind != "end" else "")


def _words(kind: str, name: str, data: dict[str, Any]) -> str:
    if kind == "tool":
        return _tool_line(name, data)
    if kind in ("prompt", "reply") and data.get("agent_id"):
        # A subagent is prompted by another agent, not by the person.
        return ""
    if kind == "prompt":
        text = _text(data, "prompt")
        return (re.sub(_NOT_SAID, "", text[:_SCANNED]) + text[_SCANNED:]).strip()
    if kind == "reply":
        return _text(data, "last_assistant_message", "prompt_response", "text").strip()
    return _text(data, "source", "reason")[:40] or kind


def _tool_line(name: str, data: dict[str, Any]) -> str:
    """The tool and what it was aimed at. Its result is never kept."""
    from memtool.store.secrets import redact

    tool, response = _text(data, "tool_name")[:100] or "a tool", data.get("tool_response")
    given = data.get("tool_input")
    words = given.get("command") if isinstance(given, dict) else None
    if isinstance(words, list) and words:
        # Codex gives a command as its words, mostly a shell with the line as its last.
        given = {
            "command": str(words[-1]) if len(words) == 3 and str(words[1]).endswith("c") else " ".join(map(str, words))
        }
    target = "" if "memtool" in tool else redact(_text(given, *_TARGETS)[:4096]).strip()
    if _text(given, "command", "cmd"):
        target = _joined(target)
    first = target.partition("\n")[0][:200]
    failed = name.endswith("Failure") or (isinstance(response, dict) and response.get("error"))
    absent = _absent_program(
        target, [data.get(key) for key in ("error", "error_message", "tool_response", "tool_output")]
    )
    marks = " …" * (first != target) + " (failed)" * bool(failed) + f" (not found: {absent})" * bool(absent)
    return tool + f": {first}" * bool(first) + marks


def _joined(command: str) -> str:
    """Each line may be another program. A here-document is content, and stays on lines of its own."""
    script, *rest = re.split(r"(?=<<)", command.replace("\\\n", " "), maxsplit=1)
    lines = (line.strip() for line in script.split("\n") if line.strip() and not line.lstrip().startswith("#"))
    return " ".join(["; ".join(lines), *rest])


def _absent_program(command: str, results: list[Any]) -> str:
    """It must stand in the command, or this is only a file that tells of such an error."""
    texts = (each for result in results for each in (result.values() if isinstance(result, dict) else [result]))
    for text in (text[:2000] + "\n" + text[-2000:] for text in texts if isinstance(text, str)):
        for found in re.finditer(_NOT_FOUND, text) if "not found" in text or "not recognized" in text else ():
            name = next(filter(None, found.groups()))
            if re.search(rf"(?<![^\s;&|(]){re.escape(name)}(?![^\s;&|)])", command):
                return str(name)
    return ""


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
