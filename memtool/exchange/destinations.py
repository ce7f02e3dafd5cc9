"""Where an imported record goes, and whether it may come in at all."""

import hashlib
import math
import os
import re
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from memtool.erase import tombstones
from memtool.exchange.folders import encoded, lies_in
from memtool.history import log
from memtool.machine.files import is_markdown
from memtool.sessions import consent, projects, spool
from memtool.sessions.place import Place, place_of
from memtool.store.documents import parsed
from memtool.store.store import Store
from memtool.text.encoding import readable
from memtool.text.language import fold
from memtool.text.names import slug, unportable

_WORKTREES = (
    # Hosts that keep them in a folder of their own, under the repository's name.
    r"(?P<above>.*)/\.codex/worktrees/[^/]+(?P<name>/[^/]+)",
    r"(?P<above>.*)/(?:\.cursor/worktrees|\.claude-worktrees|conductor/workspaces)(?P<name>/[^/]+)/",
    # Inside the repository, and beside it.
    r"(?P<above>.*?)(?P<name>/[^/.][^/]*)(?:/\.\w+)?/[._]?worktrees?/",
    r"(?P<above>.*?)(?P<name>/[^/.][^/]*?)[._-]worktrees?/",
)


class Excluded(Exception):
    """The argument says why."""


class Placing:
    def __init__(self, store: Store, dry_run: bool) -> None:
        self.store, self.dry_run = store, dry_run
        self._choices = consent.choices(str(store.state))
        self._projects: dict[str, str | Excluded] = {}
        self._places: dict[str, Place] = {}
        self._names: dict[str, set[str]] = {}

    def project(self, folder: str) -> str:
        """Raises Excluded for one whose sessions the person keeps out of this vault."""
        if folder and folder not in self._projects:
            self._projects[folder] = self._judge(folder)
        if isinstance(found := self._projects.get(folder, ""), Excluded):
            raise Excluded(*found.args)
        return found

    def project_of_digest(self, digest: str) -> str:
        """For a folder that is known only by its hash. A project of its own keeps it from other projects' agents."""
        chosen = [each["folder"] for each in self._choices["projects"]]
        for folder in (*chosen, *self._projects, os.getcwd()):
            if hashlib.sha256(folder.encode(errors="replace")).hexdigest() == digest:
                return self.project(folder)
        if not self._choices["unlisted"] or any(self._kept_out(each, False) for each in self._choices["projects"]):
            raise Excluded("it does not name its project, which may be one that you keep out")
        return f"unnamed-{slug(digest)[:8]}"

    def _judge(self, folder: str) -> str | Excluded:
        store, is_here = self.store, os.path.isabs(folder) and os.path.isdir(folder)
        if not is_here and (main := main_checkout(folder)):
            # A choice for the worktree's own folder still keeps it out.
            return self._kept_out(self._choice_above(folder), is_needed=False) or self._judge(main)
        place = place_of(folder, str(store.root), str(store.state)) if is_here else Place(folder)
        self._places[folder] = place
        choice = consent.choice_for(self._choices, place) if is_here else self._choice_above(folder)
        if excluded := self._kept_out(choice, is_needed=not self._choices["unlisted"]):
            return excluded
        if not is_here:
            return slug(re.split(r"[/\\]", folder.rstrip("/\\"))[-1], "project")
        name = projects.name_of(store, place) or ""
        if name and not self.dry_run:
            projects.reserve(store, place, name)
        return name

    def _choice_above(self, folder: str) -> dict[str, Any] | None:
        """Of a folder that is gone only the path is known, and perhaps only as Claude Code spells it."""
        above = [each for each in self._choices["projects"] if lies_in(encoded(folder), each["folder"])]
        return max(above, key=lambda each: len(each["folder"]), default=None)

    def _kept_out(self, choice: dict[str, Any] | None, is_needed: bool) -> Excluded | None:
        if choice and choice["vault"] not in ("this", str(self.store.root)):
            return Excluded("its project uses another vault" if choice["vault"] else "its project keeps no memory")
        return Excluded("its project is not one of those that you capture") if is_needed and not choice else None

    def was_chosen_anew(self, times: list[datetime]) -> bool:
        """Whether the person changed what is logged between the first and the last of these."""
        moments = [time.timestamp() for time in times]
        changes = self._choices.get("changed", ())
        return any(min(moments, default=0) <= change <= max(moments, default=math.inf) + 1 for change in changes)

    def hooks_key(self, folder: str, session: str) -> str:
        """The key under which hooks would have logged a session."""
        return spool.session_key(session, self._places.get(folder) or self._places.get(main_checkout(folder), Place()))

    @cached_property
    def _tombstones(self) -> list[tombstones.Tombstone]:
        return list(tombstones.held_by(self.store.git, "HEAD").values())

    @cached_property
    def _forgotten(self) -> set[str]:
        """Whatever was removed, other than by taking an import back: by its id, or without one by its path."""
        removals = log.entries(self.store, "--diff-filter=D", "--", ".")
        gone = [
            (each.commit, path)
            for each in removals
            if each.operation not in ("undo", "rollback") and not each.undone
            for path in each.paths
            if is_markdown(path) and not path.startswith("proposals/") and "\n" not in path
        ]
        contents = self.store.git.blobs([f"{commit}^:{path}" for commit, path in gone])
        documents = (parsed(path, data or b"") for (_, path), data in zip(gone, contents, strict=True))
        return {each.ref for each in documents if each}

    def require_welcome(self, path: str, own_id: str = "") -> None:
        if any(own_id in tombstone.ids for tombstone in self._tombstones):
            raise Excluded("you have erased it")
        if any(tombstone.names(path) for tombstone in self._tombstones):
            raise Excluded("you have erased a file of that name")
        if not self._forgotten.isdisjoint([path, own_id]):
            raise Excluded("you have forgotten it")

    def free(self, path: str, tag: str) -> str:
        """A name that no file has, on any system."""
        place = PurePosixPath(path)
        if (folder := fold(str(place.parent))) not in self._names:
            there = self.store.place(path).parent
            self._names[folder] = set(map(fold, os.listdir(there))) if there.is_dir() else set()
        place = place.with_stem(f"{place.stem}-{tag}") if fold(place.name) in self._names[folder] else place
        self._names[folder].add(fold(place.name))
        return str(place)


def main_checkout(folder: str) -> str:
    """For a worktree that is gone: its repository, as far as the path tells. Empty for any other folder."""
    found = next(filter(None, (re.match(each, folder.replace("\\", "/")) for each in _WORKTREES)), None)
    return found["above"] + found["name"] if found else ""


def portable(path: str) -> str:
    """A path from elsewhere, as one that stays in the vault, is read, and exists on every system."""
    *folders, name = [part for part in re.split(r"[/\\]", path) if part] or ["note"]

    def safe(part: str) -> str:
        is_bad = unportable(part) or part.startswith((".", "@")) or part == "node_modules" or readable(part) != part
        return slug(readable(part).replace("_", "")) if is_bad or len(part.encode()) > 200 else part

    return "/".join([*map(safe, folders), safe(re.sub(r"(?i)\.(?:md|markdown)$", "", name) or "note") + ".md"])
