"""From what the person has named to the versions that go, and to those that only might be meant."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import date

from memtool.erase import copies, present
from memtool.erase.lineage import Life, Lineage, reach
from memtool.erase.projects import Labels
from memtool.erase.targets import Target, target_of, words_of
from memtool.errors import MemtoolError, some
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history.past import Commit
from memtool.machine.files import is_markdown
from memtool.privacy.notes import is_log
from memtool.search.catalog import Catalog
from memtool.search.entry import plain
from memtool.search.refs import as_path, resolve
from memtool.store import logs
from memtool.store.documents import CHARTER, Document, parsed
from memtool.store.reader import Reader
from memtool.text.excerpts import one_line

_ALIKE = 50


@dataclass(frozen=True)
class EraseRequest:
    ref: str | None = None
    project: str | None = None
    passage: str | None = None
    also: tuple[str, ...] = ()


@dataclass(frozen=True)
class Going:
    """One version that goes."""

    path: str
    blob: str
    """git's id for it; empty for one that git does not have."""
    date: date | None
    """Of its commit; `None` for one that is not committed."""
    text: str
    """In a preview: a line by which to know it."""


@dataclass(frozen=True)
class Candidate:
    """A removed file that may be an earlier form of it. It stays, unless the person adds it."""

    key: str
    path: str
    why: str
    versions: list[Going]


@dataclass
class Choice:
    target: Target
    commits: list[Commit]
    going: list[Going] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)

    @property
    def version(self) -> str:
        """A digest of what goes. A log grows by itself, so it counts by its name."""
        target = self.target
        files = {each.path if is_log(each.path) else " ".join(each) for each in target.versions}
        facts = [*sorted(files), target.log, *map(str, target.turns), *target.words, *target.lines]
        return hashlib.sha256("\n".join(facts).encode(errors="replace")).hexdigest()[:16]


def choose(catalog: Catalog, git: Git, request: EraseRequest) -> Choice:
    if (request.ref is None) == (request.project is None) or (request.project and request.passage):
        raise MemtoolError("usage", "Name one thing to erase.", "Give a REF, LOG#TURN, or --project NAME.")
    store, ref = catalog.store, request.ref or ""
    now = present.present(store, git, _files_there(catalog, as_path(store.root, ref)))
    turn = re.fullmatch(r"(.+\.md)#(\d{1,9})(?:-(\d{1,9}))?", ref)
    if turn or request.passage is not None:
        _added([], request.also)
        numbers = range(int(turn[2]), int(turn[3] or turn[2]) + 1) if turn else None
        return Choice(_passage(catalog, turn[1] if turn else ref, numbers, request.passage), now.commits)
    return _whole_files(_Chooser(catalog, git, now), request, now.commits)


def _files_there(catalog: Catalog, named: str) -> set[str]:
    paths = {path for path in catalog.entries if not catalog.store.is_read_only(path)}
    # A rule may hide a file that is still there.
    if is_markdown(named) and catalog.settings.ignores(named) and catalog.store.place(named).is_file():
        paths.add(named)
    return paths


def _whole_files(chooser: "_Chooser", request: EraseRequest, commits: list[Commit]) -> Choice:
    store, ref = chooser.catalog.store, request.ref or ""
    named = chooser.of_project(request.project) if request.project is not None else [chooser.named(ref)]
    lives = chooser.whole(named)
    added = _added(chooser.doubtful(lives), request.also)
    lives = chooser.whole([*named, *added])
    target = target_of(chooser.lineage, "memory" if request.project is None else "project", lives)
    target.projects = [request.project.casefold()] if request.project else []
    target.as_shown = {path: present.on_disk(store, path)[0].blob for path in target.live}
    target.log = named[0].path if request.project is None and named[0].last in chooser.logs else ""
    going = chooser.listed(lives, set(target.versions))
    for copy in copies.versions_of(store, target):
        target.take_in(copy.document)
        going.append(Going(copy.name, "", None, one_line(copy.document.body, 60)))
    target.tidy()
    candidates = [
        Candidate(
            _key(life), life.path, why, chooser.listed([each for each in chooser.whole([life]) if each not in lives])
        )
        for life, why in chooser.doubtful(lives)
    ]
    return Choice(target, commits, going, candidates)


def _key(life: Life) -> str:
    return f"{life.path}@{life.last.blob[:7]}"


def _added(doubtful: list[tuple[Life, str]], keys: tuple[str, ...]) -> list[Life]:
    found = []
    for key in keys:
        fitting = [life for life, _ in doubtful if key in (_key(life), life.path)]
        if len({_key(life) for life in fitting}) != 1:
            offered = some(list(dict.fromkeys(_key(life) for life, _ in doubtful)), 12) or "none"
            raise MemtoolError(
                "not-found",
                f"{key!r} does not name one candidate. Nothing was changed.",
                f"The candidates are: {offered}.",
            )
        found += fitting
    return found


