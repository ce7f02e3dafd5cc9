"""LongMemEval-S with whole haystacks: one vault for each question.

    python bench/haystacks.py DATA [--vectors FILE]

Embedding takes most of the time. FILE keeps the vectors from one run to the next.
"""

import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from statistics import mean

import datasets
from common import sandbox, target
from datasets import Haystack

from memtool import Vault
from memtool.search import vectors
from memtool.search.entry import key_of
from memtool.search.passages import passages
from memtool.search.results import Recalled
from memtool.store.documents import Document


def share_vectors(folder: Path, kept: Path, keys: list[int]) -> None:
    """Each of the two gets what only the other has."""
    with closing(sqlite3.connect(next(folder.glob(".git/memtool/cache/vectors-*.sqlite")))) as sql, sql:
        sql.execute("ATTACH ? AS kept", (str(kept),))
        for table in ("vectors", "words"):
            sql.execute(f"INSERT OR IGNORE INTO kept.{table} SELECT * FROM main.{table}")
            sql.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM kept.{table} WHERE key IN {(0, *keys)}")


def ask(haystack: Haystack, folder: Path, kept: Path) -> Recalled:
    os.environ["MEMTOOL_NOW"] = f"{haystack.asked}T23:59:00"
    documents = (Document.parse(path, text.encode()) for path, text in haystack.corpus.notes.items())
    keys = [key_of(passage.searched) for document in documents for passage in passages(document)]
    Vault.init(folder)
    with Vault(folder) as vault:
        vault.index()
    share_vectors(folder, kept, keys)
    haystack.corpus.write(folder)
    with Vault(folder) as vault:
        vault.index()
        found = vault.recall(haystack.corpus.questions[0][0], limit=5)
    share_vectors(folder, kept, keys)
    shutil.rmtree(folder)
    return found


def figures(rows: list[tuple[Haystack, Recalled]]) -> dict[str, list[bool]]:
    found: dict[str, list[bool]] = {name: [] for name in TARGETS}
    for haystack, answer in rows:
        gold, first = haystack.corpus.questions[0][1], answer.hits[0]
        if haystack.kind == "unanswerable":
            found["unanswerable, weak"].append(answer.weak)
            continue
        found["hit@1"].append(first.path in gold)
        found["all@5"].append(gold <= {hit.path for hit in answer.hits})
        found["answerable, not weak"].append(not answer.weak)
        if haystack.kind == "knowledge-update":
            found["newest shown"].append(haystack.latest in [first.path, *(each.path for each in first.later)])
    return found


TARGETS = {"hit@1": 0.93, "all@5": 0.92, "newest shown": 0.9, "unanswerable, weak": 0.5, "answerable, not weak": 0.95}


def main() -> None:
    with sandbox() as (data, scratch):
        kept = Path(sys.argv[sys.argv.index("--vectors") + 1]) if "--vectors" in sys.argv else scratch / "kept.sqlite"
        with closing(sqlite3.connect(kept)) as sql:
            sql.executescript(vectors.SCHEMA)
        rows = [(each, ask(each, scratch / each.corpus.name, kept)) for each in datasets.haystacks(data)]
        worked_with, unseen = (figures([row for row in rows if row[0].half == half]) for half in "ab")
        for name, least in TARGETS.items():
            halves = f"half a {sum(worked_with[name])} of {len(worked_with[name])}"
            share = mean(unseen[name])
            said = f"{name}: {sum(unseen[name])} of {len(unseen[name])} = {share:.3f} >= {least} ({halves})"
            target(said, share >= least)


if __name__ == "__main__":
    main()
