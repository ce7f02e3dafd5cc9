"""Enforcing the charter's checks before a tool runs. Hooks import this, so it loads next to nothing."""

import hashlib
import os
from contextlib import suppress

from memtool.agents.calls import call_in
from memtool.agents.events import HookEvent, stop_output
from memtool.charter.checks import ASK, DENY, SEEN, Check
from memtool.charter.matching import stopping_in
from memtool.hosts.calls import call_line
from memtool.hosts.values import text_in
from memtool.machine.state import now, read_disposable, write_json
from memtool.sessions import spool, stops
from memtool.sessions.consent import Visit
from memtool.watch import client

_WATCHER_SECONDS = 0.2


class _Kept:
    """The checks in force for one project. Working them out takes the markdown parser and git."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        name = hashlib.sha256(repr(visit.place.identifiers).encode()).hexdigest()[:16]
        self._file = os.path.join(visit.state, "cache", "checks", f"{name}.json")
        self._sources = _digest(
            f"{visit.vault}/charter.md", f"{visit.vault}/projects.yaml", f"{visit.state}/projects.json"
        )
        self._kept = read_disposable(self._file)

    @property
    def _version(self) -> list[str]:
        # A hook in another project may have seen a check that has gone again since.
        return [self._sources, _digest(f"{self.visit.state}/{SEEN}")]

    @property
    def is_fresh(self) -> bool:
        return self._kept.get("version") == self._version

    @property
    def checks(self) -> list[Check]:
        return [Check.from_data(each) for each in self._kept.get("checks", ())]

    @property
    def project(self) -> str | None:
        return self._kept.get("project")

    def refresh(self) -> None:
        request = {"do": "checks", "visit": self.visit}
        found = (client.is_allowed() and client.ask(self.visit.state, request, _WATCHER_SECONDS)) or {}
        if "checks" not in found:
            from pathlib import Path

            from memtool.sessions.trying import to_enforce
            from memtool.store.store import Store

            found = to_enforce(Store(Path(self.visit.vault)), self.visit.place)
        # A conflict can be decided, or git repaired, without a change to the charter.
        self._kept = found | {"version": None if found["missing"] else self._version}
        with suppress(OSError):
            write_json(self._file, self._kept, durable=False)


def _digest(*places: str) -> str:
    digest = hashlib.sha256()
    for place in places:
        with suppress(OSError), open(place, "rb") as file:
            digest.update(file.read() + b"\0")
    return digest.hexdigest()


class Enforcer:
    def __init__(self, event: HookEvent, visit: Visit, key: str) -> None:
        self.event, self.visit, self.key = event, visit, key
        self._kept, self._call = _Kept(visit), call_in(event.data, event.folders[0])
        self._check: Check | None = None

    def decide(self) -> None:
        # Should working them out anew fail or take too long, the checks that were last in force decide.
        self._match()
        if not self._kept.is_fresh or (self._check and self._check.is_held):
            self._kept.refresh()
            self._match()

    def _match(self) -> None:
        place = self.visit.place
        self._check = stopping_in(self._kept.checks, self._call, place.root, place.main, self.visit.vault)

    @property
    def answer(self) -> str:
        """Empty unless a check applies: a check never allows anything."""
        if (check := self._check) is None:
            return ""
        asks = check.verdict == ASK and self.event.can_ask
        return stop_output(self.event.host, self.event.name, ASK if asks else DENY, _reason(check, asks))

    def finish(self) -> None:
        if check := self._check:
            data, when = self.event.data, now()
            stops.record(self.visit, str(check), self._kept.project, when)
            line = call_line(text_in(data, "tool_name"), data.get("tool_input"))
            outcome = "Stopped" if check.verdict == DENY else "Questioned"
            spool.record(self.visit, self.key, when, "memtool", f"{outcome} {line} ({check})", self.event.id)


def _reason(check: Check, can_ask: bool) -> str:
    """For the agent; or, where the host asks, for the person."""
    said = [f'"{check.rule}" ({check})' if check.rule else f"{check}."]
    if check.is_held:
        said.append("This check was removed outside memtool, and holds until the person confirms that.")
    if check.verdict != ASK:
        return " ".join(["Stopped by the person's charter:", *said, "Do not work around it; tell them what you need."])
    if can_ask:
        return " ".join(["The charter has the person decide this:", *said])
    why = "It needs their yes, and this host cannot ask for it from a hook. Ask them to do it themselves."
    return " ".join(["Stopped by the person's charter:", *said, why])
