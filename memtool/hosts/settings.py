"""What `connect` puts into a host's files."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from memtool.hosts.host import Host

Key: TypeAlias = tuple[str, ...]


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
    cannot_start = "its Python is gone or broken, so there is no memory here and your checks are off"

    def __init__(self, host: Host, vault: str, unasked: Sequence[str], asking: Sequence[str], templates: Path) -> None:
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

    def hook_line(self, event: str) -> str:
        """The shell line for an event. It succeeds without memtool too, since a host may take a failure for a veto."""
        if os.name == "nt":
            # Forward slashes survive both cmd and the bash that some hosts use there.
            # No fallback suits PowerShell as well as those two, and a missing program is no veto there.
            return subprocess.list2cmdline([word.replace("\\", "/") for word in self.hook])
        warning = self.warning if self._host.events[event] in ("start", "prompt") else ""
        reply = self._host.reply(event, "", warning)
        fallback = "true" if reply is None else f"echo {shlex.quote(json.dumps(reply))}"
        return f"{shlex.join(self.hook)} || {fallback}"

    def hook_entry(self, event: str, timeout: int, **more: Any) -> dict[str, Any]:
        return {"hooks": [{"type": "command", "command": self.hook_line(event), "timeout": timeout, **more}]}
