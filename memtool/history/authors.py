"""Who wrote what, in a vault that several people sync. Git knows, and a header's `by: person` does not."""

from contextlib import suppress
from functools import cached_property

from memtool.errors import MemtoolError
from memtool.git import trees
from memtool.machine.state import read_disposable, write_json
from memtool.store.store import Store

CACHE = "authors.json"
_ME = ""
_NO_ONE = "memtool@localhost"
"""The address under which memtool commits where git knows of none."""


class Authors:
    """For one state of the vault. An author with this person's name, or their address, is this person."""

    def __init__(self, store: Store) -> None:
        self._store, self._git = store, store.git
        self._blamed: dict[str, list[str]] = {}

    def teammate(self, path: str, line: int = 0) -> str:
        """The name of the other person who wrote this line, or else began this file. Empty if it was this person."""
        writers = self._writers.get(path, [_ME])
        if len(writers) == 1 or not line:
            return writers[0]
        if path not in self._blamed:
            self._blamed[path] = self._blame(path)
        return next(iter(self._blamed[path][line - 1 : line]), writers[0])

    def are_several(self, path: str) -> bool:
        """Whether more than one person has written in a file."""
        return len(self._writers.get(path, ())) > 1

    @cached_property
    def _identity(self) -> list[str]:
        """This person's git name and address, in lower case. `.mailmap` can join their several identities."""
        author = self._git.text("var", "GIT_AUTHOR_IDENT", ok=(0, 128)).rpartition(">")[0]
        if author and self._mailmap:
            author = self._git.text("check-mailmap", "--", f"{author}>").removesuffix(">")
        return [part for part in author.casefold().split(" <") if part]

    @cached_property
    def _mailmap(self) -> int:
        """When `.mailmap` was last changed, or 0."""
        with suppress(OSError):
            return (self._store.root / ".mailmap").stat().st_mtime_ns
        return 0

    def _name(self, name: str, address: str) -> str:
        is_me = address == _NO_ONE or name.casefold() in self._identity or address.casefold() in self._identity
        return _ME if is_me else name or address

    @cached_property
    def _writers(self) -> dict[str, list[str]]:
        """For each file that another person has written in, all who have, the first first."""
        place = self._store.cache / CACHE
        try:
            head = self._git.head()
            asker = [*self._identity, self._mailmap]
            cached = read_disposable(place)
            is_usable = cached.get("asker") == asker and (
                cached["head"] == head or trees.is_ancestor(self._git, cached["head"], head or cached["head"])
            )
            if not is_usable:
                cached = {"head": None, "writers": {}}
            writers: dict[str, list[str]] = cached["writers"]
            if head and head != cached["head"]:
                self._take_in(writers, f"{cached['head']}..{head}" if cached["head"] else head)
                with suppress(OSError):
                    write_json(place, {"asker": asker, "head": head, "writers": writers}, durable=False)
        except MemtoolError:
            # What was last known is better than taking everybody's words for this person's.
            return dict(read_disposable(place).get("writers", {}))
        return writers

    def _take_in(self, writers: dict[str, list[str]], commits: str) -> None:
        """Bring `writers` up to date with these commits. Most vaults have one author, and need no look at files."""
        authors = set(self._git.text("log", "--no-merges", "--format=%aN%x00%aE", commits, "--").splitlines())
        if not writers and not any(self._name(*author.split("\0")) for author in authors):
            return
        options = ("--no-merges", "--topo-order", "--reverse", "--name-status", "-M", "-z")
        output = self._git.run("log", *options, "--format=%x01%aN%x00%aE", commits, "--").decode(errors="replace")
        for commit in output.split("\x01")[1:]:
            name, address, *changes = commit.split("\0")
            author, words = self._name(name, address), iter(changes)
            for status in filter(None, map(str.strip, words)):
                path = next(words)
                earlier = writers.pop(path, [] if status == "A" else [_ME])
                if status.startswith("R"):
                    path = next(words)
                # Moving a file is not writing in it.
                involved = earlier if status == "R100" else list(dict.fromkeys([*earlier, author]))
                if status != "D" and any(involved):
                    writers[path] = involved

    def _blame(self, path: str) -> list[str]:
        """The writer of each line."""
        writers, name = [], ""
        with suppress(MemtoolError):
            report = self._git.run("blame", "--line-porcelain", "-w", "-M", "--", path).decode(errors="replace")
            for line in report.split("\n"):
                if line.startswith("author "):
                    name = line.removeprefix("author ")
                elif line.startswith("author-mail "):
                    address = line.removeprefix("author-mail ").strip("<>")
                    writers.append(_ME if address == "not.committed.yet" else self._name(name, address))
        return writers
