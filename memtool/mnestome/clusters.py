"""Finding dense groups in a weighted graph, and telling them from chance. The only module that loads scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import k_means
from sklearn.manifold import spectral_embedding
from threadpoolctl import threadpool_limits

Matrix: TypeAlias = NDArray[np.float64]
Labels: TypeAlias = NDArray[np.int64]

_MOST_GROUPS = 48
_SMALL = 300
"""Up to this many nodes, every number of groups is tried and refined."""
_GAIN = 1e-10
_SHUFFLES = 24
_SWAP_ROUNDS = 16
_LEAST_MODULARITY = 0.05


class Grouping(NamedTuple):
    group_of: dict[str, int]
    coherence: list[float]
    """For each group, the share of its members' bonds that stays inside."""
    modularity: float
    is_significant: bool
    chance: float


def grouping(requests: Sequence[tuple[list[str], float]], cut: Sequence[tuple[str, str]]) -> Grouping:
    """The groups among the executors of these weighted requests, where the person has `cut` some bonds."""
    nodes = sorted({name for names, _ in requests for name in names})
    number = {name: n for n, name in enumerate(nodes)}
    tools = np.array([number[name] for names, _ in requests for name in names])
    slots = np.repeat(np.arange(len(requests)), [len(names) for names, _ in requests]), tools
    # A request gives each of its executors the same weight, or one with thirty would outvote hundreds with two.
    weights = np.array([weight / (len(names) - 1) for names, weight in requests], np.float64)
    bonds = _bonds(*slots, weights, len(nodes))
    for one, other in cut:
        if one in number and other in number:
            # A little of it stays, since every node needs an edge.
            bonds[[number[one], number[other]], [number[other], number[one]]] *= 1e-6
    labels, score = cluster(bonds)
    inside = (bonds * (labels[:, None] == labels[None, :])).sum(axis=1)
    coherence = (np.bincount(labels, inside) / np.bincount(labels, bonds.sum(axis=1))).tolist()
    group_of = dict(zip(nodes, labels.tolist(), strict=True))
    return Grouping(group_of, coherence, score, *_against_chance(score, *slots, weights, len(nodes)))


def modularity(weights: Matrix, labels: Labels) -> float:
    between = _between(weights, labels) / weights.sum()
    return float(np.trace(between) - (between.sum(axis=0) ** 2).sum())


def _links(weights: Matrix, labels: Labels, groups: int) -> Matrix:
    """Each node's weight to each group."""
    members = sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), shape=(groups, len(labels)))
    return np.asarray(members @ weights).T.copy()


def _between(weights: Matrix, labels: Labels) -> Matrix:
    groups = int(labels.max()) + 1
    return _links(_links(weights, labels, groups), labels, groups)


def _compact(labels: Labels) -> Labels:
    return np.unique(labels, return_inverse=True)[1].astype(np.int64)


def _moved(weights: Matrix, labels: Labels) -> Labels:
    """Move single nodes, also into a group of their own, for as long as that raises modularity."""
    labels, degrees, total = labels.copy(), weights.sum(axis=1), weights.sum()
    groups = int(labels.max()) + 3
    links, sizes, loops = _links(weights, labels, groups), np.bincount(labels, degrees, groups), weights.diagonal()
    while True:
        gains = links - np.outer(degrees, sizes) / total
        stay = gains[np.arange(len(labels)), labels] - loops + degrees**2 / total
        gains[np.arange(len(labels)), labels] = stay
        restless = np.flatnonzero(gains.max(axis=1) - stay > _GAIN * total)
        if not len(restless):
            return _compact(labels)
        for node in restless.tolist():
            old = labels[node]
            gain = links[node] - degrees[node] * sizes / total
            gain[old] += degrees[node] ** 2 / total - loops[node]
            new = int(gain.argmax())
            if gain[new] - gain[old] > _GAIN * total / 2:
                labels[node] = new
                links[:, old] -= weights[node]
                links[:, new] += weights[node]
                sizes[old] -= degrees[node]
                sizes[new] += degrees[node]


def _refined(weights: Matrix, labels: Labels) -> Labels:
    """Move nodes, then whole groups, until neither moves."""
    while True:
        labels = _moved(weights, labels)
        merged = _moved(_between(weights, labels), np.arange(labels.max() + 1))
        if merged.max() == labels.max():
            return labels
        labels = merged[labels]


