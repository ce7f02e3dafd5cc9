"""Replacing the repository's history, and clearing away every object and record of the old one."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

from memtool.errors import MemtoolError
from memtool.git.run import Git, as_lines
from memtool.machine.files import remove_tree
from memtool.machine.processes import NO_WINDOW
from memtool.store.store import Store
from memtool.text.excerpts import one_line

DROPPED = ("refs/remotes/", "refs/original/", "refs/prefetch/")
_LEFT_REFS = ("ORIG_HEAD", "AUTO_MERGE", "REBASE_HEAD")
_LEFTOVERS = ("FETCH_HEAD", "COMMIT_EDITMSG", "MERGE_MSG", "SQUASH_MSG", "TAG_EDITMSG")


def refs(git: Git) -> dict[str, str]:
    listed = git.text("for-each-ref", "--format=%(objectname) %(refname) %(symref)")
    return {words[1]: words[0] for words in map(str.split, listed.splitlines()) if len(words) == 2}


def synced_ref(store: Store) -> str:
    """The ref of the remote that this machine syncs with. The next sync brings it up to date."""
    remote = store.local("remote")
    return f"refs/remotes/{remote.get('name')}/{remote.get('their_branch')}"


def require_rewritable(store: Store, git: Git, why: str = "") -> None:
    """Refuses a repository with something that would keep the text alive, or be lost with it."""
    if "refs/stash" in refs(git):
        what, hint = "has stashed changes", "Apply or drop them with `git stash`."
    elif "\n" in git.text("worktree", "list"):
        what, hint = "has other worktrees", "Remove them with `git worktree`."
    elif (store.git_dir / "shallow").exists():
        what, hint = "is a shallow clone", "Run `git fetch --unshallow`."
    else:
        return
    cause = f"{why}The vault's repository {what}."
    raise MemtoolError("refused", f"{cause} Nothing was changed.", hint, cause=cause)


def rewrite(store: Store, git: Git, plan: dict[str, Any]) -> None:
    """Rewrite history in a scratch repository that shares the vault's objects. The vault's refs then move at once."""
    old = refs(git)
    tips = {name: tip for name, tip in old.items() if not name.startswith(DROPPED)}
    place = store.state / "rewriting"
    remove_tree(place)
    place.mkdir(mode=0o700)
    try:
        scratch = Git(place, git.seconds)
        env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        scratch.run("init", "-q", "--bare", f"--object-format={git.text('rev-parse', '--show-object-format')}", env=env)
        env["GIT_OBJECT_DIRECTORY"] = str(store.git_dir / "objects")
        creations = as_lines(f"create {name} {tip}" for name, tip in tips.items())
        scratch.run("update-ref", "--stdin", stdin=creations, env=env)
        (place / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
        command = [sys.executable, "-P", "-m", "memtool.erase.filter_repo", "plan.json"]
        process = subprocess.run(
            command,
            cwd=place,
            env=scratch.environment(env),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            creationflags=NO_WINDOW,
        )
        if process.returncode:
            complaint = one_line(process.stderr.decode(errors="replace")[-400:])
            raise MemtoolError("git", f"git-filter-repo failed: {complaint}", "Put that right.")
        listed = scratch.run("for-each-ref", "--format=%(refname) %(objectname)", env=env).decode()
        new = dict(map(str.split, listed.splitlines()))
        moves = [f"update {name} {new[name]} {tip}" for name, tip in tips.items()]
        moves += [f"delete {name} {tip}" for name, tip in old.items() if name not in tips]
        git.run("update-ref", "--stdin", stdin=as_lines(moves))
    finally:
        remove_tree(place)


def drop_remote_refs(git: Git) -> None:
    git.run("update-ref", "--stdin", stdin=as_lines(f"delete {name}" for name in refs(git) if name.startswith(DROPPED)))


def expire_reflogs(git: Git, names: Iterable[str]) -> None:
    for name in names:
        git.run("reflog", "expire", "--expire=now", "--expire-unreachable=now", name, ok=(0, 255))


def purge(store: Store, git: Git) -> None:
    """Remove all that still leads to the old history, and then its objects."""
    for name in _LEFTOVERS:
        (store.git_dir / name).unlink(missing_ok=True)
    for name in ("rr-cache", "lost-found", "logs/refs/remotes"):
        remove_tree(store.git_dir / name)
    heads = [f"refs/remotes/{name}/HEAD" for name in git.text("remote").splitlines()]
    git.run("update-ref", "--no-deref", "--stdin", stdin=as_lines(f"delete {name}" for name in (*_LEFT_REFS, *heads)))
    # The stash is a reflog too, and may have been made since the erase began.
    names = refs(git)
    if "refs/stash" in names:
        expire_reflogs(git, {"HEAD", *names} - {"refs/stash"})
    else:
        expire_reflogs(git, ["--all"])
    # The index remembers the sides of resolved conflicts, which would keep them from being pruned.
    git.run("update-index", "--clear-resolve-undo")
    git.run("gc", "--quiet", "--prune=now", "--force")
