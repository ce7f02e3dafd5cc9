"""Mentions in markdown tables and in headers, where a label says what a number is."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from memtool.ledgers import when
from memtool.ledgers.amounts import COUNT, MONEY, Amount, amounts_in, as_money, currency_of, currency_pattern
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import Setting, mentions_in, thing_in
from memtool.ledgers.reasons import LeftOut
from memtool.ledgers.stance import INCOME, SPENDING, topic_of_talk
from memtool.ledgers.statuses import status_of
from memtool.markdown.sentences import cue


def _amount(label: str, cell: str, currency: str, setting: Setting) -> Amount | None:
    """The cell's one amount. A bare number takes its unit from its label."""
    cell = re.sub(r"[*_`]", "", cell).strip()
    found = amounts_in(cell, setting.locale, setting.decimal_mark)
    if len(found) != 1 or len(cell) - (found[0].end - found[0].start) > 6 or cell.isalpha():
        return None
    if found[0].measure != COUNT:
        return found[0]
    amount = replace(found[0], value=-found[0].value) if cell[0] in "-−" else found[0]
    if thing := thing_in(label, setting.counted):
        return replace(amount, unit=thing, doubt="")
    if named := re.search(currency_pattern(), label):
        return as_money(amount, currency_of(named[0], setting.locale))
    for word in re.findall(r"[^\W\d_]+", label):
        if (unit := amounts_in(f"1 {word}", setting.locale, "")[0]).measure != COUNT:
            return replace(amount, unit=unit.unit, measure=unit.measure)
    is_money = any(cue(key).search(label) for key in ("money_labels", "sum_labels", "income_labels"))
    return as_money(amount, currency or setting.locale.currency) if is_money else None


def labelled(
    pairs: list[tuple[str, str]], setting: Setting, is_from_bank: bool = False
) -> Iterator[tuple[int, Mention]]:
    """The mentions of one row, or one header, each with the position of its cell."""
    pairs = [(re.sub(r"[_*]", " ", label), cell) for label, cell in pairs]
    dates = {n: day for n, (label, cell) in enumerate(pairs) if (day := _date(label, cell, setting))}
    amounts, dated = _amounts(pairs, dates.keys(), setting), next(iter(dates.values()), setting.default)
    words = [pair for n, pair in enumerate(pairs) if n not in amounts and n not in dates]
    row = _Row(" ".join(cell for _, cell in words), dated, *status_of(words), is_from_bank)
    for n, amount in _payable(pairs, amounts):
        yield n, _mention(row, pairs[n][0], amount)
    for n, (_, cell) in enumerate(pairs) if not amounts else ():
        yield from ((n, each) for each in mentions_in(cell, replace(setting, default=dated, previous=row.item)))


class _Row(NamedTuple):
    item: str
    dated: when.When
    doubt: str
    left_out: str
    is_from_bank: bool


def _amounts(pairs: list[tuple[str, str]], dates: Container[int], setting: Setting) -> dict[int, Amount]:
    named = (currency_of(cell, setting.locale) for _, cell in pairs if re.fullmatch(currency_pattern(), cell))
    currency = next(named, "")
    cells = {n: pair for n, pair in enumerate(pairs) if n not in dates and not cue("balance_labels").search(pair[0])}
    return {n: amount for n, pair in cells.items() if (amount := _amount(*pair, currency, setting))}


def _payable(pairs: list[tuple[str, str]], amounts: dict[int, Amount]) -> Iterator[tuple[int, Amount]]:
    """A price gives way to the row's sum, or else is taken as often as its quantity says."""
    counts = [int(cell) for label, cell in pairs if cue("quantity_labels").fullmatch(label) and cell.isdecimal()]
    sums = {n for n, amount in amounts.items() if amount.measure == MONEY and cue("sum_labels").search(pairs[n][0])}
    for n, amount in amounts.items():
        if amount.measure != MONEY or n in sums:
            yield n, amount
        elif not (sums and cue("money_labels").search(pairs[n][0])):
            yield n, replace(amount, value=amount.value * counts[0]) if counts else amount


def _direction(row: _Row, label: str, value: Decimal) -> tuple[bool, Decimal]:
    """Whether money came in, and how much."""
    is_debit = cue("debit_labels").search(label)
    if row.is_from_bank or (value < 0 and is_debit):
        return value > 0 and not is_debit, abs(value)
    is_named = cue("income_labels").search(label) or cue("receiving").fullmatch(label)
    return bool(is_named or cue("receiving").search(row.item)), value


def _left_out(row: _Row, label: str, value: Decimal) -> str:
    if value > 0 and row.left_out:
        return row.left_out
    talk = topic_of_talk(label) or (topic_of_talk(row.item.partition(",")[0]) if value >= 0 else "")
    return talk or (LeftOut.NOT_DONE if cue("call_offs").search(row.item) else "")


def _mention(row: _Row, label: str, amount: Amount) -> Mention:
    item, name, is_money = row.item, row.item.strip("*_ "), amount.measure == MONEY
    is_refund = is_money and bool(cue("refunds").search(f"{label} {item}"))
    is_income, value = _direction(row, label, amount.value) if is_money else (False, amount.value)
    doubt = amount.doubt or row.dated.doubt or row.doubt
    # "Frame, quote" was not paid, and "tiler, balance" was.
    if not doubt and value > 0 and (talk := topic_of_talk(item)):
        doubt = f"it may be {talk}"
    if not doubt and value < 0 and not is_refund and not cue("discounts").search(item):
        doubt = "it is negative, but not called a refund"
    return Mention(
        quotation="",
        value=-abs(value) if is_refund else value,
        unit=amount.unit,
        measure=amount.measure,
        flow=INCOME if is_income and not is_refund else SPENDING,
        when=row.dated,
        doubt=doubt,
        left_out=_left_out(row, label, value),
        item=item,
        lead=item,
        retracts=value > 0 and (row.left_out is LeftOut.RETURNED or bool(cue("cancellations").search(item))),
        near=f"{label} {item}",
        is_row=True,
        is_added=amount.is_added,
        is_total=bool(cue("total_labels").match(name) or cue("subtotals").fullmatch(name)),
    )


def _date(label: str, cell: str, setting: Setting) -> when.When | None:
    if cue("date_labels").search(label) or re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}", cell):
        return when.stated(cell, setting.written or setting.latest, setting.locale, is_cell=True)
    return None
