"""Linux's file events, read on demand.

The kernel queues an event before the write that caused it returns, and says when its queue overflowed.
So an empty queue proves that nothing changed, which no watcher with a thread of its own can say at once.
"""

import os

from inotify_simple import INotify, flags

_SELF_GONE = flags.DELETE_SELF | flags.MOVE_SELF
_WRITES = (
    flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE | flags.MOVED_FROM | flags.MOVED_TO | flags.CREATE | flags.DELETE
)
_LOST_TRACK = _SELF_GONE | flags.UNMOUNT | flags.Q_OVERFLOW | flags.IGNORED | flags.ISDIR
_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "bcachefs", "tmpfs", "overlay"}
"""Edits from another machine raise no event, so only these file systems are trusted."""


def _file_systems() -> dict[str, str]:
    """The type of each file system, by the folder where it is mounted."""
    with open("/proc/self/mounts", encoding="utf-8", errors="surrogateescape") as mounts:
        return {folder.replace("\\040", " "): kind for _, folder, kind, *_ in map(str.split, mounts)}


class Events:
    def __init__(self) -> None:
        self._process = os.getpid()
        self._folders: dict[int, tuple[str, str]] = {}
        self.complete = True
        """Whether every folder is watched. The system may refuse, as when it has too many watchers."""
        try:
            self._queue, self._mounted = INotify(nonblocking=True), _file_systems()
        except OSError:
            self.complete = False

    def __del__(self) -> None:
        if queue := getattr(self, "_queue", None):
            queue.close()

    def _is_local(self, folder: str) -> bool:
        while folder not in self._mounted and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        return self._mounted.get(folder) in _LOCAL

    def watch(self, folder: str, prefix: str) -> None:
        if not self.complete:
            return
        try:
            number = self._queue.add_watch(folder, _WRITES | _SELF_GONE)
        except OSError:
            self.complete = False
            return
        self.complete = number not in self._folders and self._is_local(os.path.realpath(folder))
        self._folders[number] = folder, prefix

    def take(self) -> dict[str, str] | None:
        """The paths touched since the last call, with their places. `None` when only a scan can tell."""
        # A forked child shares the queue, and must not empty it for its parent.
        if not self.complete or os.getpid() != self._process:
            return None
        touched: dict[str, str] = {}
        while events := self._queue.read(timeout=0):
            for event in events:
                if event.name.startswith("."):
                    continue
                if event.mask & _LOST_TRACK or event.wd not in self._folders:
                    return None
                folder, prefix = self._folders[event.wd]
                touched[prefix + event.name] = os.path.join(folder, event.name)
        return touched
