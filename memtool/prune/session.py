"""Pruning: gathering what the finders see, and the session in which the person goes through it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError, did_you_mean, some
from memtool.history import revert
from memtool.inbox import checklists, decide, merge_wording
from memtool.inbox.diffs import diff_of
from memtool.inbox.findings import Finding, Kind, Kinds, vouching, with_checks
from memtool.inbox.inbox import MOST_PENDING, Inbox, Pending, Refusals, Waiting, most_valuable, pending
from memtool.inbox.proposals import Proposal
from memtool.inbox.survey import Finder, Survey
from memtool.readings.joining import on_top_of_later_readings
from memtool.search.index import Index
from memtool.search.origins import Provenance
from memtool.search.provenance import provenance
from memtool.store.change import Change
from memtool.store.documents import MEMORY_KINDS, PERSON, Document
from memtool.store.drafts import Editor
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.transaction import Receipt, transaction

CARDS = 12
"""Cards in one session: about two minutes' worth."""
_LONGEST_LIST = 15
_CHANGING = ("merge", "supersede", "update", "promote")


@dataclass(frozen=True)
class Features:
    """What the features bring: their kinds of proposal, and what finds them."""

    kinds: Kinds
    finders: Sequence[Finder]
    consequences: Sequence[Callable[[Index, list[Change]], list[str]]]
    """Each says what else would follow from a change."""


@dataclass(frozen=True, kw_only=True)
class Pruned(Receipt):
    proposals: list[Proposal]


def _found(survey: Survey, features: Features, waiting: list[Pending]) -> Iterator[Pending]:
    """The most valuable first. Each is planned only when it is asked for."""
    findings: dict[str, Finding] = {}
    for each in (each for finder in features.finders for each in finder(survey) if each not in survey.refusals):
        findings.setdefault(each.id, each)
    # A memory that is about to be merged or replaced need not also be asked about on its own.
    busy = {ref for each in findings.values() if survey.enough and each.kind in _CHANGING for ref in each.refs}
    busy |= {ref for each in waiting if features.kinds[each.finding.kind].together for ref in each.finding.refs}
    for finding in sorted(_listed(survey, features.kinds, findings.values(), busy), key=most_valuable):
        try:
            yield Pending(finding.id, finding, diff_of(Inbox(survey.index, features.kinds).planned(finding)))
        except MemtoolError:
            continue


def _listed(survey: Survey, kinds: Kinds, findings: Iterable[Finding], busy: set[str]) -> Iterator[Finding]:
    """With those of a kind that comes as a checklist put together."""
    alike = defaultdict[str, list[Finding]](list)
    for finding in findings:
        if not kinds[finding.kind].together:
            yield finding
        elif finding.refs[0] not in busy:
            alike[finding.kind].append(finding)
    for name, own in alike.items():
        for start in range(0, len(own), _LONGEST_LIST):
            part, together = own[start : start + _LONGEST_LIST], kinds[name].together
            yield together(survey.catalog, part) if together and len(part) > 1 else part[0]


def gather(
    index: Index, features: Features, most: int | None, is_for_inbox: bool = False
) -> tuple[list[Pending], list[str], bool]:
    """What waits in the inbox and what is found now; what is missing; and whether there is more."""
    with index.held():
        survey = Survey(index, most)
        waiting = [each for each in pending(survey.catalog) if not Inbox(index, features.kinds).problem_with(each)]
        known, new, more = {each.id for each in waiting}, list[Pending](), False
        for each in _found(survey, features, waiting):
            if is_for_inbox and features.kinds[each.finding.kind].is_on_a_reading(each.finding):
                continue
            if more := len(new) == most:
                break
            new += [] if each.id in known else [each]
    together = sorted([*waiting, *new], key=lambda each: most_valuable(each.finding))
    return together[:most], survey.missing, more or survey.stopped_early or len(together) > (most or len(together))


def listing(index: Index, features: Features, kind: str | None = None) -> Waiting:
    decide.require_kind(features.kinds, kind)
    found, missing, _ = gather(index, features, None)
    with index.held():
        inbox = Inbox(index, features.kinds)
        return Waiting([inbox.shown(each) for each in found if kind in (None, each.finding.kind)], missing)


def unattended(index: Index, features: Features) -> Pruned:
    """Nobody is there to decide, so the findings only go to the inbox."""
    inbox = Inbox(index, features.kinds)
    found, missing, more = gather(index, features, MOST_PENDING, is_for_inbox=True)
    with transaction(index.store) as current:
        receipt = inbox.restock(current, found)
    if more:
        missing.append("More was found than the inbox takes; `memtool prune --list` shows all of it.")
    if index.catalog().disk.found.readings:
        missing.append("What a model has read holds already, and is not put here; `memtool prune --list` shows it.")
    proposals = inbox.listing().proposals
    return Pruned(proposals=proposals, **vars(replace(receipt, missing=missing + receipt.missing)))


