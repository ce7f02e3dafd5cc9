"""Pruning: gathering what the finders see, and the session in which the person goes through it."""

import re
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


def _planned_findings(survey: Survey, features: Features, waiting: list[Pending]) -> Iterator[Pending]:
    """What the finders see, the most valuable first. A finding is planned only when it is asked for."""
    findings: dict[str, Finding] = {}
    for finder in features.finders:
        for finding in finder(survey):
            if finding not in survey.refusals:
                findings.setdefault(finding.id, finding)
    # A memory that is on a waiting list, or about to be merged or replaced, need not be put on another list.
    busy = [proposal.finding for proposal in waiting if features.kinds[proposal.finding.kind].together]
    if survey.enough:
        busy += (finding for finding in findings.values() if finding.kind in _CHANGING)
    busy_refs = {ref for finding in busy for ref in finding.refs}
    inbox = Inbox(survey.index, features.kinds)
    for finding in sorted(_with_checklists(survey, features.kinds, findings.values(), busy_refs), key=most_valuable):
        try:
            yield Pending(finding.id, finding, diff_of(inbox.planned(finding)))
        except MemtoolError:
            continue


def _with_checklists(survey: Survey, kinds: Kinds, findings: Iterable[Finding], busy: set[str]) -> Iterator[Finding]:
    """The findings, with those of a kind that comes as a checklist put together."""
    by_kind = defaultdict[str, list[Finding]](list)
    for finding in findings:
        if not kinds[finding.kind].together:
            yield finding
        elif finding.refs[0] not in busy:
            by_kind[finding.kind].append(finding)
    for name, of_kind in by_kind.items():
        for start in range(0, len(of_kind), _LONGEST_LIST):
            part, together = of_kind[start : start + _LONGEST_LIST], kinds[name].together
            yield together(survey.catalog, part) if together and len(part) > 1 else part[0]


def gather(
    index: Index, features: Features, most: int | None, is_for_inbox: bool = False
) -> tuple[list[Pending], list[str], bool]:
    """What waits in the inbox and what is found now; what is missing; and whether there is more."""
    with index.frozen():
        survey, inbox = Survey(index, most), Inbox(index, features.kinds)
        waiting = [proposal for proposal in pending(survey.catalog) if not inbox.problem_with(proposal)]
        waiting_ids, new, has_more = {proposal.id for proposal in waiting}, list[Pending](), False
        for proposal in _planned_findings(survey, features, waiting):
            if is_for_inbox and features.kinds[proposal.finding.kind].is_on_a_reading(proposal.finding):
                continue
            if len(new) == most:
                has_more = True
                break
            if proposal.id not in waiting_ids:
                new.append(proposal)
    proposals = sorted([*waiting, *new], key=lambda proposal: most_valuable(proposal.finding))
    shown = proposals[:most]
    return shown, survey.missing, has_more or survey.stopped_early or len(shown) < len(proposals)


def listing(index: Index, features: Features, kind: str | None = None) -> Waiting:
    decide.require_kind(features.kinds, kind)
    proposals, missing, _ = gather(index, features, None)
    with index.frozen():
        inbox = Inbox(index, features.kinds)
        shown = [inbox.shown(proposal) for proposal in proposals if kind in (None, proposal.finding.kind)]
    return Waiting(shown, missing)


def unattended(index: Index, features: Features) -> Pruned:
    """Put the findings into the inbox, since nobody is there to decide."""
    inbox = Inbox(index, features.kinds)
    findings, missing, more = gather(index, features, MOST_PENDING, is_for_inbox=True)
    with transaction(index.store) as current:
        receipt = inbox.restock(current, findings)
    if more:
        missing.append("More was found than the inbox takes; `memtool prune --list` shows all of it.")
    if index.catalog().disk.found.readings:
        missing.append("What a model has read holds already, and is not put here; `memtool prune --list` shows it.")
    proposals = inbox.listing().proposals
    return Pruned(proposals=proposals, **vars(replace(receipt, missing=missing + receipt.missing)))


