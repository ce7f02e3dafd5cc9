"""Changing one key of a header or settings file, and no other byte."""

import re
from collections.abc import Sequence
from dataclasses import replace

from memtool.errors import MemtoolError
from memtool.markdown.header import COMMENT, KEY, Field, Header, read_fields, read_header
from memtool.markdown.properties import LOGSEQ, TOML, read_properties, set_toml_key, with_logseq_tags
from memtool.markdown.yamltext import Value, Writable, dump, dump_item, strings
from memtool.text.encoding import ended, line_end, split_lines, with_line_end

_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^']|'')*'""")
_FLOW_ITEM = re.compile(rf"(?:{_QUOTED.pattern}|[^,])+")
_ITEM = re.compile(r"\s*-[ \t]+")


def set_key(text: str, key: str, value: "Writable | None", path: str) -> str:
    """Set a header key; `None` removes it. A file without a header gets one."""
    lines = split_lines(text)
    header = _editable(lines, path)
    end = line_end(text)
    if not header.body and read_properties(lines, 0).syntax == TOML:
        return set_toml_key(text, key, value, path)
    if header.body:
        return "".join(_set(lines, header, header.body - 1, key, value, end))
    return text if value is None else f"---{end}{key}: {dump(value)}{end}---{end}{text}"


def with_body(text: str, body: str, append: bool = False) -> str:
    """Another body under the same header, or more of it, in the file's own line ends."""
    lines, end = split_lines(text), line_end(text)
    top = read_header(lines).body
    before = text if append else "".join(lines[:top]) + properties_lacking(body, "".join(lines[top:]))
    return ended(before, end) + with_line_end(body.rstrip("\r\n"), end) + end


def properties_lacking(new: str, old: str) -> str:
    """Another editor's header, if the `old` body opens with one and the `new` does not. It is to stay."""
    lines = split_lines(old)
    return "" if read_properties(split_lines(new), 0).fields else "".join(lines[: read_properties(lines, 0).end])


def set_setting(text: str, key: str, value: "Writable | None") -> str:
    """Set a top-level key of a YAML file."""
    end = line_end(text)
    lines = split_lines(ended(text, end))
    fields = read_fields(lines, *document_span(lines))
    return "".join(_set(lines, Header(fields), fields[-1].end if fields else len(lines), key, value, end))


def document_span(lines: list[str]) -> tuple[int, int]:
    """The lines of a YAML file without its optional `---` and `...` markers."""
    filled = [n for n, line in enumerate(lines) if line.strip() and not line.lstrip().startswith(("#", "%"))]
    start = filled[0] + 1 if filled and lines[filled[0]].strip() == "---" else 0
    closed = filled and filled[-1] >= start and lines[filled[-1]].strip() in ("---", "...")
    return start, filled[-1] if closed else len(lines)


def tags_in(value: Value) -> list[str]:
    """Tags from a list, a comma string or `#one #two`."""
    if isinstance(value, str):
        loose = "," not in value or "\n" in value
        value = list(re.split(r"[\s,;]+" if loose else r",|\s+(?=#)", value))
    tags = (tag.strip("[]\"' ").removeprefix("#") for tag in strings(value))
    return list(dict.fromkeys(tag for tag in tags if tag not in ("", "-")))


def change_tags(text: str, add: Sequence[str], remove: Sequence[str], path: str) -> str:
    """Add and remove tags in the style that the list already has."""
    lines = split_lines(text)
    header = _editable(lines, path)
    field, others = header.find("tags"), read_properties(lines, 0)
    old = tags_in(replace(header, properties=others.fields).get("tags"))
    gone = {tag.lower() for tag in remove}
    remaining = [tag for tag in old if tag.lower() not in gone]
    new = [tag for tag in dict.fromkeys(add) if tag.lower() not in {have.lower() for have in remaining}]
    if remaining == old and not new:
        return text
    if others.fields and others.syntax == LOGSEQ:
        return with_logseq_tags(lines, others, new, gone)
    if field and remaining + new:
        spliced = "".join(_splice_tags(lines, field, new, gone))
        if tags_in(read_header(split_lines(spliced)).get("tags")) == remaining + new:
            return spliced
    return set_key(text, "tags", remaining + new or None, path)


