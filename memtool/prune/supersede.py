"""Merging and superseding. Neither can leave less than one memory standing."""

from memtool.errors import MemtoolError, count, some
from memtool.inbox.findings import Finding, Kind, documents_of, outdated, removed, rewritten
from memtool.markdown.blocks import fences
from memtool.markdown.splice import change_tags, with_body
from memtool.markdown.yamltext import Value, Writable
from memtool.search.compare import Wording
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.store.documents import DATE_KEYS, KEYS, Document
from memtool.text.excerpts import one_line

_NEW_SHARE = 0.4
"""A paragraph is carried over when this much of its wording is new to the survivor."""


def foreign_keys(document: Document) -> dict[str, Value]:
    """What other programs, or the person, keep in the header."""
    return {
        f.key: f.value for f in document.header.fields if f.value and f.key.lower() not in (*KEYS, *DATE_KEYS, "tag")
    }


def _standing(index: Index, finding: Finding, but_last: bool = False) -> list[Document]:
    catalog = index.catalog()
    documents = documents_of(catalog, finding)
    if len(documents) < 2:
        raise outdated("it names only one memory")
    paths = [each.path for each in documents]
    # The last may be a link in a chain, as long as that chain ends at a memory which stays.
    while but_last and paths[-1] in catalog.successors():
        paths[-1] = catalog.successors()[paths[-1]].path
    if gone := [path for path in paths if path in catalog.successors() or paths.count(path) > 1]:
        raise outdated(f"{gone[0]} has been superseded, or has superseded the other")
    return documents


def origin_of(document: Document) -> str:
    parts = [document.source, document.from_ and f"from {document.from_}", str(document.date or "undated")]
    return one_line(", ".join(filter(None, [*parts, f"by {document.by}"])))


def _carried_over(survivor: Document, others: list[Document]) -> str:
    """What only the others say, word for word."""
    said, added = Wording(survivor.body), list[str]()
    for other in others:
        paragraphs = other.body.split("\n\n")
        pieces = [other.body] if fences(other.body) else [piece for each in paragraphs for piece in _pieces(each)]
        new = [piece for piece in map(str.strip, pieces) if _adds_to(said, Wording(piece), len(pieces) == 1)]
        if new:
            same_voice = (other.source, other.by) == (survivor.source, survivor.by)
            added.append("\n".join([*new, *([] if same_voice else [f"({origin_of(other)})"])]))
            said = Wording("\n".join([said.text, *new]))
    return "\n\n".join(added)


def _pieces(paragraph: str) -> list[str]:
    lines = paragraph.strip("\n").split("\n")
    is_list = all(line.lstrip()[:1] in "-*+|#" or line.lstrip()[:1].isdecimal() for line in lines)
    return lines if is_list else [paragraph]


def _adds_to(said: Wording, piece: Wording, is_all: bool) -> bool:
    """Other words for the same are not new; a sentence that goes on where the survivor's ends is."""
    if any(code not in one_line(said.text) for code in piece.code):
        return True
    tolerated = 2 if is_all and len(piece.parts) == 1 else 0
    for part in piece.parts:
        new = part.telling.keys() - said.telling.keys()
        extends = any(each.telling and each.telling.keys() < part.telling.keys() for each in said.parts)
        is_other = len(new) > tolerated and len(new) >= _NEW_SHARE * len(part.telling)
        if is_other or (new and extends) or any(said.lacks(part, sort) for sort in part.values):
            return True
    return False


def _merge(index: Index, finding: Finding) -> list[Change]:
    survivor, *others = documents = _standing(index, finding)
    catalog = index.catalog()
    scopes = [catalog.entries[each.path].scope(catalog.settings) for each in documents]
    if len({scope.audience for scope in scopes}) > 1:
        message = "They differ in project or privacy, so a merge would change who sees what."
        raise MemtoolError("refused", message, "Keep them apart.")
    text = survivor.text
    if drafted := finding.details.get("text"):
        text = with_body(survivor.text, drafted)
    elif added := _carried_over(survivor, others):
        text = with_body(survivor.text, f"\n{added}", append=True)
    tags = [tag for other in others for tag in other.tags if tag not in survivor.tags]
    text = change_tags(text, tags, (), survivor.path)
    keys: dict[str, Writable] = {}
    for key in ("cites", "supersedes", "claimed", "merged"):
        items = [item for each in documents for item in each.listed(key) if item not in (d.ref for d in documents)]
        items += [f"{other.ref}: {origin_of(other)}" for other in others] if key == "merged" else []
        if (items := list(dict.fromkeys(items))) != survivor.listed(key):
            keys[key] = items
    if (due := min(filter(None, (each.due for each in documents)), default=None)) != survivor.due:
        keys["due"] = str(due)
    change = rewritten(survivor, text, keys)
    return [_with_foreign_keys(change, survivor, others), *map(removed, others)]


def _with_foreign_keys(change: Change, survivor: Document, others: list[Document]) -> Change:
    """Lines that only the others' headers have are copied as they stand."""
    merged = Document.parse(survivor.path, change.after or b"")
    have = {key.lower(): value for key, value in foreign_keys(survivor).items()}
    lines, at = list(merged.lines), merged.header.body - 1
    end = lines[0][len(lines[0].rstrip("\r\n")) :]
    for other in others:
        for key, value in foreign_keys(other).items():
            if at < 0:
                raise MemtoolError("refused", "One has a TOML header, and the other YAML.", "Keep them apart.")
            if key.lower() not in have and (found := other.header.find(key)) and not merged.header.find(key):
                copied = [line.rstrip("\r\n") + end for line in other.lines[found.start : found.end]]
                lines[at:at], at = copied, at + len(copied)
            if have.setdefault(key.lower(), value) != value:
                raise MemtoolError("refused", f"They differ in the header key `{key}`.", "Keep them apart.")
    return rewritten(survivor, "".join(lines))


def says_more(older: list[str], new: str) -> str:
    """A warning, where statements would leave recall that nothing replaces."""
    extra = max(len(Wording(text).parts) for text in older) - len(Wording(new).parts)
    return f"The older says {count(extra, 'statement')} more, which would leave recall too." if extra > 1 else ""


def superseding(old: Document, new_ref: str) -> Change:
    return rewritten(old, old.text, {"superseded_by": new_ref})


def _supersede(index: Index, finding: Finding) -> list[Change]:
    *older, new = _standing(index, finding, but_last=True)
    replaced = list(dict.fromkeys([*new.listed("supersedes"), *(old.ref for old in older)]))
    return [rewritten(new, new.text, {"supersedes": replaced}), *(superseding(old, new.ref) for old in older)]


MERGE = Kind(
    "merge",
    lambda f: f"Keeps {f.refs[0]} with every source and date, and removes {some(list(f.refs[1:]))}.",
    _merge,
    swaps=True,
)
SUPERSEDE = Kind(
    "supersede",
    lambda f: f"{f.refs[-1]} holds from now on; {some(list(f.refs[:-1]))} stays, but leaves ordinary recall.",
    _supersede,
    swaps=True,
)
