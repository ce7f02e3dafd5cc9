"""`suggest` and one more use, after ten years against one: python bench/years_of_uses.py DATA

A year is 2,500 sessions: copies of the 120 real logs, and their uses with varied requests. The copies are written and
committed directly, since importing ten years takes twenty minutes.
"""

import json
import shutil
import subprocess
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

from common import MEMTOOL, medians, peak_megabytes, sandbox, target
from real_sessions import transcripts_in_order
from year_of_work import Year

from memtool import Reader, Vault

SESSIONS = 2500
ONE_MORE = {"context": "run the tests", "tools": ["mise run lint", "mise run test"], "project": "cli"}


def fill(folder: Path, real: Path, year: Year, years: int) -> None:
    uses_of = defaultdict(list)
    for line in (line for file in real.glob("mnestome/uses/*") for line in file.read_text("utf-8").splitlines()):
        uses_of[json.loads(line)["from"].partition("#")[0]].append(json.loads(line))
    Vault.init(folder)
    (folder / "mnestome/uses").mkdir(parents=True)
    logs = sorted(uses_of)
    for n in range(years * SESSIONS):
        log, time = logs[n % len(logs)], year.end - timedelta(days=365 * (years - n / SESSIONS))
        path = f"sessions/{time:%Y/%m/%d-%H%M}-claude-code-{n:010x}.md"
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(real / log, folder / path)
        with open(folder / f"mnestome/uses/past-{n // 80:04}.jsonl", "a", encoding="utf-8") as file:
            for use in uses_of[log]:
                own = {"context": year.varied(use.get("context", "")), "from": use["from"].replace(log, path)}
                print(json.dumps(use | own | {"time": time.isoformat(timespec="seconds")}), file=file)
    for command in (["add", "."], ["-c", "user.name=x", "-c", "user.email=x@example.com", "commit", "-qm", "Years"]):
        subprocess.run(["git", "-C", folder, *command], check=True)
    with Vault(folder) as vault:
        # What a vault that has grown day by day has done by now.
        vault.age()
        vault.suggest("run the tests")


def compare(what: str, one: float, ten: float, unit: str) -> None:
    target(f"{what}: {ten:.0f} against {one:.0f} {unit}, {ten / one:.2f}x (at most 1.5x)", ten <= 1.5 * one)


def in_a_terminal(vaults: list[Path], *arguments: object) -> None:
    commands = [[*MEMTOOL, "--vault", vault, *arguments] for vault in vaults]
    works = (lambda _, own=own: subprocess.run(own, check=True, capture_output=True) for own in commands)
    compare(f"`{arguments[0]}`", *medians(7, *works), "ms")
    compare(f"`{arguments[0]}`", *map(peak_megabytes, commands), "MB")


def for_an_agent(vaults: list[Path], questions: list[str]) -> None:
    agents = [Vault(vault, reader=Reader("claude-code", "cli")) for vault in vaults]
    works = [lambda n, agent=agent: agent.suggest(questions[n]) for agent in agents]
    compare("an agent's warm `suggest`", *medians(15, *works), "ms")
    works = [lambda _, agent=agent: agent.record([ONE_MORE]) for agent in agents]
    compare("one more use from Python, with its commit", *medians(7, *works), "ms")


if __name__ == "__main__":
    with sandbox() as (data, scratch):
        transcripts_in_order(data, scratch)
        with Vault(Vault.init(scratch / "real").path) as real:
            real.import_from(scratch / "transcripts")
        year, vaults = Year(data), [scratch / "one", scratch / "ten"]
        for vault, years in zip(vaults, (1, 10), strict=True):
            fill(vault, scratch / "real", year, years)
        (scratch / "use.jsonl").write_text(json.dumps(ONE_MORE))
        in_a_terminal(vaults, "suggest", "run the tests")
        in_a_terminal(vaults, "record", scratch / "use.jsonl")
        for_an_agent(vaults, year.questions())
