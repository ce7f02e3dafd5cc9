"""A vault as the backend of Anthropic's memory tool. It needs the extra `[anthropic]`."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

try:
    from anthropic import beta_tool
    from anthropic.lib.tools import BetaFunctionTool, ToolError
    from anthropic.tools.memory import BetaAbstractMemoryTool
except ImportError as error:
    raise ImportError('memtool.anthropic needs the SDK: install memtool with its extra, as ".[anthropic]".') from error

from memtool.desk.desk import Desk, Reply
from memtool.desk.files import Files
from memtool.errors import MemtoolError
from memtool.vault.visit import Visitor

__all__ = ["MemoryTool"]


class MemoryTool(BetaAbstractMemoryTool):
    """`/memories` is the vault's `memories/` folder, as this agent may see it."""

    def __init__(self, vault: str | os.PathLike[str], *, agent: str = "claude-api", project: str | None = None) -> None:
        super().__init__()
        self._visitor = Visitor(str(Path(vault).expanduser().resolve()), agent, project=project)
        self._visitor.store.settings()

    def _paying(self, act: Callable[[Desk], Reply], *written: Any) -> str:
        try:
            desk = Desk(self._visitor.open())
            return desk.paying(lambda: act(desk), " ".join(map(str, written))).text
        except MemtoolError as error:
            raise ToolError(str(error)) from None

    def _do(self, act: Callable[..., str], *arguments: Any) -> str:
        return self._paying(lambda desk: Reply(act(Files(desk.vault), *arguments)), *arguments)

    def view(self, command: Any) -> str:
        return self._do(Files.view, command.path, command.view_range)

    def create(self, command: Any) -> str:
        return self._do(Files.create, command.path, command.file_text)

    def str_replace(self, command: Any) -> str:
        return self._do(Files.replace, command.path, command.old_str, command.new_str)

    def insert(self, command: Any) -> str:
        return self._do(Files.insert, command.path, command.insert_line, command.insert_text)

    def delete(self, command: Any) -> str:
        return self._do(Files.delete, command.path)

    def rename(self, command: Any) -> str:
        return self._do(Files.rename, command.old_path, command.new_path)

    @property
    def recall(self) -> "BetaFunctionTool[Any]":
        """A second tool, which searches all that the agent may see by meaning."""

        def recall_memory(question: str) -> str:
            """Search memory in plain words. Each hit says where it came from, and totals are already added up."""
            return self._paying(lambda desk: desk.recall(question), question)

        return beta_tool(recall_memory)