def chosen(index: Index, features: Features, names: Sequence[str]) -> list[Pending]:
    """The proposals with these ids. One from `prune --list` works too, though it never entered the inbox."""
    catalog = index.catalog()
    candidates = pending(catalog)
    if not all(decide.named(candidates, name) for name in names):
        candidates += gather(index, features, None)[0]
    proposals = []
    for name in names:
        proposal = decide.named(candidates, name)
        if not proposal:
            raise decide.not_found(catalog, name)
        proposals.append(proposal)
    return proposals


def _reworked(inbox: Inbox, waiting: Pending, finding: Finding) -> Pending:
    return replace(waiting, finding=finding, diff=diff_of(inbox.planned(finding)))


def swapped(inbox: Inbox, waiting: Pending) -> Pending:
    inbox.rechecked(waiting)
    finding = waiting.finding
    if not inbox.kinds[finding.kind].swaps:
        raise MemtoolError("usage", f"A {finding.kind} proposal has no sides to swap.", "Accept or reject it.")
    return _reworked(inbox, waiting, replace(finding, refs=(*finding.refs[1:], finding.refs[0])))


def enforced(inbox: Inbox, waiting: Pending) -> Pending:
    """The proposal with the checks that its rule suggests."""
    inbox.rechecked(waiting)
    return _reworked(inbox, waiting, with_checks(waiting.finding, inbox.shown(waiting).checks))


def formed(inbox: Inbox, waiting: Pending, name: str) -> Pending:
    """The proposal in another of its forms, as for `accept --as`."""
    inbox.rechecked(waiting)
    finding = waiting.finding
    forms = {form.name: form for form in inbox.kinds[finding.kind].forms(finding)}
    if name not in forms:
        hint = did_you_mean(name, tuple(forms)) if forms else "Leave out --as."
        raise MemtoolError("usage", f"This {finding.kind} proposal cannot be accepted as {name!r}.", hint)
    details = {**finding.details, "form": name, "verb": forms[name].verb}
    return _reworked(inbox, waiting, replace(finding, details=details))


def narrowed(inbox: Inbox, waiting: Pending, numbers: Sequence[int]) -> Pending:
    """The checklist with just these items ticked."""
    inbox.rechecked(waiting)
    return _reworked(inbox, waiting, checklists.ticked(waiting.finding, numbers))


def drafted(inbox: Inbox, waiting: Pending) -> Pending:
    """The merge in the drafter's wording."""
    inbox.rechecked(waiting)
    finding = merge_wording.drafted(inbox.index.catalog(), waiting.finding)
    return _reworked(inbox, waiting, finding)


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
        """The proposal's effect, with the sides called by their place, and with what only the diff would show."""
        effect, paths = self.proposal.effect, [side.path for side in self.sides]
        names = {}
        if len(paths) == 1:
            names = {paths[0]: "this memory"}
        elif not self.proposal.items:
            names = dict(zip(paths, ["the first", "the second"], strict=False))
        if names:
            # The longest first, since one path may be a part of another.
            any_path = "|".join(map(re.escape, sorted(paths, key=len, reverse=True)))
            effect = re.sub(any_path, lambda path: names.get(path[0], path[0]), effect)
        removed = [change.path for change in self.changes if change.after is None]
        if superseded := [path for path in removed if path not in self.proposal.refs]:
            effect += f" What it superseded goes too: {some(superseded)}."
        effect = " ".join([effect, *self.consequences])
        if self.proposal.kind == "update":
            added = (line[1:] for line in self.proposal.diff.split("\n") if line[:1] == "+" and line[:4] != "+++ ")
            effect += f" It then reads: {' '.join(added)}"
        elif self.proposal.kind == "merge" and self.result != self.sides[0].text:
            gained = self.result.removeprefix(self.sides[0].text)
            effect += f" It then reads: {self.result}" if gained == self.result else f" It gains: {gained.strip()}"
        return effect[:1].upper() + effect[1:]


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
        """The next card that still holds: an earlier decision may have settled one."""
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
            kept_together = (set(self.queue[step.at].finding.refs) for step in self.steps if step.outcome == "keep")
            # The person has just said that both stay.
            is_settled = len(refs) > 1 and refs in kept_together and waiting.finding.kind in ("merge", "supersede")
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
        """Record the person's word that the memory is still true."""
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
