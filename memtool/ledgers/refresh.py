"""Bringing one ledger level with its sources, in memory. A pass writes the result; an answer only uses it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from difflib import SequenceMatcher
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

from memtool.errors import MemtoolError
from memtool.inbox.findings import fingerprint
from memtool.inbox.inbox import Refusals
from memtool.ledgers import check, rows
from memtool.ledgers.amounts import MONEY, NO_CURRENCY, in_totals, written
from memtool.ledgers.book import ANSWERED_NO, ANSWERED_YES, REMARKS, Book, Listed, digest
from memtool.ledgers.extraction import extract
from memtool.ledgers.membership import Judge
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import item_words
from memtool.ledgers.reasons import Doubt
from memtool.ledgers.rows import COUNTED, DOUBTFUL, INCOME_ROWS, LEFT_OUT, Row
from memtool.ledgers.stance import INCOME, SPENDING
from memtool.ledgers.topics import terms_of
from memtool.ledgers.totals import Reckoning, reckon
from memtool.ledgers.when import When
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.store.settings import is_below

if TYPE_CHECKING:
    from memtool.search.vectors import Vectors

SOURCE_KINDS = (*MEMORY_KINDS, "session")

_AT_ONCE = 200
_JUDGE = 3
"""Raise it when membership is decided otherwise."""


def books(catalog: Catalog) -> list[Book]:
    paths = sorted(entry.path for entry in catalog.entries.values() if entry.kind == "ledger")
    return [book_at(catalog, path) for path in paths if not catalog.settings.ignores(path)]


def book_at(catalog: Catalog, path: str) -> Book:
    locale = catalog.settings.locale
    return catalog.derived("book", path, locale, lambda: Book(catalog.store.read(path), locale))


def mentions_of(catalog: Catalog, entry: Entry, counted: frozenset[str] = frozenset()) -> list[Mention]:
    def read() -> list[Mention]:
        try:
            changed = date.fromordinal(entry.changed) if entry.changed else None
            return extract(catalog.store.read(entry.path), catalog.settings.locale, counted, changed)
        except MemtoolError:
            return []

    return catalog.derived(("mentions", counted), entry.path, catalog.settings.locale, read)


def entry_fingerprint(book: Book, key: str) -> str:
    return fingerprint(book.id, key)


class Reading:
    """What all ledgers of one pass, or of one answer, share."""

    def __init__(self, index: Index, *, download: bool, pause: Callable[[int, int], None] | None = None) -> None:
        self.index, self.catalog, self.download, self.pause = index, index.catalog(), download, pause
        self.missing: list[str] = []
        self.lacked_model = False

    @cached_property
    def _vectors(self) -> "Vectors | None":
        with self.index.held():
            return self.index.search().meanings(self.missing, download=self.download)

    def vectors(self) -> "Vectors | None":
        self.lacked_model = self._vectors is None
        return self._vectors

    @cached_property
    def refusals(self) -> Refusals:
        return Refusals(self.catalog)

    @cached_property
    def _unversioned(self) -> tuple[str, ...]:
        return (*(f"@{name}/" for name in self.catalog.store.sources()), *self.catalog.store.git.all_ignored())

    def is_source(self, entry: Entry) -> bool:
        return entry.kind in SOURCE_KINDS and self.catalog.sees(Reader(), entry)

    def is_versioned(self, path: str) -> bool:
        """A ledger is committed and synced, so it quotes only what is too."""
        return not path.startswith(self._unversioned)


@dataclass(frozen=True)
class Gathered:
    book: Book
    mentions: list[Mention]
    """Those that belong, with the person's decisions applied."""
    decided: set[str]
    lifted: list[Row]
    """Hand edits that are not yet written down as decisions."""
    listed: dict[str, Listed]
    unversioned: int
    remarks: tuple[str, ...] = ()
    """What the person typed into quotations, which must stay verbatim."""

    def reckoned(self, catalog: Catalog, reader: Reader) -> Reckoning:
        """Per reader, and before repeats are struck: the first mention may be one that they cannot see."""
        superseded = catalog.successors()
        seen = [
            replace(each, left_out="its memory is superseded") if each.path in superseded else each
            for each in self.mentions
            if (catalog.sees(reader, catalog.entries[each.path]) if each.path else reader.share == "all")
        ]
        return reckon(seen, self.decided, self.book.topic)


