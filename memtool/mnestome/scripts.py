"""Running a script: only as approved on this machine, with a time limit, bounded output and a bare environment."""

import json
import math
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from memtool.errors import MemtoolError, did_you_mean
from memtool.machine.processes import Overrun, run_bounded
from memtool.mnestome.executors import TYPES, Executor
from memtool.store.store import Store
from memtool.text.excerpts import one_line

SECONDS = 30
MOST_BYTES = 1024 * 1024
_PASSED_ON = ("PATH", "SYSTEMROOT", "TZ")
_FOR_THE_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS")
_ISOLATED = ("-I", "-B", "-X", "utf8")
_DEEPEST = 4


@dataclass(frozen=True)
class Limits:
    folder: str
    """Where relative paths begin. Empty for a scratch folder."""
    folders: list[str] | None = None
    """For an agent: the only ones in which files may be used."""
    seconds: float = SECONDS
    closed: tuple[str, ...] = ()
    """Projects within those folders that keep their memory apart."""


class ScriptFailed(MemtoolError):
    """The script ran and did not succeed: a mark on its quality."""

    def __init__(self, name: str, what: str) -> None:
        super().__init__("refused", f"{name} {what}.", "Check its input; `memtool executor show` says what it takes.")
        self.name = name


def is_approved(store: Store, executor: Executor) -> bool:
    """The seed comes with memtool itself, so only what writes needs a word."""
    return (executor.is_seed and not executor.writes) or store.local("approvals").get(executor.name) == executor.digest


def set_approval(store: Store, executor: Executor, approved: bool) -> None:
    with store.changing_local("approvals") as approvals:
        approvals.pop(executor.name, None)
        approvals |= {executor.name: executor.digest} if approved else {}


def find(executors: Mapping[str, Executor], name: str) -> Executor:
    if name not in executors:
        hint = did_you_mean(name, tuple(each.name for each in executors.values() if each.is_born))
        raise MemtoolError("not-found", f"No executor is called {name[:100]!r}.", hint)
    return executors[name]


def scripts_of(executors: Mapping[str, Executor], executor: Executor, depth: int = 0) -> list[Executor] | None:
    """The scripts that it comes down to; `None` for a recipe of the host's tools, or a specification."""
    if executor.code is not None:
        return [executor]
    parts = [
        scripts_of(executors, executors[name], depth + 1) if name in executors and depth < _DEEPEST else None
        for name in executor.steps
    ]
    return [script for part in parts for script in part or ()] if parts and all(parts) else None


def runnable(store: Store, executors: Mapping[str, Executor], executor: Executor) -> list[Executor]:
    scripts = scripts_of(executors, executor)
    if scripts is None:
        what = f"a recipe: call {', then '.join(executor.steps)}" if executor.steps else "not a script"
        raise MemtoolError("refused", f"{executor.name} is {what}.", "memtool runs only scripts.")
    between = [executors[name] for name in executor.steps]
    if waiting := next((each for each in (executor, *between, *scripts) if not is_approved(store, each)), None):
        why = "writes, and is off" if waiting.is_seed else "is not approved on this machine as it is now"
        hint = f"The person can read it and allow it: memtool executor approve {waiting.name}"
        raise MemtoolError("refused", f"{waiting.name} {why}. Nothing was run.", hint)
    return scripts


def mismatch(fields: Mapping[str, str], data: Mapping[str, Any]) -> str:
    for name, kind in fields.items():
        if data.get(name) is None:
            if not kind.endswith("?"):
                return f"`{name}` ({kind}) is missing"
        elif type(data[name]) not in TYPES[kind.removesuffix("?")]:
            return f"`{name}` is not a {kind.removesuffix('?')}"
    return ""


def run_scripts(store: Store, scripts: list[Executor], given: Mapping[str, Any], limits: Limits) -> dict[str, Any]:
    """The caller has made sure that these may run."""
    data, output = dict(given), dict[str, Any]()
    for script in scripts:
        if fault := mismatch(script.takes, data):
            raise MemtoolError("usage", f"{script.name} cannot run: {fault}.", f"It takes {json.dumps(script.takes)}.")
        result = _run(store, script, {name: data[name] for name in script.takes if data.get(name) is not None}, limits)
        data, output = data | result, output | result
    return output


def _run(store: Store, script: Executor, given: dict[str, Any], limits: Limits) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # The bytes that were approved are the bytes that run, whatever the vault holds by now.
        Path(scratch, f"{script.name}.py").write_bytes(script.code or b"")
        closed = [str(store.root), *map(os.path.realpath, [*store.sources().values(), *limits.closed])]
        guards = json.dumps({"scratch": scratch, "writes": script.writes, "folders": limits.folders, "closed": closed})
        harness = str(Path(__file__).with_name("harness.py"))
        command = [sys.executable, *_ISOLATED, harness, os.path.join(scratch, f"{script.name}.py"), guards]
        names = _PASSED_ON + (_FOR_THE_DESKTOP if script.writes else ())
        environment = {name: os.environ[name] for name in names if name in os.environ}
        environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), scratch)
        kinds = script.takes
        given = {k: os.path.expanduser(v) if kinds[k].startswith("path") else v for k, v in given.items()}
        try:
            done = run_bounded(
                command, json.dumps(given).encode(), limits.folder or scratch, environment, limits.seconds, MOST_BYTES
            )
        except Overrun as overrun:
            raise ScriptFailed(script.name, f"{overrun}, and was stopped") from None
    if done.status:
        last_line = one_line(done.errors.strip().rpartition("\n")[2], 300).rstrip(".")
        raise ScriptFailed(script.name, f"failed: {last_line or f'status {done.status}'}")
    try:
        result = json.loads(
            done.output,
            parse_constant=str,
            parse_float=lambda text: float(text) if math.isfinite(float(text)) else text,
        )
    except (ValueError, RecursionError):
        result = None
    if fault := mismatch(script.gives, result) if isinstance(result, dict) else "it is not one JSON object":
        raise ScriptFailed(script.name, f"gave the wrong output: {fault}")
    return dict(result)


def require_examples(store: Store, scripts: list[Executor], executor: Executor) -> None:
    """In a scratch folder, and with no file within reach."""
    for n, (given, wanted) in enumerate(executor.examples, 1):
        try:
            output = run_scripts(store, scripts, given, Limits("", [], SECONDS / 3))
            wrong = ((key, output.get(key), value) for key, value in wanted.items() if output.get(key) != value)
            faults = (f"`{key}` is {json.dumps(got)[:80]}, not {json.dumps(value)[:80]}" for key, got, value in wrong)
            fault = next(faults, "")
        except MemtoolError as error:
            fault = error.message.rstrip(".")
        if fault:
            raise MemtoolError(
                "refused", f"Example {n} does not pass: {fault}. Nothing was changed.", "Reject it, or edit it."
            )
