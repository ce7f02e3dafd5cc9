"""The mnestome."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from memtool.store.reader import Reader
from memtool.vault.front import Folder, Front, several

if TYPE_CHECKING:
    from memtool.mnestome import ager, approvals, commands, fusion
    from memtool.mnestome.command_lines import Run
    from memtool.mnestome.suggest import Suggested
    from memtool.mnestome.synt import Synthesised
    from memtool.mnestome.traces import Traces

_T = TypeVar("_T")


class MnestomeMethods(Front):
    def record(self, uses: Iterable[str | Mapping[str, Any]]) -> commands.Recorded:
        """Log uses, each a mapping or a line of JSON with `context`, `tools` and optionally `outcome`."""
        from memtool.mnestome import commands

        if isinstance(uses, str):
            uses = uses.split("\n")
        lines = [uses] if isinstance(uses, Mapping) else list(uses)
        return self._using(lambda: commands.record(self._store, self._reader, lines))

    def run(
        self,
        names: Sequence[str],
        input: Mapping[str, Any] | None = None,
        *,
        context: str = "",
        folder: Folder | None = None,
        seconds: float | None = None,
    ) -> commands.Ran:
        """Run one script, or several as a chain. Relative paths begin at `folder`, or else the working folder."""
        from memtool.mnestome import commands

        if folder is None:
            folder = "" if self._reader.agent else os.getcwd()
        limits = commands.limits_for(self._store, self._reader, os.fspath(folder), seconds)
        first_input = {} if input is None else input
        return self._using(
            lambda: commands.run(
                self._store, self._reader, several(names), first_input, self._occasion(context), limits
            )
        )

    def want(
        self,
        tool: str,
        *,
        after: str | None = None,
        type: str | None = None,
        reason: str = "declared",
        context: str = "",
    ) -> commands.Wanted:
        """Record that a tool was missing. `reason` is `declared`, `shape`, `changed` or `failed`."""
        from memtool.mnestome import commands

        def record() -> commands.Wanted:
            last, occasion = after or self._last_tool(), self._occasion(context)
            return commands.want(self._store, self._reader, tool, last, type, reason, occasion)

        return self._index.run(record)

    def suggest(
        self, request: str = "", limit: int = 5, *, after: str | None = None, folder: Folder | None = None
    ) -> Suggested:
        """The commands and tools that served such a request; with `after`, those that come next.

        If `folder` is in a project that the vault knows, the person is told of that project alone.
        """
        from memtool.mnestome import suggest
        from memtool.sessions import projects

        def work() -> Suggested:
            reader = self._reader
            if folder is not None and reader == Reader():
                reader = Reader(project=projects.known_name(self._store, projects.at(self._store, Path(folder))))
            return suggest.suggest(self._index, reader, request, after, limit, running=self._session_runs())

        return self._index.run(work)

    def traces(self, *, all_time: bool = False) -> Traces:
        """The dense groups of executors."""
        from memtool.mnestome import derived

        return self._after_flushing("see the traces", lambda: derived.traces_now(self._store, all_time))

    def age(self) -> ager.Aged:
        """Run a cycle of the ager now. Its report goes to the inbox."""
        from memtool.mnestome import ager

        return self._after_flushing("run the ager", lambda: ager.age(self._inbox))

    def freeze(self, *, reason: str = "") -> commands.Frozen:
        from memtool.mnestome import commands

        return self._after_flushing("freeze", lambda: commands.freeze(self._store, True, reason))

    def defrost(self, *, reason: str = "") -> commands.Frozen:
        from memtool.mnestome import commands

        return self._after_flushing("defrost", lambda: commands.freeze(self._store, False, reason))

    def fuse(self, first: str, second: str, *, name: str | None = None, reason: str = "") -> fusion.Fused:
        from memtool.mnestome import fusion

        return self._after_flushing("fuse", lambda: fusion.fuse(self._store, first, second, name, reason))

    def defuse(self, name: str, *, reason: str) -> fusion.Fused:
        from memtool.mnestome import fusion

        return self._after_flushing("defuse", lambda: fusion.defuse(self._store, name, reason))

    def synt(self, request: str | None = None, *, name: str | None = None, examples: Sequence[str] = ()) -> Synthesised:
        """Propose an executor for a request, or for each hole. An example reads `{...} => {...}`."""
        from memtool.mnestome import synt

        return self._after_flushing("run the synt", lambda: synt.synt(self._inbox, request, name, several(examples)))

    def executors(self, name: str | None = None) -> approvals.Executors:
        """All of them; or the one named, with its content and its mnests."""
        from memtool.mnestome import approvals

        return self._for_person("list the executors", lambda: approvals.listing(self._store, name))

    def approve(self, name: str, *, digest: str | None = None, approved: bool = True) -> approvals.Described:
        """Let a script run on this machine, exactly as it is now."""
        from memtool.mnestome import approvals

        return self._for_person("approve a script", lambda: approvals.approve(self._store, name, approved, digest))

    def allow(self, folder: Folder, *, allowed: bool = True) -> Sequence[str]:
        """Let the scripts that agents run use the files in a folder. Returns all such folders."""
        from memtool.mnestome import approvals

        return self._for_person("allow a folder", lambda: approvals.allow(self._store, os.fspath(folder), allowed))

    def _occasion(self, context: str) -> commands.Occasion:
        from memtool.mnestome import commands

        return commands.Occasion(context)

    def _session_runs(self) -> Sequence[Run]:
        """What the reader's own session has run. Known only in one that is logged."""
        return ()

    def _last_tool(self) -> str | None:
        """The tool that the reader's session used last. Known only in one that is logged."""
        return None

    def _using(self, work: Callable[[], _T]) -> _T:
        """Do work that logs uses, and then run the ager if that has made it due."""
        from memtool.mnestome import upkeep

        done = self._index.run(work)
        self._index.run(lambda: upkeep.age_if_due(self._inbox))
        return done
