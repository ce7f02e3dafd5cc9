"""Reading the checks out of the charter, and naming the lines that were meant as one and are not."""

import re
from collections.abc import Iterator

from memtool.charter import sections
from memtool.charter.checks import ASK, DENY, SUBJECTS, Check
from memtool.errors import Problem, closest
from memtool.markdown.blocks import CODE_SPAN, blocks, without_comments
from memtool.store.documents import Document
from memtool.store.store import Store
from memtool.text.excerpts import one_line

_MARKERS = r"[\s>*_+•-]*(?:\d+[.)]\s+)?"
_CHECK = re.compile(rf"(?i){_MARKERS}({DENY}|{ASK})[\s*_]+({'|'.join(SUBJECTS)})s?[\s*_:]*(`.*`)[\s.,;]*")
_NEAR = re.compile(rf"{_MARKERS}([^\W_]+)(?:[\s*_-]+([^\W_]+))?[\s*_]*([:`]?)")
_SHELL_OPERATOR = r"\s(?:&&|\|\|?|>>?)\s|;\s"
_OTHER_VERDICTS = ("allow", "block", "forbid", "refuse", "confirm", "warn")
_FORM = (
    "Write deny or ask, then command, edit, change, read or tool, then a glob in backticks: deny command: `rm -rf *`"
)


def checks_on(line: str) -> list[Check]:
    """The checks that a line states, one for each of its globs."""
    match = _CHECK.fullmatch(line)
    if not match:
        return []
    verdict, subject, spans = match.groups()
    if CODE_SPAN.sub("", spans).strip(" ,\xa0"):
        return []
    globs = (span["code"].strip() for span in CODE_SPAN.finditer(spans))
    return [Check(verdict.lower(), subject.lower(), glob) for glob in globs if glob]


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The number and text of each line of prose, and the rule that a check on that line would belong to."""
    rule = ""
    for block in blocks(without_comments(text), True):
        if block.kind == "code":
            continue
        above = [lead_in for lead_in in block.lead_ins if not checks_on(lead_in)]
        is_under_item = len(above) == len(block.lead_ins) > 0 and not above[-1].endswith(":")
        rule_here = one_line(" ".join(above)) if is_under_item else rule
        prose: list[str] = []
        for n, line in enumerate(block.text.split("\n"), block.start):
            yield n, line, rule_here
            if not checks_on(line):
                prose.append(line)
                rule = rule_here = one_line(" ".join([*above, *prose]))


def checks_in(text: str) -> list[Check]:
    if DENY not in text.lower() and not re.search(rf"(?i){ASK}\W+(?:{'|'.join(SUBJECTS)})", text):
        return []
    scopes = sections.projects_by_line(text)
    return [
        check._replace(rule=rule, projects=scopes[n]) for n, line, rule in _lines(text) for check in checks_on(line)
    ]


def check_checks(_: Store, documents: list[Document]) -> Iterator[Problem]:
    """A problem for each line of the charter that was meant as a check, and stops nothing."""
    for charter in (document for document in documents if document.kind == "charter"):
        written = charter.body.split("\n")
        for n, line, _rule in _lines(charter.body):
            where = charter.path, charter.header.body + n + 1
            checks = checks_on(line)
            if not checks and _was_meant_as_check(line, written[n][:1].isspace()):
                yield Problem(*where, "this check cannot be read, so it stops nothing", _FORM, "damage")
            if any(check.subject == "command" and re.search(_SHELL_OPERATOR, check.glob) for check in checks):
                message = "this check spans several commands or a redirection, so it stops nothing"
                yield Problem(*where, message, "Commands are matched one at a time: name one.", "damage")


def _was_meant_as_check(line: str, is_indented: bool) -> bool:
    if not (match := _NEAR.match(line)):
        return False
    verdict, subject, sign = match[1].lower(), (match[2] or "").lower(), match[3]
    if verdict not in _OTHER_VERDICTS and sorted(verdict) not in (sorted(DENY), sorted(ASK)):
        # "Task command: `make`" is one letter from a check, and is prose.
        return closest(verdict, (DENY,)) is not None and bool(sign)
    if closest(subject, SUBJECTS):
        return bool(sign) or is_indented
    return is_indented and bool(sign) and (verdict == DENY or line.rstrip().endswith("`"))
