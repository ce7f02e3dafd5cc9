"""From mentions and the person's decisions to entries, each counted once, and their totals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from memtool.ledgers.mentions import Mention
from memtool.ledgers.repeats import in_order, is_rough, price_of, repeats, rounded_from, taken_back
from memtool.ledgers.topics import Topic

_COMPARED = 50


@dataclass(frozen=True)
class Reckoning:
    entries: list[Mention] = field(default_factory=list)
    doubtful: list[Mention] = field(default_factory=list)
    left_out: list[Mention] = field(default_factory=list)


def _as_part(mention: Mention, by_key: dict[str, Mention]) -> Mention:
    """A part gives way only to a whole that counts here: the coffee within a grocery bill is still coffee."""
    whole = by_key.get(mention.whole)
    if whole is None or whole.doubt or mention.left_out:
        return mention
    if mention.is_surely_part and not whole.left_out:
        return replace(mention, left_out="it is part of a larger amount")
    return replace(mention, doubt=mention.doubt or "it may be part of a larger amount")


def _second_thoughts(mentions: list[Mention], entries: list[Mention], topic: Topic) -> Iterator[tuple[Mention, str]]:
    """Entries that another note puts in doubt."""
    for later in mentions:
        if later.retracts and (entry := taken_back(later, entries, topic)):
            yield entry, f"{later.source} may correct or cancel it"
    for entry in entries:
        if price := price_of(entry, entries, topic):
            yield entry, f"it may be part of {price.source}"


def _unless_repeated(mention: Mention, same: list[Mention], entries: list[Mention], topic: Topic) -> Mention:
    pairs = ((repeats(other, mention, topic), other) for other in same)
    certainty, first = max(pairs, key=lambda pair: pair[0], default=(0, mention))
    if certainty == 2:
        return replace(mention, left_out=f"it repeats {first.source}")
    if not mention.doubt and (other := first if certainty else rounded_from(mention, entries, topic)):
        return replace(mention, doubt=f"it may repeat {other.source}")
    return mention


def _settle_summaries(found: Reckoning, decided: set[str]) -> None:
    for summary in [each for each in found.entries if each.is_summary and each.key not in decided]:
        alike = (each for each in found.entries if (each.unit, each.flow) == (summary.unit, summary.flow))
        if others := [each for each in alike if each is not summary]:
            found.entries.remove(summary)
            if sum(each.value for each in others) == summary.value:
                found.left_out.append(replace(summary, left_out="it is the total of other entries"))
            else:
                found.doubtful.append(replace(summary, doubt="it sums up, and may include other entries"))


def reckon(mentions: Sequence[Mention], decided: set[str], topic: Topic) -> Reckoning:
    """The keys in `decided` stand as they are given."""
    found = Reckoning()
    covered = {key for each in mentions if each.key in decided and not each.left_out for key in each.covers}
    alike: dict[object, list[Mention]] = defaultdict(list)
    by_key = {each.key: each for each in mentions}
    # The surest witness of an occasion comes first, so that it is the one to be counted.
    ordered = in_order(each if each.key in decided else _as_part(each, by_key) for each in mentions)
    for each in sorted(ordered, key=lambda each: (each.key not in decided, bool(each.doubt), is_rough(each))):
        if each.key in covered and each.key not in decided:
            each = replace(each, left_out="its total is counted")
        same = alike[each.value, each.unit, each.flow]
        if not each.left_out and each.key not in decided:
            each = _unless_repeated(each, same[-_COMPARED:], found.entries, topic)
        if each.left_out:
            found.left_out.append(each)
        else:
            same.append(each)
            (found.doubtful if each.doubt else found.entries).append(each)
    for entry, why in list(_second_thoughts(ordered, found.entries, topic)):
        if entry.key not in decided and entry in found.entries:
            found.entries.remove(entry)
            found.doubtful.append(replace(entry, doubt=why))
    _settle_summaries(found, decided)
    return Reckoning(in_order(found.entries), in_order(found.doubtful), in_order(found.left_out))
