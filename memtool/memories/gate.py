"""What a new memory is checked against: its source, and what the vault already holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from memtool.errors import MemtoolError, did_you_mean
from memtool.markdown.sentences import cue
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, quotes_in, text_key
from memtool.search.passages import passages
from memtool.search.speakers import persons_words
from memtool.search.terms import index_terms, overlap, question_terms
from memtool.search.verbatim import find_quotation
from memtool.store.documents import CHARTER, MEMORY_KINDS, NEED_FROM, SOURCES, Document
from memtool.store.reader import Reader
from memtool.text.secrets import redact

_SIMILAR = 0.5
"""The share of their telling words that two texts must have in common."""
_SAME_TITLE = 2
"""A score above any share."""
_RECENT_LOGS = 50
_LONGEST_RULE = 300
_CANDIDATES = 30
_COMPARED_TERMS = 64


@dataclass(frozen=True)
class Neighbour:
    path: str
    id: str | None
    title: str
    why: str


def require_source(source: str, from_: str | None) -> None:
    if source not in SOURCES:
        message = f"{source!r} is not a source." if source else "A memory must give its source."
        raise MemtoolError("usage", message, did_you_mean(source, SOURCES))
    if source in NEED_FROM and not (from_ or "").strip():
        message = f"Something {source} must say where it came from. Nothing was written."
        raise MemtoolError("refused", message, "Give `from` (--from): the file, page or command.", needs="from")


def same_text(catalog: Catalog, reader: Reader, text: str, project: str | None) -> list[Entry]:
    """Memories with this very text that hold wherever the new one would."""
    key = text_key(text)
    return [
        entry
        for entry in catalog.entries.values()
        if entry.text_key == key
        and entry.kind in MEMORY_KINDS
        and catalog.sees(reader, entry)
        and entry.path not in catalog.successors()
        and entry.scope(catalog.settings).project in ("", project)
    ]


def _terms(text: str) -> list[tuple[str, ...]]:
    return list(dict.fromkeys(term.forms for term in question_terms(text[:4000])))[:_COMPARED_TERMS]


def sharing_words(catalog: Catalog, reader: Reader, text: str) -> Iterator[Document]:
    """The standing memories that have most of a text's words. One save asks this several times."""
    sought = sorted(form for forms in _terms(text) for form in forms)

    def search() -> list[str]:
        return catalog.sharing_words(sought, _CANDIDATES, catalog.standing(reader))

    return map(catalog.store.read, catalog.of_notes("sharing words", (reader, sought), search))


def recalled_from(catalog: Catalog, reader: Reader, text: str) -> list[Entry]:
    """Memories with this text as a whole passage: an agent that saves what it was just served adds nothing."""
    key = text_key(re.sub(r"(?m)^> ?", "", text))
    return [
        catalog.entries[document.path]
        for document in sharing_words(catalog, reader, text)
        if any(text_key(passage.text) == key for passage in passages(document))
    ]


def charter_advice(text: str) -> str | None:
    """The advice to promote a rule that is being saved again, since memory evidently did not make it hold."""
    if len(text) > _LONGEST_RULE or not cue("rules").search(text):
        return None
    return (
        f"This reads like a rule, and it has come up before. `memtool promote` lets the person put it in {CHARTER}, "
        "which every session is given. Even there it is an instruction: a check under it is what enforces it."
    )


def neighbours(catalog: Catalog, reader: Reader, text: str, title: str | None) -> list[Neighbour]:
    """The memories most like a new one: by wording alone, so that saving never waits for the model."""
    terms = _terms(text)
    scores: dict[str, float] = {}
    for document in sharing_words(catalog, reader, text):
        other = document.body[:4000]
        stems = set(index_terms(other))
        score = overlap(sum(not stems.isdisjoint(forms) for forms in terms), terms, _terms(other))
        if score >= _SIMILAR:
            scores[document.path] = score
    if title:
        for entry in catalog.entries.values():
            if entry.title.casefold() == title.casefold() and catalog.sees(reader, entry):
                scores[entry.path] = _SAME_TITLE
    nearest = []
    for path in sorted(scores, key=lambda path: (-scores[path], path))[:3]:
        entry, why = catalog.entries[path], "same title" if scores[path] == _SAME_TITLE else "similar text"
        nearest.append(Neighbour(path, entry.id or None, redact(entry.title), why))
    return nearest


def turn_quoted(catalog: Catalog, reader: Reader, text: str, named: str) -> str | None:
    """The latest logged turn of the person that a text quotes, as `path#number`. A `named` log is tried first."""
    if not (quotes := quotes_in(text)):
        return None
    recent = sorted(catalog.visible(reader, ("session",)), key=lambda log: log.facts.get("time", ""), reverse=True)
    recent.sort(key=lambda log: log.path != named.partition("#")[0])
    for log in recent[:_RECENT_LOGS]:
        for number, words in reversed(persons_words(catalog, log.path).items()):
            if any(find_quotation(quote, words) for quote in quotes):
                return f"{log.path}#{number}"
    return None
