"""Reading single keys from a terminal.

`typer.getchar` will not do: it throws away keys that were typed ahead, takes several for one, and sees no resize.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

STOP = ("\x03", "\x04", "")
"""Ctrl-C, Ctrl-D, and a terminal that has gone."""


@contextmanager
def terminal(*, single_keys: bool) -> Iterator[None]:
    """Have the terminal give single keys, or whole lines.

    With single keys Ctrl-C arrives as one, so it is seen between two decisions and never within a commit.
    """
    if sys.platform == "win32":
        yield
        return
    import termios
    import tty

    before, mode = termios.tcgetattr(0), termios.tcgetattr(0)
    by_line = termios.ICANON | termios.ECHO | termios.ISIG
    if single_keys:
        mode[tty.LFLAG] &= ~by_line
        mode[tty.CC][termios.VMIN], mode[tty.CC][termios.VTIME] = 1, 0
    else:
        mode[tty.LFLAG] |= by_line
    termios.tcsetattr(0, termios.TCSANOW, mode)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSANOW, before)


def read_key(or_resize: bool = False) -> str:
    """The next key. An arrow key is one key: the `A` that ends it must not accept anything."""
    if sys.platform == "win32":
        import msvcrt

        key = msvcrt.getwch()
        return "\x1b" + msvcrt.getwch() if key in "\x00\xe0" else key
    import select

    try:
        size = os.get_terminal_size(0)
        while not select.select([0], [], [], 0.2)[0]:
            if or_resize and os.get_terminal_size(0) != size:
                return "resized"
        typed = os.read(0, 1)
        while typed[:1] == b"\x1b" and select.select([0], [], [], 0.05)[0] and (more := os.read(0, 1)):
            typed += more
            if len(typed) > 2 and (more.isalpha() or more == b"~"):
                break
    except OSError:
        return ""
    return typed.decode("latin-1")
