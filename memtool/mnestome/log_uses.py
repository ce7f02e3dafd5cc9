"""Uses in a session log: the tools that were called for one prompt, and those that were missing."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from memtool.charter.shell import programs_in
from memtool.hosts.known import SHELLS
from memtool.hosts.throwaway import logged_script
from memtool.mnestome.command_names import name_of
from memtool.mnestome.uses import MOST_TOOLS, SCRIPT, context_text, executor_name
from memtool.store import logs
from memtool.store.logs import Turn
from memtool.text.names import new_id
from memtool.text.remarks import PERSON, PROGRAM, TAKEN_BACK

_CUT_AT = (200, 400)
_CALLED = re.compile(r"""(?:\bimport |\bfrom |\brequire\(['"])(\w+)|([A-Za-z_]\w+)\(""")
_HAS_EFFECTS = re.compile(r"(?i)write|subprocess|child_process|system|shutil|unlink|rename|request|urllib|fetch|socket")
_FEWEST_CALLED = 3


def programs(command: str) -> list[str]:
    """Each program of a command line, with its subcommand where it has them."""
    # What stands for a secret has spaces, and would be taken for a command.
    return list(filter(None, map(name_of, programs_in(re.sub(r"\[redacted: [^\]]*\]", "_", command)))))


def executors_in(text: str) -> list[str]:
    """The executors of a logged call. memtool's own tools are left out: `run` records its scripts itself."""
    call = logs.CALL.fullmatch(text.partition("\n")[0])
    if not call or "memtool" in call["tool"]:
        return []
    if call["tool"].lower() not in SHELLS:
        return [call["tool"]]
    line = call["target"] or ""
    if len(line) in _CUT_AT and " …" in text[len(line) :]:
        # The line was cut for its length, so its last word may be half of one.
        line = line.rpartition(" ")[0]
    return programs(line)


def script_wanted(script: str) -> str:
    """What a throwaway script imports and calls, which tells scripts apart and holds none of their data.

    Empty for one that is too slight, or does what no drafted executor may.
    """
    names = sorted({module or function for module, function in _CALLED.findall(script)})
    if len(names) < _FEWEST_CALLED or any(map(_HAS_EFFECTS.search, names)):
        return ""
    return context_text(" ".join(names))


def _of_request(prompt: Turn, turns: Sequence[Turn]) -> Iterator[dict[str, Any]]:
    """The use and the wants that the calls for one prompt come to."""
    tools, outcomes, wants = list[str](), dict[str, bool](), dict[str, tuple[str, str]]()
    context = context_text(prompt.text)
    for turn in turns:
        if not (call := turn.call):
            continue
        with suppress(ValueError):
            names = [executor_name(name) for name in executors_in(turn.text)]
            if absent := call["absent"]:
                # Only what came before the missing program has run.
                names = names[: next((n for n, name in enumerate(names) if name.split()[0] == absent), 0)]
                wants.setdefault(executor_name(absent), ("".join([*tools, *names][-1:]), "shape"))
            elif not call["failed"] and (script := script_wanted(logged_script(turn.text))):
                wants.setdefault(script, ("".join(tools[-1:]), SCRIPT))
            tools += names
            # Which program of a line failed is not known, so the last takes the mark. A later success clears it.
            outcomes |= dict.fromkeys(names, True) | dict.fromkeys(names[-1:], not call["failed"] or bool(absent))
    failed = [name for name, is_good in outcomes.items() if not is_good]
    if tools:
        order = [name for before, name in pairwise(["", *tools]) if name != before][:MOST_TOOLS]
        outcome = "failure" if tools[-1] in failed else "success"
        yield {"tools": order, "context": context, "outcome": outcome, "failed": failed}
    for wanted, (after, reason) in wants.items():
        yield {"want": wanted, "after": after, "reason": reason, "context": context, "id": new_id()}


def uses_in(turns: Sequence[Turn], already_read: int, path: str, agent: str, project: str) -> Iterator[dict[str, Any]]:
    """The events of the calls that a turn after those `already_read` has closed. A repeated flush finds none again."""
    closed, calls, prompt = dict[Turn, list[Turn]](), list[Turn](), None
    for n, turn in enumerate(turns):
        if turn.who == logs.TOOL:
            calls.append(turn)
        elif turn.who == TAKEN_BACK:
            prompt, calls = None, []
        elif turn.who in (PERSON, PROGRAM, agent, logs.END):
            if prompt and n >= already_read:
                closed.setdefault(prompt, []).extend(calls)
            calls = []
            if turn.who in (PERSON, PROGRAM):
                prompt = turn
    for prompt, calls in closed.items():
        for event in _of_request(prompt, calls):
            yield event | {"by": agent, "project": project, "from": f"{path}#{prompt.number}"}
