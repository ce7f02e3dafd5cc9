"""The register's files. Each is one failure mode: a title, and dated events in the person's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import pairwise

from memtool.history.outside_edits import REGISTER
from memtool.search.catalog import Catalog
from memtool.store.documents import Document, parsed
from memtool.store.logs import Turn
from memtool.store.reader import Reader
from memtool.text.encoding import with_line_end
from memtool.text.excerpts import one_line
from memtool.text.names import id_of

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
    """An id that follows from its source, so that filing an event again after a crash adds nothing."""
    return id_of(f"{sort} {source}")


def id_in_turn(sort: str, log: str, turn: Turn) -> str:
    """The id of a turn's event of this sort."""
    return event_id(sort, log + turn.event)


def event_in_turn(sort: str, log: str, turn: Turn, text: str, agent: str, project: str, more: dict[str, str]) -> Event:
    facts = {"agent": agent, "project": project, "from": f"{log}#{turn.number}", **more}
    return Event(id_in_turn(sort, log, turn), sort, turn.time, text, {key: facts[key] for key in facts if facts[key]})


def counting_path(event: Event) -> str:
    return PERFORMING_PATH if event.sort == PERFORMING else f"{COUNTED[event.sort]}{event.time:%Y-%m}.md"


def render(event: Event) -> str:
    """An event as its file has it. Every line of the words is quoted, so nothing said can pass for another event."""
    parts = [
        f"## {event.time.isoformat(' ', 'seconds')}, {event.sort} {event.id}",
        "\n".join(f"- {key}: {one_line(value)}" for key, value in event.facts.items() if value),
        "\n".join(f"> {line}".rstrip() for line in event.text.split("\n")) if event.text else "",
    ]
    return "\n" + "\n\n".join(filter(None, parts))


def events_in(document: Document) -> Iterator[Event]:
    lines, offset = document.body.split("\n"), document.header.body
    headings = {n: heading for n, line in enumerate(lines) if (heading := _HEADING.match(line))}
    for start, stop in pairwise([*headings, len(lines)]):
        when, sort, identifier = headings[start].groups()
        facts, quoted, last = {}, [], start
        for n in range(start + 1, stop):
            if lines[n].startswith(">"):
                quoted.append(lines[n][1:].removeprefix(" "))
                last = n
            elif fact := _FACT.match(lines[n]):
                facts[fact[1]] = fact[2].strip()
                last = n
        try:
            time = datetime.fromisoformat(when)
        except ValueError:
            continue
        yield Event(identifier, sort, time, "\n".join(quoted), facts, (offset + start, offset + last + 1))


def text_without(document: Document, events: list[Event]) -> str:
    """A mode's text without some of its events, which are in the file's order, and the blank line before each."""
    lines = list(document.lines)
    for start, stop in reversed([event.lines for event in events]):
        if not lines[start - 1].strip():
            start -= 1
        del lines[start:stop]
    return "".join(lines)


def without_events(document: Document) -> bytes:
    """The header, and whatever the person has written between the events."""
    return with_line_end(text_without(document, list(events_in(document)))).encode(errors="replace")


def events_of(path: str, data: bytes | None) -> list[Event]:
    document = parsed(path, data or b"")
    return list(events_in(document)) if document and document.kind == "failure-mode" else []


def read_modes(catalog: Catalog, reader: Reader, with_counted: bool = True) -> list[Mode]:
    """The modes, with the events that a reader may see. With the share `own`, those that were addressed to it."""
    modes, seen = [], set[str]()
    entries = catalog.visible(Reader(reader.agent, reader.project), ("failure-mode",))
    for entry in sorted(entries, key=lambda entry: entry.path):
        if with_counted or not entry.path.startswith(tuple(COUNTED.values())):
            events = [_with_project(catalog, event) for event in events_in(catalog.store.read(entry.path))]
            # Two machines may have refiled one event in different places.
            events = [event for event in events if _is_for(reader, event) and event.id not in seen]
            seen.update(event.id for event in events)
            modes.append(Mode(entry.ref, entry.path, entry.title, sorted(events, key=lambda event: event.time)))
    return modes


def _with_project(catalog: Catalog, event: Event) -> Event:
    """The event with the project of the session in which it was said, where it names none itself.

    The project has its present name.
    """
    log = catalog.entries.get(event.facts.get("from", "").partition("#")[0])
    project = log.scope(catalog.settings).project if log and event.audience == "" else ""
    project = project or catalog.settings.present_name(event.facts.get("project", ""))
    return replace(event, facts=event.facts | {"project": project}) if project else event


def _is_for(reader: Reader, event: Event) -> bool:
    if reader.agent is None:
        return True
    in_project = event.audience in (None, (reader.project or "").casefold())
    return in_project and (reader.share == "all" or event.facts.get("agent") == reader.agent)
