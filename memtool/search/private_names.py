"""Keeps the names of private notes out of what an agent is served. A note's name is often its first sentence."""

import posixpath
import re
from urllib.parse import unquote

from memtool.search.catalog import Catalog
from memtool.search.links import key_of_name

_MARK = "[redacted: a private note]"
_MENTION = re.compile(
    r"\[\[(?P<name>[^\[\]|#^\n]{1,300})[^\[\]\n]{0,300}\]\]"
    r"|\[[^\[\]\n]{0,300}\]\(<?(?P<link>[^:()<>\n]{1,300}?\.md)(?:#[^()\n]{0,300})?>?\)"
    r"|(?<![\w/.-])(?P<path>[\w./-]{1,300}\.md)\b"
)


def without_private_names(catalog: Catalog, text: str) -> str:
    """The text with a mark for each link to a private note, label included, and for each path of one."""
    if "[[" not in text and ".md" not in text:
        return text
    names, paths = catalog.of_notes("private names", None, lambda: _private_names(catalog))

    def shown(mention: re.Match[str]) -> str:
        target = unquote(mention[mention.lastgroup or 0]).rstrip("\\")
        # A tool is given the path in full.
        target = target.rpartition(f"/{catalog.store.root.name}/")[2] if target.startswith("/") else target
        is_named = mention.lastgroup != "path" and key_of_name(posixpath.basename(target)) in names
        return _MARK if is_named or key_of_name(target.lstrip("./"), "p") in paths else mention[0]

    text = _MENTION.sub(shown, text) if paths else text
    # A path with spaces in it has no end that a pattern could find.
    for path in paths.values():
        if " " in path:
            text = text.replace(path, _MARK)
    return text


def _private_names(catalog: Catalog) -> tuple[set[str], dict[str, str]]:
    """The names to which only private notes answer, and their paths by key."""
    private, public, paths = set[str](), set[str](), {}
    for entry in catalog.entries.values():
        if entry.kind == "session" or not entry.scope(catalog.settings).private:
            public.update(entry.names.split("\n"))
        else:
            private.update(entry.names.split("\n"))
            paths[key_of_name(entry.path, "p")] = entry.path
    return private - public, paths
