"""Answering a question: the hits of `search`, with facts, totals and what the team has shared."""

from dataclasses import replace
from datetime import date

from memtool.errors import MemtoolError
from memtool.search import reply
from memtool.search.index import Index
from memtool.search.periods import Period
from memtool.search.results import DEFAULT_BUDGET, Recalled
from memtool.search.served_ledgers import Ledger
from memtool.store.reader import Reader
from memtool.team.serving import bearing_on, items_for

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
    """The answer to a question, within a budget of tokens. To be called inside `Index.run`."""
    from memtool.readings.serving import Serving
    from memtool.search.search import Effort

    budget = DEFAULT_BUDGET if budget is None else budget
    _require_budget(budget)
    search, ledgers, days = index.search(), list[Ledger](), list[Period]()
    if (index.store.root / "ledgers").is_dir():
        from memtool.ledgers.questions import ledgers_for

        ledgers, days = ledgers_for(index, reader, question, as_of)
    missing: list[str] = []
    shared = [item for item in items_for(index.store, reader, missing) if not as_of or (item.day or "") <= str(as_of)]
    team = bearing_on(index, shared, question, with_model=True, unasked=False)
    # They may take up to half of the budget.
    while (taken := reply.size_of(*(item.quoted for item in team))) > budget // 2:
        team.pop()
    budget -= taken
    effort = Effort(download=download, deep=deep, budget=budget, add_facts=Serving(index, budget), days=days)
    answer = search.recall(reader, question, limit, effort, as_of)
    if ledgers:
        # And so may the ledgers, of what is left.
        rest = budget - min(sum(reply.size_of(*reply.ledger_lines(ledger, budget)) for ledger in ledgers), budget // 2)
        if reply.size_of(reply.text_of(replace(answer, weak=False), budget)) > rest:
            effort = replace(effort, budget=rest, add_facts=Serving(index, rest))
            answer = search.recall(reader, question, limit, effort, as_of)
    answer.missing.extend(missing)
    return replace(answer, ledgers=ledgers, team=team, weak=answer.weak and not (ledgers or team))
