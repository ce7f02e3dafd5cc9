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
_GIVEN = "what a tool was given"
_INSTRUCTIONS = {"about_user_message": "About you", "about_model_message": "How to respond"}


def _thread(record: dict[str, Any]) -> list[dict[str, Any]]:
    """The messages that the person last saw. Other branches are answers that they had written again."""
    nodes = {name: mapping(node) for name, node in mapping(record["mapping"]).items()}
    parents = {text_in(node, "parent") for node in nodes.values()}
    name, found = text_in(record, "current_node"), []
    name = name if name in nodes else next((each for each in reversed(nodes) if each not in parents), "")
    while (node := nodes.pop(name, None)) is not None:
        found.append(mapping(node.get("message")) | {"id": name})
        name = text_in(node, "parent")
    return found[::-1]


def _shown(marker: re.Match[str]) -> str:
    """ChatGPT draws a citation as a chip, and a name or a link as words of the sentence."""
    kind, *parts = marker[2].split("\ue202")
    if kind not in ("entity", "product_entity", "url", "link_title", "video") or not parts:
        return ""
    with suppress(ValueError, LookupError, TypeError):
        return marker[1] + str(json.loads(parts[0])[1] if parts[0].startswith("[") else parts[0]) + _address(parts)
    return marker[1] + parts[0]


def _address(parts: list[str]) -> str:
    return f" ({parts[-1]})" if len(parts) > 1 and "://" in parts[-1] else ""


def _content_of(message: dict[str, Any]) -> tuple[str, list[Skipped]]:
    content = message.get("content")
    text, skipped = parts_of(mapping(content).get("parts", content))
    return _OLD_MARKER.sub("", _MARKER.sub(_shown, text)), skipped


def _saved(message: dict[str, Any], title: str) -> Records:
    """What ChatGPT keeps about the person. It was saved whichever branch they went on with."""
    if message.get("recipient") == "bio" and (text := _content_of(message)[0].strip()):
        yield note_of(CHATGPT, f"its memory, saved in {title or 'a chat'}", "", text, message.get("create_time"))
    told = mapping(mapping(message.get("metadata")).get("user_context_message_data"))
    for key, name in _INSTRUCTIONS.items():
        if text := words_of(told.get(key)).strip():
            yield note_of(CHATGPT, "your custom instructions", name, text, None, by=PERSON)


def chatgpt(record: dict[str, Any]) -> Records:
    own_id, began = text_in(record, "conversation_id", "id"), time_of(record.get("create_time"))
    found = Conversation(format=CHATGPT, id=own_id, title=text_in(record, "title"), began=began)
    thread, nodes = _thread(record), mapping(record["mapping"])
    yield from [Skipped("a message on an abandoned branch")] * (len(nodes) - len(thread))
    yield from [Skipped(UNKNOWN)] * len(listed(None if nodes else record["mapping"]))
    for node in nodes.values():
        yield from _saved(mapping(mapping(node).get("message")), found.title)
    for message in thread:
        role, (text, skipped) = text_in(message.get("author"), "role"), _content_of(message)
        time, tool = time_of(message.get("create_time")), text_in(message, "recipient")
        facts = mapping(message.get("metadata"))
        if not role:
            yield from [Skipped(UNKNOWN)] if mapping(nodes[message["id"]]).get("message", True) else []
        elif role not in ("user", "assistant") or facts.get("is_visually_hidden_from_conversation"):
            yield Skipped("a hidden or system message, or a tool's result")
        elif role == "assistant" and tool not in ("", "all"):
            found.turns.append(Utterance(TOOL, time, tool[:100], message["id"]))
            yield from [Skipped(_GIVEN)] if tool != "bio" else skipped
        elif text.strip():
            if answered := words_of(facts.get("targeted_reply")):
                text = f"{indent(answered, '> ')}\n\n{text}"
            found.turns.append(Utterance(PERSON if role == "user" else CHATGPT, time, text, message["id"]))
            yield from skipped or [Skipped(ATTACHMENT)] * len(listed(facts.get("attachments")))
        else:
            yield from skipped or [Skipped("a message without text")]
    yield found


def claude_ai(record: dict[str, Any]) -> Records:
    began = time_of(record.get("created_at"))
    found = Conversation(format=CLAUDE_AI, id=text_in(record, "uuid"), title=text_in(record, "name"), began=began)
    yield from [Skipped("a model's summary of a conversation")] if record.get("summary") else []
    for message in mappings(record["chat_messages"]):
        time, blocks = time_of(message.get("created_at")), mappings(message.get("content"))
        (written, skipped), flat = parts_of(message.get("content")), words_of(message.get("text"))
        tools = [text_in(each, "name") for each in blocks if each.get("type") == "tool_use"]
        # `text` repeats the blocks, with stand-ins for those that are no text.
        is_repeat = written and (tools or skipped or "".join(flat.split()) in "".join(written.split()))
        text = written if is_repeat else "\n\n".join(filter(None, [written, flat]))
        skipped += [Skipped(_GIVEN) for each in blocks if each.get("type") == "tool_use" and each.get("input")]
        found.turns += [Utterance(TOOL, time, tool[:100], "") for tool in tools]
        attached = max(len(listed(message.get(key))) for key in ("attachments", "files"))
        yield from skipped + [Skipped(ATTACHMENT)] * attached
        if message.get("sender") not in ("human", "assistant"):
            yield Skipped(UNKNOWN, text_in(message, "sender")[:40])
        elif text.strip():
            who = PERSON if message["sender"] == "human" else CLAUDE_AI
            found.turns.append(Utterance(who, time, text, text_in(message, "uuid")))
        elif not (tools or skipped or attached):
            yield Skipped("a message without text")
    yield found


def claude_ai_project(record: dict[str, Any]) -> Records:
    """It is no folder on this machine, so its name becomes a tag."""
    name = text_in(record, "name") or "project"
    own = {f"Instructions for {name}": "prompt_template", f"About {name}": "description"}
    files = [(title, record[key], record) for title, key in own.items() if record.get(key)]
    files += [(text_in(each, "filename"), each.get("content"), each) for each in mappings(record.get("docs"))]
    for title, content, facts in files:
        if (text := words_of(content)).strip():
            made = facts.get("created_at")
            yield note_of(CLAUDE_AI, f"the project {name}", title, text, made, tags=[slug(name)], by=PERSON)
        else:
            yield Skipped("a record without text", title)


def claude_ai_memories(record: dict[str, Any]) -> Records:
    of_projects = record.get("project_memories")
    texts = {"conversations": record.get("conversations_memory"), **(mapping(of_projects) or {"projects": of_projects})}
    known = ("conversations_memory", "project_memories", "account_uuid")
    texts |= {key: value for key, value in record.items() if key not in known}
    for name, content in texts.items():
        if (text := words_of(content)).strip():
            yield note_of(CLAUDE_AI, f"its memory of {name}", f"Memory of {name}", text, None)
