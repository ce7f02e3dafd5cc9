"""Sessions, the library, and the register."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from memtool.errors import require_positive
from memtool.search.index import Index
from memtool.sessions import projects
from memtool.sessions.place import Place
from memtool.vault.front import Folder, Front

if TYPE_CHECKING:
    from memtool import library as shelf
    from memtool.briefing import manifest as manifests
    from memtool.briefing import wake as waking
    from memtool.register import claims, events, report
    from memtool.register.performing import Interrupted
    from memtool.sessions import channel, handoffs, listing, trying
    from memtool.store import transaction


class SessionMethods(Front):
    def wake(self, *, folder: Folder | None = None, cap: int | None = None) -> waking.Briefing:
        """The briefing for an agent, which never holds what is private. `folder` gives project and branch."""
        from memtool.briefing import visit

        return visit.briefing_for(self._index, self._reader, self._place(folder), cap)

    def try_call(
        self, *, command: str = "", edit: str = "", read: str = "", tool: str = "", folder: Folder | None = None
    ) -> trying.Tried:
        """Whether a check would stop this in `folder`, by default the working one. Nothing is run or counted."""
        from memtool.sessions import trying

        self._require_person("try the checks")
        place = self._place(Path.cwd() if folder is None else folder)
        return trying.try_call(self._at(place.folder)[0].store, place, command, edit, read, tool)

    def handoff(self, text: str, *, folder: Folder | None = None) -> handoffs.HandedOff:
        """Leave a text for the next session on the branch of `folder`, in the vault that the folder uses."""
        from memtool.sessions import handoffs

        index, place = self._at(folder)
        return index.run(lambda: handoffs.hand_off(index, self._reader, place, text))

    def _place(self, folder: Folder | None) -> Place:
        return Place() if folder is None else projects.at(self._store, Path(folder))

    def _at(self, folder: Folder | None) -> tuple[Index, Place]:
        """The index of the vault that a folder uses, and the folder's place."""
        from memtool.briefing import visit

        place = self._place(folder)
        return visit.routed(self._index, self._reader, place)[0], place

    def manifest(
        self, *, kind: str | None = None, limit: int = 100, offset: int = 0, due: bool = False
    ) -> manifests.Manifest:
        """What exists, with titles and costs in tokens."""
        from memtool.briefing import manifest as manifests

        require_positive(limit)
        return self._index.run(
            lambda: manifests.manifest(self._index.catalog(), self._reader, kind, limit, offset, due)
        )

    def sessions(self, *, limit: int = 20, about: str = "") -> listing.Sessions:
        """The logged sessions, the newest first; with `about`, those whose subject or branch has these words."""
        from memtool.sessions import listing

        require_positive(limit)
        return self._index.run(lambda: listing.sessions(self._index.catalog(), self._reader, limit, about))

    def library(self) -> shelf.Library:
        from memtool import library as shelf

        return self._index.run(lambda: shelf.library(self._index.catalog(), self._reader))

    def library_add(
        self, text: str, *, title: str, from_: str = "", allow_secret: bool = False, original: Folder | None = None
    ) -> shelf.Shelved:
        """Add a long text. `original` is the file that it was read from: if that is private, so is the copy."""
        from memtool import library as shelf

        place = None if original is None else Path(original)
        return self._for_person(
            "add to the library", lambda: shelf.add(self._index, self._reader, text, title, from_, allow_secret, place)
        )

    def library_read(self, ref: str, *, passage: int | None = None) -> shelf.LibraryPassage:
        """The reader's next passage, or the one named. The place is kept."""
        from memtool import library as shelf

        return self._index.run(lambda: shelf.read(self._index, self._reader, ref, passage))

    def say(self, text: str | None = None, *, wait: float = 0) -> channel.Said:
        """Write to the channel's agent and wait up to `wait` seconds for it. Without text: the conversation."""
        from memtool.sessions import channel

        self._require_person("write as a listener")
        return channel.say(self._store, text, wait)

    def correct(self, text: str, *, mode: str | None = None, project: str | None = None) -> events.Filed:
        """File the person's correction, word for word: under `mode`, else a matching mode, else a new one."""
        from memtool.register import events, modes

        def run() -> events.Filed:
            words, facts = events.own_words(text, "correction"), {"project": (project or "").strip()}
            return events.file_event(self._index, modes.CORRECTION, words, facts, mode)

        return self._for_person("add to the register", run)

    def performing(self, note: str | None = None) -> Interrupted:
        """Mark that the running session's agent is performing, and have it told so."""
        from memtool.register import performing

        return self._for_person("add to the register", lambda: performing.performing(self._index, note))

    def register(self) -> report.Register:
        from memtool import capture
        from memtool.register import report

        index = self._index
        return self._for_person("read the whole register", lambda: report.register(index, capture.unfiled(index)))

    def refile(self, event: str, mode: str) -> events.Filed:
        """Move a correction to the mode of that id, path or title. A new title makes a new mode."""
        from memtool.register import events

        return self._after_flushing("change the register", lambda: events.refile(self._index, event, mode))

    def widen(self, event: str) -> events.Filed:
        """Let a correction of one project, or of sessions outside any, reach the agents of every project."""
        from memtool.register import events

        return self._after_flushing("change the register", lambda: events.widen(self._index, event))

    def withdraw(self, event: str, *, reason: str = "") -> transaction.Receipt:
        from memtool.register import events

        return self._after_flushing("change the register", lambda: events.withdraw(self._index, event, reason))

    def claims(self, text: str) -> claims.Claims:
        """The concrete claims that carry no marker, or that the logs and memories do not bear out."""
        from memtool.register import claims

        return self._index.run(lambda: claims.claims(self._index.catalog(), self._reader, text))
