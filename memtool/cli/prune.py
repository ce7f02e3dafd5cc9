"""prune."""

import sys
from typing import Annotated

import typer

from memtool.cli.context import may_prompt, open_index, open_vault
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
    if list_ or kind:
        findings = open_vault().findings(kind=kind)
        report(findings, as_json, lambda _: list_proposals(findings.proposals, 0, "Nothing to prune."))
    elif may_prompt(yes) and sys.stdout.isatty() and not as_json:
        from memtool.cli.prune_session import run_session

        run_session(open_index())
    else:
        waiting = open_vault().prune()
        if_none = "Nothing waits." if waiting.missing else "Nothing to prune."
        report(waiting, as_json, lambda _: list_proposals(waiting.proposals, 0, if_none))
