"""The turns in which the person says why they have refused an agent's call."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import PurePath

from memtool.hosts.known import EDITORS, SHELLS
from memtool.store import logs
from memtool.store.documents import PERSON


def refusals_in(turns: Sequence[logs.Turn]) -> dict[int, str]:
    """For the number of each such turn, what was refused: "On refusing an edit of src/cart.py"."""
    pairs = pairwise(turn for turn in turns if turn.who != logs.INJECTED)
    return {
        turn.number: f"On refusing {_named(call)}" for call, turn in pairs if call.is_refused and turn.who == PERSON
    }


def _named(refused: logs.Turn) -> str:
    call = refused.call
    tool, target = (call["tool"], call["target"] or "") if call else ("a tool", "")
    if tool == "ExitPlanMode":
        return "a plan"
    if tool.lower() in EDITORS and target:
        return f"an edit of {'/'.join(PurePath(target).parts[-2:]).lstrip('/')}"
    # Its arguments stay in the log, where an erase finds them.
    program = re.match(r"[\w./-]+(?: [a-z-]+(?!\S))?", target) if tool.lower() in SHELLS else None
    return f"`{program[0]}`" if program else f"a call of {tool}"
