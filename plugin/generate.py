"""Writes the plugin's manifests, with the hooks and the server that `connect` would give each host: `make docs`.

The repository's top is the plugin, so that a host's copy of it holds memtool's source too.
"""

import json
from pathlib import Path

import frontmatter
import tomlkit

from memtool import __version__
from memtool.hosts.known import HOSTS
from memtool.hosts.settings import Setup
from memtool.store.shipped import shipped

TOP = Path(__file__).parents[1]
ABOUT = {
    "name": "memtool",
    "description": "Memory as markdown in a git repository that you own. Once you have made that vault, your sessions "
    "are logged in it, and the agent is told what is not private.",
}
AUTHOR = {"name": "The memtool contributors"}
ROOTS = {"claude-code": "${CLAUDE_PLUGIN_ROOT}", "codex": "${PLUGIN_ROOT}", "gemini-cli": "${extensionPath}"}
# Codex tells a server nothing of its plugin's folder, unless it also starts the server there and not in the project.
CODEX_LAUNCHER = '"${CODEX_HOME:-$HOME/.codex}"/plugins/cache/*/memtool/*/plugin/memtool'
# Codex waits for a plugin's server only if that is `required`, and does not start without it. So where memtool is
# missing or broken, the shell answers as a server without tools.
NO_TOOLS = r"""
while read -r request; do
  case $request in
    *'"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"memtool","version":""}}' ;;
    *'"tools/list"'*) answer='"result":{"tools":[]}' ;;
    *) answer='"error":{"code":-32601,"message":"memtool is not running."}' ;;
  esac
  id=$(printf '%s\n' "$request" | sed -n 's/^{[^{]*"id":\([^,}]*\).*/\1/p')
  [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
done"""  # noqa: E501
CODEX_SERVER = f'set -- {CODEX_LAUNCHER}; sh "$1" --for codex serve && exit{NO_TOOLS}'


class PluginSetup(Setup):
    is_windows = False

    def __init__(self, name: str) -> None:
        super().__init__(HOSTS[name], "", (), (), shipped("templates"))
        self.name, self.launcher = name, f"{ROOTS[name]}/plugin/memtool"
        self.serve = ["sh", "-c", CODEX_SERVER] if name == "codex" else ["sh", self.launcher, "--for", name, "serve"]
        HOSTS[name].set_up(self)

    def hook_line(self, event: str) -> str:
        is_start = HOSTS[self.name].events[event] == "start"
        line = f'sh "{self.launcher}" --for {self.name} hook' + (" start" if is_start else "")
        # Claude Code loads Gemini CLI's file too, and knows no such folder.
        return f'test -z "{ROOTS[self.name]}" || {line}' if self.name == "gemini-cli" else line

    def hooks(self) -> dict:
        return {"hooks": {event: [entry] for event, entry in self.files[HOSTS[self.name].hooks_file].hooks.items()}}

    def servers(self) -> dict:
        values = self.files[HOSTS[self.name].server_file].values
        server = next(value for key, value in values.items() if key[-1] == "memtool")
        if self.name == "codex":
            server["required"] = True
            # What the launcher goes by.
            server["env_vars"] += ["CODEX_HOME", "XDG_DATA_HOME", "MEMTOOL_VAULT"]
        return {"mcpServers": {"memtool": server}}


def gemini_commands() -> dict[str, str]:
    """The skills in the form that Gemini CLI offers to the person."""
    commands = {}
    for file in sorted(TOP.glob("skills/*/SKILL.md")):
        skill = frontmatter.load(file)
        command = {"description": skill["description"].partition(".")[0], "prompt": skill.content}
        commands[f"commands/memtool/{skill['name']}.toml"] = tomlkit.dumps(command)
    return commands


def manifests() -> dict[str, str]:
    """Each file's text, by its path."""
    claude, codex, gemini = map(PluginSetup, ROOTS)
    versioned = ABOUT | {"version": __version__}
    files = {
        ".claude-plugin/marketplace.json": ABOUT | {"owner": AUTHOR, "plugins": [ABOUT | {"source": "./"}]},
        # Without a version, Claude Code takes each new commit for one.
        ".claude-plugin/plugin.json": ABOUT
        | {"author": AUTHOR, "hooks": "./plugin/claude-code.json"}
        | claude.servers(),
        "plugin/claude-code.json": claude.hooks(),
        ".codex-plugin/plugin.json": versioned | {"hooks": "./plugin/codex.json"} | codex.servers(),
        "plugin/codex.json": codex.hooks(),
        "gemini-extension.json": versioned | gemini.servers(),
        "hooks/hooks.json": gemini.hooks(),
    }
    return {path: json.dumps(content, indent=2) + "\n" for path, content in files.items()} | gemini_commands()


if __name__ == "__main__":
    for path, text in manifests().items():
        (TOP / path).parent.mkdir(parents=True, exist_ok=True)
        (TOP / path).write_text(text, encoding="utf-8", newline="\n")
