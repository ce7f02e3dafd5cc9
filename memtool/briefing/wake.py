"""The briefing at every start, resume and compaction."""

from dataclasses import dataclass, field

from memtool.briefing import advice, around, layout, routines, team
from memtool.briefing.behind import remark_on_sync
from memtool.briefing.charter_changes import charter_changes
from memtool.briefing.layout import Item, Parts, fitted, remarks, render
from memtool.briefing.manifest import manifest, title_for
from memtool.charter import in_force
from memtool.charter.sections import for_project
from memtool.errors import MemtoolError
from memtool.markdown.blocks import without_comments
from memtool.readings.conclusions import Conclusions
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.origins import Provenance
from memtool.search.private_names import without_private_names
from memtool.search.provenance import provenance
from memtool.sessions import budget
from memtool.sessions.handoffs import Handoff, last_handoffs
from memtool.sessions.listing import newest_first, time_of
from memtool.sessions.place import Place
from memtool.sessions.spooled import key_in
from memtool.store.documents import LOG_KINDS, MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.store.settings import LEAST_CAP
from memtool.store.store import Store
from memtool.team.serving import team_file
from memtool.text import quote
from memtool.text.encoding import version_of
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact

DEFAULT_CAP = 9500
WHOLE, LEFT_OUT = "manifest", "left out "
"""Among the parts of a briefing: that it was whole; and what comes before the id of advice that had no place."""
_MANIFEST_ITEMS = 30
_ROOM_FOR_REMARKS = 600
_MOST_PROMISES = 50
_MOST_OPEN = 8
_RECENT_SESSIONS = 5
_CAPTURE = {
    "handoffs": "This conversation is not logged; only a handoff will reach the next session.",
    "paused": "This conversation is not logged, and no handoff is kept.",
}


@dataclass(frozen=True)
class Waking:
    branch: str = ""
    key: str = ""
    """The session that is waking."""
    compacted: bool = False
    capture: str = "on"
    cap: int | None = None
    with_manifest: bool = True
    known: frozenset[str] = frozenset()
    """The parts of an earlier briefing that the session still has."""
    place: Place = field(default_factory=Place)


@dataclass(frozen=True)
class Briefing:
    text: str
    """What the agent is given. The other fields are its parts."""
    project: str | None
    missing: list[str]
    charter: str
    charter_whole: bool
    handoffs: list[Handoff]
    due: list[str]
    manifest: list[str]
    dropped: int
    cap: int
    open: list[str] = field(default_factory=list)
    """Promises whose date is still to come."""
    sessions: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    """The ids of the rules and decisions from earlier sessions that it gives."""
    advice_left_out: list[str] = field(default_factory=list)
    routines: list[str] = field(default_factory=list)
    """Its lines on the commands that are usually run in the project."""
    team: list[str] = field(default_factory=list)
    """The ids of the points that it gives from the project's shared file."""
    for_person: str = ""
    """What waits for the person's word in that file. No agent is given this."""
    failure: tuple[str, str] | None = None
    """Where damage left only the charter: the error's message, and its hint."""


def _digest(*what: object) -> str:
    return version_of(repr(what).encode())


def parts_of(briefing: Briefing, is_whole: bool) -> list[str]:
    """The marks by which a later `Waking` says what its session has been told."""
    marks = [_digest(briefing.charter)] if briefing.charter and briefing.charter_whole else []
    marks += [_digest(handoff.path, handoff.text) for handoff in briefing.handoffs]
    marks += [_digest(path) for path in briefing.due]
    marks += [*briefing.advice, *briefing.team]
    marks += [f"{LEFT_OUT}{advice_id}" for advice_id in briefing.advice_left_out]
    if is_whole:
        marks.append(WHOLE)
    return marks


def _news(full: Parts, known: frozenset[str]) -> Parts:
    """What a session lacks that has had an earlier briefing. Empty when nothing has changed."""
    opening = "This adds to your earlier briefing. A charter that is given here replaces the earlier one."
    charter = [] if _digest("\n".join(full.charter)) in known else full.charter
    news = Parts([opening, *full.missing[1:]], charter)
    for section, items in full.items.items():
        if section.may_change:
            news.add(section, [item for item in items if known.isdisjoint(item.marks)])
        elif items and WHOLE not in known:
            news.add(section, items, full.total(section))
    if layout.MANIFEST in news.items:
        news.summary = full.summary
    return news if charter or any(news.items.values()) else Parts([], [])


