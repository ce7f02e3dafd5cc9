"""What made an error go away in an earlier session, as far as its log shows."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from memtool.charter.shell import programs_in
from memtool.charter.shell_steps import steps_in
from memtool.hosts.error_lines import file_of, without_place
from memtool.hosts.known import SHELLS
from memtool.markdown.sentences import sentences
from memtool.search.entry import is_edit
from memtool.search.terms import shared_terms, telling_words, uncommon_words
from memtool.store import logs
from memtool.store.logs import Turn
from memtool.text.excerpts import one_line

_MOST_TURNS = 30
_MOST_STEPS = 6
_LOOKING = (
    "cd",
    "ls",
    "cat",
    "head",
    "tail",
    "grep",
    "rg",
    "find",
    "echo",
    "wc",
    "sort",
    "tee",
    "pwd",
    "which",
    "true",
)


class Fix(NamedTuple):
    failure: Turn
    text: str
    is_explained: bool
    turns: range


def _decisive(line: str) -> str:
    """The steps of a shell line whose failure would be the line's."""
    return " && ".join(" ".join(step.words) for step in steps_in(line) if step.decides)


def _commands(turn: Turn, part: Callable[[str], str] = str) -> set[tuple[str, ...]]:
    """The commands of a turn, each by its program and first two words, without those that only look."""
    call = turn.call
    if not call or call["tool"].lower() not in SHELLS or turn.is_refused:
        return set()
    programs = programs_in(part(call["target"] or ""))
    commands = (tuple(word for word in words if not word.startswith("-"))[:3] for words in programs)
    return {words for words in commands if words and words[0] not in _LOOKING}


def _until_gone(turns: Sequence[Turn], at: int) -> tuple[Sequence[Turn], Turn] | None:
    """What happened before the same command next ran, and that run. Provided that the command passed in the end."""
    failed, later = _commands(turns[at]), turns[at + 1 : at + 1 + _MOST_TURNS]
    # A run whose exit status is masked proves nothing, and is no step of a fix either.
    later = [
        turn
        for turn in later
        if not _is_rerun(failed, _commands(turn)) or _is_rerun(failed, _commands(turn, _decisive))
    ]
    again = [(n, turn) for n, turn in enumerate(later) if _is_rerun(failed, _commands(turn))]
    has_passed = any(turn.call and not turn.call["failed"] for _, turn in again)
    if not has_passed or again[0][1].error == turns[at].error:
        return None
    return later[: again[0][0]], again[0][1]


def _is_rerun(commands: set[tuple[str, ...]], others: set[tuple[str, ...]]) -> bool:
    """Whether one is run again: `pytest` after `pytest tests/a.py` is, and `make test` after `make lint` not."""
    return any(one[: len(two)] == two[: len(one)] for one in commands for two in others)


def _explanation(between: Sequence[Turn], error: str) -> str:
    """The turn that takes up most of the error's words. "Let me fix that" explains nothing."""
    sought = uncommon_words(without_place(error))
    speech = [turn for turn in between if turn.who not in logs.NOT_SPEECH]
    best = max(speech, key=lambda turn: len(shared_terms(sought, telling_words(turn.text[:2000]))), default=None)
    text = " ".join(sentence.text for sentence in sentences(best.shown[:2000])) if best else ""
    is_telling = len(shared_terms(sought, telling_words(text))) >= min(2, len(sought) or 1)
    return f"{best.who} said: {one_line(text, 400)}" if best and is_telling else ""


def fix_in(turns: Sequence[Turn], fingerprint: str, error: str) -> Fix | None:
    """The last fix of an error in a log. `error` is today's telling line."""
    for at in (n for n in reversed(range(len(turns))) if turns[n].error == fingerprint):
        outcome = _until_gone(turns, at)
        if not outcome:
            continue
        between, rerun = outcome
        explanation, edits = _explanation(between, error), [turn for turn in between if is_edit(turn)]
        commands = [turn for turn in between if _commands(turn) and turn.call and not turn.call["failed"]]
        # That another file was edited tells nothing about an error in this one.
        name = PurePath(file_of(error)).name
        if name and not (explanation or commands or any(name in turn.text for turn in edits)):
            continue
        steps = dict.fromkeys(turn.text for turn in between if turn in edits or turn in commands)
        lines = [f"Failed: {_first_line(turns[at])}", explanation, *list(steps)[:_MOST_STEPS]]
        numbers = range(turns[at].number, rerun.number + 1)
        lines.append(f"The error was gone in: {_first_line(rerun)}")
        return Fix(turns[at], "\n".join(filter(None, lines)), bool(explanation or commands), numbers)
    return None


def _first_line(turn: Turn) -> str:
    return turn.text.partition("\n")[0].replace(" (failed)", "")