def _splice_tags(lines: list[str], field: Field, new: list[str], gone: set[str]) -> list[str]:
    """The lines with the tags changed in place, if they are a list of items or stand on one line."""
    tag_lines = lines[field.start : field.end]
    markers = [item[0] for item in map(_ITEM.match, tag_lines) if item]
    if markers:
        tag_lines = [line for line in tag_lines if not (_ITEM.match(line) and _item_tag(line) in gone)]
        tag_lines += [f"{markers[-1]}{dump(tag)}{line_end(lines[field.start])}" for tag in new]
    elif len(tag_lines) == 1:
        before, typed, after = _parts(tag_lines[0], field)
        has_brackets = typed.startswith("[") and typed.endswith("]")
        items = _FLOW_ITEM.findall(typed[1:-1] if has_brackets else typed)
        remaining = [item for item in items if item.strip() and _item_tag(item) not in gone]
        joined = ",".join([*remaining, *(f" {dump_item(tag)}" for tag in new)]).strip()
        if has_brackets:
            tag_lines = [f"{before}[{joined}]{after}"]
        elif "," in typed:
            tag_lines = [before + joined + after]
    return [*lines[: field.start], *tag_lines, *lines[field.end :]]


def _item_tag(line: str) -> str:
    return COMMENT.split(_ITEM.sub("", line, count=1))[0].strip().strip("\"'#").lower()


def _editable(lines: list[str], path: str) -> Header:
    header = read_header(lines)
    if header.unclosed or any(not KEY.match(lines[field.start]) for field in header.fields):
        raise MemtoolError(
            "refused",
            f"{path}:1: the header is not closed, or is not one key per line. Nothing was written.",
            "Repair it in your editor: `key: value` lines between two `---` lines.",
        )
    return header


def _set(lines: list[str], header: Header, at: int, key: str, value: "Writable | None", end: str) -> list[str]:
    """The lines with a key set or removed. A new key goes in `at` that line."""
    occurrences = [field for field in header.fields if field.key.lower() == key.lower()]
    for field in occurrences:
        for n in range(field.start + 1, field.end):
            if lines[n][:1].isalnum():
                message = f"Line {n + 1} is under `{key}` but is not part of its value. Nothing was written."
                raise MemtoolError("refused", message, "Move it out of the header in your editor.")
    if value is None:
        for field in reversed(occurrences):
            lines = [*lines[: field.start], *_comments(lines, field), *lines[field.end :]]
        return lines
    old = header.find(key)
    if old is None:
        first = lines[header.fields[0].start] if header.fields else ""
        margin = first[: len(first) - len(first.lstrip())]
        return [*lines[:at], f"{margin}{key}: {dump(value)}{end}", *lines[at:]]
    before, _, after = _parts(lines[old.start], old)
    return [*lines[: old.start], before + dump(value) + after, *_comments(lines, old), *lines[old.end :]]


def _comments(lines: list[str], field: Field) -> list[str]:
    is_block = _parts(lines[field.start], field)[1].startswith(("|", ">"))
    return [line for line in lines[field.start + 1 : field.end] if line.lstrip().startswith("#") and not is_block]


def _parts(line: str, field: Field) -> tuple[str, str, str]:
    """A key's first line as: up to the value, the value, and the comment with the line end."""
    key = KEY.match(line)
    assert key is not None
    rest = line[key.end() :].rstrip("\r\n")
    masked = _QUOTED.sub(lambda quoted: "x" * len(quoted[0]), rest)
    comment = (COMMENT if field.fault else re.compile(r"\s#")).search(masked)
    typed = rest[: comment.start() if comment else len(rest)].rstrip()
    gap = typed[: len(typed) - len(typed.lstrip())]
    return key[0] + (gap or " "), typed.lstrip(), line[key.end() + len(typed) :]
