"""The time of all that a user calls, through the terminal, MCP, hooks and Python, on vaults of several shapes.

    python bench/speed.py DATA [PART ...]

A part is a vault of `SHAPES`, or one of `TRIALS`. Without any, all run but the two largest vaults.
Times are multiples of `python -c pass`, which runs in turns with them.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import shapes
from anyio.from_thread import start_blocking_portal
from common import MEMTOOL, medians, milliseconds, peak_megabytes, sandbox
from figures import SPEED, Table
from mcp import Client, StdioServerParameters

from memtool import Vault

SHAPES = {
    "notes": shapes.notes,
    "chats": shapes.chats,
    "transcripts": shapes.transcripts,
    "commits": shapes.commits,
    "year": shapes.year,
    "facts": shapes.facts,
    "ten-years": shapes.ten_years,
    "many-notes": shapes.many_notes,
}
LARGEST = ("ten-years", "many-notes")
CALLS = Table("Calls, x `python -c pass`")
HOOKS = Table("Hooks at the 95th percentile, x `python -c pass`", slack=1.7)
RELEASE = "1653e36"
CHECKS = ("command: `git push *--flag-{}*`", "command: `tool-{} *`", "edit: `db/{}/**`", "read: `**/secret-{}.*`")
Work = Callable[[int], object]
"""It is given the number of the round, so that it can ask something new each time."""


def bare_python(_: int) -> None:
    subprocess.run([sys.executable, "-c", "pass"], capture_output=True)


@dataclass(frozen=True)
class Subject:
    """A vault, with a project in which an agent uses it."""

    name: str
    vault: Path
    project: Path
    questions: list[str]

    def question(self, n: int) -> str:
        return self.questions[n % len(self.questions)]

    def run(self, *arguments: object, stdin: bytes = b"") -> bytes:
        command = [*MEMTOOL, "--vault", self.vault, *arguments]
        return subprocess.run(command, cwd=self.project, input=stdin, capture_output=True, check=True).stdout

    def hook(self, name: str, session: int, **fields: object) -> None:
        event = {"hook_event_name": name, "session_id": str(session), "cwd": str(self.project), **fields}
        self.run("hook", "claude-code", stdin=json.dumps(event).encode())

    def time(self, rounds: int, works: dict[str, Work]) -> dict[str, float]:
        """Adds the median of each to the table of calls, and gives them in milliseconds."""
        python, *times = medians(rounds, bare_python, *works.values())
        for name, taken in zip(works, times, strict=True):
            CALLS.add(name, taken / python, self.name)
        return dict(zip(works, times, strict=True))

    @contextmanager
    def served(self) -> Iterator[Callable[..., None]]:
        """A function that calls a tool of the MCP server."""
        arguments = [*MEMTOOL[1:], "--vault", str(self.vault), "serve", "--agent", "claude-code"]
        server = StdioServerParameters(command=MEMTOOL[0], args=arguments, env=dict(os.environ), cwd=self.project)
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

            def call(tool: str, **given: object) -> None:
                if (result := portal.call(client.call_tool, tool, given)).is_error:
                    raise SystemExit(result.content[0].text)

            yield call

    @contextmanager
    def watched(self) -> Iterator[None]:
        with patch.dict(os.environ, MEMTOOL_WATCH="1"):
            silent = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            with subprocess.Popen([*MEMTOOL, "--vault", self.vault, "watch"], **silent) as watcher:
                try:
                    time.sleep(60 if self.name in LARGEST else 15)
                    yield
                finally:
                    watcher.terminate()


def build(name: str, data: Path, scratch: Path) -> Subject:
    """With 100 checks, a remote, and a note that names a file of the project."""
    vault, project = scratch / name, scratch / "cli"
    questions = SHAPES[name](data, vault)
    (vault / "charter.md").write_text("".join(f"- Rule {n}.\n  - deny {CHECKS[n % 4].format(n)}\n" for n in range(100)))
    (vault / "generated.md").write_text("strategy/manual_commit.go is generated, so edit its schema.\n")
    shapes.git(scratch, "init", "-q", project)
    shapes.git(project, "commit", "--allow-empty", "-m", "Begin")
    shapes.git(scratch, "init", "-q", "--bare", f"{vault}.git")
    subject = Subject(name, vault, project, questions)
    subject.run("sync", "--remote", f"{vault}.git")
    return subject


def terminal(subject: Subject) -> None:
    run, saved = subject.run, {}

    def remember(n: int) -> None:
        saved.update(json.loads(run("remember", f"The boiler was serviced on visit {n}.", "--json")))

    works = {
        "recall": lambda n: run("recall", subject.question(n)),
        "remember": remember,
        "edit": lambda _: run("edit", saved["path"], "--append", "Checked."),
        "forget": lambda _: run("forget", saved["path"]),
        **{name: lambda _, name=name: run(name) for name in ("undo", "list", "log", "status", "wake", "sync")},
        "suggest": lambda _: run("suggest", "run the tests"),
    }
    recall = subject.time(3, works)["recall"]
    python = medians(9, bare_python)[0]
    CALLS.add("view", milliseconds(lambda: run("view", "--output", "../page.html")) / python, subject.name)
    for name in ("prune --list", "the same again"):
        taken = milliseconds(lambda: run("prune", "--list"))
        CALLS.add(name, taken / python, subject.name)
        if subject.name == "year":
            SPEED.add(f"{name} on the year, x a cold recall", taken / recall, most=20)
    if subject.name in LARGEST:
        peak = peak_megabytes([*MEMTOOL, "--vault", subject.vault, "recall", subject.question(9)])
        SPEED.add(f"recall on {subject.name}, MB", peak, most=1000)


def warm(subject: Subject) -> None:
    with subject.served() as call, Vault(subject.vault) as vault:
        recalls = {
            "MCP recall": lambda n: call("recall", question=subject.question(10 + n)),
            "Python recall": lambda n: vault.recall(subject.question(60 + n)),
        }
        subject.time(40, recalls)
        others = {
            "MCP wake": lambda _: call("wake"),
            "MCP remember": lambda n: call("remember", text=f"The roof got {n} new tiles.", source="inferred"),
        }
        subject.time(5, others)


def hooks(subject: Subject) -> None:
    hook, file = subject.hook, str(subject.project / "strategy/manual_commit.go")

    def command(n: int) -> dict:
        return {"tool_name": "Bash", "tool_input": {"command": f"go test ./pkg{n} && git push origin main | tee log"}}

    session = {
        "start": lambda n: hook("SessionStart", n, source="startup"),
        "prompt": lambda n: hook("UserPromptSubmit", n, prompt=subject.question(110 + n)),
        "before a tool": lambda n: hook("PreToolUse", n, **command(n)),
        "read with an offer": lambda n: hook("PostToolUse", n, tool_name="Read", tool_input={"file_path": file}),
        "after a failure": lambda n: hook("PostToolUseFailure", n, **command(n), error="undefined: paths.RepoRoot"),
        "stop": lambda n: hook("Stop", n, last_assistant_message=f"That is done, for the {n}th time."),
        "end": lambda n: hook("SessionEnd", n, reason="other"),
    }
    alone = ("start", "prompt", "read with an offer")
    subject.time(3, {f"no watcher: {name}": lambda n, name=name: session[name](100 + n) for name in alone})
    works = {"python": bare_python, **session}
    times: dict[str, list[float]] = {name: [] for name in works}
    with subject.watched():
        for n in range(60):
            for name, work in works.items():
                times[name].append(milliseconds(lambda n=n, work=work: work(n)))
                # The model's turn, at its very quickest.
                time.sleep(0.15)
    python = statistics.median(times.pop("python"))
    for name, taken in times.items():
        CALLS.add(f"hook: {name}", statistics.median(taken) / python, subject.name)
        HOOKS.add(name, statistics.quantiles(taken, n=20)[-1] / python, subject.name, most=6)


def long_replies(data: Path, scratch: Path) -> None:
    """Warm recall over MCP on the transcripts against that on short notes, in turns."""
    short, long = (build(name, data, scratch) for name in ("notes", "transcripts"))
    with short.served() as ask_short, long.served() as ask_long:
        on_notes, on_logs = medians(
            200,
            lambda n: ask_short("recall", question=short.question(n)),
            lambda n: ask_long("recall", question=long.question(n)),
        )
    SPEED.add("MCP recall on transcripts, x that on notes", on_logs / on_notes, most=2)


def importing(data: Path, scratch: Path) -> None:
    """The processor's time to import and index the transcripts, and the memory that a large export takes."""
    source, top, release = shapes.unpacked_transcripts(data, scratch), Path(__file__).parents[1], scratch / "release"
    shapes.git(scratch, "clone", "-q", top, release)
    shapes.git(release, "checkout", RELEASE)

    def seconds_with(code: Path) -> float:
        vault, before = scratch / f"by-{code.name}", resource.getrusage(resource.RUSAGE_CHILDREN)
        for arguments in (["init", vault], ["--vault", vault, "import", source], ["--vault", vault, "index"]):
            subprocess.run([*MEMTOOL, *arguments], cwd=code, capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    now, then = seconds_with(top), seconds_with(release)
    print(f"       {now:.1f} s against {then:.1f} s")
    SPEED.add(f"import and index of the transcripts, x commit {RELEASE}", now / then, most=0.33)
    shapes.write_large_export(data, scratch / "export.zip")
    command = [*MEMTOOL, "--vault", Vault.init(scratch / "exported").path, "import", scratch / "export.zip"]
    SPEED.add("import of 500 MB, MB", peak_megabytes(command), most=400)


TRIALS = {"long-replies": long_replies, "importing": importing}


def main() -> None:
    parts = sys.argv[2:] or [name for name in (*SHAPES, *TRIALS) if name not in LARGEST]
    if unknown := set(parts).difference(SHAPES, TRIALS):
        raise SystemExit(f"There is no part {unknown.pop()}. Choose from: {', '.join([*SHAPES, *TRIALS])}.")
    with sandbox() as (data, scratch):
        for name in parts:
            (folder := scratch / name).mkdir()
            if name in TRIALS:
                TRIALS[name](data, folder)
                continue
            subject = build(name, data, folder)
            for interface in (terminal, warm, hooks):
                interface(subject)


if __name__ == "__main__":
    main()
