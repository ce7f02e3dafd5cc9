"""What a host's tool is about to do. Hooks import this, so it loads next to nothing."""

from typing import Any

from memtool.charter.matching import EDITORS, READERS, SHELLS, Call
from memtool.sessions.turns import command_in, patch_in, text_in
from memtool.text.patches import PATCH_TOOLS

_PATHS = ("file_path", "filePath", "notebook_path", "absolute_path", "path", "dir_path")


def call_in(data: dict[str, Any], folder: str) -> Call:
    tool, given, served = text_in(data, "tool_name"), data.get("tool_input"), data.get("mcp_context")
    names = [f"mcp__{text_in(served, 'server_name')}__{text_in(served, 'tool_name')}"] if served else []
    call, kind = Call(text_in(data, "cwd") or folder, tool, *names), tool.lower()
    if kind in SHELLS:
        call.folder = call.place(text_in(given, "workdir", "working_directory", "dir_path", "cwd"))
        call.runs(command_in(given))
    elif kind in PATCH_TOOLS:
        call.patches(patch_in(given))
    elif kind in EDITORS | READERS and isinstance(given, dict):
        listed = given.get("include") if kind == "read_many_files" else None
        paths = filter(None, listed if isinstance(listed, list) else [text_in(given, *_PATHS)])
        (call.edits if kind in EDITORS else call.reads).extend(call.place(str(path)) for path in paths)
    return call
