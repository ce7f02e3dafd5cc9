"""Every mention in one source: a memory's header, tables and prose, or the person's own turns of a log."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import accumulate, takewhile

from memtool.ledgers import hearsay, statuses, tables, when, wholes
from memtool.ledgers.amounts import MONEY, decimal_mark_in, spelt_numbers
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import Setting, mentions_in
from memtool.ledgers.stance import INCOME, MAY_BE_UNDONE, topic_of_talk
from memtool.markdown.sentences import any_of, cue, sentences, without_code
from memtool.store import logs
from memtool.store.documents import KEYS, PERSON, Document
from memtool.text.encoding import readable
from memtool.text.locales import Locale
from memtool.text.names import id_from, original_of
from memtool.text.secrets import new_secret

_FAR = 1500
_LONGEST_SENTENCE = 4000


@cache
def _has_number() -> re.Pattern[str]:
    return re.compile(
        rf"(?i)\d|{any_of(spelt_numbers())}|{cue('sixty_minutes').pattern}|{cue('thirty_minutes').pattern}"
    )


def extract(document: Document, locale: Locale, counted: frozenset[str] = frozenset()) -> list[Mention]:
    # A conflict copy is another version of a note that is counted already.
    if document.source == "invented" or document.conflict_lines or original_of(document.path):
        return []
    if document.kind == "session":
        found = [
            each for turn in logs.turns(document) if turn.who == PERSON for each in _of_turn(turn, locale, counted)
        ]
    else:
        found = _of_memory(document, locale, counted)
    seen: Counter[str] = Counter()
    keyed = []
    for mention in found:
        said = f"{document.ref} {mention.measure} {' '.join(mention.quotation.split())}"
        seen[said] += 1
        key = id_from(hashlib.sha256(f"{said} {seen[said]}".encode()).digest())
        keyed.append(replace(mention, key=key, path=document.path))
    groups: dict[object, list[Mention]] = {}
    for mention in keyed:
        groups.setdefault((mention.place if document.kind == "session" else "", mention.unit, mention.flow), []).append(
            mention
        )
    settled = {each.key: each for group in groups.values() for each in wholes.settled(group)}
    # A ledger is committed, and a secret must not be.
    return [settled[each.key] for each in keyed if not new_secret(each.quotation)]


def _of_turn(turn: logs.Turn, locale: Locale, counted: frozenset[str]) -> Iterator[Mention]:
    setting = Setting(locale, decimal_mark_in(turn.text, locale), turn.time.date(), counted, when.on(turn.time.date()))
    for mention in hearsay.marked(turn.text, (each for _, each in _of_text(turn.text, setting, "")), is_prompt=True):
        yield replace(mention, place=f"#{turn.number}")


def _written(document: Document, locale: Locale) -> tuple[date | None, when.When]:
    """A header's 03/04/2026 is no date to the rest of memtool. Here the locale may settle it."""
    if document.date is None and (found := when.stated(document.header.text("date"), None, locale, is_cell=True)):
        return found.period.last if found.period else None, replace(found, is_stated=False)
    return document.date, when.on(document.date)


def _of_memory(document: Document, locale: Locale, counted: frozenset[str]) -> list[Mention]:
    header, body = document.header, document.body
    fields = [each for each in header.fields if each.key.lower() not in KEYS and isinstance(each.value, str)]
    if not fields and not _has_number().search(f"{header.text('title')}\n{body}"):
        return []
    written, default = _written(document, locale)
    setting = Setting(locale, decimal_mark_in(document.text, locale), written, counted, default)
    # A name that memtool made from the text says nothing more.
    name = (
        "" if header.text("id") else re.sub(r"[-_/]", " ", document.path.rpartition(".")[0].removeprefix("memories/"))
    )
    labels = " ".join(filter(None, [header.text("title"), name, *document.tags]))
    found = [replace(each, place=f":{header.body + line + 1}") for line, each in _of_text(body, setting, labels)]
    found = list(hearsay.marked(body, found, is_prompt=False)) if found else []
    title = header.find("title")
    on_top = [(fields[n].start, each) for n, each in tables.labelled([(f.key, str(f.value)) for f in fields], setting)]
    on_top += [(title.start, each) for each in mentions_in(header.text("title"), setting)] if title else []
    for line, each in on_top:
        # The text often repeats what the header says.
        if not any((other.value, other.unit) == (each.value, each.unit) for other in found):
            quotation, item = readable(document.lines[line]).strip(), f"{labels} {each.item} {body[:200].strip()}"
            found.append(
                _under(
                    replace(each, place=f":{line + 1}", quotation=quotation, item=item, is_total=bool(found)),
                    labels,
                    "",
                )
            )
    is_guess = document.source == "inferred" or document.kind == "reflection"
    doubt = "it was inferred, and may repeat other entries" if is_guess else "it is a promise" if document.due else ""
    return [replace(each, doubt=each.doubt or doubt, origin=document.from_) for each in found]


