"""Merging and superseding. Neither can leave less than one memory standing."""

from functools import partial

from memtool.errors import MemtoolError, count, some
from memtool.inbox.findings import Finding, Kind, documents_of, outdated, removed
from memtool.markdown.blocks import fences
from memtool.markdown.splice import change_tags, with_body
from memtool.markdown.yamltext import Value, Writable
from memtool.search.compare import Wording
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.store.documents import DATE_KEYS, KEYS, Document
from memtool.store.rewriting import rewritten
from memtool.text.excerpts import one_line

_OUR_KEYS = {*KEYS, *DATE_KEYS, "tag"}
_NEW_SHARE = 0.4
"""A paragraph is carried over when this much of its wording is new to the survivor."""


def foreign_keys(document: Document) -> dict[str, Value]:
    """What other programs, or the person, keep in the header."""
    fields = document.header.fields
    return {field.key: field.value for field in fields if field.value and field.key.lower() not in _OUR_KEYS}


def _standing(index: Index, finding: Finding, last_may_be_superseded: bool = False) -> list[Document]:
    """The memories that a finding names. Raises where one has been superseded since."""
    catalog = index.catalog()
    documents = documents_of(catalog, finding)
    if len(documents) < 2:
        raise outdated("it names only one memory")
    paths = [document.path for document in documents]
    # The last may be a link in a chain, as long as that chain ends at a memory which stays.
    while last_may_be_superseded and paths[-1] in catalog.successors():
        paths[-1] = catalog.successors()[paths[-1]].path
    if gone := [path for path in paths if path in catalog.successors() or paths.count(path) > 1]:
        raise outdated(f"{gone[0]} has been superseded, or has superseded the other")
    return documents


def origin_of(document: Document) -> str:
    parts = [document.source, document.from_ and f"from {document.from_}", str(document.date or "undated")]
    return one_line(", ".join(filter(None, [*parts, f"by {document.by}"])))


def _carried_over(survivor: Document, others: list[Document], decimal_mark: str) -> str:
    """What only the others say, word for word."""
    wording = partial(Wording, decimal_mark=decimal_mark)
    so_far, added = wording(survivor.body), list[str]()
    for other in others:
        pieces = _pieces(other.body)
        new = [piece for piece in map(str.strip, pieces) if _adds_to(so_far, wording(piece), len(pieces) == 1)]
        if not new:
            continue
        so_far = wording("\n".join([so_far.text, *new]))
        if (other.source, other.by) != (survivor.source, survivor.by):
            new.append(f"({origin_of(other)})")
        added.append("\n".join(new))
    return "\n\n".join(added)


def _pieces(body: str) -> list[str]:
    """The paragraphs of a text, and the single lines of its lists and tables. A text with code stays whole."""
    if fences(body):
        return [body]
    pieces = []
    for paragraph in body.split("\n\n"):
        lines = paragraph.strip("\n").split("\n")
        is_list = all(line.lstrip()[:1] in "-*+|#" or line.lstrip()[:1].isdecimal() for line in lines)
        pieces += lines if is_list else [paragraph]
    return pieces


def _adds_to(so_far: Wording, piece: Wording, is_whole_memory: bool) -> bool:
    """Whether a piece says something new. Other words for the same do not; a longer form of a sentence does."""
    if any(code not in one_line(so_far.text) for code in piece.code):
        return True
    tolerated = 2 if is_whole_memory and len(piece.parts) == 1 else 0
    for part in piece.parts:
        new = part.telling.keys() - so_far.telling.keys()
        extends = any(earlier.telling and earlier.telling.keys() < part.telling.keys() for earlier in so_far.parts)
        is_other = len(new) > tolerated and len(new) >= _NEW_SHARE * len(part.telling)
        if is_other or (new and extends) or any(so_far.lacks(part, sort) for sort in part.values):
            return True
    return False


def _merge(index: Index, finding: Finding) -> list[Change]:
    survivor, *others = documents = _standing(index, finding)
    catalog = index.catalog()
    scopes = [catalog.entries[document.path].scope(catalog.settings) for document in documents]
    if len({scope.audience for scope in scopes}) > 1:
        message = "They differ in project or privacy, so a merge would change who sees what."
        raise MemtoolError("refused", message, "Keep them apart.")
    text = survivor.text
    if drafted := finding.details.get("text"):
        text = with_body(survivor.text, drafted)
    elif added := _carried_over(survivor, others, catalog.settings.locale.decimal_mark):
        text = with_body(survivor.text, f"\n{added}", append=True)
    tags = [tag for other in others for tag in other.tags if tag not in survivor.tags]
    text = change_tags(text, tags, (), survivor.path)
    keys: dict[str, Writable] = {}
    refs = {document.ref for document in documents}
    for key in ("cites", "supersedes", "claimed", "merged"):
        items = [item for document in documents for item in document.listed(key) if item not in refs]
        if key == "merged":
            items += [f"{other.ref}: {origin_of(other)}" for other in others]
        items = list(dict.fromkeys(items))
        if items != survivor.listed(key):
            keys[key] = items
    due = min((document.due for document in documents if document.due), default=None)
    if due != survivor.due:
        keys["due"] = str(due)
    change = rewritten(survivor, text, keys)
    return [_with_foreign_keys(change, survivor, others), *map(removed, others)]


def _with_foreign_keys(change: Change, survivor: Document, others: list[Document]) -> Change:
    """The change, with the header lines that only the others have copied as they stand."""
    merged = Document.parse(survivor.path, change.after or b"")
    values = {key.lower(): value for key, value in foreign_keys(survivor).items()}
    lines, at = list(merged.lines), merged.header.body - 1
    end = lines[0][len(lines[0].rstrip("\r\n")) :]
    for other in others:
        for key, value in foreign_keys(other).items():
            if at < 0:
                raise MemtoolError("refused", "One has a TOML header, and the other YAML.", "Keep them apart.")
            field = other.header.find(key)
            if field and key.lower() not in values and not merged.header.find(key):
                copied = [line.rstrip("\r\n") + end for line in other.lines[field.start : field.end]]
                lines[at:at], at = copied, at + len(copied)
            if values.setdefault(key.lower(), value) != value:
                raise MemtoolError("refused", f"They differ in the header key `{key}`.", "Keep them apart.")
    return rewritten(survivor, "".join(lines))


def says_more(older: list[str], new: str) -> str:
    """A warning, where statements would leave recall that nothing replaces."""
    extra = max(len(Wording(text).parts) for text in older) - len(Wording(new).parts)
    return f"The older says {count(extra, 'statement')} more, which would leave recall too." if extra > 1 else ""


def superseding(old: Document, new_ref: str) -> Change:
    return rewritten(old, old.text, {"superseded_by": new_ref})


def _supersede(index: Index, finding: Finding) -> list[Change]:
    *older, new = _standing(index, finding, last_may_be_superseded=True)
    replaced = list(dict.fromkeys([*new.listed("supersedes"), *(old.ref for old in older)]))
    return [rewritten(new, new.text, {"supersedes": replaced}), *(superseding(old, new.ref) for old in older)]


MERGE = Kind(
    "merge",
    lambda finding: f"Keeps {finding.refs[0]} with every source and date, and removes {some(list(finding.refs[1:]))}.",
    _merge,
    swaps=True,
)
SUPERSEDE = Kind(
    "supersede",
    lambda finding: (
        f"{finding.refs[-1]} holds from now on; {some(list(finding.refs[:-1]))} stays, but leaves ordinary recall."
    ),
    _supersede,
    swaps=True,
)
