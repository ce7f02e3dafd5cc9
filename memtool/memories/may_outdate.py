"""What an agent's new memory may outdate, and the statements that its `update` proposal names."""

import re
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from memtool.errors import MemtoolError, count
from memtool.prune.update import Quoted, may_update
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.passages import passages
from memtool.search.refs import resolve
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact_part

if TYPE_CHECKING:
    from memtool.search.assertions import Assertion

_MOST = 3
_ENOUGH = 3.0
"""Far less than for a card: the agent reads them, and knows what it has just saved."""
_MOST_PASSAGES = 8
_SECONDS = 0.3
"""For embedding passages that are waiting."""


@dataclass(frozen=True)
class Earlier:
    """A statement that a new memory may outdate."""

    path: str
    line: int
    text: str
    propose: dict[str, Any]
    """The arguments of the call that proposes the update."""


def may_outdate(index: Index, reader: Reader, path: str) -> list[Earlier]:
    import numpy as np

    from memtool.search.outdating import Outdating

    search = index.search()
    vectors, table, catalog = search.meanings([], download=False), search.table, search.catalog
    notes = table.standing(reader, False, None).passages
    if (entry := catalog.entries.get(path)) is None or not entry.passages:
        return []
    own = np.flatnonzero(table.files == table.entries.index(entry))[:_MOST_PASSAGES]
    if vectors:
        vectors.embed(own)
        vectors.embed(np.flatnonzero(notes), time.monotonic() + _SECONDS)
    # With many still waiting, the words find more than the few vectors would.
    is_level = vectors and np.count_nonzero(notes & ~vectors.ready) < np.count_nonzero(notes) / 2
    found: dict[tuple[str, str], Earlier] = {}
    pairs = Outdating(table, vectors if is_level else None, notes, is_newest=True).by(own, _ENOUGH)
    for pair in sorted(pairs, key=lambda pair: -pair.weight):
        old = pair.old
        if may_update(catalog, old.entry, entry) and not catalog.store.is_read_only(old.entry.path):
            text = redact_part(one_line(old.said.text), catalog.store.read(old.entry.path).text)
            refs = [f"{old.entry.path}:{old.said.line}", f"{path}:{pair.new.said.line}"]
            call = {"kind": "update", "refs": refs, "text": text.partition("[redacted")[0][:80], "why": "..."}
            found.setdefault((old.entry.path, text), Earlier(old.entry.path, old.said.line, text, call))
    return list(found.values())[:_MOST]


def _statements(
    catalog: Catalog, reader: Reader, ref: str, kinds: tuple[str, ...]
) -> tuple[Entry, "list[tuple[Assertion, int]]"]:
    """With their days. A ref may end in `:line`, as recall gives it."""
    from memtool.search.assertions import statements_in

    named = re.fullmatch(r"(.+):(\d{1,9})", ref)
    entry = resolve(catalog, reader, named[1] if named else ref)
    if entry.kind not in kinds:
        raise MemtoolError("refused", f"{entry.path} is a {entry.kind} file, not a memory.", "Tell the person.")
    document = catalog.store.read(entry.path)
    found = passages(document) if document.body.strip() else []
    said = [
        (each, passage.day or catalog.written(entry, each.line).day)
        for passage in found
        for each in statements_in(passage)
    ]
    if named:
        # A hit's line is where its text begins, and the statement may stand further down.
        said = [each for each in said if each[0].last_line >= int(named[2])]
        said.sort(key=lambda each: each[0].line > int(named[2]))
    return entry, said


def named_statements(catalog: Catalog, reader: Reader, refs: list[str], quotation: str | None) -> tuple[Quoted, Quoted]:
    """The outdated statement, which must stand in its note word for word, and the later one that fits it best."""
    if len(refs) != 2:
        hint = "Give the memory to change, then the later word's file; either may end in `:line`."
        raise MemtoolError("usage", "An update proposal names two files.", hint)
    entry, olds = _statements(catalog, reader, refs[0], MEMORY_KINDS)
    source, news = _statements(catalog, reader, refs[1], MEMORY_KINDS + LOG_KINDS)
    if reader.agent:
        # Or a quotation could guess a secret letter by letter.
        whole = catalog.store.read(entry.path).text
        olds = [each for each in olds if one_line(quotation or "") in redact_part(one_line(each[0].text), whole)]
    olds = [each for each in olds if one_line(quotation or "") in one_line(each[0].text)]
    olds, news = _on_first_line(olds, refs[0]), _on_first_line(news, refs[1])
    if len(olds) != 1:
        message = f"That fits {count(len(olds), 'statement')} in {entry.path}."
        raise MemtoolError(
            "refused", message, "In `text`, quote the one outdated sentence, item or row, word for word."
        )
    (old, old_day), news = olds[0], [each for each in news if source != entry or each[0] != olds[0][0]]
    if not news:
        raise MemtoolError("refused", f"{refs[1]} holds no other statement.", "Save the later word first.")
    new, new_day = max(news, key=lambda each: old.found_in(each[0]) + each[0].announces / 10)
    return Quoted(entry, old.line, old.text, old_day), Quoted(source, new.line, new.text, new_day)


def _on_first_line(found: "list[tuple[Assertion, int]]", ref: str) -> "list[tuple[Assertion, int]]":
    return [each for each in found if each[0].line == found[0][0].line] if re.search(r":\d+$", ref) else found
