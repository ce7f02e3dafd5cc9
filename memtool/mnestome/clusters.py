"""Finding dense groups in a weighted graph, and telling them from chance. The only module that loads scikit-learn."""

import warnings
from typing import TypeAlias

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
            if gain[new := int(gain.argmax())] - gain[old] > _GAIN * total / 2:
                labels[node] = new
                links[:, old] -= weights[node]
                links[:, new] += weights[node]
                sizes[old] -= degrees[node]
                sizes[new] += degrees[node]


def _refined(weights: Matrix, labels: Labels) -> Labels:
    """Nodes move, then whole groups, until neither does."""
    while True:
        labels = _moved(weights, labels)
        merged = _moved(_between(weights, labels), np.arange(labels.max() + 1))
        if merged.max() == labels.max():
            return labels
        labels = merged[labels]


def cluster(weights: Matrix) -> tuple[Labels, float]:
    """Spectral clustering for several numbers of groups; modularity chooses. Every node must have an edge."""
    size = len(weights)
    most = min(_MOST_GROUPS, size // 2, 4 + int(2 * size**0.5)) if size > 4 else 0
    counts = range(2, most + 1) if size <= _SMALL else np.unique(np.geomspace(2, most, 10).astype(int)).tolist()
    starts = [np.arange(size)] if size <= 4 else []
    # One thread, so that every machine adds in the same order.
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore")
        # A faint bond between all keeps the graph connected, without which the embedding is arbitrary.
        joined = weights + weights.sum() / size**2 * 0.01
        points = np.zeros((size, 0))
        if most:
            points = spectral_embedding(joined, n_components=most, drop_first=False, random_state=0)
        for count in counts:
            unit = points[:, :count] / np.maximum(np.linalg.norm(points[:, :count], axis=1, keepdims=True), 1e-12)
            starts.append(_compact(k_means(unit.round(8), count, n_init=1, random_state=0, max_iter=30)[1]))
        if size > _SMALL:
            starts = sorted(starts, key=lambda labels: -modularity(weights, labels))[:2]
        found = [_connected(weights, _refined(weights, labels)) for labels in starts]
    best = max(found, key=lambda labels: round(modularity(weights, labels), 9))
    return best, modularity(weights, best)


def _connected(weights: Matrix, labels: Labels) -> Labels:
    """A group that falls into pieces is better off as those."""
    inside = sparse.csr_array((weights > 0) & (labels[:, None] == labels[None, :]))
    return np.asarray(sparse.csgraph.connected_components(inside, directed=False)[1], np.int64)


def bonds(requests: Labels, tools: Labels, weights: Matrix, size: int) -> Matrix:
    """Each slot of `requests` and `tools` is one tool in one request, and `weights` has one for each request."""
    uses = sparse.csr_array((np.sqrt(weights)[requests], (requests, tools)), shape=(len(weights), size))
    found: Matrix = (uses.T @ uses).toarray()
    np.fill_diagonal(found, 0)
    return found


def shuffled(requests: Labels, tools: Labels, size: int, chance: np.random.Generator) -> Labels:
    """Tools change places among the requests. Sizes and frequencies stay, and no request gets a tool twice."""
    tools = tools.copy()
    for _ in range(_SWAP_ROUNDS):
        one, other = chance.permutation(len(tools))[: len(tools) // 2 * 2].reshape(2, -1)
        new = np.r_[requests[one] * size + tools[other], requests[other] * size + tools[one]]
        keys, at = np.unique(np.r_[new, requests * size + tools], return_inverse=True)
        is_free = (np.bincount(at, minlength=len(keys))[at[: len(new)]] == 1).reshape(2, -1).all(axis=0)
        one, other = one[is_free], other[is_free]
        tools[one], tools[other] = tools[other], tools[one]
    return tools


def against_chance(found: float, requests: Labels, tools: Labels, weights: Matrix, size: int) -> tuple[bool, float]:
    """Whether a modularity is clearly above that of shuffled uses, and their mean.

    Rewiring edges would not do as chance: each request is a clique, and that alone looks like structure.
    """
    chance, seen = np.random.default_rng(0), list[float]()
    while len(seen) < _SHUFFLES:
        tools = shuffled(requests, tools, size, chance)
        seen.append(cluster(bonds(requests, tools, weights, size))[1])
        lead, spread = found - float(np.mean(seen)), max(float(np.std(seen, ddof=len(seen) > 1)), 0.002)
        if found <= max(seen) + _GAIN or found < _LEAST_MODULARITY:
            return False, float(np.mean(seen))
        if len(seen) >= 4 and lead > 10 * spread and lead > 0.1:
            break
    return lead > 2.5 * spread, float(np.mean(seen))
