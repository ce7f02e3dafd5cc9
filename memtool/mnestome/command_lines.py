"""The command lines that sessions ran, and of many runs of one command the line to give."""

import json
import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from memtool.charter.shell_steps import steps_in
from memtool.errors import MemtoolError, Unreadable
from memtool.hosts.known import SHELLS
from memtool.hosts.throwaway import is_scratch
from memtool.mnestome.command_names import name_of
from memtool.mnestome.families import is_everyday
from memtool.mnestome.table import Table
from memtool.store import logs
from memtool.store.documents import parsed
from memtool.store.logs import Turn
from memtool.text.encoding import version_of
from memtool.text.names import slug
from memtool.text.remarks import BACKGROUND, PERSON, PROGRAM
from memtool.text.secrets import redact

PASSED, FAILED, UNKNOWN = "passed", "failed", "unknown"
VALUE = "<value>"
_PREPARING = ("cd", "source", ".", "export")
_AND = ("&&", "&&")
_OPTION = re.compile(r"--(?:[a-z][a-z-]*)?|-[A-Za-z]{1,2}|-[a-z]{3,8}|[<>]+")
_NOT_TO_REPEAT = re.compile(r"[$`…]|<<|\[(?:redacted|erased|private)")
_LONGEST_LINE = 200
_FAILURES_IN_A_ROW = 2
_OLDER = 0.8
"""What a run counts for, against the one after it."""


class Run(NamedTuple):
    name: str
    log: str
    prompt: int
    day: str
    outcome: str
    words: Sequence[str] = ()
    """The line, with what prepared for it. Empty for a tool that is no shell command."""
    form: Sequence[str] = ()
    """The same words, with `VALUE` for each that might be another next time."""


@dataclass(frozen=True)
class Line:
    text: str
    """Empty for a tool that is no shell command."""
    passed: str | None
    """The last day on which it is known to have passed. A pipe hides that."""
    ran: str
    is_usual: bool = True
    """Whether half of the sessions that ran its command wrote it so."""
    other: str = ""
    """Another form that recurs, such as that for a single test beside the whole run."""

    @property
    def when(self) -> str:
        return f"last passed {self.passed}" if self.passed else f"last ran {self.ran}"


def _with_form(words: list[str], name: str) -> list[tuple[str, str]]:
    """Each word, with what stands for it in the line's general form. Values that follow each other count as one."""
    program = next((n for n, word in enumerate(words) if posixpath.basename(word) == name.split()[0]), 0)
    slots: list[tuple[str, str]] = []
    for n, word in enumerate(words):
        key = re.match(r"[\w-]+=", word)
        is_fixed = (n <= program and not key) or word in name.split() or _OPTION.fullmatch(word)
        form = f"{key[0]}{VALUE}" if key else VALUE
        if _NOT_TO_REPEAT.search(word):
            word = form
        elif is_fixed:
            form = word
        if form == VALUE and slots and slots[-1][1] == VALUE:
            word = f"{slots.pop()[0]} {word}"
        slots.append((word, form))
    return slots


def _below_the_top(path: str, project: str) -> str | None:
    """An absolute path as it reads from the project's top, which is elsewhere on each machine. `None` for another."""
    folders = path.strip("'\"").split("/")
    top = next((n for n, folder in enumerate(folders) if project and slug(folder, "") == project.casefold()), None)
    if folders[0] not in ("", "~") or top is None:
        return None
    below = "/".join(folders[top + 1 :])
    return f"'{below}'" if " " in below else below


