"""What the page shows, as JSON data. It only reads."""

from typing import Any

from memtool import capture
from memtool.errors import MemtoolError, count
from memtool.inbox.inbox import Inbox
from memtool.ledgers import commands
from memtool.machine import locate
from memtool.markdown import blocks
from memtool.mnestome import holes
from memtool.mnestome.mnestome import mnestome_of
from memtool.readings.units import running_totals
from memtool.register import report
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.search.served_ledgers import Ledger
from memtool.sessions.listing import sessions
from memtool.status import Status, to_do
from memtool.store import logs
from memtool.store.documents import CHARTER, MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.text.data import to_data
from memtool.text.secrets import redact
from memtool.view import changes, matters, notes, proposals

_MOST_SESSIONS, _SESSION_CHARACTERS = 300, 5_000_000
_MOST_EXECUTORS, _MOST_WANTS = 300, 50


def facts(inbox: Inbox, standing: Status) -> dict[str, Any]:
    index, store, missing = inbox.index, inbox.index.store, list[str]()
    with index.frozen():
        catalog = index.catalog()
        paths = [CHARTER, *(entry.path for entry in catalog.visible(Reader(), MEMORY_KINDS))]
        history = changes.History(store, paths, standing.edited, missing)
        ledgers, register = commands.listing(index, Reader()), report.register(index, capture.unfiled(index))
        remarks = list(dict.fromkeys([*standing.missing, *register.missing, *ledgers.missing]))
        present, later = matters.matters(index, missing)
        return {
            "name": store.root.name,
            "program": _program(str(store.root)),
            "today": str(store.today()),
            "toDo": to_do(standing),
            "remarks": remarks,
            "memories": notes.notes(index, history, later, missing),
            "facts": present,
            "operations": history.operations,
            "proposals": proposals.proposals(inbox),
            "charter": {**_charter(store, standing, missing), "history": history.of(CHARTER)},
            "ledgers": list(map(_ledger, ledgers.ledgers)),
            "register": _redacted(to_data(register)),
            "mnestome": _mnestome(index, missing),
            "sessions": _redacted(_sessions(catalog, missing)),
            "missing": [line for line in dict.fromkeys(missing) if line not in remarks],
        }


def _program(root: str) -> str:
    """How a command for this vault begins."""
    return "memtool" if locate.default_vault() == locate.find_vault() == root else locate.program_for(root)


def _redacted(data: Any) -> Any:
    """The data without its secrets. An older log may hold one, and a page gets passed around."""
    if isinstance(data, dict):
        return {key: _redacted(value) for key, value in data.items()}
    if isinstance(data, list):
        return list(map(_redacted, data))
    return redact(data) if isinstance(data, str) else data


def _charter(store: Store, standing: Status, missing: list[str]) -> dict[str, Any]:
    """Its text, the number of that text's first line, and what `status` knows of its checks."""
    text, line = "", 1
    try:
        charter = store.read(CHARTER)
        text, line = blocks.without_comments(charter.body).rstrip(), charter.header.body + 1
    except MemtoolError as error:
        missing.append(error.message)
    return {"text": text, "line": line, "checks": to_data(standing.checks), "badChecks": to_data(standing.bad_checks)}


def _sessions(catalog: Catalog, missing: list[str]) -> list[dict[str, Any]]:
    listing, shown, size = sessions(catalog, Reader(), _MOST_SESSIONS), list[dict[str, Any]](), 0
    handed_off = {entry.from_.partition("#")[0] for entry in catalog.visible(Reader(), ("handoff",))}
    for summary in listing.sessions:
        log = catalog.store.read(summary.path)
        size += len(log.text)
        if size > _SESSION_CHARACTERS:
            break
        turns = [[turn.who, f"{turn.time:%H:%M}", turn.text] for turn in logs.turns(log)]
        shown.append({**to_data(summary), "turns": turns, "from": log.from_, "handoff": summary.path in handed_off})
    if listing.total > len(shown):
        missing.append(f"{count(listing.total - len(shown), 'older session')} left out.")
    return shown


def _mnestome(index: Index, missing: list[str]) -> dict[str, Any]:
    mnestome = mnestome_of(index.store)
    graph, traces = mnestome.graph, mnestome.known_traces()
    used = sorted(graph.usage.keys() - mnestome.archived, key=lambda name: (-graph.usage[name].uses, name))
    shown = set(used[:_MOST_EXECUTORS])
    if len(used) > len(shown):
        missing.append(f"The graph leaves out {count(len(used) - len(shown), 'rarely used executor')}.")
    bonds = [
        (round(graph.strength(mnest), 2), *pair)
        for pair, mnest in graph.mnests.items()
        if shown.issuperset(pair) and mnest.weight and pair not in mnestome.resting
    ]
    wants = holes.grouped(index, graph, missing, download=False)
    if len(wants) > _MOST_WANTS:
        missing.append(f"The graph leaves out {count(len(wants) - _MOST_WANTS, 'rare want')}.")
    return {
        "executors": [[name, graph.usage[name].uses, graph.usage[name].failures] for name in used[:_MOST_EXECUTORS]],
        "mnests": sorted(bonds, reverse=True),
        "wants": to_data(wants[:_MOST_WANTS]),
        "frozen": graph.frozen,
        **{key: value for key, value in to_data(traces).items() if key != "missing"},
    }


def _ledger(ledger: Ledger) -> dict[str, Any]:
    """A ledger with the total up to each entry, in the unit of its total, so that the page adds nothing up."""
    running = running_totals((entry.value, entry.unit) for entry in ledger.entries)
    totals = [{"value": f"{value:f}", "unit": unit} for value, unit in running]
    return {**to_data(ledger), "headline": ledger.headline, "final": ledger.is_final, "running": totals}
