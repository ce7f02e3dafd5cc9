"""record, run, want, freeze and defrost: the commands that add to the log."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memtool.errors import MemtoolError, count, did_you_mean
from memtool.history import log, revert
from memtool.mnestome import derived, executors, uses
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.mnestome.scripts import SECONDS, Limits, ScriptFailed, find, run_scripts, runnable
from memtool.mnestome.table import current_table
from memtool.store import guards
from memtool.store.documents import PERSON
from memtool.store.operations import Operation
from memtool.store.reader import Reader, Scope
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
    """graph.yaml follows at once while the log is small, then whenever a tenth is new: so the cost stays flat."""
    facts = {"by": reader.agent} | ({"project": reader.project} if reader.project or reader.agent else {})
    receipt = uses.append(store, Operation("use", reader.actor, summary), [event | facts for event in events])
    unread, total = derived.unread_bytes(store)
    if events and (total < _SMALL_LOG or 10 * unread >= total):
        receipt.missing.extend(derived.derive(store, with_traces=False).missing)
    return receipt


def record(store: Store, reader: Reader, lines: Iterable[str | Mapping[str, Any]]) -> Recorded:
    found = uses.read_lines(lines)
    used = [each for each in found if each["tools"]]
    receipt = _log(store, reader, f"Record {count(len(used), 'use')}", used)
    if unused := len(found) - len(used):
        receipt.missing.append(f"{count(unused, 'line')} named no tool.")
    return Recorded(uses=len(used), **vars(receipt))


def limits_for(store: Store, reader: Reader, folder: str, seconds: float | None) -> Limits:
    """An agent's run stays within its project and the folders that the person has allowed."""
    if seconds is not None and not 0 < seconds <= 86400:
        raise MemtoolError("usage", f"The time limit is {seconds}.", "Give it in seconds, above 0.")
    allowed = [*filter(None, [folder and os.path.realpath(folder)]), *store.local("allowed").get("folders", ())]
    elsewhere = [each["folder"] for each in store.local("choices").get("projects", ()) if each["vault"] != "this"]
    closed = [each for each in elsewhere if not Path(folder).is_relative_to(each)]
    return Limits(folder, allowed if reader.agent else None, seconds or SECONDS, tuple(closed))


def run(
    store: Store, reader: Reader, names: Sequence[str], given: Mapping[str, Any], occasion: Occasion, limits: Limits
) -> Ran:
    """Several executors form a chain, and are one request."""
    known, problems = executors.read_all(store)
    if broken := next((each for each in problems if each.path in map(executors.manifest_path, names)), None):
        raise MemtoolError("refused", f"{broken.path}: {broken.message}.", broken.repair)
    chosen = [find(known, name) for name in names]
    if not chosen or not isinstance(given, Mapping):
        raise MemtoolError(
            "usage", "Name an executor, and give its input as one object.", "`memtool executor list` has them."
        )
    scripts = [script for each in chosen for script in runnable(store, known, each)]
    takes = executors.chained("", "", scripts).takes
    if unknown := next((key for key in given if key not in takes), None):
        hint = did_you_mean(unknown, tuple(takes)) if takes else "It takes nothing."
        raise MemtoolError("usage", f"{names[-1]} takes no `{unknown}`.", hint)
    parts = [name for each in chosen for name in (each.steps if each.fused_after is not None else [each.name])]
    tools, ran = list(names), occasion.server or True
    use = {"tools": tools, "parts": parts if parts != tools else [], **occasion.facts(), "ran": ran}
    try:
        output = run_scripts(store, scripts, given, limits)
    except ScriptFailed as failure:
        _log(store, reader, f"Run {', '.join(names)}", [use | {"outcome": "failure", "failed": [failure.name]}])
        raise
    return Ran(executors=tools, output=output, **vars(_log(store, reader, f"Run {', '.join(names)}", [use])))


def _latest_uses(store: Store, reader: Reader) -> list[dict[str, Any]]:
    """The uses that this reader may know of, the newest first."""
    with current_table(store) as table:
        events = table.latest(_EVENTS_LOOKED_AT, reader)
    used = (event.data for event in reversed(events) if event.data.get("tools"))
    return [use for use in used if reader.sees(Scope(use.get("by", ""), use.get("project", ""), False, False))]


def _require_fitting_reason(mnestome: Mnestome, text: str, reason: str, is_known: bool) -> None:
    script = mnestome.executors.get(text)
    if reason == "failed" and not is_known and not script:
        raise MemtoolError(
            "not-found", f"No executor is called {text!r}.", "For `failed`, give the name of the one that failed."
        )
    if reason != "failed" and script and script.is_born:
        raise MemtoolError(
            "refused", f"{text} exists, so it is not missing.", "If it let you down, give the reason `failed`."
        )


def want(
    store: Store, reader: Reader, text: str, after: str | None, type_: str | None, reason: str, occasion: Occasion
) -> Wanted:
    """Without `after`, it follows the last executor of the last use."""
    guards.require_text(text, "wanted tool")
    if reason not in REASONS:
        raise MemtoolError("usage", f"{reason!r} is not a reason.", did_you_mean(reason, REASONS))
    mnestome, text = mnestome_of(store), uses.context_text(text)
    latest = _latest_uses(store, reader)
    own = (use["tools"][-1] for use in latest[:20] if use.get("by", "") == (reader.agent or ""))
    try:
        after = uses.executor_name(after) if after else next(own, None)
    except ValueError as error:
        message = f"`after` is no executor: {error}."
        raise MemtoolError("usage", message, "Give the tool's name.", parameter="after") from None
    _require_fitting_reason(mnestome, text, reason, any(text in use["tools"] for use in latest))
    gives = mnestome.executors[after].gives if after in mnestome.executors and after else {}
    type_ = uses.context_text(type_)[:80] if type_ else ", ".join(dict.fromkeys(gives.values())) or None
    event = {"want": text, "id": new_id(), "after": after, "type": type_, "reason": reason, **occasion.facts()}
    receipt = _log(store, reader, "Record a want", [event])
    return Wanted(id=str(event["id"]), after=after, type=type_, proto_mnest=reason != "failed", **vars(receipt))


def switch_back(store: Store, switched: revert.Switched, reason: str) -> revert.Reverted:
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
    missing = derived.derive(store, with_traces=True).missing if frozen else []
    snapshot = revert.safeguard(store, reason or "before a freeze") if frozen else None
    verb = "freeze" if frozen else "defrost"
    receipt = uses.append(store, Operation(verb, PERSON, f"{verb.capitalize()} the mnestome", reason), [{verb: True}])
    missing += [] if frozen else derived.derive(store, with_traces=False).missing
    receipt.missing[:0] = missing
    return Frozen(frozen=frozen, snapshot=snapshot, uses=graph.waiting_uses, **vars(receipt))
