"""Who spoke in a log, and which words are the person's own. Whatever quotes or reads the person asks here.

A turn is the person's unless a program prompted it (the hosts tell), it was taken back (`store/logs.py`), a teammate
said it, or the log was altered. Within their turn, `hosts/own_words.py` leaves out what they did not write.
"""

from dataclasses import replace
from itertools import islice

from memtool.errors import MemtoolError
from memtool.hosts.own_words import own_words
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.store import logs
from memtool.store.documents import PERSON, Document
from memtool.store.logs import Turn


def turns_of(catalog: Catalog, log: Document) -> list[Turn]:
    """A log's turns, with a teammate's under their name."""
    return _with_teammate(catalog, log.path, list(logs.turns(log)))


def _with_teammate(catalog: Catalog, path: str, turns: list[Turn]) -> list[Turn]:
    if teammate := catalog.authors.teammate(path):
        return [replace(turn, who=teammate) if turn.who == PERSON else turn for turn in turns]
    return turns


def writer_of(catalog: Catalog, entry: Entry, line: int = 0) -> str:
    """Who wrote a note, or that line of it: `person`, an agent, a teammate, or an agent for a teammate."""
    if teammate := catalog.authors.teammate(entry.path, line):
        return teammate if entry.by == PERSON else f"{entry.by} for {teammate}"
    return entry.by


def sound_turns(catalog: Catalog, path: str) -> list[Turn]:
    """A log's turns, up to the first that was altered afterwards."""
    return _with_teammate(catalog, path, list(logs.unaltered_turns(catalog.store.read(path))))


def sound_turn(catalog: Catalog, path: str, number: int) -> Turn | None:
    """The one of `sound_turns` with this number. It is kept until the log changes, since finding it reads the log."""

    def read() -> Turn | None:
        turns = (turn for turn in logs.unaltered_turns(catalog.store.read(path)) if turn.number == number)
        return next(iter(_with_teammate(catalog, path, list(islice(turns, 1)))), None)

    return catalog.derived(("turn", number), path, catalog.authors.teammate(path), read)


def persons_words(catalog: Catalog, path: str) -> dict[str, str]:
    """What the person wrote in each of their turns in a log, by its number."""

    def read() -> dict[str, str]:
        turns = sound_turns(catalog, path)
        return {str(turn.number): own_words(turn.text) for turn in turns if turn.who == PERSON}

    log = catalog.entries.get(path)
    if log is None or log.kind != "session":
        return {}
    try:
        return catalog.derived("the person's words", path, catalog.authors.teammate(path), read)
    except MemtoolError:
        return {}


def is_pasted(turn: Turn, line: int, text: str) -> bool:
    """Whether most of a passage that begins on this line of a prompt's log is not what its sender wrote."""
    first = max(line - turn.line - 2, 0)
    own_lines = own_words(turn.text).split("\n")[first : first + text.count("\n") + 1]
    return 2 * len(" ".join(own_lines).split()) < len(text.split())
