"""The check that every lesson passes, whoever brings it: the person said these very words."""

from collections.abc import Sequence
from dataclasses import replace

from memtool.charter.points import LONGEST_RULE
from memtool.errors import MemtoolError
from memtool.hosts.own_words import own_words, without_hosts_text
from memtool.inbox import decide
from memtool.inbox.diffs import diff_of
from memtool.inbox.findings import MEMTOOL, Finding, with_checks
from memtool.inbox.inbox import ASKED_FOR, Inbox, Pending, Proposed, submit
from memtool.lessons import card
from memtool.lessons.nominations import KIND, Nomination, Saying, Settled, nominations, open_logs
from memtool.lessons.remarks import ANSWERING, Remark, occasion_of, remarks_in
from memtool.markdown.sentences import sentences
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, plain
from memtool.search.index import Index
from memtool.search.refs import resolve, resolve_turn
from memtool.search.speakers import sound_turns
from memtool.search.verbatim import find_quotation
from memtool.sessions.known import time_of
from memtool.store import guards
from memtool.store.documents import PERSON
from memtool.store.logs import Turn
from memtool.store.reader import Reader
from memtool.store.transaction import transaction
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact_part

_RECENT_LOGS = 20
_LEAST_WORDS = 3
_LONGEST_QUOTE = 1000


def _saying(log: Entry, turns: list[Turn], at: int, quote: str) -> Saying:
    turn = turns[at]
    return Saying(log, Remark(turn.number, turn.event, turn.time.isoformat(), quote, 0, *occasion_of(turns, at)))


def _where_said(catalog: Catalog, reader: Reader, refs: Sequence[str], quote: str) -> Saying:
    """Capitals, white space and the shape of apostrophes may differ. What is kept is the log's spelling."""
    quote = quote.strip().strip('"“”')
    allowed = sorted(open_logs(catalog, reader), key=time_of, reverse=True)
    named = [(resolve(catalog, reader, ref.partition("#")[0]), ref.partition("#")[2]) for ref in refs]
    why = "no logged turn of the person holds these words"
    for log, number in named or [(each, "") for each in allowed[:_RECENT_LOGS]]:
        turns = sound_turns(catalog, log.path) if log in allowed else []
        for at, turn in reversed(list(enumerate(turns))):
            if turn.who != PERSON or number not in ("", str(turn.number)) or not find_quotation(quote, turn.text):
                continue
            if not (found := find_quotation(quote, own_words(turn.text))):
                why = "these words stand in a plan or in pasted text, and are not the person's own"
            elif len(found[0].split()) < _LEAST_WORDS and occasion_of(turns, at)[0] != ANSWERING:
                why = f"under {_LEAST_WORDS} words prove nothing"
            else:
                return _saying(log, turns, at, turn.text[found.start() : found.end()])
    raise MemtoolError("refused", f"This is no lesson: {why}.", "Quote one stretch of their words exactly, as `text`.")


def _with_repetitions(index: Index, reader: Reader, saying: Saying) -> Nomination:
    found = nominations(index.catalog(), reader, lambda: index.search().meanings([], download=False))
    for each in found:
        own = [other for other in each.sayings if other.ref == saying.ref]
        if own and (saying.remark.quote in own[0].remark.quote or own[0].remark.quote in saying.remark.quote):
            return Nomination([saying, *(other for other in each.sayings if other.ref != saying.ref)])
    return Nomination([saying])


