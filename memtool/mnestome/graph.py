"""Folding the log into mnests. Time is use: the clock counts invocations, and no date enters."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeAlias

from memtool.mnestome.executors import Executor

Pair: TypeAlias = tuple[str, str]
"""Two names, in sorted order."""

_MOST_BONDED = 40
"""Of one request's executors. Beyond that, being used together says nothing."""
_FADED = 0.02
_LARGEST_SAMPLE = 20_000
_MOST_WANTED = 2000
_CONTEXT_KEPT = 80


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


@dataclass
class Mnest:
    weight: float = 0
    """As of `last`."""
    last: int = 0
    uses: int = 0
    successes: int = 0
    forward: int = 0
    """How often the first of the pair came first."""
    context: str = ""
    is_superseded: bool = False
    deferred: int = 0
    """Successes since it was superseded. They are added when it resumes."""

    @property
    def is_cut(self) -> bool:
        """Whether the person has taken its weight away."""
        return bool(self.successes) and not self.weight


@dataclass
class Usage:
    uses: int = 0
    failures: int = 0
    """Quality marks."""
    last: int = 0


@dataclass
class Graph:
    """All that is known of the uses. Nothing in it grows with their number alone."""

    half_life: float
    clock: int = 0
    requests: int = 0
    mnests: dict[Pair, Mnest] = field(default_factory=dict)
    usage: dict[str, Usage] = field(default_factory=dict)
    recent: list[tuple[int, list[str]]] = field(default_factory=list)
    """Of each request that has not faded: its clock, and the executors that worked together."""
    sample: list[list[str]] = field(default_factory=list)
    """Those executors for one in every `sampled` requests, from the very first."""
    sampled: int = 1
    wants: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """Those that no executor has filled, by what was wanted."""
    frozen: str = ""
    """Since when."""
    waiting: list[dict[str, Any]] = field(default_factory=list)
    """The events that were logged since."""

    def decay(self, since: int) -> float:
        return float(0.5 ** ((self.clock - since) / self.half_life))

    def strength(self, mnest: Mnest) -> float:
        return mnest.weight if mnest.is_superseded else mnest.weight * self.decay(mnest.last)

    @property
    def waiting_uses(self) -> int:
        return sum("tools" in data for data in self.waiting)


class Fold:
    """Takes the events in their order, and gives the graph."""

    def __init__(self, executors: Mapping[str, Executor], half_life: float) -> None:
        self.graph = Graph(half_life)
        born = [executor for executor in executors.values() if executor.is_born]
        fused = [executor for executor in born if executor.is_fusion and len(executor.steps) > 1]
        self.born = {executor.name for executor in born}
        self.fusions = {pair_of(*executor.steps[:2]): executor.fused_after or 0 for executor in fused}
        self.parts = {executor.name: executor.steps for executor in fused}
        self.fills = {want: executor.name for executor in born for want in executor.fills}
        self.premises = repr((half_life, sorted(self.born), self.fusions, self.parts, self.fills))
        """All beside the events that the graph follows from."""

    def state(self) -> str:
        """The fold so far, for `resume`."""
        mnests = [[*pair, *vars(mnest).values()] for pair, mnest in self.graph.mnests.items()]
        return json.dumps(vars(self.graph) | {"mnests": mnests}, default=vars)

    def resume(self, state: str) -> None:
        if state:
            fields = json.loads(state)
            fields["mnests"] = {(one, other): Mnest(*counts) for one, other, *counts in fields["mnests"]}
            fields["usage"] = {name: Usage(**counts) for name, counts in fields["usage"].items()}
            fields["recent"] = list(map(tuple, fields["recent"]))
            self.graph = Graph(**fields)

    def finish(self) -> Graph:
        for pair in self.fusions.keys() & self.graph.mnests.keys():
            self.graph.mnests[pair].is_superseded = True
        return self.graph

    def take(self, data: dict[str, Any]) -> None:
        """Add one event. Uses made while frozen count at the defrost, but no time has passed for them."""
        graph = self.graph
        if "freeze" in data:
            graph.frozen = graph.frozen or data["time"]
        elif "defrost" in data:
            for waiting in graph.waiting:
                self._add(waiting, ticks=False)
            graph.frozen, graph.waiting = "", []
        elif graph.frozen:
            graph.waiting.append(data)
        else:
            self._add(data, ticks=True)

    def _add(self, data: dict[str, Any], ticks: bool) -> None:
        graph = self.graph
        if "tools" in data:
            self._use(data, ticks)
        elif "set" in data:
            mnest = graph.mnests.setdefault(pair_of(*data["set"]), Mnest())
            mnest.weight, mnest.last = data["weight"], graph.clock
        elif data.get("reason") == "failed":
            graph.usage.setdefault(data.get("want", ""), Usage(last=graph.clock)).failures += 1
        elif executor := self.fills.get(data.get("id", "")):
            self._tie(data, executor)
        elif "want" in data:
            graph.wants.setdefault(data["want"], []).append(data)
            if len(graph.wants) > _MOST_WANTED:
                del graph.wants[next(iter(graph.wants))]

    def _use(self, data: dict[str, Any], ticks: bool) -> None:
        graph, tools, failed = self.graph, data["tools"], data.get("failed", ())
        if data.get("parts") and not self.born.issuperset(tools):
            # The fusion has been taken back, and its uses go to its parts.
            tools = data["parts"]
        distinct = list(dict.fromkeys(tools))
        succeeded = data.get("outcome") != "failure"
        # Where a request failed and names no tool, the last one takes the mark.
        blamed = failed if failed or succeeded else tools[-1:]
        if ticks:
            graph.clock += len(distinct)
        for name in distinct:
            usage = graph.usage.setdefault(name, Usage())
            usage.uses += 1
            usage.last = graph.clock
            usage.failures += name in blamed
        good = [name for name in distinct[:_MOST_BONDED] if succeeded and name not in failed]
        for first, second in combinations(distinct[:_MOST_BONDED], 2):
            self._bond(first, second, first in good and second in good, data.get("context", ""))
        good = list(dict.fromkeys(part for name in good for part in self.parts.get(name, (name,))))
        self._remember(good)
        for name in good:
            # A program that was not found has since worked.
            for want in graph.wants.pop(name.partition(" ")[0], ()):
                self._tie(want, name)

    def _remember(self, good: list[str]) -> None:
        graph = self.graph
        if len(good) > 1:
            graph.recent.append((graph.clock, good))
        while graph.recent and graph.decay(graph.recent[0][0]) < _FADED:
            del graph.recent[0]
        if graph.requests % graph.sampled == 0:
            graph.sample.append(good)
        if len(graph.sample) > _LARGEST_SAMPLE:
            graph.sample, graph.sampled = graph.sample[::2], 2 * graph.sampled
        graph.requests += 1

    def _tie(self, want: dict[str, Any], executor: str) -> None:
        """Bond the free end of a proto-mnest to the executor that fills it."""
        if want.get("after") not in (None, executor):
            self._bond(want["after"], executor, True, want.get("context", ""))

    def _bond(self, first: str, second: str, is_good: bool, context: str) -> None:
        graph, pair = self.graph, pair_of(first, second)
        mnest = graph.mnests.get(pair) or graph.mnests.setdefault(pair, Mnest())
        if pair in self.fusions and mnest.uses >= self.fusions[pair]:
            mnest.deferred += is_good
        else:
            mnest.weight, mnest.last = mnest.weight * graph.decay(mnest.last) + is_good, graph.clock
        mnest.uses += 1
        mnest.successes += is_good
        mnest.forward += first == pair[0]
        mnest.context = context[:_CONTEXT_KEPT] or mnest.context
