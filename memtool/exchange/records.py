"""What every importer yields."""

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
    branch: str = ""
    began: datetime | None = None
    turns: list[Utterance] = field(default_factory=list)


class Skipped(NamedTuple):
    why: str
    what: str = ""
    is_damage: bool = False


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


def mappings(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def dated(day: str | None) -> dict[str, str]:
    return {"date": day} if day else {}
