"""Several machines."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from memtool.store.dates import Clock, system_clock
from memtool.vault.front import Folder, Front

if TYPE_CHECKING:
    from memtool.sync import cloning, standing, syncing


class Syncing(Front):
    @classmethod
    def clone(cls, url: Folder, path: Folder, *, clock: Clock = system_clock) -> cloning.Cloned:
        """Set up a vault from its remote, in a new or empty folder."""
        from memtool.sync import cloning

        return cloning.clone(str(url), Path(path), clock)

    def sync(self, remote: Folder | None = None, *, join: bool = False, publish_erase: bool = False) -> syncing.Synced:
        """Commit, fetch, merge and push. Naming a `remote` is the consent to send memories there."""
        from memtool.features import REVIEW
        from memtool.sync import syncing

        given = None if remote is None else str(remote)
        return self._for_person("sync", lambda: syncing.sync(self._index, REVIEW.kinds, given, join, publish_erase))

    def status(self) -> standing.Status:
        from memtool.sync import standing

        return self._for_person("see the status", lambda: standing.status(self._index))
