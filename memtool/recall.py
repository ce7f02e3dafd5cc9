"""Answering a question: the hits of `search`, with the totals of ledgers. Without any, their code is not loaded."""

from datetime import date

from memtool.search.index import Index
from memtool.search.results import Recalled
from memtool.store.reader import Reader


def with_ledgers(index: Index, reader: Reader, found: Recalled, as_of: date | None = None) -> Recalled:
    if not (index.store.root / "ledgers").is_dir():
        return found
    from memtool.ledgers import answers

    return answers.with_ledgers(index, reader, found, as_of)


def recall(
    index: Index, reader: Reader, question: str, limit: int, as_of: date | None = None, deep: bool = False
) -> Recalled:
    def run() -> Recalled:
        from memtool.search.search import Effort

        return with_ledgers(
            index, reader, index.search().recall(reader, question, limit, Effort(deep=deep), as_of), as_of
        )

    return index.run(run)