def gather(reading: Reading, book: Book, unread: Iterable[Entry]) -> Gathered:
    catalog = reading.catalog
    known = (catalog.entries.get(path) for path in [*book.listed, *(row.path for row in book.decisions.values())])
    entries = list({e.path: e for e in [*filter(None, known), *unread] if reading.is_source(e)}.values())
    judge, everything, listed = Judge(book, catalog, reading.vectors), list[Mention](), dict[str, Listed]()
    for start in range(0, len(entries), _AT_ONCE):
        if reading.pause:
            reading.pause(start, len(entries))
        batch = {entry: candidates(catalog, book, entry) for entry in entries[start : start + _AT_ONCE]}
        everything += [each for own in batch.values() for each in own]
        listed |= _listed(book, judge, {entry: own for entry, own in batch.items() if own})
    unversioned = [path for path, each in listed.items() if each.seals and not reading.is_versioned(path)]
    listed = {path: each for path, each in listed.items() if path not in unversioned}
    members = list(_members(book, everything, listed))
    if remarks := tuple(_remarks(book, everything)):
        reading.missing.append(
            f"{book.path}: a quotation stays verbatim, so what you typed there goes under {REMARKS}."
        )
    return _with_decisions(reading, Gathered(book, members, set(), [], listed, len(unversioned), remarks), everything)


def _remarks(book: Book, everything: Sequence[Mention]) -> Iterator[str]:
    """Only the added words, so that erasing the source leaves nothing of it behind."""
    quoted = {each.key: each.quotation for each in everything}
    for row in book.rows:
        if quoted.get(row.key, row.quotation) != row.quotation:
            old, new = (re.findall(r"\s*(?:\w+|\S)", text) for text in (quoted[row.key], row.quotation))
            changes = SequenceMatcher(None, [w.strip() for w in old], [w.strip() for w in new], False).get_opcodes()
            added = ["".join(new[start:end]).strip() for tag, _, _, start, end in changes if tag != "equal"]
            if any(added):
                yield f"- Row {row.key}: {rows.escaped(' … '.join(filter(None, added)))}"


def candidates(catalog: Catalog, book: Book, entry: Entry) -> list[Mention]:
    return [each for each in mentions_of(catalog, entry, book.topic.counted) if each.measure == book.topic.measure]


def _listed(book: Book, judge: Judge, batch: dict[Entry, list[Mention]]) -> dict[str, Listed]:
    """Which of each source's mentions belong."""
    found, open_ = {}, list[Mention]()
    for entry, own in batch.items():
        read_as = digest(book.definition, [(each.key, each.labels, each.item) for each in own], _JUDGE)
        if (before := book.listed.get(entry.path)) and before.read_as == read_as:
            found[entry.path] = before
        else:
            found[entry.path] = Listed(read_as, dict.fromkeys((each.key for each in own), ""))
            open_ += [] if any(is_below(have, tag) for have in entry.tag_list for tag in book.tags) else own
    for each, verdict in zip(open_, judge.verdicts(open_), strict=True):
        listed = found[each.path]
        if verdict == "no":
            del listed.seals[each.key]
        elif verdict == "perhaps":
            found[each.path] = replace(listed, unsure=listed.unsure | {each.key})
    # A source that an earlier release judged alike keeps its line, so that an upgrade alone changes no file.
    for entry, own in batch.items():
        before, new = book.listed.get(entry.path), found[entry.path]
        is_alike = before and (before.seals.keys(), before.unsure) == (new.seals.keys(), new.unsure)
        if before and is_alike and before.read_as == digest(book.definition, [(m.key, m.labels, m.item) for m in own]):
            found[entry.path] = before
    return found


def _meant(row: Row, everything: Sequence[Mention], catalog: Catalog) -> Mention | None:
    """By its key; else by its words, for a row typed by hand or a source that was renamed."""
    words = " ".join(row.quotation.split())
    alike = (
        each
        for each in (everything if words and row.path else ())
        if (each.path == row.path and each.value == row.value and words in " ".join(each.quotation.split()))
        or (row.path not in catalog.entries and each.quotation == row.quotation and each.when.period == row.period)
    )
    return next((each for each in everything if each.key == row.key), None) or next(alike, None)


