"""Recall on 10,000 notes with their readings, against the same notes without, in the same run.

    python bench/fact_speed.py DATA [NOTES]

No model makes these readings: each note gets one fact, whose matter is its opening words and is shared by the notes
that open alike. So this shows speed, and nothing else.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import datasets
from common import MEMTOOL, medians, sandbox, target

from memtool import Vault


def add_readings(folder: Path) -> None:
    for note in list(folder.rglob("*.md")):
        words, source = (
            re.findall(r"\w+", note.read_text("utf-8").rpartition("---\n")[2]),
            note.relative_to(folder).as_posix(),
        )
        fact = {"quote": words[-1], "matter": " ".join(words[:6]), "says": " ".join(words[-4:])}
        place = folder / f"readings/{source}.yaml"
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_text(f"source: {source}\nby: bench\nfacts:\n  - {json.dumps(fact)}\n", "utf-8")


def built(corpus: datasets.Corpus, folder: Path, is_read: bool) -> Vault:
    corpus.write(folder)
    if is_read:
        add_readings(folder)
    vault = Vault(Vault.init(folder).path)
    vault.index()
    return vault


def compare(plain: Vault, read: Vault, questions: list[str]) -> None:
    def command(vault: Vault, question: str) -> None:
        subprocess.run([*MEMTOOL, "recall", question], cwd=vault.path, capture_output=True, check=True)

    # Each round asks a new question, so that nothing is answered from a cache.
    served: list[int] = []
    without, with_facts = medians(
        300, lambda n: plain.recall(questions[n]), lambda n: served.append(len(read.recall(questions[n]).facts))
    )
    said = f"warm recall {with_facts:.1f} ms = {with_facts / without:.2f}x that without readings ({without:.1f} ms)"
    target(f"{said} <= 1.2x, with {sum(served) / len(served):.1f} facts an answer", with_facts <= 1.2 * without)
    without, with_facts = medians(7, lambda n: command(plain, questions[n]), lambda n: command(read, questions[n]))
    print(f"       from the command line: {with_facts:.0f} ms = {with_facts / without:.2f}x ({without:.0f} ms)")


def main() -> None:
    with sandbox() as (data, scratch):
        corpus = datasets.many_notes(data, int(sys.argv[2]) if len(sys.argv) > 2 else 10_000)
        plain, read = built(corpus, scratch / "plain", False), built(corpus, scratch / "read", True)
        compare(plain, read, [text for text, _ in corpus.questions])


if __name__ == "__main__":
    main()
