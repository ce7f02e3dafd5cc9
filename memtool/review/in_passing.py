"""A rule that the connected agent takes down while the person says it. It is checked, and holds at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtool import capture
from memtool.charter.points import LONGEST_RULE
from memtool.errors import MemtoolError
from memtool.inbox.inbox import Proposed
from memtool.readings import batches
from memtool.readings.check import LONGEST_MATTER, Rejected, checked
from memtool.readings.conclusions import Conclusions
from memtool.readings.file import CONCLUSIONS, RULE, Fact, Reading
from memtool.readings.known import KnownMatters
from memtool.readings.placing import placed
from memtool.readings.recording import changes_for, recorded
from memtool.readings.shelf import Shelf, shelf_of
from memtool.readings.statements import SourceStatement
from memtool.review import lesson
from memtool.review.finders import decided, open_logs
from memtool.search.entry import Entry, plain
from memtool.search.index import Index
from memtool.search.refs import resolve
from memtool.search.verbatim import find_quotation
from memtool.sessions.listing import time_of
from memtool.sessions.spooled import key_in
from memtool.store import guards
from memtool.store.documents import PERSON
from memtool.store.operations import READ, Operation
from memtool.store.reader import Reader
from memtool.store.transaction import transaction
from memtool.text.excerpts import one_line

_RECENT_LOGS = 20
_LEAST_WORDS = 3
_LONGEST_QUOTE = 1000


@dataclass(frozen=True, kw_only=True)
class TakenDown(Proposed):
    """Nothing waits in the inbox. `id` is that of its card in `prune`, and `path` its turn."""

    near: list[str]
    """Known matters that it may be meant to replace, each with its present answer."""


def _where_said(shelf: Shelf, reader: Reader, refs: Sequence[str], quote: str) -> tuple[Entry, SourceStatement, str]:
    """The latest statement of the person's in which a quotation begins, and its words there."""
    catalog = shelf.catalog
    allowed = sorted(open_logs(catalog, reader), key=time_of, reverse=True)
    named = [(resolve(catalog, reader, ref.partition("#")[0]), ref.partition("#")[2]) for ref in refs]
    why = "no logged turn holds these as the person's own words, outside what they pasted"
    for log, number in named or [(log, "") for log in allowed[:_RECENT_LOGS]]:
        spoken = [statement for statement in shelf.statements(log) if log in allowed and not statement.agent]
        for turn in dict.fromkeys(statement.turn for statement in reversed(spoken) if statement.turn):
            parts = [statement for statement in spoken if statement.turn is turn]
            text = " ".join(statement.standing for statement in parts)
            match = find_quotation(quote, text) if number in ("", str(turn.number)) else None
            if not match:
                continue
            wholes = map(plain, [text, *(part.standing for part in parts)])
            if len(match[0].split()) < _LEAST_WORDS and plain(match[0]) not in wholes:
                why = f"under {_LEAST_WORDS} words must be a whole sentence"
                continue
            # Of several sentences, the one that holds most of the quotation stands for all.
            pieces, start = [], 0
            for part in parts:
                pieces.append((part, part.standing[max(match.start() - start, 0) : max(match.end() - start, 0)]))
                start += len(part.standing) + 1
            return log, *max(pieces, key=lambda piece: len(piece[1]))
    raise MemtoolError("refused", f"This is no lesson: {why}.", "Quote one stretch of their words exactly, as `text`.")


def _with_rule(shelf: Shelf, log: Entry, statement: SourceStatement, fact: Fact) -> Reading:
    """The log's reading with one more fact, in the place of a model's earlier one on the same words."""
    reading = recorded(shelf, log, {})
    is_vetoed = any(mark.statement == statement.digest for mark in reading.vetoes)
    if is_vetoed or (statement.turn and lesson.mark_of(statement.turn) in decided(shelf.catalog, lesson.KIND)):
        raise MemtoolError("refused", "The person has decided on these words already.", "Do not propose them again.")
    on_statement = (other for other, place in placed(reading, shelf.statements(log)) if place is statement)
    earlier = [other for other in on_statement if other.kind in CONCLUSIONS and find_quotation(other.quote, fact.quote)]
    if any(reading.reader_of(other) == PERSON for other in earlier):
        raise MemtoolError("refused", "The person has kept this already.", "Nothing is needed.")
    left = reading.without(earlier)
    facts = tuple(sorted((*left.facts, fact), key=lambda other: other.line))
    return replace(reading, facts=facts, found=left.found | {fact.mark_in(statement.digest)})


def propose(
    index: Index, reader: Reader, refs: Sequence[str], quote: str | None, wording: str | None, matter: str | None
) -> TakenDown:
    """Take down a rule in the person's words. Without refs, those are looked for in the latest sessions."""
    quote, wording, matter = (quote or "").strip().strip('"“”'), one_line(wording or ""), one_line(matter or "")
    if not quote:
        hint = "Give their exact words as `text`, and a wording that stands alone as `value`."
        raise MemtoolError("usage", "A lesson needs the person's words.", hint)
    if len(quote) > _LONGEST_QUOTE or len(wording) > LONGEST_RULE or len(matter) > LONGEST_MATTER:
        raise MemtoolError("refused", "That is too long for a lesson.", "Give a sentence or two.")
    guards.require_no_secret(None, f"{matter}\n{wording}")
    # A reading is committed, so its log must be.
    capture.flush(index, key=key_in(_where_said(shelf_of(index), reader, refs, quote)[0].path))
    with transaction(index.store) as current:
        shelf = shelf_of(index)
        log, statement, words = _where_said(shelf, reader, refs, quote)
        matters = KnownMatters(index, shelf, reader, with_model=False)
        text = " ".join(other.standing for other in shelf.statements(log))
        name = matter or one_line(wording or quote, LONGEST_MATTER)
        claim = Fact(words, 0, name, wording or one_line(quote), RULE, by=reader.actor)
        try:
            if not batches.committed(shelf, [log]):
                raise Rejected("its log is not committed")
            fact = checked(claim, statement, text, matters.answers)
        except Rejected as rejection:
            raise MemtoolError("refused", f"This is no lesson: {rejection}.", "Tell the person.") from None
        near = matters.lines(key for key in matters.near(f"{name} {fact.says} {words}") if key != fact.matter_key)
        has_replaced = bool(matter and matters.answers(fact.matter_key))
        changes = changes_for(shelf, _with_rule(shelf, log, statement, fact))
        receipt = current.apply(Operation(READ, reader.actor, f"Take down a rule from {log.path}"), changes)
    conclusions = Conclusions(shelf_of(index), reader)
    cards = [lesson.of_conclusion(rule, "", 0, index.store.today()).id for rule in conclusions.on([fact.matter_key])]
    ref = f"{log.path}#{statement.turn.number}" if statement.turn else log.path
    others = [line for key, line in near.items() if key in conclusions.keys and not has_replaced]
    return TakenDown(**vars(receipt), id="".join(cards[:1]), path=ref, near=others)