def chosen(index: Index, features: Features, names: Sequence[str]) -> list[Pending]:
    """An id from `prune --list` works too, though that finding never entered the inbox."""
    catalog = index.catalog()
    known = pending(catalog)
    if not all(decide.named(known, name) for name in names):
        known += gather(index, features, None)[0]
    if unknown := [name for name in names if not decide.named(known, name)]:
        raise decide.not_found(catalog, unknown[0])
    return [each for name in names if (each := decide.named(known, name))]


def reworked(inbox: Inbox, waiting: Pending, finding: Finding) -> Pending:
    return replace(waiting, finding=finding, diff=diff_of(inbox.planned(finding)))


def swapped(inbox: Inbox, waiting: Pending) -> Pending:
    inbox.rechecked(waiting)
    finding = waiting.finding
    if not inbox.kinds[finding.kind].swaps:
        raise MemtoolError("usage", f"A {finding.kind} proposal has no sides to swap.", "Accept or reject it.")
    return reworked(inbox, waiting, replace(finding, refs=(*finding.refs[1:], finding.refs[0])))


def enforced(inbox: Inbox, waiting: Pending) -> Pending:
    """With the checks that its rule suggests."""
    inbox.rechecked(waiting)
    return reworked(inbox, waiting, with_checks(waiting.finding, inbox.shown(waiting).checks))


def formed(inbox: Inbox, waiting: Pending, name: str) -> Pending:
    inbox.rechecked(waiting)
    finding = waiting.finding
    forms = {each.name: each for each in inbox.kinds[finding.kind].forms(finding)}
    if name not in forms:
        hint = did_you_mean(name, tuple(forms)) if forms else "Leave out --as."
        raise MemtoolError("usage", f"This {finding.kind} proposal cannot be accepted as {name!r}.", hint)
    return reworked(
        inbox, waiting, replace(finding, details={**finding.details, "form": name, "verb": forms[name].verb})
    )


def narrowed(inbox: Inbox, waiting: Pending, numbers: Sequence[int]) -> Pending:
    inbox.rechecked(waiting)
    return reworked(inbox, waiting, checklists.ticked(waiting.finding, numbers))


def drafted(inbox: Inbox, waiting: Pending) -> Pending:
    inbox.rechecked(waiting)
    finding = merge_wording.drafted(inbox.index.catalog(), waiting.finding)
    return reworked(inbox, waiting, finding)


@dataclass(frozen=True)
class Side:
    path: str
    origin: str
    text: str


@dataclass(frozen=True)
class Card:
    proposal: Proposal
    kind: Kind
    finding: Finding
    sides: list[Side]
    changes: list[Change]
    number: int
    total: int
    consequences: list[str]

    @property
    def focus(self) -> list[str]:
        """The words of the memory that the card is about."""
        details = self.finding.details
        return [*filter(None, map(details.get, ("rule", "quotation", "old", "new"))), *details.get("gone", ())]

    @property
    def result(self) -> str:
        """The text of the first file that changes, afterwards."""
        return Document.parse(self.changes[0].path, self.changes[0].after or b"").body.strip()

    @property
    def effect(self) -> str:
        """The proposal's, with the sides by their place, and with what only the diff would show."""
        said = self.proposal.effect
        names = (
            []
            if self.proposal.items and len(self.sides) > 1
            else ["this memory"]
            if len(self.sides) == 1
            else ["the first", "the second"]
        )
        for side, name in zip(self.sides, names, strict=False):
            said = said.replace(side.path, name)
        if more := [each.path for each in self.changes if each.after is None and each.path not in self.proposal.refs]:
            said += f" What it superseded goes too: {some(more)}."
        said = " ".join([said, *self.consequences])
        if self.proposal.kind == "update":
            added = (line[1:] for line in self.proposal.diff.split("\n") if line[:1] == "+" and line[:4] != "+++ ")
            said += f" It then reads: {' '.join(added)}"
        if self.proposal.kind == "merge" and self.result != (before := self.sides[0].text):
            is_added = self.result.startswith(before)
            said += f" It gains: {self.result[len(before) :].strip()}" if is_added else f" It then reads: {self.result}"
        return said[:1].upper() + said[1:]


@dataclass(frozen=True)
class Answered:
    at: int
    outcome: str
    """The kind's verb, or `edit`, `keep`, `verify` or `skip`."""
    operation: str | None


