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
    """Whether it may run here. The seed comes with memtool itself, so of that only what writes needs a word."""
    return (executor.is_seed and not executor.writes) or store.local("approvals").get(executor.name) == executor.digest


def set_approval(store: Store, executor: Executor, approved: bool) -> None:
    with store.changing_local("approvals") as approvals:
        approvals.pop(executor.name, None)
        if approved:
            approvals[executor.name] = executor.digest


def find(executors: Mapping[str, Executor], name: str) -> Executor:
    if name not in executors:
        hint = did_you_mean(name, tuple(executor.name for executor in executors.values() if executor.is_born))
        raise MemtoolError("not-found", f"No executor is called {name[:100]!r}.", hint)
    return executors[name]


def scripts_of(executors: Mapping[str, Executor], executor: Executor, depth: int = 0) -> list[Executor] | None:
    """The scripts that it comes down to; `None` for a recipe of the host's tools, or a specification."""
    if executor.code is not None:
        return [executor]
    scripts = []
    for name in executor.steps:
        if name not in executors or depth >= _DEEPEST:
            return None
        if not (of_step := scripts_of(executors, executors[name], depth + 1)):
            return None
        scripts += of_step
    return scripts or None


def runnable(store: Store, executors: Mapping[str, Executor], executor: Executor) -> list[Executor]:
    """The scripts to run for an executor. Raises unless it and all its parts are approved."""
    scripts = scripts_of(executors, executor)
    if scripts is None:
        what = f"a recipe: call {', then '.join(executor.steps)}" if executor.steps else "not a script"
        raise MemtoolError("refused", f"{executor.name} is {what}.", "memtool runs only scripts.")
    between = [executors[name] for name in executor.steps]
    for part in (executor, *between, *scripts):
        if not is_approved(store, part):
            why = "writes, and is off" if part.is_seed else "is not approved on this machine as it is now"
            hint = f"The person can read it and allow it: memtool executor approve {part.name}"
            raise MemtoolError("refused", f"{part.name} {why}. Nothing was run.", hint)
    return scripts


def mismatch(fields: Mapping[str, str], data: Mapping[str, Any]) -> str:
    """How some data fails to have these fields. Empty if it has them."""
    for name, kind in fields.items():
        if data.get(name) is None:
            if not kind.endswith("?"):
                return f"`{name}` ({kind}) is missing"
        elif type(data[name]) not in TYPES[kind.removesuffix("?")]:
            return f"`{name}` is not a {kind.removesuffix('?')}"
    return ""


def run_scripts(store: Store, scripts: list[Executor], inputs: Mapping[str, Any], limits: Limits) -> dict[str, Any]:
    """Run scripts in a chain, and give all their output. The caller has made sure that they may run."""
    data, output = dict(inputs), dict[str, Any]()
    for script in scripts:
        if fault := mismatch(script.takes, data):
            raise MemtoolError("usage", f"{script.name} cannot run: {fault}.", f"It takes {json.dumps(script.takes)}.")
        result = _run(store, script, {name: data[name] for name in script.takes if data.get(name) is not None}, limits)
        data, output = data | result, output | result
    return output


def _run(store: Store, script: Executor, inputs: dict[str, Any], limits: Limits) -> dict[str, Any]:
    paths = {key: os.path.expanduser(inputs[key]) for key in inputs if script.takes[key].startswith("path")}
    closed = [str(store.root), *map(os.path.realpath, [*store.sources().values(), *limits.closed])]
    names = _PASSED_ON + (_FOR_THE_DESKTOP if script.writes else ())
    environment = {name: os.environ[name] for name in names if name in os.environ}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # The bytes that were approved are the bytes that run, whatever the vault holds by now.
        copy = Path(scratch, f"{script.name}.py")
        copy.write_bytes(script.code or b"")
        guards = json.dumps({"scratch": scratch, "writes": script.writes, "folders": limits.folders, "closed": closed})
        command = [sys.executable, *_ISOLATED, str(Path(__file__).with_name("harness.py")), str(copy), guards]
        environment |= dict.fromkeys(("HOME", "TMPDIR", "TEMP"), scratch)
        data = json.dumps(inputs | paths).encode()
        try:
            done = run_bounded(command, data, limits.folder or scratch, environment, limits.seconds, MOST_BYTES)
        except Overrun as overrun:
            raise ScriptFailed(script.name, f"{overrun}, and was stopped") from None
    if done.status:
        last_line = one_line(done.errors.strip().rpartition("\n")[2], 300).rstrip(".")
        raise ScriptFailed(script.name, f"failed: {last_line or f'status {done.status}'}")
    try:
        result = json.loads(done.output, parse_constant=str, parse_float=_finite_or_text)
    except (ValueError, RecursionError):
        result = None
    fault = mismatch(script.gives, result) if isinstance(result, dict) else "it is not one JSON object"
    if fault:
        raise ScriptFailed(script.name, f"gave the wrong output: {fault}")
    return dict(result)


def _finite_or_text(number: str) -> float | str:
    return float(number) if math.isfinite(float(number)) else number


def _fault_in_example(store: Store, scripts: list[Executor], inputs: dict[str, Any], expected: dict[str, Any]) -> str:
    try:
        output = run_scripts(store, scripts, inputs, Limits("", [], SECONDS / 3))
    except MemtoolError as error:
        return error.message.rstrip(".")
    for key, value in expected.items():
        if output.get(key) != value:
            return f"`{key}` is {json.dumps(output.get(key))[:80]}, not {json.dumps(value)[:80]}"
    return ""


def require_examples(store: Store, scripts: list[Executor], executor: Executor) -> None:
    """Raise unless the examples pass. They run in a scratch folder, with no file within reach."""
    for n, example in enumerate(executor.examples, 1):
        if fault := _fault_in_example(store, scripts, *example):
            message = f"Example {n} does not pass: {fault}. Nothing was changed."
            raise MemtoolError("refused", message, "Reject it, or edit it.")
