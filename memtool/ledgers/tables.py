"""Mentions in markdown tables and in headers, where a label says what a number is."""

import re
from collections.abc import Iterator
from dataclasses import replace

from memtool.ledgers import when
from memtool.ledgers.amounts import COUNT, MONEY, Amount, amounts_in, as_money, currency_of, currency_pattern
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import Setting, mentions_in, thing_in
from memtool.ledgers.stance import INCOME, SPENDING, UNDONE, topic_of_talk
from memtool.ledgers.statuses import status_of
from memtool.markdown.sentences import cue


def _amount(label: str, cell: str, currency: str, setting: Setting) -> Amount | None:
    """The cell's one amount. A bare number takes its unit from its label."""
    cell = re.sub(r"[*_`]", "", cell).strip()
    found = amounts_in(cell, setting.locale, setting.decimal_mark)
    if (
        len(found) != 1
        or len(cell) - (found[0].end - found[0].start) > 6
        or not cell.lstrip("-−~ ")[0:1]
        or cell.isalpha()
    ):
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
    currency = next(
        (currency_of(cell, setting.locale) for _, cell in pairs if re.fullmatch(currency_pattern(), cell)), ""
    )
    dates = {n: day for n, (label, cell) in enumerate(pairs) if (day := _date(label, cell, setting))}
    counts = [int(cell) for label, cell in pairs if cue("quantity_labels").fullmatch(label) and cell.isdecimal()]
    amounts = {
        n: amount
        for n, (label, cell) in enumerate(pairs)
        if n not in dates
        and not cue("balance_labels").search(label)
        and (amount := _amount(label, cell, currency, setting))
    }
    item = " ".join(cell for n, (_, cell) in enumerate(pairs) if n not in amounts and n not in dates)
    doubt, left_out = status_of([pair for n, pair in enumerate(pairs) if n not in amounts and n not in dates])
    dated = next(iter(dates.values()), setting.default)
    name = item.strip("*_ ")
    sums = {n for n, amount in amounts.items() if amount.measure == MONEY and cue("sum_labels").search(pairs[n][0])}
    for n, amount in amounts.items():
        label, is_money = pairs[n][0], amount.measure == MONEY
        if is_money and sums and n not in sums and cue("money_labels").search(label):
            continue
        value = amount.value * (counts[0] if counts and is_money and n not in sums else 1)
        is_refund = is_money and bool(cue("refunds").search(f"{label} {item}"))
        is_income = is_money and bool(cue("income_labels").search(label) or cue("receiving").search(item))
        if is_money and (is_from_bank or (value < 0 and cue("debit_labels").search(label))):
            is_income, value = value > 0 and not cue("debit_labels").search(label), abs(value)
        is_odd = value < 0 and not is_refund and not cue("discounts").search(item)
        yield (
            n,
            Mention(
                quotation="",
                value=-abs(value) if is_refund else value,
                unit=amount.unit,
                measure=amount.measure,
                flow=INCOME if is_income and not is_refund else SPENDING,
                when=dated,
                doubt=amount.doubt
                or dated.doubt
                or doubt
                or ("it is negative, but not called a refund" if is_odd else ""),
                left_out=(left_out if value > 0 else "")
                or topic_of_talk(label)
                or ("" if value < 0 else topic_of_talk(item))
                or ("it did not happen" if cue("call_offs").search(item) else ""),
                item=item,
                lead=item,
                retracts=value > 0 and (left_out == UNDONE or bool(cue("cancellations").search(item))),
                near=f"{label} {item}",
                is_row=True,
                is_total=bool(cue("total_labels").match(name) or cue("subtotals").fullmatch(name)),
            ),
        )
    for n, (_, cell) in enumerate(pairs) if not amounts else ():
        yield from ((n, each) for each in mentions_in(cell, replace(setting, default=dated, previous=item)))


def _date(label: str, cell: str, setting: Setting) -> when.When | None:
    if cue("date_labels").search(label) or re.fullmatch(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}", cell):
        return when.stated(cell, setting.written, setting.locale, is_cell=True)
    return None
