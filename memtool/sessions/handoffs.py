"""What one session leaves for the next: written by it, or rebuilt from its log."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice, takewhile

from memtool.errors import count
from memtool.search.catalog import Catalog
from memtool.search.entry import Entry
from memtool.search.index import Index
from memtool.search.speakers import turns_of, writer_of
from memtool.sessions import listing, projects
from memtool.sessions.place import Place
from memtool.sessions.private_words import without_spans
from memtool.sessions.process import host_process
from memtool.sessions.spooled import key_in, session_of
from memtool.store import guards, logs
from memtool.store.change import Change
from memtool.store.documents import PERSON
from memtool.store.operations import Operation
from memtool.store.reader import Reader
from memtool.store.shipped import fill
from memtool.store.transaction import Receipt, transaction
from memtool.text.dates import age
from memtool.text.encoding import with_line_end
from memtool.text.excerpts import one_line
from memtool.text.names import new_id
from memtool.text.secrets import redact

_QUOTED_TURNS = 4
_TURN_WIDTH = 400
_LOOKED_AT = 20
_OVERTAKEN = 3
"""After so many sessions on its branch, a handoff would mislead more than it tells."""


@dataclass(frozen=True, kw_only=True)
class HandedOff(Receipt):
    id: str
    path: str
    project: str | None
    branch: str | None


@dataclass(frozen=True)
class Handoff:
    path: str
    source: str
    """`rebuilt`, or `written` by the session itself."""
    origin: str
    text: str


def _of_project(catalog: Catalog, reader: Reader, kind: str) -> list[Entry]:
    """The handoffs or logs of the reader's own project, the newest first."""
    names = catalog.settings.all_names(reader.project or "")
    return [entry for entry in listing.newest_first(catalog, reader, kind) if entry.project in names]


def hand_off(index: Index, reader: Reader, place: Place, text: str) -> HandedOff:
    text = without_spans(with_line_end(text)).strip()
    guards.require_text(text, "handoff")
    guards.require_no_secret(reader, text)
    with transaction(index.store) as current:
        project = projects.register(current, place, reader.actor) or reader.project
        catalog, now, handoff_id = index.catalog(), index.store.clock(), new_id()
        # Two handoffs within one second must still have an order.
        if earlier := listing.newest_first(catalog, Reader(), "handoff"):
            latest = listing.time_of(earlier[0])
            if abs(latest - now) < timedelta(minutes=1):
                now = max(now, latest + timedelta(seconds=1))
        log = own_log(catalog, reader, project)
        path = f"sessions/{now:%Y/%m/%d-%H%M}-handoff-{handoff_id}.md"
        header = {
            "id": handoff_id,
            "from": log and f"{log.path}#{log.facts['turns']}",
            "date": now.date().isoformat(),
            "time": now.isoformat(timespec="seconds"),
            "by": reader.actor,
            "project": project,
            "branch": place.branch,
        }
        data = fill("handoff.md", {key: value or None for key, value in header.items()}, text).encode()
        guards.require_readable(path, data)
        receipt = current.apply(Operation("handoff", reader.actor, f"Hand off {path}"), [Change(path, None, data)])
    return HandedOff(id=handoff_id, path=path, project=project, branch=place.branch or None, **vars(receipt))


def own_log(catalog: Catalog, reader: Reader, project: str | None) -> Entry | None:
    """The log of the calling session: the one under the same host process, else the last to speak.

    A tool call carries no session id, so this is the nearest that can be known.
    """
    recent = listing.newest_first(catalog, reader, "session")[:_LOOKED_AT]
    names = catalog.settings.all_names(project or "")
    candidates = (log for log in recent if log.project in names and reader.agent in (None, log.by))
    running = [log for log in candidates if listing.state_of(catalog, log) == "running"]
    host = host_process()
    return min(running, key=lambda log: session_of(catalog.store, key_in(log.path)).host != host, default=None)


def last_handoffs(catalog: Catalog, reader: Reader, branch: str, key: str, missing: list[str]) -> list[Handoff]:
    """The last written handoff, and before it a rebuilt one if a session has since ended without."""
    of_project = _of_project(catalog, reader, "handoff")
    written = [handoff for handoff in of_project if handoff.facts["branch"] == branch]
    last = next((handoff for handoff in written if not _is_programs(catalog, handoff)), None)
    handoffs = []
    since = _sessions_since(catalog, reader, key, last) if last else 0
    if last and since >= _OVERTAKEN:
        missing.append(f"The last written handoff, {last.path}, is left out: {since} sessions have followed it.")
    elif last:
        remark = f"{count(since, 'later session')} may have overtaken it" if since else ""
        handoffs.append(_written(catalog, last, remark))
    # Scripted runs hand off to each other, and must not take the place of the person's own work.
    if written and written[0] != last and not _sessions_since(catalog, reader, key, written[0]):
        handoffs.append(_written(catalog, written[0], "in a run that a program started"))
    if rebuilt := _rebuilt_since(catalog, reader, branch, key, last, missing):
        handoffs.insert(0, rebuilt)
    if not handoffs and not last:
        others = [handoff for handoff in of_project if handoff.facts["branch"] != branch]
        elsewhere = f" The last on another branch is {others[0].path}." if others else ""
        missing.append(f"There is no handoff for this project and branch.{elsewhere}")
    return handoffs


