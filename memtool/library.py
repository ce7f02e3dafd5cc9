"""Long texts, read passage by passage. Each machine keeps its own bookmarks, so none is ever contested."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from memtool.errors import MemtoolError, some
from memtool.machine import files
from memtool.privacy.marking import make_private
from memtool.privacy.other_vaults import Homes
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, entry_of, text_key
from memtool.search.index import Index
from memtool.search.refs import resolve
from memtool.store import guards
from memtool.store.change import Change
from memtool.store.documents import Document
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.shipped import fill
from memtool.store.transaction import Receipt, transaction
from memtool.text.encoding import tokens_in, with_line_end
from memtool.text.excerpts import one_line
from memtool.text.names import free_path, new_id, slug
from memtool.text.secrets import redact

_PASSAGE = 2400
_BOOKMARK = re.compile(r"(?m)^- (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ) (.+) passage (\d{1,9}) by (.+)$")


@dataclass(frozen=True, kw_only=True)
class Shelved(Receipt):
    id: str | None
    path: str
    passages: int
    duplicate: bool = False


@dataclass(frozen=True)
class Text:
    path: str
    id: str | None
    title: str
    passages: int
    tokens: int
    read: list[int]
    next: int | None
    """`None` after the last passage."""

    def __str__(self) -> str:
        following = f"next is {self.next}" if self.next else "read to the end"
        progress = f"{len(self.read)} of {self.passages} passages read, {following}"
        return f"{self.path}: {self.title} ({progress}; {self.tokens:,} tokens)"


@dataclass(frozen=True)
class Library:
    texts: list[Text]


@dataclass(frozen=True)
class LibraryPassage:
    path: str
    title: str
    passage: int
    passages: int
    text: str
    tokens: int
    missing: list[str]


def pages_of(text: str, size: int = _PASSAGE) -> list[str]:
    """Pieces that end with a paragraph where they can, else with a line, a sentence or a word."""
    pages, at = [], 0
    while len(text) - at > size:
        ends = (text.rfind(mark, at + size // 2, at + size) + len(mark) for mark in ("\n\n", "\n", ". ", "。", " "))
        end = next((end for end in ends if end > at + size // 2), at + size)
        pages.append(text[at:end])
        at = end
    return [page.strip("\n") for page in (*pages, text[at:]) if page.strip()]


def add(
    index: Index, reader: Reader, text: str, title: str, from_: str, allow_secret: bool, original: Path | None
) -> Shelved:
    """Copy a text into the library, with the restrictions of its own header and tags, and of its `original` place."""
    text, title = with_line_end(text).strip("\n"), one_line(title)
    guards.require_text(text, "text")
    guards.require_text(title, "title")
    guards.require_no_secret(reader, f"{text}\n{title}\n{from_}", "", allow_secret)
    with transaction(index.store) as current:
        catalog, text_id, size, key = index.catalog(), new_id(), len(pages_of(text)), text_key(text)
        document = guards.require_readable(_name_in_a_source(catalog, original), text.encode())
        private, project = _restrictions(catalog, document, original)
        texts, hidden = catalog.visible(reader, ("text",)), []
        if private:
            copies = (entry for entry in texts if entry.text_key == key or entry.from_ == (from_ or title))
            hidden = make_private(
                current, [entry.path for entry in copies if not entry.scope(catalog.settings).private]
            )
        if same := next((entry for entry in texts if entry.text_key == key), None):
            return Shelved(id=same.id or None, path=same.path, passages=size, duplicate=True, missing=hidden)
        path = free_path(index.store.root, "library", slug(title, "text"), text_id)
        header = {"id": text_id, "title": title, "from": from_ or title, "date": index.store.today().isoformat()}
        inherited = {"private": private or None, "project": project, "tags": document.tags}
        data = fill("text.md", {**header, **inherited}, text).encode()
        guards.require_readable(path, data)
        receipt = current.apply(Operation("library", reader.actor, f"Add {path}"), [Change(path, None, data)])
    if private:
        receipt.missing.extend(["The text is private, and so is this copy: no agent can read it.", *hidden])
    elif project:
        receipt.missing.append(f"Like the text, this copy belongs to the project {project}.")
    return Shelved(id=text_id, path=path, passages=size, **vars(receipt))


def _name_in_a_source(catalog: Catalog, original: Path | None) -> str:
    """A file's name within a read-only source. Empty if it lies in none."""
    place = original and original.resolve()
    for name, folder in catalog.store.sources().items():
        if place and place.is_relative_to(folder):
            return f"@{name}/{place.relative_to(folder).as_posix()}"
    return ""


