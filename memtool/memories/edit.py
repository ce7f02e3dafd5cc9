"""Changing and forgetting a memory. Every edit splices: what was not named keeps its bytes."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from memtool.memories import gate
from memtool.recall.catalog import Catalog
from memtool.recall.index import Index
from memtool.recall.passages import structure
from memtool.recall.refs import resolve
from memtool.store import files, guards
from memtool.store.dates import given_date
from memtool.store.documents import CHARTER, KEYS, MEMORY_KINDS, Document
from memtool.store.errors import MemtoolError, count
from memtool.store.journal import Change
from memtool.store.merge import Overlap, merge
from memtool.store.names import new_id
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.secrets import redact
from memtool.store.splice import change_tags, set_key, tags_in
from memtool.store.text import line_end, readable, with_line_end
from memtool.store.transaction import Receipt, Transaction, transaction
from memtool.store.yamltext import Writable, as_bool

_AGENT_KEYS = ("title", "due", "date", "tags")
_BIG_LOSS = 400
"""Losing this many characters, and half the text, is more likely a slip than an intent."""


@dataclass(frozen=True, kw_only=True)
class Changed(Receipt):
    id: str | None
    path: str
    version: str | None
    """`None` once the memory is forgotten."""
    changed: bool


@dataclass(frozen=True, kw_only=True)
class Edit:
    text: str | None = None
    append: str | None = None
    replace: tuple[str, str] | None = None
    header: Mapping[str, str | bool | None] = field(default_factory=dict)
    add_tags: Sequence[str] = ()
    remove_tags: Sequence[str] = ()


def _target(catalog: Catalog, reader: Reader, ref: str, version: str | None, to_forget: bool = False) -> Document:
    document = catalog.store.read(resolve(catalog, reader, ref).path)
    path = document.path
    if document.kind not in MEMORY_KINDS and reader.agent:
        message = f"{path} is a {document.kind} file, which no agent can change. Nothing was written."
        raise MemtoolError("refused", message, "Tell the person what should change.")
    if document.kind == "session" and not to_forget:
        message = f"{path} is a session log, which is never edited. Nothing was written."
        raise MemtoolError("refused", message, "Save a memory that corrects it, or forget the whole log.")
    if reader.agent and document.by != reader.agent:
        message = f"{path} was written by {document.by}, and an agent changes only its own memories."
        raise MemtoolError("refused", message, "Tell the person, or save a new memory that corrects it.")
    if version is not None and version != document.version:
        raise MemtoolError(
            "changed",
            f"{path} changed after you read it. Nothing was written.",
            "Read it again, then reapply your edit.",
            text=redact(document.body) if reader.agent else document.body,
            version=document.version,
        )
    return document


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
        top, body = (
            "".join(document.lines[: document.header.body]),
            "".join(document.lines[document.header.body :]),
        )
        new_body = _new_body(document, body, wanted)
        if reader.agent and new_body.count("[redacted: ") > body.count("[redacted: "):
            message = "That would write a redaction mark over the real text. Nothing was written."
            raise MemtoolError("refused", message, "Append, or replace a span that holds no such mark.")
        lost = len(body) - len(new_body)
        if lost > _BIG_LOSS and lost > len(body) / 2 and not allow_shrink:
            raise MemtoolError(
                "refused",
                f"This would cut {document.path} from {len(body):,} to {count(len(new_body), 'character')}. "
                "Nothing was written.",
                "Append or replace a span instead. If you mean it, allow the shrink (--allow-shrink).",
            )
        if top and new_body and not top.endswith(("\n", "\r")):
            top += line_end(document.text)
        text = _new_header(index, reader, document, top + new_body, wanted)
        new = guards.require_readable(document.path, document.encoding.encode(text, document.path))
        if {"source", "from"} & set(map(str.lower, wanted.header)) and "://" not in (
            new.header.text("source") or "://"
        ):
            gate.require_source(new.header.text("source"), new.from_)
        done = _write(current, reader, document, new, allow_secret, reason)
    if inline := [tag for tag in new.tags if tag.lower() in (gone.lstrip("#").lower() for gone in wanted.remove_tags)]:
        done.missing.append(f"#{inline[0]} also stands in the text, so the memory keeps that tag.")
    return done


def edit_with(
    index: Index, reader: Reader, ref: str, editor: Callable[[Path], None], allow_secret: bool, reason: str
) -> Changed:
    """The person edits a copy at leisure, without the lock. It is merged with what was written meanwhile."""
    store = index.store
    read = _target(index.catalog(), reader, ref, None)
    store.require_writable(read.path)
    draft = store.state / "drafts" / new_id() / Path(read.path).name
    files.write_file(draft, read.data)
    try:
        editor(draft)
        changed = _save_draft(index, reader, read, draft.read_bytes(), allow_secret, reason)
    except MemtoolError as error:
        if files.read_if_there(draft) not in (None, read.data):
            raise MemtoolError(error.code, error.message, f"{error.hint} Your text is kept at {draft}.") from None
        files.remove_file(store.state, draft)
        raise
    files.remove_file(store.state, draft)
    return changed


def _save_draft(index: Index, reader: Reader, read: Document, data: bytes, allow_secret: bool, reason: str) -> Changed:
    with transaction(index.store) as current:
        now = _target(index.catalog(), reader, read.path, None)
        try:
            merged = merge(read.data, now.data, data) or b""
        except Overlap as overlap:
            message = f"{read.path} changed at {overlap} while you were editing it. Nothing was written."
            raise MemtoolError("changed", message, "Edit it again.") from None
        return _write(current, reader, now, guards.require_readable(read.path, merged), allow_secret, reason)


def forget(index: Index, reader: Reader, ref: str, version: str | None, reason: str) -> Changed:
    with transaction(index.store) as current:
        document = _target(index.catalog(), reader, ref, version, to_forget=True)
        if document.path == CHARTER:
            raise MemtoolError("refused", "The charter cannot be forgotten.", "Edit its rules instead.")
        operation = Operation("forget", reader.actor, f"Forget {document.path}", reason)
        receipt = current.apply(operation, [Change(document.path, document.data, None)])
    own_id = document.header.text("id") or None
    return Changed(id=own_id, path=document.path, version=None, changed=True, **vars(receipt))


def _write(
    current: Transaction, reader: Reader, old: Document, new: Document, allow_secret: bool, reason: str
) -> Changed:
    guards.require_no_secret(reader, new.text, old.text, allow_secret)
    receipt = Receipt()
    if new.data != old.data:
        operation = Operation("edit", reader.actor, f"Edit {old.path}", reason)
        receipt = current.apply(operation, [Change(old.path, old.data, new.data)])
    own_id = new.header.text("id") or None
    return Changed(id=own_id, path=new.path, version=new.version, changed=new.data != old.data, **vars(receipt))


def _new_body(document: Document, body: str, wanted: Edit) -> str:
    end = line_end(document.text)
    if wanted.text is not None:
        guards.require_text(wanted.text, "new text")
        body = with_line_end(wanted.text.strip("\r\n"), end) + end
    if wanted.replace is not None:
        body = _replaced(document, body, *wanted.replace)
    if wanted.append is not None:
        guards.require_text(wanted.append, "text to append")
        joint = end if body and not body.endswith(("\n", "\r")) else ""
        body += joint + with_line_end(wanted.append.rstrip("\r\n"), end) + end
    return body


def _replaced(document: Document, body: str, old: str, new: str) -> str:
    guards.require_text(old, "text to replace")
    if new.strip():
        guards.require_text(new, "replacement")
    pattern = r"(?:\r\n|\n|\r)".join(map(re.escape, with_line_end(old).split("\n")))
    is_heading = re.fullmatch(r"#{1,6} [^\r\n]*", old)
    if is_heading:
        # `## Errands` must not pick `## Errands (weekend)` or `### Errands`.
        pattern = rf"(?<![^\r\n]){pattern}(?=[ \t]*(?![^\r\n]))"
    spans = [found.span(1) for found in re.finditer(f"(?=({pattern}))", body)]
    if len(spans) == 1:
        return body[: spans[0][0]] + with_line_end(new, line_end(document.text)) + body[spans[0][1] :]
    if spans:
        lines = [document.header.body + with_line_end(body[:start]).count("\n") + 1 for start, _ in spans[:8]]
        message = f"That text stands {len(spans)} times in {document.path} (lines {', '.join(map(str, lines))})."
        hint = "Give more of it, so that it matches once."
    else:
        message = f"That text is not in the body of {document.path}."
        hint = "Show the memory and copy the text exactly."
        if is_heading:
            plain = readable(with_line_end(body))
            headings = [plain.split("\n")[n] for n in structure(plain)[0]]
            hint = f"Its headings are: {'; '.join(headings)}" if headings else "It has no headings."
    raise MemtoolError("refused", f"{message} Nothing was written.", hint)


def _new_header(index: Index, reader: Reader, document: Document, text: str, wanted: Edit) -> str:
    for key, given in wanted.header.items():
        if not re.fullmatch(r"\w[\w -]{0,63}", key) or key.lower() == "id":
            raise MemtoolError("usage", f"The key {key!r} cannot be set.", "Name a plain word other than `id`.")
        if reader.agent and key not in _AGENT_KEYS:
            message = f"An agent cannot change `{key}`. Nothing was written."
            raise MemtoolError("refused", message, f"It can change: {', '.join(_AGENT_KEYS)}.")
        text = set_key(text, key, _header_value(index, key.lower(), given), document.path)
    if wanted.add_tags or wanted.remove_tags:
        add, remove = (
            tags_in([part for tag in tags for part in tag.split(",")]) for tags in (wanted.add_tags, wanted.remove_tags)
        )
        text = change_tags(text, add, remove, document.path)
    return text


def _header_value(index: Index, key: str, given: str | bool | None) -> "Writable | None":
    if given is None or isinstance(given, bool):
        return given
    given = str(given)
    guards.require_text(given, f"value of `{key}`")
    if key in ("date", "due", "verified"):
        return given_date(given, key, index.store.today()).isoformat()
    if key in ("asked", "private"):
        if as_bool(given) is None:
            raise MemtoolError("usage", f"`{key}` cannot be {given!r}.", "Write `true` or `false`.")
        return as_bool(given)
    if given in ("true", "false") and key not in KEYS:
        return given == "true"
    return tags_in(given) if key in ("tags", "cites") else given
