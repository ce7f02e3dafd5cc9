"""What other editors put at the top of a note in place of a YAML header: Logseq's `key:: value`, and Hugo's TOML."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from memtool.errors import MemtoolError
from memtool.markdown.header import Field
from memtool.markdown.yamltext import Value, Writable
from memtool.text.encoding import line_end, readable, split_lines

TOML_FENCE = "+++"
_PROPERTY = re.compile(r"(?:- |[ \t]*)([^\W\d][\w. -]{0,40})::(?:[ \t]+(.*?))?\s*")
_TOML_KEY = re.compile(r"""\s*["']?([\w-]+)["']?\s*=\s*(.*?)\s*""")
_TOML_TABLE = re.compile(r"\s*\[+[\w.\"' -]+\]+\s*(?:#.*)?")
_LISTED = re.compile(r"#?\[\[([^\]\n]+)\]\]|([^,#\[\n]+)")


class Properties(NamedTuple):
    fields: list[Field]
    end: int
    """The index of the first line after them."""
    is_toml: bool = False


def read_properties(lines: list[str], start: int) -> Properties:
    top = next((n for n in range(start, len(lines)) if lines[n].strip()), len(lines))
    if top < len(lines) and lines[top].strip() == TOML_FENCE:
        closing = next((n for n in range(top + 1, len(lines)) if lines[n].strip() == TOML_FENCE), None)
        if closing is not None:
            return Properties(_toml_fields(lines, top + 1, closing), closing + 1, is_toml=True)
    fields = list[Field]()
    for n in range(top, len(lines)):
        # A second bullet is a second block, and its properties are not the page's.
        if not (found := _PROPERTY.fullmatch(lines[n][:2000])) or (fields and lines[n].startswith("- ")):
            break
        key, value = readable(found[1]), readable(found[2] or "")
        fields.append(Field(key, listed_in(value) if key.lower() in ("tags", "alias") else value, n, n + 1))
    return Properties(fields, fields[-1].end if fields else start)


def listed_in(typed: str) -> list[Value]:
    """From `one, [[two words]], #three`."""
    return [name for linked, bare in _LISTED.findall(typed) if (name := (linked or bare).strip())]


def _as_text(value: Any) -> Value:
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _toml_fields(lines: list[str], start: int, end: int) -> list[Field]:
    """Key by key, so that one bad line spoils no other. The keys of a table count too: Zola keeps its tags in one."""
    fields, n = list[Field](), start
    while n < end:
        if found := _TOML_KEY.fullmatch(lines[n]):
            fields.append(_toml_field(lines, n, end, found))
        n = fields[-1].end if found else n + 1
    return fields


def _toml_field(lines: list[str], start: int, end: int, found: re.Match[str]) -> Field:
    for stop in range(start + 1, min(end, start + 100) + 1):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            typed = readable("".join(lines[start:stop])).rstrip() + "\n"
            return Field(found[1], _as_text(tomllib.loads(typed).get(found[1], "")), start, stop)
    return Field(found[1], readable(found[2]), start, start + 1, "not TOML")


def _toml(value: Writable) -> str:
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(_toml, value)) + "]"


def set_toml_key(text: str, key: str, value: "Writable | None", path: str) -> str:
    """A YAML header above it would turn the TOML into text for the site that reads it."""
    lines = split_lines(text)
    found = read_properties(lines, 0)
    own = next((each for each in found.fields if each.key.lower() == key.lower()), None)
    if own and own.fault:
        raise MemtoolError("refused", f"{path}:{own.start + 1}: this is not TOML. Nothing was written.", "Repair it.")
    inside = {n for each in found.fields for n in range(each.start, each.end)}
    tables = (n for n in range(found.end) if n not in inside and _TOML_TABLE.fullmatch(lines[n].rstrip()))
    at = next(tables, found.end - 1)
    start, end = (own.start, own.end) if own else (at, at)
    comment = re.search(r"""\s+#[^"'\]]*?(?=\s*$)""", lines[start]) if own else None
    name = own.key if own else key if re.fullmatch(r"[\w-]+", key) else _toml(key)
    new = [] if value is None else [f"{name} = {_toml(value)}{comment[0] if comment else ''}{line_end(text)}"]
    return "".join([*lines[:start], *new, *lines[end:]])
