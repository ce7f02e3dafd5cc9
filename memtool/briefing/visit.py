"""An agent's visit to a folder: which vault it uses, as which reader, and the briefing that it gets there."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

from memtool.briefing import wake
from memtool.errors import MemtoolError, count
from memtool.search.index import Index
from memtool.sessions import consent, projects
from memtool.sessions.consent import Visit
from memtool.sessions.given import Given
from memtool.sessions.place import Place
from memtool.sessions.spooled import open_index
from memtool.store.reader import Reader


def reader_of(index: Index, visit: Visit) -> Reader:
    return Reader(visit.agent, projects.name_of(index.store, visit.place), visit.share)


def brief(index: Index, visit: Visit, waking: wake.Waking, deadline: float | None = None) -> wake.Briefing:
    """With broken settings nothing can be told apart as private, so only the charter is given."""
    try:
        return index.run(
            lambda: wake.wake(index, reader_of(index, visit), replace(waking, place=visit.place), deadline)
        )
    except MemtoolError as error:
        return charter_only(index, visit, waking, error.message)


def charter_only(index: Index, visit: Visit, waking: wake.Waking, why: str) -> wake.Briefing:
    try:
        reader = reader_of(index, visit)
    except MemtoolError:
        reader = Reader(visit.agent, None, visit.share)
    return wake.wake(index, reader, waking, why_not=why)


def routed(index: Index, reader: Reader, place: Place) -> tuple[Index, Visit]:
    """The vault that a folder uses, by the person's choices on this machine."""
    try:
        visit = consent.visit(str(index.store.root), reader.actor, place.folder)
    except (consent.Denied, ValueError) as denied:
        raise MemtoolError("refused", str(denied), "`memtool capture` shows the choices on this machine.") from None
    is_own = visit.vault == str(index.store.root)
    return index if is_own else open_index(Path(visit.vault), index.store.clock), visit


def briefing_for(index: Index, reader: Reader, place: Place, cap: int | None) -> wake.Briefing:
    """What an agent in a folder would be told."""
    own, visit = routed(index, replace(reader, agent=reader.agent or "agent"), place)
    share: Literal["all", "own"] = "own" if "own" in (reader.share, visit.share) else "all"
    reader = Reader(visit.agent, reader.project or projects.name_of(own.store, place), share)
    # The folder tells nothing of a project that was named.
    here = place if reader.project == projects.name_of(own.store, place) else Place()
    return wake.wake(own, reader, wake.Waking(place.branch, capture=visit.capture, cap=cap, place=here))


def as_given(briefing: wake.Briefing, why: str) -> list[Given]:
    parts = ["the charter"] if briefing.charter else []
    parts += [*(each.path for each in briefing.handoffs), *briefing.due, f"{len(briefing.manifest)} manifest items"]
    parts += [count(len(briefing.advice), "lesson")] if briefing.advice else []
    return [("the briefing", None, f"{why}: {', '.join(parts)}")] if briefing.text else []
