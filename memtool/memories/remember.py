"""Saving a new memory."""

import datetime
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from memtool.charter.promote import is_in_charter
from memtool.errors import MemtoolError, some
from memtool.inbox import inbox
from memtool.inbox.findings import Finding, finding_about, fingerprint, outdated
from memtool.machine.files import is_markdown
from memtool.markdown.splice import tags_in
from memtool.memories import confirm, gate
from memtool.memories.gate import Neighbour
from memtool.memories.may_outdate import Earlier, may_outdate
from memtool.memories.ownership import needs_asking
from memtool.prune.supersede import SUPERSEDE, says_more, superseding
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, is_about_self, plain
from memtool.search.index import Index
from memtool.search.provenance import is_a_claim
from memtool.search.refs import names_a_turn, resolve, resolve_memory, resolve_turn
from memtool.store import guards
from memtool.store.change import Change
from memtool.store.documents import CHARTER, PERSON, Document
from memtool.store.logs import NOT_SPEECH
from memtool.store.operations import Operation
from memtool.store.reader import NO_PROJECT, Reader, scope_of
from memtool.store.rewriting import rewritten
from memtool.store.shipped import fill
from memtool.store.transaction import Receipt, Transaction, transaction
from memtool.text.encoding import with_line_end
from memtool.text.excerpts import one_line
from memtool.text.names import free_path, new_id, slug
from memtool.text.secrets import redact

FOLDER = "memories"
_UNCONFIRMED = (
    "It will be served as unconfirmed: it quotes no logged turn of the person. Their exact words "
    "(three or more, in quotation marks) confirm it."
)


@dataclass(frozen=True, kw_only=True)
class Remembered(Receipt):
    id: str | None
    path: str
    duplicate: bool = False
    """True when `path` already held this text, and nothing was written."""
    neighbours: list[Neighbour] = field(default_factory=list)
    suggestion: str | None = None
    proposal: str | None = None
    """Set when the memory is not saved yet, and waits in the inbox."""
    may_outdate: list[Earlier] = field(default_factory=list)
    """For an agent: up to three statements elsewhere that the new memory may have changed."""


@dataclass(frozen=True, kw_only=True)
class Draft:
    text: str
    title: str | None = None
    source: str
    from_: str | None = None
    date: datetime.date
    is_dated: bool = False
    """Whether the writer gave that date."""
    tags: Sequence[str] = ()
    project: str | None
    due: datetime.date | None = None
    cites: Sequence[str] = ()
    asked: bool
    private: bool = False
    session: str
    """Tells one session of an agent from another."""
    supersedes: Sequence[str] = ()
    path: str = ""
    """Set where the writer chooses the name, and so expects that file even if another says the same."""


def remember(index: Index, reader: Reader, draft: Draft, allow_secret: bool, reason: str) -> Remembered:
    if names_a_turn(draft.text) and not draft.path:
        draft = _of_turn(index.catalog(), reader, draft)
    text = with_line_end(draft.text).removeprefix("\ufeff").strip("\n").rstrip()
    draft = replace(draft, text=text, title=one_line(draft.title or "") or None)
    _require_fit(reader, draft, allow_secret)
    with transaction(index.store) as current:
        catalog = index.catalog()
        duplicate = None if draft.path else _as_duplicate(current, index, catalog, reader, draft)
        if duplicate:
            return duplicate
        must_wait = bool(reader.agent) and not draft.asked and catalog.settings.review_unasked
        named = [
            index.store.read(resolve_memory(catalog, ref, reader=reader).path)
            for ref in dict.fromkeys(draft.supersedes)
        ]
        older = [old for old in named if must_wait or not _must_ask(catalog, reader, old, draft)]
        document, remarks = _composed(catalog, reader, draft, older, must_wait)
        path, near = document.path, gate.neighbours(catalog, reader, text, draft.title)
        changes = [Change(path, None, document.data), *(superseding(old, document.ref) for old in older)]
        if must_wait:
            filed = inbox.submit(current, catalog, _proposal(catalog, reader, document, older), changes[:1])
            return replace(Remembered(**vars(filed)), id=None, proposal=filed.id, neighbours=near)
        receipt = current.apply(Operation("remember", reader.actor, f"Remember {path}", reason), changes)
    receipt.missing.extend(remarks)
    if to_ask := [old for old in named if old not in older]:
        receipt.missing.append(_ask_to_supersede(index, reader, to_ask, document))
    earlier = may_outdate(index.catalog(), reader, path) if reader.agent and not named else []
    if scope_of(catalog.settings, path, document.tags, reader.actor, "", False).ignored:
        receipt.missing.append("A rule in memtool.yaml ignores this memory, so recall will not find it.")
    suggestion = gate.charter_advice(text) if near else None
    return Remembered(
        id=document.ref, path=path, neighbours=near, suggestion=suggestion, may_outdate=earlier, **vars(receipt)
    )


