"""Other memory stores' JSON: mem0, the MCP reference server, and memtool's own export."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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


def _is_marked_private(value: Any) -> bool:
    """Whether a record has a privacy marker at any depth."""
    if isinstance(value, dict):
        pairs = list(value.items())
    elif isinstance(value, list):
        pairs = [("", item) for item in value]
    else:
        return False
    return any(_is_marked_private(item) or says_private(key, words_of(item), is_property=True) for key, item in pairs)


def _privacy(record: dict[str, Any]) -> dict[str, Writable]:
    return {"private": True} if _is_marked_private(record) else {}


def _rest(record: dict[str, Any], *read: str) -> dict[str, Writable]:
    """The keys other than those that were `read`, for the note's header."""
    return {
        key: _writable(value) for key, value in record.items() if key not in read and value not in (None, "", [], {})
    }


def mem0(record: dict[str, Any]) -> Records:
    if "results" in record and record.get("next"):
        yield Skipped("the later pages of mem0's answer, which this file does not hold")
    yield from [Skipped("a relation of mem0's graph")] * len(listed(record.get("relations")))
    for memory in mappings(record["results"]) if "results" in record else [record]:
        if text := words_of(memory.get("memory")):
            tags = tags_in([slug(words_of(name)) for name in listed(memory.get("categories"))])
            owner = {"user": text_in(memory, "user_id"), "expires": written_day(memory.get("expiration_date")) or ""}
            rest, made = _rest(memory, *_OF_MEM0), memory.get("created_at")
            note = note_of(
                MEM0, text_in(memory, "id"), "", text, made, tags=tags, original=rest or "", **owner, **_privacy(memory)
            )
            # mem0 rewrites a memory when its fact changes, so the text is that of the last update.
            yield replace(note, keys=dated(local_day(memory.get("updated_at"))) or note.keys)
        else:
            yield Skipped("a record without text")


@dataclass
class _Entity:
    kind: str = ""
    lines: list[str] = field(default_factory=list)
    rest: dict[str, Writable] = field(default_factory=dict)
    privacy: dict[str, Writable] = field(default_factory=dict)


def mcp_memory(records: Iterable[dict[str, Any]]) -> Records:
    """A note for each entity, with its relations as links."""
    entities = defaultdict[str, _Entity](_Entity)
    for record in records:
        for item in mappings(record.get("entities")) + mappings(record.get("relations")) or [record]:
            if text_in(item, "from") and text_in(item, "to"):
                entity = entities[item["from"]]
                rest = words_of(_rest(item, "type", "_type", "from", "to", "relationType"))
                entity.lines.append(f"- {words_of(item.get('relationType'))} [[{item['to']}]] {rest}".rstrip())
            elif text_in(item, "name") or item.get("observations"):
                entity = entities[text_in(item, "name") or "unnamed"]
                entity.kind = text_in(item, "entityType")
                entity.lines += [f"- {words_of(observation)}" for observation in listed(item.get("observations"))]
                entity.rest |= _rest(item, "type", "_type", "name", "entityType", "observations")
            else:
                yield Skipped(UNKNOWN, text_in(item, "type")[:40])
                continue
            entity.privacy |= _privacy(item)
    for name, entity in entities.items():
        text = "\n".join([f"# {name}", "", *entity.lines])
        tags = [slug(entity.kind)] if entity.kind else []
        origin = f"the entity {name}"
        yield note_of(MCP_MEMORY, origin, name, text, None, tags=tags, original=entity.rest or "", **entity.privacy)


def exported(record: dict[str, Any]) -> Records:
    """The note in a record of memtool's own export."""
    keys = {key: _writable(value) for key, value in mapping(record.get("header")).items() if value is not None}
    keys = {key: value == "true" if value in ("true", "false") else value for key, value in keys.items()}
    text = words_of(record.get("text"))
    yield IncomingNote(format=MEMTOOL, path=text_in(record, "path"), text=with_header(keys, text) if keys else text)
