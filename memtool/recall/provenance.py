"""Where a memory came from, as it is served."""

import datetime
from typing import Any

from memtool.recall.catalog import Catalog
from memtool.recall.entry import Entry, plain
from memtool.store import logs
from memtool.store.documents import PERSON, Document
from memtool.store.errors import MemtoolError
from memtool.store.reader import Reader
from memtool.store.secrets import redact


def provenance(catalog: Catalog, reader: Reader, entry: Entry) -> dict[str, Any]:
    """The fields of `Provenance`."""
    return {
        "path": entry.path,
        "id": entry.id or None,
        "kind": entry.kind,
        "source": entry.source,
        "from_": (redact(entry.from_) if reader.agent else entry.from_) or None,
        "by": entry.by,
        **_dated(catalog, entry.date),
        "project": entry.scope(catalog.settings).project or None,
        "unconfirmed": entry.source == "heard" and entry.by != PERSON and not _is_quoted(catalog, entry),
    }


def of_turn(catalog: Catalog, log: Document, line: int) -> dict[str, Any]:
    """In a log each turn has its own speaker, and only the person's were heard."""
    turn = max((turn for turn in logs.turns(log) if turn.line <= line), key=lambda turn: turn.line)
    source = "heard" if turn.who == PERSON else "unknown"
    return {"source": source, "by": turn.who, "from_": f"turn {turn.number}", **_dated(catalog, turn.time.date())}


def _dated(catalog: Catalog, day: datetime.date | None) -> dict[str, Any]:
    return {"date": day, "age_days": (catalog.store.today() - day).days if day else None}


def _is_quoted(catalog: Catalog, entry: Entry) -> bool:
    """Judged each time it is served, so that neither an edit nor a made-up `from` can earn it."""
    path, _, number = entry.from_.partition("#")
    said = persons_words(catalog, path).get(number, "")
    return any(quote in said for quote in entry.facts.get("quotes", ()))


def persons_words(catalog: Catalog, path: str) -> dict[str, str]:
    """The person's turns in a log, by number, in the form of `plain`."""
    log = catalog.entries.get(path)
    if log is None or log.kind != "session":
        return {}
    if catalog.spoken.get(path, ("",))[0] != log.version:
        try:
            document = catalog.store.read(path)
        except MemtoolError:
            return {}
        broken = logs.first_broken(document)
        sound = (turn for turn in logs.turns(document) if broken is None or turn.line < broken)
        catalog.spoken[path] = log.version, {str(turn.number): plain(turn.text) for turn in sound if turn.who == PERSON}
    return catalog.spoken[path][1]