def _spectral_starts(weights: Matrix) -> list[Labels]:
    """Spectral clusterings for several numbers of groups. Of a large graph, only the best two."""
    size = len(weights)
    most = min(_MOST_GROUPS, size // 2, 4 + int(2 * size**0.5))
    counts = range(2, most + 1) if size <= _SMALL else np.unique(np.geomspace(2, most, 10).astype(int)).tolist()
    # A faint bond between all keeps the graph connected, without which the embedding is arbitrary.
    joined = weights + weights.sum() / size**2 * 0.01
    points = spectral_embedding(joined, n_components=most, drop_first=False, random_state=0)
    starts = []
    for count in counts:
        unit = points[:, :count] / np.maximum(np.linalg.norm(points[:, :count], axis=1, keepdims=True), 1e-12)
        starts.append(_compact(k_means(unit.round(8), count, n_init=1, random_state=0, max_iter=30)[1]))
    return starts if size <= _SMALL else sorted(starts, key=lambda labels: -modularity(weights, labels))[:2]


def cluster(weights: Matrix) -> tuple[Labels, float]:
    """Each node's group, and the modularity of those groups. Every node must have an edge."""
    # One thread, so that every machine adds in the same order.
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        starts = _spectral_starts(weights) if len(weights) > 4 else [np.arange(len(weights))]
        candidates = [_connected(weights, _refined(weights, labels)) for labels in starts]
    best = max(candidates, key=lambda labels: round(modularity(weights, labels), 9))
    return best, modularity(weights, best)


def _connected(weights: Matrix, labels: Labels) -> Labels:
    """The groups, with each that falls into pieces divided into those."""
    inside = sparse.csr_array((weights > 0) & (labels[:, None] == labels[None, :]))
    return np.asarray(sparse.csgraph.connected_components(inside, directed=False)[1], np.int64)


def _bonds(requests: Labels, tools: Labels, weights: Matrix, size: int) -> Matrix:
    """The weight between each two tools. A slot of `requests` and `tools` is one tool in one request."""
    uses = sparse.csr_array((np.sqrt(weights)[requests], (requests, tools)), shape=(len(weights), size))
    bonds: Matrix = (uses.T @ uses).toarray()
    np.fill_diagonal(bonds, 0)
    return bonds


def shuffled(requests: Labels, tools: Labels, size: int, chance: np.random.Generator) -> Labels:
    """The tools, swapped among the requests. Sizes and frequencies stay, and no request gets a tool twice."""
    tools = tools.copy()
    for _ in range(_SWAP_ROUNDS):
        one, other = chance.permutation(len(tools))[: len(tools) // 2 * 2].reshape(2, -1)
        new = np.r_[requests[one] * size + tools[other], requests[other] * size + tools[one]]
        keys, at = np.unique(np.r_[new, requests * size + tools], return_inverse=True)
        is_free = (np.bincount(at, minlength=len(keys))[at[: len(new)]] == 1).reshape(2, -1).all(axis=0)
        one, other = one[is_free], other[is_free]
        tools[one], tools[other] = tools[other], tools[one]
    return tools


def _against_chance(score: float, requests: Labels, tools: Labels, weights: Matrix, size: int) -> tuple[bool, float]:
    """Whether a modularity is clearly above that of shuffled uses, and their mean.

    Rewiring edges would not do as chance: each request is a clique, and that alone looks like structure.
    """
    generator, by_chance = np.random.default_rng(0), list[float]()
    while len(by_chance) < _SHUFFLES:
        tools = shuffled(requests, tools, size, generator)
        by_chance.append(cluster(_bonds(requests, tools, weights, size))[1])
        lead, spread = score - float(np.mean(by_chance)), max(float(np.std(by_chance, ddof=len(by_chance) > 1)), 0.002)
        if score <= max(by_chance) + _GAIN or score < _LEAST_MODULARITY:
            return False, float(np.mean(by_chance))
        if len(by_chance) >= 4 and lead > 10 * spread and lead > 0.1:
            break
    return lead > 2.5 * spread, float(np.mean(by_chance))