def _commands(call: Turn, project: str) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Each executor of a call, with its outcome and the words of its line."""
    parts = call.call
    if not parts or call.is_refused or "memtool" in parts["tool"]:
        return
    outcome = FAILED if parts["failed"] else PASSED
    if parts["tool"].lower() not in SHELLS:
        yield parts["tool"], outcome, []
        return
    line = redact(parts["target"] or "")
    if call.text[parts.end("target") :].startswith(" …"):
        line += "…"
    prepared: list[tuple[str, str]] = []
    for step in steps_in(line):
        is_move = step.words[0] == "cd"
        place = step.words[-1 if is_move else 0]
        below = _below_the_top(place, project)
        if below is None and is_scratch(place):
            # What is tried out in a scratch folder is not how this project is run.
            return
        if is_move and below is not None:
            prepared = [*_with_form(["cd", below], "cd"), _AND] if below else []
        elif step.words[0] in _PREPARING:
            prepared += [*_with_form(step.words, step.words[0]), _AND]
        elif not step.is_fed and (name := name_of([word.strip("'\"") for word in step.words])):
            has_ended = outcome == FAILED or f"\n{BACKGROUND}" not in call.text
            step_outcome = outcome if step.decides and has_ended else UNKNOWN
            if parts["absent"] in step.words:
                step_outcome = FAILED
            yield name, step_outcome, prepared + _with_form(step.words, name)


def runs_in(turns: Iterable[Turn], log: str, project: str) -> list[Run]:
    """What a session ran, in order, without the tools that every project has."""
    runs, prompt = [], 0
    for turn in turns:
        if turn.who in (PERSON, PROGRAM):
            prompt = turn.number
        for name, outcome, slots in _commands(turn, project):
            if not is_everyday(name):
                runs.append(Run(name, log, prompt, str(turn.time.date()), outcome, *zip(*slots, strict=True)))
    return runs


def runs_of_log(table: Table, path: str) -> list[Run]:
    """The runs in a session log, which is parsed once for each version. Empty if it is gone."""
    try:
        data = table.store.read_bytes(path)
    except (MemtoolError, Unreadable):
        return []
    version = version_of(data)
    if cached := table.sql.execute("SELECT runs FROM runs WHERE log = ? AND version = ?", [path, version]).fetchone():
        return [Run(*run) for run in json.loads(cached[0])]
    log = parsed(path, data)
    runs = runs_in(logs.turns(log), path, log.project) if log else []
    table.sql.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", [path, version, json.dumps(runs)])
    return runs


def _with_lines(runs: list[Run]) -> Iterator[tuple[str, Run]]:
    """Runs of one form, each with its line. A value stays if two sessions had it, or each of several requests."""
    sessions, requests = defaultdict[tuple[int, str], set[str]](set), Counter[tuple[int, str]]()
    for run in runs:
        for slot in enumerate(run.words):
            sessions[slot].add(run.log)
            requests[slot] += 1
    recurring = {slot for slot in sessions if len(sessions[slot]) > 1 or requests[slot] == len(runs) > 1}
    for run in runs:
        words = (
            word if (n, word) in recurring and VALUE not in word else run.form[n] for n, word in enumerate(run.words)
        )
        yield " ".join(words), run


def _sessions(runs: Iterable[Run]) -> int:
    return len({run.log for run in runs})


def best_line(runs: Sequence[Run], favoured: Mapping[tuple[str, int], float]) -> Line | None:
    """The line to give for one command, from its runs in order. `None` if each of its forms keeps failing.

    `favoured` gives some requests, named by log and prompt, more of a say.
    """
    # A test that fails and is then mended has not failed, so only a request's last run counts.
    by_form = defaultdict[tuple[str, ...], dict[tuple[str, int], Run]](dict)
    for run in runs:
        by_form[tuple(run.form)][run.log, run.prompt] = run
    recency = {(run.log, run.prompt): _OLDER ** (len(runs) - n) for n, run in enumerate(runs)}
    votes, runs_of = defaultdict[str, float](float), defaultdict[str, list[Run]](list)
    for last_runs in (list(requests.values()) for requests in by_form.values()):
        if all(run.outcome == FAILED for run in last_runs[-_FAILURES_IN_A_ROW:]):
            continue
        for text, run in _with_lines([run for run in last_runs if run.outcome != FAILED]):
            if len(text) <= _LONGEST_LINE:
                request = run.log, run.prompt
                votes[text] += (recency[request] + favoured.get(request, 0)) / (1 + text.count(f" {VALUE}"))
                runs_of[text].append(run)
    if not votes:
        return None
    text = max(votes, key=votes.__getitem__)
    passed = [run.day for run in runs_of[text] if run.outcome == PASSED]
    is_usual = 2 * _sessions(runs_of[text]) >= _sessions(runs)
    last = runs_of[text][-1]
    other_forms = (line for line in votes if runs_of[line][0].form != last.form and _sessions(runs_of[line]) > 2)
    other = max(other_forms, key=votes.__getitem__, default="")
    if not is_usual and sum(favoured.get((run.log, run.prompt), 0) for run in runs_of[text]) < 1:
        # Its values belong to other work.
        text = " ".join(last.form)
    return Line(text, max(passed, default=None), last.day, is_usual, other)


def chained(lines: Sequence[Line]) -> Line:
    """One line that runs them all. A step that changes its folder does so in a shell of its own."""
    if len(lines) == 1:
        return lines[0]
    texts = [f"({line.text})" if " && " in line.text else line.text for line in lines]
    days = [line.passed or "" for line in lines]
    return Line(" && ".join(texts) if all(texts) else "", min(days) or None, min(line.ran for line in lines))
