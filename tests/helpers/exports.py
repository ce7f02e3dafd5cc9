"""Invented exports of other tools."""

import json

from support import write

WHEN = "2025-03-14T10:00:00Z"


def lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def claude_transcript(session, folder, prompt="Fix the cart test, please."):
    def record(n, kind, content, **more):
        facts = {
            "uuid": f"{session}-{n}",
            "sessionId": session,
            "timestamp": WHEN,
            "cwd": str(folder),
            "gitBranch": "main",
        }
        return {"type": kind, "message": {"role": kind, "content": content}, **facts, **more}

    def call(n, name, given, result="RESULT", failed=False):
        used = {"type": "tool_use", "id": f"{session}-call{n}", "name": name, "input": given}
        answer = {"type": "tool_result", "tool_use_id": used["id"], "content": result, "is_error": failed}
        return record(n, "assistant", [used]), record(n + 1, "user", [answer])

    return lines(
        {"type": "file-history-snapshot"},
        {"type": "summary", "summary": "The cart"},
        record(0, "user", "<command-name>/clear</command-name>"),
        record(1, "user", f"{prompt}<system-reminder>REMINDER</system-reminder>"),
        *call(2, "Edit", {"file_path": "cart.py"}),
        *call(4, "Bash", {"command": "pytest -q"}),
        *call(6, "Bash", {"command": "magick a"}, "bash: magick: command not found", failed=True),
        record(8, "user", "SUBAGENT", isSidechain=True),
        record(9, "user", "SUMMARY", isCompactSummary=True),
        {"type": "hologram"},
        record(10, "assistant", [{"type": "thinking", "thinking": "THOUGHT"}, {"type": "text", "text": "It passes."}]),
    )


def codex_rollout(folder):
    def item(kind, **more):
        return {"timestamp": WHEN, "type": "response_item", "payload": {"type": kind, **more}}

    def message(role, text):
        return item("message", role=role, content=[{"type": "input_text", "text": text}])

    return lines(
        {"timestamp": WHEN, "type": "session_meta", "payload": {"id": "rollout-1", "cwd": str(folder)}},
        message("user", "<environment_context>\n<cwd>SCAFFOLD</cwd>\n</environment_context>"),
        message("user", "List the branches."),
        {"timestamp": WHEN, "type": "event_msg", "payload": {"type": "user_message", "message": "List the branches."}},
        item(
            "function_call", name="shell", call_id="c", arguments=json.dumps({"command": ["bash", "-lc", "git branch"]})
        ),
        item(
            "function_call_output", call_id="c", output=json.dumps({"output": "RESULT", "metadata": {"exit_code": 1}})
        ),
        message("assistant", "There is one."),
    )


def chatgpt(name, *texts):
    nodes = {"0": {"id": "0", "parent": None, "message": None}}
    for n, text in enumerate(texts, 1):
        content = {"content_type": "text", "parts": [text, {"asset_pointer": "x"}]}
        message = {
            "author": {"role": "user" if n % 2 else "assistant"},
            "create_time": 1741946400 + n,
            "content": content,
        }
        nodes[f"{name}{n}"] = {"parent": next(reversed(nodes)), "message": message}
    last = next(reversed(nodes))
    nodes["other"] = {"parent": "0", "message": {"author": {"role": "user"}, "content": {"parts": ["ABANDONED"]}}}
    return {
        "conversation_id": name,
        "title": f"Chat {name}",
        "create_time": None,
        "current_node": last,
        "mapping": nodes,
    }


def claude_ai(folder):
    said = [{"sender": "human", "text": "My cat is called Moss.", "created_at": WHEN, "content": []}]
    write(
        folder,
        "conversations.json",
        json.dumps([{"uuid": "u", "name": "Cats", "created_at": WHEN, "chat_messages": said}]),
    )
    project = {
        "name": "Garden",
        "prompt_template": "Answer briefly.",
        "docs": [{"filename": "soil.txt", "content": "Clay."}],
    }
    write(folder, "projects.json", json.dumps([project]))
    write(folder, "memories.json", json.dumps([{"conversations_memory": "Keeps bees.", "project_memories": {}}]))
    return write(folder, "users.json", '[{"full_name": "x"}]').parent


def import_chat(vault, title, day, *texts):
    """The person and the agent speak in turn. Returns the log's path."""
    at = {"created_at": f"{day}T10:00:00Z"}
    said = [{"sender": ("human", "assistant")[n % 2], "text": text, **at} for n, text in enumerate(texts)]
    before = {each.path for each in vault.sessions().sessions}
    chat = {"uuid": title, "name": title, "chat_messages": said, **at}
    vault.import_from(write(vault.path.parent, "conversations.json", json.dumps([chat])))
    (path,) = {each.path for each in vault.sessions().sessions} - before
    return path
