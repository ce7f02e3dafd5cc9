"""The records of ChatGPT's and Claude.ai's exports."""

from typing import Any

from memtool.exchange.records import Conversation, Records, Skipped, Utterance, day_of, mapping, mappings, time_of
from memtool.exchange.stores import note_of
from memtool.sessions.turns import text_in
from memtool.store.documents import PERSON
from memtool.store.logs import TOOL
from memtool.text.names import slug

CHATGPT, CLAUDE_AI = "chatgpt", "claude-ai"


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


def chatgpt(record: dict[str, Any]) -> Records:
    own_id, began = text_in(record, "conversation_id", "id"), time_of(record.get("create_time"))
    found = Conversation(format=CHATGPT, id=own_id, title=text_in(record, "title"), began=began)
    thread = _thread(record)
    yield from [Skipped("a message on an abandoned branch")] * (len(mapping(record["mapping"])) - len(thread))
    for message in thread:
        role, content = text_in(message.get("author"), "role"), mapping(message.get("content"))
        parts = content["parts"] if isinstance(content.get("parts"), list) else [content]
        text = "\n\n".join(filter(None, (part if isinstance(part, str) else text_in(part, "text") for part in parts)))
        time, tool = time_of(message.get("create_time")), text_in(message, "recipient")
        is_hidden = mapping(message.get("metadata")).get("is_visually_hidden_from_conversation")
        if not role:
            continue
        if role not in ("user", "assistant") or is_hidden:
            yield Skipped("a hidden or system message, or a tool's result")
        elif role == "assistant" and tool not in ("", "all"):
            found.turns.append(Utterance(TOOL, time, tool[:100], message["id"]))
        elif text.strip():
            found.turns.append(Utterance(PERSON if role == "user" else CHATGPT, time, text, message["id"]))
        else:
            yield Skipped("a message without text")
    yield found


def claude_ai(record: dict[str, Any]) -> Records:
    began = time_of(record.get("created_at"))
    found = Conversation(format=CLAUDE_AI, id=text_in(record, "uuid"), title=text_in(record, "name"), began=began)
    for message in mappings(record["chat_messages"]):
        time, blocks = time_of(message.get("created_at")), mappings(message.get("content"))
        written = "\n\n".join(text_in(each, "text") for each in blocks if each.get("type") == "text")
        text = written or text_in(message, "text")
        tools = [text_in(each, "name") for each in blocks if each.get("type") == "tool_use"]
        found.turns += [Utterance(TOOL, time, tool[:100], "") for tool in tools]
        yield from [Skipped("an attachment")] * len(mappings(message.get("attachments")))
        if message.get("sender") not in ("human", "assistant"):
            yield Skipped("a record of an unknown type", text_in(message, "sender")[:40])
        elif text.strip():
            who = PERSON if message["sender"] == "human" else CLAUDE_AI
            found.turns.append(Utterance(who, time, text, text_in(message, "uuid")))
    yield found


def claude_ai_project(record: dict[str, Any]) -> Records:
    """It is no folder on this machine, so its name becomes a tag."""
    name = text_in(record, "name") or "project"
    files = [(f"Instructions for {name}", text_in(record, "prompt_template"), record)]
    files += [(text_in(each, "filename"), text_in(each, "content"), each) for each in mappings(record.get("docs"))]
    for title, text, facts in files:
        if text.strip():
            day = day_of(facts.get("created_at"))
            yield note_of(CLAUDE_AI, f"the project {name}", title, text, day, tags=[slug(name)], by=PERSON)


def claude_ai_memories(record: dict[str, Any]) -> Records:
    texts = {"conversations": record.get("conversations_memory"), **mapping(record.get("project_memories"))}
    for name, text in texts.items():
        if isinstance(text, str) and text.strip():
            yield note_of(CLAUDE_AI, f"its memory of {name}", f"Memory of {name}", text, None)
