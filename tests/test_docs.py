import re
import shlex
from pathlib import Path

import pytest
from support import Terminal
from typer.main import get_command

from memtool import Vault
from memtool.cli.main import app
from memtool.store.settings import read_settings

TOP = Path(__file__).parents[1]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [TOP / "README.md", *(TOP / "docs").glob("*.md")]}


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGES[name])


@pytest.mark.parametrize("name", sorted(name for name in PAGES if blocks(name, "console")))
def test_the_commands_on_a_page_run_and_print_what_it_shows(name, home):
    memtool = Terminal(home)
    if "memtool init" not in "".join(blocks(name, "console")):
        memtool("init", "memory")
    for command, shown in re.findall(r"(?m)^\$ memtool (.*)\n((?:[^$].*\n)*)", "".join(blocks(name, "console"))):
        assert memtool(*shlex.split(command)).startswith(shown.rstrip("\n")), command


def test_the_python_example_runs():
    (example,) = blocks("python.md", "python")
    exec(example, {})
    assert Vault("memory").list().total == 1


def test_the_settings_example_is_valid():
    assert len(read_settings(blocks("format.md", "yaml")[0].encode()).rules) == 3


def test_every_command_and_method_is_documented():
    text = "".join(PAGES.values())
    assert [name for name in get_command(app).commands if not re.search(rf"(memtool|make) {name}\b", text)] == []
    methods = [name for name in dir(Vault) if not name.startswith("_") and name not in ("path", "close")]
    assert [name for name in methods if f"`{name}`" not in PAGES["python.md"]] == []
