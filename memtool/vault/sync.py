"""Several machines."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from memtool.text.dates import Clock, system_clock
from memtool.vault.front import Folder, Front

if TYPE_CHECKING:
    from memtool.status import Status
    from memtool.sync import run
    from memtool.sync.clone import Cloned
    from memtool.sync.first_push import Confirm


class SyncMethods(Front):
    @classmethod
    def clone(cls, url: Folder, path: Folder, *, clock: Clock = system_clock) -> Cloned:
        """Set up a vault from its remote, in a new or empty folder."""
        from memtool.sync import clone

        return clone.clone(str(url), Path(path), clock)

    def sync(
        self,
        remote: Folder | None = None,
        *,
        join: bool = False,
        publish_erase: bool = False,
        allow_public: bool = False,
        confirm: Confirm | None = None,
    ) -> run.Synced:
        """Commit, fetch, merge and push. Naming a `remote` is the consent to send memories there.

        Before the first push to it, `confirm` is shown what will go, and can say no.
        """
        from memtool.sync import run

        url = None if remote is None else str(remote)
        request = run.SyncRequest(url, join, publish_erase, allow_public, confirm or (lambda _: True))
        return self._for_person("sync", lambda: run.sync(self._inbox, request))

    def status(self) -> Status:
        from memtool import status

        return self._for_person("see the status", lambda: status.status(self._index))
