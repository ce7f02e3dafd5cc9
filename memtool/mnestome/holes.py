"""Proto-mnests, grouped by meaning. One want is noise; a repeated, coherent group is a hole."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from memtool.mnestome.graph import Graph
from memtool.mnestome.likeness import vectors_of, word_vectors
from memtool.mnestome.uses import SCRIPT
from memtool.search.index import Index
from memtool.text.secrets import redact

if TYPE_CHECKING:
    from memtool.search.model import Floats
    from memtool.search.text_vectors import TextVectors

_WEIGHTS = {"declared": 1.0, "shape": 0.8, SCRIPT: 0.8, "changed": 0.1}
"""By reason: said to be missing; no executor has that shape; a throwaway script; the person changed their mind."""
_HOLE = 2.4
_ALIKE = 0.55


@dataclass(frozen=True, kw_only=True)
class Wants:
    purpose: str
    """The want that is most like the others."""
    wordings: list[str]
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
    scripts: list[str]
    """For a throwaway script: the prompts for which it was written, each as `LOG#TURN`."""


def _commonest(wants: Sequence[dict[str, Any]], key: str) -> list[str]:
    return [value for value, _ in Counter(want[key] for want in wants if want.get(key)).most_common(3)]


def _weight(wants: Sequence[dict[str, Any]]) -> float:
    """What some wants weigh together. A script that is reworked for one prompt is wanted once."""
    distinct = {want.get("from") if want.get("reason") == SCRIPT else n: want for n, want in enumerate(wants)}
    return round(sum(_WEIGHTS.get(want.get("reason", ""), 0) for want in distinct.values()), 2)


def _likeness(texts: list[str], are_scripts: list[bool], vectors: "TextVectors | None") -> "Floats":
    """How alike each two wants are. To a model all command names look alike, and so do all scripts."""
    import numpy as np

    from memtool.search.model import unit

    is_script = np.array(are_scripts)
    is_name = np.array([" " not in text.replace("_", " ") for text in texts])
    points = vectors_of(["" if is_script[n] else text for n, text in enumerate(texts)], vectors)
    points[is_script | is_name] = 0
    names = unit(word_vectors([text if is_script[n] else "" for n, text in enumerate(texts)]))
    # Squared, since any two scripts share some names, such as `print`.
    alike: Floats = points @ points.T + (names @ names.T) ** 2
    np.fill_diagonal(alike, 1)
    return alike


def _group(wants: list[dict[str, Any]], wordings: list[str], alike: Any) -> Wants:
    """One group, from its wants and how alike each two of their wordings are."""
    weight = _weight(wants)
    return Wants(
        purpose=wordings[alike.mean(axis=0).round(6).argmax()],
        wordings=wordings,
        is_hole=weight >= _HOLE,
        count=len(wants),
        weight=weight,
        coherence=round(float(alike.mean()), 2),
        after=_commonest(wants, "after"),
        types=_commonest(wants, "type"),
        contexts=list(map(redact, _commonest(wants, "context"))),
        ids=[want["id"] for want in wants if "id" in want],
        is_program=all("from" in want and want.get("reason") == "shape" and " " not in want["want"] for want in wants),
        scripts=list(dict.fromkeys(want.get("from", "") for want in wants if want.get("reason") == SCRIPT)),
    )


def grouped(index: Index, graph: Graph, missing: list[str], *, download: bool) -> list[Wants]:
    """The open wants in groups, the heaviest first. Average linkage, so that a chain of near misses makes none."""
    if not graph.wants:
        return []

    import numpy as np

    texts = list(graph.wants)
    are_scripts = [graph.wants[text][0].get("reason") == SCRIPT for text in texts]
    alike = _likeness(texts, are_scripts, index.text_vectors(missing, download=download)).astype(np.float64)
    labels = np.zeros(1, int)
    if len(texts) > 1:
        from scipy.cluster.hierarchy import fcluster, linkage

        distances = np.clip(1 - alike[np.triu_indices(len(texts), 1)], 0, 2)
        labels = fcluster(linkage(distances, "average"), 1 - _ALIKE, "distance")
    groups = []
    for label in np.unique(labels):
        members = np.flatnonzero(labels == label)
        wordings = [texts[n] for n in members]
        wants = [want for text in wordings for want in graph.wants[text]]
        groups.append(_group(wants, wordings, alike[np.ix_(members, members)]))
    return sorted(groups, key=lambda group: (-group.weight, group.purpose))
