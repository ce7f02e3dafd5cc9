"""Mentions in sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import pairwise

from memtool.ledgers import when
from memtool.ledgers.amounts import COUNT, MONEY, Amount, amounts_in, as_money
from memtool.ledgers.mentions import Mention
from memtool.ledgers.stance import Stance, stance_of
from memtool.ledgers.when import When
from memtool.recall.terms import index_terms, is_everyday, question_terms, shared_terms
from memtool.store.locales import Locale
from memtool.store.prose import cue

LONGEST_QUOTATION = 600


@dataclass(frozen=True)
class Setting:
    """What a sentence is read against."""

    locale: Locale
    decimal_mark: str
    written: date | None
    counted: frozenset[str]
    """The things to count, if any."""
    default: When
    previous: str = ""


def item_words(text: str) -> list[str]:
    """What is left of a clause without its verbs of paying, its numbers and its small talk."""
    for key in ("paying", "acquiring", "receiving", "refunds", "ledger_words", "fillers"):
        text = cue(key).sub(" ", text)
    pieces = re.findall(r"[^\W\d_][\w-]*", when.undated(text))
    return [
        word
        for word in pieces
        if any(not is_everyday(term.forms) and len(word) > 1 for term in question_terms(word, False))
    ]


def _named(sentence: str, amounts: list[Amount], setting: Setting) -> list[Amount]:
    """A bare number is a count if the thing follows it, and money if it follows a verb of paying."""
    found = []
    for amount in amounts:
        after, before = sentence[amount.end :], sentence[: amount.start]
        if amount.measure != COUNT:
            found.append(amount)
        elif counted := _counted(sentence, amount, setting.counted):
            found.append(counted)
        elif (
            re.match(rf"\s*(?:[.,;!)]|$|{cue('after_prices').pattern})", after, re.I)
            and sentence[amount.start].isdecimal()
        ):
            bare = cue("approximations").sub("", before).rstrip()
            if any(match.end() == len(bare) for match in cue("bare_prices").finditer(bare)):
                found.append(as_money(amount, setting.locale.currency))
    return found


def thing_in(word: str, counted: frozenset[str]) -> str:
    return next((thing for thing in sorted(counted) if shared_terms(_terms(word), _terms(thing))), "")


def _terms(text: str) -> set[tuple[str, ...]]:
    return {term.forms for term in question_terms(text, fall_back=False)}


def _counted(sentence: str, number: Amount, counted: frozenset[str]) -> Amount | None:
    """Up to three words may stand between a number and its thing."""
    run = re.compile(r"[ -]((?:[^\W\d][\w']*[ -]?){1,4})").match(sentence, number.end) if counted else None
    for word in re.compile(r"[\w']+").finditer(sentence, *run.span(1)) if run else ():
        if thing := thing_in(word[0], counted):
            return replace(number, unit=thing, end=word.end(), doubt="")
        if not _terms(word[0]) and not cue("further").fullmatch(word[0]):
            break
    return None


def _clause(sentence: str, amounts: list[Amount], n: int) -> tuple[int, int]:
    own = amounts[n]
    breaks = [match.span() for match in re.finditer(rf"[;—–]|\s-\s|{cue('clause_breaks').pattern}", sentence, re.I)]
    for left, right in pairwise(amounts):
        gap = list(re.finditer(rf",\s|\s{cue('and').pattern}", sentence[left.end : right.start]))
        if gap and left.measure == right.measure and not any(left.end <= start < right.start for start, _ in breaks):
            breaks.append((left.end + gap[0].start(), left.end + gap[0].end()))
    start = max((end for _, end in breaks if end <= own.start), default=0)
    return start, min((begin for begin, _ in breaks if begin >= own.end), default=len(sentence))


def _quantity(sentence: str, price: Amount, numbers: list[Amount]) -> Decimal | None:
    """How many were bought at this price; 0 if it is a price each and nothing says how many."""
    before, after = sentence[: price.start], sentence[price.end :].lstrip()
    is_times = re.search(r"\d ?[x×@] ?$", before)
    if is_times and (number := re.search(r"(\d+) ?[x×@] ?$", before)):
        return Decimal(number[1])
    per = re.match(rf"(?:{cue('per').pattern}\s+|/)([^\W\d]+)", after, re.I)
    is_each = cue("each").match(after) or any(
        not before[m.end() :].strip() for m in cue("each_before").finditer(before)
    )
    counts = [each for each in numbers if each.end <= price.start and each.measure != MONEY]
    if per and not is_each:
        stem = index_terms(per[1])
        counts = [each for each in counts if set(stem) & set(index_terms(sentence[each.start : each.end + 24]))]
        return counts[-1].value if counts else Decimal(0)
    undated = when.undated(before)
    counts = [
        c
        for c in counts
        if c.measure == COUNT
        and re.match(r" [^\W\d]", sentence[c.end :])
        and sentence[c.start : c.end].lower() in undated
    ]
    return (counts[-1].value if counts else Decimal(0)) if is_each else None


def _looks_back(sentence: str, clause: str, amount: Amount) -> int:
    if cue("another").search(clause):
        return -1
    if cue("looking_back").search(sentence) or re.search(rf"(?i){cue('definite').pattern} $", sentence[: amount.start]):
        return 2
    return int(bool(re.match(rf"(?i)\W*{cue('definite').pattern}", clause) or cue("mine").search(clause)))


def mentions_in(sentence: str, setting: Setting) -> Iterator[Mention]:
    plain = re.sub(r"[*_~`]", " ", sentence)
    numbers = amounts_in(plain, setting.locale, setting.decimal_mark)
    amounts = _named(plain, numbers, setting)
    blank = plain
    for amount in (each for each in amounts if each.measure == MONEY):
        blank = blank[: amount.start] + " " * (amount.end - amount.start) + blank[amount.end :]
    for n, amount in enumerate(amounts):
        start, end = _clause(plain, amounts, n)
        until = next((each.start for each in amounts[n + 1 :] if each.measure == amount.measure), len(plain))
        stance = stance_of(plain, amount, until)
        value, doubt = amount.value, amount.doubt or stance.doubt
        quantity = (
            _quantity(plain, amount, [each for each in numbers if each.start >= start] or numbers)
            if amount.measure == MONEY
            else None
        )
        if quantity:
            value, doubt = value * quantity, amount.doubt or ("" if "rate" in stance.doubt else stance.doubt)
        elif quantity is not None:
            doubt = doubt or "it is a price each, and nothing says how many"
        if value < 0 and not stance.is_refund:
            is_discount = cue("discounts").search(plain[start:end])
            stance, doubt = (
                (Stance(), amount.doubt)
                if is_discount
                else (stance, doubt or "it is negative, but not called a refund")
            )
        dated = _when(blank, start, end, amount, setting)
        is_ahead = dated.is_stated and dated.period and setting.written and dated.period.first > setting.written
        clause, item = plain[start:end], blank[start:end]
        refers_back = not item_words(item) or cue("pronouns").search(blank[start : amount.start])
        is_alone = start == 0 or not item_words(blank[:start])
        earlier = (f"{setting.previous} {blank[:start]}" if is_alone else blank[:start]) if refers_back else ""
        has_total = bool(cue("totals").search(clause))
        is_one_day = dated.is_stated and dated.period and dated.period.first == dated.period.last
        is_vague = cue("so_far").search(clause) or (
            has_total and amount.measure == MONEY and cue("summing").search(clause)
        )
        yield Mention(
            quotation=_quotation(sentence, amount),
            value=-abs(value) if stance.is_refund else value,
            unit=amount.unit,
            measure=amount.measure,
            flow=stance.flow,
            when=dated,
            doubt=doubt or dated.doubt,
            left_out=stance.left_out
            or ("it lies in the future" if is_ahead and not stance.is_sure else "")
            or ("it is struck out" if _is_struck(sentence, amount) else ""),
            item=" ".join(f"{earlier} {item}".split()),
            near=f"{setting.previous} {blank}" if refers_back else blank,
            is_total=has_total or (n == 0 and len(amounts) > 2 and value == sum(each.value for each in amounts[1:])),
            is_summary=bool(is_vague and not is_one_day and not quantity),
            looks_back=_looks_back(plain, clause, amount),
            is_row=not stance.is_sure,
        )


def _is_struck(sentence: str, amount: Amount) -> bool:
    return sentence[: amount.start].count("~~") % 2 == 1


def _when(sentence: str, start: int, end: int, amount: Amount, setting: Setting) -> When:
    """Its own clause's date, else that of the sentence before it, else any in the sentence."""
    for text in (sentence[start:end], sentence[:start], sentence[end:]):
        if found := when.stated(text, setting.written, setting.locale):
            is_own = text == sentence[start:end]
            if is_own or not (found.period and setting.written and found.period.first > setting.written):
                return found
    return setting.default


def _quotation(sentence: str, amount: Amount) -> str:
    if len(sentence) <= LONGEST_QUOTATION:
        return sentence
    start = sentence.find(" ", max(amount.start - LONGEST_QUOTATION // 2, 0), amount.start) + 1 or amount.start
    end = sentence.rfind(" ", amount.end, amount.end + LONGEST_QUOTATION // 2)
    return sentence[start : max(end, amount.end)]
