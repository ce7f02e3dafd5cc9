"""Importing, exporting, sharing and viewing."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from memtool.vault.front import Folder, several
from memtool.vault.sessions import SessionMethods

if TYPE_CHECKING:
    from memtool.exchange import imports
    from memtool.exchange.export import Exported
    from memtool.exchange.share import Shared
    from memtool.status import Status
    from memtool.view import page


class ExchangeMethods(SessionMethods):
    def import_from(self, path: Folder, *, dry_run: bool = False) -> imports.Imported:
        """Take in another tool's memory: a file, a folder or a zip. One `undo` takes it back."""
        from memtool.exchange import imports

        return self._for_person("import", lambda: imports.import_from(self._inbox, Path(path), dry_run))

    def export(self, path: Folder | None = None, *, format: str | None = None, private: bool = False) -> Exported:
        """Write the memories as `jsonl` or `okf`. Without a path, the result holds them."""
        from memtool.exchange import export

        place = None if path is None else Path(path)
        index, reader = self._index, self._reader
        return self._for_person("export", lambda: export.export(index.catalog(), reader, place, format, private))

    def share(
        self,
        folder: Folder,
        *,
        add: Sequence[str] = (),
        drop: Sequence[str] = (),
        read: bool | None = None,
        enforce: str | None = None,
    ) -> Shared:
        """What a project can share through its repository, and what others have. The ids are those of an earlier call.

        `add` and `drop` change its file, `read` gives agents the others' points, and `enforce` accepts their checks.
        """
        from memtool import capture
        from memtool.exchange import share

        self._require_person("share")
        index, place = self._at(folder)
        index.run(lambda: capture.flush(index, everything=True))
        return index.run(lambda: share.share(index, place, several(add), several(drop), read, enforce))

    def view(self, path: Folder | None = None, *, status: Status | None = None) -> page.Viewed:
        """Write the vault as one HTML page, by default under `.git/memtool/`. It shows `status`, if one is given."""
        from memtool.view import page

        place = None if path is None else Path(path)
        return self._for_person("view the vault", lambda: page.view(self._inbox, status, place))
