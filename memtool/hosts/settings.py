"""What `connect` puts into a host's files."""

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeAlias

Key: TypeAlias = tuple[str, ...]


class Hooked(Protocol):
    """What is needed of a `Host` to write its hooks."""

    name: str
    events: Mapping[str, str]
    always_uses_powershell: bool
    asking_for_powershell: Mapping[str, str]

    @property
    def files(self) -> list[Path]: ...

    def reply(self, event: str, context: str, warning: str) -> dict[str, Any] | None: ...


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


class Setup:
    """The commands that a host must run, and its files as `Host.set_up` fills them."""

    hook_seconds = 10
    is_windows = os.name == "nt"
    cannot_start = "its Python is gone or broken, so there is no memory here and your checks are off"

    def __init__(
        self, host: Hooked, vault: str, unasked: Sequence[str], asking: Sequence[str], templates: Path
    ) -> None:
        self._host = host
        self.unasked, self.asking = unasked, asking
        """The MCP tools that need no dialog, and those that do."""
        self.templates = templates
        # -P keeps a project's own modules, in the working folder, from being imported in place of ours.
        start = [sys.executable, "-P", "-m", "memtool", "--vault", vault]
        self.serve, self.hook = [*start, "serve", "--agent", host.name], [*start, "hook", host.name]
        self.warning = f"{self.cannot_start}. Install memtool, and connect {host.name} again"
        self.files = {file: HostFile() for file in host.files}

    def server(self, *more_arguments: str) -> dict[str, Any]:
        return {"command": self.serve[0], "args": [*self.serve[1:], *more_arguments]}

    @property
    def _needs_powershell(self) -> bool:
        """Whether a hook's line is PowerShell's. No way of quoting suits it and the other shells too."""
        has_quotes = any(_for_windows(word).startswith("'") for word in self.hook)
        return self.is_windows and (self._host.always_uses_powershell or has_quotes)

    def hook_line(self, event: str) -> str:
        """The shell line for an event. It succeeds without memtool too, since a host may take a failure for a veto."""
        warning = self.warning if self._host.events[event] in ("start", "prompt") else ""
        reply = self._host.reply(event, "", warning)
        if not self.is_windows:
            fallback = "true" if reply is None else f"echo {shlex.quote(json.dumps(reply))}"
            return f"{shlex.join(self.hook)} || {fallback}"
        command = " ".join(map(_for_windows, self.hook))
        if not self._needs_powershell:
            # Bare words suit cmd, bash and PowerShell. No fallback does, and these hosts take no failure for a veto.
            return command
        # The PowerShell that comes with Windows has no `||`.
        fallback = "" if reply is None else f"; if (-not $?) {{ {_powershell_text(json.dumps(reply))} }}"
        return f"& {command}{fallback}; exit 0"

    def hook_entry(self, event: str, timeout: int, **more: Any) -> dict[str, Any]:
        shell = self._host.asking_for_powershell if self._needs_powershell else {}
        return {"hooks": [{"type": "command", "command": self.hook_line(event), "timeout": timeout, **shell, **more}]}


def _for_windows(word: str) -> str:
    """The word bare if every shell reads it so, and else quoted for PowerShell. bash would drop its backslashes."""
    word = word.replace("\\", "/")
    return word if re.fullmatch(r"[\w./:~-]+", word) else _powershell_text(word)


def _powershell_text(text: str) -> str:
    """The text in quotes within which PowerShell expands nothing. It takes curly quotes for straight ones."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"
