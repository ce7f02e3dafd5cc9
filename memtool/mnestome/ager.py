"""The ager: it looks at what has weakened with disuse, and writes one report for the person to decide."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import chain

from memtool.errors import count
from memtool.history import log, revert
from memtool.inbox.findings import Finding, Kind, fingerprint, outdated
from memtool.inbox.inbox import Inbox, Refusals
from memtool.inbox.proposals import Proposal
from memtool.mnestome import aged, derived, fusion
from memtool.mnestome.aged import ARCHIVE, ARCHIVE_TRACE, FLAG, REST, Action
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.mnestome.traces import COHERENT
from memtool.search.index import Index
from memtool.store.change import Change
from memtool.store.store import Store
from memtool.store.transaction import Receipt

_WEAK = 0.25
_UNUSED_FOR = 2
"""Half-lives."""
_MOST_ACTIONS = 200
_SNAPSHOT = "ager-"


@dataclass(frozen=True, kw_only=True)
class Aged(Receipt):
    snapshot: str
    clock: int
    actions: list[Action]
    proposals: list[Proposal] = field(default_factory=list)
    """The report, and any fusion that is ripe."""


def last_cycle(store: Store) -> int:
    """The clock at the last cycle, which its snapshot is named after."""
    names = (re.fullmatch(rf"{_SNAPSHOT}(\d+)(?:\.\d+)?", entry.snapshot or "") for entry in log.snapshots(store))
    return max((int(name[1]) for name in names if name), default=0)


def _due(mnestome: Mnestome) -> list[Action]:
    """What has aged, by the traces as they were last found."""
    return [*_for_executors(mnestome), *_for_traces(mnestome), *_for_mnests(mnestome)]


def _for_executors(mnestome: Mnestome) -> Iterator[Action]:
    graph = mnestome.graph
    spared = mnestome.stored_traces.frontier_names | mnestome.archived
    spared.update(*(pair for pair, mnest in graph.mnests.items() if graph.strength(mnest) >= _WEAK))
    spared.update(*(executor.steps for executor in mnestome.executors.values()))
    for name, usage in sorted(graph.usage.items()):
        unused_for = graph.clock - usage.last
        if name not in spared and unused_for >= _UNUSED_FOR * graph.half_life:
            why = f"unused for {unused_for:,} invocations, with no mnest left that holds"
            yield Action(ARCHIVE, [name], usage.uses, why)


def _for_traces(mnestome: Mnestome) -> Iterator[Action]:
    clock, cycle = mnestome.graph.clock, mnestome.store.settings().mnestome.cycle
    flagged_at = {flag.names[0]: flag.uses for flag in mnestome.aged_by(FLAG)}
    for trace in (*mnestome.stored_traces.traces, *mnestome.stored_traces.dissolved):
        if trace.coherence >= COHERENT:
            continue
        is_gone = trace.change == "dissolved"
        state = "it has dissolved" if is_gone else f"only {trace.coherence:.0%} of its bonds stay inside it"
        if trace.id not in flagged_at:
            yield Action(FLAG, [trace.id, trace.name], clock, state)
        elif clock - flagged_at[trace.id] >= cycle and trace.id not in mnestome.archived_traces:
            yield Action(ARCHIVE_TRACE, [trace.id, trace.name], clock, f"{state}, as at the last cycle")


def _for_mnests(mnestome: Mnestome) -> Iterator[Action]:
    graph = mnestome.graph
    for pair, mnest in sorted(graph.mnests.items(), key=lambda item: (round(graph.strength(item[1]), 6), item[0])):
        is_old = graph.clock - mnest.last >= graph.half_life
        if graph.strength(mnest) < _WEAK and is_old and mnestome.state_of_mnest(pair) == "active":
            why = f"it weighs {graph.strength(mnest):.2f}, {graph.clock - mnest.last:,} invocations after its last use"
            yield Action(REST, list(pair), mnest.uses, why)


def _fingerprint(action: Action) -> str:
    if action.is_on_a_trace:
        # Its name and the clock can change while the action stays the same.
        return fingerprint(action.action, action.names[0])
    return fingerprint(action.action, action.names, action.uses)


def _report(actions: list[Action], clock: int, today: date) -> Finding:
    summary = ", ".join(f"{verb}: {number}" for verb, number in Counter(action.action for action in actions).items())
    names = chain.from_iterable(action.names[1:] if action.is_on_a_trace else action.names for action in actions)
    return Finding(
        kind="age",
        refs=tuple(dict.fromkeys(names)),
        why=f"The ager's report at the clock {clock:,} ({summary}). Nothing is deleted, and a use wakes it.",
        evidence=tuple(map(str, actions)),
        fingerprints=tuple(map(_fingerprint, actions)),
        value=0.5,
        date=today,
        details={"actions": [vars(action) for action in actions]},
    )


def _snapshot_name(store: Store, clock: int) -> str:
    taken = {entry.snapshot for entry in log.snapshots(store)}
    name, number = f"{_SNAPSHOT}{clock}", 1
    while name in taken:
        number += 1
        name = f"{_SNAPSHOT}{clock}.{number}"
    return name


def age(inbox: Inbox) -> Aged:
    store = inbox.index.store
    mnestome_of(store).require_thawed()
    missing = derived.derive(store, with_traces=True).missing
    mnestome = mnestome_of(store)
    clock = mnestome.graph.clock
    snapshot = revert.safeguard(store, "before the ager", _snapshot_name(store, clock))
    refusals = Refusals(inbox.index.catalog())
    actions = [action for action in _due(mnestome) if not refusals.rejected("age", (_fingerprint(action),))]
    if any(action.action == ARCHIVE for action in actions):
        # What has long been unused is in no trace of today, so its role is told by all uses.
        frontier = mnestome.find_traces(all_time=True).frontier_names
        actions = [action for action in actions if action.action != ARCHIVE or action.names[0] not in frontier]
    if len(actions) > _MOST_ACTIONS:
        missing.append(f"{count(len(actions) - _MOST_ACTIONS, 'more action')} will follow in later cycles.")
        actions = actions[:_MOST_ACTIONS]
    reports = [_report(actions, clock, store.today())] if actions else []
    receipt = inbox.offer([*reports, *fusion.ripe(store)], replacing="age")
    waiting = [proposal for proposal in inbox.listing().proposals if proposal.kind in ("age", "fuse")]
    receipt.missing[:0] = [*mnestome.missing, *missing]
    return Aged(snapshot=snapshot, clock=clock, actions=actions, proposals=waiting, **vars(receipt))


def _plan(index: Index, finding: Finding) -> list[Change]:
    """Record the report's actions, without those whose subject has been used again."""
    mnestome = mnestome_of(index.store)
    mnestome.require_thawed()
    due = set(map(_fingerprint, _due(mnestome)))
    reported = [Action(**fields) for fields in finding.details["actions"]]
    still_due = [action for action in reported if _fingerprint(action) in due]
    if not still_due:
        raise outdated("all of it has been used again")
    return [aged.adding(index.store, still_due)]


AGE = Kind(
    "age",
    lambda finding: f"Carries out {count(len(finding.fingerprints), 'action')}; `undo` takes them back.",
    _plan,
    after=derived.refresh,
)
