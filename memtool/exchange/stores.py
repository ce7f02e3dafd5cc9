"""Other memory stores' JSON: mem0, the MCP reference server, and memtool's own export."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from memtool.exchange.records import IncomingNote, Records, Skipped, dated, day_of, mapping, mappings
from memtool.markdown.new_files import with_header
from memtool.markdown.splice import tags_in
from memtool.markdown.yamltext import Writable
from memtool.sessions.turns import text_in
from memtool.text.encoding import one_line
from memtool.text.names import slug
from memtool.text.secrets import redact

FOLDER = "memories/imported"
MEM0, MCP_MEMORY, MEMTOOL = "mem0", "mcp-memory", "memtool"


def note_of(format_: str, origin: str, title: str, text: str, day: str | None, **more: Writable) -> IncomingNote:
    from_ = one_line(f"{format_}: {origin}", 300)
    keys = {"title": one_line(title, 200), "source": "read", "from": from_, **dated(day), "by": format_, **more}
    path = f"{FOLDER}/{format_}/{slug(redact(title or text))}.md"
    return IncomingNote(format=format_, path=path, text=with_header(keys, text.strip("\n") + "\n"))


def mem0(record: dict[str, Any]) -> Records:
    if "results" in record and record.get("next"):
        yield Skipped("the later pages of mem0's answer, which this file does not hold")
    for each in mappings(record["results"]) if "results" in record else [record]:
        if text := text_in(each, "memory"):
            said = each.get("categories")
            tags = tags_in([slug(name) for name in said if isinstance(name, str)] if isinstance(said, list) else [])
            owner = {"user": text_in(each, "user_id"), "expires": day_of(each.get("expiration_date")) or ""}
            yield note_of(MEM0, text_in(each, "id"), "", text, day_of(each.get("created_at")), tags=tags, **owner)
        else:
            yield Skipped("a record without text")


def mcp_memory(records: Iterable[dict[str, Any]]) -> Records:
    """An entity becomes a note, and its relations become links."""
    lines, kinds = defaultdict[str, list[str]](list), dict[str, str]()
    for record in records:
        for each in mappings(record.get("entities")) + mappings(record.get("relations")) or [record]:
            if name := text_in(each, "name"):
                said = each["observations"] if isinstance(each.get("observations"), list) else []
                lines[name] += [f"- {text}" for text in said if isinstance(text, str)]
                kinds[name] = text_in(each, "entityType")
            elif text_in(each, "from") and text_in(each, "to"):
                lines[each["from"]].append(f"- {text_in(each, 'relationType')} [[{each['to']}]]")
            else:
                yield Skipped("a record of an unknown type", text_in(each, "type")[:40])
    for name, own in lines.items():
        tags = [slug(kinds[name])] if kinds.get(name) else []
        yield note_of(MCP_MEMORY, f"the entity {name}", name, "\n".join([f"# {name}", "", *own]), None, tags=tags)


def exported(record: dict[str, Any]) -> Records:
    def writable(value: Any) -> Writable:
        if isinstance(value, dict):
            return {key: writable(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(writable, value))
        return value if isinstance(value, bool) else str(value)

    keys = {key: writable(value) for key, value in mapping(record.get("header")).items() if value is not None}
    keys = {key: value == "true" if value in ("true", "false") else value for key, value in keys.items()}
    text = text_in(record, "text")
    yield IncomingNote(format=MEMTOOL, path=text_in(record, "path"), text=with_header(keys, text) if keys else text)
