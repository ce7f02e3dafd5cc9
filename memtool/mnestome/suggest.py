"""`suggest`: first the request's trace, then its executors, each with the reason."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING

from memtool.errors import MemtoolError, count, require_positive
from memtool.mnestome import scripts
from memtool.mnestome.graph import Request
from memtool.mnestome.likeness import spoken, vectors_of, word_vectors
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.mnestome.trace_names import name_for
from memtool.mnestome.traces import Traces
from memtool.search.index import Index
from memtool.store.reader import Reader
from memtool.text.encoding import readable

if TYPE_CHECKING:
    from memtool.search.model import Floats
    from memtool.search.vectors import Vectors

_REMEMBERED = 3000
_NEAREST = 30
_SHARPNESS = 14
_BY_WORDS = 0.35
"""The part of two requests' likeness that comes from their rare words."""
_LIKE = 0.2
_NAME, _NAMED_FROM = 0.8, 0.25
_TRACE = 0.15
"""What a place in the request's trace adds; executors of other traces lose up to half."""


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    name: str
    score: float
    why: str
    frontier: bool
    steps: list[str]
    """For a recipe or a composed script."""
    takes: dict[str, str] | None
    """Set for a script that `run` can run."""


@dataclass(frozen=True)
class Suggested:
    trace: str | None
    executors: list[Suggestion]
    missing: list[str] = field(default_factory=list)


def _successions(requests: list[Request]) -> dict[str, Counter[str]]:
    found = defaultdict[str, Counter[str]](Counter)
    for each in requests:
        for before, name in pairwise(each.tools):
            found[before][name] += name != before and name in each.good
    return found


class _Past:
    """One reader's recent requests, ready to be compared."""

    def __init__(self, mnestome: Mnestome, reader: Reader, hidden: frozenset[str], vectors: "Vectors | None") -> None:
        import numpy as np

        from memtool.search.model import unit

        requests = mnestome.graph.requests
        seen = [each for each in requests if each.good and each.is_for(reader) and each.log not in hidden]
        self.requests = [each for each in seen if each.context][-_REMEMBERED:]
        self.uses = Counter(name for each in seen for name in each.good)
        self.next = _successions(seen[-10 * _REMEMBERED :])
        born = [name for name, each in mnestome.executors.items() if each.is_born and each.fused_after is None]
        common = [name for name, _ in self.uses.most_common(1000)]
        self.names = [name for name in dict.fromkeys([*common, *born]) if name not in mnestome.archived]
        labels = [mnestome.executors[n].purpose if n in born else spoken(n) for n in self.names]
        texts = [each.context for each in self.requests]
        self.words = word_vectors(texts)
        self.rarity = np.log((len(texts) + 1) / (self.words.sum(axis=0) + 0.5)).astype(np.float32)
        self.words = unit(self.words * self.rarity)
        self.meanings, self.labels = vectors_of(texts, vectors) if vectors else None, vectors_of(labels, vectors)


def _hidden_logs(index: Index, mnestome: Mnestome, reader: Reader) -> frozenset[str]:
    """A use shares the restrictions of the log that it came from. One whose log is gone is left out too."""
    if not reader.agent or not mnestome.logs_used:
        return frozenset()
    catalog = index.catalog()
    return frozenset(
        p for p in mnestome.logs_used if p not in catalog.entries or not catalog.sees(reader, catalog.entries[p])
    )


def _as_seen(traces: Traces, known: Counter[str]) -> Traces:
    """A trace is named after its executors, which may be of another project."""
    names = {}
    for trace in traces.traces:
        own = [name for name in trace.executors if name in known]
        names[trace.name] = trace.name if own == trace.executors else name_for(own, known) if own else ""
    return Traces(
        traces=[replace(trace, name=names[trace.name]) for trace in traces.traces if names[trace.name]],
        frontier=[replace(each, traces=[names.get(name, "") for name in each.traces]) for each in traces.frontier],
    )


def _evidence(
    past: _Past, request: str, vectors: "Vectors | None"
) -> tuple[dict[str, float], Counter[str], dict[str, float]]:
    """Each executor's share of the nearest requests, how many of those used it, and how well its name fits."""
    import numpy as np

    from memtool.search.model import unit

    meaning: Floats = vectors.model.meaning(request) if vectors else vectors_of([request], None)[0]
    alike = past.words @ unit(word_vectors([request])[0] * past.rarity)
    if past.meanings is not None and len(alike):
        alike = _BY_WORDS * alike + (1 - _BY_WORDS) * (past.meanings @ meaning)
    nearest = [n for n in np.argsort(-alike, kind="stable")[:_NEAREST].tolist() if alike[n] >= _LIKE]
    weights = np.exp(_SHARPNESS * alike[nearest])
    shares, counts = defaultdict[str, float](float), Counter[str]()
    for n, weight in zip(nearest, (weights / (weights.sum() or 1)).tolist(), strict=True):
        counts.update(past.requests[n].good)
        for name in past.requests[n].good:
            shares[name] += weight
    fits = zip(past.names, (past.labels @ meaning).tolist(), strict=True)
    named = {name: fit - _NAMED_FROM for name, fit in fits if fit > _NAMED_FROM + (0 if name in past.uses else 0.1)}
    return shares, counts, named


def _vote(name: str, shares: Mapping[str, float], fits: Mapping[str, float], after: str | None) -> float:
    return shares.get(name, 0) + 0.1 * fits.get(name, 0) + (0.5 if name == after else 0)


