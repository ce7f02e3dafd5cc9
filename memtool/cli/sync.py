"""sync and clone."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from memtool.cli.context import may_prompt, open_index, open_vault
from memtool.cli.options import Json, Yes
from memtool.cli.output import advise, report, say, say_json, tell
from memtool.errors import MemtoolError, count, some

if TYPE_CHECKING:
    from memtool.sync.first_push import FirstPush
    from memtool.sync.run import Synced

commands = typer.Typer()


@commands.command(epilog="Example: memtool sync --remote git@example.org:me/memory.git")
def sync(
    remote: Annotated[
        str | None, typer.Option(metavar="URL", help="Where to. Naming it is your consent, and is needed once.")
    ] = None,
    join: Annotated[bool, typer.Option("--join", help="Merge a history that is unrelated or was rewritten.")] = False,
    publish_erase: Annotated[
        bool, typer.Option("--publish-erase", help="Replace the remote's history after an erase.")
    ] = False,
    allow_public: Annotated[
        bool, typer.Option("--allow-public", help="Sync with a remote even if strangers can read it.")
    ] = False,
    every: Annotated[
        float | None, typer.Option(metavar="MINUTES", help="Let the watcher sync from now on; 0 stops that.")
    ] = None,
    sessions: Annotated[
        bool | None, typer.Option("--sessions/--no-sessions", help="From now on, sync when a session starts or ends.")
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Exchange work with your other machines, through a git remote."""
    if sessions is not None:
        _sync_with_sessions(sessions)
        if not sessions and remote is None and every is None:
            if as_json:
                say_json({"sessions": False})
            return
    if every is not None:
        from memtool.sync.remote import schedule

        schedule(open_index().store, every)
        say(f"The watcher syncs every {every:g} minutes." if every else "The watcher does not sync.", error=True)
        if not every and remote is None:
            if as_json:
                say_json({"every_minutes": None})
            return
    vault, can_ask = open_vault(), may_prompt(yes)

    def sync_with(named: str | None, default: bool) -> "Synced":
        confirm = partial(_ask, default=default) if can_ask else None
        return vault.sync(named, join=join, publish_erase=publish_erase, allow_public=allow_public, confirm=confirm)

    try:
        done = sync_with(remote, default=True)
    except MemtoolError as error:
        if "unconfirmed" not in error.details or not can_ask:
            raise
        done = sync_with(str(error.details["unconfirmed"]), default=False)
    if done.first_push and not can_ask and not as_json:
        say(done.first_push.text)
    report(done, as_json, _synced)
    if remote and not as_json and "sessions" not in open_index().store.local("sync"):
        if can_ask:
            _sync_with_sessions(typer.confirm("Sync whenever an agent's session starts or ends?", err=True))
        else:
            advise("`memtool sync --sessions` does this whenever an agent's session starts or ends.", error=True)


def _sync_with_sessions(is_wanted: bool) -> None:
    with open_index().store.changing_local("sync") as noted:
        noted["sessions"] = is_wanted
    say(f"This machine {'syncs' if is_wanted else 'does not sync'} when a session starts or ends.", error=True)


def _ask(first: "FirstPush", default: bool) -> bool:
    say(first.text, error=True)
    return typer.confirm("Send it?", default=default, err=True)


def _synced(done: "Synced") -> None:
    moved = [f"{count(n, 'commit')} {verb}" for n, verb in ((done.pulled, "received"), (done.pushed, "sent")) if n]
    say("Synced with ", (done.remote, "cyan"), f": {', '.join(moved) or 'nothing new'}.")
    if shown := [path for path in done.changed if not path.startswith(("proposals/", "mnestome/"))]:
        say((f"Changed here: {some(shown, 5)}", "dim"))
    if done.conflicts:
        advise(("Both sides are kept", "yellow"), f" for {some(done.conflicts, 5)}. Choose in `memtool inbox`.")


@commands.command(epilog="Example: memtool clone git@example.org:me/memory.git ~/memory")
def clone(
    url: Annotated[str, typer.Argument(metavar="URL", help="The vault's git remote.")],
    folder: Annotated[str, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    as_json: Json = False,
) -> None:
    """Set up your vault on another machine."""
    from memtool.machine import locate
    from memtool.vault import Vault

    done = Vault.clone(url, folder)
    use = "It is your default vault." if locate.offer_as_default(done.path, None) else "Use it with --vault."
    tell(done, as_json, "Cloned the vault into ", (done.path, "cyan"), f". {use}")
