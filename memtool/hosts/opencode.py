"""OpenCode. It has no hooks of its own: memtool's plugin, `templates/opencode-plugin.js`, sends the events."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from memtool.hosts.conversation import BOOKKEEPING, RESULT, SUBAGENTS, THINKING, UNKNOWN
from memtool.hosts.host import COMMON_EVENTS, Host, answers_in_prose, folder_named
from memtool.hosts.values import Data, mapping, mappings, text_in, time_of

if TYPE_CHECKING:
    from pathlib import Path

    from memtool.hosts.settings import Setup
    from memtool.hosts.transcript import Transcript


class OpenCode(Host):
    name, title = "opencode", "OpenCode"
    program = "opencode"
    shell_variable = "OPENCODE_PID"

    shells = ("bash",)
    editors = ("edit", "multiedit", "write")
    readers = ("read", "grep")
    patchers = ("apply_patch", "patch")
    asking_tool = "question"

    afterwards = "Restart OpenCode to use it."
    takes_comments = takes_last_commas = True

    @property
    def folder(self) -> Path:
        return folder_named("XDG_CONFIG_HOME", ".config") / "opencode"

    @property
    def server_file(self) -> Path:
        with_comments = self.folder / "opencode.jsonc"
        return with_comments if with_comments.exists() else self.folder / "opencode.json"

    @property
    def hooks_file(self) -> Path:
        return self.folder / "plugins/memtool.js"

    def set_up(self, setup: Setup) -> None:
        settings = setup.files[self.server_file]
        settings.values["mcp", "memtool"] = {"type": "local", "command": setup.serve}
        settings.defaults = {("permission", f"memtool_{tool}"): "allow" for tool in setup.unasked}
        settings.defaults |= {("permission", f"memtool_{tool}"): "ask" for tool in setup.asking}
        plugin = (setup.templates / "opencode-plugin.js").read_text(encoding="utf-8")
        plugin = plugin.replace("const COMMAND = []", f"const COMMAND = {json.dumps(setup.hook)}")
        plugin = plugin.replace('const CANNOT_START = ""', f"const CANNOT_START = {json.dumps(setup.warning)}")
        setup.files[self.hooks_file].text = plugin

    def seal(self, folder: Path) -> dict[str, str]:
        return {"OPENCODE_PERMISSION": '{"*": "deny"}'}

    events = COMMON_EVENTS | {"PostToolUseFailure": "tool", "PromptUndone": "undo"}
    tells_hooks_answers = True

    def is_run_by_program(self, data: Data) -> bool:
        process = self.process()
        return process is not None and "run" in process.words

    refusal = (
        r"(?s)(?:Error: )?The user rejected permission to use this specific tool call"
        r"(?: with the following feedback:(?P<words>.*)|.*)"
    )

    def answers_in(self, questions: list[Data], result: str) -> list[str]:
        return answers_in_prose(questions, result)

    transcript_keys = (("info", "messages"),)

    def by_session(self, records: Iterable[Data]) -> Iterable[Iterable[Data]]:
        # Each record is what `opencode export` prints: a whole session.
        return ([record] for record in records)

    def read(self, records: Iterable[Data], transcript: Transcript) -> None:
        for session in records:
            if "messages" not in session:
                transcript.skip(UNKNOWN)
            about, conversation = mapping(session.get("info")), transcript.conversation
            conversation.id, conversation.title = text_in(about, "id"), text_in(about, "title")
            conversation.folder = text_in(about, "directory")
            # What was undone stays in the session until the next prompt, so that it can be redone.
            first_undone, undone_from = text_in(about.get("revert"), "messageID"), None
            for message in mappings(session.get("messages")):
                if first_undone and text_in(message.get("info"), "id") == first_undone:
                    undone_from = len(transcript.turns)
                if about.get("parentID") and message.get("parts"):
                    transcript.skip(SUBAGENTS, len(mappings(message["parts"])))
                else:
                    _read_message(message, transcript)
            if undone_from is not None:
                transcript.take_back(undone_from)


def _read_message(message: Data, transcript: Transcript) -> None:
    about = mapping(message.get("info"))
    time = time_of(mapping(about.get("time")).get("created"))
    if not message.get("parts"):
        transcript.skip("a message without text")
    for part in mappings(message.get("parts")):
        part_id, state = text_in(part, "id"), mapping(part.get("state"))
        is_speech = part.get("type") == "text" and not part.get("synthetic") and about.get("summary") is not True
        if is_speech and about.get("role") == "user":
            transcript.prompt(time, part.get("text"), part_id)
        elif is_speech:
            transcript.reply(time, part.get("text"), part_id)
        elif part.get("type") == "tool":
            failed = state.get("status") == "error" or bool(mapping(state.get("metadata")).get("exit"))
            transcript.call(part_id, time, text_in(part, "tool"), state.get("input"))
            transcript.result(part_id, failed, text_in(state, "output", "error"))
            transcript.skip(RESULT)
        else:
            transcript.skip(THINKING if part.get("type") == "reasoning" else BOOKKEEPING)
