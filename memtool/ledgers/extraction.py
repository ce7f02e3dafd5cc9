"""Every mention in one source: a memory's header, tables and prose, or the person's own turns of a log."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cache

from memtool.ledgers import hearsay, statuses, tables, when, wholes
from memtool.ledgers.amounts import MONEY, currency_of, currency_pattern, decimal_mark_in, idioms, spelt_numbers
from memtool.ledgers.mentions import Mention
from memtool.ledgers.prose import Setting, mentions_in
from memtool.ledgers.reasons import Doubt
from memtool.ledgers.stance import INCOME, topic_of_talk
from memtool.markdown.header import Field, Header
from memtool.markdown.sentences import any_of, cue
from memtool.markdown.statements import Statement, cells_of, statements
from memtool.search.passages import title_of
from memtool.store import logs
from memtool.store.documents import KEYS, PERSON, Document
from memtool.text.encoding import readable
from memtool.text.locales import Locale
from memtool.text.names import id_from, original_of
from memtool.text.secrets import new_secret

_FAR = 1500
_LONGEST_SENTENCE = 4000
_LONGEST_LIST = 50


@cache
def _has_number() -> re.Pattern[str]:
    return re.compile(rf"(?i)\d|{any_of([*spelt_numbers(), *idioms()])}")


def extract(
    document: Document, locale: Locale, counted: frozenset[str] = frozenset(), changed: date | None = None
) -> list[Mention]:
    # A conflict copy is another version of a note that is counted already.
    if document.source == "invented" or document.conflict_lines or original_of(document.path):
        return []
    if document.kind == "session":
        prompts = (turn for turn in logs.turns(document) if turn.who == PERSON)
        found = [each for turn in prompts for each in _of_turn(turn, locale, counted)]
    else:
        found = _of_memory(document, locale, counted, changed)
    seen: Counter[str] = Counter()
    keyed = []
    for mention in found:
        series = f"{mention.measure}+" if mention.is_added else mention.measure
        said = f"{document.ref} {series} {' '.join(mention.quotation.split())}"
        seen[said] += 1
        key = id_from(hashlib.sha256(f"{said} {seen[said]}".encode()).digest())
        keyed.append(replace(mention, key=key, path=document.path))
    groups = defaultdict[object, list[Mention]](list)
    for mention in keyed:
        groups[mention.place if document.kind == "session" else "", mention.unit, mention.flow].append(mention)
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


def _of_memory(document: Document, locale: Locale, counted: frozenset[str], changed: date | None) -> list[Mention]:
    header, body = document.header, document.body
    fields = [each for each in header.fields if each.key.lower() not in KEYS and isinstance(each.value, str)]
    if not fields and not _has_number().search(f"{header.text('title')}\n{body}"):
        return []
    written, default = _written(document, locale)
    year = re.search(r"\b(?:19|20)\d\d\b", f"{document.name} {title_of(document)}")
    latest = date(int(year[0]), 12, 31) if year else changed
    setting = Setting(locale, decimal_mark_in(document.text, locale), written, counted, default, latest=latest)
    # A name that memtool made from the text says nothing more.
    stem = document.path.rpartition(".")[0].removeprefix("memories/")
    name = "" if header.text("id") else re.sub(r"[-_/]", " ", stem)
    labels = " ".join(filter(None, [header.text("title"), name, *document.tags]))
    found = [replace(each, place=f":{header.body + line + 1}") for line, each in _of_text(body, setting, labels)]
    found = list(hearsay.marked(body, found, is_prompt=False)) if found else []
    for line, each in _of_header(header, fields, setting):
        # The text often repeats what the header says.
        if not any((other.value, other.unit) == (each.value, each.unit) for other in found):
            quotation, item = readable(document.lines[line]).strip(), f"{labels} {each.item} {body[:200].strip()}"
            each = replace(each, place=f":{line + 1}", quotation=quotation, item=item, is_total=bool(found))
            found.append(_under(each, labels, ""))
    is_guess = document.source == "inferred" or document.kind == "reflection"
    doubt = "it was inferred, and may repeat other entries" if is_guess else "it is a promise" if document.due else ""
    return [replace(each, doubt=each.doubt or doubt, origin=document.from_) for each in found]


def _of_header(header: Header, fields: list[Field], setting: Setting) -> Iterator[tuple[int, Mention]]:
    """Each with the index of its line."""
    for n, each in tables.labelled([(field.key, str(field.value)) for field in fields], setting):
        yield fields[n].start, each
    if title := header.find("title"):
        yield from ((title.start, each) for each in mentions_in(header.text("title"), setting))


def _under(mention: Mention, labels: str, heading: str) -> Mention:
    """Where no verb says what happened, the heading does."""
    mention = replace(mention, labels=f"{labels} {heading}".strip())
    if not mention.is_row:
        return mention
    if mention.measure == MONEY and mention.value > 0:
        mention = _as_headed(mention, labels, heading)
    is_real = cue("actuals").search(mention.near) or cue("actuals").search(heading)
    talk = "" if is_real else topic_of_talk(heading) or topic_of_talk(labels)
    return replace(mention, left_out=mention.left_out or talk)


def _as_headed(money: Mention, labels: str, heading: str) -> Mention:
    """A heading may make it income, or put in doubt that it was spent."""
    if cue("income_labels").search(heading or labels) or cue("receiving").fullmatch(heading.strip("#: ")):
        return replace(money, flow=INCOME)
    if money.flow != INCOME and (cue("not_spending").search(heading) or cue("receiving").search(heading)):
        return replace(money, doubt=money.doubt or "by its heading it may be no payment")
    return money


def _of_text(text: str, setting: Setting, labels: str) -> list[tuple[int, Mention]]:
    """Each with the index of its line."""
    read: list[tuple[int, Mention]] = []
    used = {currency_of(each, setting.locale) for each in re.findall(currency_pattern(), text[:_LONGEST_SENTENCE])}
    setting = replace(setting, currency=used.pop() if len(used) == 1 else "")
    heading, under, previous, last_line = "", setting, "", -2
    lines, from_bank = text.split("\n"), dict[int, bool]()
    for statement in statements(text):
        if table := statement.table:
            if table.start not in from_bank:
                from_bank[table.start] = statuses.is_from_bank(table.columns, table.rows)
            found = _of_row(statement, table.columns, under, from_bank[table.start])
            far = ""
        else:
            # A list item borrows nothing from the line above it.
            if statement.line > last_line + (0 if statement.marker else 1):
                previous = ""
            found = _of_sentence(statement, replace(under, previous=previous))
            # A list item has only itself. Prose has the text around it.
            around = text[max(statement.start - _FAR, 0) : statement.start + _FAR]
            far = statement.block.text if statement.marker else around
            if not found and read and read[-1][1].quotation == previous and cue("undoings").search(statement.text):
                read[-1] = read[-1][0], _maybe_undone(read[-1][1])
            # A line that begins with a tag serves as a heading too.
            if lines[statement.line].lstrip().startswith("#") or (statement.text.endswith(":") and not found):
                heading = statement.text
                stated = when.stated(heading, setting.written, setting.locale)
                under = replace(setting, default=stated or setting.default)
            previous, last_line = statement.text, statement.line + statement.text.count("\n")
        if found and statement.block.lead_ins:
            found = _as_nested(found, statement, read)
        is_listed = bool(table or statement.marker)
        read += [(statement.line, replace(_under(each, labels, heading), far=far, is_row=is_listed)) for each in found]
    return read


def _as_nested(found: list[Mention], statement: Statement, read: list[tuple[int, Mention]]) -> list[Mention]:
    """Items under "Groceries $80" may break that down. Under a total or a colon, `wholes.py` adds them up."""
    above = (each for _, each in read[-_LONGEST_LIST:] if each.quotation in statement.block.lead_ins)
    units = {each.unit for each in above if not (each.left_out or each.is_total or each.quotation.endswith(":"))}
    why = "it may be part of the item above it"
    return [replace(each, doubt=each.doubt or why) if each.unit in units else each for each in found]


def _of_row(row: Statement, columns: list[str], setting: Setting, is_from_bank: bool) -> list[Mention]:
    pairs = list(zip(columns, cells_of(row.text), strict=False))
    found = tables.labelled(pairs, setting, is_from_bank)
    return [replace(each, quotation=row.text, offset=row.start) for _, each in found]


def _of_sentence(sentence: Statement, setting: Setting) -> list[Mention]:
    if len(sentence.text) > _LONGEST_SENTENCE or not _has_number().search(sentence.text):
        return []
    found = [replace(each, offset=sentence.start + each.offset) for each in mentions_in(sentence.text, setting)]
    if sentence.marker.endswith("[ ]"):
        return [replace(each, left_out="it is still to do") for each in found]
    return found


def _maybe_undone(mention: Mention) -> Mention:
    if mention.doubt or mention.measure != MONEY or mention.value <= 0:
        return mention
    return replace(mention, doubt=Doubt.UNDONE)
