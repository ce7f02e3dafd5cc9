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

`make docs` writes this page from the code. `--vault DIR` and `--yes` go before the command. Every command that reports
takes [`--json`](python.md#json-and-exit-status). `memtool --install-completion` sets up bash, zsh, fish or PowerShell.
"""
# rich's own frame would fetch a font.
FRAME = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg"><style>
text {{ font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: {char_height}px; white-space: pre }}
.{unique_id}-title {{ font-size: 16px }} {styles}</style><defs>{lines}</defs>{chrome}
<g transform="translate({terminal_x}, {terminal_y})">{backgrounds}{matrix}</g></svg>
"""
COLOURS = [
    tuple(bytes.fromhex(each))
    for each in ("1e222a", "f0787f", "98c379", "e5c07b", "61afef", "c678dd", "56b6c2", "dcdfe4")
]


def parameters(command, sort: str) -> dict[str, str]:
    """Each `argument` or `option` as it is typed, with what it is for."""
    found = {}
    for parameter in (
        parameter for parameter in command.params if parameter.param_type_name == sort and not parameter.hidden
    ):
        if sort == "argument":
            name = parameter.metavar or parameter.name.upper()
            name = name if parameter.required else f"[{name}]"
            name += "..." if parameter.nargs == -1 else ""
        else:
            choices = "|".join(map(str, parameter.type_descriptor.choices or ()))
            value = (
                ""
                if parameter.is_flag
                else " " + (parameter.metavar or choices or parameter.opts[0].lstrip("-").upper())
            )
            name = ", ".join([*parameter.opts, *parameter.secondary_opts]) + value
        remark = " Required." if parameter.required and sort == "option" else ""
        remark = f" Default: {parameter.default}." if parameter.default and not callable(parameter.default) else remark
        found[name] = f"{parameter.help or ''}{remark}".strip()
    return found


def described(name: str, command) -> Iterator[str]:
    arguments, options = parameters(command, "argument"), parameters(command, "option")
    rows = [(word, text) for word, text in (arguments | options).items() if text and word != "--json"]
    yield f"### {' '.join([name, *arguments])}\n"
    yield f"{' '.join(command.help.split())} {command.epilog.replace('Example: ', 'Example: `')}`\n"
    yield from (f"- `{word}`: {text}" for word, text in rows)
    yield from [""] * bool(rows)
    for part, under in getattr(command, "commands", {}).items():
        yield from described(f"{name} {part}", under)


def reference() -> str:
    commands, lines = get_command(parser()).commands, [INTRODUCTION]
    for title, group in GROUPS.items():
        lines += [f"## {title}\n", *(line for name in group for line in described(name, commands[name]))]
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
