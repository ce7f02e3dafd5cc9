"""Changing and forgetting a memory: at once, or through the inbox when it is not the agent's own."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from memtool.errors import MemtoolError, some
from memtool.inbox import inbox
from memtool.inbox.findings import Finding, documents_of, finding_about
from memtool.markdown.merge import Overlap, merge
from memtool.markdown.yamltext import as_bool
from memtool.memories.amend import Edit, amended
from memtool.memories.ownership import needs_asking
from memtool.prune.stale import FORGET
from memtool.prune.supersede import superseding
from memtool.prune.withheld import releasing
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.search.refs import resolve
from memtool.store import guards
from memtool.store.change import Change
from memtool.store.documents import CHARTER, MEMORY_KINDS, Document
from memtool.store.drafts import edit_copy
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.rewriting import rewritten
from memtool.store.transaction import Receipt, Transaction, transaction
from memtool.text.data import to_data
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact


@dataclass(frozen=True, kw_only=True)
class Changed(Receipt):
    id: str | None
    path: str
    version: str | None
    """`None` once the memory is forgotten."""
    changed: bool
    proposal: str | None = None
    """Set when an agent may not make this change itself, and it waits in the inbox."""


def _outcome(document: Document, receipt: Receipt, changed: bool) -> Changed:
    memory_id = document.header.text("id") or None
    return Changed(id=memory_id, path=document.path, version=document.version, changed=changed, **vars(receipt))


def _target(catalog: Catalog, reader: Reader, ref: str, version: str | None, to_forget: bool = False) -> Document:
    """The file that a ref names, provided that the reader may change it and it is still the `version` they read."""
    document = catalog.store.read(resolve(catalog, reader, ref).path)
    path = document.path
    if document.kind not in MEMORY_KINDS and reader.agent:
        message = f"{path} is a {document.kind} file, which no agent can change. Nothing was written."
        raise MemtoolError("refused", message, "Tell the person what should change.")
    if document.kind == "session" and not to_forget:
        message = f"{path} is a session log, which is never edited. Nothing was written."
        raise MemtoolError("refused", message, "Save a memory that corrects it, or forget the whole log.")
    if version is not None and version != document.version:
        raise MemtoolError(
            "changed",
            f"{path} changed after you read it. Nothing was written.",
            "Read it again, then reapply your edit.",
            text=redact(document.body) if reader.agent else document.body,
            version=document.version,
        )
    return document


def _ask(
    current: Transaction, index: Index, reader: Reader, document: Document, wanted: Edit | None, why: str
) -> Changed:
    """Propose an edit or, without `wanted`, to forget the memory."""
    index.store.require_writable(document.path)
    guards.require_no_secret(reader, why)
    catalog, today = index.catalog(), index.store.today()
    entries = [catalog.entries[document.path]]
    why = one_line(why, 500) or f"{reader.actor} asks to {'change' if wanted else 'forget'} this, and gave no reason."
    if wanted:
        details = {key: value for key, value in to_data(wanted).items() if value}
        finding = finding_about("edit", entries, why, inbox.ASKED_FOR, today, details)
        finding = replace(finding, by=reader.actor, details=details)
        changes = as_proposed(index, finding)
    else:
        finding = replace(finding_about("forget", entries, why, inbox.ASKED_FOR, today), by=reader.actor)
        changes = FORGET.plan(index, finding)
    filed = inbox.submit(current, catalog, finding, changes)
    receipt = Receipt(commit=filed.commit, operation=filed.operation, missing=filed.missing)
    return replace(_outcome(document, receipt, changed=False), proposal=filed.id)


def as_proposed(index: Index, finding: Finding) -> list[Change]:
    (document,) = documents_of(index.catalog(), finding)
    new = amended(index, Reader(finding.by), document, Edit(**finding.details), allow_shrink=True)
    # What the person verified was another text.
    return [rewritten(document, new.text, {"verified": None} if new.body != document.body else {})]


def edit(
    index: Index,
    reader: Reader,
    ref: str,
    wanted: Edit,
    *,
    version: str | None,
    allow_shrink: bool,
    allow_secret: bool,
    reason: str,
) -> Changed:
    if wanted == Edit():
        raise MemtoolError("usage", "No change was named.", "Append, replace, or set a tag or header key.")
    if wanted.text is not None and version is None:
        message = "Replacing the whole text needs the version that you read. Nothing was written."
        raise MemtoolError("usage", message, "Show the memory and pass its `version`, or append or replace a span.")
    with transaction(index.store) as current:
        document = _target(index.catalog(), reader, ref, version)
        releases = as_bool(str(wanted.header.get("private"))) is False
        if releases and document.path in index.catalog().withheld:
            if index.store.is_read_only(document.path):
                index.guard.release(document.path)
                why = "Its folder is not written to, so it is released on this machine alone."
                return Changed(id=None, path=document.path, version=document.version, changed=False, missing=[why])
            wanted = replace(wanted, header={**wanted.header, "private": releasing(document)})
        new = amended(index, reader, document, wanted, allow_shrink)
        if new.data != document.data and needs_asking(index.store, reader, document, new.body):
            guards.require_no_secret(reader, new.text, document.text)
            return _ask(current, index, reader, document, wanted, reason)
        done = _write(current, reader, document, new, allow_secret, reason)
    entry = index.catalog().entries.get(new.path) if releases else None
    if entry and entry.scope(index.catalog().settings).private:
        done.missing.append("It is still private, by a rule or a line of its own; `memtool check` may say more.")
    removed = {tag.lstrip("#").lower() for tag in wanted.remove_tags}
    if inline := [tag for tag in new.tags if tag.lower() in removed]:
        done.missing.append(f"#{inline[0]} also stands in the text, so the memory keeps that tag.")
    return done


def edit_with(
    index: Index, reader: Reader, ref: str, editor: Callable[[Path], None], allow_secret: bool, reason: str
) -> Changed:
    """Let the person edit a copy, which is then merged with what was written meanwhile."""
    read = _target(index.catalog(), reader, ref, None)
    index.store.require_writable(read.path)

    def save(data: bytes) -> Changed:
        with transaction(index.store) as current:
            now = _target(index.catalog(), reader, read.path, None)
            try:
                merged = merge(read.data, now.data, data) or b""
            except Overlap as overlap:
                message = f"{read.path} changed at {overlap} while you were editing it. Nothing was written."
                raise MemtoolError("changed", message, "Edit it again.") from None
            return _write(current, reader, now, guards.require_readable(read.path, merged), allow_secret, reason)

    return edit_copy(index.store, read.path, read.data, editor, save)


def forget(index: Index, reader: Reader, ref: str, version: str | None, reason: str) -> Changed:
    with transaction(index.store) as current:
        document = _target(index.catalog(), reader, ref, version, to_forget=True)
        if document.path == CHARTER:
            raise MemtoolError("refused", "The charter cannot be forgotten.", "Edit its rules instead.")
        if needs_asking(index.store, reader, document, ""):
            return _ask(current, index, reader, document, None, reason)
        successors = index.catalog().successors()
        earlier = [path for path, successor in successors.items() if successor.path == document.path]
        # Taking a link out of a chain must not bring back what came before it.
        later = successors.get(document.path)
        changes = [superseding(index.store.read(path), later.ref) for path in earlier] if later else []
        if index.catalog().disk.found.readings:
            # Imported here, since most commands of this module never need it.
            from memtool.readings.following import leaving_with

            changes += leaving_with(index, document.path)
        operation = Operation("forget", reader.actor, f"Forget {document.path}", reason)
        receipt = current.apply(operation, [Change(document.path, document.data, None), *changes])
    if earlier and not later:
        receipt.missing.append(f"It had superseded {some(earlier)}, which recall now serves again.")
    return replace(_outcome(document, receipt, changed=True), version=None)


def _write(
    current: Transaction, reader: Reader, old: Document, new: Document, allow_secret: bool, reason: str
) -> Changed:
    guards.require_no_secret(reader, new.text, old.text, allow_secret)
    receipt = Receipt()
    if new.data != old.data:
        operation = Operation("edit", reader.actor, f"Edit {old.path}", reason)
        receipt = current.apply(operation, [Change(old.path, old.data, new.data)])
    return _outcome(new, receipt, changed=new.data != old.data)
