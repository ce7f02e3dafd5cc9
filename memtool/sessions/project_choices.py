"""`memtool project`: the person names a folder's project, or chooses its vault."""

import os
from dataclasses import dataclass
from pathlib import Path

from memtool.errors import MemtoolError
from memtool.machine.state import state_folder
from memtool.markdown.splice import set_setting
from memtool.sessions import consent
from memtool.sessions.place import Place, local_identifier
from memtool.sessions.projects import (
    OPENING,
    at,
    carry_team_choices,
    earlier_names,
    former_names,
    known_name,
    name_of,
    register,
    tracked_names,
)
from memtool.store.change import Change
from memtool.store.documents import CHARTER, PERSON
from memtool.store.operations import NAMING, Operation
from memtool.store.project_names import NOW
from memtool.store.rewriting import rewritten
from memtool.store.settings import PROJECTS
from memtool.store.store import Store, no_vault
from memtool.store.transaction import Transaction, transaction
from memtool.text.encoding import decode
from memtool.text.names import slug


@dataclass(frozen=True)
class Project:
    folder: str
    name: str | None
    branch: str | None
    vault: str | None
    """Where its sessions go; `None` when it has no memory at all."""
    listed: bool
    recorded: bool
    missing: list[str]


def project(store: Store, folder: Path, name: str | None, use: str | None, separate: bool = False) -> Project:
    """Show a folder's project, after naming it or choosing its vault: `this`, `none`, `default` or a path."""
    place, missing = at(store, folder), []
    if separate and name is None:
        raise MemtoolError("usage", "A separate project needs a name.", "Add --name NAME.")
    if use is not None:
        _choose(store, place, use)
    if name is not None:
        missing = _name(store, place, name, separate)
    choice = consent.choice_for(consent.choices(str(store.state)), place)
    vault = str(store.root) if choice is None or choice["vault"] == "this" else choice["vault"]
    return Project(
        folder=place.folder,
        name=name_of(Store(Path(vault)), place) if vault else None,
        branch=place.branch or None,
        vault=vault,
        listed=choice is not None,
        recorded=bool(vault) and consent.visit(str(store.root), PERSON, place.folder).capture == "on",
        missing=missing,
    )


def _name(store: Store, place: Place, name: str, separate: bool) -> list[str]:
    """Give a folder's project a name, and say what has become of that which it had under the old one."""
    if not place.name or name != slug(name):
        message = f"{name!r} cannot name a project." if place.name else f"{place.folder} cannot be a project."
        raise MemtoolError("usage", message, "Use a project's folder, and lower-case letters, digits and dashes.")
    old, remarks = name_of(store, place) or name, []
    with transaction(store) as current:
        holder = store.renames().get(name)
        if holder and (separate or holder != old):
            message = f"{name} is an earlier name of {holder}, and still stands for its memories."
            raise MemtoolError("refused", message, f"Choose another name, or {holder} to join that project.")
        if old != name and _carry_rules(current, old, name):
            remarks.append(f"The charter's rules and checks for {old} now hold for {name} too.")
        if old != name and known_name(store, place):
            why_not = "you asked to separate them" if separate else _why_no_rename(store, place, old, name)
            saved = f"Memories, handoffs and logs saved under {old}"
            if why_not:
                remarks.append(f"{saved} keep that name, and are not shown here now, since {why_not}.")
            else:
                _record_rename(current, old, name)
                remarks.append(f"{saved} now belong to {name}, on every machine.")
        carry_team_choices(store, old, name, keep_old=True)
        register(current, place, PERSON, name)
    return remarks


def _why_no_rename(store: Store, place: Place, old: str, new: str) -> str:
    """Why the old name's memories stay behind: they may be another project's, or would reach one. Else empty."""
    if new in earlier_names(store, old):
        # To go back to it for one folder would take what was saved under it from all the others.
        return ""
    local, tracked, here = store.local("projects"), tracked_names(store)[1], place.identifiers[0]
    if not any(here in identifiers for identifiers in local.values()):
        return "no agent has worked in this folder under that name"
    folders = store.local("folders")
    for folder in (folder for name in (old, *earlier_names(store, old)) for folder in folders.get(name, ())):
        other = at(store, Path(folder)) if os.path.isdir(folder) else place
        if here not in other.identifiers and known_name(store, other) == old:
            return f"{folder} still goes by it (if that is the same project, give it the new name too)"
    is_taken = new in {*local, *tracked} - set(former_names(store))
    if is_taken and set(place.identifiers).isdisjoint(tracked.get(new, ())):
        return f"{new} is a project with another history"
    return ""


def _record_rename(current: Transaction, old: str, new: str) -> None:
    """Let `old` and its earlier names stand for `new`, which is nobody's earlier name from now on."""
    data, tracked = tracked_names(current.store)
    earlier = old, *earlier_names(current.store, old)
    identifiers = {mark for name in (*earlier, new) for mark in tracked.get(name, ()) if not mark.startswith(NOW)}
    text, encoding = decode(data or OPENING)
    for name in earlier:
        text = set_setting(text, name, [f"{NOW}{new}"])
    change = Change(PROJECTS, data, encoding.encode(set_setting(text, new, sorted(identifiers)), PROJECTS))
    current.apply(Operation(NAMING, PERSON, f"Name the project {new}"), [change])


def _carry_rules(current: Transaction, old: str, new: str) -> bool:
    """Let the charter's sections for a project hold under its new name. Returns whether there were any.

    The old name stays beside the new one: another machine, or a copy of the repository, may still go by it.
    """
    from memtool.charter.lingering import checks_in_force
    from memtool.charter.sections import with_project_also_named

    store = current.store
    if any(
        check.is_lingering and check.holds_in(old) and not check.holds_in(new) for check in checks_in_force(store, [])
    ):
        message = f"A check of {old} left the charter outside memtool, and a new name would lift it."
        hint = f"Put it back, or confirm its removal with `memtool verify {CHARTER}`."
        raise MemtoolError("refused", f"{message} Nothing was changed.", hint)
    if not store.place(CHARTER).exists():
        return False
    charter = store.read(CHARTER)
    text = with_project_also_named(charter, old, new)
    if text != charter.text:
        change = rewritten(charter, text)
        current.apply(Operation("project", PERSON, f"Let the rules for {old} hold for {new}"), [change])
    return text != charter.text


def _choose(store: Store, place: Place, use: str) -> None:
    vault = None if use == "none" else use
    if use not in ("this", "none", "default"):
        vault = str(Path(use).expanduser().resolve())
        if state_folder(vault) is None:
            raise no_vault(Path(vault))
    here = local_identifier(place.folder)
    with store.changing_local("choices") as chosen:
        consent.note_change(chosen)
        others = chosen.get("projects", [])
        chosen["projects"] = [other for other in others if other["folder"] != place.folder and other["here"] != here]
        if use != "default":
            # A choice for a folder inside a repository is not one for the whole repository.
            identifiers = place.identifiers if place.folder == place.top else ()
            choice = {"folder": place.folder, "here": here, "marks": identifiers, "vault": vault}
            # The drafter works in no folder, and knows a project only by its name.
            chosen["projects"].append(choice | {"name": name_of(store, place) if identifiers else None})
