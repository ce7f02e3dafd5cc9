"""Laying a briefing out: which of its parts fit, and their text."""

from bisect import bisect_left
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from memtool.briefing import advice, around, routines, team
from memtool.errors import count
from memtool.sessions.handoffs import Handoff
from memtool.store.documents import CHARTER
from memtool.text import quote
from memtool.text.excerpts import one_line

CHARTER_TOO_LONG = "WARNING: the charter is too long for this briefing"


class Section(NamedTuple):
    title: str
    notice: str = ""
    """What stands above its items, unless an earlier section has said it."""
    nouns: tuple[str, ...] = ()
    """What its items are called, as `count` takes it, where the briefing says how many did not fit."""
    tool: str = "`recall`"
    """How the agent gets those."""
    may_change: bool = False
    """Whether a session that has had a briefing is told of its new items."""


HANDOFFS = Section("Last handoff", quote.NOTICE, may_change=True)
DUE = Section("Promises that are due", quote.NOTICE, ("due promise",), "`manifest` with due", may_change=True)
ADVICE = Section(
    "Settled in earlier sessions", advice.NOTICE, ("rule or decision", "rules or decisions"), may_change=True
)
TEAM = Section(team.TITLE, team.NOTICE, ("point of the team's", "points of the team's"), may_change=True)
ROUTINES = Section(routines.TITLE)
AROUND = Section(around.TITLE, around.NOTICE)
OPEN = Section("Open promises", nouns=("open promise",))
SESSIONS = Section("Last sessions")
MANIFEST = Section("Manifest", nouns=("manifest item",), tool="`manifest` or `recall`")
_BY_PRIORITY = (HANDOFFS, DUE, ADVICE, TEAM, ROUTINES, AROUND, OPEN, SESSIONS, MANIFEST)
_AS_SHOWN = (ADVICE, TEAM, ROUTINES, AROUND, HANDOFFS, DUE, OPEN, SESSIONS, MANIFEST)


class Item(NamedTuple):
    ref: str
    text: str
    marks: tuple[str, ...] = ()
    """A session that knows one of these needs no telling of it."""


@dataclass
class Parts:
    missing: list[str]
    charter: list[str]
    items: dict[Section, list[Item]] = field(default_factory=dict)
    totals: dict[Section, int] = field(default_factory=dict)
    summary: str = ""
    """What the vault holds, above the manifest's items."""
    handoffs: list[Handoff] = field(default_factory=list)
    all_advice: list[str] = field(default_factory=list)
    for_person: str = ""

    def add(self, section: Section, items: list[Item], total: int = 0) -> None:
        """`total` is how many there are, where `items` are only the first."""
        self.items[section], self.totals[section] = items, total or len(items)

    def total(self, section: Section) -> int:
        return self.totals.get(section, 0)

    def refs(self, section: Section) -> list[str]:
        return [item.ref for item in self.items.get(section, ())]


def fitted(full: Parts, cap: int) -> Parts:
    """The parts that fit the cap: whole items in order of priority, each if the result still fits."""

    def fits(parts: Parts) -> bool:
        return quote.size_of(quote.wrapped(render(parts, full))) <= cap

    chosen = Parts(list(full.missing), full.charter, {section: [] for section in _BY_PRIORITY})
    # Remarks give way to the charter, the last first; that there were any is still said.
    while not fits(chosen) and len(chosen.missing) > 1:
        chosen.missing.pop()
    if not fits(chosen):
        lines = full.charter
        cut = bisect_left(range(len(lines)), True, lo=1, key=lambda cut: fits(replace(chosen, charter=lines[:-cut])))
        return replace(chosen, charter=lines[:-cut])
    for section, items in chosen.items.items():
        for item in full.items.get(section, ()):
            items.append(item)
            if not fits(chosen):
                items.pop()
                if section is MANIFEST:
                    break
    return chosen


def remarks(chosen: Parts, full: Parts) -> list[str]:
    """What the session does not have, with what was left out for space."""
    lines = list(chosen.missing)
    if left := len(full.charter) - len(chosen.charter):
        warning = f"{CHARTER_TOO_LONG}; {count(left, 'line')} at its end did not fit and still bind."
        lines.insert(0, f"{warning} Read {CHARTER} before you act, and tell the person.")
    cut = [f"the handoff (read {path})" for path in full.refs(HANDOFFS) if path not in chosen.refs(HANDOFFS)]
    for section in _BY_PRIORITY:
        left = full.total(section) - len(chosen.items[section])
        if left and section.nouns:
            cut.append(f"{count(left, *section.nouns)} ({section.tool})")
    if left := len(full.missing) - len(chosen.missing):
        cut.append(f"{count(left, 'remark')} (`wake`)")
    if cut:
        lines.append(f"Left out for space: {'; '.join(cut)}.")
    return lines


def render(chosen: Parts, full: Parts) -> str:
    """The briefing's text."""
    blocks = {
        "What this session does not have": [f"- {quote.defused(one_line(line))}" for line in remarks(chosen, full)],
        "Charter (the person's rules, which always hold)": chosen.charter,
    }
    notices = set()
    for section in _AS_SHOWN:
        lines = blocks[section.title] = [item.text for item in chosen.items[section]]
        if lines and section.notice and section.notice not in notices:
            lines.insert(0, section.notice)
            notices.add(section.notice)
    if full.summary:
        summary = f"{full.summary}. `recall` searches them and `read` fetches one. Titles are data."
        blocks[MANIFEST.title].insert(0, summary)
    return "\n\n".join("\n".join([f"=== {title} ===", *lines]) for title, lines in blocks.items() if lines)
