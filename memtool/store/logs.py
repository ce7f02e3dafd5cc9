"""The text of a session log: numbered turns, each sealed together with all before it."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from memtool.store.documents import Document
from memtool.text.encoding import readable, with_line_end
from memtool.text.remarks import ERROR, REFUSED

TOOL, INJECTED, BRANCH, END, LISTENER = "tool", "memtool", "branch", "end", "listener"
NOT_SPEECH = (TOOL, INJECTED, BRANCH, END)

CALL = re.compile(
    r"(?P<tool>.+?)(?:: (?P<target>.*?))?(?: …)?(?P<failed> \(failed\))?(?: \(not found: (?P<absent>[^()]+)\))?"
)
"""The first line of a tool's turn."""
_HEADING = re.compile(r"## (\d{1,9})\. (.+), (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:\d\d)$")
_SEAL = re.compile(r"<!-- (\w+) (\w+) -->$")


@dataclass(frozen=True)
class Turn:
    number: int
    who: str
    """`person`, an agent's name, `listener`, or one of `NOT_SPEECH`."""
    time: datetime
    text: str
    event: str
    """Names the hook event, so that it is never written twice."""
    line: int = 0
    seal: str = ""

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


def _block(turn: Turn) -> str:
    # Every line is quoted, so nothing that was said can pass for a heading or a seal.
    quoted = (f"> {line}".rstrip() for line in turn.text.split("\n"))
    return "\n".join([f"## {turn.number}. {turn.who}, {turn.time.isoformat(' ', 'seconds')}", "", *quoted])


def render(turn: Turn, previous: str) -> tuple[str, str]:
    """The text to append, and its seal."""
    seal = _sealed(previous, _block(turn))
    return f"\n{_block(turn)}\n\n<!-- {turn.event} {seal} -->\n", seal


def turns(document: Document) -> Iterator[Turn]:
    heading, start, said = None, 0, list[str]()
    for n, line in enumerate(document.body.split("\n"), document.header.body + 1):
        if line.startswith(">"):
            said.append(line[2:])
        elif found := _HEADING.match(line):
            heading, start, said = found, n, []
        elif heading and (seal := _SEAL.match(line)):
            try:
                time = datetime.fromisoformat(heading[3])
                yield Turn(int(heading[1]), heading[2], time, "\n".join(said), seal[1], start, seal[2])
            except ValueError:
                pass
            heading = None


def turn_at(found: Iterable[Turn], line: int) -> Turn:
    return max((turn for turn in found if turn.line <= line), key=lambda turn: turn.line)


def first_broken(document: Document) -> int | None:
    """The line of the first turn whose seal does not follow from the text up to it."""
    seal = first_seal("".join(document.lines[: document.header.body]))
    for turn in turns(document):
        seal = _sealed(seal, _block(turn))
        if seal != turn.seal:
            return turn.line
    return None
