"""library and say."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import open_vault, text_of_file, text_or_stdin
from memtool.cli.global_options import with_vault_named
from memtool.cli.options import AllowSecret, Json
from memtool.cli.output import report, say, say_indented, tell
from memtool.errors import MemtoolError, count

if TYPE_CHECKING:
    from memtool.sessions.channel import Said

commands = typer.Typer()
library = typer.Typer(help="Long texts that are read passage by passage.")
commands.add_typer(library, name="library", epilog="Example: memtool library add essay.txt")

As = Annotated[str | None, typer.Option("--agent", help="This agent's place in each text, not yours.")]


@library.callback(invoke_without_command=True)
def shelf(context: typer.Context, agent: As = None, as_json: Json = False) -> None:
    """List the texts, and how far each has been read."""
    from memtool.vault import Reader

    if context.invoked_subcommand is None:
        listing = open_vault(Reader(agent)).library()
        lines = "\n".join(map(str, listing.texts))
        tell(listing, as_json, lines or with_vault_named("The library is empty. Add a text: memtool library add FILE"))


@library.command(epilog="Example: memtool library add essay.txt --title 'On Gardens'")
def add(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Plain text or markdown; - reads standard input.")],
    title: Annotated[str | None, typer.Option(help="The file's name by default.")] = None,
    allow_secret: AllowSecret = False,
    as_json: Json = False,
) -> None:
    """Copy a long text into the vault."""
    if file == "-" and not title:
        raise MemtoolError("usage", "A text from standard input needs a title.", "Give --title.")
    text = text_of_file(file)
    name = Path(file).name if file != "-" else ""
    done = open_vault().library_add(
        text, title=title or Path(file).stem, from_=name, allow_secret=allow_secret, original=file if name else None
    )
    opening = "Already there: " if done.duplicate else "Added "
    tell(done, as_json, opening, (done.path, "cyan"), f", {count(done.passages, 'passage')}.")


@library.command(epilog="Example: memtool library read library/on-gardens.md")
def read(
    ref: Annotated[str, typer.Argument(metavar="REF", help="A text's id or path.")],
    passage: Annotated[int | None, typer.Option(help="This one, rather than the next.")] = None,
    as_json: Json = False,
) -> None:
    """Print the next passage, and keep your place."""
    page = open_vault().library_read(ref, passage=passage)
    tell(page, as_json, (f"{page.title}, {page.passage} of {page.passages}", "bold"), "\n\n", page.text)


@commands.command("say", epilog='Example: memtool say "What are you reading?"')
def say_(
    text: Annotated[str | None, typer.Argument(metavar="TEXT", help="Without it, the conversation is shown.")] = None,
    wait: Annotated[float | None, typer.Option(min=0, help="Seconds to wait for a response; 60 on a terminal.")] = None,
    as_json: Json = False,
) -> None:
    """Write to the agent of `serve --channel`, and see its response."""
    usual_wait = 60 if sys.stdout.isatty() else 0
    seconds = usual_wait if wait is None else wait
    if text and seconds and sys.stderr.isatty():
        say((f"Waiting up to {seconds:g} seconds. Ctrl-C stops waiting and keeps the message.", "dim"), error=True)
    report(open_vault().say(text and text_or_stdin(text), wait=seconds), as_json, _conversation)


def _conversation(conversation: "Said") -> None:
    for message in conversation.messages:
        state = f" ({message.state})" if message.from_listener and message.state != "answered" else ""
        who = "listener" if message.from_listener else "agent"
        say((who, "bold"), (f"  {message.time:%Y-%m-%d %H:%M}{state}", "dim"))
        say_indented(message.text)
    if not conversation.messages:
        say("Nothing has been said yet.")
