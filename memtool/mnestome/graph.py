"""Folding the log into mnests. Time is use: the clock counts invocations, and no date enters."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, TypeAlias

from memtool.mnestome.executors import Executor
from memtool.mnestome.uses import UseEvent
from memtool.store.reader import Reader, Scope

Pair: TypeAlias = tuple[str, str]
"""Two names, in sorted order."""

_MOST_BONDED = 40
"""Of one request's executors. Beyond that, being used together says nothing."""
_ONE_REQUEST_SECONDS, _AT_ONCE_SECONDS = 1800, 60


def pair_of(one: str, other: str) -> Pair:
    return (one, other) if one < other else (other, one)


@dataclass(slots=True)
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
    held: int = 0
    """Successes since it was superseded. They are added when it resumes."""


@dataclass(slots=True)
class Usage:
    uses: int = 0
    failures: int = 0
    """Quality marks."""
    last: int = 0


@dataclass(frozen=True, slots=True)
class Request:
    tools: list[str]
    """In order, with repeats."""
    good: list[str]
    """Those that worked in a request that succeeded, each once. A fused executor stands as its parts."""
    context: str
    project: str
    by: str
    log: str
    """The session log that it came from."""
    clock: int

    def is_for(self, reader: Reader) -> bool:
        return reader.sees(Scope(self.by, self.project, private=False, ignored=False))


@dataclass
class Graph:
    half_life: float
    clock: int = 0
    mnests: dict[Pair, Mnest] = field(default_factory=dict)
    usage: dict[str, Usage] = field(default_factory=dict)
    requests: list[Request] = field(default_factory=list)
    wants: list[dict[str, Any]] = field(default_factory=list)
    """Those that no executor has filled."""
    frozen: str = ""
    """Since when."""
    waiting: int = 0
    """Uses that were logged since."""

    def decay(self, since: int) -> float:
        return float(0.5 ** ((self.clock - since) / self.half_life))

    def strength(self, mnest: Mnest) -> float:
        return mnest.weight if mnest.is_superseded else mnest.weight * self.decay(mnest.last)


def _joined(events: Iterable[UseEvent]) -> Iterator[UseEvent]:
    """Scripts that are run one after another for the same context, or at once by the same server, are one request."""
    last = None
    for event in events:
        data = event.data
        at_once = _AT_ONCE_SECONDS if isinstance(data.get("ran"), str) else 0
        seconds = _ONE_REQUEST_SECONDS if data.get("context") else at_once
        is_same = last and all(last.data.get(key) == data.get(key) for key in ("context", "by", "ran"))
        if last and is_same and data.get("ran") and event.time - last.time < seconds:
            lists = {key: last.data.get(key, []) + data.get(key, []) for key in ("tools", "failed", "parts")}
            last = event._replace(data=data | lists)
        else:
            yield from [last] if last else ()
            last = event
    yield from [last] if last else ()


class _Fold:
    def __init__(self, executors: Mapping[str, Executor], half_life: float) -> None:
        self.graph, self.executors = Graph(half_life), executors
        fused = [each for each in executors.values() if each.fused_after is not None and len(each.steps) == 2]
        self.fusions = {pair_of(*each.steps): each.fused_after or 0 for each in fused}
        self.parts = {each.name: each.steps for each in fused}
        self.fills = {want: each.name for each in executors.values() if each.is_born for want in each.fills}

    def add(self, data: dict[str, Any], ticks: bool) -> None:
        graph = self.graph
        if "tools" in data:
            self._use(data, ticks)
        elif "set" in data:
            mnest = graph.mnests.setdefault(pair_of(*data["set"]), Mnest())
            mnest.weight, mnest.last = data["weight"], graph.clock
        elif data.get("reason") == "failed":
            graph.usage.setdefault(data.get("want", ""), Usage(last=graph.clock)).failures += 1
        elif (born := self.fills.get(data.get("id", ""))) and data.get("after") not in (None, born):
            self._bond(data["after"], born, True, data.get("context", ""))
        elif "want" in data and not born:
            graph.wants.append(data)

    def _use(self, data: dict[str, Any], ticks: bool) -> None:
        graph, tools, failed = self.graph, data["tools"], data.get("failed", ())
        if data.get("parts") and not all(name in self.executors and self.executors[name].is_born for name in tools):
            # The fusion has been taken back, and its uses go to its parts.
            tools = data["parts"]
        distinct = list(dict.fromkeys(tools))
        succeeded, context = data.get("outcome") != "failure", data.get("context", "")
        if ticks:
            graph.clock += len(distinct)
        for name in distinct:
            usage = graph.usage.setdefault(name, Usage())
            usage.uses, usage.last = usage.uses + 1, graph.clock
            usage.failures += name in failed or (not succeeded and not failed and name == tools[-1])
        good = [name for name in distinct[:_MOST_BONDED] if succeeded and name not in failed]
        for first, second in combinations(distinct[:_MOST_BONDED], 2):
            self._bond(first, second, first in good and second in good, context)
        good = list(dict.fromkeys(part for name in good for part in self.parts.get(name, (name,))))
        origin = data.get("project", ""), data.get("by", ""), sys.intern(data.get("from", "").partition("#")[0])
        graph.requests.append(Request(tools, good, context, *origin, graph.clock))
        if graph.wants and good:
            self._installed(good, context)

    def _installed(self, names: list[str], context: str) -> None:
        """A program that was not found has since worked: its free end is tied."""
        programs = {name.partition(" ")[0]: name for name in names}
        filled = [want for want in self.graph.wants if want["want"] in programs]
        for want in filled:
            if want.get("after") not in (None, programs[want["want"]]):
                self._bond(want["after"], programs[want["want"]], True, context)
        if filled:
            self.graph.wants = [want for want in self.graph.wants if want["want"] not in programs]

    def _bond(self, first: str, second: str, is_good: bool, context: str) -> None:
        graph, pair = self.graph, pair_of(first, second)
        mnest = graph.mnests.get(pair) or graph.mnests.setdefault(pair, Mnest())
        if pair in self.fusions and mnest.uses >= self.fusions[pair]:
            mnest.held += is_good
        else:
            mnest.weight, mnest.last = mnest.weight * graph.decay(mnest.last) + is_good, graph.clock
        mnest.uses += 1
        mnest.successes += is_good
        mnest.forward += first == pair[0]
        mnest.context = context or mnest.context


def fold(events: Iterable[UseEvent], executors: Mapping[str, Executor], half_life: float) -> Graph:
    """Uses made while frozen count at the defrost, but no time has passed for them."""
    folding, held = _Fold(executors, half_life), list[dict[str, Any]]()
    graph = folding.graph
    for *_, data in _joined(events):
        if "freeze" in data:
            graph.frozen = graph.frozen or data["time"]
        elif "defrost" in data:
            for each in held:
                folding.add(each, ticks=False)
            graph.frozen, held = "", []
        elif graph.frozen:
            held.append(data)
        else:
            folding.add(data, ticks=True)
    graph.waiting = sum("tools" in each for each in held)
    for pair in folding.fusions.keys() & graph.mnests.keys():
        graph.mnests[pair].is_superseded = True
    return graph
