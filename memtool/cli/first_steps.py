"""What `init` offers once the vault stands: the history of each host here, a connection to it, and a drafter."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import typer

from memtool.agents.connect import connected, set_share
from memtool.cli.connect import connect
from memtool.cli.context import given, has_terminal, open_index
from memtool.cli.drafter import offer_background
from memtool.cli.exchange import import_
from memtool.cli.options import confirm
from memtool.cli.output import say
from memtool.errors import MemtoolError, count
from memtool.hosts.host import Host
from memtool.hosts.known import HOSTS
from memtool.machine.locate import default_vault


def _offers() -> list[tuple[Host, int, bool]]:
    """Each host that is installed, with its number of past sessions, and whether it lacks a vault."""
    taken = connected()
    return [(host, host.past_sessions(), host.name not in taken) for host in HOSTS.values() if host.folder.is_dir()]


def offer(vault: str, yes: bool) -> None:
    """Each gives something away, so the default is no. Without a terminal the commands are only named."""
    given.vault, asks, has_imported, later = vault, has_terminal() and not (yes or given.yes), False, list[str]()
    for host, sessions, is_free in _offers():
        found = f"{host.title} has {count(sessions, 'past session')} in {host.folder}."
        if (
            sessions
            and asks
            and confirm(f"\n{found}\nImport them, with its notes and rules?", default=False, yes=False)
        ):
            has_imported |= _has_worked(partial(import_, str(host.folder)))
        elif sessions:
            later.append(f"memtool import {shlex.quote(str(host.folder))}  # {count(sessions, 'past session')}")
        if is_free and host.has_plugin() and vault == default_vault():
            _agree_to_plugin(host, vault, asks)
        elif is_free and asks and confirm(f"\nConnect {host.title} to this vault?", default=False, yes=False):
            _has_worked(partial(connect, host.name))
        elif is_free:
            later.append(f"memtool connect {host.name}")
    if asks:
        offer_background(open_index().store, [host.name for host, _, _ in _offers()])
    later = ["memtool prune  # review what those sessions have taught", *later] if has_imported else later
    say("\nNext:", *(f"\n  {each}" for each in [*later, 'memtool remember "..."', 'memtool recall "..."']))


def _agree_to_plugin(host: Host, vault: str, asks: bool) -> None:
    say(f"\n{host.title} has memtool's plugin: its agent reads what is not private here, and its sessions are logged.")
    if asks and not confirm("Go on so?", default=True, yes=False):
        set_share(vault, host, "none")
        say(f"It gets nothing from this vault, until you run `memtool connect {host.name}`.")


def _has_worked(step: Callable[[], None]) -> bool:
    """One host's trouble does not keep the next from being offered."""
    with suppress(typer.Exit):
        try:
            step()
        except MemtoolError as error:
            say(("Error: ", "red"), str(error), error=True)
        else:
            return True
    return False
