"""What the commands share: the application, the vault that was named, and common options."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from memtool.cli.output import bar
from memtool.store.errors import MemtoolError

if TYPE_CHECKING:
    from memtool.recall.index import Index
    from memtool.vault import Reader, Vault

EVERYDAY, HISTORY, UPKEEP = "Everyday", "History", "Setting up and looking after"
AGENTS, SESSIONS = "Connecting agents", "Sessions"
TIDYING, REGISTER = "Tidying", "Correcting an agent"
LEDGERS, TOOLS = "Totals", "Learning from tools"

app = typer.Typer(
    name="memtool",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Take the default answer to every question.")]
Ref = Annotated[str, typer.Argument(metavar="REF", help="A memory's id, or its path in the vault.")]
Reason = Annotated[str, typer.Option(help="Why, for the log.", show_default=False)]
AllowSecret = Annotated[bool, typer.Option("--allow-secret", help="Save text that looks like a secret.")]


@dataclass
class Globals:
    vault: str | None = None
    yes: bool = False


given = Globals()


def vault_path() -> str:
    from memtool.store.locate import find_vault

    path = find_vault(given.vault)
    if path is None:
        hint = "Create one with `memtool init ~/memory`, or name one with --vault or MEMTOOL_VAULT."
        raise MemtoolError("no-vault", "No vault was found.", hint)
    return path


def open_vault(reader: "Reader | None" = None) -> "Vault":
    from memtool.vault import Vault

    return Vault(vault_path(), reader=reader, progress=bar)


def open_index() -> "Index":
    """For this machine's own choices, which are no part of the public `Vault`."""
    from pathlib import Path

    from memtool.presence.capture import open_index

    index = open_index(Path(vault_path()), progress=bar)
    index.store.require_settings(strictly=False)
    return index


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def confirm(question: str, *, default: bool, yes: bool) -> bool:
    """Without a terminal nothing prompts."""
    if yes or given.yes or not has_terminal():
        return default
    return typer.confirm(question, default=default, err=True)


def text_or_stdin(text: str) -> str:
    """`-` reads standard input as bytes, so that the locale cannot garble it."""
    return text_from(sys.stdin.buffer, "Standard input") if text == "-" else text


@contextmanager
def _opened(name: str) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else open(name, "rb") as stream:
            yield stream
    except OSError as error:
        raise MemtoolError(
            "not-found", f"{name} cannot be read: {error.strerror}.", "Name a text file, or -."
        ) from None


def text_of_file(name: str) -> str:
    with _opened(name) as stream:
        return text_from(stream, "Standard input" if name == "-" else name)


def lines_of_file(name: str) -> list[str]:
    """Of any size."""
    from memtool.store.errors import Unreadable
    from memtool.store.text import decode, split_lines

    with _opened(name) as stream:
        try:
            return split_lines(decode(stream.read())[0])
        except Unreadable as error:
            raise MemtoolError("refused", f"{name} cannot be used: {error.reason}.", "Send UTF-8 text.") from None


def text_from(stream: BinaryIO, name: str) -> str:
    from memtool.store.errors import Unreadable
    from memtool.store.files import MAX_FILE
    from memtool.store.text import decode

    data = stream.read(MAX_FILE + 1)
    try:
        if len(data) > MAX_FILE:
            raise Unreadable(f"it is larger than {MAX_FILE >> 20} MB", "Split it.")
        return decode(data)[0]
    except Unreadable as error:
        message = f"{name} cannot be used: {error.reason}. Nothing was written."
        raise MemtoolError("refused", message, f"Send UTF-8 text of up to {MAX_FILE >> 20} MB.") from None
