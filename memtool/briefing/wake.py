"""The briefing at every start, resume and compaction."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from memtool.briefing import advice, around, routines, team
from memtool.briefing.behind import remark_on_sync
from memtool.briefing.layout import Parts, fitted, remarks, render
from memtool.briefing.manifest import manifest, title_for
from memtool.charter import in_force
from memtool.charter.sections import for_project
from memtool.errors import MemtoolError
from memtool.history import outside_edits
from memtool.machine.state import read_disposable, write_json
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
from memtool.sessions.known import newest_first, time_of
from memtool.sessions.place import Place
from memtool.sessions.spooled import key_in
from memtool.store import journal
from memtool.store.documents import CHARTER, LOG_KINDS, MEMORY_KINDS
from memtool.store.reader import Reader
from memtool.store.settings import LEAST_CAP
from memtool.store.store import Store
from memtool.team.serving import TeamFile, team_file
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
    """The parts of an earlier briefing that the session still holds."""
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
    """What a later `Waking` may name as known."""
    parts = [_digest(briefing.charter)] if briefing.charter and briefing.charter_whole else []
    parts += [_digest(each.path, each.text) for each in briefing.handoffs] + [_digest(path) for path in briefing.due]
    parts += [*briefing.advice, *briefing.team, *(f"{LEFT_OUT}{own}" for own in briefing.advice_left_out)]
    return parts + ([WHOLE] if is_whole else [])


def _news(full: Parts, known: frozenset[str]) -> Parts | None:
    """For a session that holds an earlier briefing. `None` when nothing has changed."""
    news = Parts(
        missing=["This adds to your earlier briefing. A charter that is given here replaces the earlier one."],
        charter=[] if _digest("\n".join(full.charter)) in known else full.charter,
        handoffs=[each for each in full.handoffs if _digest(each.path, each.text) not in known],
        due=[each for each in full.due if _digest(each[0]) not in known],
        advice=[item for item in full.advice if known.isdisjoint((item[0], f"{LEFT_OUT}{item[0]}"))],
        team=[item for item in full.team if item[0] not in known],
    )
    if WHOLE not in known and full.items:
        news = replace(news, items=full.items, summary=full.summary, total=full.total)
    if WHOLE not in known:
        news = replace(
            news, open=full.open, opened=full.opened, sessions=full.sessions, routines=full.routines, around=full.around
        )
    if not any((news.charter, news.handoffs, news.due, news.items, news.open, news.sessions, news.advice, news.team)):
        return None
    return replace(news, missing=news.missing + full.missing[1:], promises=len(news.due))


def wake(index: Index, reader: Reader, waking: Waking, deadline: float | None = None, why_not: str = "") -> Briefing:
    """With `why_not`, which says what kept the rest, it holds only the charter."""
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
    shared = TeamFile()
    if why_not:
        full = Parts([*missing, f"No handoff, promises or manifest: {why_not}"], charter)
    else:
        catalog = index.catalog(deadline)
        full = _gather(catalog, reader, waking, missing, charter)
        if conclusions := advice.conclusions_for(index, catalog, reader, deadline):
            full = _with_advice(full, conclusions, waking.key)
        shared = team_file(store, reader.project, waking.place.top) if reader.project else shared
        full = replace(
            full,
            missing=full.missing + shared.missing,
            routines=list(map(str, routines.routines(catalog, reader, deadline))),
            team=team.for_briefing(shared.items, conclusions, set(dict(full.advice))),
            all_team=len(shared.items),
            around=around.lines_on_projects(catalog, reader, waking.place),
        )
    if waking.known:
        full = _news(full, waking.known) or Parts([], [])
    chosen = fitted(full, cap)
    shown = len(chosen.handoffs) + len(chosen.due) + len(chosen.items) + len(chosen.open)
    return Briefing(
        text=render(chosen, full),
        project=reader.project,
        missing=remarks(chosen, full),
        charter="\n".join(chosen.charter),
        charter_whole=chosen.charter == full.charter,
        handoffs=chosen.handoffs,
        due=[path for path, _ in chosen.due],
        manifest=[path for path, _ in chosen.items],
        dropped=len(full.handoffs) + full.promises + full.opened + full.total - shown,
        cap=cap,
        open=[path for path, _ in chosen.open],
        sessions=[path for path, _ in chosen.sessions],
        advice=[own for own, _ in chosen.advice],
        advice_left_out=[own for own in full.all_advice if own not in dict(chosen.advice)],
        routines=chosen.routines,
        team=[own for own, _ in chosen.team],
        for_person=shared.news,
    )


def _configured_cap(store: Store) -> int | None:
    try:
        return store.settings().wake_cap
    except MemtoolError:
        # Broken settings must not cost a session its charter.
        return None


def _charter(store: Store, reader: Reader, missing: list[str]) -> list[str]:
    try:
        rules = without_comments(for_project(in_force.in_force(store, missing), reader.project), keep_places=False)
        return quote.defused(redact(rules)).strip().split("\n")
    except MemtoolError as error:
        missing.append(f"WARNING: the charter could not be read. {error.message} Tell the person.")
        return []


def charter_changes(store: Store) -> list[str]:
    """The remark on a change to the charter that nobody has confirmed. It is kept, since history is slow to search."""
    version, place = version_of(journal.on_disk(store, CHARTER) or b""), store.cache / "charter.json"
    record = read_disposable(place)
    if record.get("version") == version and not (
        record["remarks"] and outside_edits.may_be_settled_since(store, CHARTER, record["head"])
    ):
        return list(record["remarks"])
    try:
        head, edits = store.git.head(), outside_edits.outside_edits(store, CHARTER)
    except MemtoolError as error:
        return [f"Whether the charter was changed outside memtool could not be checked: {error.message}"]
    remark = "The charter was changed outside memtool {}, and its owner has not confirmed that yet "
    remark += f"(`memtool verify {CHARTER}`)."
    if edits and not edits[0].date:
        return [remark.format("since the last commit")]
    remarks = [remark.format(f"on {edit.date}") for edit in edits[:1]]
    with suppress(OSError):
        write_json(place, {"version": version, "head": head, "remarks": remarks}, durable=False)
    return remarks


def _gather(catalog: Catalog, reader: Reader, waking: Waking, missing: list[str], charter: list[str]) -> Parts:
    store = catalog.store
    if waking.compacted:
        own = [log.path for log in catalog.visible(reader, ("session",)) if key_in(log.path) == waking.key]
        where = f" The turns are in {max(own, key=len)}." if own else ""
        missing.append(f"This conversation was compacted, so its earlier words are only summarised.{where}")
    missing += charter_changes(store)
    handoffs = last_handoffs(catalog, reader, waking.branch, waking.key, missing)
    missing += [_CAPTURE[waking.capture]] if waking.capture in _CAPTURE else []
    missing += [str(left)] if (left := budget.budget_of(store, reader.agent)) else []
    missing += [*remark_on_sync(store), *catalog.missing(reader)]
    today = store.today().toordinal()
    promises = [entry for entry in catalog.entries.values() if entry.due and entry.kind in MEMORY_KINDS]
    promises = [entry for entry in promises if catalog.sees(reader, entry) and entry.path not in catalog.successors()]
    promises.sort(key=lambda entry: (abs(entry.due - today), entry.path))
    due, later = [each for each in promises if each.due <= today], [each for each in promises if each.due > today]
    parts = Parts(
        missing,
        charter,
        handoffs,
        due=[(each.path, _due(catalog, reader, each)) for each in due[:_MOST_PROMISES]],
        promises=len(due),
        open=[_line(catalog, reader, each, f"due {each.due_date}") for each in later[:_MOST_OPEN]],
        opened=len(later),
    )
    if not waking.with_manifest:
        return parts
    index = manifest(catalog, reader, None, _MANIFEST_ITEMS, 0)
    items = [(item.path, str(item)) for item in index.items if item.kind not in LOG_KINDS]
    total = index.total - sum(index.counts.get(kind, 0) for kind in LOG_KINDS)
    sessions = [_line(catalog, reader, log, _when(catalog, log)) for log in _last_sessions(catalog, reader, waking.key)]
    return replace(parts, items=items, summary=index.summary, total=total, sessions=sessions)


def _with_advice(parts: Parts, conclusions: Conclusions, key: str) -> Parts:
    given, others = advice.standing(conclusions)
    handoffs = [advice.with_summary(conclusions, handoff) for handoff in parts.handoffs]
    unread = advice.remark_on_unread(conclusions, key) + advice.remark_on_others(conclusions, len(given + others))
    # A memory that later words have replaced in all that it says would pass for the present.
    items = [item for item in parts.items if not conclusions.is_replaced(item[0])]
    return replace(
        parts,
        missing=[*parts.missing, *unread],
        handoffs=handoffs,
        advice=[(conclusion.id, advice.text_of(conclusions, conclusion)) for conclusion in given],
        all_advice=[conclusion.id for conclusion in (*given, *others)],
        items=items,
        total=parts.total - len(parts.items) + len(items),
    )


def _due(catalog: Catalog, reader: Reader, entry: Entry) -> str:
    origin = f"due {entry.due_date} · {Provenance(**provenance(catalog, reader, entry)).origin}"
    text = without_private_names(catalog, catalog.store.read(entry.path).body.strip())
    return quote.item(entry.path, origin, redact(text))


def _line(catalog: Catalog, reader: Reader, entry: Entry, when: str) -> tuple[str, str]:
    return entry.path, quote.defused(one_line(f'- {when}: "{title_for(catalog, reader, entry)}" ({entry.path})'))


def _when(catalog: Catalog, log: Entry) -> str:
    parts = [str(time_of(log).date())]
    if log.facts["branch"]:
        parts.append(f"on {log.facts['branch']}")
    if teammate := catalog.authors.teammate(log.path):
        parts.append(f"by {teammate}")
    return " ".join(parts)


def _last_sessions(catalog: Catalog, reader: Reader, key: str) -> list[Entry]:
    """Of this project, each by its first part, which says what it was about."""
    found: dict[str, Entry] = {}
    for log in newest_first(catalog, reader, "session"):
        own = key_in(log.path)
        is_wanted = own != key and log.project == (reader.project or "") and log.facts["subject"]
        if is_wanted and not log.facts["is_programs"] and (own in found or len(found) < _RECENT_SESSIONS):
            found[own] = log
    return list(found.values())
