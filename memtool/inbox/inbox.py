"""The inbox: what waits in it, what may enter, and what the person has turned down."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from memtool.errors import MemtoolError, Problem, count
from memtool.history import log
from memtool.inbox import proposals
from memtool.inbox.checklists import items_of
from memtool.inbox.diffs import diff_of, stays_within
from memtool.inbox.findings import MEMTOOL, Finding, Kinds, outdated
from memtool.inbox.proposals import Proposal
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.documents import Document
from memtool.store.operations import Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, Transaction, transaction
from memtool.text.secrets import new_secret

MOST_PENDING = 20
ASKED_FOR = 0.75
"""The value of an agent's proposal: behind the surest findings, and before the rest."""
_LARGEST = 256 * 1024
_NOT_GENUINE = "It is not as memtool wrote it: it was edited or put there by hand."


@dataclass(frozen=True)
class Waiting:
    proposals: list[Proposal]
    missing: list[str] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class Proposed(Receipt):
    id: str
    path: str


@dataclass(frozen=True)
class Pending:
    """A finding, with the diff that the person is shown."""

    id: str
    finding: Finding
    diff: str
    file: Document | None = None
    is_genuine: bool = True

    @property
    def path(self) -> str:
        return self.file.path if self.file else proposals.pending_path(self.id)


def most_valuable(finding: Finding) -> tuple[float, tuple[str, ...], str]:
    return -round(finding.value, 2), finding.refs, finding.id


def pending_paths(catalog: Catalog) -> list[str]:
    return [e.path for e in catalog.entries.values() if e.kind == "proposal" and not e.facts_of("decision")]


def pending(catalog: Catalog) -> list[Pending]:
    documents = [catalog.store.read(path) for path in pending_paths(catalog)]
    genuine = _genuine(catalog.store, documents)
    found = [Pending(each.name, *proposals.parse(each), each, each.path in genuine) for each in documents]
    return sorted(found, key=lambda each: (not each.is_genuine, most_valuable(each.finding)))


def _genuine(store: Store, documents: list[Document]) -> set[str]:
    """Those that hold what a `propose` operation wrote. A hand edit is committed under another name."""
    doubted = {document.path: document.data.replace(b"\r\n", b"\n") for document in documents}

    def settle(written: dict[str, bytes | None]) -> None:
        for path, data in written.items():
            if data and doubted.get(path) == data.replace(b"\r\n", b"\n"):
                del doubted[path]

    for entry in map(journal.load, journal.waiting(store)):
        settle({change.path: change.after for change in entry.changes if entry.operation.name == "propose"})
    for made in log.entries(store, "--grep=^Memtool-Operation: propose$") if doubted else ():
        if paths := [path for path in made.paths if path in doubted]:
            settle(store.git.contents(made.commit, paths))
        if not doubted:
            break
    return {document.path for document in documents} - doubted.keys()


class Refusals:
    """What the person has said no to: by a rejection, or for a whole kind."""

    def __init__(self, catalog: Catalog) -> None:
        self._settings = catalog.settings
        self._rejected: dict[tuple[str, str], list[set[str]]] = defaultdict(list)
        for entry in catalog.entries.values():
            if entry.kind == "proposal" and entry.facts_of("decision") == ["rejected"]:
                fingerprints = set(entry.facts_of("evidence"))
                for each in fingerprints:
                    self._rejected["".join(entry.facts_of("action")), each].append(fingerprints)

    def rejected(self, kind: str, fingerprints: tuple[str, ...]) -> bool:
        """Less evidence than was rejected is no new evidence."""
        return any(earlier.issuperset(fingerprints) for earlier in self._rejected.get((kind, fingerprints[0]), ()))

    def covers(self, kind: str, refs: Iterable[str], fingerprints: tuple[str, ...]) -> bool:
        return self._settings.declines(kind, refs) or self.rejected(kind, fingerprints)

    def __contains__(self, finding: Finding) -> bool:
        return self.covers(finding.kind, finding.refs, finding.fingerprints)


