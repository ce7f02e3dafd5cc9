"""Executors' manifests: the vault's own, and the seed that memtool ships."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from memtool.errors import MemtoolError, Problem, Unreadable
from memtool.machine import files
from memtool.machine.state import names_in
from memtool.markdown.yamltext import BadYaml, Loader, Value, Writable, as_bool, dump, strings
from memtool.store.shipped import shipped
from memtool.store.store import Store
from memtool.text.encoding import decode, readable
from memtool.text.excerpts import one_line
from memtool.text.names import slug

FOLDER = "mnestome/executors"
SCRIPT_NAME = re.compile(r"[a-z][a-z0-9_]{1,47}")
TYPES: dict[str, tuple[type, ...]] = {
    "text": (str,),
    "path": (str,),
    "number": (int, float),
    "flag": (bool,),
    "list": (list,),
    "object": (dict,),
}


@dataclass(frozen=True, kw_only=True)
class Executor:
    name: str
    purpose: str = ""
    takes: Mapping[str, str] = field(default_factory=dict)
    """Each field's type. One that ends in `?` may be left out."""
    gives: Mapping[str, str] = field(default_factory=dict)
    writes: bool = False
    examples: tuple[tuple[dict[str, Any], dict[str, Any]], ...] = ()
    steps: tuple[str, ...] = ()
    """For one that is composed of others, or fused from two."""
    fused_after: int | None = None
    """For a fusion: how often its parts had been used together by then."""
    fused_into: str = ""
    fills: tuple[str, ...] = ()
    """The wants that it answers."""
    code: bytes | None = None
    path: str = ""
    """Its manifest in the vault; empty for the seed."""
    is_seed: bool = False

    @property
    def is_born(self) -> bool:
        """False for a specification that still lacks its script, and for a manifest of an observed tool."""
        return self.code is not None or bool(self.steps)

    @property
    def is_fusion(self) -> bool:
        return self.fused_after is not None

    @property
    def digest(self) -> str:
        """A digest of all that decides what running it does. Line ends are git's to change."""
        facts = json.dumps([self.name, self.takes, self.gives, self.writes, self.steps], sort_keys=True)
        return hashlib.sha256(facts.encode() + b"\0" + (self.code or b"").replace(b"\r\n", b"\n")).hexdigest()


def fields_of(value: Value, key: str) -> dict[str, str]:
    """Each field's type, as a manifest gives them under `key`. Raises ValueError."""
    value = value or {}
    if not isinstance(value, dict):
        raise ValueError(f"`{key}` must map each field to its type")
    fields = {name: str(kind) for name, kind in value.items()}
    for name, kind in fields.items():
        if kind.removesuffix("?") not in TYPES or not re.fullmatch(r"\w{1,40}", name):
            bad = one_line(f"{name}: {kind}", 60)
            raise ValueError(f"`{bad}` under `{key}` needs a plain name and one of the types {', '.join(TYPES)}")
    return fields


