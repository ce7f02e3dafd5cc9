"""Amounts of one text that hold one another: a total and its lines, a price and its deposit, a bill and one's share."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from memtool.ledgers.amounts import MONEY
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import item_words
from memtool.markdown.sentences import cue

_LONGEST_INVOICE = 200
_NEAR = 8
"""How many amounts apart a whole and its part may stand."""


def settled(group: list[Mention]) -> list[Mention]:
    """`group` is of one text, unit and flow, in order."""
    group = list(group)
    for rule in (_tender, _share, _part, _unnamed_sum):
        for n in range(len(group)):
            if not group[n].left_out:
                rule(group, n)
    return list(_with_totals(_with_instalments(group)))


def _is_just(key: str, mention: Mention) -> bool:
    """Whether the cue is all that labels it: "Change $2", and not "Oil change $40"."""
    return bool(cue(key).fullmatch(" ".join(re.findall(r"[^\W\d_]+", mention.clause))))


def _larger(group: list[Mention], n: int) -> Iterator[int]:
    """Those before it that could hold it, the nearest first."""
    earlier = range(n - 1, max(n - _NEAR, 0) - 1, -1)
    return (at for at in earlier if not group[at].left_out and group[at].value > group[n].value > 0)


def _is_due(own: Mention, total: Mention | None, lines: list[Mention]) -> bool:
    return own.value == total.value if total else len(lines) > 1 and own.value == sum(each.value for each in lines)


def _tender(group: list[Mention], n: int) -> None:
    """Below its total a receipt tells how it was paid, and the tax that it holds."""
    own, before = group[n], [each for each in group[max(n - _LONGEST_INVOICE, 0) : n] if not each.left_out]
    if not before or own.measure != MONEY:
        return
    total = before[-1] if before[-1].is_total and not _is_just("subtotals", before[-1]) else None
    if _is_just("change", own):
        group[n] = replace(own, left_out="it is change")
    elif _is_just("tenders", own):
        if _is_due(own, total, before) or any(_is_just("change", each) for each in group[n + 1 : n + 3]):
            group[n] = replace(own, left_out="it is how the total was paid")
        elif total:
            group[n] = replace(own, doubt="it may be how the total was paid")
    elif total and cue("taxes").search(own.clause) and not any(each.is_total for each in group[n + 1 :]):
        group[n] = replace(own, doubt="it may be part of the total")


def _share(group: list[Mention], n: int) -> None:
    """What was paid in the end takes the place of the price: "it came to $120, my share was $30"."""
    own, at = group[n], next(_larger(group, n), None)
    if own.measure != MONEY:
        return
    if at is None and cue("splitting").search(own.quotation):
        group[n] = replace(own, doubt=own.doubt or "it was split, and may not all be yours")
    if at is None or cue("instalments").search(own.clause):
        return
    price, is_one_sentence = group[at], group[at].quotation == own.quotation
    is_bare = not item_words(own.clause) and not cue("purposes").search(own.trail)
    if cue("shares").search(own.clause) and (is_one_sentence or is_bare):
        group[at] = replace(price, left_out="only a share of it was paid")
    elif is_one_sentence and is_bare and (cue("paying").search(own.clause) or _is_just("reductions", own)):
        group[at] = replace(price, doubt=price.doubt or "a smaller amount may be what was paid")


def _part(group: list[Mention], n: int) -> None:
    """As in "$80, including $12 shipping" and "$30 of which was parts"."""
    own, at = group[n], next((at for at in _larger(group, n) if not group[at].whole), None)
    if at is None or cue("additions").search(own.lead):
        return
    whole, is_one_sentence = group[at], group[at].quotation == own.quotation
    words = re.split(rf"(?i),|{cue('and').pattern}", own.lead)[-1].split()
    if (
        cue("of_which").match(own.trail.lstrip())
        or cue("including").match(own.lead.lstrip(" ("))
        or (is_one_sentence and cue("including").search(" ".join(words[-4:])))
    ):
        # A total gives way to its lines, so it cannot stand in for this part.
        left_out = "it is part of the total" if whole.is_total and at > 0 else ""
        group[n] = replace(own, whole=whole.key, is_surely_part=not own.doubt, left_out=left_out)
    elif is_one_sentence and group[n - 1].whole == whole.key and not cue("past").search(own.lead):
        group[n] = replace(own, whole=whole.key)


def _is_sum_of(own: Mention, others: list[Mention]) -> bool:
    sums = accumulate(each.value for each in others if not (each.left_out or each.is_total or each.whole))
    return own.value in list(sums)[1:]


def _unnamed_sum(group: list[Mention], n: int) -> None:
    """An amount that its neighbours add up to, though no word calls it their total."""
    own = group[n]
    if own.is_total or own.is_row or own.whole or own.measure != MONEY:
        return

    following = [each for each in group[n + 1 : n + _NEAR] if not cue("instalments").search(each.clause)]
    is_told = cue("past").search(own.quotation) or cue("paying").search(own.quotation)
    closes = _is_sum_of(own, group[max(n - _NEAR, 0) : n][::-1]) and not item_words(own.clause)
    if closes or (own.quotation.endswith(":") and _is_sum_of(own, following)):
        group[n] = replace(own, is_total=True)
    elif is_told and _is_sum_of(own, [each for each in following if not _is_alongside(own, each)]):
        group[n] = replace(own, doubt=own.doubt or "it may be the total of the amounts after it")


def _is_alongside(one: Mention, other: Mention) -> bool:
    """Items of one list: "a helmet for $60, lights for $40 and a bell for $20"."""
    is_priced = all(cue("purposes").fullmatch("".join(each.lead.split()[-1:])) for each in (one, other))
    return is_priced and one.quotation == other.quotation


def _with_instalments(group: list[Mention]) -> list[Mention]:
    """A deposit and a remainder are parts of the price beside them; surely so if they add up to it."""
    paid = [n for n, each in enumerate(group) if not each.left_out and cue("instalments").search(each.clause)]
    wholes = {n: at for n in paid if (at := next((at for at in _larger(group, n) if at not in paid), None)) is not None}
    for n, at in wholes.items():
        is_sure = sum(group[part].value for part, own in wholes.items() if own == at) == group[at].value
        group[n] = replace(group[n], whole=group[at].key, is_surely_part=is_sure)
    return group


def _with_totals(group: list[Mention]) -> Iterator[Mention]:
    """An invoice counts by its lines. A total that they do not add up to is doubtful."""
    real = [each for each in group if not each.left_out and not each.whole]
    if real and _is_just("subtotals", real[0]):
        # With no lines above it, a net sum is the invoice's one line.
        group = [replace(each, is_total=False) if each is real[0] else each for each in group]
        real[0] = replace(real[0], is_total=False)
    lines = [each for each in real if not each.is_total]
    for mention in group:
        if mention.left_out or mention.whole or not mention.is_total or not 0 < len(lines) <= _LONGEST_INVOICE:
            yield mention
        else:
            yield _as_total(mention, lines, sum(not each.is_total for each in real[: real.index(mention)]))


def _as_total(mention: Mention, lines: list[Mention], at: int) -> Mention:
    """`at` of the lines stand above it."""
    runs = [*(lines[start:at] for start in range(at)), *(lines[at:end] for end in range(at + 1, len(lines) + 1)), lines]
    if own := next((run for run in runs if sum(each.value for each in run) == mention.value), None):
        return replace(mention, left_out="it is the total of other lines", covers=tuple(each.key for each in own))
    is_named = cue("total_labels").match(mention.item.strip()) or mention.item.startswith(mention.labels or "\0")
    if mention.is_row or is_named:
        covers = tuple(each.key for each in lines[:at] or lines)
        return replace(mention, doubt="it is a total that its lines do not add up to", covers=covers)
    return mention
