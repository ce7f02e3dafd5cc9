"""`suggest`: the commands and tools that served such a request, each with the reason in plain words."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memtool.errors import MemtoolError, require_positive
from memtool.mnestome import scripts
from memtool.mnestome.command_lines import Line, Run, chained
from memtool.mnestome.families import is_everyday, is_far_reaching
from memtool.mnestome.likeness import NAMED_FROM, Comparison, vectors_of
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.mnestome.past import Lines, requests_for, requests_in, still_readable
from memtool.mnestome.ranking import Ranking
from memtool.mnestome.table import Table, current_table
from memtool.search.index import Index
from memtool.search.text_vectors import TextVectors
from memtool.store.reader import Reader
from memtool.text.encoding import readable

_REMEMBERED = 3000


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    name: str
    score: float
    why: str
    command: str | None = None
    """The line to run, for a shell command. `<value>` stands for what differs from time to time."""
    passed: str | None = None
    """The last day on which it is known to have succeeded."""
    frontier: bool = False
    steps: list[str] = field(default_factory=list)
    """For a recipe or a composed script."""
    takes: dict[str, str] | None = None
    """Set for a script that `run` can run."""


@dataclass(frozen=True)
class Suggested:
    trace: str | None
    executors: list[Suggestion]
    missing: list[str] = field(default_factory=list)


def _chosen(mnestome: Mnestome, ranking: Ranking, lines: Lines, limit: int) -> dict[str, Line | None]:
    """The best tools that work, each with its line. A script that has never been run has none."""
    chosen, favoured = dict[str, Line | None](), ranking.nearness.favoured()
    for name in (name for name in ranking.best_first() if name not in mnestome.archived):
        if len(chosen) == limit:
            break
        if name not in ranking.projects:
            chosen[name] = None
        elif line := lines.of(name, ranking.projects[name], favoured):
            is_called_for = name in ranking.main and (
                name in ranking.nearness.similar or name in ranking.nearness.named
            )
            if is_called_for or ranking.followed[name] or not (line.text and is_far_reaching(name, line.text)):
                chosen[name] = line
    return chosen


def _suggestions(mnestome: Mnestome, ranking: Ranking, chosen: dict[str, Line | None]) -> Iterator[Suggestion]:
    """A recipe stands in the place of its steps, where all of them are chosen."""
    projects = {request.project for request in ranking.past.requests} - {""}
    fused = (own for own in mnestome.executors.values() if own.fused_after is not None)
    recipes = {step: own for own in fused if chosen.keys() >= set(own.steps) for step in own.steps}
    for name in dict.fromkeys(recipes[name].name if name in recipes else name for name in chosen):
        own = mnestome.executors.get(name)
        steps = own.steps if own and name not in chosen else (name,)
        best, lines = max(steps, key=ranking.scores.__getitem__), [line for step in steps if (line := chosen[step])]
        reasons = [f"does {', then '.join(steps)} in one"] if len(steps) > 1 else []
        reasons.append(ranking.why(best))
        if ranking.projects.get(best) and len(projects) > 1:
            reasons.append(f"in {ranking.projects[best]}")
        line = chained(lines) if len(lines) == len(steps) else None
        if line:
            reasons += [line.when, f"also run as `{line.other}`"] if line.other else [line.when]
        yield Suggestion(
            name=name,
            score=round(ranking.scores[best], 3),
            why="; ".join(reasons),
            command=(line.text or None) if line else None,
            passed=line.passed if line else None,
            steps=list(own.steps) if own else [],
            takes=dict(own.takes) if own and scripts.scripts_of(mnestome.executors, own) else None,
        )


def _without_a_script(mnestome: Mnestome, request: str, vectors: TextVectors | None) -> Iterator[str]:
    wanted = [own for own in mnestome.executors.values() if not own.is_born and own.purpose]
    texts = vectors_of([request, *(own.purpose for own in wanted)], vectors if wanted else None)
    for own in (own for n, own in enumerate(wanted, 1) if texts[0] @ texts[n] > NAMED_FROM + 0.1):
        shape = f"It takes {json.dumps(own.takes)} and gives {json.dumps(own.gives)}."
        yield f"{own.name} is specified and still needs a script: {own.purpose.rstrip('.')}. {shape}"


def _past(
    index: Index, mnestome: Mnestome, table: Table, reader: Reader, after: str, vectors: TextVectors | None
) -> Comparison:
    """The reader's requests, ready to be compared. That work is kept until they change."""
    key = reader, after if is_everyday(after) else ""
    if key not in mnestome.requests:
        mnestome.requests[key] = requests_for(table, reader, _REMEMBERED, key[1])
    requests, known = mnestome.requests[key], mnestome.comparisons.get(reader)
    if reader.agent:
        requests = still_readable(requests, index.catalog(), reader)
    if known is None or known.requests != requests or known.vectors is not vectors:
        born = (own for own in mnestome.executors.values() if own.is_born and own.fused_after is None)
        known = mnestome.comparisons[reader] = Comparison(requests, {own.name: own.purpose for own in born}, vectors)
    return known


def suggest(
    index: Index,
    reader: Reader,
    request: str,
    after: str | None,
    limit: int,
    *,
    running: Sequence[Run] = (),
    download: bool = True,
) -> Suggested:
    """What to use for a request, or next after a tool. `running` is what the reader's own session has run."""
    require_positive(limit)
    if not request.strip() and not after:
        raise MemtoolError("usage", "The request is empty.", "Say what is to be done, or which tool came last.")
    mnestome, missing = mnestome_of(index.store), list[str]()
    vectors = index.text_vectors(missing, download=download) if request.strip() else None
    with current_table(index.store) as table:
        past = _past(index, mnestome, table, reader, after or "", vectors)
        after = past.tool_meant(after) if after else ""
        # Finding traces takes seconds, which only the person is asked to wait, and only the first time.
        traces = mnestome.stored if reader.agent else mnestome.known_traces()
        ranking = Ranking(past, readable(request[:2000]), after, requests_in(running, reader.project or ""), traces)
        chosen = _chosen(mnestome, ranking, Lines(table, past.requests, running), limit)
    if not after:
        chosen = {name: chosen[name] for name in ranking.in_usual_order(list(chosen))}
    missing += _without_a_script(mnestome, request, vectors)
    only_usual = " These are only what is usual here." if chosen else ""
    if after and not ranking.followed:
        missing.append(f"Nothing is known to follow {after!r}.{only_usual}")
    elif not after and not (ranking.nearness.similar or ranking.nearness.named.keys() & chosen.keys()):
        missing.append(f"Nothing like this has been done before.{only_usual}")
    frontier = {executor.name for executor in traces.frontier}
    found = [replace(own, frontier=own.name in frontier) for own in _suggestions(mnestome, ranking, chosen)]
    if reader.agent:
        # A trace is named after its executors, which may be another project's.
        return Suggested(None, found, missing)
    return Suggested(ranking.trace.name if ranking.trace else None, found, missing + mnestome.missing)
