"""What a host's tool is about to do. Hooks import this, so it loads next to nothing."""

import os
import re

from memtool.charter.matching import Call
from memtool.hosts.calls import command_in, patch_in
from memtool.hosts.known import EDITORS, HOSTS, PATCH_TOOLS, READERS, SHELLS
from memtool.hosts.values import Data, mapping, text_in

_PATHS = ("file_path", "filePath", "notebook_path", "absolute_path", "path", "dir_path")


def call_in(data: Data, folder: str) -> Call:
    tool, tool_input = text_in(data, "tool_name"), data.get("tool_input")
    other_names = [name for host in HOSTS.values() for name in host.other_tool_names(data)]
    call, kind = Call(text_in(data, "cwd") or folder, tool, *other_names), tool.lower()
    if kind in SHELLS:
        call.folder = call.place(text_in(tool_input, "workdir", "working_directory", "dir_path", "cwd"))
        call.runs(command_in(tool_input))
    elif kind in PATCH_TOOLS:
        call.patches(patch_in(tool_input))
    elif kind in EDITORS | READERS:
        paths = [path for host in HOSTS.values() for path in host.listed_paths(kind, mapping(tool_input))]
        paths.append(text_in(tool_input, *_PATHS))
        places = [call.place(path) for path in paths if path]
        if kind in EDITORS:
            call.edits += places
        else:
            call.reads += places
        call.swept += _searched(call, kind)
    return call


def _searched(call: Call, tool: str) -> list[str]:
    """The folders that a file tool may read whole: it is given one, a pattern in one, or no path at all."""
    if not call.reads and tool.startswith("grep"):
        return [call.folder]
    signs = {path: re.search("[*?{]", path) for path in call.reads}
    return [os.path.dirname(path[: sign.start()]) if sign else path for path, sign in signs.items()]
