import re
import runpy
import shlex
from dataclasses import fields
from pathlib import Path

import pytest
import yaml
from support import Terminal
from typer.main import get_command

from memtool import Vault
from memtool.cli.commands import MODULES
from memtool.cli.parser import parser
from memtool.store.settings import read_settings

TOP = Path(__file__).parents[1]
PAGES = {page.name: page.read_text(encoding="utf-8") for page in [TOP / "README.md", *(TOP / "docs").glob("*.md")]}


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", PAGES[name])


@pytest.mark.parametrize("name", sorted(name for name in PAGES if blocks(name, "console")))
@pytest.mark.long
def test_the_commands_on_a_page_run_and_print_what_it_shows(name, home):
    memtool = Terminal(home, cold=name == "README.md")
    if "memtool init" not in "".join(blocks(name, "console")):
        memtool("init", "memory")
    for command, shown in re.findall(r"(?m)^\$ memtool (.*)\n((?:[^$].*\n)*)", "".join(blocks(name, "console"))):
        assert memtool(*shlex.split(command)).startswith(shown.rstrip("\n")), command


def test_the_python_example_runs():
    (example,) = blocks("python.md", "python")
    exec(example, {})
    assert Vault("memory").list().total == 1


def test_the_settings_example_is_valid_and_shows_every_setting():
    (example,) = blocks("format.md", "yaml")
    settings = read_settings(example.encode())
    assert len(settings.rules) == 3
    assert settings.problems == ()
    worked_out = {"problems", "withheld", "renamed"}
    assert set(yaml.safe_load(example)) == {field.name for field in fields(settings)} - worked_out


def test_every_command_and_method_is_explained():
    text = "".join(text for name, text in PAGES.items() if name != "commands.md")
    assert [name for name in MODULES if not re.search(rf"(memtool|make) {name}\b", text)] == []
    methods = [name for name in dir(Vault) if not name.startswith("_") and name not in ("path", "close")]
    assert [name for name in methods if f"`{name}`" not in PAGES["python.md"]] == []


def test_the_command_reference_is_that_of_the_code():
    assert PAGES["commands.md"] == runpy.run_path(TOP / "docs/generate.py")["reference"](), "run `make docs`"


def test_help_lists_every_command_and_each_has_an_example():
    top = get_command(parser())
    assert {name: module for module in MODULES.values() for name in get_command(parser([module])).commands} == MODULES
    waiting = [([name], command) for name, command in top.commands.items()]
    for names, command in waiting:
        waiting += [([*names, name], under) for name, under in getattr(command, "commands", {}).items()]
        example = command.epilog or ""
        assert f"memtool {' '.join(names)}" in example, names
        options = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
        assert hasattr(command, "commands") or set(re.findall(r" (--[\w-]+)", example)) <= options, names


def test_links_lead_somewhere():
    for page in [*TOP.glob("*.md"), *(TOP / "docs").glob("*.md")]:
        prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / (name or page.name)
            assert target.is_file(), (page.name, name)
            text = target.read_text(encoding="utf-8") if anchor else ""
            titles = (re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in re.findall(r"#+ (.*)", text.lower()))
            assert not anchor or anchor in titles, (page.name, name, anchor)
