"""The options that commands share."""

from typing import Annotated

import typer

from memtool.cli import completion
from memtool.cli.context import given, has_terminal

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Take the default answer to every question.")]
Ref = Annotated[
    str,
    typer.Argument(metavar="REF", autocompletion=completion.memories, help="A memory's id, or its path in the vault."),
]
Reason = Annotated[str, typer.Option(help="Why, for the log.", show_default=False)]
AllowSecret = Annotated[bool, typer.Option("--allow-secret", help="Save text that looks like a secret.")]


def confirm(question: str, *, default: bool, yes: bool) -> bool:
    """Without a terminal nothing prompts."""
    if yes or given.yes or not has_terminal():
        return default
    return typer.confirm(question, default=default, err=True)
