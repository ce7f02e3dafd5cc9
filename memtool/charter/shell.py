"""What a shell line would do: its simple commands, and the files that they plainly edit or read.

Hooks import this, so it loads next to nothing.
"""

import os
import re
from collections.abc import Iterator
from importlib import import_module

from tree_sitter import Language, Node, Parser

from memtool.machine.imports import defer_package

# The grammar's `__init__` takes as long to import as Python takes to start.
defer_package("tree_sitter_bash")
_BASH = Language(import_module("tree_sitter_bash._binding").language())

_SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "fish"}
_WRAPPERS = {"sudo", "doas", "env", "command", "builtin", "exec", "time", "timeout", "nohup", "nice", "xargs"}
_WRAPPERS |= {"stdbuf", "setsid", "watch", "npx", "uvx"}
_GIT_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_READERS = {"cat", "head", "tail", "less", "more", "nl", "source", "."}
_SEARCHERS = {"grep", "rg", "sed", "awk"}
_WRITERS = {"tee", "touch", "rm", "mv", "truncate"}
_MOST_NESTED = 8


class Script:
    def __init__(self, line: str, folder: str) -> None:
        self.commands: list[list[str]] = []
        """The words of each simple command, also as it reads without its wrappers and its program's folder."""
        self.edits: list[str] = []
        self.reads: list[str] = []
        self._folder = folder
        self._read(line, 0)

    def _read(self, line: str, depth: int) -> None:
        root = Parser(_BASH).parse(line.encode(errors="replace")).root_node
        waiting = [root] if depth < _MOST_NESTED else []
        while waiting:
            node = waiting.pop()
            if node.type == "command":
                self._command(node, depth)
            elif node.type == "file_redirect":
                self._redirect(node)
            waiting += reversed(node.named_children)
        # What the grammar cannot read may hide the commands after it.
        if root.has_error and depth == 0:
            for part in re.split(r"\n|;|&&|\|\|", line):
                self._read(part, 1)

    def _command(self, node: Node, depth: int) -> None:
        redirects = _redirects(node)
        own = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        # The grammar takes the words after a redirection for more of its targets.
        own += [word for each in redirects for word in each.children_by_field_name("destination")[1:]]
        for words in _unwrapped([_word(each) for each in own]):
            program, rest = os.path.basename(words[0]), words[1:]
            self.commands += [words, [program, *rest], [os.path.normpath(words[0]), *rest]]
            if program == "git":
                self.commands.append([program, *_after_gits_options(rest)])
            self._files(program, rest)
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
        named = [self._place(word) for word in rest if not word.startswith("-")]
        if program == "cd" and named:
            self._folder = named[0]
        elif program == "cp":
            self.reads += named[:-1]
            self.edits += named[-1:]
        elif program == "sed" and any(re.match(r"-[a-zA-Z]*i|--in-place", word) for word in rest):
            self.edits += named[1:]
        elif program in _WRITERS:
            self.edits += named
        elif program in _READERS | _SEARCHERS:
            self.reads += named[1:] if program in _SEARCHERS else named

    def _place(self, word: str) -> str:
        word = re.sub(r"^\$(?:HOME\b|\{HOME\})", "~", word.replace("\0", ""))
        return os.path.join(self._folder, os.path.expanduser(word))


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


def _after_gits_options(rest: list[str]) -> list[str]:
    while rest and rest[0].startswith("-"):
        rest = rest[2:] if rest[0] in _GIT_VALUES else rest[1:]
    return rest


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
