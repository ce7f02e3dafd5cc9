"""helpful and eval."""

from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import open_vault
from memtool.cli.global_options import with_vault_named
from memtool.cli.options import Json, Ref
from memtool.cli.output import report, say, tell
from memtool.errors import count

if TYPE_CHECKING:
    from memtool.search.results import Evaluation, Scores

commands = typer.Typer()


@commands.command(epilog='Example: memtool helpful k3x9q2mf "what did the chain cost?"')
def helpful(
    ref: Ref,
    question: Annotated[str, typer.Argument(metavar="QUESTION", help="What it answers.")],
    as_json: Json = False,
) -> None:
    """Add a question with its answer to questions.yaml. No score changes."""
    done = open_vault().helpful(ref, question)
    added = with_vault_named("Added to questions.yaml; `memtool eval` uses it.")
    tell(done, as_json, added if done.operation else "questions.yaml has that already.")


@commands.command("eval", epilog="Example: memtool eval --sweep")
def eval_(
    sweep: Annotated[bool, typer.Option("--sweep", help="Also try other weightings, cross-validated.")] = False,
    as_json: Json = False,
) -> None:
    """Measure recall on the questions in questions.yaml."""
    report(open_vault().eval(sweep=sweep), as_json, _evaluated)


def _evaluated(result: "Evaluation") -> None:
    def row(label: str, scores: "Scores") -> str:
        return f"{label:20}{scores.hit_at_1:7.3f}{scores.hit_at_5:7.3f}{scores.mrr:7.3f}"

    say((f"{count(result.questions, 'question'):20}{'hit@1':>7}{'hit@5':>7}{'MRR':>7}", "bold"))
    say(row("as configured", result))
    for name, scores in result.without.items():
        say(row(f"without {name}", scores), (f"  {scores.mrr - result.mrr:+.3f}", "dim"))
    if result.misses:
        say("\nNot first:")
        for miss in result.misses[:10]:
            place = f"rank {miss.rank}" if miss.rank else "not found"
            say(f"  {miss.question}", (f"  ({place}; first was {miss.first or 'nothing'})", "dim"))
        if len(result.misses) > 10:
            say(f"  and {len(result.misses) - 10} more, which --json lists")
    for hub in result.hubs:
        say("\n", (hub.path, "cyan"), f" wrongly comes first for {len(hub.questions)} unrelated questions.")
        say("  Split it into one memory per subject, or ignore it with a rule.")
    if not result.hubs:
        say("\nNo memory comes first for too many unrelated questions.")
    if sweep := result.sweep:
        say(f"\nTried {sweep.tried} weightings. {sweep.verdict}")
        if sweep.weights:
            weights = ", ".join(f"{name}: {value:g}" for name, value in sweep.weights.items())
            say("To use it, put this line in memtool.yaml:\n", (f"weights: {{{weights}}}", "bold"))
