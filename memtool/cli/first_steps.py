"""What `init` offers once the vault stands: the history of each host here, a connection to it, and a drafter."""

import shlex
from collections.abc import Callable
from functools import partial

import typer

from memtool.agents.connect import connected, set_share
from memtool.cli.connect import connect
from memtool.cli.context import may_prompt, open_index
from memtool.cli.drafter import offer_background
from memtool.cli.exchange import import_
from memtool.cli.global_options import global_options
from memtool.cli.options import confirm
from memtool.cli.output import advise, say
from memtool.errors import MemtoolError, count
from memtool.hosts.host import Host
from memtool.hosts.known import HOSTS
from memtool.machine.locate import default_vault


def offer(vault: str, yes: bool) -> None:
    """Ask about each step, or without a terminal name its command. Each gives something away, so the default is no."""
    global_options.vault = vault
    asks, connected_hosts = may_prompt(yes), connected()
    installed = [host for host in HOSTS.values() if host.folder.is_dir()]
    has_imported, later = False, list[str]()
    for host in installed:
        if number := host.past_sessions():
            sessions = count(number, "past session")
            question = f"\n{host.title} has {sessions} in {host.folder}.\nImport them, with its notes and rules?"
            if confirm(question, default=False, yes=yes):
                has_imported |= _has_worked(partial(import_, str(host.folder)))
            else:
                later.append(f"memtool import {shlex.quote(str(host.folder))}  # {sessions}")
        if host.name in connected_hosts:
            continue
        if host.has_plugin() and vault == default_vault():
            _agree_to_plugin(host, vault, yes)
        elif confirm(f"\nConnect {host.title} to this vault?", default=False, yes=yes):
            _has_worked(partial(connect, host.name))
        else:
            later.append(f"memtool connect {host.name}")
    if asks:
        offer_background(open_index().store, [host.name for host in installed])
    if has_imported:
        later.insert(0, "memtool prune  # review what those sessions have taught")
    advise("\nNext:", *(f"\n  {command}" for command in [*later, 'memtool remember "..."', 'memtool recall "..."']))


def _agree_to_plugin(host: Host, vault: str, yes: bool) -> None:
    say(f"\n{host.title} has memtool's plugin: its agent reads what is not private here, and its sessions are logged.")
    if not confirm("Go on so?", default=True, yes=yes):
        set_share(vault, host, "none")
        advise(f"It gets nothing from this vault, until you run `memtool connect {host.name}`.")


def _has_worked(step: Callable[[], None]) -> bool:
    """Take a step and report its failure, so that one host's trouble does not keep the next from being offered."""
    try:
        step()
    except typer.Exit:
        return False
    except MemtoolError as error:
        say(("Error: ", "red"), str(error), error=True)
        return False
    return True
