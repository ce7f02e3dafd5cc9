"""remember, show, list, edit and forget."""

from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli import completion
from memtool.cli.context import open_vault, text_or_stdin
from memtool.cli.global_options import with_vault_named
from memtool.cli.options import AllowSecret, Json, Reason, Ref, memory_argument
from memtool.cli.output import Piece, report, say, say_notes, tell
from memtool.errors import MemtoolError, count

if TYPE_CHECKING:
    from memtool.memories.lookup import Listing, Memory, Summary
    from memtool.memories.remember import Remembered

commands = typer.Typer()


@commands.command(epilog='Example: memtool remember "New chain, 38.50 EUR" --tag bike')
def remember(
    text: Annotated[
        str, typer.Argument(metavar="TEXT", help="What to remember, or a log's turn (LOG#12); - reads standard input.")
    ],
    title: Annotated[str | None, typer.Option(help="A title, which also names the file.")] = None,
    source: Annotated[
        str,
        typer.Option(help="heard, read, measured, inferred, invented or rebuilt.", autocompletion=completion.sources),
    ] = "heard",
    from_: Annotated[str | None, typer.Option("--from", help="Where; needed for read and measured.")] = None,
    date: Annotated[str | None, typer.Option(help="When it was true; today by default.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="A tag; repeat for more.")] = None,
    project: Annotated[str | None, typer.Option(help="The one project that it belongs to.")] = None,
    due: Annotated[str | None, typer.Option(help="The date of a promise.")] = None,
    cite: Annotated[list[str] | None, typer.Option(help="A memory it draws on; makes it a reflection.")] = None,
    private: Annotated[bool, typer.Option("--private", help="Never serve it to an agent.")] = False,
    supersedes: Annotated[list[str] | None, typer.Option(metavar="REF", help="A memory that it replaces.")] = None,
    allow_secret: AllowSecret = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Save a memory."""
    saved = open_vault().remember(
        text_or_stdin(text),
        title=title,
        source=source,
        from_=from_,
        date=date,
        tags=tag or (),
        project=project,
        due=due,
        cites=cite or (),
        private=private,
        supersedes=supersedes or (),
        allow_secret=allow_secret,
        reason=reason,
    )
    report(saved, as_json, _remembered)


def _remembered(saved: "Remembered") -> None:
    named = [(saved.path, "cyan"), (f" (id {saved.id})" if saved.id else "", "dim")]
    if saved.duplicate:
        say("Already in ", *named, ". Nothing was written.")
    else:
        say("Remembered ", *named)
    for near in saved.neighbours:
        say(f"  {near.why.capitalize()}: ", (near.path, "cyan"), (f"  {near.title}", "dim"))
    if saved.suggestion:
        say(saved.suggestion)


@commands.command(epilog="Example: memtool show memories/new-chain.md")
def show(
    ref: Annotated[str, memory_argument("A memory's id or path, or a name that only one note has.")],
    as_json: Json = False,
) -> None:
    """Print one memory, and where it came from."""
    report(open_vault().show(ref), as_json, _shown)


def _shown(memory: "Memory") -> None:
    say((memory.path, "cyan"), ("  private" if memory.private else "", "red"))
    say((memory.origin, "dim"), "\n")
    say(memory.content.rstrip("\n"))
    say_notes(memory.problems)


@commands.command("list", epilog="Example: memtool list --tag bike --since 2026-01-01")
def list_(
    tag: Annotated[list[str] | None, typer.Option(help="With this tag; repeat to require more.")] = None,
    source: Annotated[str | None, typer.Option(help="With this source, or `unknown`.")] = None,
    project: Annotated[str | None, typer.Option(help="Of this project.")] = None,
    date: Annotated[str | None, typer.Option(help="Of this day, month (2026-03) or year.")] = None,
    since: Annotated[str | None, typer.Option(help="Of this day or later.")] = None,
    until: Annotated[str | None, typer.Option(help="Of this day or earlier.")] = None,
    unasked: Annotated[bool, typer.Option("--unasked", help="Saved without your asking.")] = False,
    due: Annotated[bool, typer.Option("--due", help="Promises, the most urgent first.")] = False,
    limit: Annotated[int | None, typer.Option(help="At most this many.")] = None,
    as_json: Json = False,
) -> None:
    """List memories, newest first."""
    listing = open_vault().list(
        tags=tag or (),
        source=source,
        project=project,
        date=date,
        since=since,
        until=until,
        unasked=unasked,
        due=due,
        limit=limit,
    )
    report(listing, as_json, _listed)


def _listed(listing: "Listing") -> None:
    from memtool.text.excerpts import one_line

    # One call prints all, since there may be tens of thousands.
    pieces: list[Piece] = []
    for memory in listing.memories:
        pieces += [(f"{memory.date or 'undated'!s:10}  {memory.source:8}  ", "dim"), (memory.path, "cyan"), "\n"]
        pieces += [f"{'':22}{one_line(memory.title, 56)}", (_labels(memory), "dim"), "\n"]
    cut = f"{len(listing.memories)} of " if len(listing.memories) < listing.total else ""
    say(*pieces, f"{cut}{count(listing.total, 'memory', 'memories')}.")


def _labels(memory: "Summary") -> str:
    labels = (
        memory.tags and "#" + "  #".join(memory.tags),
        memory.by != "person" and f"by {memory.by}",
        memory.due and f"due {memory.due}",
        memory.asked is False and "unasked",
        memory.private and "private",
        memory.provisional and "provisional",
        memory.superseded and "superseded",
    )
    return "".join(f"  {label}" for label in labels if label)


@commands.command(epilog='Example: memtool edit k3x9q2mf --replace "38.50" --with "39.50"')
def edit(
    ref: Ref,
    append: Annotated[str | None, typer.Option(help="Add this at the end; - reads standard input.")] = None,
    replace: Annotated[str | None, typer.Option(help="Text that stands exactly once in the body.")] = None,
    with_: Annotated[str | None, typer.Option("--with", help="What takes its place.")] = None,
    text: Annotated[str | None, typer.Option(help="A whole new body; needs --if-version.")] = None,
    tag: Annotated[list[str] | None, typer.Option(help="Add a tag.")] = None,
    untag: Annotated[list[str] | None, typer.Option(help="Remove a tag.")] = None,
    set_: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Set a header key.")] = None,
    unset: Annotated[list[str] | None, typer.Option(metavar="KEY", help="Remove a header key.")] = None,
    done: Annotated[bool, typer.Option("--done", help="Close a promise. `--unset done` opens it again.")] = False,
    if_version: Annotated[str | None, typer.Option(help="Refuse unless `show --json` still gives it.")] = None,
    allow_shrink: Annotated[bool, typer.Option("--allow-shrink", help="Allow losing most of the text.")] = False,
    allow_secret: AllowSecret = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Change a memory: in $EDITOR, or as the options say."""
    if (replace is None) != (with_ is None):
        raise MemtoolError("usage", "--replace and --with go together.", 'Write --replace "old" --with "new".')
    header, vault = _header(set_ or [], unset or []), open_vault()
    if done:
        memory = vault.show(ref)
        if not (memory.due or memory.done):
            hint = "Give it one with --set due=DATE."
            raise MemtoolError("refused", f"{ref} is no promise: it has no date due.", hint)
        header["done"] = "today"
    if (append, replace, text) == (None, None, None) and not (header or tag or untag):
        from memtool.cli.editor import editor

        changed = vault.edit_with(ref, editor(), allow_secret=allow_secret, reason=reason)
    else:
        changed = vault.edit(
            ref,
            append=append and text_or_stdin(append),
            replace=None if replace is None else (replace, with_ or ""),
            text=text and text_or_stdin(text),
            header=header,
            add_tags=tag or (),
            remove_tags=untag or (),
            version=if_version,
            allow_shrink=allow_shrink,
            allow_secret=allow_secret,
            reason=reason,
        )
    tell(changed, as_json, "Edited " if changed.changed else "No change to ", (changed.path, "cyan"))


@commands.command(epilog='Example: memtool forget k3x9q2mf --reason "sold the bike"')
def forget(
    ref: Annotated[str | None, memory_argument("A memory's id or path; to erase, also LOG#TURN.")] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Remove it from history too. There is no undo.")] = False,
    project: Annotated[str | None, typer.Option(help="With --erase: everything of this project.")] = None,
    passage: Annotated[str | None, typer.Option(help="With --erase: only these words of a log.")] = None,
    also: Annotated[
        list[str] | None, typer.Option(metavar="KEY", help="With --erase: add a candidate of the preview.")
    ] = None,
    if_version: Annotated[
        str | None, typer.Option(help="Refuse unless `--json` of `show`, or of the preview, still gives it.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Erase without being asked.")] = False,
    reason: Reason = "",
    as_json: Json = False,
) -> None:
    """Remove a memory. History keeps its text, unless you erase it."""
    if erase:
        from memtool.cli import erase as erasing

        erasing.erase(ref, project, passage, also or [], if_version, reason, yes, as_json)
    elif ref is None or project is not None or passage is not None or also:
        raise MemtoolError("usage", "Name one memory to forget.", "--project, --passage and --also need --erase.")
    else:
        done = open_vault().forget(ref, version=if_version, reason=reason)
        tell(
            done,
            as_json,
            "Forgot ",
            (done.path, "cyan"),
            with_vault_named(f". `memtool undo {done.operation}` brings it back."),
        )


def _header(set_: list[str], unset: list[str]) -> dict[str, str | None]:
    if bad := next((pair for pair in set_ if "=" not in pair), None):
        raise MemtoolError("usage", f"--set {bad} has no value.", "Write --set KEY=VALUE.")
    return {**dict(pair.split("=", 1) for pair in set_), **dict.fromkeys(unset)}