def kind_of(mention: Mention) -> str:
    """What it was for, such as "lunch". An answer about one row holds for all of its kind."""
    return " ".join(item_words(mention.item)).lower()


def _members(book: Book, everything: list[Mention], listed: dict[str, Listed]) -> Iterator[Mention]:
    yes, no = ({frozenset(terms_of(kind)) for kind in book.document.listed(key)} for key in (ANSWERED_YES, ANSWERED_NO))
    for each in everything:
        if (source := listed.get(each.path)) and each.key in source.seals:
            if each.key not in source.unsure or (kind := frozenset(terms_of(kind_of(each)))) in yes:
                yield each
            elif kind in no:
                yield replace(each, left_out=each.left_out or f'you said that "{kind_of(each)}" does not count')
            else:
                yield replace(each, doubt=each.doubt or Doubt.OFF_TOPIC)


def _unless_rejected(reading: Reading, book: Book, mention: Mention, is_decided: bool) -> Mention:
    is_open = not mention.left_out and (mention.doubt or not is_decided)
    if is_open and reading.refusals.rejected("entry", (entry_fingerprint(book, mention.key),)):
        return replace(mention, left_out="you rejected it")
    return mention


def _with_decisions(reading: Reading, found: Gathered, everything: list[Mention]) -> Gathered:
    book, decided, lifted = found.book, set(), []
    mentions = {each.key: each for each in found.mentions}
    decisions, edited = book.decisions, {row.key for row in book.edits}
    for key in sorted(book.deleted):
        if known := decisions.get(key) or (key in mentions and rows.row_of(mentions[key], LEFT_OUT, "")):
            decisions[key] = replace(known, section=LEFT_OUT)
    for key, row in decisions.items():
        meant = _meant(row, everything, reading.catalog)
        row = replace(row, unit=row.unit or (meant.unit if meant else _only_unit(book)))
        if mention := (_as_decided(meant, row) if meant else _unextracted(reading, book, row)):
            mentions[mention.key] = mention
            decided.add(mention.key)
        if key in edited or key in book.deleted:
            lifted.append(replace(row, key=meant.key if meant else key))
    judged = [_unless_rejected(reading, book, each, each.key in decided) for each in mentions.values()]
    return replace(found, mentions=judged, decided=decided, lifted=lifted)


def _only_unit(book: Book) -> str:
    units = {row.unit for row in book.rows if row.unit}
    return units.pop() if len(units) == 1 else NO_CURRENCY


def _unextracted(reading: Reading, book: Book, row: Row) -> Mention | None:
    """With a source it must pass the check. Without one it is the person's own word."""
    entry = reading.catalog.entries.get(row.path)
    if row.path and not (entry and reading.is_source(entry)):
        return None
    bare = rows.mention_of(row, book.topic)
    fault = check.fault_of(row, reading.catalog.store.read(row.path), book.locale) if entry else ""
    return replace(bare, left_out=fault) if fault else _as_decided(bare, row)


def _as_decided(mention: Mention, row: Row) -> Mention:
    flow = INCOME if row.section == INCOME_ROWS else SPENDING
    return replace(
        mention,
        value=row.value,
        unit=row.unit,
        when=When(row.period, mention.when.is_stated or row.period != mention.when.period),
        flow=flow if row.section in COUNTED and mention.measure == MONEY else mention.flow,
        doubt="you marked it as doubtful" if row.section == DOUBTFUL else "",
        left_out="you left it out" if row.section == LEFT_OUT else "",
    )


def rows_of(reckoning: Reckoning) -> list[Row]:
    found, running = [], defaultdict[tuple[str, str], Fraction](Fraction)
    for each in reckoning.entries:
        (value, unit), section = in_totals(each.value, each.unit), rows.counted_in(each)
        running[section, unit] += value
        found.append(rows.row_of(each, section, f"{written(running[section, unit], unit):f} {unit}"))
    found += [rows.row_of(each, DOUBTFUL, each.doubt) for each in reckoning.doubtful]
    return found + [rows.row_of(each, LEFT_OUT, each.left_out) for each in reckoning.left_out]
