"""Kills operations with SIGKILL, at each step or at random, and checks what the next command makes of it.

`python killing.py FOLDER STRIDE RANDOM`: every STRIDE-th step of each operation, then RANDOM kills at random times.
It forks, so it runs as a program of its own.
"""

import os
import random
import shutil
import signal
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from machines import TRIP, bare, clone
from support import git, tree, write
from toolbox import some_uses, use

from memtool import Vault

STEPS = ("subprocess.Popen", "os.rename", "os.remove", "os.link", "os.mkdir")
# Each with the files that it must change together, or not at all.
OPERATIONS = {
    "remember": (lambda vault: vault.remember("The boiler was serviced."), ("memories/",)),
    "accept": (
        lambda vault: [vault.accept(proposal.id) for proposal in vault.inbox().proposals],
        ("bins", "proposals/"),
    ),
    "consolidate": (lambda vault: vault.consolidate(), ("ledgers/",)),
    "age": (lambda vault: vault.age(), ("proposals/",)),
    "sync": (lambda vault: vault.sync(), ("trip", "theirs", "bins")),
}


def prepare(folder, name):
    folder.mkdir(parents=True)
    with Vault(Vault.init(folder / "vault").path) as vault:
        write(vault, "memtool.yaml", "format: 1\nmodel: none\nmnestome: {half_life: 20, cycle: 9000}\n")
        write(vault, "trip.md", TRIP)
        for copy in "ab":
            write(vault, f"bins-{copy}.md", "The bins go out on Thursday evening.\n")
        if name == "accept":
            vault.prune()
        if name == "consolidate":
            for topic in ("bike", "garden"):
                vault.ledger_new(topic)
            write(vault, "spent.md", "Bought a bike bell for 10 EUR.\n\nBought a garden hose for 20 EUR.\n")
        if name == "age":
            vault.record([use("fax", "telex"), *some_uses(30)])
        if name == "sync":
            vault.sync(bare(folder / "remote"))
            with clone(folder / "remote", folder / "other") as other:
                write(other, "trip.md", TRIP.replace("Monday", "Friday"))
                write(other, "theirs.md", "From the other machine.\n")
                other.forget("bins-a.md")
                other.sync()
            shutil.rmtree(folder / "other")
            write(vault, "trip.md", TRIP.replace("Monday", "Tuesday"))
        vault.snapshot("ready")


def state(folder, name):
    """A new memory's id is random, so only its last line counts."""
    found = {path: data for path, data in tree(folder / "vault").items() if path.startswith(OPERATIONS[name][1])}
    found = {path: data for path, data in found.items() if not Path(path).name.startswith(".")}
    return {path: data.splitlines()[-1] for path, data in found.items()} if name == "remember" else found


def descendants(process):
    with suppress(OSError):
        for child in map(int, Path(f"/proc/{process}/task/{process}/children").read_text().split()):
            yield from (child, *descendants(child))


def killed(folder, name, step=None, seconds=None, with_git=False):
    """Whether it was killed before it ended. `with_git` takes its git commands too, as a power cut would."""
    if not (child := os.fork()):
        steps = count()
        sys.addaudithook(
            lambda event, _: event in STEPS and next(steps) == step and os.kill(os.getpid(), signal.SIGKILL)
        )
        try:
            OPERATIONS[name][0](Vault(folder / "vault"))
            os._exit(0)
        finally:
            os._exit(1)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGSTOP)
        # The remote is another machine, and keeps its power.
        for process in [child, *(descendant for descendant in descendants(child) if with_git and is_local(descendant))]:
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    # A child that was just forked holds the vault's lock until it has died too. No command starts that quickly.
    time.sleep(0.05)
    assert status in (0, -signal.SIGKILL), f"{name} failed by itself"
    return bool(status)


def is_local(process):
    with suppress(OSError):
        return b"-pack" not in Path(f"/proc/{process}/cmdline").read_bytes()
    return False


class Trial:
    def __init__(self, scratch, name):
        self.name, self.folder, self.saved = name, scratch / name, scratch / f"{name}-saved"
        prepare(self.folder, name)
        shutil.copytree(self.folder, self.saved)
        self.before = state(self.folder, name)
        with Vault(self.folder / "vault") as vault:
            OPERATIONS[name][0](vault)
        self.after = state(self.folder, name)
        assert self.before != self.after
        self.reset()
        began = time.monotonic()
        killed(self.folder, name)
        self.seconds = time.monotonic() - began

    def reset(self):
        # A git command that outlived its parent may still be writing there.
        self.folder.rename(spent := self.folder.with_name(f"spent-{time.monotonic_ns()}"))
        shutil.rmtree(spent, ignore_errors=True)
        shutil.copytree(self.saved, self.folder)

    def run(self, **how):
        self.reset()
        was_killed, where = killed(self.folder, self.name, **how), (self.name, how)
        with Vault(self.folder / "vault") as vault:
            assert not (status := vault.status()).uncommitted, (where, status.missing)
            assert state(self.folder, self.name) in (self.before, self.after), where
            OPERATIONS[self.name][0](vault)
            assert state(self.folder, self.name) == self.after, where
            assert vault.snapshot("again").commit, where
            assert git(vault, "status", "--porcelain") == "", where
            assert vault.check().ok, (where, vault.check().problems)
            ids = [change.id for change in vault.log(limit=999, everything=True).entries]
            assert len(set(ids)) == len(ids), where
            if self.name == "sync":
                assert [proposal.kind for proposal in vault.inbox().proposals] == ["conflict"], where
            git(vault, "fsck", "--no-dangling")
        return was_killed


def main(scratch, stride, kills):
    os.environ.update(MEMTOOL_NOW="2026-06-15T09:30:00+00:00", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    trials, chance = [Trial(scratch, name) for name in OPERATIONS], random.Random(0)
    for trial in trials:
        steps = next(n for n, step in enumerate(count(stride // 2, stride)) if not trial.run(step=step))
        print(f"{trial.name}: killed at {steps} steps", flush=True)
    done = 0
    while done < kills:
        trial = trials[done % len(trials)]
        done += trial.run(seconds=chance.uniform(0, trial.seconds), with_git=chance.random() < 0.5)
    print(f"killed {done} times at random")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
