"""Writes commands.md from the parser, and with `--picture` prune.svg from a real session, which needs tmux."""

import io
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text
from typer.main import get_command

from memtool import Vault
from memtool.cli.commands import GROUPS
from memtool.cli.parser import parser
from memtool.store.shipped import shipped

HERE = Path(__file__).parent
INTRODUCTION = """# Commands

This page lists every command with its options. `memtool COMMAND --help` explains each option and gives an example.
`--vault DIR` goes before the command, as `--yes` can for any. Every command that reports something takes
[`--json`](python.md#json). `memtool --install-completion` sets up your shell's completion. `make docs` generates
this page.
"""
# rich's own frame would fetch a font.
FRAME = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg"><style>
text {{ font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: {char_height}px; white-space: pre }}
.{unique_id}-title {{ font-size: 16px }} {styles}</style><defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}{matrix}</g></svg>
"""
COLOURS = [
    tuple(bytes.fromhex(colour))
    for colour in ("1e222a", "f0787f", "98c379", "e5c07b", "61afef", "c678dd", "56b6c2", "dcdfe4")
]


def as_typed(parameter) -> str:
    """An argument or an option, as a usage line shows it."""
    if parameter.param_type_name == "argument":
        name = parameter.metavar or parameter.name.upper()
        name = name if parameter.required else f"[{name}]"
        return f"{name}..." if parameter.nargs == -1 else name
    usage = "|".join([*parameter.opts, *parameter.secondary_opts])
    if not parameter.is_flag:
        choices = "|".join(map(str, parameter.type_descriptor.choices or ()))
        usage += " " + (parameter.metavar or choices or parameter.opts[0].lstrip("-").upper())
    return usage if parameter.required else f"[{usage}]"


def entries(name: str, command) -> Iterator[str]:
    """A list item for the command and for each of its subcommands: the usage, and the first paragraph of the help."""
    shown = [parameter for parameter in command.params if not parameter.hidden and "--json" not in parameter.opts]
    usage = " ".join([name, *map(as_typed, shown)])
    summary = " ".join(command.help.split("\n\n")[0].split())
    if hasattr(command, "commands") and not command.invoke_without_command:
        usage += " COMMAND"
    yield f"- `{usage}`: {summary}"
    for subname, subcommand in getattr(command, "commands", {}).items():
        yield from entries(f"{name} {subname}", subcommand)


def reference() -> str:
    """The text of commands.md."""
    commands, lines = get_command(parser()).commands, [INTRODUCTION]
    for title, group in GROUPS.items():
        lines.append(f"## {title}\n")
        for name in group:
            lines.extend(entries(name, commands[name]))
        lines.append("")
    return "\n".join(lines)


def picture() -> str:
    with tempfile.TemporaryDirectory() as folder:
        vault = Vault.init(shutil.copytree(shipped("vault"), Path(folder, "vault"))).path
        tmux = ["tmux", "-u", "-S", f"{folder}/socket"]
        command = ["env", "MEMTOOL_NOW=2026-06-15T09:30", sys.executable, "-m", "memtool", "--vault", vault, "prune"]
        subprocess.run([*tmux, "new", "-d", "-x", "80", "-y", "24", shlex.join(command)], check=True)
        screen = ""
        while "Update this line?" not in screen:
            if "quit" in screen:
                subprocess.run([*tmux, "send-keys", "s"], check=True)
            time.sleep(2)
            screen = subprocess.check_output([*tmux, "capture-pane", "-e", "-p"], encoding="utf-8")
        subprocess.run([*tmux, "kill-server"], check=True)
    console = Console(record=True, width=80, file=io.StringIO())
    console.print(Text.from_ansi(screen.rpartition("here")[0] + "here"))
    theme = TerminalTheme(COLOURS[0], COLOURS[-1], COLOURS)
    return console.export_svg(title="memtool prune", theme=theme, code_format=FRAME, unique_id="p")


if __name__ == "__main__":
    (HERE / "commands.md").write_text(reference(), encoding="utf-8", newline="\n")
    if "--picture" in sys.argv:
        (HERE / "prune.svg").write_text(picture(), encoding="utf-8", newline="\n")
