"""Every mention in one source: a memory's header, tables and prose, or the person's own turns of a log."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache

from memtool.ledgers import tables, when
from memtool.ledgers.amounts import MONEY, decimal_mark_in, spelt_numbers
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import Setting, mentions_in
from memtool.ledgers.stance import INCOME, topic_of_talk
from memtool.store import logs
from memtool.store.documents import KEYS, PERSON, Document
from memtool.store.locales import Locale
from memtool.store.names import id_from
from memtool.store.prose import any_of, cue, sentences, without_code
from memtool.store.secrets import new_secret
from memtool.store.text import readable

_FAR = 1500
_LONGEST_SENTENCE = 4000
_LONGEST_INVOICE = 200


@cache
def _has_number() -> re.Pattern[str]:
    return re.compile(
        rf"(?i)\d|{any_of(spelt_numbers())}|{cue('sixty_minutes').pattern}|{cue('thirty_minutes').pattern}"
    )


def extract(document: Document, locale: Locale, counted: frozenset[str] = frozenset()) -> list[Mention]:
    if document.source == "invented" or document.conflict_lines:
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
    settled = {each.key: each for group in groups.values() for each in _with_totals(group)}
    # A ledger is committed, and a secret must not be.
    return [settled[each.key] for each in keyed if not new_secret(each.quotation)]


def _of_turn(turn: logs.Turn, locale: Locale, counted: frozenset[str]) -> Iterator[Mention]:
    setting = Setting(locale, decimal_mark_in(turn.text, locale), turn.time.date(), counted, when.on(turn.time.date()))
    for _, mention in _of_text(turn.text, setting, ""):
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


def _of_text(text: str, setting: Setting, labels: str) -> Iterator[tuple[int, Mention]]:
    """Each with the index of its line."""
    lines = without_code(text, inline=False).split("\n")
    rows = dict(_table_rows(lines))
    prose = "\n".join(" " * len(line) if n in rows else line for n, line in enumerate(lines))
    events: list[tuple[int, int, str]] = [(n, 0, "") for n, columns in rows.items() if columns]
    line = done = 0
    for start, sentence in sentences(prose):
        line, done = line + prose.count("\n", done, start), start
        events.append((line, start, sentence))
    heading, under, previous, last_line = "", setting, "", -2
    for line, start, sentence in sorted(events):
        own = lines[line].lstrip()
        if not sentence:
            cells = tables.cells_of(own)
            found = [
                replace(each, quotation=own.strip())
                for _, each in tables.labelled(list(zip(rows[line], cells, strict=False)), under)
            ]
        else:
            is_item = bool(re.match(r"[-*+] |\d+[.)] ", own))
            previous = previous if line - last_line <= (not is_item) else ""
            has_number = len(sentence) <= _LONGEST_SENTENCE and _has_number().search(sentence)
            found = list(mentions_in(sentence, replace(under, previous=previous))) if has_number else []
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
        yield from ((line, replace(_under(each, labels, heading), far=far, is_row=is_listed)) for each in found)


def _table_rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line of a table, with its columns' labels. The first two have none."""
    for n in range(1, len(lines)):
        if "|" in lines[n - 1] and "-" in lines[n] and tables.RULE.fullmatch(lines[n]):
            yield from ((n - 1, []), (n, []))
            for row in range(n + 1, len(lines)):
                if "|" not in lines[row]:
                    break
                yield row, tables.cells_of(lines[n - 1])


def _with_totals(group: list[Mention]) -> Iterator[Mention]:
    """An invoice counts by its lines. A total that they do not add up to is doubtful."""
    real = [each for each in group if not each.left_out]
    lines = [each for each in real if not each.is_total]
    for mention in group:
        if mention.left_out or not mention.is_total or not lines or len(lines) > _LONGEST_INVOICE:
            yield mention
            continue
        at = sum(not each.is_total for each in real[: real.index(mention)])
        runs = [
            *(lines[start:at] for start in range(at)),
            *(lines[at:end] for end in range(at + 1, len(lines) + 1)),
            lines,
        ]
        if own := next((run for run in runs if sum(each.value for each in run) == mention.value), None):
            yield replace(mention, left_out="it is the total of other lines", covers=tuple(each.key for each in own))
        elif (
            mention.is_row
            or cue("total_labels").match(mention.item.strip())
            or mention.item.startswith(mention.labels or "\0")
        ):
            yield replace(
                mention,
                doubt="it is a total that its lines do not add up to",
                covers=tuple(each.key for each in lines[:at] or lines),
            )
        else:
            yield mention
