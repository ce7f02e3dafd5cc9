"""The public Python API: a thin front on the store, recall and the features."""

import datetime
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self, TypeAlias, TypeVar

from memtool.memories import edit, lookup, questions, remember
from memtool.memories.edit import Changed
from memtool.memories.remember import Remembered
from memtool.presence import audit, capture, channel, desk, handoffs, projects, status
from memtool.presence import library as shelf
from memtool.presence import manifest as manifests
from memtool.presence import sessions as past
from memtool.presence import wake as waking
from memtool.presence.place import Place
from memtool.presence.status import Status
from memtool.recall import refs
from memtool.recall.catalog import Progress
from memtool.recall.results import Evaluation, Indexed, Recalled
from memtool.store import adopt, check, history, revert, transaction
from memtool.store.check import Checked
from memtool.store.dates import Clock, given_date, given_span, system_clock
from memtool.store.errors import MemtoolError, require_positive
from memtool.store.reader import Reader

__all__ = ["MemtoolError", "Reader", "Vault"]

_T = TypeVar("_T")
_Path: TypeAlias = str | os.PathLike[str]
_Date: TypeAlias = datetime.date | str | None


class Vault:
    """One vault, as one reader sees it. Methods raise `MemtoolError`, never print, and are thread-safe.

    Keep the object for repeated questions: it holds the index and the model in memory.
    """

    def __init__(
        self,
        path: _Path,
        *,
        reader: Reader | None = None,
        clock: Clock = system_clock,
        progress: Progress | None = None,
    ) -> None:
        self._index = capture.open_index(Path(path), clock, progress)
        self._store = self._index.store
        self._reader = reader or Reader()
        self._store.require_settings(strictly=False)

    @classmethod
    def init(cls, path: _Path, *, clock: Clock = system_clock) -> adopt.Created:
        """Make a vault of an empty folder or of existing markdown. No existing file changes."""
        return adopt.init(Path(path), clock)

    @property
    def path(self) -> Path:
        return self._store.root

    def close(self) -> None:
        with self._index.lock:
            self._index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def remember(
        self,
        text: str,
        *,
        title: str | None = None,
        source: str | None = None,
        from_: str | None = None,
        date: _Date = None,
        tags: Sequence[str] = (),
        project: str | None = None,
        due: _Date = None,
        cites: Sequence[str] = (),
        asked: bool | None = None,
        private: bool = False,
        allow_secret: bool = False,
        reason: str = "",
    ) -> Remembered:
        """Save a note or, with `cites`, a reflection.

        For the person `source` defaults to `heard` and `asked` to true. An agent must give a source, and
        its saves count as unasked. `project` defaults to the reader's; "" means everywhere.
        """
        is_person = self._reader.agent is None
        draft = remember.Draft(
            text=text,
            title=title,
            source="heard" if source is None and is_person else source or "",
            from_=from_ and os.fspath(from_),
            date=self._date(date, "date") or self._store.today(),
            tags=_several(tags),
            project=(self._reader.project if project is None else project.strip()) or None,
            due=self._date(due, "due date"),
            cites=_several(cites),
            asked=is_person if asked is None else asked,
            private=private,
        )
        return self._index.run(lambda: remember.remember(self._index, self._reader, draft, allow_secret, reason))

    def recall(self, question: str, limit: int = 5) -> Recalled:
        """The best passage of each of the best files."""
        return self._index.recall(self._reader, question, limit)

    def show(self, ref: str) -> lookup.Memory:
        return self._index.run(lambda: lookup.show(self._index.catalog(), self._reader, ref))

    def list(
        self,
        *,
        tags: Sequence[str] = (),
        source: str | None = None,
        project: str | None = None,
        date: _Date = None,
        since: _Date = None,
        until: _Date = None,
        unasked: bool = False,
        due: bool = False,
        limit: int | None = None,
    ) -> lookup.Listing:
        """The memories that meet every condition given. A date may be a day, a month (2026-03) or a year."""
        require_positive(limit)
        today = self._store.today()
        first = max((given_span(each, today)[0] for each in (date, since) if each is not None), default=None)
        last = min((given_span(each, today)[1] for each in (date, until) if each is not None), default=None)
        return self._index.run(
            lambda: lookup.listing(
                self._index.catalog(),
                self._reader,
                tags=_several(tags),
                source=source,
                project=project,
                since=first,
                until=last,
                unasked=unasked,
                due=due,
                limit=limit,
            )
        )

    def edit(
        self,
        ref: str,
        *,
        append: str | None = None,
        replace: tuple[str, str] | None = None,
        text: str | None = None,
        header: Mapping[str, str | bool | None] | None = None,
        add_tags: Sequence[str] = (),
        remove_tags: Sequence[str] = (),
        version: str | None = None,
        allow_shrink: bool = False,
        allow_secret: bool = False,
        reason: str = "",
    ) -> Changed:
        """Append, replace one exact span, or set header keys (`None` removes one).

        `text` replaces the whole body and needs the `version` from `show`.
        """
        wanted = edit.Edit(
            text=text,
            append=append,
            replace=replace,
            header=dict(header or {}),
            add_tags=_several(add_tags),
            remove_tags=_several(remove_tags),
        )
        allowed = {"allow_shrink": allow_shrink, "allow_secret": allow_secret}
        return self._index.run(
            lambda: edit.edit(self._index, self._reader, ref, wanted, version=version, reason=reason, **allowed)
        )

    def edit_with(
        self, ref: str, editor: Callable[[Path], None], *, allow_secret: bool = False, reason: str = ""
    ) -> Changed:
        """Let `editor` change a copy of the whole file, then save it. A refused copy is kept."""
        return self._for_person(
            "use an editor",
            lambda: edit.edit_with(self._index, self._reader, ref, editor, allow_secret, reason),
        )

    def forget(self, ref: str, *, version: str | None = None, reason: str = "") -> Changed:
        """Remove a memory's file. History keeps its text, and `undo` brings it back."""

        def run() -> Changed:
            # A log must be whole on disk before it can be removed.
            if self._reader.agent is None and ref in self._index.catalog().unflushed:
                capture.flush(self._store, everything=True)
            return edit.forget(self._index, self._reader, ref, version, reason)

        return self._index.run(run)

    def log(self, ref: str | None = None, *, limit: int = 20, everything: bool = False) -> history.Log:
        """Operations, newest first; with `ref`, those on one memory, even a forgotten one."""
        require_positive(limit)

        def read() -> history.Log:
            path = refs.path_in_history(self._index.catalog(), ref) if ref else None
            return history.log(self._store, path, limit, everything)

        return self._for_person("read the history", read, needs_settings=False)

    def undo(self, commit: str | None = None, *, reason: str = "") -> revert.Reverted:
        """Invert one operation and keep later work. By default: the caller's last deliberate act."""
        actor = self._reader.actor

        def run() -> revert.Reverted:
            return revert.undo(self._store, actor, commit, reason)

        return self._for_person("undo", run, needs_settings=False)

    def snapshot(self, name: str | None = None, *, reason: str = "") -> revert.Snapshot:
        return self._for_person(
            "take a snapshot", lambda: revert.snapshot(self._store, self._reader.actor, name, reason)
        )

    def snapshots(self) -> history.Log:
        return self._for_person(
            "read the history",
            lambda: history.Log(history.snapshots(self._store), False),
            needs_settings=False,
        )

    def rollback(self, name: str, *, reason: str) -> revert.Reverted:
        """Restore the files of a snapshot or commit, as a new commit."""
        actor = self._reader.actor
        return self._for_person(
            "roll back", lambda: revert.rollback(self._store, actor, name, reason), needs_settings=False
        )

    def wake(self, *, folder: _Path | None = None, cap: int | None = None) -> waking.Briefing:
        """The briefing for an agent, which never holds what is private. `folder` gives project and branch."""
        return self._index.run(lambda: desk.briefing_for(self._index, self._reader, self._place(folder), cap))

    def handoff(self, text: str, *, folder: _Path | None = None) -> handoffs.HandedOff:
        """It goes to the vault that `folder` uses."""
        place = self._place(folder)
        index, _ = desk.routed(self._index, self._reader, place)
        return index.run(lambda: handoffs.hand_off(index, self._reader, place, text))

    def manifest(self, *, kind: str | None = None, limit: int = 100, offset: int = 0) -> manifests.Manifest:
        require_positive(limit)
        return self._index.run(lambda: manifests.manifest(self._index.catalog(), self._reader, kind, limit, offset))

    def sessions(self, *, limit: int = 20) -> past.Sessions:
        require_positive(limit)
        return self._index.run(lambda: past.sessions(self._index.catalog(), self._reader, limit))

    def library(self) -> shelf.Library:
        return self._index.run(lambda: shelf.library(self._index.catalog(), self._reader))

    def library_add(self, text: str, *, title: str, from_: str = "", allow_secret: bool = False) -> shelf.Shelved:
        return self._for_person(
            "add to the library", lambda: shelf.add(self._index, self._reader, text, title, from_, allow_secret)
        )

    def library_read(self, ref: str, *, passage: int | None = None) -> shelf.Reading:
        """The reader's next passage, or the one named. The place is kept."""
        return self._index.run(lambda: shelf.read(self._index, self._reader, ref, passage))

    def say(self, text: str | None = None, *, wait: float = 0) -> channel.Said:
        """Write to the channel's agent and wait up to `wait` seconds for it. Without text: the conversation."""
        self._require_person("write as a listener")
        return channel.say(self._store, text, wait)

    def status(self) -> Status:
        return self._for_person("see the status", lambda: status.status(self._index))

    def check(self) -> Checked:
        self._require_person("check the vault")
        return check.check(self._store, [questions.check_questions, audit.check_logs])

    def index(self) -> Indexed:
        """Download the model if need be, and embed every passage that still waits."""
        return self._for_person("index", lambda: self._index.search().index())

    def eval(self, *, sweep: bool = False) -> Evaluation:
        return self._for_person("evaluate", lambda: questions.evaluate(self._index, self._reader, sweep))

    def helpful(self, ref: str, question: str) -> transaction.Receipt:
        """Record in questions.yaml that a memory answers a question. No score changes."""
        return self._for_person("mark answers", lambda: questions.helpful(self._index, self._reader, ref, question))

    def sources(self) -> dict[str, str]:
        """The read-only sources: each name with its folder."""
        return self._for_person("see the sources", self._store.sources)

    def add_source(self, folder: _Path, *, name: str | None = None) -> str:
        """Read another folder, on this machine, as `@name/`. Returns the name."""
        return self._for_person("add a source", lambda: adopt.add_source(self._store, Path(folder), name))

    def remove_source(self, name: str) -> None:
        self._for_person("remove a source", lambda: adopt.remove_source(self._store, name))

    def _place(self, folder: _Path | None) -> Place:
        return Place() if folder is None else projects.at(self._store, Path(folder))

    def _date(self, value: _Date, name: str) -> datetime.date | None:
        return None if value is None else given_date(value, name, self._store.today())

    def _require_person(self, act: str) -> None:
        if self._reader.agent:
            raise MemtoolError("refused", f"Only the person can {act}.", "Ask them to.")

    def _for_person(self, act: str, work: Callable[[], _T], needs_settings: bool = True) -> _T:
        self._require_person(act)
        return self._index.run(work, needs_settings)


def _several(values: Sequence[str]) -> tuple[str, ...]:
    """One string is one value, not its letters."""
    return (values,) if isinstance(values, str) else tuple(values)
