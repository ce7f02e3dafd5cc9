"""The log of uses, from which all else here is derived. Each machine appends to files of its own."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from memtool.errors import MemtoolError, Problem, Unreadable
from memtool.machine import files
from memtool.machine.state import names_in
from memtool.store import journal
from memtool.store.change import Change
from memtool.store.operations import USES, Operation
from memtool.store.store import Store
from memtool.store.transaction import Receipt, transaction
from memtool.text.encoding import readable
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

MOST_TOOLS = 200
SCRIPT = "script"
"""The reason of a want that stands for a throwaway script."""
_LONGEST_NAME = 100
_LONGEST_CONTEXT = 600
_NEW_FILE_AFTER = 256 * 1024
"""Small files keep an append as cheap in an old vault as in a new one."""
_ONE_REQUEST_SECONDS, _AT_ONCE_SECONDS = 1800, 60
_OUTCOMES = {
    "success": ("success", "ok", "succeeded", "true"),
    "failure": ("failure", "failed", "fail", "error", "false"),
}
_FILE = re.compile(r"(\w+)-(\d+)\.jsonl")


class UseEvent(NamedTuple):
    """A use has `tools`. The others are a `want`, a `freeze`, a `defrost`, and a weight that was `set`."""

    time: float
    machine: str
    number: int
    data: dict[str, Any]


@dataclass
class UseLog:
    events: list[UseEvent] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def executor_name(name: object) -> str:
    """Any printable text will do: a name is never a path or a command. Raises ValueError."""
    if not isinstance(name, str) or not (bare := unicodedata.normalize("NFC", name).strip()):
        raise ValueError("a tool's name must be text")
    if len(bare) > _LONGEST_NAME or not bare.isprintable() or redact(bare) != bare:
        raise ValueError(f"the name {redact(bare)[:40]!r} is too long, or holds a control character or a secret")
    return bare


def context_text(text: str) -> str:
    return one_line(readable(redact(text[: 8 * _LONGEST_CONTEXT])), _LONGEST_CONTEXT)


def use_of(given: object) -> dict[str, Any]:
    """One line of `record`, checked. Raises ValueError."""
    if not isinstance(given, Mapping) or not isinstance(given.get("tools"), list | tuple):
        raise ValueError('it needs the form {"context": "...", "tools": ["a", "b"]}')
    context, said = given.get("context") or "", str(given.get("outcome", "success")).lower()
    outcome = next((name for name, words in _OUTCOMES.items() if said in (*words, "none")), None)
    if not isinstance(context, str) or outcome is None or not isinstance(given.get("failed", []), list | tuple):
        raise ValueError("`context` is text, `outcome` is success or failure, and `failed` is a list")
    return {
        **({"project": executor_name(given["project"])} if given.get("project") else {}),
        "tools": [executor_name(name) for name in given["tools"]][:MOST_TOOLS],
        "context": context_text(context),
        "outcome": outcome,
        "failed": [executor_name(name) for name in given.get("failed", ())][:MOST_TOOLS],
    }


def read_lines(lines: Iterable[str | Mapping[str, Any]]) -> list[dict[str, Any]]:
    found = []
    for number, line in enumerate(lines, 1):
        try:
            if not isinstance(line, str) or line.strip():
                found.append(use_of(json.loads(line) if isinstance(line, str) else line))
        except (ValueError, RecursionError) as error:
            why = "it is not JSON" if isinstance(error, json.JSONDecodeError | RecursionError) else str(error)
            raise MemtoolError(
                "refused", f"Line {number}: {why}. Nothing was recorded.", "Correct it, and record all again."
            ) from None
    return found


def files_of(store: Store) -> dict[str, os.stat_result]:
    """The log's files by name."""
    folder = store.place(USES)
    return {name: os.lstat(f"{folder}/{name}") for name in names_in(folder) if name.endswith(".jsonl")}


