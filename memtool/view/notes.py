"""The memories as the page shows them: with their properties, links, history and later words."""

from collections import defaultdict
from typing import Any

from memtool.errors import MemtoolError
from memtool.markdown.yamltext import Value
from memtool.memories import lookup
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.passages import stated_title
from memtool.store.documents import MEMORY_KINDS, Document
from memtool.store.reader import Reader
from memtool.text.data import to_data
from memtool.text.names import page_name, slug
from memtool.view.changes import History
from memtool.view.links import targets

_FACTS = ("path", "id", "source", "from_", "by", "date", "project", "tags", "asked", "due", "private")
_DOUBTS = ("unconfirmed", "provisional", "superseded", "superseded_by", "verified")
_SHOWN_ELSEWHERE = {"id", "kind", "title", "source", "from", "by", "asked", "project", "tags", "private", "verified"}


def notes(
    index: Index, history: History, later: dict[str, list[dict[str, Any]]], missing: list[str]
) -> list[dict[str, Any]]:
    """`later` has the later words on each memory's outdated statements."""
    catalog, found = index.catalog(), []
    entries = sorted(catalog.visible(Reader(), MEMORY_KINDS), key=lambda each: (-each.day, each.path))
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
        properties = _properties(document)
        values |= {
            "isDue": entry.path in due or None,
            "properties": properties,
            "links": list(map(list, targets(entry, document, properties, named).items())),
        }
        said = to_data({key: value for key, value in values.items() if value not in (None, [])})
        said |= {"later": later[entry.path]} if entry.path in later else {}
        text = {"title": _title(entry, document), "text": document.content, "line": document.header.body + 1}
        found.append({**said, **text, "history": history.of(entry.path)})
    return found


def _title(entry: Entry, document: Document) -> str:
    """An editor goes by the file's name. memtool names its files after their first words, so those are shown."""
    is_saved = entry.id and ("/imported/" not in entry.path or document.name.startswith(slug(entry.title)))
    return entry.title if stated_title(document) or is_saved else page_name(document.name)


def _properties(document: Document) -> list[list[Any]]:
    fields = (*document.header.fields, *document.header.properties)
    # Other editors use these names for things of their own.
    taken = {"source": document.source, "kind": document.kind}
    return [
        [each.key, _with_wikilinks(each.value)]
        for each in fields
        if each.key.lower() not in _SHOWN_ELSEWHERE or each.value != taken.get(each.key.lower(), each.value)
        if each.key.lower() not in ("date", "due") or not document.header.text("id")
    ]


def _with_wikilinks(value: Value) -> Value:
    """The value with `[[Name]]` as it was typed. Without quotes, YAML reads that as a list in a list."""
    match value:
        case [[str(name)]]:
            return f"[[{name}]]"
        case list():
            return list(map(_with_wikilinks, value))
        case dict():
            return {key: _with_wikilinks(inner) for key, inner in value.items()}
    return value
