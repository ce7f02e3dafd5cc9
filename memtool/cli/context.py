"""What a command works on: the vault that was named, the terminal, and its input."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, BinaryIO

from memtool.cli.global_options import global_options
from memtool.cli.output import bar
from memtool.errors import MemtoolError, Unreadable

if TYPE_CHECKING:
    from memtool.search.index import Index
    from memtool.store.reader import Reader
    from memtool.vault import Vault


def vault_path() -> str:
    from memtool.machine.locate import default_vault, find_vault

    path = find_vault(global_options.vault)
    if path is None:
        hint = "Create one with `memtool init ~/memory`, or name one with --vault or MEMTOOL_VAULT."
        raise MemtoolError("no-vault", "No vault was found.", hint)
    if not os.path.isdir(path) and path == default_vault():
        hint = "If it has moved, `memtool init ITS_FOLDER` makes it the default again, and keeps what is in it."
        raise MemtoolError("no-vault", f"There is no folder {path}, where your default vault was.", hint)
    return path


def open_vault(reader: "Reader | None" = None) -> "Vault":
    from memtool.vault import Vault

    return Vault(vault_path(), reader=reader, progress=bar)


def open_index() -> "Index":
    """The vault's index and store, for this machine's own choices, which are no part of the public `Vault`."""
    from pathlib import Path

    from memtool.sessions.spooled import open_index

    index = open_index(Path(vault_path()), progress=bar)
    index.store.require_settings(strictly=False)
    return index


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def may_prompt(yes: bool = False) -> bool:
    """Whether a question can be asked: there is a terminal, and no `--yes`, before the command or after it."""
    return has_terminal() and not (yes or global_options.yes)


def text_or_stdin(text: str) -> str:
    """The text, or for `-` standard input, which is read as bytes so that the locale cannot garble it."""
    return _text_from(sys.stdin.buffer, "Standard input") if text == "-" else text


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as stream:
            yield stream
    except OSError as error:
        message = f"{name} cannot be read: {error.strerror}."
        raise MemtoolError("not-found", message, "Name a text file, or -.") from None


def text_of_file(name: str) -> str:
    with _opened(name) as stream:
        return _text_from(stream, "Standard input" if name == "-" else name)


def lines_of_file(name: str) -> list[str]:
    """The lines of a file of any size, or for `-` of standard input."""
    from memtool.text.encoding import decode, split_lines

    with _opened(name) as stream:
        try:
            return split_lines(decode(stream.read())[0])
        except Unreadable as error:
            raise MemtoolError("refused", f"{name} cannot be used: {error.reason}.", "Send UTF-8 text.") from None


def _text_from(stream: BinaryIO, name: str) -> str:
    from memtool.machine.files import MAX_FILE
    from memtool.text.encoding import decode

    data = stream.read(MAX_FILE + 1)
    try:
        if len(data) > MAX_FILE:
            raise Unreadable(f"it is larger than {MAX_FILE >> 20} MB", "Split it.")
        return decode(data)[0]
    except Unreadable as error:
        message = f"{name} cannot be used: {error.reason}. Nothing was written."
        raise MemtoolError("refused", message, f"Send UTF-8 text of up to {MAX_FILE >> 20} MB.") from None
