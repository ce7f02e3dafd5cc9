"""Fusing a run of executors into one, and taking that back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError
from memtool.history import log, revert
from memtool.inbox.findings import Finding, Kind, fingerprint, outdated
from memtool.inbox.proposals import record_path
from memtool.markdown.splice import set_setting
from memtool.mnestome import derived, executors, scripts, uses
from memtool.mnestome.executors import Executor
from memtool.mnestome.families import is_far_reaching
from memtool.mnestome.graph import pair_of
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.mnestome.past import faded, requests_for, sessions_of, usual_runs
from memtool.mnestome.table import current_table
from memtool.readings.joining import on_top_of_later_readings
from memtool.search.index import Index
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.encoding import decode
from memtool.text.names import slug

_FEWEST_REQUESTS = 8
_EVENTS_LOOKED_AT = 1000
_MOST_PROPOSED = 3


@dataclass(frozen=True, kw_only=True)
class Fused(Receipt):
    name: str
    steps: list[str]
    runs: bool
    """False for a recipe of the host's tools, which `suggest` offers."""


def _obstacle(mnestome: Mnestome, steps: Sequence[str]) -> str:
    """Why these cannot be fused. Empty if they can."""
    traces, known = mnestome.stored, mnestome.executors
    # A frontier executor serves several traces, so it is at home in each.
    inner = set(steps) - {executor.name for executor in traces.frontier}
    homes = {trace.id for trace in map(traces.of, inner) if trace}
    obstacles = {
        "the mnestome is frozen": mnestome.graph.frozen,
        "they are the same": len(set(steps)) < len(steps),
        "one of them is fused or archived already": any(
            name in mnestome.archived or (name in known and known[name].fused_into) for name in steps
        ),
        "they are not in one trace, and fusion never crosses that boundary": len(homes) > 1,
        "they have never been used together": pair_of(*steps[:2]) not in mnestome.graph.mnests,
    }
    return next((why for why, holds in obstacles.items() if holds), "")


def ripe(mnestome: Mnestome, store: Store) -> list[Finding]:
    """The runs that keep succeeding together in some project, the commonest first. No executor is in two."""
    with current_table(store) as table:
        requests = requests_for(table, Reader(), _EVENTS_LOOKED_AT)
    runs: list[tuple[tuple[str, ...], int, int]] = []
    for project in sorted({request.project for request in requests}):
        own = [request for request in requests if request.project == project]
        gone = faded(sessions_of(own))
        # A recipe would carry such a command into every request that needs one of its other steps.
        gone |= {name for request in own if request.log for name in request.tools if is_far_reaching(name)}
        runs += usual_runs(own, _FEWEST_REQUESTS, gone)
    findings, taken = [], set[str]()
    for steps, times, begun in sorted(runs, key=lambda found: -found[1]):
        if taken.isdisjoint(steps) and not _obstacle(mnestome, steps):
            taken.update(steps)
            finding = Finding(
                kind="fuse",
                refs=steps,
                why=f"These usually run in a row, and none fails: {', then '.join(steps)}.",
                evidence=(f"in {times} of the last {begun} requests that used {steps[0]}",),
                fingerprints=(fingerprint(tuple(sorted(steps))),),
                value=0.4,
                date=store.today(),
                details={"after": mnestome.graph.mnests[pair_of(*steps[:2])].uses},
            )
            # One that was accepted and is no recipe now has been defused.
            if not store.place(record_path(finding.id)).exists():
                findings.append(finding)
    return findings[:_MOST_PROPOSED]


def _name_for(steps: Sequence[str]) -> str:
    """`fmt_then_lint` for `mise run fmt` and `mise run lint`."""
    words = [slug(step, "tool").split("-") for step in steps]
    shared = set.intersection(*(set(own[:-1]) for own in words))
    parts = ("_".join(word for word in own if word not in shared)[:20].strip("_") for own in words)
    return ("_then_" if len(steps) == 2 else "_").join(parts).lstrip("0123456789_")[:48]