def wake(index: Index, reader: Reader, waking: Waking, deadline: float | None = None, why_not: str = "") -> Briefing:
    """The briefing for a reader. With `why_not`, which says what kept the rest, it holds only the charter."""
    store = index.store
    if waking.cap is not None and waking.cap < LEAST_CAP:
        raise MemtoolError("usage", f"A cap of {waking.cap} is too small.", f"Give {LEAST_CAP} or more.")
    cap = min(filter(None, (waking.cap, _configured_cap(store))), default=DEFAULT_CAP)
    scope = f"the general ones and those of the project {reader.project}" if reader.project else "the general ones"
    if reader.share == "own":
        scope += ", if you wrote them"
    missing = [f"You remember no earlier conversation; only what follows is loaded. Of the memories, you see {scope}."]
    charter = _charter(store, reader, missing)
    if quote.size_of("\n".join(charter)) > cap - _ROOM_FOR_REMARKS:
        from memtool.charter.check_lines import checks_on

        # Hooks enforce the checks whether or not the agent has read them.
        charter = [line for line in charter if not checks_on(line)]
    full = Parts(missing, charter)
    if why_not:
        missing.append(f"No handoff, promises or manifest: {why_not}")
    else:
        _gather(full, index, reader, waking, deadline)
    handoffs, for_person = full.handoffs, full.for_person
    if waking.known:
        full = _news(full, waking.known)
    chosen = fitted(full, cap)
    counted = (layout.HANDOFFS, layout.DUE, layout.OPEN, layout.MANIFEST)
    return Briefing(
        text=render(chosen, full),
        project=reader.project,
        missing=remarks(chosen, full),
        charter="\n".join(chosen.charter),
        charter_whole=chosen.charter == full.charter,
        handoffs=[handoff for handoff in handoffs if handoff.path in chosen.refs(layout.HANDOFFS)],
        due=chosen.refs(layout.DUE),
        manifest=chosen.refs(layout.MANIFEST),
        dropped=sum(full.total(section) - len(chosen.refs(section)) for section in counted),
        cap=cap,
        open=chosen.refs(layout.OPEN),
        sessions=chosen.refs(layout.SESSIONS),
        advice=chosen.refs(layout.ADVICE),
        advice_left_out=[advice_id for advice_id in full.all_advice if advice_id not in chosen.refs(layout.ADVICE)],
        routines=chosen.refs(layout.ROUTINES),
        team=chosen.refs(layout.TEAM),
        for_person=for_person,
    )


def _configured_cap(store: Store) -> int | None:
    try:
        return store.settings().wake_cap
    except MemtoolError:
        # Broken settings must not cost a session its charter.
        return None


def _charter(store: Store, reader: Reader, missing: list[str]) -> list[str]:
    try:
        charter = for_project(in_force.in_force(store, missing), *store.all_names(reader.project))
        rules = without_comments(charter, keep_places=False)
        return quote.defused(redact(rules)).strip().split("\n")
    except MemtoolError as error:
        missing.append(f"WARNING: the charter could not be read. {error.message} Tell the person.")
        return []


def _gather(parts: Parts, index: Index, reader: Reader, waking: Waking, deadline: float | None) -> None:
    """Adds all that follows the charter."""
    catalog, store, missing = index.catalog(deadline), index.store, parts.missing
    if waking.compacted:
        paths = [log.path for log in catalog.visible(reader, ("session",)) if key_in(log.path) == waking.key]
        where = f" The turns are in {max(paths, key=len)}." if paths else ""
        missing.append(f"This conversation was compacted, so its earlier words are only summarised.{where}")
    missing += charter_changes(store)
    parts.handoffs = last_handoffs(catalog, reader, waking.branch, waking.key, missing)
    if waking.capture in _CAPTURE:
        missing.append(_CAPTURE[waking.capture])
    if allowance := budget.budget_of(store, reader.agent):
        missing.append(str(allowance))
    missing += [*remark_on_sync(catalog), *catalog.missing(reader)]
    _add_promises(parts, catalog, reader)
    if waking.with_manifest:
        _add_manifest(parts, catalog, reader, waking.key)
    if conclusions := advice.conclusions_for(index, catalog, reader, deadline):
        _add_advice(parts, conclusions, waking.key)
    parts.add(layout.HANDOFFS, [_handoff_item(handoff) for handoff in parts.handoffs])
    if reader.project:
        shared = team_file(store, reader.project, waking.place.top)
        missing += shared.missing
        parts.for_person = shared.news
        points = team.for_briefing(shared.items, conclusions, set(parts.refs(layout.ADVICE)))
        parts.add(layout.TEAM, [Item(point_id, text, (point_id,)) for point_id, text in points], len(shared.items))
    usual = map(str, routines.routines(catalog, reader, deadline))
    parts.add(layout.ROUTINES, [Item(line, line) for line in usual])
    parts.add(layout.AROUND, [Item(line, line) for line in around.lines_on_projects(catalog, reader, waking.place)])


