"""`memtool serve`: MCP on standard input and output."""

import os
import threading
from typing import TYPE_CHECKING, Any

import anyio
import anyio.to_thread
import mcp.types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.exceptions import MCPError

from memtool import __version__
from memtool.agents import dialog
from memtool.agents.tools import CHANNEL_TOOLS, INSTRUCTIONS, TOOLS, Tool
from memtool.hosts.known import HOSTS, full_name
from memtool.sessions import consent
from memtool.store.reader import Reader
from memtool.text.encoding import readable

if TYPE_CHECKING:
    from memtool.agents.door import Door
    from memtool.desk.desk import Reply

_FRAME = types.Prompt(name="frame", description="How this channel works. Give it to the agent at each session's start.")
_READ = types.Prompt(
    name="read", description="Read the notes that no model has read, so that recall knows the present."
)
_SHOW_DATA_ALONE = {host.mcp_client for host in HOSTS.values() if host.mcp_client}
"""Given a result with data, these clients keep its words from their model."""


class _LateDoor:
    """The vault's code is loaded for the first call, and not while a host waits for the list of tools."""

    def __init__(self, vault: str, agent: str, folder: str, is_channel: bool) -> None:
        self._arguments = vault, agent, folder, is_channel
        self._door: Door | None = None
        self._opening = threading.Lock()

    def open(self) -> "Door":
        from memtool.agents.door import Door

        with self._opening:
            self._door = self._door or Door(*self._arguments)
            return self._door


def _result(reply: "Reply", has_failed: bool, client: str) -> types.CallToolResult:
    data = reply.data if reply.data and client not in _SHOW_DATA_ALONE else None
    return types.CallToolResult(content=[_content(reply.text)], structured_content=data, is_error=has_failed)


def _content(text: str) -> types.TextContent:
    return types.TextContent(text=readable(text))


def definition(tool: Tool) -> types.Tool:
    schema: dict[str, Any] = {"type": "object", "properties": tool.parameters}
    if tool.required:
        schema["required"] = list(tool.required)
    hints = {"read_only_hint": True} if tool.effect == "reads" else {"destructive_hint": tool.effect == "changes"}
    annotations = types.ToolAnnotations.model_validate({**hints, "open_world_hint": False})
    return types.Tool(name=tool.name, description=tool.description, input_schema=schema, annotations=annotations)


def serve(vault: str, agent: str, folder: str | None, is_channel: bool) -> None:
    """Answer a host until it closes standard input. Without a vault there are no tools."""
    # An autonomous agent belongs to no project, wherever it was started.
    folder = folder or ("" if is_channel else os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd())
    agent = Reader(full_name(agent)).actor
    door, instructions = _LateDoor(vault, agent, folder, is_channel), INSTRUCTIONS
    tools, prompt = (CHANNEL_TOOLS, _FRAME) if is_channel else (TOOLS, _READ)
    # A run without memtool is offered nothing, and `Visitor` refuses whatever is called all the same.
    is_off = consent.is_off() or not vault
    if is_channel and not is_off:
        from memtool.sessions.channel import frame

        instructions = frame(door.open().visitor.store, agent)

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[definition(tool) for tool in tools if not is_off])

    async def call_tool(
        context: Any, request: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        parameters = context.session.client_params
        client = parameters.client_info.name if parameters and parameters.client_info else ""
        reply, has_failed = await anyio.to_thread.run_sync(
            lambda: door.open().call(request.name, request.arguments or {})
        )
        if question := reply.question:
            answer = await dialog.ask(context.session, request, question.text, question.seal)
            if isinstance(answer, types.InputRequiredResult):
                return answer
            if answer:
                reply, has_failed = await anyio.to_thread.run_sync(door.open().say_yes, question)
        return _result(reply, has_failed, client)

    async def list_prompts(*_: object) -> types.ListPromptsResult:
        return types.ListPromptsResult(prompts=[] if is_off else [prompt])

    async def get_prompt(_: object, request: types.GetPromptRequestParams) -> types.GetPromptResult:
        if request.name != prompt.name:
            raise MCPError(types.INVALID_PARAMS, f"There is no prompt {request.name!r}, only {prompt.name}.")
        text = instructions if is_channel else await anyio.to_thread.run_sync(lambda: door.open().prompt())
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=_content(text))])

    server: Server[Any] = Server(
        "memtool",
        version=__version__,
        instructions=None if is_off else instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=list_prompts,
        on_get_prompt=get_prompt,
    )

    async def run() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
