"""A host's pipes, read and written in the event loop. The SDK would wake a thread three times for each call."""

import os
import stat
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any

import anyio


class _Outgoing:
    def __init__(self, handle: int) -> None:
        self._handle = handle

    async def write(self, text: str) -> None:
        left = memoryview(text.encode())
        while left:
            try:
                left = left[os.write(self._handle, left) :]
            except BlockingIOError:
                await anyio.wait_writable(self._handle)

    async def flush(self) -> None:
        """Nothing is held back."""


async def _lines(handle: int) -> AsyncIterator[str]:
    begun: list[bytes] = []
    while True:
        await anyio.wait_readable(handle)
        try:
            data = os.read(handle, 1 << 16)
        except BlockingIOError:
            continue
        if not data:
            break
        *ends, rest = data.split(b"\n")
        for end in ends:
            yield b"".join([*begun, end]).decode(errors="replace")
            begun.clear()
        begun.append(rest)
    if any(begun):
        yield b"".join(begun).decode(errors="replace")


def _is_pipe(handle: int) -> bool:
    return stat.S_IFMT(os.fstat(handle).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK)


@contextmanager
def streams() -> Iterator[tuple[Any, Any]]:
    """For the SDK's `stdio_server`. `None` leaves Windows, files and terminals to it."""
    if sys.platform == "win32" or not (_is_pipe(0) and _is_pipe(1)):
        yield None, None
        return
    incoming, outgoing, was_blocking = os.dup(0), os.dup(1), os.get_blocking(1)
    # A child process must neither take a request nor write into an answer.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    os.set_blocking(outgoing, False)
    try:
        yield _lines(incoming), _Outgoing(outgoing)
    finally:
        os.set_blocking(outgoing, was_blocking)
        for own, standard in ((incoming, 0), (outgoing, 1)):
            os.dup2(own, standard)
            os.close(own)
