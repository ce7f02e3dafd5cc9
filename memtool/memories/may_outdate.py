"""What an agent's new memory stands near, and the statements that its `update` proposal names."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any

from memtool.errors import MemtoolError, count
from memtool.memories import gate
from memtool.prune.replacements import QuotedWords, place_of
from memtool.prune.update import may_update
from memtool.readings.statements import SourceStatement, is_source, statements_of
from memtool.search.catalog import Catalog
from memtool.search.compare import Wording, wording_shared, words_shared
from memtool.search.entry import Entry
from memtool.search.refs import resolve
from memtool.search.verbatim import find_quotation
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.text.secrets import redact_part

_MOST = 3
_NEAR, _LEAST_SHARED = 0.4, 2
"""The share and the number of telling words that two statements must have in common."""
_MOST_STATEMENTS, _LONGEST_NOTE = 8, 4000
"""Of the new memory, and in tokens of an earlier one. A save must stay quick."""


@dataclass(frozen=True)
class Earlier:
    """A statement that shares many words with a new memory. That it is outdated is a guess."""

    path: str
    line: int
    text: str
    propose: dict[str, Any]
    """The arguments of the call that proposes the update."""


def _statements(catalog: Catalog, entry: Entry) -> list[SourceStatement]:
    return statements_of(catalog.store.read(entry.path), entry.day or entry.changed) if is_source(entry) else []


def may_outdate(catalog: Catalog, reader: Reader, path: str) -> list[Earlier]:
    """The statements of standing notes that are nearest in wording to a memory's. The agent judges them."""
    entry = catalog.entries.get(path)
    statements = _statements(catalog, entry)[:_MOST_STATEMENTS] if entry else []
    if not entry or not statements:
        return []
    wordings, near = [Wording(new.standing) for new in statements], list[tuple[float, Earlier]]()
    for note in gate.sharing_words(catalog, reader, " ".join(new.text for new in wordings)):
        older = catalog.entries[note.path]
        if older is entry or older.tokens > _LONGEST_NOTE:
            continue
        if not may_update(catalog, older, entry) or catalog.store.is_read_only(note.path):
            continue
        for statement in _statements(catalog, older):
            if statement.has_own_day:
                continue
            old = Wording(redact_part(statement.standing, note.text))
            new = max(wordings, key=partial(wording_shared, old))
            shared = words_shared(old, new)
            if _LEAST_SHARED <= shared < len(old.telling) and wording_shared(old, new) >= _NEAR:
                refs = [f"{note.path}:{statement.line}", f"{path}:{statements[wordings.index(new)].line}"]
                quotation = old.text.partition("[redacted")[0].strip()
                call = {"kind": "update", "refs": refs, "text": quotation, "why": "..."}
                near.append((wording_shared(old, new), Earlier(note.path, statement.line, old.text, call)))
    return [earlier for _, earlier in sorted(near, key=lambda pair: -pair[0])[:_MOST]]


def _source(catalog: Catalog, reader: Reader, ref: str, kinds: tuple[str, ...]) -> tuple[Entry, int]:
    """The file that a ref names, and the line that the ref ends in, or 0."""
    named = re.fullmatch(r"(.+):(\d{1,9})", ref)
    entry = resolve(catalog, reader, named[1] if named else ref)
    if entry.kind not in kinds:
        raise MemtoolError("refused", f"{entry.path} is a {entry.kind} file, not a memory.", "Tell the person.")
    return entry, int(named[2]) if named else 0


def _from_line(statements: list[SourceStatement], line: int) -> list[SourceStatement]:
    """The statements on the first line from `line` on that has any. A hit's line is only where its text begins."""
    below = [statement for statement in statements if statement.line + statement.text.count("\n") >= line]
    return [statement for statement in below if statement.line == below[0].line] if line else statements


def named_statements(
    catalog: Catalog, reader: Reader, refs: list[str], quotation: str | None
) -> tuple[QuotedWords, QuotedWords]:
    """The outdated words, which must stand in one statement of their note, and the later statement that fits best."""
    if len(refs) != 2:
        hint = "Give the memory to change, then the later word's file; either may end in `:line`."
        raise MemtoolError("usage", "An update proposal names two files.", hint)
    entry, line = _source(catalog, reader, refs[0], MEMORY_KINDS)
    source, later_line = _source(catalog, reader, refs[1], MEMORY_KINDS + LOG_KINDS)
    in_note, in_source = _statements(catalog, entry), _statements(catalog, source)
    holders = in_note
    if quotation:
        whole = catalog.store.read(entry.path).text
        holders = [old for old in holders if find_quotation(quotation, old.standing)]
        # With the secrets left in, a quotation could guess one.
        holders = [old for old in holders if find_quotation(quotation, redact_part(old.standing, whole))]
    holders = _from_line(holders, line)
    if len(holders) != 1:
        message = f"That fits {count(len(holders), 'statement')} in {entry.path}."
        raise MemtoolError("refused", message, "In `text`, quote the outdated words of one statement, word for word.")
    old = holders[0]
    others = _from_line([new for new in in_source if source is not entry or new != old], later_line)
    if not others:
        raise MemtoolError("refused", f"{refs[1]} holds no other statement.", "Save the later word first.")
    outdated = Wording(old.standing)
    new = max(others, key=lambda new: wording_shared(outdated, Wording(new.standing)))
    words = quotation or old.standing
    return (
        QuotedWords(entry, old, words, old.day, place_of(words, old, in_note)),
        QuotedWords(source, new, new.standing, new.day, place_of(new.standing, new, in_source)),
    )
