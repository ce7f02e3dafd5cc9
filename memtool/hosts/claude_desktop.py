"""Claude Desktop, by its documentation. It has no hooks."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from memtool.hosts.host import Host, folder_named

if TYPE_CHECKING:
    from pathlib import Path

    from memtool.hosts.settings import Setup


class ClaudeDesktop(Host):
    name, title = "claude-desktop", "Claude Desktop"

    afterwards = "Quit and restart Claude Desktop. It has no hooks, so its conversations are not logged."
    takes_permissions = False

    @property
    def folder(self) -> Path:
        if sys.platform == "darwin":
            return folder_named("", "Library/Application Support/Claude")
        if sys.platform == "win32":
            return folder_named("APPDATA", "AppData/Roaming") / "Claude"
        return folder_named("XDG_CONFIG_HOME", ".config") / "Claude"

    @property
    def server_file(self) -> Path:
        return self.folder / "claude_desktop_config.json"

    def set_up(self, setup: Setup) -> None:
        setup.files[self.server_file].values["mcpServers", "memtool"] = setup.server()
