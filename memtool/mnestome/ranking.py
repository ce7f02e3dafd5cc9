"""Weighing the evidence for each tool: from like requests, from its name, from mnests and from the running session."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise

from memtool.errors import count
from memtool.mnestome.likeness import Comparison
from memtool.mnestome.past import Request, faded, sessions_of
from memtool.mnestome.traces import Trace, Traces

_NAMED = 0.8
_ALIKE_FOR_THE_NEXT = 0.4
_IN_THIS_SESSION, _NEXT_IN_THIS_SESSION = 0.9, 1.5
_TRACE = 0.15
_FAINT = 0.15
_RATE_AMONG_THE_ALIKE = 0.5
_HALVED = 0.5
_QUICKER = 4
"""Habits change so many times as fast as a mnest fades."""


def _summed(requests: Sequence[Request], power: int = 1) -> defaultdict[str, float]:
    """Each tool's share of these requests, by their weights. One more is counted, so that a few prove little."""
    shares, whole = defaultdict[str, float](float), sum(request.weight**power for request in requests) + 1
    for request in requests:
        for name in request.worked:
            shares[name] += request.weight**power / whole
    return shares


def _steps_after(requests: Sequence[Request], after: str) -> list[Request]:
    """Each step that followed a tool, as a request of its own."""
    steps = []
    for request in requests:
        if after in request.tools:
            steps += [
                request._replace(tools=[name]) for before, name in set(pairwise(request.tools)) if before == after
            ]
    return steps


class Ranking:
    def __init__(self, past: Comparison, request: str, after: str, session: Sequence[Request], traces: Traces) -> None:
        """`session` has the requests of the reader's own session, which mostly goes on as it has begun."""
        self.past, self.after, self.nearness = past, after, past.nearness(request)
        self.scores = defaultdict[str, float](float)
        # The person may be asking across projects. A tool is then given as the nearest request's project has it.
        in_order = [*past.requests, *reversed(self.nearness.requests), *session]
        self.projects = {name: earlier.project for earlier in in_order for name in earlier.worked}
        self.frontier = traces.frontier_names
        self.in_session = _summed(session)
        next_steps = _steps_after([*past.requests, *session], after)
        self.followed = Counter(name for step in next_steps for name in step.worked)

        self._add(self._served(), _ALIKE_FOR_THE_NEXT if after else 1)
        for name, fit in self.nearness.named.items():
            self.scores[name] += _NAMED * fit
        if after:
            self._add(_summed(_steps_after(past.requests, after), _QUICKER), 1)
            self._add(self._bonded(), 1)
        self.trace = self._lean_to_a_trace(traces)
        self._drop_faded()
        best = max(self.scores.values(), default=0)
        self.main = {name for name, score in self.scores.items() if score >= _HALVED * best}
        """The tools that score best before the session has its say."""
        self._add(self.in_session, _IN_THIS_SESSION)
        self._add(_summed(_steps_after(session, after)), _NEXT_IN_THIS_SESSION)
        self.scores.pop(after, None)

    def _add(self, shares: dict[str, float], weight: float) -> None:
        for name, share in shares.items():
            # The root lets a few uses count, and keeps many from outvoting all other evidence.
            self.scores[name] += weight * share**0.5

    def _served(self) -> dict[str, float]:
        """Each tool's share of the nearest requests. What is usual in sessions counts as one more of them."""
        usual = _summed([request for request in self.past.requests if request.log], _QUICKER)
        whole = sum(request.weight for request in self.nearness.requests) + bool(usual)
        for request in self.nearness.requests:
            for name in request.worked:
                usual[name] += request.weight
        return {name: weight / whole for name, weight in usual.items()}

    def _bonded(self) -> dict[str, float]:
        """Each tool's share of the mnests of `after`, in the requests that this reader may know."""
        weights = defaultdict[str, float](float)
        for request in (request for request in self.past.requests if self.after in request.tools):
            for name in set(request.worked) - {self.after}:
                weights[name] += request.weight**_QUICKER / len(request.worked)
        return {name: weight / (sum(weights.values()) + 1) for name, weight in weights.items()}

    def _drop_faded(self) -> None:
        """Drop what has fallen out of use, unless nothing else serves the request half as well."""
        gone = set[str]()
        for project in set(self.projects.values()):
            requests = [request for request in self.past.requests if request.project == project]
            alike = [request for request in requests if (request.log, request.prompt) in self.nearness.similar_ones]
            out_of_use = faded(sessions_of(requests)) | faded(sessions_of(alike), _RATE_AMONG_THE_ALIKE)
            gone |= {name for name in out_of_use if self.projects[name] == project and name not in self.in_session}
        best_in_use = max((score for name, score in self.scores.items() if name not in gone), default=0)
        for name in gone & self.scores.keys():
            if _HALVED * self.scores[name] < best_in_use:
                del self.scores[name]

    def _lean_to_a_trace(self, traces: Traces) -> Trace | None:
        """Raise the tools of the request's trace, and give that trace."""

        def votes(trace: Trace) -> float:
            return sum(self.scores.get(name, 0) ** 2 for name in trace.executors if name not in self.frontier)

        trace = max(traces.traces, key=votes, default=None)
        if trace is None or not votes(trace):
            return None
        members = {*trace.executors, *(executor.name for executor in traces.frontier if trace.name in executor.traces)}
        uses = {name: self.past.used[name] for name in members if name in self.past.used}
        self._add({name: uses[name] / max(uses.values()) for name in uses}, _TRACE)
        return trace

    def calls_for(self, name: str) -> bool:
        """Whether this very request speaks for a tool, and not only habit."""
        fits = name in self.nearness.similar or name in self.nearness.named
        return (fits and name in self.main) or self.followed[name] > 0

    def best_first(self) -> list[str]:
        """The tools in order, without those that are faint beside the best."""
        least = _FAINT * max(self.scores.values(), default=0)
        names = (name for name, score in self.scores.items() if score >= least)
        return sorted(names, key=lambda name: (-round(self.scores[name], 6), name))

    def in_usual_order(self, names: list[str]) -> list[str]:
        """The main ones as they usually come, and then the others as they were."""
        main = [name for name in names if name in self.main]
        orders = ([name for name in request.worked if name in main] for request in self.past.requests)
        before = Counter(pair for order in orders for pair in combinations(order, 2))
        ordered = sorted(main, key=lambda name: sum(before[other, name] > before[name, other] for other in main))
        return ordered + [name for name in names if name not in main]

    def why(self, name: str) -> str:
        """The best reason for a tool, in plain words."""
        if self.followed[name]:
            return f"followed {self.after} {count(self.followed[name], 'time')}"
        if self.nearness.similar[name]:
            return f"used for {count(self.nearness.similar[name], 'similar request')}"
        if name in self.in_session:
            return "used in this session"
        if name in self.past.used:
            return f"used for {count(self.past.used[name], 'other request')}"
        return "its purpose fits"
