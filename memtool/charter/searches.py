"""The protected files of which a search would print lines. Hooks import this only if there is a `read` check.

A search is not stopped for merely passing over such a file, or none could be run from a project's root. So it is tried
first, with `git grep`: that knows each kind of pattern and what git ignores, and can be ended when it takes too long.
A rare option that narrows a search, such as `--max-depth`, is not tried, so the search is stopped as if it had none.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from memtool.charter.commands import Command
from memtool.charter.globs import choices, fits, path_fits
from memtool.charter.matching import Call
from memtool.charter.shell_files import Files, searched_paths
from memtool.errors import MemtoolError
from memtool.git.run import Git, split_nul
from memtool.hosts.host import Search
from memtool.machine.state import git_folder

_SECONDS = 2
_PRINT_NO_LINES = ("--files-with-matches", "--files-without-match", "--files", "--count", "--count-matches", "--quiet")
_SYNTAXES = ("--fixed-strings", "--extended-regexp", "--perl-regexp")
_MODIFIERS = ("--ignore-case", "--word-regexp", "--invert-match")


def printed_files(call: Call, protected: Sequence[str]) -> list[str]:
    """The files of which the call's searches would print lines. Of those that no `protected` glob covers, only some."""
    searches = [(search, call.folder) for search in call.searches]
    searches += [(search, folder) for command, folder in call.commands if (search := _search_by(command))]
    files: list[str] = []
    for search, folder in searches:
        for top in filter(os.path.isdir, Files("", folder).places(search.paths, folder)):
            # The pattern may be malformed, or the folder too large.
            with suppress(MemtoolError, OSError, ValueError):
                files += _Trial(search, folder, top).printed(protected)
    return files


def _search_by(command: Command) -> Search | None:
    """What a command searches for, if it is one that prints lines of the files in a folder."""
    is_rg, is_git = command.program == "rg", command.name == ["git", "grep"]
    is_grep = command.program == "grep" and command.has("--recursive")
    if not (is_rg or is_git or is_grep) or command.has(*_PRINT_NO_LINES, "--file"):
        return None
    patterns = _values(command, "--regexp") or [operand.written for operand in command.operands[:1]]
    paths = searched_paths(command)
    # With no path, it searches its input, or the files that `xargs` takes from that.
    if not patterns or (command.has_input and not paths):
        return None
    options = [option for option in (*_SYNTAXES, *_MODIFIERS) if command.has(option)]
    if is_git:
        options += [option for option in ("--untracked", "--no-index", "--exclude-standard") if command.has(option)]
        return Search(patterns, ["."], options, pathspecs=paths)
    if is_rg:
        return _ripgrep(command, Search(patterns, paths or ["."], ["--perl-regexp", *options]))
    options += {"egrep": ["--extended-regexp"], "fgrep": ["--fixed-strings"]}.get(command.words[0], [])
    globs = _values(command, "--include") + [f"!{glob}" for glob in _values(command, "--exclude")]
    globs += [f"!{glob.rstrip('/')}/" for glob in _values(command, "--exclude-dir")]
    return Search(patterns, paths or ["."], ["--basic-regexp", *options], globs, skips_ignored=False)


def _ripgrep(command: Command, search: Search) -> Search:
    """The search, with what the options of `rg` say about case and about the files to open."""
    if command.has("--smart-case") and "".join(search.patterns).islower():
        search = search._replace(options=[*search.options, "--ignore-case"])
    unrestricted = len(_values(command, "--unrestricted"))
    return search._replace(
        globs=_values(command, "--glob"),
        types=_values(command, "--type"),
        skips_hidden=unrestricted < 2 and not command.has("--hidden"),
        skips_ignored=not unrestricted and not command.has("--no-ignore"),
        globs_override=True,
    )


def _values(command: Command, name: str) -> list[str]:
    return [option.value or "" for option in command.options if name in option.names]


