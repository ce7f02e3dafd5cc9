"""`Vault` for a connected agent. Its folder, its session and the person's choices fill in what a caller would give."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtool import capture
from memtool.briefing.visit import brief
from memtool.briefing.wake import Briefing, Waking
from memtool.errors import MemtoolError
from memtool.hosts.known import HOSTS
from memtool.memories import named_files
from memtool.memories.remember import Remembered
from memtool.mnestome.command_lines import Run, runs_in
from memtool.mnestome.commands import Occasion, Ran
from memtool.mnestome.log_uses import executors_in
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.sessions import consent, handoffs, projects, spool
from memtool.sessions.around import projects_around
from memtool.sessions.consent import Visit
from memtool.sessions.place import Place
from memtool.sessions.private_words import PrivateWords
from memtool.sessions.readers import reader_of
from memtool.sessions.spooled import key_in, open_index
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS, PERSON
from memtool.store.reader import NO_PROJECT, Reader
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.names import new_id
from memtool.text.remarks import PROGRAM
from memtool.vault import Vault
from memtool.vault.front import Folder

_THIS_PROCESS = new_id()

if TYPE_CHECKING:
    from memtool.review.binding import Question


class Visitor:
    """One agent in one folder. It keeps the index of each vault that the folder has led to."""

    def __init__(self, vault: str, agent: str, folder: str = "", project: str | None = None) -> None:
        self.vault, self.agent, self.folder, self.project = vault, Reader(agent).actor, folder, project
        self._indexes: dict[str, Index] = {}

    @property
    def store(self) -> Store:
        return self._index(self.vault).store

    def _index(self, vault: str) -> Index:
        if vault not in self._indexes:
            self._indexes[vault] = open_index(Path(vault))
        return self._indexes[vault]

    def expect(self, question: str) -> None:
        """Let the open indexes prepare for a question that is about to be asked."""
        for index in list(self._indexes.values()):
            index.expect(question)

    def open(self, around: str | None = None) -> VisitedVault:
        """The vault as the agent sees it now. Each call opens it anew, so that the person's choices hold at once.

        `around` names one of the projects around the agent's own, as if it worked there. That is for reading only.
        """
        if consent.is_off():
            raise MemtoolError("refused", "memtool is off for this run.", "Work without memory.")
        try:
            visit = consent.visit(self.vault, self.agent, self.folder)
        except consent.Denied as denied:
            raise MemtoolError("refused", str(denied), "Work without memory here.") from None
        except (OSError, ValueError) as error:
            raise MemtoolError("no-vault", f"{error}.", "Tell the person to run `memtool status`.") from None
        index = self._index(visit.vault)
        if around and around != projects.name_of(index.store, visit.place):
            folders = dict(index.run(lambda: projects_around(index.catalog(), self.agent, visit.place)))
            if around not in folders:
                hint = f"Those around it are: {', '.join(folders)}." if folders else "Leave out `project`."
                raise MemtoolError("not-found", f"No project around this one is called {around!r}.", hint)
            visit = consent.visit(visit.vault, self.agent, os.path.join(visit.place.root, folders[around]))
        reader = Reader(self.agent, self.project, visit.share) if self.project else reader_of(index, visit)
        return VisitedVault(index, visit, reader)


class VisitedVault(Vault):
    def __init__(self, index: Index, visit: Visit, reader: Reader) -> None:
        self._index, self._store, self._given_reader = index, index.store, reader
        self.visit, self.reader = visit, self._reader
        self.store = index.store
        """For this machine's own records: budgets and the channel."""

    def wake(self, *, folder: Folder | None = None, cap: int | None = None, with_manifest: bool = True) -> Briefing:
        waking = Waking(self.visit.place.branch, capture=self.visit.capture, cap=cap, with_manifest=with_manifest)
        return brief(self._index, self.visit, waking)

    @property
    def own_project(self) -> str:
        """The `project` of what the agent saves, unless it saves for all.

        A host with hooks works in folders, so its session outside any project is a place of its own, as its log is.
        """
        works_in_folders = self.visit.agent in HOSTS and bool(HOSTS[self.visit.agent].events)
        return self.reader.project or (NO_PROJECT if works_in_folders else "")

    def private_words(self) -> PrivateWords:
        """The words that this session's prompts have had in private spans."""
        if not spool.has_private_words(self.visit.state):
            return PrivateWords()
        return spool.private_words_of_caller(self.visit, self._index.run(self._session_key))

    def question_on(self, refs: Sequence[str], is_for_all: bool) -> Question | None:
        """What the host's dialog would ask the person, if the ref names a lesson."""
        from memtool.review import binding

        return self._index.run(lambda: binding.question_on(self._inbox, self._reader, refs, is_for_all))

    def bind(self, question: Question) -> Receipt:
        """Put a lesson into the charter. Only for the person's own yes, from their host and not from its model."""
        from memtool.review import binding

        return self._index.run(lambda: binding.accept(self._inbox, question))

    def batch_to_read(self) -> str:
        """The task of reading, with the newest text that no model has read."""
        from memtool.readings import by_agent

        return self._index.run(lambda: by_agent.next_batch(self._index, self._reader))

    def take_reading(self, batch: str, reply: str) -> str:
        """Check and keep what the agent has found in a batch. Gives what came of it, and the next batch."""
        from memtool.readings import by_agent

        return self._index.run(lambda: by_agent.take_reply(self._index, self._reader, batch, reply))

    def flush(self) -> None:
        self._index.run(lambda: capture.flush(self._index))

    def run_here(self, name: str, input: Mapping[str, Any]) -> Ran:
        """Run a script. It may use the project's files, and none where there is no project."""
        place = self.visit.place
        return self.run([name], input, folder=place.root if place.name else None)

    # For an agent that knows memories as files with names of its own choosing.

    def files(self) -> list[Entry]:
        return self._index.run(lambda: self._index.catalog().visible(self._reader, MEMORY_KINDS))

    def is_free(self, path: str) -> bool:
        return self._index.run(lambda: named_files.is_free(self._store, path))

    def create(self, path: str, text: str) -> Remembered:
        return self._index.run(lambda: named_files.create(self._index, self._reader, path, text, _THIS_PROCESS))

    def move(self, paths: Mapping[str, str], summary: str) -> Receipt:
        return self._index.run(lambda: named_files.move(self._index, self._reader, paths, summary))

    # What `Vault` leaves to its caller.

    def _at(self, folder: Folder | None) -> tuple[Index, Place]:
        return self._index, self.visit.place

    def _log(self) -> Entry | None:
        return handoffs.own_log(self._index.catalog(), self._reader, self._reader.project)

    def _growing_log(self) -> Entry | None:
        """The session's log, unless capture is off and it lacks the latest turns."""
        return self._log() if self.visit.capture == "on" else None

    def _session_key(self) -> str:
        """The key of the session's log. Without a log to go by, a session lasts as long as its server."""
        log = self._log()
        return key_in(log.path) if log else _THIS_PROCESS

    def _before_saving_for(self, project: str) -> None:
        if project != NO_PROJECT and not projects.is_registered(self._store, self.visit.place):
            with transaction(self._store) as current:
                projects.register(current, self.visit.place, self.visit.agent, project)

    def _occasion(self, context: str) -> Occasion:
        """The prompt that is being worked on. It is not known where capture is off."""
        if log := self._growing_log():
            prompts = [turn for turn in logs.turns(self._store.read(log.path)) if turn.who in (PERSON, PROGRAM)]
            if prompts:
                return Occasion(prompts[-1].text, f"{log.path}#{prompts[-1].number}", _THIS_PROCESS)
        return Occasion(server=_THIS_PROCESS)

    def _session_runs(self) -> Sequence[Run]:
        log = self._growing_log()
        return runs_in(capture.turns_so_far(self._store, key_in(log.path)), log.path, log.project) if log else ()

    def _last_tool(self) -> str | None:
        log = self._growing_log()
        turns = capture.turns_so_far(self._store, key_in(log.path)) if log else []
        named = (executors_in(turn.text) for turn in reversed(turns[-20:]) if turn.who == logs.TOOL)
        return next((names[-1] for names in named if names), None)
