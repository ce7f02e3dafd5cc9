"""What other editors put in place of a note's YAML header: Logseq's `key:: value`, Hugo's TOML or JSON."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from memtool.errors import MemtoolError
from memtool.markdown.header import Field
from memtool.markdown.yamltext import Value, Writable
from memtool.text.encoding import ended, line_end, readable, split_lines

TOML_FENCE = "+++"
LOGSEQ, TOML, JSON = "logseq", "toml", "json"
_PROPERTY = re.compile(r"(?:- |[ \t]*)([^\W\d][\w. -]{0,40})::(?:[ \t]+(.*?))?\s*")
_TOML_KEY = re.compile(r"""\s*["']?([\w-]+)["']?\s*=\s*(.*?)\s*""")
_TOML_TABLE = re.compile(r"\s*\[+[\w.\"' -]+\]+\s*(?:#.*)?")
_TOML_STRING_OR_COMMENT = re.compile(r'''(?s)""".*?"""|\'\'\'.*?\'\'\'|"(?:[^"\\]|\\.)*"|'[^']*'|([ \t]*#[^\r\n]*)''')
_LISTED = re.compile(r"#?\[\[([^\]\n]+)\]\]|([^,#\[\n]+)")


class Properties(NamedTuple):
    fields: list[Field]
    end: int
    """The index of the first line after them."""
    syntax: str = LOGSEQ


def read_properties(lines: list[str], start: int) -> Properties:
    top = next((n for n in range(start, len(lines)) if lines[n].strip()), len(lines))
    if top < len(lines) and lines[top].strip() == TOML_FENCE:
        closing = next((n for n in range(top + 1, len(lines)) if lines[n].strip() == TOML_FENCE), None)
        if closing is not None:
            return Properties(_toml_fields(lines, top + 1, closing), closing + 1, TOML)
    if top < len(lines) and lines[top].strip() == "{" and (in_json := _json_properties(lines, top)):
        return in_json
    fields = list[Field]()
    for n in range(top, len(lines)):
        match = _PROPERTY.fullmatch(lines[n][:2000])
        # A second bullet is a second block, and its properties are not the page's.
        if not match or (fields and lines[n].startswith("- ")):
            break
        key, value = readable(match[1]), readable(match[2] or "")
        fields.append(Field(key, listed_in(value) if key.lower() in ("tags", "alias") else value, n, n + 1))
    return Properties(fields, fields[-1].end if fields else start)


def _json_properties(lines: list[str], top: int) -> Properties | None:
    """A JSON header, if it has a key of Hugo's: a note may also begin with JSON that it is about."""
    end = next((n + 1 for n in range(top, len(lines)) if lines[n].rstrip() == "}"), top)
    with suppress(ValueError, RecursionError):
        keys = json.loads(readable("".join(lines[top:end])))
        if "title" in keys or "date" in keys:
            return Properties([Field(key, _as_text(value), top, end) for key, value in keys.items()], end, JSON)
    return None


def with_logseq_tags(lines: list[str], properties: Properties, add: list[str], gone: set[str]) -> str:
    """The page with its `tags::` changed. Logseq reads properties only at the very top, so no header may go there."""
    tags = next((field for field in properties.fields if field.key.lower() == "tags"), None)
    if tags:
        lead, _, typed = lines[tags.start].partition("::")
        start, stop = tags.start, tags.end
    else:
        is_in_bullet = lines[properties.fields[0].start].startswith("- ")
        lead, typed = "  tags" if is_in_bullet else "tags", ""
        start = stop = properties.end
    items = [item.strip() for item in re.findall(r"#?(?:\[\[.*?\]\]|[^,#\r\n])+", typed)]
    items = [item for item in items if item and item.strip("#[]").lower() not in gone] + add
    end = line_end("".join(lines))
    return "".join([ended("".join(lines[:start]), end), f"{lead}:: {', '.join(items)}".rstrip() + end, *lines[stop:]])


def listed_in(typed: str) -> list[Value]:
    """The names in a list such as `one, [[two words]], #three`."""
    names = ((linked or bare).strip() for linked, bare in _LISTED.findall(typed))
    return [name for name in names if name]


def _as_text(value: Any) -> Value:
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _toml_fields(lines: list[str], start: int, end: int) -> list[Field]:
    """The keys, read one by one so that a bad line spoils no other. Those of a table count too, as Zola's tags."""
    fields, n = list[Field](), start
    while n < end:
        if key := _TOML_KEY.fullmatch(lines[n]):
            fields.append(_toml_field(lines, n, end, key))
            n = fields[-1].end
        else:
            n += 1
    return fields


def _toml_field(lines: list[str], start: int, end: int, key: re.Match[str]) -> Field:
    for stop in range(start + 1, min(end, start + 100) + 1):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            typed = readable("".join(lines[start:stop])).rstrip() + "\n"
            return Field(key[1], _as_text(tomllib.loads(typed).get(key[1], "")), start, stop)
    return Field(key[1], readable(key[2]), start, start + 1, "not TOML")


def _toml(value: Writable) -> str:
    if isinstance(value, str | bool):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(_toml, value)) + "]"


def set_toml_key(text: str, key: str, value: "Writable | None", path: str) -> str:
    """Set or remove a key of a TOML header. A YAML header above it would turn it into text for the site."""
    lines = split_lines(text)
    header = read_properties(lines, 0)
    old = next((field for field in header.fields if field.key.lower() == key.lower()), None)
    if old and old.fault:
        raise MemtoolError("refused", f"{path}:{old.start + 1}: this is not TOML. Nothing was written.", "Repair it.")
    if old:
        name, start, end = old.key, old.start, old.end
    else:
        name = key if re.fullmatch(r"[\w-]+", key) else _toml(key)
        # A new key goes above the first table, or it would belong to that.
        inside = {n for field in header.fields for n in range(field.start, field.end)}
        tables = (n for n in range(header.end) if n not in inside and _TOML_TABLE.fullmatch(lines[n].rstrip()))
        start = end = next(tables, header.end - 1)
    comments = list(filter(None, _TOML_STRING_OR_COMMENT.findall("".join(lines[start:end]))))
    new = comments if value is None else [f"{name} = {_toml(value)}{''.join(comments[:1])}", *comments[1:]]
    return "".join([*lines[:start], *(line + line_end(text) for line in new), *lines[end:]])
