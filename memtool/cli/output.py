"""Printing. Text from notes passes through `say`, which leaves a terminal nothing to act on."""

import errno
import json
import os
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO, TypeAlias, TypeVar

from memtool.cli.global_options import global_options, with_vault_named
from memtool.progress import Task

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

T = TypeVar("T")
Piece: TypeAlias = str | tuple[str, str]
"""Text, or text with one of rich's styles, such as `bold` or `red`."""

_NARROWEST = 20
_LONGEST_INDENTED = 1_000_000
# Escape sequences, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """The text with each control character spelt out."""
    return text if text.isprintable() else _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)


def write(text: str, stream: TextIO, flush: bool = False) -> None:
    """Write as it is. When the reader has had enough, as `head` does, the command still finishes."""
    try:
        stream.write(text)
        if flush:
            stream.flush()
    except OSError as error:
        # Windows calls a closed pipe an invalid argument.
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@cache
def _console(error: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=error)


def say(*pieces: Piece, error: bool = False) -> None:
    """Print the pieces and a line end. Only a terminal gets their styles, and only that loads rich."""
    bar.stop()
    stream = sys.stderr if error else sys.stdout
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in (*pieces, "\n")]
    if not stream.isatty() or os.environ.get("NO_COLOR"):
        write("".join(harmless(text) for text, _ in styled), stream)
        return
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = (Segment(harmless(text), Style.parse(style)) for text, style in styled)
    _console(error).print(Segments(segments), crop=False)


def advise(*pieces: Piece, error: bool = False) -> None:
    """As `say`, for words of our own that suggest a command."""
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    say(*((with_vault_named(text), style) for text, style in styled), error=error)


def _wrapped(text: str, width: int) -> list[str]:
    """Lines that break between words, so that a path or a flag can still be copied. A pipe gets whole lines."""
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
    first, *rest = _wrapped(text, width - margin) or [""]
    say(*label, (first, style))
    for part in rest:
        say(" " * margin, (part, style))


def say_rows(rows: Iterable[tuple[str, object]]) -> None:
    """Print each text beside its label. A row without a text is left out."""
    for label, text in rows:
        if text:
            say_beside([(f"{label:12}", "bold")], str(text))


def say_notes(notes: Iterable[object], error: bool = False) -> None:
    for note in map(with_vault_named, map(str, notes)):
        if error:
            say(("Note: ", "yellow"), note, error=True)
        else:
            say_beside([("Note: ", "yellow")], note)


def diff_style(line: str) -> str:
    if line.startswith(("--- ", "+++ ")):
        return "bold"
    return {"+": "green", "-": "red"}.get(line[:1], "dim")


def say_error(message: str, hint: str) -> None:
    say(("Error: ", "red"), message, error=True)
    if hint:
        advise(("Hint: ", "cyan"), hint, error=True)


def say_json(data: object) -> None:
    from memtool.text.data import outer_data

    bar.stop()
    text = json.dumps(data, ensure_ascii=False, default=outer_data)
    if global_options.vault and "memtool " in text:
        text = json.dumps(json.loads(text, object_hook=_advising), ensure_ascii=False)
    # Python indents ten times slower than it writes.
    if len(text) < _LONGEST_INDENTED:
        text = json.dumps(json.loads(text), ensure_ascii=False, indent=2)
    write(_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n", sys.stdout)


def _advising(fields: dict[str, Any]) -> dict[str, Any]:
    """A JSON object whose advice names the vault. A note's own text stays as it is."""
    if isinstance(fields.get("missing"), list):
        fields["missing"] = [with_vault_named(note) if isinstance(note, str) else note for note in fields["missing"]]
    for key in ("hint", "repair"):
        if "message" in fields and isinstance(fields.get(key), str):
            fields[key] = with_vault_named(fields[key])
    return fields


def report(result: T, as_json: bool, render: Callable[[T], None]) -> None:
    """One JSON object, or words followed by whatever is missing from them."""
    if as_json:
        say_json(result)
        return
    render(result)
    say_notes(getattr(result, "missing", ()))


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
            from rich.progress import Progress

            self._progress = Progress(console=_console(error=True), transient=True, redirect_stdout=False)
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
