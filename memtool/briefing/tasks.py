"""What a session's prompts have been near to. A file brings up a conclusion only where that fits the work in hand."""

from collections.abc import Iterable
from contextlib import suppress

from memtool.machine.state import read_disposable, write_json
from memtool.store.store import Store
from memtool.text.encoding import version_of


class Tasks:
    """Matters are kept by a digest, so that nothing here needs erasing."""

    def __init__(self, store: Store, key: str) -> None:
        self._file = store.state / "sessions" / f"{key}.tasks"
        record = read_disposable(self._file)
        self.has_begun = bool(record)
        self._near, self._is_narrowed = set(str(record.get("near", "")).split()), record.get("narrowed") is True

    def add(self, matters: Iterable[str] | None) -> None:
        """`None` for a prompt that could rule nothing out."""
        self._near |= {version_of(key.encode()) for key in matters or ()}
        self._is_narrowed |= matters is not None
        with suppress(OSError):
            write_json(self._file, {"near": " ".join(sorted(self._near)), "narrowed": self._is_narrowed}, durable=False)

    def allow(self, matter: str) -> bool:
        return not self._is_narrowed or version_of(matter.encode()) in self._near
