"""The drafter: the one route to a language model, and what the person has allowed it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from memtool.errors import MemtoolError
from memtool.hosts.drafting import Failure
from memtool.readings import reach, running, usage
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

SECONDS = 300
"""A batch of 8 KB of notes can get 6,000 tokens back, which take this long at 20 tokens a second."""
CAP = 200_000
_CHARACTERS_A_TOKEN = 4
_AGREE_AGAIN = "`memtool drafter --background` agrees to that."


@dataclass(frozen=True)
class Drafter:
    command: str | None
    """The name of a host, or a shell line."""
    seconds: int = SECONDS
    lessons: bool = True
    """Whether it is given session logs too, where it may read."""
    name: str = ""
    """The host, or the program without its arguments, which may hold a key."""
    reads: bool = False
    """Whether `consolidate` may give it every note. One that an earlier release set was not named for that."""
    background: bool = False
    """Whether the person has said yes to its reading unasked."""
    since: datetime | None = None
    """The moment of that yes. What entered the vault before it, and every import, is backlog."""
    backlog: bool = False
    """Whether the person has said yes, on this machine, to its reading the backlog unasked too."""
    cap: int = CAP
    """The most tokens a day for unasked calls."""
    model: str = ""
    """The model of a host, if the person has chosen one."""


def drafter_of(store: Store) -> Drafter:
    """This machine's drafter. No synced file has a say, so none can make a command run."""
    record = store.local("drafter")
    command, seconds, cap = record.get("command"), record.get("seconds", SECONDS), record.get("cap", CAP)
    if not command:
        return Drafter(None, seconds, cap=cap)
    since = datetime.fromisoformat(record["since"]) if record.get("since") else None
    return Drafter(
        command,
        seconds,
        lessons=bool(record.get("lessons", True)),
        name=running.name_of(command),
        reads=record.get("named") == command and reach.share_of(store, command) != "none",
        background=since is not None,
        since=since,
        backlog=since is not None and bool(record.get("backlog")),
        cap=cap,
        model=record.get("model", ""),
    )


def require_drafter(store: Store) -> tuple[Drafter, str]:
    """The drafter and its command. Raises MemtoolError if none is set."""
    drafter = drafter_of(store)
    if not drafter.command:
        hint = 'Name one: `memtool drafter claude-code`, `codex`, or a command such as "ollama run llama3.2".'
        raise MemtoolError("refused", "No drafter is set on this machine.", hint)
    return drafter, drafter.command


def reader_for(store: Store, project: str | None) -> Reader:
    """What the drafter may be shown of a project, or of the general notes: no more than its host's agent."""
    return reach.reader_of(store, drafter_of(store).command or "", project)


def tokens_left(store: Store) -> int:
    """What unasked calls may still use today."""
    return max(drafter_of(store).cap - usage.usage_of(store).unasked, 0)


def _why_waiting(store: Store) -> str:
    """What keeps it from unasked reading, as far as this machine's records tell."""
    drafter, agreed = drafter_of(store), store.local("drafter")
    if not drafter.command or not drafter.background:
        return "You have not allowed it to read in the background; `memtool drafter --background` does."
    share = reach.share_of(store, drafter.command)
    if share == "none":
        return "Its host is disconnected from this vault."
    if (agreed.get("share"), share) == ("own", "all"):
        return f"You agreed to its reading only what its host wrote, and that host now reads more. {_AGREE_AGAIN}"
    if until := usage.usage_of(store).paused_until:
        return f"It is paused after a failure, until {until:%Y-%m-%d %H:%M}."
    return "" if tokens_left(store) else "Today's cap is reached; `memtool drafter --cap` changes it."


def _account_trouble(store: Store) -> str:
    """Why the account that was agreed to would not pay. The host is asked, which takes a moment and no tokens."""
    agreed = store.local("drafter")
    try:
        account = running.account_of(agreed["command"])
    except Failure as failure:
        return str(error_of(failure))
    if account == (agreed.get("account") or ""):
        return ""
    return f"The account has changed from {agreed.get('account')} to {account}. {_AGREE_AGAIN}"


def why_not_unasked(store: Store) -> str:
    """What keeps the drafter from reading unasked now. Empty if nothing does. It changes nothing."""
    return _why_waiting(store) or _account_trouble(store)


def _stop_before_unasked(store: Store) -> str:
    """As `why_not_unasked`, for a process that would call."""
    if why := _why_waiting(store):
        return why
    if why := _account_trouble(store):
        # This environment may choose another account than the person's terminal, where `status` would not see it.
        usage.note_failure(store, why)
    return why


def may_read_unasked(store: Store) -> bool:
    """Whether an unasked call may be made now. It may start the host, so it is not for a hook or an answer."""
    return not _stop_before_unasked(store)


@contextmanager
def judging_reply(store: Store) -> Iterator[None]:
    """Around the code that reads a reply, since only that knows whether it is of use.

    A MemtoolError pauses unasked calls, longer after each failure in a row. Else the row of failures ends.
    """
    try:
        yield
    except MemtoolError as error:
        usage.note_failure(store, str(error))
        raise
    usage.end_pause(store)


def ask(store: Store, instructions: str, text: str, *, unasked: bool = False) -> str:
    """The model's reply. The caller keeps private text out of `text`; secrets are redacted here."""
    drafter, command = require_drafter(store)
    if unasked and (why := _stop_before_unasked(store)):
        raise MemtoolError("refused", f"The drafter was not called. {why}", "`memtool status` shows how it stands.")
    # Counted first, so that a run in which memtool is killed counts too.
    estimate = (len(instructions) + len(text)) // _CHARACTERS_A_TOKEN
    usage.add_tokens(store, estimate, unasked)
    try:
        reply = running.run(command, drafter.model, redact(instructions), redact(text), drafter.seconds)
    except Failure as failure:
        if failure.tokens is not None:
            usage.add_tokens(store, failure.tokens - estimate, unasked)
        error = error_of(failure)
        usage.note_failure(store, str(error), failure.resets)
        raise error from None
    used = reply.tokens or estimate + len(reply.text) // _CHARACTERS_A_TOKEN
    usage.add_tokens(store, used - estimate, unasked)
    usage.end_pause(store, keep_count=True)
    return reply.text


def error_of(failure: Failure) -> MemtoolError:
    return MemtoolError("refused", f"The drafter {one_line(redact(failure.cause), 400)}.", failure.next_step)