def propose(
    index: Index, reader: Reader, refs: Sequence[str], why: str, quote: str | None, wording: str | None
) -> Proposed:
    """Without refs, the words are looked for in the latest sessions."""
    if not (quote or "").strip().strip('"“”'):
        hint = "Give their exact words as `text`, and a wording that stands alone as `value`."
        raise MemtoolError("usage", "A lesson needs the person's words.", hint)
    quote, wording = quote or "", one_line(wording or "")
    if len(quote) > _LONGEST_QUOTE or len(wording) > LONGEST_RULE:
        raise MemtoolError("refused", "That is too long for a lesson.", "Give a sentence or two.")
    guards.require_no_secret(None, f"{why}\n{wording}")
    with transaction(index.store) as current, index.held():
        catalog = index.catalog()
        saying = _where_said(catalog, reader, refs, quote)
        if saying.fingerprint in Settled(catalog).dropped:
            raise MemtoolError("refused", "The person has already said no to this.", "Do not propose it again.")
        finding = card.finding_for(_with_repetitions(index, reader, saying), index.store.today(), wording)
        why = f"{finding.why} {one_line(why, 300)}".strip()
        finding = replace(finding, by=reader.actor, why=why, value=max(finding.value, ASKED_FOR))
        finding = _with_whole_sentences(catalog, saying, finding)
        _require_new(catalog, saying, finding)
        return submit(current, catalog, finding, Inbox(index, {KIND: card.LESSON}).planned(finding))


def _with_whole_sentences(catalog: Catalog, saying: Saying, finding: Finding) -> Finding:
    """The rest of a sentence may turn its quoted part around, so the card shows all of it."""
    said = next(turn.text for turn in sound_turns(catalog, saying.log.path) if turn.number == saying.remark.turn)
    start = said.index(saying.remark.quote)
    end = start + len(saying.remark.quote)
    whole = one_line(" ".join(text for at, text in sentences(said) if at < end and start < at + len(text)), 2000)
    if not whole or plain(whole) == plain(saying.remark.quote):
        return finding
    evidence = (f'In full: "{redact_part(whole, said)}"', *finding.evidence)
    return replace(finding, evidence=evidence, details={**finding.details, "in_full": redact_part(whole, said)})


def _require_new(catalog: Catalog, saying: Saying, finding: Finding) -> None:
    """One turn may teach two things, so only the same words count."""
    for entry in catalog.entries.values():
        is_known = entry.kind == "proposal" and finding.fingerprints[0] in entry.facts_of("evidence")
        if is_known and entry.facts_of("decision"):
            raise MemtoolError("refused", f"The person has kept this already, from {saying.ref}.", "Nothing is needed.")
        if is_known and entry.by != MEMTOOL and entry.id != finding.id:
            raise MemtoolError(
                "refused", f"These words wait in the inbox already, as {entry.id}.", "Nothing is needed."
            )


def of_turn(index: Index, ref: str, rule: str | None, section: str | None) -> Finding:
    """The person's own wish to make a turn a rule, as a finding, so that it takes the same road."""
    catalog = index.catalog()
    log, turn = resolve_turn(catalog, Reader(), ref)
    turns = sound_turns(catalog, log.path)
    if turn.who != PERSON or turn not in turns or not without_hosts_text(turn.text).strip():
        hint = f'`memtool remember {ref}` keeps it as a memory, which you can then promote with --rule "...".'
        raise MemtoolError("refused", f"{ref} is not something that you said. Nothing was changed.", hint)
    saying = _saying(log, turns, turns.index(turn), turn.text)
    if len(turn.text) > LONGEST_RULE or "\n" in turn.text:
        best = next((each for each in remarks_in(turns) if each.turn == turn.number), None)
        if rule is None:
            hint = f'Say which rule you mean: --rule "{best.wording if best else "..."}"'
            raise MemtoolError("refused", f"{ref} holds more than one rule's worth of text. Nothing was changed.", hint)
        saying = Saying(log, best or saying.remark._replace(quote=turn.text[:LONGEST_RULE]))
    if rule is not None:
        guards.require_text(rule, "rule")
    finding = card.finding_for(Nomination([saying]), index.store.today(), one_line(rule or ""))
    return card.as_rule(replace(finding, by=PERSON), section)


def promote_turn(inbox: Inbox, finding: Finding, check: bool, reason: str) -> decide.Decided:
    inbox.planned(finding)
    if check:
        finding = with_checks(finding, inbox.shown(Pending(finding.id, finding, "")).checks)
    return decide.accept(inbox, Pending(finding.id, finding, diff_of(inbox.planned(finding))), None, reason)
