"""The records of ChatGPT's and Claude.ai's exports."""

import json
import re
from contextlib import suppress
from textwrap import indent
from typing import Any

from memtool.exchange.records import Records
from memtool.exchange.stores import note_of
from memtool.hosts.conversation import ATTACHMENT, UNKNOWN, Conversation, Skipped, Utterance, parts_of
from memtool.hosts.values import listed, mapping, mappings, text_in, time_of, words_of
from memtool.store.documents import PERSON
from memtool.store.logs import TOOL
from memtool.text.names import slug

CHATGPT, CLAUDE_AI = "chatgpt", "claude-ai"
_MARKER = re.compile("( ?)\ue200([^\ue200\ue201]*)\ue201")
_OLD_MARKER = re.compile(" ?【[^【】†]{0,40}†[^【】]{0,200}】|[\ue203-\ue206]")
_TOOL_INPUT = "what a tool was given"
_NO_TEXT = "a message without text"
_INSTRUCTIONS = {"about_user_message": "About you", "about_model_message": "How to respond"}


def _thread(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The messages that the person last saw. Other branches are answers that they had written again."""
    nodes = {name: mapping(node) for name, node in mapping(record["mapping"]).items()}
    name = text_in(record, "current_node")
    if name not in nodes:
        parents = {text_in(node, "parent") for node in nodes.values()}
        name = next((leaf for leaf in reversed(nodes) if leaf not in parents), "")
    messages = []
    while name in nodes:
        node = nodes.pop(name)
        messages.append(mapping(node.get("message")) | {"id": name})
        name = text_in(node, "parent")
    return messages[::-1]


def _shown(marker: re.Match[str]) -> str:
    """The words that ChatGPT shows for a marker: those of a name or a link, and none for a citation."""
    kind, *parts = marker[2].split("\ue202")
    if kind not in ("entity", "product_entity", "url", "link_title", "video") or not parts:
        return ""
    with suppress(ValueError, LookupError, TypeError):
        label = json.loads(parts[0])[1] if parts[0].startswith("[") else parts[0]
        has_address = len(parts) > 1 and "://" in parts[-1]
        return f"{marker[1]}{label} ({parts[-1]})" if has_address else f"{marker[1]}{label}"
    return marker[1] + parts[0]


def _content_of(message: dict[str, Any]) -> tuple[str, list[Skipped]]:
    content = message.get("content")
    text, skipped = parts_of(mapping(content).get("parts", content))
    return _OLD_MARKER.sub("", _MARKER.sub(_shown, text)), skipped


def _saved_memories(message: dict[str, Any], title: str) -> Records:
    """What ChatGPT keeps about the person. It was saved whichever branch they went on with."""
    if message.get("recipient") == "bio" and (text := _content_of(message)[0].strip()):
        yield note_of(CHATGPT, f"its memory, saved in {title or 'a chat'}", "", text, message.get("create_time"))
    instructions = mapping(mapping(message.get("metadata")).get("user_context_message_data"))
    for key, name in _INSTRUCTIONS.items():
        if text := words_of(instructions.get(key)).strip():
            yield note_of(CHATGPT, "your custom instructions", name, text, None, by=PERSON)


def chatgpt(record: dict[str, Any]) -> Records:
    began = time_of(record.get("create_time"))
    conversation = Conversation(CHATGPT, text_in(record, "conversation_id", "id"), text_in(record, "title"), began)
    thread, nodes = _thread(record), mapping(record["mapping"])
    yield from [Skipped("a message on an abandoned branch")] * (len(nodes) - len(thread))
    if not nodes:
        yield from (Skipped(UNKNOWN) for _ in listed(record["mapping"]))
    for node in nodes.values():
        yield from _saved_memories(mapping(mapping(node).get("message")), conversation.title)
    for message in thread:
        role = text_in(message.get("author"), "role")
        text, skipped = _content_of(message)
        time, tool = time_of(message.get("create_time")), text_in(message, "recipient")
        metadata = mapping(message.get("metadata"))
        if not role:
            # The root of the tree has an empty message, which is nothing to report.
            if mapping(nodes[message["id"]]).get("message", True):
                yield Skipped(UNKNOWN)
        elif role not in ("user", "assistant") or metadata.get("is_visually_hidden_from_conversation"):
            yield Skipped("a hidden or system message, or a tool's result")
        elif role == "assistant" and tool not in ("", "all"):
            conversation.turns.append(Utterance(TOOL, time, tool[:100], message["id"]))
            yield from [Skipped(_TOOL_INPUT)] if tool != "bio" else skipped
        elif text.strip():
            if answered := words_of(metadata.get("targeted_reply")):
                text = f"{indent(answered, '> ')}\n\n{text}"
            conversation.turns.append(Utterance(PERSON if role == "user" else CHATGPT, time, text, message["id"]))
            yield from skipped or [Skipped(ATTACHMENT)] * len(listed(metadata.get("attachments")))
        else:
            yield from skipped or [Skipped(_NO_TEXT)]
    yield conversation


def claude_ai(record: dict[str, Any]) -> Records:
    began = time_of(record.get("created_at"))
    conversation = Conversation(CLAUDE_AI, text_in(record, "uuid"), text_in(record, "name"), began)
    if record.get("summary"):
        yield Skipped("a model's summary of a conversation")
    for message in mappings(record["chat_messages"]):
        time = time_of(message.get("created_at"))
        calls = [block for block in mappings(message.get("content")) if block.get("type") == "tool_use"]
        text, skipped = parts_of(message.get("content"))
        # The key `text` mostly repeats the blocks, with stand-ins for those that are no text.
        flat = words_of(message.get("text"))
        is_repeat = text and (calls or skipped or "".join(flat.split()) in "".join(text.split()))
        if not is_repeat:
            text = "\n\n".join(filter(None, [text, flat]))
        conversation.turns += [Utterance(TOOL, time, text_in(call, "name")[:100], "") for call in calls]
        skipped += [Skipped(_TOOL_INPUT) for call in calls if call.get("input")]
        skipped += [Skipped(ATTACHMENT)] * max(len(listed(message.get(key))) for key in ("attachments", "files"))
        yield from skipped
        if message.get("sender") not in ("human", "assistant"):
            yield Skipped(UNKNOWN, text_in(message, "sender")[:40])
        elif text.strip():
            who = PERSON if message["sender"] == "human" else CLAUDE_AI
            conversation.turns.append(Utterance(who, time, text, text_in(message, "uuid")))
        elif not (calls or skipped):
            yield Skipped(_NO_TEXT)
    yield conversation


def claude_ai_project(record: dict[str, Any]) -> Records:
    """A project's instructions and documents. It is no folder on this machine, so its name becomes a tag."""
    name = text_in(record, "name") or "project"
    keys_by_title = {f"Instructions for {name}": "prompt_template", f"About {name}": "description"}
    files = [(title, record[key], record) for title, key in keys_by_title.items() if record.get(key)]
    files += [(text_in(doc, "filename"), doc.get("content"), doc) for doc in mappings(record.get("docs"))]
    for title, content, facts in files:
        if (text := words_of(content)).strip():
            made = facts.get("created_at")
            yield note_of(CLAUDE_AI, f"the project {name}", title, text, made, tags=[slug(name)], by=PERSON)
        else:
            yield Skipped("a record without text", title)


def claude_ai_memories(record: dict[str, Any]) -> Records:
    of_projects = record.get("project_memories")
    texts = {"conversations": record.get("conversations_memory"), **(mapping(of_projects) or {"projects": of_projects})}
    handled_keys = ("conversations_memory", "project_memories", "account_uuid")
    texts |= {key: value for key, value in record.items() if key not in handled_keys}
    for name, content in texts.items():
        if (text := words_of(content)).strip():
            yield note_of(CLAUDE_AI, f"its memory of {name}", f"Memory of {name}", text, None)