def _unfit(data: bytes, ignored: bool) -> str:
    """A proposal is committed, so it may hold nothing that is kept out of history."""
    if len(data) > _LARGEST:
        return "the change is too large"
    return "git keeps some of its text out of history" if ignored or new_secret(data.decode()) else ""


def submit(current: Transaction, catalog: Catalog, finding: Finding, changes: list[Change]) -> Proposed:
    """File an agent's proposal. In a full inbox it displaces only what memtool can find again."""
    path, data = proposals.pending_path(finding.id), proposals.render(finding, diff_of(changes))
    if finding in Refusals(catalog):
        raise MemtoolError("refused", "The person has already said no to this.", "Do not propose it again.")
    if why := _unfit(data, bool(current.store.git.ignored(change.path for change in changes))):
        raise MemtoolError("refused", f"This cannot wait in the inbox: {why}.", "Tell the person instead.")
    waiting = pending(catalog)
    same = next((each for each in waiting if each.id == finding.id and each.file), None)
    if same and same.is_genuine and (changes[0].before is None or stays_within(diff_of(changes), same.diff)):
        return Proposed(id=finding.id, path=path, missing=["It was in the inbox already."])
    made = [Change(path, journal.on_disk(current.store, path), data)]
    if not same and len(waiting) >= MOST_PENDING:
        spare = next((each.file for each in reversed(waiting) if each.finding.by == MEMTOOL), None)
        if spare is None:
            hint = "Tell the person what you wanted, and that `memtool inbox` awaits them."
            message = f"The inbox is full ({len(waiting)} proposals). Nothing was written."
            raise MemtoolError("refused", message, hint, is_full=True)
        made.append(Change(spare.path, spare.data, None))
    receipt = current.apply(Operation("propose", finding.by, f"Propose {finding.kind} {finding.id}"), made)
    return Proposed(id=finding.id, path=path, **vars(receipt))


