"""Long texts, read passage by passage. Each machine keeps its own bookmarks, so none is ever contested."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from memtool.errors import MemtoolError, some
from memtool.machine import files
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
    found, at = [], 0
    while len(text) - at > size:
        ends = (text.rfind(each, at + size // 2, at + size) + len(each) for each in ("\n\n", "\n", ". ", "。", " "))
        end = next((end for end in ends if end > at + size // 2), at + size)
        found.append(text[at:end])
        at = end
    return [page.strip("\n") for page in (*found, text[at:]) if page.strip()]


def add(
    index: Index, reader: Reader, text: str, title: str, from_: str, allow_secret: bool, original: Path | None
) -> Shelved:
    """The copy keeps the restrictions that the text has by its own header and tags, and in its `original` place."""
    text, title = with_line_end(text).strip("\n"), one_line(title)
    guards.require_text(text, "text")
    guards.require_text(title, "title")
    guards.require_no_secret(reader, f"{text}\n{title}\n{from_}", "", allow_secret)
    with transaction(index.store) as current:
        catalog, own_id, size, key = index.catalog(), new_id(), len(pages_of(text)), text_key(text)
        if same := next((each for each in catalog.visible(reader, ("text",)) if each.text_key == key), None):
            return Shelved(id=same.id or None, path=same.path, passages=size, duplicate=True)
        path = free_path(index.store.root, "library", slug(title, "text"), own_id)
        header = {"id": own_id, "title": title, "from": from_ or title, "date": index.store.today().isoformat()}
        document = guards.require_readable(_name_in_a_source(catalog, original), text.encode())
        private, project = _restrictions(catalog, document, original)
        inherited = {"private": private or None, "project": project, "tags": document.tags}
        data = fill("text.md", {**header, **inherited}, text).encode()
        guards.require_readable(path, data)
        receipt = current.apply(Operation("library", reader.actor, f"Add {path}"), [Change(path, None, data)])
    if private:
        receipt.missing.append("The text is private, and so is this copy: no agent can read it.")
    elif project:
        receipt.missing.append(f"Like the text, this copy belongs to the project {project}.")
    return Shelved(id=own_id, path=path, passages=size, **vars(receipt))


def _name_in_a_source(catalog: Catalog, original: Path | None) -> str:
    """Empty for a file that lies in none."""
    place = original and original.resolve()
    for name, folder in catalog.store.sources().items():
        if place and place.is_relative_to(folder):
            return f"@{name}/{place.relative_to(folder).as_posix()}"
    return ""


def _restrictions(catalog: Catalog, document: Document, original: Path | None) -> tuple[bool, str]:
    scopes = [entry_of(document, 0).scope(catalog.settings)]
    if original:
        scopes.append(Homes().scope_of(original, document))
    private = any(each.private or each.ignored for each in scopes)
    return private, next((each.project for each in scopes if each.project), "")


def _bookmarks(catalog: Catalog) -> list[tuple[str, str, str, str]]:
    """When, which text, which passage and by whom, from every machine, oldest first."""
    paths = sorted(entry.path for entry in catalog.entries.values() if entry.kind == "bookmark")
    found = [each for path in paths for each in _BOOKMARK.findall(catalog.store.read(path).body)]
    return sorted(found, key=lambda each: each[0])


def _text(entry: Entry, size: int, bookmarks: list[tuple[str, str, str, str]], reader: Reader) -> Text:
    own = [each for each in bookmarks if each[1] in (entry.id, entry.path) and each[3] == reader.actor]
    read = [int(each[2]) for each in own]
    following = read[-1] + 1 if read else 1
    position = following if following <= size else None
    return Text(entry.path, entry.id or None, entry.title, size, entry.tokens, sorted(set(read)), position)


def library(catalog: Catalog, reader: Reader) -> Library:
    entries = sorted(catalog.visible(reader, ("text",)), key=lambda entry: entry.path)
    bookmarks = _bookmarks(catalog)
    return Library([_text(e, len(pages_of(catalog.store.read(e.path).body)), bookmarks, reader) for e in entries])


def read(index: Index, reader: Reader, ref: str, passage: int | None) -> LibraryPassage:
    store = index.store
    with transaction(store) as current:
        catalog = index.catalog()
        try:
            entry = resolve(catalog, reader, ref)
        except MemtoolError:
            entry = None
        if entry is None or entry.kind != "text":
            texts = some([each.path for each in catalog.visible(reader, ("text",))], 8)
            raise MemtoolError("not-found", f"The library has no text {ref!r}.", f"It has: {texts or 'nothing yet'}.")
        found, bookmarks = pages_of(store.read(entry.path).body), _bookmarks(catalog)
        number = _text(entry, len(found), bookmarks, reader).next if passage is None else passage
        if number is None or not 1 <= number <= len(found):
            message = f"{entry.path} is read to its end." if number is None else f"There is no passage {number}."
            raise MemtoolError("refused", message, f"Name a passage from 1 to {len(found)}.")
        path = f"library/bookmarks/{store.machine_id()}.md"
        before = files.read_if_there(store.place(path))
        # The newest bookmark is the position, even where another machine's clock runs ahead.
        earlier = [datetime.fromisoformat(each[0]) + timedelta(seconds=1) for each in bookmarks[-1:]]
        when = max([store.clock(), *earlier]).astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        line = f"- {when} {entry.id or entry.path} passage {number} by {reader.actor}\n"
        after = (before or fill("bookmark.md", {}).encode()) + line.encode()
        operation = Operation("bookmark", reader.actor, f"Read {entry.path}")
        receipt = current.apply(operation, [Change(path, before, after)])
    text = redact(found[number - 1]) if reader.agent else found[number - 1]
    return LibraryPassage(entry.path, entry.title, number, len(found), text, tokens_in(text), receipt.missing)
