"""Stand-ins for an agent's host: they run the real hook command and the real MCP server."""

import json
import os
import time
from contextlib import contextmanager
from itertools import count

from anyio.from_thread import start_blocking_portal
from support import MEMTOOL, Terminal, git, write

_ids = count()


def repository(folder):
    write(folder, "README", f"{folder}")
    git(folder, "init", "-q", "-b", "main")
    git(folder, "add", ".")
    git(folder, "commit", "-qm", "Begin")
    return folder


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Host:
    def __init__(self, vault, folder, name="claude-code"):
        self.vault, self.folder, self.name = vault, folder, name
        self.session = f"session-{next(_ids)}"

    def raw(self, data, env=None):
        return Terminal(self.folder)("--vault", self.vault.path, "hook", self.name, stdin=data, env=env)

    def event(self, name, **fields):
        return json.dumps(
            {"session_id": self.session, "cwd": str(self.folder), "hook_event_name": name, **fields}
        ).encode()

    def send(self, name, env=None, **fields):
        """The context that the hook added."""
        output = self.raw(self.event(name, **fields), env)
        return json.loads(output or "{}").get("hookSpecificOutput", {}).get("additionalContext", "")

    def start(self, source="startup", env=None):
        return self.send("SessionStart", env, source=source)

    def prompt(self, text, env=None, **fields):
        return self.send("UserPromptSubmit", env, prompt=text, **fields)

    def reply(self, text, env=None):
        return self.send("Stop", env, last_assistant_message=text)

    def tool(self, env=None, **fields):
        return self.send("PostToolUse", env, tool_name="Bash", tool_input={"command": f"make {next(_ids)}"}, **fields)

    def about_to(self, tool, **given):
        """The hook's verdict and reason, or two empty strings."""
        output = json.loads(self.raw(self.event("PreToolUse", tool_name=tool, tool_input=given)) or "{}")
        answer = output.get("hookSpecificOutput", {})
        return answer.get("permissionDecision", ""), answer.get("permissionDecisionReason", "")

    def end(self):
        return self.send("SessionEnd", reason="other")

    def another(self, folder=None):
        return Host(self.vault, folder or self.folder, self.name)

    def log(self):
        (only,) = self.vault.sessions().sessions
        return self.vault.show(only.path)

    def serving(self, *options, **more):
        return serving(self.vault, self.folder, "--agent", self.name, *options, **more)


class Agent:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def call(self, name, /, fails=False, **arguments):
        result = self.portal.call(self.client.call_tool, name, arguments)
        self.data = result.structured_content
        assert bool(result.is_error) == fails, result.content[0].text
        return result.content[0].text


@contextmanager
def serving(vault, folder, *options, env=None, **client_options):
    from mcp import Client, StdioServerParameters

    command = [*MEMTOOL, "--vault", str(vault.path), "serve", *options]
    server = StdioServerParameters(command=command[0], args=command[1:], env={**os.environ, **(env or {})}, cwd=folder)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **client_options)) as client,
    ):
        yield Agent(portal, client)
