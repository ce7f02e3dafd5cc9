"""What the page shows, as JSON data. It only reads."""

from collections import defaultdict
from itertools import islice
from typing import Any

from memtool import capture, status
from memtool.errors import MemtoolError, count
from memtool.history import log
from memtool.inbox import inbox
from memtool.ledgers import commands
from memtool.memories import lookup
from memtool.mnestome import holes
from memtool.mnestome.mnestome import mnestome_of
from memtool.register import report
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.sessions import known as sessions_known
from memtool.store import logs
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.text.data import to_data

_LONGEST_TEXT = 20_000
_MOST_COMMITS = 5000
_MOST_SESSIONS, _SESSION_CHARACTERS = 300, 5_000_000
_MOST_EXECUTORS, _MNESTS_OF_EACH, _MOST_WANTS = 150, 5, 12
_FACTS = ("path", "id", "title", "source", "from_", "by", "date", "project", "tags", "asked", "due", "private")
_DOUBTS = ("unconfirmed", "provisional", "superseded", "verified")


def facts(index: Index) -> dict[str, Any]:
    standing = status.status(index)
    with index.held(is_fresh=True):
        catalog, missing = index.catalog(), standing.missing
        operations, touched = _history(index.store, missing)
        waiting = (each.finding for each in inbox.pending(catalog))
        return {
            "name": index.store.root.name,
            "today": str(index.store.today()),
            "memories": _memories(catalog, touched, missing),
            "operations": operations,
            "proposals": [{"kind": each.kind, "why": each.why, "refs": each.refs} for each in waiting],
            "held": list(map(str, standing.held)),
            "syncFailure": index.store.local("sync").get("failure"),
            "ledgers": to_data(commands.listing(index, Reader()).ledgers),
            "register": to_data(report.register(index, capture.unfiled(index))),
            "mnestome": _mnestome(index, missing),
            "sessions": _sessions(catalog, missing),
            "missing": missing,
        }


def _history(store: Store, missing: list[str]) -> tuple[list[list[str]], dict[str, list[int]]]:
    found = list(islice(log.entries(store, f"-n{_MOST_COMMITS}"), _MOST_COMMITS))
    if len(found) == _MOST_COMMITS:
        missing.append(f"History goes back {_MOST_COMMITS:,} commits; `memtool log REF` has all.")
    touched = defaultdict[str, list[int]](list)
    for n, entry in enumerate(found):
        for path in entry.paths:
            touched[path].append(n)
    return [[f"{e.time:%Y-%m-%d %H:%M}", e.operation, e.actor, e.reason or e.summary, e.id] for e in found], touched


def _memories(catalog: Catalog, touched: dict[str, list[int]], missing: list[str]) -> list[dict[str, Any]]:
    found = []
    for entry in sorted(catalog.visible(Reader(), MEMORY_KINDS), key=lambda each: (-each.day, each.path)):
        try:
            text = catalog.store.read(entry.path).body.strip()
        except MemtoolError as error:
            missing.append(error.message)
            continue
        summary = lookup.summary(catalog, Reader(), entry)
        values = {key.rstrip("_"): getattr(summary, key) for key in (*_FACTS, *_DOUBTS)}
        said = {key: value for key, value in values.items() if value not in (None, [])}
        cut = f"\n\n[Cut here. The file has {len(text):,} characters.]" if len(text) > _LONGEST_TEXT else ""
        found.append({**to_data(said), "text": text[:_LONGEST_TEXT] + cut, "history": touched.get(entry.path, [])[:30]})
    return found


def _sessions(catalog: Catalog, missing: list[str]) -> list[dict[str, Any]]:
    known, found, size = sessions_known.sessions(catalog, Reader(), _MOST_SESSIONS), list[dict[str, Any]](), 0
    handed_off = {entry.from_.partition("#")[0] for entry in catalog.visible(Reader(), ("handoff",))}
    for summary in known.sessions:
        log = catalog.store.read(summary.path)
        if (size := size + len(log.text)) > _SESSION_CHARACTERS:
            break
        turns = [[turn.who, f"{turn.time:%H:%M}", turn.text] for turn in logs.turns(log)]
        found.append({**to_data(summary), "turns": turns, "from": log.from_, "handoff": summary.path in handed_off})
    if known.total > len(found):
        missing.append(f"{count(known.total - len(found), 'older session')} left out.")
    return found


def _mnestome(index: Index, missing: list[str]) -> dict[str, Any]:
    """The most used executors, each with its strongest mnests: a page of all would show nothing."""
    mnestome = mnestome_of(index.store)
    graph, traces = mnestome.graph, mnestome.recent_traces()
    used = sorted(graph.usage.keys() - mnestome.archived, key=lambda name: (-graph.usage[name].uses, name))
    shown, strongest = set(used[:_MOST_EXECUTORS]), defaultdict[str, list[Any]](list)
    if len(used) > len(shown):
        missing.append(f"The graph leaves out {count(len(used) - len(shown), 'rarely used executor')}.")
    for pair, mnest in graph.mnests.items():
        if shown.issuperset(pair) and mnest.weight and pair not in mnestome.resting:
            for name in pair:
                strongest[name].append((round(graph.strength(mnest), 2), *pair))
    bonds = {bond for own in strongest.values() for bond in sorted(own, reverse=True)[:_MNESTS_OF_EACH]}
    wants = (
        holes.grouped(graph.wants, index.search(logs=False).meanings(missing, download=False)) if graph.wants else []
    )
    return {
        "executors": [[name, graph.usage[name].uses, graph.usage[name].failures] for name in used[:_MOST_EXECUTORS]],
        "mnests": sorted(bonds),
        "wants": to_data(wants[:_MOST_WANTS]),
        "frozen": graph.frozen,
        **{key: value for key, value in to_data(traces).items() if key != "missing"},
    }