def _of_turn(catalog: Catalog, reader: Reader, draft: Draft) -> Draft:
    """A turn's words, with the day, the project and the privacy of its log."""
    log, turn = resolve_turn(catalog, reader, draft.text)
    if turn.who in NOT_SPEECH:
        hint = "Name a turn of the person or the agent."
        raise MemtoolError("refused", f"In {draft.text.strip()} nobody speaks.", hint)
    scope = log.scope(catalog.settings)
    return replace(
        draft,
        text=turn.text,
        source="heard" if turn.who == PERSON else "read",
        from_=f"{log.path}#{turn.number}",
        date=draft.date if draft.is_dated else turn.time.date(),
        project=draft.project or scope.project or None,
        private=draft.private or scope.private,
    )


def _must_ask(catalog: Catalog, reader: Reader, old: Document, draft: Draft) -> bool:
    """Whether superseding needs a yes. An agent replaces only its own memory, and takes none from other projects."""
    project = catalog.entries[old.path].scope(catalog.settings).project
    takes_it_from_others = bool(reader.agent) and draft.project not in (None, project)
    return takes_it_from_others or needs_asking(catalog.store, reader, old, draft.text)


def _ask_to_supersede(index: Index, reader: Reader, older: list[Document], new: Document) -> str:
    """Propose that a saved memory supersede others, and give a line on what became of that."""
    names = some([document.path for document in older])
    try:
        with transaction(index.store) as current:
            catalog = index.catalog()
            entries = [resolve(catalog, reader, document.path) for document in (*older, new)]
            why = (
                f"{reader.actor} saved this in its place. {says_more([document.body for document in older], new.body)}"
            )
            finding = finding_about("supersede", entries, why.strip(), inbox.ASKED_FOR, index.store.today())
            finding = replace(finding, by=reader.actor)
            filed = inbox.submit(current, catalog, finding, SUPERSEDE.plan(index, finding))
    except MemtoolError as error:
        return f"It does not supersede {names}. {error.message}"
    return f"{names} is not yours alone, so it stands until the person accepts the proposal {filed.id} in the inbox."


def _require_fit(reader: Reader, draft: Draft, allow_secret: bool) -> None:
    guards.require_text(draft.text, "memory")
    gate.require_source(draft.source, draft.from_)
    labels = "\n".join(filter(None, [draft.title, draft.from_, draft.project, *draft.tags, draft.source]))
    guards.require_text(labels, "title, tag or origin")
    guards.require_no_secret(reader, f"{draft.text}\n{labels}", "", allow_secret)
    if reader.agent and (draft.private or draft.project not in (None, reader.project or NO_PROJECT)):
        message = "An agent saves for its own project or for all, and never privately. Nothing was written."
        raise MemtoolError("refused", message, "Ask the person to change the memory afterwards.")


def _composed(
    catalog: Catalog, reader: Reader, draft: Draft, older: list[Document], must_wait: bool
) -> tuple[Document, list[str]]:
    """The new file, and what its writer should know of it."""
    memory_id, root, cited = new_id(), catalog.store.root, [resolve(catalog, reader, ref) for ref in draft.cites]
    inherits = any(entry.scope(catalog.settings).private for entry in cited)
    evidence, remarks = _evidence(catalog, reader, draft) if reader.agent else ({}, [])
    header = {
        "id": memory_id,
        "title": draft.title,
        "source": draft.source,
        "from": one_line(draft.from_ or ""),
        "cites": [entry.id or entry.path for entry in cited],
        "date": draft.date.isoformat(),
        "by": reader.actor,
        "asked": draft.asked,
        "project": draft.project,
        "tags": tags_in(list(map(one_line, ",".join(draft.tags).split(",")))),
        "due": draft.due.isoformat() if draft.due else None,
        "private": draft.private or inherits or None,
        "supersedes": [old.ref for old in older],
    }
    data = fill("reflection.md" if cited else "note.md", header | evidence, draft.text).encode()
    document = guards.require_readable(draft.path or f"{folder_in(root)}/{memory_id}.md", data)
    # Its name cannot be reserved while it waits, so it takes one that nothing else will.
    name = slug(redact(draft.title or draft.text)) + (f"-{memory_id}" if must_wait else "")
    if document.private and not draft.title:
        # A file's name is seen by whoever lists the folder, and stands in commit messages.
        name = f"private-{memory_id}"
    document = replace(document, path=draft.path or free_path(root, folder_in(root), name, memory_id))
    if document.private and not draft.private:
        why = "it cites a private memory" if inherits else "its text has a marker that says so"
        remarks.append(f"It is private, because {why}.")
    return document, remarks


