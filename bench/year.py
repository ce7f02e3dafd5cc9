"""Speed after a year of real work: python bench/year.py DATA [ten]

2,500 sessions are imported into a vault of 2,000 notes. `ten` adds nine more such years, which takes most of an hour.
The notes are embedded for real. Passages of logs that are equally long share one vector, which spares ten minutes a
year; the index has its true size, and nothing that is timed is spared.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import datasets
from common import MEMTOOL, medians, peak_megabytes, sandbox, target
from pruning import first_card
from year_of_work import Year

from memtool import Vault
from memtool.search.model import Model

SESSIONS, NOTES = 2500, 2000


def run(vault: Path, *arguments: object, stdin: bytes = b"", folder: Path | None = None) -> bytes:
    command = [*MEMTOOL, "--vault", vault, *arguments]
    return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, check=True).stdout


def milliseconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - began)


def import_a_year(year: Year, vault: Path, scratch: Path) -> float:
    """Returns its peak in megabytes."""
    year.write_sessions(scratch / "sessions", SESSIONS)
    began, peak = time.perf_counter(), peak_megabytes([*MEMTOOL, "--vault", vault, "import", scratch / "sessions"])
    print(f"       a year is imported and indexed in {time.perf_counter() - began:.0f} s, with {peak:.0f} MB")
    shutil.rmtree(scratch / "sessions")
    return peak


def embed_logs(folder: Path) -> None:
    real, made = Model.passage, {}

    def shared(model: Model, text: str) -> object:
        return made.get(len(text)) or made.setdefault(len(text), real(model, text))

    with patch.object(Model, "passage", shared), Vault(folder) as vault:
        vault.index()


def after_the_import(vault: Path, small: Path, questions: list[str]) -> None:
    copy = shutil.copytree(vault, vault.with_name("copy"))
    # A copy has other stamps, and looking at them is no part of what a person waits for.
    run(copy, "list", "--limit", "1")
    recall, wake = milliseconds(lambda: run(vault, "recall", questions[0])), milliseconds(lambda: run(copy, "wake"))
    shutil.rmtree(copy)
    (yardstick,) = medians(7, lambda n: run(small, "recall", questions[n]))
    for name, taken in (("recall", recall), ("briefing", wake)):
        ratio = taken / yardstick
        target(f"the first {name}: {taken:.0f} ms = {ratio:.1f}x a recall on 1,000 notes (at most 5x)", ratio <= 5)


def catching_up(vault: Path, questions: list[str]) -> None:
    """With three programs for each core that do nothing but spin."""
    spinning = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(3 * os.cpu_count())]
    try:
        with Vault(vault) as opened:
            search, spent = opened._index.search(), []
            work = search._catch_up
            with patch.object(search, "_catch_up", lambda *given: spent.append(milliseconds(lambda: work(*given)))):
                for question in questions[:7]:
                    opened.recall(question)
    finally:
        for each in spinning:
            each.kill()
    taken = statistics.median(spent)
    target(f"on a busy processor a recall catches up for {taken:.0f} ms, of a stated 500 (under 700)", taken < 700)


def hooks(vault: Path, project: Path, questions: list[str]) -> None:
    def hook(name: str, session: int, **fields: object) -> None:
        event = {"hook_event_name": name, "session_id": str(session), "cwd": str(project), **fields}
        run(vault, "hook", "claude-code", stdin=json.dumps(event).encode(), folder=project)

    def command(n: int) -> dict:
        return {"tool_name": "Bash", "tool_input": {"command": f"go test ./pkg{n}"}}

    reading = {"tool_name": "Read", "tool_input": {"file_path": str(project / "strategy/manual_commit.go")}}
    works = {
        "python": lambda _: subprocess.run([sys.executable, "-c", "pass"], capture_output=True),
        "start": lambda n: hook("SessionStart", n, source="startup"),
        "prompt": lambda n: hook("UserPromptSubmit", n, prompt=questions[50 + n]),
        "before a tool": lambda n: hook("PreToolUse", n, **command(n)),
        "after a read": lambda n: hook("PostToolUse", n, **reading),
        "after a failure": lambda n: hook("PostToolUseFailure", n, **command(n), error="undefined: paths.RepoRoot"),
        "stop": lambda n: hook("Stop", n, last_assistant_message=f"That is done, for the {n}th time."),
        "end": lambda n: hook("SessionEnd", n, reason="other"),
    }
    times = {name: [] for name in works}
    with patch.dict(os.environ, MEMTOOL_WATCH="1"):
        watcher = subprocess.Popen([*MEMTOOL, "--vault", vault, "watch"], stdout=-3, stderr=-3)
        try:
            time.sleep(15)
            for n in range(40):
                for name, work in works.items():
                    times[name].append(milliseconds(lambda n=n, work=work: work(n)))
                    # The model's turn, at its very quickest.
                    time.sleep(0.15)
        finally:
            watcher.terminate()
            watcher.wait()
    python = statistics.median(times.pop("python"))
    for name, taken in times.items():
        slow, usual = statistics.quantiles(taken, n=20)[-1] / python, statistics.median(taken) / python
        target(
            f"hook, {name}: {slow:.1f}x `python -c pass` at the 95th percentile (at most 6x); {usual:.1f}x", slow <= 6
        )


def everyday(vault: Path, questions: list[str]) -> dict[str, float]:
    """`medians` begins with two rounds that it does not count, after which the reading marks stand."""
    works = {
        "recall": lambda n: run(vault, "recall", questions[n]),
        "wake": lambda _: run(vault, "wake"),
        "status": lambda _: run(vault, "status"),
        "remember": lambda n: run(vault, "remember", f"The boiler was serviced at {time.time()}, visit {n}."),
        "first card": lambda _: first_card(vault),
    }
    return dict(zip(works, medians(3, *works.values()), strict=True))


def whole_list(vault: Path, questions: list[str]) -> None:
    """The first run embeds each note whole. Later ones find those vectors."""
    first = milliseconds(lambda: run(vault, "prune", "--list"))
    recall, later = medians(1, lambda n: run(vault, "recall", questions[n]), lambda _: run(vault, "prune", "--list"))
    for name, taken in (("the first", first), ("a later", later)):
        ratio = taken / recall
        target(f"{name} `prune --list`: {taken / 1000:.0f} s = {ratio:.0f}x a cold recall (at most 20x)", ratio <= 20)


def measure(year: Year, vault: Path, small: Path, scratch: Path) -> None:
    questions = year.questions()
    after_the_import(vault, small, questions)
    catching_up(vault, questions)
    embed_logs(vault)
    one = everyday(vault, questions)
    ratio = one["first card"] / one["recall"]
    target(f"prune's first card: {one['first card']:.0f} ms = {ratio:.1f}x a cold recall (at most 5x)", ratio <= 5)
    whole_list(vault, questions)
    subprocess.run(["git", "init", "-q", scratch / "cli"], check=True)
    hooks(vault, scratch / "cli", questions)
    if "ten" in sys.argv:
        peak = max(import_a_year(year, vault, scratch) for _ in range(9))
        target(f"an import peaks at {peak:.0f} MB (under 1 GB)", peak < 1000)
        embed_logs(vault)
        for name, taken in everyday(vault, questions).items():
            target(f"{name}, ten times the sessions: {taken / one[name]:.1f}x (at most 10x)", taken <= 10 * one[name])
        peak = max(peak_megabytes([*MEMTOOL, "--vault", vault, "recall", questions[9]]), first_card(vault))
        target(f"recall and prune then peak at {peak:.0f} MB (under 1 GB)", peak < 1000)


if __name__ == "__main__":
    with sandbox() as (data, scratch):
        year = Year(data)
        datasets.many_notes(data, 1000).build(scratch / "small").close()
        datasets.Corpus("year", year.notes(NOTES), []).build(scratch / "year").close()
        import_a_year(year, scratch / "year", scratch)
        measure(year, scratch / "year", scratch / "small", scratch)
