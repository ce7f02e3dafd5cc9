"""The memories as the page shows them: with their properties, links, history and later words."""

from collections import defaultdict
from typing import Any

from memtool.errors import MemtoolError
from memtool.memories import lookup
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.links import targets, with_wikilinks
from memtool.search.passages import stated_title
from memtool.store.documents import MEMORY_KINDS, Document
from memtool.store.reader import Reader
from memtool.text.data import to_data
from memtool.text.names import page_name, slug
from memtool.view.changes import History

_FACTS = ("path", "id", "kind", "source", "from_", "by", "date", "project", "tags", "asked", "due", "private")
_DOUBTS = ("unconfirmed", "provisional", "superseded", "superseded_by", "verified")
_SHOWN_ELSEWHERE = {"id", "kind", "title", "source", "from", "by", "asked", "project", "tags", "private", "verified"}


def notes(
    index: Index, history: History, later: dict[str, list[dict[str, Any]]], missing: list[str]
) -> list[dict[str, Any]]:
    """Each memory as the page shows it, the newest first. `later` has the later words on outdated statements."""
    catalog, shown = index.catalog(), []
    entries = sorted(catalog.visible(Reader(), MEMORY_KINDS), key=lambda entry: (-entry.day, entry.path))
    named = defaultdict[str, list[str]](list)
    today = catalog.store.today().toordinal()
    due = {entry.path for entry in catalog.standing(Reader()) if 0 < entry.due <= today}
    for entry in entries:
        for key in entry.names.split("\n"):
            named[key].append(entry.path)
    for entry in entries:
        try:
            document = catalog.store.read(entry.path)
        except MemtoolError as error:
            missing.append(error.message)
            continue
        summary = lookup.summary(catalog, Reader(), entry)
        values = {key.rstrip("_"): getattr(summary, key) for key in (*_FACTS, *_DOUBTS)}
        links = targets(document, entry.links.split("\n"), lambda key: named.get(key, []))
        values |= {
            "isDue": entry.path in due or None,
            "properties": _properties(document),
            "links": list(map(list, links.items())),
            "later": later.get(entry.path),
        }
        note = to_data({key: value for key, value in values.items() if value not in (None, [])})
        text = {"title": _title(entry, document), "text": document.content, "line": document.header.body + 1}
        shown.append({**note, **text, "history": history.of(entry.path)})
    return shown


def _title(entry: Entry, document: Document) -> str:
    """A note's title, or its file's name as in an editor. The name of a file that memtool made says too little."""
    is_saved = entry.id and ("/imported/" not in entry.path or document.name.startswith(slug(entry.title)))
    return entry.title if stated_title(document) or is_saved else page_name(document.name)


def _properties(document: Document) -> list[list[Any]]:
    """Each key of the header that the page shows nowhere else, with its value."""
    # Other editors use these names for things of their own.
    understood = {"source": document.source, "kind": document.kind}
    properties: list[list[Any]] = []
    for field in (*document.header.fields, *document.header.properties):
        key = field.key.lower()
        is_shown = key in _SHOWN_ELSEWHERE and field.value == understood.get(key, field.value)
        is_memtools_date = key in ("date", "due") and document.header.text("id")
        if not (is_shown or is_memtools_date):
            properties.append([field.key, with_wikilinks(field.value)])
    return properties
