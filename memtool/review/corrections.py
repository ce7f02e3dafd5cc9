"""The turns in which a reading has the person correct an agent: one checklist, which one yes files in the register."""

from collections.abc import Iterator

from memtool.errors import count
from memtool.hosts.own_words import own_words
from memtool.inbox.checklists import Tickable, items_of, with_items
from memtool.inbox.findings import Finding, Kind, fingerprint, outdated
from memtool.inbox.survey import Survey
from memtool.readings.conclusions import listed_in
from memtool.readings.file import CORRECTION, key_of_wording
from memtool.readings.placing import placed
from memtool.readings.shelf import shelf_of
from memtool.register import modes
from memtool.register.events import Filing
from memtool.review.finders import decided, open_logs
from memtool.review.lesson import Saying, file_corrections
from memtool.search.index import Index
from memtool.search.speakers import sound_turns
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact_part

KIND = "corrections"
_MOST = 15
_SHORT_TURN = 400


def _unfiled(index: Index) -> dict[str, tuple[str, Saying]]:
    """Each such turn that is not in the register, by its mark, with the name of its failure mode."""
    shelf, sources = shelf_of(index), set()
    for reading in shelf.entries.values():
        source = shelf.sources.get(reading.path)
        if source and any(item[0] == CORRECTION for item in listed_in(reading)):
            sources.add(source.path)
    if not sources:
        return {}
    filed = {event.id for mode in modes.read_modes(shelf.catalog, Reader()) for event in mode.events}
    logs = [log for log in open_logs(shelf.catalog, Reader()) if log.path in sources]
    unfiled = {}
    for log in sorted(logs, key=lambda log: log.path):
        turns = {turn.number: turn for turn in sound_turns(shelf.catalog, log.path) if turn.who == PERSON}
        for fact, statement in placed(shelf.reading_of(log.path), shelf.statements(log)):
            turn = statement.turn and turns.get(statement.turn.number)
            if fact.kind != CORRECTION or not fact.matter or not turn:
                continue
            if modes.id_in_turn(modes.CORRECTION, log.path, turn) not in filed:
                takes_whole_turn = len(turn.text) <= _SHORT_TURN and own_words(turn.text) == turn.text
                words = redact_part(turn.text if takes_whole_turn else statement.text, turn.text)
                unfiled[fingerprint(KIND, turn.event)] = one_line(fact.matter).capitalize(), Saying(log, turn, words)
    return unfiled


def corrections(survey: Survey) -> Iterator[Finding]:
    answered = decided(survey.catalog, KIND)
    unfiled = _unfiled(survey.index) if survey.catalog.disk.found.readings else {}
    marks = [mark for mark in unfiled if mark not in answered][-_MOST:]
    if not marks:
        return
    marks.sort(key=lambda mark: key_of_wording(unfiled[mark][0]))
    listed = [unfiled[mark] for mark in marks]
    finding = Finding(
        kind=KIND,
        refs=tuple(dict.fromkeys(saying.log.path for _, saying in listed)),
        why=f"As a model read it, you corrected an agent {count(len(marks), 'time')}. It named the modes.",
        fingerprints=tuple(marks),
        value=0.65,
        date=survey.today,
    )
    yield with_items(finding, (Tickable(f'{mode}: "{one_line(saying.words)}"') for mode, saying in listed))


def _plan(index: Index, finding: Finding) -> list[Change]:
    unfiled, filing = _unfiled(index), Filing(index)
    for mark, item in zip(finding.fingerprints, items_of(finding), strict=True):
        if item.is_ticked:
            if mark not in unfiled:
                raise outdated("one of its turns is filed already, or has gone")
            mode, saying = unfiled[mark]
            file_corrections(filing, [saying], mode)
    return filing.changes()


def _effect(finding: Finding) -> str:
    return f"Files {count(sum(item.is_ticked for item in items_of(finding)), 'turn')} in the register, word for word."


CORRECTIONS = Kind("file", _effect, _plan, refusal="drop", is_about_readings=True)
