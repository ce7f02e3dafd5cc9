"""A lesson's card, and the three things that it can be kept as."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from memtool.charter import promote
from memtool.errors import MemtoolError, count
from memtool.inbox.findings import MEMTOOL, Finding, Form, Kind, fingerprint, outdated
from memtool.inbox.proposals import OfferedCheck
from memtool.inbox.survey import Survey
from memtool.lessons.nominations import KIND, Nomination, Settled, nominations
from memtool.memories.remember import folder_in
from memtool.register import modes
from memtool.register.events import Shelf
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, plain
from memtool.search.index import Index
from memtool.search.speakers import sound_turns
from memtool.store.documents import CHARTER, PERSON
from memtool.store.journal import Change, on_disk
from memtool.store.logs import Turn
from memtool.store.reader import Reader
from memtool.store.shipped import fill
from memtool.text.excerpts import one_line
from memtool.text.names import slug

MEMORY, RULE, CORRECTION = "memory", "rule", "correction"
_FEW = 20
_MOST_SAYINGS = 8


def finding_for(found: Nomination, today: date, wording: str = "") -> Finding:
    sayings = found.sayings[:_MOST_SAYINGS]
    best, days = sayings[0].remark, sorted(each.remark.time[:10] for each in found.sayings)
    why = f"You said this on {days[0]}" + (f", {best.occasion} {best.about or 'the agent'}" if best.occasion else "")
    if len(days) > 1:
        why = f"You said this {len(days)} times in {count(found.sessions, 'session')}, last on {days[-1]}"
    if not sayings[0].log.project:
        why += ("" if why.endswith("?") else ".") + " That was outside any project, so it is kept for all of them"
    is_recurring = found.sessions > 1
    return Finding(
        kind=KIND,
        refs=tuple(dict.fromkeys(each.log.path for each in sayings)),
        why=why if why.endswith("?") else f"{why}.",
        evidence=tuple(f'{each.ref}, {each.remark.time[:10]}: "{each.remark.quote}"' for each in sayings),
        # Another wording is another card, so that none changes between being read and being accepted.
        fingerprints=(
            fingerprint(plain(best.quote), best.event),
            *dict.fromkeys(each.fingerprint for each in found.sayings),
            *([fingerprint(wording)] if wording else []),
        ),
        value=min(0.72 + 0.02 * found.sessions, 0.9) if is_recurring else min(0.4 + 0.06 * found.score, 0.74),
        date=today,
        details={
            "quote": best.quote,
            "wording": wording or best.wording,
            "said": [[each.log.path, each.remark.turn, each.remark.quote] for each in sayings],
        },
    )


def lessons(survey: Survey) -> Iterator[Finding]:
    """With no model to read them, few and the best first."""
    if any(entry.kind == "session" for entry in survey.catalog.entries.values()):
        found = nominations(survey.catalog, Reader(), lambda: survey.vectors, survey.index.progress)
        found = [each for each in found if each.is_worth_a_card]
        if survey.enough and len(found) > _FEW:
            found, survey.stopped_early = found[:_FEW], True
        yield from (finding_for(each, survey.today) for each in found)


def _said(catalog: Catalog, finding: Finding) -> list[tuple[Entry, Turn, str]]:
    """Each log, its turn and the words, provided that the person's turn still holds them."""
    found = []
    for path, number, quote in finding.details["said"]:
        if (log := catalog.entries.get(path)) is None or log.kind != "session" or not catalog.sees(Reader(), log):
            raise outdated(f"{path} is gone")
        if log.scope(catalog.settings).private:
            hint = f"`memtool remember {path}#{number}` keeps it as a private memory."
            raise MemtoolError("refused", f"{path} is private.", hint)
        turn = next((each for each in sound_turns(catalog, path) if each.number == number), None)
        if turn is None or turn.who != PERSON or quote not in turn.text:
            raise outdated(f"{path}#{number} no longer holds these words")
        found.append((log, turn, quote))
    return found


def _form(finding: Finding) -> str:
    return RULE if finding.details.get("checks") else str(finding.details.get("form", MEMORY))


def _plan(index: Index, finding: Finding) -> list[Change]:
    catalog = index.catalog()
    said, wording = _said(catalog, finding), one_line(finding.details["wording"])
    log, turn, _ = said[0]
    project, ref = log.scope(catalog.settings).project, f"{log.path}#{turn.number}"
    if finding.by == MEMTOOL and Settled(catalog).covers(finding.fingerprints[1], ref):
        raise outdated("another card or a memory has these words by now")
    if _form(finding) == RULE:
        return [promote.into_charter(catalog, wording, project, f"{ref}: said {turn.time.date()}", finding.details)]
    if _form(finding) == CORRECTION:
        return _corrections(index, said, project)
    path = f"{folder_in(catalog.store.root)}/{slug(wording)}-{finding.id}.md"
    if on_disk(catalog.store, path) is not None:
        raise outdated(f"{path} exists by now")
    header = {"id": finding.id, "source": "heard", "from": ref, "date": turn.time.date().isoformat()}
    # Only what the card showed as kept. The words themselves stay in the log, which `from` cites.
    data = fill("note.md", {**header, "by": PERSON, "asked": True, "project": project or None}, wording)
    return [Change(path, None, data.encode())]


def _corrections(index: Index, said: list[tuple[Entry, Turn, str]], project: str) -> list[Change]:
    """The register takes the person's own words, never a wording."""
    shelf, name = Shelf(index), None
    for log, turn, quote in said:
        facts = {"agent": log.by, "project": project, "from": f"{log.path}#{turn.number}"}
        facts |= {} if project else {modes.EVERYWHERE: "true"}
        own_id = modes.event_id(modes.CORRECTION, log.path + turn.event)
        event = modes.Event(own_id, modes.CORRECTION, turn.time, quote, {k: v for k, v in facts.items() if v})
        name = shelf.add(event, name).path
    return shelf.changes()


def _effect(finding: Finding) -> str:
    if _form(finding) == CORRECTION:
        return f"Files your words in the register: {one_line(finding.details['quote'])}"
    return f"{f'Puts into {CHARTER}' if _form(finding) == RULE else 'Remembers'}: {finding.details['wording']}"


def checks(index: Index, finding: Finding) -> list[OfferedCheck]:
    from memtool.charter.offered import offered_for

    catalog = index.catalog()
    log = catalog.entries.get(finding.refs[0])
    return offered_for(catalog, finding.details["wording"], log.scope(catalog.settings).project if log else "")


def as_rule(finding: Finding, section: str | None) -> Finding:
    return replace(finding, details={**finding.details, "form": RULE, "verb": "promote", "section": section})


_FORMS = (
    Form(MEMORY, "a", "remember", "remember"),
    Form(RULE, "p", "put into the charter", "promote"),
    Form(CORRECTION, "g", "file in the register", "file"),
)
LESSON = Kind("remember", _effect, _plan, checks=checks, forms=lambda _: _FORMS, refusal="drop")
