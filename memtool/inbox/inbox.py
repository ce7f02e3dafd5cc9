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
    entries = catalog.entries.values()
    return [entry.path for entry in entries if entry.kind == "proposal" and not entry.facts_of("decision")]


def pending(catalog: Catalog) -> list[Pending]:
    """What waits in the inbox: the most valuable first, and the forged last."""
    files = [catalog.store.read(path) for path in pending_paths(catalog)]
    forged = _forged(catalog.store, files)
    waiting = [Pending(file.name, *proposals.parse(file), file, file.path not in forged) for file in files]
    return sorted(waiting, key=lambda proposal: (not proposal.is_genuine, most_valuable(proposal.finding)))


def _forged(store: Store, documents: list[Document]) -> set[str]:
    """The paths that do not hold what a `propose` operation wrote. A hand edit is committed under another name."""
    doubted = {document.path: document.data.replace(b"\r\n", b"\n") for document in documents}

    def settle(written: dict[str, bytes | None]) -> None:
        for path, data in written.items():
            if data and doubted.get(path) == data.replace(b"\r\n", b"\n"):
                del doubted[path]

    for entry in map(journal.load, journal.waiting(store)):
        if entry.operation.name == "propose":
            settle({change.path: change.after for change in entry.changes})
    if not doubted:
        return set()
    for proposed in log.entries(store, "--grep=^Memtool-Operation: propose$"):
        if paths := [path for path in proposed.paths if path in doubted]:
            settle(store.git.contents(proposed.commit, paths))
        if not doubted:
            break
    return set(doubted)


class Refusals:
    """What the person has said no to: by a rejection, or for a whole kind."""

    def __init__(self, catalog: Catalog) -> None:
        self._settings = catalog.settings
        self._rejected: dict[tuple[str, str], list[set[str]]] = defaultdict(list)
        for entry in catalog.entries.values():
            if entry.kind == "proposal" and entry.facts_of("decision") == ["rejected"]:
                fingerprints = set(entry.facts_of("evidence"))
                for fingerprint in fingerprints:
                    self._rejected["".join(entry.facts_of("action")), fingerprint].append(fingerprints)

    def rejected(self, kind: str, fingerprints: tuple[str, ...]) -> bool:
        """Whether this evidence was rejected, perhaps together with more."""
        return any(earlier.issuperset(fingerprints) for earlier in self._rejected.get((kind, fingerprints[0]), ()))

    def covers(self, kind: str, refs: Iterable[str], fingerprints: tuple[str, ...]) -> bool:
        return self._settings.declines(kind, refs) or self.rejected(kind, fingerprints)

    def __contains__(self, finding: Finding) -> bool:
        return self.covers(finding.kind, finding.refs, finding.fingerprints)


def _unfit(data: bytes, ignored: bool = False) -> str:
    """Why a proposal's file cannot be committed. Empty if it can."""
    if len(data) > _LARGEST:
        return "the change is too large"
    return "git keeps some of its text out of history" if ignored or new_secret(data.decode()) else ""


