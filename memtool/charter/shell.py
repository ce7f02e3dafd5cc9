"""What a shell line would do: its simple commands, and the files that they plainly edit or read.

Hooks import this, so it loads next to nothing.
"""

import os
import re
from collections.abc import Iterator
from importlib import import_module
from itertools import islice, pairwise

from tree_sitter import Language, Node, Parser

from memtool.machine.imports import defer_package
from memtool.text.patches import files_in

# The grammar's `__init__` takes as long to import as Python takes to start.
defer_package("tree_sitter_bash")
_BASH = Language(import_module("tree_sitter_bash._binding").language())

_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish"}
_WRAPPERS = {"sudo", "doas", "env", "command", "builtin", "exec", "time", "timeout", "nohup", "nice", "xargs"}
_WRAPPERS |= {"stdbuf", "setsid", "watch", "npx", "uvx"}
_OWN_OPTIONS = {"git": ("-C", "-c", "--git-dir", "--work-tree", "--namespace"), "memtool": ("--vault",)}
"""Those before a subcommand that take a value."""
_READERS = {"cat", "head", "tail", "less", "more", "nl", "cut", "sort", "diff", "source", "."}
_SEARCHERS = {"grep", "rg", "sed", "awk"}
_SEARCH_OPTIONS = ("-A", "-B", "-C", "-m", "-g", "-t", "--glob", "--type", "--include", "--exclude", "--exclude-dir")
_WRITERS = {"tee", "touch", "truncate"}
_HERE_DOCUMENT = r"""(?ms)(?<!<)<<-?[ \t]*['"\\]?(\w+)['"]?([^\n]*)\n(.*?)^\t*\1$"""
_MOST_NESTED = 8


class Script:
    def __init__(self, line: str, folder: str, looks: bool = True) -> None:
        """Unless it `looks` at the disk, the files of a command are not worked out."""
        self._looks = looks
        self.commands: list[list[str]] = []
        """The words of each simple command, also as it reads without its wrappers and its program's folder."""
        self.programs: list[list[str]] = []
        """The words of each simple command once, as it is written."""
        self.edits: list[str] = []
        """One that ends in a separator goes with all that it holds."""
        self.reads: list[str] = []
        self._line, self._folder, self._last_folder = line, folder, folder
        self._read(line, 0)

    def _read(self, line: str, depth: int) -> None:
        root = _parsed(line)
        if root.has_error:
            # The grammar fails on much that may follow a here-document's opening.
            line = re.sub(_HERE_DOCUMENT, _without_text, line)
            root = _parsed(line)
        waiting: list[Node | str] = [self._folder, root] if depth < _MOST_NESTED else []
        while waiting:
            node = waiting.pop()
            if isinstance(node, str):
                self._folder = node
                continue
            if node.type == "command":
                self._command(node, depth)
            elif node.type == "file_redirect":
                self._redirect(node)
            elif node.type in ("subshell", "command_substitution"):
                waiting.append(self._folder)
            waiting += reversed(node.named_children)
        # What it still cannot read may hide the commands after it.
        if root.has_error and depth == 0:
            for part in re.split(r"\n|;|&&|\|\|", line):
                self._read(part, 1)

    def _command(self, node: Node, depth: int) -> None:
        redirects = _redirects(node)
        own = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        # The grammar takes the words after a redirection for more of its targets.
        own += [word for each in redirects for word in each.children_by_field_name("destination")[1:]]
        written = [_word(each) for each in own]
        self.programs += [written] if written else []
        for words in _unwrapped(written):
            program, rest = os.path.basename(words[0]), words[1:]
            self.commands += [words, [program, *rest], [os.path.normpath(words[0]), *rest]]
            while program in _OWN_OPTIONS and rest and rest[0].startswith("-"):
                rest = rest[2:] if rest[0] in _OWN_OPTIONS[program] else rest[1:]
                self.commands.append([program, *rest])
            is_gits = program == "git" and rest[:1] in (["rm"], ["mv"], ["apply"]) and "--cached" not in rest
            if self._looks:
                self._files(*((rest[0], rest[1:]) if is_gits else (program, rest)))
            for script in _scripts(program, rest, redirects):
                self._read(script, depth + 1)

    def _redirect(self, node: Node) -> None:
        signs = {each.type for each in node.children}
        for target in node.children_by_field_name("destination")[:1]:
            if signs & {">", ">>", ">|", "&>", "&>>"}:
                self.edits.append(self._place(_word(target)))
            elif "<" in signs:
                self.reads.append(self._place(_word(target)))

    def _files(self, program: str, rest: list[str]) -> None:
        values = _SEARCH_OPTIONS if program in _SEARCHERS else ()
        named = [word for before, word in pairwise(["", *rest]) if word[:1] != "-" and before not in values]
        if program in ("cd", "pushd", "popd"):
            goal = self._last_folder if program == "popd" or rest == ["-"] else self._place("".join(named[:1]) or "~")
            self._folder, self._last_folder = goal, self._folder
        elif program in ("apply_patch", "patch", "apply"):
            self.edits += map(self._place, files_in(self._line))
        elif program in ("cp", "mv") and named:
            self._copy(self._places(named[:-1]), self._place(named[-1]), program == "mv")
        elif program == "rm":
            self.edits += (os.path.join(place, "") for place in self._places(named))
        elif program in ("sed", "perl") and any(re.match(r"-[nEpr0]*i|--in-place", word) for word in rest):
            self.edits += self._places(named[1:])
        elif program in _WRITERS:
            self.edits += self._places(named)
        elif program in _READERS | _SEARCHERS:
            self.reads += self._places(named[1:] if program in _SEARCHERS else named)

    def _copy(self, sources: list[str], goal: str, moves: bool) -> None:
        self.reads += sources
        self.edits += [os.path.join(each, "") for each in sources] if moves else []
        self.edits += (
            [os.path.join(goal, os.path.basename(each)) for each in sources] if os.path.isdir(goal) else [goal]
        )

    def _place(self, word: str) -> str:
        word = word.replace("\0", "")
        if "$" in word:
            word = re.sub(r"^\$\{?(HOME|PWD)\b\}?", lambda found: "~" if found[1] == "HOME" else ".", word)
        return os.path.join(self._folder, os.path.expanduser(word))

    def _places(self, words: list[str]) -> list[str]:
        places = [self._place(word) for word in words]
        if patterns := [place for place in places if "*" in place]:
            import glob

            places += [found for pattern in patterns for found in islice(glob.iglob(pattern), 1000)]
        return places


