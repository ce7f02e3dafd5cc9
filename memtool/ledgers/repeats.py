"""Whether two mentions tell of one occasion, and whether a later one takes an earlier one back."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache

from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import item_words
from memtool.ledgers.topics import Topic, terms_of
from memtool.markdown.sentences import cue

_NEW_FOR_DAYS = 45
_PAID_WITHIN_DAYS = 60
_REMEMBERED_DAYS = 400
_ROUNDING = Decimal("0.1")


def _position(each: Mention) -> tuple[int, str, int]:
    period = each.when.period
    return period.last.toordinal() if period else 0, each.path, int(each.place[1:] or 0)


def in_order(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=_position)


@lru_cache(maxsize=16384)
def _stems(item: str) -> frozenset[str]:
    return frozenset(forms[0] for forms in terms_of(" ".join(item_words(item))))


def _is_same_thing(one: Mention, other: Mention, topic: Topic) -> bool:
    """Every entry of a ledger may have the topic's own words, so those prove nothing while there are others."""
    common = _stems(" ".join([topic.subject, *topic.things]))
    mine, theirs = _stems(one.item), _stems(other.item)
    if mine - common and theirs - common:
        shared = (mine & theirs) - common
        return len(shared) > 1 or 3 * len(shared) >= min(len(mine - common), len(theirs - common))
    return True


def repeats(one: Mention, other: Mention, topic: Topic) -> int:
    """2 if they are the same occasion, 1 if they may be, else 0."""
    earlier, later = in_order([one, other])
    if later.origin == earlier.source or earlier.origin == later.source:
        return 2
    is_one_text = later.path == earlier.path and (later.place[:1] == ":" or later.place == earlier.place)
    is_listed = is_one_text and ((later.is_row and earlier.is_row) or later.quotation == earlier.quotation)
    if is_listed or later.looks_back < 0 or not _is_same_thing(later, earlier, topic):
        return 0
    mine, theirs = later.when.period, earlier.when.period
    if mine is None or theirs is None:
        return 2 if max(later.looks_back, earlier.looks_back) == 2 or is_one_text else 1
    if mine.first <= theirs.last and theirs.first <= mine.last:
        return _at_one_time(earlier, later, is_one_text)
    return _days_apart(earlier, later, (mine.first - theirs.last).days)


def _days_apart(earlier: Mention, later: Mention, apart: int) -> int:
    if apart <= _PAID_WITHIN_DAYS and _settles(earlier, later):
        return 1
    if later.when.is_stated or apart > _REMEMBERED_DAYS:
        return 0
    is_new = cue("new").search(later.item) and cue("new").search(earlier.item) and apart <= _NEW_FOR_DAYS
    return later.looks_back or int(bool(is_new))


def _at_one_time(earlier: Mention, later: Mention, is_one_text: bool) -> int:
    """The same value on the same day is one occasion, unless the words tell two apart: "to work" and "home"."""
    if later.looks_back > 0 or (earlier.looks_back > 0 and not is_one_text):
        return 2
    mine, theirs = ({word.lower() for word in cue("occasions").findall(each.item)} for each in (earlier, later))
    if mine - theirs and theirs - mine:
        return 0 if is_one_text else 1
    if not all(cue("prepositions").fullmatch(word) for word in mine ^ theirs):
        return 1
    own, other = _stems(earlier.item), _stems(later.item)
    return 1 if own - other and other - own else 2


def _settles(earlier: Mention, later: Mention) -> bool:
    """A bill was noted when it came, and again when it was paid."""
    is_open = cue("bills").search(earlier.quotation) and not cue("buying").search(earlier.quotation)
    return bool(is_open and cue("paying").search(later.quotation))


def is_rough(mention: Mention) -> bool:
    return bool(cue("roughly").search(" ".join(mention.lead.split()[-2:])))


def rounded_from(mention: Mention, others: Sequence[Mention], topic: Topic) -> Mention | None:
    """The entry that "about $130" may be another telling of."""
    margin = abs(mention.value) * _ROUNDING if is_rough(mention) else Decimal(mention.looks_back > 0)
    if not margin or mention.value != round(mention.value):
        return None
    near = (each for each in others if each.unit == mention.unit and 0 < abs(each.value - mention.value) < margin)
    return next((each for each in near if each.flow == mention.flow and repeats(each, mention, topic)), None)


def price_of(mention: Mention, entries: Sequence[Mention], topic: Topic) -> Mention | None:
    """The entry, in another note, that this deposit or remainder may be part of."""
    if not cue("instalments").search(mention.clause):
        return None
    larger = (
        each
        for each in entries
        if (each.unit, each.flow) == (mention.unit, mention.flow)
        and each.value > mention.value > 0
        and each.path != mention.path
        and abs(_position(each)[0] - _position(mention)[0]) <= _REMEMBERED_DAYS
        and not cue("instalments").search(each.clause)
    )
    return next((each for each in larger if _is_same_thing(each, mention, topic)), None)


def taken_back(mention: Mention, entries: Sequence[Mention], topic: Topic) -> Mention | None:
    """The entry that a cancellation or a correction is about: the last of that value, or else of that thing."""
    earlier = [
        each
        for each in entries
        if each.unit == mention.unit
        and each.quotation != mention.quotation
        and (not mention.when.period or _position(each)[0] <= _position(mention)[0])
        and _is_same_thing(each, mention, topic)
    ]
    if mention.left_out or mention.doubt:
        fitting = [each for each in earlier if each.value == abs(mention.value)]
    else:
        fitting = [each for each in earlier if _stems(each.item) & _stems(mention.item)]
    return in_order(fitting)[-1] if fitting else None
