"""Measuring the ranking on questions with known answers."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from memtool.search.model import Floats
from memtool.search.ranking import rank
from memtool.search.results import Evaluation, Hub, Miss, Scores, Sweep
from memtool.search.search import Effort, Search
from memtool.store.reader import Reader
from memtool.store.settings import Weights

DEPTH = 20
"""An answer ranked below this counts as not found."""
ENOUGH_TO_SWEEP = 30
_FOLDS = 5
_FACTORS = (0.5, 1.0, 2.0)
_SIGNALS = ("semantic", "keyword", "graph", "time")


@dataclass(frozen=True)
class Case:
    question: str
    answers: frozenset[str]


def scores(ranks: Floats) -> Scores:
    """Hit rates and MRR, from each question's first right rank, which may be infinity."""
    return Scores(*(round(float(values.mean()), 3) for values in (ranks <= 1, ranks <= 5, 1 / ranks)))


def evaluate(search: Search, reader: Reader, cases: list[Case], sweep: bool, missing: list[str]) -> Evaluation:
    current = search.catalog.settings.weights
    without = {name: replace(current, **{name: 0.0}) for name in vars(current)}
    candidates = _candidates(current) if sweep else []
    tried = list(dict.fromkeys([current, *without.values(), *candidates]))
    ranks = {weights: np.full(len(cases), np.inf, np.float32) for weights in tried}
    firsts: list[str | None] = [None] * len(cases)
    for n, case in enumerate(cases):
        signals = search.signals(reader, case.question, missing, Effort())
        if signals is None:
            continue
        for weights in tried:
            paths = [search.table.entries[ranked.file].path for ranked in rank(signals, weights, DEPTH)]
            ranks[weights][n] = next((at for at, path in enumerate(paths, 1) if path in case.answers), np.inf)
            if weights == current and paths:
                firsts[n] = paths[0]
        if search.progress:
            search.progress("Asking", n + 1, len(cases))
    return Evaluation(
        questions=len(cases),
        **vars(scores(ranks[current])),
        without={name: scores(ranks[weights]) for name, weights in without.items()},
        misses=[
            Miss(case.question, int(at) if at < np.inf else None, first)
            for case, at, first in zip(cases, ranks[current], firsts, strict=True)
            if at > 1
        ],
        hubs=_hubs(cases, firsts),
        sweep=_sweep({weights: ranks[weights] for weights in candidates}) if sweep else None,
        missing=list(dict.fromkeys(missing)),
    )


def _hubs(cases: list[Case], firsts: Iterable[str | None]) -> list[Hub]:
    """Memories that wrongly come first for three or more questions, a tenth of all, with different answers."""
    wrong = defaultdict(list)
    for case, first in zip(cases, firsts, strict=True):
        if first and first not in case.answers:
            wrong[first].append(case)
    least = max(3, len(cases) / 10)
    hubs = [
        Hub(path, [case.question for case in won])
        for path, won in wrong.items()
        if len(won) >= least and len({case.answers for case in won}) >= 3
    ]
    return sorted(hubs, key=lambda hub: -len(hub.questions))


def _candidates(current: Weights) -> list[Weights]:
    """The current weighting first, then the others by how far they stray, so that a tie changes least."""
    grid = sorted(itertools.product(_FACTORS, repeat=len(_SIGNALS)), key=lambda row: sum(f != 1 for f in row))
    changes = ({name: getattr(current, name) * f for name, f in zip(_SIGNALS, row, strict=True)} for row in grid)
    return list(dict.fromkeys([current, Weights(), *(replace(current, **change) for change in changes)]))


def _sweep(ranks: dict[Weights, Floats]) -> Sweep:
    """The search for a better weighting. Each question is scored by the one that the other folds chose."""
    tried = list(ranks)
    reciprocal = 1 / np.array(list(ranks.values()))
    total = reciprocal.shape[1]
    folds = np.random.default_rng(0).permutation(total) % _FOLDS
    held_out = np.zeros(total)
    for fold in range(_FOLDS):
        held_out[folds == fold] = reciprocal[reciprocal[:, folds != fold].sum(axis=1).argmax(), folds == fold]
    gains = held_out - reciprocal[0]
    best = None
    if total < ENOUGH_TO_SWEEP:
        verdict = f"Too few questions to tell weightings apart: {total}, where {ENOUGH_TO_SWEEP} are needed."
    elif gains.mean() <= 2 * gains.std(ddof=1) / total**0.5:
        verdict = "No other weighting does better by more than chance; keep the present one."
    else:
        best = vars(tried[int(reciprocal.sum(axis=1).argmax())])
        verdict = f"Another weighting raises MRR by {gains.mean():.3f} on questions that it was not chosen on."
    return Sweep(len(tried), round(float(held_out.mean()), 3), best, verdict)
