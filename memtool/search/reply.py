"""The text in which an agent gets an answer, and how many tokens each part of it takes."""

import json
from datetime import date

from memtool.errors import count, some
from memtool.search.results import Excerpt, Hit, Recalled
from memtool.search.served_ledgers import Ledger, LedgerEntry
from memtool.text import quote
from memtool.text.encoding import tokens_in

NOTHING_FITS = "I don't have that. Say so rather than guess."
_LATE_NOTES = 60
"""Tokens kept free for what is known only once the passages are chosen, such as what was left out."""
_PLACE_NAMED = 80
"""Characters of a path that such a note has room for."""


def size_of(*lines: str) -> int:
    return sum(tokens_in(f"{line}\n") for line in lines)


def size_of_hit(hit: Hit) -> int:
    """With the label that its text needs once other passages stand beside it."""
    return size_of(hit.quoted, f"{hit.passages[0].label}:", *_notes(hit.doubts))


def size_of_excerpt(excerpt: Excerpt) -> int:
    return size_of(f"{excerpt.label}:\n{quote.quoted(excerpt.text)}")


def room_for_hits(budget: int, answer: Recalled) -> int:
    facts = (fact.quoted for fact in answer.facts)
    return budget - size_of(quote.NOTICE, *facts, *_notes(answer.missing)) - _LATE_NOTES


def left_out(paths: list[str]) -> list[str]:
    """The note on passages that did not fit, given the file of each, the best first."""
    if not paths:
        return []
    where = f", the best in {paths[0]}" if len(paths[0]) <= _PLACE_NAMED else ""
    return [f"Left out: {count(len(paths), 'passage')}{where}. Raise the budget, or read the file."]


def text_of(answer: Recalled, budget: int) -> str:
    """Ledgers, facts, the served hits with the oldest first, then what is missing."""
    hits = sorted((hit for hit in answer.hits if hit.served and not answer.only_repeats(hit)), key=_order_of_time)
    opening = NOTHING_FITS if answer.weak else quote.NOTICE
    quoted, notes = [fact.quoted for fact in answer.facts] + [hit.quoted for hit in hits], _notes(answer.missing)
    room = budget - size_of(opening, *quoted, *notes)
    ledgers = [line for ledger in answer.ledgers for line in ledger_lines(ledger, room // len(answer.ledgers))]
    room -= size_of(*ledgers)
    near = [hit.path for hit in answer.near if not hit.served]
    unquoted = [hit.path for hit in answer.told if not hit.served]
    guides = [f"Oldest first. The best match is {answer.hits[0].path}."] if len(hits) > 1 else []
    guides += [f"Also on this, but not quoted: {some(unquoted, 5)}"] if unquoted else []
    guides += [f"Near, but not a fit: {some(near, 5)}"] if near else []
    guides = [quote.defused(line) for line in guides if (room := room - size_of(line)) >= 0]
    return "\n".join([opening, *ledgers, *quoted, *guides, *notes])


def _order_of_time(hit: Hit) -> tuple[date, str]:
    """Logs of one day are named by their time."""
    return hit.date or hit.written or date.min, hit.path


def _notes(missing: list[str]) -> list[str]:
    return [quote.defused(f"Note: {line}") for line in missing]


def ledger_lines(ledger: Ledger, room: int) -> list[str]:
    """Its total and its notes, with as many of its rows as fit into `room` tokens."""
    total = quote.label(f"Ledger {ledger.topic}: {ledger.headline}", "already added up; the rows follow")
    rows, notes = [*ledger.group_lines, *map(_row, ledger.entries), *_doubtful_lines(ledger)], _notes(ledger.missing)
    if size_of(total, *rows, *notes) <= room:
        return [total, *rows, *notes]
    notes.append(f"Note: Not all of its {len(ledger.entries) + len(ledger.doubtful)} rows fit. Raise the budget.")
    room -= size_of(total, *notes)
    return [total, *(row for row in rows if (room := room - size_of(row)) >= 0), *notes]


def _row(entry: LedgerEntry) -> str:
    facts = [entry.source, entry.why, entry.why and f"key {entry.key}"]
    return quote.item(f"{entry.value:f} {entry.unit}, {entry.when}", "; ".join(filter(None, facts)), entry.quotation)


def _doubtful_lines(ledger: Ledger) -> list[str]:
    if not ledger.doubtful:
        return []
    asked = {"kind": "verdicts", "refs": [ledger.topic], "text": "KEY count\nKEY leave\nKEY refund", "why": "..."}
    return [
        "Doubtful, and outside that total; mention them:",
        *map(_row, ledger.doubtful),
        quote.defused(f"To put your verdicts on them to the person: propose({json.dumps(asked, ensure_ascii=False)})"),
    ]
