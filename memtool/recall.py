"""Answering a question: the hits of `search`, with the facts of readings and the totals of ledgers."""

from dataclasses import replace
from datetime import date

from memtool.errors import MemtoolError
from memtool.search import reply
from memtool.search.index import Index
from memtool.search.results import DEFAULT_BUDGET, Recalled
from memtool.store.reader import Reader

_LEAST_BUDGET = 200


def _require_budget(budget: int) -> None:
    if not isinstance(budget, int) or budget < _LEAST_BUDGET:
        hint = f"Give a whole number of tokens, {_LEAST_BUDGET} or more."
        raise MemtoolError("usage", f"The budget is {budget!r}.", hint, parameter="budget")


def recall(
    index: Index,
    reader: Reader,
    question: str,
    limit: int | None,
    budget: int | None,
    as_of: date | None = None,
    deep: bool = False,
    download: bool = True,
) -> Recalled:
    """To be called inside `Index.run`."""
    from memtool.readings.serving import Serving
    from memtool.search.search import Effort

    budget = DEFAULT_BUDGET if budget is None else budget
    _require_budget(budget)
    search, effort = (
        index.search(),
        Effort(download=download, deep=deep, budget=budget, add_facts=Serving(index, budget)),
    )
    found = search.recall(reader, question, limit, effort, as_of)
    if not (index.store.root / "ledgers").is_dir():
        return found
    from memtool.ledgers import answers

    found = answers.with_ledgers(index, reader, found, as_of)
    # Ledgers may take up to half of the budget from the hits.
    wanted = sum(reply.size_of(*reply.ledger_lines(ledger, budget)) for ledger in found.ledgers)
    rest = budget - min(wanted, budget // 2)
    if found.ledgers and reply.size_of(reply.text_of(replace(found, ledgers=[]), budget)) > rest:
        fewer = search.recall(
            reader, question, limit, replace(effort, budget=rest, add_facts=Serving(index, rest)), as_of
        )
        return replace(fewer, ledgers=found.ledgers, weak=False)
    return found
