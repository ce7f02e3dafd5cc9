"""Setting up a second machine."""

import os
from dataclasses import dataclass
from pathlib import Path

from memtool.errors import MemtoolError
from memtool.git.run import Git, time_limit
from memtool.machine.files import remove_tree
from memtool.store import adopt
from memtool.store.settings import SETTINGS, read_settings
from memtool.store.store import Store, disk_error
from memtool.sync import remote
from memtool.text.dates import Clock
from memtool.text.names import new_id


@dataclass(frozen=True)
class Cloned:
    path: str
    remote: str
    commit: str
    missing: list[str]


def clone(url: str, folder: Path, clock: Clock) -> Cloned:
    """Clone a vault. It is made in a scratch folder, so that a failure leaves nothing half done."""
    url, folder = remote.address(url), folder.expanduser().resolve()
    adopt.require_suitable(folder)
    scratch = folder.with_name(f".{folder.name}-{new_id()}.tmp")
    try:
        if folder.exists() and any(folder.iterdir()):
            hint = (
                "Name a new folder. To bring notes that are there along: memtool init, then sync --remote URL --join."
            )
            raise MemtoolError("refused", f"{folder} is not empty. Nothing was changed.", hint)
        scratch.mkdir(parents=True)
        commit = _fill(scratch, url, clock)
        if folder.exists():
            # It may be the working folder, which must stay the same folder. The settings mark a vault, and go last.
            for name in sorted(os.listdir(scratch), key=lambda name: name == SETTINGS):
                os.rename(scratch / name, folder / name)
        else:
            scratch.rename(folder)
    except OSError as error:
        raise disk_error(error) from None
    finally:
        remove_tree(scratch)
    missing = ["Agents, sources, approvals and the drafter belong to each machine; set them up here too."]
    return Cloned(str(folder), remote.shown(url), commit, missing)


def _fill(scratch: Path, url: str, clock: Clock) -> str:
    branch = remote.main_branch(*remote.branches(Git(scratch), url))
    if branch is None:
        hint = "On the machine that has the vault: memtool sync --remote URL"
        raise MemtoolError("not-found", f"{remote.shown(url)} holds no vault yet.", hint)
    # Not at the top: GitPython runs git as it loads, and only our runner says plainly that git is missing.
    from memtool.git import transport

    git = Git(scratch, 10 * time_limit())
    with remote.reaching(url):
        transport.clone(git, url, branch)
    (settings,) = git.blobs([f"HEAD:{SETTINGS}"])
    if settings is None:
        hint = "To make it one: git clone it, then run `memtool init` there."
        raise MemtoolError("no-vault", f"{remote.shown(url)} is not a vault: it has no {SETTINGS}.", hint)
    read_settings(settings)
    # Unlike a checkout, this runs no git hook, which could be one of the files that have just arrived.
    git.run("read-tree", "--reset", "-u", "HEAD")
    store, commit = Store(scratch, clock), git.text("rev-parse", "HEAD")
    store.prepare()
    remote.record(store, remote.reach(store, "origin"), "origin")
    store.save_local("sync", {"seen": commit})
    return commit
