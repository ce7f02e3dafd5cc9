"""The static check of a drafted script. It spares the person the reading of bad drafts; it authorises nothing."""

import ast
import re
import warnings
from collections.abc import Iterator

from memtool.markdown.blocks import fences

MOST_LINES = 200
MODULES = (
    "base64, bisect, calendar, collections, csv, datetime, decimal, difflib, fractions, functools, hashlib, heapq, "
    "html, io, itertools, json, math, pathlib, re, statistics, string, sys, textwrap, unicodedata, zoneinfo"
)
_NAMES = "eval exec compile getattr setattr delattr globals locals vars breakpoint input"
_OF_SYS = ("stdin", "stdout", "stderr", "exit")
_WRITING = "write_text write_bytes unlink mkdir rmdir rename touch chmod symlink_to hardlink_to"
_LEAKS = ("os", "sys", "modules", "builtins", "subprocess", "f_globals", "f_builtins", "f_back", "gi_frame", "tb_frame")


def code_in(reply: str) -> str:
    """The script in a reply. Models wrap code in a fence, talk around it, and may run out of tokens before its end."""
    scripts = (fence.text for fence in fences(reply) if fence.language in ("python", "python3", "py", ""))
    script = next(scripts, None)
    return (reply if script is None else script.partition("\n```")[0]).strip("\n") + "\n"


def faults(code: str) -> list[str]:
    if code.count("\n") > MOST_LINES or any(len(line) > 200 for line in code.split("\n")):
        return [f"it is too long to be read whole (over {MOST_LINES} lines, or 200 characters in one)"]
    if not code.replace("\n", "").replace("\t", "").isprintable() or re.search(r"(?m)^\s*#.*coding[:=]", code):
        return ["it holds characters that would not show, or names an encoding"]
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
            compile(tree, "draft", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return [f"it is not Python (line {getattr(error, 'lineno', 1)}: {getattr(error, 'msg', error)})"]
    reasons = list(dict.fromkeys(fault for node in ast.walk(tree) for fault in _faults(node)))
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    if not ("stdin" in used and used & {"load", "loads"} and used & {"dump", "dumps"}):
        reasons.append("it does not read JSON from standard input and write JSON")
    return reasons


def _faults(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield from _faults_of_import(node)
    elif isinstance(node, ast.Name):
        if node.id in _NAMES.split() or (node.id.startswith("__") and node.id != "__name__"):
            yield f"it uses {node.id}"
    elif isinstance(node, ast.Attribute):
        is_of_sys = isinstance(node.value, ast.Name) and node.value.id == "sys" and node.attr not in _OF_SYS
        if node.attr.startswith("_") or node.attr in (*_WRITING.split(), *_LEAKS) or is_of_sys:
            yield f"it uses .{node.attr}"
    elif isinstance(node, ast.Call) and _opens_for_writing(node):
        yield "it opens a file for writing"


def _faults_of_import(node: ast.Import | ast.ImportFrom) -> Iterator[str]:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            module = node.module or "."
            name, is_leak = f"{module}.{alias.name}", module == "sys" or alias.name in (*_LEAKS, "*")
        else:
            name, is_leak = alias.name, alias.name == "sys" and alias.asname is not None
        if name.partition(".")[0] not in MODULES.split(", ") or is_leak or alias.name.startswith("_"):
            yield f"it imports {name}"


def _opens_for_writing(call: ast.Call) -> bool:
    if "open" not in (getattr(call.func, "id", ""), getattr(call.func, "attr", "")):
        return False
    modes = call.args[1:2] if isinstance(call.func, ast.Name) else call.args[:1]
    modes += (keyword.value for keyword in call.keywords if keyword.arg == "mode")
    return any(not isinstance(mode, ast.Constant) or mode.value not in ("r", "rb", "rt") for mode in modes)
