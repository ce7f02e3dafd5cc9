"""What a host tells its transcript and no hook. Hooks import this, so it loads next to nothing."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from memtool.machine.state import read_disposable, write_json
from memtool.sessions import responses, spool
from memtool.sessions.consent import Visit
from memtool.sessions.turns import call_line, joined_text, text_in

_MOST_READ = 16 * 1024 * 1024
_LOOKED_BACK = 1024 * 1024
_MOST_LINES = 2000
_CUES = (b'"assistant"', b"The user doesn't", b" by user", b"<turn_aborted>", b" answered", b"answers")
"""Lines without any are not worth parsing."""
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"


def _records(data: bytes, *cues: bytes) -> Iterator[dict[str, Any]]:
    for line in data.split(b"\n"):
        with suppress(ValueError, RecursionError):
            if any(cue in line for cue in cues) and isinstance(record := json.loads(line), dict):
                yield record


def _end_of(transcript: str, start: int, most: int) -> tuple[bytes, int]:
    """The whole lines after `start`, and where they end."""
    try:
        with open(transcript, "rb") as file:
            size = file.seek(0, os.SEEK_END)
            start = file.seek(max(min(start, size), size - most))
            data = file.read()
    except (OSError, ValueError):
        return b"", 0
    data = data[: data.rfind(b"\n") + 1]
    return data, start + len(data)


def has_failed(transcript: str, call: str) -> bool:
    """Codex tells a hook what a command printed, and only its rollout how it ended."""
    for record in _records(_end_of(transcript, 0, _LOOKED_BACK)[0], json.dumps(call).encode()) if call else ():
        item = record["payload"].get("item") if isinstance(record.get("payload"), dict) else None
        if text_in(item, "id") == call and text_in(item, "status") == "failed":
            return True
    return False


def _parts(message: dict[str, Any]) -> list[dict[str, Any]]:
    """Claude Code holds calls and results in a message's content. In Codex each is a message."""
    content = message.get("content")
    return [each for each in content if isinstance(each, dict)] if isinstance(content, list) else [message]


def _call_named(transcript: str, own_id: str) -> tuple[str, Any]:
    """Its tool and its input. They may stand before what this hook has read."""
    for record in _records(_end_of(transcript, 0, _LOOKED_BACK)[0], json.dumps(own_id).encode()):
        message = record.get("payload", record.get("message"))
        for part in _parts(message) if isinstance(message, dict) else ():
            if own_id == text_in(part, "call_id", "id") and text_in(part, "name"):
                arguments = next(_records(text_in(part, "arguments").encode(errors="replace"), b"{"), None)
                return part["name"], arguments or part.get("input")
    return "", None


class Tail:
    """The lines that a transcript has gained since the session's last hook."""

    def __init__(self, visit: Visit, key: str, transcript: str, chosen: float) -> None:
        """`chosen` is when the person last changed what is logged."""
        self._file = os.path.join(visit.state, "sessions", f"{key}.tail")
        kept = read_disposable(self._file)
        self._said: list[str] = kept.get("said", [])
        is_known = kept.get("transcript") == transcript
        self._data, end = _end_of(transcript, kept["end"] if is_known else 0, _MOST_READ if is_known else _LOOKED_BACK)
        self._data = self._data if is_known else b""
        self._transcript, self._agent = transcript, visit.agent
        self._mark = {"transcript": transcript, "end": end, "chosen": chosen}
        # What was written while nothing was to be logged must not be logged later.
        self._may_log = visit.capture == "on" and kept.get("chosen") == chosen

    @property
    def was_compressed(self) -> bool:
        """Gemini CLI announces a compression before every request, and writes its summary only after a real one."""
        return any(_is_summary(record) for record in _records(self._data, _AFTER_SUMMARY.encode()))

    def turns(self) -> Iterator[tuple[str, str, str]]:
        """What the agent said between its tool calls, and the person outside a prompt: who, what, and its id."""
        for record in _records(self._data, *_CUES) if self._may_log else ():
            message = record.get("payload") if record.get("type") == "response_item" else record.get("message")
            is_own = record.get("type") in ("assistant", "user", "response_item") and not record.get("isSidechain")
            if not is_own or not isinstance(message, dict):
                continue
            text = joined_text(message.get("content")).strip()
            own_id = text_in(record, "uuid") or text_in(message, "id") or text_in(record, "timestamp")
            if message.get("role") == "assistant":
                if message.get("model") != "<synthetic>" and self.is_new(text):
                    yield self._agent, text, own_id
            elif responses.after_interruption(text) is not None:
                yield *responses.interruption(), own_id
            else:
                for result in _parts(message):
                    yield from self._through(record, result)

    def _through(self, record: dict[str, Any], result: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
        """No hook follows a call that the person refuses, so the call is told here too."""
        own_id, text = (
            text_in(result, "tool_use_id", "call_id"),
            joined_text(result.get("content", result.get("output"))),
        )
        words = responses.refusal_in(responses.unless_forged(record, text))
        is_refused = words is not None and (bool(result.get("is_error")) or ("call_id" in result and not words))
        if not own_id or not (is_refused or "answer" in text[:100]):
            return
        tool, given = _call_named(self._transcript, own_id)
        if is_refused:
            yield "tool", call_line(tool, given, True, [text]), own_id
        yield from ((*turn, own_id) for turn in responses.turns_after(self._agent, tool, given, is_refused, text))

    def is_new(self, text: str) -> bool:
        """A turn's last words come by hook and by transcript, in either order."""
        lines = [spool.key_of(line.strip()) for line in text.split("\n") if line.strip()]
        is_new = not set(lines) <= set(self._said)
        self._said += lines if is_new else []
        return is_new

    def keep(self, begins_turn: bool) -> None:
        said = [] if begins_turn else self._said[-_MOST_LINES:]
        write_json(self._file, self._mark | {"said": said}, durable=False)


def _is_summary(record: dict[str, Any]) -> bool:
    return record.get("type") == "gemini" and joined_text(record.get("content")) == _AFTER_SUMMARY
