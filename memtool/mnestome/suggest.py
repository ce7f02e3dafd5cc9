"""`suggest`: the commands and tools that served such a request, each with the reason in plain words."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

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
            needs_a_reason = line.text and is_far_reaching(name, line.text)
            if not needs_a_reason or ranking.calls_for(name):
                chosen[name] = line
    return chosen


def _with_recipes(mnestome: Mnestome, chosen: Collection[str]) -> list[str]:
    """The chosen tools, with a recipe in the place of its steps where all of them are chosen."""
    recipe_of: dict[str, str] = {}
    for executor in mnestome.executors.values():
        if executor.is_fusion and all(step in chosen for step in executor.steps):
            recipe_of |= dict.fromkeys(executor.steps, executor.name)
    return list(dict.fromkeys(recipe_of.get(name, name) for name in chosen))


def _suggestions(mnestome: Mnestome, ranking: Ranking, chosen: dict[str, Line | None]) -> Iterator[Suggestion]:
    projects = {request.project for request in ranking.past.requests} - {""}
    for name in _with_recipes(mnestome, chosen):
        executor = mnestome.executor(name)
        steps = (name,) if name in chosen else executor.steps
        best = max(steps, key=ranking.scores.__getitem__)
        lines = list(filter(None, map(chosen.get, steps)))
        line = chained(lines) if len(lines) == len(steps) else None
        reasons = [f"does {', then '.join(steps)} in one"] if len(steps) > 1 else []
        reasons.append(ranking.why(best))
        if ranking.projects.get(best) and len(projects) > 1:
            reasons.append(f"in {ranking.projects[best]}")
        if line:
            reasons.append(line.when)
        if line and line.other:
            reasons.append(f"also run as `{line.other}`")
        yield Suggestion(
            name=name,
            score=round(ranking.scores[best], 3),
            why="; ".join(reasons),
            command=line.text if line and line.text else None,
            passed=line.passed if line else None,
            frontier=name in ranking.frontier,
            steps=list(executor.steps),
            takes=dict(executor.takes) if scripts.scripts_of(mnestome.executors, executor) else None,
        )


def _without_a_script(mnestome: Mnestome, request: str, vectors: TextVectors | None) -> Iterator[str]:
    """A line for each specification that fits the request."""
    specs = [executor for executor in mnestome.executors.values() if not executor.is_born and executor.purpose]
    if not specs:
        return
    asked, *purposes = vectors_of([request, *(spec.purpose for spec in specs)], vectors)
    for spec, purpose in zip(specs, purposes, strict=True):
        if asked @ purpose > NAMED_FROM + 0.1:
            shape = f"It takes {json.dumps(spec.takes)} and gives {json.dumps(spec.gives)}."
            yield f"{spec.name} is specified and still needs a script: {spec.purpose.rstrip('.')}. {shape}"


def _past(
    index: Index, mnestome: Mnestome, table: Table, reader: Reader, after: str, vectors: TextVectors | None
) -> Comparison:
    """The reader's requests, ready to be compared. That work is kept until they change."""
    key = reader, after if is_everyday(after) else ""
    if key not in mnestome.requests:
        mnestome.requests[key] = requests_for(table, reader, _REMEMBERED, key[1])
    requests, comparison = mnestome.requests[key], mnestome.comparisons.get(reader)
    if reader.agent:
        requests = still_readable(requests, index.catalog(), reader)
    if comparison is None or comparison.requests != requests or comparison.vectors is not vectors:
        born = (executor for executor in mnestome.executors.values() if executor.is_born and not executor.is_fusion)
        purposes = {executor.name: executor.purpose for executor in born}
        comparison = mnestome.comparisons[reader] = Comparison(requests, purposes, vectors)
    return comparison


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
        traces = mnestome.stored_traces if reader.agent else mnestome.known_traces()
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
    suggestions = list(_suggestions(mnestome, ranking, chosen))
    if reader.agent:
        # A trace is named after its executors, which may be another project's.
        return Suggested(None, suggestions, missing)
    return Suggested(ranking.trace.name if ranking.trace else None, suggestions, missing + mnestome.missing)
