"""Wrong usage, as an error that names the next step."""

from difflib import get_close_matches
from typing import Any

from memtool.cli.commands import MODULES
from memtool.errors import MemtoolError

_MEANT = {
    **dict.fromkeys(("search", "find", "ask", "query"), "recall"),
    **dict.fromkeys(("add", "save", "note"), "remember"),
    **dict.fromkeys(("delete", "remove", "rm"), "forget"),
    **dict.fromkeys(("push", "pull"), "sync"),
    "erase": "forget --erase",
    "ls": "list",
    "uninstall": "disconnect --all",
}


def no_such_command(name: str) -> MemtoolError:
    hint = "`memtool help --all` lists the commands."
    meant = [_MEANT[name]] if name in _MEANT else get_close_matches(name, MODULES, 1)
    if meant:
        hint = f"Did you mean `memtool {meant[0]}`? {hint}"
    return MemtoolError("usage", f"There is no command {name!r}.", hint)


def wrong_usage(error: Any, name: str, command: Any) -> MemtoolError:
    """The parser's `error` for the command of that `name`, with a hint."""
    message, parameter = error.format_message(), getattr(error, "param", None)
    if message.startswith("Missing") and getattr(parameter, "help", ""):
        message = f"{message.rstrip('.')}: {parameter and parameter.help}"
    if getattr(error, "option_name", "") == "--vault" and name:
        return MemtoolError("usage", "--vault goes before the command.", f"Write `memtool --vault DIR {name} ...`.")
    quoting = "Put text of several words in quotes. " if "extra argument" in message else ""
    if message.startswith("No such option") and any(param.param_type_name == "argument" for param in command.params):
        quoting = "Put -- before text that begins with a dash. "
    example = f"{command.epilog}\n" if name else ""
    return MemtoolError("usage", message, f"{quoting}{example}`memtool {name} --help` says more.".replace("  ", " "))
