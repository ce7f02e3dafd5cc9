"""How a working folder is recognised again. Hooks import this, so it loads next to nothing.

A folder has identifiers: `commit:` its first commit, `remote:` its origin, and `here:` for this machine alone.
Nothing is ever written into the folder itself.
"""

import hashlib
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from memtool.machine.state import git_folder, read_disposable, read_line, write_json

_GET_GENERATION = 0x80087601


class Place(NamedTuple):
    folder: str = ""
    name: str = ""
    """What the project is called if it has no name yet. Empty where there is no project."""
    identifiers: tuple[str, ...] = ()
    branch: str = ""
    top: str = ""
    """The top of its checkout."""
    main: str = ""
    """The top of the main checkout, which differs in a worktree."""

    @property
    def root(self) -> str:
        return self.top or self.folder


def place_of(folder: str, vault: str, state: str, seconds: float = 30) -> Place:
    folder = top = os.path.realpath(folder)
    while (git := git_folder(top)) is None and top != os.path.dirname(top):
        top = os.path.dirname(top)
    not_projects = (os.path.realpath(os.path.expanduser("~")), os.path.dirname(top) if git is None else "")
    if git is None or top in not_projects:
        if folder in (*not_projects, vault) or not os.path.isdir(folder):
            return Place(folder)
        return Place(folder, os.path.basename(folder), (local_identifier(folder),))
    if top == vault:
        return Place(folder)
    common = os.path.normpath(os.path.join(git, read_line(os.path.join(git, "commondir"))))
    main = os.path.dirname(common) if os.path.basename(common) == ".git" else common
    here = local_identifier(main)
    identifiers = _travelling_identifiers(top, common, here, state, seconds)
    remotes = (identifier.rpartition("/")[2] for identifier in identifiers if identifier.startswith("remote:"))
    name = next(remotes, os.path.basename(main))
    return Place(folder, name.removesuffix(".git"), (here, *identifiers), _branch(top, git, seconds), top, main)


def _branch(top: str, git: str, seconds: float) -> str:
    """The checked-out branch, or nothing."""
    # Reading the file spares each hook a process. In git's reftable format it holds a name that no branch can have.
    head = read_line(os.path.join(git, "HEAD"))
    if head != "ref: refs/heads/.invalid":
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref:") else ""

    from pathlib import Path

    from memtool.errors import MemtoolError
    from memtool.git.run import Git

    with suppress(MemtoolError):
        return Git(Path(top), seconds).branch()
    return ""


def local_identifier(folder: str) -> str:
    """A folder's identifier on this machine, which survives a move.

    An inode's number alone would not do: a later folder can get it again.
    """
    status = os.stat(folder)
    born = getattr(status, "st_birthtime", None)
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            handle = os.open(folder, os.O_RDONLY)
            try:
                born = int.from_bytes(fcntl.ioctl(handle, _GET_GENERATION, bytes(8)), sys.byteorder)
            finally:
                os.close(handle)
    return f"here:{status.st_ino}-{born}" if born else f"here:{folder}"


def _travelling_identifiers(top: str, common: str, here: str, state: str, seconds: float) -> list[str]:
    """The identifiers that hold on any machine. They are cached until the repository's configuration changes."""
    cache = os.path.join(state, "cache", "places", hashlib.sha256(os.fsencode(here)).hexdigest()[:16] + ".json")
    stamp, cached = _changed(common, "config"), read_disposable(cache)
    # Without a commit, the answer holds until a branch is made or chosen.
    branches = [_changed(common, name) for name in ("HEAD", "logs", "refs/heads", "packed-refs", "reftable")]
    if cached.get("stamp") == stamp and cached.get("branches", branches) == branches:
        return list(cached["marks"])

    from pathlib import Path

    from memtool.errors import MemtoolError
    from memtool.git.run import Git

    git, identifiers, is_final = Git(Path(top), seconds), [], True
    with suppress(MemtoolError):
        if remote := _remote(git.text("config", "--get", "remote.origin.url", ok=(0, 1))):
            identifiers.append(f"remote:{remote}")
        if not os.path.exists(os.path.join(common, "shallow")):
            first = git.text("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--", ok=(0, 128))
            if first:
                identifiers.append(f"commit:{first[:16]}")
            is_final = bool(first)
    with suppress(OSError):
        until = {} if is_final else {"branches": branches}
        write_json(cache, {"stamp": stamp, "marks": identifiers, **until}, durable=False)
    return identifiers


def _changed(folder: str, name: str) -> int:
    try:
        return os.stat(os.path.join(folder, name)).st_mtime_ns
    except OSError:
        return 0


def _remote(url: str) -> str:
    """`host/owner/name`, without credentials, and the same over SSH and HTTPS. Empty for a local path."""
    if ":" not in url or url.startswith("file:"):
        return ""
    match = re.fullmatch(r"(?:\w+://)?(?:[^/]*@)?([\w.-]{2,})(?::\d+/|[:/])/*([^?#]+?)(?:\.git)?/*(?:[?#].*)?", url)
    return f"{match[1]}/{match[2]}".lower() if match else ""


def is_same(identifiers: Sequence[str], others: Sequence[str]) -> bool:
    """Whether two lists of identifiers are those of one project."""
    shared = {identifier.partition(":")[0] for identifier in set(identifiers) & set(others)}
    if shared != {"commit"}:
        return bool(shared)
    # Projects begun from one template share their first commit.
    ours, theirs = _remote_paths(identifiers), _remote_paths(others)
    return not ours or not theirs or bool(ours & theirs)


def _remote_paths(identifiers: Sequence[str]) -> set[str]:
    """The `owner/name` of each remote. The host is left out, since SSH aliases vary."""
    return {identifier.partition("/")[2] for identifier in identifiers if identifier.startswith("remote:")}
