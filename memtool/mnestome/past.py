"""The latest requests that one reader may know of, with the tools that are worth naming."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from memtool.charter.check_lines import checks_in
from memtool.charter.checks import DENY, Check
from memtool.charter.in_force import in_force
from memtool.charter.matching import Call, stopping
from memtool.charter.team_checks import accepted_checks
from memtool.mnestome.command_lines import FAILED, PASSED, Line, Run, best_line, runs_of_log
from memtool.mnestome.families import is_everyday, is_version_control
from memtool.mnestome.table import Table
from memtool.search.catalog import Catalog
from memtool.store.reader import Reader

_LOGS_LOOKED_AT = 8
_EARLIER_PROMPT = 0.7
_UNLIKELY = 0.05
_RATE_IN_A_PROJECT = 0.2
"""No command is expected in more of a project's sessions, since work may turn to another part of it for a while."""
_LONGEST_RUN = 4
_USUALLY = 0.6


class Request(NamedTuple):
    tools: list[str]
    """In order, with repeats. A fused executor stands as its parts."""
    failed: list[str]
    context: str
    project: str
    log: str
    """The session log that holds its calls. Empty for what was recorded, or run by memtool."""
    prompt: int
    day: str
    weight: float
    """1 for the latest. It halves with each half-life of use since."""
    source: str = ""
    """The session log that its words are from, if any."""

    @property
    def worked(self) -> list[str]:
        return [name for name in dict.fromkeys(self.tools) if name not in self.failed]

    @property
    def session(self) -> str:
        return self.log or self.day


def still_readable(requests: list[Request], catalog: Catalog, reader: Reader) -> list[Request]:
    """The requests whose log, if they came from one, is still there and open to the reader."""
    entries = (catalog.entries.get(path) for path in {request.source for request in requests})
    readable = {entry.path for entry in entries if entry and catalog.sees(reader, entry)}
    return [request for request in requests if not request.source or request.source in readable]


def requests_for(table: Table, reader: Reader, most: int, also: str = "") -> list[Request]:
    """The requests in a reader's scope among the last `most` events, in order. For an agent, see `still_readable`.

    The tool `also` stays in them, though it be an everyday one.
    """
    half_life, ticks, requests = table.store.settings().mnestome.half_life, 0, []
    for *_, number, data in table.latest_uses(most, reader):
        (source, _, prompt), project = data.get("from", "").partition("#"), data.get("project", "")
        tools, failed, log = data.get("parts") or data["tools"], data.get("failed", []), source
        if data.get("ran") or not prompt.isdecimal():
            log, prompt = "", str(number)
            failed = tools if data.get("outcome") == "failure" else failed
        # A program that records its uses may well have an `ls` of its own, but `Read` is a host's.
        named = [name for name in tools if name == also or not is_everyday(name) or not (log or name[0].isupper())]
        if order := [name for name, _ in groupby(named)]:
            context, day, weight = data.get("context", ""), data["time"][:10], 0.5 ** (ticks / half_life)
            requests.append(Request(order, failed, context, project, log, int(prompt), day, weight, source))
        ticks += len(set(tools))
    return requests[::-1]


def requests_in(running: Sequence[Run], project: str) -> list[Request]:
    """The requests of a running session. Each weighs clearly less than the one after it."""
    by_prompt = [list(runs) for _, runs in groupby(running, lambda run: run.prompt)]
    requests = []
    for n, runs in enumerate(by_prompt, 1):
        tools = [name for name, _ in groupby(run.name for run in runs)]
        weight = _EARLIER_PROMPT ** (len(by_prompt) - n)
        requests.append(Request(tools, [], "", project, runs[0].log, runs[0].prompt, runs[0].day, weight))
    return requests


def sessions_of(requests: Iterable[Request]) -> list[set[str]]:
    """What worked in each session that ran more than version control, in order."""
    sessions = defaultdict[str, set[str]](set)
    for request in requests:
        sessions[request.session].update(request.worked)
    return [names for names in sessions.values() if not all(map(is_version_control, names))]


