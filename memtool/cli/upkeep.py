"""init, demo, check, index and source."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.checks import say_tried
from memtool.cli.context import open_vault
from memtool.cli.global_options import global_options
from memtool.cli.options import Json, Yes, confirm
from memtool.cli.output import report, say, tell
from memtool.errors import count

if TYPE_CHECKING:
    from memtool.store.adopt import Created
    from memtool.store.check import Checked

commands = typer.Typer()
sources = typer.Typer(no_args_is_help=True, help="Read folders that another program keeps, without writing to them.")
commands.add_typer(sources, name="source", epilog="Example: memtool source add ~/notes")


@commands.command(epilog="Example: memtool init ~/memory")
def init(
    folder: Annotated[str | None, typer.Argument(metavar="DIR", help="Empty, new, or your markdown.")] = None,
    default: Annotated[
        bool | None, typer.Option("--default/--no-default", help="Make it your default vault; the first one is.")
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Make a vault of a folder. No file that is already there changes.

    On a terminal it then offers to import the history of each host that it finds, to connect it, and to let it read.
    """
    from memtool.machine import locate
    from memtool.store import adopt
    from memtool.vault import Vault

    path = Path(folder or global_options.vault or os.environ.get("MEMTOOL_VAULT") or ".").expanduser().resolve()
    if suggestion := adopt.suggestion_for(path):
        say(suggestion, error=True)
        if not confirm("Make this folder a vault all the same?", default=True, yes=yes):
            raise typer.Exit(1)
    created = Vault.init(path)
    is_default = locate.offer_as_default(str(path), default)
    report(created, as_json, lambda _: _created(created, is_default))
    if not as_json:
        from memtool.cli import first_steps

        first_steps.offer(created.path, yes)


def _created(created: "Created", is_default: bool) -> None:
    say("Made a vault in " if created.created else "Already a vault: ", (created.path, "cyan"))
    if created.created and created.adopted:
        say(f"Adopted {count(created.adopted, 'note')} as your own, unchanged.")
        say("Every file that git does not ignore is committed.")
    if created.created:
        say(f"Added {', '.join(created.created)}.")
    say("It is your default vault." if is_default else "Use it from inside that folder, or with --vault.")


@commands.command(epilog="Example: memtool demo")
def demo(
    keep: Annotated[Path | None, typer.Option(metavar="DIR", help="Run it in this new folder, and keep it.")] = None,
    as_json: Json = False,
) -> None:
    """Watch memtool work on a throwaway copy of an invented vault."""
    from memtool.cli.demo import run_demo

    run_demo(keep, as_json)


@commands.command(epilog="Example: memtool check")
def check(
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 for untidiness too.")] = False,
    command: Annotated[str | None, typer.Option(help="Try this command against the charter's checks.")] = None,
    edit: Annotated[str | None, typer.Option(metavar="PATH", help="Try an edit of this file.")] = None,
    read: Annotated[str | None, typer.Option(metavar="PATH", help="Try reading this file.")] = None,
    tool: Annotated[str | None, typer.Option(metavar="NAME", help="Try a call of this tool.")] = None,
    as_json: Json = False,
) -> None:
    """Read every file and name what is damaged or untidy. Exits 1 on damage.

    Or try a call against the charter, in the working folder's project. Nothing is run; exits 1 if it would be stopped.
    """
    call = {"command": command, "edit": edit, "read": read, "tool": tool}
    if any(value is not None for value in call.values()):
        tried = open_vault().try_call(**{name: value or "" for name, value in call.items()})
        report(tried, as_json, say_tried)
        raise typer.Exit(tried.verdict is not None)
    checked = open_vault().check()
    report(checked, as_json, _checked)
    if not checked.ok or (strict and checked.problems):
        raise typer.Exit(1)


def _checked(checked: "Checked") -> None:
    damaged = [problem for problem in checked.problems if problem.severity == "damage"]
    untidy = [problem for problem in checked.problems if problem.severity == "untidy"]
    for heading, problems in ((("Damage", "red"), damaged), (("Untidy", "yellow"), untidy)):
        if problems:
            say(heading)
            for problem in problems:
                say((f"{problem.path}:{problem.line}", "cyan"), f": {problem.message}")
                say((f"    {problem.repair}", "dim"))
            say()
    damage = count(len(damaged), "damaged place") if damaged else "no damage"
    say(f"Checked {count(checked.files, 'file')}: {damage}, {len(untidy) or 'nothing'} untidy.")


@commands.command(epilog="Example: memtool index")
def index(as_json: Json = False) -> None:
    """Fetch the model and finish the vectors. It resumes if interrupted."""
    done = open_vault().index()
    summary = f"{count(done.files, 'file')}, {count(done.passages, 'passage')}, {done.embedded:,} with vectors."
    tell(done, as_json, summary)


@sources.command("add", epilog="Example: memtool source add ~/Obsidian --name notes")
def add_source(
    folder: Annotated[str, typer.Argument(metavar="DIR")],
    name: Annotated[str | None, typer.Option(help="Its notes appear under @NAME/.")] = None,
    as_json: Json = False,
) -> None:
    """Let recall read a folder on this machine."""
    from memtool.machine import locate

    added = open_vault().add_source(folder, name=name)
    message = f"Recall now reads that folder as @{added}/, and never writes to it."
    if locate.vault_around(os.path.realpath(os.path.expanduser(folder))):
        message += " Its notes keep the restrictions that they have in their own vault."
    tell({"name": added}, as_json, message)


@sources.command("remove", epilog="Example: memtool source remove notes")
def remove_source(name: Annotated[str, typer.Argument(metavar="NAME")], as_json: Json = False) -> None:
    """Stop reading a folder. It is left as it is."""
    open_vault().remove_source(name)
    tell({"name": name}, as_json, f"{name} is no longer read.")


@sources.command("list", epilog="Example: memtool source list")
def list_sources(as_json: Json = False) -> None:
    """List the read-only sources."""
    folders = open_vault().sources()
    lines = "\n".join(f"@{name}  {folder}" for name, folder in folders.items())
    tell({"sources": folders}, as_json, lines or "No read-only sources.")