def _fused(mnestome: Mnestome, steps: Sequence[str], name: str | None, after: int | None = None) -> Executor:
    known, graph = mnestome.executors, mnestome.graph
    for step in steps:
        if step not in graph.usage and not (step in known and known[step].is_born):
            raise MemtoolError("not-found", f"No executor is called {step!r}.", "`memtool executor list` has them.")
    if why := _obstacle(mnestome, steps):
        message = f"{' and '.join(steps)} cannot be fused: {why}."
        raise MemtoolError("refused", message, "`memtool traces` shows what belongs together.")
    if name is None:
        stem = _name_for(steps)
        name = next(own for own in (stem, *(f"{stem[:44]}_{n}" for n in range(2, 999))) if own not in known)
    if not executors.SCRIPT_NAME.fullmatch(name) or name in known or name in graph.usage:
        raise MemtoolError(
            "usage", f"{name!r} is taken, or cannot name an executor.", "Give --name: lower-case letters, digits and _."
        )
    made = executors.chained(
        name, f"{', then '.join(steps)}.", [known.get(step) or Executor(name=step) for step in steps]
    )
    return replace(made, fused_after=after or graph.mnests[pair_of(*steps[:2])].uses)


def _changes(store: Store, mnestome: Mnestome, made: Executor) -> list[Change]:
    """Executor files alone, so that later uses and cycles can never stand in the way of a defuse."""
    changes = [Change(executors.manifest_path(made.name), None, executors.render(made))]
    for name in made.steps:
        path = (mnestome.executors[name].path if name in mnestome.executors else "") or executors.manifest_path(name)
        before = journal.on_disk(store, path)
        text, encoding = decode(before or executors.render(Executor(name=name)))
        changes.append(Change(path, before, encoding.encode(set_setting(text, "fused_into", made.name), path)))
    return changes


def fuse(store: Store, first: str, second: str, name: str | None, reason: str) -> Fused:
    """The person's own wish needs no count of uses."""
    missing = derived.derive(store, with_traces=True).missing
    with transaction(store) as current:
        mnestome = mnestome_of(store)
        made = _fused(mnestome, [first, second], name)
        scripts.set_approval(store, made, True)
        operation = Operation("fuse", PERSON, f"Fuse {first}, {second}", reason)
        receipt = current.apply(operation, _changes(store, mnestome, made))
    receipt.missing.extend(missing + derived.derive(store, with_traces=False).missing)
    runs = scripts.scripts_of(mnestome.executors, made) is not None
    return Fused(name=made.name, steps=[first, second], runs=runs, **vars(receipt))


def defuse(store: Store, name: str, reason: str) -> Fused:
    """The mnest resumes with the weight that it kept, and with every use that was made meanwhile."""
    if not reason.strip():
        raise MemtoolError("usage", "A defuse needs a reason.", "Say why; it stays on record.")
    mnestome = mnestome_of(store)
    own = scripts.find(mnestome.executors, name)
    history = log.entries(store, "--", own.path) if own.path else ()
    made = next((each for each in history if each.operation == "fuse"), None)
    if own.fused_after is None or made is None or len(own.steps) < 2:
        hint = "`memtool executor list` shows the fusions."
        if own.fused_into:
            hint = f"It is fused into {own.fused_into}; name that."
        raise MemtoolError("refused", f"{name} is no fusion.", hint)
    if own.fused_into:
        raise MemtoolError("refused", f"{name} is itself fused into {own.fused_into}.", "Defuse that first.")
    mnest, usage = mnestome.graph.mnests.get(pair_of(*own.steps[:2])), mnestome.graph.usage.get(name)
    receipt = revert.undo(
        store, PERSON, made.id, reason, on_top_of_later_readings, Operation("defuse", PERSON, f"Defuse {name}")
    )
    steps = list(own.steps)
    if mnest:
        weight = round(mnest.weight + mnest.held + (usage.uses - usage.failures if usage else 0), 3)
        uses.append(
            store, Operation("use", PERSON, f"Resume the mnest of {name}"), [{"set": steps[:2], "weight": weight}]
        )
    missing = receipt.missing + derived.derive(store, with_traces=False).missing
    return Fused(
        name=name, steps=steps, runs=False, commit=receipt.commit, operation=receipt.operation, missing=missing
    )


def _plan(index: Index, finding: Finding) -> list[Change]:
    mnestome = mnestome_of(index.store)
    if why := _obstacle(mnestome, finding.refs):
        raise outdated(why)
    return _changes(index.store, mnestome, _fused(mnestome, finding.refs, None, int(finding.details["after"])))


def _approve(index: Index, _: Finding, changes: list[Change]) -> None:
    try:
        made = executors.parse("", changes[0].after or b"", None)
    except ValueError as error:
        raise MemtoolError("refused", f"The manifest cannot be used: {error}.", "Correct it.") from None
    scripts.set_approval(index.store, made, True)


FUSE = Kind(
    "fuse",
    lambda _: "Makes them one recipe, which `suggest` gives as one. Each stays; `defuse` takes it back.",
    _plan,
    before=_approve,
    after=derived.refresh,
    own_operation="fuse",
)
