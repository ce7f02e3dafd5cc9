"""Adding memtool to a host's JSON or TOML file, and taking it out again."""

import json
import re
from collections.abc import MutableMapping
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit

from memtool.agents import json_text
from memtool.errors import MemtoolError
from memtool.hosts.host import Host
from memtool.hosts.known import HOSTS
from memtool.hosts.settings import HostFile, Key
from memtool.hosts.values import listed, mapping
from memtool.text.encoding import line_end, with_line_end

SERVER_KEYS: list[Key] = [("mcpServers", "memtool"), ("mcp_servers", "memtool"), ("mcp", "memtool")]
_OUR_HOOK = re.compile(rf"(?:^|[/\\ ])memtool(?: --vault .+)? hook (?:{'|'.join(HOSTS)})(?:$| \|\| |; )")
_OUR_HEADINGS = ("// memtool's plugin", "# memtool's policy")
_TOML_COMMENT = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'#])*+(#.*)""")
_ABSENT = object()


def _is_memtools_alone(file: Path) -> bool:
    """Whether the file is written and removed whole, as a plugin or a policy is."""
    return file.stem == "memtool"


def parse(file: Path, text: str) -> Any:
    """The file's data. Comments are allowed in any JSON, so that memtool can always be taken out again."""
    body = text.removeprefix("\ufeff")
    try:
        data = tomlkit.parse(body) if file.suffix == ".toml" else json.loads(json_text.plain(body).rstrip() or "{}")
    except (ValueError, RecursionError, tomlkit.exceptions.TOMLKitError) as error:
        message = f"{file} does not parse: {error}. Nothing was changed."
        raise MemtoolError("refused", message, "Repair it, then try again.") from None
    return _table(data, file, "the top")


def require_readable_by(host: Host, file: Path, text: str) -> None:
    """Refuse a file that its host cannot read, since it would ignore memtool's entries without a word."""
    if file.suffix in (".toml", ".js"):
        return
    parse(file, text)
    is_plain = json_text.plain(text) == json_text.plain(text, host.takes_comments, host.takes_last_commas)
    if not is_plain:
        what = "a comma before a closing bracket" if host.takes_comments else "a comment, or a comma before a bracket"
        message = f"{file} has {what}, which {host.title} does not read. Nothing was changed."
        raise MemtoolError("refused", message, "Take it out, then try again.")


def is_same(file: Path, text: str, other: str) -> bool:
    return text == other if _is_memtools_alone(file) else bool(parse(file, text) == parse(file, other))


def _table(value: Any, file: Path, name: str, kind: type = MutableMapping) -> Any:
    if not isinstance(value, kind):
        message = f"In {file}, {name} is not {'a list' if kind is list else 'a table of keys'}. Nothing was changed."
        raise MemtoolError("refused", message, "Repair it, then try again.")
    return value


def _dumped(file: Path, data: Any, like: str) -> str:
    """The data as the file's text, with the comments, line ends and byte order mark of `like`."""
    old = with_line_end(like.removeprefix("\ufeff"))
    if file.suffix == ".toml":
        text = _with_comments_of(old, with_line_end(tomlkit.dumps(data)))
    else:
        text = json_text.changed_to(old, data)
    return ("\ufeff" if like.startswith("\ufeff") else "") + with_line_end(text, line_end(like))


def _with_comments_of(old: str, new: str) -> str:
    """The new text with the comments that it has lost. In TOML they belong to the table above, and go with it."""
    before, after, lines = old.split("\n"), new.split("\n"), []
    for tag, start, end, new_start, new_end in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        lines += after[new_start:new_end]
        if tag != "equal":
            comments = [match[1] for match in map(_TOML_COMMENT.match, before[start:end]) if match]
            lines += [comment for comment in comments if old.count(comment) > new.count(comment)]
    return "\n".join(lines)


def value_at(data: Any, key: Key, default: object = _ABSENT) -> Any:
    for name in key:
        if not isinstance(data, MutableMapping) or name not in data:
            return default
        data = data[name]
    return data


def _put(data: Any, key: Key, value: Any, file: Path) -> None:
    for name in key[:-1]:
        if name not in data:
            data[name] = {}
        data = _table(data[name], file, f"`{name}`")
    data[key[-1]] = value


