"""Reading a header key by key, so that one bad line spoils no other and each key knows its lines."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from memtool.errors import Unreadable
from memtool.markdown.yamltext import BadYaml, Loader, Value, is_plain
from memtool.text.encoding import readable

MAX_HEADER = 64 * 1024

KEY = re.compile(
    r"""(?P<indent>[ \t]*)
    (?: "(?P<double>[^"]*)"[ \t]*: | '(?P<single>[^']*)'[ \t]*:
      | (?P<bare>[^\s\#\-\[{"'][^:\r\n]{0,200}):(?=\s|$)
      | (?P<tight>[A-Za-z_]+):(?![/\\]) )""",
    re.VERBOSE,
)
# People write `title: Ticket #88` and `tags: #work` and mean no comment. Nor do they in any value of several words.
_HASH_IS_TEXT = ("title", "tags", "from", "description", "summary", "name")
_HASH_IN_PROSE = re.compile(r"[^\s#\[{]+ [^#]*\S #\S|[^\W\d]\w* #\d")
_NAMES_A_THING = ("id", "project", "private", "kind", "source")
_TIGHT_HASH = re.compile(r"(?:^|\s)#[^\s#]")
COMMENT = re.compile(r"(?:^|\s)#(?:\s|$)")


@dataclass(frozen=True)
class Field:
    key: str
    value: Value
    start: int
    end: int
    fault: str = ""
    """Why this is not valid YAML. The value is then the text as it was typed."""


@dataclass(frozen=True)
class Header:
    fields: list[Field] = field(default_factory=list)
    body: int = 0
    """The index of the first line after the header; 0 when there is none."""
    unclosed: bool = False
    properties: list[Field] = field(default_factory=list)
    """Keys in another editor's syntax. Their lines belong to the body, and a YAML key goes before them."""

    @cached_property
    def _by_key(self) -> dict[str, Field]:
        return {field.key.lower(): field for field in self.fields}

    def find(self, key: str) -> Field | None:
        return self._by_key.get(key.lower())

    def get(self, key: str) -> Value:
        """The value of a key or a property. Empty if there is none."""
        if in_yaml := self.find(key):
            return in_yaml.value
        return next((other.value for other in self.properties if other.key.lower() == key.lower()), "")

    def text(self, key: str) -> str:
        value = self.get(key)
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        return value.strip() if isinstance(value, str) else ""


def read_header(lines: list[str]) -> Header:
    opening = next((n for n, line in enumerate(lines) if line.strip()), 0)
    if not lines or lines[opening].strip() != "---":
        return Header()
    closing = next((n for n in range(opening + 1, len(lines)) if _closes(lines[n], lines[opening])), None)
    inside = lines[opening + 1 : closing]
    first = next((line for line in inside if not _is_filler(line)), None)
    if first is None:
        # Only `# ...` between two rules is a heading, not a comment.
        empty = closing is not None and not "".join(inside).strip()
        return Header([], opening + len(inside) + 2) if empty else Header()
    if not KEY.match(first) and not first.lstrip().startswith('{"'):
        return Header()
    if closing is None:
        return Header(unclosed=True)
    if sum(map(len, inside)) > MAX_HEADER:
        raise Unreadable(f"its header is longer than {MAX_HEADER // 1024} KB", "Move the text into the body.")
    return Header(read_fields(lines, opening + 1, closing), closing + 1)


def read_fields(lines: list[str], start: int, end: int) -> list[Field]:
    """The top-level keys in `lines[start:end]`."""
    filled = [n for n in range(start, end) if not _is_filler(lines[n])]
    if not filled:
        return []
    loader = Loader()
    if lines[filled[0]].lstrip().startswith("{"):
        return _json_fields(lines, filled[0], end, loader)
    margin = _indent(lines[filled[0]])
    matches = ((n, KEY.match(lines[n])) for n in filled if _indent(lines[n]) <= margin)
    keys = [(n, key) for n, key in matches if key]
    fields = []
    for (first, key), last in zip(keys, [*(n for n, _ in keys[1:]), end], strict=False):
        rest = lines[first][key.end() :].strip()
        is_block = rest.startswith(("|", ">"))
        while last > first + 1 and _is_filler(lines[last - 1]):
            if is_block and lines[last - 1].strip() and _indent(lines[last - 1]) > margin:
                break
            last -= 1
        name = (key["double"] or key["single"] or key["bare"] or key["tight"] or "").strip()
        value, fault = _value(name, rest, lines[first + 1 : last], loader)
        fields.append(Field(readable(name), value, first, last, fault))
    return fields


def _value(key: str, rest: str, more: list[str], loader: Loader) -> tuple[Value, str]:
    """A key's value, from the `rest` of its line and `more` lines below; and why that is not YAML, if it is not."""
    if not more and (not rest or is_plain(rest)):
        return rest, ""
    typed = readable("\n".join([rest, *(line.strip() for line in more)]).strip())
    is_prose = key.lower() not in _NAMES_A_THING and _HASH_IN_PROSE.match(rest)
    if (is_prose or key.lower() in _HASH_IS_TEXT) and not rest.startswith(("'", '"', "|", ">")):
        uncommented = "\n".join(COMMENT.split(line)[0].strip() for line in typed.split("\n"))
        if _TIGHT_HASH.search(re.sub(r"\"[^\"]*\"|'[^']*'|\].*", "", uncommented)):
            return uncommented, "other programs take its `#` for a comment"
    try:
        # YAML forbids the tabs that editors indent with.
        indented = "".join(re.sub(r"^\s+", lambda space: space[0].expandtabs(4), line) for line in more)
        loaded = loader.load(readable(f"k: {rest}\n{indented}"))
    except BadYaml as error:
        return typed, error.reason
    return (loaded["k"], "") if isinstance(loaded, dict) else (typed, "not YAML")


def _json_fields(lines: list[str], start: int, end: int, loader: Loader) -> list[Field]:
    typed = readable("".join(lines[start:end]))
    try:
        loaded = loader.load(typed)
    except BadYaml as error:
        return [Field("", typed, start, end, error.reason)]
    return [Field(key, item, start, end) for key, item in loaded.items()] if isinstance(loaded, dict) else []


def _closes(line: str, opening: str) -> bool:
    return line.strip() in ("---", "...") and _indent(line) <= _indent(opening)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t"))


def _is_filler(line: str) -> bool:
    """Whether a line is blank or a comment."""
    return line.lstrip()[:1] in ("", "#")
