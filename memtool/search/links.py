"""What a document points to, the names by which others can point to it, and where a link leads.

Links and names are keys: `n:` a bare name, `p:` a path without its extension, `i:` an id. A relative markdown link
also has an `e:` key, the ending of a path, which counts only while nothing lies at its `p:` key.
"""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import unquote

from memtool.machine.files import is_markdown
from memtool.markdown.yamltext import Value, strings
from memtool.store.documents import Document
from memtool.text.names import page_name

_WIKILINK = re.compile(r"\[\[([^\[\]|#^\n]{1,300})[^\[\]\n]{0,300}\]\]")
_MARKDOWN_LINK = re.compile(r"\](\(|: +)(?:<([^>\n]{1,300})>|((?:[^\s()]|\([^\s()]{0,100}\)){1,300}))")
"""`[label](target)`, or the definition `[label]: target`."""
_HUGO_LINK = re.compile(r"""\{\{[<%] *(?:rel)?ref +"([^"#\n]{1,300}?)/?["#]""")
_LOGSEQ_TAGS = re.compile(r"(?im)^[ \t-]*(?:tags|alias)::.*|#\[\[.*?\]\]")
"""They need no page."""
_ZETTEL_ID = re.compile(r"(?<!\d)\d{12}(?:\d\d)?(?!\d)")


def key_of_name(name: str, sort: str = "n") -> str:
    name = unicodedata.normalize("NFC", " ".join(name.split())).casefold()
    return f"{sort}:{name.rpartition('.')[0] if is_markdown(name) else name}"


def wikilinks(text: str) -> list[str]:
    return [target.rstrip("\\").rpartition("/")[2] for target in _WIKILINK.findall(_LOGSEQ_TAGS.sub("", text))]


def with_wikilinks(value: Value) -> Value:
    """A header's value with `[[Name]]` as it was typed. Without quotes, YAML reads that as a list in a list."""
    match value:
        case [[str(name)]]:
            return f"[[{name}]]"
        case list():
            return list(map(with_wikilinks, value))
        case dict():
            return {key: with_wikilinks(inner) for key, inner in value.items()}
    return value


def names_of(document: Document) -> list[str]:
    """The keys that a document answers to."""
    header = document.header
    called = [document.name, header.text("title"), *strings(header.get("aliases")), *strings(header.get("alias"))]
    # A link's folders are dropped, and so is the namespace of a page.
    called += [page_name(document.name).rpartition("/")[2], *_ZETTEL_ID.findall(document.name)]
    keys = [key_of_name(document.path, "p"), *(key_of_name(name) for name in called if name)]
    if header.text("id"):
        keys.append(key_of_name(header.text("id"), "i"))
    for ref in document.merged_refs:
        if is_markdown(ref):
            keys += [key_of_name(ref, "p"), key_of_name(posixpath.basename(ref))]
        else:
            keys.append(key_of_name(ref, "i"))
    return list(dict.fromkeys(keys))


def links_of(document: Document) -> list[str]:
    """The keys of a document's links and citations."""
    header = document.header
    values = [with_wikilinks(field.value) for field in header.fields]
    text = "\n".join([document.prose, *strings(values)])
    # Dendron, known by its header, puts a link's label first.
    if header.find("desc") and header.text("created").isdecimal():
        text = re.sub(r"\[\[[^\[\]|\n]{1,300}\|", "[[", text)
    keys = [key_of_name(name) for name in wikilinks(text)]
    keys += [key_of_name(target.removesuffix("/index.md").rpartition("/")[2]) for target in _HUGO_LINK.findall(text)]
    for opening, bracketed, bare in _MARKDOWN_LINK.findall(text):
        target = unquote((bracketed or bare).partition("#")[0])
        # A footnote looks like a definition, so there only an extension shows that a note is meant.
        is_bare_name = opening == "(" and target and not posixpath.splitext(target)[1]
        if (is_markdown(target) or is_bare_name) and "://" not in target:
            keys.append(_key_beside(document.path, target))
            if not target.startswith(("/", "./", "../")):
                keys.append(key_of_name(target, "e"))
    for cited in [document.from_, *strings(header.get("cites")), *strings(header.get("supersedes"))]:
        target = cited.partition("#")[0].strip()
        if is_markdown(target) or re.fullmatch(r"[\w-]+", target):
            keys.append(key_of_name(target, "p" if is_markdown(target) else "i"))
    return list(dict.fromkeys(keys))


def _key_beside(source: str, target: str) -> str:
    """The key of the path that a markdown link in the file `source` spells out."""
    place = posixpath.join(posixpath.dirname(source), target)
    return key_of_name(posixpath.normpath(place).lstrip("/"), "p")


def endings_of(path: str) -> list[str]:
    """The `e:` keys that may lead to a path."""
    parts = path.split("/")
    return [key_of_name("/".join(parts[n:]), "e") for n in range(len(parts))]


def leads_to(key: str, source: str, paths_named: Callable[[str], Sequence[str]]) -> Sequence[str]:
    """The notes that a link in the file `source` may mean. `paths_named` gives the notes that answer to a key.

    With nothing beside the linking note, a markdown link means the topmost note whose path ends so, as in Obsidian.
    """
    sort, _, ending = key.partition(":")
    if sort != "e":
        return paths_named(key)
    if paths_named(_key_beside(source, ending)):
        return []
    namesakes = paths_named(key_of_name(posixpath.basename(ending)))
    paths = [path for path in namesakes if key_of_name(f"/{path}").endswith(f"/{ending}")]
    return sorted(paths, key=lambda path: (path.count("/"), path))[:1]


def targets(document: Document, keys: Iterable[str], paths_named: Callable[[str], Sequence[str]]) -> dict[str, str]:
    """The one note that each of a document's links opens, by the `n:`, `p:` or `i:` key of the link as it is typed."""
    opened, spellings = {}, defaultdict[str, list[str]](list)
    for target in _WIKILINK.findall(document.text):
        spellings[key_of_name(target.rstrip("\\").rpartition("/")[2])].append(key_of_name(target.rstrip("\\")))
    for key in keys:
        if paths := leads_to(key, document.path, paths_named):
            if key.startswith("e:"):
                key = _key_beside(document.path, key.removeprefix("e:"))
            for typed in spellings.get(key, [key]):
                opened[typed] = _meant(document.path, typed, paths)
    return opened


def _meant(source: str, typed: str, paths: Sequence[str]) -> str:
    """Of several notes that answer to a link: one whose path ends as the link does, and of those the nearest."""
    ending = "/".join(part for part in typed.partition(":")[2].split("/") if part.strip("."))

    def doubt(path: str) -> tuple[bool, bool]:
        is_spelled = key_of_name(f"/{path}").endswith(f"/{ending}")
        return not is_spelled, posixpath.dirname(path) != posixpath.dirname(source)

    return min(paths, key=doubt)
