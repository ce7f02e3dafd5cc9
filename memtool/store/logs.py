"""The text of a session log: numbered turns, each sealed together with all before it."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile

from memtool.store.documents import Document
from memtool.text import remarks
from memtool.text.encoding import readable, with_line_end
from memtool.text.remarks import ERROR, PERSON, PROGRAM, REFUSED
from memtool.text.secrets import redact

TOOL, INJECTED, BRANCH, END, LISTENER = remarks.TOOL, remarks.MEMTOOL, remarks.BRANCH, remarks.END, "listener"
NOT_SPEECH = remarks.NOT_SPEECH

CALL = re.compile(
    r"(?P<tool>.+?)(?:: (?P<target>.*?))?(?: …)?(?P<failed> \(failed\))?(?: \(not found: (?P<absent>[^()]+)\))?"
)
"""The first line of a tool's turn."""
_HEADING = re.compile(r"## (\d{1,9})\. (.+), (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:\d\d)$")
_TOOK_BACK = re.compile(r"The person took back turn \d+ \((\w+)\), with the replies to it\.")
_SEAL = re.compile(r"<!-- (\w+) (\w+) -->$")


@dataclass(frozen=True)
class Turn:
    number: int
    who: str
    """`person`, `program`, an agent's name, `listener`, or one of `NOT_SPEECH`."""
    time: datetime
    text: str
    event: str
    """Names the hook event, so that it is never written twice."""
    line: int = 0
    seal: str = ""
    written_as: str = ""
    """The speaker in its heading, where that is not `who`."""

    @property
    def speaker(self) -> str:
        """Who said it, whether or not it has been taken back since."""
        return self.written_as or self.who

    @property
    def shown(self) -> str:
        """Its text for a model. An older log may hold a secret, which must go before the text is cut."""
        return redact(self.text)

    @property
    def call(self) -> "re.Match[str] | None":
        return CALL.fullmatch(self.text.partition("\n")[0]) if self.who == TOOL else None

    @property
    def is_refused(self) -> bool:
        return self.who == TOOL and self.text.endswith(f"\n{REFUSED}")

    @property
    def error(self) -> str:
        """The fingerprint of the error with which a command failed."""
        return self.text.partition(f"\n{ERROR}")[2] if self.who == TOOL else ""


def _sealed(previous: str, text: str) -> str:
    return hashlib.sha256(f"{previous}\n{text}".encode()).hexdigest()[:12]


def first_seal(header: str) -> str:
    return _sealed("", readable(with_line_end(header)).strip())


def header_seal(log: Document) -> str:
    """The seal that a log's first turn follows from."""
    return first_seal("".join(log.lines[: log.header.body]))


def _block(turn: Turn) -> str:
    # Every line is quoted, so nothing that was said can pass for a heading or a seal.
    quoted = (f"> {line}".rstrip() for line in turn.text.split("\n"))
    return "\n".join([f"## {turn.number}. {turn.speaker}, {turn.time.isoformat(' ', 'seconds')}", "", *quoted])


def render(turn: Turn, previous: str) -> tuple[str, str]:
    """The text to append, and its seal."""
    seal = _sealed(previous, _block(turn))
    return f"\n{_block(turn)}\n\n<!-- {turn.event} {seal} -->\n", seal


def took_back(prompt: Turn) -> str:
    """The text of memtool's turn which says that a prompt was rewound. Its event outlasts a renumbering."""
    return f"The person took back turn {prompt.number} ({prompt.event}), with the replies to it."


def turns(document: Document) -> Iterator[Turn]:
    """A log's turns. What was taken back is nobody's word, and has `TAKEN_BACK` for its speaker."""
    if "> The person took back turn " not in document.body:
        return _as_written(document)
    return with_rewinds(list(_as_written(document)))


def with_rewinds(written: list[Turn]) -> Iterator[Turn]:
    marks = (_TOOK_BACK.fullmatch(turn.text) for turn in written if turn.who == INJECTED)
    rewound, is_taken_back = {mark[1] for mark in marks if mark}, False
    for turn in written:
        if turn.speaker in (PERSON, PROGRAM):
            is_taken_back = turn.event in rewound
        if is_taken_back and turn.who not in NOT_SPEECH:
            turn = replace(turn, who=remarks.TAKEN_BACK, written_as=turn.who)
        yield turn


def _as_written(document: Document) -> Iterator[Turn]:
    heading, start, quoted = None, 0, list[str]()
    for n, line in enumerate(document.body.split("\n"), document.header.body + 1):
        if line.startswith(">"):
            quoted.append(line[2:])
        elif match := _HEADING.match(line):
            heading, start, quoted = match, n, []
        elif heading and (seal := _SEAL.match(line)):
            try:
                time = datetime.fromisoformat(heading[3])
                yield Turn(int(heading[1]), heading[2], time, "\n".join(quoted), seal[1], start, seal[2])
            except ValueError:
                pass
            heading = None


def turn_at(log_turns: Iterable[Turn], line: int) -> Turn:
    return max((turn for turn in log_turns if turn.line <= line), key=lambda turn: turn.line)


def _against_seals(document: Document) -> Iterator[tuple[Turn, bool]]:
    """Each turn, and whether its seal follows from the text up to it."""
    seal = header_seal(document)
    for turn in turns(document):
        seal = _sealed(seal, _block(turn))
        yield turn, seal == turn.seal


def first_broken(document: Document) -> int | None:
    """The line of the first turn that was altered afterwards."""
    return next((turn.line for turn, is_sound in _against_seals(document) if not is_sound), None)


def unaltered_turns(document: Document) -> Iterator[Turn]:
    """The turns before the first that was altered afterwards."""
    return (turn for turn, _ in takewhile(lambda checked: checked[1], _against_seals(document)))
