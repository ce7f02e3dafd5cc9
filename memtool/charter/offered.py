"""The checks that a rule's own words suggest, each with the logged calls that it would have stopped."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import PurePath

from memtool.charter.checks import ASK, DENY, Check
from memtool.charter.matching import Call, stopping
from memtool.errors import MemtoolError
from memtool.hosts.known import EDITORS, READERS, SHELLS
from memtool.inbox.proposals import OfferedCheck, StoppedCall
from memtool.markdown.blocks import CODE_SPAN, blanked
from memtool.markdown.sentences import cue
from memtool.search.catalog import Catalog
from memtool.search.terms import question_terms
from memtool.store import logs
from memtool.store.reader import Reader
from memtool.text.patches import PATCH_TOOLS

LOGS_READ = 500
_MOST_SHOWN = 5
_PROGRAM = r"[a-z][\w+-]*"
_PATH = re.compile(r"[\w.~*@{}-]*/[\w./*@{}-]*|\.\w[\w.*-]*|[\w*-]{2,}(?:\.[\w-]+)*\.[a-z]\w{0,7}|\*\.\w+")
_WITH_FLAGS = re.compile(rf"(?<!\S)((?:{_PROGRAM} ){{0,3}})(--?[a-zA-Z][\w=-]*(?: --?[a-zA-Z][\w=-]*)*)")
_TWO_WORDS = re.compile(rf" ({_PROGRAM})(?: ({_PROGRAM}))?(?![\w/]|\.\w)")


class _Logged:
    def __init__(self, catalog: Catalog, project: str) -> None:
        self.catalog, self.projects = catalog, set(project.casefold().split(", ")) - {""}

    @cached_property
    def calls(self) -> list[tuple[str, logs.Turn]]:
        """The newest first."""
        entries = self.catalog.visible(Reader(), ("session",))
        paths = sorted(each.path for each in entries if not self.projects or each.project.casefold() in self.projects)
        found = []
        for path in paths[-LOGS_READ:]:
            with suppress(MemtoolError):
                found += [(path, turn) for turn in logs.turns(self.catalog.store.read(path)) if turn.who == logs.TOOL]
        return found[::-1]

    def is_program(self, word: str) -> bool:
        return bool(shutil.which(word)) or any(f": {word} " in turn.text for _, turn in self.calls)

    def stopped_by(self, check: Check) -> list[StoppedCall]:
        needed = [part for part in re.split(r"[\s*?/]+", check.glob) if part not in ("", "~", ".")]
        likely = ((path, turn) for path, turn in self.calls if all(part in turn.text for part in needed))
        return [
            StoppedCall(f"{path}#{turn.number}", turn.time, turn.text)
            for path, turn in likely
            if _would_stop(check, turn.text)
        ]


def _would_stop(check: Check, line: str) -> bool:
    if not (found := logs.CALL.fullmatch(line.partition("\n")[0])):
        return False
    call, tool, target = Call("/", found["tool"]), found["tool"].lower(), found["target"] or ""
    if tool in SHELLS:
        call.runs(target)
    elif tool in EDITORS or tool in PATCH_TOOLS:
        call.edits += map(call.place, target.split(", "))
    elif tool in READERS:
        call.reads.append(call.place(target))
    # A log does not say where its project's root was.
    roots = {str(folder) for path in call.edits + call.reads for folder in PurePath(path).parents}
    return stopping([check], call, list(roots)) is not None


def _banned_parts(rule: str) -> Iterator[tuple[str, int, int]]:
    """Each stretch that follows a "never" or an "ask before", up to the word that ends it."""
    prose = blanked(CODE_SPAN, rule, "_")
    cues = sorted([*cue("forbids").finditer(prose), *cue("asks_first").finditer(prose)], key=lambda each: each.start())
    for found in cues:
        ends = (pattern.search(prose, found.end()) for pattern in (cue("ends_a_ban"), re.compile(r"[.;!(](?!\S)| \(")))
        end = min((each.start() for each in ends if each), default=len(prose))
        asks = cue("asks_first").fullmatch(found[0]) or cue("unless_allowed").match(prose, end)
        yield ASK if asks else DENY, found.end(), end


def _command_glob(command: str) -> str:
    glob = ""
    for word in re.sub(r"<[^<>]*>|\.\.\.|…", "*", command).split():
        # Flags come in any place.
        if word.startswith("--") and glob:
            glob = f"{glob.removesuffix('*')}{'' if glob.endswith('*') else ' '}*{word}*"
        elif word.startswith("-"):
            glob = f"{glob.removesuffix('*')}* {word}*"
        else:
            glob = f"{glob} {word}".strip()
    return glob if glob.endswith("*") else f"{glob} *"


def _path_glob(path: str) -> str:
    path = path.removeprefix("./")
    return f"{path}**" if path.endswith("/") else path if "/" in path else f"**/{path}"


def _named(part: str, logged: _Logged) -> Iterator[tuple[str, str]]:
    """The subjects and globs of what one stretch names."""
    prose = blanked(CODE_SPAN, part)
    is_run = cue("running").search(prose)
    of_paths = ["read"] if cue("reading").search(prose) else []
    of_paths += ["edit"] if cue("editing").search(prose) or not of_paths else []
    spans = [span["code"].strip() for span in CODE_SPAN.finditer(part)]
    bare = [word for each in prose.split() if _PATH.fullmatch(word := each.strip(",:\"'").rstrip("."))]
    # "and/or" is no path.
    for name in [
        *spans,
        *(each for each in bare if not re.fullmatch(r"\w+/\w+", each) or cue("editing").search(prose)),
    ]:
        program = name.partition(" ")[0]
        if name.startswith("mcp__"):
            yield "tool", name
        elif _PATH.fullmatch(name) and not is_run:
            yield from ((subject, _path_glob(name)) for subject in of_paths)
        elif (
            is_run
            or name.startswith("--")
            or (re.fullmatch(_PROGRAM, program) and " " in name)
            or (re.fullmatch(_PROGRAM, name) and logged.is_program(name))
        ):
            yield "command", _command_glob(name)
    yield from (("command", _command_glob(command)) for command in _bare_commands(prose, logged))


def _bare_commands(prose: str, logged: _Logged) -> Iterator[str]:
    flagged = list(_WITH_FLAGS.finditer(prose))
    for found in flagged:
        words = found[1].split()
        after_verb = next((n + 1 for n, word in enumerate(words) if cue("running").fullmatch(word)), None)
        start = after_verb or next((n for n, word in enumerate(words) if logged.is_program(word)), len(words))
        yield " ".join([*(word for word in words[start:] if question_terms(word, fall_back=False)), found[2]])
    for verb in () if flagged else cue("running").finditer(prose):
        if (run := _TWO_WORDS.match(prose, verb.end())) and logged.is_program(run[1]):
            yield run[0].strip() if question_terms(run[2] or "", fall_back=False) else run[1]


def offered_for(catalog: Catalog, rule: str, project: str) -> list[OfferedCheck]:
    return offered_for_each(catalog, [rule], project)[rule]


def offered_for_each(catalog: Catalog, rules: list[str], project: str) -> dict[str, list[OfferedCheck]]:
    logged = _Logged(catalog, project)
    return {rule: _offered(rule, logged) for rule in rules}


def _offered(rule: str, logged: _Logged) -> list[OfferedCheck]:
    checks = dict[tuple[str, str], Check]()
    for verdict, start, end in _banned_parts(rule):
        for subject, glob in _named(rule[start:end], logged):
            # The one flag that rules most often forbid has a short form nearly everywhere.
            for each in (glob, glob.replace(" *--force*", "* -f*")):
                checks.setdefault((subject, each), Check(verdict, subject, each))
    stopped = {check: logged.stopped_by(check) for check in checks.values()}
    return [OfferedCheck(str(check), len(calls), calls[:_MOST_SHOWN]) for check, calls in stopped.items()]
