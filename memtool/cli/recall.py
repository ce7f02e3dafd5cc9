"""recall."""

from typing import Annotated

import typer

from memtool.cli import everyday
from memtool.cli.options import Json

commands = typer.Typer()


@commands.command(epilog='Example: memtool recall "what did the new chain cost?"')
def recall(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In plain words.")],
    limit: Annotated[int | None, typer.Option(help="The most files. Default: 5, or more for --full.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Show every passage that an agent would get.")] = False,
    budget: Annotated[int | None, typer.Option(metavar="TOKENS", help="--full within this. Default: 3000.")] = None,
    project: Annotated[str | None, typer.Option(help="Only this project and the general memories.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="As things stood then, superseded or not.")] = None,
    deep: Annotated[bool, typer.Option("--deep", help="Slower and better; needs the extra [models].")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show each signal's share.")] = False,
    as_json: Json = False,
) -> None:
    """Find the passages that answer a question."""
    everyday.recall(question, limit, as_json, project, as_of, deep, explain, full, budget)
