"""A finding is a change that something thinks worth making. Its kind works out the change from today's files."""

import datetime
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from memtool.errors import MemtoolError
from memtool.inbox.offered_checks import OfferedCheck
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, text_key
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.store.documents import MEMORY_KINDS, Document
from memtool.store.reader import Reader
from memtool.store.rewriting import rewritten
from memtool.text.names import id_of

MEMTOOL = "memtool"
"""The author of what memtool found by itself, and can therefore find again."""
GUIDE = "<!-- memtool: "


@dataclass(frozen=True, kw_only=True)
class Finding:
    kind: str
    refs: tuple[str, ...]
    why: str
    fingerprints: tuple[str, ...]
    """A digest of each piece of evidence. A rejection holds for as long as these do."""
    value: float
    """From 0 to 1: how much the person's minute is worth here."""
    date: datetime.date
    evidence: tuple[str, ...] = ()
    by: str = MEMTOOL
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        """The same on every machine and in every run."""
        return id_of(" ".join([self.kind, *sorted(self.fingerprints)]))


@dataclass(frozen=True)
class Form:
    """One of several ways to say yes."""

    name: str
    key: str
    label: str
    verb: str


@dataclass(frozen=True)
class Kind:
    verb: str
    """What accepting is called."""
    effect: Callable[[Finding], str]
    plan: Callable[[Index, Finding], list[Change]]
    """Raises MemtoolError when the finding no longer holds. The first change is the one that can be edited."""
    swaps: bool = False
    """Whether the person may choose another order of the refs."""
    verifies: bool = False
    """Whether "it is still true" is an answer."""
    after: Callable[[Index], list[str]] | None = None
    """Recomputes derived files after either decision, and says what is missing."""
    before: Callable[[Index, Finding, list[Change]], None] | None = None
    """Runs after the person's yes and before the commit, and may still refuse."""
    for_editor: Callable[[list[Change]], bytes | None] | None = None
    """What the person edits, where that is more than the first change. Lines that `guide` made are not saved."""
    own_operation: str = ""
    """Set where the change must be a commit of its own under this name, apart from the inbox's record."""
    is_code: bool = False
    """Its diff is always shown whole."""
    checks: Callable[[Index, Finding], list[OfferedCheck]] | None = None
    """What could enforce the rule that it brings. Worked out when it is shown, since the logs are not for its file."""
    excerpts: Callable[[Index, Finding], list[str]] | None = None
    """What a card shows of each ref, where that is not all of it."""
    forms: Callable[[Finding], Sequence[Form]] = lambda _: ()
    """The plan finds the chosen one's name in the details, as `form`."""
    rejecting: Callable[[Index, Finding], list[Change]] | None = None
    """What a no changes, where the person answers this one card."""
    together: Callable[[Catalog, list[Finding]], Finding] | None = None
    """Makes one checklist of several findings."""
    refusal: str = "keep"
    """What saying no is called."""
    is_about_readings: bool = False
    """A reading is in effect already, so such a card is offered in a session and never waits in the inbox."""

    def is_on_a_reading(self, finding: Finding) -> bool:
        """Whether a card is about a reading: as all of its kind are, or as it says itself."""
        return self.is_about_readings or bool(finding.details.get("on_a_reading"))

    def verb_for(self, finding: Finding) -> str:
        return str(finding.details.get("verb", self.verb))


Kinds: TypeAlias = Mapping[str, Kind]


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def fingerprint_of(entry: Entry) -> str:
    """A digest of what a memory says. A new tag does not change it, nor a new name for a memory with an id."""
    return fingerprint(entry.ref, entry.text_key)


def finding_about(
    kind: str, entries: Sequence[Entry], why: str, value: float, day: datetime.date, *grounds: object
) -> Finding:
    """A finding that rests on what the entries say, and on each of `grounds`."""
    refs = tuple(entry.path for entry in entries)
    fingerprints = (*map(fingerprint_of, entries), *map(fingerprint, grounds))
    return Finding(kind=kind, refs=refs, why=why, fingerprints=fingerprints, value=value, date=day)


def with_checks(finding: Finding, offered: Sequence[OfferedCheck]) -> Finding:
    if not offered:
        hint = "Leave out --check. You can write one under the rule in charter.md: deny command: `git push *--force*`"
        raise MemtoolError("refused", "No rule here forbids a command or a path by name. Nothing was changed.", hint)
    checks = [offer.check for offer in offered]
    return replace(finding, details={**finding.details, "checks": checks, "verb": "promote"})


def guide(words: str) -> str:
    """A line that tells the person something in the editor."""
    return f"{GUIDE}{words} (this line is not saved) -->"


def outdated(reason: str) -> MemtoolError:
    return MemtoolError("changed", f"It is outdated: {reason}.", "Reject it; `memtool prune` looks at today's files.")


def documents_of(catalog: Catalog, finding: Finding, kinds: tuple[str, ...] = MEMORY_KINDS) -> list[Document]:
    """The files that a finding rests on, provided that they still say what they said."""
    if len(set(finding.refs)) != len(finding.refs) or not finding.refs:
        raise outdated("it names no file, or one twice")
    documents = []
    for path in finding.refs:
        entry = catalog.entries.get(path)
        if entry is None or entry.kind not in kinds or not catalog.sees(Reader(), entry):
            raise outdated(f"{path} is gone")
        catalog.store.require_writable(path)
        document = catalog.store.read(path)
        if fingerprint(document.ref, text_key(document.body)) not in finding.fingerprints:
            raise outdated(f"{path} has changed")
        if finding.by == MEMTOOL and not catalog.settings.prunes(path, entry.tag_list):
            raise outdated(f"a rule in memtool.yaml exempts {path} from pruning")
        documents.append(document)
    return documents


def vouching(document: Document, today: datetime.date) -> Change:
    return rewritten(document, document.text, {"verified": today.isoformat()})


def removed(document: Document) -> Change:
    return Change(document.path, document.data, None)
