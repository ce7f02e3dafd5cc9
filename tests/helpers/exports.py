"""Invented exports of other tools."""

import json

from support import write

WHEN = "2025-03-14T10:00:00Z"


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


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
    before = {session.path for session in vault.sessions().sessions}
    chat = {"uuid": title, "name": title, "chat_messages": said, **at}
    vault.import_from(write(vault.path.parent, "conversations.json", json.dumps([chat])))
    (path,) = {session.path for session in vault.sessions().sessions} - before
    return path


REFUSAL = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, "
    "the new_string was NOT written to the file). "
)


def refusal(words=""):
    said = f"To tell you how to proceed, the user said:\n{words}"
    return REFUSAL + (said if words else "STOP what you are doing and wait for the user to tell you how to proceed.")


class Transcript:
    """An invented Claude Code session, written turn by turn."""

    def __init__(self, name, folder="/srv/shop", day="2025-03-10"):
        self.name, self.folder, self.day, self.records = name, str(folder), day, []

    def _add(self, kind, content):
        n = len(self.records)
        facts = {"uuid": f"{self.name}-{n}", "sessionId": self.name, "cwd": self.folder, "gitBranch": "main"}
        when = f"{self.day}T10:{n // 60:02}:{n % 60:02}Z"
        self.records.append({"type": kind, "message": {"role": kind, "content": content}, "timestamp": when, **facts})
        return self

    def person(self, text):
        return self._add("user", text)

    def agent(self, text):
        return self._add("assistant", [{"type": "text", "text": text}])

    def call(self, tool, given, result="RESULT", failed=False):
        own_id = f"{self.name}-call{len(self.records)}"
        self._add("assistant", [{"type": "tool_use", "id": own_id, "name": tool, "input": given}])
        return self._add(
            "user", [{"type": "tool_result", "tool_use_id": own_id, "content": result, "is_error": failed}]
        )

    def run(self, command, error=""):
        return self.call("Bash", {"command": command}, f"Exit code 1\n{error}", bool(error))

    def edit(self, path, refused=None):
        given = {"file_path": f"{self.folder}/{path}"}
        return self.call("Edit", given) if refused is None else self.call("Edit", given, refusal(refused), True)

    def write(self, folder):
        return write(folder, f"{self.name}.jsonl", lines(*self.records))

    def into(self, vault):
        """Returns the log's path."""
        before = {session.path for session in vault.sessions(limit=1000).sessions}
        vault.import_from(self.write(vault.path.parent))
        (path,) = {session.path for session in vault.sessions(limit=1000).sessions} - before
        return path
