"""OpenCode 1 and 2. They have no hooks: memtool's plugin, `templates/opencode-plugin.js`, sends the events."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING

from memtool.hosts.conversation import BOOKKEEPING, RESULT, SUBAGENTS, THINKING, UNKNOWN
from memtool.hosts.host import COMMON_EVENTS, Host, Search, folder_named
from memtool.hosts.values import Data, joined_text, listed, mapping, mappings, text_in, time_of
from memtool.machine.ancestors import process_numbered

if TYPE_CHECKING:
    from pathlib import Path

    from memtool.hosts.recorder import Recorder
    from memtool.hosts.settings import Setup


class OpenCode(Host):
    name, title = "opencode", "OpenCode"
    program = "opencode"
    shell_variable = "OPENCODE"

    shells = ("bash", "shell")
    editors = ("edit", "multiedit", "write")
    readers = ("read", "grep")
    patchers = ("apply_patch", "patch")
    asking_tool = "question"

    def search_by(self, tool: str, tool_input: Data) -> Search | None:
        if tool != "grep":
            return None
        pattern, path, glob = (text_in(tool_input, key) for key in ("pattern", "path", "include"))
        return Search([pattern], [path], globs=listed(glob), globs_override=True)

    afterwards = "Restart OpenCode to use it; in OpenCode 2, run `opencode service restart`."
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
        # OpenCode 2 runs sessions in a service, which gets no variable from here. The plugin looks for the mark.
        (folder / "opencode.json").write_text('{"permission": {"*": "deny"}}')
        (folder / ".memtool-drafting").touch()
        return {"OPENCODE_PERMISSION": '{"*": "deny"}'}

    events = COMMON_EVENTS | {"PostToolUseFailure": "tool", "PromptUndone": "undo"}
    tells_hooks_answers = True

    def is_run_by_program(self, data: Data) -> bool:
        process = self.process()
        if process and "--stdio" in process.words:
            # The private server of an OpenCode 2 that was started with `--standalone`.
            process = process_numbered(process.parent)
        return process is not None and "run" in process.words

    refusal = (
        r"(?s)(?:Error: )?The user rejected permission to use this specific tool call"
        r"(?: with the following feedback:(?P<words>.*)|.*)"
        r"|The user declined this tool call"
    )

    transcript_keys = (("info", "messages"),)

    def by_session(self, records: Iterable[Data]) -> Iterable[Iterable[Data]]:
        # Each record is what OpenCode exports: a whole session.
        return ([record] for record in records)

    def read(self, records: Iterable[Data], transcript: Recorder) -> None:
        for session in records:
            if "messages" not in session:
                transcript.skip(UNKNOWN)
            about, conversation = mapping(session.get("info")), transcript.conversation
            conversation.id, conversation.title = text_in(about, "id"), text_in(about, "title")
            conversation.folder = text_in(about.get("location") or about, "directory")
            # What was undone stays in the session until the next prompt, so that it can be redone.
            first_undone, undone_from = text_in(about.get("revert"), "messageID"), None
            for message in map(_with_parts, mappings(session.get("messages"))):
                if first_undone and text_in(message.get("info"), "id") == first_undone:
                    undone_from = len(transcript.turns)
                if about.get("parentID") and message.get("parts"):
                    transcript.skip(SUBAGENTS, len(mappings(message["parts"])))
                else:
                    _read_message(message, transcript)
            if undone_from is not None:
                transcript.take_back(undone_from)


def _with_parts(message: Data) -> Data:
    """A message in the form that OpenCode 1 exports. OpenCode 2 gives it a `type` in place of `info` and `parts`."""
    if not (role := text_in(message, "type")):
        return message
    parts: list[Data] = [{"type": "text" if role == "user" else role, "text": message.get("text")}]
    if role == "assistant":
        parts = [_named_as_before(part) for part in mappings(message.get("content"))]
    numbered = [{"id": f"{text_in(message, 'id')} {place}", **part} for place, part in enumerate(parts)]
    return {"info": message | {"role": role}, "parts": numbered}


def _named_as_before(part: Data) -> Data:
    """A part of OpenCode 2, with a tool's name and output where OpenCode 1 has them."""
    state = mapping(part.get("state"))
    output = text_in(state.get("error"), "message") or joined_text(state.get("content"))
    return part | {"tool": part.get("name"), "state": state | {"output": output}}


def _read_message(message: Data, transcript: Recorder) -> None:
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
