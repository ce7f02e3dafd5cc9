"""Which statements a model is given next, and in what portions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TypeAlias

from memtool.readings.file import GENERAL, PRIVATE, digest_of
from memtool.readings.results import Unread
from memtool.readings.scopes import scope_name
from memtool.readings.shelf import Shelf
from memtool.readings.statements import SourceStatement
from memtool.search.entry import Entry
from memtool.store import uncommitted
from memtool.store.reader import NO_PROJECT, Reader
from memtool.text.encoding import tokens_in

BATCH_TOKENS = 2000
COST = 5
"""The tokens in and out that one token of text takes, at most."""
_LONGEST_STATEMENT = 1000
"""Tokens. A longer run of words without a sentence's end is data, not prose."""
_LONGEST_NAME = 250
"""Bytes. File systems allow 255, and a reading's name is five longer than its source's."""
_TOKENS_OF_A_LOG = 1000
_LONGER_FOR_A_SESSION = 4
"""A session gives few facts for its length, so the reply to a long batch is still short."""

_Items: TypeAlias = list[tuple[Entry, SourceStatement]]
ReaderFor: TypeAlias = Callable[[str | None], Reader | None]
"""Gives what a model may be shown of a project, or of no project. `None` if that is nothing."""


@dataclass(frozen=True)
class Batch:
    """Statements of one scope."""

    scope: str
    reader: Reader
    """An agent of that scope. The batch is shown the matters that this one may see."""
    items: _Items

    @property
    def name(self) -> str:
        return digest_of(*(f"{source.path} {statement.digest}" for source, statement in self.items))

    @property
    def is_of_work(self) -> bool:
        """Whether it holds the sessions of a project, which are read for other things than notes and chats are."""
        return _is_work(self.items[0][0], self.scope)

    @property
    def tokens(self) -> int:
        return sum(tokens_in(statement.standing) for _, statement in self.items)


def _is_work(source: Entry, scope: str) -> bool:
    return source.kind == "session" and scope != NO_PROJECT


def reader_of_scope(scope: str, reader_for: ReaderFor) -> Reader | None:
    """The reader that a model is for the text of one scope. `None` if it may be shown none."""
    reader = None if scope == PRIVATE else reader_for(None if scope in (GENERAL, NO_PROJECT) else scope)
    # No project has the name `GENERAL`, so such a reader sees the general notes alone.
    return reader and replace(reader, project=None if scope == NO_PROJECT else scope)


def unread_sources(shelf: Shelf, reader_for: ReaderFor) -> list[Entry]:
    """The sources with unread text that a model may be given, the newest first."""
    catalog, sources = shelf.catalog, []
    readers: dict[str, Reader | None] = {}
    for source in filter(shelf.is_unread, catalog.entries.values()):
        scope = scope_name(source, catalog.settings)
        if scope not in readers:
            readers[scope] = reader_of_scope(scope, reader_for)
        reader = readers[scope]
        if reader and catalog.sees(reader, source) and not shelf.has_broken_reading(source):
            sources.append(source)
    passed_over = {*catalog.successors(), *catalog.unflushed}
    sources = [source for source in sources if source.path not in passed_over and _may_have_reading(shelf, source)]
    return sorted(sources, key=lambda source: (source.day or source.changed, source.path), reverse=True)


def _may_have_reading(shelf: Shelf, source: Entry) -> bool:
    is_read_only = source.path.startswith("@") and shelf.store.is_read_only(source.path)
    return not is_read_only and len(source.path.rpartition("/")[2].encode()) <= _LONGEST_NAME


def committed(shelf: Shelf, sources: list[Entry]) -> list[Entry]:
    """Those that git has as they are. Readings are committed, so what git ignores or holds back must have none."""
    unsaved = set(uncommitted.unsaved(shelf.store, [source.path for source in sources])) if sources else set()
    return [source for source in sources if source.path not in unsaved]


def not_ignored(shelf: Shelf, sources: list[Entry]) -> list[Entry]:
    """Those that git does not ignore, and that the next commit will therefore hold."""
    ignored = shelf.store.git.all_ignored() if sources else ()
    return [source for source in sources if not source.path.startswith(ignored)]


def estimate(shelf: Shelf, sources: list[Entry]) -> Unread:
    def size(source: Entry) -> int:
        if source.kind == "session":
            return min(source.tokens, _TOKENS_OF_A_LOG)
        if source.tokens <= BATCH_TOKENS:
            return source.tokens
        # Most of it may be read already, or be a long table.
        return sum(tokens_in(statement.standing) for statement in unread_statements(shelf, source))

    return Unread(len(sources), COST * sum(map(size, sources)))


def unread_statements(shelf: Shelf, source: Entry) -> list[SourceStatement]:
    read = shelf.reading_of(source.path).read
    return [statement for statement in readable_statements(shelf, source) if statement.digest not in read]


def readable_statements(shelf: Shelf, source: Entry) -> list[SourceStatement]:
    statements = (statement for statement in shelf.statements(source) if not statement.in_long_table)
    return [statement for statement in statements if tokens_in(statement.standing) <= _LONGEST_STATEMENT]


def batches(
    shelf: Shelf, sources: list[Entry], reader_for: ReaderFor, most_tokens: float, size: int = BATCH_TOKENS
) -> Iterator[Batch]:
    """As many of these sources as make `most_tokens` of text, taken in the order given and read in that of time.

    The order of reading decides nothing. But a change is easier to name after what it changes, and a project's after
    the general notes.
    """
    chosen: _Items = []
    for source in sources:
        for statement in unread_statements(shelf, source):
            most_tokens -= tokens_in(statement.standing)
            if most_tokens >= 0:
                chosen.append((source, statement))
        if most_tokens < 0:
            break
    scopes = {source.path: scope_name(source, shelf.catalog.settings) for source, _ in chosen}
    sorts = {source.path: (scopes[source.path], _is_work(source, scopes[source.path])) for source, _ in chosen}
    chosen.sort(key=lambda item: (scopes[item[0].path] != GENERAL, sorts[item[0].path], item[0].day, item[0].path))
    for (scope, is_work), items in groupby(chosen, lambda item: sorts[item[0].path]):
        if reader := reader_of_scope(scope, reader_for):
            in_parts = _by_session if is_work else _in_even_parts
            yield from (Batch(scope, reader, part) for part in in_parts(list(items), size))


def _by_session(items: _Items, size: int) -> list[_Items]:
    """Each session alone, and whole where it can be: only its end says what was settled."""
    sessions = (list(session) for _, session in groupby(items, lambda item: item[0].path))
    return [part for session in sessions for part in _in_even_parts(session, size * _LONGER_FOR_A_SESSION)]


def _in_even_parts(items: _Items, size: int) -> list[_Items]:
    """Parts of about the same size. Each call pays for the instructions anew, so none is left over as a scrap."""
    sizes = [tokens_in(statement.standing) for _, statement in items]
    done, total = 0, sum(sizes)
    parts: list[_Items] = [[] for _ in range(math.ceil(total / size))]
    for item, tokens in zip(items, sizes, strict=True):
        parts[done * len(parts) // total].append(item)
        done += tokens
    return [part for part in parts if part]
