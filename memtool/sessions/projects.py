"""Projects' names. `projects.yaml` ties each name to the identifiers that find it on any machine."""

import os
from contextlib import suppress
from pathlib import Path

from memtool.errors import MemtoolError, Unreadable, closest
from memtool.machine import files
from memtool.machine.records import project_folders
from memtool.markdown.splice import set_setting
from memtool.sessions.place import Place, is_same, place_of
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.operations import NAMING, Operation
from memtool.store.project_names import identifiers_in
from memtool.store.settings import PROJECTS
from memtool.store.store import Store
from memtool.store.transaction import Transaction
from memtool.text.encoding import decode
from memtool.text.names import slug

OPENING = b"# Each project's name, with the marks by which its repository is recognised on any machine.\n"


def tracked_names(store: Store) -> tuple[bytes | None, dict[str, list[str]]]:
    """The bytes of `projects.yaml`, and the identifiers under each name in it."""
    data = files.read_if_there(store.place(PROJECTS))
    try:
        return data, identifiers_in(data)
    except Unreadable as error:
        raise MemtoolError("settings", f"{PROJECTS}: {error.reason}.", error.repair) from None


def known_name(store: Store, place: Place) -> str | None:
    """The name of a project that has one already."""
    if not place.name:
        return None
    for name, identifiers in [*store.local("projects").items(), *tracked_names(store)[1].items()]:
        if is_same(place.identifiers, identifiers):
            # Another machine may have renamed it.
            return store.renames().get(name.casefold(), name)
    return None


def name_of(store: Store, place: Place) -> str | None:
    """A project's name, or the one that it would get. Asking writes nothing."""
    if not place.name:
        return None
    if name := known_name(store, place):
        return name
    taken = {name.casefold() for name in (*store.local("projects"), *tracked_names(store)[1])}
    name = stem = slug(place.name, "project")
    number = 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def remarks_on_name(store: Store, name: str) -> list[str]:
    """A remark if a name is no known project's, but nearly. Any other may be that of one that is still to come."""
    with suppress(MemtoolError):
        known = [*store.local("projects"), *tracked_names(store)[1]]
        if name.casefold() not in map(str.casefold, known) and (meant := closest(name, known)):
            return [f"No project is called {name}, so no session gets this. Did you mean `{meant}`?"]
    return []


def former_names(store: Store) -> list[str]:
    """The names that no repository answers to any more, and that no project has taken along."""
    here = store.local("projects")
    return [name for name, identifiers in tracked_names(store)[1].items() if not identifiers and here.get(name) == []]


def earlier_names(store: Store, project: str | None) -> list[str]:
    """What a project was called before. This needs no settings, since checks hold while those are broken."""
    return store.all_names(project)[1:]


def is_registered(store: Store, place: Place) -> bool:
    name = name_of(store, place) or ""
    identifiers = {*store.local("projects").get(name, ()), *tracked_names(store)[1].get(name, ())}
    folders = project_folders(store.state).get(name, ())
    return identifiers.issuperset(place.identifiers) and place.root in folders


def register(current: Transaction, place: Place, actor: str, name: str | None = None) -> str | None:
    """Fix a project's name, before the first file is saved under it."""
    # A name that the person gives is their act, so a bare `undo` must not reach past it.
    store, operation = current.store, NAMING if name and actor == PERSON else "project"
    name = name or name_of(store, place)
    if name is None:
        return None
    local = reserve(store, place, name)
    for earlier in earlier_names(store, name):
        carry_team_choices(store, earlier, name, keep_old=False)
    data, tracked = tracked_names(store)
    identifiers = sorted({*tracked.get(name, ()), *place.identifiers} - set(local))
    if name not in tracked or sorted(tracked[name]) != identifiers:
        text, encoding = decode(data or OPENING)
        for other, theirs in tracked.items():
            if other != name and is_same(place.identifiers, theirs):
                text = set_setting(text, other, [identifier for identifier in theirs if identifier not in identifiers])
        new = encoding.encode(set_setting(text, name, identifiers), PROJECTS)
        current.apply(Operation(operation, actor, f"Recognise the project {name}"), [Change(PROJECTS, data, new)])
    return name


def reserve(store: Store, place: Place, name: str) -> list[str]:
    """Tie the name to the folder on this machine. Returns the identifiers that do so."""
    local = [identifier for identifier in place.identifiers if identifier.startswith("here:")]
    with store.changing_local("projects") as identifiers:
        for other, theirs in identifiers.items():
            identifiers[other] = [identifier for identifier in theirs if identifier not in local]
        identifiers[name] = sorted({*identifiers.get(name, ()), *local})
    _note_folder(store, name, place.root)
    return local


def _note_folder(store: Store, name: str, folder: str) -> None:
    """Record a folder of the project, as a place to look for the files that its memories name."""
    if folder and folder not in project_folders(store.state).get(name, ()):
        with store.changing_local("folders") as folders:
            folders[name] = list(dict.fromkeys([folder, *filter(os.path.isdir, folders.get(name, ()))]))


def at(store: Store, folder: Path) -> Place:
    if not folder.expanduser().is_dir():
        raise MemtoolError("not-found", f"There is no folder {folder}.", "Name the project's folder.")
    return place_of(str(folder.expanduser()), str(store.root), str(store.state))


def carry_team_choices(store: Store, old: str, new: str, keep_old: bool) -> None:
    """Let the checks that the person has accepted from the project's team bind under its new name too."""
    from memtool.charter.team_checks import TEAM

    if old in store.local(TEAM):
        with store.changing_local(TEAM) as choices:
            choices.setdefault(new, choices[old] if keep_old else choices.pop(old))
