"""Which versions in history are those of one note.

A name alone says nothing, since names are used again, and neither does likeness, since notes share templates.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history import past
from memtool.history.moves import Content, content_in, moves
from memtool.history.past import Commit
from memtool.machine.files import is_markdown
from memtool.store.documents import Document, salvaged
from memtool.text.names import original_of


@dataclass(eq=False)
class Life:
    """A file under one name, from the commit that added it until it was removed or moved."""

    path: str
    born: str
    versions: dict[Version, Commit] = field(default_factory=dict)
    """Oldest first, each with the commit that wrote it."""
    ended: set[str] = field(default_factory=set)
    """The commits that removed or moved it."""
    earlier: list["Life"] = field(default_factory=list)
    later: list["Life"] = field(default_factory=list)
    """The same note, under another name or after it was brought back."""
    copies: list["Life"] = field(default_factory=list)
    merged: list["Life"] = field(default_factory=list)
    """Other notes that were merged into it."""

    @property
    def first(self) -> Version:
        return next(iter(self.versions))

    @property
    def last(self) -> Version:
        return next(reversed(self.versions))


def _link(earlier: Life, later: Life) -> None:
    if earlier is not later and later not in earlier.later:
        earlier.later.append(later)
        later.earlier.append(earlier)


def _join(one: Life, other: Life) -> None:
    """Link two lives both ways: two machines made the same file, or a merge made one of theirs."""
    _link(one, other)
    _link(other, one)


def reach(start: Iterable[Life], following: Callable[[Life], Iterable[Life]]) -> list[Life]:
    """These lives, and all that `following` leads to from them, at any distance."""
    reached = list(dict.fromkeys(start))
    seen = set(reached)
    for life in reached:
        for other in following(life):
            if other not in seen:
                seen.add(other)
                reached.append(other)
    return reached


State = dict[str, tuple[Life, Version]]


def _taken_over(before: list[State], new: dict[str, Version | None]) -> dict[str, Life]:
    """The life of each version in a merge that one side had already."""
    for other in before[1:]:
        for path, (life, _) in other.items():
            if path not in new and path in before[0]:
                _join(before[0][path][0], life)
    lives: dict[str, Life] = {}
    for path, version in new.items():
        if same := [state[path][0] for state in before if path in state and state[path][1] == version]:
            lives[path] = same[0]
            for twin in same[1:]:
                _join(same[0], twin)
    return lives


def _moved(old: dict[str, Content], now: dict[str, Content], grown: set[str]) -> dict[str, str]:
    """The files that a commit moved, each with its new path. One that has only grown stays where it is."""
    gone, added = ({path: side[path] for path in side if path not in grown} for side in (old, now))
    moved = moves(gone, added)

    def is_a_move(source: str, path: str) -> bool:
        # A file that was changed is taken for another one only on its very bytes, or its id.
        is_free = path not in old or path in moved
        return source != path and (is_free or old[source].digest == now[path].digest or bool(old[source].id))

    return {source: path for source, path in moved.items() if is_a_move(source, path)}


class Lineage:
    def __init__(
        self,
        git: Git,
        commits: list[Commit],
        tip: str,
        on_disk: Mapping[Version, bytes | None] | None = None,
        on_read: Callable[[Version, Document], None] | None = None,
    ) -> None:
        """`on_disk` holds versions that git does not have. `on_read` is shown each version, once."""
        self.git, self.commits, self.on_disk = git, commits, on_disk or {}
        self.lives: list[Life] = []
        self.content: dict[Version, Content] = {}
        self.sides: dict[tuple[str, str], tuple[Life | None, Life | None]] = {}
        """For each commit and path: whose version it replaced, and whose it wrote."""
        self.standing: State = {}
        """The files at `tip`."""
        self._merged_refs: dict[Version, list[str]] = {}
        self._by_id: dict[str, list[Life]] = defaultdict(list)
        self._shared_ids: set[str] = set()
        for version, data in self.read(version for version in past.versions(commits) if is_markdown(version.path)):
            self.content[version] = Content(version.blob)
            if data is not None and (document := salvaged(version.path, data)):
                self.content[version] = content_in(document, version.blob)
                self._merged_refs[version] = document.merged_refs
                if on_read:
                    on_read(version, document)
        self._walk(tip)
        self._link_returns()

    def read(self, versions: Iterable[Version]) -> Iterable[tuple[Version, bytes | None]]:
        wanted = list(dict.fromkeys(versions))
        yield from ((version, self.on_disk[version]) for version in wanted if version in self.on_disk)
        yield from trees.contents(self.git, (version for version in wanted if version not in self.on_disk))

    def is_standing(self, life: Life) -> bool:
        return life.path in self.standing and self.standing[life.path][0] is life

    def goes_on(self, life: Life) -> bool:
        """Whether it is a file that is there now, under whatever name."""
        return any(map(self.is_standing, reach([life], lambda other: [*other.later, *self.same_id(other)])))

    def last_versions(self) -> dict[Life, Version]:
        """How each note stands, or stood when it was removed."""
        removed = {life: life.last for life in self.lives if not self.goes_on(life)}
        return removed | dict(self.standing.values())

    def ids(self, *lives: Life) -> set[str]:
        """Every id that these files have had."""
        return {self.content[version].id for life in lives for version in life.versions} - {""}

    def with_id(self, note_id: str) -> list[Life]:
        return self._by_id.get(note_id, [])

    def same_id(self, life: Life) -> list[Life]:
        """The files with one of its ids. An id that two files have had at once was copied, and proves nothing."""
        return [other for note_id in self.ids(life) - self._shared_ids for other in self._by_id[note_id]]

    def _walk(self, tip: str) -> None:
        states: dict[str, State] = {}
        children = Counter([tip, *(parent for commit in self.commits for parent in commit.parents)])
        for commit in self.commits:
            before = [states.get(parent, {}) for parent in commit.parents] or [{}]
            for parent in commit.parents:
                children[parent] -= 1
                if not children[parent]:
                    states.pop(parent, None)
            written = self._written(commit, before)
            # Most commits have one child, which can take their state over.
            state = dict(before[0]) if commit.parents and children[commit.parents[0]] else before[0]
            for path, file in written.items():
                self.sides[commit.hash, path] = state[path][0] if path in state else None, file and file[0]
                if file:
                    state[path] = file
                else:
                    state.pop(path, None)
            for life, version in filter(None, written.values()):
                self._note(life, version, commit, state)
            states[commit.hash] = state
        self.standing = states.get(tip, {})

    def _written(self, commit: Commit, before: list[State]) -> dict[str, tuple[Life, Version] | None]:
        """Each note that a commit changes, with its life and new version; `None` where it is removed."""
        new: dict[str, Version | None] = {}
        for differing in commit.changes:
            for path, (_, blob) in differing.items():
                if is_markdown(path):
                    new[path] = Version(path, blob.id) if blob and blob.is_file else None
        lives = _taken_over(before, new)
        for state in before:
            self._follow(commit, state, new, lives)
        for path, version in new.items():
            if version and path not in lives:
                lives[path] = self._born(path, commit)
        for state in before:
            self._note_ends(commit, state, new, lives)
        return {path: (lives[path], version) if version else None for path, version in new.items()}

    def _follow(self, commit: Commit, state: State, new: dict[str, Version | None], lives: dict[str, Life]) -> None:
        """Gives each new version the life that it goes on, or one that follows from another."""
        changed = {path: version for path, version in new.items() if path not in state or state[path][1] != version}
        old = {path: self.content[state[path][1]] for path in changed if path in state}
        now = {path: self.content[version] for path, version in changed.items() if version}
        grown = {path for path in old.keys() & now.keys() if old[path].lines <= now[path].lines}
        moved = _moved(old, now, grown)
        for path in old.keys() & now.keys():
            is_another = self._is_another(state[path][0], old[path], now[path])
            if not is_another and path not in moved and path not in moved.values():
                life = lives.setdefault(path, state[path][0])
                if len(commit.parents) == 1 or new[path] not in life.versions or path in grown:
                    _join(life, state[path][0])
        for source, path in moved.items():
            if path not in lives:
                lives[path] = self._born(path, commit)
            if lives[path].born == commit.hash:
                _link(state[source][0], lives[path])

    def _is_another(self, life: Life, old: Content, new: Content) -> bool:
        """Whether a file has become another note: by its id, or by being emptied and filled with other lines."""
        if old.lines or not new.lines:
            return bool(old.id and new.id) and old.id != new.id
        lives = reach([life], lambda later: later.earlier)
        newest_first = (self.content[version] for earlier in lives for version in reversed(earlier.versions))
        last = next((content for content in newest_first if content.lines), old)
        return not (last.lines <= new.lines or (last.id and last.id == new.id))

    def _born(self, path: str, commit: Commit) -> Life:
        self.lives.append(Life(path, commit.hash))
        return self.lives[-1]

    def _note_ends(self, commit: Commit, state: State, new: dict[str, Version | None], lives: dict[str, Life]) -> None:
        ended = {path: state[path] for path in new if path in state and lives.get(path) is not state[path][0]}
        named = {name: life for path, (life, last) in ended.items() for name in (path, self.content[last].id) if name}
        for life, _ in ended.values():
            life.ended.add(commit.hash)
        for path, life in lives.items():
            refs = self._merged_refs.get(new[path] or life.last, ())
            life.merged += [named[ref] for ref in refs if ref in named and ref != path]
            original = original_of(path) if life.born == commit.hash else None
            if original and original in state:
                state[original][0].copies.append(life)
                if original in ended:
                    _link(ended[original][0], life)

    def _note(self, life: Life, version: Version, commit: Commit, state: State) -> None:
        # A version that returns moves to the end, and keeps the commit that first wrote it.
        life.versions[version] = life.versions.pop(version, commit)
        note_id = self.content[version].id
        if note_id and life not in self._by_id[note_id]:
            other_paths = {other.path for other in self._by_id[note_id]} - {life.path}
            if any(path in state and self.content[state[path][1]].id == note_id for path in other_paths):
                self._shared_ids.add(note_id)
            self._by_id[note_id].append(life)

    def _link_returns(self) -> None:
        """Link each removed file to the next new one of its name that has all of its lines: it has come back."""
        by_path = defaultdict[str, list[Life]](list)
        for life in self.lives:
            by_path[life.path].append(life)
        for lives in by_path.values():
            for n, life in enumerate(lives):
                if life.later or self.is_standing(life):
                    continue
                old = self.content[life.last]
                for other in lives[n + 1 :]:
                    new = self.content[other.first]
                    if not other.earlier and (old.digest == new.digest or (old.lines and old.lines <= new.lines)):
                        _link(life, other)
                        break
