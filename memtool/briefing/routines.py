"""How a project is built, tested and checked, as far as its recent sessions show."""

from typing import NamedTuple

from memtool.charter.team_checks import accepted_checks
from memtool.errors import Damaged
from memtool.mnestome.command_lines import Line, chained
from memtool.mnestome.families import is_far_reaching, is_version_control
from memtool.mnestome.past import Lines, faded, requests_for, sessions_of, still_readable, usual_runs
from memtool.mnestome.table import open_table
from memtool.search.catalog import Catalog
from memtool.store.reader import Reader
from memtool.text import quote

TITLE = "Usually run in this project (a record; `suggest` gives more)"
_MOST_LINES = 3
_EVENTS, _SESSIONS = 400, 30
_FEWEST_SESSIONS, _LEAST_SHARE = 2, 0.15
_EARLIER_SESSION = 0.95


class Routine(NamedTuple):
    line: Line
    sessions: int
    out_of: int

    def __str__(self) -> str:
        share = f"in {self.sessions} of the last {self.out_of} sessions"
        return quote.defused(f"- `{self.line.text}` ({share}; {self.line.when})")


def _recurring(sessions: list[set[str]], gone: set[str]) -> list[str]:
    """The commands that a fair share of the sessions have run since they came up, the most used of late first."""
    weights = {}
    for name in sorted(set[str]().union(*sessions) - gone):
        ages = [age for age, names in enumerate(reversed(sessions)) if name in names]
        if len(ages) >= max(_FEWEST_SESSIONS, _LEAST_SHARE * (ages[-1] + 1)) and not is_version_control(name):
            weights[name] = sum(_EARLIER_SESSION**age for age in ages)
    return sorted(weights, key=lambda name: -weights[name])


def routines(catalog: Catalog, reader: Reader, deadline: float | None) -> list[Routine]:
    """The commands that recur, the most used first. Empty if time runs out, or the checks cannot be read."""
    if not reader.project:
        return []
    grown = {path: stamp for path, stamp in catalog.unflushed.items() if path in catalog.disk.found.stamps}
    try:
        premises = catalog.disk.revision, grown, accepted_checks(str(catalog.store.state))
        return catalog.of_notes(("routines", reader), premises, lambda: _routines(catalog, reader, deadline))
    except (TimeoutError, Damaged):
        return []


def _routines(catalog: Catalog, reader: Reader, deadline: float | None) -> list[Routine]:
    with open_table(catalog.store) as table:
        if not table.catch_up(deadline):
            raise TimeoutError
        requests = still_readable(
            [request for request in requests_for(table, reader, _EVENTS) if request.log], catalog, reader
        )
        sessions, lookup = sessions_of(requests), Lines(table, requests)
        recent, lines = sessions[-_SESSIONS:], dict[str, Line]()
        for name in _recurring(recent, faded(sessions))[: 4 * _MOST_LINES]:
            line = lookup.of(name, requests[-1].project, {})
            if line and line.text and line.is_usual and not is_far_reaching(name, line.text):
                lines[name] = line
    narrowed = (request._replace(tools=[name for name in request.tools if name in lines]) for request in requests)
    run_of = {name: run for run, _, _ in usual_runs(narrowed, _FEWEST_SESSIONS) for name in run}
    runs = list(dict.fromkeys(run_of.get(name, (name,)) for name in lines))[:_MOST_LINES]
    return [
        Routine(chained([lines[name] for name in run]), sum(names.issuperset(run) for names in recent), len(recent))
        for run in runs
    ]
