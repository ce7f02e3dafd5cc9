"""What every importer yields."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeAlias

from memtool.markdown.yamltext import Writable


@dataclass(frozen=True, kw_only=True)
class IncomingNote:
    format: str
    path: str
    """Where it should go."""
    text: str
    """With any header that it came with."""
    keys: Mapping[str, "Writable | None"] = field(default_factory=dict)
    """Header keys to set, or with `None` to remove."""
    folder: str = ""
    """The project's folder, where the origin names one."""
    is_instructions: bool = False


class Utterance(NamedTuple):
    who: str
    time: datetime | None
    text: str
    event: str
    """Its id in the origin, or empty."""
    is_aside: bool = False
    """The person said it while the agent was working."""


@dataclass(kw_only=True)
class Conversation:
    format: str
    """Also the agent's name."""
    id: str
    title: str = ""
    folder: str = ""
    folder_digest: str = ""
    """Where the origin names the folder only by its SHA-256."""
    branch: str = ""
    began: datetime | None = None
    turns: list[Utterance] = field(default_factory=list)


class Skipped(NamedTuple):
    why: str
    what: str = ""
    is_damage: bool = False


UNKNOWN = "a record of an unknown type"
ATTACHMENT = "an attachment"
THINKING = "a model's thinking"
RESULT = "a tool's result, of which a log keeps only how it ended"
_NOT_KEPT = {
    **dict.fromkeys(("thinking", "redacted_thinking", "thoughts", "reasoning", "reasoning_recap"), THINKING),
    "tool_result": RESULT,
}
_TEXT_KEYS = ("text", "content", "value")

Records: TypeAlias = Iterator[IncomingNote | Conversation | Skipped]


def time_of(value: Any) -> datetime | None:
    """From an ISO time, or from seconds or milliseconds since 1970."""
    try:
        if isinstance(value, int | float) and value > 0:
            seconds = value / 1000 if value > 1e11 else value
            return datetime.fromtimestamp(seconds, UTC).astimezone().replace(microsecond=0)
        moment = datetime.fromisoformat(value).replace(microsecond=0)
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone() if moment.year > 1970 else None
    except (TypeError, ValueError, OverflowError, OSError):
        return None


def day_of(value: Any) -> str | None:
    """The day as it was written, whatever the zone of this machine."""
    moment = time_of(value)
    if moment is None:
        return None
    return value[:10] if isinstance(value, str) and value[4:5] == "-" else moment.date().isoformat()


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def listed(value: Any) -> list[Any]:
    """One thing in the place of a list is a list of one."""
    return value if isinstance(value, list) else [] if value in (None, "", {}) else [value]


def mappings(value: Any) -> list[dict[str, Any]]:
    """What is no mapping comes as an empty one, so that its reader counts it as unknown."""
    return list(map(mapping, listed(value)))


def words_of(value: Any) -> str:
    """The text of a value that should have been text. Nothing is dropped: what has no `text` is kept as JSON."""
    if isinstance(value, list):
        return "\n\n".join(filter(None, map(words_of, value)))
    if isinstance(value, dict) and (key := next((each for each in _TEXT_KEYS if value.get(each)), None)):
        rest = [f"{name}: {words_of(item)}" for name, item in value.items() if name not in (key, "type") and item]
        return words_of(value[key]) + (f" ({'; '.join(rest)})" if rest else "")
    return value if isinstance(value, str) else "" if value in (None, {}) else json.dumps(value, ensure_ascii=False)


def parts_of(content: Any) -> tuple[str, list[Skipped]]:
    """A message's text, and what else it holds. A tool's call is left to the caller."""
    texts, skipped = [], []
    for part in listed(content):
        kind = str(mapping(part).get("type") or mapping(part).get("content_type") or "")
        text = mapping(part).get("text") if isinstance(part, dict) else part
        kind = "tool_result" if "functionResponse" in mapping(part) else kind
        if kind in _NOT_KEPT or mapping(part).get("thought"):
            skipped.append(Skipped(_NOT_KEPT.get(kind, THINKING)))
        elif text or text == "":
            texts.append(words_of(text))
        elif part and kind != "tool_use":
            is_attached = re.search("image|audio|video|document|file|asset|inlineData", kind or " ".join(mapping(part)))
            skipped.append(Skipped(ATTACHMENT) if is_attached else Skipped(UNKNOWN, kind[:40]))
    return "\n\n".join(filter(None, texts)), skipped


def dated(day: str | None) -> dict[str, str]:
    return {"date": day} if day else {}
