"""The public Python API: a thin front on the store, recall and the features.

Each method imports its own feature, so that a command loads only what it uses.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from memtool.errors import MemtoolError, require_positive
from memtool.store.operations import IMPORT
from memtool.store.reader import Reader
from memtool.text.dates import Clock, system_clock
from memtool.vault.exchange import ExchangeMethods
from memtool.vault.front import Folder
from memtool.vault.inbox import InboxMethods
from memtool.vault.ledgers import LedgerMethods
from memtool.vault.memories import MemoryMethods
from memtool.vault.mnestome import MnestomeMethods
from memtool.vault.sync import SyncMethods

if TYPE_CHECKING:
    from memtool.history import revert
    from memtool.history.log import Log
    from memtool.search.results import Evaluation, Indexed
    from memtool.store import adopt, transaction
    from memtool.store.check import Checked

__all__ = ["MemtoolError", "Reader", "Vault"]


class Vault(MemoryMethods, InboxMethods, LedgerMethods, MnestomeMethods, SyncMethods, ExchangeMethods):
    """One vault, as one reader sees it. Methods raise `MemtoolError`, never print, and are thread-safe.

    Keep the object for repeated questions: it holds the index and the model in memory.
    """

    @classmethod
    def init(cls, path: Folder, *, clock: Clock = system_clock) -> adopt.Created:
        """Make a vault of an empty folder or of existing markdown. No existing file changes."""
        from memtool.store import adopt

        return adopt.init(Path(path), clock)

    @property
    def path(self) -> Path:
        """The vault's folder."""
        return self._store.root

    def close(self) -> None:
        """Close the index's files."""
        with self._index.lock:
            self._index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def log(self, ref: str | None = None, *, limit: int = 20, everything: bool = False) -> Log:
        """Operations, newest first; with `ref`, those on one memory, even a forgotten one."""
        from memtool.history import log
        from memtool.search import refs

        require_positive(limit)

        def read() -> log.Log:
            path = refs.path_in_history(self._index.catalog(), ref) if ref else None
            return log.log(self._store, path, limit, everything)

        return self._for_person("read the history", read, needs_settings=False)

    def undo(self, commit: str | None = None, *, reason: str = "") -> revert.Reverted:
        """Invert one operation and keep later work. By default: the caller's last deliberate act."""
        from memtool.history import revert
        from memtool.readings.joining import on_top_of_later_readings

        def work() -> revert.Reverted:
            try:
                return revert.undo(self._store, self._reader.actor, commit, reason, on_top_of_later_readings)
            except revert.Switched as switched:
                from memtool.mnestome.commands import switch_back

                return switch_back(self._store, switched, reason)

        return self._reverting("undo", work)

    def snapshot(self, name: str | None = None, *, reason: str = "") -> revert.Snapshot:
        """Name the present state, so that `rollback` can restore it."""
        from memtool.history import revert

        return self._for_person(
            "take a snapshot", lambda: revert.snapshot(self._store, self._reader.actor, name, reason)
        )

    def snapshots(self) -> Log:
        from memtool.history import log

        return self._for_person(
            "read the history", lambda: log.Log(log.snapshots(self._store), False), needs_settings=False
        )

    def rollback(self, name: str, *, reason: str) -> revert.Reverted:
        """Restore the files of a snapshot or commit, as a new commit."""
        from memtool.history import revert

        return self._reverting("roll back", lambda: revert.rollback(self._store, self._reader.actor, name, reason))

    def _reverting(self, act: str, work: Callable[[], revert.Reverted]) -> revert.Reverted:
        return self._for_person(act, lambda: self._after_revert(work()), needs_settings=False)

    def _after_revert(self, done: revert.Reverted) -> revert.Reverted:
        """Bring what is derived into line with the reverted files."""
        from memtool.inbox import proposals
        from memtool.mnestome import derived

        with suppress(MemtoolError):
            if any(path.startswith("mnestome/") for path in done.paths):
                done.missing.extend(derived.derive(self._store, with_traces=False).missing)
            if done.target.operation == IMPORT and (self.path / proposals.FOLDER).is_dir():
                self._inbox.offer([])
        return done

    def check(self) -> Checked:
        """Find what is damaged or untidy, each with its repair."""
        from memtool import features
        from memtool.store import check

        self._require_person("check the vault")
        return check.check(self._store, features.CHECKERS)

    def index(self) -> Indexed:
        """Download the model if need be, and embed every passage and fact that still waits."""
        from memtool.readings.upkeep import index_facts

        indexed = self._for_person("index", lambda: self._index.search().index())
        self._index.run(lambda: index_facts(self._index))
        return indexed

    def eval(self, *, sweep: bool = False) -> Evaluation:
        """Measure recall on the questions in questions.yaml."""
        from memtool.memories import questions

        return self._for_person("evaluate", lambda: questions.evaluate(self._index, self._reader, sweep))

    def helpful(self, ref: str, question: str) -> transaction.Receipt:
        """Record in questions.yaml that a memory answers a question. No score changes."""
        from memtool.memories import questions

        return self._for_person("mark answers", lambda: questions.helpful(self._index, self._reader, ref, question))

    def sources(self) -> dict[str, str]:
        """The read-only sources: each name with its folder."""
        return self._for_person("see the sources", self._store.sources)

    def add_source(self, folder: Folder, *, name: str | None = None) -> str:
        """Read another folder, on this machine, as `@name/`. Returns the name."""
        from memtool.store import adopt

        return self._for_person("add a source", lambda: adopt.add_source(self._store, Path(folder), name))

    def remove_source(self, name: str) -> None:
        from memtool.store import adopt

        self._for_person("remove a source", lambda: adopt.remove_source(self._store, name))
