"""`graph.yaml` and `traces.yaml`. A weight is that of its last use, so a line changes only when its mnest does."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from memtool.errors import MemtoolError, Problem, Unreadable, count
from memtool.history import log
from memtool.inbox.findings import MEMTOOL
from memtool.machine.state import read_disposable, write_json
from memtool.markdown.yamltext import BadYaml, Loader, strings
from memtool.mnestome import traces, uses
from memtool.mnestome.graph import Pair, pair_of
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.mnestome.traces import Traces
from memtool.search.index import Index
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.documents import PERSON, Document
from memtool.store.operations import DERIVING, Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, Transaction, transaction
from memtool.store.uncommitted import as_text
from memtool.text.encoding import version_of, with_line_end
from memtool.text.excerpts import one_line

PATH = "mnestome/graph.yaml"
_END = "# end"
_OPENING = """\
# Derived from mnestome/uses/. A weight is that at the clock of its `last` use, and halves every `half_life` after.
# You can change a weight, or delete a mnest to cut it; that is kept as an event.
"""


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _state(state: str) -> str:
    return "" if state == "active" else f", state: {state}"


def _lines(mnestome: Mnestome) -> Iterator[str]:
    graph = mnestome.graph
    yield from (f"clock: {graph.clock}", f"half_life: {graph.half_life:g}", "executors:")
    for name, usage in sorted(graph.usage.items()):
        counts = f"uses: {usage.uses}, failures: {usage.failures}, last: {usage.last}"
        yield f"  - {{name: {_quoted(name)}, {counts}{_state(mnestome.state_of_executor(name))}}}"
    yield "mnests:"
    for pair, mnest in sorted(graph.mnests.items()):
        if mnest.is_cut:
            continue
        state = _state(mnestome.state_of_mnest(pair))
        counts = f"last: {mnest.last}, uses: {mnest.uses}, successes: {mnest.successes}, in_order: {mnest.forward}"
        shown = "".join(filter(str.isprintable, one_line(mnest.context, 60)))
        context = f", context: {_quoted(shown)}" if shown else ""
        yield f"  - {{pair: {_quoted(pair)}, weight: {round(mnest.weight, 3):g}, {counts}{state}{context}}}"
    yield _END


def render(mnestome: Mnestome) -> bytes:
    body = "\n".join(_lines(mnestome)) + "\n"
    return f"{_OPENING}seal: {_quoted(version_of(body.encode(errors='replace')))}\n{body}".encode(errors="replace")


def _is_sealed(text: str) -> bool:
    seal = re.search(r'(?m)^seal: "(\w+)"\n', text)
    return seal is not None and seal[1] == version_of(text[seal.end() :].encode(errors="replace"))


def _weights(lines: set[str]) -> dict[Pair, float]:
    """The weight of each mnest in these lines. Raises ValueError for a line that has no place in the file."""
    weights = {}
    for line in lines:
        if line.strip() and not re.match(r"\s*#|(?:seal|clock|half_life|executors|mnests):|\s*- \{name: ", line):
            try:
                loaded: Any = Loader().load(line.strip())
                (one, other), weight = strings(loaded[0]["pair"]), float(loaded[0]["weight"])
            except (BadYaml, Unreadable, LookupError, TypeError, ValueError):
                raise ValueError(one_line(line, 50)) from None
            if one == other or not 0 <= weight < 1e9:
                raise ValueError(one_line(line, 50))
            weights[pair_of(one, other)] = weight
    return weights


def hand_edits(store: Store) -> list[dict[str, Any]]:
    """The person's changes to graph.yaml, as events. Raises ValueError if it is broken."""
    data = journal.on_disk(store, PATH)
    text = with_line_end(as_text(data))
    if data is None or _is_sealed(text):
        return []
    before, now = set[str](), set(text.split("\n"))
    if "mnests:" not in now or _END not in now:
        raise ValueError("it is cut short")
    if written := next(log.entries(store, f"--grep=^Memtool-Operation: {DERIVING}$", "--", PATH), None):
        before = set(with_line_end(as_text(store.git.contents(written.commit, [PATH])[PATH])).split("\n"))
    old, new = _weights(before - now), _weights(now - before)
    changed = sorted(pair for pair in {*old, *new} if old.get(pair) != new.get(pair))
    return [{"set": list(pair), "weight": new.get(pair, 0)} for pair in changed]


