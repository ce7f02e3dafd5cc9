"""The register's files. Each is one failure mode: a title, and dated events in the person's own words."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from memtool.history.outside_edits import REGISTER
from memtool.search.catalog import Catalog
from memtool.store.documents import Document, parsed
from memtool.store.reader import Reader
from memtool.text.encoding import with_line_end
from memtool.text.excerpts import one_line
from memtool.text.names import id_from

CORRECTION, PERFORMING, CLAIMS, STOP = "correction", "performing", "claims", "stop"
COUNTED = {CLAIMS: f"{REGISTER}/claims/", STOP: f"{REGISTER}/stops/"}
"""What memtool counts by itself, each in a file for the month."""
EVERYWHERE = "everywhere"
"""The fact of a correction that was given in a session, and that the person has let out of its project."""
PERFORMING_PATH = f"{REGISTER}/performing.md"

_HEADING = re.compile(r"## (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:\d\d), (\w+) (\w+)\s*$")
_FACT = re.compile(r"- (agent|project|everywhere|from|follows|unmarked|not found): (.*)")


@dataclass(frozen=True)
class Event:
    id: str
    sort: str
    """`correction`, `performing`, `claims` or `stop`."""
    time: datetime
    text: str
    """The person's words, verbatim. A claims event has none, and a stop has its check."""
    facts: dict[str, str] = field(default_factory=dict)
    """`from` is the turn in which it happened, and `follows` the agent's turn before that."""
    lines: tuple[int, int] = (0, 0)

    @property
    def audience(self) -> str | None:
        """The project whose agents are shown it, in lower case: empty for those of no project, `None` for all."""
        is_general = EVERYWHERE in self.facts or not {"project", "from"} & self.facts.keys()
        return None if is_general else self.facts.get("project", "").casefold()


@dataclass(frozen=True)
class Mode:
    id: str
    path: str
    title: str
    events: list[Event]

    @property
    def corrections(self) -> list[Event]:
        return [event for event in self.events if event.sort == CORRECTION]


def event_id(sort: str, source: str) -> str:
    """Made from the hook's event, so that filing it again after a crash adds nothing."""
    return id_from(hashlib.sha256(f"{sort} {source}".encode()).digest())


def counting_path(event: Event) -> str:
    return PERFORMING_PATH if event.sort == PERFORMING else f"{COUNTED[event.sort]}{event.time:%Y-%m}.md"


def render(event: Event) -> str:
    """Every line of the words is quoted, so nothing said can pass for another event."""
    parts = [
        f"## {event.time.isoformat(' ', 'seconds')}, {event.sort} {event.id}",
        "\n".join(f"- {key}: {one_line(value)}" for key, value in event.facts.items() if value),
        "\n".join(f"> {line}".rstrip() for line in event.text.split("\n")) if event.text else "",
    ]
    return "\n" + "\n\n".join(filter(None, parts))


def events_in(document: Document) -> Iterator[Event]:
    lines, offset = document.body.split("\n"), document.header.body
    starts = [(n, found) for n, line in enumerate(lines) if (found := _HEADING.match(line))]
    for (start, heading), stop in zip(starts, [*(n for n, _ in starts[1:]), len(lines)], strict=False):
        own = [n for n in range(start + 1, stop) if lines[n].startswith(">") or _FACT.match(lines[n])]
        facts = {found[1]: found[2].strip() for n in own if (found := _FACT.match(lines[n]))}
        text = "\n".join(lines[n][1:].removeprefix(" ") for n in own if lines[n].startswith(">"))
        try:
            time = datetime.fromisoformat(heading[1])
        except ValueError:
            continue
        yield Event(heading[3], heading[2], time, text, facts, (offset + start, offset + max(own, default=start) + 1))


def without_events(document: Document) -> bytes:
    """The header, and whatever the person has written between the events."""
    lines = list(document.lines)
    for event in reversed(list(events_in(document))):
        del lines[event.lines[0] - (not lines[event.lines[0] - 1].strip()) : event.lines[1]]
    return with_line_end("".join(lines)).encode(errors="replace")


def events_of(path: str, data: bytes | None) -> list[Event]:
    document = parsed(path, data or b"")
    return list(events_in(document)) if document and document.kind == "failure-mode" else []


def read_modes(catalog: Catalog, reader: Reader, with_counted: bool = True) -> list[Mode]:
    """An agent with the share `own` is shown the corrections that were addressed to it."""
    found, seen = [], set[str]()
    for entry in sorted(catalog.visible(Reader(reader.agent, reader.project), ("failure-mode",)), key=lambda e: e.path):
        if with_counted or not entry.path.startswith(tuple(COUNTED.values())):
            every = [_with_project(catalog, event) for event in events_in(catalog.store.read(entry.path))]
            # Two machines may have refiled one event in different places.
            events = [event for event in every if _is_for(reader, event) and event.id not in seen]
            seen.update(event.id for event in events)
            found.append(Mode(entry.ref, entry.path, entry.title, sorted(events, key=lambda event: event.time)))
    return found


def _with_project(catalog: Catalog, event: Event) -> Event:
    """The event with the project of the session in which it was said, where it names none itself."""
    log = catalog.entries.get(event.facts.get("from", "").partition("#")[0])
    if event.audience != "" or log is None or not (project := log.scope(catalog.settings).project):
        return event
    return replace(event, facts=event.facts | {"project": project})


def _is_for(reader: Reader, event: Event) -> bool:
    if reader.agent is None:
        return True
    in_project = event.audience in (None, (reader.project or "").casefold())
    return in_project and (reader.share == "all" or event.facts.get("agent") == reader.agent)
