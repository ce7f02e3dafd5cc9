"""Topics that nobody has declared, but on which enough amounts have gathered."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memtool.errors import count
from memtool.inbox.findings import Finding, fingerprint
from memtool.inbox.inbox import Refusals
from memtool.ledgers.book import FOLDER, Book
from memtool.ledgers.items import PAID
from memtool.ledgers.stock import Stock
from memtool.ledgers.topics import names, topic_of
from memtool.readings.units import MONEY, measure_of
from memtool.search.terms import forms_of, is_everyday
from memtool.text.names import slug

_TAG, _WORD = 3, 5
"""How many amounts make a topic: under a tag that the person gave, and by a word that a reader used for payments."""
_MOST = 3


def _gathered(stock: Stock) -> dict[tuple[int, str], list[str]]:
    """Each tag and word, with the source of every amount that bears it."""
    labels = defaultdict(list)
    for item in stock.items():
        if measure_of(item.unit) != MONEY or item.kind not in ("", PAID) or item.path.startswith(stock.unversioned):
            continue
        for tag in stock.catalog.entries[item.path].tag_list:
            labels[_TAG, tag.lower()].append(item.path)
        if item.kind and not item.group:
            for word in set(re.findall(r"[^\W\d_]{4,}", item.words.lower())):
                labels[_WORD, word].append(item.path)
    return labels


def noticed(stock: Stock, books: Sequence[Book]) -> Iterator[Finding]:
    """The topics to offer. A revoked or rejected one keeps its sources, so it returns under no other name."""
    taken, offered, refusals = {path for book in books for path in book.listed}, 0, Refusals(stock.catalog)
    subjects = [" ".join([book.topic.subject, *book.tags]) for book in books]
    labels = sorted(_gathered(stock).items(), key=lambda pair: (pair[0][0], -len(pair[1]), pair[0]))
    for (enough, label), paths in labels:
        new = [path for path in paths if path not in taken]
        if len(new) < enough or 2 * len(new) <= len(paths) or len(set(new)) < 2 or names(label, " ".join(subjects)):
            continue
        if enough == _WORD and (is_everyday(forms_of(label)) or not topic_of(label).subject):
            continue
        taken.update(paths)
        subjects.append(label)
        finding = Finding(
            kind="ledger",
            refs=(f"{FOLDER}/{slug(label, 'ledger')}.md",),
            why=f'{count(len(paths), "amount")} have gathered around "{label}". A ledger would keep their total.',
            evidence=tuple(sorted(set(paths))[:5]),
            fingerprints=(fingerprint(label),),
            value=min(0.4 + 0.02 * len(paths), 0.6),
            date=stock.catalog.store.today(),
            details={"topic": label, "tags": [label] if enough == _TAG else []},
        )
        if finding not in refusals and offered < _MOST:
            offered += 1
            yield finding
