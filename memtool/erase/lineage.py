"""Which versions in history are those of one note.

A name alone says nothing, since names are used again, and neither does likeness, since notes share templates.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from memtool.git import trees
from memtool.git.run import Git
from memtool.git.trees import Version
from memtool.history.moves import Content, content_in, moves
from memtool.history.past import Commit
from memtool.machine.files import is_markdown
from memtool.store.documents import Document, parsed
from memtool.text.names import original_of


@dataclass(eq=False)
class Life:
    """A file under one name, from the commit that added it until it was removed or moved."""

    path: str
    born: str
    versions: dict[Version, Commit] = field(default_factory=dict)
    """Oldest first, each with the commit that wrote it."""
    ended: set[str] = field(default_factory=set)
    earlier: list["Life"] = field(default_factory=list)
    later: list["Life"] = field(default_factory=list)
    """The same note, under another name or after it was brought back."""
    copies: list["Life"] = field(default_factory=list)
    merged: list["Life"] = field(default_factory=list)
    """Other notes that were merged into it."""

    @property
    def last(self) -> Version:
        return next(reversed(self.versions))


def _link(earlier: Life, later: Life) -> None:
    if earlier is not later and later not in earlier.later:
        earlier.later.append(later)
        later.earlier.append(earlier)


def _join(one: Life, other: Life) -> None:
    """Two machines made the same file, or a merge made one of theirs."""
    _link(one, other)
    _link(other, one)


def reach(start: Iterable[Life], following: Callable[[Life], Iterable[Life]]) -> list[Life]:
    found = list(dict.fromkeys(start))
    seen = set(found)
    for life in found:
        for other in following(life):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


State = dict[str, tuple[Life, Version]]


def _taken_over(before: list[State], new: dict[str, Version | None]) -> dict[str, Life]:
    """In a merge, a version that one side had already is that side's."""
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
    moved = moves(*({path: each for path, each in side.items() if path not in grown} for side in (old, now)))
    # A file that was changed is taken for another one only on its very bytes, or its id.
    return {
        source: path
        for source, path in moved.items()
        if source != path
        and (path not in old or path in moved or old[source].digest == now[path].digest or old[source].id)
    }


class Lineage:
    def __init__(
        self,
        git: Git,
        commits: list[Commit],
        tip: str,
        on_disk: Mapping[Version, bytes | None] | None = None,
        reading: Callable[[Version, Document], None] | None = None,
    ) -> None:
        """`on_disk` holds versions that git does not have. `reading` is shown each version, once."""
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
        for version, data in self.read(
            each for commit in commits for each in commit.versions if is_markdown(each.path)
        ):
            self.content[version] = Content(version.blob)
            if data is not None and (document := parsed(version.path, data)):
                self.content[version] = content_in(document, version.blob)
                self._merged_refs[version] = document.merged_refs
                if reading:
                    reading(version, document)
        self._walk(tip)
        self._link_returns()

    def read(self, versions: Iterable[Version]) -> Iterable[tuple[Version, bytes | None]]:
        wanted = list(dict.fromkeys(versions))
        yield from ((each, self.on_disk[each]) for each in wanted if each in self.on_disk)
        yield from trees.contents(self.git, (each for each in wanted if each not in self.on_disk))

    def is_standing(self, life: Life) -> bool:
        return life.path in self.standing and self.standing[life.path][0] is life

    def goes_on(self, life: Life) -> bool:
        """Whether it is a file that is there now, under whatever name."""
        return any(map(self.is_standing, reach([life], lambda each: [*each.later, *self.same_id(each)])))

    def last_versions(self) -> dict[Life, Version]:
        """How each note stands, or stood when it was removed."""
        removed = {life: life.last for life in self.lives if not self.goes_on(life)}
        return removed | dict(self.standing.values())

    def ids(self, life: Life) -> set[str]:
        return {self.content[each].id for each in life.versions} - {""}

    def with_id(self, own_id: str) -> list[Life]:
        return self._by_id.get(own_id, [])

    def same_id(self, life: Life) -> list[Life]:
        """An id that two files have held at once was copied, and proves nothing."""
        return [other for each in self.ids(life) - self._shared_ids for other in self._by_id[each]]

    def _walk(self, tip: str) -> None:
        states: dict[str, State] = {}
        children = defaultdict[str, int](int, {tip: 1})
        for parent in (parent for commit in self.commits for parent in commit.parents):
            children[parent] += 1
        for commit in self.commits:
            before = [states.get(parent, {}) for parent in commit.parents] or [{}]
            for parent in commit.parents:
                children[parent] -= 1
                if not children[parent]:
                    states.pop(parent, None)
            written = self._written(commit, before)
            # Most commits have one child, which can take their state over.
            state = dict(before[0]) if commit.parents and children[commit.parents[0]] else before[0]
            for path, held in written.items():
                self.sides[commit.hash, path] = state[path][0] if path in state else None, held and held[0]
                if held:
                    state[path] = held
                else:
                    state.pop(path, None)
            for life, version in filter(None, written.values()):
                self._note(life, version, commit, state)
            states[commit.hash] = state
        self.standing = states.get(tip, {})

    def _written(self, commit: Commit, before: list[State]) -> dict[str, tuple[Life, Version] | None]:
        new = {
            path: Version(path, blob.id) if blob and blob.is_file else None
            for differing in commit.changes
            for path, (_, blob) in differing.items()
            if is_markdown(path)
        }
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
        old = {path: self.content[state[path][1]] for path in new if path in state and state[path][1] != new[path]}
        now = {
            path: self.content[each] for path, each in new.items() if each and state.get(path, (None, None))[1] != each
        }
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
        """Emptying a file ends its note as removing it does, unless all of its lines come back."""
        if old.lines or not new.lines:
            return bool(old.id and new.id) and old.id != new.id
        versions = (each for one in reach([life], lambda one: one.earlier) for each in reversed(one.versions))
        last = next((self.content[each] for each in versions if self.content[each].lines), old)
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
            if life.born == commit.hash and (original := original_of(path)) and original in state:
                state[original][0].copies.append(life)
                if original in ended:
                    _link(ended[original][0], life)

    def _note(self, life: Life, version: Version, commit: Commit, state: State) -> None:
        life.versions[version] = life.versions.pop(version, commit)
        if (own_id := self.content[version].id) and life not in self._by_id[own_id]:
            held = (state.get(other.path) for other in self._by_id[own_id] if other.path != life.path)
            if any(each and self.content[each[1]].id == own_id for each in held):
                self._shared_ids.add(own_id)
            self._by_id[own_id].append(life)

    def _link_returns(self) -> None:
        """A file that was removed has come back if a new one of its name has all of its lines."""
        by_path = defaultdict[str, list[Life]](list)
        for life in self.lives:
            by_path[life.path].append(life)
        for lives in by_path.values():
            for n, life in enumerate(lives):
                if life.later or self.is_standing(life):
                    continue
                old = self.content[life.last]
                for other in lives[n + 1 :]:
                    new = self.content[next(iter(other.versions))]
                    if not other.earlier and (old.digest == new.digest or (old.lines and old.lines <= new.lines)):
                        _link(life, other)
                        break
