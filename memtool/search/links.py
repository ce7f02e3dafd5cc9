"""What a document points to, and the names by which others can point to it.

Both are keys: `n:` a bare name, `p:` a path without its extension, `i:` an id.
"""

import posixpath
import re
import unicodedata
from urllib.parse import unquote

from memtool.machine.files import is_markdown
from memtool.markdown.yamltext import strings
from memtool.store.documents import Document
from memtool.text.names import page_name

_WIKILINK = re.compile(r"\[\[([^\[\]|#^\n]{1,300})[^\[\]\n]{0,300}\]\]")
_MARKDOWN_LINK = re.compile(r"\]\((?:<([^>\n]{1,300})>|([^\s)]{1,300}))")
_HUGO_LINK = re.compile(r"""\{\{[<%] *(?:rel)?ref +"([^"#\n]{1,300}?)/?["#]""")
_LOGSEQ_TAGS = re.compile(r"(?im)^[ \t-]*(?:tags|alias)::.*|#\[\[.*?\]\]")
"""They need no page."""
_ZETTEL_ID = re.compile(r"(?<!\d)\d{12}(?:\d\d)?(?!\d)")


def key_of_name(name: str, sort: str = "n") -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    return f"{sort}:{name.rpartition('.')[0] if is_markdown(name) else name}"


def wikilinks(text: str) -> list[str]:
    return [target.rstrip("\\").rpartition("/")[2] for target in _WIKILINK.findall(_LOGSEQ_TAGS.sub("", text))]


def names_of(document: Document) -> list[str]:
    header = document.header
    called = [document.name, header.text("title"), *strings(header.get("aliases")), *strings(header.get("alias"))]
    # A link's folders are dropped, and so is the namespace of a page.
    called += [page_name(document.name).rpartition("/")[2], *_ZETTEL_ID.findall(document.name)]
    keys = [key_of_name(document.path, "p"), *(key_of_name(name) for name in called if name)]
    if own_id := document.header.text("id"):
        keys.append(key_of_name(own_id, "i"))
    for ref in document.merged_refs:
        stem = posixpath.basename(ref)
        keys += [key_of_name(ref, "p"), key_of_name(stem)] if is_markdown(ref) else [key_of_name(ref, "i")]
    return list(dict.fromkeys(keys))


def links_of(document: Document) -> list[str]:
    header = document.header
    text = "\n".join([document.prose, *(item for found in header.fields for item in strings(found.value))])
    # Dendron, known by its header, puts a link's label first.
    if header.find("desc") and header.text("created").isdecimal():
        text = re.sub(r"\[\[[^\[\]|\n]{1,300}\|", "[[", text)
    keys = [key_of_name(name) for name in wikilinks(text)]
    keys += [key_of_name(target.removesuffix("/index.md").rpartition("/")[2]) for target in _HUGO_LINK.findall(text)]
    for bracketed, bare in _MARKDOWN_LINK.findall(text):
        target = unquote((bracketed or bare).partition("#")[0])
        if is_markdown(target) and "://" not in target:
            place = posixpath.join(posixpath.dirname(document.path), target)
            keys.append(key_of_name(posixpath.normpath(place).lstrip("/"), "p"))
    for cited in [document.from_, *strings(header.get("cites")), *strings(header.get("supersedes"))]:
        target = cited.partition("#")[0].strip()
        if is_markdown(target) or re.fullmatch(r"[\w-]+", target):
            keys.append(key_of_name(target, "p" if is_markdown(target) else "i"))
    return list(dict.fromkeys(keys))
