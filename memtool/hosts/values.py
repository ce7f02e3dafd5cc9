"""Reading the JSON of other programs, in which any value may be absent or of another type."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, TypeAlias

Data: TypeAlias = dict[str, Any]

_TEXT_KEYS = ("text", "content", "value")
_TEXT_PARTS = ("text", "input_text", "output_text")


def text_in(data: Any, *keys: str) -> str:
    """The first of these keys' values that is text."""
    return next((data[key] for key in keys if isinstance(data, dict) and isinstance(data.get(key), str)), "")


def mapping(value: Any) -> Data:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    """The value as a list. One thing in the place of a list is a list of one."""
    if isinstance(value, list):
        return value
    return [] if value in (None, "", {}) else [value]


def mappings(value: Any) -> list[Data]:
    """The value as a list of mappings. What is none comes as an empty one, so that its reader counts it as unknown."""
    return list(map(mapping, listed(value)))


def parsed_object(text: str | bytes) -> Data:
    """The JSON object that the text holds, or an empty one."""
    try:
        return mapping(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def objects_with(lines: bytes, *cues: bytes) -> Iterator[Data]:
    """The JSON objects on those lines that hold one of the cues. The other lines are not worth parsing."""
    for line in lines.split(b"\n"):
        if any(cue in line for cue in cues) and (record := parsed_object(line)):
            yield record


def joined_text(content: Any) -> str:
    """The text of a message's content, which is text or a list of parts."""
    if isinstance(content, str):
        return content
    texts = (text_in(part, "text") for part in mappings(content) if part.get("type", "text") in _TEXT_PARTS)
    return "\n\n".join(filter(None, texts))


def words_of(value: Any) -> str:
    """The text of a value that should have been text. Nothing is dropped: what has no `text` is kept as JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(words_of, value)))
    key = next((key for key in _TEXT_KEYS if mapping(value).get(key)), None)
    if key:
        rest = [f"{name}: {words_of(item)}" for name, item in value.items() if name not in (key, "type") and item]
        return words_of(value[key]) + (f" ({'; '.join(rest)})" if rest else "")
    return "" if value in (None, {}) else json.dumps(value, ensure_ascii=False)


def time_of(value: Any) -> datetime | None:
    """The local time of an ISO time, or of seconds or milliseconds since 1970."""
    try:
        if isinstance(value, int | float) and value > 0:
            seconds = value / 1000 if value > 1e11 else value
            return datetime.fromtimestamp(seconds, UTC).astimezone().replace(microsecond=0)
        moment = datetime.fromisoformat(value).replace(microsecond=0)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone() if moment.year > 1970 else None
    except (TypeError, ValueError, OverflowError, OSError):
        return None
