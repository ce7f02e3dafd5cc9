"""A trace's name: what its executors are mostly used for.

It is made of their names alone. The requests would say more, but their words belong to one project.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from memtool.hosts.known import EDITORS, PATCH_TOOLS, READERS

_PURPOSES = {
    "editing": {*EDITORS, *PATCH_TOOLS},
    "reading and searching": {*READERS, "glob", "ls", "list_directory", "cat", "head", "tail", "find", "rg", "wc"},
    "planning": {"todowrite", "write_todos", "update_plan", "enterplanmode", "exitplanmode", "askuserquestion"}
    | {"taskcreate", "taskupdate", "tasklist", "taskget"},
    "subagents": {"task", "agent", "taskoutput", "skill", "spawn_agent"},
    "the web": {"webfetch", "websearch", "web_fetch", "web_search", "google_web_search", "curl", "wget"},
    "GitHub": {"gh"},
    "git": {"git"},
    "files and folders": {"mkdir", "rm", "mv", "cp", "touch", "chmod"},
    "text tools": {"sed", "awk", "jq", "sort", "uniq", "cut", "tr", "echo", "printf"},
}
_SERVE_OTHERS, _SERVING = ("reading and searching", "text tools", "planning"), 0.25
"""These go with every kind of work, so their uses say less."""
_MOSTLY, _ALSO = 0.25, 0.6


def _family(executor: str) -> str:
    program = executor.partition(" ")[0]
    if executor.startswith("mcp__") and executor.count("__") > 1:
        return executor.split("__")[1]
    purpose = next((name for name, own in _PURPOSES.items() if program.lower() in own), "")
    return purpose or (f"{program} tools" if program != executor else executor)


def name_for(executors: Sequence[str], uses: Mapping[str, int]) -> str:
    """The family that has most of the uses, and a second that comes near it. `executors` has the most used first."""
    families = defaultdict[str, float](float)
    for executor in executors:
        family = _family(executor)
        families[family] += uses.get(executor, 1) * (_SERVING if family in _SERVE_OTHERS else 1)
    (first, most), *others = sorted(families.items(), key=lambda each: -each[1])[:2]
    if (first in executors and first not in _PURPOSES) or most < _MOSTLY * sum(families.values()):
        return " + ".join([first, *(name for name, _ in others)])
    return " + ".join([first, *(name for name, own in others if own >= _ALSO * most)])