def _is_sound(data: dict[str, Any]) -> bool:
    lists = (data.get(key, []) for key in ("tools", "failed", "set", "parts"))
    texts = (data.get(key, "") for key in ("context", "want", "after", "type", "reason", "project", "by", "id", "from"))
    is_set = "set" not in data or (len(data["set"]) == 2 and 0 <= data["weight"] < 1e9)
    return (
        is_set
        and all(type(each) is str for each in texts)
        and all(type(each) is list and all(type(name) is str for name in each) for each in lists)
    )


def read_file(store: Store, name: str) -> UseLog:
    path, found, log = f"{USES}/{name}", _FILE.fullmatch(name), UseLog()
    try:
        lines = files.read_file(store.place(path))[0].split(b"\n")
    except (Unreadable, MemtoolError) as error:
        return UseLog([], [Problem(path, 1, f"it is skipped: {error.args[0]}", "Restore it with git.", "damage")])
    machine, first = (found[1], int(found[2]) << 32) if found else (readable(name), 0)
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                data = json.loads(line)
                if not _is_sound(data):
                    raise ValueError
                time = datetime.fromisoformat(data["time"]).timestamp()
                log.events.append(UseEvent(time, machine, first + number, data))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            why = "this line is torn or is no use, and is skipped"
            log.problems.append(Problem(path, number, why, "Repair or delete it; the other lines count."))
    return log


def _goes_on(request: dict[str, Any], data: dict[str, Any], seconds: float) -> bool:
    """Whether a use belongs to the request before it, whose last use was some seconds earlier."""
    if "tools" not in request or "tools" not in data:
        return False
    if any(request.get(key) != data.get(key) for key in ("context", "by", "ran")):
        return False
    if not data.get("ran"):
        return "from" in data and request.get("from") == data["from"]
    if data.get("context"):
        return seconds < _ONE_REQUEST_SECONDS
    return isinstance(data["ran"], str) and seconds < _AT_ONCE_SECONDS


def joined(events: Iterable[UseEvent]) -> Iterator[UseEvent]:
    """The events, with the uses of one request made into one, at the place of the first.

    One request is: the calls for one prompt, and scripts that are run for one context or at once by one server.
    """
    request, time = None, 0.0
    for event in events:
        if request and _goes_on(request.data, event.data, event.time - time):
            lists = {key: request.data.get(key, []) + event.data.get(key, []) for key in ("tools", "parts")}
            still_failed = [name for name in request.data.get("failed", ()) if name not in event.data["tools"]]
            request = request._replace(
                data=event.data | lists | {"failed": still_failed + event.data.get("failed", [])}
            )
        else:
            if request:
                yield request
            request = event
        time = event.time
    if request:
        yield request


def appending(store: Store, events: Sequence[dict[str, Any]]) -> list[Change]:
    """Call it within a transaction. A machine's times never run backwards, so its order is that of its lines."""
    machine = store.machine_id()
    named = filter(None, map(_FILE.fullmatch, files_of(store)))
    number = max((int(found[2]) for found in named if found[1] == machine), default=1)
    before = journal.on_disk(store, f"{USES}/{machine}-{number:04}.jsonl")
    time = store.clock().replace(microsecond=0)
    if last := re.findall(rb'(?m)^\{"time": "(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d)"', (before or b"")[-32768:]):
        time = max(time, datetime.fromisoformat(last[-1].decode()))
    # After a torn last line, the next begins on a line of its own.
    changes, data = [], bytearray(before or b"") + (b"\n" if before and not before.endswith(b"\n") else b"")
    for event in events:
        if len(data) > _NEW_FILE_AFTER:
            changes.append(Change(f"{USES}/{machine}-{number:04}.jsonl", before, bytes(data)))
            number, before, data = number + 1, None, bytearray()
        kept = {key: value for key, value in event.items() if value not in ("", [], None, "success") or key == "tools"}
        data += json.dumps({"time": time.isoformat(), **kept}, ensure_ascii=False).encode(errors="replace") + b"\n"
    return [*changes, Change(f"{USES}/{machine}-{number:04}.jsonl", before, bytes(data))] if events else []


def append(store: Store, operation: Operation, events: Sequence[dict[str, Any]]) -> Receipt:
    with transaction(store) as current:
        return current.apply(operation, appending(store, events)) if events else Receipt()
