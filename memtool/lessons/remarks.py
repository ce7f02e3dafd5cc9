"""Remarks: the sentences of one log in which the person may have laid something down."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from memtool.charter.instructions import as_a_sentence, without_complaint
from memtool.hosts.known import ASKING_TOOLS, EDITORS, SHELLS
from memtool.hosts.own_words import own_words
from memtool.markdown.blocks import CODE_SPAN, blanked
from memtool.markdown.sentences import QUOTATION, cue, sentences
from memtool.register.cues import correction_in
from memtool.search.terms import is_everyday, telling_words
from memtool.store import logs
from memtool.store.documents import PERSON
from memtool.store.logs import Turn
from memtool.text.excerpts import one_line
from memtool.text.remarks import INTERRUPTED

REFUSING, INTERRUPTING, ANSWERING = "on refusing", "after interrupting", "in answer to"
LONGEST = 400
_LEAST_WORDS = 4
_LONG_TURN = 1200
_WORTH_READING = -0.75
"""Generous, since a model reads these. Far fewer become cards without one."""
_SIGNS = {
    "for_good": 2.0,
    "our_way": 1.5,
    "norms": 1.25,
    "bans": 1.25,
    "alternatives": 1.0,
    "preferences": 0.75,
    "reasons": 0.75,
    "objections": 0.75,
    "decisions": 0.5,
    "for_the_moment": -1.25,
    "doubts": -1.0,
    "reports": -1.0,
    "errands": -1.0,
}
"""What each list of cues in a language's file says for a sentence, or against it."""
_OCCASIONS = {REFUSING: 1.0, INTERRUPTING: 0.5, ANSWERING: 1.0}
_PROSE = 22
_IDENTIFIER = re.compile(r"[a-z][A-Z][a-z]+[A-Z]|\w\(\)|\w\.[A-Z]\w+|\blines? \d")
_OF_A_LIST = re.compile(r"^\W*\d|#\d|\b(?:option|item|step|point|phase|task|issue)s? \d", re.IGNORECASE)


class Remark(NamedTuple):
    turn: int
    event: str
    time: str
    quote: str
    """Exactly as it stands in the turn."""
    score: float
    occasion: str
    about: str
    """The call that they refused, or the question that they answered."""

    @property
    def wording(self) -> str:
        """To stand alone, it takes in what it was said about."""
        said = as_a_sentence(without_complaint(one_line(self.quote)) or self.quote)
        if self.occasion == ANSWERING:
            return f"{self.about} Decided: {said}"
        is_named = self.about.strip("`") in said
        return f"{said} (Said {REFUSING} {self.about}.)" if self.occasion == REFUSING and not is_named else said


def _described(call: Turn) -> str:
    found = call.call
    tool, target = (found["tool"], found["target"] or "") if found else ("a call", "")
    if tool == "ExitPlanMode":
        return "a plan"
    if tool.lower() in EDITORS and target:
        return f"an edit of {'/'.join(PurePath(target).parts[-2:]).lstrip('/')}"
    # Its arguments stay in the log, where an erase finds them.
    program = re.match(r"[\w./-]+(?: [a-z-]+(?!\S))?", target) if tool.lower() in SHELLS else None
    return f"`{program[0]}`" if program else f"a call of {tool}"


def occasion_of(turns: Sequence[Turn], at: int) -> tuple[str, str]:
    """What brought the person to speak at this place, and what that was about."""
    before = [turn for turn in turns[max(at - 12, 0) : at] if turn.who != logs.INJECTED or turn.text == INTERRUPTED]
    is_interrupted = bool(before) and before[-1].text == INTERRUPTED
    before = [turn for turn in before if turn.who != logs.INJECTED]
    if before and before[-1].is_refused:
        return REFUSING, _described(before[-1])
    if is_interrupted:
        return INTERRUPTING, ""
    # Questions and answers alternate after the call that asked them.
    while before and before[-1].who not in (PERSON, logs.TOOL) and turns[at - 1].text.endswith("?") and len(before) > 1:
        if (call := before[-2].call) and call["tool"].lower() in ASKING_TOOLS and not call["failed"]:
            return ANSWERING, one_line(turns[at - 1].text, 200)
        before = before[:-2] if before[-2].who == PERSON else []
    return "", ""


