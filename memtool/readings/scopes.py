"""Who may read a source, as a reading records it, and whether fewer may now."""

from memtool.readings.file import GENERAL, PRIVATE
from memtool.search.entry import Entry
from memtool.store.reader import NO_PROJECT
from memtool.store.settings import Settings


def scope_name(source: Entry, settings: Settings) -> str:
    """`PRIVATE`, `GENERAL`, a project, or `NO_PROJECT` for what was said outside any."""
    scope = source.scope(settings)
    if scope.private or scope.ignored:
        return PRIVATE
    return scope.project.casefold() or (NO_PROJECT if scope.is_log else GENERAL)


def is_narrower(now: str, recorded: str) -> bool:
    """Whether some agent that could read a source in the recorded scope no longer can. No record means general."""
    if now == GENERAL or recorded == PRIVATE:
        return False
    return not set((recorded or GENERAL).split(", ")) <= set(now.split(", "))
