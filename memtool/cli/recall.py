"""recall."""

from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.app import EVERYDAY, Json, open_index, text_or_stdin
from memtool.cli.ledgers import show_ledger
from memtool.cli.output import report, say, say_indented

if TYPE_CHECKING:
    from memtool.recall.results import Recalled

commands = typer.Typer()


@commands.command(rich_help_panel=EVERYDAY, epilog='Example: memtool recall "what did the new chain cost?"')
def recall(
    question: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In plain words.")],
    limit: Annotated[int, typer.Option(help="How many files.")] = 5,
    project: Annotated[str | None, typer.Option(help="Only this project and the general memories.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="DATE", help="As things stood then, superseded or not.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each signal's share.")] = False,
    as_json: Json = False,
) -> None:
    """Find the passages that answer a question."""
    from memtool.store.dates import given_span
    from memtool.store.reader import Reader
    from memtool.watch import answers

    index = open_index()
    day = None if as_of is None else given_span(as_of, index.store.today())[1]
    found = answers.recall(index, Reader(project=project), text_or_stdin(" ".join(question)), limit, day)
    report(found, as_json, lambda _: _recalled(found, explain))


def _recalled(found: "Recalled", explain: bool) -> None:
    if found.weak:
        say(("I don't have that.", "bold"))
    for ledger in found.ledgers:
        show_ledger(ledger, 12)
        for line in ledger.missing:
            say(("   Note: ", "yellow"), line)
        say()
    quoted = found.hits if explain else found.fitting
    for n, hit in enumerate(quoted, 1):
        say("\n" * (n > 1), f"{n}. ", (f"{hit.path}:{hit.line}", "cyan"))
        say((f"   {hit.origin}", "dim"))
        say_indented(hit.text)
        if explain:
            shares = ", ".join(f"{name} {share / hit.score:.0%}" for name, share in hit.signals.items())
            say((f"   score {hit.score:.2f} = {shares}; fit {hit.fit:.2f}", "dim"))
    if rest := found.hits[len(quoted) :]:
        say(("\nAlso near, but not a fit:" if quoted else "Nearest, but not a fit:", "dim"))
        for hit in rest:
            say((f"   {hit.path}:{hit.line}  {hit.origin}", "dim"))