def faded(sessions: Sequence[set[str]], highest_rate: float = _RATE_IN_A_PROJECT) -> set[str]:
    """The commands that have fallen out of use in these sessions, which are of one project."""
    used = defaultdict[str, list[int]](list)
    for n, names in enumerate(sessions):
        for name in names:
            used[name].append(n)
    by_task = defaultdict[str, list[list[int]]](list)
    for name, places in used.items():
        by_task[name.split()[-1]].append(places)

    def is_overdue(places: list[int]) -> bool:
        """Whether so long a pause would be unlikely at the rate that it had."""
        rate = min((len(places) - 1) / (places[-1] - places[0] + 2), highest_rate)
        return (1 - rate) ** (len(sessions) - 1 - places[-1]) < _UNLIKELY

    def is_replaced(name: str, places: list[int]) -> bool:
        """Whether a newer command for the same task has served twice since, as `pnpm test` after `npm test`."""
        newer = (other for other in by_task[name.split()[-1]] if other[0] >= places[len(places) // 2])
        return any(len(other) > 1 and other[-2] > places[-1] for other in newer)

    # With `npm test`, all that npm has not done since goes too.
    replaced = sorted((places[-1], name.split()[0]) for name, places in used.items() if is_replaced(name, places))
    last_replaced = {program: last for last, program in replaced}
    return {
        name
        for name, places in used.items()
        if is_overdue(places) or places[-1] <= last_replaced.get(name.split()[0], -1)
    }


def usual_runs(
    requests: Iterable[Request], least: int, without: Iterable[str] = ()
) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """Tools that usually succeed one after another once the first has run. The longest first; no tool is in two.

    Each run comes with the number of requests that had it, and of those that had its first step.
    """
    counts = Counter[tuple[str, ...]]()
    for request in requests:
        tools = request.tools
        runs = {tuple(tools[at : at + size]) for size in range(2, _LONGEST_RUN + 1) for at in range(len(tools) - 1)}
        counts.update(run for run in runs if len(set(run).difference(request.failed)) == len(run))
        counts.update((name,) for name in set(tools))
    taken = set(without)
    for run in sorted(counts, key=lambda run: (-len(run), -counts[run], run)):
        if len(run) > 1 and counts[run] >= max(least, _USUALLY * counts[run[:1]]) and taken.isdisjoint(run):
            taken.update(run)
            yield run, counts[run], counts[run[:1]]


class Lines:
    """Looks up in the logs how a command is written in a project."""

    def __init__(self, table: Table, requests: Sequence[Request], running: Sequence[Run] = ()) -> None:
        """`running` is what the reader's own session has run, which is not among the requests yet."""
        self.table, self.requests, self.running = table, requests, running
        self._runs: dict[str, Sequence[Run]] = {run.log: running for run in running}

    @cached_property
    def _checks(self) -> list[Check]:
        checks = checks_in(in_force(self.table.store, [])) + accepted_checks(str(self.table.store.state))
        return [check for check in checks if check.subject == "command" and check.verdict == DENY]

    def _is_forbidden(self, text: str, project: str) -> bool:
        if not (checks := [check for check in self._checks if check.holds_in(project)]):
            return False
        call = Call("/")
        call.runs(text)
        return stopping(checks, call, []) is not None

    def _runs_of(self, name: str, project: str, favoured: Mapping[tuple[str, int], float]) -> list[Run]:
        """A command's runs in the latest logs, and in those of the favoured requests."""
        requests = [request for request in self.requests if request.project == project and name in request.tools]
        logs = [request.log for request in requests if request.log] + [run.log for run in self.running]
        logs = list(dict.fromkeys(logs))
        if not logs:
            return [
                Run(name, "", request.prompt, request.day, FAILED if name in request.failed else PASSED)
                for request in requests
            ]
        nearest = [log for log, _ in favoured if log in logs][: _LOGS_LOOKED_AT // 2]
        runs = []
        for log in sorted({*nearest, *logs[-_LOGS_LOOKED_AT:]}, key=logs.index):
            if log not in self._runs:
                self._runs[log] = runs_of_log(self.table, log)
            runs += [run for run in self._runs[log] if run.name == name]
        return runs

    def of(self, name: str, project: str, favoured: Mapping[tuple[str, int], float]) -> Line | None:
        """The line that works. `None` if there is none, or a check would stop it."""
        line = best_line(self._runs_of(name, project, favoured), favoured)
        if line is None or self._is_forbidden(line.text or name, project):
            return None
        return replace(line, other="") if line.other and self._is_forbidden(line.other, project) else line
