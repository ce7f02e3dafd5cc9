"""Answering "the last session on X": the sessions that were about it, the newest first."""

from collections.abc import Callable
from dataclasses import replace

from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.provenance import provenance
from memtool.search.results import FITS, Hit, Recalled
from memtool.search.speakers import turns_of
from memtool.search.terms import index_terms, uncommon_words
from memtool.store import logs
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

_LOOKED_AT = 30


def about(sessions: list[Entry], sought: set[tuple[str, ...]]) -> list[Entry]:
    """The logs whose subject or branch has each of these terms."""

    def has_all(log: Entry) -> bool:
        stems = set(index_terms(f"{log.facts.get('subject', '')} {log.facts.get('branch', '')}"))
        return all(not stems.isdisjoint(forms) for forms in sought)

    return [log for log in sessions if not sought or has_all(log)]


def _hit(catalog: Catalog, reader: Reader, log: Entry) -> Hit:
    speech = [turn for turn in turns_of(catalog, catalog.store.read(log.path)) if turn.who not in logs.NOT_SPEECH]
    ending = [f"{turn.who} said last: {one_line(turn.shown, 600)}" for turn in speech[-1:] if turn.who == log.by]
    text = "\n\n".join([log.facts.get("subject", ""), *ending])
    facts = provenance(catalog, reader, log)
    facts.update(by=PERSON, from_=None)
    return Hit(
        **facts,
        line=speech[0].line + 2 if speech else 1,
        text=redact(text) if reader.agent else text,
        score=1,
        fit=1,
        signals={"keyword": 1, "semantic": 0},
    )


def last_sessions(
    catalog: Catalog, reader: Reader, topic: str, limit: int, recall: Callable[[str, int], Recalled]
) -> list[Hit]:
    """The last sessions on a topic, by their subjects or else by their turns. The one that asks is left out."""
    sessions = [log for log in catalog.visible(reader, ("session",)) if log.extra and not log.facts["is_programs"]]
    if reader.agent:
        sessions = [log for log in sessions if not (log.facts["unanswered_line"] and log.path in catalog.unflushed)]
    sessions.sort(key=lambda log: (log.day, log.facts["time"]), reverse=True)
    sought = uncommon_words(topic)
    if hits := [_hit(catalog, reader, log) for log in about(sessions, sought)[:limit]]:
        return hits
    fitting = {hit.path: hit for hit in recall(topic, _LOOKED_AT).hits if hit.fit >= FITS} if sought else {}
    return [replace(fitting[log.path], later=[]) for log in sessions if log.path in fitting][:limit]
