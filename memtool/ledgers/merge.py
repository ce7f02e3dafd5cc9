"""Two machines' versions of one ledger. Decisions, verdicts and prose merge; the next pass derives the rest."""

from dataclasses import replace

from memtool.ledgers.book import SOURCES, TOTALS, VERDICTS, Book, Verdict, decision_lines, verdict_lines
from memtool.ledgers.rows import DECISIONS, LEFT_OUT, PLACES
from memtool.markdown.merge import Overlap, merge
from memtool.markdown.splice import set_key
from memtool.store.documents import PERSON, Document
from memtool.text.locales import Locale

_TABLES = (TOTALS, *PLACES, DECISIONS, VERDICTS, SOURCES)


def _lines(book: Book, section: str) -> list[str]:
    return [book.document.lines[n].rstrip("\r\n") for n, _ in book.cells(section)]


def _decisions(book: Book | None, base: Book | None) -> dict[str, str]:
    """A ledger's rows of decisions by key, with the hand edits that no pass has written down yet."""
    if book is None:
        return {}
    decisions = book.decisions
    if base:
        decisions |= {row.key: replace(row, section=LEFT_OUT) for row in base.rows if row.key in book.deleted}
    return {key: "\n".join(decision_lines(book, [row])) for key, row in decisions.items()}


def _verdicts(base: Book | None, ours: Book, theirs: Book) -> dict[str, Verdict]:
    """The merged verdicts. The person's beats a model's; where two of theirs differ, the row is open again."""
    before, verdicts = base.verdicts if base else {}, dict(theirs.verdicts)
    for key in {**before, **ours.verdicts}:
        old, here, there = before.get(key), ours.verdicts.get(key), theirs.verdicts.get(key)
        if here == old:
            continue
        if here and there and there != old and here.by == there.by == PERSON and here.says != there.says:
            del verdicts[key]
        elif here and (there in (None, old) or here.by == PERSON):
            verdicts[key] = here
        elif there == old:
            verdicts.pop(key, None)
    return verdicts


def merged(base: Document | None, ours: Document, theirs: Document) -> bytes:
    """The merged file. Raises Overlap where the headers or the prose clash."""
    old, mine, other = Book(base, Locale()) if base else None, Book(ours, Locale()), Book(theirs, Locale())
    if mine.faults or other.faults:
        raise Overlap
    before, here, there = (_decisions(book, old) for book in (old, mine, other))
    decided = dict(there)
    for key in {**before, **here}:
        if here.get(key) == before.get(key):
            continue
        if there.get(key) in (None, before.get(key), here.get(key)):
            decided[key] = here.get(key, "")
        elif key in here:
            # Both stay, and their row is unchecked until the person has chosen.
            decided[key] = f"{there[key]}\n{here[key]}"
    bare = [book.with_tables({section: [] for section in _TABLES}).encode() for book in (old or mine, other, mine)]
    if old is None:
        # Both declared the topic. Of our header, only a revocation must not be lost.
        bare[0] = set_key(bare[2].decode(), "revoked", None, ours.path).encode()
    overlaps: list[str] = []
    frame = Book(Document.parse(ours.path, merge(bare[0], bare[1], bare[2], overlaps) or b""), Locale())
    if overlaps:
        raise Overlap
    tables = {section: _lines(other, section) for section in _TABLES}
    tables[DECISIONS] = [line for lines in decided.values() for line in lines.splitlines()]
    tables[VERDICTS] = verdict_lines(_verdicts(old, mine, other))
    return theirs.encoding.encode(frame.with_tables(tables), ours.path)
