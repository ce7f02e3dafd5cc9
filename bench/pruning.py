"""How well `memtool prune --list` pairs what belongs together, and how soon a session shows its first card."""

import csv
import json
import os
import pty
import sqlite3
import subprocess
import sys
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from common import MEMTOOL, medians, sandbox, target
from datasets import Corpus, many_notes


def offered(folder: Path, texts: Iterable[str], dates: dict[str, str] | None = None) -> dict[frozenset[str], str]:
    """One note per distinct text, all in one vault. Returns each pair that shares a proposal, with its kind."""
    paths = {f"memories/note-{n}.md": text for n, text in enumerate(sorted(set(texts)))}
    notes = {path: (f"---\ndate: {dates[text]}\n---\n" if dates else "") + text + "\n" for path, text in paths.items()}
    Corpus(folder.name, notes, []).build(folder).close()
    listed = subprocess.run([*MEMTOOL, "--vault", folder, "prune", "--list", "--json"], capture_output=True, check=True)
    found = [each for each in json.loads(listed.stdout)["proposals"] if each["kind"] in ("merge", "supersede")]
    print(f"{folder.name}: {len(notes):,} notes, {len(found):,} merge and supersede proposals")
    return {
        frozenset(paths[ref] for ref in pair): each["kind"] for each in found for pair in combinations(each["refs"], 2)
    }


def share(found: dict[frozenset[str], str], pairs: list[tuple[str, str]], *kinds: str) -> float:
    distinct = [frozenset(pair) for pair in pairs if pair[0] != pair[1]]
    hits = sum(found.get(pair) in kinds for pair in distinct)
    print(f"       {hits} of {len(distinct)} as {' or '.join(kinds)}")
    return hits / len(distinct)


def quality(data: Path, scratch: Path) -> None:
    with open(data / "pairs/stsb-en-dev.csv", encoding="utf-8", newline="") as file:
        scored = [(one, other, float(score)) for one, other, score in csv.reader(file)]
    found = offered(scratch / "sts-b", (text for row in scored for text in row[:2]))
    same, unlike = [row[:2] for row in scored if row[2] >= 4], [row[:2] for row in scored if row[2] < 3]
    share(found, same, "merge")
    target(f"scored 4 or more, nominated: {(s := share(found, same, 'merge', 'supersede')):.1%} >= 65%", s >= 0.65)
    share(found, unlike, "supersede")
    target(f"scored under 3, offered as merge: {(s := share(found, unlike, 'merge')):.1%} <= 3%", s <= 0.03)

    rows = [line.split("\t") for line in (data / "pairs/SICK_trial.txt").read_text(encoding="utf-8").splitlines()[1:]]
    found = offered(scratch / "sick", (text for row in rows for text in row[1:3]))
    opposed = [(row[1], row[2]) for row in rows if row[4] == "CONTRADICTION"]
    share(found, opposed, "supersede")
    target(f"contradictions offered as merge: {(s := share(found, opposed, 'merge')):.1%} <= 3%", s <= 0.03)

    updates = list(map(json.loads, (data / "longmemeval/update-pairs.jsonl").read_text(encoding="utf-8").splitlines()))
    dates = {row[age]: row[f"{age}_date"][:10].replace("/", "-") for row in updates for age in ("old", "new")}
    found = offered(scratch / "updates", dates, dates)
    share(found, [(row["old"], row["new"]) for row in updates], "supersede")
    share(found, [(row["old"], row["new"]) for row in updates], "merge")


def first_card(folder: Path) -> int:
    """Runs a session until its first card is drawn. Returns its peak memory in MB."""
    ours, theirs = pty.openpty()
    options = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "env": {**os.environ, "TERM": "xterm"}}
    session = subprocess.Popen([*MEMTOOL, "--vault", folder, "prune"], **options)
    os.close(theirs)
    seen = b""
    while b"quit" not in seen:
        seen += os.read(ours, 1 << 16)
    session.kill()
    usage = os.wait4(session.pid, 0)[2]
    os.close(ours)
    return usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def speed(data: Path, scratch: Path) -> None:
    corpus, folder, peaks = many_notes(data, 10_000), scratch / "many", []
    corpus.build(folder).close()

    def recall(n: int) -> None:
        subprocess.run([*MEMTOOL, "--vault", folder, "recall", corpus.questions[n][0]], capture_output=True, check=True)

    def prune(_: int) -> None:
        # What an earlier session embedded would flatter the next.
        with sqlite3.connect(next(folder.glob(".git/memtool/cache/vectors-*.sqlite"))) as sql:
            sql.execute("DELETE FROM texts")
        peaks.append(first_card(folder))

    cold, card = medians(5, recall, prune)
    target(f"first card on 10,000 notes: {card:.0f} ms = {card / cold:.1f} x a cold recall <= 5", card <= 5 * cold)
    target(f"its peak memory: {max(peaks)} MB < 1,024", max(peaks) < 1024)


if __name__ == "__main__":
    with sandbox() as folders:
        quality(*folders)
        if "--quality" not in sys.argv:
            speed(*folders)
