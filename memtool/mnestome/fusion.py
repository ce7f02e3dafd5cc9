"""Fusing two executors into one, and taking that back."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError
from memtool.history import log, revert
from memtool.inbox.findings import Finding, Kind, fingerprint, outdated
from memtool.markdown.splice import set_setting
from memtool.mnestome import derived, executors, scripts, uses
from memtool.mnestome.executors import Executor
from memtool.mnestome.graph import pair_of
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.readings.joining import on_top_of_later_readings
from memtool.search.index import Index
from memtool.store import journal
from memtool.store.documents import PERSON
from memtool.store.journal import Change
from memtool.store.operations import Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.encoding import decode
from memtool.text.names import slug

_LEAST_USES = 10
_NEARLY_ALWAYS = 0.9


@dataclass(frozen=True, kw_only=True)
class Fused(Receipt):
    name: str
    steps: list[str]
    runs: bool
    """False for a recipe of the host's tools, which `suggest` offers."""


def _is_free(mnestome: Mnestome, name: str) -> bool:
    own = mnestome.executors.get(name)
    return name not in mnestome.archived and not (own and own.fused_into)


def _is_ripe(mnestome: Mnestome, pair: tuple[str, str]) -> bool:
    graph, mnest = mnestome.graph, mnestome.graph.mnests[pair]
    are_free = all(_is_free(mnestome, name) and name in graph.usage for name in pair)
    if mnest.successes < _LEAST_USES or graph.strength(mnest) < 1 or not are_free:
        return False
    if mnest.successes < _NEARLY_ALWAYS * max(graph.usage[name].uses for name in pair):
        return False
    trace, frontier = mnestome.traces.of(pair[0]), {each.name for each in mnestome.traces.frontier}
    if trace is None or trace.maturity != "mature" or pair[1] not in trace.executors or not frontier.isdisjoint(pair):
        return False
    # A recipe of the two would skip a step that stands between them.
    together = [each.tools for each in graph.requests if pair[0] in each.tools and pair[1] in each.tools]
    spans = [set(tools[slice(*sorted(map(tools.index, pair)))]) for tools in together]
    between = Counter(name for span in spans for name in span - set(pair))
    return 2 * max(between.values(), default=0) <= len(spans)


def ripe(mnestome: Mnestome, store: Store) -> Iterator[Finding]:
    """Each executor in one proposal at most."""
    graph, taken = mnestome.graph, set[str]()
    if graph.frozen:
        return
    for pair, mnest in sorted(graph.mnests.items(), key=lambda item: (-item[1].successes, item[0])):
        if taken.isdisjoint(pair) and _is_ripe(mnestome, pair):
            taken.update(pair)
            first, second = pair if 2 * mnest.forward >= mnest.uses else pair[::-1]
            trace = mnestome.traces.of(first)
            yield Finding(
                kind="fuse",
                refs=(first, second),
                why=f"{first} and {second} are nearly always used together, with success.",
                evidence=(
                    f"{mnest.successes} successes in {mnest.uses} uses together",
                    *(f"{name} was used {graph.usage[name].uses} times in all" for name in (first, second)),
                    f"both are in the mature trace {trace and trace.name}",
                ),
                fingerprints=(fingerprint(pair),),
                value=0.4,
                date=store.today(),
                details={"after": mnest.uses},
            )


def _fused(mnestome: Mnestome, first: str, second: str, name: str | None, after: int | None = None) -> Executor:
    known, graph, traces = mnestome.executors, mnestome.graph, mnestome.traces
    for each in (first, second):
        if each not in graph.usage and not (each in known and known[each].is_born):
            raise MemtoolError("not-found", f"No executor is called {each!r}.", "`memtool executor list` has them.")
    mnest, homes = graph.mnests.get(pair_of(first, second)), [traces.of(first), traces.of(second)]
    obstacles = {
        "the mnestome is frozen": graph.frozen,
        "they are the same": first == second,
        "one of them is fused or archived already": not (_is_free(mnestome, first) and _is_free(mnestome, second)),
        "they are not in one trace, and fusion never crosses that boundary": homes[0] != homes[1],
        "they have never been used together": mnest is None,
    }
    if why := next((why for why, holds in obstacles.items() if holds), None):
        raise MemtoolError(
            "refused", f"{first} and {second} cannot be fused: {why}.", "`memtool traces` shows what belongs together."
        )
    parts = (slug(each, "tool").replace("-", "_")[:20].strip("_") for each in (first, second))
    name = name or "_then_".join(parts).lstrip("0123456789_")
    if not executors.SCRIPT_NAME.fullmatch(name) or name in known or name in graph.usage:
        raise MemtoolError(
            "usage", f"{name!r} is taken, or cannot name an executor.", "Give --name: lower-case letters, digits and _."
        )
    steps = [known.get(each) or Executor(name=each) for each in (first, second)]
    made = executors.chained(name, f"{first}, then {second}.", steps)
    return replace(made, fused_after=after or (mnest.uses if mnest else 0))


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
    """The person's own wish needs no maturity and no count of uses."""
    missing = derived.derive(store, with_traces=True).missing
    with transaction(store) as current:
        mnestome = mnestome_of(store)
        made = _fused(mnestome, first, second, name)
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
    if own.fused_after is None or made is None or len(own.steps) != 2:
        hint = "`memtool executor list` shows the fusions."
        if own.fused_into:
            hint = f"It is fused into {own.fused_into}; name that."
        raise MemtoolError("refused", f"{name} is no fusion.", hint)
    if own.fused_into:
        raise MemtoolError("refused", f"{name} is itself fused into {own.fused_into}.", "Defuse that first.")
    mnest, usage = mnestome.graph.mnests.get(pair_of(*own.steps)), mnestome.graph.usage.get(name)
    receipt = revert.undo(
        store, PERSON, made.id, reason, on_top_of_later_readings, Operation("defuse", PERSON, f"Defuse {name}")
    )
    steps = list(own.steps)
    if mnest:
        weight = round(mnest.weight + mnest.held + (usage.uses - usage.failures if usage else 0), 3)
        uses.append(store, Operation("use", PERSON, f"Resume the mnest of {name}"), [{"set": steps, "weight": weight}])
    missing = receipt.missing + derived.derive(store, with_traces=False).missing
    return Fused(
        name=name, steps=steps, runs=False, commit=receipt.commit, operation=receipt.operation, missing=missing
    )


def _plan(index: Index, finding: Finding) -> list[Change]:
    mnestome, (first, second) = mnestome_of(index.store), finding.refs
    if pair_of(first, second) not in mnestome.graph.mnests or not _is_ripe(mnestome, pair_of(first, second)):
        raise outdated("they are no longer nearly always used together in one mature trace")
    return _changes(index.store, mnestome, _fused(mnestome, first, second, None, int(finding.details["after"])))


def _approve(index: Index, _: Finding, changes: list[Change]) -> None:
    try:
        made = executors.parse("", changes[0].after or b"", None)
    except ValueError as error:
        raise MemtoolError("refused", f"The manifest cannot be used: {error}.", "Correct it.") from None
    scripts.set_approval(index.store, made, True)


FUSE = Kind(
    "fuse",
    lambda finding: f"Makes one executor of {' and '.join(finding.refs)}. Both stay; `defuse` takes it back.",
    _plan,
    before=_approve,
    after=derived.refresh,
    own_operation="fuse",
    is_slow=True,
)
