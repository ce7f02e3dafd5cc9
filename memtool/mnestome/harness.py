"""Runs one script under guards: `python -I harness.py SCRIPT LIMITS`. It imports nothing of memtool.

This keeps an honest script from being misused through its input. It is no sandbox for a dishonest one, which
is why a script needs approval.
"""

import json
import os
import sys
from functools import partial
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_READS = ("os.listdir", "os.scandir", "os.chdir")
_CHANGES = ("os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.chmod", "os.utime", "shutil.rmtree")
_MOVES = ("os.rename", "os.link", "os.symlink", "shutil.copyfile")
_STARTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.startfile")


def _is_within(place: str, folders: list[str]) -> bool:
    place = os.path.normcase(place).casefold()
    return any((place + os.sep).startswith(os.path.join(os.path.normcase(folder).casefold(), "")) for folder in folders)


def _require(limits: dict[str, Any], libraries: list[str], path: object, writes: bool) -> None:
    if isinstance(path, int):
        return
    place = os.path.realpath(os.fsdecode(path if isinstance(path, str | bytes | os.PathLike) else "."))
    is_scratch = _is_within(place, [os.path.realpath(limits["scratch"]), os.devnull])
    if writes and not limits["writes"] and not is_scratch:
        raise PermissionError("its manifest does not say `writes: true`")
    if limits["folders"] is not None and not is_scratch:
        is_open = _is_within(place, limits["folders"]) or (not writes and _is_within(place, libraries))
        if not is_open or _is_within(place, limits["closed"]) or ".git" in place.casefold().split(os.sep):
            raise PermissionError(f"{path!s} is outside the folders that an agent's run may use")


def guard(limits: dict[str, Any]) -> None:
    libraries = [os.path.realpath(folder) for folder in (*sys.path, limits["scratch"], os.devnull) if folder]
    libraries += ["/usr/share/zoneinfo", "/etc/mime.types"]

    require = partial(_require, limits, libraries)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith("socket.") and event != "socket.gethostname":
            raise PermissionError("an executor does not use the network")
        if event in _STARTS and not limits["writes"]:
            raise PermissionError("only an executor with `writes: true` starts other programs")
        if event == "open":
            require(arguments[0], bool(arguments[2] & _WRITING))
        elif event in _READS or event in _CHANGES:
            require(arguments[0], event in _CHANGES)
        elif event in _MOVES:
            require(arguments[0], event != "shutil.copyfile")
            require(arguments[1], True)

    sys.addaudithook(audit)


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:
        code = compile(file.read(), os.path.basename(sys.argv[1]), "exec")
    guard(json.loads(sys.argv[2]))
    del sys.argv[1:]
    exec(code, {"__name__": "__main__"})
