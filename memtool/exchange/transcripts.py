"""The transcripts that the hosts write: one session to a file."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from memtool.exchange.records import (
    RESULT,
    THINKING,
    UNKNOWN,
    Conversation,
    Records,
    Skipped,
    Utterance,
    listed,
    mapping,
    mappings,
    parts_of,
    time_of,
)
from memtool.exchange.stores import note_of
from memtool.sessions import responses
from memtool.sessions.turns import GEMINI_EXIT, call_line, joined_text, persons_part, text_in
from memtool.store.documents import PERSON
from memtool.store.logs import TOOL

CLAUDE_CODE, CODEX, GEMINI_CLI, OPENCODE = "claude-code", "codex", "gemini-cli", "opencode"
_NOT_SPEECH = "bookkeeping of the host, and not speech"
_SUBAGENTS = "a subagent's turn, which the person neither said nor saw"
_BOOKKEEPING = re.compile(
    "system|attachment|file-history-snapshot|progress|api-request.*|atis-latch|last-prompt|tools-used"
    "|mode|permission-mode|cost-state|call-started|declined-call|pr-link|event_msg|turn_context|compacted|world_state"
    "|token_usage_record|tool_search_output|additional_tools|message|info|warning|error"
)
_SCAFFOLDING = re.compile(r"\[Request interrupted|# AGENTS\.md instructions|<[\w -]+>\n(?s:.*)</[\w -]+>\Z")
_FAILED = re.compile(r"(?:exit_code\W+|[Ee]xit code:? |exited with code )-?[1-9]")


class _Session:
    def __init__(self, format_: str, name: str) -> None:
        self.conversation = Conversation(format=format_, id=name)
        self._calls: dict[str, tuple[int, str, Any]] = {}
        self._seen: set[str] = set()

    def say(self, who: str, time: datetime | None, content: Any, event: str, is_aside: bool = False) -> Records:
        text, skipped = parts_of(content)
        yield from skipped
        if not text.strip():
            return
        if who == PERSON and (rest := responses.after_interruption(text)) is not None:
            marker, remark = responses.interruption()
            self.conversation.turns.append(Utterance(marker, time, remark, event, is_aside=True))
            if not (text := rest):
                return
        own = persons_part(text) if who == PERSON else text.strip()
        own = "" if who == PERSON and _SCAFFOLDING.match(own) else own
        if own != text.strip():
            yield Skipped(_NOT_SPEECH)
        if own:
            self.conversation.turns.append(Utterance(who, time, own, event, is_aside))

    def call(self, own_id: str, time: datetime | None, tool: str, given: Any) -> None:
        self._seen.add(own_id)
        self._calls[own_id] = len(self.conversation.turns), tool, given
        self.conversation.turns.append(Utterance(TOOL, time, call_line(tool, given, False, []), own_id))

    def replace_call(self, outer: str, own_id: str, time: datetime | None, tool: str, given: Any, failed: bool) -> None:
        """A script stands in the log as the calls that it made."""
        turns = self.conversation.turns
        if outer in self._calls and self._calls[outer][0] == len(turns) - 1:
            del self._calls[outer], turns[-1]
        if own_id not in self._seen:
            turns.append(Utterance(TOOL, time, call_line(tool, given, failed, []), own_id))

    def result(self, own_id: str, failed: bool, text: str, time: datetime | None = None) -> None:
        """Only how it ended is kept, and what the person said through it."""
        if own_id in self._calls:
            at, tool, given = self._calls.pop(own_id)
            turns = self.conversation.turns
            turns[at] = turns[at]._replace(text=call_line(tool, given, failed, [text]))
            said = responses.turns_after(self.conversation.format, tool, given, failed, text)
            turns += [Utterance(who, time or turns[at].time, words, own_id, True) for who, words in said]


def _other(kind: str) -> Skipped:
    if kind == "reasoning":
        return Skipped(THINKING)
    return Skipped(_NOT_SPEECH) if _BOOKKEEPING.fullmatch(kind) else Skipped(UNKNOWN, kind[:40])


def _typed_meanwhile(record: dict[str, Any]) -> str:
    """What the person typed while Claude Code was working."""
    queued = mapping(record.get("attachment"))
    is_persons = text_in(queued.get("origin"), "kind") == "human" or (
        "origin" not in queued and queued.get("commandMode", "prompt") == "prompt"
    )
    return joined_text(queued.get("prompt")) if queued.get("type") == "queued_command" and is_persons else ""


class _Queue:
    """Some versions of Claude Code write what was typed while they worked nowhere but in the record of their queue."""

    def __init__(self, session: _Session) -> None:
        self._turns = session.conversation.turns
        self._entered: list[tuple[int, datetime | None, str]] = []

    def note(self, record: dict[str, Any], time: datetime | None) -> None:
        is_entered = record.get("operation") == "enqueue"
        self._entered.append((len(self._turns), time, joined_text(record.get("content")) if is_entered else ""))
        if record.get("operation") == "popAll":
            # The person took these words back into the prompt, to change or drop them.
            taken = joined_text(record.get("content"))
            self._entered = [(at, when, "" if text == taken else text) for at, when, text in self._entered]

    def unlogged(self) -> Records:
        for at, time, entered in reversed(self._entered):
            text = persons_part(entered)
            is_logged = any(turn.who == PERSON and text in turn.text for turn in self._turns[at:])
            if not text or is_logged or _SCAFFOLDING.match(text) or text.startswith("/"):
                yield Skipped(_NOT_SPEECH)
            else:
                self._turns.insert(at, Utterance(PERSON, time, text, f"queued {time}", is_aside=True))


def claude_code(records: Iterable[dict[str, Any]], name: str) -> Records:
    session = _Session(CLAUDE_CODE, name)
    found, queue = session.conversation, _Queue(session)
    for record in records:
        kind, time = text_in(record, "type"), time_of(record.get("timestamp"))
        content = mapping(record.get("message")).get("content", record.get("message"))
        if kind in ("summary", "custom-title", "ai-title"):
            found.title = text_in(record, "summary", "customTitle", "aiTitle")
        elif (typed := _typed_meanwhile(record)) and not record.get("isSidechain"):
            yield from session.say(PERSON, time, typed, text_in(record, "uuid"), is_aside=True)
        elif kind == "queue-operation":
            queue.note(record, time)
        elif kind not in ("user", "assistant"):
            yield _other(kind)
        elif record.get("isSidechain"):
            yield Skipped(_SUBAGENTS)
        elif record.get("isMeta") or record.get("isCompactSummary"):
            yield Skipped(_NOT_SPEECH)
        else:
            found.id, found.folder = text_in(record, "sessionId") or found.id, found.folder or text_in(record, "cwd")
            found.branch = found.branch or text_in(record, "gitBranch")
            yield from session.say(PERSON if kind == "user" else CLAUDE_CODE, time, content, text_in(record, "uuid"))
            for block in mappings(content):
                if block.get("type") == "tool_use":
                    session.call(text_in(block, "id"), time, text_in(block, "name"), block.get("input"))
                elif block.get("type") == "tool_result":
                    output = responses.unless_forged(record, joined_text(block.get("content")))
                    session.result(text_in(block, "tool_use_id"), bool(block.get("is_error")), output, time)
    yield from queue.unlogged()
    yield found


def codex(records: Iterable[dict[str, Any]], name: str) -> Records:
    session = _Session(CODEX, name)
    found, records, script = session.conversation, iter(records), ""
    for record in records:
        kind, time, payload = text_in(record, "type"), time_of(record.get("timestamp")), mapping(record.get("payload"))
        item, call = text_in(payload, "type"), text_in(payload, "call_id")
        if kind == "session_meta":
            found.id, found.folder = text_in(payload, "id") or found.id, text_in(payload, "cwd")
            found.branch = text_in(payload.get("git"), "branch")
            if "subagent" in mapping(payload.get("source")):
                yield from (Skipped(_SUBAGENTS) for _ in records)
                return
        elif item == "item_completed" and script and (inner := _scripted_call(mapping(payload.get("item")))):
            session.replace_call(script, text_in(payload["item"], "id"), time, *inner)
        elif kind != "response_item":
            yield _other(kind)
        elif item == "message" and payload.get("role") in ("user", "assistant"):
            who = PERSON if payload["role"] == "user" else CODEX
            yield from session.say(who, time, payload.get("content"), "")
        elif item.endswith("_call"):
            tool = text_in(payload, "name") or item.removesuffix("_call")
            given = _arguments(text_in(payload, "arguments")) or payload.get("action") or payload.get("input")
            session.call(call, time, "__".join(filter(None, [_server_of(payload), tool])), given)
            script = call if tool == "exec" else script
        elif item.endswith("_call_output"):
            output = joined_text(payload.get("output"))
            said = text_in(_arguments(output), "output") or output
            failed = bool(_FAILED.search(output[:200] + output[-200:])) or responses.refusal_in(said) == ""
            session.result(call, failed, said, time)
            yield Skipped(RESULT)
        else:
            yield _other(item)
    yield found


def _server_of(payload: dict[str, Any]) -> str:
    return name if (name := text_in(payload, "namespace")).startswith("mcp__") else ""


def _scripted_call(item: dict[str, Any]) -> tuple[str, Any, bool] | None:
    """Codex's newer models call their tools from JavaScript, and only these items tell which."""
    failed = item.get("status") == "failed"
    match item.get("type"):
        case "CommandExecution":
            return "exec_command", item, failed
        case "FileChange":
            return "apply_patch", "".join(f"*** Update File: {path}\n" for path in mapping(item.get("changes"))), failed
        case "McpToolCall":
            return f"mcp__{text_in(item, 'server')}__{text_in(item, 'tool')}", item.get("arguments"), failed
    return None


