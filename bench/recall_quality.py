"""How often recall puts the right file first, and whether `weak` knows when there is none.

    python bench/recall_quality.py DATA [--weights] [--deep]

`--weights` also halves and doubles each weight, which is how the defaults were chosen.
`--deep` needs the extra `[models]`.
"""

import re
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from statistics import mean

import datasets
import numpy as np
from common import sandbox
from datasets import Corpus
from figures import SHARES, Table

from memtool import Vault
from memtool.search.model import find_model, load_model
from memtool.store.settings import MODEL, Weights
from memtool.text.language import languages

Ranker = Callable[[str], list[str]]
Built = list[tuple[Corpus, Vault]]
HIT_AT_1, RECALL_AT_5 = Table("Recall: hit@1", are_shares=True), Table("Recall: recall@5", are_shares=True)


def measure(built: Built, ranker_for: Callable[[Corpus, Vault], Ranker]) -> tuple[float, float, float]:
    """hit@1, hit@5 and recall@5."""
    rows = []
    for corpus, vault in built:
        ranker = ranker_for(corpus, vault)
        for question, gold in corpus.questions:
            right = [path in gold for path in ranker(question)[:5]]
            rows.append((any(right[:1]), any(right), sum(right) / len(gold)))
    first, any_five, share = (mean(column) for column in zip(*rows, strict=True))
    return first, any_five, share


def memtool(settings: str = "", deep: bool = False) -> Callable[[Corpus, Vault], Ranker]:
    def ranker_for(_: Corpus, vault: Vault) -> Ranker:
        (vault.path / "memtool.yaml").write_text(f"format: 1\n{settings}\n")
        return lambda question: [hit.path for hit in vault.recall(question, limit=5, deep=deep).hits]

    return ranker_for


def bodies(corpus: Corpus) -> dict[str, str]:
    return {path: text.split("---\n", 2)[2] for path, text in corpus.notes.items()}


def bm25_alone(corpus: Corpus, _: Vault) -> Ranker:
    """SQLite's own BM25 on whole files, stemmed, without stop words."""
    sql = sqlite3.connect(":memory:")
    sql.execute("CREATE VIRTUAL TABLE notes USING fts5(path UNINDEXED, text, tokenize=porter)")
    sql.executemany("INSERT INTO notes VALUES (?, ?)", bodies(corpus).items())

    def ranker(question: str) -> list[str]:
        words = set(re.findall(r"\w+", question.lower())) - languages()[0].stop_words
        query = " OR ".join(f'"{word}"' for word in words) or '""'
        return [path for (path,) in sql.execute("SELECT path FROM notes(?) ORDER BY rank LIMIT 5", (query,))]

    return ranker


def vectors_alone(corpus: Corpus, vault: Vault) -> Ranker:
    """The plain cosine between the question and each file's best line, with the same model."""
    model = load_model(find_model(MODEL, vault.path.parent, download=True, insist=True, progress=None))
    lines = [(path, line) for path, text in bodies(corpus).items() for line in text.splitlines() if line]
    matrix = model.read(b"".join(model.passage(line).vector for _, line in lines))

    def ranker(question: str) -> list[str]:
        order = np.argsort(-(matrix @ model.read(model.passage(question).vector)[0]))
        return list(dict.fromkeys(lines[n][0] for n in order))

    return ranker


def weak_rates(built: Built) -> tuple[float, float, float]:
    """On a vault's own questions, on the other vaults', and on its own with the gold files removed."""
    own, foreign, removed = [], [], []
    for corpus, vault in built:
        memtool()(corpus, vault)
        for other, _ in built:
            (own if other is corpus else foreign).extend(vault.recall(text).weak for text, _ in other.questions)
        by_gold = defaultdict(list)
        for text, gold in corpus.questions:
            by_gold[frozenset(gold & corpus.notes.keys())].append(text)
        for gold, questions in by_gold.items():
            for path in gold:
                (vault.path / path).unlink()
            removed += [vault.recall(text).weak for text in questions]
            for path in gold:
                (vault.path / path).write_text(corpus.notes[path], encoding="utf-8")
    return mean(own), mean(foreign) if foreign else float("nan"), mean(removed)


def table(name: str, corpora: list[Corpus], scratch: Path) -> Built:
    """Measures one set, and gives its vaults. `--weights` also tries each weight at 0, half and double."""
    built = [(corpus, corpus.build(scratch / name / corpus.name)) for corpus in corpora]
    rankers = {"memtool": memtool(), "without the model": memtool("model: none")}
    rankers |= {"BM25 alone": bm25_alone, "vectors alone": vectors_alone}
    if "--deep" in sys.argv and name != "linked":
        rankers["with `--deep`"] = memtool(deep=True)
    for label, ranker_for in rankers.items():
        first, _, among_five = measure(built, ranker_for)
        HIT_AT_1.add(label, first, name, least=0)
        RECALL_AT_5.add(label, among_five, name, least=0)
    for weight in (field.name for field in fields(Weights) if "--weights" in sys.argv):
        for factor in (0, 0.5, 2):
            scores = measure(built, memtool(f"weights: {{{weight}: {factor}}}"))
            print(f"{name}, {weight} x {factor}: hit@1, hit@5, recall@5", *(f"{score:.3f}" for score in scores))
    return built


def main() -> None:
    with sandbox() as (data, scratch):
        talks = list(datasets.conversations(data))
        built = table("sessions", [datasets.sessions(talk) for talk in talks], scratch)
        own, foreign, removed = weak_rates(built)
        SHARES.add("LoCoMo: weak on its own questions", own, most=0.05)
        SHARES.add("weak on another conversation's", foreign, least=0.9)
        SHARES.add("weak once the answer is removed", removed, least=0)
        table("observations", [datasets.observations(talk) for talk in talks], scratch)
        table("linked", [datasets.linked(talk) for talk in talks], scratch)
        table("longmemeval", [datasets.longmemeval(data)], scratch)


if __name__ == "__main__":
    main()
