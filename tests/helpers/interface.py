"""What programs can rely on, as a set of facts, one to a line."""

import ast
import dataclasses
import inspect
import json
import shlex
import sys
import typing

from hosts import Host
from support import Terminal
from typer.main import get_command

from memtool import MemtoolError, Reader, Vault
from memtool.cli.parser import parser

# Most commands print the result of a method, whose fields are pinned with it. These build their JSON themselves.
COMMANDS = (
    *("status", "capture", "project", "budget helper", "drafter", "injected", "mute memories/key.md", "source list"),
    *("source add ../shop", "source remove shop", "sync --every 0", "recall 'spare key'", "show none"),
    *("connect claude-code --yes", "disconnect claude-code", "executor list", "ledger list", "snapshot --list"),
    *("executor allow ../shop", "watch --stop", "watch --auto off", "disconnect --all"),
)
CALLS = {
    "wake": {},
    "recall": {"question": "How much did I spend on the bike?"},
    "read": {"ref": "memories/key.md"},
    "manifest": {},
    "remember": {"text": "The shed is green.", "source": "invented", "title": "Shed"},
    "edit": {"ref": "memories/shed.md", "append": "Its door is blue."},
    "forget": {"ref": "memories/shed.md"},
    "propose": {"kind": "forget", "refs": ["memories/key.md"], "why": "It has moved."},
    "handoff": {"text": "Next, the lock."},
    "library": {"ref": "library/gardens.md"},
    "suggest": {"request": "count the words"},
    "want": {"tool": "weigh a parcel"},
    "run": {"name": "count_words", "input": {"text": "one two"}},
}


def command_facts(command=None, name="memtool"):
    command = command or get_command(parser())
    yield f"command {name} needs {[each.name for each in command.params if each.required]}"
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for n, each in enumerate(arguments, 1):
        yield f"command {name} argument {n}{' ...' if each.nargs == -1 else ''}"
    for each in command.params:
        for flag in (*each.opts, *each.secondary_opts) if each not in arguments else ():
            yield f"command {name} {flag}{'' if each.is_flag else ' VALUE'}{' ...' if each.multiple else ''}"
            choices = typing.get_args(each.type_descriptor.annotation)
            yield from (f"command {name} {flag} {choice}" for choice in choices if isinstance(choice, str))
    for word, below in getattr(command, "commands", {}).items():
        yield from command_facts(below, f"{name} {word}")


def _signature_facts(name, function):
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    yield f"method {name} needs {[each.name for each in parameters if each.default is each.empty]}"
    for n, each in enumerate(parameters, 1):
        default = "" if each.default is each.empty or callable(each.default) else f" = {each.default!r}"
        yield f"method {name} {each.name}{default}"
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"method {name} {each.name} at {n}"


def _names_for_types(module):
    """With what the module imports only for the type checker."""
    names = dict(vars(module))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec(ast.unparse(node.body), names)
    return names


def _field_facts(name, kind, above=()):
    """By the way that leads to a field, since classes may be renamed."""
    for inner in typing.get_args(kind):
        yield from _field_facts(name, inner, above)
    if dataclasses.is_dataclass(kind) and kind not in above:
        hints = typing.get_type_hints(kind)
        for each in dataclasses.fields(kind):
            yield f"result {name}.{each.name}"
            yield from _field_facts(f"{name}.{each.name}", hints[each.name], (*above, kind))


def python_facts():
    from memtool.anthropic import MemoryTool

    for kind in (Vault, Reader, MemtoolError, MemoryTool):
        yield from _signature_facts(kind.__name__, kind.__init__)
    yield from (f"field MemtoolError.{name}" for name in vars(MemtoolError("usage", "")))
    yield from (f"method MemoryTool.{name}" for name in vars(MemoryTool) if not name.startswith("_"))
    for name, method in inspect.getmembers(Vault):
        if name.startswith("_"):
            continue
        yield f"method Vault.{name}"
        if callable(method):
            yield from _signature_facts(f"Vault.{name}", method)
            returned = method.__annotations__["return"]
            if isinstance(returned, str):
                returned = eval(returned, _names_for_types(sys.modules[method.__module__]))
            yield from _field_facts(f"Vault.{name}", returned)


def tool_facts():
    from memtool.agents.tools import CHANNEL_TOOLS, TOOLS

    for tool in (*TOOLS, *CHANNEL_TOOLS):
        yield f"tool {tool.name} needs {list(tool.required)}"
        for name, schema in tool.parameters.items():
            yield f"tool {tool.name} {name}: {schema['type']}"
            yield from (f"tool {tool.name} {name} = {choice}" for choice in schema.get("enum", ()))


def _keys(name, data):
    for item in data if isinstance(data, list) else ():
        yield from _keys(name, item)
    for key, value in data.items() if isinstance(data, dict) else ():
        if key.isidentifier():
            yield f"{name}.{key}"
            yield from _keys(f"{name}.{key}", value)


def json_facts(vault, shop):
    """From real calls on the released vault."""
    with Host(vault, shop).serving() as agent:
        for name, arguments in CALLS.items():
            agent.call(name, **arguments)
            yield from _keys(f"reply {name}", agent.data)
    for command in COMMANDS:
        output = Terminal(vault.path)(*shlex.split(command), "--json", code=int(command == "show none"))
        yield from _keys(f"json {command}", json.loads(output))


def facts(vault, shop):
    return {*command_facts(), *python_facts(), *tool_facts(), *json_facts(vault, shop)}
