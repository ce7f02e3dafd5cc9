"""Working out what an erase is aimed at: which files, in which versions, with which words."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from memtool.erase import past
from memtool.erase.past import Commit, Version
from memtool.recall.catalog import Catalog
from memtool.recall.entry import plain
from memtool.recall.refs import as_path, resolve
from memtool.store import logs
from memtool.store.documents import CHARTER, Document
from memtool.store.errors import MemtoolError, some
from memtool.store.files import is_markdown
from memtool.store.git import Git
from memtool.store.names import original_of
from memtool.store.prose import QUOTATION, sentences
from memtool.store.reader import Reader, scope_of

_LEAST_WORDS = 4
"""A shorter run stands in other places by chance, unless it holds a long number."""


@dataclass(frozen=True)
class Request:
    ref: str | None = None
    project: str | None = None
    passage: str | None = None


@dataclass
class Target:
    what: str
    """`memory`, `project` or `passage`."""
    live: list[str] = field(default_factory=list)
    """Files that exist and must go."""
    versions: list[Version] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    """Names are made from the text, so they go too."""
    words: list[str] = field(default_factory=list)
    """Runs of its words, in the form of `plain`."""
    hints: list[str] = field(default_factory=list)
    """Texts too short to be cut out elsewhere. Files that hold them are only named."""
    project: str = ""
    log: str = ""
    turns: list[int] = field(default_factory=list)
    whole_turns: bool = False
    origins: list[str] = field(default_factory=list)
    """The turns that it was taken from."""


def id_in(document: Document) -> str:
    """A conflict copy has that of its original."""
    return (document.header.text("id") or document.header.text("conflict_of")) if document.kind != "proposal" else ""


def target_from(noted: dict[str, Any]) -> Target:
    return replace(Target(**noted), versions=[Version(*each) for each in noted["versions"]])


def words_of(text: str) -> list[str]:
    lines = [re.sub(r"^[>\s]+", "", line) for line in text.split("\n")]
    pieces = [*lines, *(each.text for each in sentences("\n".join(lines))), *QUOTATION.findall(text)]
    return [
        each for each in map(plain, pieces) if each.count(" ") > _LEAST_WORDS or re.fullmatch(r" \S+ .*\d{3}.*", each)
    ]


def find(catalog: Catalog, git: Git, history: list[Commit], request: Request) -> Target:
    if (request.ref is None) == (request.project is None) or (request.project and request.passage):
        raise MemtoolError("usage", "Name one thing to erase.", "Give a REF, LOG#TURN, or --project NAME.")
    if request.project is not None:
        return _project(catalog, git, history, request.project)
    turn = re.fullmatch(r"(.+\.md)#(\d{1,9})(?:-(\d{1,9}))?", request.ref or "")
    if turn or request.passage is not None:
        numbers = range(int(turn[2]), int(turn[3] or turn[2]) + 1) if turn else None
        return _passage(catalog, turn[1] if turn else request.ref or "", numbers, request.passage)
    return _memory(catalog, git, history, request.ref or "")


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


class _Documents:
    """What history knows of each markdown version, without its text."""

    def __init__(self, catalog: Catalog, git: Git, history: list[Commit]) -> None:
        self.history = history
        self.ids: dict[Version, str] = {}
        self.projects: dict[Version, str] = {}
        for version, data in past.contents(git, (v for c in history for v in c.versions if is_markdown(v.path))):
            if document := past.parsed(version.path, data):
                self.ids[version] = id_in(document)
                scope = scope_of(catalog.settings, version.path, document.tags, "", document.project, False)
                self.projects[version] = scope.project

    def lineage(self, named: dict[str, str]) -> list[Version]:
        """The versions of files, each given by its last path and its id: under every name that they have had."""
        names, ids, found = dict(named), set(filter(None, named.values())), []
        for commit in self.history:
            # An earlier name counts only before the renaming, since another note may have taken it afterwards.
            renamed = {old: names[new] for new, old in commit.renames.items() if new in names}
            names |= renamed
            for version in commit.versions:
                own = self.ids.get(version, "")
                if own in ids or (version.path in names and (not own or not names[version.path])):
                    found.append(version)
                    names.setdefault(version.path, own)
        return list(dict.fromkeys(found))


def _memory(catalog: Catalog, git: Git, history: list[Commit], ref: str) -> Target:
    known, store = _Documents(catalog, git, history), catalog.store
    path = as_path(store.root, ref)
    documents: list[Document] = []
    try:
        entry = catalog.entries.get(path) or resolve(catalog, Reader(), ref)
        store.require_writable(entry.path)
        # Its conflict copies are other versions of it.
        live = [entry.path, *(each for each in catalog.entries if original_of(each) == entry.path)]
        named = dict.fromkeys(live, "") | {entry.path: entry.id}
        documents += [] if entry.skipped else [store.read(entry.path)]
    except MemtoolError as error:
        last = next(
            (v for c in history for v in c.written if ref and (v.path == path or known.ids.get(v) == ref)), None
        )
        if error.code != "not-found" or last is None or not is_markdown(last.path):
            raise
        # A rule may hide a file that is still there.
        is_there = last.path == path and (store.root / path).is_file()
        named, live = {last.path: known.ids.get(last, "")}, [path] * is_there
    if CHARTER in named:
        raise MemtoolError("refused", "The charter cannot be erased.", "Erase the memory that a rule came from.")
    while True:
        versions = known.lineage(named)
        documents += filter(None, (past.parsed(v.path, data) for v, data in past.contents(git, versions)))
        # What was merged into it is part of it.
        merged = {name for document in documents for name in document.merged_refs} - {*named, *named.values()}
        more = {v.path: own for v, own in known.ids.items() if merged & {v.path, own} and v not in versions}
        more = {each: own for each, own in more.items() if each not in named and not _stands(catalog, each, own)}
        if not more:
            break
        named |= more
    spoken = [turn.text for each in documents if each.kind == "session" for turn in logs.turns(each)]
    texts = [text for each in documents if each.kind != "session" for text in (each.body, each.header.text("title"))]
    target = _files(catalog, "memory", known, live, versions, named)
    target.words = sorted({words for text in {*texts} for words in words_of(text)})
    target.hints = sorted({plain(text) for text in texts if len(plain(text)) > 7 and not words_of(text)})
    target.log = next(iter(named)) if spoken else ""
    target.origins = sorted({each.from_ for each in documents if re.fullmatch(r"sessions/.*#\d+", each.from_)})
    return target


def _stands(catalog: Catalog, path: str, own_id: str) -> bool:
    return path in catalog.entries and catalog.entries[path].id == own_id


def _project(catalog: Catalog, git: Git, history: list[Commit], name: str) -> Target:
    """A file belongs to the project that its last version names."""
    known, settings = _Documents(catalog, git, history), catalog.settings
    present = [entry for entry in catalog.entries.values() if not catalog.store.is_read_only(entry.path)]
    last = {entry.ref: (entry.path, entry.id, entry.scope(settings).project) for entry in present}
    moved: set[str] = set()
    for commit in history:
        for version in commit.written:
            if version in known.ids and (known.ids[version] or version.path not in {*moved, *catalog.entries}):
                last.setdefault(
                    known.ids[version] or version.path, (version.path, known.ids[version], known.projects[version])
                )
        moved.update(commit.renames.values())
    named = {
        path: own for path, own, project in last.values() if name.strip() and project.casefold() == name.casefold()
    }
    if not named:
        others = sorted({project for *_, project in last.values() if project})
        hint = f"Its projects are: {some(others, 12)}." if others else "No file names a project."
        raise MemtoolError("not-found", f"The vault holds nothing of a project {name!r}.", hint)
    live = sorted(path for path, own in named.items() if _stands(catalog, path, own))
    target = _files(catalog, "project", known, live, known.lineage(named), named)
    target.project = name
    return target


def _files(
    catalog: Catalog, what: str, known: _Documents, live: list[str], versions: list[Version], named: dict[str, str]
) -> Target:
    others = catalog.entries.keys() - set(live)
    # A copy that shares the id is another file, and stays.
    versions = [
        v for v in versions if v.path in named or not (known.ids.get(v) and _stands(catalog, v.path, known.ids[v]))
    ]
    paths = sorted({*named, *(version.path for version in versions)} - others)
    return Target(what, live, versions, sorted(set(filter(None, named.values()))), paths)
