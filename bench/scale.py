"""Every everyday command on 10,000 and on 100,000 notes: python bench/scale.py DATA [NOTES]

Embedding so many notes would take half an hour. They are pairs of the same few thousand turns, so each turn is
embedded once and its vectors are stored for all its copies. The index has its true size, and nothing timed is spared.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from unittest.mock import patch

import datasets
from common import MEMTOOL, medians, peak_megabytes, sandbox, target

from memtool import Vault
from memtool.search.model import Model

WARM = "import sys, memtool; vault = memtool.Vault(sys.argv[1]); [vault.recall(text) for text in sys.argv[2:]]"
_once = cache(Model.passage)


def build(data: Path, folder: Path, size: int) -> list[str]:
    corpus = datasets.many_notes(data, size)
    with patch.object(Model, "passage", lambda model, text: _once(model, re.sub(r"\d+", "0", text))):
        corpus.build(folder).close()
    subprocess.run(["git", "init", "-q", "--bare", f"{folder}.git"], check=True)
    subprocess.run([*MEMTOOL, "sync", "--remote", f"{folder}.git"], cwd=folder, check=True, capture_output=True)
    return [text for text, _ in corpus.questions]


def commands(questions: list[str]) -> dict[str, Callable[[int], list[str]]]:
    return {
        "recall": lambda n: ["recall", questions[n]],
        "remember": lambda n: ["remember", questions[n]],
        "show": lambda n: ["show", f"memories/note-{n}.md"],
        "list": lambda _: ["list"],
        "edit": lambda n: ["edit", f"memories/note-{n}.md", "--append", "Checked."],
        "forget": lambda n: ["forget", f"memories/note-{n}.md"],
        "undo": lambda _: ["undo"],
        "log": lambda _: ["log"],
        "status": lambda _: ["status"],
        "wake": lambda _: ["wake"],
        "sync": lambda _: ["sync"],
        "view": lambda _: ["view", "--output", "../page.html"],
    }


def compare(name: str, few: float, many: float) -> None:
    target(f"{name:12}{few:8,.0f} ms {many:8,.0f} ms {many / few:5.1f}x (at most 10x)", many <= 10 * few)


def beside_recall(folder: Path, questions: list[str]) -> None:
    def run(*arguments: str) -> None:
        subprocess.run([*MEMTOOL, *arguments], cwd=folder, capture_output=True, check=True)

    recall, *lists = medians(
        3, lambda n: run("recall", questions[n]), lambda _: run("list"), lambda _: run("list", "--json")
    )
    for name, taken in zip(("list", "list --json"), lists, strict=True):
        target(f"{name}: {taken:,.0f} ms = {taken / recall:.2f}x a recall (at most 1x)", taken <= recall)


if __name__ == "__main__":
    with sandbox() as (data, scratch):
        size = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
        folders = scratch / "small", scratch / "large"
        questions, _ = build(data, folders[0], size), build(data, folders[1], 10 * size)

        def run(folder: Path, arguments: list[str]) -> None:
            done = subprocess.run([*MEMTOOL, *arguments, "--json"], cwd=folder, capture_output=True, check=True)
            if "keyword" in str(json.loads(done.stdout).get("missing")):
                raise SystemExit(f"The vectors are not finished: {done.stdout}")

        for name, words in commands(questions).items():
            compare(name, *medians(3, *(lambda n, at=at, words=words: run(at, words(n)) for at in folders)))
        beside_recall(folders[1], questions)
        with Vault(folders[0]) as small, Vault(folders[1]) as large:
            compare("warm recall", *medians(50, *(lambda n, at=at: at.recall(questions[n]) for at in (small, large))))
        peak = peak_megabytes([sys.executable, "-c", WARM, folders[1], *questions[:50]])
        target(f"Warm recall on {10 * size:,} notes peaks at {peak:.0f} MB (under 1 GB)", peak < 1000)
