"""What a document points to, and the names by which others can point to it.

Both are keys: `n:` a bare name, `p:` a path without its extension, `i:` an id.
"""

import posixpath
import re
import unicodedata
from urllib.parse import unquote

from memtool.store.documents import Document
from memtool.store.files import is_markdown
from memtool.store.yamltext import strings

_WIKILINK = re.compile(r"\[\[([^\[\]|#^\n]{1,300})[^\[\]\n]{0,300}\]\]")
_MARKDOWN_LINK = re.compile(r"\]\((?:<([^>\n]{1,300})>|([^\s)]{1,300}))")


def _key(sort: str, name: str) -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    return f"{sort}:{name.rpartition('.')[0] if is_markdown(name) else name}"


def names_of(document: Document) -> list[str]:
    called = [document.name, document.header.text("title"), *strings(document.header.get("aliases"))]
    keys = [_key("p", document.path), *(_key("n", name) for name in called if name)]
    if own_id := document.header.text("id"):
        keys.append(_key("i", own_id))
    return list(dict.fromkeys(keys))


def links_of(document: Document) -> list[str]:
    header = document.header
    text = "\n".join([document.prose, *(item for found in header.fields for item in strings(found.value))])
    keys = [_key("n", target.rstrip("\\").rpartition("/")[2]) for target in _WIKILINK.findall(text)]
    for bracketed, bare in _MARKDOWN_LINK.findall(text):
        target = unquote((bracketed or bare).partition("#")[0])
        if is_markdown(target) and "://" not in target:
            place = posixpath.join(posixpath.dirname(document.path), target)
            keys.append(_key("p", posixpath.normpath(place).lstrip("/")))
    for cited in [document.from_, *strings(header.get("cites")), *strings(header.get("supersedes"))]:
        target = cited.partition("#")[0].strip()
        if is_markdown(target) or re.fullmatch(r"[\w-]+", target):
            keys.append(_key("p" if is_markdown(target) else "i", target))
    return list(dict.fromkeys(keys))