def gemini_cli(records: Iterable[dict[str, Any]], name: str) -> Records:
    session, messages, about = _Session(GEMINI_CLI, name), dict[str, dict[str, Any]](), dict[str, Any]()
    for record in records:
        if "projectHash" in record:
            # Older versions wrote the whole session as this one record.
            about = record
            messages |= {text_in(each, "id") or str(n): each for n, each in enumerate(mappings(record.get("messages")))}
        elif "id" in record and "type" in record:
            # A message is written again whenever it gains a tool call.
            messages[text_in(record, "id")] = record
        else:
            yield Skipped(_NOT_SPEECH)
    found = session.conversation
    found.id, found.folder = text_in(about, "sessionId") or name, _folder_named(messages, text_in(about, "projectHash"))
    found.title, found.folder_digest = text_in(about, "summary"), text_in(about, "projectHash") or "unknown"
    if about.get("kind") == "subagent":
        yield from (Skipped(_SUBAGENTS) for _ in messages)
        return
    for own_id, message in messages.items():
        kind, time = text_in(message, "type"), time_of(message.get("timestamp"))
        text = message.get("displayContent") or message.get("content")
        if kind not in ("user", "gemini"):
            yield _other(kind)
            continue
        yield from session.say(PERSON if kind == "user" else GEMINI_CLI, time, text, own_id)
        yield from [Skipped(THINKING)] * len(listed(message.get("thoughts")))
        for call in mappings(message.get("toolCalls")):
            results = (mapping(each.get("functionResponse")).get("response") for each in mappings(call.get("result")))
            output = persons_part("".join(text_in(each, "output", "error") for each in results))
            failed = call.get("status") in ("error", "cancelled") or bool(re.search(GEMINI_EXIT, output[-1000:]))
            session.call(text_in(call, "id"), time, text_in(call, "name"), call.get("args"))
            session.result(text_in(call, "id"), failed, output)
            if call.get("name") == "save_memory" and not failed and (fact := text_in(call.get("args"), "fact")):
                day = time.date().isoformat() if time else None
                yield replace(note_of(GEMINI_CLI, "its memory", "", fact, day), folder=found.folder)
            yield Skipped(RESULT)
    yield found