def lift(current: Transaction, missing: list[str]) -> None:
    """Keep the person's changes to graph.yaml in the log of uses."""
    try:
        if events := hand_edits(current.store):
            operation = Operation("use", PERSON, f"Keep your edits to {count(len(events), 'mnest')}")
            current.apply(operation, uses.appending(current.store, events))
            cut = sum(not event["weight"] for event in events)
            missing.append(f"Your edits to {PATH} are kept: {cut} cut, {len(events) - cut} given another weight.")
    except ValueError as error:
        missing.append(f"{PATH} was broken ({error}) and is written anew from the uses. History keeps that version.")


def derive(store: Store, with_traces: bool) -> Receipt:
    """Bring graph.yaml up to date, and perhaps traces.yaml. While frozen nothing is written."""
    missing: list[str] = []
    if not uses.files_of(store):
        return _remove(store)
    if mnestome_of(store).graph.frozen:
        return Receipt()
    with transaction(store) as current:
        lift(current, missing)
        mnestome = mnestome_of(store)
        receipt = _write(current, PATH, render(mnestome))
        note_read(store, "graph")
    if with_traces:
        # The traces are found while the vault is not locked, since that can take a while.
        missing += mnestome.traces.missing
        if mnestome.stored_cursor != mnestome.cursor:
            with transaction(store) as current:
                receipt = _write(current, traces.PATH, traces.render(mnestome.traces, mnestome.cursor))
    return replace(receipt, missing=missing + receipt.missing)


def refresh(index: Index) -> list[str]:
    return derive(index.store, with_traces=False).missing


def _remove(store: Store) -> Receipt:
    """Remove both files, as when all uses were those of an import that has been undone."""
    changes = [Change(path, data, None) for path in (PATH, traces.PATH) if (data := journal.on_disk(store, path))]
    if not changes:
        return Receipt()
    with transaction(store) as current:
        return current.apply(Operation(DERIVING, MEMTOOL, "Remove what no use supports"), changes)


def _write(current: Transaction, path: str, data: bytes) -> Receipt:
    before = journal.on_disk(current.store, path)
    if (before or b"").replace(b"\r\n", b"\n") == data:
        return Receipt()
    return current.apply(Operation(DERIVING, MEMTOOL, f"Bring {path} up to date"), [Change(path, before, data)])


def _bytes_in_all(store: Store) -> int:
    return sum(status.st_size for status in uses.files_of(store).values())


def unread_bytes(store: Store, cursor: str = "graph") -> tuple[int, int]:
    """How many bytes of the log lie past a cursor, and how many it has in all."""
    total = _bytes_in_all(store)
    return abs(total - int(read_disposable(store.cache / f"uses-{cursor}.json").get("read", 0))), total


def note_read(store: Store, cursor: str) -> None:
    write_json(store.cache / f"uses-{cursor}.json", {"read": _bytes_in_all(store)}, durable=False)


def traces_now(store: Store, all_time: bool) -> Traces:
    """The traces, with all that the person should know about them under `missing`."""
    problems = mnestome_of(store).missing
    missing = [] if all_time else derive(store, with_traces=True).missing
    mnestome = mnestome_of(store)
    result = mnestome.find_traces(all_time=True) if all_time else mnestome.traces
    if mnestome.graph.frozen:
        waiting = count(mnestome.graph.waiting_uses, "later use")
        missing.append(f"It is frozen, and {waiting} will count at the defrost.")
    if not result.significant:
        why = f"in {count(result.uses, 'use')}, executors do not group more than chance would have it"
        missing.append(f"There is no structure yet: {why if result.uses else 'no use has been recorded'}.")
    return replace(result, missing=list(dict.fromkeys([*problems, *result.missing, *missing])))


def check_mnestome(store: Store, _: list[Document]) -> Iterator[Problem]:
    if not (store.root / "mnestome").exists():
        return
    try:
        yield from mnestome_of(store).problems
        hand_edits(store)
    except ValueError as error:
        yield Problem(PATH, 1, f"it is broken ({error})", "`memtool traces` writes it anew from the uses.")
    except MemtoolError:
        # Broken settings and history are reported on their own.
        return
