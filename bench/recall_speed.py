"""Recall, hooks and MCP on 10,000 notes, against `git status` and `python -c pass` in the same run.

python bench/recall_speed.py DATA [NOTES]
"""

import subprocess
import sys
import time

import agent_speed
import datasets
from common import medians, sandbox, target

from memtool import Vault


def main() -> None:
    with sandbox() as (data, scratch):
        corpus = datasets.many_notes(data, int(sys.argv[2]) if len(sys.argv) > 2 else 10_000)
        questions = [text for text, _ in corpus.questions]
        folder = scratch / "vault"
        corpus.write(folder)

        start = time.perf_counter()
        vault = Vault(Vault.init(folder).path)
        print(f"init on {len(corpus.notes):,} notes: {time.perf_counter() - start:.1f} s")
        start = time.perf_counter()
        first = vault.recall(questions[0])
        print(f"first answer: {time.perf_counter() - start:.1f} s. {' '.join(first.missing)}")
        start = time.perf_counter()
        print(f"{vault.index().embedded:,} vectors finished after {time.perf_counter() - start:.0f} s more")

        def run(*command: str) -> None:
            subprocess.run(command, cwd=folder, capture_output=True, check=True)

        # Each round asks a new question, so that nothing is answered from a cache.
        status, warm = medians(100, lambda _: run("git", "status"), lambda n: vault.recall(questions[n + 1]))
        target(
            f"warm recall {warm:.0f} ms = {warm / status:.2f}x git status ({status:.0f} ms) <= 2x", warm <= 2 * status
        )
        command = (sys.executable, "-m", "memtool")
        cold, saving = medians(
            7, lambda n: run(*command, "recall", questions[n]), lambda n: run(*command, "remember", questions[n])
        )
        print(f"from the command line: recall {cold:.0f} ms, remember {saving:.0f} ms")
        agent_speed.measure(folder, scratch, questions)


if __name__ == "__main__":
    main()