def _folder_named(messages: dict[str, dict[str, Any]], digest: str) -> str:
    """Gemini CLI keeps only a hash of the project's folder, and names the folder in its first message or a path."""
    first = joined_text(next(iter(messages.values()), {}).get("content"))
    named = [line.strip().removeprefix("- ") for line in first.split("\n")]
    calls = (call for each in messages.values() for call in mappings(each.get("toolCalls")))
    for path in (each for call in calls for each in mapping(call.get("args")).values() if isinstance(each, str)):
        named += [path[: found.start()] for found in re.finditer(r"[/\\]|$", path[:500])]
    return next((each for each in named if hashlib.sha256(each.encode(errors="replace")).hexdigest() == digest), "")


def opencode(record: dict[str, Any]) -> Records:
    """What `opencode export` prints."""
    about = mapping(record["info"])
    session = _Session(OPENCODE, text_in(about, "id"))
    session.conversation.title, session.conversation.folder = text_in(about, "title"), text_in(about, "directory")
    for message in mappings(record["messages"]):
        facts = mapping(message.get("info"))
        who, time = (
            PERSON if facts.get("role") == "user" else OPENCODE,
            time_of(mapping(facts.get("time")).get("created")),
        )
        for part in mappings(message.get("parts")):
            state = mapping(part.get("state"))
            if about.get("parentID"):
                yield Skipped(_SUBAGENTS)
            elif part.get("type") == "text" and not part.get("synthetic") and facts.get("summary") is not True:
                yield from session.say(who, time, part.get("text"), text_in(part, "id"))
            elif part.get("type") == "tool":
                failed = state.get("status") == "error" or bool(mapping(state.get("metadata")).get("exit"))
                session.call(text_in(part, "id"), time, text_in(part, "tool"), state.get("input"))
                session.result(text_in(part, "id"), failed, text_in(state, "output", "error"))
                yield Skipped(RESULT)
            else:
                yield Skipped(THINKING if part.get("type") == "reasoning" else _NOT_SPEECH)
        yield from [] if message.get("parts") else [Skipped("a message without text")]
    yield session.conversation


def _arguments(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