def _evidence(catalog: Catalog, reader: Reader, draft: Draft) -> tuple[dict[str, Any], list[str]]:
    """For an agent's memory: the header keys that say how far it is borne out, and what the agent is told."""
    if draft.source == "heard" and (turn := gate.turn_quoted(catalog, reader, draft.text, draft.from_ or "")):
        return {"from": turn}, []
    remarks = [_UNCONFIRMED] if draft.source == "heard" else []
    if is_a_claim(draft.source, is_about_self(draft.text)):
        return {"claimed": [confirm.claim(catalog, draft.session)]}, [confirm.STAYS, *remarks]
    return {}, remarks


def _proposal(catalog: Catalog, reader: Reader, document: Document, older: list[Document]) -> Finding:
    replacing = f" It would supersede {some([old.path for old in older])}." if older else ""
    return Finding(
        kind="remember",
        refs=(document.path, *(old.path for old in older)),
        why=f"{reader.actor} wants to save this, though you did not ask.{replacing}",
        fingerprints=(fingerprint(plain(document.body), document.project),),
        value=inbox.ASKED_FOR - 0.2,
        date=catalog.store.today(),
        by=reader.actor,
        details={"content": document.text},
    )


def as_proposed(index: Index, finding: Finding) -> list[Change]:
    path, root = finding.refs[0], index.store.root
    document = guards.require_readable(path, finding.details["content"].encode())
    if not path.startswith(f"{folder_in(root)}/") or not is_markdown(path) or document.by != finding.by:
        raise MemtoolError("refused", "It would write something other than a memory of its author.", "Reject it.")
    if os.path.lexists(root / path):
        raise outdated(f"{path} exists by now")
    return [Change(path, None, document.data)]


def _tells_nothing_new(index: Index, catalog: Catalog, reader: Reader, draft: Draft, entry: Entry) -> bool:
    """Whether a memory with the same text will do. Not for another day, nor once its answer is replaced."""
    from memtool.readings.matters import Matters
    from memtool.readings.shelf import shelf_beside

    # Whatever its day, the memory that agents can still read is the one to make private.
    if draft.private and not entry.scope(catalog.settings).private:
        return True
    is_of_another_day = draft.is_dated and entry.day != draft.date.toordinal()
    is_due_another_day = draft.due is not None and entry.due != draft.due.toordinal()
    if is_of_another_day or is_due_another_day:
        return False
    return not Matters(shelf_beside(index, catalog), reader).was_replaced(entry, index.store.today().toordinal())


def _as_duplicate(
    current: Transaction, index: Index, catalog: Catalog, reader: Reader, draft: Draft
) -> Remembered | None:
    """The answer for a text that the vault has already, which this may confirm or make private. `None` if it is new."""
    if is_in_charter(catalog, draft.project, draft.text):
        return Remembered(id=None, path=CHARTER, duplicate=True)
    same = gate.same_text(catalog, reader, draft.text, draft.project)
    if not same and reader.agent and draft.project == reader.project:
        same = gate.recalled_from(catalog, reader, draft.text) or confirm.restated(catalog, reader, draft.text)
    entry = next((entry for entry in same if _tells_nothing_new(index, catalog, reader, draft, entry)), None)
    if entry is None:
        return None
    if draft.private and not entry.scope(catalog.settings).private:
        document = catalog.store.read(entry.path)
        operation = Operation("edit", reader.actor, f"Make {entry.path} private")
        receipt = current.apply(operation, [rewritten(document, document.text, {"private": True})])
        receipt.missing.insert(0, "That memory was public, and is private now.")
        return Remembered(id=entry.id or None, path=entry.path, duplicate=True, **vars(receipt))
    differing = {
        "source": draft.source != entry.source,
        "date": entry.day != draft.date.toordinal(),
        "supersedes": draft.supersedes,
        "tags": not set(draft.tags) <= set(entry.tag_list),
    }
    unapplied = ", ".join(f"`{key}`" for key, differs in differing.items() if differs)
    remark = f"It keeps its own {unapplied}. Edit it to change that, or give a date to record another occasion."
    receipt = confirm.confirm(current, catalog, reader, entry, draft.session)
    if unapplied and not receipt.missing:
        receipt.missing.append(remark)
    advice = gate.charter_advice(draft.text)
    return Remembered(id=entry.id or None, path=entry.path, duplicate=True, suggestion=advice, **vars(receipt))


def folder_in(root: Path) -> str:
    """The folder for new memories, as the vault spells it. A second spelling would collide on other machines."""
    return max((name for name in os.listdir(root) if name.lower() == FOLDER), default=FOLDER)
