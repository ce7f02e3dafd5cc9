"""The drafter: the one route to a language model, and what the person has allowed it."""

from dataclasses import dataclass
from datetime import datetime

from memtool.errors import MemtoolError
from memtool.readings import running, usage
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.text.secrets import redact

SECONDS = 300
"""A batch of 8 KB of notes can get 6,000 tokens back, which take this long at 20 tokens a second."""
CAP = 200_000


@dataclass(frozen=True)
class Drafter:
    command: str | None
    seconds: int = SECONDS
    lessons: bool = False
    """Whether `consolidate` may give it the nominations for lessons."""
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


def drafter_of(store: Store) -> Drafter:
    """This machine's drafter. No synced file has a say, so none can make a command run."""
    chosen = store.local("drafter")
    command, seconds, cap = chosen.get("command"), chosen.get("seconds", SECONDS), chosen.get("cap", CAP)
    if not command:
        return Drafter(None, seconds, cap=cap)
    since = datetime.fromisoformat(chosen["since"]) if chosen.get("since") else None
    return Drafter(
        command,
        seconds,
        lessons=bool(chosen.get("lessons")),
        name=running.name_of(command),
        reads=chosen.get("named") == command and _share(store, command) != "none",
        background=since is not None,
        since=since,
        backlog=since is not None and bool(chosen.get("backlog")),
        cap=cap,
    )


def _share(store: Store, command: str) -> str:
    host = running.host_in(command)
    return str(store.local("choices").get("agents", {}).get(host and host.name, {}).get("share", "all"))


def reader_for(store: Store, project: str | None) -> Reader:
    """What the drafter may be shown of a project, or of the general notes: no more than its host's agent."""
    command = drafter_of(store).command or ""
    host, share = running.host_in(command), _share(store, command)
    if share == "none":
        # No note is by this name, so it sees none.
        return Reader("disconnected drafter", project or None, "own")
    return Reader(host.name if host else "drafter", project or None, "own" if share == "own" else "all")


def tokens_left(store: Store) -> int:
    """What unasked calls may still use today."""
    return max(drafter_of(store).cap - usage.usage_of(store).unasked, 0)


def why_not_unasked(store: Store) -> str:
    """What keeps the drafter from reading unasked now. Empty if nothing does."""
    drafter = drafter_of(store)
    if not drafter.reads or not drafter.background:
        return "You have not allowed it to read in the background."
    if until := usage.usage_of(store).paused_until:
        return f"It is paused after a failure, until {until:%Y-%m-%d %H:%M}."
    return "" if tokens_left(store) else "Today's cap is reached."


def may_read_unasked(store: Store) -> bool:
    return not why_not_unasked(store)


def note_failure(store: Store, why: str) -> None:
    """Keep this sentence for `status`, and pause unasked calls: longer after each failure in a row."""
    usage.note_failure(store, why)


def note_success(store: Store) -> None:
    """End the pause. `ask` cannot, since only its caller knows whether a reply was of use."""
    usage.end_pause(store)


def ask(store: Store, instructions: str, text: str, *, unasked: bool = False) -> str:
    """The model's reply. The caller keeps private text out of `text`; secrets are redacted here."""
    drafter = drafter_of(store)
    if not drafter.command:
        raise MemtoolError("refused", "No drafter is set on this machine.", 'Name one: memtool drafter "llm"')
    if unasked and (why := why_not_unasked(store)):
        raise MemtoolError("refused", f"The drafter was not called. {why}", "`memtool drafter` shows how it stands.")
    # Counted first, so that a run in which memtool is killed counts too.
    usage.add_tokens(store, (len(instructions) + len(text)) // 4, unasked)
    try:
        reply = running.run(drafter.command, redact(instructions), redact(text), drafter.seconds)
    except MemtoolError as error:
        usage.note_failure(store, str(error))
        raise
    usage.add_tokens(store, len(reply) // 4, unasked)
    return reply
