"""A remote that is a folder. No hosting service tidies it, so what an erase has cut loose there is pruned from here."""

from pathlib import Path
from urllib.parse import unquote

from memtool.erase.rewrite import expire_reflogs
from memtool.erase.steps import GIT_SECONDS
from memtool.errors import MemtoolError
from memtool.git import anonymous
from memtool.git.run import Git
from memtool.sync.remote import Remote


def prune(vault: Path, remote: Remote) -> list[str]:
    """Remove the old commits from a remote after a forced push. Returns what must be said."""
    url = remote.urls[-1]
    if not anonymous.is_local(url):
        return [f"{remote.url} may keep the old commits until you have its owner or its service remove them."]
    folder = unquote(url.removeprefix("file://")) if url.startswith("file://") else url
    git = Git((vault / folder).resolve(), GIT_SECONDS)
    try:
        expire_reflogs(git, ["HEAD", f"refs/heads/{remote.their_branch}"])
        git.run("gc", "--quiet", "--prune=now")
    except MemtoolError as error:
        return [f"WARNING: {remote.url} still holds the old commits. Run `git gc --prune=now` there. {error.message}"]
    return []
