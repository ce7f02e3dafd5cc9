"""A turn of a log that the person names, to make a rule of it."""

from dataclasses import replace

from memtool.charter.instructions import as_a_sentence
from memtool.charter.points import LONGEST_RULE
from memtool.errors import MemtoolError
from memtool.hosts.own_words import without_hosts_text
from memtool.inbox import decide
from memtool.inbox.findings import Finding, with_checks
from memtool.inbox.inbox import Inbox
from memtool.review import lesson
from memtool.search.index import Index
from memtool.search.refs import resolve_turn
from memtool.search.speakers import sound_turns
from memtool.store import guards
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line


def of_turn(index: Index, ref: str, rule: str | None, section: str | None) -> Finding:
    """The person's own wish, as a finding, so that it takes the same road as a card."""
    catalog = index.catalog()
    log, turn = resolve_turn(catalog, Reader(), ref)
    if turn.who != PERSON or turn not in sound_turns(catalog, log.path) or not without_hosts_text(turn.text).strip():
        hint = f'`memtool remember {ref}` keeps it as a memory, which you can then promote with --rule "...".'
        raise MemtoolError("refused", f"{ref} is not something that you said. Nothing was changed.", hint)
    if rule is None and (len(turn.text) > LONGEST_RULE or "\n" in turn.text):
        hint = 'Say which rule you mean: --rule "..."'
        raise MemtoolError("refused", f"{ref} holds more than one rule's worth of text. Nothing was changed.", hint)
    guards.require_text(turn.text if rule is None else rule, "rule")
    words = turn.text.strip().partition("\n")[0]
    if len(words) > LONGEST_RULE:
        words = words[:LONGEST_RULE].rpartition(" ")[0] or words
    why, wording = f"You said this on {turn.time.date()}.", one_line(rule or as_a_sentence(turn.text))
    finding = lesson.of_sayings([lesson.Saying(log, turn, words)], why, 1, index.store.today(), wording)
    return lesson.as_rule(replace(finding, by=PERSON), section=section)


def promote(inbox: Inbox, finding: Finding, check: bool, reason: str) -> decide.Decided:
    if check:
        finding = with_checks(finding, inbox.shown(inbox.as_pending(finding)).checks)
    return decide.accept_at_once(inbox, finding, reason)
