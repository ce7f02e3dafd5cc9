"""record, run, want, freeze and defrost: the commands that add to the log."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memtool.errors import MemtoolError, count, did_you_mean
from memtool.history import log, revert
from memtool.mnestome import derived, executors, uses
from memtool.mnestome.mnestome import mnestome_of
from memtool.mnestome.scripts import SECONDS, Limits, ScriptFailed, find, run_scripts, runnable
from memtool.mnestome.table import current_table
from memtool.store import guards
from memtool.store.documents import PERSON
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.store.transaction import Receipt
from memtool.text.names import new_id

REASONS = ("declared", "shape", "changed", "failed")
_SMALL_LOG = 64 * 1024
_EVENTS_LOOKED_AT = 1000


@dataclass(frozen=True, kw_only=True)
class Recorded(Receipt):
    uses: int


@dataclass(frozen=True, kw_only=True)
class Ran(Receipt):
    executors: list[str]
    output: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Wanted(Receipt):
    id: str
    after: str | None
    type: str | None
    proto_mnest: bool
    """False for an executor that exists and failed: that is a mark on its quality."""


@dataclass(frozen=True, kw_only=True)
class Frozen(Receipt):
    frozen: bool
    snapshot: str | None
    uses: int
    """At a defrost: those that were logged meanwhile, and count now."""


@dataclass(frozen=True)
class Occasion:
    """What a run or a want was for."""

    context: str = ""
    log: str = ""
    """The session log that the context was read from, and whose privacy it shares."""
    server: str = ""

    def facts(self) -> dict[str, str]:
        return {"context": uses.context_text(self.context), "from": self.log}


def _log(store: Store, reader: Reader, summary: str, events: Sequence[dict[str, Any]]) -> Receipt:
    """Add events to the log, as the reader's. Only the person may name another project in them."""
    facts = {"by": reader.agent}
    if reader.project or reader.agent:
        facts["project"] = reader.project
    receipt = uses.append(store, Operation("use", reader.actor, summary), [event | facts for event in events])
    unread, total = derived.unread_bytes(store)
    # graph.yaml follows at once while the log is small, then whenever a tenth is new: so the cost stays flat.
    if events and (total < _SMALL_LOG or 10 * unread >= total):
        receipt.missing.extend(derived.derive(store, with_traces=False).missing)
    return receipt


def record(store: Store, reader: Reader, lines: Iterable[str | Mapping[str, Any]]) -> Recorded:
    checked = uses.read_lines(lines)
    used = [use for use in checked if use["tools"]]
    receipt = _log(store, reader, f"Record {count(len(used), 'use')}", used)
    if unused := len(checked) - len(used):
        receipt.missing.append(f"{count(unused, 'line')} named no tool.")
    return Recorded(uses=len(used), **vars(receipt))


def limits_for(store: Store, reader: Reader, folder: str, seconds: float | None) -> Limits:
    """A run's limits. An agent's stays within its project and the folders that the person has allowed."""
    if seconds is not None and not 0 < seconds <= 86400:
        raise MemtoolError("usage", f"The time limit is {seconds}.", "Give it in seconds, above 0.")
    allowed = list(store.local("allowed").get("folders", ()))
    if folder:
        allowed.append(os.path.realpath(folder))
    apart = [project["folder"] for project in store.local("choices").get("projects", ()) if project["vault"] != "this"]
    closed = tuple(place for place in apart if not Path(folder).is_relative_to(place))
    return Limits(folder, allowed if reader.agent else None, seconds or SECONDS, closed)


def run(
    store: Store, reader: Reader, names: Sequence[str], inputs: Mapping[str, Any], occasion: Occasion, limits: Limits
) -> Ran:
    """Run executors as a chain, and log them as one request."""
    by_name, problems = executors.read_all(store)
    for problem in problems:
        if problem.path in map(executors.manifest_path, names):
            raise MemtoolError("refused", f"{problem.path}: {problem.message}.", problem.repair)
    chosen = [find(by_name, name) for name in names]
    if not chosen or not isinstance(inputs, Mapping):
        message = "Name an executor, and give its input as one object."
        raise MemtoolError("usage", message, "`memtool executor list` has them.")
    scripts, parts = [], list[str]()
    for executor in chosen:
        scripts += runnable(store, by_name, executor)
        parts += executor.steps if executor.is_fusion else [executor.name]
    takes = executors.chained("", "", scripts).takes
    if unknown := next((key for key in inputs if key not in takes), None):
        hint = did_you_mean(unknown, tuple(takes)) if takes else "It takes nothing."
        raise MemtoolError("usage", f"{names[-1]} takes no `{unknown}`.", hint)
    tools, summary = list(names), f"Run {', '.join(names)}"
    use = {"tools": tools, "parts": parts if parts != tools else [], **occasion.facts(), "ran": occasion.server or True}
    try:
        output = run_scripts(store, scripts, inputs, limits)
    except ScriptFailed as failure:
        _log(store, reader, summary, [use | {"outcome": "failure", "failed": [failure.name]}])
        raise
    return Ran(executors=tools, output=output, **vars(_log(store, reader, summary, [use])))


