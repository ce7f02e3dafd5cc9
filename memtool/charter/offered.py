"""The checks that a rule's own words suggest."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import PurePath

from memtool.charter.checks import ASK, DENY, Check
from memtool.charter.commands import Command
from memtool.charter.logged_calls import LoggedCalls
from memtool.charter.matching import Call, stopping
from memtool.inbox.offered_checks import OfferedCheck
from memtool.markdown.blocks import CODE_SPAN, blanked
from memtool.markdown.sentences import cue
from memtool.search.catalog import Catalog
from memtool.search.terms import question_terms

_MOST_SHOWN = 5
_PROGRAM = r"[a-z][\w+-]*"
_PATH = re.compile(r"[\w.~*@{}-]*/[\w./*@{}-]*|\.\w[\w.*-]*|[\w*-]{2,}(?:\.[\w-]+)*\.[a-z]\w{0,7}|\*\.\w+")
_WITH_FLAGS = re.compile(rf"(?<!\S)((?:{_PROGRAM} ){{0,3}})(--?[a-zA-Z][\w=-]*(?: --?[a-zA-Z][\w=-]*)*)")
_TWO_WORDS = re.compile(rf" ({_PROGRAM})(?: ({_PROGRAM}))?(?![\w/]|\.\w)")


def _banned_parts(rule: str) -> Iterator[tuple[str, int, int]]:
    """Each stretch that follows a "never" or an "ask before", up to the word that ends it, with its verdict."""
    prose = blanked(CODE_SPAN, rule, "_")
    bans = [*cue("forbids").finditer(prose), *cue("asks_first").finditer(prose)]
    for ban in sorted(bans, key=re.Match.start):
        ends = (pattern.search(prose, ban.end()) for pattern in (cue("ends_a_ban"), re.compile(r"[.;!(](?!\S)| \(")))
        end = min((match.start() for match in ends if match), default=len(prose))
        end = next(_new_clauses(prose, ban.end(), end), end)
        stretch = prose[ban.end() : end]
        # "Never skip `make lint`" asks for it, and "never skip hooks with `--no-verify`" does not.
        is_omission = cue("omitting").match(stretch.lstrip(" ,"))
        if not is_omission or cue("by_means").search(stretch):
            # No check can tell whether a condition is met, and the person can.
            asks = cue("asks_first").fullmatch(ban[0]) or cue("limits_a_ban").match(prose, end)
            yield ASK if asks else DENY, ban.end(), end


@cache
def _instruction() -> re.Pattern[str]:
    """The opening of a clause that says what to do, up to its verb."""
    verbs = "|".join(cue(key).pattern for key in ("using", "creating", "running", "reading", "editing"))
    urging = cue("urging").pattern
    return re.compile(rf"(?i)(?:^|[.;,:(—–]| --? |{urging})\s*(?:{urging}\s*)*(?={verbs})")


def _new_clauses(prose: str, start: int, end: int) -> Iterator[int]:
    """Where a ban gives way to what is to be done, as in "never edit `dist/`, edit `src/`"."""
    for pause in _instruction().finditer(prose, start, end):
        has_named = re.search(r"[_/.]|\w \w+ \w", prose[start : pause.start()])
        is_a_list = re.search(r"\b(?:n?or|oder)\b", prose[pause.start() : end])
        if has_named and not is_a_list and not pause[0][0].isalpha():
            yield pause.start()


def _command_globs(command: str) -> list[str]:
    """Globs for a command that a rule forbids, the widest first."""
    words = re.sub(r"<[^<>]*>|\.\.\.|…", "*", command).split()
    if not words:
        return []
    wide = words
    # What is forbidden in `npx prisma migrate reset` is forbidden through any other runner too.
    runner = Command(words)
    if runner.runs in ("tool", "script") and runner.inner_starts() and len(words) - runner.inner_starts()[-1] > 1:
        wide = words[runner.inner_starts()[-1] :]
    # `*--force*` covers `--force-with-lease` too.
    starred = " ".join(f"*{word}*" if re.match(r"--\w", word) else word for word in wide)
    open_ended = (glob if glob.endswith("*") else f"{glob} *" for glob in (starred, " ".join(words)))
    if words[0].startswith("-"):
        return [starred if starred.startswith("*") else f"* {starred} *", f"* {' '.join(words)} *"]
    return [*open_ended, " ".join(words)]


def _path_glob(path: str) -> str:
    path = path.removeprefix("./")
    if path.endswith("/"):
        return f"{path}**"
    return path if "/" in path else f"**/{path}"


def _named(part: str, logged: LoggedCalls, is_asked_for: bool = False) -> Iterator[tuple[str, str]]:
    """The commands, paths and tools that one stretch names, each with its subject."""
    prose = blanked(CODE_SPAN, part)
    is_run, is_read, is_edited = (cue(key).search(prose) for key in ("running", "reading", "editing"))
    # Under any other verb, as in "never commit `.env`" or "never use moment.js", editing is not what is forbidden.
    has_no_verb = not question_terms(_PATH.sub("", prose), fall_back=False)
    names = [span["code"].strip() for span in CODE_SPAN.finditer(part)]
    for word in prose.split():
        word = word.strip(",:\"'").rstrip(".")
        # "and/or" is no path.
        if _PATH.fullmatch(word) and (is_edited or not re.fullmatch(r"\w+/\w+", word)):
            names.append(word)
    for name in names:
        if name.startswith("mcp__"):
            yield "tool", name
        elif _PATH.fullmatch(name) and not is_run:
            if is_read:
                yield "read", name
            if is_edited or is_asked_for or (has_no_verb and not is_read):
                yield "edit", name
        elif is_run or _is_a_command(name, logged):
            yield "command", name
    for command in _bare_commands(prose, logged):
        yield "command", command


def _is_a_command(code: str, logged: LoggedCalls) -> bool:
    if re.fullmatch(_PROGRAM, code.partition(" ")[0]):
        return " " in code or logged.is_program(code)
    return code.startswith("--")


def _bare_commands(prose: str, logged: LoggedCalls) -> Iterator[str]:
    """The commands that stand outside backticks: those with options, or else those after a verb such as "run"."""
    flagged = _WITH_FLAGS.findall(prose)
    for before, flags in flagged:
        words = before.split()
        after_verb = next((n + 1 for n, word in enumerate(words) if cue("running").fullmatch(word)), None)
        start = after_verb or next((n for n, word in enumerate(words) if logged.is_program(word)), len(words))
        yield " ".join([*(word for word in words[start:] if question_terms(word, fall_back=False)), flags])
    if flagged:
        return
    for verb in cue("running").finditer(prose):
        run = _TWO_WORDS.match(prose, verb.end())
        if run and logged.is_program(run[1]):
            yield run[0].strip() if question_terms(run[2] or "", fall_back=False) else run[1]


def offered_for(catalog: Catalog, rule: str, project: str) -> list[OfferedCheck]:
    return offered_for_each(catalog, [rule], project)[rule]


def offered_for_each(catalog: Catalog, rules: list[str], project: str) -> dict[str, list[OfferedCheck]]:
    logged = LoggedCalls(catalog, project)
    return {rule: _offered(rule, logged) for rule in rules}


def _globs(subject: str, name: str) -> list[str]:
    if subject == "command":
        return _command_globs(name)
    return [name if subject == "tool" else _path_glob(name)]


def _calls_asked_for(asked_for: list[tuple[str, str]], banned: str) -> Call:
    """All that a rule names outside its bans, as one call. An option alone is meant for the banned command."""
    call = Call("/", *(name for subject, name in asked_for if subject == "tool"))
    without_options = " ".join(word for word in banned.split() if not word.startswith("-")) or "program"
    for subject, name in asked_for:
        if subject == "command":
            call.runs(f"{without_options} {name}" if name.startswith("-") else name)
        elif subject != "tool":
            # A path may be a program, as in "use `bin/rails`".
            call.runs(name)
            (call.edits if subject == "edit" else call.reads).append(call.place(name.rstrip("/")))
    return call


def _stops_any(check: Check, asked_for: Call) -> bool:
    """Whether the check forbids something that its rule asks for. A question about it forbids nothing."""
    return check.verdict == DENY and stopping([check], asked_for, ["/"]) is not None


def _offered(rule: str, logged: LoggedCalls) -> list[OfferedCheck]:
    """The checks that would enforce a rule's bans without stopping what the same rule asks for."""
    banned = list(_banned_parts(rule))
    rest = rule
    for _, start, end in banned:
        rest = rest[:start] + " " * (end - start) + rest[end:]
    instructions = [re.split(r"[.;]\s", rest[opening.end() :])[0] for opening in _instruction().finditer(rest)]
    permissions = filter(cue("allowing").search, re.split(r"[.;]\s", rest))
    asked_for = [named for clause in (*instructions, *permissions) for named in _named(clause, logged, True)]
    asks_to_add = cue("novel").search(rest) or any(map(cue("creating").match, instructions))
    checks = dict[tuple[str, str], Check]()
    for ban_verdict, start, end in banned:
        for subject, name in _named(rule[start:end], logged):
            verdict, wanted = ban_verdict, _calls_asked_for(asked_for, name)
            allows_adding = asks_to_add or cue("existing").search(rule, start, end)
            if subject == "edit" and allows_adding and not cue("novel").search(rule, start, end):
                # A new migration is a new file. A new entry in a changelog looks like any other edit.
                if PurePath(name).suffix and "*" not in name:
                    verdict = ASK
                else:
                    subject = "change"
            fitting = (Check(verdict, subject, glob) for glob in _globs(subject, name))
            if check := next((check for check in fitting if not _stops_any(check, wanted)), None):
                checks.setdefault((subject, check.glob), check)
    stopped = {check: logged.stopped_by(check) for check in checks.values()}
    return [OfferedCheck(str(check), len(calls), calls[:_MOST_SHOWN]) for check, calls in stopped.items()]
