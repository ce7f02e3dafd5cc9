"""An agent's optional allowance of tokens. The amount is a setting; what is spent belongs to this machine."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from memtool.errors import MemtoolError
from memtool.store.documents import PERSON
from memtool.store.operations import Operation
from memtool.store.settings import read_allowance
from memtool.store.store import Store
from memtool.store.transaction import Receipt, change_setting, transaction


@dataclass(frozen=True)
class Budget:
    agent: str
    tokens: int
    left: int
    refresh: datetime

    def __str__(self) -> str:
        return f"Budget: {self.left:,} of {self.tokens:,} tokens left until {self.refresh:%Y-%m-%d %H:%M}."


def next_refresh(now: datetime, minutes: int) -> datetime:
    """When this period ends. Periods count from a local midnight, so `per 6h` refreshes at 0, 6, 12 and 18 o'clock."""
    period = timedelta(minutes=minutes)
    return now + period - (now.replace(tzinfo=None) - datetime(2001, 1, 1)) % period


def budget_of(store: Store, agent: str | None) -> Budget | None:
    allowance = store.settings().budgets.get(agent or "")
    if agent is None or allowance is None:
        return None
    refresh = next_refresh(store.clock(), allowance.minutes)
    period, spent = store.local("spent").get(agent, ("", 0))
    left = allowance.tokens - (spent if period == refresh.isoformat() else 0)
    return Budget(agent, allowance.tokens, max(left, 0), refresh)


def require_tokens(store: Store, agent: str | None) -> None:
    budget = budget_of(store, agent)
    if budget and not budget.left:
        hint = f"The next refresh is at {budget.refresh:%Y-%m-%d %H:%M}. A handoff is free."
        raise MemtoolError("refused", "The token budget is used up. Nothing was done.", hint)


def spend(store: Store, agent: str | None, tokens: int) -> Budget | None:
    """Charge the agent, and give what is left. The action that reaches zero is completed; the next is refused."""
    if budget_of(store, agent) is None:
        return None
    with store.changing_local("spent") as spent:
        if budget := budget_of(store, agent):
            spent[budget.agent] = budget.refresh.isoformat(), budget.tokens - budget.left + tokens
    return budget_of(store, agent)


def set_budget(store: Store, agent: str, allowance: str | None) -> Receipt:
    if allowance is not None and read_allowance(allowance) is None:
        raise MemtoolError("usage", f"{allowance!r} is not a budget.", 'Write it as "20000 per 6h"; m, h and d work.')
    with transaction(store) as current:
        budgets = {name: budget.typed for name, budget in store.settings().budgets.items() if name != agent}
        if allowance:
            budgets[agent] = allowance.strip()
        operation = Operation("budget", PERSON, f"Set the budget of {agent} to {allowance or 'none'}")
        return change_setting(current, "budgets", budgets or None, operation)