@dataclass(frozen=True)
class Inbox:
    """A vault's inbox, with the kinds of proposal that the features bring."""

    index: Index
    kinds: Kinds

    def planned(self, finding: Finding) -> list[Change]:
        """What accepting would do to today's files."""
        if finding.kind not in self.kinds:
            raise MemtoolError("refused", f"This memtool knows no proposal of the kind {finding.kind!r}.", "Reject it.")
        try:
            changes = self.kinds[finding.kind].plan(self.index, finding)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise MemtoolError("refused", "Its details cannot be read.", "Reject it.") from None
        if not (changes := [change for change in changes if change.before != change.after]):
            raise outdated("there is nothing left to change")
        return changes

    def rechecked(self, waiting: Pending) -> list[Change]:
        """The change is never taken from the file: it is worked out again, and must be what the file shows."""
        if not waiting.is_genuine:
            raise MemtoolError("refused", _NOT_GENUINE, "Reject it. To accept in other words, use `accept --edit`.")
        changes = self.planned(waiting.finding)
        if not stays_within(diff_of(changes), waiting.diff):
            raise outdated("today it would change something that its diff does not show")
        return changes

    def shown(self, waiting: Pending, problem: str | None = None) -> Proposal:
        finding = waiting.finding
        checks = None if problem else self.kinds[finding.kind].checks
        return Proposal(
            id=waiting.id,
            kind=finding.kind,
            refs=list(finding.refs),
            why=finding.why,
            evidence=list(finding.evidence),
            effect="" if problem else self.kinds[finding.kind].effect(finding),
            diff=waiting.diff,
            by=finding.by,
            date=waiting.file.date if waiting.file else finding.date,
            value=round(finding.value, 2),
            path=waiting.file.path if waiting.file else None,
            problem=problem,
            checks=checks(self.index, finding) if checks else [],
            quote=str(finding.details["quote"]) if "quote" in finding.details else None,
            forms=[] if problem else [each.name for each in self.kinds[finding.kind].forms(finding)],
            items=[] if problem else items_of(finding),
        )

    def problem_with(self, waiting: Pending) -> str | None:
        try:
            self.rechecked(waiting)
        except MemtoolError as error:
            return error.message
        return None

    def listing(self) -> Waiting:
        with self.index.held():
            found = [self.shown(each, self.problem_with(each)) for each in pending(self.index.catalog())]
        return Waiting(sorted(found, key=lambda proposal: proposal.problem is not None))

    def offer(self, findings: Iterable[Finding], replacing: str = "") -> Receipt:
        """Restock with those that can be planned. Earlier proposals of the kind `replacing` make way."""
        with transaction(self.index.store) as current:
            found = []
            with self.index.held():
                for finding in findings:
                    with suppress(MemtoolError):
                        found.append(Pending(finding.id, finding, diff_of(self.planned(finding))))
            return self.restock(current, found, replacing)

    def restock(self, current: Transaction, found: Iterable[Pending], replacing: str = "") -> Receipt:
        """Leave the most valuable of the old and the new in the inbox, and clear out memtool's outdated ones."""
        catalog = self.index.catalog()
        old, refusals = pending(catalog), Refusals(catalog)
        own = [each for each in old if self._can_find_again(each)]
        others = {each.id for each in old if not self._can_find_again(each)}
        candidates = {each.id: each for each in found if each.id not in others and each.finding not in refusals}
        with self.index.held():
            for each in own:
                is_replaced = each.finding.kind == replacing and each.id not in candidates
                if not is_replaced and each.finding not in refusals and not self.problem_with(each):
                    candidates[each.id] = each
        chosen, missing = _most_valuable_files(list(candidates.values()), MOST_PENDING - len(others))
        receipt = _leave(current, dict.fromkeys(each.path for each in own) | chosen)
        return replace(receipt, missing=receipt.missing + missing)

    def _can_find_again(self, waiting: Pending) -> bool:
        """What another version proposed, this one cannot."""
        return waiting.finding.by == MEMTOOL and waiting.is_genuine and waiting.finding.kind in self.kinds


def _most_valuable_files(candidates: list[Pending], room: int) -> tuple[dict[str, bytes], list[str]]:
    """And what is missing."""
    chosen, unfit = dict[str, bytes](), 0
    for each in sorted(candidates, key=lambda each: most_valuable(each.finding)):
        if len(chosen) >= room:
            break
        data = each.file.data if each.file else proposals.render(each.finding, each.diff)
        if _unfit(data, False):
            unfit += 1
        else:
            chosen[each.path] = data
    missing = [f"{count(unfit, 'finding')} cannot be committed; `memtool prune` shows them."] if unfit else []
    if left := len(candidates) - len(chosen) - unfit:
        missing.append(f"{count(left, 'more finding')} did not fit into the inbox.")
    return chosen, missing


def _leave(current: Transaction, files: Mapping[str, bytes | None]) -> Receipt:
    changes = [Change(path, journal.on_disk(current.store, path), files[path]) for path in sorted(files)]
    if not (changes := [change for change in changes if change.before != change.after]):
        return Receipt()
    new = sum(change.after is not None for change in changes)
    summary = f"Propose {count(new, 'change')}" if new else "Clear outdated proposals"
    return current.apply(Operation("propose", MEMTOOL, summary), changes)


def check_proposals(store: Store, documents: list[Document]) -> Iterator[Problem]:
    waiting = [each for each in documents if each.kind == "proposal" and not each.header.get("decision")]
    try:
        genuine = _genuine(store, waiting)
    except MemtoolError:
        # Damaged history is reported on its own.
        return
    for document in waiting:
        if document.path not in genuine:
            message = "this proposal is not as memtool wrote it, so it cannot be accepted"
            yield Problem(document.path, 1, message, f"Run `memtool reject {document.name}`.")
