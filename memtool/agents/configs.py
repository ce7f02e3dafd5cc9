"""Adding memtool to a host's JSON or TOML file, and taking it out again."""

import json
import re
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from memtool.agents.events import EVENTS
from memtool.agents.hosts import HostFile
from memtool.errors import MemtoolError
from memtool.text.encoding import line_end, with_line_end

SERVER_KEYS: list[tuple[str, ...]] = [("mcpServers", "memtool"), ("mcp_servers", "memtool")]
_OUR_HOOK = re.compile(rf"(?:^|[/\\ ])memtool(?: --vault .+)? hook (?:{'|'.join(EVENTS)})$")
_ABSENT = object()


def parse(file: Path, text: str) -> Any:
    body = text.removeprefix("\ufeff")
    try:
        data = tomlkit.parse(body) if file.suffix == ".toml" else json.loads(body.strip() or "{}")
    except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
        hint = "Repair it, then try again. In a JSON file, comments and trailing commas must go too."
        raise MemtoolError("refused", f"{file} does not parse: {error}. Nothing was changed.", hint) from None
    return _table(data, file, "the top")


def _table(value: Any, file: Path, name: str, kind: type = MutableMapping) -> Any:
    if not isinstance(value, kind):
        message = f"In {file}, {name} is not {'a list' if kind is list else 'a table of keys'}. Nothing was changed."
        raise MemtoolError("refused", message, "Repair it, then try again.")
    return value


def _dumped(file: Path, data: Any, like: str) -> str:
    if file.suffix == ".toml":
        text = tomlkit.dumps(data)
    else:
        margin = re.search(r"\n([ \t]+)\S", like)
        end = "\n" if like[-1:] in "\n" else ""
        text = json.dumps(data, indent=margin[1] if margin else 2, ensure_ascii=False) + end
    return ("\ufeff" if like.startswith("\ufeff") else "") + with_line_end(text, line_end(like))


def value_at(data: Any, key: tuple[str, ...], default: object = _ABSENT) -> Any:
    for name in key:
        if not isinstance(data, MutableMapping) or name not in data:
            return default
        data = data[name]
    return data


def _put(data: Any, key: tuple[str, ...], value: Any, file: Path) -> None:
    for name in key[:-1]:
        if name not in data:
            data[name] = {}
        data = _table(data[name], file, f"`{name}`")
    data[key[-1]] = value


def with_memtool(file: Path, text: str, wanted: HostFile) -> str:
    data = parse(file, text)
    _remove_hooks(data, data)
    for key, value in wanted.values.items():
        if key != ("version",) or "version" not in data:
            _put(data, key, value, file)
    for event, entry in wanted.hooks.items():
        entries = _table(value_at(data, ("hooks", event), []), file, f"`{event}`", list)
        _put(data, ("hooks", event), [*entries, entry], file)
    return _dumped(file, data, text)


def without_memtool(file: Path, text: str, original: str, keys: list[tuple[str, ...]]) -> str:
    """For a file that others have changed since: each key goes back to what `original` had."""
    data, before = parse(file, text), parse(file, original)
    _remove_hooks(data, before)
    for key in keys:
        if (earlier := value_at(before, key)) is not _ABSENT:
            _put(data, key, earlier, file)
        elif value_at(data, key) is not _ABSENT and (key != ("version",) or "hooks" not in data):
            del value_at(data, key[:-1])[key[-1]]
            _prune(data, before, key[:-1])
    return text if data == parse(file, text) else _dumped(file, data, text)


def _prune(data: Any, before: Any, key: tuple[str, ...]) -> None:
    """Remove what is left empty, if it was not there before."""
    while key and not value_at(data, key, True) and value_at(before, key) is _ABSENT:
        del value_at(data, key[:-1])[key[-1]]
        key = key[:-1]


def _is_ours(entry: Any) -> bool:
    return isinstance(entry, dict) and bool(_OUR_HOOK.search(str(entry.get("command", ""))))


def _remove_hooks(data: Any, before: Any) -> None:
    events = data.get("hooks")
    for event, entries in list(events.items()) if isinstance(events, dict) else ():
        for entry in list(entries) if isinstance(entries, list) else ():
            inner = entry.get("hooks") if isinstance(entry, dict) else None
            if isinstance(inner, list) and any(map(_is_ours, inner)):
                inner[:] = [each for each in inner if not _is_ours(each)]
            elif not _is_ours(entry):
                continue
            if not inner:
                entries.remove(entry)
                _prune(data, before, ("hooks", event))


def has_memtool(file: Path, text: str) -> bool:
    return without_memtool(file, text, "", SERVER_KEYS) != text
