"""YAML in which every scalar stays text, within limits. `0042`, `no` and `1.10` are never retyped."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeAlias

from memtool.errors import Unreadable

Value: TypeAlias = "str | list[Value] | dict[str, Value]"
Writable: TypeAlias = "str | bool | Sequence[Writable] | Mapping[str, Writable]"

MAX_DEPTH = 16
MAX_ALIASES = 16

_PLAIN = re.compile(r"[^\W_](?:[\w./@+()'?!=%-]| (?=[^ ])|:(?=[^\s]))*")
# Other YAML readers would retype these, so they are written in quotes. Dates and whole numbers need none.
_RETYPED = re.compile(r"(?i)y|n|yes|no|on|off|true|false|null|0[xob]\w+|[\d_.:e+-]+")
_PASTED_SPACE = re.compile(r"(?m)^[ \xa0-]*(?:\w+:\xa0)?")
_AS_TYPED = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[1-9][0-9]{0,8}")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


class BadYaml(Exception):
    def __init__(self, reason: str, line: int) -> None:
        super().__init__(reason)
        self.reason = reason
        self.line = line


class Loader:
    """Reads the pieces of one file, which share its anchors and its allowance of aliases."""

    def __init__(self) -> None:
        self._anchors: dict[str, Value] = {}
        self._aliases = 0
        self.item_lines: list[int] = []

    def load(self, text: str) -> Value:
        import yaml

        # Text pasted from a web page has no-break spaces where YAML needs plain ones.
        text = _PASTED_SPACE.sub(lambda match: match[0].replace("\xa0", " "), text)
        # Building from events meets the limits early, and never runs a tag's constructor.
        events = yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        documents: list[Value] = []
        try:
            for event in events:
                if isinstance(event, yaml.NodeEvent):
                    documents.append(self._build(event, events, 0))
        except yaml.MarkedYAMLError as error:
            # The scanner gives up on a long run of brackets before it reports any of them.
            if max(accumulate((char in "[{") - (char in "]}") for char in text)) > MAX_DEPTH:
                raise _too_deep() from None
            mark = error.problem_mark or error.context_mark
            is_fence = mark and text[mark.index :].startswith("```")
            reason = "a ``` line is markdown and must go" if is_fence else error.problem or "not YAML"
            raise BadYaml(reason, mark.line + 1 if mark else 1) from None
        except (yaml.YAMLError, UnicodeError):
            raise BadYaml("it holds a character that YAML forbids", 1) from None
        documents = [document for document in documents if document]
        if len(documents) > 1:
            raise BadYaml("it holds more than one document, divided by `---`", 1)
        return documents[0] if documents else ""

    def _build(self, event: Any, events: Iterator[Any], depth: int) -> Value:
        import yaml

        line = event.start_mark.line + 1
        if depth > MAX_DEPTH:
            raise _too_deep()
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise BadYaml("`*` starts an alias", line)
            self._aliases += 1
            if self._aliases > MAX_ALIASES:
                raise Unreadable(f"its YAML has more than {MAX_ALIASES} aliases", "Write the values out.")
            return self._anchors[event.anchor or ""]
        value: Value
        if isinstance(event, yaml.ScalarEvent):
            value = "" if not event.style and event.value in ("~", "null") else event.value
        else:
            parts: list[Value] = []
            is_list = isinstance(event, yaml.SequenceStartEvent)
            while not isinstance(inner := next(events), yaml.CollectionEndEvent):
                if is_list and isinstance(inner, yaml.MappingStartEvent) and inner.start_mark:
                    self.item_lines.append(inner.start_mark.line + 1)
                parts.append(self._build(inner, events, depth + 1))
            value = parts if is_list else _mapping(parts, line)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value


def _too_deep() -> Unreadable:
    return Unreadable(f"its YAML nests deeper than {MAX_DEPTH} levels", "Flatten it.")


def _mapping(parts: list[Value], line: int) -> dict[str, Value]:
    mapping: dict[str, Value] = {}
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        if not isinstance(key, str):
            raise BadYaml("`{` or `[` starts a key", line)
        if key in mapping:
            raise BadYaml(f"`{key}` is given twice", line)
        mapping[key] = value
    return mapping


def is_plain(text: str) -> bool:
    """Whether every YAML reader takes `text` for one unquoted scalar."""
    return bool(_PLAIN.fullmatch(text)) and text != "null"


def dump(value: Writable) -> str:
    """One line of YAML."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str):
        if _AS_TYPED.fullmatch(value) or (is_plain(value) and not _RETYPED.fullmatch(value)):
            return value
        return _quoted(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{dump_item(key)}: {dump_item(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(dump_item(item) for item in value) + "]"


def dump_item(item: Writable) -> str:
    """`dump`, for a value inside brackets, where `?` and `:` need quotes too."""
    return _quoted(item) if isinstance(item, str) and ("?" in item or ":" in item) else dump(item)


def _quoted(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))


def as_bool(value: Value) -> bool | None:
    word = value.strip().lower() if isinstance(value, str) else ""
    if word in ("true", "yes", "on", "y", "1"):
        return True
    return False if word in ("false", "no", "off", "n", "0") else None


def strings(value: Value) -> list[str]:
    """Every scalar in `value`, in order."""
    if isinstance(value, str):
        return [value] if value else []
    return [text for item in (value.values() if isinstance(value, dict) else value) for text in strings(item)]
