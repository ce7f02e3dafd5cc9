"""The remote that the person has named on this machine. All of memtool's traffic with it passes through here."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace

from memtool.errors import MemtoolError, some
from memtool.git import failures
from memtool.git.run import Git
from memtool.store.store import Store
from memtool.text.excerpts import one_line

_HEADS = "refs/heads/"
_USUAL = ("main", "master")
_TRIAL = "memtool-trial"
"""The name under which git is asked how it would rewrite a URL."""


@dataclass(frozen=True)
class Remote:
    name: str
    urls: list[str]
    """Where git would fetch from and push to, when the person gave their word."""
    branch: str
    their_branch: str

    @property
    def url(self) -> str:
        return shown(self.urls[0])

    @property
    def tracking(self) -> str:
        return f"refs/remotes/{self.name}/{self.their_branch}"


def shown(text: str) -> str:
    """A text without the password or token that a URL in it may have."""
    return re.sub(r"(?<=://)[^/@\s]*:[^/@\s]*@|(?:(?<=https://)|(?<=http://))[^/@\s]+@", "", text)


def address(url: str) -> str:
    """A remote's URL, or its folder's full path, since git would look for that from the vault."""
    if not url.strip() or url.startswith("-") or re.match(r"(?i)(?:ext|fd)::", url) or not url.isprintable():
        raise MemtoolError("usage", f"{shown(url)!r} is not the address of a remote.", "Give a git URL, or a folder.")
    is_url = re.match(r"[^/\\]{2,}:", url) and not os.path.exists(url)
    return url if is_url else os.path.abspath(os.path.expanduser(url))


def configured(git: Git, *options: str) -> dict[str, list[str]]:
    """git's own remotes, after any rewriting of URLs."""
    urls: dict[str, list[str]] = {}
    listed = git.run("remote", "-v", options=options).decode(errors="replace")
    for name, url in re.findall(r"(?m)^(.+?)\t(.*) \((?:fetch|push)\)", listed):
        urls[name] = list(dict.fromkeys([*urls.get(name, ()), url]))
    return urls


def chosen(store: Store) -> Remote | None:
    stored = store.local("remote")
    try:
        return Remote(**stored) if stored else None
    except TypeError:
        raise MemtoolError("settings", f"{store.state / 'remote.json'} is damaged.", "Delete it.") from None


def consented(store: Store) -> Remote:
    """The remote that the person has confirmed. Refuses if git would now send the vault anywhere else."""
    remote, remotes = chosen(store), configured(store.git)
    if remote is None and not remotes:
        raise MemtoolError("refused", "This vault has no remote.", "Name one: memtool sync --remote URL")
    if remote and remote.branch != (branch := store.git.branch()):
        message = f"The vault is on the branch {branch}, and it is {remote.branch} that syncs."
        raise MemtoolError("refused", message, f"Switch back, or run `memtool sync --remote {remote.name}`.")
    if remote and remotes.get(remote.name) == remote.urls:
        return remote
    if remote and remote.name not in remotes:
        message = f"git no longer has the remote {remote.name}. Nothing was sent."
        raise MemtoolError("refused", message, "Name one: memtool sync --remote URL")
    default = "origin" if "origin" in remotes else next(iter(remotes))
    name = remote.name if remote else default
    where = " and ".join(map(shown, remotes[name]))
    why = f"The remote {name} now leads to {where}" if remote else f"You have not confirmed {where} on this machine"
    hint = f"If your memories may go there: memtool sync --remote {name}"
    raise MemtoolError("refused", f"{why}. Nothing was sent.", hint, unconfirmed=name)


def reach(store: Store, name_or_url: str) -> Remote:
    """The remote that a URL, or the name of one of git's remotes, stands for. It must answer. Nothing is recorded."""
    git, branch, earlier = store.git, store.git.branch(), chosen(store)
    remotes = configured(git)
    url = name_or_url if name_or_url in remotes else address(name_or_url)
    if os.path.realpath(url) in (str(store.root), str(store.git_dir)) and name_or_url not in remotes:
        raise MemtoolError("usage", "That is this vault itself.", "Name another repository.")
    tips, default = branches(git, url)
    theirs = main_branch(tips, default) if branch in _USUAL and branch not in tips else None
    if name_or_url in remotes:
        return Remote(name_or_url, remotes[name_or_url], branch, theirs or branch)
    urls = configured(git, "-c", f"remote.{_TRIAL}.url={url}")[_TRIAL]
    # A remote that the person set up for something else stays as it is.
    free_name = "origin" if "origin" not in remotes or (earlier and earlier.name == "origin") else "memtool"
    name = next((name for name in remotes if remotes[name] == urls), free_name)
    return Remote(name, urls, branch, theirs or branch)