def _written(catalog: Catalog, handoff: Entry, remark: str) -> Handoff:
    origin = f"written by {writer_of(catalog, handoff)}, {_when(catalog, handoff)}"
    if remark:
        origin += f" · {remark}"
    return Handoff(handoff.path, "written", origin, redact(catalog.store.read(handoff.path).body.strip()))


def _is_programs(catalog: Catalog, handoff: Entry) -> bool:
    """Whether an agent wrote it in a run that a program started."""
    log = catalog.entries.get(handoff.from_.partition("#")[0])
    return handoff.by != PERSON and log is not None and bool(log.facts.get("is_programs"))


def _attended(catalog: Catalog, reader: Reader, branch: str) -> Iterator[Entry]:
    """The logs of the branch's sessions in which a person took part, the newest first."""
    sessions = _of_project(catalog, reader, "session")
    return (log for log in sessions if log.facts["branch"] == branch and not log.facts["is_programs"])


def _sessions_since(catalog: Catalog, reader: Reader, key: str, handoff: Entry) -> int:
    """How many sessions on its branch followed a handoff, other than the one that wrote it and the one waking."""
    attended = _attended(catalog, reader, handoff.facts["branch"])
    later = takewhile(lambda log: listing.time_of(log) > listing.time_of(handoff), attended)
    keys = {key_in(log.path) for log in later if log.facts["last_asked"]}
    return len(keys - {key, key_in(handoff.from_.partition("#")[0] or "none")})


def _rebuilt_since(
    catalog: Catalog, reader: Reader, branch: str, key: str, last: Entry | None, missing: list[str]
) -> Handoff | None:
    """A handoff rebuilt from the log of the last session that is over, unless `last` covers all of that."""
    others = (log for log in _attended(catalog, reader, branch) if key_in(log.path) != key)
    states = [(log, listing.state_of(catalog, log)) for log in islice(others, _LOOKED_AT)]
    running = [log.path for log, state in states if state == "running"]
    running_keys = set(map(key_in, running))
    if running:
        sessions = count(len(running_keys), "other session")
        missing.append(f"{sessions} still running here, with no handoff yet: {running[0]}")
    over = [(log, state) for log, state in states if key_in(log.path) not in running_keys and log.facts["last_asked"]]
    if not over:
        return None
    log, state = over[0]
    cited, _, number = (last.from_ if last else "").partition("#")
    covered = int(number) if cited == log.path and number.isdecimal() else 0
    is_older = last and not covered and listing.time_of(log) < listing.time_of(last)
    if is_older or log.facts["last_asked"] <= covered:
        return None
    how = "ended" if state == "ended" else "fell silent"
    what = "went on after its handoff" if covered else f"{how} without a handoff"
    missing.append(f"The last session {what}. What is labelled `rebuilt` is from its log.")
    return _rebuilt(catalog, log, covered)


def _when(catalog: Catalog, entry: Entry) -> str:
    moment = listing.time_of(entry)
    return f"{moment:%Y-%m-%d %H:%M} ({age((catalog.store.today() - moment.date()).days)})"


def _rebuilt(catalog: Catalog, log: Entry, after: int) -> Handoff:
    """A handoff of a log's first and last turns, word for word. Nothing is summarised, so nothing can be made up."""
    turns = turns_of(catalog, catalog.store.read(log.path))
    speech = [turn for turn in turns if turn.who not in logs.NOT_SPEECH and turn.number > after]
    shown = speech[:1] + speech[1:][-_QUOTED_TURNS:]
    lines = [f'Turn {turn.number}, {turn.who}: "{one_line(turn.shown, _TURN_WIDTH)}"' for turn in shown]
    if len(speech) > len(shown):
        lines.insert(1, f"({count(len(speech) - len(shown), 'turn')} left out)")
    origin = f"rebuilt from the log of {log.by}, {_when(catalog, log)}"
    return Handoff(log.path, "rebuilt", origin, "\n".join(lines))
