"""prune."""

import sys
from typing import Annotated

import typer

from memtool.cli.context import given, has_terminal, open_index, open_vault
from memtool.cli.inbox import list_proposals
from memtool.cli.options import Json, Yes
from memtool.cli.output import report

commands = typer.Typer()


@commands.command(epilog="Example: memtool prune")
def prune(
    list_: Annotated[bool, typer.Option("--list", help="Report every finding, and write nothing.")] = False,
    kind: Annotated[str | None, typer.Option(help="List only this kind, such as lesson.")] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Go through what to merge, supersede or promote, and what is stale, one key each.

    Without a terminal, or with --yes or --json, findings only go to the inbox.
    """
    if list_ or kind or as_json or yes or given.yes or not (has_terminal() and sys.stdout.isatty()):
        found = open_vault().findings(kind=kind) if list_ or kind else open_vault().prune()
        report(
            found,
            as_json,
            lambda _: list_proposals(
                found.proposals, 0, "Nothing to prune." if list_ or kind or not found.missing else "Nothing waits."
            ),
        )
    else:
        from memtool.cli.prune_session import run_session

        run_session(open_index())
