"""The log of uses, from which all else here is derived. Each machine appends to files of its own."""

import json
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, count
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
_OUTCOMES = dict.fromkeys(("success", "ok", "succeeded", "true", "none"), "success")
_OUTCOMES |= dict.fromkeys(("failure", "failed", "fail", "error", "false"), "failure")
_LISTS = ("tools", "failed", "set", "parts")
_TEXTS = ("context", "want", "after", "type", "reason", "project", "by", "id", "from")
_TIME = re.compile(rb'(?m)^\{"time": "(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d[+-]\d\d:\d\d)"')
_FILE = re.compile(r"(\w+)-(\d+)\.jsonl")


class UseEvent(NamedTuple):
    """A use has `tools`. The others are a `want`, a `freeze`, a `defrost`, and a weight that was `set`."""

    time: float
    machine: str
    number: int
    data: dict[str, Any]


def executor_name(name: object) -> str:
    """A name as it is logged. Any printable text will do: it is never a path or a command. Raises ValueError."""
    bare = unicodedata.normalize("NFC", name).strip() if isinstance(name, str) else ""
    if not bare:
        raise ValueError("a tool's name must be text")
    if len(bare) > _LONGEST_NAME or not bare.isprintable() or redact(bare) != bare:
        raise ValueError(f"the name {redact(bare)[:40]!r} is too long, or holds a control character or a secret")
    return bare


def context_text(text: str) -> str:
    return one_line(readable(redact(text[: 8 * _LONGEST_CONTEXT])), _LONGEST_CONTEXT)


def _use_of(line: object) -> dict[str, Any]:
    """One line of `record`, checked. Raises ValueError."""
    if not isinstance(line, Mapping) or not isinstance(line.get("tools"), list | tuple):
        raise ValueError('it needs the form {"context": "...", "tools": ["a", "b"]}')
    context, failed = line.get("context") or "", line.get("failed", [])
    outcome = _OUTCOMES.get(str(line.get("outcome", "success")).lower())
    if not isinstance(context, str) or outcome is None or not isinstance(failed, list | tuple):
        raise ValueError("`context` is text, `outcome` is success or failure, and `failed` is a list")
    return {
        "project": executor_name(line["project"]) if line.get("project") else "",
        "tools": [executor_name(name) for name in line["tools"]][:MOST_TOOLS],
        "context": context_text(context),
        "outcome": outcome,
        "failed": [executor_name(name) for name in failed][:MOST_TOOLS],
    }


def read_lines(lines: Iterable[str | Mapping[str, Any]]) -> list[dict[str, Any]]:
    uses = []
    for number, line in enumerate(lines, 1):
        try:
            if not isinstance(line, str) or line.strip():
                uses.append(_use_of(json.loads(line) if isinstance(line, str) else line))
        except (ValueError, RecursionError) as error:
            why = "it is not JSON" if isinstance(error, json.JSONDecodeError | RecursionError) else str(error)
            message = f"Line {number}: {why}. Nothing was recorded."
            raise MemtoolError("refused", message, "Correct it, and record all again.") from None
    return uses


def files_of(store: Store) -> dict[str, os.stat_result]:
    """The log's files by name."""
    folder = store.place(USES)
    return {name: os.lstat(f"{folder}/{name}") for name in names_in(folder) if name.endswith(".jsonl")}


def _is_sound(data: dict[str, Any]) -> bool:
    if "set" in data and not (len(data["set"]) == 2 and 0 <= data["weight"] < 1e9):
        return False
    lists = [data[key] for key in _LISTS if key in data]
    texts = [data[key] for key in _TEXTS if key in data]
    return all(type(names) is list for names in lists) and all(type(text) is str for text in chain(texts, *lists))


def read_file(store: Store, name: str) -> tuple[list[UseEvent], list[Problem]]:
    """The events in one file of the log, and what had to be skipped."""
    path, parts = f"{USES}/{name}", _FILE.fullmatch(name)
    try:
        lines = files.read_file(store.place(path))[0].split(b"\n")
    except (Unreadable, MemtoolError) as error:
        return [], [Problem(path, 1, f"it is skipped: {error.args[0]}", "Restore it with git.", "damage")]
    machine, first = (parts[1], int(parts[2]) << 32) if parts else (readable(name), 0)
    events, problems = [], []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            data = json.loads(line)
            if not _is_sound(data):
                raise ValueError
            events.append(UseEvent(datetime.fromisoformat(data["time"]).timestamp(), machine, first + number, data))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            why = "this line is torn or is no use, and is skipped"
            problems.append(Problem(path, number, why, "Repair or delete it; the other lines count."))
    return events, problems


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


def _as_one(request: dict[str, Any], use: dict[str, Any]) -> dict[str, Any]:
    """A request with one more use. A tool that is tried again loses its earlier failure."""
    still_failed = [name for name in request.get("failed", ()) if name not in use["tools"]]
    whole = use | {"tools": request["tools"] + use["tools"], "failed": still_failed + use.get("failed", [])}
    if request.get("parts") or use.get("parts"):
        whole["parts"] = (request.get("parts") or request["tools"]) + (use.get("parts") or use["tools"])
    return whole


def joined(events: Iterable[UseEvent]) -> Iterator[UseEvent]:
    """The events, with the uses of one request made into one, at the place of the first.

    One request is: the calls for one prompt, and scripts that are run for one context or at once by one server.
    """
    request, time = None, 0.0
    for event in events:
        if request and _goes_on(request.data, event.data, event.time - time):
            request = request._replace(data=_as_one(request.data, event.data))
        else:
            if request:
                yield request
            request = event
        time = event.time
    if request:
        yield request


def _line(time: datetime, event: dict[str, Any]) -> bytes:
    """An event as it is logged, without what is empty or goes without saying."""
    keys = {key: value for key, value in event.items() if value not in ("", [], None)}
    if keys.get("outcome") == "success":
        del keys["outcome"]
    return json.dumps({"time": time.isoformat(), **keys}, ensure_ascii=False).encode(errors="replace") + b"\n"


def appending(store: Store, events: Sequence[dict[str, Any]]) -> list[Change]:
    """The changes that add events to this machine's files. Call it within a transaction."""
    if not events:
        return []
    machine = store.machine_id()
    names = filter(None, map(_FILE.fullmatch, files_of(store)))
    last = max((int(name[2]) for name in names if name[1] == machine), default=1)
    paths = (f"{USES}/{machine}-{number:04}.jsonl" for number in count(last))
    path = next(paths)
    before = journal.on_disk(store, path)
    changes, data = [], bytearray(before or b"")
    time = store.clock().replace(microsecond=0)
    with suppress(IndexError, ValueError):
        # A machine's times never run backwards, so its order is that of its lines.
        time = max(time, datetime.fromisoformat(_TIME.findall(data[-32768:])[-1].decode()))
    if data and not data.endswith(b"\n"):
        # After a torn last line, the next begins on a line of its own.
        data += b"\n"
    for event in events:
        if len(data) > _NEW_FILE_AFTER:
            changes.append(Change(path, before, bytes(data)))
            path, before, data = next(paths), None, bytearray()
        data += _line(time, event)
    return [*changes, Change(path, before, bytes(data))]


def append(store: Store, operation: Operation, events: Sequence[dict[str, Any]]) -> Receipt:
    with transaction(store) as current:
        return current.apply(operation, appending(store, events)) if events else Receipt()