def _lean_to_a_trace(
    scores: dict[str, float], traces: Traces, votes: Mapping[str, float], uses: Counter[str]
) -> tuple[str | None, set[str]]:
    """Raises the scores of the trace with the most votes and lowers the others'. Returns it, with its executors."""
    if not any(votes.values()):
        return None, set()
    chosen = max(traces.traces, key=lambda trace: votes[trace.name])
    inside = {*chosen.executors, *(each.name for each in traces.frontier if chosen.name in each.traces)}
    for name in inside & uses.keys():
        scores[name] = scores.get(name, 0) + _TRACE * (uses[name] / max(uses[each] for each in inside)) ** 0.5
    for trace in traces.traces:
        for name in (set(trace.executors) - inside) & scores.keys():
            scores[name] *= 0.5 + 0.5 * (votes[trace.name] / max(votes.values())) ** 0.5
    return chosen.name, inside


def _reasons(
    name: str, mnestome: Mnestome, after: str, following: Counter[str], counts: Counter[str], fits: Mapping[str, float]
) -> list[str]:
    reasons = [f"followed {after} {count(following[name], 'time')}"] if name in following else []
    if name in counts:
        reasons.append(f"used in {count(counts[name], 'similar request')}")
    elif name in fits:
        reasons.append(f"its {'purpose' if name in mnestome.executors else 'name'} fits")
    return reasons


def rank(
    mnestome: Mnestome, past: _Past, traces: Traces, request: str, after: str | None, vectors: "Vectors | None"
) -> tuple[str | None, dict[str, tuple[float, str]]]:
    shares, counts, fits = _evidence(past, request, vectors) if request.strip() else ({}, Counter(), {})
    following = +past.next.get(after or "", Counter())
    scores = {
        name: shares.get(name, 0) ** 0.5 + _NAME * fits.get(name, 0) * (1 if name in past.uses or not shares else 0.5)
        for name in {*shares, *fits}
    }
    frontier = {each.name: each.traces for each in traces.frontier}
    votes = {
        trace.name: sum(_vote(name, shares, fits, after) for name in trace.executors if name not in frontier)
        for trace in traces.traces
    }
    chosen, inside = _lean_to_a_trace(scores, traces, votes, past.uses)
    for name, times in following.items():
        scores[name] = scores.get(name, 0) + times / following.total() * (1 + 2 * shares.get(name, 0))

    def why(name: str) -> str:
        reasons = _reasons(name, mnestome, f"{after}", following, counts, fits)
        if name in inside:
            reasons.append(f"{'a frontier executor of' if name in frontier else 'in'} the trace {chosen}")
        return "; ".join(reasons)

    offered = (name for name in scores if name != after and name not in mnestome.archived)
    return chosen, {name: (scores[name], why(name)) for name in offered}


def _best(
    mnestome: Mnestome, traces: Traces, scored: dict[str, tuple[float, str]], after: str | None, limit: int
) -> list[Suggestion]:
    for each in mnestome.executors.values():
        if each.fused_after is not None and after not in each.steps and all(step in scored for step in each.steps):
            best = max(scored[step][0] for step in each.steps)
            scored[each.name] = best + 0.001, f"does {', then '.join(each.steps)} in one"
    frontier, chosen = {each.name for each in traces.frontier}, []
    for name in sorted(scored, key=lambda name: (-round(scored[name][0], 6), name))[:limit]:
        own = mnestome.executors.get(name)
        takes = dict(own.takes) if own and scripts.scripts_of(mnestome.executors, own) else None
        (score, why), steps = scored[name], list(own.steps) if own else []
        chosen.append(
            Suggestion(name=name, score=round(score, 3), why=why, frontier=name in frontier, steps=steps, takes=takes)
        )
    return chosen


def _without_a_script(mnestome: Mnestome, request: str, vectors: "Vectors | None") -> Iterator[str]:
    wanted = [each for each in mnestome.executors.values() if not each.is_born and each.purpose]
    texts = vectors_of([request, *(each.purpose for each in wanted)], vectors if wanted else None)
    for each in (each for n, each in enumerate(wanted, 1) if texts[0] @ texts[n] > _NAMED_FROM + 0.1):
        shape = f"It takes {json.dumps(each.takes)} and gives {json.dumps(each.gives)}."
        yield f"{each.name} is specified and still needs a script: {each.purpose.rstrip('.')}. {shape}"


def suggest(
    index: Index,
    reader: Reader,
    request: str,
    after: str | None,
    limit: int,
    *,
    quickly: bool = False,
    with_traces: bool = True,
) -> Suggested:
    """`quickly` is for a hook: nothing is downloaded or clustered."""
    require_positive(limit)
    if not request.strip() and not after:
        raise MemtoolError("usage", "The request is empty.", "Say what is to be done, or which tool came last.")
    mnestome, missing = mnestome_of(index.store), list[str]()
    vectors = index.search(logs=False).meanings(missing, download=not quickly) if request.strip() else None
    hidden = _hidden_logs(index, mnestome, reader)
    key = reader, hidden, vectors is not None
    past = mnestome.memo[key] = mnestome.memo.get(key) or _Past(mnestome, reader, hidden, vectors)
    assert isinstance(past, _Past)
    traces = Traces() if not with_traces else mnestome.stored if quickly else mnestome.recent_traces()
    traces = _as_seen(traces, past.uses) if reader.agent else traces
    trace, scored = rank(mnestome, past, traces, readable(request[:2000]), after, vectors)
    chosen = _best(mnestome, traces, scored, after, limit)
    missing += _without_a_script(mnestome, request, vectors)
    if after and after not in past.uses:
        missing.append(f"No use of {after!r} is known. Names count as typed, capitals included.")
    elif not chosen:
        missing.append("Nothing like this has been done before.")
    missing += [] if reader.agent else mnestome.missing
    return Suggested(trace, chosen, missing)
