"""The person's choices on this machine: which agent may read what, and which project is recorded where.

Hooks import this, so it loads next to nothing.
"""

import os
import time
from typing import Any, Literal, NamedTuple

from memtool.machine.records import read_record
from memtool.machine.state import state_folder
from memtool.sessions.place import Place, is_same, local_identifier, place_of

MODES = ("on", "handoffs", "paused")
SETUP = 4
"""Goes up whenever people must connect their hosts again."""


class Denied(Exception):
    """The person's choice, not a failure. The argument says which."""


class Visit(NamedTuple):
    """An agent at work in a folder, and what follows from that."""

    vault: str
    state: str
    agent: str
    share: Literal["all", "own"]
    place: Place
    capture: str
    """One of `MODES`."""

    @classmethod
    def from_data(cls, data: list[Any]) -> "Visit":
        visit = cls(*data)
        return visit._replace(place=Place(*visit.place))


def choices(state: str) -> dict[str, Any]:
    defaults = {"capture": "on", "unlisted": True, "start_watcher": True, "projects": [], "agents": {}}
    return defaults | read_record(state, "choices")


def is_drafting() -> bool:
    """Whether this run of a host is memtool's drafter."""
    return bool(os.environ.get("MEMTOOL_DRAFTING"))


def is_off() -> bool:
    """Whether this run of a host is to go without memtool."""
    return is_drafting() or os.environ.get("MEMTOOL_OFF", "").lower() not in ("", "0", "false", "no")


def is_paused(*states: str) -> bool:
    """Whether the person has stopped all logging in one of these vaults."""
    return any(choices(state)["capture"] != "on" for state in states)


def last_chosen(state: str) -> float:
    try:
        return os.stat(os.path.join(state, "choices.json")).st_mtime
    except OSError:
        return 0


def note_change(chosen: dict[str, Any]) -> None:
    """When the person changed what is logged. An import then knows which sessions may have gaps on purpose."""
    chosen.setdefault("changed", []).append(time.time())


def is_set_up(chosen: dict[str, Any], agent: str) -> bool:
    """Whether the host has all that today's `connect` would give it."""
    return bool(chosen["agents"].get(agent, {}).get("setup", 1) >= SETUP)


def choice_for(chosen: dict[str, Any], place: Place) -> dict[str, Any] | None:
    """The nearest choice at or above a folder. A worktree also answers to its main checkout; a `none` wins."""
    if not chosen["projects"] or not place.folder:
        return None
    starts = [place.folder] + ([place.main] if place.main != place.top else [])
    found = [choice for start in starts if (choice := _nearest(chosen["projects"], start, place))]
    return min(found, key=lambda choice: choice["vault"] is not None, default=None)


def _nearest(choices: list[dict[str, Any]], folder: str, place: Place) -> dict[str, Any] | None:
    while True:
        here = local_identifier(folder) if os.path.isdir(folder) else ""
        found = [each for each in choices if here == each["here"]]
        found = found or [each for each in choices if folder == each["folder"]]
        if not found and folder == place.top:
            found = [each for each in choices if is_same(place.identifiers, each["marks"])]
        if found or folder == os.path.dirname(folder):
            return min(found, key=lambda choice: choice["vault"] is not None, default=None)
        folder = os.path.dirname(folder)


def _state(vault: str) -> str:
    state = state_folder(vault)
    if state is None:
        raise FileNotFoundError(f"{vault} is not a vault")
    return state


def visit(vault: str, agent: str, folder: str, seconds: float = 30) -> Visit:
    """Raises Denied; OSError when a vault is missing; ValueError when the choices cannot be read."""
    state = _state(vault)
    place = place_of(folder, vault, state, seconds) if folder else Place()
    involved = [choices(state)]
    choice = choice_for(involved[0], place)
    if choice and not choice["vault"]:
        raise Denied("The person keeps no memory for this project.")
    if choice and choice["vault"] not in ("this", vault):
        vault, state = choice["vault"], _state(choice["vault"])
        involved.append(choices(state))
    # Choosing another vault for a project lets the agents connected here read it there.
    shares = [each["agents"].get(agent, {}).get("share", "all") for each in involved]
    if shares[0] == "none":
        raise Denied(f"The person has disconnected {agent} from this vault.")
    # Where two vaults have a say, the stricter one wins.
    modes = [each["capture"] for each in involved] + ([] if choice or involved[0]["unlisted"] else ["paused"])
    return Visit(vault, state, agent, "own" if "own" in shares else "all", place, max(modes, key=MODES.index))
