"""A command's help, and its usage errors, in the same plain form as all other output."""

import shutil
import textwrap
from difflib import get_close_matches
from typing import Any

from memtool.cli.commands import GROUPS, MODULES
from memtool.cli.output import say
from memtool.errors import MemtoolError

_OPTIONS = {
    "--vault DIR": "Else MEMTOOL_VAULT, the one you are in, or your default.",
    "--yes, -y": "Take the default answer to every question.",
    "--version": "Print the version.",
    "--install-completion": "Set up completion in your shell.",
}
_MEANT = {
    **dict.fromkeys(("search", "find", "ask", "query"), "recall"),
    **dict.fromkeys(("add", "save", "note"), "remember"),
    **dict.fromkeys(("delete", "remove", "rm"), "forget"),
    **dict.fromkeys(("push", "pull"), "sync"),
    "erase": "forget --erase",
    "ls": "list",
    "uninstall": "disconnect --all",
}
_ON_ONE_SCREEN = 2
"""Groups of commands."""
_WIDEST_COLUMN, _LEAST_TEXT = 22, 24


def _width() -> int:
    return max(shutil.get_terminal_size().columns, 30)


def _wrapped(text: str, margin: int = 0) -> list[str]:
    return textwrap.wrap(text, _width() - margin, break_on_hyphens=False, break_long_words=False)


def _section(title: str, rows: dict[str, str], column: int = 0) -> None:
    """A name that leaves its text no room gets a line of its own."""
    column = column or min(max(map(len, rows), default=0) + 2, _WIDEST_COLUMN)
    column = column if _width() - column - 2 >= _LEAST_TEXT else 2
    if rows:
        say("\n", (title, "bold"))
    for name, text in rows.items():
        lines = _wrapped(text, column + 2)
        first = lines.pop(0) if lines and len(name) < column else ""
        say((f"  {name:{column if first else 0}}", "cyan"), first, *(f"\n  {'':{column}}{line}" for line in lines))


def say_overview(everything: bool = False) -> None:
    say(("Usage:", "bold"), " memtool [OPTIONS] COMMAND ...")
    say("\n".join(_wrapped("An agent's memory, as markdown in a git repository that you own.")))
    for title, group in list(GROUPS.items())[: None if everything else _ON_ONE_SCREEN]:
        _section(title, {name: text for name, (_, text) in group.items()}, 13)
    if everything:
        _section("Options", _OPTIONS)
    rest = "" if everything else "`memtool help --all` lists all; "
    say("\n", "\n".join(_wrapped(f"{rest}`memtool COMMAND --help` explains one.")))


def parameters(command: Any, sort: str) -> dict[str, str]:
    """Each `argument` or `option` as it is typed, with what it is for."""
    found = {}
    for each in (each for each in command.params if each.param_type_name == sort and not each.hidden):
        if sort == "argument":
            name = each.metavar or each.name.upper()
            name = name if each.required or name.startswith("[") else f"[{name}]"
        else:
            choices = "|".join(map(str, each.type_descriptor.choices or ()))
            value = "" if each.is_flag else " " + (each.metavar or choices or each.opts[0].lstrip("-").upper())
            name = ", ".join([*each.opts, *each.secondary_opts]) + value
        remark = " Required." if each.required and sort == "option" else ""
        remark = f" Default: {each.default}." if each.default and not callable(each.default) else remark
        found[name] = f"{each.help or ''}{remark}".strip()
    return found


def say_help(name: str, command: Any) -> None:
    arguments, parts = parameters(command, "argument"), getattr(command, "commands", {})
    usage = " ".join(["memtool", name, "[OPTIONS]", *arguments, "COMMAND ..." if parts else ""]).rstrip()
    say(("Usage:", "bold"), " ", "\n       ".join(_wrapped(usage, 7)))
    for paragraph in command.help.split("\n\n"):
        say("\n", "\n".join(_wrapped(" ".join(paragraph.split()))))
    _section("Commands", {part: under.help.partition("\n")[0] for part, under in parts.items()})
    _section("Arguments", {word: text for word, text in arguments.items() if text})
    _section("Options", parameters(command, "option"))
    say("\n", command.epilog)


def no_such_command(name: str) -> MemtoolError:
    meant = [_MEANT[name]] if name in _MEANT else get_close_matches(name, MODULES, 1)
    hint = "".join(f"Did you mean `memtool {each}`? " for each in meant) + "`memtool help --all` lists the commands."
    return MemtoolError("usage", f"There is no command {name!r}.", hint)


def wrong_usage(error: Any, name: str, command: Any) -> MemtoolError:
    """`error` is the parser's."""
    message, parameter = error.format_message(), getattr(error, "param", None)
    if message.startswith("Missing") and getattr(parameter, "help", ""):
        message = f"{message.rstrip('.')}: {parameter and parameter.help}"
    if getattr(error, "option_name", "") == "--vault" and name:
        return MemtoolError("usage", "--vault goes before the command.", f"Write `memtool --vault DIR {name} ...`.")
    quoting = "Put text of several words in quotes. " if "extra argument" in message else ""
    if message.startswith("No such option") and parameters(command, "argument"):
        quoting = "Put -- before text that begins with a dash. "
    example = f"{command.epilog}\n" if name else ""
    return MemtoolError("usage", message, f"{quoting}{example}`memtool {name} --help` says more.".replace("  ", " "))
