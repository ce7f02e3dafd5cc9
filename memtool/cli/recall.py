"""recall."""

from typing import Annotated

import typer

from memtool.cli.context import open_vault, text_or_stdin, vault_path
from memtool.cli.hits import show_hits
from memtool.cli.options import Json
from memtool.cli.output import report, say
from memtool.cli.totals import show_ledger
from memtool.machine.state import state_folder
from memtool.search.results import Recalled
from memtool.store.reader import Reader
from memtool.watch.recall import through_watcher

_ROWS_SHOWN = 12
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
    state, reader, asked = state_folder(vault_path()), Reader(project=project), text_or_stdin(" ".join(question))
    answer = through_watcher(state, reader, asked, limit, budget, deep) if state and as_of is None else None
    if answer is None:
        answer = open_vault(reader).recall(asked, limit, budget=budget, as_of=as_of, deep=deep)
    report(answer, as_json, lambda _: _show(answer, limit, explain, full or budget is not None))


def _show(answer: Recalled, limit: int | None, explain: bool, full: bool) -> None:
    if answer.weak:
        say(("I don't have that.", "bold"))
    for ledger in answer.ledgers:
        show_ledger(ledger, _ROWS_SHOWN)
        for line in ledger.missing:
            say(("   Note: ", "yellow"), line)
        say()
    show_hits(answer, limit, explain, full)