def _add_promises(parts: Parts, catalog: Catalog, reader: Reader) -> None:
    today = catalog.store.today().toordinal()
    promises = [entry for entry in catalog.entries.values() if entry.due and entry.kind in MEMORY_KINDS]
    promises = [entry for entry in promises if catalog.sees(reader, entry) and entry.path not in catalog.successors()]
    promises.sort(key=lambda entry: (abs(entry.due - today), entry.path))
    due = [entry for entry in promises if entry.due <= today]
    parts.add(layout.DUE, [_due_item(catalog, reader, entry) for entry in due[:_MOST_PROMISES]], len(due))
    later = [entry for entry in promises if entry.due > today]
    lines = [_line(catalog, reader, entry, f"due {entry.due_date}") for entry in later[:_MOST_OPEN]]
    parts.add(layout.OPEN, lines, len(later))


def _add_manifest(parts: Parts, catalog: Catalog, reader: Reader, key: str) -> None:
    listing = manifest(catalog, reader, None, _MANIFEST_ITEMS, 0)
    items = [Item(item.path, str(item)) for item in listing.items if item.kind not in LOG_KINDS]
    parts.add(layout.MANIFEST, items, listing.total - sum(listing.counts.get(kind, 0) for kind in LOG_KINDS))
    parts.summary = listing.summary
    logs = _last_sessions(catalog, reader, key)
    parts.add(layout.SESSIONS, [_line(catalog, reader, log, _when(catalog, log)) for log in logs])


def _add_advice(parts: Parts, conclusions: Conclusions, key: str) -> None:
    chosen, others = advice.standing(conclusions)
    parts.handoffs = [advice.with_summary(conclusions, handoff) for handoff in parts.handoffs]
    parts.all_advice = [conclusion.id for conclusion in chosen + others]
    parts.missing += conclusions.matters.missing + advice.remark_on_unread(conclusions, key)
    parts.missing += advice.remark_on_others(conclusions, len(parts.all_advice))
    items = [
        Item(conclusion.id, advice.text_of(conclusions, conclusion), (conclusion.id, LEFT_OUT + conclusion.id))
        for conclusion in chosen
    ]
    parts.add(layout.ADVICE, items, len(parts.all_advice))
    # A memory that later words have replaced in all that it says would pass for the present.
    listed = parts.items.get(layout.MANIFEST, [])
    current = [item for item in listed if not conclusions.is_replaced(item.ref)]
    parts.add(layout.MANIFEST, current, parts.total(layout.MANIFEST) - len(listed) + len(current))


def _handoff_item(handoff: Handoff) -> Item:
    text = quote.item(handoff.path, handoff.origin, handoff.text)
    return Item(handoff.path, text, (_digest(handoff.path, handoff.text),))


def _due_item(catalog: Catalog, reader: Reader, entry: Entry) -> Item:
    origin = f"due {entry.due_date} · {Provenance(**provenance(catalog, reader, entry)).origin}"
    text = without_private_names(catalog, catalog.store.read(entry.path).body.strip())
    return Item(entry.path, quote.item(entry.path, origin, redact(text)), (_digest(entry.path),))


def _line(catalog: Catalog, reader: Reader, entry: Entry, when: str) -> Item:
    return Item(entry.path, quote.defused(one_line(f'- {when}: "{title_for(catalog, reader, entry)}" ({entry.path})')))


def _when(catalog: Catalog, log: Entry) -> str:
    parts = [str(time_of(log).date())]
    if log.facts["branch"]:
        parts.append(f"on {log.facts['branch']}")
    if teammate := catalog.authors.teammate(log.path):
        parts.append(f"by {teammate}")
    return " ".join(parts)


def _last_sessions(catalog: Catalog, reader: Reader, key: str) -> list[Entry]:
    """The last sessions of this project, each by its first log, which says what it was about."""
    logs: dict[str, Entry] = {}
    names = catalog.settings.all_names(reader.project or "")
    for log in newest_first(catalog, reader, "session"):
        its_key = key_in(log.path)
        has_room = its_key in logs or len(logs) < _RECENT_SESSIONS
        is_wanted = has_room and its_key != key and log.project in names
        if is_wanted and log.facts["subject"] and not log.facts["is_programs"]:
            logs[its_key] = log
    return list(logs.values())
