"""Traces: groups with a name, an identity that lasts from run to run, and a maturity."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memtool.errors import Unreadable
from memtool.markdown.yamltext import BadYaml, Loader, as_bool, strings
from memtool.mnestome.families import name_for
from memtool.mnestome.graph import Graph
from memtool.text.data import to_data
from memtool.text.excerpts import one_line

PATH = "mnestome/traces.yaml"
COHERENT = 0.5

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

    @property
    def frontier_names(self) -> set[str]:
        return {executor.name for executor in self.frontier}


def _forebears(fresh: Sequence[Trace], earlier: Sequence[Trace]) -> dict[str, Trace]:
    """By a fresh trace's id, the earlier trace that lives on in it: they share most, and half of the smaller."""
    pairs = [(len(set(new.executors) & set(old.executors)), new, old) for new in fresh for old in earlier]
    pairs.sort(key=lambda pair: (-pair[0], -pair[1].requests, fresh.index(pair[1]), pair[2].id))
    forebears: dict[str, Trace] = {}
    for shared, new, old in pairs:
        is_enough = shared and 2 * shared >= min(len(new.executors), len(old.executors))
        if is_enough and new.id not in forebears and old not in forebears.values():
            forebears[new.id] = old
    return forebears


def _with_its_past(trace: Trace, forebear: Trace | None, before: Traces) -> Trace:
    """A fresh trace with the id and name of its forebear, and with how it has changed."""
    if forebear is None:
        for old in before.traces:
            if 2 * len(set(trace.executors) & set(old.executors)) > len(trace.executors):
                return replace(trace, change="split", split_from=old.id)
        return trace
    if forebear in before.dissolved:
        change = "born"
    elif len(trace.executors) == len(forebear.executors):
        change = "steady"
    else:
        change = "grew" if len(trace.executors) > len(forebear.executors) else "shrank"
    return replace(trace, id=forebear.id, name=forebear.name, change=change)


def _name(trace: Trace, graph: Graph, taken: set[str]) -> str:
    """A trace's name. It lasts, unless it is only two executors and a better one is known by now."""
    name = name_for(trace.executors, {name: usage.uses for name, usage in graph.usage.items()})
    old_parts, new_parts = trace.name.split(" + "), name.split(" + ")
    was_makeshift = len(old_parts) == 2 and all(part in graph.usage for part in old_parts)
    is_makeshift = len(new_parts) > 1 and all(part in trace.executors for part in new_parts)
    if trace.name and (is_makeshift or not was_makeshift):
        return trace.name
    for addition in (trace.executors[0], trace.id[:3]):
        if name in taken:
            name = f"{name} ({addition})"
    return name


def identified(graph: Graph, fresh: Traces, before: Traces, archived: set[str]) -> Traces:
    """What `structure` has found, with names, and as the sequel of the traces `before`."""
    earlier = [*before.traces, *before.dissolved]
    forebears = _forebears(fresh.traces, earlier)
    by_fresh_id: dict[str, Trace] = {}
    for new in fresh.traces:
        trace = _with_its_past(new, forebears.get(new.id), before)
        taken = {other.name for other in (*earlier, *by_fresh_id.values()) if other.id != trace.id}
        by_fresh_id[new.id] = replace(trace, name=_name(trace, graph, taken))
    parents = {trace.split_from for trace in by_fresh_id.values()}
    traces = [replace(trace, change="split") if trace.id in parents else trace for trace in by_fresh_id.values()]
    frontier = [
        replace(executor, traces=[by_fresh_id[fresh_id].name for fresh_id in executor.traces])
        for executor in fresh.frontier
    ]
    gone = [old for old in earlier if old not in forebears.values() and old.id not in archived]
    return replace(
        fresh,
        traces=sorted(traces, key=lambda trace: (-trace.requests, trace.name)),
        frontier=sorted(frontier, key=lambda executor: (-executor.harm, executor.name)),
        dissolved=[replace(old, change="dissolved", coherence=0) for old in sorted(gone, key=lambda old: old.name)],
    )


def render(traces: Traces, cursor: str) -> bytes:
    """The bytes of traces.yaml. Every value is JSON, which is YAML too, whatever a tool is called."""
    data = {"read": cursor, **to_data(traces)}
    lines = [f"{key}: {json.dumps(value)}" for key, value in data.items() if not isinstance(value, list)]
    for key in ("traces", "frontier", "dissolved"):
        lines.append(f"{key}:" if data[key] else f"{key}: []")
        for item in data[key]:
            pairs = (f"{name}: {json.dumps(item[name], ensure_ascii=False)}" for name in item if item[name] is not None)
            lines.append("  - " + "\n    ".join(pairs))
    return (_OPENING + "\n".join(lines) + "\n").encode()


def without(text: str, executors: set[str]) -> str | None:
    """The file without the traces that have any of these executors, for an erase. The others keep their ids."""
    try:
        stored = parse(text)[0]
    except ValueError:
        return None
    others = [trace for trace in stored.traces if executors.isdisjoint(trace.executors)]
    return render(Traces(traces=others), "").decode()


def _trace_from(data: dict[str, Any]) -> Trace:
    return Trace(
        id=str(data["id"]),
        name=one_line(str(data["name"]), 200),
        executors=strings(data["executors"]),
        specialists=strings(data["specialists"]),
        maturity=str(data["maturity"]),
        change=str(data["change"]),
        split_from=str(data.get("split_from", "")) or None,
        requests=int(data["requests"]),
        coherence=float(data["coherence"]),
    )


def parse(text: str) -> tuple[Traces, str]:
    """The traces in the file, and its cursor. Raises ValueError."""
    try:
        data: Any = Loader().load(text)
        traces = Traces(
            modularity=float(data["modularity"]),
            chance=float(data["chance"]),
            significant=bool(as_bool(data["significant"])),
            traces=list(map(_trace_from, data["traces"])),
            frontier=[
                Frontier(str(row["name"]), float(row["harm"]), strings(row["traces"])) for row in data["frontier"]
            ],
            dissolved=list(map(_trace_from, data["dissolved"])),
            uses=int(data["uses"]),
        )
        return traces, str(data["read"])
    except (BadYaml, Unreadable) as error:
        raise ValueError(error.reason) from None
    except (KeyError, TypeError, AttributeError):
        raise ValueError("a key is missing or has the wrong form") from None