def example_of(text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The two sides of `INPUT => OUTPUT`. Raises ValueError."""
    try:
        taken, end = json.JSONDecoder().raw_decode(text.strip())
        rest = text.strip()[end:].lstrip()
        expected = json.loads(rest[2:]) if rest.startswith("=>") else None
    except (ValueError, RecursionError):
        taken = expected = None
    if not isinstance(taken, dict) or not isinstance(expected, dict) or not expected:
        raise ValueError('an example has the form {"text": "a"} => {"text": "A"}')
    return taken, expected


def parse(stem: str, manifest: bytes, code: bytes | None) -> Executor:
    """The executor that a manifest describes. Raises ValueError."""
    try:
        loaded = Loader().load(readable(decode(manifest)[0]))
    except (BadYaml, Unreadable) as error:
        raise ValueError(f"it is not valid YAML ({error.reason})") from None
    if not isinstance(loaded, dict) or as_bool(loaded.get("writes") or "false") is None:
        raise ValueError("it must be keys with values, and `writes` true or false")
    keys = "name", "purpose", "fused_into", "fused_after"
    text = {key: one_line(" ".join(strings(loaded.get(key, "")))) for key in keys}
    return Executor(
        name=stem if code is not None else text["name"] or stem,
        purpose=text["purpose"],
        takes=fields_of(loaded.get("takes", ""), "takes"),
        gives=fields_of(loaded.get("gives", ""), "gives"),
        writes=bool(as_bool(loaded.get("writes", ""))),
        examples=tuple(map(example_of, strings(loaded.get("examples", "")))),
        steps=tuple(strings(loaded.get("steps", ""))),
        fused_after=int(text["fused_after"]) if text["fused_after"] else None,
        fused_into=text["fused_into"],
        fills=tuple(strings(loaded.get("fills", ""))),
        code=code,
    )


def parse_proposed(stem: str, manifest: bytes | None, code: bytes | None) -> Executor:
    """The executor of an accepted proposal, which the person may have edited."""
    try:
        return parse(stem, manifest or b"", code)
    except ValueError as error:
        raise MemtoolError("refused", f"The manifest cannot be used: {error}.", "Correct it.") from None


def render(executor: Executor) -> bytes:
    keys: dict[str, Writable] = {
        "name": executor.name,
        "purpose": executor.purpose,
        "takes": executor.takes,
        "gives": executor.gives,
        "writes": executor.writes,
        "steps": executor.steps,
        "fused_after": "" if executor.fused_after is None else str(executor.fused_after),
        "fused_into": executor.fused_into,
        "fills": executor.fills,
    }
    lines = [f"{key}: {dump(value)}" for key, value in keys.items() if value]
    if executor.examples:
        lines.append("examples:")
    for example in executor.examples:
        quoted = " => ".join(map(json.dumps, example)).replace("'", "''")
        lines.append(f"  - '{quoted}'")
    return "\n".join([*lines, ""]).encode()


def manifest_path(name: str) -> str:
    """Where an executor's manifest goes. An observed tool may be called anything, so its file gets a safe name."""
    is_plain = SCRIPT_NAME.fullmatch(name) and slug(name, "x") == name.replace("_", "-")
    stem = name if is_plain else f"{slug(name, 'tool')}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    return f"{FOLDER}/{stem}.yaml"


def script_path(name: str) -> str:
    return f"{FOLDER}/{name}.py"


@cache
def seed() -> dict[str, Executor]:
    """The executors that memtool ships, by name."""
    executors = {}
    for script in sorted(shipped("templates/seed").glob("*.py")):
        executor = parse(script.stem, script.with_suffix(".yaml").read_bytes(), script.read_bytes())
        executors[executor.name] = replace(executor, is_seed=True)
    return executors


def read_all(store: Store) -> tuple[dict[str, Executor], list[Problem]]:
    """The seed and the vault's executors by name, and the manifests that were skipped."""
    executors, problems = dict(seed()), []
    for stem in (Path(name).stem for name in names_in(store.place(FOLDER)) if name.endswith(".yaml")):
        path = f"{FOLDER}/{stem}.yaml"
        try:
            has_script = SCRIPT_NAME.fullmatch(stem) and (store.root / script_path(stem)).exists()
            code = files.read_file(store.place(script_path(stem)))[0] if has_script else None
            executor = replace(parse(stem, files.read_file(store.place(path))[0], code), path=path)
        except (ValueError, Unreadable, MemtoolError) as error:
            problems.append(Problem(path, 1, f"this executor is skipped: {error.args[0]}", "Correct its manifest."))
            continue
        if executor.name in seed() and not executor.is_born:
            # A manifest without a script only adds its keys to the seed of that name.
            executor = replace(seed()[executor.name], fused_into=executor.fused_into, path=path)
        executors[executor.name] = executor
    return executors, problems


def chained(name: str, purpose: str, steps: list[Executor]) -> Executor:
    """The executor that runs these steps. Each takes its fields from the input and from the steps before it."""
    takes, gives = dict[str, str](), dict[str, str]()
    for step in steps:
        needed = {key: kind for key, kind in step.takes.items() if key not in gives}
        takes |= {key: kind for key, kind in needed.items() if takes.get(key, "?").endswith("?")}
        gives |= step.gives
    writes, names = any(step.writes for step in steps), tuple(step.name for step in steps)
    return Executor(name=name, purpose=purpose, takes=takes, gives=gives, writes=writes, steps=names)
