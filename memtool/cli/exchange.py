"""import, export and view."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import has_terminal, open_vault
from memtool.cli.options import Json
from memtool.cli.output import advise, report, say, tell, write
from memtool.errors import count

if TYPE_CHECKING:
    from memtool.exchange.export import Exported
    from memtool.exchange.imports import Imported

commands = typer.Typer()


@commands.command(
    "import", short_help="Bring in another tool's memory.", epilog="Example: memtool import ~/.claude --dry-run"
)
def import_(
    path: Annotated[str, typer.Argument(metavar="PATH", help="A file, a folder or a zip.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what would be taken.")] = False,
    as_json: Json = False,
) -> None:
    """Bring in another tool's memory.

    It recognises Claude Code, Codex, Gemini CLI, OpenCode, Cursor's rules, ChatGPT, Claude.ai, basic-memory,
    the MCP memory server, mem0, OpenClaw, Open Knowledge Format, memtool's own export and plain markdown.
    """
    report(open_vault().import_from(path, dry_run=dry_run), as_json, _imported)


def _imported(done: "Imported") -> None:
    taken = [
        count(done.memories, "memory", "memories") if done.memories else "",
        f"{count(done.sessions, 'session')} with {count(done.turns, 'turn')}" if done.sessions else "",
        count(done.uses, "use of tools", "uses of tools") if done.uses else "",
        f"{count(done.proposals, 'rule')} to consider for the charter" if done.proposals else "",
    ]
    what = ", ".join(filter(None, taken)) or "nothing new"
    say(f"{'Would import' if done.dry_run else 'Imported'} from {', '.join(done.formats)}: ", (what, "bold"), ".")
    if done.skipped:
        say("Skipped:")
    for skipped in done.skipped:
        say(
            f"{skipped.count:8,}  {skipped.why}",
            (f" ({'; '.join(skipped.examples)})" if skipped.examples else "", "dim"),
        )
    if done.operation:
        steps = "memtool prune, memtool index" if done.proposals or done.sessions else "memtool index"
        advise((f"Next: {steps}. `memtool undo` takes the import back.", "dim"))


@commands.command(epilog="Example: memtool export ~/memories.jsonl")
def export(
    path: Annotated[
        str | None, typer.Argument(metavar="PATH", help="A new file or folder; else standard output.")
    ] = None,
    format_: Annotated[str | None, typer.Option("--format", help="jsonl or okf; by default as PATH suggests.")] = None,
    private: Annotated[bool, typer.Option("--private", help="Include private memories.")] = False,
    as_json: Json = False,
) -> None:
    """Write the memories as JSON Lines or Open Knowledge Format."""
    report(open_vault().export(None if path == "-" else path, format=format_, private=private), as_json, _exported)


def _exported(done: "Exported") -> None:
    from memtool.exchange.export import as_lines

    if done.records is None:
        say(f"Exported {count(done.memories, 'memory', 'memories')} to ", (done.path or "", "cyan"))
    else:
        write(as_lines(done.records), sys.stdout)


@commands.command(epilog="Example: memtool view")
def view(
    output: Annotated[
        str | None, typer.Option("--output", "-o", metavar="FILE", help="Where to write the page.")
    ] = None,
    show: Annotated[
        bool | None, typer.Option("--open/--no-open", help="Open it in your browser; on a terminal, yes.")
    ] = None,
    as_json: Json = False,
) -> None:
    """See what your agent knows, as one page in your browser."""
    from memtool.cli.status import with_hosts_and_watcher

    vault = open_vault()
    done = vault.view(output, status=with_hosts_and_watcher(vault)[0])
    tell(done, as_json, "Wrote ", (done.path, "cyan"), ". It holds your private memories too.")
    if show or (show is None and has_terminal() and not as_json):
        import webbrowser
        from pathlib import Path

        if not webbrowser.open(Path(done.path).as_uri()):
            say("No browser was found; open that file yourself.", error=True)
