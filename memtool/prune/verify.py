"""`verify`: checking what can be checked about a memory, and recording the date."""

import datetime
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from memtool.errors import MemtoolError, Unreadable, some
from memtool.history import outside_edits
from memtool.inbox.findings import vouching
from memtool.machine import files
from memtool.markdown.sentences import QUOTATION
from memtool.prune.stale import Links
from memtool.search.catalog import Catalog
from memtool.search.compare import Wording
from memtool.search.entry import Entry, plain
from memtool.search.index import Index
from memtool.search.provenance import quotes_person
from memtool.search.refs import as_path, resolve
from memtool.search.verbatim import find_quotation
from memtool.store.documents import CHARTER, MEMORY_KINDS, PERSON, Document
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.encoding import decode


@dataclass(frozen=True)
class Probe:
    what: str
    result: Literal["ok", "failed", "unchecked"]


@dataclass(frozen=True, kw_only=True)
class Verified(Receipt):
    path: str
    checks: list[Probe]
    ok: bool
    """True when no check failed."""
    verified: datetime.date | None
    """The date that was recorded; `None` when none was."""


def _checks_of(catalog: Catalog, entry: Entry, document: Document) -> Iterator[Probe]:
    links = Links(catalog)
    gone, unfound = links.dead(entry)
    for name in entry.facts_of("files"):
        if name not in gone and name not in unfound:
            yield Probe(f"{name} exists", "ok")
    yield from (Probe(f"{name} is gone", "failed") for name in gone)
    yield from (Probe(f"{name} is neither in the vault nor in a known project folder", "unchecked") for name in unfound)
    if "://" in document.from_:
        yield Probe(f"{document.from_} was not fetched: memtool does not use the network", "unchecked")
    origin = next((name for name in entry.facts_of("files") if document.from_.startswith(name)), "")
    place = origin and links.files.find(origin, entry.path, entry.scope(catalog.settings).project)
    if place and document.source == "read":
        yield from _content_checks(document, place, origin)
    if document.source == "heard" and document.by != PERSON:
        if quotes_person(catalog, entry):
            yield Probe(f"you said the quoted words in {document.from_}", "ok")
        else:
            yield Probe("it quotes no logged turn of yours", "unchecked")
    yield from _succession_checks(catalog, entry, document)


def _succession_checks(catalog: Catalog, entry: Entry, document: Document) -> Iterator[Probe]:
    for ref in document.listed("cites"):
        with suppress(MemtoolError):
            successor = catalog.successors().get(resolve(catalog, Reader(), ref).path)
            if successor:
                yield Probe(f"{ref}, which it cites, was superseded by {successor.path}", "failed")
            else:
                yield Probe(f"{ref}, which it cites, still stands", "ok")
    if successor := catalog.successors().get(entry.path):
        yield Probe(f"it was superseded by {successor.path}", "failed")


def _content_checks(document: Document, place: str, name: str) -> Iterator[Probe]:
    """Whether the quotations and numbers of a memory still stand in the file that it was read from."""
    try:
        data = files.read_file(os.path.realpath(place))[0]
        if data.startswith(b"%PDF"):
            raise Unreadable("it is a PDF", "")
        text = decode(data)[0]
    except Unreadable as error:
        yield Probe(f"the content of {name} was not compared: {error.reason}", "unchecked")
        return
    memory, source = Wording(document.body.replace(name, "")), Wording(text)
    quotes = [quote for quote in QUOTATION.findall(document.body) if plain(quote).strip()]
    absent = [f'"{quote}"' for quote in quotes if not find_quotation(quote, text)]
    absent += [number for number in source.lacks(memory, "number") if number[-1].isdecimal()]
    if source.values["sign"]:
        absent += source.lacks(memory, "sign")
    if absent:
        yield Probe(f"{name} does not hold {some(absent)}", "failed")
    elif quotes or memory.values["number"]:
        yield Probe(f"{name} holds its numbers and quotations", "ok")


def verify(index: Index, ref: str, anyway: bool, reason: str, lingering: Callable[[Store], list[str]]) -> Verified:
    """Check a memory and record the date, or put the outside edits of the charter or the register on record.

    `lingering` names the checks that have left the charter, and hold until that is confirmed.
    """
    store, today = index.store, index.store.today()
    with transaction(store) as current:
        path = as_path(store.root, ref).rstrip("/")
        if path in (CHARTER, outside_edits.REGISTER):
            current.require_history()
            edits = outside_edits.outside_edits(store, path)
            changed = [Probe(f"{edit} is now on record as yours", "ok") for edit in edits]
            if path == CHARTER:
                changed += [Probe(f"{check} no longer holds", "ok") for check in lingering(store)]
            receipt = current.apply(outside_edits.vouching(path, reason), []) if changed else Receipt()
            checks = changed or [Probe("nothing was changed outside memtool", "ok")]
            return Verified(path=path, checks=checks, ok=True, verified=today, **vars(receipt))
        catalog = index.catalog()
        entry = resolve(catalog, Reader(), ref)
        if entry.kind not in MEMORY_KINDS:
            hint = f"Name a memory, {CHARTER} or {outside_edits.REGISTER}."
            raise MemtoolError("refused", f"{entry.path} is a {entry.kind} file, which cannot be verified.", hint)
        document = store.read(entry.path)
        checks = list(_checks_of(catalog, entry, document))
        ok = all(check.result != "failed" for check in checks)
        if not ok and not anyway:
            missing = ["No date was recorded. Edit or forget the memory; if it is true all the same, use --anyway."]
            return Verified(path=entry.path, checks=checks, ok=False, verified=None, missing=missing)
        change, operation = vouching(document, today), Operation("verify", PERSON, f"Verify {entry.path}", reason)
        receipt = current.apply(operation, [change]) if change.before != change.after else Receipt()
    return Verified(path=entry.path, checks=checks, ok=ok, verified=today, **vars(receipt))
