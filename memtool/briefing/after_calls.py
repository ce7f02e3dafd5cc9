"""Offers after a tool call: what is remembered about a file, and what fixed an error before. Each is made once."""

from collections.abc import Iterator
from dataclasses import dataclass

from memtool.briefing.fixes import fix_in
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.passages import passages
from memtool.search.provenance import provenance
from memtool.search.results import Provenance
from memtool.sessions import given, triggers
from memtool.sessions.given import Given
from memtool.sessions.known import time_of
from memtool.sessions.spooled import key_in
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.text import quote
from memtool.text.secrets import redact, redact_part

_MOST_MEMORIES = 2
_MOST_PASSAGES = 2
_MOST_LOGS = 5
_WHOLE = 150
"""Tokens. A memory up to this size is given whole."""


@dataclass(frozen=True)
class Called:
    root: str
    places: list[str]
    fingerprint: str
    error: str
    """The telling line, which is never stored."""


def _about(name: str) -> str:
    return f"names {name}"


def _as_before(fingerprint: str) -> str:
    return f"the same error, {fingerprint}"


class Unsaid:
    """What one session may still be told."""

    def __init__(self, catalog: Catalog, reader: Reader, key: str, stamp: list[int]) -> None:
        """`stamp` is the vault's last commit, from before the catalog looked."""
        self.catalog, self.reader, self.key, self._stamp = catalog, reader, key, stamp
        self._told = {(each["what"], each["why"]) for each in given.records(str(catalog.store.state), key)}

    def _entries(self, kinds: tuple[str, ...], fact: str) -> Iterator[Entry]:
        catalog, muted = self.catalog, set(self.catalog.settings.muted)
        for entry in catalog.entries.values():
            is_wanted = entry.kind in kinds and f'"{fact}"' in entry.extra and muted.isdisjoint((entry.id, entry.path))
            if is_wanted and catalog.sees(self.reader, entry) and entry.path not in catalog.successors():
                yield entry

    def _named(self) -> Iterator[tuple[Entry, str]]:
        whole = {what for what, _ in self._told}
        for entry in self._entries(MEMORY_KINDS, "mentions"):
            if entry.tokens > _WHOLE or entry.path not in whole:
                names = entry.facts_of("mentions")
                yield from ((entry, name) for name in names if (entry.path, _about(name)) not in self._told)

    def _errors(self) -> Iterator[tuple[Entry, str]]:
        reasons = {why for _, why in self._told}
        for log in self._entries(("session",), "errors"):
            if key_in(log.path) != self.key:
                yield from ((log, each) for each in log.facts_of("errors") if _as_before(each) not in reasons)

    def keep_triggers(self) -> None:
        names, errors = {name for _, name in self._named()}, {each for _, each in self._errors()}
        triggers.keep(str(self.catalog.store.state), self.key, self._stamp, names, errors)

    def offer(self, called: Called) -> tuple[str, list[Given]]:
        (fix, of_fix), (memories, of_files) = self._fix(called), self._memories(called)
        self._told |= {(what, why) for what, _, why in (*of_fix, *of_files)}
        self.keep_triggers()
        return "\n\n".join(filter(None, [fix, memories])), of_fix + of_files

    def _fix(self, called: Called) -> tuple[str, list[Given]]:
        found = [log for log, each in self._errors() if each == called.fingerprint] if called.fingerprint else []
        fixes = []
        for log in sorted(found, key=time_of, reverse=True)[:_MOST_LOGS]:
            fix = fix_in(list(logs.turns(self.catalog.store.read(log.path))), called.fingerprint, called.error)
            if fix and not any(f"{log.path}#{number}" in self.catalog.settings.muted for number in fix.turns):
                fixes.append((f"{log.path}#{fix.failure.number}", fix))
        if not fixes:
            return "", []
        ref, fix = max(fixes, key=lambda each: each[1].is_explained)
        opening = f"A command failed with this error before. This is what was done then. {quote.NOTICE}"
        item = quote.item(ref, f"session log · {fix.failure.time.date()}", redact(fix.text))
        return f"{opening}\n{item}", [(ref, None, _as_before(called.fingerprint))]

    def _memories(self, called: Called) -> tuple[str, list[Given]]:
        """The file's own come before its folder's, and the newer before the older."""
        named = [
            (entry, name)
            for entry, name in (self._named() if called.places else ())
            if any(triggers.names_it(name, place, called.root) for place in called.places)
        ]
        named.sort(key=lambda each: (each[1].endswith("/"), -(each[0].day or each[0].changed), each[0].path))
        chosen = list(dict.fromkeys(entry for entry, _ in named))[:_MOST_MEMORIES]
        items = [self._quoted(entry, [name for own, name in named if own == entry]) for entry in chosen]
        opening = f"Memories that name this file or its folder. {quote.NOTICE}"
        told: list[Given] = [(entry.path, entry.id or None, _about(name)) for entry, name in named if entry in chosen]
        return "\n".join([opening, *items]) if items else "", told

    def _quoted(self, entry: Entry, names: list[str]) -> str:
        document = self.catalog.store.read(entry.path)
        text = document.body.strip()
        if entry.tokens > _WHOLE:
            found = passages(document)
            own = [each for each in found if any(name.rstrip("/") in each.text for name in names)] or found[:1]
            text = "\n[…]\n".join(each.searched for each in own[:_MOST_PASSAGES])
        origin = Provenance(**provenance(self.catalog, self.reader, entry)).origin
        return quote.item(entry.path, origin, redact_part(text, document.text))
