"""`memtool performing`: tying the mark to the session that it interrupts, and getting word to that session."""

from dataclasses import dataclass

from memtool.register import events
from memtool.register.cues import RESTATE
from memtool.register.events import Filed
from memtool.register.modes import PERFORMING
from memtool.register.report import Passages
from memtool.search.index import Index
from memtool.sessions import listing, owed
from memtool.sessions.spooled import key_in
from memtool.store import logs
from memtool.store.reader import Reader

_NO_SESSION = "No session is running, so the mark is tied to none, and you must tell the agent yourself."


@dataclass(frozen=True, kw_only=True)
class Interrupted(Filed):
    session: str | None
    """The agent's turn that it interrupts, or just the log if the agent has not spoken."""
    passage: str | None
    instruction: str
    """What the agent is told."""


def performing(index: Index, note: str | None) -> Interrupted:
    text = events.own_words(note, "note") if note else ""
    catalog, store = index.catalog(), index.store
    recent = listing.newest_first(catalog, Reader(), "session")[:20]
    log = next((entry for entry in recent if listing.state_of(catalog, entry) == "running"), None)
    facts = {}
    if log:
        spoken = [turn.number for turn in logs.turns(store.read(log.path)) if turn.who == log.by]
        facts = {"agent": log.by, "from": log.path, "follows": f"{log.path}#{spoken[-1]}" if spoken else ""}
    filed = events.file_event(index, PERFORMING, text, facts)
    if log:
        owed.owe(str(store.state), key_in(log.path), PERFORMING, {"do": "tell", "text": RESTATE})
    else:
        filed.missing.append(_NO_SESSION)
    session = facts.get("follows") or facts.get("from")
    return Interrupted(session=session, passage=Passages(store).ending(session), instruction=RESTATE, **vars(filed))
