"""A call of an MCP tool, taken to the desk."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from memtool.agents.tools import CHANNEL_TOOLS, TOOLS, Tool
from memtool.desk import channel
from memtool.desk.desk import Reply
from memtool.desk.executors import Workbench
from memtool.errors import MemtoolError, did_you_mean
from memtool.sessions.private_words import PrivateWords, without_spans
from memtool.store.store import disk_error
from memtool.text import quote
from memtool.vault.visit import Visitor
from memtool.watch.recall import through_watcher

if TYPE_CHECKING:
    from memtool.review.binding import Question

_WRITTEN_DOWN = {
    *("text", "title", "tags", "from_", "append", "new", "handoff"),
    *("matter", "why", "value", "reason", "tool"),
}


class Door:
    def __init__(self, vault: str, agent: str, folder: str, is_channel: bool) -> None:
        self.visitor, self.is_channel = Visitor(vault, agent, folder), is_channel
        self.tools = {tool.name: tool for tool in (CHANNEL_TOOLS if is_channel else TOOLS)}

    def _run(self, tool: Tool, sent: dict[str, Any]) -> Reply:
        arguments = tool.checked(sent)
        if tool.name == "recall":
            self.visitor.expect(arguments["question"])
        vault = self.visitor.open(arguments.pop("project", None))
        if tool.effect != "reads":
            arguments = _without_private_words(arguments, vault.private_words())
        desk = Workbench(vault, partial(through_watcher, vault.visit.state))
        handler = channel.Channel(desk) if self.is_channel else desk
        act: Callable[[], Reply] = partial(getattr(handler, tool.name), **arguments)
        try:
            # The channel charges by itself, since only some of its refusals are for tokens.
            if tool.free or self.is_channel:
                return act()
            return desk.paying(act, " ".join(map(str, arguments.values())))
        except OSError as error:
            raise disk_error(error) from None

    def prompt(self) -> str:
        """The text of the prompt `read`.

        Some hosts send a prompt on as if the person had typed it. The tags keep it out of the log.
        """
        try:
            return quote.wrapped(self.visitor.open().batch_to_read())
        except MemtoolError as error:
            return quote.wrapped(f"Tell the person that memtool has nothing to give you: {error}")

    def say_yes(self, question: "Question") -> tuple[Reply, bool]:
        """The reply once the person has said yes in their host's dialog, and whether it failed."""
        try:
            self.visitor.open().bind(question)
        except MemtoolError as error:
            return Reply(_explained(error, None, {})), True
        return Reply("The person said yes. It is in their charter now, and binds."), False

    def call(self, name: str, sent: dict[str, Any]) -> tuple[Reply, bool]:
        """The reply to a call of a tool, and whether it failed."""
        tool = self.tools.get(name)
        try:
            if tool is None:
                raise MemtoolError("usage", f"There is no tool {name!r}.", did_you_mean(name, tuple(self.tools)))
            return self._run(tool, sent), False
        except MemtoolError as error:
            return Reply(_explained(error, tool, sent)), True


def _without_private_words(arguments: dict[str, Any], private: PrivateWords) -> dict[str, Any]:
    """The arguments with a mark for each private word in what will be written down."""
    hidden = dict(arguments)
    for name in _WRITTEN_DOWN & arguments.keys():
        if isinstance(arguments[name], list):
            # The mark would be read as the tag that makes a memory private.
            hidden[name] = [tag for tag in arguments[name] if private.hidden(tag) == tag]
        elif isinstance(arguments[name], str):
            hidden[name] = private.hidden(without_spans(arguments[name]))
    return hidden


def _explained(error: MemtoolError, tool: Tool | None, sent: dict[str, Any]) -> str:
    """An error in words for an agent, with a corrected call where one can be made."""
    lines = [f"Error: {error.message}", f"Hint: {error.hint}"]
    details: dict[str, Any] = error.details
    if tool and details.get("suggestions") and "ref" in sent:
        lines.append(f"If that is the one: {tool.corrected(sent | {'ref': details['suggestions'][0]})}")
    elif tool and (error.code == "usage" or "needs" in details):
        lines.append(f"For example: {tool.corrected(sent, ('refs', details.get('parameter')))}")
    elif "version" in details:
        lines += [f"It is now version {details['version']}:", quote.quoted(details["text"][:8000])]
    return "\n".join(lines)
