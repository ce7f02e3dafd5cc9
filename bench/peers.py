"""memtool beside basic-memory, mempalace and plain FTS5, in one run.

    python bench/peers.py DATA [speed] [quality] [haystacks] [MINUTES]

It runs the parts that are named, or else `speed`. The haystacks stop after MINUTES, by default 60.
"""

import os
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import chain, zip_longest
from pathlib import Path
from statistics import mean

import datasets
from common import medians, milliseconds, peak_megabytes, sandbox
from figures import SPEED, require
from recall_quality import bm25_alone
from tools import OFFLINE, TOOLS

NOTES = 1000


def row(label: str, values: list[float], unit: str) -> None:
    print(f"{label:34}" + "".join(f"{value:13,.{value < 100:d}f} {unit:2}" for value in values))


def lead(label: str, ours: float, theirs: list[float], least: int) -> None:
    SPEED.add(f"{label}: lead on the faster peer", min(theirs) / ours, least=least)


def speed(data: Path, scratch: Path, sizes: list[float]) -> None:
    corpus = datasets.many_notes(data, NOTES)
    questions = [text for text, _ in corpus.questions]
    ours, *_ = tools = [tool(scratch, corpus) for tool in TOOLS]
    for tool in tools:
        tool.run("--version")
    print(f"\n{f'{NOTES:,} notes':34}" + "".join(f"{tool.name:>16}" for tool in tools))
    row("First full index", index := [milliseconds(tool.index) / 1000 for tool in tools], "s")
    searches = [lambda n, tool=tool: tool.run(*tool.search(questions[n])) for tool in tools]
    row("CLI search", searching := medians(5, *searches), "ms")
    memory = [peak_megabytes([tool.program, *tool.search(questions[0])], tool.environment, OFFLINE) for tool in tools]
    row("Its peak memory", memory, "MB")
    row("Install size", sizes, "MB")
    text = "Note {} says that the boiler in the cellar was serviced and needs no new parts"
    row("CLI write", writing := medians(5, *(lambda n, tool=tool: tool.write(text.format(n)) for tool in tools)), "ms")
    baseline = bm25_alone(corpus, None)
    with ExitStack() as stack:
        servers = [stack.enter_context(tool.serving()) for tool in tools]
        # basic-memory's server looks through its folder when it starts.
        time.sleep(20)
        if not all(ask(questions[0]) for ask in servers):
            raise SystemExit("A server found nothing, so its time would mean nothing.")
        *warm, keywords = medians(100, *(lambda n, ask=ask: ask(questions[10 + n]) for ask in [*servers, baseline]))
    row("Warm MCP search", warm, "ms")
    print(f"Plain FTS5 answers in {keywords:.1f} ms, in its own process and by keywords alone.")
    ours.environment["MEMTOOL_WATCH"] = "1"
    with subprocess.Popen([*OFFLINE, ours.program, "watch"], env=ours.environment, cwd=ours.home) as watcher:
        time.sleep(5)
        watched, theirs = medians(7, searches[0], searches[2])
        watcher.terminate()
    lead("warm MCP recall", warm[0], warm[1:], 8)
    lead("`recall`", searching[0], searching[1:], 2)
    lead("`recall` with the watcher", watched, [theirs], 6)
    lead("`remember`", writing[0], writing[1:], 4)
    lead("first index", index[0], index[1:], 10)
    require("peak memory and install size are the least", memory[0] < min(memory[1:]) and sizes[0] < min(sizes[1:]))


def quality(data: Path, scratch: Path) -> None:
    rows = defaultdict(list)

    def judge(label: str, corpus: datasets.Corpus, ask, **settings: object) -> None:
        for question, gold in corpus.questions:
            right = [name in gold for name in ask(question, **settings)]
            rows[label].append((any(right[:1]), sum(right) / len(gold)))

    for corpus in map(datasets.sessions, datasets.conversations(data)):
        for kind in TOOLS:
            (tool := kind(scratch / corpus.name, corpus)).index()
            with tool.serving() as ask:
                judge(tool.name, corpus, ask, **tool.best)
        judge("plain FTS5", corpus, bm25_alone(corpus, None))
    scores = {label: [mean(column) for column in zip(*own, strict=True)] for label, own in rows.items()}
    print(f"\n{'LoCoMo, through MCP':34}hit@1  recall@5")
    for label, (first, share) in scores.items():
        print(f"{label:34}{first:.3f}  {share:.3f}")
    ours = scores.pop("memtool")
    require("Recall is ahead of all", all(ours[0] > first and ours[1] > share for first, share in scores.values()))


def haystacks(data: Path, scratch: Path, minutes: float) -> None:
    """Of the half that no weight was chosen on: a changed fact and another question in turn, while the time lasts."""
    unseen = [
        haystack for haystack in datasets.haystacks(data) if haystack.half == "b" and haystack.kind != "unanswerable"
    ]
    changed, others = (
        [haystack for haystack in unseen if (haystack.kind == "knowledge-update") == is_so] for is_so in (1, 0)
    )
    rows, end = defaultdict(lambda: defaultdict(list)), time.monotonic() + 60 * minutes
    for n, haystack in enumerate(filter(None, chain(*zip_longest(changed, others))), 1):
        os.environ["MEMTOOL_NOW"] = f"{haystack.asked}T23:59:00"
        corpus, ((question, gold),) = haystack.corpus, haystack.corpus.questions
        found = {"plain FTS5": (bm25_alone(corpus, None)(question), [])}
        for kind in TOOLS:
            (tool := kind(scratch / corpus.name, corpus)).index()
            with tool.serving() as ask:
                found[tool.name] = ask(question, **tool.best), tool.later
        shutil.rmtree(scratch / corpus.name)
        print(f"\nLongMemEval-S, after {n} of {len(unseen)} questions")
        for name, (paths, later) in found.items():
            own = rows[name]
            own["hit@1"].append(not gold.isdisjoint(paths[:1]))
            own["all@5"].append(gold <= set(paths))
            if haystack in changed:
                own["latest first"].append(haystack.latest in paths[:1])
                own["or beside it"].append(haystack.latest in [*paths[:1], *later])
            print(
                f"{name:14}",
                ", ".join(f"{label} {sum(outcomes)} of {len(outcomes)}" for label, outcomes in own.items()),
            )
        if time.monotonic() > end:
            break
    ours = rows.pop("memtool")
    is_ahead = all(sum(ours[label]) >= sum(own[label]) for own in rows.values() for label in own)
    require("On the haystacks none is ahead of memtool", is_ahead)


if __name__ == "__main__":
    installed = [tool.install() for tool in TOOLS]
    parts = {"speed", "quality", "haystacks"}.intersection(sys.argv) or {"speed"}
    with sandbox() as (data, scratch):
        if "speed" in parts:
            speed(data, scratch, installed)
        if "quality" in parts:
            quality(data, scratch)
        if "haystacks" in parts:
            haystacks(data, scratch, next((int(argument) for argument in sys.argv[2:] if argument.isdecimal()), 60))
