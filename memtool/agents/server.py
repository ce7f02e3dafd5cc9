"""`memtool serve`: MCP on standard input and output."""

import os
from functools import partial
from typing import Any

import anyio
import anyio.to_thread
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from memtool import __version__
from memtool.agents import pipes
from memtool.agents.events import ALIASES
from memtool.agents.tools import CHANNEL_TOOLS, INSTRUCTIONS, TOOLS, Tool
from memtool.desk import channel
from memtool.desk.desk import Reply
from memtool.desk.executors import Workbench
from memtool.errors import MemtoolError, did_you_mean
from memtool.sessions.channel import frame
from memtool.store.store import disk_error
from memtool.text import quote
from memtool.text.encoding import readable
from memtool.vault.visit import Visitor
from memtool.watch.recall import through_watcher

_FRAME = types.Prompt(name="frame", description="How this channel works. Give it to the agent at each session's start.")


class _Door:
    def __init__(self, visitor: Visitor, is_channel: bool) -> None:
        self.visitor, self.is_channel = visitor, is_channel
        self.tools = {tool.name: tool for tool in (CHANNEL_TOOLS if is_channel else TOOLS)}

    def _run(self, tool: Tool, given: dict[str, Any]) -> Reply:
        arguments = tool.checked(given)
        if tool.name == "recall":
            self.visitor.expect(arguments["question"])
        vault = self.visitor.open()
        desk = Workbench(vault, partial(through_watcher, vault.visit.state))
        act = partial(getattr(channel.Channel(desk) if self.is_channel else desk, tool.name), **arguments)
        try:
            # The channel charges by itself, since only some of its refusals are for tokens.
            return act() if tool.free or self.is_channel else desk.paying(act, " ".join(map(str, arguments.values())))
        except OSError as error:
            raise disk_error(error) from None

    def call(self, name: str, given: dict[str, Any]) -> types.CallToolResult:
        tool = self.tools.get(name)
        try:
            if tool is None:
                raise MemtoolError("usage", f"There is no tool {name!r}.", did_you_mean(name, tuple(self.tools)))
            reply = self._run(tool, given)
        except MemtoolError as error:
            return types.CallToolResult(content=_content(_explained(error, tool, given)), is_error=True)
        return types.CallToolResult(content=_content(reply.text), structured_content=reply.data or None)


def _content(text: str) -> list[Any]:
    return [types.TextContent(text=readable(text))]


def _explained(error: MemtoolError, tool: Tool | None, given: dict[str, Any]) -> str:
    lines = [f"Error: {error.message}", f"Hint: {error.hint}"]
    details: dict[str, Any] = error.details
    if tool and details.get("suggestions") and "ref" in given:
        lines.append(f"If that is the one: {tool.corrected(given | {'ref': details['suggestions'][0]})}")
    elif tool and (error.code == "usage" or "needs" in details):
        lines.append(f"For example: {tool.corrected(given, ('refs', details.get('parameter')))}")
    elif "version" in details:
        lines += [f"It is now version {details['version']}:", quote.quoted(details["text"][:8000])]
    return "\n".join(lines)


def definition(tool: Tool) -> types.Tool:
    schema = {
        "type": "object",
        "properties": tool.parameters,
        **({"required": list(tool.required)} if tool.required else {}),
    }
    hints = {"read_only_hint": True} if tool.effect == "reads" else {"destructive_hint": tool.effect == "changes"}
    annotations = types.ToolAnnotations.model_validate({**hints, "open_world_hint": False})
    return types.Tool(name=tool.name, description=tool.description, input_schema=schema, annotations=annotations)


def serve(vault: str, agent: str, folder: str | None, is_channel: bool) -> None:
    """Returns when the host closes standard input."""
    # An autonomous agent belongs to no project, wherever it was started.
    folder = folder or ("" if is_channel else os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd())
    visitor = Visitor(vault, ALIASES.get(agent, agent), folder)
    door = _Door(visitor, is_channel)
    instructions = frame(visitor.store, visitor.agent) if is_channel else INSTRUCTIONS

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[definition(tool) for tool in door.tools.values() if tool.listed])

    async def call_tool(_: object, request: types.CallToolRequestParams) -> types.CallToolResult:
        return await anyio.to_thread.run_sync(door.call, request.name, request.arguments or {})

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[_FRAME])

    async def get_prompt(*_: object) -> types.GetPromptResult:
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=_content(instructions)[0])])

    server: Server[Any] = Server(
        "memtool",
        version=__version__,
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts if is_channel else None,
        on_get_prompt=get_prompt if is_channel else None,
    )

    async def run() -> None:
        with pipes.streams() as streams:
            async with stdio_server(*streams) as (incoming, outgoing):
                await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
