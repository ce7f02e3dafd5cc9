"""An imported CLAUDE.md or AGENTS.md: its rules are offered as one checklist, and none enters the charter unasked."""

import re
from collections.abc import Iterator

from memtool.charter import sections
from memtool.charter.points import KEY, Point, points_in
from memtool.charter.promote import charter_rules
from memtool.inbox.checklists import Tickable, with_items
from memtool.inbox.findings import Finding, fingerprint, fingerprint_of
from memtool.inbox.inbox import Inbox
from memtool.inbox.proposals import record_path
from memtool.inbox.survey import Survey
from memtool.markdown.sentences import cue
from memtool.search.compare import Wording, replaces_a_word
from memtool.search.entry import Entry, plain
from memtool.store.documents import CHARTER, MEMORY_KINDS, Document
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line

_ALIKE = 0.6
"""The share of the shorter rule's telling words that the other must have, to be on the same matter."""
_SAME_MEANING = 0.75
_KNOWN = "It repeats the charter word for word."


def _matter(text: str) -> Wording:
    """Without the words that say whether it is wanted."""
    for key in ("forbids", "rules", "pointing_on"):
        text = cue(key).sub(" ", text)
    return Wording(text)


def _is_a_ban(point: Point) -> bool:
    opening = re.split(r"[,;.] ", point.words)[0]
    return any(cue("banning").search(each) for each in (*point.above[-1:], opening))


def _warnings(survey: Survey, points: list[Point], project: str) -> list[str]:
    """For each point: the rule of the charter that it may repeat or contradict. Likeness only takes its tick away."""
    if CHARTER not in survey.catalog.entries or survey.catalog.entries[CHARTER].skipped:
        return [""] * len(points)
    text = sections.for_project(survey.store.read(CHARTER).body, project.partition(", ")[0] or None)
    standing = [each for each in points_in(Document.parse(CHARTER, text.encode())) if not each.why_not]
    matters, nearness = [_matter(each.words) for each in standing], None
    if standing and survey.search.has_model() and (vectors := survey.vectors):
        mine, theirs = (vectors.of_texts([each.words for each in own]) for own in (points, standing))
        nearness = mine @ theirs.T
    found = []
    for n, point in enumerate(points):
        own, scores = _matter(point.words), []
        for at, other in enumerate(matters):
            shared = len(own.telling.keys() & other.telling.keys())
            is_near = nearness is not None and nearness[n, at] >= _SAME_MEANING
            is_alike = shared > _ALIKE * max(min(len(own.telling), len(other.telling)), 2) and 3 * shared >= len(
                own.telling
            )
            scores += [(shared, at)] if is_near or is_alike or replaces_a_word(own, other) else []
        found.append(_warning(point, standing[max(scores)[1]]) if scores else "")
    return found


def _warning(point: Point, standing: Point) -> str:
    own, other = _matter(point.words), _matter(standing.words)
    is_replaced = replaces_a_word(own, other) and own.telling.keys() != other.telling.keys()
    is_other = is_replaced or own.values["number"].keys() != other.values["number"].keys()
    verb = "contradict" if is_other or _is_a_ban(point) != _is_a_ban(standing) else "repeat"
    return f'It may {verb} the charter: "{one_line(standing.rule, 160)}"'


def _checklist(survey: Survey, entry: Entry) -> Iterator[Finding]:
    name = entry.from_.partition(": ")[2] or entry.path
    why = f"The rules of {name}. The charter is given to every session of every agent."
    finding, project = survey.finding("promote", [entry], why, 0.7, KEY), entry.scope(survey.catalog.settings).project
    if record_path(finding.id) in survey.catalog.entries:
        return
    known = charter_rules(survey.catalog, project.partition(", ")[0] or None)
    points = [
        each
        for each in points_in(survey.read(entry))
        # An earlier release asked about each on its own.
        if not (
            each.why_not or survey.refusals.rejected("promote", (fingerprint_of(entry), fingerprint(plain(each.words))))
        )
    ]
    if all(plain(each.rule) in known for each in points):
        return
    warnings = _warnings(survey, points, project)
    warnings = [_KNOWN if plain(each.rule) in known else said for each, said in zip(points, warnings, strict=True)]
    # One that is all warnings is offered all the same: with nothing ticked there would be no change to show.
    items = [Tickable(each.rule, not said or all(warnings), said) for each, said in zip(points, warnings, strict=True)]
    yield with_items(finding, items)


def checklists(survey: Survey) -> Iterator[Finding]:
    for entry in survey.catalog.visible(Reader(), MEMORY_KINDS):
        if KEY in entry.extra and KEY in entry.facts:
            yield from _checklist(survey, entry)


def offer(inbox: Inbox) -> list[str]:
    missing = inbox.offer(list(checklists(Survey(inbox.index)))).missing
    return missing + (["`memtool prune` goes through all of them."] if missing else [])
