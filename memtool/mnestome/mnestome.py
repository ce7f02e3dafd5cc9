"""The mnestome as of now, kept in memory until one of its files changes."""

import hashlib
import os
from contextlib import suppress
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary, proxy

from memtool.errors import MemtoolError, Problem, count
from memtool.history import log
from memtool.machine import files
from memtool.machine.state import names_in
from memtool.mnestome import aged, executors, traces
from memtool.mnestome.executors import Executor
from memtool.mnestome.graph import Fold, Graph, Pair, pair_of
from memtool.mnestome.likeness import Comparison
from memtool.mnestome.past import Request
from memtool.mnestome.structure import structure
from memtool.mnestome.table import current_table
from memtool.mnestome.traces import Traces
from memtool.store.operations import USES
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.store.uncommitted import as_text

_BY_STORE: "WeakKeyDictionary[Store, Mnestome]" = WeakKeyDictionary()


def _stamps(store: Store) -> dict[str, int]:
    """A stamp of each file that the mnestome is read from."""
    stamps = {}
    for folder in ("mnestome", USES, executors.FOLDER):
        for name in names_in(store.place(folder)):
            path = f"{folder}/{name}"
            if path.endswith((".jsonl", ".py", ".yaml")) and path != "mnestome/graph.yaml":
                stamps[path] = files.stamp_of(os.lstat(f"{store.root}/{path}"))
    return stamps


def _last_readable_traces(store: Store) -> Traces:
    for entry in islice(log.entries(store, "--", traces.PATH), 10):
        with suppress(ValueError):
            return traces.parse(as_text(store.git.contents(entry.commit, [traces.PATH])[traces.PATH]))[0]
    return Traces()


def mnestome_of(store: Store) -> "Mnestome":
    stamps, half_life = _stamps(store), store.settings().mnestome.half_life
    cached = _BY_STORE.get(store)
    if cached is None or (cached.stamps, cached.half_life) != (stamps, half_life):
        _BY_STORE[store] = Mnestome(store, stamps, half_life)
    return _BY_STORE[store]


class Mnestome:
    def __init__(self, store: Store, stamps: dict[str, int], half_life: float) -> None:
        # The store is the key under which this is kept, so it must not be kept alive from here.
        self.store, self.stamps, self.half_life = proxy(store), stamps, half_life
        self.executors, self._problems = executors.read_all(store)
        self.aged, problems = aged.read(store)
        self._problems += problems
        self.stored_traces, self.stored_cursor = Traces(), ""
        try:
            if data := files.read_if_there(store.place(traces.PATH)):
                self.stored_traces, self.stored_cursor = traces.parse(as_text(data))
        except ValueError as error:
            self.stored_traces = _last_readable_traces(store)
            repair = "`memtool traces` goes on from the last version that could be; history keeps this one."
            self._problems.append(Problem(traces.PATH, 1, f"it cannot be read ({error})", repair))
        # What `suggest` has worked out, which lasts as long as this does.
        self.requests: dict[tuple[Reader, str], list[Request]] = {}
        self.comparisons: dict[Reader, Comparison] = {}

    @cached_property
    def problems(self) -> list[Problem]:
        with current_table(self.store) as table:
            return self._problems + table.problems()

    @property
    def missing(self) -> list[str]:
        lines = [str(problem) for problem in self.problems[:3]]
        if more := len(self.problems[3:]):
            lines.append(f"{count(more, 'more problem')}; `memtool check` lists them.")
        return lines

    @cached_property
    def graph(self) -> Graph:
        with current_table(self.store) as table:
            return table.graph(Fold(self.executors, self.half_life))

    def aged_by(self, verb: str) -> list[aged.Action]:
        """The accepted actions of one kind."""
        return [action for action in self.aged if action.action == verb]

    @cached_property
    def resting(self) -> set[Pair]:
        """The mnests that were put to rest, and have not been used since."""
        uses_then = {pair_of(*rest.names): rest.uses for rest in self.aged_by(aged.REST) if len(rest.names) == 2}
        mnests = self.graph.mnests
        return {pair for pair, uses in uses_then.items() if pair in mnests and mnests[pair].uses <= uses}

    @cached_property
    def archived(self) -> set[str]:
        """The executors that were archived, and have not been used since."""
        uses_then = {action.names[0]: action.uses for action in self.aged_by(aged.ARCHIVE)}
        return {
            name for name, uses in uses_then.items() if name in self.graph.usage and self.graph.usage[name].uses <= uses
        }

    @cached_property
    def archived_traces(self) -> set[str]:
        return {action.names[0] for action in self.aged_by(aged.ARCHIVE_TRACE)}

    def executor(self, name: str) -> Executor:
        """The executor of that name. A tool that was only observed has nothing but its name."""
        return self.executors.get(name) or Executor(name=name)

    def state_of_executor(self, name: str) -> str:
        if name in self.archived:
            return "archived"
        return "fused" if self.executor(name).fused_into else "active"

    def state_of_mnest(self, pair: Pair) -> str:
        if self.graph.mnests[pair].is_superseded:
            return "superseded"
        return "resting" if pair in self.resting else "active"

    def require_thawed(self) -> None:
        if self.graph.frozen:
            message = "The mnestome is frozen. Nothing was changed."
            raise MemtoolError("refused", message, "`memtool defrost` resumes it.")

    @cached_property
    def cursor(self) -> str:
        """A digest of all that the traces follow from."""
        graph = self.graph
        fused = sorted(name for name, executor in self.executors.items() if executor.is_fusion)
        cut = sorted(pair for pair, mnest in graph.mnests.items() if not mnest.weight)
        facts = graph.clock, graph.requests, self.half_life, fused, cut, sorted(self.archived), len(self.aged)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]

    def find_traces(self, all_time: bool) -> Traces:
        """The traces of today or, with `all_time`, those of every use without decay."""
        fresh = structure(self.graph, set() if all_time else self.archived, all_time)
        return traces.identified(self.graph, fresh, self.stored_traces, self.archived_traces)

    @cached_property
    def traces(self) -> Traces:
        return self.stored_traces if self.stored_cursor == self.cursor else self.find_traces(all_time=False)

    def known_traces(self) -> Traces:
        """The traces as they were last found. They redraw themselves slowly, so a quick answer need not wait."""
        return self.stored_traces if self.stored_traces.uses else self.traces
