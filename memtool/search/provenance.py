"""Where a memory came from, as it is served."""

import datetime
from typing import Any

from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.named import Whereabouts
from memtool.search.speakers import persons_words, writer_of
from memtool.search.verbatim import find_quotation
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS, PERSON
from memtool.store.reader import Reader
from memtool.text.names import original_of
from memtool.text.secrets import redact


def provenance(catalog: Catalog, reader: Reader, entry: Entry) -> dict[str, Any]:
    """The fields of `Provenance`."""
    successor, verified = catalog.successors().get(entry.path), entry.facts.get("verified")
    return {
        "path": entry.path,
        "id": entry.id or None,
        "kind": entry.kind,
        "source": entry.source,
        "from_": _origin(catalog, reader, entry) or None,
        "by": entry.by if entry.kind == "session" else writer_of(catalog, entry),
        **dated(catalog, entry.date),
        "project": entry.scope(catalog.settings).project or None,
        "unconfirmed": entry.source == "heard" and entry.by != PERSON and not is_persons(catalog, entry),
        "provisional": is_provisional(catalog, entry),
        "verified": verified and datetime.date.fromordinal(verified),
        "done": entry.facts.get("done") if "done" in entry.extra else None,
        "superseded": successor is not None,
        "superseded_by": successor.path if successor and catalog.sees(reader, successor) else None,
        "conflict_of": original_of(entry.path),
    }


def _origin(catalog: Catalog, reader: Reader, entry: Entry) -> str:
    """A memory's `from`. An agent is not told the name of a private note, which is made from its text."""
    if not reader.agent or not entry.from_:
        return entry.from_
    named = catalog.entries.get(entry.from_.partition("#")[0])
    return "another note" if named and named.scope(catalog.settings).private else redact(entry.from_)


def is_persons(catalog: Catalog, entry: Entry) -> bool:
    """Whether the person wrote it, vouched for it, or is quoted in it."""
    return not catalog.authors.teammate(entry.path) and (
        entry.by == PERSON or "verified" in entry.facts or (entry.source == "heard" and quotes_person(catalog, entry))
    )


def is_a_claim(source: str, about_self: bool) -> bool:
    return source == "inferred" or (about_self and source != "invented")


def is_provisional(catalog: Catalog, entry: Entry) -> bool:
    """Whether it is an agent's claim that it has not made again on another day, in another session."""
    if entry.by == PERSON or entry.kind not in MEMORY_KINDS:
        return False
    if not is_a_claim(entry.source, "about_self" in entry.facts) or is_persons(catalog, entry):
        return False
    # Each is a day and a session.
    claims = [claim.partition(" ")[::2] for claim in entry.facts_of("claimed")]
    return not any(one[0] != other[0] and one[1] != other[1] for one in claims for other in claims)


def gone_files(catalog: Catalog, reader: Reader, entry: Entry) -> list[str]:
    if not (names := entry.facts_of("files")):
        return []
    gone = Whereabouts(catalog.store).gone(names, entry.path, entry.scope(catalog.settings).project)
    return [redact(name) for name in gone] if reader.agent else gone


def of_turn(catalog: Catalog, turn: logs.Turn) -> dict[str, Any]:
    """The fields that differ for one turn of a log. It has its own speaker, and only the person's were heard."""
    source = "heard" if turn.who == PERSON else "unknown"
    return {"source": source, "by": turn.who, "from_": f"turn {turn.number}", **dated(catalog, turn.time.date())}


def dated(catalog: Catalog, day: datetime.date | None) -> dict[str, Any]:
    """The fields `date` and `age_days`."""
    return {"date": day, "age_days": (catalog.store.today() - day).days if day else None}


def quotes_person(catalog: Catalog, entry: Entry) -> bool:
    """Whether it quotes the turn that it cites. Judged each time, so that no edit or made-up `from` earns it."""
    path, _, number = entry.from_.partition("#")
    turn_text = persons_words(catalog, path).get(number, "")
    return any(find_quotation(quote, turn_text) for quote in entry.facts.get("quotes", ()))
