"""`share`: what of a project's memory may go into its repository, and writing there what the person has chosen."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from memtool.briefing.advice import conclusions_for
from memtool.briefing.routines import routines
from memtool.charter import sections
from memtool.charter.check_lines import checks_on
from memtool.charter.in_force import in_force
from memtool.errors import MemtoolError
from memtool.git.run import Git
from memtool.machine import files
from memtool.markdown.blocks import blocks, leads_in, without_comments
from memtool.readings.conclusions import newest_first
from memtool.readings.file import FINDING, digest_of
from memtool.review.lesson import headed
from memtool.search.index import Index
from memtool.search.private_names import without_private_names
from memtool.sessions import projects
from memtool.sessions.place import Place
from memtool.store.documents import PERSON
from memtool.store.reader import Reader
from memtool.store.transaction import transaction
from memtool.team import choices, file
from memtool.team.file import NAME, ROUTINE, RULE, Item
from memtool.team.written import note_written, written_to
from memtool.text.encoding import decode
from memtool.text.excerpts import one_line
from memtool.text.secrets import redact, redact_part

NEW, SHARED, CHANGED, GONE, REMOVED = "new", "shared", "changed", "gone", "removed"
_NOT_FOR_OTHERS = re.compile(r"\[(?:redacted|erased|private)|<!--|-->|/home/|/Users/|\\Users\\")


@dataclass(frozen=True)
class Point:
    """One line of the checklist."""

    id: str
    """A digest of its wording, so that nothing is shared but what was shown."""
    kind: str
    text: str
    checks: list[str]
    author: str
    day: str
    state: str
    """`new`; `shared`; `changed` since it was shared; `gone` from the vault; `removed` from the file by hand."""


@dataclass(frozen=True, kw_only=True)
class Shared:
    project: str
    path: str
    points: list[Point]
    """What you can share, and what you have."""
    others: list[Point]
    """What the file says that did not come from this vault."""
    read: bool | None
    """Whether your agents are given those. `None` until you have said."""
    checks: choices.CheckChange | None
    """What accepting the file's checks would change."""
    written: int = 0
    removed: int = 0
    missing: list[str] = field(default_factory=list)


def _charter_rules(index: Index, project: str) -> Iterator[Item]:
    """The rules in the charter's sections for this project. The general ones are the person's own affair."""
    text = without_comments(in_force(index.store, []))
    written, scopes, rules = text.split("\n"), sections.projects_by_line(text), list[Item]()
    for block in blocks(text, True):
        if block.kind not in ("item", "paragraph") or project.casefold() not in (scopes[block.start] or ()):
            continue
        lines, margin = block.text.split("\n"), written[block.start]
        prose = one_line(" ".join(line for line in lines if not checks_on(line)))
        step = re.match(r"\s*(\d+)[.)]", margin)
        is_nested, is_further_step = margin.startswith(("  ", "\t")), step and block.lead_ins and step[1] != "1"
        if prose and rules and (is_nested or is_further_step):
            # What is nested in a rule, or a further step of it, means nothing alone.
            rules[-1] = replace(rules[-1], wording=f"{rules[-1].wording} {f'({step[1]})' if step else '·'} {prose}")
        elif prose and not leads_in(block):
            # A heading or a lead-in may be what makes "push to main" a prohibition.
            title = sections.title_of(block.headings[-1]).rstrip(":")
            opening = [f"**{title}:**"] if title and title != sections.PROMOTED else []
            number = ["(1)"] if step and block.lead_ins else []
            rules.append(Item(RULE, one_line(" ".join([*opening, *block.lead_ins, *number, prose]))))
        if rules:
            checks = tuple(str(check) for line in lines for check in checks_on(line))
            rules[-1] = replace(rules[-1], checks=rules[-1].checks + checks)
    yield from (replace(rule, day=str(index.store.today()), key=digest_of(rule.wording)) for rule in rules)


def _lessons(index: Index, reader: Reader) -> Iterator[Item]:
    """The present rules and decisions that the person gave in this project, each in its reader's wording."""
    catalog = index.catalog()
    if not (conclusions := conclusions_for(index, catalog, reader)):
        return
    for lesson in newest_first(conclusions.on(sorted(conclusions.keys))):
        answer, fact = lesson.answer, lesson.answer.fact
        is_persons = answer.is_persons and not catalog.authors.teammate(answer.source.path)
        is_of_project = answer.source.scope(catalog.settings).project.casefold() == (reader.project or "").casefold()
        if is_persons and is_of_project and fact.says and lesson.sort != FINDING:
            wording = redact_part(
                headed(fact.matter, fact.says, "**"), conclusions.shelf.text_with_secrets(answer.source)
            )
            day = answer.statement.turn.time.date() if answer.statement.turn else answer.source.date
            yield Item(lesson.sort, wording, day=str(day or index.store.today()), key=digest_of(lesson.key))


def _candidates(index: Index, project: str, author: str, missing: list[str]) -> list[Item]:
    # What an agent in the project may know holds nothing private, and nothing of another project.
    reader, catalog = Reader("share", project), index.catalog()
    commands = [
        Item(ROUTINE, f"`{routine.line.text}`", day=routine.line.ran, key=digest_of(routine.line.text))
        for routine in routines(catalog, reader, None)
    ]
    fit = {}
    for item in (*_charter_rules(index, project), *_lessons(index, reader), *commands):
        text = without_private_names(catalog, redact(" ".join([item.wording, *item.checks])))
        if _NOT_FOR_OTHERS.search(text) or f"{Path.home()}{os.sep}" in text:
            missing.append(f"Not offered, for a secret, a private note or a home folder in it: {one_line(text, 70)}")
        else:
            fit[item.seal] = replace(item, author=author)
    return list(fit.values())