class _Trial:
    """A search of the folder `top`, started in `folder`."""

    def __init__(self, search: Search, folder: str, top: str) -> None:
        self._search, self._folder, self._top = search, folder, os.path.normpath(top)
        self._globs = [choice for glob in search.globs for choice in choices(glob)]
        self._selects = any(not glob.startswith("!") for glob in self._globs)
        self._may_open_ignored = search.globs_override and self._selects
        self._ignored: dict[str, bool] = {}

    def printed(self, protected: Sequence[str]) -> list[str]:
        if self._is_top_excluded():
            names = []
        elif self._search.pathspecs is not None:
            names = self._matching(["--", *self._search.pathspecs])
        elif pathspecs := _pathspecs(protected, self._top):
            ignoring = ["--exclude-standard"] if self._skips_ignored and not self._may_open_ignored else []
            names = list(filter(self._opens, self._matching(["--no-index", *ignoring, "--", *pathspecs])))
        else:
            names = []
        return [os.path.join(self._top, name) for name in names]

    def _is_top_excluded(self) -> bool:
        """Whether the search leaves out the very folder that it is given by name. grep does, and ripgrep does not."""
        if self._search.globs_override or os.path.dirname(self._top) != os.path.normpath(self._folder):
            return False
        return any(glob[:1] == "!" and glob[-1] == "/" and _fits(glob, self._top, ()) for glob in self._globs)

    def _matching(self, where: list[str]) -> list[str]:
        patterns = [word for pattern in self._search.patterns for word in ("-e", pattern)]
        words = ["grep", "-lzI", "--no-color", "--no-full-name", *self._search.options, *patterns, *where]
        try:
            return split_nul(_git(self._top, *words))
        except MemtoolError as error:
            # git can be built without Perl's expressions. Most patterns mean the same as extended ones.
            if "USE_LIBPCRE" not in str(error):
                raise
            return split_nul(_git(self._top, *(word.replace("--perl-regexp", "-E") for word in words)))

    @cached_property
    def _skips_ignored(self) -> bool:
        # A search that is aimed at an ignored folder does read it.
        return self._search.skips_ignored and not self._is_ignored(self._top)

    def _opens(self, name: str) -> bool:
        """Whether the search gets through each folder on the way to a file, and takes the file."""
        search, path, parts = self._search, self._top, name.split("/")
        endings = tuple(f".{kind}" for kind in search.types)
        # Tools differ in the folder from which they match a path.
        starts = (self._folder, self._top)
        for depth, part in enumerate(parts, 1):
            path, is_file = os.path.join(path, part), depth == len(parts)
            # The last glob that fits decides.
            glob = next((glob for glob in reversed(self._globs) if _fits(glob, path, starts)), "")
            if glob.startswith("!"):
                return False
            if glob and search.globs_override:
                continue
            if is_file and ((self._selects and not glob) or (endings and not part.endswith(endings))):
                return False
            if search.skips_hidden and part.startswith("."):
                return False
            if search.skips_ignored and _is_listed(path, search.ignore_files):
                return False
            if self._may_open_ignored and self._skips_ignored and self._is_ignored(path):
                return False
        return True

    def _is_ignored(self, path: str) -> bool:
        if path not in self._ignored:
            folder, name = os.path.split(path)
            # git ends with 128 outside a repository, where nothing is ignored.
            is_named = not git_folder(path) and _git(folder, "check-ignore", "--no-index", f"./{name}", ok=(0, 1, 128))
            self._ignored[path] = bool(is_named)
        return self._ignored[path]


def _fits(glob: str, path: str, starts: Sequence[str]) -> bool:
    """Whether a glob in the manner of `.gitignore` names a path. One with a slash holds from any of the `starts`."""
    glob = glob.removeprefix("!")
    if "/" not in glob.rstrip("/"):
        return fits(glob.rstrip("/"), os.path.basename(path)) and (not glob.endswith("/") or os.path.isdir(path))
    return any(path_fits(glob, "./" + os.path.relpath(path, start).replace(os.sep, "/")) for start in starts)


def _is_listed(path: str, ignore_files: Sequence[str]) -> bool:
    """Whether a file of one of these names, in a folder above the path, has it left out."""
    for file in (folder / name for folder in Path(path).parents for name in ignore_files):
        globs = file.read_text("utf-8", "replace").splitlines() if file.is_file() else []
        fitting = [glob for glob in globs if _fits(glob.strip(), path, [str(file.parent)])]
        if fitting:
            return not fitting[-1].startswith("!")
    return False


def _pathspecs(protected: Sequence[str], top: str) -> list[str]:
    """Where in `top` a protected file may lie. Any folder may be the root of a checkout."""
    rests: set[str] = set()
    for glob in (os.path.expanduser(choice) for written in protected for choice in choices(written)):
        steps = Path(glob).parts if os.path.isabs(glob) else ("**", *Path(glob).parts)
        for place in {top, os.path.realpath(top)}:
            rests.update(_rests(steps, Path(place).parts))
    return [f":(glob){rest}{inside}" for rest in sorted(rests) for inside in ("", "/**")]


def _rests(steps: Sequence[str], parts: Sequence[str]) -> Iterator[str]:
    """What may be left of a glob's steps when they have matched the parts of a folder's path."""
    if not steps or not parts:
        yield "/".join(steps) or "**"
    elif steps[0] == "**":
        yield from _rests(steps[1:], parts)
        yield from _rests(steps, parts[1:])
    elif fits(steps[0], parts[0]):
        yield from _rests(steps[1:], parts[1:])


def _git(folder: str, *words: str, ok: Sequence[int] = (0, 1)) -> bytes:
    # Unlike a vault, the folder may lie deep in its repository. Its configuration must not start a program.
    variables = {"GIT_CEILING_DIRECTORIES": "", "GIT_LITERAL_PATHSPECS": "0"}
    return Git(Path(folder), _SECONDS).run(*words, env=variables, ok=ok, options=("-c", "core.fsmonitor="))
