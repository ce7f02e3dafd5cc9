"""Which vault a command means. Hooks import this, so it loads next to nothing."""

import os

from memtool.store.machine import read_json


def user_file() -> str:
    from platformdirs import user_config_dir

    return os.path.join(user_config_dir("memtool", appauthor=False), "config.json")


def default_vault() -> str | None:
    try:
        found = read_json(user_file()).get("default_vault")
    except (OSError, ValueError):
        return None
    return found if isinstance(found, str) else None


def offer_as_default(root: str, wanted: bool | None) -> bool:
    """Unless told otherwise, a vault becomes the default when there is none. Returns whether it is."""
    import json
    from pathlib import Path

    from memtool.store.files import write_file

    current = default_vault()
    if wanted or (wanted is None and not (current and os.path.isdir(current))):
        try:
            write_file(Path(user_file()), json.dumps({"default_vault": root}).encode() + b"\n")
        except OSError:
            return False
        return True
    return current == root


def vault_around(folder: str) -> str | None:
    while not os.path.isfile(os.path.join(folder, "memtool.yaml")):
        folder, inner = os.path.dirname(folder), folder
        if folder == inner:
            return None
    return folder


def find_vault(named: str | None = None) -> str | None:
    """The one named, else `MEMTOOL_VAULT`, else the one around the working directory, else the default."""
    found = named or os.environ.get("MEMTOOL_VAULT") or vault_around(os.getcwd()) or default_vault()
    return os.path.realpath(os.path.expanduser(found)) if found else None