def _author(place: Place) -> str:
    name = one_line(re.sub(r"[()<>]", " ", Git(Path(place.top)).text("config", "user.name", ok=(0, 1))), 60)
    if not name:
        hint = 'Set it with `git config user.name "YOUR NAME"`.'
        raise MemtoolError("refused", "git does not know your name here, and each point bears its author's.", hint)
    return name


def _point(item: Item, state: str) -> Point:
    return Point(item.seal, item.kind, item.wording, list(item.checks), item.signed_by, item.day, state)


class Sharing:
    """One project's file beside what the vault could give it."""

    def __init__(self, index: Index, place: Place) -> None:
        if not place.top:
            message = f"{place.folder} is in no project's git repository."
            raise MemtoolError("usage", message, "Run this in the repository that your team works in.")
        self.store, self.place, self.missing = index.store, place, list[str]()
        self.project, self.author = projects.name_of(self.store, place) or "", _author(place)
        self.offered = _candidates(index, self.project, self.author, self.missing)
        self._read()

    def _read(self) -> None:
        self.data, self.text = file.read_text(self.place.top)
        self.items = file.items_in(self.text)
        self.written = written_to(self.store, self.project)
        self.others = self.written.others(self.items)
        # An item that someone has edited is theirs as much as ours, and is left alone from then on.
        signed = (item for item in self.items if item.author == self.author and not item.is_edited)
        self.mine = {item.seal: item for item in signed if self.written.is_ours(item)}

    def _outdated(self) -> list[Item]:
        """Our items in the file whose wording the vault no longer has."""
        offered = {item.seal for item in self.offered}
        return [old for seal, old in self.mine.items() if seal not in offered]

    def _points(self) -> Iterator[Point]:
        standing = {item.seal for item in self.items} | {item.sealed_as for item in self.items}
        outdated = self._outdated()
        for item in self.offered:
            if item.seal in self.mine:
                yield _point(self.mine[item.seal], SHARED)
            elif item.seal not in standing:
                state = REMOVED if self.items and self.written.should_stand(item) else NEW
                yield _point(item, CHANGED if any(old.key == item.key for old in outdated) else state)
        changed_keys = {item.key for item in self.offered if item.seal not in standing}
        yield from (_point(old, GONE) for old in outdated if old.key not in changed_keys)

    def state(self) -> Shared:
        is_read = choices.is_read(self.store, self.project)
        return Shared(
            project=self.project,
            path=str(Path(self.place.top, NAME)),
            points=list(self._points()),
            others=[_point(item, "") for item in self.others],
            read=is_read,
            checks=choices.check_change(self.store, self.project, self.others) if is_read is not False else None,
            missing=self.missing,
        )

    def answer(self, reads: bool) -> None:
        with transaction(self.store) as current:
            projects.register(current, self.place, PERSON)
        choices.note_answer(self.store, self.project, reads)

    def enforce(self, change_id: str) -> None:
        change = choices.check_change(self.store, self.project, self.others)
        if change is None or change.id != change_id:
            message = f"The checks in {NAME} are not those that {change_id!r} stood for. Nothing was accepted."
            raise MemtoolError("changed", message, "Run `memtool share` to see them as they are now.")
        self.answer(True)
        choices.accept_checks(self.store, self.project, self.others)

    def write(self, add: Sequence[str], drop: Sequence[str]) -> tuple[int, int]:
        """Share the points with these ids, and take those out. Gives how many were written, and how many removed."""
        points = {point.id: point for point in self._points()}
        if unknown := next((seal for seal in (*add, *drop) if seal not in points), None):
            message = f"No point has the id {unknown!r}; its wording may have changed. Nothing was written."
            raise MemtoolError("not-found", message, "`memtool share` lists them.")
        by_seal = {item.seal: item for item in (*self.mine.values(), *self.offered)}
        wanted = [seal for seal in dict.fromkeys(add) if seal not in drop]
        added = [by_seal[seal] for seal in wanted if points[seal].state not in (SHARED, GONE)]
        replaced_keys = {by_seal[seal].key for seal in (*wanted, *drop) if points[seal].state == CHANGED}
        removed = [old for old in self._outdated() if old.key in replaced_keys and old.seal not in drop]
        removed += [old for seal, old in self.mine.items() if seal in drop]
        if not added and not removed:
            return 0, 0
        if file.has_conflict(self.text):
            raise MemtoolError("refused", f"A git merge has left a conflict in {NAME}.", "Resolve it, and share again.")
        data = decode(self.data)[1].encode(file.changed(self.text, removed, added), NAME)
        with transaction(self.store) as current:
            projects.register(current, self.place, PERSON)
            note_written(current, self.project, [*self.mine.values(), *added], removed)
        files.write_file(Path(self.place.top, NAME), data)
        self._read()
        return len(added), sum(points[seal].state not in (NEW, REMOVED) for seal in set(drop))


def share(
    index: Index, place: Place, add: Sequence[str], drop: Sequence[str], read: bool | None, enforce: str | None
) -> Shared:
    """How things stand, after whatever was asked for. memtool makes no commit in the project's repository."""
    sharing = Sharing(index, place)
    written, removed = sharing.write(add, drop)
    if enforce is not None:
        sharing.enforce(enforce)
    if read is not None:
        sharing.answer(read)
    return replace(sharing.state(), written=written, removed=removed)