def _under(mention: Mention, labels: str, heading: str) -> Mention:
    """Where no verb says what happened, the heading does."""
    mention = replace(mention, labels=f"{labels} {heading}".strip())
    if not mention.is_row:
        return mention
    is_income = mention.measure == MONEY and mention.value > 0 and cue("income_labels").search(heading or labels)
    is_real = cue("actuals").search(mention.near) or cue("actuals").search(heading)
    talk = "" if is_real else topic_of_talk(heading) or topic_of_talk(labels)
    return replace(mention, left_out=mention.left_out or talk, flow=INCOME if is_income else mention.flow)


def _of_text(text: str, setting: Setting, labels: str) -> list[tuple[int, Mention]]:
    """Each with the index of its line."""
    lines = without_code(text, inline=False).split("\n")
    rows = dict(_table_rows(lines))
    prose = "\n".join(" " * len(line) if n in rows else line for n, line in enumerate(lines))
    events: list[tuple[int, int, str]] = [(n, 0, "") for n, (columns, _) in rows.items() if columns]
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    read: list[tuple[int, Mention]] = []
    line = done = 0
    for start, sentence in sentences(prose):
        line, done = line + prose.count("\n", done, start), start
        events.append((line, start, sentence))
    heading, under, previous, last_line = "", setting, "", -2
    for line, start, sentence in sorted(events):
        own = lines[line].lstrip()
        if not sentence:
            columns, is_statement = rows[line]
            pairs = list(zip(columns, tables.cells_of(own), strict=False))
            found = [
                replace(each, quotation=own.strip(), offset=starts[line])
                for _, each in tables.labelled(pairs, under, is_statement)
            ]
        else:
            is_item = bool(re.match(r"[-*+] |\d+[.)] ", own))
            previous = previous if line - last_line <= (not is_item) else ""
            has_number = len(sentence) <= _LONGEST_SENTENCE and _has_number().search(sentence)
            found = list(mentions_in(sentence, replace(under, previous=previous))) if has_number else []
            found = [replace(each, offset=start + each.offset) for each in found]
            if not found and read and read[-1][1].quotation == previous and cue("undoings").search(sentence):
                read[-1] = read[-1][0], _maybe_undone(read[-1][1])
            if re.match(r"[-*+] \[ \]", own):
                found = [replace(each, left_out="it is still to do") for each in found]
            if own.startswith("#") or (sentence.endswith(":") and not found):
                heading = sentence
                under = replace(
                    setting, default=when.stated(sentence, setting.written, setting.locale) or setting.default
                )
            previous, last_line = sentence, line + sentence.count("\n")
        far = text[max(start - _FAR, 0) : start + _FAR]
        is_listed = not sentence or bool(re.match(r"[-*+] |\d+[.)] ", own))
        read += [(line, replace(_under(each, labels, heading), far=far, is_row=is_listed)) for each in found]
    return read


def _maybe_undone(mention: Mention) -> Mention:
    return replace(mention, doubt=mention.doubt or MAY_BE_UNDONE * (mention.measure == MONEY and mention.value > 0))


def _table_rows(lines: list[str]) -> Iterator[tuple[int, tuple[list[str], bool]]]:
    """Each line of a table, with its columns' labels and whether it is a bank's. The first two have no labels."""
    for n in range(1, len(lines)):
        if "|" in lines[n - 1] and "-" in lines[n] and tables.RULE.fullmatch(lines[n]):
            yield from ((row, ([], False)) for row in (n - 1, n))
            own = list(takewhile(lambda row: "|" in lines[row], range(n + 1, len(lines))))
            columns = tables.cells_of(lines[n - 1])
            is_statement = statuses.is_statement(columns, [tables.cells_of(lines[row]) for row in own])
            yield from ((row, (columns, is_statement)) for row in own)
