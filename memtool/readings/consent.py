"""Naming the drafter, and the person's yes or no to what it may do."""

from dataclasses import dataclass

from memtool.errors import MemtoolError
from memtool.hosts.drafters import DRAFTERS
from memtool.hosts.drafting import Failure
from memtool.hosts.known import HOSTS
from memtool.readings import reach, running, usage
from memtool.readings.drafter import Drafter, drafter_of, error_of, require_drafter
from memtool.store.store import Store
from memtool.store.transaction import transaction

_NO_YES = {"since": None, "backlog": False, "account": None, "share": None}


@dataclass(frozen=True)
class Terms:
    """What a yes to unasked reading is given to. If any of it changes, the yes no longer holds."""

    command: str
    account: str
    """Who pays. Empty for a shell line."""
    share: str


def set_drafter(
    store: Store,
    command: str | None,
    seconds: int | None = None,
    lessons: bool | None = None,
    cap: int | None = None,
    model: str | None = None,
) -> Drafter:
    """Change what is not `None`. An empty command switches it off. Each yes goes with the command that got it."""
    if seconds is not None and seconds < 1:
        raise MemtoolError("usage", f"The time limit is {seconds}.", "Give 1 second or more.")
    if cap is not None and cap < 0:
        raise MemtoolError("usage", f"The cap is {cap}.", "Give a number of tokens a day, such as 200000.")
    command = command and command.strip()
    if command in HOSTS and command not in DRAFTERS:
        hint = f"Name {' or '.join(DRAFTERS)}, or give a whole command that reads a prompt on standard input."
        raise MemtoolError("usage", f"memtool cannot run {command} by its name alone.", hint)
    with store.changing_local("drafter") as record:
        is_another = command is not None and command != record.get("command")
        if is_another:
            record |= {**_NO_YES, "lessons": True, "model": ""}
        # Until it is named again, one that an earlier release set reads nothing. Then it has today's default.
        if command and not record.get("named"):
            record["lessons"] = True
        if command is not None:
            record["command"] = record["named"] = command or None
        if command == "":
            # Whoever switches it off does not want `connect` to offer one.
            record["declined"] = True
        if lessons and not record.get("command"):
            raise MemtoolError("refused", "No drafter is set on this machine.", "Name one along with --lessons.")
        if model and record.get("command") not in DRAFTERS:
            raise MemtoolError("usage", f"--model is for {' and '.join(DRAFTERS)}.", "Name the model in your command.")
        options = {"seconds": seconds, "lessons": lessons, "cap": cap, "model": model}
        record |= {key: value for key, value in options.items() if value is not None}
    if is_another:
        usage.forget_failure(store)
    elif (command, seconds, model) != (None, None, None):
        usage.end_pause(store)
    return drafter_of(store)


def terms_for(store: Store, command: str) -> Terms:
    """What a yes to this drafter would be given to now. Raises MemtoolError if it could not read."""
    share = reach.share_of(store, command)
    if share == "none":
        host = running.host_in(command)
        name = host.name if host else command
        message = f"You have disconnected {name} from this vault, so it reads nothing as the drafter either."
        raise MemtoolError("refused", message, f"Run `memtool connect {name}`, or name another drafter.")
    try:
        return Terms(command, running.account_of(command), share)
    except Failure as failure:
        raise error_of(failure) from None


def allow_background(store: Store, terms: Terms | None = None) -> Drafter:
    """Record the person's explicit yes to the terms that they were shown; by default those of the present drafter."""
    terms = terms or terms_for(store, require_drafter(store)[1])
    set_drafter(store, terms.command)
    # Edits that wait for their commit would pass for text that is newer than the yes.
    with transaction(store):
        pass
    with store.changing_local("drafter") as record:
        if (record.get("account"), record.get("share")) != (terms.account, terms.share):
            record["backlog"] = False
        # A renewed yes keeps its moment, so that what was written meanwhile does not become backlog.
        record["since"] = record.get("since") or store.clock().isoformat()
        record |= {"account": terms.account, "share": terms.share, "declined": False}
    return drafter_of(store)


def refuse_background(store: Store) -> None:
    """Take back both yeses, and remember the no."""
    with store.changing_local("drafter") as record:
        record |= {**_NO_YES, "declined": True}


def has_answered(store: Store) -> bool:
    """Whether the person has said yes or no to unasked reading on this machine."""
    record = store.local("drafter")
    return bool(record.get("since") or record.get("declined"))


def allow_backlog(store: Store) -> Drafter:
    """Record their separate yes to unasked reading of the backlog."""
    with store.changing_local("drafter") as record:
        record["backlog"] = True
    return drafter_of(store)


def end_backlog(store: Store) -> None:
    """Take that yes back. An import does too, since the estimate that was agreed to did not hold it."""
    if store.local("drafter").get("backlog"):
        with store.changing_local("drafter") as record:
            record["backlog"] = False
