"""What a sentence does with an amount: pays it, receives it, or only speaks of it."""

import re
from dataclasses import dataclass, replace
from typing import TypeAlias

from memtool.ledgers.amounts import DISTANCE, DURATION, MONEY, Amount
from memtool.ledgers.reasons import Doubt, LeftOut
from memtool.markdown.blocks import blanked
from memtool.markdown.sentences import any_of, cue
from memtool.text.language import date_words

SPENDING, INCOME = "spending", "income"

_VERBS = {"refunds": "refund", "receiving": INCOME, "paying": SPENDING, "acquiring": SPENDING}
_TALK = {
    "budgets": "a budget or a limit",
    "quotes": "a quote or an offer",
    "values": "a value or a list price",
    "wishes": "a wish or a plan",
}
Cue: TypeAlias = tuple[int, int, str]
"""Where it starts and ends, and its key."""
_REACH = 5
"""How many words before a verb can negate it or make it a plan."""
_BREAK = re.compile(r"[;—–]|\s-\s|,\s")
_RANGE_BEFORE, _RANGE_AFTER = re.compile(r"\d ?(?:[-–]|to|bis) ?$"), re.compile(r" ?(?:[-–]|to|bis|or|oder) ?\D?\d")


@dataclass(frozen=True)
class Stance:
    flow: str = SPENDING
    is_refund: bool = False
    is_sure: bool = False
    """Whether a verb says that it happened."""
    doubt: str = ""
    left_out: str = ""


def _cues(text: str, keys: list[str]) -> list[Cue]:
    """By where they end. Of two that overlap, the longer counts: "paid me" over "paid"."""
    found = [(match.start(), match.end(), key) for key in keys for match in cue(key).finditer(text)]
    kept = [a for a in found if not any(b[0] <= a[0] and a[1] <= b[1] and b[1] - b[0] > a[1] - a[0] for b in found)]
    return sorted(kept, key=lambda each: (each[1], -keys.index(each[2])))


def _lead(text: str) -> str:
    """The few words before a verb, within its own clause."""
    clause = cue("contrasts").split(_BREAK.split(text)[-1])[-1]
    # With a capital, "May" is the month.
    return " ".join(word for word in clause.rstrip(" (").split()[-_REACH:] if word != "May")


def _undone(lead: str) -> str:
    meant = cue("harmless_negations").sub(" ", lead)
    if cue("negations").search(meant) or cue("near_misses").search(meant):
        return LeftOut.NOT_DONE
    return _TALK["wishes"] if cue("wishes").search(lead) or cue("modals").search(meant) else ""


def topic_of_talk(label: str) -> str:
    """For a heading, a title or a column: why nothing under it has happened."""
    if cue("paying").search(label) or cue("actuals").search(label):
        return ""
    if cue("call_offs").match(label.lstrip("# ")):
        return LeftOut.NOT_DONE
    named = (why for key, why in _TALK.items() if cue("wish_lists" if key == "wishes" else key).search(label))
    return next(named, "")


def stance_of(sentence: str, amount: Amount, until: int) -> Stance:
    """`until` is where the next amount begins."""
    before, after = sentence[: amount.start], sentence[amount.end : until]
    position = _of_position(sentence, amount, before, after.lstrip(" -"))
    # Who only talks of a price rounds it, or quotes the shelf.
    cents = int(amount.value * 100) % 100 if amount.measure == MONEY else 0
    is_exact = cents not in (0, 50) and cents < 95
    found = _of_money(sentence, before, after, is_exact) if amount.measure == MONEY else _of_activity(before)
    if why := position.left_out or found.left_out:
        may_be_spent = cents not in (0, 50, 95, 99) and not _cues(_lead(before), ["refunds", "receiving"])
        return Stance(doubt=f"it may not count ({why})") if may_be_spent else Stance(left_out=why)
    if _is_asked(sentence, before, found.is_sure):
        return Stance(left_out="a question")
    doubt = found.doubt or position.doubt or _doubt(sentence, amount, after, found.is_sure)
    if amount.measure == MONEY and not found.is_refund:
        doubt = doubt or _doubt_of_payment(sentence, before, after, found.is_sure)
    return replace(found, doubt=doubt)


