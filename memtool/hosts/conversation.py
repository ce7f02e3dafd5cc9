"""A conversation as it is read from another program's records, and what is left out of it."""

import re
from datetime import datetime
from typing import Any, NamedTuple

from memtool.hosts.values import listed, mapping, words_of

UNKNOWN = "a record of an unknown type"
ATTACHMENT = "an attachment"
THINKING = "a model's thinking"
RESULT = "a tool's result, of which a log keeps only how it ended"
BOOKKEEPING = "bookkeeping of the host, and not speech"
SUBAGENTS = "a subagent's turn, which the person neither said nor saw"
_NOT_KEPT = {
    **dict.fromkeys(("thinking", "redacted_thinking", "thoughts", "reasoning", "reasoning_recap"), THINKING),
    "tool_result": RESULT,
}
_ATTACHED = "image|audio|video|document|file|asset|inlineData"


class Utterance(NamedTuple):
    who: str
    time: datetime | None
    text: str
    event: str
    """Its id in the origin, or empty."""
    is_aside: bool = False
    """It was said while the agent was working, and opens no new request."""
    has_no_hook: bool = False
    """Only the transcript tells of it."""
    is_taken_back: bool = False


class Conversation:
    def __init__(self, format: str, id: str, title: str = "", began: datetime | None = None) -> None:
        self.format = format
        """Also the agent's name."""
        self.id, self.title, self.began = id, title, began
        self.folder = self.branch = ""
        self.folder_digest = ""
        """Where the origin names the folder only by its SHA-256."""
        self.turns: list[Utterance] = []
        self.saved_facts: list[tuple[str, datetime | None]] = []
        """What the agent put into its host's own memory, and when."""

    def __repr__(self) -> str:
        return f"Conversation({vars(self)})"


class Skipped(NamedTuple):
    why: str
    what: str = ""
    is_damage: bool = False


def parts_of(content: Any) -> tuple[str, list[Skipped]]:
    """A message's text, and what else it holds. A tool's call is left to the caller."""
    texts, skipped = [], []
    for part in listed(content):
        fields = mapping(part)
        kind = str(fields.get("type") or fields.get("content_type") or "")
        text = fields.get("text") if isinstance(part, dict) else part
        if "functionResponse" in fields:
            skipped.append(Skipped(RESULT))
        elif kind in _NOT_KEPT or fields.get("thought"):
            skipped.append(Skipped(_NOT_KEPT.get(kind, THINKING)))
        elif text or text == "":
            texts.append(words_of(text))
        elif part and kind != "tool_use":
            is_attached = re.search(_ATTACHED, kind or " ".join(fields))
            skipped.append(Skipped(ATTACHMENT) if is_attached else Skipped(UNKNOWN, kind[:40]))
    return "\n\n".join(filter(None, texts)), skipped
