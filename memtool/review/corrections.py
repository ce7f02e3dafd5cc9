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
from memtool.register.events import Shelf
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


def _marked(index: Index) -> dict[str, tuple[str, Saying]]:
    """Each such turn that is not in the register, by its mark, with the name of its failure mode."""
    shelf = shelf_of(index)
    readings = (
        reading for reading in shelf.entries.values() if any(item[0] == CORRECTION for item in listed_in(reading))
    )
    sources = {source.path for reading in readings if (source := shelf.sources.get(reading.path))}
    marked: dict[str, tuple[str, Saying]] = {}
    if not sources:
        return marked
    filed = {event.id for mode in modes.read_modes(shelf.catalog, Reader()) for event in mode.events}
    for log in sorted(
        (log for log in open_logs(shelf.catalog, Reader()) if log.path in sources), key=lambda log: log.path
    ):
        turns = {turn.number: turn for turn in sound_turns(shelf.catalog, log.path) if turn.who == PERSON}
        for fact, statement in placed(shelf.reading_of(log.path), shelf.statements(log)):
            turn = statement.turn and turns.get(statement.turn.number)
            if fact.kind != CORRECTION or not fact.matter or not turn:
                continue
            if modes.event_id(modes.CORRECTION, log.path + turn.event) not in filed:
                words = (
                    turn.text if len(turn.text) <= _SHORT_TURN and own_words(turn.text) == turn.text else statement.text
                )
                saying = Saying(log, turn, redact_part(words, turn.text))
                marked[fingerprint(KIND, turn.event)] = one_line(fact.matter).capitalize(), saying
    return marked


def corrections(survey: Survey) -> Iterator[Finding]:
    answered = decided(survey.catalog, KIND)
    marked = _marked(survey.index) if survey.catalog.disk.found.readings else {}
    marks = [mark for mark in marked if mark not in answered][-_MOST:]
    if marks := sorted(marks, key=lambda mark: key_of_wording(marked[mark][0])):
        finding = Finding(
            kind=KIND,
            refs=tuple(dict.fromkeys(marked[mark][1].log.path for mark in marks)),
            why=f"As a model read it, you corrected an agent {count(len(marks), 'time')}. It named the modes.",
            fingerprints=tuple(marks),
            value=0.65,
            date=survey.today,
        )
        yield with_items(
            finding, (Tickable(f'{marked[mark][0]}: "{one_line(marked[mark][1].words)}"') for mark in marks)
        )


def _plan(index: Index, finding: Finding) -> list[Change]:
    marked, register = _marked(index), Shelf(index)
    for mark, item in zip(finding.fingerprints, items_of(finding), strict=True):
        if item.is_ticked and mark not in marked:
            raise outdated("one of its turns is filed already, or has gone")
        if item.is_ticked:
            file_corrections(register, [marked[mark][1]], marked[mark][0])
    return register.changes()


def _effect(finding: Finding) -> str:
    return f"Files {count(sum(item.is_ticked for item in items_of(finding)), 'turn')} in the register, word for word."


CORRECTIONS = Kind("file", _effect, _plan, refusal="drop", is_about_readings=True)
