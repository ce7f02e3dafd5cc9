"""The executors as the person sees them, and their approval on this machine."""

import os
from dataclasses import dataclass, replace

from memtool.errors import MemtoolError
from memtool.mnestome import scripts
from memtool.mnestome.executors import Executor, render
from memtool.mnestome.graph import Usage
from memtool.mnestome.mnestome import Mnestome, mnestome_of
from memtool.store.store import Store
from memtool.store.uncommitted import as_text


@dataclass(frozen=True, kw_only=True)
class Bond:
    name: str
    weight: float
    """As of now."""
    uses: int
    state: str
    """`active`, `resting` or `superseded`."""


@dataclass(frozen=True, kw_only=True)
class Described:
    name: str
    sort: str
    """`observed`, `script`, `composed`, `recipe` or `specification`."""
    purpose: str
    state: str
    """`active`, `fused` or `archived`."""
    approved: bool | None
    """`None` for what memtool does not run."""
    writes: bool
    takes: dict[str, str]
    gives: dict[str, str]
    steps: list[str]
    uses: int
    failures: int
    digest: str | None
    """Give this to `approve`, which then refuses if the content has changed."""
    content: str | None = None
    mnests: list[Bond] | None = None


@dataclass(frozen=True)
class Executors:
    executors: list[Described]
    folders: list[str]
    """Where an agent's runs may use files, beside its project."""
    missing: list[str]


def _sort_of(executor: Executor, runs: bool) -> str:
    if executor.code is not None:
        return "script"
    if executor.steps:
        return "composed" if runs else "recipe"
    return "specification" if executor.purpose else "observed"


def _described(mnestome: Mnestome, name: str) -> Described:
    executor, usage = mnestome.executor(name), mnestome.graph.usage.get(name, Usage())
    runs = scripts.scripts_of(mnestome.executors, executor) is not None
    return Described(
        name=name,
        sort=_sort_of(executor, runs),
        purpose=executor.purpose,
        state=mnestome.state_of_executor(name),
        approved=scripts.is_approved(mnestome.store, executor) if runs else None,
        writes=executor.writes,
        takes=dict(executor.takes),
        gives=dict(executor.gives),
        steps=list(executor.steps),
        uses=usage.uses,
        failures=usage.failures,
        digest=executor.digest if runs else None,
    )


def _described_whole(mnestome: Mnestome, name: str) -> Described:
    """An executor with its content and its mnests."""
    graph, executor, bonds = mnestome.graph, mnestome.executor(name), []
    for pair, mnest in graph.mnests.items():
        if name in pair:
            other, weight = pair[1] if pair[0] == name else pair[0], round(graph.strength(mnest), 3)
            bonds.append(Bond(name=other, weight=weight, uses=mnest.uses, state=mnestome.state_of_mnest(pair)))
    described = replace(_described(mnestome, name), mnests=sorted(bonds, key=lambda bond: (-bond.weight, bond.name)))
    if described.sort == "observed":
        return described
    return replace(described, content=f"{render(executor).decode()}\n{as_text(executor.code)}".strip())


def listing(store: Store, name: str | None) -> Executors:
    """All executors, the most used first; or the one named, whole."""
    mnestome = mnestome_of(store)
    if name is None:
        described = [_described(mnestome, name) for name in {*mnestome.executors, *mnestome.graph.usage}]
        described.sort(key=lambda executor: (-executor.uses, executor.name))
    else:
        if name not in mnestome.graph.usage:
            scripts.find(mnestome.executors, name)
        described = [_described_whole(mnestome, name)]
    return Executors(described, store.local("allowed").get("folders", []), mnestome.missing)


def approve(store: Store, name: str, approved: bool, digest: str | None) -> Described:
    mnestome = mnestome_of(store)
    executor = scripts.find(mnestome.executors, name)
    if scripts.scripts_of(mnestome.executors, executor) is None:
        raise MemtoolError("refused", f"{name} is not a script.", "Only scripts are run, and need approval.")
    if digest not in (None, executor.digest):
        raise MemtoolError("changed", f"{name} changed after you read it. Nothing was approved.", "Read it again.")
    scripts.set_approval(store, executor, approved)
    return _described(mnestome, name)


def allow(store: Store, folder: str, allowed: bool) -> list[str]:
    place = os.path.realpath(os.path.expanduser(folder))
    if allowed and not os.path.isdir(place):
        raise MemtoolError("not-found", f"There is no folder {folder}.", "Name one that exists.")
    with store.changing_local("allowed") as chosen:
        others = set(chosen.get("folders", ())) - {place}
        chosen["folders"] = sorted(others | {place} if allowed else others)
        return list(chosen["folders"])
