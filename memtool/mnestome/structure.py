"""From requests to groups of executors, with the hubs set aside and the frontier found."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from memtool.errors import count
from memtool.mnestome.graph import Graph
from memtool.mnestome.traces import COHERENT, Frontier, Trace, Traces
from memtool.text.names import id_of

Weighed = tuple[list[str], float]
"""A request's executors, and its weight."""

_MOST_EXECUTORS = 2500
_HUB_SHARE, _HUB_REACH = 0.3, 0.9
_FRONTIER_SHARE, _SPECIALIST_SHARE = 0.15, 0.9
_MATURE, _YOUNG = 20, 8
_SOUND = 0.8


def _hubs(requests: Sequence[Weighed]) -> Iterator[str]:
    """The executors that are in many requests, and go as readily with nearly every other."""
    counts = Counter(name for names, _ in requests for name in names)
    regular = [name for name, uses in counts.items() if uses >= 3]
    for name in regular:
        if counts[name] < _HUB_SHARE * len(requests):
            continue
        beside = Counter(other for names, _ in requests if name in names for other in names)
        share = counts[name] / len(requests)
        reached = sum(beside[other] >= 0.4 * share * counts[other] for other in regular if other != name)
        if reached >= max(_HUB_REACH * (len(regular) - 1), 4):
            yield name


def _narrowed(requests: Sequence[Weighed], excluded: Container[str]) -> list[Weighed]:
    """The requests without some executors, as far as two are left."""
    narrowed = (([name for name in names if name not in excluded], weight) for names, weight in requests)
    return [(names, weight) for names, weight in narrowed if len(names) > 1]


def structure(graph: Graph, excluded: Container[str], all_time: bool) -> Traces:
    """The traces as if none had been found before. They have no names yet, so the frontier lists their ids."""
    if all_time:
        requests = _narrowed([(names, 1.0) for names in graph.sample], excluded)
    else:
        requests = _narrowed([(names, graph.decay(clock)) for clock, names in graph.recent], excluded)
    strength = defaultdict[str, float](float)
    for names, weight in requests:
        for name in names:
            strength[name] += weight
    hubs = set(_hubs(requests))
    rare = sorted(strength.keys() - hubs, key=lambda name: (-strength[name], name))[_MOST_EXECUTORS:]
    result = Traces(uses=graph.requests)
    if rare:
        result.missing.append(f"{count(len(rare), 'rarely used executor')} did not enter the search.")
    if all_time and graph.sampled > 1:
        result.missing.append(f"Of so many requests, one in {graph.sampled} was looked at.")
    searched = _narrowed(requests, hubs.union(rare))
    if len({name for names, _ in searched for name in names}) < 4:
        return result

    from memtool.mnestome.clusters import grouping

    groups = grouping(searched, [pair for pair, mnest in graph.mnests.items() if mnest.is_cut])
    result = replace(result, modularity=round(groups.modularity, 4), chance=round(groups.chance, 4))
    if not groups.is_significant:
        return result
    sizes, serves = _service(requests, groups.group_of)
    frontier = _frontier(sizes, serves)
    traces = []
    for group, coherence in enumerate(groups.coherence):
        members = sorted(name for name in groups.group_of if groups.group_of[name] == group)
        trace_id = id_of(repr((members, graph.clock)))
        members.sort(key=lambda name: -round(strength[name], 6))
        specialists = [name for name in members if serves[name][group] >= _SPECIALIST_SHARE * serves[name].total()]
        trace = Trace(
            id=trace_id,
            name="",
            executors=members,
            specialists=[name for name in specialists if name not in frontier],
            maturity=_maturity(graph, members, sizes[group], coherence),
            requests=sizes[group],
            coherence=round(coherence, 2),
        )
        traces.append(trace)
    for name, shares in frontier.items():
        served = [traces[group].id for group in sorted(shares, key=lambda group: (-shares[group], group))]
        result.frontier.append(Frontier(name, round(sum(shares.values()) - max(shares.values()), 3), served))
    return replace(result, significant=True, traces=traces)


def _service(requests: Sequence[Weighed], group_of: dict[str, int]) -> tuple[Counter[int], dict[str, Counter[int]]]:
    """How many requests each group has, and in how many of each group's every executor is used."""
    sizes, serves = Counter[int](), defaultdict[str, Counter[int]](Counter)
    for names, _ in requests:
        votes = Counter(group_of[name] for name in names if name in group_of)
        sizes.update(group for group, number in votes.items() if number == max(votes.values()))
        for name in names:
            # Where an executor is used is told by the others in the request.
            others = votes - Counter([group_of.get(name, -1)])
            serves[name].update(group for group, _ in others.most_common(1))
    return sizes, serves


def _frontier(sizes: Counter[int], serves: dict[str, Counter[int]]) -> dict[str, dict[int, float]]:
    """The executors that serve several groups, each with the share of those groups' requests that need it."""
    frontier = {}
    for name, counts in serves.items():
        shares = {}
        for group, uses in counts.items():
            matters = uses >= _FRONTIER_SHARE * counts.total() or uses >= _FRONTIER_SHARE * sizes[group] > 1
            if uses >= 2 and matters:
                shares[group] = min(uses / max(sizes[group], 1), 1)
        if len(shares) > 1:
            frontier[name] = shares
    return frontier


def _maturity(graph: Graph, members: list[str], requests: int, coherence: float) -> str:
    usages = [graph.usage[name] for name in members if name in graph.usage]
    is_sound = sum(usage.failures for usage in usages) <= (1 - _SOUND) * sum(usage.uses for usage in usages)
    if requests >= _MATURE and coherence >= COHERENT and is_sound:
        return "mature"
    return "young" if requests >= _YOUNG else "newborn"
