"""drafter."""

from typing import Annotated

import typer

from memtool.cli.context import open_index
from memtool.cli.options import Json
from memtool.cli.output import tell

commands = typer.Typer()


@commands.command(epilog='Example: memtool drafter "ollama run llama3.2"')
def drafter(
    command: Annotated[str | None, typer.Argument(metavar="[COMMAND]", help="It reads a prompt on stdin.")] = None,
    off: Annotated[bool, typer.Option("--off", help="Use none.")] = False,
    seconds: Annotated[int | None, typer.Option(help="Its time limit.")] = None,
    lessons: Annotated[
        bool | None, typer.Option("--lessons/--no-lessons", help="Let `consolidate` give it what you said in sessions.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Show or set the command that drafts wordings on this machine."""
    from memtool.readings.consent import set_drafter
    from memtool.readings.drafter import drafter_of

    store = open_index().store
    is_set = off or command is not None or seconds is not None or lessons is not None
    found = set_drafter(store, "" if off else command, seconds, lessons) if is_set else drafter_of(store)
    said = (
        f"The drafter is `{found.command}`, with {found.seconds} seconds for a draft. It runs only when you ask for "
        "one, and is given the memories concerned, never a private one."
    )
    if found.lessons:
        said += " Each `consolidate` also gives it the new nominations for lessons: excerpts of your session logs."
    tell(found, as_json, said if found.command else "No drafter is set.")
