"""The executors as the person sees them, and their approval on this machine."""

import os
from dataclasses import dataclass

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


def _described(store: Store, mnestome: Mnestome, name: str, whole: bool) -> Described:
    own, graph = mnestome.executors.get(name) or Executor(name=name), mnestome.graph
    usage, runs = graph.usage.get(name, Usage()), scripts.scripts_of(mnestome.executors, own) is not None
    sorts = {"script": own.code is not None, "composed": runs, "recipe": own.steps, "specification": own.purpose}
    sort = next((name for name, holds in sorts.items() if holds), "observed")
    bonds = [
        Bond(
            name=pair[pair[0] == name],
            weight=round(graph.strength(each), 3),
            uses=each.uses,
            state="superseded" if each.is_superseded else "resting" if pair in mnestome.resting else "active",
        )
        for pair, each in (graph.mnests.items() if whole else ())
        if name in pair
    ]
    return Described(
        name=name,
        sort=sort,
        purpose=own.purpose,
        state="archived" if name in mnestome.archived else "fused" if own.fused_into else "active",
        approved=scripts.is_approved(store, own) if runs else None,
        writes=own.writes,
        takes=dict(own.takes),
        gives=dict(own.gives),
        steps=list(own.steps),
        uses=usage.uses,
        failures=usage.failures,
        digest=own.digest if runs else None,
        content=f"{render(own).decode()}\n{as_text(own.code)}".strip() if whole and sort != "observed" else None,
        mnests=sorted(bonds, key=lambda each: (-each.weight, each.name)) if whole else None,
    )


def listing(store: Store, name: str | None) -> Executors:
    mnestome = mnestome_of(store)
    if name is not None and name not in mnestome.graph.usage:
        scripts.find(mnestome.executors, name)
    names = [name] if name is not None else sorted({*mnestome.executors, *mnestome.graph.usage})
    found = [_described(store, mnestome, each, name is not None) for each in names]
    found.sort(key=lambda each: -each.uses)
    return Executors(found, store.local("allowed").get("folders", []), mnestome.missing)


def approve(store: Store, name: str, approved: bool, digest: str | None) -> Described:
    mnestome = mnestome_of(store)
    own = scripts.find(mnestome.executors, name)
    if scripts.scripts_of(mnestome.executors, own) is None:
        raise MemtoolError("refused", f"{name} is not a script.", "Only scripts are run, and need approval.")
    if digest not in (None, own.digest):
        raise MemtoolError("changed", f"{name} changed after you read it. Nothing was approved.", "Read it again.")
    scripts.set_approval(store, own, approved)
    return _described(store, mnestome, name, False)


def allow(store: Store, folder: str, allowed: bool) -> list[str]:
    place = os.path.realpath(os.path.expanduser(folder))
    if allowed and not os.path.isdir(place):
        raise MemtoolError("not-found", f"There is no folder {folder}.", "Name one that exists.")
    with store.changing_local("allowed") as chosen:
        others = set(chosen.get("folders", ())) - {place}
        chosen["folders"] = sorted(others | {place} if allowed else others)
        return list(chosen["folders"])
