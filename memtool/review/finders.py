"""Which lessons `prune` shows: what is new and most used. Of logs that no model has read, the person's bare words."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from functools import partial

from memtool.charter.instructions import as_a_sentence
from memtool.charter.points import LONGEST_RULE
from memtool.charter.promote import charter_rules
from memtool.errors import count
from memtool.hosts.own_words import own_words
from memtool.inbox.findings import Finding
from memtool.inbox.survey import Survey
from memtool.readings.conclusions import Conclusion, Conclusions
from memtool.readings.file import RULE
from memtool.readings.refusals import refusals_in
from memtool.readings.shelf import shelf_of
from memtool.register.cues import correction_in
from memtool.review import lesson
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry, plain
from memtool.search.speakers import sound_turns
from memtool.sessions import injected
from memtool.sessions.spooled import key_in
from memtool.store.documents import MEMORY_KINDS, PERSON
from memtool.store.logs import Turn
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line

_NEW_FOR_DAYS, _OFTEN = 30, 10
_LEAST_WORDS, _MOST_SAYINGS = 4, 8


def open_logs(catalog: Catalog, reader: Reader) -> list[Entry]:
    """The logs that lessons may come from. A lesson is committed and read by agents, so no private or ignored one."""
    ignored, settings = catalog.store.git.all_ignored(), catalog.settings
    logs = (log for log in catalog.visible(reader, ("session",)) if not log.scope(settings).private)
    logs = (log for log in logs if not catalog.authors.teammate(log.path))
    return [log for log in logs if settings.prunes(log.path) and not log.path.startswith(ignored)]


def decided(catalog: Catalog, kind: str) -> set[str]:
    """The marks in all cards of a kind that are decided, or wait in the inbox."""
    cards = (entry for entry in catalog.entries.values() if entry.kind == "proposal")
    return {mark for card in cards if card.facts_of("action") == [kind] for mark in card.facts_of("evidence")}


def learnt(survey: Survey) -> Iterator[Finding]:
    """The rules and wide decisions that nobody has reviewed, and whatever else is new or was told to agents."""
    if not survey.catalog.disk.found.readings:
        return
    state, conclusions = str(survey.store.state), Conclusions(shelf_of(survey.index), Reader())
    records = [record for key in injected.keys(state) for record in injected.records(state, key) if record["id"]]
    uses = Counter(record["id"] for record in records)
    logs = {log.path for log in open_logs(survey.catalog, Reader())}
    recent = {path for path in logs if survey.today.toordinal() - survey.catalog.entries[path].day < _NEW_FOR_DAYS}
    told = conclusions.in_sources(recent | {record["what"].partition("#")[0] for record in records})
    answered = decided(survey.catalog, lesson.KIND)
    for conclusion in {candidate.id: candidate for candidate in [*conclusions.standing_advice(), *told]}.values():
        answer, used = conclusion.answer, uses[conclusion.id]
        newness = max(0, 1 - (survey.today.toordinal() - answer.day) / _NEW_FOR_DAYS)
        is_wanted = used or newness or conclusion.is_standing_advice
        if answer.read_by != PERSON and answer.source.path in logs and is_wanted:
            value = _worth(conclusion, used) + 0.1 * newness + 0.15 * min(used / _OFTEN, 1)
            finding = lesson.of_conclusion(conclusion, _why(survey.catalog, conclusion, used), value, survey.today)
            if finding.fingerprints[0] not in answered:
                yield finding


def _worth(conclusion: Conclusion, used: int) -> float:
    if conclusion.sort == RULE:
        return 0.7
    if conclusion.is_standing_advice:
        return 0.6
    return 0.45 if used else 0.25


def _why(catalog: Catalog, conclusion: Conclusion, used: int) -> str:
    statement, project = conclusion.answer.statement, catalog.settings.present_name(conclusion.answer.source.project)
    day = statement.turn.time.date() if statement.turn else ""
    told = f" It has been offered {count(used, 'time')}." if used else ""
    return f"A {conclusion.sort} of {day}, which holds {f'in {project}' if project else 'outside projects'}.{told}"


def _short_turns(catalog: Catalog, path: str) -> list[tuple[str, str, list[object]]]:
    """The person's short turns, as JSON data: each with its mark, what it refused, and the fields of the turn."""
    turns = sound_turns(catalog, path)
    refusals, short = refusals_in(turns), []
    for turn in turns:
        if turn.who != PERSON or len(words := one_line(turn.text)) > LONGEST_RULE:
            continue
        says_something = turn.number in refusals or len(words.split()) >= _LEAST_WORDS
        if says_something and not correction_in(turn.text) and words == one_line(own_words(turn.text)):
            fields = [turn.number, turn.time.isoformat(), turn.text, turn.event, turn.line, turn.seal]
            short.append((lesson.mark_of(turn), refusals.get(turn.number, ""), fields))
    return short


def said(survey: Survey) -> Iterator[Finding]:
    """What the person said on refusing a call, and what they said in several sessions. Nothing is asserted of it."""
    catalog, shelf = survey.catalog, shelf_of(survey.index)
    logs = sorted(filter(shelf.is_unread, open_logs(catalog, Reader())), key=lambda log: log.path, reverse=True)
    turns_by_log = catalog.kept("the person's short turns", logs, partial(_short_turns, catalog), survey.index.progress)
    answered, seen = decided(catalog, lesson.KIND), set[str]()
    cited = {entry.from_ for entry in catalog.entries.values() if entry.kind in MEMORY_KINDS}
    alike = defaultdict[tuple[str, str], list[tuple[Entry, Turn, str]]](list)
    asked_about = set[tuple[str, str]]()
    for log, turns in zip(logs, turns_by_log, strict=True):
        for mark, refused, (number, time, text, *rest) in turns:
            saying = catalog.settings.present_name(log.project), plain(text)
            if mark in answered or f"{log.path}#{number}" in cited:
                asked_about.add(saying)
            # A resumed session repeats the turns of the one before.
            elif mark not in seen:
                turn = Turn(number, PERSON, datetime.fromisoformat(time), text, *rest)
                alike[saying].append((log, turn, refused))
            seen.add(mark)
    rules = charter_rules(catalog, None) if alike else set()
    for (project, key), repeats in alike.items():
        sessions = len({key_in(log.path) for log, *_ in repeats})
        refused = next((refused for *_, refused in repeats if refused), "")
        if (sessions < 2 and not refused) or not key.strip() or key in rules or (project, key) in asked_about:
            continue
        sayings = [lesson.saying_of(catalog, log, turn) for log, turn, _ in repeats[:_MOST_SAYINGS]]
        when = f"{refused[:1].lower()}{refused[1:]}" if refused else f"in {sessions} sessions"
        why = f"You said this {when}, last on {sayings[0].turn.time.date()}. Should later sessions know it?"
        if not project:
            why += " That was outside any project, so it would be kept for all of them."
        yield lesson.of_sayings(sayings, why, 0.55 if refused else 0.4, survey.today, as_a_sentence(sayings[0].words))
