"""The card that updates some words of a standing note by a later word. Nothing else in the note moves."""

from dataclasses import replace
from datetime import date

from memtool.errors import MemtoolError
from memtool.inbox.findings import MEMTOOL, Finding, Kind, fingerprint, outdated
from memtool.markdown.copies import citation
from memtool.prune import strike, veto
from memtool.prune.replacements import QuotedWords, Replacement, matters_of, place_of, quoted, replacement_of
from memtool.readings.matters import Matters
from memtool.readings.statements import SourceStatement
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.verbatim import find_quotation
from memtool.store.change import Change
from memtool.store.documents import MEMORY_KINDS
from memtool.store.reader import NO_PROJECT
from memtool.store.rewriting import rewritten
from memtool.text.excerpts import one_line

_VALUE = 0.8


def may_update(catalog: Catalog, old: Entry, new: Entry) -> bool:
    """Whether `new` may be cited in `old`: private words stay out of other notes, and projects stay apart."""
    theirs, mine = (entry.scope(catalog.settings) for entry in (old, new))
    is_elsewhere = bool(mine.project and theirs.project) and not mine.is_of(theirs.project)
    return (theirs.private or not mine.private) and not is_elsewhere


def _project_left(catalog: Catalog, old: Entry, new: Entry) -> str:
    """The project of the later word, if the update would let it out of there."""
    theirs, mine = (entry.scope(catalog.settings) for entry in (old, new))
    project = mine.project or (NO_PROJECT if mine.is_log else "")
    return "" if theirs.private or theirs.project else project


def _finding(catalog: Catalog, old: QuotedWords, new: QuotedWords, struck: str, put: str) -> Finding:
    """The card for an update. `struck` are the outdated words, and `put` those that follow them."""
    ordinal = new.day or catalog.written(new.source, new.statement.line).day
    day = date.fromordinal(ordinal) if ordinal else catalog.store.today()
    details = {"quoted": old.words, "old": struck, "new": new.words, "put": put, "day": day.isoformat()}
    details["project"] = _project_left(catalog, old.source, new.source)
    earlier, later = one_line(old.statement.standing, 120), one_line(new.statement.standing, 160)
    return Finding(
        kind="update",
        refs=(old.source.path, new.source.path),
        why=f'It says "{earlier}"; the later word, of {day}, is "{later}"',
        fingerprints=(old.fingerprint, new.fingerprint),
        value=_VALUE,
        date=catalog.store.today(),
        evidence=(str(old), str(new)),
        details=details,
    )


def by_reading(matters: Matters, pair: Replacement) -> Finding:
    """The update that a reading calls for. Raises MemtoolError where the quotations do not show what changed."""
    old, new = (strike.answer_in(answer.fact, answer.statement) for answer in (pair.old, pair.new))
    if not old or not new or (find_quotation(old, new) and find_quotation(new, old)):
        raise outdated("the quotations do not show what has changed")
    put = strike.later_words(old, pair.old.fact, new, pair.new.fact)
    finding = _finding(matters.catalog, quoted(matters, pair.old), quoted(matters, pair.new), old, put)
    return replace(finding, why=f"{finding.why} (a change, as read by {pair.new.read_by})")


def asked_for(catalog: Catalog, old: QuotedWords, new: QuotedWords, wording: str | None) -> Finding:
    """An agent's update. Without a wording of its own, the later statement is copied."""
    if not may_update(catalog, old.source, new.source):
        raise MemtoolError("refused", "The later word is private, or of another project.", "Tell the person.")
    if old.statement.has_own_day:
        message = f"That statement of {old.source.path} tells of its own day, so it stays."
        raise MemtoolError("refused", message, "Update only a note that is meant to last.")
    struck, later = (strike.as_written(side.words, side.statement) for side in (old, new))
    wording = one_line(wording or "").replace("~~", "").removesuffix(".")
    put = wording or (later if any(strike.shared_edges(struck, later)) else f"“{later}”")
    finding = _finding(catalog, old, new, struck, put)
    # Another wording is another proposal.
    return replace(finding, fingerprints=(*finding.fingerprints, fingerprint(wording)))


def _places(matters: Matters, finding: Finding) -> list[tuple[Entry, SourceStatement]]:
    """Where the outdated words and the later ones stand today."""
    if finding.by == MEMTOOL:
        pair = replacement_of(matters, finding)
        if not pair.new.is_persons:
            raise outdated("the later word is not yours")
        return [(answer.source, answer.statement) for answer in (pair.old, pair.new)]
    sides = zip(finding.refs, (finding.details["quoted"], finding.details["new"]), finding.fingerprints, strict=False)
    return [_place(matters, *side) for side in sides]


def _place(matters: Matters, path: str, words: str, wanted: str) -> tuple[Entry, SourceStatement]:
    source = matters.catalog.entries.get(path)
    if source is None or not matters.sees(source):
        raise outdated(f"{path} is gone, or has been superseded")
    statements = matters.shelf.statements(source)
    for statement in statements:
        if not find_quotation(words, statement.standing):
            continue
        if QuotedWords(source, statement, words, 0, place_of(words, statement, statements)).fingerprint == wanted:
            return source, statement
    raise outdated(f"{path} no longer says that")


def changes_for(matters: Matters, finding: Finding) -> list[Change]:
    catalog, details = matters.catalog, finding.details
    (entry, statement), (source, _) = _places(matters, finding)
    catalog.store.require_writable(entry.path)
    if entry.kind not in MEMORY_KINDS or statement.has_own_day:
        raise outdated(f"{entry.path} tells of its own day")
    if not may_update(catalog, entry, source) or _project_left(catalog, entry, source) not in ("", details["project"]):
        raise outdated(f"{source.path} is private, or of another project")
    if finding.by == MEMTOOL and not catalog.settings.prunes(entry.path, entry.tag_list):
        raise outdated(f"a rule in memtool.yaml exempts {entry.path} from pruning")
    note, cited = catalog.store.read(entry.path), citation(details["day"], source.path)
    text = strike.updated(note, matters.shelf.statements(entry), statement, details["old"], details["put"], cited)
    return [rewritten(note, text)]


def _plan(index: Index, finding: Finding) -> list[Change]:
    return veto.VETO.plan(index, finding) if "form" in finding.details else changes_for(matters_of(index), finding)


def _effect(finding: Finding) -> str:
    if "form" in finding.details:
        return veto.VETO.effect(finding)
    project = finding.details.get("project")
    effect = "Only those words change, and they cite the later word."
    if not project:
        return effect
    within = "a session outside any project" if project == NO_PROJECT else f"the project {project}"
    return f"The later word is from {within}; every project will see it. {effect}"


UPDATE = Kind(
    "update",
    _effect,
    _plan,
    excerpts=lambda index, finding: veto.excerpts(index, _places(matters_of(index), finding)),
    forms=lambda finding: [veto.NO_CHANGE, veto.PART] if finding.by == MEMTOOL else [],
)
