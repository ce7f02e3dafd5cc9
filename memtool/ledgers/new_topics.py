"""Topics that nobody has declared, but on which enough values have gathered."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from memtool.errors import count
from memtool.inbox.findings import Finding, fingerprint
from memtool.ledgers import cursors
from memtool.ledgers.amounts import MONEY
from memtool.ledgers.answers import unread_by
from memtool.ledgers.book import FOLDER, Book
from memtool.ledgers.cursors import Cursor
from memtool.ledgers.fields import fields_in, fields_named
from memtool.ledgers.membership import holds
from memtool.ledgers.prose import item_words
from memtool.ledgers.refresh import Reading, mentions_of
from memtool.search.entry import Entry
from memtool.text.names import slug

NAME = "noticing"
_ENOUGH = {"tag": 3, "field": 4, "word": 5}
"""Values that make a topic: by a tag that the person gave, by a field of spending, or by one word."""
_MOST = 3


def unread(reading: Reading) -> list[Entry]:
    return unread_by(reading, cursors.proven(reading.catalog, NAME, cursors.proof(reading.catalog)).row)


def read(reading: Reading, entries: Sequence[Entry]) -> bool:
    """Note what each new source's payments could be filed under. Returns whether any holds one."""
    catalog, found = reading.catalog, []
    for n, entry in enumerate(entries):
        if reading.pause and n % 200 == 0:
            reading.pause(n, len(entries))
        paid = [m for m in mentions_of(catalog, entry) if m.measure == MONEY and not m.left_out and not m.doubt]
        labels = [
            [
                *(("tag", tag.lower()) for tag in entry.tag_list),
                *(("field", name) for name in fields_in(each.item)),
                *(("word", word) for word in dict.fromkeys(item_words(each.item)) if len(word) > 3),
            ]
            for each in paid
        ]
        found += [(f"{NAME} {entry.path}", json.dumps([entry.row, labels]))] if paid else []
    with catalog.database.writing():
        catalog.database.sql.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?)", found)
        cursors.save(catalog, NAME, Cursor(cursors.newest_row(catalog), cursors.proof(catalog)))
    return bool(found)


def _gathered(reading: Reading) -> dict[tuple[str, str], list[str]]:
    """Each label, with the source of every payment that bears it."""
    found = defaultdict(list)
    for name, data in reading.catalog.database.sql.execute("SELECT * FROM marks WHERE name LIKE ?", (f"{NAME} %",)):
        entry, (row, labels) = reading.catalog.entries.get(name[len(NAME) + 1 :]), json.loads(data)
        if entry and entry.row == row and reading.is_source(entry) and reading.is_versioned(entry.path):
            for sort, label in (label for own in labels for label in own):
                found[sort, label].append(entry.path)
    return found


def noticed(reading: Reading, books: Sequence[Book]) -> Iterator[Finding]:
    """A revoked or rejected topic keeps its sources, so it does not come back under another name."""
    taken, offered = {path for book in books for path in book.listed}, 0
    subjects = [" ".join([book.topic.subject, *book.tags]) for book in books]
    fields = {name for book in books for name in fields_named(book.topic)}
    found = _gathered(reading)
    for (sort, label), paths in sorted(found.items(), key=lambda item: (_ENOUGH[item[0][0]], -len(item[1]), item[0])):
        new = [path for path in paths if path not in taken]
        is_known = label in fields or fields_in(label) & fields or any(holds(label, subject) for subject in subjects)
        if len(new) < _ENOUGH[sort] or 2 * len(new) <= len(paths) or len(set(new)) < 2 or is_known:
            continue
        taken.update(paths)
        subjects.append(label)
        finding = Finding(
            kind="ledger",
            refs=(f"{FOLDER}/{slug(label, 'ledger')}.md",),
            why=f'{count(len(paths), "payment")} have gathered around "{label}". A ledger would keep their total.',
            evidence=tuple(sorted(set(paths))[:5]),
            fingerprints=(fingerprint(label),),
            value=min(0.4 + 0.02 * len(paths), 0.6),
            date=reading.catalog.store.today(),
            details={"topic": label, "tags": [label] if sort == "tag" else []},
        )
        if finding not in reading.refusals and (offered := offered + 1) <= _MOST:
            yield finding