def is_new(store: Store, remote: Remote) -> bool:
    """Whether this machine has yet to finish a sync with it."""
    return _is_another(store, remote) or "synced" not in store.local("sync")


def _is_another(store: Store, remote: Remote) -> bool:
    earlier = chosen(store)
    return earlier is None or replace(earlier, name=remote.name) != remote


def record(store: Store, remote: Remote, name_or_url: str) -> None:
    """Record the person's word for what `reach` made of `name_or_url`."""
    git, remotes = store.git, configured(store.git)
    if remotes.get(remote.name) != remote.urls:
        from memtool.git import transport

        if remote.name in remotes:
            transport.remove_remote(git, remote.name)
        transport.add_remote(git, remote.name, address(name_or_url))
    if _is_another(store, remote):
        with store.changing_local("sync") as sync:
            sync.pop("seen", None)
            sync.pop("synced", None)
    store.save_local("remote", asdict(remote))
    # So that a plain `git pull` or `git push` goes to the same place.
    git.run("config", f"branch.{remote.branch}.remote", remote.name)
    git.run("config", f"branch.{remote.branch}.merge", _HEADS + remote.their_branch)


def main_branch(tips: dict[str, str], default: str) -> str | None:
    """The branch that a remote's vault is on. A new bare repository's HEAD often names one that nobody pushed."""
    for branch in (default, *_USUAL):
        if branch in tips:
            return branch
    return next(iter(tips)) if len(tips) == 1 else None


@contextmanager
def reaching(where: str) -> Iterator[None]:
    """Puts the failures of an exchange with a remote into the person's words."""
    try:
        yield
    except failures.TimedOut as error:
        message = f"The remote {shown(where)} did not answer within {error.details['seconds']:g} seconds."
        raise MemtoolError("git", message, "Try again; MEMTOOL_GIT_TIMEOUT sets the limit.") from None
    except failures.PushedToWorkingCopy:
        message = f"The push to {shown(where)} was refused: it is a working copy."
        raise MemtoolError("git", message, "Use a bare repository: git init --bare DIR") from None
    except failures.PushRefused as error:
        reasons = one_line(some(shown(error.output).splitlines(), 4), 400) or "by a git hook"
        hint = "Your work is safe here. Put that right, and sync again."
        raise MemtoolError("git", f"The push to {shown(where)} was refused: {reasons}.", hint) from None
    except failures.Failed as error:
        complaint = one_line(shown(error.output.partition("\n\n")[0]), 400)
        hint = "Check the address and the connection. memtool never prompts, so keys and passwords must work unasked."
        raise MemtoolError("git", f"The exchange with {shown(where)} failed: {complaint}", hint) from None


def branches(git: Git, where: str, label: str = "") -> tuple[dict[str, str], str]:
    """Each branch's tip, and the default branch."""
    with reaching(label or where):
        listed = git.text("ls-remote", "--symref", "--", where, "HEAD", f"{_HEADS}*")
    tips = {branch: tip for tip, branch in re.findall(rf"(?m)^([0-9a-f]+)\t{_HEADS}(.+)$", listed)}
    return tips, "".join(re.findall(rf"(?m)^ref: {_HEADS}(.+)\tHEAD$", listed))


def tip(git: Git, remote: Remote) -> str | None:
    return branches(git, remote.name, remote.url)[0].get(remote.their_branch)


def fetch(git: Git, remote: Remote) -> str:
    from memtool.git import transport

    with reaching(remote.url):
        transport.fetch(git, remote.name, f"+{_HEADS}{remote.their_branch}:{remote.tracking}")
    return git.text("rev-parse", remote.tracking)


def push(git: Git, remote: Remote, commit: str, replacing: str = "") -> bool:
    from memtool.git import transport

    with reaching(remote.url):
        return transport.push(git, remote.name, commit, _HEADS + remote.their_branch, replacing)


def schedule(store: Store, minutes: float) -> None:
    """Set how often this machine syncs. It is not in the settings, so that no synced file can start traffic."""
    if not 0 <= minutes <= 525_600:
        raise MemtoolError("usage", f"A sync cannot run every {minutes:g} minutes.", "Give 0 for never, or more.")
    with store.changing_local("sync") as sync:
        sync["every"] = minutes or None