def with_memtool(file: Path, text: str, wanted: HostFile) -> str:
    if _is_memtools_alone(file):
        if text and not text.startswith(_OUR_HEADINGS):
            raise MemtoolError(
                "refused", f"{file} is not memtool's. Nothing was changed.", "Rename it, then try again."
            )
        return wanted.text
    data = parse(file, text)
    _remove_hooks(data, data)
    if wanted.defaults and isinstance(data.get("permission"), str):
        # OpenCode's short form of one rule for all tools.
        data["permission"] = {"*": data["permission"]}
    defaults = {key: value for key, value in wanted.defaults.items() if value_at(data, key) is _ABSENT}
    for key, value in (wanted.values | defaults).items():
        _put(data, key, value, file)
    additions = wanted.items | {("hooks", event): [entry] for event, entry in wanted.hooks.items()}
    for key, items in additions.items():
        entries = _table(value_at(data, key, []), file, f"`{key[-1]}`", list)
        _put(data, key, [*entries, *(item for item in items if item not in entries)], file)
    return _dumped(file, data, text)


def without_memtool(file: Path, text: str, original: str, ours: HostFile) -> str | None:
    """The text with what is `ours` put back as `original` had it, and others' changes kept. `None` removes the file."""
    if _is_memtools_alone(file):
        return None if text.startswith(_OUR_HEADINGS) else text
    data, before = parse(file, text), parse(file, original)
    _remove_hooks(data, before)
    for key in ours.values:
        earlier = value_at(before, key)
        if earlier is not _ABSENT:
            _put(data, key, earlier, file)
        elif key != ("version",) or "hooks" not in data:
            _remove(data, before, key)
    for key, value in ours.defaults.items():
        is_needed = key == ("version",) and "hooks" in data
        if value_at(before, key) is _ABSENT and value_at(data, key) == value and not is_needed:
            _remove(data, before, key)
    for key, items in ours.items.items():
        entries = value_at(data, key)
        if isinstance(entries, list):
            entries[:] = [entry for entry in entries if entry not in items or entry in value_at(before, key, [])]
            _prune(data, before, key)
    return text if data == parse(file, text) else _dumped(file, data, text)


def _remove(data: Any, before: Any, key: Key) -> None:
    if value_at(data, key) is not _ABSENT:
        del value_at(data, key[:-1])[key[-1]]
        _prune(data, before, key[:-1])


def _prune(data: Any, before: Any, key: Key) -> None:
    """Remove what is left empty, if it was not there before."""
    while key and not value_at(data, key, True) and value_at(before, key) is _ABSENT:
        del value_at(data, key[:-1])[key[-1]]
        key = key[:-1]


def _is_ours(entry: Any) -> bool:
    return isinstance(entry, dict) and bool(_OUR_HOOK.search(str(entry.get("command", ""))))


def _remove_hooks(data: Any, before: Any) -> None:
    """Take out memtool's hooks. An entry of an event is a hook itself, or a group with a list of `hooks`."""
    for event, entries in list(mapping(data.get("hooks")).items()):
        if not isinstance(entries, list):
            continue
        for entry in list(entries):
            inner = mapping(entry).get("hooks")
            if isinstance(inner, list) and any(map(_is_ours, inner)):
                inner[:] = [hook for hook in inner if not _is_ours(hook)]
            elif not _is_ours(entry):
                continue
            if not inner:
                entries.remove(entry)
                _prune(data, before, ("hooks", event))


def server_command(file: Path, text: str) -> list[str]:
    """The words by which a host's file starts memtool's server. Empty if it has no such entry."""
    data = parse(file, text)
    for key in SERVER_KEYS:
        if command := value_at(data, (*key, "command"), None):
            return [str(word) for word in (*listed(command), *listed(value_at(data, (*key, "args"), None)))]
    return []


def has_namesake(file: Path, text: str) -> bool:
    """Whether the server called memtool there is another program."""
    if _is_memtools_alone(file):
        return False
    data = parse(file, text)
    servers = (value_at(data, key, None) for key in SERVER_KEYS)
    return any(server and not re.search(r"\bserve\b", str(server)) for server in servers)


def has_memtool(file: Path, text: str) -> bool:
    return without_memtool(file, text, "", HostFile(dict.fromkeys(SERVER_KEYS))) != text
