"""Where each host keeps its configuration, and what memtool puts there."""

import os
import shlex
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from memtool.agents.events import ALIASES, EVENTS
from memtool.errors import MemtoolError, did_you_mean

_HOOK_SECONDS = 5
_CODEX_END_SECONDS = 3


@dataclass(frozen=True)
class HostFile:
    """What one file should hold."""

    values: dict[tuple[str, ...], Any] = field(default_factory=dict)
    hooks: dict[str, Any] = field(default_factory=dict)
    """An entry to add to each event's list."""


@dataclass(frozen=True)
class AutoMemory:
    file: Path
    key: tuple[str, ...]
    on_by_default: bool


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    server_file: Path
    hooks_file: Path | None
    afterwards: str
    auto_memory: AutoMemory | None = None

    def wanted(self, vault: str, auto_memory_off: bool) -> dict[Path, HostFile]:
        # -P keeps a project's own modules, in the working folder, from being imported in place of ours.
        start = [sys.executable, "-P", "-m", "memtool", "--vault", vault]
        files = {place: HostFile() for place in self.files}
        server: dict[str, Any] = {"command": start[0], "args": [*start[1:], "serve", "--agent", self.name]}
        if self.name == "claude-code":
            server = {"type": "stdio", **server}
        elif self.name == "cursor":
            server["args"] += ["--folder", "${workspaceFolder}"]
        files[self.server_file].values["mcp_servers" if self.name == "codex" else "mcpServers", "memtool"] = server
        if self.hooks_file:
            command = _shell_line([*start, "hook", self.name])
            files[self.hooks_file].hooks.update({event: self._entry(event, command) for event in EVENTS[self.name]})
            if self.name == "cursor":
                files[self.hooks_file].values["version",] = 1
        if self.auto_memory and auto_memory_off:
            files[self.auto_memory.file].values[self.auto_memory.key] = False
        return files

    @property
    def files(self) -> list[Path]:
        return list(dict.fromkeys(filter(None, (self.hooks_file, self.server_file))))

    def _entry(self, event: str, command: str) -> dict[str, Any]:
        if self.name == "cursor":
            return {"command": command, "timeout": _HOOK_SECONDS}
        timeout = _HOOK_SECONDS * 1000 if self.name == "gemini-cli" else _HOOK_SECONDS
        if (self.name, event) == ("codex", "SessionEnd"):
            timeout = _CODEX_END_SECONDS
        return {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}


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


def host_named(name: str) -> Host:
    home, moved = Path.home(), os.environ.get("CLAUDE_CONFIG_DIR")
    claude, codex = Path(moved or home / ".claude"), Path(os.environ.get("CODEX_HOME") or home / ".codex")
    restart = "Start a new session to use it."
    hosts = (
        Host(
            "claude-code",
            "Claude Code",
            Path(moved or home) / ".claude.json",
            claude / "settings.json",
            restart,
            AutoMemory(claude / "settings.json", ("autoMemoryEnabled",), True),
        ),
        Host(
            "codex",
            "Codex",
            codex / "config.toml",
            codex / "hooks.json",
            "Codex skips new hooks until you trust them: start it and run /hooks.",
            AutoMemory(codex / "config.toml", ("features", "memories"), False),
        ),
        Host("gemini-cli", "Gemini CLI", home / ".gemini/settings.json", home / ".gemini/settings.json", restart),
        Host("cursor", "Cursor", home / ".cursor/mcp.json", home / ".cursor/hooks.json", restart),
        Host(
            "claude-desktop",
            "Claude Desktop",
            _desktop_folder() / "claude_desktop_config.json",
            None,
            "Quit and restart Claude Desktop. It has no hooks, so its conversations are not logged.",
        ),
    )
    found = next((host for host in hosts if host.name == ALIASES.get(name, name)), None)
    if found is None:
        raise MemtoolError("usage", f"{name!r} is not a host that memtool knows.", did_you_mean(name, tuple(EVENTS)))
    return found
