"""A vault as the backend of Anthropic's memory tool. It needs the extra `[anthropic]`."""

import os
from functools import partial
from pathlib import Path
from typing import Any

try:
    from anthropic import beta_tool
    from anthropic.lib.tools import BetaFunctionTool, ToolError
    from anthropic.tools.memory import BetaAbstractMemoryTool
except ImportError as error:
    raise ImportError('memtool.anthropic needs the SDK: install memtool with its extra, as ".[anthropic]".') from error

from memtool.desk.desk import Desk
from memtool.desk.files import Shelf
from memtool.errors import MemtoolError
from memtool.recall import recall
from memtool.sessions import consent
from memtool.sessions.spooled import open_index
from memtool.store.reader import Reader

__all__ = ["MemoryTool"]


class MemoryTool(BetaAbstractMemoryTool):
    """`/memories` is the vault's `memories/` folder, as this agent may see it."""

    def __init__(self, vault: str | os.PathLike[str], *, agent: str = "claude-api", project: str | None = None) -> None:
        super().__init__()
        self._index, self._reader = open_index(Path(vault)), Reader(agent, project)
        self._index.store.settings()

    def _desk(self) -> Desk:
        """The person's choices are read for each call, so that a change holds at once."""
        try:
            visit = consent.visit(str(self._index.store.root), self._reader.actor, "")
        except (consent.Denied, OSError, ValueError) as denied:
            raise ToolError(str(denied)) from None
        desk = Desk(self._index, visit, partial(recall, self._index))
        desk.reader = Reader(self._reader.agent, self._reader.project, visit.share)
        return desk

    def _do(self, act: str, *arguments: Any) -> str:
        shelf = Shelf(self._index, self._desk().reader)
        try:
            return str(self._index.run(lambda: getattr(shelf, act)(*arguments)))
        except MemtoolError as error:
            raise ToolError(str(error)) from None

    def view(self, command: Any) -> str:
        return self._do("view", command.path, command.view_range)

    def create(self, command: Any) -> str:
        return self._do("create", command.path, command.file_text)

    def str_replace(self, command: Any) -> str:
        return self._do("replace", command.path, command.old_str, command.new_str)

    def insert(self, command: Any) -> str:
        return self._do("insert", command.path, command.insert_line, command.insert_text)

    def delete(self, command: Any) -> str:
        return self._do("delete", command.path)

    def rename(self, command: Any) -> str:
        return self._do("rename", command.old_path, command.new_path)

    @property
    def recall(self) -> "BetaFunctionTool[Any]":
        """A second tool, which searches all that the agent may see by meaning."""

        def recall_memory(question: str) -> str:
            """Search memory in plain words. Each hit says where it came from, and totals are already added up."""
            try:
                return self._desk().recall(question).text
            except MemtoolError as error:
                raise ToolError(str(error)) from None

        return beta_tool(recall_memory)
