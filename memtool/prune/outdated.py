"""Finding what the readings say has changed: lines to update, and facts that the person may want to veto."""

from collections.abc import Iterator
from contextlib import suppress

from memtool.errors import MemtoolError
from memtool.inbox.findings import Finding
from memtool.inbox.survey import Survey
from memtool.prune import update, veto
from memtool.prune.replacements import Replacement, histories_with_change, matters_of, updates_in
from memtool.readings.matters import Answer, History, Matters


def changed_facts(survey: Survey) -> Iterator[Finding]:
    """An update for each outdated statement of a standing note. Where a change gives none, the offer of a veto."""
    matters, prunable = matters_of(survey.index), {entry.path for entry in survey.memories}
    offered: set[Answer] = set()
    for history in histories_with_change(matters, survey.today):
        updates = dict(_updates(survey, matters, history, prunable))
        # Where two projects have changed a general fact, the later change is offered.
        yield from (finding for old, finding in updates.items() if old not in offered)
        offered.update(updates)
        if not updates and survey.catalog.settings.prunes(history.present.source.path, history.present.source.tag_list):
            old = max(history.outdated, key=lambda answer: answer.day)
            yield veto.finding_for(matters, Replacement(old, history.present))


def _updates(
    survey: Survey, matters: Matters, history: History, prunable: set[str]
) -> Iterator[tuple[Answer, Finding]]:
    for pair in updates_in(matters, history):
        if pair.old.source.path in prunable and not pair.new.source.path.startswith(survey.ignored):
            with suppress(MemtoolError):
                finding = update.by_reading(matters, pair)
                update.changes_for(matters, finding)
                yield pair.old, finding