def _restrictions(catalog: Catalog, document: Document, original: Path | None) -> tuple[bool, str]:
    """Whether a text is private, and its project."""
    scopes = [entry_of(document, 0).scope(catalog.settings)]
    if original:
        scopes.append(Homes().scope_of(original, document))
    private = any(scope.private or scope.ignored for scope in scopes)
    return private, next((scope.project for scope in scopes if scope.project), "")


class _Bookmark(NamedTuple):
    time: datetime
    text: str
    passage: int
    by: str


def _bookmarks(catalog: Catalog) -> list[_Bookmark]:
    """The bookmarks of every machine, the oldest first. A line with an impossible time is no bookmark."""
    bookmarks = []
    for path in sorted(entry.path for entry in catalog.entries.values() if entry.kind == "bookmark"):
        for time, text, passage, by in _BOOKMARK.findall(catalog.store.read(path).body):
            with suppress(ValueError):
                bookmarks.append(_Bookmark(datetime.fromisoformat(time), text, int(passage), by))
    return sorted(bookmarks, key=lambda bookmark: bookmark.time)


def _text(entry: Entry, size: int, bookmarks: list[_Bookmark], reader: Reader) -> Text:
    read = [mark.passage for mark in bookmarks if mark.text in (entry.id, entry.path) and mark.by == reader.actor]
    following = read[-1] + 1 if read else 1
    position = following if following <= size else None
    return Text(entry.path, entry.id or None, entry.title, size, entry.tokens, sorted(set(read)), position)


def library(catalog: Catalog, reader: Reader) -> Library:
    bookmarks, texts = _bookmarks(catalog), []
    for entry in sorted(catalog.visible(reader, ("text",)), key=lambda entry: entry.path):
        texts.append(_text(entry, len(pages_of(catalog.store.read(entry.path).body)), bookmarks, reader))
    return Library(texts)


def read(index: Index, reader: Reader, ref: str, passage: int | None) -> LibraryPassage:
    store = index.store
    with transaction(store) as current:
        catalog = index.catalog()
        try:
            entry = resolve(catalog, reader, ref)
        except MemtoolError:
            entry = None
        if entry is None or entry.kind != "text":
            texts = some([other.path for other in catalog.visible(reader, ("text",))], 8)
            raise MemtoolError("not-found", f"The library has no text {ref!r}.", f"It has: {texts or 'nothing yet'}.")
        pages, bookmarks = pages_of(store.read(entry.path).body), _bookmarks(catalog)
        number = _text(entry, len(pages), bookmarks, reader).next if passage is None else passage
        if number is None or not 1 <= number <= len(pages):
            message = f"{entry.path} is read to its end." if number is None else f"There is no passage {number}."
            raise MemtoolError("refused", message, f"Name a passage from 1 to {len(pages)}.")
        path = f"library/bookmarks/{store.machine_id()}.md"
        before = files.read_if_there(store.place(path))
        # The newest bookmark is the position, even where another machine's clock runs ahead.
        earlier = [bookmark.time + timedelta(seconds=1) for bookmark in bookmarks[-1:]]
        when = max([store.clock(), *earlier]).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        line = f"- {when} {entry.id or entry.path} passage {number} by {reader.actor}\n"
        after = (before or fill("bookmark.md", {}).encode()) + line.encode()
        operation = Operation("bookmark", reader.actor, f"Read {entry.path}")
        receipt = current.apply(operation, [Change(path, before, after)])
    text = redact(pages[number - 1]) if reader.agent else pages[number - 1]
    return LibraryPassage(entry.path, entry.title, number, len(pages), text, tokens_in(text), receipt.missing)
