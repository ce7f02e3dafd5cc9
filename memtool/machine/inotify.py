"""Linux's file events, read on demand.

The kernel queues an event before the write that caused it returns, and says when its queue overflowed.
So an empty queue proves that nothing changed, which no watcher with a thread of its own can say at once.
"""

import ctypes
import os
import struct
import weakref

_WRITES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200  # modify, attrib, close-write, moves, create, delete
_SELF_GONE = 0x400 | 0x800
_LOST_TRACK = _SELF_GONE | 0x2000 | 0x4000 | 0x8000 | 0x40000000  # unmount, overflow, ignored, is a folder
_EVENT = struct.Struct("iIII")
# Edits from another machine raise no event, so only file systems known to be local are trusted:
# ext, XFS, Btrfs, F2FS, ZFS, bcachefs, tmpfs, overlayfs.
_LOCAL = (0xEF53, 0x58465342, 0x9123683E, 0xF2F52010, 0x2FC12FC1, 0xCA451A4E, 0x01021994, 0x794C7630)


class Events:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None)
        self._handle: int = self._libc.inotify_init1(0o4000 | 0o2000000)  # non-blocking, close on exec
        self._process = os.getpid()
        self._folders: dict[int, tuple[str, str]] = {}
        self.complete = self._handle >= 0
        if self.complete:
            weakref.finalize(self, os.close, self._handle)

    def watch(self, folder: str, prefix: str) -> None:
        if not self.complete:
            return
        name = os.fsencode(folder)
        about = (ctypes.c_long * 32)()
        is_local = self._libc.statfs(name, about) == 0 and about[0] & 0xFFFFFFFF in _LOCAL
        number = self._libc.inotify_add_watch(self._handle, name, _WRITES | _SELF_GONE) if is_local else -1
        self.complete = number >= 0 and number not in self._folders
        self._folders[number] = folder, prefix

    def take(self) -> dict[str, str] | None:
        """The paths touched since the last call, with their places. `None` when only a scan can tell."""
        # A forked child shares the queue, and must not empty it for its parent.
        if not self.complete or os.getpid() != self._process:
            return None
        touched: dict[str, str] = {}
        while True:
            try:
                data, at = os.read(self._handle, 1 << 16), 0
            except BlockingIOError:
                return touched
            while at < len(data):
                number, mask, _, size = _EVENT.unpack_from(data, at)
                at += _EVENT.size + size
                name = os.fsdecode(data[at - size : at].rstrip(b"\0"))
                if name.startswith("."):
                    continue
                if mask & _LOST_TRACK or number not in self._folders:
                    return None
                folder, prefix = self._folders[number]
                touched[prefix + name] = os.path.join(folder, name)
