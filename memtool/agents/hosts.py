"""Where each host keeps its configuration, and what memtool puts there."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from memtool.agents.events import ALIASES, EVENTS
from memtool.agents.tools import TOOLS
from memtool.errors import MemtoolError, did_you_mean
from memtool.store.shipped import shipped

Key: TypeAlias = tuple[str, ...]
UNASKED = tuple(tool.name for tool in TOOLS if tool.listed and tool.effect != "changes")
"""The tools that need no dialog: they read, add, or put something before the person."""
ASKING = tuple(tool.name for tool in TOOLS if tool.effect == "changes")
_HOOK_SECONDS = 10
_CODEX_END_SECONDS = 3
_CODEX_TOKENS = 10_000
_PASSED_ON = (
    "MEMTOOL_WATCH MEMTOOL_NOW TZ XDG_CONFIG_HOME XDG_CACHE_HOME HF_HOME HF_HUB_CACHE HF_HUB_OFFLINE HF_ENDPOINT "
    "HTTPS_PROXY https_proxy NO_PROXY no_proxy SSL_CERT_FILE GIT_CONFIG_GLOBAL GNUPGHOME SSH_AUTH_SOCK"
)
"""Codex starts a server with next to no environment. These find the model and git's identity, and sign commits."""


@dataclass
class HostFile:
    """What one file should hold."""

    values: dict[Key, Any] = field(default_factory=dict)
    defaults: dict[Key, Any] = field(default_factory=dict)
    """Values that give way to the person's own."""
    items: dict[Key, list[str]] = field(default_factory=dict)
    """What to add to a list."""
    hooks: dict[str, Any] = field(default_factory=dict)
    """An entry to add to each event's list."""
    text: str = ""
    """For a file that is memtool's alone."""


@dataclass(frozen=True)
class AutoMemory:
    file: Path
    key: Key
    on_by_default: bool


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    server_file: Path
    hooks_file: Path | None
    afterwards: str
    auto_memory: AutoMemory | None = None
    takes_comments: bool = False
    takes_last_commas: bool = False
    transcripts: str = ""
    """A glob, from its folder."""

    @property
    def folder(self) -> Path:
        return (self.hooks_file if self.hooks_file and self.name != "opencode" else self.server_file).parent

    def past_sessions(self) -> int:
        return sum(1 for _ in self.folder.glob(self.transcripts)) if self.transcripts else 0

    def wanted(self, vault: str, auto_memory_off: bool) -> dict[Path, HostFile]:
        # -P keeps a project's own modules, in the working folder, from being imported in place of ours.
        start = [sys.executable, "-P", "-m", "memtool", "--vault", vault]
        files = {place: HostFile() for place in self.files}
        hooks = files[self.hooks_file] if self.hooks_file else HostFile()
        serve, hook = [*start, "serve", "--agent", self.name], [*start, "hook", self.name]
        _SETUPS[self.name](files[self.server_file], serve, hooks, hook)
        if self.auto_memory and auto_memory_off:
            files[self.auto_memory.file].values[self.auto_memory.key] = False
        return files

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(filter(None, (self.hooks_file, self.server_file))))


def _server(serve: list[str], **more: Any) -> dict[str, Any]:
    return {"command": serve[0], "args": serve[1:], **more}


def _entry(hook: list[str], timeout: int, **more: Any) -> dict[str, Any]:
    return {"hooks": [{"type": "command", "command": _shell_line(hook), "timeout": timeout, **more}]}


def _claude_code(servers: HostFile, serve: list[str], settings: HostFile, hook: list[str]) -> None:
    # Without `alwaysLoad` it does not wait for the server, and hides its tools behind a search.
    servers.values["mcpServers", "memtool"] = {"type": "stdio", **_server(serve, alwaysLoad=True)}
    settings.items["permissions", "allow"] = [f"mcp__memtool__{name}" for name in UNASKED]
    settings.hooks = dict.fromkeys(EVENTS["claude-code"], _entry(hook, _HOOK_SECONDS))


def _codex(settings: HostFile, serve: list[str], hooks: HostFile, hook: list[str]) -> None:
    # It waits only for a required server. Which tools ask, it takes from their annotations.
    waited_for = {"required": True, "startup_timeout_sec": 30, "omit_tools_from": ["deferred"]}
    settings.values["mcp_servers", "memtool"] = _server(serve, **waited_for, env_vars=_PASSED_ON.split())
    for event, kind in EVENTS["codex"].items():
        limit = {"additionalContextLimit": _CODEX_TOKENS} if kind in ("start", "subagent", "prompt", "tool") else {}
        hooks.hooks[event] = _entry(hook, _CODEX_END_SECONDS if kind == "end" else _HOOK_SECONDS, **limit)


