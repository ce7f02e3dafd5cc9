"""status."""

from typing import TYPE_CHECKING, Any

import typer

from memtool.cli.choices import CAPTURE
from memtool.cli.context import open_vault
from memtool.cli.drafter import drafter_rows, unread_in_words
from memtool.cli.options import Json
from memtool.cli.output import report, say, say_beside, say_json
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
        found, watcher = with_hosts_and_watcher(open_vault())
    except MemtoolError as error:
        # Hooks that could not reach a vault have left their reasons elsewhere.
        for failure in hook_failures(None, system_clock()) if error.code == "no-vault" else ():
            say(("Hook failed ", "bold"), str(failure), error=True)
        raise
    if as_json:
        say_json({**to_data(found), "watcher": watcher})
    else:
        report(found, False, lambda _: _status(found, watcher))


def with_hosts_and_watcher(vault: "Vault") -> tuple["Status", dict[str, Any] | None]:
    """The vault itself knows of neither."""
    from memtool.machine.state import state_folder
    from memtool.watch import client

    found = vault.status()
    watcher = client.ask(state_folder(found.path) or "", {"do": "status"}, 2)
    found.missing.extend(_to_connect_again(found))
    if watcher and watcher["failure"]:
        found.missing.append(f"The watcher reports: {watcher['failure']}")
    return found, watcher


def _to_connect_again(found: "Status") -> list[str]:
    """A remark on each connected host that would not reach this vault."""
    if not (names := [agent.name for agent in found.agents if agent.connected]):
        return []
    from memtool.agents.connect import trouble_with
    from memtool.hosts.known import host_named

    return [
        f"The configuration of {name} {trouble}; run `memtool connect {name}`."
        for name in names
        if (trouble := trouble_with(host_named(name), found.path))
    ]


def _agent(agent: "Agent") -> str:
    reads = f"{agent.name} reads {'only its own' if agent.share == 'own' else 'all that is not private'}"
    if not agent.fired:
        return f"{reads}; {'its hooks have never fired' if agent.has_hooks else 'it has no hooks'}"
    return f"{reads}; hooks last fired {max(agent.fired.values()):%Y-%m-%d %H:%M} ({', '.join(agent.fired)})"


def _checks(found: "Status") -> list[str]:
    """A line for each file that checks come from, and each place where they hold."""
    by_origin: dict[str, list[str]] = {}
    for listed in found.checks:
        file = "TEAM-MEMORY.md" if listed.is_teams else "the charter"
        where = f", in {', '.join(listed.projects)}" if listed.projects else ""
        by_origin.setdefault(f"from {file}{where}", []).append(
            listed.check + ("" if listed.works else " (stops nothing)")
        )
    return [f"{origin}: {'; '.join(checks)}" for origin, checks in by_origin.items()]


def _ledgers(found: "Status") -> str:
    passes = found.consolidation
    parts = [
        f"last pass {passes.finished:%Y-%m-%d %H:%M}" if passes.finished else "no pass yet",
        f"not due at {passes.asked:%Y-%m-%d %H:%M}: {passes.why}" if passes.why else "",
    ]
    return "; ".join(filter(None, [str(found.ledgers), *parts])) if found.ledgers or passes.asked else ""


def _sync(found: "Standing") -> str:
    parts = [
        f"{found.remote}: {found.ahead:,} ahead, {found.behind:,} behind",
        f"last synced {found.synced:%Y-%m-%d %H:%M}" if found.synced else "",
        f"the watcher syncs every {found.every_minutes:g} minutes" if found.every_minutes else "",
    ]
    return "; ".join(filter(None, parts))


def _status(found: "Status", watcher: dict[str, Any] | None) -> None:
    from memtool.status import drafter_trouble, to_do

    kinds = ", ".join(f"{number:,} {source}" for source, number in found.by_source.items())
    waiting = "; `memtool index` finishes them" if found.embedded < found.passages else ""
    spooled = f" {count(found.spooled, 'event')} in the spool." if found.spooled else ""
    rows = [
        ("Vault", f"{found.path} (format {found.format})"),
        ("Memories", f"{found.memories:,}" + (f": {kinds}" if kinds else "")),
        *(("Read-only", f"@{name}: {folder}") for name, folder in found.sources.items()),
        ("Index", f"{count(found.passages, 'passage')}, {found.embedded:,} with vectors{waiting}"),
        ("Last", found.last and f"{found.last.summary} ({found.last.actor}, {found.last.time:%Y-%m-%d %H:%M})"),
        *([("Agent", _agent(agent)) for agent in found.agents] or [("Agents", "none; see `memtool connect --help`")]),
        *(("Checks", line) for line in _checks(found)),
        ("Capture", (found.agents or found.capture != "on") and CAPTURE[found.capture] + spooled),
        ("Watcher", watcher and f"running as process {watcher['pid']}"),
        ("Sync", found.sync and _sync(found.sync)),
        ("Ledgers", _ledgers(found)),
        *(drafter_rows(found.drafter) if found.drafter else [("Drafter", "none; see `memtool drafter --help`")]),
        ("Unread", found.unread.sources and unread_in_words(found.unread)),
        *drafter_trouble(found.drafter),
        *to_do(found),
    ]
    for label, text in rows:
        if text:
            say_beside([(f"{label:12}", "bold")], str(text))
