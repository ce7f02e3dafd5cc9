"""status."""

from typing import TYPE_CHECKING, Any

import typer

from memtool.cli.choices import CAPTURE
from memtool.cli.context import open_vault
from memtool.cli.drafter import drafter_rows, unread_in_words
from memtool.cli.global_options import with_vault_named
from memtool.cli.options import Json
from memtool.cli.output import report, say, say_json, say_rows
from memtool.errors import MemtoolError, count

if TYPE_CHECKING:
    from memtool.status import Agent, Standing, Status
    from memtool.vault import Vault

commands = typer.Typer()


@commands.command(epilog="Example: memtool status")
def status(as_json: Json = False) -> None:
    """Show what the vault holds, who is connected, and what needs attention."""
    from memtool.status import hook_failures
    from memtool.text.data import to_data
    from memtool.text.dates import system_clock

    try:
        state, watcher = with_hosts_and_watcher(open_vault())
    except MemtoolError as error:
        # Hooks that could not reach a vault have left their reasons elsewhere.
        if error.code == "no-vault":
            for failure in hook_failures(None, system_clock()):
                say(("Hook failed ", "bold"), str(failure), error=True)
        raise
    if as_json:
        say_json({**to_data(state), "watcher": watcher})
    else:
        report(state, False, lambda _: _status(state, watcher))


def with_hosts_and_watcher(vault: "Vault") -> tuple["Status", dict[str, Any] | None]:
    """The vault's status with remarks on its hosts and its watcher, and what the watcher says of itself."""
    from memtool.machine.state import state_folder
    from memtool.watch import client

    state = vault.status()
    watcher = client.ask(state_folder(state.path) or "", {"do": "status"}, 2)
    state.missing.extend(_host_remarks(state))
    if watcher and watcher["failure"]:
        state.missing.append(f"The watcher reports: {watcher['failure']}")
    return state, watcher


def _host_remarks(state: "Status") -> list[str]:
    """A remark on each connected host that would not reach this vault, and on each setting that switches it off."""
    from memtool.hosts.known import HOSTS

    connected = {agent.name for agent in state.agents if agent.connected}
    if not (hosts := [host for host in HOSTS.values() if host.name in connected or host.has_plugin()]):
        return []
    from memtool.agents.connect import switched_off, trouble_with

    remarks = []
    for host in hosts:
        if host.name in connected and (trouble := trouble_with(host, state.path)):
            remarks.append(f"The configuration of {host.name} {trouble}; run `memtool connect {host.name}`.")
        remarks += switched_off(host)
    return remarks


def _agent(agent: "Agent") -> str:
    reads = f"{agent.name} reads {'only its own' if agent.share == 'own' else 'all that is not private'}"
    if not agent.fired:
        return f"{reads}; {'its hooks have never fired' if agent.has_hooks else 'it has no hooks'}"
    return f"{reads}; hooks last fired {max(agent.fired.values()):%Y-%m-%d %H:%M} ({', '.join(agent.fired)})"


def _checks(state: "Status") -> list[str]:
    """A line for each file that checks come from, and each place where they hold."""
    by_origin: dict[str, list[str]] = {}
    for listed in state.checks:
        file = "TEAM-MEMORY.md" if listed.is_teams else "the charter"
        where = f", in {', '.join(listed.projects)}" if listed.projects else ""
        check = listed.check if listed.works else f"{listed.check} (stops nothing)"
        by_origin.setdefault(f"from {file}{where}", []).append(check)
    return [f"{origin}: {'; '.join(checks)}" for origin, checks in by_origin.items()]


def _ledgers(state: "Status") -> str:
    passes = state.consolidation
    parts = [
        f"last pass {passes.finished:%Y-%m-%d %H:%M}" if passes.finished else "no pass yet",
        f"not due at {passes.asked:%Y-%m-%d %H:%M}: {passes.why}" if passes.why else "",
    ]
    return "; ".join(filter(None, [str(state.ledgers), *parts])) if state.ledgers or passes.asked else ""


def _sync(sync: "Standing") -> str:
    parts = [
        f"{sync.remote}: {sync.ahead:,} ahead, {sync.behind:,} behind",
        f"last synced {sync.synced:%Y-%m-%d %H:%M}" if sync.synced else "",
        f"the watcher syncs every {sync.every_minutes:g} minutes" if sync.every_minutes else "",
    ]
    return "; ".join(filter(None, parts))


def _status(state: "Status", watcher: dict[str, Any] | None) -> None:
    from memtool.status import drafter_trouble, to_do

    kinds = ", ".join(f"{number:,} {source}" for source, number in state.by_source.items())
    waiting = "; `memtool index` finishes them" if state.embedded < state.passages else ""
    spooled = f" {count(state.spooled, 'event')} in the spool." if state.spooled else ""
    rows = [
        ("Vault", f"{state.path} (format {state.format})"),
        ("Memories", f"{state.memories:,}" + (f": {kinds}" if kinds else "")),
        *(("Read-only", f"@{name}: {folder}") for name, folder in state.sources.items()),
        ("Index", f"{count(state.passages, 'passage')}, {state.embedded:,} with vectors{waiting}"),
        ("Last", state.last and f"{state.last.summary} ({state.last.actor}, {state.last.time:%Y-%m-%d %H:%M})"),
        *([("Agent", _agent(agent)) for agent in state.agents] or [("Agents", "none; see `memtool connect --help`")]),
        *(("Checks", line) for line in _checks(state)),
        ("Capture", (state.agents or state.capture != "on") and CAPTURE[state.capture] + spooled),
        ("Watcher", watcher and f"running as process {watcher['pid']}"),
        ("Sync", state.sync and _sync(state.sync)),
        ("Ledgers", _ledgers(state)),
        *(drafter_rows(state.drafter) if state.drafter else [("Drafter", "none; see `memtool drafter --help`")]),
        ("Unread", state.unread.sources and unread_in_words(state.unread)),
        *drafter_trouble(state.drafter),
        *to_do(state),
    ]
    quoting = ("Last", "Checks")
    say_rows((label, text if label in quoting else with_vault_named(str(text or ""))) for label, text in rows)
