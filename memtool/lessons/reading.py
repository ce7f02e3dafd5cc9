"""Handing nominations to a model that reads them: the connected agent, or the drafter. Each is handed over once."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

from memtool.errors import MemtoolError, count
from memtool.hosts.own_words import own_words
from memtool.inbox.findings import MEMTOOL
from memtool.inbox.inbox import MOST_PENDING, pending_paths
from memtool.lessons import quoting
from memtool.lessons.nominations import Nomination, nominations
from memtool.readings import drafter
from memtool.search.catalog import Catalog
from memtool.search.index import Index
from memtool.search.speakers import sound_turns
from memtool.store import logs
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.store.store import Store
from memtool.text import quote
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

_AT_ONCE = 30
_BATCHES_IN_A_PASS = 5
_ROOM_FOR_A_BATCH = 5
_MARK = "lessons-read"
_TASK = """\
Below are things that the person said in earlier sessions, each after what the agent had just said or tried.
Most are not worth keeping. Keep one only if it would still guide a later session that works on something else: a rule,
a decision that stays in force, a preference, a lasting fact, or a correction that would apply again.
Pass over one-off requests, questions, bug reports, pasted text, and steering of the task at hand.
Word each so that it stands alone, in one sentence that says what to do and to what. Add nothing that they did not mean.
"""
_FOR_THE_AGENT = """\
For each that you keep, call memtool's `propose` with kind "lesson", refs [its reference], text (their exact words: one
unbroken stretch), value (your wording) and why. The person decides in `memtool prune`. Do not save them any other way.
"""
_FOR_THE_DRAFTER = """\
Reply with one line of JSON for each that you keep, and nothing else; or with the word none:
{"ref": "its reference", "quote": "their exact words: one unbroken stretch", "wording": "your wording"}
"""


@dataclass(frozen=True)
class Batch:
    nominations: list[Nomination]
    left: int
    text: str


def _in_context(catalog: Catalog, found: Nomination) -> str:
    saying = found.sayings[0]
    remark, turns = saying.remark, sound_turns(catalog, saying.log.path)
    earlier = [each for each in turns if each.number < remark.turn and each.who not in logs.NOT_SPEECH]
    lines = [f"The session is about: {saying.log.facts.get('subject') or 'unknown'}"]
    lines += [f"Agent: …{one_line(each.shown)[-300:]}" for each in earlier[-1:] if each.who != PERSON]
    said = one_line(own_words(next(each.shown for each in turns if each.number == remark.turn)))
    occasion = f" ({remark.occasion} {remark.about or 'the agent'})" if remark.occasion else ""
    lines.append(f"Person{occasion}: {said if len(said) <= 900 else one_line(remark.quote)}")
    origin = remark.time[:10] + (f" · said alike in {found.sessions} sessions" if found.sessions > 1 else "")
    return quote.item(saying.ref, origin, redact("\n".join(lines)))


def _is_open_to_drafter(catalog: Catalog, nomination: Nomination) -> bool:
    scope = nomination.sayings[0].log.scope(catalog.settings)
    return drafter.reader_for(catalog.store, scope.project).sees(scope)


def _unread(index: Index, reader: Reader, for_drafter: bool = False) -> Batch:
    with index.held():
        catalog, read = index.catalog(), set(index.store.local(_MARK).get("turns", ()))
        found = nominations(catalog, reader, lambda: index.search().meanings([], download=False))
        unread = [each for each in found if not read.issuperset(saying.fingerprint for saying in each.sayings)]
        unread = [nomination for nomination in unread if not for_drafter or _is_open_to_drafter(catalog, nomination)]
        items = [_in_context(catalog, each) for each in unread[:_AT_ONCE]]
    return Batch(unread[:_AT_ONCE], len(unread[_AT_ONCE:]), "\n\n".join([quote.NOTICE, *items]))


def _mark_read(store: Store, batch: Batch) -> None:
    with store.changing_local(_MARK) as mark:
        new = (saying.fingerprint for each in batch.nominations for saying in each.sayings)
        mark["turns"] = sorted({*mark.get("turns", ()), *new})


def _is_crowded(catalog: Catalog) -> bool:
    """What a model finds could not wait anywhere, and its nominations would count as read."""
    staying = sum(catalog.entries[path].by != MEMTOOL for path in pending_paths(catalog))
    return MOST_PENDING - staying < _ROOM_FOR_A_BATCH


def prompt_for_agent(index: Index, reader: Reader) -> str:
    if _is_crowded(index.catalog()):
        return "Tell the person that memtool's inbox is too full for more lessons, and that `memtool prune` clears it."
    batch = _unread(index, reader)
    if not batch.nominations:
        return "Tell the person that memtool has no unread nominations for lessons in this project."
    _mark_read(index.store, batch)
    left = f"{count(batch.left, 'nomination')} left for the next use of this prompt" if batch.left else "none left"
    more = f"These count as read from now on. At the end, tell the person: {left}.\n"
    return f"{_TASK}{_FOR_THE_AGENT}{more}\n{batch.text}"


@dataclass(frozen=True)
class LessonsDrafted:
    proposals: list[str]
    missing: list[str]


def draft(index: Index, must_stop: Callable[[], bool] = lambda: False, unasked: bool = False) -> LessonsDrafted:
    """Only if the person has allowed it. A batch on which the drafter fails stays unread."""
    done = LessonsDrafted([], [])
    for _ in range(_BATCHES_IN_A_PASS if drafter.drafter_of(index.store).lessons else 0):
        if must_stop() or not (batch := _unread(index, Reader(), for_drafter=True)).nominations:
            break
        try:
            if _is_crowded(index.catalog()):
                raise MemtoolError("refused", "The inbox is too full for more lessons.", "`memtool prune` clears it.")
            reply = drafter.ask(index.store, _TASK + _FOR_THE_DRAFTER, batch.text, unasked=unasked)
            _file(index, batch, reply, done)
        except MemtoolError as error:
            done.missing.append(f"Nominations for lessons are left unread. {error}")
            break
        _mark_read(index.store, batch)
        drafter.note_success(index.store)
    return done


def _claims(store: Store, reply: str) -> list[dict[str, str]]:
    """Models put their JSON into lists and fences, so each object is read by itself."""
    found = []
    for start in re.finditer(r'\{\s*"(?:ref|quote|wording)"', reply):
        try:
            found.append(
                {key: str(value or "") for key, value in json.JSONDecoder().raw_decode(reply, start.start())[0].items()}
            )
        except ValueError:
            found.append({})
    if not found and not re.search(r"(?i)\bnone\b|\[\s*\]", reply):
        why = "The drafter's reply is not in the form that was asked for."
        drafter.note_failure(store, why)
        raise MemtoolError("refused", why, "Try another model.")
    return found


def _file(index: Index, batch: Batch, reply: str, done: LessonsDrafted) -> None:
    given = {each.sayings[0].ref: each.sayings[0].log for each in batch.nominations}
    for claim in _claims(index.store, reply):
        try:
            if (log := given.get(claim.get("ref", ""))) is None:
                raise MemtoolError("refused", "It names no nomination that was given.", "")
            reader = Reader("drafter", log.scope(index.catalog().settings).project or None)
            filed = quoting.propose(index, reader, [claim["ref"]], "", claim.get("quote"), claim.get("wording"))
            done.proposals.append(filed.id)
        except MemtoolError as error:
            if error.details.get("is_full"):
                raise
            done.missing.append(f"Refused {one_line(claim.get('quote', ''), 60)!r}. {error.message}")
