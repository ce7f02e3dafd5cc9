"""Cloning, fetching, pushing and naming remotes, through GitPython. It is slow to import, so load it on first use."""

import os
import subprocess
from functools import partial
from typing import Any

import git

from memtool.git import failures
from memtool.git.failures import Failed
from memtool.git.run import CONFIGURATION, ENVIRONMENT, REDIRECTS, Git


class _Commands(git.Git):
    """GitPython's commands, in this vault whatever the environment says, and ended as our own are."""

    def __init__(self, runner: Git) -> None:
        super().__init__(runner.root)
        self._runner = runner
        self.set_persistent_git_options(c=list(CONFIGURATION))
        # The person's pre-push hook expects ordinary pathspecs.
        settings = ENVIRONMENT | {"GIT_LITERAL_PATHSPECS": "0", "GIT_CEILING_DIRECTORIES": str(runner.root.parent)}
        self.update_environment(**settings)

    def execute(self, command: Any, **_: Any) -> Any:  # type: ignore[override]
        name = command[1 + 2 * len(CONFIGURATION)]
        # GitPython cannot unset a variable. These are set by git's hooks, whose shell has `env` on every system.
        unset = []
        for variable in os.environ.keys() & REDIRECTS:
            unset += ["-u", variable]
        if unset:
            command = ["env", *unset, *command]
        # `kill_after_timeout` raises on Windows, and elsewhere gives git no time to remove its locks.
        launch = partial(super().execute, command, as_process=True)
        return self._runner.attend(name, lambda **options: _process_of(launch(**options)))


def _process_of(launched: Any) -> "subprocess.Popen[bytes]":
    """Takes a process out of GitPython's wrapper, which would end it as soon as the wrapper is dropped."""
    process: subprocess.Popen[bytes] = launched.proc
    launched.proc = None
    return process


def clone(into: Git, url: str, branch: str) -> None:
    """Clone into an empty folder, without a checkout."""
    options = {"quiet": True, "no_checkout": True, "no_local": True, "config": "core.autocrlf=false"}
    _Commands(into).clone("--", url, ".", origin="origin", branch=branch, **options)


def add_remote(runner: Git, name: str, url: str) -> None:
    _Commands(runner).remote("add", name, url)


def remove_remote(runner: Git, name: str) -> None:
    _Commands(runner).remote("remove", name)


def fetch(runner: Git, remote: str, refspec: str) -> None:
    """Fetch with the plain command. `Remote.fetch` would read FETCH_HEAD, which is the person's and is left alone."""
    options = {"quiet": True, "no_tags": True, "no_recurse_submodules": True, "no_write_fetch_head": True}
    _Commands(runner).fetch("--", remote, refspec, **options)


def push(runner: Git, remote: str, commit: str, ref: str, replacing: str = "") -> bool:
    """Push a commit; False if another machine was quicker. Only with `replacing`, the lease, is it forced.

    `Remote.push` reports nothing for a commit that is named by its id, not even a refusal.
    """
    lease = f"{ref}:{replacing}" if replacing else None
    options = {"quiet": True, "no_follow_tags": True, "recurse_submodules": "no", "force_with_lease": lease}
    try:
        _Commands(runner).push("--", remote, f"{commit}:{ref}", **options)
    except Failed as error:
        if failures.is_a_lost_race(error):
            return False
        raise failures.of_a_push(error) from None
    return True