class PruneSession:
    """Every decision is a commit of its own, so stopping at any moment keeps what was decided."""

    def __init__(self, index: Index, features: Features) -> None:
        self.index, self.inbox, self._consequences = index, Inbox(index, features.kinds), features.consequences
        self.queue, self.missing, self.more = index.run(lambda: gather(index, features, CARDS))
        self.steps: list[Answered] = []
        self.at = 0
        self.before = self.size()
        self.snapshot = revert.safeguard(index.store, "before a prune session") if self.queue else None

    def size(self) -> tuple[int, int]:
        """The memories in ordinary recall, and their tokens."""
        standing = self.index.run(lambda: self.index.catalog().standing(Reader()))
        return len(standing), sum(entry.tokens for entry in standing)

    def card(self) -> Card | None:
        """The next that still holds: an earlier decision may have settled it."""
        return self.index.run(self._card)

    def _card(self) -> Card | None:
        catalog = self.index.catalog()
        refusals = Refusals(catalog)
        for self.at in range(self.at, len(self.queue)):  # noqa: B020
            waiting = self.queue[self.at]
            try:
                # The card shows today's diff, so a header that an earlier card changed is no obstacle.
                changes = self.inbox.planned(waiting.finding)
            except MemtoolError:
                continue
            refs = set(waiting.finding.refs)
            kept = (set(self.queue[step.at].finding.refs) for step in self.steps if step.outcome == "keep")
            # The person has just said that both stay.
            is_settled = len(refs) > 1 and refs in kept and waiting.finding.kind in ("merge", "supersede")
            if waiting.finding not in refusals and not is_settled:
                waiting = self.queue[self.at] = replace(waiting, diff=diff_of(changes))
                proposal, kind = self.inbox.shown(waiting), self.inbox.kinds[waiting.finding.kind]
                number = len(self.steps) + 1
                total = number + len(self.queue) - self.at - 1
                follows = [line for tell in self._consequences for line in tell(self.index, changes)]
                sides = self._sides(waiting.finding, kind)
                return Card(proposal, kind, waiting.finding, sides, changes, number, total, follows)
        self.at = len(self.queue)
        return None

    def _sides(self, finding: Finding, kind: Kind) -> list[Side]:
        catalog, sides = self.index.catalog(), []
        excerpts = kind.excerpts(self.index, finding) if kind.excerpts else []
        for n, ref in enumerate(finding.refs):
            if (entry := catalog.entries.get(ref)) and (excerpts or entry.kind in MEMORY_KINDS):
                origin = Provenance(**provenance(catalog, Reader(), entry)).origin
                sides.append(Side(ref, origin, excerpts[n] if excerpts else catalog.store.read(ref).body.strip()))
        return sides

    def _done(self, outcome: str, receipt: Receipt) -> Receipt:
        self.steps.append(Answered(self.at, outcome, receipt.operation))
        self.at += 1
        return receipt

    def accept(self, editor: Editor | None = None) -> Receipt:
        return self._accept(self.queue[self.at], editor)

    def _accept(self, waiting: Pending, editor: Editor | None) -> Receipt:
        done = self.index.run(lambda: decide.accept(self.inbox, waiting, editor, ""))
        return self._done("edit" if editor else self.inbox.kinds[waiting.finding.kind].verb_for(waiting.finding), done)

    def keep(self, never: bool = False) -> Receipt:
        waiting = self.queue[self.at]
        declined = [decide.here(waiting)] if never else []
        outcome = self.inbox.kinds[waiting.finding.kind].refusal
        return self._done(outcome, self.index.run(lambda: decide.reject(self.inbox, [waiting], declined, "")))

    def verify(self) -> Receipt:
        """The person's word that it is still true."""
        waiting, store = self.queue[self.at], self.index.store

        def record() -> Receipt:
            with transaction(store) as current:
                self.inbox.rechecked(waiting)
                path = waiting.finding.refs[0]
                changes = [vouching(store.read(path), store.today())]
                changes += decide.closing(store, waiting, "rejected", "it is still true")
                return current.apply(Operation("verify", PERSON, f"Verify {path}"), changes)

        return self._done("verify", self.index.run(record))

    def skip(self) -> None:
        self._done("skip", Receipt())

    def swap(self) -> None:
        self.queue[self.at] = self.index.run(lambda: swapped(self.inbox, self.queue[self.at]))

    def tick(self, numbers: Sequence[int]) -> None:
        self.queue[self.at] = self.index.run(lambda: narrowed(self.inbox, self.queue[self.at], numbers))

    def accept_with_checks(self) -> Receipt:
        return self._accept(self.index.run(lambda: enforced(self.inbox, self.queue[self.at])), None)

    def accept_as(self, name: str) -> Receipt:
        return self._accept(self.index.run(lambda: formed(self.inbox, self.queue[self.at], name)), None)

    def draft(self) -> None:
        self.queue[self.at] = self.index.run(lambda: drafted(self.inbox, self.queue[self.at]))

    def undo(self) -> Answered | None:
        """Take back the last step, and return to its card."""
        if not self.steps:
            return None
        if operation := self.steps[-1].operation:
            self.index.run(lambda: revert.undo(self.index.store, PERSON, operation, "", on_top_of_later_readings))
        self.at = self.steps[-1].at
        return self.steps.pop()
