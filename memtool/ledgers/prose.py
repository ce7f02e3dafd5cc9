"""Mentions in sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache
from itertools import pairwise

from memtool.ledgers import when
from memtool.ledgers.amounts import COUNT, MONEY, Amount, amounts_in, as_money
from memtool.ledgers.mentions import Mention
from memtool.ledgers.reasons import Doubt
from memtool.ledgers.stance import Stance, ends_with, stance_of
from memtool.ledgers.topics import terms_of
from memtool.ledgers.when import When
from memtool.markdown.blocks import CODE_SPAN, blanked
from memtool.markdown.copies import copy_at
from memtool.markdown.sentences import cue
from memtool.search.terms import index_terms, is_everyday, question_terms, shared_terms
from memtool.text.locales import Locale

LONGEST_QUOTATION = 600
_ROUNDING = Decimal("0.005")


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
    currency: str = ""
    """The one that its text uses."""
    latest: date | None = None
    """For an undated note: the last day that a month in its tables can mean."""


def item_words(text: str) -> list[str]:
    """What is left of a clause without its verbs of paying, its numbers and its small talk."""
    for key in ("paying", "acquiring", "receiving", "refunds", "ledger_words", "fillers"):
        text = cue(key).sub(" ", text)
    pieces = re.findall(r"[^\W\d_][\w-]*", when.undated(text))
    longer = (word for word in pieces if len(word) > 1)
    return [word for word in longer if any(not is_everyday(term.forms) for term in question_terms(word, False))]


def _named(sentence: str, amounts: list[Amount], setting: Setting) -> list[Amount]:
    """A bare number is a count if the thing follows it, and money if it follows a verb of paying."""
    found = []
    for amount in amounts:
        if amount.measure != COUNT:
            found.append(amount)
        elif counted := _counted(sentence, amount, setting.counted):
            found.append(counted)
        elif _is_bare_price(sentence, amount):
            found.append(as_money(amount, setting.locale.currency))
        elif _is_listed_price(sentence, amount, amounts):
            currency = setting.locale.currency or setting.currency
            found.append(replace(as_money(amount, currency), doubt="it names no currency", is_added=True))
    return found


def _is_bare_price(sentence: str, number: Amount) -> bool:
    is_last = re.match(rf"\s*(?:[.,;!)]|$|{cue('after_prices').pattern})", sentence[number.end :], re.I)
    if not (is_last and sentence[number.start].isdecimal()):
        return False
    return ends_with("bare_prices", cue("approximations").sub("", sentence[: number.start]))


def _is_listed_price(sentence: str, number: Amount, amounts: list[Amount]) -> bool:
    """In a terse note the currency is often left out: "cortado 3.40", or "soil 12, seeds 4, hose 25 EUR"."""
    before, typed, rest = sentence[: number.start], sentence[number.start : number.end], sentence[number.end :]
    if not item_words(before) or typed not in when.undated(before + typed):
        return False
    if re.search(r"[.,]\d\d$", typed) and re.match(r"\.?$|[,;] ", rest):
        return not ends_with("prepositions", before)
    is_in_list = re.match(r"[,;] (?:[^\W\d]+ ){1,3}\D?\d", rest) and not cue("past").search(sentence)
    return bool(is_in_list and amounts[-1].measure == MONEY)


def thing_in(word: str, counted: frozenset[str]) -> str:
    return next((thing for thing in sorted(counted) if shared_terms(set(terms_of(word)), set(terms_of(thing)))), "")


def _counted(sentence: str, number: Amount, counted: frozenset[str]) -> Amount | None:
    """Up to three words may stand between a number and its thing. Or the thing is its label: "steps: 8200"."""
    run = re.compile(r"[ -]((?:[^\W\d][\w']*[ -]?){1,4})").match(sentence, number.end) if counted else None
    for word in re.compile(r"[\w']+").finditer(sentence, *run.span(1)) if run else ():
        if thing := thing_in(word[0], counted):
            return replace(number, unit=thing, end=word.end(), doubt="")
        if not terms_of(word[0]) and not cue("further").fullmatch(word[0]):
            break
    label = re.search(r"([^\W\d]+)(?: [^\W\d]+){0,2}?(:? )$", sentence[: number.start]) if counted else None
    if label and sentence[number.start].isdecimal() and (thing := thing_in(label[0], counted)):
        # In "page: 214" and "next steps: 2 calls" the label is no unit.
        is_alone = re.findall(r"\w+|:", when.undated(label[0]).lower()) == [thing, ":"]
        is_sure = is_alone and not re.match(r" +\w", when.undated(sentence[number.end :]))
        return replace(number, unit=thing, doubt="" if is_sure else "it may not say how many", is_added=True)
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
    if number := re.search(r"(\d+) ?[x×@] ?$", before):
        return Decimal(number[1])
    if price.measure != MONEY:
        return None
    if number := re.match(r"[x×] ?(\d+)\b(?![.,]\d)", after):
        return Decimal(number[1])
    per = re.match(rf"(?:{cue('per').pattern}\s+|/)([^\W\d]+)", after, re.I)
    is_each = cue("each").match(after) or ends_with("each_before", before)
    counts = [each for each in numbers if each.end <= price.start and each.measure != MONEY]
    if per and not is_each:
        stem = set(index_terms(per[1]))
        counts = [each for each in counts if stem & set(index_terms(sentence[each.start : each.end + 24]))]
    else:
        counts = [each for each in counts if _counts_things(sentence, each, before)]
    if per or is_each:
        return counts[-1].value if counts else Decimal(0)
    return _priced_at(sentence, price, counts[-1]) if counts else None


def _counts_things(sentence: str, number: Amount, before: str) -> bool:
    is_before_word = number.measure == COUNT and re.match(r" [^\W\d]", sentence[number.end :])
    return bool(is_before_word) and sentence[number.start : number.end].lower() in when.undated(before)


def _priced_at(sentence: str, price: Amount, number: Amount) -> Decimal | None:
    """As in "3 nights at 110 EUR". After a noun the number may be a size or a model: "size 42 shoes at $80"."""
    gap = sentence[number.end : price.start]
    if not re.fullmatch(rf"(?i) (?:[^\W\d]+ )?{cue('priced_at').pattern} ", gap):
        # "3 bags of mulch @ $12" is a price each, and "12 large eggs @ $4" is not.
        return Decimal(0) if gap.rstrip().endswith("@") else None
    if cue("totals").search(" ".join(sentence[price.end :].split()[:2])):
        return None
    word = "".join(re.findall(r"\w+ $", sentence[: number.start]))
    return Decimal(0) if item_words(word) and not cue("past").search(word) else number.value


def _restated(sentence: str, earlier: Amount, amount: Amount) -> str:
    """Why the second of two amounts adds nothing to the first."""
    gap = sentence[earlier.end : amount.start]
    if earlier.measure != amount.measure:
        return ""
    is_larger = amount.value > earlier.value
    if is_larger and re.fullmatch(rf"(?i) {cue('out_of').pattern}(?: {cue('articles').pattern})? ", gap):
        return "only a part of it is told of"
    if is_larger and re.search(rf"(?i)[(,] ?{cue('formerly').pattern} $", gap):
        return "it is a former price"
    bare = cue("roughly").sub("", gap).rstrip(" ~≈.")
    is_bracketed = bare.endswith("(") and sentence[amount.end :].startswith(")") and "," not in gap
    is_equal = is_bracketed or re.search(rf"(?i)(?:=|{cue('equals').pattern})$", bare) or gap.strip() in ("≈", "/")
    return "it is the same amount in another unit" if is_equal and earlier.unit != amount.unit else ""


def _describes(gap: str) -> bool:
    """As in "a 200 EUR deposit on the 900 EUR bike"."""
    is_one_phrase = not re.search(rf"(?i)[,;:]|{cue('and').pattern}|{cue('past').pattern}", gap)
    return is_one_phrase and (ends_with("definite", gap) or ends_with("articles", gap))


def _retracts(sentence: str, amount: Amount, stance: Stance) -> bool:
    if amount.measure != MONEY or stance.is_refund:
        return False
    is_rethought = cue("second_thoughts").match(sentence) and not cue("acquiring").search(sentence)
    is_corrected = cue("corrections").search(sentence) or is_rethought
    denied = [found.end() for found in re.finditer(rf"(?i){cue('denials').pattern} (?=\D?\d)", sentence)]
    if stance.left_out or stance.doubt:
        return bool(amount.start in denied or is_corrected or cue("cancellations").search(sentence))
    # Where the old value is named, that one finds the entry.
    return bool(is_corrected and not denied)


def _looks_back(sentence: str, clause: str, amount: Amount) -> int:
    if cue("another").search(clause):
        return -1
    if cue("looking_back").search(sentence) or re.search(rf"(?i){cue('definite').pattern} $", sentence[: amount.start]):
        return 2
    return int(bool(re.match(rf"(?i)\W*{cue('definite').pattern}", clause) or cue("mine").search(clause)))


def mentions_in(sentence: str, setting: Setting) -> Iterator[Mention]:
    """A price times a number gives way to its product, where the sentence states that too."""
    read = _Sentence(sentence, setting)
    found = [read.mention(n) for n in range(len(read.amounts))]
    for mention, is_product in found:
        stated = (each for each, is_too in found if is_product and not is_too and not each.left_out)
        most = abs(mention.value) * _ROUNDING
        equal = [each for each in stated if each.unit == mention.unit and abs(each.value - mention.value) <= most]
        if any(each.item.startswith(mention.item) or not item_words(each.clause) for each in equal):
            yield replace(mention, left_out="it is a price each, and its total is stated")
        elif equal and not cue("and").search(sentence):
            yield replace(mention, doubt=mention.doubt or "its total may be stated too")
        else:
            yield mention


@cache
def _aside() -> re.Pattern[str]:
    """In "Speaking of work, I paid…" work is what the talk was about."""
    return re.compile(rf"(?i){cue('asides').pattern}[^,\d]{{0,60}},")


@cache
def _compared() -> re.Pattern[str]:
    """In "more than last week" the date is that of something else."""
    return re.compile(rf"(?i){cue('comparing').pattern}[^,;\d]{{0,40}}")


class _Sentence:
    def __init__(self, typed: str, setting: Setting) -> None:
        self.typed, self.setting = typed, setting
        self.plain = self.blank = blanked(_aside(), re.sub(r"[*_~`]", " ", typed))
        """`blank` is without its amounts of money."""
        self.numbers = amounts_in(self.plain, setting.locale, setting.decimal_mark)
        self.amounts = _named(self.plain, self.numbers, setting)
        for each in self.amounts:
            if each.measure == MONEY:
                self.blank = self.blank[: each.start] + " " * (each.end - each.start) + self.blank[each.end :]

    def mention(self, n: int) -> tuple[Mention, bool]:
        """With whether its value is a product."""
        plain, amounts, amount = self.plain, self.amounts, self.amounts[n]
        start, end = _clause(plain, amounts, n)
        until = next((each.start for each in amounts[n + 1 :] if each.measure == amount.measure), len(plain))
        quantity = _quantity(plain, amount, [each for each in self.numbers if each.start >= start] or self.numbers)
        clause, value = plain[start:end], amount.value * (quantity or 1)
        stance, doubt = _doubted(stance_of(plain, amount, until), amount, quantity, clause)
        if n and amounts[n - 1].measure == amount.measure and _describes(plain[amounts[n - 1].end : amount.start]):
            doubt = doubt or "it may only describe what was paid for"
        dated, written = _when(blanked(_compared(), self.blank), start, end, self.setting), self.setting.written
        # What is paid for may lie ahead. It was paid when it was written down.
        is_told = stance.is_sure or cue("past").search(plain[: amount.start])
        if is_told and dated.period and written and dated.period.first > written:
            dated = self.setting.default
        lead = plain[max(start, amounts[n - 1].end if n else 0) : amount.start]
        item, near = self._subject(amount, start, end)
        mention = Mention(
            quotation=_quotation(self.typed, amount),
            value=-abs(value) if stance.is_refund else value,
            unit=amount.unit,
            measure=amount.measure,
            flow=stance.flow,
            when=dated,
            doubt=doubt or dated.doubt,
            left_out=stance.left_out or self._left_out(n, dated, stance.is_sure),
            item=item,
            near=near,
            lead=lead,
            trail=plain[amount.end : min(end, until)],
            offset=amount.start,
            retracts=_retracts(plain, amount, stance),
            is_total=_is_called_total(clause, lead.strip(" :")) or (n == 0 and self._is_itemised(value, until)),
            is_summary=not quantity and _is_summary(clause, amount, dated),
            looks_back=_looks_back(plain, clause, amount),
            is_row=not stance.is_sure,
            is_added=amount.is_added,
        )
        return mention, bool(quantity)

    def _subject(self, amount: Amount, start: int, end: int) -> tuple[str, str]:
        """What it is for, and the words around that. A clause that names nothing refers back."""
        blank, previous = self.blank, self.setting.previous
        # Between commas, a part with its own "I" is a clause too. And what follows the amount's part only comments.
        opening = blank.rfind(", ", start, amount.start) + 1
        start = opening if opening and cue("first_person").search(blank[opening : amount.start]) else start
        remark = blank.find(", ", amount.end, end)
        end = remark if remark > 0 and item_words(blank[start:remark]) else end
        if item_words(blank[start:end]) and not cue("pronouns").search(blank[start : amount.start]):
            return " ".join(blank[start:end].split()), blank
        earlier = blank[:start] if item_words(blank[:start]) else f"{previous} {blank[:start]}"
        return " ".join(f"{earlier} {blank[start:end]}".split()), f"{previous} {blank}"

    def _left_out(self, n: int, dated: When, is_sure: bool) -> str:
        amount, written = self.amounts[n], self.setting.written
        if n and (why := _restated(self.plain, self.amounts[n - 1], amount)):
            return why
        if dated.is_stated and dated.period and written and dated.period.first > written:
            return "it lies in the future"
        if any(found.start() < amount.start < found.end() for found in CODE_SPAN.finditer(self.typed)):
            return "it stands in code"
        # Only a verb makes a measure of the "one" in "one step at a time".
        if amount.measure == COUNT and amount.value == 1 and self.plain[amount.start].isalpha() and not is_sure:
            return "it is a figure of speech"
        if copy_at(self.typed, amount.start):
            return "an update copied it from another note"
        return "it is struck out" if self.typed[: amount.start].count("~~") % 2 else ""

    def _is_itemised(self, value: Decimal, until: int) -> bool:
        first, *rest = self.amounts
        opens_a_list = len(rest) > 1 and re.search(r"(?:[:(—–]|\s-\s)[^,)]*$", self.plain[first.end : until])
        return bool(opens_a_list) and value == sum(each.value for each in rest)


def _doubted(stance: Stance, amount: Amount, quantity: Decimal | None, clause: str) -> tuple[Stance, str]:
    doubt = stance.doubt
    if quantity and doubt is Doubt.RATE:
        doubt = ""
    elif quantity == 0:
        doubt = doubt or "it is a price each, and nothing says how many"
    if amount.value * (quantity or 1) < 0 and not stance.is_refund:
        if cue("discounts").search(clause):
            return Stance(), amount.doubt
        doubt = doubt or "it is negative, but not called a refund"
    return stance, amount.doubt or doubt


def _is_called_total(clause: str, label: str) -> bool:
    is_labelled = cue("total_labels").fullmatch(label) or cue("subtotals").fullmatch(label)
    return bool(is_labelled or cue("totals").search(clause))


def _is_summary(clause: str, amount: Amount, dated: When) -> bool:
    if dated.is_stated and dated.period and dated.period.first == dated.period.last:
        return False
    sums_up = amount.measure == MONEY and cue("totals").search(clause) and cue("summing").search(clause)
    return bool(cue("so_far").search(clause) or sums_up)


def _when(sentence: str, start: int, end: int, setting: Setting) -> When:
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
