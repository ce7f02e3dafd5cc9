"""Doubtful rows as questions: those that are alike on one card, and each answer kept in the ledger's file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date

from memtool.errors import count
from memtool.inbox.findings import Finding, fingerprint
from memtool.ledgers.book import ANSWERED_NO, ANSWERED_YES, Book
from memtool.ledgers.mentions import Mention
from memtool.ledgers.reasons import Doubt
from memtool.ledgers.refresh import entry_fingerprint, kind_of
from memtool.ledgers.rows import DECISIONS, LEFT_OUT, counted_in, row_of, value_text
from memtool.markdown.sentences import cue
from memtool.markdown.splice import set_key
from memtool.search.periods import period_text
from memtool.text.excerpts import one_line

COUNT, LEAVE, REFUND = "count", "leave", "refund"
VERDICTS = (COUNT, LEAVE, REFUND)


def about(book: Book, rows: Sequence[Mention], why: str, today: date, **details: object) -> Finding:
    def line(each: Mention) -> str:
        facts = f"{period_text(each.when.period)}, {value_text(each.value, each.unit)}"
        return f"{facts}, {each.source}: {one_line(each.quotation, 400)}"

    return Finding(
        kind="entry",
        refs=(*dict.fromkeys(each.path for each in rows), book.path),
        why=why,
        evidence=tuple(map(line, rows)),
        fingerprints=tuple(entry_fingerprint(book, each.key) for each in rows) or (fingerprint(book.id, details),),
        value=min(0.49 + 0.01 * len(rows), 0.7),
        date=today,
        details=details,
    )


def questions(book: Book, doubtful: Sequence[Mention], today: date) -> Iterator[Finding]:
    """The card that settles most comes first."""
    alike = defaultdict[object, list[Mention]](list)
    for each in doubtful:
        kind = kind_of(each) if each.path else ""
        alike[kind or each.key, each.doubt, each.unit].append(each)
    for rows in sorted(alike.values(), key=lambda rows: (-len(rows), -sum(abs(each.value) for each in rows))):
        first, value = rows[0], value_text(sum((each.value for each in rows[1:]), rows[0].value), rows[0].unit)
        what = f"Does {value}" if len(rows) == 1 else f'Do {len(rows)} rows on "{kind_of(first)}", {value} in all,'
        why = f'{what} count toward "{book.name}"? {"It is" if len(rows) == 1 else "Each is"} doubtful: {first.doubt}.'
        kind = kind_of(first) if first.doubt is Doubt.OFF_TOPIC else ""
        verdicts = dict.fromkeys((each.key for each in rows), COUNT)
        if first.path:
            yield about(book, rows, why, today, verdicts=verdicts, kind=kind, quotation=first.quotation, value=value)


def effect(details: Mapping[str, object]) -> str:
    given = details.get("verdicts")
    verdicts = list(given.values()) if isinstance(given, dict) else []
    if "value" in details:
        later = f' Either answer also settles later rows on "{details["kind"]}".' if details.get("kind") else ""
        return f"Counts {details['value']}. Otherwise it stays out.{later}"
    said = [f"{verdict} {count(verdicts.count(verdict), 'row')}" for verdict in VERDICTS if verdict in verdicts]
    said += [f"let the topic cover: {details['covers']}"] if details.get("covers") else []
    return f"Would {'; '.join(said)}."


def with_verdicts(book: Book, rows: Sequence[Mention], verdicts: Mapping[str, str], kind: str) -> str:
    """The ledger's text with a decision for each row, and with the answer for their kind."""
    decided = []
    for each in rows:
        row = book.decisions.get(each.key) or row_of(each, "", "")
        row = replace(row, value=-abs(row.value)) if verdicts[each.key] == REFUND else row
        decided.append(replace(row, section=LEFT_OUT if verdicts[each.key] == LEAVE else counted_in(each)))
    text = book.with_tables({DECISIONS: book.decision_lines(decided)})
    key = ANSWERED_NO if LEAVE in verdicts.values() else ANSWERED_YES
    return set_key(text, key, [*book.document.listed(key), kind], book.path) if kind else text


def with_covers(book: Book, text: str, words: str) -> str:
    """From "lunch, coffee and snacks; not groceries". They add to what was said before, and the later word holds."""
    covers, excludes = dict.fromkeys(book.covers), dict.fromkeys(book.excludes)
    for sentence in re.split(r"[;.]\s|\n", words.strip(" .")):
        wanted, *unwanted = cue("excluding").split(sentence)
        for part, own, other in [(wanted, covers, excludes), *((each, excludes, covers) for each in unwanted)]:
            for typed in re.split(rf"(?i),|{cue('and').pattern}|{cue('contrasts').pattern}", part):
                if phrase := one_line(cue("articles").sub("", typed)).lower():
                    own[phrase] = None
                    other.pop(phrase, None)
    return set_key(
        set_key(text, "covers", list(covers) or None, book.path), "excludes", list(excludes) or None, book.path
    )
