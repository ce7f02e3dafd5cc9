"""Other memory stores' JSON: mem0, the MCP reference server, and memtool's own export."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from memtool.exchange.records import IncomingNote, Records, dated, local_day, written_day
from memtool.hosts.conversation import UNKNOWN, Skipped
from memtool.hosts.values import listed, mapping, mappings, text_in, words_of
from memtool.markdown.new_files import with_header
from memtool.markdown.splice import tags_in
from memtool.markdown.yamltext import Writable
from memtool.store.near_misses import says_private
from memtool.text.excerpts import one_line
from memtool.text.names import slug
from memtool.text.secrets import redact

FOLDER = "memories/imported"
MEM0, MCP_MEMORY, MEMTOOL = "mem0", "mcp-memory", "memtool"
_OF_MEM0 = (
    *("id", "memory", "categories", "user_id", "expiration_date", "created_at"),
    *("hash", "updated_at", "score", "structured_attributes"),
)


def note_of(format_: str, origin: str, title: str, text: str, made: Any, **more: Writable) -> IncomingNote:
    """A note of another tool's text. `made` is its day or time, in that tool's form."""
    from_ = one_line(f"{format_}: {origin}", 300)
    # A note's id is made from its text, and must be the same in every zone. So the local day is set afterwards.
    day = dated(written_day(made))
    keys = {"title": one_line(title, 200), "source": "read", "from": from_, **day, "by": format_, **more}
    path = f"{FOLDER}/{format_}/{slug(redact(title or text))}.md"
    text = with_header(keys, text.strip("\n") + "\n")
    return IncomingNote(format=format_, path=path, text=text, keys=dated(local_day(made)))


def _writable(value: Any) -> Writable:
    if isinstance(value, dict):
        return {key: _writable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_writable, value))
    return value if isinstance(value, bool) else str(value)


def _privacy(value: Any) -> dict[str, Writable]:
    """A marker at any depth of a record becomes the note's own."""
    pairs = (
        value.items() if isinstance(value, dict) else (("", each) for each in value) if isinstance(value, list) else ()
    )
    is_marked = any(_privacy(item) or says_private(key, words_of(item), is_property=True) for key, item in pairs)
    return {"private": True} if is_marked else {}


def _rest(record: dict[str, Any], *read: str) -> dict[str, Writable]:
    """The keys that nothing here has a use for go into the note's header."""
    return {
        key: _writable(value) for key, value in record.items() if key not in read and value not in (None, "", [], {})
    }


def mem0(record: dict[str, Any]) -> Records:
    if "results" in record and record.get("next"):
        yield Skipped("the later pages of mem0's answer, which this file does not hold")
    yield from [Skipped("a relation of mem0's graph")] * len(listed(record.get("relations")))
    for each in mappings(record["results"]) if "results" in record else [record]:
        if text := words_of(each.get("memory")):
            tags = tags_in([slug(words_of(name)) for name in listed(each.get("categories"))])
            owner = {"user": text_in(each, "user_id"), "expires": written_day(each.get("expiration_date")) or ""}
            rest, made = _rest(each, *_OF_MEM0), each.get("created_at")
            yield note_of(
                MEM0, text_in(each, "id"), "", text, made, tags=tags, original=rest or "", **owner, **_privacy(each)
            )
        else:
            yield Skipped("a record without text")


def mcp_memory(records: Iterable[dict[str, Any]]) -> Records:
    """An entity becomes a note, and its relations become links."""
    lines, kinds, rest = defaultdict[str, list[str]](list), dict[str, str](), dict[str, dict[str, Writable]]()
    markers = defaultdict[str, dict[str, Writable]](dict)
    for record in records:
        for each in mappings(record.get("entities")) + mappings(record.get("relations")) or [record]:
            if text_in(each, "from") and text_in(each, "to"):
                markers[each["from"]] |= _privacy(each)
                more = _rest(each, "type", "_type", "from", "to", "relationType")
                said = f"- {words_of(each.get('relationType'))} [[{each['to']}]]"
                lines[each["from"]].append(f"{said} {words_of(more)}".rstrip())
            elif name := text_in(each, "name") or ("unnamed" if each.get("observations") else ""):
                markers[name] |= _privacy(each)
                lines[name] += [f"- {words_of(said)}" for said in listed(each.get("observations"))]
                kinds[name] = text_in(each, "entityType")
                rest.setdefault(name, {}).update(_rest(each, "type", "_type", "name", "entityType", "observations"))
            else:
                yield Skipped(UNKNOWN, text_in(each, "type")[:40])
    for name, own in lines.items():
        tags, text = [slug(kinds[name])] if kinds.get(name) else [], "\n".join([f"# {name}", "", *own])
        yield note_of(
            MCP_MEMORY,
            f"the entity {name}",
            name,
            text,
            None,
            tags=tags,
            original=rest.get(name) or "",
            **markers[name],
        )


def exported(record: dict[str, Any]) -> Records:
    keys = {key: _writable(value) for key, value in mapping(record.get("header")).items() if value is not None}
    keys = {key: value == "true" if value in ("true", "false") else value for key, value in keys.items()}
    text = words_of(record.get("text"))
    yield IncomingNote(format=MEMTOOL, path=text_in(record, "path"), text=with_header(keys, text) if keys else text)
