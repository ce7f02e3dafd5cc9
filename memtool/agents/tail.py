"""What a host tells its transcript and no hook. Hooks import this, so it loads next to nothing."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from memtool.machine.state import read_disposable, write_json
from memtool.sessions import spool
from memtool.sessions.consent import Visit
from memtool.sessions.turns import joined_text, text_in

_MOST_READ = 16 * 1024 * 1024
_LOOKED_BACK = 1024 * 1024
_MOST_LINES = 2000
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"


def _records(data: bytes, cue: bytes) -> Iterator[dict[str, Any]]:
    for line in data.split(b"\n"):
        with suppress(ValueError, RecursionError):
            if cue in line and isinstance(record := json.loads(line), dict):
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
        self._mark = {"transcript": transcript, "end": end, "chosen": chosen}
        # What was written while nothing was to be logged must not be logged later.
        self._may_log = visit.capture == "on" and kept.get("chosen") == chosen

    @property
    def was_compressed(self) -> bool:
        """Gemini CLI announces a compression before every request, and writes its summary only after a real one."""
        return any(_is_summary(record) for record in _records(self._data, _AFTER_SUMMARY.encode()))

    def replies(self) -> Iterator[tuple[str, str]]:
        """What the agent said between its tool calls, or before it was interrupted; each with its id."""
        for record in _records(self._data, b'"assistant"') if self._may_log else ():
            message = record.get("payload") if record.get("type") == "response_item" else record.get("message")
            is_own = record.get("type") in ("assistant", "response_item") and not record.get("isSidechain")
            if is_own and isinstance(message, dict) and message.get("role") == "assistant":
                text = joined_text(message.get("content")).strip()
                if message.get("model") != "<synthetic>" and self.is_new(text):
                    yield text, text_in(record, "uuid") or text_in(message, "id")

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
