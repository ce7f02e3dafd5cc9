"""LongMemEval-S with whole haystacks, one vault for each question: the files that are found, and the reply's text.

    python bench/haystacks.py DATA [--vectors FILE] [--half a|b] [--replies FOLDER]

Embedding takes most of the time. FILE keeps the vectors from one run to the next. FOLDER gets the held-out questions
with their replies, for models to answer and judge: see graded.py.
"""

import os
import shutil
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import datasets
import graded
import reply_texts
from common import sandbox
from datasets import Haystack
from figures import AMOUNTS, SHARES

from memtool import Vault
from memtool.search import text_vectors
from memtool.search.entry import key_of
from memtool.search.passages import passages
from memtool.search.results import Recalled
from memtool.store.documents import Document
from memtool.text.encoding import tokens_in


def share_vectors(folder: Path, kept: Path, keys: list[int]) -> None:
    """Each of the two gets what only the other has."""
    with closing(sqlite3.connect(next(folder.glob(".git/memtool/cache/vectors-*.sqlite")))) as sql, sql:
        sql.execute("ATTACH ? AS kept", (str(kept),))
        for table in ("vectors", "words"):
            sql.execute(f"INSERT OR IGNORE INTO kept.{table} SELECT * FROM main.{table}")
            sql.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM kept.{table} WHERE key IN {(0, *keys)}")


class Asked(NamedTuple):
    haystack: Haystack
    found: Recalled
    replies: dict[str, str]
    """From memtool and from plain FTS5."""


def ask(haystack: Haystack, folder: Path, kept: Path) -> Asked:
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
        found = vault.recall(haystack.question, limit=5)
    repliers = {"memtool": reply_texts.memtool(folder), "plain FTS5": reply_texts.fts5(haystack.corpus)}
    replies = {name: replier(haystack.question) for name, replier in repliers.items()}
    share_vectors(folder, kept, keys)
    shutil.rmtree(folder)
    return Asked(haystack, found, replies)


def figures(rows: list[Asked]) -> dict[str, list[float]]:
    scores = defaultdict[str, list[float]](list)
    for haystack, answer, replies in rows:
        gold, first = haystack.corpus.questions[0][1], answer.hits[0]
        for name, reply in replies.items():
            scores[f"{name}: tokens"].append(tokens_in(reply))
        if haystack.kind == "unanswerable":
            continue
        scores["hit@1"].append(first.path in gold)
        scores["all@5"].append(gold <= {hit.path for hit in answer.hits})
        scores["answerable, not weak"].append(not answer.weak)
        if haystack.kind == "knowledge-update":
            scores["newest shown"].append(haystack.latest in [first.path, *(later.path for later in first.later)])
        sentences = reply_texts.answering_sentences(haystack)
        for name, reply in replies.items():
            scores[f"{name}: the answer stands in the reply"].append(reply_texts.holds(reply, sentences))
    return scores


LEAST = {
    "hit@1": 0.93,
    "all@5": 0.92,
    "newest shown": 0.9,
    "answerable, not weak": 0.95,
    "memtool: the answer stands in the reply": 0.9,
}


def option(name: str, default: str = "") -> str:
    return sys.argv[sys.argv.index(name) + 1] if name in sys.argv else default


def report(half: str, rows: list[Asked]) -> None:
    """The targets are judged on half `b`."""
    for name, scores in figures(rows).items():
        print(f"       half {half}, {name}: {sum(scores)} / {len(scores)} = {mean(scores):.3f}")
        if half == "b" and name in LEAST:
            SHARES.add(f"haystacks: {name.removeprefix('memtool: ')}", mean(scores), least=LEAST[name])
        elif half == "b" and name == "memtool: tokens":
            AMOUNTS.add("haystacks: a reply's tokens", mean(scores), most=2500)


def main() -> None:
    with sandbox() as (data, scratch):
        kept = Path(option("--vectors") or scratch / "kept.sqlite")
        with closing(sqlite3.connect(kept)) as sql:
            sql.executescript(text_vectors.SCHEMA)
        for half in option("--half", "b"):
            chosen = (haystack for haystack in datasets.haystacks(data) if haystack.half == half)
            rows = [ask(haystack, scratch / haystack.corpus.name, kept) for haystack in chosen]
            report(half, rows)
            if half == "b" and (folder := option("--replies")):
                for name in rows[0].replies:
                    graded.write(Path(folder, name.split()[-1]), [(row.haystack, row.replies[name]) for row in rows])


if __name__ == "__main__":
    main()