def _gemini_cli(settings: HostFile, serve: list[str], _: HostFile, hook: list[str]) -> None:
    settings.values["mcpServers", "memtool"] = _server(serve)
    settings.items["tools", "allowed"] = [f"mcp_memtool_{name}" for name in UNASKED]
    settings.hooks = dict.fromkeys(EVENTS["gemini-cli"], _entry(hook, _HOOK_SECONDS * 1000))
    # The other trigger comes before every request, whether or not anything is compressed.
    settings.hooks["PreCompress"] = {"matcher": "manual", **settings.hooks["PreCompress"]}


def _opencode(settings: HostFile, serve: list[str], plugin: HostFile, hook: list[str]) -> None:
    settings.values["mcp", "memtool"] = {"type": "local", "command": serve}
    settings.defaults = {("permission", f"memtool_{name}"): "allow" for name in UNASKED}
    settings.defaults |= {("permission", f"memtool_{name}"): "ask" for name in ASKING}
    source = shipped("templates/opencode-plugin.js").read_text(encoding="utf-8")
    plugin.text = source.replace("const COMMAND = []", f"const COMMAND = {json.dumps(hook)}")


def _cursor(servers: HostFile, serve: list[str], hooks: HostFile, hook: list[str]) -> None:
    servers.values["mcpServers", "memtool"] = _server([*serve, "--folder", "${workspaceFolder}"])
    hooks.defaults["version",] = 1
    hooks.hooks = {event: {"command": _shell_line(hook), "timeout": _HOOK_SECONDS} for event in EVENTS["cursor"]}


def _claude_desktop(servers: HostFile, serve: list[str], *_: object) -> None:
    servers.values["mcpServers", "memtool"] = _server(serve)


_SETUPS: dict[str, Callable[[HostFile, list[str], HostFile, list[str]], None]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "gemini-cli": _gemini_cli,
    "opencode": _opencode,
    "cursor": _cursor,
    "claude-desktop": _claude_desktop,
}


def _shell_line(words: list[str]) -> str:
    if os.name == "nt":
        # Forward slashes survive both cmd and the bash that some hosts use there.
        return subprocess.list2cmdline([word.replace("\\", "/") for word in words])
    return shlex.join(words)


def _desktop_folder() -> Path:
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/Claude"
    variable, default = ("APPDATA", "AppData/Roaming") if os.name == "nt" else ("XDG_CONFIG_HOME", ".config")
    return Path(os.environ.get(variable) or Path.home() / default) / "Claude"


def hosts() -> tuple[Host, ...]:
    home, moved = Path.home(), os.environ.get("CLAUDE_CONFIG_DIR")
    claude, codex = Path(moved or home / ".claude"), Path(os.environ.get("CODEX_HOME") or home / ".codex")
    gemini = Path(os.environ.get("GEMINI_CLI_HOME") or home) / ".gemini/settings.json"
    opencode = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "opencode"
    restart = "Start a new session to use it."
    return (
        Host(
            "claude-code",
            "Claude Code",
            Path(moved or home) / ".claude.json",
            claude / "settings.json",
            restart,
            AutoMemory(claude / "settings.json", ("autoMemoryEnabled",), True),
            transcripts="projects/*/*.jsonl",
        ),
        Host(
            "codex",
            "Codex",
            codex / "config.toml",
            codex / "hooks.json",
            "Codex skips new hooks until you trust them: start it and run /hooks. "
            "It will not start without memtool's server, so disconnect before you uninstall memtool.",
            AutoMemory(codex / "config.toml", ("features", "memories"), False),
            transcripts="sessions/**/*.jsonl",
        ),
        Host(
            "gemini-cli",
            "Gemini CLI",
            gemini,
            gemini,
            f"{restart} In a folder that you have not trusted, Gemini CLI disables memtool: `/permissions` trusts it.",
            takes_comments=True,
            transcripts="tmp/*/chats/session-*.json*",
        ),
        Host(
            "opencode",
            "OpenCode",
            opencode / ("opencode.jsonc" if (opencode / "opencode.jsonc").exists() else "opencode.json"),
            opencode / "plugins/memtool.js",
            "Restart OpenCode to use it.",
            takes_comments=True,
            takes_last_commas=True,
        ),
        Host("cursor", "Cursor", home / ".cursor/mcp.json", home / ".cursor/hooks.json", restart),
        Host(
            "claude-desktop",
            "Claude Desktop",
            _desktop_folder() / "claude_desktop_config.json",
            None,
            "Quit and restart Claude Desktop. It has no hooks, so its conversations are not logged.",
        ),
    )


def host_named(name: str) -> Host:
    found = next((host for host in hosts() if host.name == ALIASES.get(name, name)), None)
    if found is None:
        raise MemtoolError("usage", f"{name!r} is not a host that memtool knows.", did_you_mean(name, tuple(EVENTS)))
    return found