def _is_a_question(sentence: str) -> bool:
    return sentence.rstrip("\"'”) ").endswith("?")


def _is_asked(sentence: str, before: str, is_sure: bool) -> bool:
    clause = _BREAK.split(before)[-1].lstrip()
    # "Did I tell you that I paid $40?" also states something.
    asks = bool(cue("asking").match(clause)) and not cue("telling").search(clause)
    if _is_a_question(sentence):
        return asks or not (is_sure or cue("past").search(before))
    return asks and clause == before


def _doubt(sentence: str, amount: Amount, after: str, is_sure: bool) -> str:
    before, rest = sentence[: amount.start], sentence[amount.end :]
    clause = _BREAK.split(before)[-1].lstrip()
    # In "what suits the bike, which cost $500?" the amount is not what is asked.
    is_main = cue("asking").search(clause) or cue("first_person").match(clause)
    if _is_a_question(sentence) and is_main and not _BREAK.search(rest):
        return "it stands in a question"
    if _RANGE_AFTER.match(rest) or _RANGE_BEFORE.search(before):
        return "it is a range"
    is_habit = not is_sure and cue("habits").search(clause + _BREAK.split(after)[0])
    is_on_days = len(re.findall(any_of(date_words("weekdays")), after.lower())) > 1
    return Doubt.RATE if cue("rates").match(after.lstrip()) or is_habit or is_on_days else ""


def _doubt_of_payment(sentence: str, before: str, after: str, is_sure: bool) -> str:
    is_cancelled = cue("cancellations").search(before) and not cue("paying").search(before)
    if is_cancelled or (sentence.endswith(after) and cue("undoings").search(after)):
        return Doubt.UNDONE
    found = cue("not_spending").search(" ".join(before.split()[-_REACH:]) if is_sure else before + after)
    return f'with "{found[0]}" it may be no payment of yours' if found else ""


def _of_position(sentence: str, amount: Amount, before: str, after: str) -> Stance:
    """Whether it says when, where or how much is left, and not how much was done."""
    is_time, said = amount.measure == DURATION, sentence[amount.start : amount.end]
    if cue("remainders").match(after) or (amount.measure == DISTANCE and cue("distances").match(after)):
        return Stance(left_out="what is left, or how far off it is")
    if cue("comparing").match(after):
        return Stance(left_out="a difference")
    point = Stance(left_out="a point in time or an age")
    if amount.measure != MONEY and "-" not in said and ends_with("deadlines", before):
        return point
    if is_time and ":" in said:
        return Stance(doubt="it may be a timetable" if cue("present").search(before) else "")
    if is_time and cue("time_markers").match(after):
        return point
    # "Piano 2 hours before bed" is a length, and "arrived 2 hours before the start" is not.
    is_lasting = ends_with("lasting", cue("approximations").sub("", before))
    may_say_when = is_time or (amount.measure != MONEY and not before.strip())
    is_open = may_say_when and cue("sequences").match(after) and not is_lasting
    return Stance(doubt="it may say when, and not how long" if is_open else "")


def ends_with(key: str, text: str) -> bool:
    return any(not text[match.end() :].strip() for match in cue(key).finditer(text))


def _of_activity(before: str) -> Stance:
    clause = cue("contrasts").split(re.split(r"[;—–]|\s-\s", before)[-1])[-1]
    happened = [match.end() for match in cue("past").finditer(clause)]
    since = clause[happened[-1] :] if happened else clause
    is_wished = cue("wishes").search(since) or cue("budgets").search(since)
    why = _undone(_lead(clause)) or (_TALK["wishes"] if is_wished else "")
    doubt = "it is a habit, and not one occasion" if cue("habits").search(clause) else ""
    doubt = doubt or ("it may be only planned" if cue("enrolments").search(clause) else "")
    return Stance(is_sure=bool(happened), left_out=why, doubt=doubt)


