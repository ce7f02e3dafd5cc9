"""Claude Code transcripts and Codex rollouts: one session to a file, one record to a line."""

import json
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from memtool.exchange.records import Conversation, Records, Skipped, Utterance, mapping, mappings, time_of
from memtool.sessions.turns import call_line, persons_part, text_in
from memtool.store.documents import PERSON
from memtool.store.logs import TOOL

CLAUDE_CODE, CODEX = "claude-code", "codex"
_NOT_SPEECH = "bookkeeping of the host, and not speech"
_BOOKKEEPING = "system attachment file-history-snapshot queue-operation progress event_msg turn_context compacted"
_SCAFFOLDING = re.compile(
    r"<command-name>|\[Request interrupted|# AGENTS\.md instructions|<[\w -]+>\n(?s:.*)</[\w -]+>\Z"
)
_FAILED = re.compile(r"(?:exit_code\W+|[Ee]xit code:? |exited with code )-?[1-9]")


class _Session:
    def __init__(self, format_: str, name: str) -> None:
        self.conversation = Conversation(format=format_, id=name)
        self._calls: dict[str, tuple[int, str, Any]] = {}

    def say(self, who: str, time: datetime | None, text: str, event: str) -> Records:
        text = persons_part(text) if who == PERSON else text.strip()
        if who == PERSON and (not text or _SCAFFOLDING.match(text)):
            yield Skipped(_NOT_SPEECH)
        elif text:
            self.conversation.turns.append(Utterance(who, time, text, event))

    def call(self, own_id: str, time: datetime | None, tool: str, given: Any) -> None:
        self._calls[own_id] = len(self.conversation.turns), tool, given
        self.conversation.turns.append(Utterance(TOOL, time, call_line(tool, given, False, []), own_id))

    def result(self, own_id: str, failed: bool, text: str) -> None:
        """Only whether it worked is kept."""
        if own_id in self._calls:
            at, tool, given = self._calls.pop(own_id)
            turns = self.conversation.turns
            turns[at] = turns[at]._replace(text=call_line(tool, given, failed, [text]))


def _joined(content: Any) -> str:
    blocks = (
        text_in(each, "text") for each in mappings(content) if each.get("type") in ("text", "input_text", "output_text")
    )
    return content if isinstance(content, str) else "\n\n".join(filter(None, blocks))


def _other(kind: str) -> Skipped:
    return Skipped(_NOT_SPEECH) if kind in _BOOKKEEPING.split() else Skipped("a record of an unknown type", kind[:40])


def claude_code(records: Iterable[dict[str, Any]], name: str) -> Records:
    session = _Session(CLAUDE_CODE, name)
    found = session.conversation
    for record in records:
        kind, time = text_in(record, "type"), time_of(record.get("timestamp"))
        content = mapping(record.get("message")).get("content")
        if kind in ("summary", "custom-title", "ai-title"):
            found.title = text_in(record, "summary", "customTitle", "aiTitle")
        elif kind not in ("user", "assistant"):
            yield _other(kind)
        elif record.get("isSidechain"):
            yield Skipped("a subagent's turn, which the person neither said nor saw")
        elif record.get("isMeta") or record.get("isCompactSummary"):
            yield Skipped(_NOT_SPEECH)
        else:
            found.id, found.folder = text_in(record, "sessionId") or found.id, found.folder or text_in(record, "cwd")
            found.branch = found.branch or text_in(record, "gitBranch")
            if text := _joined(content):
                yield from session.say(PERSON if kind == "user" else CLAUDE_CODE, time, text, text_in(record, "uuid"))
            for block in mappings(content):
                if block.get("type") == "tool_use":
                    session.call(text_in(block, "id"), time, text_in(block, "name"), block.get("input"))
                elif block.get("type") == "tool_result":
                    output = _joined(block.get("content"))
                    session.result(text_in(block, "tool_use_id"), bool(block.get("is_error")), output)
    yield found


def codex(records: Iterable[dict[str, Any]], name: str) -> Records:
    session = _Session(CODEX, name)
    found = session.conversation
    for record in records:
        kind, time, payload = text_in(record, "type"), time_of(record.get("timestamp")), mapping(record.get("payload"))
        item, call = text_in(payload, "type"), text_in(payload, "call_id")
        if kind == "session_meta":
            found.id, found.folder = text_in(payload, "id") or found.id, text_in(payload, "cwd")
            found.branch = text_in(payload.get("git"), "branch")
        elif kind != "response_item":
            yield _other(kind)
        elif item == "message" and payload.get("role") in ("user", "assistant"):
            who = PERSON if payload["role"] == "user" else CODEX
            yield from session.say(who, time, _joined(payload.get("content")), "")
        elif item.endswith("_call"):
            tool = text_in(payload, "name") or item.removesuffix("_call")
            session.call(call, time, tool, _arguments(text_in(payload, "arguments")) or payload.get("action"))
        elif item.endswith("_call_output"):
            output = _joined(payload.get("output"))
            said = text_in(_arguments(output), "output") or output
            session.result(call, bool(_FAILED.search(output[:200] + output[-200:])), said)
        else:
            yield Skipped(_NOT_SPEECH) if item in ("reasoning", "message") else _other(item)
    yield found


def _arguments(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
