"""The ager: it looks at what has weakened with disuse, and writes one report for the person to decide."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date

from memtool.errors import MemtoolError, count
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
    named = (re.fullmatch(rf"{_SNAPSHOT}(\d+)(?:\.\d+)?", each.snapshot or "") for each in log.snapshots(store))
    return max((int(found[1]) for found in named if found), default=0)


def actions(mnestome: Mnestome, cycle: float) -> list[Action]:
    """What has aged, by the traces as they were last found."""
    return [*_for_executors(mnestome), *_for_traces(mnestome, cycle), *_for_mnests(mnestome)]


def _for_executors(mnestome: Mnestome) -> Iterator[Action]:
    graph, traces = mnestome.graph, mnestome.stored
    strong = {name for pair, mnest in graph.mnests.items() if graph.strength(mnest) >= _WEAK for name in pair}
    spared = {each.name for each in traces.frontier} | strong | mnestome.archived
    spared |= {step for each in mnestome.executors.values() for step in each.steps}
    unused = {name for name, each in graph.usage.items() if graph.clock - each.last >= _UNUSED_FOR * graph.half_life}
    for name in sorted(unused - spared):
        why = f"unused for {graph.clock - graph.usage[name].last:,} invocations, with no mnest left that holds"
        yield Action(ARCHIVE, [name], graph.usage[name].uses, why)


def _for_traces(mnestome: Mnestome, cycle: float) -> Iterator[Action]:
    clock, flags = mnestome.graph.clock, {each.names[0]: each.uses for each in mnestome.aged if each.action == FLAG}
    for trace in (*mnestome.stored.traces, *mnestome.stored.dissolved):
        if trace.coherence >= COHERENT:
            continue
        is_gone = trace.change == "dissolved"
        state = "it has dissolved" if is_gone else f"only {trace.coherence:.0%} of its bonds stay inside it"
        if trace.id not in flags:
            yield Action(FLAG, [trace.id, trace.name], clock, state)
        elif clock - flags[trace.id] >= cycle and trace.id not in mnestome.archived_traces:
            yield Action(ARCHIVE_TRACE, [trace.id, trace.name], clock, f"{state}, as at the last cycle")


def _for_mnests(mnestome: Mnestome) -> Iterator[Action]:
    graph = mnestome.graph
    for pair, mnest in sorted(graph.mnests.items(), key=lambda item: (round(graph.strength(item[1]), 6), item[0])):
        is_old = graph.clock - mnest.last >= graph.half_life
        if graph.strength(mnest) < _WEAK and is_old and pair not in mnestome.resting and not mnest.is_superseded:
            why = f"it weighs {graph.strength(mnest):.2f}, {graph.clock - mnest.last:,} invocations after its last use"
            yield Action(REST, list(pair), mnest.uses, why)


def _fingerprint(action: Action) -> str:
    """A trace's name and the clock can change while the action stays the same."""
    if action.action in (FLAG, ARCHIVE_TRACE):
        return fingerprint(action.action, action.names[0])
    return fingerprint(action.action, action.names, action.uses)


def _report(found: list[Action], clock: int, today: date) -> Finding:
    summary = ", ".join(f"{action}: {number}" for action, number in Counter(each.action for each in found).items())
    named = (name for each in found for name in each.names[each.action in (FLAG, ARCHIVE_TRACE) :])
    return Finding(
        kind="age",
        refs=tuple(dict.fromkeys(named)),
        why=f"The ager's report at the clock {clock:,} ({summary}). Nothing is deleted, and a use wakes it.",
        evidence=tuple(map(str, found)),
        fingerprints=tuple(map(_fingerprint, found)),
        value=0.5,
        date=today,
        details={"actions": [vars(each) for each in found]},
    )


def require_thawed(mnestome: Mnestome) -> None:
    if mnestome.graph.frozen:
        raise MemtoolError("refused", "The mnestome is frozen. Nothing was changed.", "`memtool defrost` resumes it.")


def age(inbox: Inbox) -> Aged:
    store = inbox.index.store
    require_thawed(mnestome_of(store))
    missing = derived.derive(store, with_traces=True).missing
    mnestome, taken = mnestome_of(store), {each.snapshot for each in log.snapshots(store)}
    names = (f"{_SNAPSHOT}{mnestome.graph.clock}" + (f".{n}" if n > 1 else "") for n in range(1, len(taken) + 2))
    snapshot = revert.safeguard(store, "before the ager", next(name for name in names if name not in taken))
    refusals = Refusals(inbox.index.catalog())
    due = actions(mnestome, store.settings().mnestome.cycle)
    found = [each for each in due if not refusals.rejected("age", (_fingerprint(each),))]
    if any(action.action == ARCHIVE for action in found):
        # What has long been unused is in no trace of today, so its role is told by all uses.
        frontier = {executor.name for executor in mnestome.lasting_traces.frontier}
        found = [action for action in found if action.action != ARCHIVE or action.names[0] not in frontier]
    if len(found) > _MOST_ACTIONS:
        missing.append(f"{count(len(found) - _MOST_ACTIONS, 'more action')} will follow in later cycles.")
        found = found[:_MOST_ACTIONS]
    reports = [_report(found, mnestome.graph.clock, store.today())] if found else []
    receipt = inbox.offer([*reports, *fusion.ripe(mnestome, store)], replacing="age")
    waiting = [each for each in inbox.listing().proposals if each.kind in ("age", "fuse")]
    receipt.missing[:0] = [*mnestome.missing, *missing]
    return Aged(snapshot=snapshot, clock=mnestome.graph.clock, actions=found, proposals=waiting, **vars(receipt))


def _plan(index: Index, finding: Finding) -> list[Change]:
    """What has been used again since the report drops out of it."""
    mnestome = mnestome_of(index.store)
    require_thawed(mnestome)
    holding = set(map(_fingerprint, actions(mnestome, index.store.settings().mnestome.cycle)))
    reported = [Action(**each) for each in finding.details["actions"]]
    if not (still := [each for each in reported if _fingerprint(each) in holding]):
        raise outdated("all of it has been used again")
    return [aged.adding(index.store, still)]


AGE = Kind(
    "age",
    lambda finding: f"Carries out {count(len(finding.fingerprints), 'action')}; `undo` takes them back.",
    _plan,
    after=derived.refresh,
)
