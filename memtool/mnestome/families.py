"""What common tools are for: which of them every project has, and the name of a trace."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

from memtool.hosts.known import EDITORS, PATCH_TOOLS, READERS
from memtool.hosts.throwaway import INTERPRETER

_LISTED = {
    "editing": " ".join([*EDITORS, *PATCH_TOOLS]),
    "reading and searching": " ".join(READERS) + " glob ls list_directory cat head tail find fd rg wc tree nl less lsp",
    "planning": "todowrite write_todos update_plan enterplanmode exitplanmode askuserquestion taskcreate taskupdate "
    "tasklist taskget toolsearch",
    "subagents": "task agent taskoutput taskstop bashoutput killshell write_stdin skill spawn_agent",
    "the web": "webfetch websearch web_fetch web_search google_web_search curl wget",
    "GitHub": "gh",
    "git": "git",
    "files and folders": "mkdir rm rmdir mv cp ln touch chmod stat du file pwd which mktemp basename dirname",
    "text tools": "sed awk jq sort uniq cut tr echo printf tee diff xxd base64",
    "the system": "date uuidgen ps kill pkill pgrep lsof open printenv uname whoami bash sh zsh",
}
_PURPOSES = {purpose: set(listed.split()) for purpose, listed in _LISTED.items()}
_VERSION_CONTROL = {"git", "gh"}
_EVERYDAY = set().union(*_PURPOSES.values()) - _VERSION_CONTROL
_FAR_REACHING = re.compile(
    r"^(?:ssh|scp|rsync|kubectl|helm|terraform|aws|gcloud|az|psql|mysql|sqlite3|memtool)\b"
    r"|\b(?:sudo|deploy|publish|release|push|migrate|reset|drop|serve|runserver|start|dev|up|down|install|add)\b(?![/.])"
)
_SERVE_OTHERS, _SERVING = ("reading and searching", "text tools", "planning"), 0.25
"""These go with every kind of work, so their uses say less."""
_MOSTLY, _ALSO = 0.25, 0.6


@lru_cache(maxsize=4096)
def is_everyday(executor: str) -> bool:
    """Whether an agent needs no help to find it: its host's own tools, `ls`, a bare `python` and the like."""
    return executor.lower() in _EVERYDAY or re.fullmatch(INTERPRETER, executor) is not None


def is_far_reaching(*texts: str) -> bool:
    """Whether a command, by its name or its line, may reach beyond the working copy or never end.

    Such a one is given only for a request like those that it has served.
    """
    return any(map(_FAR_REACHING.search, texts))


def is_version_control(executor: str) -> bool:
    return executor.partition(" ")[0] in _VERSION_CONTROL


def _family(executor: str) -> str:
    program = executor.partition(" ")[0]
    if executor.startswith("mcp__") and executor.count("__") > 1:
        return executor.split("__")[1]
    purpose = next((name for name, programs in _PURPOSES.items() if program.lower() in programs), "")
    return purpose or (f"{program} tools" if program != executor else executor)


def name_for(executors: Sequence[str], uses: Mapping[str, int]) -> str:
    """A trace's name: the family that has most of the uses, and a second that comes near it.

    The requests would say more, but their words belong to one project. `executors` has the most used first.
    """
    families = defaultdict[str, float](float)
    for executor in executors:
        family = _family(executor)
        families[family] += uses.get(executor, 1) * (_SERVING if family in _SERVE_OTHERS else 1)
    (first, most), *others = sorted(families.items(), key=lambda item: -item[1])[:2]
    if (first in executors and first not in _PURPOSES) or most < _MOSTLY * sum(families.values()):
        return " + ".join([first, *(name for name, _ in others)])
    return " + ".join([first, *(name for name, weight in others if weight >= _ALSO * most)])
