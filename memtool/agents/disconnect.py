"""What follows a disconnection, so that no turn stays in the spool and no process stays behind."""

import os
from contextlib import closing, suppress
from pathlib import Path

from memtool import capture
from memtool.agents.connect import connected, set_share
from memtool.hosts.host import Host
from memtool.hosts.known import HOSTS
from memtool.machine.locate import default_vault, user_file
from memtool.machine.state import state_folder
from memtool.search.model import downloaded
from memtool.sessions import consent, spooled
from memtool.store.settings import MODEL
from memtool.watch import resident


def shut_plugin_out(host: Host) -> list[str]:
    """Keep a host's plugin from the default vault, and say how the host removes it."""
    if not host.has_plugin():
        return []
    if (vault := default_vault()) and state_folder(vault):
        set_share(vault, host, "none")
    return [f"Its plugin reads and logs nothing now. `{host.plugin_removal}` removes that too."]


def wind_down(vault: str, for_good: bool) -> list[str]:
    """Flush the spool and stop the watcher, if no host uses the vault any more. Returns what to tell the person.

    A watcher that syncs on a schedule still has work, unless this is `for_good`.
    """
    state = state_folder(vault)
    if not state or vault in connected().values():
        return []
    with closing(spooled.open_index(Path(vault))) as index:
        with index.store.changing_local("choices") as chosen:
            # A session that is still open has its hooks, and a lost record has left its host's share standing.
            for name, agent in chosen.get("agents", {}).items():
                if for_good and name in HOSTS:
                    agent["share"] = "none"
        notes = []
        is_needed = not for_good and index.store.local("sync").get("every")
        if not is_needed and resident.stop(state):
            notes.append("The watcher is stopped.")
        flushed = index.run(lambda: capture.flush(index, everything=True))
    if flushed.commit:
        notes.append("The last turns are in their logs.")
    return notes + flushed.missing


def with_projects_vaults(vaults: list[str]) -> list[str]:
    """Those of these vaults that exist, and the ones that they choose for projects. Hooks start a watcher in each."""
    chosen = []
    for state in filter(None, map(state_folder, vaults)):
        projects = consent.choices(state)["projects"]
        chosen += [project["vault"] for project in projects if project["vault"] not in (None, "this")]
    return [vault for vault in dict.fromkeys(vaults + chosen) if state_folder(vault)]


def what_remains(vaults: list[str]) -> list[str]:
    """Where the person finds what leaving does not remove."""
    notes = [f"Your vault stays in {vault}." for vault in vaults]
    if revision := downloaded(MODEL):
        notes.append(f"The embedding model stays in {revision.parents[1]}.")
    return notes


def remove_own_files() -> None:
    for name in ("config", "hook-failures"):
        Path(user_file(name)).unlink(missing_ok=True)
    with suppress(OSError):
        os.rmdir(os.path.dirname(user_file()))
