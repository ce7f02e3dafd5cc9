"""Printing. Text from notes passes through `say`, which leaves a terminal nothing to act on."""

import errno
import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable
from typing import TYPE_CHECKING, TextIO, TypeAlias, TypeVar

from memtool.progress import Task

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

T = TypeVar("T")
Piece: TypeAlias = str | tuple[str, str]
"""Text, or text with a style: `bold`, `dim` or a colour."""

_STYLES = {"plain": 0, "bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}
_NARROWEST = 20
_LONGEST_INDENTED = 1_000_000
# Escape sequences, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    return text if text.isprintable() else _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def write(text: str, stream: TextIO, flush: bool = False) -> None:
    """When the reader has had enough, as `head` does, the command still finishes and gives its own exit status."""
    try:
        stream.write(text)
        if flush:
            stream.flush()
    except OSError as error:
        # Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _takes_colour(stream: TextIO) -> bool:
    """The old console of Windows would print the escapes."""
    is_able = os.name != "nt" or any(name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM"))
    return is_able and stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styles(*names: str) -> list[str]:
    """Their escapes, for output that is too long to go through `say` line by line."""
    bar.stop()
    return [f"\x1b[{_STYLES[name]}m" if _takes_colour(sys.stdout) else "" for name in names]


def say(*pieces: Piece, error: bool = False) -> None:
    bar.stop()
    stream = sys.stderr if error else sys.stdout
    coloured, line = _takes_colour(stream), ""
    for piece in pieces:
        text, style = (piece, "") if isinstance(piece, str) else piece
        line += f"\x1b[{_STYLES[style]}m{harmless(text)}\x1b[0m" if coloured and style else harmless(text)
    write(line + "\n", stream)


def _wrapped(text: str, width: int) -> list[str]:
    """Between words, so that a path or a flag can still be copied. A pipe gets whole lines."""
    if not sys.stdout.isatty():
        return [text]
    return textwrap.wrap(text, max(width, _NARROWEST), break_long_words=not text.isascii(), break_on_hyphens=False)


def say_indented(text: str, margin: str = "   ") -> None:
    for line in text.split("\n"):
        for part in _wrapped(line, shutil.get_terminal_size().columns - len(margin)):
            say(margin + part)


def say_beside(label: list[tuple[str, str]], text: str, style: str = "") -> None:
    """Text that wraps beside its label, or below it where that leaves no room."""
    width, margin = shutil.get_terminal_size().columns, sum(len(part) for part, _ in label)
    if sys.stdout.isatty() and width - margin < min(len(text), _NARROWEST):
        say(*label)
        label, margin = [("  ", "")], 2
    for n, part in enumerate(_wrapped(text, width - margin) or [""]):
        say(*([" " * margin] if n else label), (part, style))


def diff_style(line: str) -> str:
    return "bold" if line.startswith(("--- ", "+++ ")) else {"+": "green", "-": "red"}.get(line[:1], "dim")


def say_error(message: str, hint: str) -> None:
    say(("Error: ", "red"), message, error=True)
    if hint:
        say(("Hint: ", "cyan"), hint, error=True)


def say_json(data: object) -> None:
    """Indented, unless it is long: Python indents ten times slower than it writes."""
    from memtool.text.data import outer_data

    bar.stop()
    text = json.dumps(data, ensure_ascii=False, default=outer_data)
    text = json.dumps(json.loads(text), ensure_ascii=False, indent=2) if len(text) < _LONGEST_INDENTED else text
    write(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n", sys.stdout)


def report(result: T, as_json: bool, render: Callable[[T], None]) -> None:
    """One JSON object, or words followed by whatever is missing from them."""
    if as_json:
        say_json(result)
        return
    render(result)
    for line in getattr(result, "missing", ()):
        say_beside([("Note: ", "yellow")], line)


def tell(result: object, as_json: bool, *pieces: Piece) -> None:
    """`report`, for a result whose words are at hand."""
    report(result, as_json, lambda _: say(*pieces))


class Bar:
    """A progress bar on a terminal; elsewhere one line for each kind of work."""

    def __init__(self) -> None:
        self._progress: Progress | None = None
        self._tasks: dict[str, TaskID | None] = {}

    def __call__(self, what: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            if what not in self._tasks and what is Task.DOWNLOAD:
                sys.stderr.write(f"{what} (once)...\n")
            self._tasks[what] = None
            return
        if self._progress is None:
            from rich.console import Console
            from rich.progress import Progress

            self._progress = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._progress.start()
        task = self._tasks.get(what)
        if task is None:
            task = self._tasks[what] = self._progress.add_task(what)
        self._progress.update(task, completed=done, total=total)

    def stop(self) -> None:
        if self._progress:
            self._progress.stop()
            self._progress, self._tasks = None, {}


bar = Bar()
