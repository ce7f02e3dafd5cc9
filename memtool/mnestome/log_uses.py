"""Uses in a session log: the tools that were called for one prompt."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import Any

from memtool.charter.shell import programs_in
from memtool.hosts.known import SHELLS
from memtool.mnestome.uses import MOST_TOOLS, context_text, executor_name
from memtool.store import logs
from memtool.store.logs import Turn
from memtool.text.names import new_id
from memtool.text.remarks import PERSON, PROGRAM, TAKEN_BACK

_WRAPPERS = "sudo env time timeout nohup nice xargs command exec npx uvx"
_NO_TOOLS = "cd export set unset source . : true false test [ exit read wait sleep"
_WITH_SUBCOMMANDS = (
    "git gh docker podman kubectl helm npm pnpm yarn bun deno pip pip3 uv poetry conda cargo go make just mvn gradle "
    "mise task dotnet brew apt apt-get systemctl terraform aws gcloud az rails bundle composer ruff swift"
)
_RUN_SCRIPTS = ("npm", "pnpm", "yarn", "bun", "mise")
_CUT_AT = (200, 400)
_TAKE_A_VALUE = ("-C", "-c", "-f", "-n", "--prefix", "--namespace", "--git-dir", "--directory")


def programs(command: str) -> list[str]:
    """Each program of a command line, with its subcommand where it has them."""
    return [name for words in programs_in(command) for name in _program(words)]


def _program(words: list[str]) -> list[str]:
    while words and (words[0] in _WRAPPERS.split() or re.match(r"\w+=|-|\d+[smh]?$", words[0])):
        words = words[2 if words[0] in ("-u", "-g") else 1 :]
    name, rest = posixpath.basename(words[0]) if words else "", words[1:]
    if name in _NO_TOOLS.split() or not re.fullmatch(r"[\w.+-]+", name):
        return []
    if name in ("sh", "bash", "zsh") and len(rest) > 1 and re.fullmatch(r"-\w*c", rest[0]):
        # What it is given to run is among the line's commands already.
        return []
    if (name.startswith("python") and rest[:1] == ["-m"]) or (name in ("uv", "poetry") and rest[:1] == ["run"]):
        return _program(rest[1:])
    return [_with_subcommand(name, rest)]


def _with_subcommand(name: str, rest: list[str]) -> str:
    plain = [word for before, word in pairwise(["", *rest]) if word[:1] != "-" and before not in _TAKE_A_VALUE]
    if name not in _WITH_SUBCOMMANDS.split():
        return name
    # `npm run lint` and `npm run build` are two tools, as `make lint` and `make build` are.
    most = 2 if name in _RUN_SCRIPTS and plain[:1] == ["run"] else 1
    return " ".join([name, *takewhile(lambda word: re.fullmatch(r"[a-z][a-z:-]{0,24}", word), plain[:most])])


def executors_in(call: str) -> list[str]:
    """memtool's own tools are left out: `run` records its scripts itself."""
    found = logs.CALL.fullmatch(call.partition("\n")[0])
    if not found or "memtool" in found["tool"]:
        return []
    if found["tool"].lower() not in SHELLS:
        return [found["tool"]]
    # Where a line was cut for its length, its last word may be half of one.
    line = found["target"] or ""
    return programs(line.rpartition(" ")[0] if len(line) in _CUT_AT and " …" in call[len(line) :] else line)


def _of_request(prompt: Turn, calls: Sequence[Turn]) -> Iterator[dict[str, Any]]:
    tools, outcomes, wants = list[str](), dict[str, bool](), dict[str, str]()
    context = context_text(prompt.text)
    for call in calls:
        found, names = logs.CALL.fullmatch(call.text.partition("\n")[0]), executors_in(call.text)
        if found is None:
            continue
        with suppress(ValueError):
            names = [executor_name(name) for name in names]
            if absent := found["absent"]:
                names = names[: next((n for n, name in enumerate(names) if name.split()[0] == absent), 0)]
                wants.setdefault(executor_name(absent), "".join([*tools, *names][-1:]))
            tools += names
            # Which program of a line failed is not known, so the last takes the mark. A later success clears it.
            outcomes |= dict.fromkeys(names, True) | dict.fromkeys(names[-1:], not found["failed"] or bool(absent))
    failed = [name for name, is_good in outcomes.items() if not is_good]
    if tools:
        order = [name for before, name in pairwise(["", *tools]) if name != before][:MOST_TOOLS]
        outcome = "failure" if tools[-1] in failed else "success"
        yield {"tools": order, "context": context, "outcome": outcome, "failed": failed}
    yield from ({"want": name, "after": after, "reason": "shape", "context": context} for name, after in wants.items())


def uses_in(turns: Sequence[Turn], known: int, path: str, agent: str, project: str) -> Iterator[dict[str, Any]]:
    """The requests that end after the first `known` turns. So a flush that is repeated finds none again."""
    prompt, calls = None, list[Turn]()
    for n, turn in enumerate(turns):
        if turn.who == logs.TOOL:
            calls.append(turn)
        elif turn.who == TAKEN_BACK:
            prompt, calls = None, []
        elif turn.who in (PERSON, PROGRAM, agent, logs.END):
            if prompt and calls and n >= known:
                facts = {"by": agent, "project": project, "from": f"{path}#{prompt.number}"}
                for event in _of_request(prompt, calls):
                    yield event | facts | ({"id": new_id()} if "want" in event else {})
            prompt, calls = turn if turn.who in (PERSON, PROGRAM) else prompt, []
