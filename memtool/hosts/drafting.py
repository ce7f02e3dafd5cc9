"""What memtool must know of a host to run it as the drafter. Hooks never import this."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from memtool.hosts.host import Host
from memtool.hosts.values import mapping
from memtool.machine.processes import Finished


class Run(Protocol):
    """Runs the host's program with these arguments, in an empty folder and within the time limit."""

    def __call__(self, arguments: list[str], stdin: str = "", variables: Mapping[str, str] = {}) -> Finished: ...


class Reply(NamedTuple):
    text: str
    tokens: int | None = None
    """In and out, if the host has counted them."""


class Failure(Exception):
    """A run that gave no reply. `cause` follows the words "The drafter"."""

    def __init__(self, cause: str, next_step: str, tokens: int | None = None, resets: float | None = None) -> None:
        super().__init__(cause)
        self.cause, self.next_step, self.tokens = cause, next_step, tokens
        self.resets = resets
        """When the plan's limit ends, in seconds since 1970."""


class HostDrafter:
    host: Host
    login: str
    """The command that logs in."""

    def account(self, run: Run) -> str:
        """Who would pay for a call now, in words that change only when that does. Empty without a login."""
        raise NotImplementedError

    def ask(self, run: Run, instructions: Path, prompt: str, model: str) -> Reply:
        """The reply of this model, or of a cheap one, which is offered no tool. Raises Failure.

        `instructions` holds the system prompt. Other files may be put beside it.
        """
        raise NotImplementedError

    # The failures that hosts have in common. None of them is charged for.

    def limit_reached(self, message: str, resets: float | None) -> Failure:
        return Failure(f"has reached the limit of your plan ({message})", "Try again once it has reset.", 0, resets)

    def not_logged_in(self, message: str) -> Failure:
        return Failure(f"has no login that works ({message})", f"Run `{self.login}`, or mend its API key.", 0)

    def busy(self, message: str) -> Failure:
        return Failure(f"was turned away by a busy service ({message})", "Try again later.", 0)

    def unreachable(self, message: str) -> Failure:
        return Failure(f"could not reach its service ({message})", "Look at your network, or try again later.", 0)

    def refused(self, tokens: int | None) -> Failure:
        return Failure("refused this text", "Try another model: `memtool drafter --model NAME`.", tokens)

    def failed(self, message: str) -> Failure:
        return Failure(f"failed ({message})", f"See whether `{self.host.program}` works by itself, and is up to date.")


def tokens_in(usage: object, *keys: str) -> int | None:
    """The sum of these counts, or `None` if the host gave none."""
    counts = [number for key in keys if isinstance(number := mapping(usage).get(key), int)]
    return sum(counts) if counts else None


def key_in(variable: str, key: str) -> str:
    """Words for an API key that tell it from another, and do not give it away."""
    return f"the API key in {variable}" + (f" (…{key[-4:]})" if len(key) >= 16 else "")


def server_in(url: str) -> str:
    """Words for a server that the person has put in the place of the maker's, without its password."""
    server = url.rpartition("://")[2].partition("/")[0].rpartition("@")[2]
    return f", through {server}" if server else ""
