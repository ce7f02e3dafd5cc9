"""From requests to groups of executors, with the hubs set aside and the frontier found."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from memtool.mnestome.graph import Graph

if TYPE_CHECKING:
    from memtool.mnestome.clusters import Labels

Weighed = tuple[list[str], float]

MOST_EXECUTORS = 2500
_HUB_SHARE, _HUB_REACH = 0.3, 0.9
_FRONTIER_SHARE, _SPECIALIST_SHARE = 0.15, 0.9


@dataclass(frozen=True)
class Group:
    executors: list[str]
    """The most used first."""
    specialists: list[str]
    requests: int
    coherence: float
    """The share of its members' bonds that stays inside."""


@dataclass(frozen=True)
class Structure:
    modularity: float = 0
    chance: float = 0
    significant: bool = False
    groups: list[Group] = field(default_factory=list)
    frontier: dict[str, dict[int, float]] = field(default_factory=dict)
    """For each, the share of each group's requests that need it."""
    left_out: int = 0


def _hubs(requests: Sequence[Weighed]) -> set[str]:
    """Used in many requests, and as readily with nearly every other executor."""
    counts = Counter(name for names, _ in requests for name in names)
    regular = [name for name, uses in counts.items() if uses >= 3]
    found = set()
    for name in (name for name in regular if counts[name] >= _HUB_SHARE * len(requests)):
        beside = Counter(other for names, _ in requests if name in names for other in names)
        share = counts[name] / len(requests)
        reached = sum(beside[other] >= 0.4 * share * counts[other] for other in regular if other != name)
        found |= {name} if reached >= max(_HUB_REACH * (len(regular) - 1), 4) else set()
    return found


def _weighed(graph: Graph, excluded: Container[str], all_time: bool) -> list[Weighed]:
    if all_time:
        weighed = [(names, 1.0) for names in graph.sample]
    else:
        weighed = [(names, graph.decay(clock)) for clock, names in graph.recent]
    narrowed = (([name for name in names if name not in excluded], weight) for names, weight in weighed)
    return [(names, weight) for names, weight in narrowed if len(names) > 1]


def _weaken_cut_bonds(bonds: Any, graph: Graph, number: dict[str, int]) -> None:
    for (one, other), mnest in graph.mnests.items():
        # The person has cut this bond. A trace of it stays, since every node needs an edge.
        if mnest.successes and not mnest.weight and one in number and other in number:
            bonds[[number[one], number[other]], [number[other], number[one]]] *= 1e-6


def structure(graph: Graph, excluded: Container[str], all_time: bool) -> Structure:
    requests = _weighed(graph, excluded, all_time)
    hubs, strength = _hubs(requests), defaultdict[str, float](float)
    for names, weight in requests:
        for name in names:
            strength[name] += weight
    kept = set(sorted(strength.keys() - hubs, key=lambda name: (-strength[name], name))[:MOST_EXECUTORS])
    bare = [(own, weight) for names, weight in requests if len(own := [name for name in names if name in kept]) > 1]
    nodes = sorted({name for names, _ in bare for name in names})
    if len(nodes) < 4:
        return Structure()

    import numpy as np

    from memtool.mnestome import clusters

    number = {name: n for n, name in enumerate(nodes)}
    tools = np.array([number[name] for names, _ in bare for name in names])
    slots = np.repeat(np.arange(len(bare)), [len(names) for names, _ in bare]), tools
    # A request gives each of its executors the same weight, or one with thirty would outvote hundreds with two.
    weights = np.array([weight / (len(names) - 1) for names, weight in bare], np.float64)
    bonds = clusters.bonds(*slots, weights, len(nodes))
    _weaken_cut_bonds(bonds, graph, number)
    labels, modularity = clusters.cluster(bonds)
    significant, chance = clusters.against_chance(modularity, *slots, weights, len(nodes))
    left_out = len(strength) - len(hubs) - len(kept)
    if not significant:
        return Structure(modularity, chance, left_out=left_out)
    inside = (bonds * (labels[:, None] == labels[None, :])).sum(axis=1)
    coherence = (np.bincount(labels, inside) / np.bincount(labels, bonds.sum(axis=1))).tolist()
    groups, frontier = _roles(nodes, labels, coherence, requests, strength)
    return Structure(modularity, chance, True, groups, frontier, left_out)


def _roles(
    nodes: list[str], labels: "Labels", coherence: list[float], requests: Sequence[Weighed], strength: dict[str, float]
) -> tuple[list[Group], dict[str, dict[int, float]]]:
    group_of = dict(zip(nodes, labels.tolist(), strict=True))
    serves, sizes = defaultdict[str, Counter[int]](Counter), Counter[int]()
    for names, _ in requests:
        votes = Counter(group_of[name] for name in names if name in group_of)
        sizes.update(group for group, count in votes.items() if count == max(votes.values()))
        for name in names:
            # Where an executor is used is told by the others in the request.
            others = votes - Counter([group_of.get(name, -1)])
            serves[name].update(group for group, _ in others.most_common(1))
    groups = []
    for group, share in enumerate(coherence):
        own = [name for name in nodes if group_of[name] == group]
        own.sort(key=lambda name: (-round(strength[name], 6), name))
        specialists = [name for name in own if serves[name][group] >= _SPECIALIST_SHARE * serves[name].total()]
        groups.append(Group(own, specialists, sizes[group], share))
    frontier: dict[str, dict[int, float]] = {}
    for name, counts in serves.items():
        served = {
            g: min(n / max(sizes[g], 1), 1)
            for g, n in counts.items()
            if n >= 2 and (n >= _FRONTIER_SHARE * counts.total() or n >= _FRONTIER_SHARE * sizes[g] > 1)
        }
        frontier |= {name: served} if len(served) > 1 else {}
    return groups, frontier
