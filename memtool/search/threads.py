"""A conversation as exchanges, and what must be read with one passage of it.

A passage alone misleads: it may be a plan that the person turned down in the next turn. No word list tells a
correction here. The person's later turns are simply served, with the agent's last word on each.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from memtool.search.passages import Passage, chat_speaker, is_agents, pieces_of
from memtool.search.terms import stems_in
from memtool.store import logs

_FOLLOWED = 12
"""How many exchanges after a passage may belong to its thread."""
_DIGRESSION = 2
"""A thread is over after this many exchanges in a row that share no word with it."""
_SHORT_TURN = 60
"""A turn this short, such as "yes" or "the second one", means nothing without what it answers."""

# What each part of a thread is worth, where the passage that it is read with is worth 1.
_ENDING = 0.98
_PERSONS_TURN = 0.95
_REPLY = 0.7
_ANSWERED = 0.55
_SECOND_PIECE = 0.8
_PER_EXCHANGE = 0.97


@dataclass
class Speech:
    """One turn of a log or of a pasted chat."""

    line: int
    is_agents: bool
    turn: logs.Turn | None = None
    """In a log."""
    label: str = ""
    pasted: list[Passage] = field(default_factory=list)
    """In a pasted chat: the speaker as it names them, and the passages."""

    @cached_property
    def pieces(self) -> list[Passage]:
        return pieces_of(self.turn) if self.turn else self.pasted

    @property
    def is_short(self) -> bool:
        return sum(len(piece.text) for piece in self.pieces) <= _SHORT_TURN

    @cached_property
    def stems(self) -> set[str]:
        """Of its opening, which says what it is about."""
        return stems_in(self.pieces[0].text) if self.pieces else set()


class Companion(NamedTuple):
    passage: Passage
    worth: float
    is_sequel: bool = False


def speech_at(speeches: list[Speech], line: int) -> int | None:
    """The index of the turn that a line belongs to."""
    following = bisect_right(speeches, line, key=lambda speech: speech.line)
    return following - 1 if following else None


def of_log(turns: list[logs.Turn]) -> list[Speech]:
    return [Speech(turn.line, is_agents(turn), turn) for turn in turns if turn.who not in logs.NOT_SPEECH]


def of_pasted_chat(passages: list[Passage]) -> list[Speech]:
    speeches: list[Speech] = []
    for passage in sorted(passages, key=lambda passage: passage.line):
        if speaker := chat_speaker(passage.text):
            speeches.append(Speech(passage.line, speaker.is_agent, label=speaker.label))
        if speeches:
            speeches[-1].pasted.append(passage)
    return speeches


class _Exchange(NamedTuple):
    prompt: Speech | None
    reply: Speech | None
    """An agent says what it is about to do, works, and answers last. This is that last turn."""

    @property
    def stems(self) -> set[str]:
        return {stem for speech in self if speech for stem in speech.stems}


def _exchanges_from(speeches: list[Speech], at: int) -> list[_Exchange]:
    """The exchange that a turn belongs to, and those that follow it."""
    start = next((n for n in range(at, -1, -1) if not speeches[n].is_agents), at)
    exchanges: list[_Exchange] = []
    for speech in speeches[start:]:
        if speech.is_agents and exchanges:
            exchanges[-1] = exchanges[-1]._replace(reply=speech)
        elif len(exchanges) > _FOLLOWED:
            break
        else:
            exchanges.append(_Exchange(None, speech) if speech.is_agents else _Exchange(speech, None))
    return exchanges


def _ending(exchanges: list[_Exchange]) -> int:
    """The last exchange that is still on the subject of the first."""
    subject, last = exchanges[0].stems, 0
    for n, exchange in enumerate(exchanges[1:], 1):
        if not subject.isdisjoint(exchange.stems):
            last = n
        elif n - last >= _DIGRESSION:
            break
    return last


def thread(speeches: list[Speech], line: int) -> Iterator[Companion]:
    """What is read with a file's best passage: how the talk began, what was said to it, and how that ended."""
    if (at := speech_at(speeches, line)) is None:
        return
    exchanges = _exchanges_from(speeches, at)
    ending = _ending(exchanges)
    if not speeches[0].is_agents:
        yield from (Companion(piece, _PERSONS_TURN) for piece in speeches[0].pieces[:1])
    if reply := exchanges[0].reply:
        yield from (Companion(piece, _ANSWERED) for piece in reply.pieces)
    for n, (prompt, reply) in enumerate(exchanges):
        fading = _PER_EXCHANGE**n
        if prompt:
            yield from _opening(prompt, fading * (_ENDING if n == ending else _PERSONS_TURN), 0 < n <= ending)
        if reply:
            is_sequel = n in (0, ending) and reply is not speeches[at]
            yield from _opening(reply, fading * (_ENDING if n == ending else _REPLY), is_sequel)
        answered = exchanges[n - 1].reply if n else None
        if prompt and answered and prompt.is_short:
            yield from (Companion(piece, _PERSONS_TURN * fading, n == ending) for piece in answered.pieces[-1:])


def neighbours(speeches: list[Speech], line: int) -> Iterator[Companion]:
    """What is read with any passage: the person's turns around an agent's, and the agent's before the person's."""
    if (at := speech_at(speeches, line)) is None:
        return
    if speeches[at].is_agents:
        for side in (reversed(speeches[:at]), speeches[at + 1 :]):
            if persons := next((speech for speech in side if not speech.is_agents), None):
                yield from (Companion(piece, _PERSONS_TURN) for piece in persons.pieces[:1])
    elif at and speeches[at - 1].is_agents:
        worth = _PERSONS_TURN if speeches[at].is_short else _ANSWERED
        yield from (Companion(piece, worth) for piece in speeches[at - 1].pieces[-1:])


def _opening(speech: Speech, worth: float, is_sequel: bool) -> Iterator[Companion]:
    for n, piece in enumerate(speech.pieces[:2]):
        yield Companion(piece, worth * _SECOND_PIECE**n, is_sequel and n == 0)
