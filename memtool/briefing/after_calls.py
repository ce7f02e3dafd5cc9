"""Offers after a tool call: what is remembered about a file, and what fixed an error before. Each is made once."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from posixpath import basename

from memtool.briefing import advice
from memtool.briefing.fixes import fix_in
from memtool.briefing.tasks import Tasks
from memtool.readings.conclusions import newest_first
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.origins import Provenance
from memtool.search.passages import passages
from memtool.search.private_names import without_private_names
from memtool.search.provenance import provenance
from memtool.sessions import injected, triggers
from memtool.sessions.injected import Given
from memtool.sessions.listing import newest_first as last_logs
from memtool.sessions.listing import time_of
from memtool.sessions.spooled import key_in
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.text import quote
from memtool.text.secrets import redact, redact_part

_MOST_MEMORIES = 2
_MOST_PASSAGES = 2
_MOST_LOGS = 5
_AS_BEFORE = "the same error, "
_BUSY, _LAST_SESSIONS = 3, 50
"""A file that so many of the last sessions have touched says little about the task. There the prompt decides."""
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


def _concerning(name: str) -> str:
    return f"concerns {name}"


class Unsaid:
    """What one session may still be told."""

    def __init__(
        self, index: Index, catalog: Catalog, reader: Reader, key: str, stamp: list[int], known: set[str]
    ) -> None:
        """`stamp` is the vault's last commit, from before the catalog looked. `known` has the briefing's parts."""
        self.catalog, self.reader, self.key, self._stamp, self._known = catalog, reader, key, stamp, set(known)
        self._conclusions = advice.conclusions_for(index, catalog, reader)
        self._tasks = Tasks(catalog.store, key)
        self._told = defaultdict[str, set[str]](set)
        """The reasons for which each thing was offered."""
        for record in injected.records(str(catalog.store.state), key):
            self._told[record["what"]].add(record["why"])
            self._known.add(record["id"])

    def _entries(self, kinds: tuple[str, ...], fact: str) -> list[Entry]:
        muted, superseded = set(self.catalog.settings.muted), self.catalog.successors()
        entries = (entry for entry in self.catalog.visible(self.reader, kinds) if f'"{fact}"' in entry.extra)
        return [entry for entry in entries if muted.isdisjoint((entry.id, entry.path)) and entry.path not in superseded]

    def _naming(self) -> dict[str, list[Entry]]:
        """Each name of a file or folder, with the memories that mention it."""

        def find() -> dict[str, list[Entry]]:
            naming = defaultdict(list)
            for entry in self._entries(MEMORY_KINDS, "mentions"):
                for name in entry.facts_of("mentions"):
                    naming[name].append(entry)
            return naming

        return self.catalog.of_notes(("mentions", self.reader), None, find)

    def _is_news(self, entry: Entry, name: str) -> bool:
        """Whether it is still to be told. A short memory was given whole, and a long one only where it has a name."""
        reasons = self._told.get(entry.path)
        return not reasons or (entry.tokens > _WHOLE and _about(name) not in reasons)

    @property
    def _failing(self) -> dict[str, list[Entry]]:
        """The fingerprint of each error of other sessions, with the logs that have it."""

        def find() -> dict[str, list[Entry]]:
            failing = defaultdict(list)
            for log in self._entries(("session",), "errors"):
                if key_in(log.path) != self.key:
                    for fingerprint in log.facts_of("errors"):
                        failing[fingerprint].append(log)
            return failing

        return self.catalog.of_notes(("errors", self.reader), (self.catalog.generation, self.key), find)

    def _untold_errors(self) -> set[str]:
        reasons = set[str]().union(*self._told.values())
        return self._failing.keys() - {reason.removeprefix(_AS_BEFORE) for reason in reasons}

    def keep_triggers(self) -> None:
        naming, entries = self._naming(), self.catalog.entries
        touched = {name for path in self._told if path in entries for name in entries[path].facts_of("mentions")}
        spent = {name for name in touched if not any(self._is_news(entry, name) for entry in naming.get(name, ()))}
        names = (naming.keys() - spent) | self._concerned()
        triggers.keep(str(self.catalog.store.state), self.key, self._stamp, names, self._untold_errors())

    def offer(self, called: Called) -> tuple[str, list[Given]]:
        offers = [self._fix(called), self._memories(called), self._conclusion(called)]
        items = [item for _, records in offers for item in records]
        for what, _, why in items:
            self._told[what].add(why)
        self.keep_triggers()
        return "\n\n".join(text for text, _ in offers if text), items

    def _concerned(self) -> set[str]:
        """The files that a decision or a finding concerns. Each brings an offer once in a session."""
        if not self._conclusions or not self._conclusions.by_file:
            return set()
        reasons = set[str]().union(*self._told.values())
        fitting = (name for name, keys in self._conclusions.by_file.items() if any(map(self._tasks.allow, keys)))
        untold = (name for name in fitting if _concerning(name) not in reasons)
        return {name for name in untold if not self._conclusions.are_many or self._visits[basename(name)] < _BUSY}

    @cached_property
    def _visits(self) -> Counter[str]:
        """How many of the last sessions here have touched a file of each name."""
        others = (log for log in last_logs(self.catalog, self.reader, "session") if key_in(log.path) != self.key)
        return Counter(name for log in islice(others, _LAST_SESSIONS) for name in log.facts_of("touched"))

    def _conclusion(self, called: Called) -> tuple[str, list[Given]]:
        if not (conclusions := self._conclusions):
            return "", []
        for name in triggers.names_meaning(sorted(self._concerned()), called.places, called.root):
            # What has replaced a conclusion concerns its files too, whether or not it names them.
            present = newest_first(conclusions.on(filter(self._tasks.allow, conclusions.by_file[name])))
            most = 1 if conclusions.are_many else 2
            if chosen := advice.untold(conclusions, present, self.key, self._known)[:most]:
                return advice.offered(conclusions, chosen, f"An earlier session on {name}.", _concerning(name))
        return "", []

    def _fix(self, called: Called) -> tuple[str, list[Given]]:
        if called.fingerprint not in self._untold_errors():
            return "", []
        fixes = []
        for log in sorted(self._failing[called.fingerprint], key=time_of, reverse=True)[:_MOST_LOGS]:
            fix = fix_in(list(logs.turns(self.catalog.store.read(log.path))), called.fingerprint, called.error)
            if fix and not any(f"{log.path}#{number}" in self.catalog.settings.muted for number in fix.turns):
                fixes.append((f"{log.path}#{fix.failure.number}", fix))
        if not fixes:
            return "", []
        ref, fix = max(fixes, key=lambda pair: pair[1].is_explained)
        opening = f"A command failed with this error before. This is what was done then. {quote.NOTICE}"
        item = quote.item(ref, f"session log · {fix.failure.time.date()}", redact(fix.text))
        return f"{opening}\n{item}", [(ref, None, _AS_BEFORE + called.fingerprint)]

    def _memories(self, called: Called) -> tuple[str, list[Given]]:
        """The offer of memories: the file's own before its folder's, and the newer before the older."""
        naming = self._naming()
        names = triggers.names_meaning(naming, called.places, called.root)
        mentions = [(entry, name) for name in names for entry in naming[name] if self._is_news(entry, name)]
        if not mentions:
            return "", []
        mentions.sort(key=lambda pair: (pair[1].endswith("/"), -(pair[0].day or pair[0].changed), pair[0].path))
        chosen = list(dict.fromkeys(entry for entry, _ in mentions))[:_MOST_MEMORIES]
        items = [self._quoted(memory, [name for entry, name in mentions if entry == memory]) for memory in chosen]
        told: list[Given] = [
            (entry.path, entry.id or None, _about(name)) for entry, name in mentions if entry in chosen
        ]
        return "\n".join([f"Memories that name this file or its folder. {quote.NOTICE}", *items]), told

    def _quoted(self, entry: Entry, names: list[str]) -> str:
        document = self.catalog.store.read(entry.path)
        text = document.body.strip()
        if entry.tokens > _WHOLE:
            all_passages = passages(document)
            naming = [
                passage for passage in all_passages if any(name.rstrip("/") in passage.text for name in names)
            ] or all_passages[:1]
            text = "\n[…]\n".join(passage.searched for passage in naming[:_MOST_PASSAGES])
        origin = Provenance(**provenance(self.catalog, self.reader, entry)).origin
        return quote.item(entry.path, origin, redact_part(without_private_names(self.catalog, text), document.text))
