"""How git can fail. Its wording is read here, so that no caller has to."""

import re

from memtool.errors import MemtoolError
from memtool.text.excerpts import one_line

_LOCKED = re.compile(r"([^/']*\.lock)': File exists|cannot lock references")


class Locked(MemtoolError):
    """Another program holds one of git's locks."""


class TimedOut(MemtoolError):
    """`details` holds the limit, as `seconds`."""


class Failed(MemtoolError):
    """git ran, and said no."""

    @property
    def said(self) -> str:
        return str(self.details["said"])


class NoIdentity(Failed):
    """git knows no name to commit in."""


class PushRefused(Failed):
    """By the remote or by a hook. `said` holds their reasons alone."""


class PushedToWorkingCopy(PushRefused):
    """The branch is checked out there."""


def failure(command: str, status: int, said: str) -> MemtoolError:
    if locked := _LOCKED.search(said):
        lock = locked[1] or "reftable/tables.list.lock"
        hint = f"If no git command is running, delete {lock} in the vault's .git folder."
        return Locked("git", f"Another program holds git's {lock}.", hint, passing=True)
    sort = NoIdentity if "identity unknown" in said or "empty ident" in said else Failed
    message = f"`git {command}` failed: {one_line(said, 400) or f'exit status {status}'}"
    return sort("git", message, "Put that right; `git status` in the vault may say more.", said=said)


def is_a_lost_race(error: Failed) -> bool:
    """Of a push: another machine's came first. The remote may notice that only as it moves the branch."""
    signs = ("[rejected]", "failed to update ref", "cannot lock ref", "failed to lock")
    return any(sign in error.said for sign in signs)


def of_a_push(error: Failed) -> Failed:
    if "failed to push some refs" not in error.said:
        return error
    reasons = [line.strip(" !") for line in error.said.splitlines() if not line.startswith(("To ", "error: failed"))]
    sort = PushedToWorkingCopy if "currently checked out" in error.said else PushRefused
    return sort(error.code, error.message, error.hint, said="\n".join(reasons))
