"""A file that an answer quotes, with all that is worked out from its bytes."""

from collections import OrderedDict
from functools import cached_property

from memtool.search import speakers, threads
from memtool.search.dated_headings import days_under_headings
from memtool.search.table import Table
from memtool.search.threads import Speech
from memtool.search.traits import BY_AGENT, DATED
from memtool.search.units import Place, Unit
from memtool.store import logs
from memtool.store.documents import Document
from memtool.text.encoding import version_of
from memtool.text.secrets import find_secrets, redact, redact_part

_KEPT_BYTES = 4_000_000
_LEAST_BYTES = 2000
"""What a small file is counted as, for the objects around its text."""


class Source:
    def __init__(self, table: Table, file: int, data: bytes) -> None:
        self.catalog, self.entry, self.data = table.catalog, table.entries[file], data
        positions = table.positions_of(file)
        self._rows: list[int] = table.rows[positions].tolist()
        self._has_agent = bool((table.traits[positions] & BY_AGENT).any())
        self._has_dated_heading = bool((table.traits[positions] & DATED).any())
        self._pasted: dict[Unit, bool] = {}
        self._redacted: dict[str, str] = {}

    @cached_property
    def document(self) -> Document:
        return Document.parse(self.entry.path, self.data)

    @cached_property
    def turns(self) -> list[logs.Turn]:
        return list(logs.turns(self.document)) if self.entry.kind == "session" else []

    @cached_property
    def days_under_headings(self) -> dict[int, int]:
        if not self._has_dated_heading:
            return {}
        return days_under_headings(self.document, self.entry.day or self.entry.changed)

    @cached_property
    def speeches(self) -> list[Speech]:
        """What was said in a log or a pasted chat, in order. Empty for any other file."""
        if self.entry.kind == "session":
            return threads.of_log(self.turns)
        if not self._has_agent:
            return []
        return threads.of_pasted_chat(list(filter(None, map(self.catalog.passage, self._rows))))

    def place_of(self, part: Unit) -> Place:
        """A part's line and column. A long paragraph is one line, and several passages."""
        line = "".join(self.document.lines[part.line - 1 : part.line])
        return part.line, line.find(part.text.partition("\n")[0])

    def is_pasted(self, turn: logs.Turn, part: Unit) -> bool:
        if part not in self._pasted:
            self._pasted[part] = speakers.is_pasted(turn, part.line, part.text)
        return self._pasted[part]

    @cached_property
    def _has_secrets(self) -> bool:
        return any(find_secrets(self.document.text))

    def redacted(self, part: str) -> str:
        if part not in self._redacted:
            self._redacted[part] = redact_part(part, self.document.text) if self._has_secrets else redact(part)
        return self._redacted[part]


class Sources:
    """The files that were quoted last. Each is read from the disk for every answer, and parsed only once."""

    def __init__(self) -> None:
        self._recent: OrderedDict[int, Source] = OrderedDict()
        self._bytes = 0

    def read(self, table: Table, file: int) -> Source | None:
        """A file as a source. `None` when it no longer holds what was indexed."""
        entry = table.entries[file]
        data = table.catalog.store.read_bytes(entry.path)
        if version_of(data) != entry.version:
            return None
        if entry.row not in self._recent:
            self._recent[entry.row] = Source(table, file, data)
            self._bytes += max(len(data), _LEAST_BYTES)
        self._recent.move_to_end(entry.row)
        while self._bytes > _KEPT_BYTES and len(self._recent) > 1:
            self._bytes -= max(len(self._recent.popitem(last=False)[1].data), _LEAST_BYTES)
        return self._recent[entry.row]