def _of_money(sentence: str, before: str, after: str, is_exact: bool) -> Stance:
    keys = [*_TALK, *_VERBS]
    before, after = (blanked(cue("measures_of"), each) for each in (before, after))
    if cue("deductions").search(_lead(before)):
        return Stance(is_refund=True, doubt="it may be taken off already")
    if cue("discounts").match(after.lstrip()):
        return Stance(left_out="a discount")
    if re.fullmatch(rf"(?i) ?[(,–—-] ?{cue('returned').pattern}\W*", after):
        return Stance(doubt=Doubt.UNDONE)
    earlier, later = _cues(before, keys), _cues(after, keys)
    # "Instead of" is used up by the amount that follows it.
    if earlier:
        start, end, _ = earlier[-1]
        if cue("replacing").fullmatch(before[start:end]) and re.search(r"\d", before[end:]):
            earlier.pop()
    # A word right behind the amount names it: "a $500 budget", "$20 back". German also puts its verb last.
    if later and not after[: later[0][0]].strip() and later[0][2] in ("budgets", "quotes", "refunds"):
        earlier = [*earlier, (len(before), len(before), later[0][2])]
    elif later and not earlier and not _BREAK.search(after[: later[0][0]]) and later[0][2] not in ("acquiring", *_TALK):
        if why := _undone(_lead(before + after[: later[0][0]])):
            return Stance(left_out=why)
        earlier, later = [(len(before), len(before), later[0][2])], []
    # A verb does not reach into a later clause that has one of its own.
    own = cue("clause_breaks").split(before[earlier[-1][1] :])[1:] if earlier else []
    if not earlier or (own and earlier[-1][2] == "refunds" and cue("past").search(own[-1])):
        return _without_verb(before, after, later, is_exact)
    if earlier[-1][2] in _TALK:
        return _of_talk(earlier[-1][2], before[earlier[-1][1] :], after, later, sentence.endswith(after))
    return _of_verb(sentence, before, after, earlier[-1], later)


def _of_talk(key: str, between: str, after: str, later: list[Cue], is_last: bool) -> Stance:
    # A verb that leads up to another amount pays that one.
    was_paid = is_last and any(own == "paying" and not _undone(_lead(after[:at])) for at, _, own in later)
    if (was_paid and key != "values") or (key == "wishes" and _BREAK.search(between)):
        return Stance(doubt=f"it is {_TALK[key]}, but may have been paid")
    return Stance(left_out=_TALK[key])


def _of_verb(sentence: str, before: str, after: str, verb: Cue, later: list[Cue]) -> Stance:
    start, end, key = verb
    lead, said, between = _lead(before[:start]), before[start:end], before[end:]
    if why := _undone(lead) or (
        _TALK["budgets"] if cue("budgets").search(lead) and ends_with("infinitives", lead) else ""
    ):
        return Stance(left_out=why)
    if ends_with("negations", between) or _is_called_off(after, later):
        return Stance(left_out=LeftOut.NOT_DONE)
    clauses = re.split(f"(?i){_BREAK.pattern}|{cue('contrasts').pattern}", between)
    if key == "refunds" and len(clauses) > 1 and cue("approximations").sub("", clauses[-1]).strip():
        return Stance(doubt="it may be a refund, or another payment")
    flow, doubt = _flow(sentence, before, after, verb), ""
    if flow == SPENDING and cue("buying").fullmatch(said) and _is_someone_else(lead):
        doubt = "someone else may have paid"
    elif _is_beyond_the_verb(between, flow):
        doubt = "its verb may be meant for an earlier amount"
    elif cue("present_verbs").fullmatch(said) and not (cue("past").search(lead) or cue("infinitives").search(lead)):
        doubt = "it is a price or a habit, and not clearly one payment"
    return Stance(INCOME if flow == INCOME else SPENDING, flow == "refund", not doubt, doubt)


