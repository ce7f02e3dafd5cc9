"""Which note each link on the page leads to."""

import posixpath
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from memtool.markdown.yamltext import strings
from memtool.search.entry import Entry
from memtool.search.links import key_of_name, wikilinks
from memtool.store.documents import Document

_MARKDOWN_LINK = re.compile(r"\](?:\(|: +)(?:<([^>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,300}))")


def targets(entry: Entry, document: Document, properties: list[Any], named: Mapping[str, list[str]]) -> dict[str, str]:
    """The path for each of a note's links, by the link's key. `named` has the paths that answer to each key."""
    in_properties = "\n".join(text for _, value in properties for text in strings(value))
    keys = [*entry.links.split("\n"), *map(key_of_name, wikilinks(in_properties))]
    found = {key: _meant(document, key, named[key]) for key in keys if key in named}
    for bracketed, bare in _MARKDOWN_LINK.findall(f"{document.prose}\n{in_properties}"):
        typed = unquote((bracketed or bare).partition("#")[0])
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(document.path), typed))
        key = key_of_name(beside.lstrip("/"), "p")
        if paths := named.get(key) or _ending_in(typed, named):
            found.setdefault(key, min(paths, key=lambda path: (path.count("/"), path)))
    return found


def _ending_in(typed: str, named: Mapping[str, list[str]]) -> list[str]:
    """The notes whose path ends as the link does. Obsidian looks there when nothing lies beside the linking note."""
    ending, namesakes = key_of_name(f"/{typed}").removeprefix("n:"), named.get(key_of_name(posixpath.basename(typed)))
    return [path for path in namesakes or () if key_of_name(f"/{path}").endswith(ending)]


def _meant(document: Document, key: str, paths: list[str]) -> str:
    """Of several notes that answer to a name: the one whose folder the link gives, whose file it is, or the nearest."""

    def doubt(path: str) -> tuple[bool, ...]:
        folder, name = posixpath.split(path)
        return (
            f"{posixpath.basename(folder)}/{name.rpartition('.')[0]}" not in document.text,
            key_of_name(name) != key,
            folder != posixpath.dirname(document.path),
        )

    return min(paths, key=doubt) if len(paths) > 1 else paths[0]
