"""Reading back what logs hold."""

from memtool.store import logs
from memtool.store.documents import parsed


def turns_in(vault):
    """Who said what in all logs, without memtool's own remarks."""
    documents = (
        parsed(f"sessions/{place.name}", place.read_bytes()) for place in sorted(vault.path.glob("sessions/*/*/*"))
    )
    turns = (turn for log in documents for turn in logs.turns(log))
    return [(turn.who, turn.text) for turn in turns if turn.who not in ("end", "memtool")]


def said_by(vault, who):
    return [text for speaker, text in turns_in(vault) if speaker == who]
