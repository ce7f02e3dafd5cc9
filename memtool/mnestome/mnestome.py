"""The mnestome as of now, kept in memory until one of its files changes."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary, proxy

from memtool.errors import Problem, count
from memtool.history import log
from memtool.machine import files
from memtool.machine.state import names_in
from memtool.mnestome import aged, executors, traces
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

_KEPT: "WeakKeyDictionary[Store, Mnestome]" = WeakKeyDictionary()


def _stamps(store: Store) -> dict[str, int]:
    folders = "mnestome", USES, executors.FOLDER
    paths = (f"{folder}/{name}" for folder in folders for name in names_in(store.place(folder)))
    read = (path for path in paths if path.endswith((".jsonl", ".py", ".yaml")) and path != "mnestome/graph.yaml")
    return {path: files.stamp_of(os.lstat(f"{store.root}/{path}")) for path in read}


def _last_readable(store: Store) -> Traces:
    for entry in islice(log.entries(store, "--", traces.PATH), 10):
        with suppress(ValueError):
            return traces.parse(as_text(store.git.contents(entry.commit, [traces.PATH])[traces.PATH]))[0]
    return Traces()


def mnestome_of(store: Store) -> "Mnestome":
    stamps, half_life, known = _stamps(store), store.settings().mnestome.half_life, _KEPT.get(store)
    if known is None or (known.stamps, known.half_life) != (stamps, half_life):
        _KEPT[store] = Mnestome(store, stamps, half_life)
    return _KEPT[store]


class Mnestome:
    def __init__(self, store: Store, stamps: dict[str, int], half_life: float) -> None:
        # The store is the key under which this is kept, so it must not be kept alive from here.
        self.store, self.stamps, self.half_life = proxy(store), stamps, half_life
        self.executors, self._problems = executors.read_all(store)
        self.aged, problems = aged.read(store)
        self._problems += problems
        self.stored, self.stored_read = Traces(), ""
        try:
            if data := files.read_if_there(store.place(traces.PATH)):
                self.stored, self.stored_read = traces.parse(as_text(data))
        except ValueError as error:
            self.stored = _last_readable(store)
            repair = "`memtool traces` goes on from the last version that could be; history keeps this one."
            self._problems.append(Problem(traces.PATH, 1, f"it cannot be read ({error})", repair))
        self.requests: dict[tuple[Reader, str], list[Request]] = {}
        self.comparisons: dict[Reader, Comparison] = {}

    @cached_property
    def problems(self) -> list[Problem]:
        with current_table(self.store) as table:
            return self._problems + table.problems()

    @property
    def missing(self) -> list[str]:
        said = [str(problem) for problem in self.problems[:3]]
        if more := len(self.problems[3:]):
            said.append(f"{count(more, 'more problem')}; `memtool check` lists them.")
        return said

    @cached_property
    def graph(self) -> Graph:
        with current_table(self.store) as table:
            return table.graph(Fold(self.executors, self.half_life))

    @cached_property
    def resting(self) -> set[Pair]:
        mnests, rests = self.graph.mnests, (each for each in self.aged if each.action == aged.REST)
        listed = {pair_of(*each.names): each.uses for each in rests if len(each.names) == 2}
        return {pair for pair, used in listed.items() if pair in mnests and mnests[pair].uses <= used}

    @cached_property
    def archived(self) -> set[str]:
        listed = {each.names[0]: each.uses for each in self.aged if each.action == aged.ARCHIVE}
        usage = self.graph.usage if listed else {}
        return {name for name, used in listed.items() if name in usage and usage[name].uses <= used}

    @cached_property
    def archived_traces(self) -> set[str]:
        return {each.names[0] for each in self.aged if each.action == aged.ARCHIVE_TRACE}

    @cached_property
    def read(self) -> str:
        """The cursor of the traces: a digest of what they follow from."""
        graph, fused = self.graph, sorted(name for name, each in self.executors.items() if each.fused_after is not None)
        cut = sorted(pair for pair, mnest in graph.mnests.items() if not mnest.weight)
        facts = graph.clock, graph.requests, self.half_life, fused, cut, sorted(self.archived), len(self.aged)
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]

    def _find_traces(self, all_time: bool) -> Traces:
        found = structure(self.graph, set() if all_time else self.archived, all_time)
        said = [f"{count(found.left_out, 'rarely used executor')} did not enter the search."] if found.left_out else []
        if all_time and self.graph.sampled > 1:
            said.append(f"Of so many requests, one in {self.graph.sampled} was looked at.")
        return replace(traces.identified(self.graph, found, self.stored, self.archived_traces), missing=said)

    @cached_property
    def traces(self) -> Traces:
        return self.stored if self.stored_read == self.read else self._find_traces(all_time=False)

    @cached_property
    def lasting_traces(self) -> Traces:
        """From every use, without decay."""
        return self._find_traces(all_time=True)

    def known_traces(self) -> Traces:
        """The traces as they were last found. They redraw themselves slowly, so a quick answer need not wait."""
        return self.stored if self.stored.uses else self.traces
