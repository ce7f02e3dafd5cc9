"""From mentions and the person's decisions to entries, each counted once, and their totals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import item_words
from memtool.ledgers.topics import Topic, terms_of
from memtool.store.prose import cue

_NEW_FOR_DAYS = 45
_REMEMBERED_DAYS = 400
_COMPARED = 50


@dataclass(frozen=True)
class Reckoning:
    entries: list[Mention] = field(default_factory=list)
    doubtful: list[Mention] = field(default_factory=list)
    left_out: list[Mention] = field(default_factory=list)


def in_order(mentions: Iterable[Mention]) -> list[Mention]:
    def position(each: Mention) -> tuple[int, str, int]:
        period = each.when.period
        return period.last.toordinal() if period else 0, each.path, int(each.place[1:] or 0)

    return sorted(mentions, key=position)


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


def _repeats(one: Mention, other: Mention, topic: Topic) -> int:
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
        return 2
    apart = (mine.first - theirs.last).days
    if later.when.is_stated or apart > _REMEMBERED_DAYS:
        return 0
    is_new = cue("new").search(later.item) and cue("new").search(earlier.item) and apart <= _NEW_FOR_DAYS
    return later.looks_back or int(bool(is_new))


def reckon(mentions: Sequence[Mention], decided: set[str], topic: Topic) -> Reckoning:
    """The keys in `decided` stand as they are given."""
    found = Reckoning()
    covered = {key for each in mentions if each.key in decided and not each.left_out for key in each.covers}
    alike: dict[object, list[Mention]] = defaultdict(list)
    # The surest witness of an occasion comes first, so that it is the one to be counted.
    for each in sorted(in_order(mentions), key=lambda each: (each.key not in decided, bool(each.doubt))):
        if each.key in covered and each.key not in decided:
            each = replace(each, left_out="its total is counted")
        same = alike[each.value, each.unit, each.flow]
        if not each.left_out and each.key not in decided:
            pairs = ((_repeats(other, each, topic), other) for other in same[-_COMPARED:])
            certainty, first = max(pairs, key=lambda pair: pair[0], default=(0, each))
            if certainty == 2:
                each = replace(each, left_out=f"it repeats {first.source}")
            elif certainty and not each.doubt:
                each = replace(each, doubt=f"it may repeat {first.source}")
        if each.left_out:
            found.left_out.append(each)
        else:
            same.append(each)
            (found.doubtful if each.doubt else found.entries).append(each)
    for summary in [each for each in found.entries if each.is_summary and each.key not in decided]:
        others = [
            each
            for each in found.entries
            if each is not summary and (each.unit, each.flow) == (summary.unit, summary.flow)
        ]
        if others:
            found.entries.remove(summary)
            if sum(each.value for each in others) == summary.value:
                found.left_out.append(replace(summary, left_out="it is the total of other entries"))
            else:
                found.doubtful.append(replace(summary, doubt="it sums up, and may include other entries"))
    return Reckoning(in_order(found.entries), in_order(found.doubtful), in_order(found.left_out))
