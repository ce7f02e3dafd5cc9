"""Answering "the last session on X": the sessions that were about it, the newest first."""

from collections.abc import Callable
from dataclasses import replace

from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.provenance import provenance
from memtool.search.results import FITS, Hit, Recalled
from memtool.search.speakers import turns_of
from memtool.search.terms import index_terms, is_everyday, telling_words
from memtool.store import logs
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

_LOOKED_AT = 30


def about(found: list[Entry], sought: set[tuple[str, ...]]) -> list[Entry]:
    """The logs whose subject or branch has each of these terms."""

    def has_all(log: Entry) -> bool:
        held = set(index_terms(f"{log.facts.get('subject', '')} {log.facts.get('branch', '')}"))
        return all(not held.isdisjoint(forms) for forms in sought)

    return [log for log in found if not sought or has_all(log)]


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
    """By their subjects, else by what was said in them. The session that is asking is not the last."""
    found = [log for log in catalog.visible(reader, ("session",)) if log.extra and not log.facts["is_programs"]]
    if reader.agent:
        found = [log for log in found if not (log.facts["unanswered_line"] and log.path in catalog.unflushed)]
    found.sort(key=lambda log: (log.day, log.facts["time"]), reverse=True)
    sought = {each for each in telling_words(topic) if not is_everyday(each)}
    if hits := [_hit(catalog, reader, log) for log in about(found, sought)[:limit]]:
        return hits
    said = {hit.path: hit for hit in recall(topic, _LOOKED_AT).hits if hit.fit >= FITS} if sought else {}
    return [replace(said[log.path], later=[]) for log in found if log.path in said][:limit]