def programs_in(line: str) -> list[list[str]]:
    """For a logged line, which may be cut: the commands of its longest beginning that is whole."""
    stops = [found.start() for found in re.finditer(r"""<<|\$\(|(?<!\S)["'(]|;|&&|\|""", line)]
    whole = next((line[:stop] for stop in (len(line), *reversed(stops)) if not _parsed(line[:stop]).has_error), "")
    return Script(whole, os.sep, looks=False).programs


def _parsed(line: str) -> Node:
    return Parser(_BASH).parse(line.encode(errors="replace")).root_node


def _without_text(here: re.Match[str]) -> str:
    """A here-document that a shell is given is no text."""
    opening = here.string[: here.start()].rpartition("\n")[2].split()
    return f"{here[2]}\n{here[3] if _SHELLS & set(opening[-2:]) else ''}"


def _source(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _word(node: Node) -> str:
    """Without its quotes. What the shell would expand stays as it is written."""
    text = _source(node)
    if node.type in ("command_name", "concatenation"):
        return "".join(map(_word, node.children))
    if node.type in ("raw_string", "ansi_c_string"):
        return text.removeprefix("$")[1:-1]
    if node.type == "string":
        return re.sub(r'\\(["$`\\])', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
    return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text


def _redirects(command: Node) -> list[Node]:
    """The grammar hangs those of a line's last command on the whole list or pipeline."""
    found, node = command.children_by_field_name("redirect"), command
    while node.parent and node.parent.type in ("list", "pipeline") and node.next_sibling is None:
        node = node.parent
    if node.parent and node.parent.type == "redirected_statement":
        found += node.parent.children_by_field_name("redirect")
    return found


def _unwrapped(words: list[str]) -> Iterator[list[str]]:
    """The command, and those that it may run. A word after a wrapper's option may be its value or the program."""
    starts = {0}
    for start, word in enumerate(words):
        if start not in starts:
            continue
        yield words[start:]
        program, rest = os.path.basename(word), words[start + 1 :]
        if program == "find":
            starts |= {n + 1 for n, each in enumerate(words) if each in ("-exec", "-execdir")}
        elif program.startswith("python") and "-m" in rest[:3]:
            starts.add(start + rest.index("-m") + 2)
        elif program in ("uv", "poetry", "pipx") and rest[:1] == ["run"]:
            starts |= _programs(words, start + 2)
        elif program in _WRAPPERS and [program, *rest[:1]] != ["command", "-v"]:
            starts |= _programs(words, start + 1)


def _programs(words: list[str], start: int) -> set[int]:
    found = set()
    for n in range(start, len(words)):
        if not re.match(r"-|\w+=|[\d.]+[smhd]?$", words[n]):
            found.add(n)
            if not words[n - 1].startswith("-") or words[n - 1] == "--":
                break
    return found


def _scripts(program: str, rest: list[str], redirects: list[Node]) -> list[str]:
    """Text that the program runs as a shell line."""
    if program == "eval":
        return [" ".join(rest)]
    if program not in _SHELLS:
        return []
    for n, word in enumerate(rest):
        if re.fullmatch(r"-[a-zA-Z]*c[a-zA-Z]*", word):
            return [each for each in rest[n + 1 :] if not each.startswith("-")][:1]
    given = [each for node in redirects if node.type != "file_redirect" for each in node.named_children]
    return [_source(each) if each.type == "heredoc_body" else _word(each) for each in given]
