"""Several machines."""

from dataclasses import dataclass
from pathlib import Path

from memtool.features import REVIEW
from memtool.presence import status
from memtool.store.dates import Clock, system_clock
from memtool.sync import cloning, standing, syncing
from memtool.vault.front import Folder, Front


@dataclass(frozen=True, kw_only=True)
class Status(status.Status):
    sync: standing.Standing | None
    """`None` until a remote is named on this machine."""


class Syncing(Front):
    @classmethod
    def clone(cls, url: Folder, path: Folder, *, clock: Clock = system_clock) -> cloning.Cloned:
        """Set up a vault from its remote, in a new or empty folder."""
        return cloning.clone(str(url), Path(path), clock)

    def sync(self, remote: Folder | None = None, *, join: bool = False, publish_erase: bool = False) -> syncing.Synced:
        """Commit, fetch, merge and push. Naming a `remote` is the consent to send memories there."""
        given = None if remote is None else str(remote)
        return self._for_person("sync", lambda: syncing.sync(self._index, REVIEW.kinds, given, join, publish_erase))

    def status(self) -> Status:
        return self._for_person(
            "see the status", lambda: Status(**vars(status.status(self._index)), sync=standing.standing(self._store))
        )
