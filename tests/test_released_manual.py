"""A program that follows the manual of release 0.2.0 keeps working."""

import inspect
import json
import re
import shlex

import pytest
import yaml
from hosts import serving
from releases import RELEASED, restore
from support import Terminal, write
from typer.main import get_command

from memtool import MemtoolError, Reader, Vault
from memtool.cli.parser import parser

MANUAL = yaml.safe_load((RELEASED / "0.2.0/manual.yaml").read_text())
EXIT_WITH_1 = ("show nothing", "check --command", "claims", "forget memories/key.md --erase")


def names_in(text):
    """`a b(c,d)` as [("a", set()), ("b", {"c", "d"})]."""
    return [(name, set(re.findall(r"\w+", inner))) for name, inner in re.findall(r"(\w+)(?:\((.*?)\))?", text)]


def test_its_commands_take_the_same_arguments_and_options():
    top = get_command(parser())
    for usage in MANUAL["commands"]:
        command, words = top, usage.split()
        while words and words[0] in getattr(command, "commands", {}):
            command = command.commands[words.pop(0)]
        options, arguments = set(), []
        for parameter in command.params:
            if parameter.param_type_name == "argument":
                arguments.append(parameter)
            else:
                flags = (*parameter.opts, *parameter.secondary_opts)
                options.update(flag if parameter.is_flag else f"{flag}=" for flag in flags)
        shown_arguments = [word for word in words if not word.startswith("-")]
        needed = [word for word in shown_arguments if not word.startswith("[")]
        assert {word for word in words if word.startswith("-")} <= options, usage
        assert len(shown_arguments) <= len(arguments), usage
        assert sum(argument.required for argument in arguments) <= len(needed), usage
        assert not any(word.islower() for word in shown_arguments), f"no such command: {usage}"


def test_its_methods_take_the_same_keywords():
    for name, keywords in names_in(MANUAL["python"]):
        assert keywords <= inspect.signature(getattr(Vault, name)).parameters.keys(), name


def test_its_python_example_runs(vault):
    saved = vault.remember("New chain, 38.50 EUR.", source="read", from_="invoices/03.pdf", tags=["bike"])
    assert vault.recall("What did the chain cost?", limit=5).hits[0].from_ == "invoices/03.pdf"
    vault.edit(saved.id, replace=("38.50", "39.50"))
    vault.undo()
    with Vault(vault.path, reader=Reader(agent="helper", project="shop", share="all")) as for_agent:
        assert for_agent.forget(saved.id).proposal
        with pytest.raises(MemtoolError) as refusal:
            for_agent.accept("anything")
    assert refusal.value.code == "refused"


@pytest.mark.parametrize("command", MANUAL["tools"])
def test_its_tools_take_the_same_arguments(command, vault, shop):
    with serving(vault, shop, *command.split()[1:]) as agent:
        schemas = {tool.name: tool.input_schema for tool in agent.tools()}
    for name, arguments in names_in(MANUAL["tools"][command]):
        assert arguments <= schemas[name].get("properties", {}).keys(), name
        assert set(schemas[name].get("required", ())) <= arguments, name


@pytest.mark.long
def test_its_json_has_the_same_fields(tmp_path, remote):
    write(tmp_path, "reply.md", "That makes the build 40% faster.\n")
    write(tmp_path, "notes/hedge.md", "The hedge is cut in June.\n")
    with restore(tmp_path / "vault", "0.2.0") as vault:
        write(vault, "untidy.md", "---\ndate: someday\n---\nSomething for `check` to name.\n")
        memtool = Terminal(vault.path)
    for command, fields in MANUAL["json"].items():
        printed = json.loads(memtool(*shlex.split(command), "--json", code=int(command.startswith(EXIT_WITH_1))))
        for field, inner_fields in names_in(fields):
            assert field in printed, command
            if inner_fields:
                item = printed[field][0] if isinstance(printed[field], list) else printed[field]
                assert inner_fields <= item.keys(), command