def _reads_like_a_paste(sentence: str) -> bool:
    """A reviewer's or a model's prose is edited, long or full of names from the code, and has no "I" or "we"."""
    is_edited = not sentence[:1].islower() and (sentence.endswith(".") or len(sentence.split()) > _PROSE)
    is_order = cue("for_good").match(as_a_sentence(sentence)) or cue("bans").match(as_a_sentence(sentence))
    return is_edited and not is_order and (len(sentence.split()) > _PROSE or bool(_IDENTIFIER.search(sentence)))


def _score(sentence: str) -> float:
    """Rules are told by their grammar, which is a small closed set. What they are about cannot be listed."""
    text = blanked(QUOTATION, blanked(CODE_SPAN, sentence, "x"), "x")
    opened = as_a_sentence(text)
    score = sum(worth for key, worth in _SIGNS.items() if cue(key).search(cue("not_rules").sub("", text)))
    if cue("challenges").search(text):
        score += 1
    elif "?" in text or cue("question_openers").match(opened):
        score -= 1.5
    if cue("own_voice").search(text):
        score += 0.5
    elif _reads_like_a_paste(sentence):
        score = min(score - 2, 0)
    # It must still mean something once the conversation is gone.
    score -= min(0.5 * len(cue("pointers").findall(text)), 1) + (1 if _OF_A_LIST.search(text) else 0)
    telling = {term for term in telling_words(sentence) if not is_everyday(term)}
    return score + 0.25 * min(len(telling) - 4, 2) - (1 if len(telling) < 2 else 0)


def _goes_on(sentence: str) -> bool:
    is_part = cue("reasons").match(sentence) or cue("exceptions").match(sentence) or _score(sentence) >= 1
    return bool(is_part) and "?" not in sentence


def _spans(own: str) -> Iterator[tuple[int, int, float]]:
    """Each sentence, with the neighbour that it leans on, and the one that gives its reason or its exception."""
    found = [(each.start, each.start + len(each.text), each.text) for each in sentences(own)]

    def are_joined(one: int, other: int) -> bool:
        if one < 0 or other >= len(found) or found[other][1] - found[one][0] > LONGEST:
            return False
        return not re.search(r"\n|  ", own[found[one][0] : found[other][1]])

    for n, (start, stop, text) in enumerate(found):
        if len(text.split()) < _LEAST_WORDS or len(text) > LONGEST or text.endswith(":") or "    " in text:
            continue
        score, opened = _score(text), as_a_sentence(text)
        if are_joined(n - 1, n) and (cue("reasons").match(opened) or cue("pointers").match(opened)):
            start = found[n - 1][0]
            score = _score(own[start:stop])
        elif are_joined(n, n + 1) and _goes_on(found[n + 1][2]):
            stop, score = found[n + 1][1], score + 0.25
        yield start, stop, score


def remarks_in(turns: Sequence[Turn]) -> Iterator[Remark]:
    """The best of each turn. A `correction:` is in the register already."""
    for at, turn in enumerate(turns):
        if turn.who != PERSON or correction_in(turn.text):
            continue
        own, (occasion, about) = own_words(turn.text), occasion_of(turns, at)
        spans = list(_spans(own))
        if occasion == ANSWERING and not spans and len(turn.text) <= LONGEST:
            spans = [(0, len(turn.text), -1.0 if cue("for_the_moment").search(about) else -0.25)]
        if spans:
            start, stop, score = max(spans, key=lambda span: span[2])
            score += _OCCASIONS.get(occasion, 0)
            # Beside a paste, much is part of it or is about it.
            score -= 1 if len(turn.text) > _LONG_TURN or len(own.split()) < len(turn.text.split()) / 2 else 0
            if score > _WORTH_READING:
                quote = turn.text[start:stop]
                yield Remark(turn.number, turn.event, turn.time.isoformat(), quote, score, occasion, about)
