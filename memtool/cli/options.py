"""The options that commands share."""

from typing import Annotated, Any, Literal

import typer

from memtool.cli import completion
from memtool.cli.context import may_prompt


def memory_argument(help: str, metavar: str = "REF") -> Any:
    return typer.Argument(metavar=metavar, autocompletion=completion.memories, help=help)


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Take the default answer to every question.")]
Ref = Annotated[str, memory_argument("A memory's id, or its path in the vault.")]
Reason = Annotated[str, typer.Option(help="Why, for the log.", show_default=False)]
Unlisted = Annotated[Literal["record", "skip"] | None, typer.Option(help="Log projects that you have not listed?")]
AllowSecret = Annotated[bool, typer.Option("--allow-secret", help="Save text that looks like a secret.")]


def confirm(question: str, *, default: bool, yes: bool = False) -> bool:
    """The person's answer, or the default if they cannot be asked."""
    return typer.confirm(question, default=default, err=True) if may_prompt(yes) else default
