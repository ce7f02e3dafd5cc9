"""Traces: groups with a name, an identity that lasts from run to run, and a maturity."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memtool.errors import Unreadable
from memtool.markdown.yamltext import BadYaml, Loader, as_bool, strings
from memtool.mnestome.families import name_for
from memtool.mnestome.graph import Graph
from memtool.mnestome.structure import Group, Structure
from memtool.text.data import to_data
from memtool.text.excerpts import one_line
from memtool.text.names import id_from

PATH = "mnestome/traces.yaml"
COHERENT = 0.5
_MATURE, _YOUNG = 20, 8
_SOUND = 0.8
_OPENING = "# Found from mnestome/uses/. A name that you change here is kept; the rest is derived.\n"


@dataclass(frozen=True, kw_only=True)
class Trace:
    id: str
    name: str
    executors: list[str]
    specialists: list[str] = field(default_factory=list)
    maturity: str = "newborn"
    """`newborn`, `young` or `mature`."""
    change: str = "born"
    """Since the run before: `born`, `steady`, `grew`, `shrank`, `split` or `dissolved`."""
    split_from: str | None = None
    requests: int = 0
    coherence: float = 0


@dataclass(frozen=True)
class Frontier:
    name: str
    harm: float
    """What its removal would cost the traces other than the one it serves most: their shares of requests, summed."""
    traces: list[str]


@dataclass(frozen=True, kw_only=True)
class Traces:
    modularity: float = 0
    chance: float = 0
    """The modularity of the same uses, shuffled."""
    significant: bool = False
    traces: list[Trace] = field(default_factory=list)
    frontier: list[Frontier] = field(default_factory=list)
    dissolved: list[Trace] = field(default_factory=list)
    """They are kept until the ager archives them."""
    uses: int = 0
    missing: list[str] = field(default_factory=list)

    def of(self, executor: str) -> Trace | None:
        return next((trace for trace in self.traces if executor in trace.executors), None)


def _maturity(graph: Graph, group: Group) -> str:
    usage = [graph.usage[name] for name in group.executors if name in graph.usage]
    is_sound = sum(each.failures for each in usage) <= (1 - _SOUND) * sum(each.uses for each in usage)
    if group.requests >= _MATURE and group.coherence >= COHERENT and is_sound:
        return "mature"
    return "young" if group.requests >= _YOUNG else "newborn"


def _heirs(groups: Sequence[Group], earlier: Sequence[Trace]) -> dict[int, Trace]:
    """A trace lives on in the group that shares most with it, if that is half of the smaller."""
    shared = [
        (len(set(group.executors) & set(old.executors)), n, old) for n, group in enumerate(groups) for old in earlier
    ]
    found: dict[int, Trace] = {}
    for count, n, old in sorted(shared, key=lambda each: (-each[0], -groups[each[1]].requests, each[1], each[2].id)):
        is_enough = count and 2 * count >= min(len(groups[n].executors), len(old.executors))
        if is_enough and n not in found and old not in found.values():
            found[n] = old
    return found


def _continued(old: Trace, group: Group, before: Traces) -> Trace:
    growth = len(set(group.executors)) - len(old.executors)
    change = "grew" if growth > 0 else "shrank" if growth else "steady"
    return replace(old, change="born" if old in before.dissolved else change, split_from=None)


def _begun(group: Group, graph: Graph, before: Traces) -> Trace:
    members = set(group.executors)
    parent = next((each.id for each in before.traces if 2 * len(members & set(each.executors)) > len(members)), None)
    own_id = id_from(hashlib.sha256(repr((sorted(members), graph.clock)).encode()).digest())
    return Trace(id=own_id, name="", executors=[], change="split" if parent else "born", split_from=parent)


def _named(trace: Trace, group: Group, graph: Graph, taken: set[str]) -> Trace:
    """A name lasts, unless it is only two executors: such a one was made here, and a better may be known by now."""
    parts = trace.name.split(" + ")
    if trace.name and not (len(parts) == 2 and all(each in graph.usage for each in parts)):
        return trace
    name = name_for(group.executors, {name: each.uses for name, each in graph.usage.items()})
    if trace.name and all(each in group.executors for each in name.split(" + ")) and " + " in name:
        return trace
    name = f"{name} ({group.executors[0]})" if name in taken else name
    return replace(trace, name=f"{name} ({trace.id[:3]})" if name in taken else name)


def identified(graph: Graph, found: Structure, before: Traces, archived: set[str]) -> Traces:
    earlier = [*before.traces, *before.dissolved]
    heirs, traces = _heirs(found.groups, earlier), list[Trace]()
    for n, group in enumerate(found.groups):
        trace = _continued(heirs[n], group, before) if n in heirs else _begun(group, graph, before)
        trace = _named(trace, group, graph, {each.name for each in (*earlier, *traces) if each.id != trace.id})
        specialists = [name for name in group.specialists if name not in found.frontier]
        traces.append(
            replace(
                trace,
                executors=group.executors,
                specialists=specialists,
                maturity=_maturity(graph, group),
                requests=group.requests,
                coherence=round(group.coherence, 2),
            )
        )
    parents = {trace.split_from for trace in traces}
    frontier = []
    for name, shares in found.frontier.items():
        served = [traces[n].name for n in sorted(shares, key=lambda n: (-shares[n], n))]
        frontier.append(Frontier(name, round(sum(shares.values()) - max(shares.values()), 3), served))
    heirless = (each for each in earlier if each not in heirs.values())
    gone = [replace(each, change="dissolved", coherence=0) for each in heirless if each.id not in archived]
    traces = [replace(trace, change="split") if trace.id in parents else trace for trace in traces]
    return Traces(
        modularity=round(found.modularity, 4),
        chance=round(found.chance, 4),
        significant=found.significant,
        traces=sorted(traces, key=lambda trace: (-trace.requests, trace.name)),
        frontier=sorted(frontier, key=lambda each: (-each.harm, each.name)),
        dissolved=sorted(gone, key=lambda trace: trace.name),
        uses=graph.requests,
    )


def render(found: Traces, read: str) -> bytes:
    """Every value is JSON, which is YAML too, whatever a tool is called."""
    data = {"read": read, **to_data(found)}
    lines = [f"{key}: {json.dumps(value)}" for key, value in data.items() if not isinstance(value, list)]
    for key in ("traces", "frontier", "dissolved"):
        lines.append(f"{key}:" + (" []" if not data[key] else ""))
        for item in data[key]:
            known = {name: value for name, value in item.items() if value is not None}
            pairs = (f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in known.items())
            lines.append("  - " + "\n    ".join(pairs))
    return (_OPENING + "\n".join(lines) + "\n").encode()


def without(text: str, executors: set[str]) -> str | None:
    """For an erase: the file without any trace of these. The other traces keep their ids and names."""
    try:
        found = parse(text)[0]
    except ValueError:
        return None
    kept = [each for each in found.traces if executors.isdisjoint(each.executors)]
    return render(Traces(traces=kept), "").decode()


def parse(text: str) -> tuple[Traces, str]:
    """With the mark of what it had read. Raises ValueError."""

    def trace(said: dict[str, Any]) -> Trace:
        return Trace(
            id=str(said["id"]),
            name=one_line(str(said["name"]), 200),
            executors=strings(said["executors"]),
            specialists=strings(said["specialists"]),
            maturity=str(said["maturity"]),
            change=str(said["change"]),
            split_from=str(said.get("split_from", "")) or None,
            requests=int(said["requests"]),
            coherence=float(said["coherence"]),
        )

    try:
        said: Any = Loader().load(text)
        frontier = [
            Frontier(str(each["name"]), float(each["harm"]), strings(each["traces"])) for each in said["frontier"]
        ]
        found = Traces(
            modularity=float(said["modularity"]),
            chance=float(said["chance"]),
            significant=bool(as_bool(said["significant"])),
            traces=list(map(trace, said["traces"])),
            frontier=frontier,
            dissolved=list(map(trace, said["dissolved"])),
            uses=int(said["uses"]),
        )
        return found, str(said["read"])
    except (BadYaml, Unreadable) as error:
        raise ValueError(error.reason) from None
    except (KeyError, TypeError, AttributeError):
        raise ValueError("a key is missing or has the wrong form") from None
