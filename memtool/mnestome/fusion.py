"""Fusing a run of executors into one, and taking that back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError
from memtool.history import log, revert
from memtool.inbox.findings import Finding, Kind, fingerprint, outdated
from memtool.inbox.proposals import record_path
from memtool.markdown.splice import set_setting
from memtool.mnestome import derived, executors, scripts, uses
from memtool.mnestome.executors import Executor
from memtool.mnestome.families import is_far_reaching
from memtool.mnestome.graph import Usage, pair_of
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
    if mnestome.graph.frozen:
        return "the mnestome is frozen"
    if len(set(steps)) < len(steps):
        return "they are the same"
    if any(mnestome.state_of_executor(step) != "active" for step in steps):
        return "one of them is fused or archived already"
    # A frontier executor serves several traces, so it is at home in each.
    homes = map(mnestome.stored_traces.of, set(steps) - mnestome.stored_traces.frontier_names)
    if len({trace.id for trace in homes if trace}) > 1:
        return "they are not in one trace, and fusion never crosses that boundary"
    return "" if pair_of(*steps[:2]) in mnestome.graph.mnests else "they have never been used together"


def _usual_runs(store: Store) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """The usual runs of each project."""
    with current_table(store) as table:
        latest = requests_for(table, Reader(), _EVENTS_LOOKED_AT)
    for project in sorted({request.project for request in latest}):
        requests = [request for request in latest if request.project == project]
        logged = {name for request in requests if request.log for name in request.tools}
        # A recipe would carry a far-reaching command into every request that needs one of its other steps.
        unfit = faded(sessions_of(requests)) | set(filter(is_far_reaching, logged))
        yield from usual_runs(requests, _FEWEST_REQUESTS, unfit)


def ripe(store: Store) -> list[Finding]:
    """The runs that keep succeeding together in some project, the commonest first. No executor is in two."""
    mnestome, findings, taken = mnestome_of(store), [], set[str]()
    for steps, times, begun in sorted(_usual_runs(store), key=lambda run: -run[1]):
        if not taken.isdisjoint(steps) or _obstacle(mnestome, steps):
            continue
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
    words_by_step = [slug(step, "tool").split("-") for step in steps]
    shared = set.intersection(*(set(words[:-1]) for words in words_by_step))
    parts = ("_".join(word for word in words if word not in shared)[:20].strip("_") for words in words_by_step)
    return ("_then_" if len(steps) == 2 else "_").join(parts).lstrip("0123456789_")[:48]


def _fusion_of(mnestome: Mnestome, steps: Sequence[str], name: str | None, after: int | None = None) -> Executor:
    graph = mnestome.graph
    for step in steps:
        if step not in graph.usage and not mnestome.executor(step).is_born:
            raise MemtoolError("not-found", f"No executor is called {step!r}.", "`memtool executor list` has them.")
    if why := _obstacle(mnestome, steps):
        message = f"{' and '.join(steps)} cannot be fused: {why}."
        raise MemtoolError("refused", message, "`memtool traces` shows what belongs together.")
    if name is None:
        stem = _name_for(steps)
        candidates = [stem, *(f"{stem[:44]}_{n}" for n in range(2, 999))]
        name = next(candidate for candidate in candidates if candidate not in mnestome.executors)
    if not executors.SCRIPT_NAME.fullmatch(name) or name in mnestome.executors or name in graph.usage:
        hint = "Give --name: lower-case letters, digits and _."
        raise MemtoolError("usage", f"{name!r} is taken, or cannot name an executor.", hint)
    chain = executors.chained(name, f"{', then '.join(steps)}.", list(map(mnestome.executor, steps)))
    return replace(chain, fused_after=after or graph.mnests[pair_of(*steps[:2])].uses)


def _changes(store: Store, mnestome: Mnestome, fusion: Executor) -> list[Change]:
    """The changes that make a fusion. They touch only manifests, so that no later use can stand in a defuse's way."""
    changes = [Change(executors.manifest_path(fusion.name), None, executors.render(fusion))]
    for name in fusion.steps:
        path = mnestome.executor(name).path or executors.manifest_path(name)
        before = journal.on_disk(store, path)
        text, encoding = decode(before or executors.render(Executor(name=name)))
        changes.append(Change(path, before, encoding.encode(set_setting(text, "fused_into", fusion.name), path)))
    return changes


def fuse(store: Store, first: str, second: str, name: str | None, reason: str) -> Fused:
    """Fuse two executors at the person's wish, which needs no count of uses."""
    missing = derived.derive(store, with_traces=True).missing
    with transaction(store) as current:
        mnestome = mnestome_of(store)
        fusion = _fusion_of(mnestome, [first, second], name)
        scripts.set_approval(store, fusion, True)
        operation = Operation("fuse", PERSON, f"Fuse {first}, {second}", reason)
        receipt = current.apply(operation, _changes(store, mnestome, fusion))
    receipt.missing.extend(missing + derived.derive(store, with_traces=False).missing)
    runs = scripts.scripts_of(mnestome.executors, fusion) is not None
    return Fused(name=fusion.name, steps=[first, second], runs=runs, **vars(receipt))


def defuse(store: Store, name: str, reason: str) -> Fused:
    """Take a fusion back. Its mnest resumes with the weight that it kept, and with every use made meanwhile."""
    if not reason.strip():
        raise MemtoolError("usage", "A defuse needs a reason.", "Say why; it stays on record.")
    mnestome = mnestome_of(store)
    fusion = scripts.find(mnestome.executors, name)
    history = log.entries(store, "--", fusion.path) if fusion.path else ()
    fusing = next((entry for entry in history if entry.operation == "fuse"), None)
    if not fusion.is_fusion or fusing is None or len(fusion.steps) < 2:
        hint = "`memtool executor list` shows the fusions."
        if fusion.fused_into:
            hint = f"It is fused into {fusion.fused_into}; name that."
        raise MemtoolError("refused", f"{name} is no fusion.", hint)
    if fusion.fused_into:
        raise MemtoolError("refused", f"{name} is itself fused into {fusion.fused_into}.", "Defuse that first.")
    steps = list(fusion.steps)
    mnest, usage = mnestome.graph.mnests.get(pair_of(*steps[:2])), mnestome.graph.usage.get(name, Usage())
    operation = Operation("defuse", PERSON, f"Defuse {name}")
    undone = revert.undo(store, PERSON, fusing.id, reason, on_top_of_later_readings, operation)
    if mnest:
        event = {"set": steps[:2], "weight": round(mnest.weight + mnest.deferred + (usage.uses - usage.failures), 3)}
        uses.append(store, Operation("use", PERSON, f"Resume the mnest of {name}"), [event])
    missing = undone.missing + derived.derive(store, with_traces=False).missing
    return Fused(name=name, steps=steps, runs=False, commit=undone.commit, operation=undone.operation, missing=missing)


def _plan(index: Index, finding: Finding) -> list[Change]:
    mnestome = mnestome_of(index.store)
    if why := _obstacle(mnestome, finding.refs):
        raise outdated(why)
    return _changes(index.store, mnestome, _fusion_of(mnestome, finding.refs, None, int(finding.details["after"])))


def _approve(index: Index, _: Finding, changes: list[Change]) -> None:
    scripts.set_approval(index.store, executors.parse_proposed("", changes[0].after, None), True)


FUSE = Kind(
    "fuse",
    lambda _: "Makes them one recipe, which `suggest` gives as one. Each stays; `defuse` takes it back.",
    _plan,
    before=_approve,
    after=derived.refresh,
    own_operation="fuse",
)