def want(
    store: Store, reader: Reader, text: str, after: str | None, type_: str | None, reason: str, occasion: Occasion
) -> Wanted:
    """Log that a tool was missing. Without `after`, it follows the last executor of the reader's last use."""
    guards.require_text(text, "wanted tool")
    if reason not in REASONS:
        raise MemtoolError("usage", f"{reason!r} is not a reason.", did_you_mean(reason, REASONS))
    mnestome, text = mnestome_of(store), uses.context_text(text)
    with current_table(store) as table:
        latest = [event.data for event in table.latest_uses(_EVENTS_LOOKED_AT, reader)]
    last_tools = (use["tools"][-1] for use in latest[:20] if use.get("by", "") == (reader.agent or ""))
    try:
        after = uses.executor_name(after) if after else next(last_tools, None)
    except ValueError as error:
        message = f"`after` is no executor: {error}."
        raise MemtoolError("usage", message, "Give the tool's name.", parameter="after") from None
    exists = text in mnestome.executors or any(text in use["tools"] for use in latest)
    if reason == "failed" and not exists:
        hint = "For `failed`, give the name of the one that failed."
        raise MemtoolError("not-found", f"No executor is called {text!r}.", hint)
    if reason != "failed" and mnestome.executor(text).is_born:
        hint = "If it let you down, give the reason `failed`."
        raise MemtoolError("refused", f"{text} exists, so it is not missing.", hint)
    if type_:
        type_ = uses.context_text(type_)[:80]
    else:
        type_ = ", ".join(dict.fromkeys(mnestome.executor(after or "").gives.values())) or None
    event = {"want": text, "id": new_id(), "after": after, "type": type_, "reason": reason, **occasion.facts()}
    receipt = _log(store, reader, "Record a want", [event])
    return Wanted(id=str(event["id"]), after=after, type=type_, proto_mnest=reason != "failed", **vars(receipt))


def switch_back(store: Store, switched: revert.Switched, reason: str) -> revert.Reverted:
    """Undo a freeze or a defrost by logging its opposite, since the log is only appended to."""
    target = switched.target
    if bool(mnestome_of(store).graph.frozen) == switched.frozen:
        message = f"A later operation has already taken back {target.id}. Nothing was changed."
        raise MemtoolError("refused", message, "To undo another, name it: `memtool log`, then `memtool undo ID`.")
    operation = Operation("undo", PERSON, f"Undo: {target.summary}", reason, undoes=target.id)
    receipt = uses.append(store, operation, [{"freeze" if switched.frozen else "defrost": True}])
    return revert.Reverted(target=target, paths=list(log.find(store, operation.id).paths), **vars(receipt))


def freeze(store: Store, frozen: bool, reason: str) -> Frozen:
    graph = mnestome_of(store).graph
    if bool(graph.frozen) == frozen:
        state = "frozen already" if frozen else "not frozen"
        return Frozen(frozen=frozen, snapshot=None, uses=0, missing=[f"It was {state}."])
    if frozen:
        missing = derived.derive(store, with_traces=True).missing
        snapshot = revert.safeguard(store, reason or "before a freeze")
        receipt = uses.append(store, Operation("freeze", PERSON, "Freeze the mnestome", reason), [{"freeze": True}])
    else:
        receipt = uses.append(store, Operation("defrost", PERSON, "Defrost the mnestome", reason), [{"defrost": True}])
        missing, snapshot = derived.derive(store, with_traces=False).missing, None
    receipt.missing[:0] = missing
    return Frozen(frozen=frozen, snapshot=snapshot, uses=graph.waiting_uses, **vars(receipt))
