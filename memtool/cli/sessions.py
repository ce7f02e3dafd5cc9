"""What sessions are told, and what is kept of them: wake, handoff, manifest, sessions, injected, mute."""

from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import open_index, open_vault, text_or_stdin
from memtool.cli.options import Json, Ref
from memtool.cli.output import advise, report, say, say_error, say_json, tell
from memtool.errors import count

if TYPE_CHECKING:
    from memtool.briefing.offers import Injections
    from memtool.sessions.listing import Sessions

commands = typer.Typer()

Folder = Annotated[str, typer.Option(help="The project's folder.")]
Limit = Annotated[int, typer.Option("--limit", "-n", min=1, help="At most this many.")]


@commands.command(epilog="Example: memtool wake --agent claude-code")
def wake(
    agent: Annotated[str, typer.Option(help="As this agent would get it.")] = "agent",
    folder: Folder = ".",
    cap: Annotated[int | None, typer.Option(help="At most this many characters.")] = None,
    as_json: Json = False,
) -> None:
    """Print the briefing that a session here would begin with."""
    from memtool.text.data import to_data
    from memtool.vault import Reader

    briefing = open_vault(Reader(agent)).wake(folder=folder, cap=cap)
    if as_json:
        say_json(to_data(briefing))
    else:
        say(briefing.text)
    if briefing.failure:
        say_error(*briefing.failure)
        raise typer.Exit(1)


@commands.command(epilog='Example: memtool handoff "Login works; logout is next."')
def handoff(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="What the next session needs; - reads standard input.")],
    folder: Folder = ".",
    as_json: Json = False,
) -> None:
    """Leave a handoff for the next session in this project and branch."""
    done = open_vault().handoff(text_or_stdin(text), folder=folder)
    project = f"the project {done.project}" if done.project else "sessions outside any project"
    scope = f"{project} on {done.branch}" if done.branch else project
    other = " --folder names another." if done.project and not done.branch else ""
    tell(done, as_json, "Saved ", (done.path, "cyan"), f" for {scope}.{other}")


@commands.command(epilog="Example: memtool manifest --kind reflection")
def manifest(
    kind: Annotated[str | None, typer.Option(help="note, reflection, session, handoff or text.")] = None,
    limit: Limit = 100,
    offset: Annotated[int, typer.Option(min=0, help="Skip this many.")] = 0,
    as_json: Json = False,
) -> None:
    """List what the vault holds and what each item costs to read."""
    listing = open_vault().manifest(kind=kind, limit=limit, offset=offset)
    tell(listing, as_json, "\n".join([f"{listing.summary}.", *map(str, listing.items)]))


@commands.command(epilog="Example: memtool sessions --limit 5")
def sessions(
    about: Annotated[list[str] | None, typer.Argument(metavar="WORDS", help="Only those on this subject.")] = None,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """List session logs, newest first. `show` prints one."""
    report(open_vault().sessions(limit=limit, about=" ".join(about or ())), as_json, _sessions)


def _sessions(listing: "Sessions") -> None:
    for session in listing.sessions:
        where = " on ".join(filter(None, (session.project, session.branch))) or "no project"
        say((session.subject or "(no subject)", "bold"))
        say((f"   {session.path}", "cyan"))
        agent = f"{session.agent} for {session.teammate}" if session.teammate else session.agent
        facts = [f"{session.last:%Y-%m-%d %H:%M}", agent, where, count(session.turns, "turn"), session.state]
        say((f"   {' · '.join(facts)}", "dim"))
    say(
        f"{len(listing.sessions)} of " if len(listing.sessions) < listing.total else "",
        f"{count(listing.total, 'session')}.",
    )


@commands.command(epilog="Example: memtool injected --limit 5")
def injected(
    log: Annotated[str | None, typer.Argument(metavar="LOG", help="One session's log.")] = None,
    limit: Limit = 20,
    as_json: Json = False,
) -> None:
    """Show what hooks put into agents' context, and why."""
    from memtool.briefing import offers

    index = open_index()
    report(index.run(lambda: offers.injections(index.store, log, limit)), as_json, _injected)


def _injected(listing: "Injections") -> None:
    turn = None
    for item in listing.injections:
        previous, turn = turn, (item.time, item.session, item.prompt)
        if turn != previous:
            say((f"{item.time:%Y-%m-%d %H:%M}  {item.agent}", "bold"), f'  "{item.prompt}"' if item.prompt else "")
        say("   ", (item.what, "cyan"), (f"  {item.why}", "dim"))
    if listing.more:
        say(("Older ones are left out; raise --limit to see them.", "dim"))
    advise(
        "`memtool mute REF` keeps one from being offered again." if listing.injections else "Nothing was injected yet."
    )
    if listing.muted:
        say(f"Muted: {', '.join(listing.muted)}")


@commands.command(epilog="Example: memtool mute memories/spare-key.md")
def mute(
    ref: Ref, off: Annotated[bool, typer.Option("--off", help="Offer it again.")] = False, as_json: Json = False
) -> None:
    """Never offer a memory, a log or a turn (LOG#12) unasked. Recall still finds it."""
    from memtool.briefing import offers

    index = open_index()
    done = index.run(lambda: offers.mute(index, ref, not off))
    tell(done, as_json, f"{ref} {'may be offered again' if off else 'will not be offered'}.")