def _passage(catalog: Catalog, ref: str, numbers: range | None, passage: str | None) -> Target:
    log = catalog.store.read(resolve(catalog, Reader(), ref).path)
    if log.kind != "session":
        raise MemtoolError("usage", f"{log.path} is not a session log.", "Erase a memory whole, without a passage.")
    turns = [turn for turn in logs.turns(log) if numbers is None or turn.number in numbers]
    if passage is not None:
        turns = [turn for turn in turns if plain(passage).strip() and plain(passage) in plain(turn.text)]
    if not turns:
        message = f"{log.path} has no such {'turn' if passage is None else 'passage'}. Nothing was changed."
        raise MemtoolError("not-found", message, f"`memtool show {log.path}` prints it.")
    words = [each for turn in turns for each in words_of(turn.text)] if passage is None else [plain(passage)]
    numbered = [turn.number for turn in turns]
    return Target("passage", words=words, log=log.path, turns=numbered, whole_turns=passage is None)


def _last_new_line(text: str, known: set[str]) -> str:
    lines = [line for line in text.split("\n") if line.strip()]
    new = [line for line in lines if line not in known] or lines
    telling = [line for line in new if not re.match(r"\s*(?:#|[-*+] \[.\])", line)] or new
    known.update(lines)
    return one_line("".join(telling[-1:]), 60)


class _Chooser:
    def __init__(self, catalog: Catalog, git: Git, now: present.Present) -> None:
        self.catalog = catalog
        self.labels = Labels()
        self.logs: set[Version] = set()
        self.lineage = Lineage(git, now.commits, now.commits[-1].hash, now.on_disk, self._reading)

    def _reading(self, version: Version, document: Document) -> None:
        self.labels.read(version, document)
        if document.kind == "session":
            self.logs.add(version)

    def named(self, ref: str) -> Life:
        """The file that is there; else the last that had this path or id."""
        lineage, store = self.lineage, self.catalog.store
        path = as_path(store.root, ref)
        try:
            path = path if path in lineage.standing else resolve(self.catalog, Reader(), ref).path
            store.require_writable(path)
            life = lineage.standing[path][0]
        except MemtoolError as error:
            earlier = [each for each in lineage.lives if each.path == path] or lineage.with_id(ref)
            if error.code != "not-found" or not earlier:
                raise
            # One that was renamed is still there, and was not forgotten.
            life = ([each for each in earlier if each.ended and not each.later] or earlier)[-1]
        if life.path == CHARTER:
            raise MemtoolError("refused", "The charter cannot be erased.", "Erase the memory that a rule came from.")
        return life

    def of_project(self, name: str) -> list[Life]:
        """A note belongs to the project that its last version names."""
        versions, settings = self.lineage.last_versions(), self.catalog.settings
        last = {life: self.labels.project(version, settings) for life, version in versions.items()}
        found = [life for life, project in last.items() if name.strip() and project.casefold() == name.casefold()]
        if not found:
            others = sorted(set(filter(None, last.values())))
            hint = f"Its projects are: {some(others, 12)}." if others else "No file names a project."
            raise MemtoolError("not-found", f"The vault holds nothing of a project {name!r}.", hint)
        return found

    def whole(self, named: list[Life]) -> list[Life]:
        """With every earlier name, its conflict copies and what was merged into it; never another file that stands."""
        lineage = self.lineage

        def parts(life: Life) -> list[Life]:
            same = [*life.earlier, *lineage.same_id(life), *(each for each in life.later if each.path == life.path)]
            absorbed = [each for each in (*life.merged, *life.copies) if not lineage.goes_on(each)]
            copies_there = [each for each in life.copies if lineage.is_standing(each)]
            return [*(each for each in same if not lineage.is_standing(each)), *absorbed, *copies_there]

        return reach(named, parts)

    def doubtful(self, lives: list[Life]) -> list[tuple[Life, str]]:
        lineage, own = self.lineage, set(lives)
        names, ids = {life.path for life in lives}, {each for life in lives for each in lineage.ids(life)}
        births = {life.born: life for life in lives if not life.earlier}
        found = []
        for life in lineage.lives:
            if life in own or life.later or lineage.is_standing(life):
                continue
            if successor := next(
                (births[each] for each in life.ended if each in births and self._are_alike(life, births[each])), None
            ):
                found.append((life, f"it was removed when {successor.path} began, and is much like it"))
            elif life.path in names or lineage.ids(life) & ids:
                found.append((life, f"it had the same {'name' if life.path in names else 'id'}"))
        return found

    def _are_alike(self, earlier: Life, later: Life) -> bool:
        from rapidfuzz.fuzz import token_set_ratio

        texts = [data or b"" for _, data in self.lineage.read([earlier.last, next(iter(later.versions))])]
        return token_set_ratio(texts[0], texts[-1]) >= _ALIKE

    def listed(self, lives: list[Life], only: set[Version] | None = None) -> list[Going]:
        """Each with the last line that is new in it: that is the person's own, where the first is a template's."""
        written = {
            each: commit
            for life in sorted(lives, key=self.lineage.lives.index)
            for each, commit in life.versions.items()
        }
        written = {each: commit for each, commit in written.items() if only is None or each in only}
        texts, found, known = dict(self.lineage.read(each for each in written if each not in self.logs)), [], set[str]()
        for version, commit in written.items():
            document = parsed(version.path, texts.get(version) or b"")
            said = _last_new_line(document.body if document else "", known)
            blob = "" if version.blob.startswith(present.ON_DISK) else version.blob
            found.append(Going(version.path, blob, commit.day, said))
        return found
