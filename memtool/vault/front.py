"""What the parts of `Vault` share."""

import datetime
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from memtool.errors import MemtoolError
from memtool.progress import Progress
from memtool.sessions import spooled
from memtool.store.reader import Reader
from memtool.text.dates import Clock, given_date, system_clock
from memtool.text.names import new_id

if TYPE_CHECKING:
    from memtool.inbox.inbox import Inbox

_T = TypeVar("_T")
Folder: TypeAlias = str | os.PathLike[str]
Day: TypeAlias = datetime.date | str | None


class Front:
    def __init__(
        self,
        path: Folder,
        *,
        reader: Reader | None = None,
        clock: Clock = system_clock,
        progress: Progress | None = None,
    ) -> None:
        self._index = spooled.open_index(Path(path), partial(_time_by, clock), progress)
        self._store = self._index.store
        self._given_reader = reader or Reader()
        self._session = new_id()
        self._store.require_settings(strictly=False)

    @property
    def _reader(self) -> Reader:
        """The reader, with its project's present name. That may change while a program holds the vault open."""
        given = self._given_reader
        return replace(given, project=self._store.present_name(given.project)) if given.project else given

    @property
    def _inbox(self) -> "Inbox":
        from memtool.features import inbox_of

        return inbox_of(self._index)

    def _date(self, value: Day, name: str) -> datetime.date | None:
        return None if value is None else given_date(value, name, self._store.today())

    def _require_person(self, act: str) -> None:
        if self._reader.agent:
            raise MemtoolError("refused", f"Only the person can {act}.", "Ask them to.")

    def _for_person(self, act: str, work: Callable[[], _T], needs_settings: bool = True) -> _T:
        """Do work that an agent is refused. `act` completes "Only the person can"."""
        self._require_person(act)
        return self._index.run(work, needs_settings)

    def _after_flushing(self, act: str, work: Callable[[], _T]) -> _T:
        """As `_for_person`, for work on uses or the register's events, which may still be in the spool."""
        from memtool import capture

        def run() -> _T:
            capture.flush(self._index, everything=True)
            return work()

        return self._for_person(act, run)


def _time_by(clock: Clock) -> datetime.datetime:
    """What a caller's clock says, with a time zone. A stored time without one could be compared with no other."""
    now: object = clock()
    if not isinstance(now, datetime.datetime):
        raise MemtoolError("usage", f"The clock gave {now!r}, which is no datetime.", "Pass one like `datetime.now`.")
    return now if now.tzinfo else now.astimezone()


def several(values: Sequence[str]) -> tuple[str, ...]:
    """The values as a tuple. One string is one value, not its letters."""
    return (values,) if isinstance(values, str) else tuple(values)