def submit(current: Transaction, catalog: Catalog, finding: Finding, changes: list[Change]) -> Proposed:
    """File an agent's proposal. In a full inbox it displaces only what memtool can find again."""
    path, diff = proposals.pending_path(finding.id), diff_of(changes)
    data = proposals.render(finding, diff)
    if finding in Refusals(catalog):
        raise MemtoolError("refused", "The person has already said no to this.", "Do not propose it again.")
    if why := _unfit(data, bool(current.store.git.ignored(change.path for change in changes))):
        raise MemtoolError("refused", f"This cannot wait in the inbox: {why}.", "Tell the person instead.")
    waiting = pending(catalog)
    same = next((other for other in waiting if other.id == finding.id), None)
    if same and same.is_genuine and (changes[0].before is None or stays_within(diff, same.diff)):
        return Proposed(id=finding.id, path=path, missing=["It was in the inbox already."])
    filing = [Change(path, journal.on_disk(current.store, path), data)]
    if not same and len(waiting) >= MOST_PENDING:
        spare = next((other.file for other in reversed(waiting) if other.finding.by == MEMTOOL), None)
        if spare is None:
            hint = "Tell the person what you wanted, and that `memtool inbox` awaits them."
            message = f"The inbox is full ({len(waiting)} proposals). Nothing was written."
            raise MemtoolError("refused", message, hint, is_full=True)
        filing.append(Change(spare.path, spare.data, None))
    receipt = current.apply(Operation("propose", finding.by, f"Propose {finding.kind} {finding.id}"), filing)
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

    def as_pending(self, finding: Finding) -> Pending:
        """A finding with today's diff. Raises as `planned` does."""
        return Pending(finding.id, finding, diff_of(self.planned(finding)))

    def rechecked(self, waiting: Pending) -> list[Change]:
        """A proposal's changes. They are never taken from its file: they are worked out again, and must match it."""
        if not waiting.is_genuine:
            raise MemtoolError("refused", _NOT_GENUINE, "Reject it. To accept in other words, use `accept --edit`.")
        changes = self.planned(waiting.finding)
        if not stays_within(diff_of(changes), waiting.diff):
            raise outdated("today it would change something that its diff does not show")
        return changes

    def shown(self, waiting: Pending, problem: str | None = None) -> Proposal:
        finding = waiting.finding
        proposal = Proposal(
            id=waiting.id,
            kind=finding.kind,
            refs=list(finding.refs),
            why=finding.why,
            evidence=list(finding.evidence),
            effect="",
            diff=waiting.diff,
            by=finding.by,
            date=waiting.file.date if waiting.file else finding.date,
            value=round(finding.value, 2),
            path=waiting.file.path if waiting.file else None,
            problem=problem,
            quote=str(finding.details["quote"]) if "quote" in finding.details else None,
        )
        if problem:
            return proposal
        kind = self.kinds[finding.kind]
        checks = kind.checks(self.index, finding) if kind.checks else []
        forms = [form.name for form in kind.forms(finding)]
        return replace(proposal, effect=kind.effect(finding), checks=checks, forms=forms, items=items_of(finding))

    def problem_with(self, waiting: Pending) -> str | None:
        try:
            self.rechecked(waiting)
        except MemtoolError as error:
            return error.message
        return None

    def listing(self) -> Waiting:
        with self.index.frozen():
            shown = [self.shown(waiting, self.problem_with(waiting)) for waiting in pending(self.index.catalog())]
        return Waiting(sorted(shown, key=lambda proposal: proposal.problem is not None))

    def offer(self, findings: Iterable[Finding], replacing: str = "") -> Receipt:
        """Restock with those that can be planned. Earlier proposals of the kind `replacing` make way."""
        with transaction(self.index.store) as current:
            new = []
            with self.index.frozen():
                for finding in findings:
                    with suppress(MemtoolError):
                        new.append(self.as_pending(finding))
            return self.restock(current, new, replacing)

    def restock(self, current: Transaction, offered: Iterable[Pending], replacing: str = "") -> Receipt:
        """Leave the most valuable of the old and the new in the inbox, and clear out memtool's outdated ones."""
        catalog = self.index.catalog()
        waiting, refusals = pending(catalog), Refusals(catalog)
        movable = [old for old in waiting if self._can_find_again(old)]
        staying = {old.id for old in waiting if not self._can_find_again(old)}
        candidates = {new.id: new for new in offered if new.id not in staying and new.finding not in refusals}
        with self.index.frozen():
            for old in movable:
                is_replaced = old.finding.kind == replacing and old.id not in candidates
                if not is_replaced and old.finding not in refusals and not self.problem_with(old):
                    candidates[old.id] = old
        chosen, missing = _most_valuable_files(list(candidates.values()), MOST_PENDING - len(staying))
        receipt = _leave(current, dict.fromkeys(old.path for old in movable) | chosen)
        return replace(receipt, missing=receipt.missing + missing)

    def _can_find_again(self, waiting: Pending) -> bool:
        """Whether memtool found it by itself. What another version proposed, this one cannot find."""
        return waiting.finding.by == MEMTOOL and waiting.is_genuine and waiting.finding.kind in self.kinds


def _most_valuable_files(candidates: list[Pending], room: int) -> tuple[dict[str, bytes], list[str]]:
    """The files of as many candidates as there is room for, and what is missing."""
    chosen, unfit = dict[str, bytes](), 0
    for candidate in sorted(candidates, key=lambda candidate: most_valuable(candidate.finding)):
        if len(chosen) >= room:
            break
        data = candidate.file.data if candidate.file else proposals.render(candidate.finding, candidate.diff)
        if _unfit(data):
            unfit += 1
        else:
            chosen[candidate.path] = data
    missing = [f"{count(unfit, 'finding')} cannot be committed; `memtool prune` shows them."] if unfit else []
    if left := len(candidates) - len(chosen) - unfit:
        missing.append(f"{count(left, 'more finding')} did not fit into the inbox.")
    return chosen, missing


def _leave(current: Transaction, files: Mapping[str, bytes | None]) -> Receipt:
    """Leave these files in the inbox. One without bytes goes."""
    changes = [Change(path, journal.on_disk(current.store, path), files[path]) for path in sorted(files)]
    if not (changes := [change for change in changes if change.before != change.after]):
        return Receipt()
    new = sum(change.after is not None for change in changes)
    summary = f"Propose {count(new, 'change')}" if new else "Clear outdated proposals"
    return current.apply(Operation("propose", MEMTOOL, summary), changes)


def check_proposals(store: Store, documents: list[Document]) -> Iterator[Problem]:
    waiting = [file for file in documents if file.kind == "proposal" and not file.header.get("decision")]
    try:
        forged = _forged(store, waiting)
    except MemtoolError:
        # Damaged history is reported on its own.
        return
    for document in waiting:
        if document.path in forged:
            message = "this proposal is not as memtool wrote it, so it cannot be accepted"
            yield Problem(document.path, 1, message, f"Run `memtool reject {document.name}`.")
