"""Proto-mnests, grouped by meaning. One want is noise; a repeated, coherent group is a hole."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from memtool.mnestome.likeness import vectors_of
from memtool.text.secrets import redact

if TYPE_CHECKING:
    from memtool.search.vectors import Vectors

WEIGHTS = {"declared": 1.0, "shape": 0.8, "changed": 0.1}
"""By reason: the agent said that it is missing; no executor has that shape; the person changed their mind."""
_HOLE = 2.4
_ALIKE = 0.55
_NEWEST = 2000


@dataclass(frozen=True, kw_only=True)
class Wants:
    purpose: str
    """The want that is most like the others."""
    is_hole: bool
    count: int
    weight: float
    coherence: float
    after: list[str]
    """The executors at the tied end, the most frequent first."""
    types: list[str]
    contexts: list[str]
    ids: list[str]
    is_program: bool
    """A command that was not found. It needs installing, and no script."""


def _commonest(wants: Sequence[dict[str, Any]], key: str) -> list[str]:
    return [value for value, _ in Counter(each[key] for each in wants if each.get(key)).most_common(3)]


def grouped(wants: Sequence[dict[str, Any]], vectors: "Vectors | None") -> list[Wants]:
    """Average linkage, so that a chain of near misses makes no group. The heaviest first."""
    import numpy as np

    wants = wants[-_NEWEST:]
    texts = list(dict.fromkeys(each["want"] for each in wants))
    if not texts:
        return []
    points = vectors_of(texts, vectors)
    alike = (points @ points.T).astype(np.float64)
    # To a model all command names look alike.
    is_name = np.array([text.isalnum() or " " not in text.replace("_", " ") for text in texts])
    alike[is_name, :] = alike[:, is_name] = 0
    np.fill_diagonal(alike, 1)
    labels = np.zeros(1, int)
    if len(texts) > 1:
        from scipy.cluster.hierarchy import fcluster, linkage

        distances = np.clip(1 - alike[np.triu_indices(len(texts), 1)], 0, 2)
        labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    label_of, found = dict(zip(texts, labels.tolist(), strict=True)), []
    for label in sorted(set(label_of.values())):
        own, at = [each for each in wants if label_of[each["want"]] == label], np.flatnonzero(labels == label)
        inside, weight = alike[np.ix_(at, at)], round(sum(WEIGHTS.get(each.get("reason", ""), 0) for each in own), 2)
        found.append(
            Wants(
                purpose=texts[at[inside.mean(axis=0).round(6).argmax()]],
                is_hole=weight >= _HOLE,
                count=len(own),
                weight=weight,
                coherence=round(float(inside.mean()), 2),
                after=_commonest(own, "after"),
                types=_commonest(own, "type"),
                contexts=list(map(redact, _commonest(own, "context"))),
                ids=[each["id"] for each in own if "id" in each],
                is_program=all("from" in each for each in own),
            )
        )
    return sorted(found, key=lambda each: (-each.weight, each.purpose))
