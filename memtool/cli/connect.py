"""connect, disconnect, serve, hook and watch."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from memtool.cli import completion
from memtool.cli.context import open_index, vault_path
from memtool.cli.drafter import offer_background
from memtool.cli.global_options import global_options
from memtool.cli.options import Json, Unlisted, Yes, confirm
from memtool.cli.output import advise, diff_style, say, say_indented, say_json, tell
from memtool.errors import MemtoolError, count

if TYPE_CHECKING:
    from memtool.agents.connect import HostPlan
    from memtool.hosts.host import Host

commands = typer.Typer()

_HOSTS = "claude-code, codex, gemini-cli, opencode, cursor or claude-desktop."
_HOST = typer.Argument(metavar="HOST", help=_HOSTS, autocompletion=completion.hosts)
HostName = Annotated[str, _HOST]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the change and write nothing.")]
Diff = Annotated[bool, typer.Option("--diff", help="Show each line that changes, and not only the files.")]


@commands.command(epilog="Example: memtool connect claude-code --share own")
def connect(
    name: HostName,
    share: Annotated[
        Literal["all", "own"] | None, typer.Option(help="Read all that is not private, or only what it wrote.")
    ] = None,
    unlisted: Unlisted = None,
    auto_memory: Annotated[
        Literal["off", "keep"] | None, typer.Option(help="Switch off the host's own memory?")
    ] = None,
    diff: Diff = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Give an agent this memory. This is your word that it may read the vault."""
    from memtool.agents import connect as connection
    from memtool.hosts.known import host_named
    from memtool.sessions import consent

    host, index = host_named(name), open_index()
    store, quietly = index.store, yes or dry_run or as_json
    chosen = consent.choices(str(store.state))
    earlier_share = chosen["agents"].get(host.name, {}).get("share")
    shared = share or ("own" if earlier_share == "own" else "all")
    readable = index.run(lambda: connection.readable(index.catalog(), host, shared))
    own_memory = connection.auto_memory(host)
    if not as_json:
        say_indented("\n".join([readable, *connection.dialogs(host)]), margin="")
        say()

    records = chosen["unlisted"] if unlisted is None else unlisted == "record"
    if unlisted is None and host.hooks_file:
        records = confirm("Log sessions in projects that you have not listed?", default=records, yes=quietly)
    turn_off = own_memory is connection.OwnMemory.TURNED_OFF if auto_memory is None else auto_memory == "off"
    if auto_memory is None and own_memory is connection.OwnMemory.ON:
        question = f"{host.title} also keeps a memory of its own. Switch that off until you disconnect?"
        turn_off = confirm(question, default=False, yes=quietly)

    plan = connection.plan_connect(host, str(store.root), turn_off)
    if not as_json:
        _show(plan, diff, dry_run)
    if _agreed(plan, dry_run, quietly):
        connection.carry_out(plan, shared)
        with store.changing_local("choices") as choices:
            choices["unlisted"] = records
    notes = _after_connecting(host, records, own_memory not in ("off", "none") and not turn_off)
    switched_off = connection.switched_off(host)
    if as_json:
        notes = [*switched_off, *notes, *connection.dialogs(host)]
        say_json(_planned(plan, dry_run) | {"share": shared, "unlisted": records, "readable": readable, "notes": notes})
    elif not dry_run:
        ending = ", but that does not work yet.\n" if switched_off else ".\n"
        warnings = [(f"{remark}\n", "yellow") for remark in switched_off]
        advise(f"{host.title} is connected to ", (str(store.root), "cyan"), ending, *warnings, "\n".join(notes))
    elif switched_off:
        say(("\n".join(switched_off), "yellow"))
    if not quietly:
        offer_background(store, [host.name])


def _after_connecting(host: "Host", records: bool, keeps_own_memory: bool) -> list[str]:
    notes = [host.afterwards]
    if host.hooks_file and records:
        notes.append("Sessions in every project are logged; `memtool project DIR --use none` keeps one out.")
    elif host.hooks_file:
        notes.append("Sessions are logged only where you run `memtool project DIR --use this`.")
    if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):
        notes.append("This memtool lies in a cache, as under uvx. To keep it, `uv tool install` it and connect again.")
    if keeps_own_memory:
        notes.append(f"{host.title}'s own auto-memory is on too; `--auto-memory off` switches it off, reversibly.")
    return [*notes, f"`memtool status` shows whether it works, and `memtool disconnect {host.name}` reverses this."]


def _planned(plan: "HostPlan", dry_run: bool) -> dict[str, object]:
    changes = [{"file": str(change.file), "diff": change.diff} for change in plan.changes]
    return {"host": plan.host.name, "changes": changes, "written": bool(changes) and not dry_run}


def _show(plan: "HostPlan", diff: bool, dry_run: bool) -> None:
    """Name the files that change, and on request their lines."""
    for change in plan.changes:
        verb = "Changes"
        if change.before is None:
            verb = "Creates"
        elif change.after is None:
            verb = "Removes"
        say(f"{verb} ", (str(change.file), "bold"))
        if diff or dry_run:
            for line in change.diff.split("\n"):
                say((line, diff_style(line)))
            say()
    if not plan.changes:
        say("No file needs to change.")
    elif dry_run:
        say("Nothing was written.")


