"""Whether a check stops a tool call. Hooks import this, so it loads next to nothing."""

import os
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase

from memtool.charter import own_files
from memtool.charter.checks import DENY, Check
from memtool.machine.state import git_folder
from memtool.text.patches import files_in


class Call:
    """What a tool is about to do. Paths are absolute."""

    def __init__(self, folder: str, *tools: str) -> None:
        self.folder, self.tools = folder, tools
        self.commands: list[list[str]] = []
        self.edits: list[str] = []
        self.reads: list[str] = []

    def place(self, path: str) -> str:
        return os.path.join(self.folder, os.path.expanduser(path.replace("\0", "")))

    def runs(self, line: str) -> None:
        # Only a command needs the grammar, and most calls are none.
        from memtool.charter.shell import Script

        script = Script(line, self.folder)
        self.commands += script.commands
        self.edits += script.edits
        self.reads += script.reads

    def patches(self, patch: str) -> None:
        self.edits += map(self.place, files_in(patch))


def stopping_in(checks: Sequence[Check], call: Call, top: str, main: str, vault: str) -> Check | None:
    """In the project at `top`, whose main checkout is `main`; with the checks that every vault has."""
    # An agent may have gone on into a worktree, whose paths are the project's too.
    folder = os.path.realpath(call.folder)
    while git_folder(folder) is None and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    is_worktree = bool(main) and (git_folder(folder) or "").startswith(os.path.join(main, ".git"))
    roots = [top, main, folder] if is_worktree else [top, main]
    checks = [*checks, *own_files.LIFTING] if checks else []
    return own_files.guarding(call.edits, vault) or stopping(checks, call, roots)


def stopping(checks: Sequence[Check], call: Call, roots: Sequence[str]) -> Check | None:
    """The strictest check that applies. `roots` are the folders from which paths are matched."""
    commands = {tuple(words) for words in call.commands}
    # Quoted text is a message or a pattern, and no part of the command, unless the glob has quotes too.
    texts = {
        "command": [_line(words, False) for words in commands],
        "quoting": [_line(words, True) for words in commands],
        "edit": [name for path in call.edits for name in _names(path, roots)],
        "read": [name for path in call.reads for name in _names(path, roots)],
    }

    def applies(check: Check) -> bool:
        if check.subject == "tool":
            return any(_fits(check.glob.lower(), name.lower()) for name in call.tools)
        if check.subject == "command":
            glob = " ".join(check.glob.replace("'", '"').split())
            lines = texts["quoting" if '"' in glob else "command"]
            return any(_fits(glob, line) or (glob.endswith(" *") and _fits(glob[:-2], line)) for line in lines)
        return any(_path_fits(glob, name) for name in texts[check.subject] for glob in _choices(check.glob))

    return min(filter(applies, checks), key=lambda check: (check.verdict != DENY, check.is_held), default=None)


def _line(words: Sequence[str], with_quoted: bool) -> str:
    shown = (word if len(word.split()) == 1 else _quoted(word, with_quoted) for word in words)
    return " ".join(shown)


def _quoted(word: str, with_text: bool) -> str:
    option, sign, text = word.partition("=") if word.startswith("--") and "=" in word.split()[0] else ("", "", word)
    return f'{option}{sign}"{" ".join(text.split()) if with_text else "…"}"'


def _fits(glob: str, text: str) -> bool:
    # Compiling a hundred patterns would take longer than all the rest of the hook.
    plain = glob.partition("[")[0].replace("?", "*").split("*")
    return glob == text or (all(part in text for part in plain) and fnmatchcase(text, glob))


def _choices(glob: str) -> list[str]:
    """`{a,b}` is either."""
    before, _, rest = glob.partition("{")
    listed, closing, after = rest.partition("}")
    if not closing or "," not in listed:
        return [glob]
    return [before + choice + ending for choice in listed.split(",") for ending in _choices(after)]


def _names(path: str, roots: Sequence[str]) -> set[str]:
    """As it is written and where its links lead; from each root that holds it, and whole."""
    found = set()
    for place in {os.path.normpath(path), os.path.realpath(path)}:
        tops = (os.path.join(root, "") for root in roots if root)
        inside = [place.removeprefix(top) for top in tops if place.startswith(top)]
        found |= {f"./{name}" for name in inside} | {place if inside else f"outside:{place}"}
    return {name.replace(os.sep, "/") + ("/" if path.endswith(os.sep) else "") for name in found}


def _path_fits(glob: str, name: str) -> bool:
    """A glob that names a folder covers all in it, and a name that ends in a slash stands for all in it."""
    glob = os.path.expanduser(glob).replace(os.sep, "/")
    if sys.platform != "linux":
        glob, name = glob.casefold(), name.casefold()
    is_outside, name = name.startswith("outside:"), name.removeprefix("outside:")
    if not (name.startswith("./") or os.path.isabs(glob) or (is_outside and glob.startswith("**/"))):
        return False
    wanted, parts = ([part for part in each.split("/") if part not in ("", ".")] for each in (glob, name))
    reached = {0}
    for done, step in enumerate(wanted):
        if name.endswith("/") and len(parts) in reached and "**" not in wanted[:done]:
            return True
        if step == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and _fits(step, parts[n])}
        if not reached:
            return False
    return True
