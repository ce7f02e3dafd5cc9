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
        # A second bullet is a second block, and its properties are not the page's.
        if not (found := _PROPERTY.fullmatch(lines[n][:2000])) or (fields and lines[n].startswith("- ")):
            break
        key, value = readable(found[1]), readable(found[2] or "")
        fields.append(Field(key, listed_in(value) if key.lower() in ("tags", "alias") else value, n, n + 1))
    return Properties(fields, fields[-1].end if fields else start)


def _json_properties(lines: list[str], top: int) -> Properties | None:
    """Only with a key of Hugo's, since a note may also begin with JSON that it is about."""
    end = next((n + 1 for n in range(top, len(lines)) if lines[n].rstrip() == "}"), top)
    with suppress(ValueError, RecursionError):
        keys = json.loads(readable("".join(lines[top:end])))
        if "title" in keys or "date" in keys:
            return Properties([Field(key, _as_text(value), top, end) for key, value in keys.items()], end, JSON)
    return None


def with_logseq_tags(lines: list[str], found: Properties, add: list[str], gone: set[str]) -> str:
    """Logseq reads a page's properties only at its very top, so no header may go above them."""
    own, end = next((each for each in found.fields if each.key.lower() == "tags"), None), line_end("".join(lines))
    indent = "  " if lines[found.fields[0].start].startswith("- ") else ""
    lead, _, typed = lines[own.start].partition("::") if own else (f"{indent}tags", "", "")
    items = [each.strip() for each in re.findall(r"(?:\[\[.*?\]\]|[^,#\r\n])+|#(?:\[\[.*?\]\]|[^,#\r\n])+", typed)]
    items = [each for each in items if each and each.strip("#[]").lower() not in gone] + add
    start, stop = (own.start, own.end) if own else (found.end, found.end)
    return "".join([ended("".join(lines[:start]), end), f"{lead}:: {', '.join(items)}".rstrip() + end, *lines[stop:]])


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
    comments = _toml_comments("".join(lines[start:end]))
    name = own.key if own else key if re.fullmatch(r"[\w-]+", key) else _toml(key)
    new = comments if value is None else [f"{name} = {_toml(value)}{''.join(comments[:1])}", *comments[1:]]
    return "".join([*lines[:start], *(each + line_end(text) for each in new), *lines[end:]])


def _toml_comments(typed: str) -> list[str]:
    return [each for each in _TOML_STRING_OR_COMMENT.findall(typed) if each]
