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
    def output(self) -> str:
        return str(self.details["said"])


class NoIdentity(Failed):
    """git knows no name to commit in."""


class PushRefused(Failed):
    """By the remote or by a hook. `output` holds their reasons alone."""


class PushedToWorkingCopy(PushRefused):
    """The branch is checked out there."""


def failure(command: str, status: int, output: str) -> MemtoolError:
    if locked := _LOCKED.search(output):
        lock = locked[1] or "reftable/tables.list.lock"
        hint = f"If no git command is running, delete {lock} in the vault's .git folder."
        return Locked("git", f"Another program holds git's {lock}.", hint, passing=True)
    kind = NoIdentity if "identity unknown" in output or "empty ident" in output else Failed
    message = f"`git {command}` failed: {one_line(output, 400) or f'exit status {status}'}"
    return kind("git", message, "Put that right; `git status` in the vault may say more.", said=output)


def is_a_lost_race(error: Failed) -> bool:
    """Whether another machine's push came first. The remote may notice that only as it moves the branch."""
    signs = ("[rejected]", "failed to update ref", "cannot lock ref", "failed to lock")
    return any(sign in error.output for sign in signs)


def of_a_push(error: Failed) -> Failed:
    """The error of a failed push, as a `PushRefused` if the remote or a hook said no."""
    if "failed to push some refs" not in error.output:
        return error
    reasons = [line.strip(" !") for line in error.output.splitlines() if not line.startswith(("To ", "error: failed"))]
    kind = PushedToWorkingCopy if "currently checked out" in error.output else PushRefused
    return kind(error.code, error.message, error.hint, said="\n".join(reasons))
