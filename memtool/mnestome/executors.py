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
    def digest(self) -> str:
        """Of all that decides what running it does. Line ends are git's to change."""
        facts = json.dumps([self.name, self.takes, self.gives, self.writes, self.steps], sort_keys=True)
        return hashlib.sha256(facts.encode() + b"\0" + (self.code or b"").replace(b"\r\n", b"\n")).hexdigest()


def fields_of(value: Value, key: str) -> dict[str, str]:
    """Raises ValueError."""
    if not isinstance(value or {}, dict):
        raise ValueError(f"`{key}` must map each field to its type")
    found = {name: str(kind) for name, kind in value.items()} if isinstance(value, dict) else {}
    for name, kind in found.items():
        if kind.removesuffix("?") not in TYPES or not re.fullmatch(r"\w{1,40}", name):
            bad = one_line(f"{name}: {kind}", 60)
            raise ValueError(f"`{bad}` under `{key}` needs a plain name and one of the types {', '.join(TYPES)}")
    return found


def example_of(text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """From `INPUT => OUTPUT`. Raises ValueError."""
    try:
        given, end = json.JSONDecoder().raw_decode(text.strip())
        rest = text.strip()[end:].lstrip()
        wanted = json.loads(rest[2:]) if rest.startswith("=>") else None
    except (ValueError, RecursionError):
        given = wanted = None
    if not isinstance(given, dict) or not isinstance(wanted, dict) or not wanted:
        raise ValueError('an example has the form {"text": "a"} => {"text": "A"}')
    return given, wanted


def parse(stem: str, manifest: bytes, code: bytes | None) -> Executor:
    """Raises ValueError."""
    try:
        said = Loader().load(readable(decode(manifest)[0]))
    except (BadYaml, Unreadable) as error:
        raise ValueError(f"it is not valid YAML ({error.reason})") from None
    if not isinstance(said, dict) or as_bool(said.get("writes") or "false") is None:
        raise ValueError("it must be keys with values, and `writes` true or false")
    keys = "name", "purpose", "fused_into", "fused_after"
    text = {key: one_line(" ".join(strings(said.get(key, "")))) for key in keys}
    return Executor(
        name=stem if code is not None else text["name"] or stem,
        purpose=text["purpose"],
        takes=fields_of(said.get("takes", ""), "takes"),
        gives=fields_of(said.get("gives", ""), "gives"),
        writes=bool(as_bool(said.get("writes", ""))),
        examples=tuple(map(example_of, strings(said.get("examples", "")))),
        steps=tuple(strings(said.get("steps", ""))),
        fused_after=int(text["fused_after"]) if text["fused_after"] else None,
        fused_into=text["fused_into"],
        fills=tuple(strings(said.get("fills", ""))),
        code=code,
    )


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
        examples = (" => ".join(json.dumps(side) for side in each).replace("'", "''") for each in executor.examples)
        lines += ["examples:", *(f"  - '{each}'" for each in examples)]
    return "\n".join([*lines, ""]).encode()


def manifest_path(name: str) -> str:
    """An observed tool may be called anything, so its file gets a safe name of its own."""
    is_plain = SCRIPT_NAME.fullmatch(name) and slug(name, "x") == name.replace("_", "-")
    stem = name if is_plain else f"{slug(name, 'tool')}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
    return f"{FOLDER}/{stem}.yaml"


def script_path(name: str) -> str:
    return f"{FOLDER}/{name}.py"


@cache
def seed() -> dict[str, Executor]:
    scripts = sorted(shipped("templates/seed").glob("*.py"))
    found = (parse(each.stem, each.with_suffix(".yaml").read_bytes(), each.read_bytes()) for each in scripts)
    return {each.name: replace(each, is_seed=True) for each in found}


def read_all(store: Store) -> tuple[dict[str, Executor], list[Problem]]:
    """A manifest without a script only adds its keys to a seed of that name."""
    found, problems = dict(seed()), []
    for stem in (Path(name).stem for name in names_in(store.place(FOLDER)) if name.endswith(".yaml")):
        path = f"{FOLDER}/{stem}.yaml"
        try:
            has_script = SCRIPT_NAME.fullmatch(stem) and (store.root / script_path(stem)).exists()
            code = files.read_file(store.place(script_path(stem)))[0] if has_script else None
            own = replace(parse(stem, files.read_file(store.place(path))[0], code), path=path)
        except (ValueError, Unreadable, MemtoolError) as error:
            problems.append(Problem(path, 1, f"this executor is skipped: {error.args[0]}", "Correct its manifest."))
            continue
        is_addition = own.name in seed() and not own.is_born
        found[own.name] = replace(seed()[own.name], fused_into=own.fused_into, path=path) if is_addition else own
    return found, problems


def chained(name: str, purpose: str, steps: list[Executor]) -> Executor:
    """Each step takes its fields from what was given and from what the steps before it gave."""
    takes, gives = dict[str, str](), dict[str, str]()
    for step in steps:
        needed = {key: kind for key, kind in step.takes.items() if key not in gives}
        takes |= {key: kind for key, kind in needed.items() if takes.get(key, "?").endswith("?")}
        gives |= step.gives
    writes, names = any(step.writes for step in steps), tuple(step.name for step in steps)
    return Executor(name=name, purpose=purpose, takes=takes, gives=gives, writes=writes, steps=names)