def _agreed(plan: "HostPlan", dry_run: bool, yes: bool) -> bool:
    """Whether to carry the plan out. A no ends the command."""
    question = f"Change {count(len(plan.changes), 'file')}? (--diff shows the lines)"
    if plan.changes and not dry_run and not confirm(question, default=True, yes=yes):
        raise typer.Exit(1)
    return not dry_run


@commands.command(epilog="Example: memtool disconnect claude-code")
def disconnect(
    name: Annotated[str | None, _HOST] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every host, and memtool's own settings too.")] = False,
    diff: Diff = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Take memtool out of a host's configuration. The vault keeps everything."""
    from memtool.agents import connect as connection
    from memtool.agents import disconnect as leaving
    from memtool.hosts.known import HOSTS, host_named
    from memtool.machine.locate import default_vault, find_vault

    if (name is not None) == everything:
        raise MemtoolError("usage", "Name one host, or give --all.", f"The hosts are {_HOSTS}")
    vaults, notes = connection.connected(), list[str]()
    for host in HOSTS.values():
        if host.has_plugin() and (default := default_vault()):
            vaults.setdefault(host.name, default)
    hosts = connection.hosts_with_memtool() if name is None else [host_named(name)]
    plans = [connection.plan_disconnect(host) for host in hosts]
    for plan in plans:
        if not as_json:
            _show(plan, diff, dry_run)
        if _agreed(plan, dry_run, yes or as_json):
            connection.carry_out(plan)
            notes.append(f"{plan.host.title} is disconnected.")
            notes += leaving.shut_plugin_out(plan.host)
    left = [vaults[host.name] for host in hosts if host.name in vaults]
    if everything:
        left = leaving.with_projects_vaults([*left, *filter(None, [find_vault(global_options.vault), default_vault()])])
    if not dry_run:
        for vault in left:
            notes += leaving.wind_down(vault, everything)
    if everything and not dry_run:
        leaving.remove_own_files()
        notes += ["memtool's own settings are removed, so no vault is the default.", *leaving.what_remains(left)]
    if as_json and everything:
        say_json({"hosts": [_planned(plan, dry_run) for plan in plans], "notes": notes})
    elif as_json:
        say_json(_planned(plans[0], dry_run) | {"notes": notes})
    elif notes:
        say("\n".join(notes))


@commands.command(epilog="Example: memtool serve --agent my-agent")
def serve(
    agent: Annotated[str, typer.Option(help="The name that it writes under.")] = "agent",
    folder: Annotated[str | None, typer.Option(help="Its project's folder; the working folder by default.")] = None,
    channel: Annotated[bool, typer.Option("--channel", help="Offer an autonomous agent the channel's tools.")] = False,
) -> None:
    """Run the MCP server on standard input and output. Hosts start this."""
    from memtool.agents.server import serve as run
    from memtool.machine.locate import find_vault

    # A plugin starts this before there is any vault, and its hook says what to do.
    run(vault_path() if channel or find_vault(global_options.vault) else "", agent, folder, channel)


@commands.command(epilog="Example: memtool hook claude-code < event.json")
def hook(name: HostName) -> None:
    """Handle one hook event from standard input. Hosts run this; it always exits 0."""
    from memtool.agents.hook import run

    run(name, global_options.vault)


@commands.command(epilog="Example: memtool watch --settle-seconds 600")
def watch(
    stop: Annotated[bool, typer.Option("--stop", help="End the one that is running.")] = False,
    auto: Annotated[Literal["on", "off"] | None, typer.Option(help="Set whether hooks may start it.")] = None,
    idle_minutes: Annotated[float, typer.Option(min=0, help="Exit after this long unused.")] = 30,
    settle_seconds: Annotated[float, typer.Option(min=0, help="Commit hand edits after this long.")] = 300,
    as_json: Json = False,
) -> None:
    """Keep the index warm and commit settled edits. Optional; hooks start it."""
    from memtool.watch import client, resident

    store = open_index().store
    if auto:
        with store.changing_local("choices") as chosen:
            chosen["start_watcher"] = auto == "on"
        tell({"auto": auto}, as_json, f"Hooks {'may' if auto == 'on' else 'will not'} start a watcher.")
    elif stop:
        stopped = resident.stop(str(store.state))
        tell({"stopped": stopped}, as_json, "Stopped it." if stopped else "No watcher is running.")
    elif not client.is_allowed():
        raise MemtoolError("refused", "MEMTOOL_WATCH=0 keeps a watcher from starting.", "Unset it.")
    else:
        watcher = resident.Watcher(Path(store.root), idle_minutes, settle_seconds)
        why = watcher.run(lambda: say(f"Watching {store.root}. Ctrl-C ends it.", error=True))
        tell({"ended": why}, as_json, f"The watcher ended: {why}.")
