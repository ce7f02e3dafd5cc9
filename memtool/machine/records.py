"""This machine's own records, and their shapes. Hooks import this, so it loads next to nothing."""

import os
from typing import Any

from memtool.machine.state import read_json, write_json

_NOTHING = type(None)
_TARGET = {"what": {str}, "live": [{str}], "versions": [[{str}]], "paths": [{str}], "words": [{str}]}
_OWED = {"commit": {str}, "erased": _TARGET, "choices": [[{str}]]}
_NEEDED = ((_TARGET, _TARGET.keys()), (_OWED, {"commit"}))
# A set lists the types or values that may stand there. A mapping names its keys, or has `str` for any key.
SHAPES: dict[str, Any] = {
    "choices": {
        "capture": {"on", "handoffs", "paused"},
        "unlisted": {bool},
        "start_watcher": {bool},
        "changed": [{float, int}],
        "projects": [{"folder": {str}, "here": {str}, "marks": [{str}], "vault": {str, _NOTHING}}],
        "agents": {str: {"share": {"all", "own", "none"}, "hooks": {bool}}},
    },
    "sources": {str: {str}},
    "projects": {str: [{str}]},
    "folders": {str: [{str}]},
    "team": {
        str: {
            "read": {bool},
            "checks": [{"verdict": {"deny", "ask"}, "subject": {str}, "glob": {str}, "rule": {str}}],
        }
    },
    "machine": {"id": {str}},
    "allowed": {"folders": [{str}]},
    "approvals": {str: {str, _NOTHING}},
    "drafter": {
        **{key: {str, _NOTHING} for key in ("command", "named", "since", "account", "share")},
        **{key: {int} for key in ("seconds", "cap")},
        **{key: {bool} for key in ("lessons", "backlog", "declined")},
        "model": {str},
    },
    "drafter-usage": {
        "tokens": {str: {str: {int}}},
        "failure": {str},
        "failures_in_a_row": {int},
        **{key: {int, float} for key in ("failed_at", "paused_until")},
    },
    "spent": {str: [{str, int}]},
    "channel": {"messages": [{}]},
    "remote": {"name": {str}, "urls": [{str}], "branch": {str}, "their_branch": {str}},
    "sync": {
        "seen": {str},
        "synced": {str},
        "failure": {str},
        "every": {int, float, _NOTHING},
        "owed": _OWED,
        "sessions": {bool},
        "looked": {str},
        "may_be_public": {bool},
    },
    "unpublished": {str: {str: {str}}},
    "erasing": {"id": {str}, "target": _TARGET},
    "obstacle": {"why": {str}},
}
_KEPT_TWICE = ("choices", "team", "projects", "folders")
"""The records whose loss would lift a restriction: they hold it, or say which project it binds."""
_CHOICES_REPAIR = (
    "Repair it. If you delete it, every agent reads all and every project is logged, until you choose again."
)


def _spare_copy(state: str, name: str) -> str:
    # Beside the folder, so that it outlasts the loss of all that is in there.
    return os.path.join(f"{state}-spare", f"{name}.json")


def record_place(state: str, name: str) -> str:
    """Where a record is read from: its spare copy stands in for one that is absent."""
    place = os.path.join(state, f"{name}.json")
    return _spare_copy(state, name) if name in _KEPT_TWICE and not os.path.exists(place) else place


def without_spare_copy(state: str) -> list[str]:
    """The records that are there only once, and should be there twice."""
    uncopied = (name for name in _KEPT_TWICE if not os.path.exists(_spare_copy(state, name)))
    return [name for name in uncopied if os.path.exists(record_place(state, name))]


def write_spare_copy(state: str, name: str, data: dict[str, Any]) -> None:
    write_json(_spare_copy(state, name), data)


def write_record(state: str, name: str, data: dict[str, Any]) -> None:
    if name in _KEPT_TWICE:
        write_spare_copy(state, name, data)
    write_json(os.path.join(state, f"{name}.json"), data)


def read_record(state: str, name: str) -> dict[str, Any]:
    """One of the records. If it is absent, its spare copy stands in, or else it is empty. Raises Damaged."""
    place = record_place(state, name)
    try:
        data = read_json(place)
        if where := _misfit(data, SHAPES.get(name, {}), "", False):
            raise ValueError(f"{place} is damaged: `{where.lstrip('.')}` is not what memtool writes there")
    except ValueError as error:
        from memtool.errors import Damaged

        raise Damaged("settings", f"{error}.", _repair(place, _spare_copy(state, name), name)) from None
    return data


def project_folders(state: "str | os.PathLike[str]") -> dict[str, list[str]]:
    """The folders in which each project has had sessions. Damage here must stop no hook, and gives none."""
    try:
        return read_record(os.fspath(state), "folders")
    except (OSError, ValueError):
        return {}


def _repair(damaged: str, spare: str, name: str) -> str:
    if damaged != spare and os.path.exists(spare):
        return "Delete it, and memtool goes on from its spare copy."
    return _CHOICES_REPAIR if name == "choices" else "Repair or delete it."


def _misfit(value: Any, shape: Any, where: str, needs_all_keys: bool) -> str:
    if isinstance(shape, set):
        return "" if type(value) in shape or (isinstance(value, str) and value in shape) else where
    if not isinstance(value, type(shape)) or (
        needs_all_keys and isinstance(shape, dict) and shape.keys() - value.keys()
    ):
        return where
    if any(shape is strict and keys - value.keys() for strict, keys in _NEEDED):
        return where
    if isinstance(shape, list):
        found = (_misfit(item, shape[0], f"{where}[{n}]", True) for n, item in enumerate(value))
    else:
        known = {key: shape.get(key, shape.get(str)) for key in value if key in shape or str in shape}
        found = (_misfit(value[key], inner, f"{where}.{key}", False) for key, inner in known.items())
    return next(filter(None, found), "")