def _is_beyond_the_verb(between: str, flow: str) -> bool:
    """As in "ordered the $60 one, not the $110 one", and "sold it for $45, shipping was $12"."""
    *amounts, since = re.split(r"\d", between)
    is_own = flow == INCOME and (cue("past").search(since) or "(" in since)
    return bool(amounts and (is_own or _undone(_lead(since))))


def _flow(sentence: str, before: str, after: str, verb: Cue) -> str:
    start, end, key = verb
    if key == "paying" and _is_customer(before[:start]):
        return INCOME
    flow, is_receipt = _VERBS[key], cue("receipts").fullmatch(before[start:end])
    is_back = cue("back").search(before[end:]) or cue("back").match(after.lstrip())
    if key == "paying" and is_back and _other_subject(_lead(before[:start])):
        return "refund"
    if (flow == INCOME or is_receipt) and cue("back").match(after.lstrip()):
        return "refund"
    # "Got $40" is income, and "got $40 of groceries" is not.
    is_goods = re.match(rf"(?i) {cue('out_of').pattern} (?!{cue('definite').pattern})", after)
    if key == "acquiring" and is_receipt and not (is_goods or cue("approximations").sub("", before[end:]).strip()):
        return "refund" if cue("refunds").search(sentence) else INCOME
    return flow


def _is_called_off(after: str, later: list[Cue]) -> bool:
    """The saddle cost $200, so I did not buy it."""
    negated = (_undone(_lead(after[:at])) is LeftOut.NOT_DONE for at, _, key in later if key in ("paying", "acquiring"))
    return bool(cue("call_offs").search(after)) or (any(negated) and not cue("other_things").search(after))


def _without_verb(before: str, after: str, later: list[Cue], is_exact: bool) -> Stance:
    """A bare "New chain, 38.50 EUR" is how people note a purchase. A sentence in the present tense is not."""
    lead = _lead(before)
    if _is_called_off(after, later) or ends_with("negations", lead):
        return Stance(left_out=LeftOut.NOT_DONE)
    if why := _undone(lead):
        # "Wasn't cheap at $20" negates no payment.
        return Stance(doubt="it may not have been paid") if cue("negations").search(lead) else Stance(left_out=why)
    if later and later[0][2] in _TALK and not cue("past").search(before):
        return Stance(doubt=f"it may be {_TALK[later[0][2]]}")
    # "Grabbed a coffee for $4" is a purchase whatever the verb. So is "a $6.94 coffee", and not "a $7 one".
    is_moved = cue("past").fullmatch(lead) and not cue("purposes").match(after.lstrip())
    is_open = is_moved or ends_with("to_me", lead) or (ends_with("articles", lead) and not is_exact)
    if (
        is_open
        or cue("sightings").search(before)
        or any(ends_with(key, lead) for key in ("towards", "telling", "roughly"))
    ):
        return Stance(doubt="no word says that it was paid")
    is_statement = cue("present").search(_BREAK.split(before)[-1])
    return Stance(doubt="it is a price, and not clearly a payment" if is_statement else "")


def _is_customer(text: str) -> bool:
    """Whether the subject is one who pays the writer: "client Acme paid", but not "lunch with a client, paid"."""
    subject = rf"(?i:{cue('customers').pattern})(?:\s+[A-Z][\w&.-]*)*(?:\s+(?i:{cue('auxiliaries').pattern}))*\s*$"
    found = re.search(subject, text)
    lead = _lead(text[: found.start()]) if found else ""
    return bool(found) and not (cue("prepositions").search(lead) or cue("first_person").search(lead))


def _other_subject(lead: str) -> list[str]:
    """Its words. A note leaves out "I"."""
    words = [word for word in re.findall(r"[^\W\d][\w'’-]*", lead) if not cue("openers").fullmatch(word)]
    return [] if cue("first_person").search(lead) else words


def _is_someone_else(lead: str) -> bool:
    if not (words := _other_subject(lead)):
        return False
    # "Jo paid", and "Jo at work paid".
    is_named = words[-1].istitle() or (words[0].istitle() and cue("prepositions").fullmatch("".join(words[1:2])))
    return bool(is_named or cue("others").search(" ".join(words[-3:])))
